"""Finding the number of planted topics, starting from 60.

The strength is the greatest whose validation perplexity is within 1% of the best.
"""

from pathlib import Path

import numpy as np
from _table import Row

import transartm as ta
from transartm.regularizers import SelectTopics

START = 60
WORDS, DOCUMENTS, LENGTH = 2000, 2000, 100


def planted(topics: int, seed: int) -> tuple[ta.Collection, ta.Collection]:
    """Training and held-out documents. The largest topic is twice the size of the smallest."""
    rng = np.random.default_rng(seed)
    phi = rng.dirichlet(np.full(WORDS, 0.02), topics)
    theta = rng.dirichlet(np.linspace(0.07, 0.14, topics), DOCUMENTS)
    return ta.Collection.from_counts(rng.multinomial(LENGTH, theta @ phi)).split(0.2)


def fitted(train: ta.Collection, strength: float) -> ta.MasterModel:
    schedule = [0, 0, 0, strength]
    return ta.MasterModel(START, regularizers=[SelectTopics(strength=schedule)]).fit(train)


def alive(model: ta.MasterModel) -> int:
    return int((model.topic_sizes > 0).sum())


def run(_: Path) -> list[Row]:
    rows = []
    for topics, seeds in ((20, (3, 4, 5)), (10, (3,)), (30, (3,))):
        found, plain = [], []
        for seed in seeds:
            train, validation = planted(topics, seed)
            models = {strength: fitted(train, strength) for strength in (0, 0.3, 0.6, 0.9)}
            scores = {key: each.perplexity(validation, True) for key, each in models.items()}
            strongest = max(key for key in scores if scores[key] <= 1.01 * min(scores.values()))
            found.append(alive(models[strongest]))
            plain.append(alive(models[0]))
        counts = (", ".join(map(str, each)) for each in (found, plain))
        rows.append(Row("Number of topics", f"left of {START}, {topics} planted", *counts))
    return rows
