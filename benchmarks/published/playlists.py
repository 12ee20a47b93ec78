"""The playlist study: find the last 70 tracks of playlists that the model has not seen."""

import dataclasses
import functools
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from cache import cached
from playlist_data import hide_the_end

import transartm as ta
from transartm.regularizers import NestedVertices, SmoothSparsePhi, SmoothSparseTheta

LENGTHS = (70, 100, 300, 500)
METRICS = ["precision", "recall", "f", "ndcg"]
POPULAR = "Most popular tracks"
# The grid starts at -0.25, 0, 0.25, 0.5 and 0.75.
SMOOTHING = {"theta": ta.Range(-0.25, 0.75), "tracks": ta.Range(-0.25, 0.75)}
# To keep the search about as large, nested models hold Theta's strength until a round of its own.
NESTING = {"tracks": SMOOTHING["tracks"], "nested": ta.Range(0.05, 0.85)}
THETA_STRENGTH = 0.1


@dataclasses.dataclass(frozen=True)
class Plan:
    topics: tuple[int, ...]
    rounds: int
    passes: int
    starts: int
    points: int = 5


THIN = {
    name: Plan(topics, rounds=2, passes=25, starts=3)
    for name, topics in {"yes": (50, 200), "spotify": (50,), "mpd": (50, 200)}.items()
}
FULL = Plan(topics=(50, 100, 200, 500, 1000, 2000), rounds=5, passes=50, starts=5)


@dataclasses.dataclass(frozen=True)
class Layout:
    """Tracks are ranked by the first type."""

    transactions: dict[str, list[str]]
    space: dict[str, ta.Range]
    parent: str | None = None


def layouts(columns: pd.Index) -> dict[str, Layout]:
    """Every layout that the columns allow."""
    tracks = {"play": ["track"]}
    found = {"PLSA": Layout(tracks, {}), "LDA": Layout(tracks, SMOOTHING)}
    for sides in (["artist"], ["album"], ["album", "artist"]):
        if not set(sides) <= set(columns):
            continue
        names, joint = ", ".join([*sides, "track"]), {"play": [*sides, "track"]}
        loose = tracks | {side: [side] for side in sides}
        found[f"Multimodal ({names})"] = Layout(loose, SMOOTHING)
        found[f"TransARTM (playlist, {names})"] = Layout(joint, SMOOTHING)
        if len(sides) == 1:
            found[f"TransARTM (playlist, {names}), nested"] = Layout(joint, NESTING, sides[0])
            found[f"TransARTM (playlist, track within {sides[0]})"] = Layout(
                tracks, NESTING, sides[0]
            )
        else:
            two = {side: [side, "track"] for side in sides}
            found["TransARTM (album and artist as two types)"] = Layout(two, SMOOTHING)
    return found


class Study:
    """One layout of one data set."""

    def __init__(
        self, parts: dict[str, pd.DataFrame], layout: Layout, plan: Plan, threads: int | None
    ) -> None:
        self._layout, self._plan, self._threads = layout, plan, threads
        self._train = self._collection(parts["train"])
        self._validation, self._test = (self._task(parts[name]) for name in ("validation", "test"))
        self._regularizers = [
            SmoothSparseTheta(name="theta", strength=THETA_STRENGTH),
            SmoothSparsePhi(name="tracks", strength=0, modalities="track"),
        ] * bool(layout.space)
        if layout.parent:
            parents = parts["train"].drop_duplicates("track")[["track", layout.parent]]
            self._regularizers.append(
                NestedVertices(name="nested", strength=0, modalities="track", parents=parents)
            )

    def tune(self, topics: int) -> dict[str, Any]:
        if not self._layout.space:
            return {"strengths": {}}
        return self._search(topics, self._layout.space, self._plan.rounds)

    def tune_theta(self, topics: int, strengths: dict[str, float]) -> dict[str, Any]:
        held = {name: [strength] for name, strength in strengths.items()}
        return self._search(topics, held | {"theta": SMOOTHING["theta"]}, rounds=1)

    def _search(self, topics: int, space: dict[str, Any], rounds: int) -> dict[str, Any]:
        found = ta.tune(
            ta.MasterModel(topics, regularizers=self._regularizers, num_threads=self._threads),
            self._train,
            space,
            self._validate,
            rounds=rounds,
            points=self._plan.points,
            fit=lambda model, data: model.fit_offline(data, self._plan.passes),
        )
        return {"strengths": found.settings, "trials": len(found.trials)}

    def measure(self, topics: int, strengths: dict[str, float]) -> dict[str, Any]:
        """Means over the starts: the validation score, and each test playlist's metrics."""
        regularizers = [
            dataclasses.replace(each, strength=strengths.get(each.name, each.strength))
            for each in self._regularizers
        ]
        validation, test = [], []
        for seed in range(self._plan.starts):
            model = ta.MasterModel(topics, seed, self._threads, regularizers=regularizers)
            model.fit_offline(self._train, self._plan.passes)
            validation.append(self._validate(model))
            by_query = self._test.by_query(model, LENGTHS)
            test.append([by_query.loc[k, METRICS] for k in LENGTHS])
        return {"validation": np.mean(validation), "test": np.mean(test, axis=0).tolist()}

    def popular(self) -> pd.DataFrame:
        return self._test.evaluate({}, LENGTHS).reset_index().assign(model=POPULAR)

    def _validate(self, model: ta.MasterModel) -> float:
        return float(self._validation.by_query(model, max(LENGTHS))["ndcg"].mean())

    def _collection(self, rows: pd.DataFrame) -> ta.Collection:
        return ta.Collection.from_table(rows, "playlist", self._layout.transactions)

    def _task(self, rows: pd.DataFrame) -> ta.RankingTask:
        history, hidden = map(self._collection, hide_the_end(rows))
        kind = next(iter(self._layout.transactions))
        return ta.RankingTask(self._train, hidden, "track", transaction_type=kind, history=history)


def run(
    parts: dict[str, pd.DataFrame], plan: Plan, work: Path, threads: int | None
) -> pd.DataFrame:
    """Test results for each model, number of topics and k.

    `chosen` marks the best number of topics on validation. `gain` is NDCG less that of the
    multimodal model with artists, or else of LDA, at the same number of topics, paired by playlist.
    """
    work /= f"{plan.rounds}-rounds-of-{plan.points}-{plan.passes}-passes-{plan.starts}-starts"
    results = {}
    for name, layout in layouts(parts["train"].columns).items():
        study = Study(parts, layout, plan, threads)
        for topics in plan.topics:
            found = cached(
                work, f"{name}, tuned at {topics}", functools.partial(study.tune, topics)
            )
            if layout.parent:
                tune_theta = functools.partial(study.tune_theta, topics, found["strengths"])
                found = cached(work, f"{name}, theta tuned at {topics}", tune_theta)
            measure = functools.partial(study.measure, topics, found["strengths"])
            results[name, topics] = found | cached(work, f"{name}, measured at {topics}", measure)

    rival = "Multimodal (artist, track)" if "artist" in parts["train"] else "LDA"
    rows = []
    for (name, topics), result in results.items():
        best = max(plan.topics, key=lambda each: results[name, each]["validation"])
        for k, own, other in zip(
            LENGTHS, result["test"], results[rival, topics]["test"], strict=True
        ):
            values = pd.DataFrame(own, columns=METRICS)
            values["gain"] = values["ndcg"] - pd.DataFrame(other, columns=METRICS)["ndcg"]
            about = {"model": name, "topics": topics, "chosen": topics == best, "k": k}
            rows.append(about | dict(values.mean()) | dict(values.sem().add_suffix("_se")))
            rows[-1]["strengths"] = result["strengths"]
    table = pd.DataFrame(rows)
    return pd.concat([study.popular().assign(chosen=True), table], ignore_index=True)[table.columns]
