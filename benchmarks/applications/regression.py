"""Predicting the ratings of IMDB reviews."""

from pathlib import Path

import pandas as pd
from _datasets import WORDS, shuffled
from _table import Row, best, show
from sklearn.linear_model import RidgeCV
from sklearn.metrics import r2_score

import transartm as ta
from transartm.regularizers import Regression

TOPICS = 20
TRAINING, VALIDATION, TEST = 8000, 2000, 5000


def reviews(data: Path, part: str, count: int) -> pd.DataFrame:
    table = shuffled(pd.read_json(data / f"imdb/{part}.jsonl.gz", lines=True))[:count]
    return pd.DataFrame(
        {"text": table["text"].str.replace("<br />", " "), "rating": table["rating"]}
    )


def fitted(train: ta.Collection, ratings: pd.Series, strength: float) -> ta.MasterModel:
    regression = Regression(strength=strength, targets=ratings)
    return ta.MasterModel(TOPICS, regularizers=[regression]).fit(train)


def explained(model: ta.MasterModel, table: pd.DataFrame) -> float:
    predicted = model.predict_target(ta.Collection.from_texts(table["text"], like=model))
    return float(r2_score(table["rating"], predicted))


def run(data: Path) -> list[Row]:
    known, test = reviews(data, "train", TRAINING + VALIDATION), reviews(data, "test", TEST)
    training, validation = known[:TRAINING], known[TRAINING:]
    train = ta.Collection.from_texts(training["text"], min_df=5, max_df=0.5, **WORDS)
    models = {strength: fitted(train, training["rating"], strength) for strength in (0, 0.03, 0.3)}
    strength = best([0.03, 0.3], lambda each: explained(models[each], validation))

    plain = models[0]
    ridge = RidgeCV([0.01, 0.1, 1, 10]).fit(plain.transform(train), training["rating"])
    theta = plain.transform(ta.Collection.from_texts(test["text"], like=plain))
    baseline = f"{show(ridge.score(theta, test['rating']))}, ridge on unsupervised θ"
    scores = (explained(models[each], test) for each in (strength, 0))
    return [Row("Regression", "R² of the rating", *scores, baseline)]
