"""Finding the German translation of an English page of the LibreOffice help."""

from pathlib import Path

import numpy as np
import pandas as pd
from _datasets import shuffled
from _table import Row, best, show
from sklearn.feature_extraction.text import TfidfVectorizer

import transartm as ta
from transartm.regularizers import Translations

LANGUAGES = ["en", "de"]
TOPICS = 100
VALIDATION, TEST = 300, 500
FEW = 50


def training_data(pages: pd.DataFrame, aligned: int) -> ta.Collection:
    """The pages after the first `aligned` give one language each, so none meets its translation."""
    pages = pages[LANGUAGES].copy()
    pages.iloc[aligned::2, 0] = pages.iloc[aligned + 1 :: 2, 1] = ""
    return ta.Collection.from_texts(pages, text=LANGUAGES, min_df=2, max_df=0.15)


def fitted(train: ta.Collection, pairs: pd.DataFrame, strength: float) -> ta.MasterModel:
    dictionary = Translations(strength=strength, modalities=LANGUAGES, pairs=pairs)
    return ta.MasterModel(TOPICS, regularizers=[dictionary] if strength else []).fit(train)


def share_first(similarities: np.ndarray) -> float:
    return float(np.mean(similarities.argmax(1) == np.arange(len(similarities))))


def found(model: ta.MasterModel, pages: pd.DataFrame) -> float:
    """By the Hellinger distance between the two languages' theta."""
    both = ta.Collection.from_texts(pages[LANGUAGES], like=model)
    english, german = (np.sqrt(model.transform(both.filter(modalities=each))) for each in LANGUAGES)
    return share_first(english.to_numpy() @ german.to_numpy().T)


def found_by_shared_words(pages: pd.DataFrame) -> float:
    vectorizer = TfidfVectorizer(sublinear_tf=True).fit([*pages["en"], *pages["de"]])
    english, german = (vectorizer.transform(pages[each]) for each in LANGUAGES)
    return share_first((english @ german.T).toarray())


def read(data: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    folder = data / "libreoffice-help"
    pages = pd.read_json(folder / "pages.jsonl.gz", lines=True).drop_duplicates("en")
    pairs = pd.read_csv(folder / "dict.en-de.tsv.gz", sep="\t", names=LANGUAGES, na_filter=False)
    return shuffled(pages), pairs.map(str.casefold)


def run(data: Path) -> list[Row]:
    pages, pairs = read(data)
    test, validation = pages[:TEST], pages[TEST : TEST + VALIDATION]
    training = pages[TEST + VALIDATION :]
    baseline = f"{show(found_by_shared_words(test))}, TF-IDF of shared words"

    def row(aligned: int) -> Row:
        train = training_data(training, aligned)
        models = {strength: fitted(train, pairs, strength) for strength in (0, 0.1, 0.5)}
        strength = best([0.1, 0.5], lambda each: found(models[each], validation))
        measure = f"translation first of {TEST}; {aligned:,} pages aligned"
        scores = (found(models[each], test) for each in (strength, 0))
        return Row("Two languages", measure, *scores, baseline)

    return [row(len(training)), row(FEW)]
