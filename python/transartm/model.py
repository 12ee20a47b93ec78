"""The topic model."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self

from transartm import _core, _frames, _ids, _settings, _user_defined
from transartm._arguments import core_of, optional_core, require_count
from transartm._dask import Data, core_on
from transartm._prediction import Prediction
from transartm._presenting import ModelPresentation
from transartm._progress import ProgressBar
from transartm._scoring import Scoring
from transartm._surprise import Surprising
from transartm._top_n import TopN
from transartm.collection import Collection
from transartm.regularizers import Regularizer
from transartm.scores import Score
from transartm.search import Searching
from transartm.segments import Segmenting
from transartm.streams import Streaming

if TYPE_CHECKING:
    import numpy.typing as npt
    import pandas as pd
    from distributed import Client

_Path = str | os.PathLike[str]


class MasterModel(
    Prediction, Scoring, Searching, Segmenting, Streaming, Surprising, TopN, ModelPresentation
):
    """Topics of transactions or texts: p(x|d) = sum over t of theta_td * prod over v of phi_vt.

    Every argument is also an attribute that can be set later. Other threads may use a model while
    one fits it, and see its last whole update. So does the caller after an error or Ctrl-C.

    Parameters
    ----------
    num_topics
        Ignored where `topic_names` is given.
    seed
        With one seed and one instruction set, results are the same to the bit on any number of
        threads, from memory or from disk.
    num_threads
        By default every core.
    transaction_weights, modality_weights
        Name to weight; those not listed weigh 1. A modality's weight multiplies its one-vertex
        transactions.
    regularizers, scores
        Objects from `transartm.regularizers` and `transartm.scores`. Perplexity is always scored.
    shared_phi
        One block of Phi for each modality, instead of one for each type and modality.
    num_document_passes, theta_tolerance
        A container's theta is updated this many times or, given a tolerance, until it moves by no
        more than that.
    topic_names, topic_groups
        Names for the topics, and for sets of them that regularizers and scores can be limited to.

    Examples
    --------
    >>> import transartm as ta
    >>> data = ta.Collection.from_counts([[5, 4, 0, 0], [0, 0, 3, 6]], ["tea", "cup", "oil", "car"])
    >>> ta.MasterModel(num_topics=2).fit(data).transform(data).shape
    (2, 2)
    """

    def __init__(
        self,
        num_topics: int = 50,
        seed: int = 0,
        num_threads: int | None = None,
        transaction_weights: Mapping[str, float] | None = None,
        modality_weights: Mapping[str, float] | None = None,
        regularizers: Sequence[Regularizer] = (),
        scores: Sequence[Score] = (),
        shared_phi: bool = False,
        num_document_passes: int = 10,
        theta_tolerance: float | None = None,
        *,
        topic_names: Sequence[str] | None = None,
        topic_groups: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        given = locals()
        options = _core.ModelOptions()
        for name, attribute in vars(_settings.Settings).items():
            if isinstance(attribute, _settings.Setting):
                _settings.assign(options, name, given[name])
        self._core = _core.MasterModel(options)

    def __repr__(self) -> str:
        if not self._core.fitted:
            return f"<MasterModel of {self.num_topics} topics, not fitted>"
        state = self._core.state
        return (
            f"<MasterModel of {self.num_topics} topics over {len(state.vocabulary):,} vertices, "
            f"after {state.num_updates} updates>"
        )

    def __getstate__(self) -> dict[str, Any]:
        owners = _user_defined.owners(self._core)
        return {**vars(self), "_core": self._core.to_bytes(), "_owners": owners}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _core=_core.MasterModel.from_bytes(state["_core"]))
        _user_defined.give_back(self._core, vars(self).pop("_owners"))

    def __copy__(self) -> Self:
        return self._around(self._core.copy())

    @classmethod
    def _around(cls, core: _core.MasterModel) -> Self:
        model = cls.__new__(cls)
        model._core = core
        return model

    def fit(
        self,
        data: Data,
        *,
        max_passes: int | None = None,
        checkpoint: _Path | None = None,
        checkpoint_seconds: float | None = None,
        validation: Collection | None = None,
        client: Client | None = None,
    ) -> Self:
        """Start afresh and run the best estimator we have until it stops improving.

        With `checkpoint`, progress is saved to that file (by default for at most 5% of the time),
        and the same call run again goes on from there to the very same result. With `validation`,
        `history` also holds that collection's held-out scores after each update. With `client`,
        Dask's workers hold the batches and work on them, and `data` may also be the path or URL of
        a saved collection: see `transartm.distribute`.
        """
        require_count("max_passes", max_passes or 0)
        with ProgressBar("fit") as progress:
            self._core.fit(
                core_on(client, data),
                max_passes,
                checkpoint,
                checkpoint_seconds,
                optional_core(validation),
                progress,
            )
        return self

    def initialize(self, data: Collection) -> Self:
        """Start afresh from a random Phi over the vertices of `data`."""
        self._core.initialize(core_of(data))
        return self

    def fit_offline(
        self,
        data: Data,
        num_collection_passes: int = 10,
        *,
        decay: float = 0.0,
        batch_weights: Sequence[float] = (),
        checkpoint: _Path | None = None,
        checkpoint_seconds: float | None = None,
        validation: Collection | None = None,
        client: Client | None = None,
    ) -> Self:
        """Go on from the current Phi with plain EM, updating it after each pass over `data`.

        A pass keeps the share `decay` of the old counters. `batch_weights` scale each batch's
        counters. See `fit` for the rest.
        """
        require_count("num_collection_passes", num_collection_passes)
        with ProgressBar("fit_offline") as progress:
            self._core.fit_offline(
                core_on(client, data),
                num_collection_passes,
                decay,
                batch_weights,
                checkpoint,
                checkpoint_seconds,
                optional_core(validation),
                progress,
            )
        return self

    def fit_online(
        self,
        data: Data,
        asynchronous: bool = False,
        *,
        tau0: float | None = None,
        kappa: float | None = None,
        update_every: int = 1,
        updates: Sequence[tuple[int, float, float]] = (),
        batch_weights: Sequence[float] = (),
        checkpoint: _Path | None = None,
        checkpoint_seconds: float | None = None,
        validation: Collection | None = None,
        client: Client | None = None,
    ) -> Self:
        """Go on from the current Phi with one pass of online EM.

        After every `update_every` batches, n = (1 - rho) * n + rho * their counters, with
        rho = (tau0 + i) ** -kappa for the model's i-th online update. `updates` instead lists each
        one as (batches done by then, decay, weight). With `asynchronous`, workers go on with the
        previous Phi while the next is built. See `fit` for the rest.
        """
        require_count("update_every", update_every)
        with ProgressBar("fit_online") as progress:
            self._core.fit_online(
                core_on(client, data),
                asynchronous,
                tau0,
                kappa,
                update_every,
                updates,
                batch_weights,
                checkpoint,
                checkpoint_seconds,
                optional_core(validation),
                progress,
            )
        return self

    def process_batch(self, batch: Collection) -> dict[tuple[str, str], pd.DataFrame]:
        """The E-step alone: the counters of `batch` at the current Phi, for each of `blocks`."""
        state, topics = self._core.state, self.topic_names
        counts = self._core.process_batch(core_of(batch))
        frames, start = {}, 0
        for block, key in enumerate(state.vocabulary.blocks):
            index = _frames.vertices(state, block)
            frames[key] = _frames.by_topic(counts[start : start + len(index)], index, topics)
            start += len(index)
        return frames

    def update(
        self,
        counts: Mapping[tuple[str, str], pd.DataFrame],
        decay: float = 0.0,
        weight: float = 1.0,
    ) -> Self:
        """The M-step alone: n = decay * n + weight * counts, as `process_batch` returns them."""
        import numpy as np

        state, parts = self._core.state, []
        for block, key in enumerate(state.vocabulary.blocks):
            if key not in counts or not counts[key].index.equals(_frames.vertices(state, block)):
                raise ValueError(f"counts needs the block {key} with the rows of get_phi")
            parts.append(_frames.topic_columns(counts[key], self.topic_names, "counts"))
        self._core.update(np.concatenate(parts), decay, weight)
        return self

    def transform(self, data: Data, *, client: Client | None = None) -> pd.DataFrame:
        """Theta, as containers x topics in input order. Unknown vertices are left out.

        See `fit` for `client`.
        """
        core = core_on(client, data)
        with ProgressBar("transform") as progress:
            ids, theta = self._core.transform(core, progress)
        return _frames.by_topic(theta, _ids.container_index(ids, core.metadata), self.topic_names)

    def perplexity(self, data: Collection, held_out: bool = False) -> float:
        """exp of the mean negative log-likelihood of the wholly known transactions.

        With `held_out`, theta comes from a random half of each container and the other is scored.
        `evaluate` also gives it by type, with the unknown and impossible shares.
        """
        with ProgressBar("perplexity") as progress:
            return self._core.evaluate(core_of(data), held_out, progress).perplexity()

    @property
    def history(self) -> pd.DataFrame:
        """The scores of each update.

        Scores of Phi describe the Phi that the update made. Scores of the data are gathered on the
        way there, and describe the Phi of the update in the column ``inferred_with``. A score
        that an update had no data for keeps its last value, and is <NA> before its first.
        """
        return _frames.history(self._core.history())

    @property
    def blocks(self) -> list[tuple[str, str]]:
        """The (transaction type, modality) of each block of Phi. With `shared_phi` types are ''."""
        return self._core.state.vocabulary.blocks

    @property
    def topic_sizes(self) -> pd.Series[float]:
        """Each topic's share of all counts."""
        import pandas as pd

        sizes = self._core.state.topic_sizes()
        return pd.Series(sizes, index=list(self.topic_names[: len(sizes)]), name="size")

    def get_phi(
        self, modality: str | None = None, transaction_type: str | None = None
    ) -> pd.DataFrame:
        """p(vertex | topic), as vertices x topics. Name a block if there are several."""
        state, block = self._block(modality, transaction_type)
        return _frames.by_topic(state.phi(block), _frames.vertices(state, block), self.topic_names)

    def get_counts(
        self, modality: str | None = None, transaction_type: str | None = None
    ) -> pd.DataFrame:
        """The expected counts n_vtk behind `get_phi`, without what regularizers add."""
        state, block = self._block(modality, transaction_type)
        index = _frames.vertices(state, block)
        return _frames.by_topic(state.counts(block), index, self.topic_names)

    def set_phi(
        self,
        phi: pd.DataFrame | npt.NDArray[Any],
        modality: str | None = None,
        transaction_type: str | None = None,
    ) -> Self:
        """Make `phi` a block of Phi, to infer with or to fit from. Its columns are normalised.

        A DataFrame's index names the block's vertices; an array has the rows of `get_phi`. A block
        that the model lacks needs both names, unless it is that of plain text.
        """
        import pandas as pd

        if self._core.fitted and not (modality and transaction_type):
            state, block = self._block(modality, transaction_type)
            transaction_type, modality = state.vocabulary.blocks[block]
        if not isinstance(phi, pd.DataFrame):
            names = self.get_phi(modality, transaction_type).index if self._core.fitted else None
            phi = pd.DataFrame(phi, index=names)
        self._core.set_phi(
            _core.DEFAULT_TYPE if transaction_type is None else transaction_type,
            modality or _core.DEFAULT_MODALITY,
            _ids.to_text(phi.index),
            _frames.topic_columns(phi, self.topic_names, "phi"),
            _ids.dtype_of(phi.index),
        )
        return self

    def top_vertices(
        self,
        n: int = 10,
        modality: str | None = None,
        transaction_type: str | None = None,
        relevance: float = 1.0,
    ) -> pd.DataFrame:
        """Each topic's best vertices: topic, rank, vertex, name, probability and lift.

        `relevance` 1 ranks by probability and 0 by lift; about 0.6 keeps vertices that are common
        everywhere from heading every topic. A dead topic has no rows.
        """
        require_count("n", n)
        state, block = self._block(modality, transaction_type)
        return _frames.top_vertices(state, block, n, relevance, self.topic_names)

    def to_pyldavis(
        self,
        data: Collection | None = None,
        modality: str | None = None,
        transaction_type: str | None = None,
        **options: Any,
    ) -> Any:
        """A block of Phi for pyLDAvis's ``display`` and ``save_html``. Dead topics are left out.

        Topics are sized by `data`, or else by the training data. `options` go to
        ``pyLDAvis.prepare``. The result's ``topic_names`` maps each circle's number to its topic.
        """
        from transartm import _pyldavis

        model = self.__copy__()  # a fit on another thread must not change it halfway
        state, block = model._block(modality, transaction_type)
        if data is None:
            counts = state.counts(block)
        else:
            counts = model.process_batch(data)[model.blocks[block]].to_numpy()
        return _pyldavis.prepare(state, block, tuple(model.topic_names), counts, options)

    def save(self, path: _Path) -> None:
        """Write one file with everything needed to go on. An old file is replaced atomically."""
        with ProgressBar("save") as progress:
            self._core.save(path, progress)

    @classmethod
    def load(cls, path: _Path) -> Self:
        """Read a saved model. It runs no code, and raises `FormatError` for a damaged file."""
        with ProgressBar("load") as progress:
            return cls._around(_core.MasterModel.load(path, progress))

    def restore(self, *parts: Any) -> Self:
        """Give a loaded model back its user-defined regularizers and scores, which are `Missing`.

        A class is matched by kind and gets its saved attributes. An object is matched by name.
        """
        _user_defined.restore(self._core, parts)
        return self
