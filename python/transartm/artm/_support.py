"""Names and checks that the whole package shares."""

from __future__ import annotations

import numbers
from collections.abc import Iterable, Mapping
from typing import Any

DEFAULT_CLASS = "@default_class"
DEFAULT_EPS = 1e-37

Names = str | Iterable[str] | None


class ArgumentError(OSError, ValueError):
    """A bad argument. BigARTM raises IOError for some and ValueError for others; this is both."""


def version() -> str:
    """The release of BigARTM whose API this package has."""
    return "0.10.1"


def as_list(values: Any) -> list[Any]:
    """None is no values, and a string is one."""
    if values is None:
        return []
    return [values] if isinstance(values, str) else list(values)


def as_weights(name: str, weights: Mapping[str, float] | Names) -> dict[str, float]:
    """Names without weights weigh 1."""
    if not isinstance(weights, Mapping):
        weights = dict.fromkeys(as_list(weights), 1.0)
    for key, weight in weights.items():
        if not (isinstance(key, str) and isinstance(weight, numbers.Real) and float(weight) >= 0):
            raise ArgumentError(
                f"{name} takes names with weights from 0 up, not {key!r}: {weight!r}"
            )
    return {key: float(weight) for key, weight in weights.items()}


def whole_number(name: str, value: Any, least: int) -> int:
    if not isinstance(value, numbers.Integral) or int(value) < least:
        raise ArgumentError(f"{name} must be a whole number from {least} up, not {value!r}")
    return int(value)


def one_of(name: str, value: Any, choices: Iterable[Any]) -> Any:
    if value not in choices:
        raise ArgumentError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return value


def given(name: str, value: Any) -> Any:
    if value is None:
        raise ArgumentError(f"{name} is required")
    return value
