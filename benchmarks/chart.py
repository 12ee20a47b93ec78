"""Draws held-out perplexity against time, one panel per corpus and number of topics."""

from pathlib import Path

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullFormatter, StrMethodFormatter

from results import Case, Result
from tools import SUBJECT, TOOLS

CORPUS_TITLES = {
    "news": "20 Newsgroups",
    "imdb": "IMDB",
    "kos": "KOS",
    "reuters": "Reuters-21578",
    "sotu": "State of the Union",
}
# From Okabe and Ito's palette, which colour-blind readers can tell apart.
SUBJECT_COLOUR = "#d55e00"
PEER_COLOURS = ("#0072b2", "#009e73", "#cc79a7", "#56b4e9", "#777777")


def draw(cases: dict[Case, dict[str, Result]], path: Path) -> None:
    """Draw cases that share a thread count."""
    order = sorted(cases, key=lambda case: (list(CORPUS_TITLES).index(case.corpus), case.topics))
    columns = min(len(order), 3 if len(order) % 3 == 0 else 2)
    rows = -(-len(order) // columns)
    figure = Figure(figsize=(max(5 * columns, 8), 3.3 * rows + 0.7), layout="constrained")
    lines: dict[object, Artist] = {}
    for place, case in enumerate(order, 1):
        axes = figure.add_subplot(rows, columns, place)
        _panel(axes, case, cases[case])
        lines |= {line.get_label(): line for line in axes.get_legend_handles_labels()[0]}
    threads = order[0].threads
    clock = "CPU seconds, one thread" if threads == 1 else f"Seconds, {threads} threads"
    figure.supxlabel(f"{clock} (log scale)", fontsize=11)
    figure.supylabel("Held-out perplexity (lower is better)", fontsize=11)
    figure.legend(handles=lines.values(), loc="outside upper center", ncols=6, frameon=False)
    figure.savefig(path, dpi=150)


def _panel(axes: Axes, case: Case, results: dict[str, Result]) -> None:
    peers = [tool for tool in TOOLS if tool != SUBJECT]
    for tool, result in results.items():
        ours = tool == SUBJECT
        axes.plot(
            [result.seconds(point) for point in result.curve],
            [point.perplexity for point in result.curve],
            label=result.label,
            color=SUBJECT_COLOUR if ours else PEER_COLOURS[peers.index(tool) % len(PEER_COLOURS)],
            linewidth=2.8 if ours else 1.6,
            marker="o",
            markersize=7 if ours else 5,
            markevery=[result.curve.index(result.judged)],
            zorder=3 if ours else 2,
        )
    reached = {tool: result.judged.perplexity for tool, result in results.items()}
    if by_peers := [value for tool, value in reached.items() if tool != SUBJECT]:
        axes.axhline(min(by_peers), color="#999999", linewidth=0.8, linestyle="--", zorder=1)

    # The first marks are far worse than the last, and would flatten the part that matters.
    low, high = min(reached.values()), max(reached.values())
    span = max(high - low, 0.15 * low)
    axes.set_ylim(low - 0.1 * span, low + 1.6 * span)
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.set_title(f"{CORPUS_TITLES[case.corpus]}, {case.topics} topics", loc="left", fontsize=11)
    axes.grid(color="#ececec")
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set_color("#999999")
    axes.tick_params(which="both", color="#999999", labelsize=9)
