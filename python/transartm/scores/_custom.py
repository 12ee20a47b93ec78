"""The bases of scores written in Python. See docs/extending.md."""

from __future__ import annotations

import abc
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from transartm import _core
from transartm._user_defined import UserDefined
from transartm._views import ModelView
from transartm.scores._base import Score

if TYPE_CHECKING:
    import numpy.typing as npt

Values = float | Mapping[str, float]


class CustomScore(UserDefined, Score, abc.ABC):
    """Derive from this for a score of Phi."""

    @abc.abstractmethod
    def measure(self, model: ModelView) -> Values:
        """Return a number, or numbers by field. It is called once an update, on any thread."""

    def _build(self) -> _core.Score:
        return _core.custom_score(self, self.kind, self._common_parameters(Score), False)

    def _call(self, state: tuple[Any, ...], _: None) -> list[tuple[str, float]]:
        return _by_field(self, self.measure(ModelView(*state)))


class CustomThetaScore(UserDefined, Score, abc.ABC):
    """Derive from this for a score that needs Theta, at the cost of a `transform` for each call."""

    @abc.abstractmethod
    def measure(self, model: ModelView, theta: npt.NDArray[Any]) -> Values:
        """As `CustomScore.measure`, with the containers x topics of the scored collection."""

    def _build(self) -> _core.Score:
        return _core.custom_score(self, self.kind, self._common_parameters(Score), True)

    def _call(self, state: tuple[Any, ...], theta: npt.NDArray[Any]) -> list[tuple[str, float]]:
        return _by_field(self, self.measure(ModelView(*state), theta))


def _by_field(score: Score, result: Any) -> list[tuple[str, float]]:
    try:
        pairs = result.items() if hasattr(result, "items") else [("", result)]
        return [(str(field), float(value)) for field, value in pairs]
    except (TypeError, ValueError):
        raise TypeError(
            f"{score.name or score.kind}.measure must return a number or a dict of numbers, "
            f"not {result!r:.80}"
        ) from None
