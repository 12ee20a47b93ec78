"""The settings that `tune` varies, and the models that they give."""

from __future__ import annotations

import copy
import dataclasses
import math
from collections.abc import Iterable, Mapping
from typing import Any

from transartm import _settings
from transartm._tables.recipe import unknown_name
from transartm.hierarchy import Hierarchy, level_names
from transartm.model import MasterModel

_WEIGHTS = ("transaction_weights", "modality_weights")
_SETTINGS = [
    name for name, each in vars(_settings.Settings).items() if isinstance(each, _settings.Setting)
]


@dataclasses.dataclass(frozen=True)
class Range:
    """The numbers from `low` to `high`, both included.

    With `log` they are spaced by ratios. With `integer` they are whole, as they always are for a
    setting whose name starts with ``num_``.
    """

    low: float
    high: float
    log: bool = False
    integer: bool = False

    def __post_init__(self) -> None:
        if not -math.inf < self.low < self.high < math.inf:
            raise ValueError(f"a Range needs finite bounds with low < high, not {self}")
        if self.log and self.low <= 0:
            raise ValueError(f"a Range with log needs positive bounds, not {self}")
        if self.integer and (self.low % 1 or self.high % 1):
            raise ValueError(f"a Range of whole numbers needs whole bounds, not {self}")

    def at(self, share: float) -> float:
        """The value at this share of the way from `low` to `high`."""
        if self.log:
            value: float = self.low ** (1 - share) * self.high**share
        else:
            value = self.low * (1 - share) + self.high * share
        if self.integer:
            return round(value)
        # Rounding errors must not turn a strength of 0 into a slight sparsing.
        return 0.0 if not self.log and abs(value) < 1e-12 * (self.high - self.low) else value


Space = dict[str, Range | list[Any]]


def checked(space: Mapping[str, Range | Iterable[Any]]) -> Space:
    if not isinstance(space, Mapping) or not space:
        raise ValueError("space must be a dict from at least one setting to a Range or a list")
    result: Space = {}
    for name, axis in space.items():
        if isinstance(axis, Range):
            whole = axis.integer or name.rpartition(".")[2].startswith("num_")
            result[name] = dataclasses.replace(axis, integer=whole)
        elif isinstance(axis, Iterable) and not isinstance(axis, str | Mapping):
            result[name] = axis.tolist() if hasattr(axis, "tolist") else list(axis)
            if not result[name]:
                raise ValueError(f"space: {name!r} has no values")
        else:
            raise TypeError(f"space: {name!r} needs a Range or a list of values, not {axis!r}")
    return result


def varied(template: MasterModel | Hierarchy, /, **settings: Any) -> MasterModel | Hierarchy:
    """A new, unfitted model with the template's settings, but for those given."""
    if isinstance(template, MasterModel):
        return _varied_model(template, settings)
    if "num_topics" in settings:
        raise ValueError("space: for a hierarchy, vary levels instead of num_topics")
    links = [settings.pop(name, getattr(template._core, name)) for name in ("strength", "sparsing")]
    old = template.levels
    sizes = settings.pop("levels", [level.num_topics for level in old])
    if not isinstance(sizes, Iterable):
        raise TypeError(f"space: each value of levels needs a size for every level, not {sizes!r}")
    levels = []
    for index, size in enumerate(sizes):
        own = {"num_topics": size}
        if index >= len(old) or size != old[index].num_topics:
            own["topic_names"] = level_names(index, size)
        levels.append(_varied_model(old[min(index, len(old) - 1)], settings | own))
    return Hierarchy(levels, *links)


def _varied_model(template: MasterModel, settings: dict[str, Any]) -> MasterModel:
    arguments = {name: getattr(template, name) for name in _SETTINGS}
    if settings.get("num_topics", template.num_topics) != template.num_topics:
        del arguments["topic_names"]
    arguments |= {name: value for name, value in settings.items() if name in _SETTINGS}
    # A user-defined regularizer may keep state, which no trial may hand to the next.
    regularizers = arguments["regularizers"] = copy.deepcopy(list(arguments["regularizers"]))
    names = [each.name or each.kind for each in regularizers]
    for name, value in settings.items():
        if name in _SETTINGS:
            continue
        owner, dot, part = name.partition(".")
        if owner in _WEIGHTS and dot:
            arguments[owner] = {**arguments[owner], part: value}
            continue
        if name in names:
            owner, part = name, "strength"
        if owner not in names:
            known = [*_SETTINGS, *names]
            raise ValueError(f"space: {unknown_name('setting or regularizer', owner, known)}")
        if names.count(owner) > 1:
            raise ValueError(f"space: several regularizers are called {owner!r}; give each a name")
        place = names.index(owner)
        regularizers[place] = _with_field(regularizers[place], part, value)
    return MasterModel(**arguments)


def _with_field(regularizer: Any, field: str, value: Any) -> Any:
    fields = [each.name for each in dataclasses.fields(regularizer)]
    if field not in fields:
        what = f"field of {regularizer.name or regularizer.kind}"
        raise ValueError(f"space: {unknown_name(what, field, fields)}")
    other = {"strength": {"tau": None}, "tau": {"strength": None}}.get(field, {})
    return dataclasses.replace(regularizer, **other, **{field: value})
