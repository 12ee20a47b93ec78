"""Playlists as tables of (playlist, track) with any artist and album, in the order of play."""

import gzip
import json
import re
from pathlib import Path

import numpy as np
import pandas as pd

SHORTEST, LONGEST, HIDDEN = 100, 200, 70


def yes(data: Path) -> pd.DataFrame:
    """Radio playlists from Yes.com."""
    folder = data / "yes-playlists/yes_complete"
    with gzip.open(folder / "sample1000.txt.gz", "rt") as lines:
        rows = _table([line.split() for line in lines])
    with gzip.open(folder / "song_hash.txt.gz", "rt", encoding="latin-1") as lines:
        artists = {int(line.split("\t")[0]): line.split("\t")[-1].strip() for line in lines}
    return rows.assign(artist=rows["track"].map(artists))


def spotify(data: Path) -> pd.DataFrame:
    """The Spotify playlists of He, Wang, Niu and Caverlee, which have no artists."""
    with gzip.open(data / "spotify-attlist/listItem_spotify.txt.gz", "rt") as lines:
        return _table([re.findall(r"\d+", line.split("\t")[1]) for line in lines])


def million(folder: Path) -> pd.DataFrame:
    """The playlists of 100 to 200 distinct tracks in the Million Playlist Dataset's JSON slices.

    Tracks, artists and albums are numbered as they come, in the order of the slices' names.
    """
    paths = sorted(folder.rglob("mpd.slice.*.json"))
    if not paths:
        raise FileNotFoundError(f"{folder} holds no mpd.slice.*.json")
    numbers: dict[str, dict[str, int]] = {"track": {}, "artist": {}, "album": {}}
    parts = []
    for path in paths:
        try:
            rows = [
                [playlist["pid"]]
                + [ids.setdefault(track[f"{name}_uri"], len(ids)) for name, ids in numbers.items()]
                for playlist in json.loads(path.read_bytes())["playlists"]
                if SHORTEST <= len({track["track_uri"] for track in playlist["tracks"]}) <= LONGEST
                for track in sorted(playlist["tracks"], key=lambda track: track["pos"])
            ]
            parts.append(np.array(rows, dtype=np.int32).reshape(-1, 4))
        except (ValueError, KeyError, TypeError) as error:
            raise ValueError(f"{path} is not a slice of the data set: {error!r}") from None
    table = pd.DataFrame(np.concatenate(parts), columns=["playlist", *numbers])
    return table.drop_duplicates(["playlist", "track"], ignore_index=True)


def divide(
    rows: pd.DataFrame, num_validation: int, num_test: int, num_training: int | None = None
) -> dict[str, pd.DataFrame]:
    """Training playlists, and other playlists of 100 to 200 tracks for validation and for test.

    Given `num_training`, the others have only tracks that occur in training. Without it, all that
    is not held out is for training.
    """
    sizes = rows.groupby("playlist").size().sample(frac=1, random_state=0)
    eligible = sizes.index[sizes.between(SHORTEST, LONGEST)]
    wanted = num_validation + num_test
    if num_training is None:
        train = rows[~rows["playlist"].isin(eligible[:wanted])]
    else:
        train = rows[rows["playlist"].isin(sizes.index[:num_training])]
        strange = rows.loc[~rows["track"].isin(train["track"]), "playlist"]
        eligible = eligible[~eligible.isin(strange) & ~eligible.isin(sizes.index[:num_training])]
    if len(eligible) < wanted:
        raise ValueError(f"{len(eligible):,} playlists can be held out, and {wanted:,} are needed")
    return {
        "train": train,
        "validation": rows[rows["playlist"].isin(eligible[:num_validation])],
        "test": rows[rows["playlist"].isin(eligible[num_validation:wanted])],
    }


def hide_the_end(rows: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each playlist without its last 70 tracks, and those."""
    hidden = rows.groupby("playlist").cumcount(ascending=False) < HIDDEN
    return rows[~hidden], rows[hidden]


def _table(playlists: list[list[str]]) -> pd.DataFrame:
    """A track that is played again keeps its first place only."""
    plays = [(number, int(track)) for number, tracks in enumerate(playlists) for track in tracks]
    return pd.DataFrame(plays, columns=["playlist", "track"]).drop_duplicates(ignore_index=True)
