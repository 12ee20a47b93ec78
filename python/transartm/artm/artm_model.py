"""BigARTM's topic model."""

from __future__ import annotations

import copy
from collections.abc import Container, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from transartm import _core
from transartm._files import StrPath
from transartm.artm import _dump
from transartm.artm._model_results import ModelResults
from transartm.artm._model_settings import checked_topics
from transartm.artm._support import ArgumentError, Names, as_list, given, one_of, whole_number
from transartm.artm._tables import ThetaTable
from transartm.artm.batches_utils import BatchVectorizer, weighted_corpus
from transartm.artm.dictionary import Dictionary, core_of
from transartm.artm.master_component import MasterComponent
from transartm.artm.regularizers import Regularizer, SmoothSparseThetaRegularizer
from transartm.artm.scores import Score
from transartm.model import MasterModel

if TYPE_CHECKING:
    import pandas as pd

_A = TypeVar("_A", bound="ARTM")


class ARTM(ModelResults):
    """A topic model with additive regularizers, under BigARTM's names and conventions.

    Parameters
    ----------
    class_ids, transaction_typenames
        Name to weight. If any are given, the others weigh 0, and such classes get no rows in Phi.
    dictionary
        If given, the model is initialised from it.
    reuse_theta
        With `cache_theta`, a document starts from the theta that it had in the pass before.
    theta_columns_naming
        Label documents by "id" or by "title".
    theta_name
        Also keep Theta as a matrix of this name, which `master` and dumps can reach.
    parent_model, parent_model_weight
        The level above, each of whose topics is one more document of this weight.

    Examples
    --------
    >>> from transartm import artm
    >>> n_wd, words = [[5, 0], [4, 0], [0, 3]], {0: "tea", 1: "cup", 2: "car"}
    >>> batches = artm.BatchVectorizer(data_format="bow_n_wd", n_wd=n_wd, vocabulary=words)
    >>> model = artm.ARTM(num_topics=2, dictionary=batches.dictionary)
    >>> model.fit_offline(batches, num_collection_passes=5)
    >>> model.get_phi().shape
    (3, 2)
    """

    _used_offline: frozenset[str]  # names of regularizers

    def __init__(
        self,
        num_topics: int | None = None,
        topic_names: Names = None,
        num_processors: int | None = None,
        class_ids: Mapping[str, float] | Names = None,
        transaction_typenames: Mapping[str, float] | Names = None,
        scores: Sequence[Score] | None = None,
        regularizers: Sequence[Regularizer] | None = None,
        num_document_passes: int = 10,
        reuse_theta: bool = False,
        dictionary: Dictionary | str | None = None,
        cache_theta: bool = False,
        theta_columns_naming: str = "id",
        seed: int = -1,
        show_progress_bars: bool = False,
        theta_name: str | None = None,
        parent_model: ARTM | None = None,
        parent_model_weight: float | None = None,
    ) -> None:
        if not (topics := as_list(topic_names)):
            count = whole_number("num_topics", given("num_topics or topic_names", num_topics), 1)
            topics = list(MasterModel(count).topic_names)
        self._master = MasterComponent(
            None, checked_topics(topics), scores=scores, regularizers=regularizers
        )
        self._options.theta_name = theta_name
        self.num_processors = num_processors
        self.class_ids = class_ids
        self.transaction_typenames = transaction_typenames
        self.num_document_passes = num_document_passes
        self.reuse_theta = reuse_theta
        self.cache_theta = cache_theta
        self.theta_columns_naming = theta_columns_naming
        self.seed = seed
        self.show_progress_bars = show_progress_bars
        self._restart()
        self.parent_model_weight = 1.0
        self.set_parent_model(parent_model, parent_model_weight)
        if dictionary is not None:
            self.initialize(dictionary)

    @classmethod
    def from_master_model(cls: type[_A], model: MasterModel) -> _A:
        """A fitted `transartm.MasterModel` in BigARTM's terms, such as to save it for BigARTM.

        It has the topics, weights and learnt prior of Theta, but not the regularizers or scores.
        A modality with a block of Phi for each transaction type gets their mean.
        """
        state = model._core.state
        phi, counts = _core.BigArtmMatrix.of_state(state)
        has_extra_pass = bool(state.transaction_types - {_core.DEFAULT_TYPE})
        result = cls(
            topic_names=model.topic_names,
            num_processors=model.num_threads,
            num_document_passes=max(model.num_document_passes - has_extra_pass, 1),
        )
        if model.modality_weights:
            names = dict(zip(state.vocabulary.modalities, phi.class_ids, strict=True))
            result.class_ids = {
                new: model.modality_weights.get(old, 1.0) for old, new in names.items()
            }
        if model.transaction_weights:
            result.transaction_typenames = {
                "@default_transaction"
                if name == _core.DEFAULT_TYPE
                else name: model.transaction_weights.get(name, 1.0)
                for name in state.transaction_types
            }
        if state.theta_prior:
            result.regularizers.add(
                SmoothSparseThetaRegularizer(
                    "theta_prior", doc_topic_coef=state.theta_prior[: model.num_topics]
                )
            )
        result._engine.put(result.model_pwt, phi)
        result._engine.put(result.model_nwt, counts)
        return result

    def to_master_model(self) -> MasterModel:
        """The model as it is now, with its weights and regularizers, for the rest of transartm.

        The two share their memory until either is fitted further, and are independent.
        """
        with self._engine.open() as core:
            return MasterModel._around(core.to_master_model(self._options.build()))

    def __repr__(self) -> str:
        phi = self._engine.matrices().get(self.model_pwt)
        return f"artm.ARTM(num_topics={self.num_topics}, num_tokens={phi and len(phi)})"

    def __enter__(self: _A) -> _A:
        return self

    def __exit__(self, *_: object) -> None:
        self.dispose()

    def __deepcopy__(self: _A, memo: dict[int, Any]) -> _A:
        twin = copy.copy(self)
        twin._master = copy.deepcopy(self._master, memo)
        return twin

    def clone(self: _A) -> _A:
        """An independent copy, which shares the dictionaries and the parent."""
        return copy.deepcopy(self)

    def dispose(self) -> None:
        """Free the matrices."""
        with self._engine.open() as core:
            core.clear_theta()
            for name in core.matrices():
                core.drop(name)

    def initialize(self, dictionary: Dictionary | str | None = None) -> None:
        """Start afresh from the random Phi of `seed`."""
        self._engine.put(self.model_pwt, phi := self._random_phi(dictionary))
        self._engine.put(self.model_nwt, phi)
        self._restart()

    def fit_offline(
        self,
        batch_vectorizer: BatchVectorizer | None = None,
        num_collection_passes: int = 1,
        reset_nwt: bool = True,
    ) -> None:
        """Go on from the current Phi. Without `reset_nwt`, the counters of the passes add up."""
        data, weights = weighted_corpus(batch_vectorizer)
        passes = whole_number("num_collection_passes", num_collection_passes, 0)
        settings = self._settings(set(self.regularizers) - self._used_offline)
        with self._engine.open() as core, self._progress("fit_offline") as progress:
            core.fit_offline(data, settings, passes, float(not reset_nwt), weights, progress)
        if passes:
            self._used_offline = frozenset(self.regularizers)

    def fit_online(
        self,
        batch_vectorizer: BatchVectorizer | None = None,
        tau0: float = 1024.0,
        kappa: float = 0.7,
        update_every: int = 1,
        apply_weight: Sequence[float] | None = None,
        decay_weight: Sequence[float] | None = None,
        update_after: Sequence[int] | None = None,
        asynchronous: bool = False,
    ) -> None:
        """One pass, in which the k-th update gives its batches the weight (tau0 + k) ** -kappa.

        The three lists replace that schedule; `update_after` counts batches from the start. With
        `asynchronous`, each group of batches sees a Phi that is one update older.
        """
        data, weights = weighted_corpus(batch_vectorizer)
        every = whole_number("update_every", update_every, 1)
        lists = [as_list(each) for each in (update_after, decay_weight, apply_weight)]
        if len(set(map(len, lists))) > 1:
            raise ArgumentError(
                "give apply_weight, decay_weight and update_after together, with one length"
            )
        updates = list(zip(*lists, strict=True))
        start = tau0 + self.num_online_processed_batches // every
        settings, updates_before = self._settings(), self.num_phi_updates
        try:
            with self._engine.open() as core, self._progress("fit_online") as progress:
                core.fit_online(
                    data, settings, start, kappa, every, updates, asynchronous, weights, progress
                )
        finally:
            if not updates:
                self.num_online_processed_batches += every * (self.num_phi_updates - updates_before)

    def save(self, filename: StrPath, model_name: str = "p_wt") -> None:
        """Write Phi, or with "n_wt" the counters, as a file that BigARTM loads."""
        self._master.export_model(self._matrix_name(model_name), filename)

    def load(self, filename: StrPath, model_name: str = "p_wt") -> None:
        """Read what `save` wrote, and take its topics. The history of the scores starts afresh."""
        name = self._matrix_name(model_name)
        matrix = _core.BigArtmMatrix.load(filename)
        with self._engine.open() as core:
            for other, old in core.matrices().items():
                has_topics = old.topic_names == matrix.topic_names
                if (other == self.model_pwt and not has_topics) or (
                    other == self.model_nwt and not (has_topics and old.has_tokens_of(matrix))
                ):
                    core.drop(other)
            core.put(name, matrix)
        self._options.topic_names = matrix.topic_names
        self._restart()

    def dump_artm_model(self, data_path: StrPath) -> None:
        """Write a new folder with the matrices, settings and history, for `load_artm_model`."""
        _dump.write(self, data_path)

    def reshape_topics(self, topic_names: Names) -> None:
        """Keep, reorder and add topics by name. New ones are empty."""
        topics = checked_topics(topic_names)
        for name, matrix in self._engine.matrices().items():
            if matrix.topic_names == self.topic_names:
                self._engine.put(name, matrix.aligned(matrix, topics))
        self._options.topic_names = topics

    def reshape_tokens(self, dictionary: Dictionary | str) -> None:
        """Give the counters the dictionary's tokens, at random. Phi follows in the next fit."""
        self._engine.put(self.model_nwt, self._random_phi(dictionary))

    def reshape(
        self, topic_names: Names = None, dictionary: Dictionary | str | None = None
    ) -> None:
        """`reshape_topics`, `reshape_tokens` or both."""
        if topic_names is not None or dictionary is None:
            self.reshape_topics(given("topic_names or dictionary", topic_names))
        if dictionary is not None:
            self.reshape_tokens(dictionary)

    def set_parent_model(
        self, parent_model: ARTM | None, parent_model_weight: float | None = None
    ) -> None:
        """Each fit then reads the counters that the parent has at that time."""
        if parent_model is not None and not isinstance(parent_model, ARTM):
            raise ArgumentError(f"parent_model must be an ARTM, not {parent_model!r:.80}")
        self._parent = parent_model
        if parent_model_weight is not None:
            self.parent_model_weight = parent_model_weight

    def get_parent_psi(self) -> pd.DataFrame | None:
        """p(topic | parent topic) as topics x parent topics, or None without a parent."""
        if self._parent_counts() is None:
            return None
        settings = self._settings()
        with self._engine.open() as core:
            return ThetaTable(*core.psi(settings)).frame("title")

    def _parent_counts(self) -> _core.BigArtmMatrix | None:
        return None if self._parent is None else self._parent._engine.matrix(self._parent.model_nwt)

    def _settings(self, new: Container[str] = ()) -> _core.BigArtmSettings:
        return self._options.build(self._parent_counts(), self.parent_model_weight, new)

    def _restart(self) -> None:
        self._master.clear_score_array_cache()
        self._engine.num_updates = self.num_online_processed_batches = 0
        self._used_offline = frozenset()

    def _random_phi(self, dictionary: Dictionary | str | None) -> _core.BigArtmMatrix:
        return self._options.random_phi(core_of(dictionary), self.topic_names, self.seed)

    def _matrix_name(self, model_name: str) -> str:
        names = {"p_wt": self.model_pwt, "n_wt": self.model_nwt}
        return names[one_of("model_name", model_name, names)]


def load_artm_model(data_path: StrPath) -> ARTM:
    """Read a folder from `dump_artm_model`, BigARTM's or ours. Its pickle is not executed."""
    return _dump.read(ARTM, data_path)
