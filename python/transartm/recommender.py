"""Recommending from transactions. See docs/recommending.md."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal

from transartm import _core, _ids, _top_n
from transartm._arguments import core_of, require_count
from transartm._given import given_texts
from transartm._progress import ProgressBar
from transartm._tables.recipe import by_column, unknown_name
from transartm.collection import Collection

if TYPE_CHECKING:
    import pandas as pd

_Path = str | os.PathLike[str]
_DEFAULT_REASONS = 3


class Recommender:
    """Ranks items for containers, by a blend of topic models and observed counts.

    `fit` finds what the other columns stand for and chooses its settings on a validation split of
    its own; `settings` shows both. Other threads may recommend while one fits.

    Parameters
    ----------
    target, transaction_type
        The modality to recommend and, if several types have it, the type to predict.
    seed
        With one seed and one instruction set, results are the same on any number of threads.
    time
        The modality that tells a transaction's time, by numbers or dates, or False for none. By
        default one of dates, or one of numbers that is named like "week" or "timestamp".
    validation
        What `fit` hides from itself: the latest "time", whole "contexts", the "last" transactions
        of containers, or "random" ones. Make it resemble what you will ask.
    num_topics, num_starts, power
        The size of each topic model, how many are averaged, and the power of tempered EM.
    num_threads
        By default every core.

    Examples
    --------
    >>> import pandas as pd, transartm as ta
    >>> rows = pd.DataFrame({"household": [7, 7, 8, 9, 9], "product": list("ABACD")})
    >>> data = ta.Collection.from_table(rows, "household", {"buy": ["product"]})
    >>> ta.Recommender(target="product").fit(data).recommend([8], n=1)["product"].tolist()
    ['B']
    """

    def __init__(
        self,
        target: str | None = None,
        seed: int = 0,
        *,
        transaction_type: str | None = None,
        time: str | Literal[False] | None = None,
        validation: Literal["auto", "time", "contexts", "last", "random"] = "auto",
        num_topics: int | None = None,
        num_starts: int = 4,
        power: float | None = None,
        num_threads: int | None = None,
    ) -> None:
        splits = _core.ValidationSplit.__members__
        if validation not in splits:
            raise ValueError(f"validation: {unknown_name('split', str(validation), splits)}")
        counts = {"num_topics": num_topics, "num_starts": num_starts, "num_threads": num_threads}
        for name, count in (counts | {"seed": seed}).items():
            require_count(name, count or 0)
        if num_topics == 0:
            raise ValueError("num_topics must be at least 1, or None")
        options = _core.RecommenderOptions(
            target or "",
            transaction_type or "",
            "" if time is False else time,
            splits[validation],
            num_topics or 0,
            num_starts,
            power,
            seed,
            num_threads or 0,
        )
        self._core = _core.Recommender(options)

    def __repr__(self) -> str:
        if not self._core.fitted:
            return "<Recommender, not fitted>"
        chosen = self._core.settings
        return (
            f"<Recommender of {chosen.target!r} with {chosen.num_starts} starts of "
            f"{chosen.num_topics} topics>"
        )

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_core": self._core.to_bytes()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _core=_core.Recommender.from_bytes(state["_core"]))

    @property
    def settings(self) -> dict[str, Any]:
        """What `fit` made of each column, and what it chose."""
        chosen = self._core.settings
        return {
            "container": self._core.metadata.container_name or None,
            "target": chosen.target,
            "transaction_type": chosen.transaction_type,
            "time": chosen.time or None,
            "parents": chosen.parents,
            "contexts": chosen.contexts,
            "validation": chosen.validation.name,
            "num_topics": chosen.num_topics,
            "num_starts": chosen.num_starts,
            "power": chosen.power,
        }

    @property
    def container_ids(self) -> pd.Index:
        """The containers whose history it has, in order of first appearance."""
        core = self._core.copy()
        return _ids.container_index(core.container_ids(), core.metadata)

    def fit(self, data: Collection) -> Recommender:
        """Start afresh. After an error or Ctrl-C the recommender is as it was."""
        with ProgressBar("fit") as progress:
            self._core.fit(core_of(data), progress)
        return self

    def partial_fit(self, data: Collection) -> Recommender:
        """Add later transactions, of known or new containers and items, without a refit.

        Histories and counts follow them, while the topics and the blend stay. The first call is
        `fit`.
        """
        with ProgressBar("partial_fit") as progress:
            self._core.partial_fit(core_of(data), progress)
        return self

    def recommend(
        self,
        queries: Any,
        n: int = 10,
        exclude_seen: bool = True,
        *,
        candidates: Iterable[object] | None = None,
        given: Mapping[str, Any] | None = None,
        topics_only: bool = False,
        explain: bool | int = False,
        named: bool = False,
    ) -> pd.DataFrame:
        """The best `n` items for each query: query (its position), rank (from 1), item and score.

        A score is the item's probability among all items, whatever is excluded.

        Parameters
        ----------
        queries
            Ids of containers; or a DataFrame with the container column and any context columns;
            or a `Collection` of new containers. An unknown id has no history, and draws a warning.
        exclude_seen
            Leave out the items that the container already has.
        candidates
            The only items to choose from.
        given
            Modality to one vertex, or to one for each query, as in `MasterModel.predict`.
        topics_only
            Rank by the topic model alone.
        explain
            Add the columns topics and history. Each cell is a dict from the three topics, or items
            of the history, that add most to the item's topic score to their shares of it. A number
            asks for so many. `top_items` shows the topics.
        named
            Add a column for each query's container, and name for each item's display name.
        """
        core = self._core.copy()
        metadata = core.metadata
        if hasattr(queries, "columns"):
            queries, contexts = _split_frame(queries, core.settings, metadata)
            given = {**contexts, **(given or {})}
        reasons = _DEFAULT_REASONS if explain is True else explain
        is_new = isinstance(queries, Collection)
        known = [] if is_new else _top_n.id_texts(queries)
        texts = given_texts(
            given,
            metadata,
            metadata.container_name,
            lambda: queries.container_ids if is_new else known,
        )
        options = _top_n.make_options(n, exclude_seen, candidates, texts, topics_only, reasons)
        with ProgressBar("recommend") as progress:
            if is_new:
                result = core.recommend_new(core_of(queries), options, progress)
            else:
                result = core.recommend_known(known, options, progress)
        items = _ids.vertex_index(result.names, result.modality, metadata)
        frame = _top_n.to_frame(result, items)
        if named:
            asked = queries.container_ids if is_new else _ids.container_index(known, metadata)
            _top_n.add_names(frame, asked, _top_n.item_names(result, metadata))
        if reasons:
            ids = items.tolist()
            why: dict[str, Any] = {
                "topics": [{f"topic_{t}": share for t, share in row} for row in result.topics],
                "history": [{ids[i]: share for i, share in row} for row in result.history],
            }
            return frame.assign(**why)
        return frame

    def top_items(self, n: int = 10) -> pd.DataFrame:
        """The most probable items of each topic: topic, rank, item, name and probability."""
        require_count("n", n)
        result, metadata = self._core.top_items(n), self._core.metadata
        frame = _top_n.to_frame(result, _ids.vertex_index(result.names, result.modality, metadata))
        frame["query"] = "topic_" + frame["query"].astype(str)
        frame.insert(3, "name", _top_n.item_names(result, metadata))
        return frame.rename(columns={"query": "topic", "score": "probability"})

    def save(self, path: _Path) -> None:
        """Write one file, which includes the transactions. An old file is replaced atomically."""
        self._core.save(path)

    @classmethod
    def load(cls, path: _Path) -> Recommender:
        """Read a saved recommender. It runs no code, and raises `FormatError` if it is damaged."""
        recommender = cls.__new__(cls)
        recommender._core = _core.Recommender.load(path)
        return recommender


def _split_frame(
    frame: Any, settings: _core.RecommenderSettings, metadata: _core.Metadata
) -> tuple[Any, dict[str, Any]]:
    """The container column of a frame of queries, and its context columns by modality."""
    columns = {str(name): name for name in frame.columns}
    container = metadata.container_name or "container"
    if container not in columns:
        raise ValueError(f"queries: {unknown_name('column', container, columns)}")
    renamed = by_column(metadata, "modalities")
    ids = frame[columns.pop(container)]
    by_modality = {renamed.get(text, text): name for text, name in columns.items()}
    contexts = {
        each: _by_position(frame[by_modality[each]])
        for each in settings.contexts
        if each in by_modality
    }
    missing = [each for each in settings.contexts if each not in contexts]
    strange = [each for each in by_modality if each not in metadata.modalities]
    if missing and strange:
        warnings.warn(
            f"queries: the columns {strange} are not used, and the contexts {missing} not given",
            stacklevel=3,
        )
    return ids, contexts


def _by_position(column: Any) -> Any:
    """The values of a pandas column without its index, and any other column as it is."""
    return getattr(column, "array", column)
