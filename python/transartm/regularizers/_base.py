"""What all regularizers share."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields

from transartm import _core
from transartm._spec import Spec


@dataclass(frozen=True, kw_only=True, repr=False)
class Regularizer(Spec):
    """An additive term of the objective. Immutable: change one with `dataclasses.replace`.

    Parameters
    ----------
    strength
        The size of the addition as a share of the counters' mass, so that 0.1 means the same on
        any collection. A list is a schedule with one value for each update; its last value holds.
    tau
        The absolute coefficient, instead of `strength`.
    gamma
        For Phi with `strength`: 1 takes the share of each topic's own mass, 0 of their joint mass.
    topics, modalities, transaction_types
        Where it acts. By default everywhere.
    name
        For messages. By default its kind.
    """

    strength: float | Sequence[float] | None = None
    tau: float | Sequence[float] | None = None
    gamma: float = 1.0

    def __post_init__(self) -> None:
        for field in fields(self):
            if "rows" in field.metadata:
                rows = field.metadata["rows"].read(field.name, getattr(self, field.name))
                object.__setattr__(self, field.name, rows)
        self._build()

    def _build(self) -> _core.Regularizer:
        return _core.make_regularizer(self.kind, self._parameters())
