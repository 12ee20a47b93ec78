"""BigARTM's LDA: an `ARTM` that smooths both matrices."""

from __future__ import annotations

import copy
import numbers
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from transartm._files import StrPath
from transartm.artm._support import DEFAULT_CLASS, ArgumentError
from transartm.artm.artm_model import ARTM
from transartm.artm.batches_utils import BatchVectorizer
from transartm.artm.dictionary import Dictionary
from transartm.artm.regularizers import SmoothSparsePhiRegularizer, SmoothSparseThetaRegularizer
from transartm.artm.score_tracker import ScoreTracker
from transartm.artm.scores import (
    PerplexityScore,
    SparsityPhiScore,
    SparsityThetaScore,
    TopTokensScore,
)

if TYPE_CHECKING:
    import pandas as pd


def _of_model(name: str) -> Any:
    return property(
        lambda lda: getattr(lda._model, name), lambda lda, value: setattr(lda._model, name, value)
    )


def _tracked(score: str, field: str) -> Any:
    return property(lambda lda: getattr(lda._model.score_tracker[score], field))


class LDA:
    """Adds `alpha` to each count of Theta, and `beta` (one, or one for each topic) to Phi's."""

    num_topics = _of_model("num_topics")
    num_processors = _of_model("num_processors")
    num_document_passes = _of_model("num_document_passes")
    cache_theta = _of_model("cache_theta")
    theta_columns_naming = _of_model("theta_columns_naming")
    seed = _of_model("seed")
    master = _of_model("master")
    library_version = _of_model("library_version")
    phi_ = _of_model("phi_")
    perplexity_value = _tracked("perplexity", "value")
    perplexity_last_value = _tracked("perplexity", "last_value")
    sparsity_phi_value = _tracked("sparsity_phi", "value")
    sparsity_phi_last_value = _tracked("sparsity_phi", "last_value")
    sparsity_theta_value = _tracked("sparsity_theta", "value")
    sparsity_theta_last_value = _tracked("sparsity_theta", "last_value")

    def __init__(
        self,
        num_topics: int | None = None,
        num_processors: int | None = None,
        cache_theta: bool = False,
        dictionary: Dictionary | str | None = None,
        num_document_passes: int = 10,
        seed: int = -1,
        alpha: float = 0.01,
        beta: float | Sequence[float] = 0.01,
        theta_columns_naming: str = "id",
    ) -> None:
        self._model = ARTM(
            num_topics,
            num_processors=num_processors,
            scores=[SparsityThetaScore("sparsity_theta")],
            num_document_passes=num_document_passes,
            reuse_theta=True,
            dictionary=dictionary,
            cache_theta=cache_theta,
            theta_columns_naming=theta_columns_naming,
            seed=seed,
        )
        self.alpha, self.beta, self.dictionary = alpha, beta, dictionary
        self._betas()

    def __enter__(self) -> LDA:
        return self

    def __exit__(self, *_: object) -> None:
        self.dispose()

    def initialize(self, dictionary: Dictionary | str) -> None:
        """Start afresh from the random Phi of `seed`."""
        self._model.initialize(dictionary)
        self.dictionary = dictionary

    def fit_offline(
        self, batch_vectorizer: BatchVectorizer, num_collection_passes: int = 1
    ) -> None:
        """As `ARTM.fit_offline`."""
        self._prepared().fit_offline(batch_vectorizer, num_collection_passes)

    def fit_online(
        self,
        batch_vectorizer: BatchVectorizer,
        tau0: float = 1024.0,
        kappa: float = 0.7,
        update_every: int = 1,
    ) -> None:
        """As `ARTM.fit_online`."""
        self._prepared().fit_online(batch_vectorizer, tau0, kappa, update_every)

    def transform(
        self, batch_vectorizer: BatchVectorizer, theta_matrix_type: str | None = "dense_theta"
    ) -> pd.DataFrame | None:
        """As `ARTM.transform`."""
        return self._prepared().transform(batch_vectorizer, theta_matrix_type)

    def get_theta(self) -> pd.DataFrame:
        """As `ARTM.get_theta`."""
        return self._model.get_theta()

    def remove_theta(self) -> None:
        """Empty the cache of Theta."""
        self._model.remove_theta()

    def get_top_tokens(self, num_tokens: int = 10, with_weights: bool = False) -> list[list[Any]]:
        """For each topic its likeliest tokens, or pairs of token and probability."""
        score = TopTokensScore(class_id=self._main_class(), num_tokens=num_tokens)
        top = ScoreTracker(score.message_name(), [self._model._engine.score(score)])
        tokens, weights = top.last_tokens, top.last_weights
        return [
            list(zip(tokens.get(t, []), weights.get(t, []), strict=True))
            if with_weights
            else tokens.get(t, [])
            for t in self._model.topic_names
        ]

    def save(self, filename: StrPath, model_name: str = "p_wt") -> None:
        """As `ARTM.save`."""
        self._model.save(filename, model_name)

    def load(self, filename: StrPath, model_name: str = "p_wt") -> None:
        """As `ARTM.load`."""
        self._model.load(filename, model_name)

    def clone(self) -> LDA:
        """An independent copy."""
        twin = copy.copy(self)
        twin._model = self._model.clone()
        return twin

    def dispose(self) -> None:
        """Free the matrices."""
        self._model.dispose()

    def to_master_model(self) -> Any:
        """As `ARTM.to_master_model`."""
        return self._prepared().to_master_model()

    def _main_class(self) -> str:
        classes = self._model._engine.matrix(self._model.model_pwt).class_ids
        return DEFAULT_CLASS if DEFAULT_CLASS in classes else classes[0]

    def _betas(self) -> list[SmoothSparsePhiRegularizer]:
        beta: Any = self.beta
        if isinstance(beta, numbers.Real):
            return [SmoothSparsePhiRegularizer("beta", float(beta))]
        if len(beta) != self.num_topics:
            raise ArgumentError(f"beta has {len(beta)} values for {self.num_topics} topics")
        pairs = zip(self._model.topic_names, beta, strict=True)
        return [SmoothSparsePhiRegularizer(f"beta_{t}", tau, topic_names=t) for t, tau in pairs]

    def _prepared(self) -> ARTM:
        """The model, with what the attributes now ask for."""
        model = self._model
        model.regularizers.data.clear()
        for regularizer in (SmoothSparseThetaRegularizer("alpha", self.alpha), *self._betas()):
            model.regularizers.add(regularizer)
        model.scores["perplexity"] = PerplexityScore(dictionary=self.dictionary)
        model.scores["sparsity_phi"] = SparsityPhiScore(class_id=self._main_class())
        return model
