"""What every kind of table offers: named columns, chunk by chunk."""

from __future__ import annotations

import abc
import codecs
import dataclasses
import itertools
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from transartm._tables.recipe import unknown_name

CHUNK_ROWS = 1 << 20
# The header is looked for among this many rows.
HEADER_ROWS = 100

Chunk = dict[str, "pd.Series[Any]"]


@dataclasses.dataclass(frozen=True)
class FileOptions:
    """The options of `from_table` that say how a file is spelled."""

    encoding: str = "utf-8"
    separator: str | None = None
    decimal: str | None = None
    date_format: str | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise ValueError(f"decimal must be '.' or ',', not {self.decimal!r}")
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n'):
            raise ValueError(f"separator must be one character, not {self.separator!r}")
        try:
            codecs.lookup(self.encoding)
        except LookupError:
            raise ValueError(f"encoding: {self.encoding!r} is unknown") from None


class Source(abc.ABC):
    """A table in which the wanted columns have been found."""

    # What messages call it.
    label: str
    # The position of each wanted column that it has.
    positions: dict[str, int]
    # Whether cells are as people typed them: without a dtype, and maybe with stray spaces.
    hand_typed = False
    # Whether every cell is a string or missing.
    only_text = False
    # Whether "1,5" may well be a number here.
    decimal_commas_likely = False
    # Whether it may be larger than memory.
    on_disk = False
    # Where known in advance.
    num_rows = 0

    @abc.abstractmethod
    def chunks(self) -> Iterator[Chunk]:
        """Yield the rows in order. Close the iterator when leaving it early."""


def _folded(name: object) -> str:
    return re.sub(r"[\s_]+", " ", unicodedata.normalize("NFKC", str(name)).casefold()).strip()


def count_matches(header: Sequence[object], wanted: Sequence[str]) -> int:
    present = {_folded(cell) for cell in header if cell is not None}
    return sum(_folded(name) in present for name in wanted)


def find_columns(
    label: str, header: Sequence[object], required: Sequence[str], optional: Sequence[str]
) -> dict[str, int]:
    """Match names exactly or, failing that, whatever their case, spaces and underscores."""
    names = ["" if cell is None else str(cell) for cell in header]
    positions = {}
    for wanted in [*required, *optional]:
        found = [at for at, name in enumerate(names) if name == wanted]
        found = found or [at for at, name in enumerate(names) if _folded(name) == _folded(wanted)]
        if len(found) > 1:
            raise ValueError(f"{label}: {len(found)} columns are called {wanted!r}")
        if found:
            positions[wanted] = found[0]
        elif wanted in required:
            known = [name[:60] for name in names if name]
            raise ValueError(f"{label}: {unknown_name('column', wanted, known)}")
    return positions


def find_header(
    rows: Iterable[Sequence[object]], required: Sequence[str]
) -> tuple[int, Sequence[object]]:
    """Return the first row with all the names or else the likeliest one, and its position."""
    best: tuple[int, Sequence[object]] = (0, [])
    for candidate in enumerate(itertools.islice(rows, HEADER_ROWS)):
        if header_rank(candidate[1], required) > header_rank(best[1], required):
            best = candidate
        if count_matches(best[1], required) == len(required):
            break
    return best


def header_rank(row: Sequence[object], required: Sequence[str]) -> tuple[int, int]:
    return count_matches(row, required), sum(cell not in (None, "") for cell in row)


def chunks_of_rows(rows: Iterable[Sequence[object]], positions: dict[str, int]) -> Iterator[Chunk]:
    """Turn rows into columns. A row that ends early has empty cells."""
    rows = iter(rows)
    while True:
        columns: dict[str, list[object]] = {name: [] for name in positions}
        targets = [(columns[name].append, at) for name, at in positions.items()]
        for row in itertools.islice(rows, CHUNK_ROWS):
            for append, at in targets:
                append(row[at] if at < len(row) else None)
        if not any(columns.values()):
            return
        yield {
            name: pd.Series(np.fromiter(cells, object, len(cells)), dtype=object, copy=False)
            for name, cells in columns.items()
        }
