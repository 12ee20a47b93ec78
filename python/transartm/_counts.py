"""Collections from matrices of counts."""

from __future__ import annotations

import contextlib
import functools
import os
from collections.abc import Iterable, Mapping
from typing import Any

from transartm import _core, _ids
from transartm._files import build_options

# The last vocabulary is kept up to this size, so that serving one row after another does not
# index the same words each time.
_MAX_KEPT_WORDS = 1_000_000


def open_import(
    batch_edges: int | None,
    batch_containers: int | None,
    keep_order: bool,
    folder: str | os.PathLike[str] | None,
    overwrite: bool,
) -> contextlib.closing[_core.Import]:
    """Start a collection. One that is not finished on leaving the context leaves nothing behind."""
    options = build_options(batch_edges, batch_containers, keep_order)
    return contextlib.closing(_core.Import(options, folder, overwrite))


def from_counts(
    target: _core.Import,
    matrix: Any,
    vocabulary: Iterable[object] | None,
    ids: Iterable[object] | None,
) -> _core.Collection:
    if hasattr(matrix, "columns") and hasattr(matrix, "index"):
        vocabulary = matrix.columns if vocabulary is None else vocabulary
        ids = matrix.index if ids is None else ids
    (num_rows, num_columns), row_offsets, columns, counts = _sparse_rows(matrix)

    words, word_dtype = _read_vocabulary(vocabulary, num_columns)
    if len(words) != num_columns:
        raise ValueError(f"vocabulary: got {len(words):,} names for {num_columns:,} columns")
    id_texts, id_dtype = (
        (_core.Strings([]), "int64") if ids is None else _texts_and_dtype(ids, "ids")
    )
    if ids is not None and len(id_texts) != num_rows:
        raise ValueError(f"ids: got {len(id_texts):,} for {num_rows:,} rows")

    target.add_matrix(words, row_offsets, columns, counts, id_texts)
    id_name = getattr(ids, "name", None)
    modalities = {_core.DEFAULT_MODALITY: _core.ModalityInfo(word_dtype, {})}
    return target.finish(
        _core.Metadata(id_name if isinstance(id_name, str) else "", id_dtype, modalities, {})
    )


def _sparse_rows(matrix: Any) -> tuple[tuple[int, int], Any, Any, Any]:
    """Return the shape and the three arrays of the matrix in compressed sparse rows."""
    import numpy as np

    is_sparse = hasattr(matrix, "tocsr")
    if not is_sparse:
        matrix = np.asarray(matrix)
        if matrix.dtype.kind == "O":
            with contextlib.suppress(ValueError, TypeError):
                matrix = matrix.astype(float)
    if matrix.ndim != 2:
        raise ValueError(f"matrix must be containers by vertices, not of shape {matrix.shape}")
    if matrix.dtype.kind not in "biuf":
        raise ValueError(f"matrix must hold real numbers, not {matrix.dtype}")
    if matrix.shape[1] >= 2**31:
        raise ValueError(f"matrix has {matrix.shape[1]:,} columns; the limit is 2 billion")
    if is_sparse:
        matrix = matrix.tocsr()
        return matrix.shape, matrix.indptr, matrix.indices, matrix.data
    rows, columns = np.nonzero(matrix)
    row_offsets = np.searchsorted(rows, np.arange(len(matrix) + 1))
    return matrix.shape, row_offsets, columns, matrix[rows, columns]


def _read_vocabulary(
    vocabulary: Iterable[object] | None, num_columns: int
) -> tuple[_core.Vocabulary, str]:
    keep = num_columns <= _MAX_KEPT_WORDS
    if vocabulary is None:
        return (_numbers if keep else _numbers.__wrapped__)(num_columns), "int64"
    if isinstance(vocabulary, Mapping):
        vocabulary = _in_column_order(vocabulary)
    if isinstance(vocabulary, list | tuple) or getattr(vocabulary, "dtype", None) == "O":
        names = vocabulary.tolist() if hasattr(vocabulary, "tolist") else list(vocabulary)
        if (words := _last_words.find(names)) is not None:
            return words, ""
    texts, dtype = _texts_and_dtype(vocabulary, "vocabulary")
    words = _core.word_vocabulary(texts)
    if keep and not dtype:
        _last_words.entry = (texts.tolist(), words)
    return words, dtype


@functools.lru_cache(maxsize=1)
def _numbers(count: int) -> _core.Vocabulary:
    return _core.word_vocabulary(_ids.to_strings(range(count)))


class _LastWords:
    """A cache of one list of words. Comparing lists is far quicker than hashing them."""

    entry: tuple[list[str], _core.Vocabulary] | None = None

    def find(self, names: list[object]) -> _core.Vocabulary | None:
        entry = self.entry
        with contextlib.suppress(TypeError):  # pandas.NA cannot be compared
            if entry is not None and entry[0] == names:
                return entry[1]
        return None


_last_words = _LastWords()


def _in_column_order(vocabulary: Mapping[Any, Any]) -> list[object]:
    """Read scikit-learn's {word: column} or gensim's {column: word}."""
    columns = range(len(vocabulary))
    for by_column in ({column: word for word, column in vocabulary.items()}, vocabulary):
        if all(column in by_column for column in columns):
            return [by_column[column] for column in columns]
    raise ValueError("vocabulary: a mapping must pair words with the columns 0, 1, 2 and so on")


def _texts_and_dtype(values: Iterable[object], parameter: str) -> tuple[_core.Strings, str]:
    import pandas as pd

    if isinstance(values, str | bytes | set | frozenset):
        raise TypeError(f"{parameter} must list its ids in order, not be a {type(values).__name__}")
    source: Any = values
    if hasattr(values, "dtype"):
        index = pd.Index(source, dtype=object if source.dtype == "O" else None, tupleize_cols=False)
    else:
        index = pd.Index(list(values), dtype=object, tupleize_cols=False)
    try:
        return _ids.to_strings(index), _ids.dtype_of(index)
    except ValueError as error:
        raise ValueError(f"{parameter}: {error}") from None
