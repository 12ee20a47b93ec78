"""What the report, the plots and the reprs all show of a model: labels, trends and curves."""

from __future__ import annotations

import bisect
import dataclasses
import functools
import re
from typing import TYPE_CHECKING, Any

from transartm import _core, _frames, _ids

if TYPE_CHECKING:
    import pandas as pd

LISTED_VERTICES = 15
_LONGEST_NAME = 100
_LABEL_VERTICES = 3
_LABEL_LENGTH = 44
_MOST_CURVES = 9
MOST_TREND_POINTS = 400
_AUTOMATIC_NAME = re.compile(r"(topic|level\d+)_\d+")
_TIME_DTYPES = ("date", "period", "timestamp")
_TIME_NAME = re.compile(r"(?i)(.*[ _])?(time|timestamp|date|day|week|month|quarter|year|decade)")


def clipped(text: str, length: int = _LONGEST_NAME) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


@dataclasses.dataclass(frozen=True)
class Trends:
    """Each topic's share of each interval, the intervals' volumes, and how far topics vary."""

    shares: pd.DataFrame
    texts: list[str]
    volumes: list[float]
    unevenness: list[float]

    @classmethod
    def of(
        cls, state: _core.ModelState, block: int, counts: Any, most_points: int | None
    ) -> Trends:
        """From the interval counts of some data, or with None from those of the model."""
        found = _core.topic_trends(state, block, counts, most_points)
        index = _ids.vertex_index(
            found["intervals"], state.vocabulary.blocks[block][1], state.metadata
        )
        shares = _frames.by_topic(found["shares"], index, _core.topic_names(state))
        return cls(shares, found["intervals"], found["volumes"], found["unevenness"])


def time_block(state: _core.ModelState, time: str | None) -> int | None:
    """The block of the modality `time`, or else of the first that holds dates or is named so."""
    if time is not None:
        return _core.main_block(state, time, "", "")
    dtypes = {
        name: _ids.value_dtype(each.dtype) for name, each in state.metadata.modalities.items()
    }
    modalities = state.vocabulary.modalities
    dated = [name for name in modalities if dtypes.get(name, "").startswith(_TIME_DTYPES)]
    for name in [*dated, *filter(_TIME_NAME.fullmatch, modalities)]:
        block = _core.main_block(state, name, "", "")
        try:
            _core.topic_trends(state, block, None, 1)
        except ValueError:
            continue  # such as the names of weekdays, which stay ordinary vertices
        return block
    return None


def trends_of(
    model: _core.MasterModel, data: _core.Collection | None, time: str | None, points: int | None
) -> Trends:
    state = model.state
    block = time_block(state, time)
    if block is None:
        modalities = state.vocabulary.modalities
        raise ValueError(f"no modality holds dates; name one of {modalities} as time")
    counts = None if data is None else _core.interval_counts(model, data, block)
    trends = Trends.of(state, block, counts, points)
    if not trends.texts:
        raise ValueError(f"the data has no {trends.shares.index.name!r} that the model knows")
    return trends


def curves_of(history: pd.DataFrame) -> pd.DataFrame:
    """The scores that tell how a fit went: those that change, and main ones before their fields."""
    changing = [
        name
        for name in history.columns
        if name != "inferred_with" and not name.endswith(".log") and history[name].nunique() > 1
    ]
    changing.sort(key=lambda name: "." in name.removeprefix("validation."))
    return history[changing[:_MOST_CURVES]].astype(float)


class Overview:
    """A fitted model's topics, described by the vertices of one block."""

    def __init__(
        self,
        state: _core.ModelState,
        modality: str | None = None,
        transaction_type: str | None = None,
        relevance: float | None = None,
        time: str | None = None,
        listed: int = LISTED_VERTICES,
    ) -> None:
        self.state = state
        self._names: dict[int, str] = {}
        self.blocks: list[tuple[str, str]] = state.vocabulary.blocks
        self.rows = [range(*_core.block_rows(state, block)) for block in range(len(self.blocks))]
        self.topic_names = _core.topic_names(state)
        self.sizes = state.topic_sizes()
        self.time_block = time_block(state, time)
        time_modality = "" if self.time_block is None else self.blocks[self.time_block][1]
        self.block = _core.main_block(state, modality or "", transaction_type or "", time_modality)
        self.ranking = _core.VertexRanking(state, self.block, max(listed, LISTED_VERTICES))
        if relevance is None:
            relevance = self.ranking.distinct_relevance()
        if not 0 <= relevance <= 1:
            raise ValueError(f"relevance must be from 0 to 1, not {relevance}")
        self.relevance = round(relevance * _core.RELEVANCE_STEPS) / _core.RELEVANCE_STEPS
        # By topic, the best (row of Phi, probability).
        self.top = self.ranking.top(max(listed, LISTED_VERTICES), self.relevance)

    @functools.cached_property
    def by_size(self) -> list[int]:
        """The topics that are not dead, largest first."""
        live = [topic for topic, size in enumerate(self.sizes) if size > 0]
        return sorted(live, key=lambda topic: -self.sizes[topic])

    def block_of(self, row: int) -> int:
        return bisect.bisect(self.rows, row, key=lambda rows: rows.stop)

    def text(self, row: int) -> str:
        """The id of a vertex, as the library matches it."""
        return self.state.vocabulary.vertex(row)[1]

    def name(self, row: int) -> str:
        """The name of a vertex, as people know it."""
        if row not in self._names:
            modality, text = self.state.vocabulary.vertex(row)
            self._names[row] = clipped(_ids.shown_names([text], modality, self.state.metadata)[0])
        return self._names[row]

    def best_names(self, topic: int, count: int) -> list[str]:
        return [self.name(row) for row, _ in self.top[topic][:count]]

    def is_named(self, topic: int) -> bool:
        """Whether somebody has given the topic its name."""
        return not _AUTOMATIC_NAME.fullmatch(self.topic_names[topic])

    def title(self, topic: int) -> str:
        """Its name if that says something, and otherwise its label."""
        name = clipped(self.topic_names[topic])
        return name if self.is_named(topic) else self.label(topic) or name

    def label(self, topic: int) -> str:
        return " · ".join(clipped(self.name(row), _LABEL_LENGTH) for row in self.label_rows[topic])

    @functools.cached_property
    def label_rows(self) -> list[list[int]]:
        """For each topic a few of its best vertices, and more where a larger topic has the same."""
        labels: list[list[int]] = [[] for _ in self.sizes]
        taken: set[frozenset[str]] = set()
        for topic in self.by_size:
            names: list[str] = []
            for row, _ in self.top[topic]:
                name = self.name(row)
                is_full = len(names) >= _LABEL_VERTICES or (
                    len(names) > 1 and sum(map(len, [*names, name])) > _LABEL_LENGTH
                )
                if is_full and (frozenset(names) not in taken or len(names) > _LABEL_VERTICES):
                    break
                if not any(_is_form_of(name, other) for other in names):
                    names.append(name)
                    labels[topic].append(row)
            taken.add(frozenset(names))
        return labels


def _is_form_of(first: str, second: str) -> bool:
    """Whether one is the other with a short ending, as "games" is of "game"."""
    short, long = sorted((first.casefold(), second.casefold()), key=len)
    ending = long.removeprefix(short)
    is_ending = len(short) >= 3 and ending != long and len(ending) <= 3 and ending.isalpha()
    return short == long or is_ending
