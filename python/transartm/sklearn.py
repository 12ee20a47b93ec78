"""A scikit-learn estimator. Needs ``pip install "transartm[sklearn]"``."""

from __future__ import annotations

import copy
import math
import numbers
import os
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import numpy.typing as npt

from transartm._extras import needs_extra
from transartm.collection import Collection
from transartm.model import MasterModel
from transartm.regularizers import Regularizer, SmoothSparsePhi, SmoothSparseTheta

with needs_extra("sklearn", "transartm.sklearn"):
    from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
    from sklearn.utils import check_random_state, check_scalar
    from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

__all__ = ["LatentDirichletAllocation"]

_Floats = npt.NDArray[np.floating[Any]]

# Passes of plain EM that carry the default fit over to priors that the user gave.
_PASSES_UNDER_PRIORS = 5
_ONLINE_PASSES = 10
_DOCUMENT_PASSES = MasterModel().num_document_passes
# Each numeric parameter's type, least value and greatest value.
_RANGES: dict[str, tuple[type, float | None, float | None]] = {
    "n_components": (numbers.Integral, 1, None),
    "doc_topic_prior": (numbers.Real, 0, None),
    "topic_word_prior": (numbers.Real, 0, None),
    "learning_decay": (numbers.Real, 0, 1),
    "learning_offset": (numbers.Real, 0, None),
    "max_iter": (numbers.Integral, 1, None),
    "batch_size": (numbers.Integral, 1, None),
    "evaluate_every": (numbers.Integral, None, None),
    "total_samples": (numbers.Real, 1, None),
    "perp_tol": (numbers.Real, 0, None),
    "mean_change_tol": (numbers.Real, 0, None),
    "max_doc_update_iter": (numbers.Integral, 1, None),
    "n_jobs": (numbers.Integral, None, None),
}
_OPTIONAL = {
    "doc_topic_prior", "topic_word_prior", "max_iter", "mean_change_tol", "max_doc_update_iter",
    "n_jobs",
}  # fmt: skip


class LatentDirichletAllocation(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Topics of a matrix of counts, with the interface of scikit-learn's class of this name.

    Parameters
    ----------
    n_components
        The number of topics.
    doc_topic_prior, topic_word_prior
        What is added to each count of a topic in a document, and of a word in a topic. By default
        the batch method learns them, and online learning takes ``1 / n_components``.
    learning_method
        "batch" is `MasterModel.fit`. "online" is online EM, as in `partial_fit`.
    learning_decay, learning_offset, batch_size
        Online update i, from `batch_size` documents, weighs
        ``(learning_offset + i) ** -learning_decay``.
    max_iter
        The most passes. By default the batch method stops by itself, and the online one makes 10.
    evaluate_every, perp_tol
        The online method measures perplexity after every so many passes, if that is positive, and
        stops once it changes by less than `perp_tol`.
    total_samples
        The number of documents that all calls of `partial_fit` stand for.
    mean_change_tol, max_doc_update_iter
        The `theta_tolerance` and `num_document_passes` of `MasterModel`.
    n_jobs
        Threads, which do not change the result. By default ``OMP_NUM_THREADS``, which joblib sets
        in its workers, or else every core.
    verbose
        Has no effect: a long fit shows a progress bar in a terminal or notebook.
    random_state
        A whole number is the model's `seed`.
    regularizers
        Objects from `transartm.regularizers`.

    Attributes
    ----------
    components_
        Topics x words: the counts with their prior. A row divided by its sum is p(word | topic).
    model_
        The `MasterModel`. Its vertices are the names of the columns, or else their numbers.
    bound_
        The perplexity of the training data after `fit`, with theta inferred from all of it.
    n_iter_
        The passes of `fit`. The batch method counts a round of sampling as one.
    n_batch_iter_
        The number of the next online update.
    doc_topic_prior_, topic_word_prior_
        The priors in use.

    Examples
    --------
    >>> from transartm.sklearn import LatentDirichletAllocation
    >>> lda = LatentDirichletAllocation(2, random_state=0)
    >>> lda.fit_transform([[5, 4, 0, 0], [0, 0, 3, 6], [2, 3, 0, 0]]).shape
    (3, 2)
    """

    components_: _Floats

    def __init__(
        self,
        n_components: int = 10,
        *,
        doc_topic_prior: float | None = None,
        topic_word_prior: float | None = None,
        learning_method: str = "batch",
        learning_decay: float = 0.7,
        learning_offset: float = 10.0,
        max_iter: int | None = None,
        batch_size: int = 128,
        evaluate_every: int = -1,
        total_samples: float = 1e6,
        perp_tol: float = 0.1,
        mean_change_tol: float | None = None,
        max_doc_update_iter: int | None = None,
        n_jobs: int | None = None,
        verbose: int = 0,
        random_state: int | np.random.RandomState | None = None,
        regularizers: Sequence[Regularizer] = (),
    ) -> None:
        self.n_components = n_components
        self.doc_topic_prior = doc_topic_prior
        self.topic_word_prior = topic_word_prior
        self.learning_method = learning_method
        self.learning_decay = learning_decay
        self.learning_offset = learning_offset
        self.max_iter = max_iter
        self.batch_size = batch_size
        self.evaluate_every = evaluate_every
        self.total_samples = total_samples
        self.perp_tol = perp_tol
        self.mean_change_tol = mean_change_tol
        self.max_doc_update_iter = max_doc_update_iter
        self.n_jobs = n_jobs
        self.verbose = verbose
        self.random_state = random_state
        self.regularizers = regularizers

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = True
        tags.input_tags.sparse = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "components_")

    def fit(self, X: Any, y: object = None) -> Self:
        """Learn topics afresh from documents x words, sparse or dense. `y` is ignored."""
        X = self._start(X)
        if self.learning_method == "online":
            self._fit_online(self._collection(X, self.batch_size))
        else:
            self._fit_batch(self._collection(X))
        self._publish(X.dtype)
        return self

    def partial_fit(self, X: Any, y: object = None) -> Self:
        """Go on from the current topics with one pass of online EM over `X`."""
        if self.__sklearn_is_fitted__():
            self._check_parameters()
            X = self._validated(X)
            if X.max() == 0:  # such as texts with no word of the vocabulary
                return self
        else:
            X = self._start(X)
        self._online_pass(self._collection(X, self.batch_size), self.total_samples)
        self._publish(X.dtype)
        return self

    def transform(self, X: Any, *, normalize: bool = True) -> _Floats:
        """Documents x topics. Without `normalize`, counts with their prior instead of shares."""
        check_is_fitted(self)
        X = self._validated(X)
        theta = self._current_model().transform(self._collection(X)).to_numpy()
        totals: Any = 1.0
        if not normalize:
            totals = np.asarray(X.sum(axis=1)).reshape(-1, 1)
            totals = totals + self.doc_topic_prior_ * self._n_features_out
        return _with_row_sums(theta, totals, X.dtype)

    def fit_transform(self, X: Any, y: object = None, *, normalize: bool = True) -> _Floats:
        """`fit`, then `transform`."""
        return self.fit(X).transform(X, normalize=normalize)

    def score(self, X: Any, y: object = None) -> float:
        """The log-likelihood of `X`, at the rate for each word that `perplexity` measures."""
        check_is_fitted(self)
        X = self._validated(X)
        total = float(X.sum())
        return -total * math.log(self._held_out_perplexity(X)) if total else 0.0

    def perplexity(self, X: Any, sub_sampling: bool = False) -> float:
        """The perplexity of a random half of each document, given the other half.

        It does not fall merely because there are more topics, so it can choose their number.
        `sub_sampling` has no effect.
        """
        check_is_fitted(self)
        return self._held_out_perplexity(self._validated(X))

    @property
    def exp_dirichlet_component_(self) -> _Floats:
        """exp(E[ln p(word | topic)]) where `components_` are a Dirichlet's parameters."""
        from scipy.special import digamma

        totals = self.components_.sum(axis=1, keepdims=True)
        expected: _Floats = np.exp(digamma(self.components_) - digamma(totals))
        return expected

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)

    def _check_parameters(self) -> None:
        for name, (kind, least, most) in _RANGES.items():
            value = getattr(self, name)
            if value is not None or name not in _OPTIONAL:
                check_scalar(value, name, kind, min_val=least, max_val=most)
        if self.learning_method not in ("batch", "online"):
            raise ValueError(
                f"learning_method must be 'batch' or 'online', not {self.learning_method!r}"
            )

    def _start(self, X: Any) -> Any:
        """Forget any earlier fit, and return `X` validated."""
        self._check_parameters()
        if self.__sklearn_is_fitted__():
            del self.components_
        X = self._validated(X, reset=True)
        self.random_state_ = check_random_state(self.random_state)
        if isinstance(self.random_state, int | np.integer):
            seed = int(self.random_state)
        else:
            seed = int(self.random_state_.randint(2**31 - 1))
        self.model_ = MasterModel(self.n_components, seed, regularizers=self.regularizers)
        self.n_iter_, self.n_batch_iter_ = 0, 1
        self._choose_priors(1 / self.n_components, 1 / self.n_components)
        return X

    def _choose_priors(self, of_topics: float, of_words: float) -> None:
        """Take these where the user gave none."""
        self.doc_topic_prior_ = of_topics if self.doc_topic_prior is None else self.doc_topic_prior
        self.topic_word_prior_ = (
            of_words if self.topic_word_prior is None else self.topic_word_prior
        )

    def _validated(self, X: Any, reset: bool = False) -> Any:
        X = validate_data(self, X, reset=reset, accept_sparse="csr", dtype=[np.float64, np.float32])
        check_non_negative(X, type(self).__name__)
        return X

    def _collection(self, X: Any, batch_size: int | None = None) -> Collection:
        names = getattr(self, "feature_names_in_", None)
        # Batches of a given size are cut by that alone.
        edges = None if batch_size is None else max(X.size, 1)
        return Collection.from_counts(X, names, batch_containers=batch_size, batch_edges=edges)

    def _current_model(self) -> MasterModel:
        """A copy of the model, with the settings that `set_params` may change after a fit."""
        model = copy.copy(self.model_)
        model.num_threads = _num_threads(self.n_jobs)
        model.theta_tolerance = self.mean_change_tol or None
        model.num_document_passes = self.max_doc_update_iter or _DOCUMENT_PASSES
        return model

    def _model_under_priors(self) -> MasterModel:
        """The same for plain EM, to which priors are regularizers."""
        model = self._current_model()
        model.regularizers = [
            *self.regularizers,
            SmoothSparseTheta(tau=self.doc_topic_prior_, name="doc_topic_prior"),
            SmoothSparsePhi(tau=self.topic_word_prior_, name="topic_word_prior"),
        ]
        return model

    def _fit_batch(self, data: Collection) -> None:
        self.model_ = self._current_model().fit(data, max_passes=self.max_iter)
        history, state = self.model_.history, self.model_._core.state
        self.n_iter_, self.bound_ = len(history), float(history["perplexity"].iloc[-1])
        mean_theta_prior = sum(state.theta_prior) / self.n_components
        self._choose_priors(mean_theta_prior, max(state.phi_prior, default=0))
        if self.doc_topic_prior is not None or self.topic_word_prior is not None:
            self.model_ = self._model_under_priors().fit_offline(data, _PASSES_UNDER_PRIORS)
            self.n_iter_ += _PASSES_UNDER_PRIORS
            self.bound_ = self.model_.perplexity(data)

    def _fit_online(self, data: Collection) -> None:
        passes, previous = self.max_iter or _ONLINE_PASSES, math.inf
        while self.n_iter_ < passes:
            self._online_pass(data, len(data))
            self.n_iter_ += 1
            is_due = self.evaluate_every > 0 and self.n_iter_ % self.evaluate_every == 0
            if is_due or self.n_iter_ == passes:
                self.bound_ = self.model_.perplexity(data)
                if abs(previous - self.bound_) < self.perp_tol:
                    return
                previous = self.bound_

    def _online_pass(self, data: Collection, total_samples: float) -> None:
        count = data.num_batches
        rates = (self.learning_offset + self.n_batch_iter_ + np.arange(count)) ** -float(
            self.learning_decay
        )
        sizes = np.minimum(self.batch_size, len(data) - self.batch_size * np.arange(count))
        updates = [
            (batch + 1, 1 - rate, rate * total_samples / size)
            for batch, (rate, size) in enumerate(zip(rates, sizes, strict=True))
        ]
        self.model_ = self._model_under_priors().fit_online(data, updates=updates)
        self.n_batch_iter_ += count

    def _held_out_perplexity(self, X: Any) -> float:
        return self._current_model().perplexity(self._collection(X), held_out=True)

    def _publish(self, dtype: npt.DTypeLike) -> None:
        state = self.model_._core.state
        totals = state.counts(0).sum(axis=0, dtype=np.float64)[:, None]
        totals += self.topic_word_prior_ * self.n_features_in_
        self.components_ = _with_row_sums(state.phi(0).T, totals, dtype)


def _with_row_sums(shares: _Floats, totals: Any, dtype: npt.DTypeLike) -> _Floats:
    """Scale rows to these sums, to the precision of `dtype`. A row of zeros stays so."""
    scaled = np.array(shares, dtype=dtype, order="C")
    sums = scaled.sum(axis=1, keepdims=True)
    scaled *= totals / np.where(sums > 0, sums, 1)
    return scaled


def _num_threads(n_jobs: int | None) -> int | None:
    if n_jobs is None:
        limit = os.environ.get("OMP_NUM_THREADS", "")
        return int(limit) if limit.isdecimal() else None
    if n_jobs == 0:
        raise ValueError("n_jobs must not be 0")
    import joblib

    return n_jobs if n_jobs > 0 else max(int(joblib.cpu_count()) + 1 + n_jobs, 1)
