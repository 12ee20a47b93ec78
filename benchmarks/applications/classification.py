"""Classifying 20 Newsgroups, with the group as a modality."""

from pathlib import Path

import numpy as np
import pandas as pd
from _datasets import WORDS, newsgroups
from _table import Row, best, show
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression

import transartm as ta
from transartm.regularizers import BalanceLabels, classifier

TOPICS = 60
PASSES = 12
RARE_SHARE = 0.1


def balanced(train: ta.Collection, strength: float) -> ta.MasterModel:
    """Topics that are free to serve any label, as label regularization needs."""
    balance = BalanceLabels(strength=strength, modalities="group")
    model = ta.MasterModel(TOPICS, modality_weights={"group": 1000}, regularizers=[balance])
    return model.fit(train, max_passes=PASSES)


def accuracy(model: ta.MasterModel, posts: pd.DataFrame) -> float:
    predicted = model.predict(ta.Collection.from_texts(posts["text"], like=model), "group")
    return float(np.mean(predicted.idxmax(axis=1) == posts["group"]))


def logistic_regression(train: ta.Collection, groups: pd.Series, test: pd.DataFrame) -> str:
    counts, words = train.to_counts("word")
    tfidf = TfidfTransformer(sublinear_tf=True).fit(counts)
    regression = LogisticRegression(C=10, class_weight="balanced").fit(
        tfidf.transform(counts), groups
    )
    new, _ = ta.Collection.from_texts(test["text"], like=train).to_counts("word", vocabulary=words)
    score = regression.score(tfidf.transform(new), test["group"])
    return f"{show(score)}, TF-IDF and logistic regression"


def labelled(posts: pd.DataFrame) -> ta.Collection:
    return ta.Collection.from_texts(posts, modalities="group", min_df=2, max_df=0.3, **WORDS)


def run(data: Path) -> list[Row]:
    posts = newsgroups(data)
    training, test = (posts[posts["part"] == part] for part in ("train", "test"))
    train = labelled(training)
    recipe = ta.MasterModel(**classifier("group", training["group"]))
    whole = Row(
        "Classification",
        "accuracy",
        accuracy(recipe.fit(train, max_passes=PASSES), test),
        accuracy(ta.MasterModel(TOPICS).fit(train, max_passes=PASSES), test),
        logistic_regression(train, training["group"], test),
    )

    training, validation = training[:-1500], training[-1500:]
    is_rare = training["group"].isin(sorted(set(training["group"]))[::2])
    training = training[
        ~is_rare | (np.random.default_rng(0).uniform(size=len(training)) < RARE_SHARE)
    ]
    train = labelled(training)
    models = {strength: balanced(train, strength) for strength in (0, 1, 10)}
    strength = best([1, 10], lambda each: accuracy(models[each], validation))
    unbalanced = Row(
        "Label regularization",
        "accuracy, half the groups cut to a tenth in training",
        *(accuracy(models[each], test) for each in (strength, 0)),
        logistic_regression(train, training["group"], test),
    )
    return [whole, unbalanced]
