"""A model's C++ object, with its settings, attached arrays and history of scores."""

from __future__ import annotations

import contextlib
import copy
import threading
from collections.abc import Container, Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from transartm import _core
from transartm.artm._parts import Parts
from transartm.artm._schema import Fields, from_engine
from transartm.artm._support import as_weights
from transartm.artm._tables import PhiTable, ThetaTable
from transartm.artm.regularizers import Regularizer
from transartm.artm.scores import Score

if TYPE_CHECKING:
    import numpy.typing as npt


@dataclass
class Options:
    topic_names: list[str]
    class_ids: dict[str, float] = field(default_factory=dict)
    transaction_typenames: dict[str, float] = field(default_factory=dict)
    num_processors: int | None = None
    num_document_passes: int = 10
    reuse_theta: bool = False
    cache_theta: bool = False
    model_pwt: str = "pwt"
    model_nwt: str = "nwt"
    theta_name: str | None = None
    regularizers: Parts[Regularizer] = field(default_factory=lambda: Parts(Regularizer))
    scores: Parts[Score] = field(default_factory=lambda: Parts(Score))

    @property
    def num_threads(self) -> int:
        return max(self.num_processors or 0, 0)

    def build(
        self,
        parent: _core.BigArtmMatrix | None = None,
        parent_weight: float = 1.0,
        new: Container[str] = (),
    ) -> _core.BigArtmSettings:
        """`new` names the regularizers that now get their first offline pass."""
        regularizers = [
            part
            for each in self.regularizers.data.values()
            for part in each._build(self.topic_names, self.num_document_passes, each.name in new)
        ]
        return _core.BigArtmSettings(
            phi_name=self.model_pwt,
            counts_name=self.model_nwt,
            theta_name=self.theta_name or "",
            num_threads=self.num_threads,
            num_document_passes=self.num_document_passes,
            class_weights=as_weights("class_ids", self.class_ids),
            type_weights=as_weights("transaction_typenames", self.transaction_typenames),
            regularizers=regularizers,
            scores=[score._build() for score in self.scores.data.values()],
            cache_theta=self.cache_theta,
            reuse_theta=self.reuse_theta,
            parent=parent,
            parent_weight=parent_weight,
        )

    def random_phi(
        self, dictionary: _core.BigArtmDictionary, topics: list[str], seed: int | None
    ) -> _core.BigArtmMatrix:
        return _core.BigArtmMatrix.random(
            dictionary, topics, list(self.class_ids), seed or 0, self.num_threads
        )

    def only(self, *scores: Score) -> Options:
        """With these scores and no regularizers."""
        return replace(self, regularizers=Parts(Regularizer), scores=Parts(Score, scores))


class Engine:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.history: dict[tuple[str, str], list[Fields]] = {}  # by name and message
        self.num_updates = 0
        self._core = _core.BigArtmMaster()
        self._lock = threading.RLock()
        self._is_open = False
        self._attached: dict[str, npt.NDArray[Any]] = {}

    def __deepcopy__(self, memo: object) -> Engine:
        options = self.options
        twin = Engine(
            replace(
                options,
                **{
                    name: copy.copy(getattr(options, name))
                    for name in ("topic_names", "class_ids", "transaction_typenames")
                },
                regularizers=Parts(Regularizer, options.regularizers.copies()),
                scores=Parts(Score, options.scores.copies()),
            )
        )
        with self.open() as core:
            twin._core = core.copy()
            twin.history = {name: list(rows) for name, rows in self.history.items()}
            twin.num_updates = self.num_updates
        return twin

    @contextlib.contextmanager
    def open(self) -> Iterator[_core.BigArtmMaster]:
        """The C++ object, for one thread at a time, and in step with the attached arrays."""
        with self._lock:
            if self._is_open:  # a fit has lent its matrices out
                raise RuntimeError(
                    "the model is in the middle of a call, so a signal handler or callback cannot "
                    "use it; raise an exception there, and use the model after catching it"
                )
            self._take_attached()
            try:
                self._is_open = True
                yield self._core
            finally:
                self._is_open = False
                self._refresh_attached()
                self._record(self._core.take_history())

    def attach(self, name: str) -> PhiTable:
        with self.open() as core:
            table = PhiTable.of(core.matrix(name))
            table.values = self._attached.setdefault(name, table.values)
        return table

    def matrix(self, name: str) -> _core.BigArtmMatrix:
        with self.open() as core:
            return core.matrix(name)

    def matrices(self) -> dict[str, _core.BigArtmMatrix]:
        with self.open() as core:
            return core.matrices()

    def put(self, name: str, matrix: _core.BigArtmMatrix) -> None:
        with self.open() as core:
            core.put(name, matrix)

    def theta(self) -> ThetaTable:
        """From the cache or, where the user may have changed or loaded it, from `theta_name`."""
        name = self.options.theta_name
        with self.open() as core:
            cached = ThetaTable(*core.theta())
            matrix = core.matrices().get(name or "")
            if matrix is None or (len(cached.ids) >= len(matrix) and name not in self._attached):
                return cached
            table = PhiTable.of(matrix)
        ids = dict(zip(cached.titles, cached.ids, strict=True))
        return ThetaTable(
            [ids.get(title, -1) for title in table.tokens], table.tokens, table.topics, table.values
        )

    def history_of(self, name: str) -> list[Fields]:
        return self.history.setdefault((name, self.options.scores[name].message_name()), [])

    def score(self, score: Score) -> Fields:
        with self.open() as core:
            return from_engine(
                score.message_name(), core.scores(self.options.only(score).build())[score.name]
            )

    def _take_attached(self) -> None:
        """An array that is refused gets its old values back, so that the model stays usable."""
        for name, array in self._attached.items():
            matrix = self._core.matrix(name)
            try:
                self._core.put(name, matrix.with_values(array))
            except ValueError as error:
                array.flat[:] = matrix.values().ravel()
                raise ValueError(f"{error}; {name!r} has its earlier values again") from None

    def _refresh_attached(self) -> None:
        """An array whose matrix has gone, or has another shape, is let go."""
        matrices = self._core.matrices() if self._attached else {}
        for name, array in list(self._attached.items()):
            if name in matrices and (values := matrices[name].values()).shape == array.shape:
                array[:] = values
            else:
                del self._attached[name]

    def _record(self, updates: list[dict[str, Any]]) -> None:
        self.num_updates += len(updates)
        for update in updates:
            for name, lists in update.items():
                message = self.options.scores[name].message_name()
                self.history_of(name).append(from_engine(message, lists))
