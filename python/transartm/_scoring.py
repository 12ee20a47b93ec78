"""The methods of `MasterModel` that measure its quality."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from transartm import _core, _settings
from transartm._arguments import core_of, optional_core, require_count
from transartm._progress import ProgressBar
from transartm.collection import Collection
from transartm.scores import Diversity, Npmi, Score, TopicKernel, TopicMass, UMass, _coherence

if TYPE_CHECKING:
    import pandas as pd


class Scoring(_settings.Settings):
    """See docs/scores.md."""

    def evaluate(
        self, data: Collection, scores: Sequence[Score] | None = None, held_out: bool = False
    ) -> pd.Series[float]:
        """The model's scores, or those given, for the current Phi on `data`."""
        import pandas as pd

        chosen = self._core.options.scores if scores is None else _settings.built("scores", scores)
        with ProgressBar("evaluate") as progress:
            values = _core.measure_scores(self._core, core_of(data), chosen, held_out, progress)
        if len(dict(values)) < len(values):
            raise ValueError("two scores have the same name; give one a name")
        return pd.Series(dict(values), dtype=float)

    def topic_scores(
        self,
        data: Collection | None = None,
        scores: Sequence[Score] | None = None,
        *,
        modality: str | None = None,
        transaction_type: str | None = None,
    ) -> pd.DataFrame:
        """Scores of each topic in one block of Phi. An empty topic has no row.

        By default they are mass, kernel and diversity and, given `data`, NPMI. A score's own
        `modalities` and `transaction_types` choose the block where the call does not.
        """
        import pandas as pd

        if scores is None:
            scores = [TopicMass(), TopicKernel(), Diversity(), *([] if data is None else [Npmi()])]
        names, tables = self.topic_names, []
        for score in _settings.built("scores", scores):
            scope = score.spec()[1]
            _, block = self._block(
                modality or _only(scope["modalities"]),
                transaction_type or _only(scope["transaction_types"]),
            )
            topics, columns = _core.measure_topics(self._core, score, block, optional_core(data))
            index = pd.Index([names[t] for t in topics], name="topic")
            tables.append(pd.DataFrame(dict(columns), index=index))
        if not tables:
            raise ValueError("scores must not be empty")
        return pd.concat(tables, axis=1, join="inner", verify_integrity=True)

    def coherence(
        self,
        data: Collection,
        measure: _coherence.Measure = "npmi",
        *,
        n: int = 10,
        window: int = 0,
        as_gensim: bool = False,
        modality: str | None = None,
        transaction_type: str | None = None,
    ) -> pd.Series[float]:
        """The coherence in `data` of each topic's `n` best vertices. An empty topic has no entry.

        See `scores.Npmi` and `scores.UMass`.
        """
        _coherence.check_measure(measure)
        score = (Npmi if measure == "npmi" else UMass)(n=n, window=window, as_gensim=as_gensim)
        table = self.topic_scores(
            data, [score], modality=modality, transaction_type=transaction_type
        )
        _coherence.warn_of_missing(table[f"{measure}.missing_share"].tolist())
        return table[measure]

    def match_topics(
        self,
        other: Scoring,
        n: int = 10,
        *,
        modality: str | None = None,
        transaction_type: str | None = None,
    ) -> pd.DataFrame:
        """Pair the topics one to one with another model's, by their `n` best vertices.

        Indexed by topic, it gives the ``match`` and the ``overlap``: the share of those vertices
        that both have. If `other` has fewer topics, those left over have no row.
        """
        import pandas as pd

        require_count("n", n)
        if not isinstance(other, Scoring):
            raise TypeError(f"other must be a MasterModel, not {type(other).__name__}")
        block = modality, transaction_type
        matches = _core.match_topics(*self._block(*block), *other._block(*block), n)
        names, other_names = self.topic_names, other.topic_names
        rows = [(names[own], other_names[match], overlap) for own, match, overlap in matches]
        return pd.DataFrame(rows, columns=["topic", "match", "overlap"]).set_index("topic")

    def stability(
        self,
        others: Iterable[Scoring],
        n: int = 10,
        *,
        modality: str | None = None,
        transaction_type: str | None = None,
    ) -> pd.Series[float]:
        """Each topic's mean overlap with its match in `others`, such as fits with other seeds.

        It is 1 for a topic that all of them find word for word. See `match_topics`.
        """
        import pandas as pd

        overlaps = [
            self.match_topics(other, n, modality=modality, transaction_type=transaction_type)[
                "overlap"
            ].reindex(list(self.topic_names), fill_value=0.0)
            for other in others
        ]
        if not overlaps:
            raise ValueError("stability needs at least one other model")
        return pd.concat(overlaps, axis=1).mean(axis=1).rename("stability")


def _only(names: Sequence[str]) -> str | None:
    return names[0] if len(names) == 1 else None
