"""Topics within containers. See docs/segmentation.md."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from transartm import _core, _frames, _settings
from transartm._arguments import core_of
from transartm._progress import ProgressBar
from transartm.collection import Collection

if TYPE_CHECKING:
    import pandas as pd


class Segmenting(_settings.Settings):
    """The methods of `MasterModel` that look inside containers."""

    def transaction_topics(self, data: Collection) -> pd.DataFrame:
        """p(topic | container, transaction), indexed by container and position within it.

        Row i is the transaction i of `Collection.to_frame`. One with no known vertex gets its
        container's theta, and one that no topic can explain gets zeros.
        """
        with ProgressBar("transaction_topics") as progress:
            values, lengths = _core.transaction_topics(self._core, core_of(data), progress)
        index = _frames.transaction_index(data.container_ids, lengths)
        return _frames.by_topic(values, index, self.topic_names)

    def segment(
        self,
        data: Collection,
        penalty: float | None = None,
        *,
        purity: float = _core.DEFAULT_PURITY,
        cohesion: float = _core.DEFAULT_COHESION,
        topics: str | Sequence[str] = (),
        modalities: str | Sequence[str] = (),
        transaction_types: str | Sequence[str] = (),
    ) -> pd.DataFrame:
        """Cut each container of an ordered collection into its most likely runs of one topic.

        The columns are container, segment (from 0), start, end and topic. A segment holds the
        transactions ``start:end`` of its container: sentences, speaker turns, plays or words.

        Parameters
        ----------
        penalty
            What a boundary must gain in log-likelihood. More gives longer segments. By default
            2 ln N, for a container of N vertices.
        purity
            The share of a segment's vertices that come from its topic, not from the whole.
        cohesion
            The weight of the evidence from vertices that repeat within a segment, which also
            finds boundaries between subjects that the model does not know. 0 is topics alone.
        topics, modalities, transaction_types
            The topics that a segment may have, and the vertices that count. By default all.
        """
        import numpy as np
        import pandas as pd

        scope = [
            [names] if isinstance(names, str) else list(names)
            for names in (topics, modalities, transaction_types)
        ]
        with ProgressBar("segment") as progress:
            found = _core.segments(
                self._core, core_of(data), penalty, purity, cohesion, scope, progress
            )
        containers, starts, ends, chosen = found.reshape(-1, 4).T
        return pd.DataFrame(
            {
                "container": data.container_ids[containers],
                "segment": np.arange(len(containers)) - np.searchsorted(containers, containers),
                "start": starts,
                "end": ends,
                "topic": pd.Index(self.topic_names)[chosen],
            }
        )


def topic_order(segments: pd.DataFrame) -> pd.DataFrame:
    """The topics of `MasterModel.segment` in their usual order, such as the stages of a call.

    ``position`` is the mean place of a topic's transactions in their containers, from 0 to 1, and
    ``containers`` the share of containers that have the topic.
    """
    import pandas as pd

    container = (segments["segment"] == 0).cumsum()
    lengths = segments["end"] - segments["start"]
    middles = (segments["start"] + lengths / 2) / segments["end"].groupby(container).transform(
        "max"
    )
    topic = segments["topic"]
    table = {
        "position": (middles * lengths).groupby(topic).sum() / lengths.groupby(topic).sum(),
        "containers": container.groupby(topic).nunique() / container.nunique(),
    }
    return pd.DataFrame(table).sort_values("position")


def topic_transitions(segments: pd.DataFrame) -> pd.DataFrame:
    """How often a segment of the row's topic is followed by one of the column's, in usual order."""
    import pandas as pd

    topics = segments["topic"].to_numpy()
    follows = segments["segment"].to_numpy()[1:] > 0
    counts = pd.crosstab(topics[:-1][follows], topics[1:][follows])
    order = topic_order(segments).index
    return counts.reindex(index=order, columns=order.rename("next"), fill_value=0)
