"""gensim's corpora: iterables of documents, each a list of (word id, weight)."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any

from transartm import _core
from transartm._texts.columns import Names
from transartm._texts.sources import Document, in_order

_GROUP = 256


class _Words(dict[Any, str]):
    """The text of each word id, looked up on first use."""

    def __init__(self, dictionary: Any) -> None:
        self._dictionary = dictionary

    def __missing__(self, number: Any) -> str:
        if number != int(number) or number < 0:
            raise ValueError(f"{number!r} is no word id")
        try:
            word = int(number) if self._dictionary is None else self._dictionary[int(number)]
        except LookupError:
            raise ValueError(f"the dictionary has no word {number}") from None
        self[number] = str(word)
        return self[number]


def read_corpus(corpus: Any, dictionary: Any, ids: Any, target: _core.Import) -> _core.Collection:
    if dictionary is None:
        dictionary = getattr(corpus, "dictionary", getattr(corpus, "id2word", None))
    words = _Words(dictionary)
    id_source = Names(ids, "ids")
    documents: Iterator[Document] = (
        (i, i, document) for i, document in enumerate(in_order(corpus, "corpus"))
    )
    while group := list(itertools.islice(documents, _GROUP)):
        texts = id_source.to_text(id_source.take(group, required=True))
        for text, (position, _, document) in zip(texts, group, strict=True):
            target.begin_container(text)
            try:
                pairs = list(document)
                names = [words[number] for number, _ in pairs]
                weights = [float(weight) for _, weight in pairs]
                target.add_transactions(
                    _core.DEFAULT_TYPE, [_core.DEFAULT_MODALITY], names, weights
                )
            except (TypeError, ValueError) as error:
                raise ValueError(
                    f"corpus[{position}] must be a list of (word id, weight): {error}"
                ) from None
    if id_source.dtype is None:
        raise ValueError("corpus holds no documents")
    id_source.finish()
    info = _core.ModalityInfo("int64" if dictionary is None else "", {})
    return target.finish(
        _core.Metadata(id_source.name, id_source.dtype, {_core.DEFAULT_MODALITY: info}, {})
    )
