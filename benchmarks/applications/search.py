"""Exploratory search on 20 Newsgroups: do a new post's ten nearest posts come from its group?

Topic models have 100 topics over the words of ten posts or more, and TF-IDF has all words.
The blend is chosen on training posts that are kept out of the index. LDA is tomotopy's, after 150
sweeps, compared by the same similarity.
"""

from pathlib import Path

import numpy as np
import pandas as pd
import tomotopy
from _datasets import WORDS, newsgroups
from _table import Row, best, show
from sklearn.feature_extraction.text import TfidfTransformer

import transartm as ta

NUM_TOPICS = 100
NUM_QUERIES = 1500


def lda_profiles(train: ta.Collection, queries: ta.Collection) -> list[np.ndarray]:
    """The square roots of theta. Each text has a word more, as tomotopy drops empty ones."""

    def texts(collection: ta.Collection) -> list[list[str]]:
        counts, words = collection.to_counts()
        names = words.to_numpy()
        return [["_", *names[row.indices].repeat(row.data.astype(int))] for row in counts]

    lda = tomotopy.LDAModel(k=NUM_TOPICS, seed=1)
    for text in texts(train):
        lda.add_doc(text)
    lda.train(150, workers=1)
    inferred, _ = lda.infer([lda.make_doc(text) for text in texts(queries)], 50, workers=1)
    return [np.sqrt(np.array(each)) for each in (inferred, [d.get_topic_dist() for d in lda.docs])]


def run(data: Path) -> list[Row]:
    posts = newsgroups(data)
    train, test = posts[posts["part"] == "train"], posts[posts["part"] == "test"][:NUM_QUERIES]
    validation, train = train[:NUM_QUERIES], train[NUM_QUERIES:]
    indexed = ta.Collection.from_texts(train["text"], max_df=0.1, **WORDS)
    frequent = indexed.filter(min_df=10)
    model = ta.MasterModel(NUM_TOPICS).fit(frequent)
    groups = posts["group"]

    def precision(blend: float, queries: pd.DataFrame) -> float:
        found = model.index(indexed, blend).search(queries["text"])
        right = groups[found["query"]].to_numpy() == groups[found["container"]].to_numpy()
        return right.sum() / (10 * len(queries))

    def precision_of(scores: np.ndarray) -> str:
        nearest = train["group"].to_numpy()[np.argpartition(-scores, 10)[:, :10]]
        return show(np.mean(nearest == test["group"].to_numpy()[:, None]))

    blend = best([0.5, 0.7, 0.85], lambda each: precision(each, validation))
    queries = ta.Collection.from_texts(test["text"], like=indexed)
    counts, words = indexed.to_counts()
    tf_idf = TfidfTransformer(sublinear_tf=True).fit(counts)
    weights = tf_idf.transform(queries.to_counts(vocabulary=words)[0])
    by_words = (weights @ tf_idf.transform(counts).T).toarray()
    query_profiles, profiles = lda_profiles(frequent, queries)
    by_lda = query_profiles @ profiles.T
    baseline = (
        f"{precision_of(by_words)} TF-IDF; {precision_of(by_lda)} LDA; "
        f"{precision_of((1 - blend) * by_lda + blend * by_words)} both blended"
    )
    measure = "precision at 10, blended with TF-IDF or by topics alone"
    return [
        Row("Exploratory search", measure, precision(blend, test), precision(0, test), baseline)
    ]
