"""Checks of the arguments that many methods share."""

from __future__ import annotations

from transartm import _core
from transartm.collection import Collection


def core_of(data: Collection) -> _core.Collection:
    if not isinstance(data, Collection):
        raise TypeError(
            f"data must be a transartm.Collection, not {type(data).__name__}; make one with "
            "Collection.from_table, from_texts, from_counts or read"
        )
    return data._core


def optional_core(data: Collection | None) -> _core.Collection | None:
    return None if data is None else core_of(data)


def require_count(name: str, value: int) -> None:
    if not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if value < 0:
        raise ValueError(f"{name} must not be negative, but is {value}")
