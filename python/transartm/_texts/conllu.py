"""Dependency trees in CoNLL-U, the format of Universal Dependencies."""

from __future__ import annotations

import dataclasses
import itertools
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from transartm import _core
from transartm._texts import unicode
from transartm._texts.files import read_lines

_COLUMNS = 10
_MARKER = re.compile(r"#\s*(newdoc|sent_id)(?:\s+id)?\s*(?:=(.*))?$")


class _Word(NamedTuple):
    name: str | None  # None for one that is left out
    head: str
    relation: str
    line: int


@dataclasses.dataclass(frozen=True)
class ConlluReader:
    """Holds the arguments of `from_conllu`."""

    by_sentence: bool
    lemmas: bool
    lowercase: bool
    pos: Collection[str] | None
    relations: Collection[str] | None
    by_relation: bool
    words: bool
    encoding: str

    def read(self, file: Path, name: str, target: _core.Import) -> int:
        """Add the file's containers, and return how many sentences it has."""
        number = documents = 0
        for number, (markers, sentence) in enumerate(self._sentences(file), 1):
            if self.by_sentence:
                target.begin_container(markers.get("sent_id") or f"{name}:{number}")
            elif "newdoc" in markers:
                documents += 1
                target.begin_container(markers["newdoc"] or f"{name}:{documents}")
            elif number == 1:
                target.begin_container(name)
            self._add(sentence, file, target)
        return number

    def _sentences(self, file: Path) -> Iterator[tuple[dict[str, str], dict[str, _Word]]]:
        markers: dict[str, str] = {}
        sentence: dict[str, _Word] = {}
        for number, line in itertools.chain(read_lines(file, self.encoding), [(0, "")]):
            line = line.strip()
            if not line:
                if sentence:
                    yield markers, sentence
                    markers, sentence = {}, {}
            elif line.startswith("#"):
                if marker := _MARKER.match(line):
                    markers[marker[1]] = (marker[2] or "").strip()
            else:
                self._read_word(line.split("\t"), number, file, sentence)

    def _read_word(
        self, cells: list[str], line: int, file: Path, sentence: dict[str, _Word]
    ) -> None:
        if len(cells) != _COLUMNS:
            raise ValueError(
                f"{file}, line {line}: CoNLL-U has {_COLUMNS} columns with tabs between them, "
                f"not {len(cells)}"
            )
        position, form, lemma, pos, _, _, head, relation = (cell.strip() for cell in cells[:8])
        if re.fullmatch(r"\d+[-.]\d+", position):
            return  # a contraction or an elided word: neither is part of the tree
        if position != str(len(sentence) + 1):
            raise ValueError(
                f"{file}, line {line}: expected word {len(sentence) + 1} of a sentence, not "
                f"{position!r}; a blank line must end each sentence"
            )
        is_kept = pos != "PUNCT" and relation != "punct" if self.pos is None else pos in self.pos
        spelling = lemma if self.lemmas and lemma not in ("_", "") else form
        name = unicode.normalize(spelling, self.lowercase) if is_kept else None
        sentence[position] = _Word(name, head, relation, line)

    def _add(self, sentence: dict[str, _Word], file: Path, target: _core.Import) -> None:
        for word in sentence.values():
            if word.head != "0" and word.head not in sentence:
                raise ValueError(
                    f"{file}, line {word.line}: the head {word.head!r} is no word of the sentence; "
                    "the file is cut short, or was not parsed for dependencies"
                )
            if word.name is None:
                continue
            if self.words:
                target.add_transactions(
                    _core.DEFAULT_TYPE, [_core.DEFAULT_MODALITY], [word.name], [1]
                )
            head = None if word.head == "0" else sentence[word.head].name
            general = word.relation.partition(":")[0]
            if head is None or not (
                self.relations is None
                or general in self.relations
                or word.relation in self.relations
            ):
                continue
            kind = general if self.by_relation else "dependency"
            target.add_transactions(kind, ["head", "dependent"], [head, word.name], [1])
