"""The four experiments on simulated data: how well Theta tells the containers' classes."""

import dataclasses
import functools
import itertools
from pathlib import Path
from typing import Any

import pandas as pd
from cache import cached
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score

import transartm as ta

LAYOUTS = {"transactions": "TransARTM", "multimodal": "Multimodal", "plsa": "PLSA"}
TRUTH = "True Θ"
PASSES = 100
MARKS = (1, 2, 3, 5, 7, 10, 15, 20, 30, 50, PASSES)


@dataclasses.dataclass(frozen=True)
class Setting:
    edges: int = 13_500_000
    sparsity: float = 0.65
    topics: int = 50


@dataclasses.dataclass(frozen=True)
class Experiment:
    varies: str
    settings: list[Setting]
    starts: int


def experiments(full: bool) -> dict[str, Experiment]:
    if full:
        topics = [Setting(topics=t) for t in (5, 10, 15, 25, 35, 50, 75, 100)]
        sizes = (450_000, 900_000, 1_350_000, 2_250_000, 4_500_000, 6_750_000, 13_500_000)
        sparsities = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8)
        starts = (5, 5, 5, 5)
    else:
        topics = [Setting(1_350_000, topics=t) for t in (5, 10, 25, 50, 100)]
        sizes = (450_000, 1_350_000, 4_500_000, 13_500_000)
        sparsities = (0.2, 0.5, 0.8)
        starts = (1, 2, 1, 1)
    return {
        "1": Experiment("passes", [Setting()], starts[0]),
        "2": Experiment("topics", topics, starts[1]),
        "3": Experiment("edges", [Setting(edges) for edges in sizes], starts[2]),
        "4": Experiment("sparsity", [Setting(6_750_000, s) for s in sparsities], starts[3]),
    }


@functools.lru_cache(maxsize=1)
def simulation(edges: int, sparsity: float) -> ta.Simulation:
    return ta.simulate(edges, sparsity=sparsity)


def accuracy(theta: pd.DataFrame, classes: pd.Series) -> float:
    return float(cross_val_score(LogisticRegression(), theta, classes, cv=5).mean())


def fit(setting: Setting, layout: str, start: int, threads: int | None) -> dict[str, Any]:
    """Plain offline EM. The setting of the first experiment is also measured on the way."""
    simulated = simulation(setting.edges, setting.sparsity)
    data = getattr(simulated, layout)
    model = ta.MasterModel(setting.topics, seed=start, num_threads=threads)
    marks, reached = MARKS if setting == Setting() else (PASSES,), []
    for done, passes in itertools.pairwise((0, *marks)):
        model.fit_offline(data, passes - done)
        reached.append((passes, accuracy(model.transform(data), simulated.classes)))
    return {"accuracy": reached}


def run(experiment: Experiment, work: Path, threads: int | None) -> pd.DataFrame:
    """A row for each value of what varies, model and start, with the accuracy."""
    rows = []
    for setting in experiment.settings:
        simulated, known = simulation(setting.edges, setting.sparsity), vars(setting)
        best = accuracy(simulated.theta, simulated.classes)
        for layout, start in itertools.product(LAYOUTS, range(experiment.starts)):
            name = "-".join(map(str, (layout, *known.values(), start)))
            result = cached(work, name, functools.partial(fit, setting, layout, start, threads))
            for passes, value in result["accuracy"]:
                if passes == PASSES or experiment.varies == "passes":
                    at = (known | {"passes": passes})[experiment.varies]
                    rows += [(at, LAYOUTS[layout], start, value), (at, TRUTH, 0, best)]
    columns = [experiment.varies, "model", "start", "accuracy"]
    return pd.DataFrame(rows, columns=columns).drop_duplicates()
