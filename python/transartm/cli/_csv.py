"""CSV as pandas writes it, which takes ten times as long over a table of shares."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any, TextIO

from transartm import _core, _ids

if TYPE_CHECKING:
    import pandas as pd

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?[0-9]+(\.[0-9]+)?(e[+-][0-9]+)?")
_NEEDS_QUOTES = re.compile(r'[,"\r\n]')
_CHUNK_CELLS = 1_000_000


def write_csv(table: pd.DataFrame, file: TextIO) -> None:
    file.write(",".join(_cell(str(name)) for name in table.columns) + "\n")
    columns = [_column(cells) for _, cells in table.items()]
    step = max(1, _CHUNK_CELLS // len(columns))
    for start in range(0, len(table), step):
        part = [column[start : start + step] for column in columns]
        file.write(_core.join_rows(part, len(part[0])))


def as_text(cell: object) -> object:
    """An apostrophe tells a spreadsheet that what follows is no formula."""
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return f"'{cell}"
    return cell


def _cell(text: str) -> str:
    text = str(as_text(text))
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _column(cells: pd.Series[Any]) -> Any:
    """Floats as they are, and anything else as the texts of its cells."""
    import numpy as np

    if isinstance(cells.dtype, np.dtype) and cells.dtype.kind in "fi":
        return cells.to_numpy() if cells.dtype.kind == "f" else _ids.to_strings(cells)
    distinct = _core.IdCoder(empty_is_missing=False)  # pandas 2 compares texts only up to a NUL
    codes = distinct.code(_ids.to_strings(cells.astype(str).where(cells.notna(), "")))
    texts = distinct.texts.tolist()
    is_number = cells.dtype.kind in "fiu"
    return _core.Strings(texts if is_number else list(map(_cell, texts))).take(codes)
