"""The raw data sets that several applications use, as DataFrames."""

import functools
import gzip
import html
import re
import tarfile
from importlib import metadata
from pathlib import Path

import pandas as pd

# How every application reads English.
WORDS = {"stop_words": "english", "min_length": 3, "keep_numbers": False}


@functools.cache
def newsgroups(data: Path) -> pd.DataFrame:
    """20 Newsgroups, shuffled: text (subject and body), group, and part ("train" or "test")."""
    rows = []
    with tarfile.open(data / "20newsgroups/20news-bydate.tar.gz") as archive:
        for member in archive:
            if message := archive.extractfile(member):
                header, _, body = message.read().decode("latin-1").partition("\n\n")
                subject = " ".join(re.findall("^Subject: (.*)", header, re.M))
                part, group = member.name.split("/")[-3:-1]
                rows.append((f"{subject}\n{body}", group, part.rsplit("-")[-1]))
    return shuffled(pd.DataFrame(rows, columns=["text", "group", "part"]))


@functools.cache
def reuters(data: Path) -> pd.DataFrame:
    """The Reuters-21578 stories in order of time: day, title, text, topics and places (lists)."""

    def field(name: str, story: str) -> str:
        found = re.search(f"<{name}>(.*?)</{name}>", story, re.S)
        return html.unescape(found[1]) if found else ""

    rows = []
    for number in range(22):
        path = data / f"reuters21578/reut2-{number:03}.sgm.gz"
        with gzip.open(path, "rt", encoding="latin-1") as file:
            for story in file.read().split("</REUTERS>")[:-1]:
                texts = field("DATE", story).split()[0], field("TITLE", story), field("BODY", story)
                lists = (re.findall("<D>(.*?)</D>", field(n, story)) for n in ("TOPICS", "PLACES"))
                rows.append((*texts, *lists))
    stories = pd.DataFrame(rows, columns=["day", "title", "text", "topics", "places"])
    stories["day"] = pd.to_datetime(stories["day"], format="%d-%b-%Y")
    return stories.sort_values("day", kind="stable", ignore_index=True)


def packaged(distribution: str, path: str) -> Path:
    """A file of an installed package."""
    return Path(str(metadata.distribution(distribution).locate_file(path)))


def shuffled(table: pd.DataFrame) -> pd.DataFrame:
    return table.sample(frac=1, random_state=0).reset_index(drop=True)
