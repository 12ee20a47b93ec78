"""From tables to a collection, in two passes: code the cells, then gather each container's rows."""

from __future__ import annotations

import contextlib
import json
import os
from collections import Counter
from collections.abc import Mapping
from typing import Any

from transartm import _core
from transartm._progress import ProgressBar
from transartm._tables import display_names
from transartm._tables.assembly import Assembly
from transartm._tables.coder import Coder
from transartm._tables.columns import IdColumn, Names, Ranges, common_dtype
from transartm._tables.opening import open_table
from transartm._tables.part import Part, warn_of_rows_without_vertex
from transartm._tables.recipe import NOTES_KEY, RECIPE_KEY, Recipe, for_key, unknown_name
from transartm._tables.row_store import RowStore
from transartm._tables.source import FileOptions, Source

# A part's tables, as given and as opened.
Tables = dict[Part, list[tuple[Any, Source]]]


def import_tables(
    target: _core.Import,
    table: Any,
    recipe: Recipe,
    options: FileOptions,
    names: Mapping[str, Any],
    like: _core.Metadata | None,
    folder: str | os.PathLike[str] | None,
) -> _core.Collection:
    coder = Coder(recipe, options)
    with contextlib.ExitStack() as stack:
        tables: Tables = {}
        for key, types, given in _split(table, recipe, all_types=like is None):
            store = stack.enter_context(contextlib.closing(RowStore(folder)))
            part = Part(coder, _container_of(recipe, key), types, store)
            tables[part] = _open(part, key, given, recipe, options)
        if like is None:
            _check_attributes(recipe, tables, options)
        lookups = _open_lookups(names, recipe, tables, options)

        sources = [source for opened in tables.values() for _, source in opened]
        known_rows = [source.num_rows for source in sources]
        with _RowCounter("Reading", sum(known_rows) if all(known_rows) else 0) as count:
            for part, opened in tables.items():
                for _, source in opened:
                    part.scan(source, count.add)
        if not any(part.store.num_rows for part in tables):
            raise ValueError(f"{sources[0].label}: there is no row of data")
        if like is None:
            check_types(recipe, coder.types.texts.tolist())
        assembly = _settle(coder, list(tables), like)
        with _RowCounter("Batching", sum(part.store.num_rows for part in tables)) as count:
            assembly.feed(target, count.add)
    metadata = _metadata(coder, assembly, lookups)
    for part in tables:
        warn_of_rows_without_vertex(part.rows_without_vertex, part.first_without_vertex)
    return target.finish(metadata)


def single_part(coder: Coder) -> Part:
    """Return the part for a table in memory that is not one of a dict."""
    [(key, types, _)] = _split(None, coder.recipe, all_types=False)
    return Part(coder, _container_of(coder.recipe, key), types, RowStore(None))


def import_piece(
    target: _core.Import, table: Any, recipe: Recipe, options: FileOptions, names: Mapping[str, Any]
) -> _core.Collection:
    """Import some containers of a table in memory. Checks of the whole table are the caller's."""
    coder = Coder(recipe, options)
    part = single_part(coder)
    tables = {part: _open(part, None, table, recipe, options)}
    part.scan(tables[part][0][1], lambda _: None)
    assembly = _settle(coder, [part], None)
    assembly.feed(target, lambda _: None)
    return target.finish(_metadata(coder, assembly, _open_lookups(names, recipe, tables, options)))


class _RowCounter(ProgressBar):
    def __init__(self, description: str, total: int) -> None:
        super().__init__(description)
        self._done, self._total = 0, total

    def __enter__(self) -> _RowCounter:
        return self

    def add(self, rows: int) -> None:
        self._done += rows
        self("rows", self._done, self._total)


def _split(table: Any, recipe: Recipe, all_types: bool) -> list[tuple[str | None, list[str], Any]]:
    """Return each part's key, its transaction types and its tables."""
    types = list(recipe.transactions) if isinstance(recipe.transactions, dict) else []
    if not isinstance(table, Mapping):
        return [(None, types, table)]
    if recipe.type_column:
        raise ValueError("type_column cannot go with a dict of tables, whose keys are the types")
    for kind in types if all_types else []:
        if kind not in table:
            raise ValueError(f"transactions: {unknown_name('table', kind, map(str, table))}")
    for key in table:
        if key not in types and not recipe.attributes:
            raise ValueError(f"table: {unknown_name('transaction type', str(key), types)}")
    return [(str(key), [key] if key in types else [], given) for key, given in table.items()]


def _container_of(recipe: Recipe, key: str | None) -> str:
    if key is None and len(recipe.container_columns) == 1:
        return recipe.container_columns[0]
    if (column := for_key(recipe.container, key or "")) is None:
        which = "a table outside a dict" if key is None else f"the table {key!r}"
        raise ValueError(f"container: no column is named for {which}")
    return column


def _open(
    part: Part, key: str | None, given: Any, recipe: Recipe, options: FileOptions
) -> list[tuple[Any, Source]]:
    label = "table" if key is None else f"table[{key!r}]"
    several = isinstance(given, list | tuple)
    opened = [
        (
            one,
            open_table(
                one,
                f"{label}[{at}]" if several else label,
                options,
                part.required,
                recipe.attributes,
            ),
        )
        for at, one in enumerate(given if several else [given])
    ]
    part.attributes = [
        column for column in recipe.attributes if any(column in s.positions for _, s in opened)
    ]
    if not opened:
        raise ValueError(f"{label}: the list of tables is empty")
    if not part.columns and not part.attributes:
        raise ValueError(f"{label} is of no transaction type and has none of the attributes")
    return opened


def _check_attributes(recipe: Recipe, tables: Tables, options: FileOptions) -> None:
    for column in recipe.attributes:
        if not any(column in part.attributes for part in tables):
            part = min(tables, key=lambda part: len(part.columns))
            given, source = tables[part][0]
            open_table(given, source.label, options, [*part.required, column], [])  # which raises


def _open_lookups(
    names: Mapping[str, Any], recipe: Recipe, tables: Tables, options: FileOptions
) -> dict[str, Any]:
    lookups = {}
    for key, given in names.items():
        columns = [c for c in recipe.vertex_columns if str(key) in (c, recipe.modality_of(c))]
        if not columns:
            problem = unknown_name("column", str(key), recipe.vertex_columns)
            raise ValueError(f"display_names: {problem}")
        for column in columns:
            holders = [t for opened in tables.values() for t, s in opened if column in s.positions]
            lookups[column] = display_names.open_lookups(column, given, holders, options)
    return lookups


def check_types(recipe: Recipe, found: list[str]) -> None:
    """Refuse options for a type that only the type column could have named, and did not."""
    for option in () if isinstance(recipe.transactions, dict) else ("weight", "group"):
        for kind in by_type if isinstance(by_type := getattr(recipe, option), dict) else []:
            if kind not in found:
                raise ValueError(f"{option}: {unknown_name('transaction type', kind, found)}")


def _settle(coder: Coder, parts: list[Part], like: _core.Metadata | None) -> Assembly:
    recipe = coder.recipe
    known = {name: info.dtype for name, info in like.modalities.items()} if like else {}
    vertices = {
        name: column.finish(known.get(recipe.modality_of(name)))
        if isinstance(column, IdColumn)
        else column.finish()
        for name, column in coder.vertices.items()
    }
    for name, names in vertices.items():
        if isinstance(names, Ranges):
            recipe.quantiles[name] = names.edges
    containers = coder.containers.finish(like.container_dtype if like else None)
    types = coder.types.texts.tolist()
    return Assembly(recipe, parts, containers, vertices, coder.groups.finish(), types)


def attributes_of(recipe: Recipe, empty_cells: Counter[str], skipped_rows: int) -> dict[str, str]:
    notes = {"empty_cells": +empty_cells, "skipped_rows": skipped_rows}
    return {RECIPE_KEY: recipe.to_json(), NOTES_KEY: json.dumps(notes)}


def _metadata(coder: Coder, assembly: Assembly, lookups: dict[str, Any]) -> _core.Metadata:
    recipe = coder.recipe
    columns: dict[str, dict[str, Names]] = {}
    for column, names in assembly.vertices.items():
        if names.texts:
            columns.setdefault(recipe.modality_of(column), {})[column] = names
    modalities = {}
    for modality, members in columns.items():
        shown: dict[str, str] = {}
        for column in filter(lookups.__contains__, members):
            sources, name = lookups[column]
            shown = display_names.read_names(column, sources, name, members[column]) | shown
        dtype = common_dtype(names.dtype for names in members.values())
        modalities[modality] = _core.ModalityInfo(dtype, shown)
    attributes = attributes_of(recipe, coder.empty_cells, coder.skipped_rows)
    container = recipe.container_columns[0]
    return _core.Metadata(container, assembly.containers.dtype, modalities, attributes)
