"""The interpretable recipe on 20 Newsgroups. Its strengths were chosen on a part of training."""

import time
from pathlib import Path

from _datasets import WORDS, newsgroups
from _table import Row

import transartm as ta
from transartm.regularizers import interpretable

TOPICS = 50


def pass_milliseconds(models: list[ta.MasterModel], train: ta.Collection) -> list[float]:
    """The least CPU time of an offline pass on one thread, taking turns. It changes the models."""

    def timed(model: ta.MasterModel) -> float:
        model.num_threads = 1
        start = time.process_time()
        model.fit_offline(train, 3)
        return 1000 * (time.process_time() - start) / 3

    rounds = [[timed(model) for model in models] for _ in range(5)]
    return [min(times) for times in zip(*rounds, strict=True)]


def run(data: Path) -> list[Row]:
    posts = newsgroups(data)
    training, testing = (posts["text"][posts["part"] == part] for part in ("train", "test"))
    train = ta.Collection.from_texts(training, min_df=5, max_df=0.3, **WORDS)
    test = ta.Collection.from_texts(testing, like=train)
    models = [ta.MasterModel(**interpretable(TOPICS)).fit(train), ta.MasterModel(TOPICS).fit(train)]

    def npmi(model: ta.MasterModel, texts: ta.Collection) -> float:
        return float(model.topic_scores(texts, [ta.scores.Npmi()])["npmi"].mean())

    measures = {
        "share of zeros in Φ": [(model.get_phi() == 0).mean(axis=None) for model in models],
        "NPMI in the training posts": [npmi(model, train) for model in models],
        "NPMI in the test posts": [npmi(model, test) for model in models],
        "held-out perplexity": [model.perplexity(test, held_out=True) for model in models],
        "CPU ms of an offline pass": pass_milliseconds(models, train),
    }
    return [Row("Interpretable recipe", name, *values) for name, values in measures.items()]
