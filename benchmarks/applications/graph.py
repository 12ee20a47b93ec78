"""Predicting the containers of vertices that have little data, from friends or from neighbours."""

from pathlib import Path

import numpy as np
import pandas as pd
from _datasets import shuffled
from _table import Row, best, show

import transartm as ta
from transartm.regularizers import Regularizer, SmoothGeography, SmoothGraph

TOPICS = 20
KEPT = 3  # rows of a sparse vertex


def thinned(rows: pd.DataFrame) -> list[pd.DataFrame]:
    """A third of the vertices keep few rows. Their other rows are for validation and test."""
    rows = shuffled(rows)
    is_hidden = (rows["vertex"] % 3 == 0) & (rows.groupby("vertex").cumcount() >= KEPT)
    train, hidden = rows[~is_hidden], rows[is_hidden]
    hidden = hidden[hidden["container"].isin(train["container"])]
    return [train, hidden[hidden["vertex"] % 2 == 0], hidden[hidden["vertex"] % 2 == 1]]


def perplexity(joint: pd.DataFrame, hidden: pd.DataFrame) -> float:
    """Of p(container | vertex), given containers x vertices that are proportional to p(both)."""
    cells = (
        joint.index.get_indexer(hidden["container"]),
        joint.columns.get_indexer(hidden["vertex"]),
    )
    probabilities = (joint / joint.sum()).to_numpy()[cells]
    return float(np.exp(-np.log(np.maximum(probabilities, 1e-12)).mean()))


def joint_of(rows: pd.DataFrame, regularizers: list[Regularizer]) -> pd.DataFrame:
    data = ta.Collection.from_table(rows, "container", ["vertex"])
    model = ta.MasterModel(TOPICS, regularizers=regularizers).fit(data)
    return model.predict(data).mul(rows["container"].value_counts(), axis=0)


def compare(name: str, rows: pd.DataFrame, kind: type[Regularizer], **links: object) -> list[Row]:
    train, validation, test = thinned(rows)
    plain = joint_of(train, [])
    popular = pd.DataFrame(dict.fromkeys(plain.columns, plain.sum(axis=1)))

    def row(form: str) -> Row:
        joints = {
            each: joint_of(train, [kind(strength=each, modalities="vertex", form=form, **links)])
            for each in (0.1, 0.3, 1, 3)
        }
        strength = best(joints, lambda each: -perplexity(joints[each], validation))
        return Row(
            f'{name}, "{form}"',
            f"held-out perplexity of vertices with {KEPT} rows",
            perplexity(joints[strength], test),
            perplexity(plain, test),
            f"{show(perplexity(popular, test))}, popularity",
        )

    return [row("squares"), row("kl")]


def listeners(data: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Last.fm: artists of five listeners or more as containers of users, and pairs of friends."""
    rows = pd.read_csv(data / "lastfm-2k/user_artists.dat.gz", sep="\t")
    rows = rows.rename(columns={"artistID": "container", "userID": "vertex"})
    friends = pd.read_csv(data / "lastfm-2k/user_friends.dat.gz", sep="\t")
    is_known = rows.groupby("container")["vertex"].transform("size") >= 5
    return rows[is_known], friends[friends["userID"] < friends["friendID"]]


def planted_places() -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each topic is popular around a point of its own; a container's visits follow its topics."""
    rng = np.random.default_rng(0)
    places, centres = (rng.uniform([40, 0], [55, 20], (count, 2)) for count in (1500, TOPICS))
    phi = np.exp(-((centres[:, None] - places) ** 2).sum(2) / 8)
    theta = rng.dirichlet(np.full(TOPICS, 0.05), 1000)
    visits = rng.multinomial(30, theta @ (phi / phi.sum(1, keepdims=True)))
    containers, vertices = np.nonzero(visits)
    return pd.DataFrame({"container": containers, "vertex": vertices}), pd.DataFrame(places)


def run(data: Path) -> list[Row]:
    listens, friends = listeners(data)
    visits, places = planted_places()
    return [
        *compare("Graph (Last.fm)", listens, SmoothGraph, pairs=friends),
        *compare("Geography (planted)", visits, SmoothGeography, coordinates=places),
    ]
