"""How texts become words. A collection stores this, and a model inherits it."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Iterable
from typing import Any

from transartm import _core
from transartm._tables.recipe import metadata_of
from transartm._texts import unicode
from transartm._texts.stop_words import ENGLISH_STOP_WORDS

TEXTS_KEY = "texts"


@dataclasses.dataclass(frozen=True)
class Collocations:
    """How `Collection.from_texts` picks collocations.

    Attributes:
        min_count: The fewest times that a phrase must occur.
        threshold: The least normalised pointwise mutual information between its parts: 0 if they
            meet by chance, 1 if they never stand apart.
        max_words: The longest phrase, counting the stop words inside it.
    """

    min_count: int = 5
    threshold: float = 0.4
    max_words: int = 3

    def __post_init__(self) -> None:
        if self.max_words not in range(2, _core.MAX_PHRASE_WORDS + 1):
            raise ValueError(
                f"max_words must be from 2 to {_core.MAX_PHRASE_WORDS}, not {self.max_words!r}"
            )


@dataclasses.dataclass
class TextSettings:
    """The arguments of `from_texts` that decide which vertices a text gives."""

    lowercase: bool = True
    stop_words: list[str] = dataclasses.field(default_factory=list)
    min_length: int = 1
    keep_numbers: bool = True
    ngrams: int = 1
    sentences: bool = False
    keep_order: bool = False
    text_fields: dict[str, str] = dataclasses.field(default_factory=dict)  # to modalities
    tokenized: bool = False  # whether the user cut the words
    # By modality: the collocations to look for, and the vertices that max_df removed.
    collocations: dict[str, list[str]] = dataclasses.field(default_factory=dict)
    excluded: dict[str, list[str]] = dataclasses.field(default_factory=dict)

    @classmethod
    def stored_in(cls, like: Any) -> TextSettings:
        stored = metadata_of(like).attributes.get(TEXTS_KEY)
        if stored is None:
            raise ValueError("like must come from from_texts, or be a model fitted on such data")
        try:
            return cls(**json.loads(stored))
        except (TypeError, ValueError) as error:
            raise ValueError(
                f"like has text settings that this release cannot read: {error}"
            ) from None

    def attributes(self) -> dict[str, str]:
        return {TEXTS_KEY: json.dumps(vars(self), default=lambda number: number.item())}

    def options(self, num_threads: int | None) -> _core.TextOptions:
        names = ("lowercase", "stop_words", "min_length", "keep_numbers", "ngrams", "sentences")
        values = {name: getattr(self, name) for name in names} | {"num_threads": num_threads}
        return _core.TextOptions(
            unicode.classify, unicode.normalize, values, self.collocations, self.excluded
        )

    def look_for(self, phrases: Iterable[str]) -> None:
        """Take the user's collocations, spelled as the reader will spell their words."""
        spelled = set()
        for phrase in _strings(phrases, "collocations"):
            words = phrase.split()
            if not self.tokenized:
                words = phrase.replace("-", " ").split()
                words = [unicode.normalize(word, self.lowercase) for word in words]
            if len(words) < 2:
                raise ValueError(f"collocations: {phrase!r} has fewer than two words")
            spelled.add(" ".join(words))
        self.collocations = dict.fromkeys(self.text_fields.values(), sorted(spelled))


def stop_list(stop_words: str | Iterable[str] | None) -> list[str]:
    if not isinstance(stop_words, str):
        return [] if stop_words is None else sorted(set(_strings(stop_words, "stop_words")))
    if stop_words.lower() != "english":
        raise ValueError(f'stop_words must be "english" or a list of words, not {stop_words!r}')
    return sorted(ENGLISH_STOP_WORDS)


def _strings(values: Iterable[str], parameter: str) -> list[str]:
    strings = list(values) if isinstance(values, Iterable) and not isinstance(values, str) else None
    if strings is None or not all(isinstance(value, str) for value in strings):
        raise TypeError(f"{parameter} must be a list of strings, not {values!r:.80}")
    return [value.strip() for value in strings]
