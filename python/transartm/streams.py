"""Learning from data that never ends. See docs/streams.md."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from transartm import _core, _frames, _ids
from transartm._arguments import core_of, require_count
from transartm._progress import ProgressBar
from transartm._settings import Settings
from transartm.collection import Collection

if TYPE_CHECKING:
    from typing import Self

    import pandas as pd

    from transartm.model import MasterModel


class ThetaTracker:
    """Theta of containers whose transactions come a few at a time.

    It keeps each container's topic counts instead of its transactions, and follows `model` as that
    goes on learning. It may be used from many threads.

    Parameters
    ----------
    max_containers
        Beyond this many, those that have gone longest without an update are forgotten.
    half_life
        A container's past loses half its weight with every so many new transactions of its own.
        By default nothing fades.

    Examples
    --------
    >>> import transartm as ta
    >>> data = ta.Collection.from_texts({"ann": "tea and milk", "bob": "oil for a car"})
    >>> tracker = ta.ThetaTracker(ta.MasterModel(num_topics=2).fit(data))
    >>> tracker.update(data).shape
    (2, 2)
    >>> tracker.update(ta.Collection.from_texts({"ann": "oil"})).index.tolist()
    ['ann']
    """

    def __init__(
        self,
        model: MasterModel,
        *,
        max_containers: int = _core.DEFAULT_MAX_CONTAINERS,
        half_life: float | None = None,
    ) -> None:
        require_count("max_containers", max_containers)
        _model_core("model", model)
        self.model = model
        self._core = _core.ThetaTracker(max_containers, half_life)

    def __len__(self) -> int:
        return len(self._core)

    def __contains__(self, container: object) -> bool:
        return self._core.contains(_ids.to_text([container])[0])

    def __repr__(self) -> str:
        return f"<ThetaTracker of {len(self):,} containers>"

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_core": self._core.to_bytes()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _core=_core.ThetaTracker.from_bytes(state["_core"]))

    def update(self, data: Collection) -> pd.DataFrame:
        """Add the transactions of `data` to their containers, and return the new theta of those.

        After an error or Ctrl-C none has been added.
        """
        with ProgressBar("update") as progress:
            theta = self._core.update(self.model._core, core_of(data), progress)
        return _frames.by_topic(theta, data.container_ids, self.model.topic_names)

    def theta(self, containers: Iterable[object] | None = None) -> pd.DataFrame:
        """Theta of these containers, or of all with the least recently updated first."""
        if isinstance(containers, str):
            raise TypeError("containers must be a list of ids, not one string")
        wanted = None if containers is None else _ids.to_text(containers)
        ids, theta = self._core.get(self.model._core, wanted)
        index = _ids.container_index(ids, self._core.metadata)
        return _frames.by_topic(theta, index, self.model.topic_names)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one file, without the model. An old file is replaced atomically."""
        self._core.save(path)

    @classmethod
    def load(cls, path: str | os.PathLike[str], model: MasterModel) -> Self:
        """Read a saved tracker, to go on with the model that it followed."""
        tracker = cls(model)
        tracker._core = _core.ThetaTracker.load(path)
        tracker.theta([])  # refuses another fit
        return tracker


class Streaming(Settings):
    """The methods of `MasterModel` for data that keeps coming."""

    def partial_fit(
        self,
        data: Collection,
        decay: float = 1.0,
        *,
        passes: int | None = None,
        max_vertices: int | None = None,
        new_topics: int | Sequence[str] = 0,
        min_gain: float = 0.0,
        past: ThetaTracker | None = None,
    ) -> Self:
        """Learn from new containers, vertices and types. Topics keep their names and places.

        Parameters
        ----------
        decay
            The share of the old counters that each batch keeps. Below 1 the model forgets.
        passes
            How often a batch is read. It still counts once. By default 12 for a model that `fit`
            began, and otherwise 1, which is plain online EM.
        max_vertices
            The most vertices that each block of Phi keeps after the call. The rarest go.
        new_topics
            A number of topics to add, or their names. Each starts from containers of `data` that
            are alike and that the model explains badly. All of `data` then makes one update.
        min_gain
            Add only the topics that raise the mean log-likelihood of a transaction by this much.
        past
            Explain containers together with their earlier transactions. Update it afterwards.
        """
        require_count("passes", passes or 0)
        require_count("max_vertices", max_vertices or 0)
        if past is not None and _core.cluster_of(core_of(data)):
            raise ValueError("past cannot go with a collection on a cluster; save it and read that")
        with ProgressBar("partial_fit") as progress:
            _core.partial_fit(
                self._core,
                core_of(data),
                decay,
                passes,
                max_vertices,
                _topic_names(new_topics),
                min_gain,
                tracker_core(past),
                progress,
            )
        return self

    def merge(self, other: MasterModel, start: MasterModel) -> Self:
        """Add what `other` has learnt since `start`, of which both models began as copies.

        The start counts once, and vertices are matched by name. Topics that `other` has added
        follow this model's own, under new names where theirs are taken.
        """
        _core.merge(self._core, _model_core("other", other), _model_core("start", start))
        return self


def tracker_core(past: ThetaTracker | None) -> _core.ThetaTracker | None:
    if past is not None and not isinstance(past, ThetaTracker):
        raise TypeError(f"past must be a transartm.ThetaTracker, not {type(past).__name__}")
    return None if past is None else past._core


def _model_core(name: str, model: MasterModel) -> _core.MasterModel:
    if not isinstance(model, Streaming):
        raise TypeError(f"{name} must be a transartm.MasterModel, not {type(model).__name__}")
    return model._core


def _topic_names(topics: int | Sequence[str]) -> list[str]:
    """An empty name for each topic that the library is to name."""
    if isinstance(topics, str):
        return [topics]
    if isinstance(topics, Iterable):
        names = list(topics)
        if not all(isinstance(name, str) for name in names):
            raise TypeError(f"new_topics must be a number or a list of names, not {names!r:.80}")
        return names
    require_count("new_topics", topics)
    if topics > _core.MAX_TOPICS:
        raise ValueError(f"new_topics must be at most {_core.MAX_TOPICS}, not {topics}")
    return [""] * topics
