"""A table's rows one by one, for the readers that take records."""

from __future__ import annotations

import contextlib
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from transartm._tables.opening import open_table
from transartm._tables.source import FileOptions


def read_records(
    path: Path, options: FileOptions, required: Sequence[str], optional: Sequence[str] = ()
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield where each row is, and its cells by column. An empty cell is None."""
    table = open_table(path, str(path), options, required, optional)
    number = 0
    chunks: Any = table.chunks()
    with contextlib.closing(chunks):
        for chunk in chunks:
            columns = [
                cells.astype(object).where(cells.notna(), None).tolist() for cells in chunk.values()
            ]
            for cells in zip(*columns, strict=True):
                number += 1
                row = map(_tidy, cells) if table.hand_typed else cells
                yield f"{table.label}, data row {number:,}", dict(zip(chunk, row, strict=True))


def read_rows(
    path: Path, options: FileOptions, columns: Sequence[str], filled: int
) -> Iterator[tuple[Any, ...]]:
    """Yield the rows that are not empty. The first `filled` columns must have a value."""
    for place, record in read_records(path, options, columns):
        cells = tuple(record[column] for column in columns)
        if any(cell is not None for cell in cells):
            if None in cells[:filled]:
                raise ValueError(f"{place}: the column {columns[cells.index(None)]!r} is empty")
            yield cells


def _tidy(cell: object) -> object:
    return unicodedata.normalize("NFC", cell.strip()) or None if isinstance(cell, str) else cell
