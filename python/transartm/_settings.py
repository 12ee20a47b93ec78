"""The settings of a model, as attributes that read and write its C++ options."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, Generic, TypeVar

from transartm import _core
from transartm._core import ModelState
from transartm._user_defined import Missing, python_part
from transartm.regularizers import Regularizer
from transartm.scores import Score

_T = TypeVar("_T")
_PARTS: dict[str, Any] = {"regularizers": Regularizer, "scores": Score}


def assign(options: _core.ModelOptions, name: str, value: Any) -> None:
    """Set one option. None keeps the default, or restores it."""
    if value is None:
        value = getattr(_core.ModelOptions(), name)
    elif name in _PARTS:
        value = built(name, value)
    elif isinstance(value, Mapping):
        value = dict(value)
    if name == "num_topics" and value != options.num_topics:
        options.topic_names = []
    try:
        setattr(options, name, value)
    except TypeError:
        error = ValueError if isinstance(value, int) and value < 0 else TypeError
        raise error(f"{name} cannot be {value!r}") from None


def built(name: str, parts: Iterable[Regularizer | Score] | Regularizer | Score) -> list[Any]:
    """The C++ objects for the value of `regularizers` or `scores`."""
    listed = list(parts) if isinstance(parts, Iterable) else [parts]
    for part in listed:
        stands_in = isinstance(part, Missing) and part.is_score == (name == "scores")
        if not (stands_in or isinstance(part, _PARTS[name])):
            raise TypeError(f"{name} takes objects from transartm.{name}, not {part!r}")
    return [part._build() for part in listed]


class Setting(Generic[_T]):
    """Reads as an immutable value, so that a change in place cannot be lost unnoticed."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, model: Any, owner: type | None = None) -> _T:
        if model is None:
            return self  # type: ignore[return-value]
        value: Any = getattr(model._core.options, self._name)
        if self._name in _PARTS:
            value = [python_part(_PARTS[self._name], part) for part in value]
        if isinstance(value, dict):
            value = MappingProxyType(value)
        elif isinstance(value, list):
            value = tuple(value)
        elif self._name == "num_threads":
            value = value or None
        return value  # type: ignore[no-any-return]

    def __set__(self, model: Any, value: _T) -> None:
        options = model._core.options
        assign(options, self._name, value)
        model._core.options = options


class Settings:
    """The constructor's arguments. A new value acts from the next call on."""

    _core: _core.MasterModel

    num_topics = Setting[int]()
    topic_names = Setting[Sequence[str]]()
    topic_groups = Setting[Mapping[str, Sequence[str]]]()
    seed = Setting[int]()
    num_threads = Setting["int | None"]()
    transaction_weights = Setting[Mapping[str, float]]()
    modality_weights = Setting[Mapping[str, float]]()
    regularizers = Setting[Sequence[Regularizer]]()
    scores = Setting[Sequence[Score]]()
    shared_phi = Setting[bool]()
    num_document_passes = Setting[int]()
    theta_tolerance = Setting["float | None"]()

    def _block(self, modality: str | None, transaction_type: str | None) -> tuple[ModelState, int]:
        state = self._core.state
        return state, state.only_block(modality or "", transaction_type or "")
