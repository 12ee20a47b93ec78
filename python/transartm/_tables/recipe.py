"""How a table's columns become transactions. A collection and its models remember this."""

from __future__ import annotations

import dataclasses
import difflib
import json
import math
from collections.abc import Iterable, Mapping
from typing import Any

from transartm import _core

# Keys of Metadata.attributes.
RECIPE_KEY = "table.recipe"
NOTES_KEY = "table.notes"

ATTRIBUTE_TYPE = "attribute"
PERIODS = ("day", "week", "month", "quarter", "year")
MAX_QUANTILES = 10_000


@dataclasses.dataclass
class Recipe:
    """The options of `from_table` that say what a table means, in a form that JSON can hold."""

    container: str | dict[str, str]
    # A list only beside a type column, all of whose types then share these columns.
    transactions: dict[str, list[str]] | list[str]
    weight: str | dict[str, str] | None = None
    modalities: dict[str, str] = dataclasses.field(default_factory=dict)
    type_column: str | None = None
    group: str | dict[str, str] | None = None
    attributes: list[str] = dataclasses.field(default_factory=list)
    dates: dict[str, str] = dataclasses.field(default_factory=dict)
    quantiles: dict[str, int | list[float]] = dataclasses.field(default_factory=dict)
    skip_incomplete: bool = False
    keep_order: bool = False
    # By column, the date format or decimal mark that was found. It settles later ambiguous text.
    spellings: dict[str, str] = dataclasses.field(default_factory=dict)

    def to_json(self) -> str:
        return json.dumps(dataclasses.asdict(self))

    def columns_of(self, kind: str) -> list[str]:
        return self.transactions[kind] if isinstance(self.transactions, dict) else self.transactions

    def modality_of(self, column: str) -> str:
        return self.modalities.get(column, column)

    @property
    def vertex_columns(self) -> list[str]:
        sets = self.transactions
        lists = sets.values() if isinstance(sets, dict) else [sets]
        return distinct([*(column for columns in lists for column in columns), *self.attributes])

    @property
    def container_columns(self) -> list[str]:
        names = self.container
        return [names] if isinstance(names, str) else distinct(names.values())


def distinct(names: Iterable[str | None]) -> list[str]:
    return [name for name in dict.fromkeys(names) if name is not None]


def for_key(option: str | dict[str, str] | None, key: str) -> str | None:
    """Return the column that an option names for one type or table."""
    return option.get(key) if isinstance(option, dict) else option


def unknown_name(what: str, name: str, known: Iterable[str]) -> str:
    """Return a message that lists the nearest names."""
    known = list(known)
    nearest = difflib.get_close_matches(name, known, n=10, cutoff=0) if known else []
    return f"unknown {what} {name!r}; nearest names: {', '.join(map(repr, nearest)) or 'none'}"


def metadata_of(like: Any) -> _core.Metadata:
    """Return the metadata of a collection, or what a fitted model has inherited."""
    core = getattr(like, "_core", None)
    if isinstance(core, _core.Hierarchy):
        core = core.level(0)
    if isinstance(core, _core.MasterModel):
        return core.state.metadata
    if isinstance(core, _core.Collection | _core.Recommender):
        return core.metadata
    raise TypeError(f"like must be a model or a collection, not {type(like).__name__}")


def by_column(metadata: _core.Metadata, option: str) -> dict[str, Any]:
    """Return the stored "modalities", "dates" or "quantiles"; nothing if there was no table."""
    return dict(json.loads(metadata.attributes.get(RECIPE_KEY, "{}")).get(option, {}))


def make_recipe(like: _core.Metadata | None, **options: Any) -> Recipe:
    """Check the options of `from_table`. Those that are None come from `like`."""
    given = {name: _plain(name, value) for name, value in options.items() if value is not None}
    stored = {}
    if like is not None:
        if RECIPE_KEY not in like.attributes:
            raise ValueError("like: it was not made from a table, so name the columns instead")
        fields = {field.name for field in dataclasses.fields(Recipe)}
        stored = json.loads(like.attributes[RECIPE_KEY])
        if not fields >= set(stored):
            raise ValueError("like: its table was read by a newer release of transartm")
    for name in ("container", "transactions"):
        if name not in given and name not in stored:
            raise TypeError(f"from_table needs the argument {name!r}, or like=")
    recipe = Recipe(**stored | given)
    if isinstance(recipe.transactions, list) and recipe.type_column is None:
        recipe.transactions = {_core.DEFAULT_TYPE: recipe.transactions}
    _check(recipe, given)
    return recipe


def _plain(option: str, value: Any) -> Any:
    if option in ("skip_incomplete", "keep_order"):
        return bool(value)
    if option == "attributes":
        return _names(value)
    if option == "transactions":
        if isinstance(value, Mapping):
            return {str(kind): _names(columns) for kind, columns in value.items()}
        return _names(value)
    if isinstance(value, Mapping) and option != "type_column":
        if option == "quantiles":
            return {str(column): _ranges(column, ranges) for column, ranges in value.items()}
        return {str(key): _name(option, item) for key, item in value.items()}
    if option in ("modalities", "dates", "quantiles"):
        raise TypeError(f"{option} must be a dict with columns as its keys, not {value!r}")
    return _name(option, value)


def _name(option: str, value: Any) -> str:
    if isinstance(value, Iterable) and not isinstance(value, str):
        raise TypeError(f"{option} takes one name, not a {type(value).__name__}")
    return str(value)


def _names(value: Any) -> list[str]:
    if isinstance(value, str) or not isinstance(value, Iterable):
        return [str(value)]
    return [str(name) for name in (sorted(value) if isinstance(value, set) else value)]


def _ranges(column: object, ranges: Any) -> int | list[float]:
    if isinstance(ranges, Iterable) and not isinstance(ranges, str):
        edges = [float(edge) for edge in ranges]
        if all(map(math.isfinite, edges)) and edges == sorted(set(edges)):
            return edges
    elif hasattr(ranges, "__index__") and 2 <= ranges <= MAX_QUANTILES:
        return int(ranges)
    raise ValueError(
        f"quantiles: {column!r} needs a number of ranges from 2 to {MAX_QUANTILES:,}, "
        f"or rising edges, not {ranges!r}"
    )


def _check(recipe: Recipe, given: dict[str, Any]) -> None:
    types = recipe.transactions
    if not types or not recipe.container_columns:
        raise ValueError("container and transactions must each name a column")
    for kind in types if isinstance(types, dict) else [_core.DEFAULT_TYPE]:
        columns = recipe.columns_of(kind)
        if not columns or len(set(columns)) < len(columns):
            raise ValueError(f"transactions: {kind!r} must name distinct columns, not {columns}")
    if recipe.attributes and isinstance(types, dict) and ATTRIBUTE_TYPE in types:
        raise ValueError(f"transactions: the type {ATTRIBUTE_TYPE!r} is taken by attributes")

    allowed = {
        "modalities": ("column", recipe.vertex_columns),
        "quantiles": ("column", recipe.vertex_columns),
        "dates": ("column", recipe.vertex_columns + recipe.container_columns),
    }
    if isinstance(types, dict):
        allowed["weight"] = allowed["group"] = ("transaction type", list(types))
    for option, (what, known) in allowed.items():
        for name in given[option] if isinstance(given.get(option), dict) else []:
            if name not in known:
                raise ValueError(f"{option}: {unknown_name(what, name, known)}")
    for column, period in recipe.dates.items():
        if period not in PERIODS:
            raise ValueError(f"dates: {unknown_name('period', period, PERIODS)}")
        if column in recipe.quantiles:
            raise ValueError(f"the column {column!r} is in both dates and quantiles")
