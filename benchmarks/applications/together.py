"""Six aims at once on Reuters: what each adds to the other five, beside what it adds alone.

The strengths were chosen on stories outside training and test. A model wrote the lexicon.
"""

from collections.abc import Collection
from pathlib import Path

import numpy as np
import pandas as pd
from _datasets import WORDS, shuffled
from _table import Row, show
from trends import roughness, smoothing, stories

import transartm as ta
from transartm.regularizers import SeedWords, SmoothSparsePhi, interpretable

TOPICS, PARENTS = 30, 8
TRAINING, TEST = 5000, 3000
FIELDS = ["time", "topics"]
BAN = {"tau": -1e9, "topics": "background"}
LEXICON = {
    "topic_0": [
        "rose",
        "rise",
        "gain",
        "gains",
        "growth",
        "improved",
        "strong",
        "higher",
        "increase",
        "recovery",
    ],
    "topic_1": [
        "fell",
        "fall",
        "decline",
        "drop",
        "weak",
        "lower",
        "losses",
        "deficit",
        "crisis",
        "declined",
    ],
}


def unfitted(num_topics: int, aims: Collection[str]) -> ta.MasterModel:
    regularizers = [*smoothing(0.3 if "time" in aims else 0)]
    if "lexicon" in aims:
        regularizers.append(SeedWords(strength=3, seeds=LEXICON, modalities="word"))
    settings = {"num_topics": num_topics, "regularizers": regularizers}
    if "recipe" in aims:
        # The background would otherwise take the labels, the dates and the lexicon's words.
        regularizers.append(SmoothSparsePhi(**BAN, modalities=FIELDS))
        if "lexicon" in aims:
            words = {"background": [word for side in LEXICON.values() for word in side]}
            regularizers.append(SeedWords(**BAN, seeds=words, modalities="word"))
        settings = interpretable(num_topics, modalities=["word", "ngram"], also=regularizers)
    weights = {"ngram": 1 if "n-grams" in aims else 0.01, "topics": 30 if "labels" in aims else 1}
    return ta.MasterModel(**settings, modality_weights=weights)


def fitted(train: ta.Collection, parent: ta.MasterModel, aims: Collection[str]) -> ta.MasterModel:
    model = unfitted(TOPICS, aims)
    if "hierarchy" in aims:
        return ta.Hierarchy([parent, model], strength=0.3).fit(train, first_level=1).levels[1]
    return model.fit(train)


def unexplained(model: ta.MasterModel, parent: ta.MasterModel) -> float:
    """The mean total variation between a parent topic and its best mixture of the subtopics."""
    topics = parent.get_phi("word").T
    mixtures = model.predict(ta.Collection.from_counts(1e6 * topics), "word", use_labels=True)
    return float((mixtures - topics).abs().sum(axis=1).mean() / 2)


def precision(model: ta.MasterModel, test: ta.Collection, labels: pd.Series) -> float:
    predicted = model.predict(test, "topics").idxmax(axis=1)
    return float(
        np.mean([guess in own for guess, own in zip(predicted, labels, strict=True) if own])
    )


def lexicon_share(model: ta.MasterModel) -> float:
    """How much of each side's words lies in that side's best topic, which is not the background."""
    counts = (model.get_counts("word").loc[words].sum() for words in LEXICON.values())
    return float(np.mean([each.filter(like="topic").max() / each.sum() for each in counts]))


def run(data: Path) -> list[Row]:
    texts = shuffled(stories(data))
    training, testing = texts[:TRAINING], texts[-TEST:]
    train = ta.Collection.from_texts(
        training, modalities=FIELDS, ngrams=2, min_df=5, max_df=0.3, **WORDS
    )
    test = ta.Collection.from_texts(testing, modalities=FIELDS, like=train)
    parent = unfitted(PARENTS, ["recipe", "n-grams"]).fit(train)

    def npmi(model: ta.MasterModel) -> float:
        return float(model.coherence(train, modality="word").mean())

    def of_ngrams(model: ta.MasterModel) -> float:
        return float(model.evaluate(test, [ta.scores.Perplexity(modalities="ngram")], True).iloc[0])

    measures = {
        "hierarchy": ("distance of parents from subtopics", lambda m: unexplained(m, parent)),
        "time": ("change of topic shares per day", roughness),
        "n-grams": ("their held-out perplexity", of_ngrams),
        "labels": ("precision of the first", lambda m: precision(m, test, testing["topics"])),
        "lexicon": ("share of its words in one topic", lexicon_share),
        "recipe": ("NPMI in the training stories", npmi),
    }
    everything, nothing = fitted(train, parent, measures), fitted(train, parent, ())
    rows = []
    for aim, (name, measure) in measures.items():
        others, alone = (fitted(train, parent, each) for each in (set(measures) - {aim}, [aim]))
        baseline = f"alone {show(measure(alone))}, against {show(measure(nothing))}"
        rows.append(
            Row("All at once", f"{aim}: {name}", measure(everything), measure(others), baseline)
        )
    return rows
