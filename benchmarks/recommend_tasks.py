"""The four recommendation tasks of docs/recommending.md: data, split and measure."""

import ast
import dataclasses
import gzip
from pathlib import Path

import numpy as np
import pandas as pd


@dataclasses.dataclass
class Task:
    train: pd.DataFrame  # the container is the first column and the target the second
    queries: pd.DataFrame
    truth: list[np.ndarray]  # for each query
    k: int
    exclude_seen: bool = True


def _continuation(rows: pd.DataFrame, count: int, longest: float, seed: int) -> Task:
    """Hides the last 70 tracks of `count` playlists with at least 100."""
    sizes = rows.groupby("playlist").size()
    asked = np.random.default_rng(seed).permutation(sizes.index[sizes.between(100, longest)])[
        :count
    ]
    hidden = rows.playlist.isin(asked) & (rows.groupby("playlist").cumcount(ascending=False) < 70)
    truth = rows[hidden].groupby("playlist").track.unique()[asked]
    return Task(rows[~hidden], pd.DataFrame({"playlist": asked}), list(truth), 500)


def playlists(data: Path, corpora: Path, seed: int) -> Task:
    with gzip.open(data / "spotify-attlist/listItem_spotify.txt.gz", "rt") as file:
        lists = [ast.literal_eval(line.split("\t")[1]) for line in file]
    pairs = [(number, track) for number, tracks in enumerate(lists) for track in tracks]
    rows = pd.DataFrame(pairs, columns=["playlist", "track"]).drop_duplicates()
    return _continuation(rows, 500, 200, seed)


def radio(data: Path, corpora: Path, seed: int) -> Task:
    folder = data / "yes-playlists/yes_complete"
    with gzip.open(folder / "song_hash.txt.gz", "rt", encoding="latin-1") as file:
        artists = {int(line.split("\t")[0]): line.split("\t")[-1].strip() for line in file}
    with gzip.open(folder / "sample1000.txt.gz", "rt") as file:
        pairs = [(number, int(song)) for number, line in enumerate(file) for song in line.split()]
    rows = pd.DataFrame(pairs, columns=["playlist", "track"]).drop_duplicates()
    return _continuation(rows.assign(artist=rows.track.map(artists)), 200, np.inf, seed)


def groceries(data: Path, corpora: Path, seed: int, last_week: int = 44, weeks: int = 9) -> Task:
    """Which products that are new to a household does it buy after `last_week`?"""
    rows = pd.read_csv(corpora / "retail.csv").rename(columns=lambda name: name.removesuffix("_id"))
    rows = rows[["household", "product", "store", "week", "product_category", "manufacturer"]]
    train, rows = rows[rows.week <= last_week], rows[rows.week <= last_week + weeks]
    first = rows.sort_values("week", kind="stable").drop_duplicates(["household", "product"])
    new = first[(first.week > last_week) & first.household.isin(train.household)]
    truth = new.groupby("household")["product"].unique()
    return Task(train, pd.DataFrame({"household": truth.index}), list(truth), 20)


def tags(data: Path, corpora: Path, seed: int) -> Task:
    """Which tags does a user give an artist? A tenth of the (user, artist) posts is hidden."""
    rows = pd.read_csv(data / "lastfm-2k/user_taggedartists.dat.gz", sep="\t")
    rows = rows.sort_values("userID").rename(columns=lambda name: name.removesuffix("ID"))
    rows = rows[["user", "tag", "artist"]]
    post = rows.groupby(["user", "artist"], sort=False).ngroup().to_numpy()
    hidden = (np.random.default_rng(seed).random(post.max() + 1) < 0.1)[post]
    hidden &= rows.user.isin(rows.user[~hidden]) & rows.artist.isin(rows.artist[~hidden])
    truth = rows[hidden].groupby(["user", "artist"]).tag.unique()
    return Task(rows[~hidden], truth.index.to_frame(index=False), list(truth), 5, False)


TASKS = {task.__name__: task for task in (tags, playlists, groceries, radio)}
