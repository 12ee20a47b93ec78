"""The settings of an `ARTM`, as checked attributes."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from transartm.artm._engine import Engine, Options
from transartm.artm._parts import Parts
from transartm.artm._support import (
    ArgumentError,
    Names,
    as_list,
    as_weights,
    one_of,
    version,
    whole_number,
)
from transartm.artm.master_component import MasterComponent
from transartm.artm.regularizers import Regularizer
from transartm.artm.score_tracker import ScoreTracker
from transartm.artm.scores import Score


class Checked:
    """An attribute of the model or, with `in_options`, of its engine's options."""

    def __init__(self, check: Callable[[str, Any], Any], in_options: bool = True) -> None:
        self._check = check
        self._in_options = in_options

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, model: ModelSettings | None, owner: type | None = None) -> Any:
        return self if model is None else self._values(model)[self._name]

    def __set__(self, model: ModelSettings, value: Any) -> None:
        self._values(model)[self._name] = self._check(self._name, value)

    def _values(self, model: ModelSettings) -> dict[str, Any]:
        return vars(model._options if self._in_options else model)


def _flag(name: str, value: Any) -> bool:
    return bool(one_of(name, value, (True, False)))


def _optional_number(name: str, value: Any) -> int | None:
    return None if value is None else whole_number(name, value, -1)


def checked_topics(topic_names: Names) -> list[str]:
    names = as_list(topic_names)
    if (
        not names
        or not all(isinstance(name, str) for name in names)
        or len(set(names)) < len(names)
    ):
        raise ArgumentError(f"topic_names must be distinct strings, not {names!r:.200}")
    return list(map(str, names))


class ModelSettings:
    """A new value acts from the next call on."""

    _master: MasterComponent

    class_ids = Checked(as_weights)
    transaction_typenames = Checked(as_weights)
    num_processors = Checked(_optional_number)
    num_document_passes = Checked(partial(whole_number, least=1))
    reuse_theta = Checked(_flag)
    cache_theta = Checked(_flag)
    seed = Checked(_optional_number, in_options=False)
    show_progress_bars = Checked(_flag, in_options=False)
    theta_columns_naming = Checked(partial(one_of, choices=("id", "title")), in_options=False)

    @property
    def _engine(self) -> Engine:
        return self._master._engine

    @property
    def _options(self) -> Options:
        return self._engine.options

    @property
    def master(self) -> MasterComponent:
        return self._master

    @property
    def topic_names(self) -> list[str]:
        """Setting it renames the topics."""
        return list(self._options.topic_names)

    @topic_names.setter
    def topic_names(self, names: Names) -> None:
        names = checked_topics(names)
        with self._engine.open() as core:
            if core.matrices():
                core.rename_topics(self.topic_names, names)
            self._options.topic_names = names

    @property
    def num_topics(self) -> int:
        return len(self._options.topic_names)

    @property
    def regularizers(self) -> Parts[Regularizer]:
        return self._options.regularizers

    @property
    def scores(self) -> Parts[Score]:
        return self._options.scores

    @property
    def score_tracker(self) -> dict[str, ScoreTracker]:
        """By name, the scores that have had an update."""
        return {
            name: ScoreTracker(score.message_name(), history)
            for name, score in self.scores.data.items()
            if (history := self._engine.history_of(name))
        }

    @property
    def num_phi_updates(self) -> int:
        return self._engine.num_updates

    @property
    def model_pwt(self) -> str:
        return self._options.model_pwt

    @property
    def model_nwt(self) -> str:
        return self._options.model_nwt

    @property
    def theta_name(self) -> str | None:
        return self._options.theta_name

    @property
    def info(self) -> Any:
        return self._master.get_info()

    @property
    def library_version(self) -> str:
        return version()
