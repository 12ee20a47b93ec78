"""Dialog scenarios: planted calls that go through eight stages, with skips and swaps.

A speaker's turn is one transaction of the speaker and a few words, most of them small talk. Nearly
every call has every stage, so a model of bags of words has little to learn from. Each model has
`fit` and then 20 smoothed passes, in which the regularizer acts. Topics are matched one to one with
the stages to score them. Figures are means over five seeds.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from _table import Row, best, show
from scipy.optimize import linear_sum_assignment
from scipy.stats import kendalltau

import transartm as ta
from transartm.regularizers import Segmentation, SmoothSparsePhi, SmoothSparseTheta

NUM_STAGES = 8
NUM_WORDS = 1000
SMOOTHING = SmoothSparsePhi(tau=0.1), SmoothSparseTheta(tau=1)


def planted_calls(seed: int, count: int) -> pd.DataFrame:
    """A row for each word: call, turn, stage, speaker, word."""
    script = np.random.default_rng(0)
    small_talk = 1 / np.arange(1, NUM_WORDS + 1)
    own_words = script.dirichlet(np.full(NUM_WORDS, 0.05), NUM_STAGES)
    words = (0.6 * small_talk / small_talk.sum() + 0.4 * own_words).cumsum(axis=1)
    agent_shares = script.uniform(0.3, 0.7, NUM_STAGES)
    rng, rows = np.random.default_rng(seed), []
    for call in range(count):
        order = np.argsort(np.arange(NUM_STAGES) + rng.normal(0, 0.6, NUM_STAGES))
        stages = order[rng.random(NUM_STAGES) < 0.85]
        for turn, stage in enumerate(stages.repeat(rng.integers(3, 10, len(stages)))):
            speaker = "agent" if rng.random() < agent_shares[stage] else "caller"
            spoken = np.searchsorted(words[stage], rng.random(rng.integers(2, 7)))
            rows += [(call, turn, stage, speaker, word) for word in spoken]
    return pd.DataFrame(rows, columns=["call", "turn", "stage", "speaker", "word"])


def turns(calls: pd.DataFrame) -> ta.Collection:
    joined = {"turn": ["word", "speaker"]}
    return ta.Collection.from_table(calls, "call", joined, group="turn", keep_order=True)


def matched(calls: pd.DataFrame, found: pd.Series) -> tuple[float, pd.Series]:
    """The share of turns that have the topic of their stage, and that topic by stage."""
    truth = calls.drop_duplicates(["call", "turn"])["stage"]
    table = pd.crosstab(truth.to_numpy(), found.to_numpy())
    stages, topics = linear_sum_assignment(table, maximize=True)
    share = table.to_numpy()[stages, topics].sum() / len(found)
    return share, pd.Series(table.columns[topics], stages)


def judge(model: ta.MasterModel, calls: pd.DataFrame, penalty: float) -> tuple[float, float]:
    segments = model.segment(turns(calls), penalty, purity=0.9, cohesion=0)
    share, topics = matched(calls, segments["topic"].repeat(segments["end"] - segments["start"]))
    positions = ta.topic_order(segments)["position"][topics]
    return share, kendalltau(topics.index, positions).statistic


def run(_: Path) -> list[Row]:
    train, validation, test = planted_calls(1, 100), planted_calls(2, 300), planted_calls(3, 300)

    def fitted(data: ta.Collection, *regularizers: Segmentation) -> list[ta.MasterModel]:
        models = [ta.MasterModel(NUM_STAGES, seed).fit(data) for seed in range(5)]
        for model in models:
            model.regularizers = [*SMOOTHING, *regularizers]
            model.fit_offline(data, 20)
        return models

    def of_segments(models: list[ta.MasterModel]) -> np.ndarray:
        penalty = best([2, 4, 8], lambda each: judge(models[0], validation, each)[0])
        return np.mean([judge(model, test, penalty) for model in models], axis=0)

    def of_turns(models: list[ta.MasterModel]) -> float:
        tops = (model.transaction_topics(turns(test)).idxmax(axis=1) for model in models)
        return np.mean([matched(test, top)[0] for top in tops])

    with_it, without = (
        fitted(turns(train), Segmentation(strength=0.9, length=6)),
        fitted(turns(train)),
    )
    bags = fitted(ta.Collection.from_table(train, "call", ["word"]))
    measures = "share of turns in a segment of their stage", "Kendall's tau of the usual order"
    results = zip(measures, *map(of_segments, (with_it, without, bags)), strict=True)
    name = "Dialog scenarios"
    return [
        *(Row(name, measure, a, b, f"{show(c)} bags of words") for measure, a, b, c in results),
        Row(
            name,
            "share of turns whose top topic is their stage",
            of_turns(with_it),
            of_turns(without),
        ),
    ]
