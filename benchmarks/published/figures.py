"""Draws the results as small PNG files."""

import math
from pathlib import Path

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
STYLES = {
    "TransARTM": {"color": "#d55e00", "marker": "o"},
    "Multimodal": {"color": "#0072b2", "marker": "s"},
    "PLSA": {"color": "#009e73", "marker": "^"},
    "True Θ": {"color": "#777777", "linestyle": "--"},
}


def draw_simulated(results: dict[str, pd.DataFrame], path: Path) -> None:
    """A panel for each experiment. A band spans the starts."""
    columns = min(len(results), 2)
    rows = math.ceil(len(results) / columns)
    figure = Figure(figsize=(4.4 * columns, 2.9 * rows + 0.4), layout="constrained")
    for place, (number, table) in enumerate(results.items(), 1):
        axes, varies = figure.add_subplot(rows, columns, place), table.columns[0]
        for model, style in STYLES.items():
            runs = table[table["model"] == model].groupby(varies)["accuracy"]
            mean = runs.mean()
            axes.plot(mean, label=model, markersize=4, **style)
            axes.fill_between(mean.index, runs.min(), runs.max(), color=style["color"], alpha=0.2)
        _mark(axes, table, varies)
        axes.set_ylabel("Accuracy")
        _tidy(axes, f"Experiment {number}")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=4)
    figure.savefig(path, dpi=90)


def draw_playlists(results: dict[str, pd.DataFrame], path: Path) -> None:
    """A panel for each data set, with each model's NDCG at 500 against the number of topics."""
    figure = Figure(figsize=(4.4 * max(len(results), 2), 4.2), layout="constrained")
    models = pd.concat(results.values()).dropna(subset="topics")["model"].unique().tolist()
    lines = {}
    for place, (name, table) in enumerate(results.items(), 1):
        axes = figure.add_subplot(1, len(results), place)
        table = table[table["k"] == 500].dropna(subset="topics")
        for model, rows in table.groupby("model", sort=False):
            style = STYLES.get(model.split()[0], {"color": "#cc79a7"})
            kin = [each for each in models if each.split()[0] == model.split()[0]]
            (lines[model],) = axes.plot(
                rows["topics"],
                rows["ndcg"],
                color=style["color"],
                marker="os^vD<>PX"[kin.index(model)],
                markersize=4,
                linestyle=("-", ":", "--")[kin.index(model) % 3],
            )
        _mark(axes, table, "topics")
        axes.set_ylabel("NDCG at 500")
        _tidy(axes, name)
    figure.legend(lines.values(), lines, loc="outside lower center", ncols=2, fontsize=9)
    figure.savefig(path, dpi=90)


def _mark(axes: Axes, table: pd.DataFrame, varies: str) -> None:
    """Labels the horizontal axis, with a tick for each value that was tried."""
    if varies != "sparsity":
        axes.set_xscale("log")
    ticks = sorted(set(table[varies]))
    axes.set_xticks(ticks, [f"{t / 1e6:g}M" if varies == "edges" else f"{t:g}" for t in ticks])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_xlabel(varies.capitalize())


def _tidy(axes: Axes, title: str) -> None:
    axes.set_title(title, loc="left", fontsize=11)
    axes.set_axisbelow(True)
    axes.grid(color="#ececec")
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(labelsize=8)
