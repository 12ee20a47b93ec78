"""What all scores share."""

from __future__ import annotations

from dataclasses import dataclass

from transartm import _core
from transartm._spec import Spec


@dataclass(frozen=True, kw_only=True, repr=False)
class Score(Spec):
    """A quality measure, recorded in `MasterModel.history` at every update.

    Parameters
    ----------
    topics, modalities, transaction_types
        What it measures. By default everything.
    name
        Its column. By default its kind.
    """

    def __post_init__(self) -> None:
        self._build()

    def _build(self) -> _core.Score:
        return _core.make_score(self.kind, self._parameters())
