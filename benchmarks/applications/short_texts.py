"""Coherent topics from Reuters headlines, judged on the bodies of other stories."""

from pathlib import Path

import pandas as pd
from _datasets import WORDS, reuters, shuffled
from _table import Row, best

import transartm as ta
from transartm.regularizers import Biterms, ImproveCoherence

TOPICS = 50
HELD_OUT = 3000


def read(data: Path) -> tuple[pd.Series, ta.Collection, ta.Collection]:
    """The training headlines, and the stories for validation and test."""
    stories = shuffled(reuters(data).query("text != ''").drop_duplicates("title"))
    whole = stories["title"] + "\n" + stories["text"]
    held_out = (whole[start : start + HELD_OUT] for start in (0, HELD_OUT))
    return stories["title"][2 * HELD_OUT :], *(
        ta.Collection.from_texts(x, **WORDS) for x in held_out
    )


def coherence(model: ta.MasterModel, stories: ta.Collection) -> float:
    return float(model.topic_scores(stories, [ta.scores.Npmi()], modality="word")["npmi"].mean())


def run(data: Path) -> list[Row]:
    headlines, validation, test = read(data)
    train = ta.Collection.from_texts(headlines, min_df=3, **WORDS)
    phrases = ta.Collection.from_texts(headlines, min_df=3, ngrams=2, **WORDS)
    pairs = ta.Dictionary(train).with_cooccurrences(train, min_df=2).cooccurrences()
    plain = coherence(ta.MasterModel(TOPICS).fit(train), test)

    def row(name: str, models: dict[float, ta.MasterModel]) -> Row:
        chosen = best(models, lambda each: coherence(models[each], validation))
        return Row(name, "NPMI of topics from headlines", coherence(models[chosen], test), plain)

    def regularized(kind: type, weight: str) -> dict[float, ta.MasterModel]:
        table = pairs[["first", "second", weight]]
        return {
            each: ta.MasterModel(TOPICS, regularizers=[kind(strength=each, pairs=table)]).fit(train)
            for each in (0.3, 1, 3)
        }

    weighted = {w: ta.MasterModel(TOPICS, modality_weights={"ngram": w}) for w in (0.5, 1, 2)}
    return [
        row("Biterms", regularized(Biterms, "tf")),
        row("Improve coherence", regularized(ImproveCoherence, "ppmi")),
        row("N-grams as a modality", {w: model.fit(phrases) for w, model in weighted.items()}),
    ]
