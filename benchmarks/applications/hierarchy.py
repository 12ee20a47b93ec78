"""A hierarchy of 6 topics over 30 on 20 Newsgroups, judged by the groups' six usual subjects.

A topic's subject is the one that holds most of its theta on test posts. Without the regularizer
the levels are fitted apart, and linked afterwards in the same way.
"""

import functools
from pathlib import Path

import numpy as np
import pandas as pd
from _datasets import WORDS, newsgroups
from _table import Row, best

import transartm as ta

LEVELS = [6, 30]
SUBJECTS = {
    "comp": "computers",
    "rec": "recreation",
    "sci": "science",
    "misc": "sale",
    "talk.politics": "politics",
    "talk.religion": "religion",
    "alt.atheism": "religion",
    "soc.religion": "religion",
}


def subject(group: str) -> str:
    return next(name for prefix, name in SUBJECTS.items() if group.startswith(prefix))


def judge(hierarchy: ta.Hierarchy, posts: pd.DataFrame) -> dict[str, float]:
    data = ta.Collection.from_texts(posts["text"], like=hierarchy.levels[0])
    theta, links = hierarchy.transform(data), hierarchy.links()
    parents = links.drop_duplicates("topic").set_index("topic")["parent"]
    subjects = theta.droplevel(0, axis=1).groupby(posts["group"].map(subject)).sum().idxmax()
    return {
        "right": np.mean(subjects[parents.index].to_numpy() == subjects[parents].to_numpy()),
        "nested": np.mean(theta[1].idxmax(axis=1).map(parents) == theta[0].idxmax(axis=1)),
        "links": len(links) / len(parents),
        "perplexity": hierarchy.levels[1].perplexity(data, held_out=True),
    }


def run(data: Path) -> list[Row]:
    posts = newsgroups(data)
    train, test = posts[posts["part"] == "train"], posts[posts["part"] == "test"]
    validation, train = train[:2000], train[2000:]
    collection = ta.Collection.from_texts(train["text"], min_df=10, max_df=0.1, **WORDS)
    top = ta.MasterModel(LEVELS[0]).fit(collection)

    @functools.cache
    def fitted(strength: float, sparsing: float | None = None) -> ta.Hierarchy:
        return ta.Hierarchy([top, LEVELS[1]], strength, sparsing).fit(collection, first_level=1)

    def validate(strength: float) -> float:
        found = judge(fitted(strength), validation)
        return found["right"] + found["nested"]

    strength = best([0.1, 0.3, 1], validate)
    linked, apart = judge(fitted(strength), test), judge(fitted(0, 0), test)
    measures = {
        "right": "share of subtopics with the subject of their main parent",
        "nested": "share of posts whose top subtopic is under their top topic",
        "links": "parents of a subtopic",
        "perplexity": "held-out perplexity of the subtopics",
    }
    return [Row("Hierarchy", text, linked[key], apart[key]) for key, text in measures.items()]
