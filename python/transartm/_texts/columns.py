"""Sorting documents into the columns that the C++ reader takes."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from typing import Any

from transartm import _core, _ids
from transartm._core import FieldKind
from transartm._texts.sources import Document, describe, in_order

Field = tuple[str, FieldKind, list[str], list[int]]  # modality, kind, items, offsets
Chunk = tuple[list[str], list[Field]]  # ids, fields

_CHUNK_CHARACTERS = 1 << 20
_CHARACTERS_PER_ITEM: dict[type, int] = {str: 1, list: 8}
_CHUNK_DOCUMENTS = 20_000


def _is_missing(value: object) -> bool:
    if isinstance(value, float):
        return math.isnan(value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def _field_of(document: Document, field: str) -> Any:
    place, _, record = document
    if not isinstance(record, Mapping):
        raise TypeError(f"{describe(place)} is no record, so it has no field {field!r}")
    if field not in record:
        raise ValueError(
            f"{describe(place)}: no field {field!r}; the fields are {list(record)[:20]}. "
            "Name them with text= and ids="
        )
    return record[field]


def _flattened(texts: list[Any]) -> tuple[list[str], list[int]] | None:
    """The items and offsets of plain lists of words, in a few calls. None for anything else."""
    if set(map(type, texts)) != {list} or not all(texts):
        return None
    words = list(itertools.chain.from_iterable(texts))
    if set(map(type, words)) != {str} or not all(words):
        return None
    return words, [0, *itertools.accumulate(map(len, texts))]


class Names:
    """Ids or labels: a field of the records, or a sequence that runs beside the texts."""

    def __init__(self, source: Any, parameter: str) -> None:
        self.parameter = parameter
        self.field = source if isinstance(source, str) else None
        self.dtype: str | None = None
        self._values = None if source is None or self.field else in_order(source, parameter)
        self.is_present = self.field is None
        name = getattr(source, "name", None)
        self.name = name if isinstance(name, str) else ""
        # Iterating over an array would lose the exact dtype.
        dtype = getattr(source, "dtype", None)
        is_typed = getattr(dtype, "kind", "O") not in "OU" or str(dtype) == "category"
        self._array = source if is_typed and source.ndim == 1 else None

    def take(self, documents: list[Document], required: bool) -> list[Any]:
        if self._values is not None:
            values = list(itertools.islice(self._values, len(documents)))
            if len(values) < len(documents):
                raise ValueError(f"{self.parameter} has fewer items than there are texts")
            return values
        if self.field is None:
            return [own_id for _, own_id, _ in documents]
        values = []
        for document in documents:
            record = document[2]
            if required or not isinstance(record, Mapping) or self.field in record:
                values.append(_field_of(document, self.field))
                self.is_present = True
            else:
                values.append(None)
        return values

    def to_text(self, values: list[Any]) -> list[str]:
        """Return their canonical texts, and note their dtype."""
        kinds = set(map(type, values))
        if self._array is not None:
            import pandas as pd

            index = pd.Index(values, dtype=self._array.dtype)
            self.dtype = _ids.dtype_of(index)
            return _ids.to_text(index)
        if kinds <= {str}:
            dtype = ""
        elif kinds == {int} and max(map(abs, values)) < 2**63:
            dtype = "int64"
        else:
            import pandas as pd

            dtype = _ids.dtype_of(pd.Index(values, dtype=object, tupleize_cols=False))
        if values:
            self.dtype = dtype if self.dtype in (None, dtype) else ""
        return _ids.to_text(values)

    def finish(self) -> None:
        if self._values is not None and list(itertools.islice(self._values, 1)):
            raise ValueError(f"{self.parameter} has more items than there are texts")
        if not self.is_present:
            raise ValueError(f"{self.parameter}: no record has the field {self.field!r}")


class Columns:
    """Cuts documents into chunks, and notes what it learns of them on the way."""

    def __init__(
        self,
        text_fields: Mapping[str, str],
        ids: Any,
        modalities: Mapping[str, Any],
        tokenizer: Callable[[str], Iterable[Any]] | None,
        sentences: bool,
    ) -> None:
        self._text_fields = text_fields
        self._ids = Names(ids, "ids")
        self._finds_ids = ids is None
        self._labels = {
            name: Names(source, f"modalities[{name!r}]") for name, source in modalities.items()
        }
        self._tokenizer = tokenizer
        self._sentences = sentences
        self._count = 0
        self.kind: FieldKind | None = None  # of the texts, once one is seen
        self.missing: list[int | str] = []  # the places of texts that are None or NaN

    def chunks(self, documents: Iterable[Document]) -> Iterator[Chunk]:
        group: list[Document] = []
        size = 0
        for document in documents:
            group.append(document)
            content = document[2]
            scale = _CHARACTERS_PER_ITEM.get(type(content))
            size += scale * len(content) if scale else self._size_of(content)
            if size >= _CHUNK_CHARACTERS or len(group) == _CHUNK_DOCUMENTS:
                yield self._chunk(group)
                group, size = [], 0
        if group:
            yield self._chunk(group)
        if self._count == 0:
            raise ValueError("texts holds no documents")
        for names in (self._ids, *self._labels.values()):
            names.finish()

    def metadata(self, attributes: dict[str, str]) -> _core.Metadata:
        modalities = {
            name: _core.ModalityInfo(labels.dtype or "", {})
            for name, labels in self._labels.items()
        }
        name = self._ids.field or self._ids.name
        return _core.Metadata(name, self._ids.dtype or "", modalities, attributes)

    def _size_of(self, content: Any) -> int:
        parts = map(content.get, self._text_fields) if isinstance(content, Mapping) else [content]
        return sum(
            len(part) * _CHARACTERS_PER_ITEM[str if isinstance(part, str) else list]
            for part in parts
            if isinstance(part, Sized)
        )

    def _chunk(self, documents: list[Document]) -> Chunk:
        fields = [self._text_field(documents, *pair) for pair in self._text_fields.items()]
        fields += [self._label_field(documents, modality) for modality in self._labels]
        ids = self._id_texts(documents)
        self._count += len(documents)
        return ids, fields

    def _id_texts(self, documents: list[Document]) -> list[str]:
        _, own_id, first = documents[0]
        if self._finds_ids and self._count == 0 and isinstance(first, Mapping) and "id" in first:
            self._ids.field = "id"
        elif self._finds_ids and self._ids.field is None and own_id is None:
            return self._ids.to_text(list(range(self._count, self._count + len(documents))))
        ids = self._ids.take(documents, required=True)
        for (place, _, _), value in zip(documents, ids, strict=True):
            if type(value) not in (str, int) and _is_missing(value):
                raise ValueError(f"{describe(place)}: the id is missing")
        return self._ids.to_text(ids)

    def _label_field(self, documents: list[Document], modality: str) -> Field:
        labels = self._labels[modality]
        values: list[Any] = []
        offsets = [0]
        for document, cell in zip(documents, labels.take(documents, required=False), strict=True):
            is_list = isinstance(cell, Iterable) and not isinstance(cell, str | bytes | Mapping)
            if isinstance(cell, set | frozenset):
                cell = sorted(cell, key=str)
            for value in cell if is_list else [cell]:
                if isinstance(value, list | Mapping):
                    raise TypeError(
                        f"{describe(document[0])}: {labels.parameter} takes a name or a list of "
                        f"names, not {value!r:.80}"
                    )
                if not _is_missing(value) and value != "":
                    values.append(value)
            offsets.append(len(values))
        return modality, FieldKind.NAMES, labels.to_text(values), offsets

    def _text_field(self, documents: list[Document], field: str, modality: str) -> Field:
        is_only = len(self._text_fields) == 1
        texts = [
            document[2]
            if is_only
            and (type(document[2]) in (str, list) or not isinstance(document[2], Mapping))
            else _field_of(document, field)
            for document in documents
        ]
        if self._tokenizer is None and set(map(type, texts)) == {str}:
            self._note_kind(FieldKind.TEXT, documents[0][0])
            return modality, FieldKind.TEXT, texts, []
        if self._tokenizer is None and not self._sentences and (flat := _flattened(texts)):
            self._note_kind(FieldKind.TOKENS, documents[0][0])
            return modality, FieldKind.TOKENS, *flat
        items: list[str] = []
        offsets = [0]
        for (place, _, _), text in zip(documents, texts, strict=True):
            if _is_missing(text):
                self.missing.append(place)
            elif not isinstance(text, str):
                items += self._tokens(text, place)
            elif self._tokenizer is not None:
                items += self._tokens(self._tokenizer(text), place)
            else:
                self._note_kind(FieldKind.TEXT, place)
                items.append(text)
            offsets.append(len(items))
        return modality, FieldKind.TEXT if self.kind is None else self.kind, items, offsets

    def _tokens(self, tokens: Any, place: int | str) -> list[str]:
        """Return the words, with an empty one after each sentence."""
        expected = "a list of strings" if self._tokenizer else "a string, a list of strings"
        subject = describe(place) + (": the tokenizer's result" if self._tokenizer else "")
        if isinstance(tokens, str | bytes) or not isinstance(tokens, Iterable):
            raise TypeError(f"{subject} must be {expected} or a list of such, not {tokens!r:.80}")
        self._note_kind(FieldKind.TOKENS, place)
        tokens = list(tokens)
        is_nested = not tokens or isinstance(tokens[0], list) or getattr(tokens[0], "ndim", 0) == 1
        if self._sentences and not is_nested:
            raise ValueError(f"{subject} must be a list of sentences, each a list of strings")
        words: list[str] = []
        for sentence in tokens if is_nested else [tokens]:
            try:
                "".join(sentence)  # the quickest check of their types
            except TypeError:
                raise TypeError(
                    f"{subject} must be {expected} or a list of such, not {sentence!r:.80}"
                ) from None
            words += filter(None, [sentence] if isinstance(sentence, str) else sentence)
            words.append("")
        return words

    def _note_kind(self, kind: FieldKind, place: int | str) -> None:
        if self.kind is not None and self.kind != kind:
            raise TypeError(f"{describe(place)}: texts must be all strings or all lists of tokens")
        self.kind = kind
