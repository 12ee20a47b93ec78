"""What `tune` optimises, and the models that it refuses."""

from __future__ import annotations

import dataclasses
import re
import statistics
from collections.abc import Callable, Iterable
from typing import Any

from transartm import scores
from transartm._overview import Overview
from transartm._tables.recipe import unknown_name
from transartm.collection import Collection
from transartm.dictionary import as_names
from transartm.evaluation import METRICS, RankingTask
from transartm.hierarchy import levels_of
from transartm.model import MasterModel

# A topic with less than this share of a mean topic's counts is as good as dead.
_LEAST_SIZE = 1e-3
_SCORES: dict[str, type[scores.Score]] = {
    each.kind: each for each in (scores.Perplexity, scores.Npmi, scores.UMass, scores.Diversity)
}
_OF_TOP_VERTICES = (scores.Npmi, scores.UMass, scores.Diversity)
_RISING = (*_OF_TOP_VERTICES, scores.ClassPrecision)


class Refused(Exception):
    """A model that must not win, whatever it scores."""


class Objective:
    """A function of the fitted model. Subclasses measure on validation data."""

    name = "score"
    maximize: bool | None = True

    def __init__(self, function: Callable[[Any], float]) -> None:
        self._function = function

    def prepare(self, data: Collection, validation: Collection | None, seed: int) -> Collection:
        """Return what to fit on, holding out a part of `data` if there is no `validation`."""
        if validation is not None:
            raise ValueError("validation is not passed to a function; let it use its own data")
        return data

    def measure(self, model: Any) -> float:
        for level in levels_of(model):
            if isinstance(level, MasterModel):
                _refuse_dead_topics(level, [])
        return self._function(model)


class ScoreObjective(Objective):
    def __init__(self, score: scores.Score) -> None:
        self._score, self.name = score, score.name or score.kind
        self._is_perplexity = isinstance(score, scores.Perplexity)
        self.maximize = False if self._is_perplexity else isinstance(score, _RISING) or None

    def prepare(self, data: Collection, validation: Collection | None, seed: int) -> Collection:
        data, self._data = data.split(seed=seed) if validation is None else (data, validation)
        return data

    def measure(self, model: Any) -> float:
        return statistics.fmean(map(self._measure_level, levels_of(model)))

    def _measure_level(self, model: Any) -> float:
        if not isinstance(model, MasterModel):
            raise TypeError(f"{self.name} scores a MasterModel; try an objective such as 'ndcg@10'")
        self._limit_to_main_block(model)
        modalities = as_names(self._score.modalities)
        types = as_names(self._score.transaction_types)
        blocks = [
            (kind, modality)
            for kind, modality in self._data._core.vocabulary.blocks
            if (not types or kind in types) and (not modalities or modality in modalities)
        ]
        if self._is_perplexity:
            _refuse_dead_topics(model, [])
            _refuse_zero_weights(model, blocks)
        else:
            # These scores pass over a topic that is empty in a block, which would reward it.
            scored = {*blocks, *(("", modality) for _, modality in blocks)}
            _refuse_dead_topics(model, scored.intersection(model.blocks))
        values = model.evaluate(self._data, [self._score], held_out=self._is_perplexity)
        if self.name not in values:
            raise ValueError(
                f"objective: the score gives {values.index.tolist()} and no {self.name!r}; "
                "limit it to one modality and type, or choose with a function of the model"
            )
        return float(values[self.name])

    def _limit_to_main_block(self, model: MasterModel) -> None:
        """Scores of top vertices come by block. The first trial's main block serves for all."""
        score = self._score
        if isinstance(score, _OF_TOP_VERTICES) and not (
            score.modalities or score.transaction_types
        ):
            kind, modality = model.blocks[Overview(model._core.state).block]
            self._score = dataclasses.replace(
                score, modalities=[modality], transaction_types=[kind] if kind else []
            )


class RankingObjective(Objective):
    def __init__(self, metric: str, k: int, task_options: dict[str, Any]) -> None:
        self._metric, self._k, self._options = metric, k, task_options
        self.name = f"{metric}@{k}"

    def prepare(self, data: Collection, validation: Collection | None, seed: int) -> Collection:
        if validation is None:
            # Where repeats are to be predicted, they must be free to fall into both parts.
            items = self._options["target"] if self._options["exclude_seen"] else None
            data, validation = data.split(
                by="transactions",
                seed=seed,
                modalities=self._options["target"],
                transaction_types=self._options["transaction_type"],
                together=self._options["context"] or items,
            )
        self._task = RankingTask(data, validation, **self._options)
        return data

    def measure(self, model: Any) -> float:
        model = levels_of(model)[-1]
        if isinstance(model, MasterModel):
            _refuse_dead_topics(model, [])
        return float(self._task.by_query(model, self._k)[self._metric].mean())


def make_objective(given: Any, task_options: dict[str, Any]) -> Objective:
    if isinstance(given, str):
        if match := re.fullmatch(rf"({'|'.join(METRICS)})@([1-9][0-9]*)", given.lower()):
            return RankingObjective(match[1], int(match[2]), task_options)
        if given not in _SCORES:
            known = [*_SCORES, *(f"{metric}@10" for metric in METRICS)]
            raise ValueError(f"objective: {unknown_name('measure', given, known)}")
        given = _SCORES[given]()
    if any(task_options[name] for name in ("target", "transaction_type", "context")):
        raise ValueError("target, transaction_type and context need an objective such as 'ndcg@10'")
    if isinstance(given, scores.Score):
        return ScoreObjective(given)
    if callable(given) and not isinstance(given, type):
        return Objective(given)
    raise TypeError(f"objective must be a name, a score object or a function, not {given!r}")


def _refuse_dead_topics(model: MasterModel, needed: Iterable[tuple[str, str]]) -> None:
    """A topic must have counts, a vertex in some block of Phi, and one in each of `needed`."""
    filled = {
        (kind, modality): set(model.top_vertices(1, modality, kind)["topic"])
        for kind, modality in model.blocks
    }
    sizes = model.topic_sizes
    alive = set(sizes.index[sizes * len(sizes) >= _LEAST_SIZE]) & set().union(*filled.values())
    alive = alive.intersection(*(filled[block] for block in needed))
    if len(alive) < len(sizes):
        raise Refused(f"{len(sizes) - len(alive)} of {len(sizes)} topics are dead")


def _refuse_zero_weights(model: MasterModel, blocks: list[tuple[str, str]]) -> None:
    """Perplexity leaves out what weighs 0, so that it would fall by dropping what is hard."""
    for kind, modality in blocks:
        for name, weights in (kind, model.transaction_weights), (modality, model.modality_weights):
            if weights.get(name) == 0:
                raise Refused(f"{name!r} weighs 0; limit a scores.Perplexity to what is to count")
