"""The first pass over tables of one layout: checking their rows and storing the codes."""

from __future__ import annotations

import contextlib
import functools
import re
import warnings
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from transartm._tables.coder import Coder, Cursor, is_filled
from transartm._tables.columns import QuantileColumn
from transartm._tables.recipe import distinct, for_key, unknown_name
from transartm._tables.row_store import CONTAINER, Rows, RowStore
from transartm._tables.source import Source

MAX_TYPES = 1000
_MAX_WEIGHT = 1e13
_TOTALS = re.compile(r"((grand )?totals?|sum):?", re.IGNORECASE)
TYPE = "type"

Mask = NDArray[np.bool_]


def vertex_key(column: str) -> str:
    return f"vertex {column}"


def warn_of_rows_without_vertex(count: int, first: str) -> None:
    if count:
        warnings.warn(
            f"rows that have a container but no vertex: {count:,}; the first is {first}",
            stacklevel=4,
        )


class Part:
    def __init__(self, coder: Coder, container: str, types: list[str], store: RowStore) -> None:
        """With a type column, `types` are those that the recipe lists, if any."""
        self._coder = coder
        self._recipe = recipe = coder.recipe
        self.container = container
        self.types = types
        self.store = store
        sets = [recipe.columns_of(kind) for kind in types]
        if isinstance(recipe.transactions, list):
            sets = [recipe.transactions]
        self.columns = distinct(column for columns in sets for column in columns)
        self.type_column = recipe.type_column if self.columns else None
        # The attributes that some table of this part has.
        self.attributes: list[str] = []
        # The columns in which some row has a vertex.
        self.filled_columns: set[str] = set()
        self.rows_without_vertex = 0
        self.first_without_vertex = ""
        self._totals_row = ""

    @property
    def required(self) -> list[str]:
        extra = [*self._columns_of(self._recipe.weight), *self._columns_of(self._recipe.group)]
        return distinct([self.container, *self.columns, self.type_column, *extra])

    def _columns_of(self, option: str | dict[str, str] | None) -> list[str]:
        if self.type_column:
            return distinct(option.values() if isinstance(option, dict) else [option])
        return distinct(for_key(option, kind) for kind in self.types)

    def keys_of(self, kind: str) -> tuple[str, str]:
        """Return where the weights and the groups of a type are stored, if they are."""
        if self.type_column:
            return "weight", "group"
        recipe = self._recipe
        return f"weight {for_key(recipe.weight, kind)!r}", f"group {for_key(recipe.group, kind)!r}"

    def scan(self, table: Source, on_rows: Callable[[int], None]) -> None:
        cursor = Cursor(self._coder, table)
        chunks: Any = table.chunks()
        with contextlib.closing(chunks):
            for chunk in chunks:
                cursor.advance(chunk)
                self.store.append(self._encode(cursor), table.on_disk)
                on_rows(cursor.size)
        if self._totals_row:
            raise ValueError(f"{self._totals_row}: the last row seems to hold totals; delete it")

    def _encode(self, cursor: Cursor) -> Rows:
        rows: Rows = {CONTAINER: cursor.ids(self.container, self._coder.containers)}
        if self.type_column:
            rows[TYPE] = cursor.ids(self.type_column, self._coder.types)
            self._check_types(cursor, self.type_column, rows[TYPE])
        names = distinct([*self.columns, *self.attributes])
        rows |= {vertex_key(column): cursor.vertices(column) for column in names}
        filled = {column: is_filled(rows[vertex_key(column)]) for column in names}
        used = _any(map(is_filled, rows.values()), cursor.size)  # the others are empty rows

        lacking = {self.container: used & (rows[CONTAINER] < 0)}
        if self.type_column:
            lacking[self.type_column] = used & (rows[TYPE] < 0)
        lacking |= self._add_weights(cursor, rows, filled)
        self._add_groups(cursor, rows)
        kept = used & ~self._incomplete(cursor, lacking)

        for column in names:
            if (kept & filled[column]).any():
                self.filled_columns.add(column)
            if column in cursor.table.positions:
                wanted = kept & self._rows_using(column, rows)
                self._coder.empty_cells[column] += int(np.count_nonzero(wanted & ~filled[column]))
            if isinstance(target := self._coder.vertices[column], QuantileColumn):
                target.observe(rows[vertex_key(column)][kept])
        if self.columns:
            self._note_rows_without_vertex(cursor, rows, kept & ~_any(filled.values(), cursor.size))
        if cursor.table.hand_typed and kept.any():
            self._note_totals_row(cursor, rows, filled, int(np.flatnonzero(kept)[-1]))
        return rows if kept.all() else {key: values[kept] for key, values in rows.items()}

    def _check_types(self, cursor: Cursor, column: str, codes: NDArray[Any]) -> None:
        for code, kind in enumerate(self._coder.types.texts):
            if self.types and kind not in self.types:
                problem = unknown_name("transaction type", kind, self.types)
            elif code == MAX_TYPES:
                problem = f"a type column may hold at most {MAX_TYPES:,} distinct values"
            else:
                continue
            raise cursor.error(int(np.argmax(codes == code)), column, problem)

    def _rows_of(self, types: Iterable[str], rows: Rows) -> Mask:
        types = set(types)
        chosen: Mask = np.array([*(kind in types for kind in self._coder.types.texts), False])
        return chosen[rows[TYPE]]

    def _rows_using(self, column: str, rows: Rows) -> Mask | bool:
        if not self.type_column or not self.types or column in self.attributes:
            return True
        return self._rows_of((k for k in self.types if column in self._recipe.columns_of(k)), rows)

    def _rows_served(self, option: Any, column: str, rows: Rows) -> Mask | bool:
        """With a type column: the rows to which this column of weights or groups applies."""
        if isinstance(option, str):
            return True
        return self._rows_of((kind for kind in option if option[kind] == column), rows)

    def _add_weights(self, cursor: Cursor, rows: Rows, filled: dict[str, Mask]) -> dict[str, Mask]:
        """Return, for each column of weights, the rows that need one and have none."""
        option, lacking = self._recipe.weight, {}
        for column in self._columns_of(option):
            weights, columns = cursor.numbers(column), self.columns
            if self.type_column:
                key, served = "weight", self._rows_served(option, column, rows)
                rows[key] = np.where(served, weights, rows.get(key, 1.0))
            else:
                types = [kind for kind in self.types if for_key(option, kind) == column]
                columns = distinct(c for kind in types for c in self._recipe.columns_of(kind))
                key, served = self.keys_of(types[0])[0], True
                rows[key] = weights
            if (bad := served & ((weights < 0) | (weights > _MAX_WEIGHT))).any():
                at = int(bad.argmax())
                problem = f"a weight must be from 0 to {_MAX_WEIGHT:g}, not {weights[at]:g}"
                raise cursor.error(at, column, problem)
            missing = served & np.isnan(weights)
            lacking[column] = missing & _any((filled[c] for c in columns), cursor.size)
            rows[key] = np.where(missing, 0.0, rows[key])
        return lacking

    def _add_groups(self, cursor: Cursor, rows: Rows) -> None:
        option = self._recipe.group
        for column in self._columns_of(option):
            groups = cursor.ids(column, self._coder.groups)
            if self.type_column:
                served = self._rows_served(option, column, rows)
                rows["group"] = np.where(served, groups, rows.get("group", np.int32(-1)))
            else:
                rows[f"group {column!r}"] = groups

    def _incomplete(self, cursor: Cursor, lacking: dict[str, Mask]) -> Mask:
        for column, rows in lacking.items():
            if not self._recipe.skip_incomplete and rows.any():
                raise cursor.error(
                    int(rows.argmax()),
                    column,
                    "the cell is empty; pass skip_incomplete=True to leave such rows out",
                )
        incomplete = _any(lacking.values(), cursor.size)
        self._coder.skipped_rows += int(np.count_nonzero(incomplete))
        return incomplete

    def _note_totals_row(
        self, cursor: Cursor, rows: Rows, filled: dict[str, Mask], last: int
    ) -> None:
        """A spreadsheet's sums would otherwise pass for one very heavy container."""
        named = _TOTALS.fullmatch(self._coder.containers.texts[rows[CONTAINER][last]])
        has_gaps = not all(cells[last] for cells in filled.values())
        self._totals_row = cursor.place(last) if named and has_gaps else ""

    def _note_rows_without_vertex(self, cursor: Cursor, rows: Rows, without: Mask) -> None:
        if not self.rows_without_vertex and without.any():
            at = int(without.argmax())
            container = self._coder.containers.texts[rows[CONTAINER][at]]
            self.first_without_vertex = f"{cursor.place(at)} ({container[:60]!r})"
        self.rows_without_vertex += int(np.count_nonzero(without))


def _any(masks: Iterable[Mask], size: int) -> Mask:
    return functools.reduce(np.logical_or, masks, np.zeros(size, dtype=bool))
