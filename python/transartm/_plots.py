"""Matplotlib figures of topics. They are not pyplot's, so a notebook shows each once."""

from __future__ import annotations

import contextlib
import functools
import io
import textwrap
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from transartm._extras import needs_extra
from transartm._overview import Overview, Trends, clipped, curves_of
from transartm._tables.recipe import unknown_name

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from transartm.hierarchy import TopicNode

_COLUMNS = 3
_MOST_PANELS = 120
_MOST_LEAVES = 1000
_STYLE: Any = {
    "text.parse_math": False,  # "$5 off $20" is no formula
    "text.usetex": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "date.converter": "concise",
    "font.size": 9,
}


@contextlib.contextmanager
def _figure(width: float, height: float) -> Iterator[Figure]:
    with needs_extra("plots", "A plot"):
        import matplotlib
        from matplotlib.figure import Figure
    with matplotlib.rc_context(_STYLE):
        figure = Figure((width, height), layout="constrained")
        # IPython knows how to show a figure only once pyplot has been used.
        vars(figure)["_repr_png_"] = functools.partial(_png, figure)
        yield figure


def _png(figure: Figure) -> bytes:
    image = io.BytesIO()
    figure.savefig(image, format="png")
    return image.getvalue()


@contextlib.contextmanager
def _panels(count: int, height: float) -> Iterator[tuple[Figure, list[Any]]]:
    if not 0 < count <= _MOST_PANELS:
        raise ValueError(f"a plot takes 1 to {_MOST_PANELS} topics or scores, not {count}")
    columns, rows = min(count, _COLUMNS), -(-count // _COLUMNS)
    with _figure(max(4.2 * columns, 6), height * rows) as figure:
        yield figure, [figure.add_subplot(rows, columns, i + 1) for i in range(count)]


def _positions(what: str, given: str | Sequence[str], known: list[str]) -> list[int]:
    names = [given] if isinstance(given, str) else list(given)
    for name in names:
        if name not in known:
            raise ValueError(unknown_name(what, str(name), known))
    return [known.index(name) for name in names]


def topics(view: Overview, names: str | Sequence[str] | None, n: int) -> Figure:
    chosen = view.by_size[:12] if names is None else _positions("topic", names, view.topic_names)
    with _panels(len(chosen), 0.7 + 0.2 * n) as (figure, panels):
        for i, (topic, axes) in enumerate(zip(chosen, panels, strict=True)):
            best = view.top[topic][:n]
            axes.barh(range(len(best)), [share for _, share in best], color=f"C{i}")
            axes.set_yticks(range(len(best)), [clipped(view.name(row), 30) for row, _ in best])
            axes.set_ylim(max(n, 1) - 0.4, -0.6)
            axes.tick_params(left=False)
            axes.locator_params(axis="x", nbins=4)
            axes.set_title(f"{clipped(view.topic_names[topic], 30)} ({view.sizes[topic]:.1%})")
        figure.supxlabel(f"Probability in the topic, ranked at relevance {view.relevance:g}")
    return figure


def history(table: pd.DataFrame, scores: str | Sequence[str] | None) -> Figure:
    if scores is None:
        curves = curves_of(table)
    else:
        curves = table.iloc[:, _positions("score", scores, list(table.columns))].astype(float)
    if curves.empty:
        raise ValueError("the history has no curve yet: it takes two updates")
    with _panels(curves.shape[1], 2.8) as (figure, panels):
        for (name, values), axes in zip(curves.items(), panels, strict=True):
            axes.plot(values.index, values.to_numpy())
            axes.set(title=name, xlabel="update")
            axes.locator_params(axis="x", integer=True)
    return figure


def trends(view: Overview, found: Trends, names: str | Sequence[str] | None) -> Figure:
    if names is None:
        chosen = sorted(view.by_size, key=lambda topic: -found.unevenness[topic])[:6]
    else:
        chosen = _positions("topic", names, view.topic_names)
    moments = found.shares.index.to_numpy()
    is_scale = moments.dtype.kind in "Miuf"
    with _panels(len(chosen), 2.6) as (figure, panels):
        for i, (topic, axes) in enumerate(zip(chosen, panels, strict=True)):
            shares = 100 * found.shares.iloc[:, topic].to_numpy()
            axes.plot(moments if is_scale else range(len(moments)), shares, ".-", color=f"C{i}")
            if not is_scale:
                ticks = range(0, len(moments), -(-len(moments) // 4))
                axes.set_xticks(ticks, [clipped(found.texts[tick], 12) for tick in ticks])
            axes.set_ylim(bottom=0)
            axes.set_title(clipped(view.title(topic), 46))
        figure.supylabel(f"Share of each {found.shares.index.name}, %")
    return figure


def tree(root: TopicNode) -> Figure:
    nodes = list(root.walk())
    leaves = sum(not node.children for node in nodes)
    if leaves > _MOST_LEAVES:
        raise ValueError(f"a plot takes {_MOST_LEAVES} topics without subtopics, not {leaves}")
    depth = max(node.level for node in nodes) + 1
    with _figure(4.5 * depth, 0.4 + 0.42 * leaves) as figure:
        axes = figure.add_subplot(xlim=(-0.05, depth), ylim=(leaves - 0.4, -0.6))
        axes.set_axis_off()
        lines = iter(range(leaves))

        def draw(node: TopicNode, color: str) -> float:
            below = [draw(child, color) for child in node.children]
            x, y = node.level, (below[0] + below[-1]) / 2 if below else next(lines)
            for end in below:
                axes.plot([x, x + 0.9, x + 0.9, x + 1], [y, y, end, end], color=color, lw=1)
            axes.scatter([x], [y], s=20 + 500 * node.size, color=color)
            text = textwrap.shorten(", ".join(node.vertices), 48, placeholder="…")
            heading = f"{clipped(node.name, 36)} ({node.size:.1%})"
            axes.text(x + 0.05, y - 0.02, heading, va="bottom", weight="bold", size=8)
            axes.text(x + 0.05, y + 0.08, text, va="top")
            return y

        for i, child in enumerate(root.children):
            draw(child, f"C{i}")
    return figure
