"""Seed words on 20 Newsgroups. The seeds were written by a model, from the groups' names alone."""

from pathlib import Path

import numpy as np
import pandas as pd
from _datasets import WORDS, newsgroups
from _table import Row, best, show

import transartm as ta
from transartm.regularizers import SeedWords

SEEDS = {
    "alt.atheism": "atheism atheist atheists belief morality",
    "comp.graphics": "graphics image polygon jpeg animation",
    "comp.os.ms-windows.misc": "windows microsoft dos ini drivers",
    "comp.sys.ibm.pc.hardware": "ide controller motherboard bios isa",
    "comp.sys.mac.hardware": "mac apple quadra powerbook macintosh",
    "comp.windows.x": "motif xterm widget xlib server",
    "misc.forsale": "sale offer shipping price condition",
    "rec.autos": "car cars engine dealer ford",
    "rec.motorcycles": "bike motorcycle ride helmet riding",
    "rec.sport.baseball": "baseball pitcher inning runs hitter",
    "rec.sport.hockey": "hockey nhl goal playoffs puck",
    "sci.crypt": "encryption key clipper nsa cryptography",
    "sci.electronics": "circuit voltage amp electronics wire",
    "sci.med": "doctor disease patients medical treatment",
    "sci.space": "space nasa orbit launch moon",
    "soc.religion.christian": "church christ christian faith sin",
    "talk.politics.guns": "gun guns firearms weapons handgun",
    "talk.politics.mideast": "israel israeli arab armenian turkish",
    "talk.politics.misc": "president clinton tax government congress",
    "talk.religion.misc": "religion cult mormon bible religious",
}
RARE_GROUP, RARE_SHARE = "sci.space", 0.2
RARE_SEEDS = {
    "topic_0": "shuttle launch rocket astronauts payload",
    "topic_1": "moon lunar apollo base colony",
    "topic_2": "planet jupiter probe comet mars",
}
TOPICS = 30


def fitted(train: ta.Collection, seeds: dict[str, str], strength: float) -> ta.MasterModel:
    words = {f"topic_{t}": text.split() for t, text in enumerate(seeds.values())}
    seeding = SeedWords(strength=[1, 1, 1, strength], seeds=words, skip_unknown=True)
    return ta.MasterModel(TOPICS, regularizers=[seeding] if strength else []).fit(train)


def accuracy(model: ta.MasterModel, posts: pd.DataFrame) -> float:
    """Each group stands for the topic that gives its seeds the most probability."""
    phi = model.get_phi()
    topics = [phi.reindex(seeds.split()).sum().idxmax() for seeds in SEEDS.values()]
    theta = model.transform(ta.Collection.from_texts(posts["text"], like=model))
    return float(
        np.mean(np.array(list(SEEDS))[theta[topics].to_numpy().argmax(1)] == posts["group"])
    )


def accuracy_of_counting(posts: pd.DataFrame) -> float:
    words = " ".join(SEEDS.values()).split()
    counts, _ = ta.Collection.from_texts(posts["text"], **WORDS).to_counts(vocabulary=words)
    hits = counts.toarray().reshape(len(posts), len(SEEDS), -1).sum(2)
    return float(np.mean(np.array(list(SEEDS))[hits.argmax(1)] == posts["group"]))


def topics_on_rare_group(model: ta.MasterModel, train: ta.Collection, groups: pd.Series) -> int:
    """Those that have more of their words from the rare group than from any other."""
    words = model.transform(train).mul(train.summary().lengths, axis=0)
    return int((words.groupby(groups).sum().idxmax() == RARE_GROUP).sum())


def run(data: Path) -> list[Row]:
    posts = newsgroups(data)
    training, test = (posts[posts["part"] == part] for part in ("train", "test"))
    training, validation = training[:-1500], training[-1500:]
    train = ta.Collection.from_texts(training["text"], min_df=5, max_df=0.3, **WORDS)
    models = {strength: fitted(train, SEEDS, strength) for strength in (0, 0.03, 0.3)}
    strength = best([0.03, 0.3], lambda each: accuracy(models[each], validation))

    is_kept = np.random.default_rng(0).uniform(size=len(training)) < RARE_SHARE
    thinned = training[(training["group"] != RARE_GROUP) | is_kept]
    rare = ta.Collection.from_texts(thinned["text"], min_df=5, max_df=0.3, **WORDS)
    counts = [
        topics_on_rare_group(fitted(rare, RARE_SEEDS, each), rare, thinned["group"])
        for each in (strength, 0)
    ]
    return [
        Row(
            "Seed words",
            "posts whose top seeded topic is their group's",
            accuracy(models[strength], test),
            accuracy(models[0], test),
            f"{show(accuracy_of_counting(test))}, counting the seeds",
        ),
        Row("Seed words", f"topics of {TOPICS} on a group with 1% of the posts", *counts),
    ]
