"""The data that the page's scripts read, as plain lists and numbers."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Mapping
from typing import Any

from transartm import _core
from transartm._overview import LISTED_VERTICES, clipped, curves_of
from transartm._report.level import Level
from transartm._report.wording import block_title

_SEARCHED_VERTICES = 30_000
_SEARCHED_CONTAINERS = 25_000
_VERTEX_TOPICS = 4
_LEAST_SHARE = 0.02
_LONGEST_TRANSACTION = 16
_MOST_CURVE_POINTS = 1000


def _rounded(value: float, digits: int = 3) -> float:
    return float(f"{value:.{digits}g}")


def _shares(topics: Iterable[tuple[int, float]]) -> list[int]:
    """Topic, percent, topic, percent and so on."""
    kept = [pair for i, pair in enumerate(topics) if i == 0 or pair[1] >= _LEAST_SHARE]
    return [number for topic, share in kept for number in (topic, round(100 * share))]


class _Table:
    """Numbers the vertices or containers that the page holds, as they are first named."""

    def __init__(self) -> None:
        self.places: dict[int, int] = {}

    def __call__(self, item: int) -> int:
        return self.places.setdefault(item, len(self.places))

    def fill(self, items: Iterable[int], size: float) -> None:
        for item in items:
            if len(self.places) >= size:
                break
            self(item)


def payload_of(
    level: Level, container_names: Mapping[str, Any], detail: float, num_levels: int
) -> dict[str, Any]:
    """With `detail` below 1, lists are that much shorter."""
    view, vertices, containers = level.view, _Table(), _Table()
    listed = math.ceil(LISTED_VERTICES * detail)
    topics = [_topic(level, index, vertices) for index in range(len(level.topics))]
    blocks = []
    for block, (_, modality) in enumerate(view.blocks):
        is_main = block == view.block
        count = listed if is_main else math.ceil(listed / 2)
        entry = {"title": block_title(view, block), "modality": clipped(modality), "count": count}
        if is_main or block != view.time_block or level.trends is None:
            is_ranked = is_main and count == LISTED_VERTICES
            ranking = view.ranking if is_ranked else _core.VertexRanking(view.state, block, count)
            entry["lists"] = [
                [[vertices(row), _rounded(share, 5)] for row, share in candidates]
                for candidates in ranking.candidates()
            ]
        blocks.append(entry)
    if level.survey is not None:
        for index, topic in enumerate(topics):
            topic.update(_typical(level.survey, index, vertices, containers, detail))
        everyone = range(len(level.survey["profiles"]))
        containers.fill(everyone, _SEARCHED_CONTAINERS * detail / num_levels)
    return {
        "topics": topics,
        "blocks": blocks,
        "mainBlock": view.block,
        "relevance": view.relevance,
        "vertices": _vertices(level, vertices, _SEARCHED_VERTICES * detail / num_levels),
        "numVertices": len(view.state.vocabulary),
        "containers": [_container(level, place, container_names) for place in containers.places],
        "trends": _trends(level),
        "curves": _curves(level),
    }


def _topic(level: Level, index: int, vertices: _Table) -> dict[str, Any]:
    topic, coherence = level.topics[index], level.coherence.get(index)
    neighbours = level.map["neighbours"][index]
    return {
        "name": topic.name,
        "isNamed": topic.is_named,
        "label": level.view.label(index),
        "labelVertices": [vertices(row) for row in level.view.label_rows[index]],
        "size": _rounded(topic.size, 4),
        "color": topic.color,
        "disc": [round(value, 4) for value in level.map["discs"][index]],
        "neighbours": _shares(pair for pair in neighbours if pair[1] >= _LEAST_SHARE),
        "parents": _shares((parent.index, share) for parent, share in topic.parents),
        "children": [child.index for child in topic.children],
        "coherence": None if coherence is None else round(coherence, 3),
        "containers": [],
        "transactions": [],
    }


def _typical(
    survey: Mapping[str, Any], topic: int, vertices: _Table, containers: _Table, detail: float
) -> dict[str, Any]:
    def first(items: list[Any]) -> list[Any]:
        return items[: math.ceil(len(items) * detail)]

    by_type = itertools.groupby(survey["transactions"][topic], key=lambda each: each[0])
    return {
        "containers": [
            [containers(position), _rounded(theta), list(map(vertices, rows))]
            for position, theta, rows in first(survey["containers"][topic])
        ],
        "transactions": [
            [clipped(kind), len(rows), list(map(vertices, rows[:_LONGEST_TRANSACTION]))]
            for _, own in by_type
            for kind, rows in first(list(own))
        ],
    }


def _vertices(level: Level, table: _Table, size: float) -> list[list[Any]]:
    """Name, block, p(v), topics and, if it differs, id: of those named so far and the commonest."""
    view = level.view
    shares = _core.vertex_shares(view.state)
    table.fill((-shares).argsort(kind="stable")[: int((shares > 0).sum())].tolist(), size)
    rows = list(table.places)
    topics = _core.topics_of_vertices(view.state, rows, _VERTEX_TOPICS)
    entries = []
    for row, share, own in zip(rows, shares[rows].tolist(), topics, strict=True):
        name, text = view.name(row), clipped(view.text(row))
        entry = [name, view.block_of(row), _rounded(share, 5), _shares(own)]
        entries.append(entry if text == name else [*entry, text])
    return entries


def _container(level: Level, position: int, names: Mapping[str, Any]) -> list[Any]:
    """Id, length, topics and, if it has one, name."""
    assert level.survey is not None
    text, length, topics = level.survey["profiles"][position]
    entry = [clipped(text), round(length) if length >= 10 else _rounded(length), _shares(topics)]
    return [*entry, clipped(str(names[text]))] if text in names else entry


def _trends(level: Level) -> dict[str, Any] | None:
    trends = level.trends
    if trends is None:
        return None
    return {
        "modality": clipped(str(trends.shares.index.name)),
        "intervals": list(map(clipped, trends.texts)),
        "volumes": list(map(_rounded, trends.volumes)),
        "unevenness": list(map(_rounded, trends.unevenness)),
        "shares": [[round(x, 5) for x in row] for row in trends.shares.to_numpy().T.tolist()],
    }


def _curves(level: Level) -> list[dict[str, Any]]:
    curves = []
    for name, column in curves_of(level.history).items():
        values = column[column.abs() < 1e300]
        values = values.iloc[:: -max(math.ceil(len(values) / _MOST_CURVE_POINTS), 1)].iloc[::-1]
        points = [_rounded(value, 6) for value in values]
        curves.append({"name": clipped(str(name)), "x": values.index.tolist(), "y": points})
    return curves
