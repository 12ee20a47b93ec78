"""The documents that models are fitted on."""

from __future__ import annotations

import contextlib
import os
import shutil
import tempfile
import weakref
from collections.abc import Sequence
from typing import Any

from transartm import _core
from transartm._arguments import core_of
from transartm._files import StrPath
from transartm.artm import _batch_files
from transartm.artm._support import ArgumentError, Names, as_list, given, one_of, whole_number
from transartm.artm.dictionary import Dictionary, gathered
from transartm.collection import Collection

_FORMATS = ("batches", "vowpal_wabbit", "bow_uci", "bow_n_wd")


class Batch:
    """A batch file."""

    def __init__(self, filename: str) -> None:
        self.filename = filename

    def __repr__(self) -> str:
        return f"Batch({self.filename})"


class BatchVectorizer:
    """Batches of documents: BigARTM's files as they are, or made from a text or a matrix.

    Parameters
    ----------
    batches
        Some of the files in `data_path` or, with `process_in_memory_model`, `Batch` messages.
    data_format
        "batches" is a folder of them, and "vowpal_wabbit" a file. "bow_uci" is a folder with
        ``docword.<collection_name>.txt`` and ``vocab.<collection_name>.txt``. "bow_n_wd" is `n_wd`,
        tokens x documents, with a `vocabulary` from row to token.
    data_path, data_weight, target_folder
        May be lists of one length. A weight scales what the batches add to the counters. Without a
        `target_folder`, new batches last as long as this object.
    class_ids
        Keep only these classes of a text.
    """

    _opened: tuple[list[str], _core.BigArtmCorpus] | None

    def __init__(
        self,
        batches: Sequence[Any] | None = None,
        collection_name: str | None = None,
        data_path: StrPath | Sequence[StrPath] = "",
        data_format: str = "batches",
        target_folder: StrPath | Sequence[StrPath] | None = None,
        batch_size: int = 1000,
        batch_name_type: str = "code",
        data_weight: float | Sequence[float] = 1.0,
        n_wd: Any = None,
        vocabulary: Any = None,
        gather_dictionary: bool = True,
        class_ids: Names = None,
        process_in_memory_model: Any = None,
    ) -> None:
        one_of("data_format", data_format, _FORMATS)
        self._start(batch_size, batch_name_type)
        paths: list[Any] = list(data_path) if isinstance(data_path, list | tuple) else [data_path]
        weights = _for_each("data_weight", data_weight, len(paths))
        self.data_path: Any = data_path
        if process_in_memory_model is not None and data_format == "batches":
            self._take_messages(given("batches", batches), weights[0])
        elif data_format == "batches":
            for path, weight in zip(paths, weights, strict=True):
                named = [os.path.join(path, name) for name in as_list(batches)]
                self._add(named or _batch_files.list_batches(path or os.curdir), weight)
        else:
            folders = self._make_folders(target_folder, len(paths))
            for path, weight, folder in zip(paths, weights, folders, strict=True):
                source: contextlib.AbstractContextManager[_core.Collection]
                if data_format == "bow_n_wd":
                    source = contextlib.nullcontext(_from_counts(n_wd, vocabulary, batch_size))
                else:
                    text, words = (
                        _uci_files(path, collection_name)
                        if data_format == "bow_uci"
                        else (path, None)
                    )
                    source = _batch_files.parsed_text(text, words, batch_size, folder)
                with source as data:
                    self._write(data, folder, weight, as_list(class_ids))
            self._finish(folders, gather_dictionary)

    @classmethod
    def from_collection(
        cls, data: Collection, target_folder: StrPath | None = None
    ) -> BatchVectorizer:
        """Write a `transartm.Collection` as batches that BigARTM reads, one for each of its own."""
        vectorizer = cls.__new__(cls)
        vectorizer._start(max(1, -(-len(data) // max(data.num_batches, 1))), "code")
        folders = vectorizer._make_folders(target_folder, 1)
        vectorizer._write(_core.with_bigartm_names(core_of(data)), folders[0], 1.0, [])
        vectorizer._finish(folders, gather_dictionary=True)
        return vectorizer

    def to_collection(self) -> Collection:
        """The same documents for the rest of this library. Their ids are the titles."""
        return Collection(_core.with_native_names(self._corpus().collection))

    def __repr__(self) -> str:
        return f"artm.BatchVectorizer(data_path={self.data_path!r}, num_batches={self.num_batches})"

    def __enter__(self) -> BatchVectorizer:
        return self

    def __exit__(self, *_: object) -> None:
        self._opened = None
        if self._remove_folder:
            self._remove_folder()

    @property
    def num_batches(self) -> int:
        return len(self.batches_list)

    @property
    def batches_ids(self) -> list[str]:
        """The paths of the files, or the ids of the messages."""
        return [getattr(batch, "filename", batch) for batch in self.batches_list]

    @property
    def process_in_memory(self) -> bool:
        return bool(self._messages)

    def _start(self, batch_size: int, name_type: str) -> None:
        self.batch_size = whole_number("batch_size", batch_size, 1)
        self.batches_list: list[Any] = []
        self.weights: list[float] = []
        self.dictionary: Dictionary | None = None
        self._name_type = one_of("batch_name_type", name_type, ("code", "guid"))
        self._messages: dict[str, bytes] = {}
        self._opened = None
        self._remove_folder: Any = None

    def _make_folders(self, target: Any, count: int) -> list[str]:
        if target is None:
            target = tempfile.mkdtemp(prefix="transartm-batches-")
            self._remove_folder = weakref.finalize(self, _remove, target, os.getpid())
        folders = [os.fspath(folder) for folder in _for_each("target_folder", target, count)]
        for folder in folders:
            os.makedirs(folder, exist_ok=True)
        self.data_path = folders if isinstance(target, list | tuple) else folders[0]
        return folders

    def _take_messages(self, batches: Sequence[Any], weight: float) -> None:
        self._messages = {batch.id: batch.SerializeToString() for batch in batches}
        if len(self._messages) != len(batches) or not batches:
            raise ArgumentError("batches needs at least one Batch, and a different id for each")
        self.batches_list = list(self._messages)
        self.weights = [weight] * len(batches)

    def _add(self, paths: list[str], weight: float) -> None:
        self.batches_list += map(Batch, paths)
        self.weights += [weight] * len(paths)

    def _write(
        self, data: _core.Collection, folder: str, weight: float, class_ids: list[str]
    ) -> None:
        taken = sum(os.path.samefile(os.path.dirname(path), folder) for path in self.batches_ids)
        self._add(
            _batch_files.write_batches(data, folder, self._name_type, class_ids, taken), weight
        )

    def _finish(self, folders: list[str], gather_dictionary: bool) -> None:
        for folder in set(folders):
            _batch_files.warn_of_old_batches(folder, self.batches_ids)
        # At once, since the next vectorizer may write to the same folder.
        batches = self._corpus()
        if gather_dictionary:
            self.dictionary = Dictionary._around(gathered(batches, None))

    def _corpus(self) -> _core.BigArtmCorpus:
        names = self.batches_ids
        if self._opened is None or self._opened[0] != names:
            self._opened = (
                names,
                _batch_files.open_batches((name, self._messages.get(name)) for name in names),
            )
        return self._opened[1]


def weighted_corpus(
    batch_vectorizer: BatchVectorizer | None,
) -> tuple[_core.BigArtmCorpus, list[float]]:
    if not isinstance(batch_vectorizer, BatchVectorizer):
        raise ArgumentError(
            f"batch_vectorizer must be a BatchVectorizer, not {batch_vectorizer!r:.80}"
        )
    return batch_vectorizer._corpus(), batch_vectorizer.weights


def _remove(folder: str, owner: int) -> None:
    if os.getpid() == owner:  # a forked child leaves it to its parent
        shutil.rmtree(folder, ignore_errors=True)


def _for_each(name: str, value: Any, count: int) -> list[Any]:
    values = list(value) if isinstance(value, list | tuple) else [value] * count
    if len(values) != count or not values:
        raise ArgumentError(f"{name} has {len(values)} entries, and data_path {count}")
    return values


def _uci_files(folder: StrPath, name: str | None) -> tuple[str, str]:
    given("collection_name", name)
    return os.path.join(folder, f"docword.{name}.txt"), os.path.join(folder, f"vocab.{name}.txt")


def _from_counts(n_wd: Any, vocabulary: Any, batch_size: int) -> _core.Collection:
    import numpy as np

    matrix = n_wd if hasattr(given("n_wd", n_wd), "tocsr") else np.asarray(n_wd)
    try:
        tokens = [str(given("vocabulary", vocabulary)[row]) for row in range(matrix.shape[0])]
    except LookupError:
        raise ArgumentError(
            f"vocabulary needs a token for each of the {matrix.shape[0]} rows of n_wd"
        ) from None
    data = Collection.from_counts(
        matrix.T, tokens, batch_edges=_batch_files.MOST_BATCH_EDGES, batch_containers=batch_size
    )
    return _core.with_bigartm_names(data._core)
