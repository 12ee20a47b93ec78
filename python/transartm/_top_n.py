"""The arguments and the result of `recommend`, and that method of `MasterModel`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from transartm import _core, _ids
from transartm._arguments import core_of, require_count
from transartm._given import given_texts
from transartm._progress import ProgressBar
from transartm._settings import Settings

if TYPE_CHECKING:
    import pandas as pd

    from transartm.collection import Collection

_MOST = 2**32  # no catalogue has more items


def id_texts(ids: Any) -> list[str]:
    """The canonical texts of one id, or of several."""
    import pandas as pd

    several = pd.api.types.is_list_like(ids)
    return _ids.to_text(ids if several else [ids])


def make_options(
    n: int,
    exclude_seen: bool,
    candidates: Iterable[object] | None,
    given: list[tuple[str, list[str]]],
    topics_only: bool = False,
    explain: int = 0,
) -> _core.RecommendOptions:
    require_count("n", n)
    require_count("explain", explain)
    return _core.RecommendOptions(
        min(n, _MOST),
        exclude_seen,
        None if candidates is None else id_texts(candidates),
        given,
        topics_only,
        min(explain, _MOST),
    )


def to_frame(result: _core.Recommendations, items: pd.Index) -> pd.DataFrame:
    """The columns query, rank, the items under the name of their index, and score."""
    import numpy as np
    import pandas as pd

    offsets = result.offsets.astype(np.int64)
    query = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
    rank = np.arange(1, len(query) + 1) - offsets[query]
    # An item column named like one of the others must not replace it.
    taken = items.name in (
        "query",
        "rank",
        "score",
        "topic",
        "topics",
        "history",
        "name",
        "probability",
    )
    name = f"{items.name}_id" if taken else items.name
    return pd.DataFrame(
        {"query": query, "rank": rank, name: items.take(result.items), "score": result.scores}
    )


def item_names(result: _core.Recommendations, metadata: _core.Metadata) -> list[str]:
    """The display name of each entry's item, or else its text."""
    info = metadata.modalities.get(result.modality)
    shown = info.display_names if info else {}
    names = [shown.get(text, text) for text in result.names]
    return [names[item] for item in result.items]


def add_names(frame: pd.DataFrame, containers: pd.Index, names: list[str]) -> None:
    """Put each query's container after its position, and each item's name after the item."""
    frame.insert(3, "name", names)
    column = containers.name or "container"
    column = f"{column}_id" if column in (*frame.columns, "topics", "history") else column
    frame.insert(1, column, containers.take(frame["query"].to_numpy()))


class TopN(Settings):
    """A part of `MasterModel`."""

    def recommend(
        self,
        data: Collection,
        target: str | None = None,
        transaction_type: str | None = None,
        *,
        n: int = 10,
        exclude_seen: bool = True,
        candidates: Iterable[object] | None = None,
        given: Mapping[str, Any] | None = None,
        named: bool = False,
    ) -> pd.DataFrame:
        """The `n` most probable vertices of the `target` modality for each container of `data`.

        This is the bare topic model, without the matrix of all scores; a `Recommender` ranks
        better. The other arguments and the result are those of `Recommender.recommend`.
        """
        model, name = self._core.copy(), core_of(data).metadata.container_name
        contexts = given_texts(given, model.state.metadata, name, lambda: data.container_ids)
        options = make_options(n, exclude_seen, candidates, contexts)
        with ProgressBar("recommend") as progress:
            result = _core.recommend(
                model, core_of(data), target or "", transaction_type or "", options, progress
            )
        items = _ids.vertex_index(result.names, result.modality, model.state.metadata)
        frame = to_frame(result, items)
        if named:
            add_names(frame, data.container_ids, item_names(result, model.state.metadata))
        return frame
