"""How well models rank held-out transactions. See docs/evaluation.md."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from transartm import _core, _ids
from transartm._arguments import core_of, optional_core, require_count
from transartm._progress import ProgressBar
from transartm.collection import Collection
from transartm.dictionary import as_names
from transartm.model import MasterModel
from transartm.recommender import Recommender

if TYPE_CHECKING:
    import pandas as pd

METRICS = ("precision", "recall", "f", "ndcg")
BASELINE = "popularity"
# A bare model gets the histories of its queries in parts of this many edges.
_HISTORY_EDGES = 2_000_000

Ranker = Recommender | MasterModel | Callable[[Any, int], Iterable[Iterable[object]]]


class RankingTask:
    """Held-out transactions as queries with their relevant items, to score many models on.

    A query is a container, or a container in a context, that has a relevant item. The arguments
    are those of `evaluate`.
    """

    def __init__(
        self,
        train: Collection,
        test: Collection,
        target: str | None = None,
        *,
        transaction_type: str | None = None,
        context: str | Sequence[str] = (),
        exclude_seen: bool = True,
        history: Collection | None = None,
    ) -> None:
        self._context = as_names(context) or []
        self._exclude_seen = exclude_seen
        self._in_training = history is None
        with ProgressBar("evaluate") as progress:
            self._core = _core.RankingTask(
                core_of(train),
                core_of(test),
                target or "",
                transaction_type or "",
                self._context,
                exclude_seen,
                optional_core(history),
                progress,
            )
        self._metadata = test._core.metadata

    def __len__(self) -> int:
        return self._core.num_queries

    def __repr__(self) -> str:
        return f"<RankingTask of {len(self):,} queries for {self._core.target!r}>"

    @property
    def queries(self) -> pd.DataFrame:
        """A row for each query, with the container and its context under the user's own ids."""
        import pandas as pd

        ids = _ids.container_index(self._core.containers(), self._metadata)
        frame = pd.DataFrame({ids.name or "container": ids})
        for modality, names in self._given().items():
            present = names.dropna()
            values = _ids.vertex_index(present.tolist(), modality, self._metadata)
            frame[modality] = pd.Series(values, index=present.index)
        return frame.rename_axis("query")

    def evaluate(
        self, models: Ranker | Mapping[str, Ranker], k: int | Iterable[int] = 10
    ) -> pd.DataFrame:
        """The means and standard errors of the models and of popularity, as `evaluate` gives."""
        import pandas as pd

        named = dict(models) if isinstance(models, Mapping) else {"model": models}
        if BASELINE in named:
            raise ValueError(f"models: the name {BASELINE!r} is taken by the baseline")
        lengths, rows = _lengths(k), []
        for name, model in [*named.items(), (BASELINE, None)]:
            meter = (
                self._core.score_popular(lengths)
                if name == BASELINE
                else self._measure(model, lengths)
            )
            for length in lengths:
                means, errors = zip(*meter.means(length), strict=True)
                rows.append((name, length, *means, *errors, len(self)))
        columns = ["model", "k", *METRICS, *(f"{each}_se" for each in METRICS), "queries"]
        table = pd.DataFrame(rows, columns=columns).set_index(["model", "k"])
        return table.assign(
            seen_share=self._core.seen_share, unknown_share=self._core.unknown_share
        )

    def by_query(self, model: Ranker, k: int | Iterable[int] = 10) -> pd.DataFrame:
        """The metrics for each k and each row of `queries`, for paired comparisons of models."""
        import pandas as pd

        lengths = _lengths(k)
        meter = self._measure(model, lengths)
        frames = {
            k: pd.DataFrame(dict(zip(METRICS, meter.values(k), strict=True))) for k in lengths
        }
        return pd.concat(frames, names=["k", "query"])

    def _given(self) -> dict[str, pd.Series[Any]]:
        import pandas as pd

        return {
            modality: pd.Series([name or None for name in self._core.context(place)], dtype=object)
            for place, modality in enumerate(self._context)
        }

    def _measure(self, model: Ranker | None, lengths: list[int]) -> _core.RankingMeter:
        import numpy as np
        import pandas as pd

        if isinstance(model, Recommender | MasterModel):
            ranked = pd.concat(self._recommendations(model, max(lengths)))
            sizes = np.bincount(ranked["query"], minlength=len(self))
            items = ranked.iloc[:, 2]
        elif callable(model):
            lists = [list(each) for each in model(self.queries, max(lengths))]
            sizes = np.array([len(each) for each in lists])
            items = pd.Series([item for each in lists for item in each])
        else:
            raise TypeError(
                f"a model is a Recommender, a MasterModel or a function, not {type(model).__name__}"
            )
        codes, distinct = pd.factorize(items, use_na_sentinel=False)
        return self._core.score(sizes, codes, _ids.to_text(distinct), lengths)

    def _recommendations(self, model: Recommender | MasterModel, n: int) -> Iterable[pd.DataFrame]:
        block, given = (self._core.target, self._core.transaction_type), self._given()
        if isinstance(model, Recommender):
            own = model.settings["target"], model.settings["transaction_type"]
            if own != block:
                raise ValueError(f"the recommender ranks {own}, and the task asks for {block}")
            if self._in_training:
                yield model.recommend(self._core.containers(), n, self._exclude_seen, given=given)
                return
        first = 0
        while first < len(self):
            histories = Collection(self._core.histories(first, _HISTORY_EDGES))
            last = first + len(histories)
            options: dict[str, Any] = {
                "n": n,
                "exclude_seen": self._exclude_seen,
                "given": {modality: names[first:last] for modality, names in given.items()},
            }
            if isinstance(model, Recommender):
                ranked = model.recommend(histories, **options)
            else:
                ranked = model.recommend(histories, *block, **options)
            yield ranked.assign(query=ranked["query"] + first)
            first = last


def evaluate(
    models: Ranker | Mapping[str, Ranker],
    train: Collection,
    test: Collection,
    target: str | None = None,
    *,
    k: int | Iterable[int] = 10,
    transaction_type: str | None = None,
    context: str | Sequence[str] = (),
    exclude_seen: bool = True,
    history: Collection | None = None,
) -> pd.DataFrame:
    """Precision, recall, F and NDCG at `k` on held-out transactions, beside those of popularity.

    Returns a row for each (model, k). The columns are the four means over queries, their standard
    errors (``ndcg_se`` and so on), the number of ``queries``, the ``seen_share`` of held-out items
    that `exclude_seen` took away, and the ``unknown_share`` of the rest that `train` lacks. Those
    count as misses.

    Parameters
    ----------
    models
        A `Recommender` or `MasterModel` that was fitted on `train`, or a dict of them by name. Any
        other ranker is a function of (`RankingTask.queries`, n) that returns a list of items for
        each query, best first.
    train, test
        Such as the parts from `Collection.split`. They are matched by container id.
    target, transaction_type
        The modality to rank and, if several types have it, the type. By default a recommender's.
    k
        One length of the list, or several.
    context
        Modalities that a query gives, such as the artist whose tags are asked for.
    exclude_seen
        Items in a container's history are neither relevant nor ranked.
    history
        What is known of the test containers, if they are not in `train`.

    Examples
    --------
    >>> import transartm as ta
    >>> data = ta.simulate(5000, num_topics=8, num_containers=100, types=[[0]]).transactions
    >>> train, test = data.split(0.2, by="transactions")
    >>> ta.evaluate(ta.MasterModel(8).fit(train), train, test, k=20).index.tolist()
    [('model', 20), ('popularity', 20)]
    """
    for model in models.values() if isinstance(models, Mapping) else [models]:
        if isinstance(model, Recommender) and target in (None, model.settings["target"]):
            target = model.settings["target"]
            transaction_type = transaction_type or model.settings["transaction_type"]
    task = RankingTask(
        train,
        test,
        target,
        transaction_type=transaction_type,
        context=context,
        exclude_seen=exclude_seen,
        history=history,
    )
    return task.evaluate(models, k)


def _lengths(k: int | Iterable[int]) -> list[int]:
    lengths = list(k) if isinstance(k, Iterable) else [k]
    for length in lengths:
        require_count("k", length)
    if not lengths or not 1 <= min(lengths) <= max(lengths) < 2**32:
        raise ValueError(f"k must be one or more lengths from 1 to 2^32 - 1, not {k!r}")
    return sorted(set(map(int, lengths)))
