"""The second pass: handing the coded rows to the C++ importer, a range of containers at a time."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from transartm import _core
from transartm._tables import row_store
from transartm._tables.columns import Codes, Names
from transartm._tables.part import TYPE, Part, vertex_key
from transartm._tables.recipe import ATTRIBUTE_TYPE, Recipe, distinct
from transartm._tables.row_store import CONTAINER, Rows

_NO_CODES = np.empty(0, np.int32)
_NO_WEIGHTS = np.empty(0)


@dataclasses.dataclass
class _View:
    """What the importer knows as a table: types that share their rows, weights and groups."""

    part: Part
    types: dict[str, list[str]]
    keys: tuple[str, str] = ("", "")

    @property
    def columns(self) -> list[str]:
        return distinct(column for columns in self.types.values() for column in columns)


@dataclasses.dataclass
class Assembly:
    recipe: Recipe
    parts: list[Part]
    containers: Names
    vertices: dict[str, Names]
    groups: Names
    # The values of the type column, by code.
    row_types: list[str]

    def feed(self, target: _core.Import, on_rows: Callable[[int], None]) -> None:
        views = [view for part in self.parts for view in self._views(part)]
        attributes = distinct(column for part in self.parts for column in part.attributes)
        layouts = [view.types for view in views] + [{ATTRIBUTE_TYPE: [c]} for c in attributes]
        target.set_tables([self._layout(types) for types in layouts])
        self._declare_blocks(target)

        counts = np.zeros(len(self.containers.texts), np.int64)
        for part in self.parts:
            part.store.count_rows(self.containers.codes, counts)
        range_of, bounds = row_store.split_containers(counts)
        streams = {part: part.store.by_range(range_of, len(bounds) - 1) for part in self.parts}
        for first, last in zip(bounds, bounds[1:], strict=False):
            rows = {part: next(stream) for part, stream in streams.items()}
            target.add_containers(
                self.containers.texts[first:last],
                [self._transactions(view, rows[view.part], first) for view in views]
                + [self._attribute(column, rows, first) for column in attributes],
            )
            on_rows(int(counts[first:last].sum()))

    def _views(self, part: Part) -> list[_View]:
        views: dict[tuple[str, str], _View] = {}
        for kind in self.row_types if part.type_column else part.types:
            keys = part.keys_of(kind)
            views.setdefault(keys, _View(part, {}, keys)).types[kind] = self.recipe.columns_of(kind)
        return list(views.values()) if part.store.num_rows else []

    def _layout(self, types: dict[str, list[str]]) -> Any:
        used = distinct(column for columns in types.values() for column in columns)
        return (
            [(self.recipe.modality_of(column), self.vertices[column].texts) for column in used],
            [(kind, [used.index(column) for column in types[kind]]) for kind in types],
        )

    def _declare_blocks(self, target: _core.Import) -> None:
        """Keep the user's order of types and modalities, whatever the first rows hold.

        Those of a type column come in order of appearance.
        """
        if self.row_types:
            return
        sets = [(p, kind, self.recipe.columns_of(kind)) for p in self.parts for kind in p.types]
        sets += [(part, ATTRIBUTE_TYPE, part.attributes) for part in self.parts]
        for part, kind, columns in sets:
            for column in filter(part.filled_columns.__contains__, columns):
                target.add_block(kind, self.recipe.modality_of(column))

    def _cells(self, column: str, rows: Rows) -> Codes:
        return self.vertices[column].codes(rows[vertex_key(column)])

    def _transactions(self, view: _View, rows: Rows, first: int) -> Any:
        weights, groups = view.keys
        return (
            rows[CONTAINER] - first,
            [self._cells(column, rows) for column in view.columns],
            rows.get(weights, _NO_WEIGHTS),
            rows.get(TYPE, _NO_CODES),
            self.groups.codes(rows.get(groups, _NO_CODES)),
        )

    def _attribute(self, column: str, rows: dict[Part, Rows], first: int) -> Any:
        """Return each distinct pair of a container and a value once."""
        pairs = [np.empty(0, np.int64)]
        for part, stored in rows.items():
            if stored and column in part.attributes:
                cells = self._cells(column, stored)
                pairs.append(
                    ((stored[CONTAINER].astype(np.int64) - first) << 32 | cells)[cells >= 0]
                )
        found = pd.unique(np.concatenate(pairs))
        return found >> 32, [found & 0xFFFFFFFF], _NO_WEIGHTS, _NO_CODES, _NO_CODES
