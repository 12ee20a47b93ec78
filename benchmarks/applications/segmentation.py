"""Segmentation of Choi's documents, each ten passages of the Brown corpus one after another.

The model is fitted on 250 documents of set 3, without their boundaries. Settings are chosen on the
other 50, and sets 1 and 2 are the test. These sets all draw on the same 124 passages, so the model
has read the test's sentences in other company. Set 4 has 275 more, which give a test on new text:
the defaults of `segment` were chosen on one half of it, and are measured on the other.
"""

import copy
import re
import tarfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from _table import Row, best, show
from sklearn.metrics import adjusted_rand_score

import transartm as ta
from transartm.regularizers import Regularizer, Segmentation, SmoothSequence

Passage = list[list[str]]
Document = list[Passage]
NUM_TOPICS = 100


def read_sets(data: Path) -> dict[str, list[Document]]:
    def words(line: str) -> list[str]:
        return [w for w in re.findall("[a-z]{3,}", line.lower()) if w not in ta.ENGLISH_STOP_WORDS]

    files = {}
    with tarfile.open(data / "choi/choi.tar.gz") as archive:
        for member in archive:
            if file := archive.extractfile(member):
                files[member.name] = file.read().decode("latin-1")
    sets: dict[str, list[Document]] = {}
    for name, text in sorted(files.items()):
        parts = [part.strip().splitlines() for part in text.split("=" * 10) if part.strip()]
        sets.setdefault(name.split("/")[1], []).append([list(map(words, part)) for part in parts])
    return sets


def collection(documents: list[Document], sentences: bool = True) -> ta.Collection:
    texts = [[sentence for passage in document for sentence in passage] for document in documents]
    return ta.Collection.from_texts(texts, sentences=sentences, keep_order=True)


def mean_pk(documents: list[Document], labels: pd.Series) -> float:
    """How often two sentences, half a mean segment apart, are wrongly joined or parted.

    `labels` has a value for each sentence with words, by document. A change is a boundary.
    """
    errors = []
    for document, (_, own) in zip(documents, labels.groupby(level=0), strict=True):
        truth = np.repeat(range(len(document)), [len(passage) for passage in document])
        has_words = np.array([bool(sentence) for passage in document for sentence in passage])
        guess = (own != own.shift()).cumsum().to_numpy()[np.maximum(has_words.cumsum() - 1, 0)]
        k = max(1, round(len(truth) / len(document) / 2))
        errors.append(np.mean((truth[k:] == truth[:-k]) != (guess[k:] == guess[:-k])))
    return float(np.mean(errors))


def segmented(model: ta.MasterModel, documents: list[Document], **options: float) -> float:
    found = model.segment(collection(documents), **options).set_index("container")
    return mean_pk(documents, found["segment"].repeat(found["end"] - found["start"]))


def agreement(model: ta.MasterModel, documents: list[Document]) -> float:
    """The mean adjusted Rand index between the passages of a document's words and their topics."""
    topics = model.transaction_topics(collection(documents, sentences=False)).idxmax(axis=1)
    indices = [
        adjusted_rand_score(np.repeat(range(len(doc)), [sum(map(len, p)) for p in doc]), own)
        for doc, (_, own) in zip(documents, topics.groupby(level=0), strict=True)
    ]
    return float(np.mean(indices))


def run(data: Path) -> list[Row]:
    sets = read_sets(data)
    train, validation, test = sets["3"][:250], sets["3"][250:], sets["1"] + sets["2"]
    model = ta.MasterModel(NUM_TOPICS).fit(collection(train, sentences=False))

    def of_segments(measure: str, documents: list[Document]) -> Row:
        results = segmented(model, documents), segmented(model, documents, cohesion=0)
        baseline = f"{show(segmented(model, documents, penalty=1e9))} no boundary"
        return Row("Segmentation", measure, *results, baseline)

    def having(regularizer: Regularizer) -> ta.MasterModel:
        changed = copy.copy(model)
        changed.regularizers = [regularizer]
        return changed

    def of_words(make: Callable[[int], Regularizer], sizes: list[int]) -> Row:
        chosen = make(best(sizes, lambda size: agreement(having(make(size)), validation)))
        measure = f"adjusted Rand index of words' topics and passages, `{type(chosen).__name__}`"
        return Row("Segmentation", measure, agreement(having(chosen), test[::4]), unregularized)

    unregularized = agreement(model, test[::4])
    seen = [passage[:2] for document in sets["3"] for passage in document]
    new = [[passage for passage in document if passage[:2] not in seen] for document in sets["4"]]
    new = [document for document in new if len(document) > 1]
    return [
        of_segments("Pk of `segment`, with or without `cohesion`", test),
        of_segments("the same on passages never seen", new[1::2]),
        of_words(lambda size: Segmentation(strength=0.7, length=size), [30, 100]),
        of_words(lambda size: SmoothSequence(strength=0.9, window=size), [20, 60]),
    ]
