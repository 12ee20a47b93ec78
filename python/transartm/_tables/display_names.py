"""The names that people know vertices by."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from transartm._tables.columns import IdColumn, Names
from transartm._tables.opening import open_table
from transartm._tables.source import FileOptions, Source


def open_lookups(column: str, given: Any, tables: Sequence[Any], options: FileOptions) -> Any:
    """Return the tables that pair ids with names, and what their column of names is called.

    `tables` are those that hold the column of ids.
    """
    label = f"display_names[{column!r}]"
    if isinstance(given, Mapping | pd.Series):
        name = f"{column} name"
        ids = pd.Index(list(given), dtype=object) if isinstance(given, Mapping) else given.index
        cells = list(given.values()) if isinstance(given, Mapping) else given.array
        tables = [pd.DataFrame({column: ids, name: cells})]
    elif isinstance(given, tuple) and len(given) == 2:
        tables, name = [given[0]], str(given[1])
    elif isinstance(given, str):
        name = given
    else:
        raise TypeError(f"{label} must be a column, a dict, a Series or a (table, column) pair")
    lookups = [open_table(table, label, options, [column], [name]) for table in tables]
    if tables and not any(name in lookup.positions for lookup in lookups):
        open_table(tables[0], label, options, [column, name], [])  # which lists the near names
    return [lookup for lookup in lookups if name in lookup.positions], name


def read_names(column: str, lookups: list[Source], name: str, vertices: Names) -> dict[str, str]:
    """Return the first name that is given for each of these vertices."""
    ids, names = IdColumn(), IdColumn()
    found: dict[int, int] = {}
    for lookup in lookups:
        for id_code, name_code in _first_pairs(lookup, column, name, ids, names):
            found.setdefault(id_code, name_code)
    settled = ids.finish(vertices.dtype)
    codes = settled.codes(np.array(list(found), dtype=np.int32)).tolist()
    wanted = set(vertices.texts)
    result: dict[str, str] = {}
    for code, name_code in zip(codes, found.values(), strict=True):
        if settled.texts[code] in wanted:
            result.setdefault(settled.texts[code], names.texts[name_code])
    if wanted and not result:
        raise ValueError(f"display_names: no id of the column {column!r} is given a name")
    return result


def _first_pairs(
    lookup: Source, column: str, name: str, ids: IdColumn, names: IdColumn
) -> Iterator[tuple[int, int]]:
    for chunk in lookup.chunks():
        id_codes, name_codes = ids.encode(chunk[column], lookup), names.encode(chunk[name], lookup)
        named = (id_codes >= 0) & (name_codes >= 0)
        distinct, first = np.unique(id_codes[named], return_index=True)
        yield from zip(distinct.tolist(), name_codes[named][first].tolist(), strict=True)
