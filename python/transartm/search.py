"""Finding containers and vertices by their topics. See docs/search.md."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from transartm import _core, _frames, _ids, _settings, _top_n
from transartm._arguments import core_of, require_count
from transartm._progress import ProgressBar
from transartm.collection import Collection

if TYPE_CHECKING:
    import numpy.typing as npt
    import pandas as pd

    _Hits = tuple[npt.NDArray[Any], npt.NDArray[Any], npt.NDArray[Any]]


class SearchIndex:
    """The containers of a collection, ready to be searched. Get one from `MasterModel.index`.

    Results have the columns query, rank (from 1), container and score (from 0 to 1). Containers
    that share nothing with a query are left out. Fitting the model further does not affect it.
    """

    def __init__(self, model: Searching, data: Collection, blend: float) -> None:
        with ProgressBar("index") as progress:
            self._core = _core.SearchIndex(model._core, core_of(data), blend, progress)
        self._data = data
        self._texts = self._core.container_ids()
        self._ids = _ids.container_index(self._texts, data._core.metadata)
        self._positions: dict[str, int | None] | None = None

    def __len__(self) -> int:
        return len(self._ids)

    def __repr__(self) -> str:
        return f"<SearchIndex of {len(self):,} containers>"

    def search(self, queries: str | Iterable[Any] | Collection, n: int = 10) -> pd.DataFrame:
        """The `n` containers most like a new text, each of several, or each of a collection's.

        Texts are read as the indexed ones were. ``query`` is a text's position or a container's id.
        """
        require_count("n", n)
        if not isinstance(queries, Collection):
            texts = [queries] if isinstance(queries, str) else queries
            queries = Collection.from_texts(texts, like=self._data)
        return self._table(self._core.search(queries._core, n), queries.container_ids, n)

    def similar(self, containers: Any, n: int = 10) -> pd.DataFrame:
        """The `n` others most like an indexed container, or each of a list, given by id."""
        require_count("n", n)
        if self._positions is None:
            self._positions = _positions_of(self._texts)
        positions = _look_up(_top_n.id_texts(containers), self._positions, "container")
        return self._table(self._core.neighbours(positions, n), self._ids[positions], n)

    def _table(self, hits: _Hits, queries: pd.Index, n: int) -> pd.DataFrame:
        _warn_of_unanswered(hits, queries, n)
        return _ranked(hits, ("query", queries), ("container", self._ids), "score")


class Searching(_settings.Settings):
    """The methods of `MasterModel` that search by topics."""

    def index(self, data: Collection, blend: float = _core.DEFAULT_BLEND) -> SearchIndex:
        """Make `data` searchable for containers similar to one of its own or to a new text.

        A score is (1 - blend) * sum(sqrt(theta * theta')) + blend * the cosine of TF-IDF weights,
        so a `blend` of 0 compares topics alone.
        """
        return SearchIndex(self, data, blend)

    def typical_containers(
        self, data: Collection, n: int = 5, min_length: float = 0
    ) -> pd.DataFrame:
        """Each topic's `n` containers with the largest share of it: topic, rank, container, weight.

        `min_length` leaves out containers whose transactions weigh less than that in all.
        """
        import pandas as pd

        require_count("n", n)
        hits = _core.typical_containers(self._core, core_of(data), n, min_length)
        topics = pd.Index(self.topic_names)
        return _ranked(hits, ("topic", topics), ("container", data.container_ids), "weight")

    def similar_vertices(
        self,
        vertices: Any,
        n: int = 10,
        modality: str | None = None,
        transaction_type: str | None = None,
        *,
        among: str | tuple[str, str] | None = None,
    ) -> pd.DataFrame:
        """The `n` vertices whose topics are most like those of a vertex, or of each of a list.

        The columns are query, rank, vertex, name and score. `among` searches another modality, or
        another (transaction type, modality), such as stores for a product.
        """
        import numpy as np

        require_count("n", n)
        state, block = self._block(modality, transaction_type)
        own_type, _ = state.vocabulary.blocks[block]
        if isinstance(among, str):
            among = own_type if (own_type, among) in state.vocabulary.blocks else "", among
        target = block if among is None else state.only_block(among[1], among[0])
        texts, wanted = state.names(block), _top_n.id_texts(vertices)
        rows = np.flatnonzero(texts.positions_in(_core.Strings(wanted)) >= 0)
        known = dict(zip(texts.take(rows), rows.tolist(), strict=True))
        positions = _look_up(wanted, known, "vertex")
        first, target_first = (_core.block_rows(state, each)[0] for each in (block, target))
        asked, rows, scores = _core.similar_vertices(
            self._core, [first + position for position in positions], target, n
        )
        hits = asked, rows - target_first, scores
        queries = _frames.vertices(state, block)[positions]
        _warn_of_unanswered(hits, queries, n)
        found = _frames.vertices(state, target)
        table = _ranked(hits, ("query", queries), ("vertex", found), "score")
        table.insert(3, "name", _frames.display_names(state, target, _ids.to_text(table["vertex"])))
        return table


def _positions_of(texts: Iterable[str]) -> dict[str, int | None]:
    """None stands for an id that is there more than once."""
    positions: dict[str, int | None] = {}
    for position, text in enumerate(texts):
        positions[text] = None if text in positions else position
    return positions


def _look_up(texts: list[str], positions: Mapping[str, int | None], what: str) -> list[int]:
    found = []
    for text in texts:
        if text not in positions:
            raise ValueError(f"unknown {what} {text!r}")
        if (position := positions[text]) is None:
            raise ValueError(f"more than one {what} has the id {text!r}")
        found.append(position)
    return found


def _warn_of_unanswered(hits: _Hits, queries: pd.Index, n: int) -> None:
    unanswered = sorted(set(range(len(queries))) - set(hits[0].tolist()))
    if unanswered and n > 0:
        warnings.warn(
            f"nothing is like {len(unanswered)} of the {len(queries)} queries, among them "
            f"{queries[unanswered[:10]].tolist()}",
            stacklevel=3,
        )


def _ranked(
    hits: _Hits, queries: tuple[str, pd.Index], items: tuple[str, pd.Index], score: str
) -> pd.DataFrame:
    """`queries` and `items` are the name of a column and the values that the hits point into."""
    import numpy as np
    import pandas as pd

    asked, found, scores = hits
    ranks = np.arange(len(asked)) - np.searchsorted(asked, asked) + 1
    return pd.DataFrame(
        {queries[0]: queries[1][asked], "rank": ranks, items[0]: items[1][found], score: scores}
    )
