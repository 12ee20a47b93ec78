"""The columns of all the tables of one import, which share their ids."""

from __future__ import annotations

import collections
import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from transartm._tables.columns import Codes, IdColumn, QuantileColumn
from transartm._tables.recipe import Recipe
from transartm._tables.source import Chunk, FileOptions, Source
from transartm._tables.spelling import BadCell, DateReader, NumberReader, period_starts


class Coder:
    """Holds what the first pass learns."""

    def __init__(self, recipe: Recipe, options: FileOptions) -> None:
        self.recipe = recipe
        self.options = options
        self.containers = IdColumn()
        self.types = IdColumn()
        self.groups = IdColumn()
        self.vertices: dict[str, IdColumn | QuantileColumn] = {
            name: QuantileColumn(recipe.quantiles[name]) if name in recipe.quantiles else IdColumn()
            for name in recipe.vertex_columns
        }
        self.empty_cells: collections.Counter[str] = collections.Counter()
        self.skipped_rows = 0


class Cursor:
    """Reads the columns of one table's current chunk, and says where a bad cell is."""

    def __init__(self, coder: Coder, table: Source) -> None:
        self.table = table
        self.size = 0
        self._coder = coder
        self._chunk: Chunk = {}
        self._rows_before = 0
        self._number_readers: dict[str, NumberReader] = {}
        self._date_readers: dict[str, DateReader] = {}

    def advance(self, chunk: Chunk) -> None:
        self._rows_before += self.size
        self._chunk = chunk
        self.size = len(next(iter(chunk.values())))

    def place(self, position: int) -> str:
        return f"{self.table.label}, data row {self._rows_before + position + 1:,}"

    def error(self, position: int, column: str, message: str) -> ValueError:
        return ValueError(f"{self.place(position)}, column {column!r}: {message}")

    def ids(self, column: str, target: IdColumn) -> Codes:
        with self._locating(column):
            cells = self._chunk[column]
            if period := self._coder.recipe.dates.get(column):
                starts = period_starts(self._days(column), period)
                cells = pd.Series(starts.astype("datetime64[us]"))
            return target.encode(cells, self.table, self._coder.options.decimal)

    def vertices(self, column: str) -> NDArray[Any]:
        """Return codes or, for a column that is yet to be cut into ranges, numbers."""
        target = self._coder.vertices[column]
        if column not in self._chunk:
            is_ids = isinstance(target, IdColumn)
            return np.full(self.size, -1, np.int32) if is_ids else np.full(self.size, np.nan)
        return self.ids(column, target) if isinstance(target, IdColumn) else self.numbers(column)

    def numbers(self, column: str) -> NDArray[np.float64]:
        if column not in self._number_readers:
            self._number_readers[column] = NumberReader(
                self._coder.options.decimal,
                self._coder.recipe.spellings.get(column),
                self.table.decimal_commas_likely,
            )
        numbers: NDArray[np.float64] = self._read(column, self._number_readers[column])
        return numbers

    def _days(self, column: str) -> Any:
        if column not in self._date_readers:
            earlier = self._coder.recipe.spellings.get(column)
            self._date_readers[column] = DateReader(self._coder.options.date_format, earlier)
        return self._read(column, self._date_readers[column])

    def _read(self, column: str, reader: NumberReader | DateReader) -> Any:
        with self._locating(column):
            values = reader(self._chunk[column])
        if reader.spelling:
            self._coder.recipe.spellings[column] = reader.spelling
        return values

    @contextlib.contextmanager
    def _locating(self, column: str) -> Iterator[None]:
        try:
            yield
        except BadCell as error:
            raise self.error(error.position, column, str(error)) from None


def is_filled(stored: NDArray[Any]) -> NDArray[np.bool_]:
    """Say which cells are not empty, for codes and numbers alike."""
    return ~np.isnan(stored) if stored.dtype.kind == "f" else stored >= 0
