"""Everything that the page says of one model, which may be a level of a hierarchy."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from transartm import _core
from transartm._overview import MOST_TREND_POINTS, Overview, Trends, clipped
from transartm._report import health
from transartm._report.wording import block_title

if TYPE_CHECKING:
    import pandas as pd

    from transartm.model import MasterModel

_CARD_VERTICES = 10
_COHERENCE_VERTICES = 10
_COLORS = 12  # as in page.css
_TREND_VALUES = 60_000
_FEWEST_TREND_POINTS = 12
_SAMPLED_PER_VALUE = 5  # containers for each topic and point of a trend
_LEAST_LINK = 0.15


@dataclasses.dataclass(eq=False)
class Topic:
    level: int
    index: int
    name: str
    title: str
    is_named: bool
    size: float
    vertices: list[str]  # beyond those of its title
    color: int = 0
    sparkline: str = ""
    # With p(parent | topic), the main one first.
    parents: list[tuple[Topic, float]] = dataclasses.field(default_factory=list)
    children: list[Topic] = dataclasses.field(default_factory=list)

    @property
    def key(self) -> str:
        return f"{self.level}-{self.index}"


class Level:
    def __init__(
        self,
        model: MasterModel,
        view: Overview,
        sample: _core.Collection | None,
        is_whole: bool,
        all_topics: int,
    ) -> None:
        self.view = view
        self.history = model.history
        self.settings = _settings_of(model)
        self.map = _core.map_topics(view.state, view.block)
        self.survey: dict[str, Any] | None = None
        self.coherence: dict[int, float] = {}
        self.trends: Trends | None = None
        self.has_sampled_trends = False
        points = min(_TREND_VALUES // all_topics, MOST_TREND_POINTS)
        if sample is not None:
            # Phi knows the dates of whole transactions better than a sample does.
            time = view.time_block
            is_single = time is not None and view.blocks[time][1] in view.state.single_modalities
            counted = time if is_whole or is_single else None
            self.survey = _core.survey_containers(model._core, sample, view.block, counted)
            self.coherence = _coherence(view, sample)
            if counted is not None:
                supported = sample.num_containers // (_SAMPLED_PER_VALUE * model.num_topics)
                most = points if is_whole else min(points, max(supported, _FEWEST_TREND_POINTS))
                self.trends = _trends(view, self.survey["interval_counts"], most)
                self.has_sampled_trends = self.trends is not None and not is_whole
        self.trends = self.trends or _trends(view, None, points)
        self.topics = [self._topic(index) for index in range(len(view.sizes))]
        self.by_size = [self.topics[index] for index in view.by_size]
        self.checks = health.checks(self)

    @property
    def block_sizes(self) -> list[tuple[str, int]]:
        """The number of vertices in each block, the main one first."""
        blocks = sorted(range(len(self.view.blocks)), key=lambda block: block != self.view.block)
        return [(block_title(self.view, block), len(self.view.rows[block])) for block in blocks]

    def _topic(self, index: int) -> Topic:
        view = self.view
        is_named = view.is_named(index)
        in_title = () if is_named else view.label_rows[index]
        rows = [row for row, _ in view.top[index][:_CARD_VERTICES] if row not in in_title]
        names = [view.name(row) for row in rows]
        name = view.topic_names[index]
        topic = Topic(0, index, name, view.title(index), is_named, view.sizes[index], names)
        if self.trends is not None:
            shares = self.trends.shares.iloc[:, index].tolist()
            top = max(*shares, 2 * topic.size, 1e-30)
            heights = (round(21 - 20 * share / top) for share in shares)
            topic.sparkline = " ".join(f"{x},{y}" for x, y in enumerate(heights))
        return topic


def _trends(view: Overview, counts: Any, points: int) -> Trends | None:
    if view.time_block is None:
        return None
    trends = Trends.of(view.state, view.time_block, counts, points)
    return trends if len(trends.texts) > 1 else None


def _coherence(view: Overview, sample: _core.Collection) -> dict[int, float]:
    """NPMI by topic, as `MasterModel.coherence` has it, where the sample has its vertices."""
    kind, modality = view.blocks[view.block]
    if modality not in sample.vocabulary.modalities:
        return {}
    lists = [[view.text(row) for row, _ in top] for top in view.ranking.top(_COHERENCE_VERTICES, 1)]
    values, missing = _core.coherence(lists, kind, modality, sample, False, 0, False)
    return {t: values[t] for t in view.by_size if round(len(lists[t]) * (1 - missing[t])) > 1}


def _settings_of(model: MasterModel) -> list[tuple[str, str]]:
    rows = [("topics", f"{model.num_topics:,}"), ("seed", str(model.seed))]
    rows.append(("updates", f"{model._core.state.num_updates:,}"))
    for name in ("transaction_weights", "modality_weights"):
        if weights := getattr(model, name):
            rows.append((name.replace("_", " "), clipped(repr(dict(weights)), 400)))
    return rows + [("regularizer", clipped(repr(each), 400)) for each in model.regularizers[:50]]


def link_levels(levels: Sequence[Level], links: pd.DataFrame | None) -> None:
    """Give topics their level, parents and colour: by place on the map, or their main parent's."""
    by_name = {}
    for number, level in enumerate(levels):
        discs = level.map["discs"]
        around = sorted(level.by_size, key=lambda topic: math.atan2(*discs[topic.index][:2]))
        for place, topic in enumerate(around):
            topic.color = place * _COLORS // len(around)
        for topic in level.topics:
            topic.level = number
            by_name[number, topic.name] = topic
    for link in [] if links is None else links.to_dict("records"):
        topic = by_name[link["level"], link["topic"]]
        parent = by_name[link["level"] - 1, link["parent"]]
        if parent.size > 0 and (not topic.parents or link["share"] >= _LEAST_LINK):
            topic.parents.append((parent, link["share"]))
    for level in levels:
        for topic in level.by_size:
            for parent, _ in topic.parents[:1]:
                topic.color = parent.color
                parent.children.append(topic)
