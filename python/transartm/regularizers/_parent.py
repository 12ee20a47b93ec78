"""The regularizer that links a level of a hierarchy to the one above."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from transartm import _core, _frames
from transartm.regularizers._base import Regularizer

if TYPE_CHECKING:
    import pandas as pd

    from transartm.model import MasterModel


@dataclass(frozen=True, repr=False)
class _Snapshot:
    """A parent's counts, as the C++ parameters "parent.*"."""

    parameters: Mapping[str, list[Any]]

    def __repr__(self) -> str:
        return f"<{len(self.topic_names)} topics>"

    @property
    def topic_names(self) -> list[str]:
        return self.parameters["parent.topic_names"]

    @staticmethod
    def read(name: str, value: Any) -> _Snapshot:
        if isinstance(value, _Snapshot):
            return value
        core = getattr(value, "_core", None)
        if not isinstance(core, _core.MasterModel):
            raise TypeError(f"{name} must be a MasterModel, not {type(value).__name__}")
        return _Snapshot(_core.parent_counts(core.state))

    @staticmethod
    def to_parameters(_: str, snapshot: _Snapshot) -> Mapping[str, list[Any]]:
        return snapshot.parameters

    @staticmethod
    def from_parameters(name: str, parameters: Mapping[str, list[Any]]) -> _Snapshot:
        return _Snapshot({k: v for k, v in parameters.items() if k.startswith(f"{name}.")})


@dataclass(frozen=True, kw_only=True, repr=False)
class ParentTopics(Regularizer):
    """R = tau * sum(n_va * ln sum_s(phi_vs * psi_sa)): each topic a of `parent` mixes the model's.

    `transartm.Hierarchy` adds it for you. It keeps the counts n_va that the `parent` model has now.
    `strength` is their weight beside the data. Psi comes from `passes` of EM at each update.
    `sparsing` cuts a subtopic's weak links to parents; `bigartm` asks for BigARTM's form of that.
    """

    kind = "parent_topics"

    parent: Any = field(metadata={"rows": _Snapshot})
    gamma: float = 0.0
    sparsing: float = 0.0
    passes: int = 10
    bigartm: bool = False

    def get_psi(self, model: MasterModel) -> pd.DataFrame:
        """p(subtopic | parent topic) for the current Phi of `model`, as subtopics x parents."""
        import pandas as pd

        psi, _ = _core.parent_links(self._build(), model._core.state)
        return _frames.by_topic(psi, pd.Index(model.topic_names), self.parent.topic_names)
