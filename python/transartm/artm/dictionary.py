"""Tokens with their frequencies and co-occurrences."""

from __future__ import annotations

import errno
import os
import uuid
import weakref
from pathlib import Path
from typing import TYPE_CHECKING, Any

from transartm import _core
from transartm._files import StrPath, _open_text
from transartm._replacing import replacing
from transartm.artm import _batch_files
from transartm.artm._support import ArgumentError, given

if TYPE_CHECKING:
    import pandas as pd

_NUMBERS = ["token_value", "token_tf", "token_df"]
# BigARTM's API and files refer to a dictionary by its name.
_BY_NAME: weakref.WeakValueDictionary[str, Dictionary] = weakref.WeakValueDictionary()


class Dictionary:
    """It is loaded from `dictionary_path`, gathered from the batches in `data_path`, or empty."""

    def __init__(
        self,
        name: str | None = None,
        dictionary_path: StrPath | None = None,
        data_path: StrPath | None = None,
    ) -> None:
        self._name = name or str(uuid.uuid4())
        self.dispose()
        if dictionary_path is not None:
            self.load(dictionary_path)
        elif data_path is not None:
            self.gather(data_path)
        _BY_NAME[self._name] = self

    @classmethod
    def _around(cls, core: _core.BigArtmDictionary) -> Dictionary:
        dictionary = cls()
        dictionary._core = core
        return dictionary

    @staticmethod
    def find(dictionary: Dictionary | str | None) -> Dictionary | None:
        """The dictionary itself, or the living one that has this name."""
        if isinstance(dictionary, str):
            return _BY_NAME.get(dictionary)
        if dictionary is not None and not isinstance(dictionary, Dictionary):
            raise ArgumentError(
                f"dictionary must be an artm.Dictionary or a name, not {dictionary!r:.80}"
            )
        return dictionary

    @property
    def name(self) -> str:
        return self._name

    def __repr__(self) -> str:
        return f"artm.Dictionary(name={self._name}, num_entries={len(self._core)})"

    def __deepcopy__(self, memo: object) -> Dictionary:
        return self._around(self._core)

    def __enter__(self) -> Dictionary:
        return self

    def __exit__(self, *_: object) -> None:
        self.dispose()

    def dispose(self) -> None:
        """Make it empty."""
        self._core = _core.BigArtmDictionary([], [], [], 0)

    def gather(
        self,
        data_path: StrPath,
        cooc_file_path: StrPath | None = None,
        vocab_file_path: StrPath | None = None,
        symmetric_cooc_values: bool = False,
    ) -> None:
        """Count the tokens in a folder of batches: all, or a UCI vocabulary's in its order."""
        batches = _batch_files.open_batches(
            (path, None) for path in _batch_files.list_batches(data_path)
        )
        core = gathered(batches, vocab_file_path)
        self._core = (
            with_pairs(core, cooc_file_path, symmetric_cooc_values) if cooc_file_path else core
        )

    def filter(
        self,
        class_id: str | None = None,
        min_df: float | None = None,
        max_df: float | None = None,
        min_df_rate: float | None = None,
        max_df_rate: float | None = None,
        min_tf: float | None = None,
        max_tf: float | None = None,
        max_dictionary_size: int | None = None,
        recalculate_value: bool = False,
        inplace: bool = True,
    ) -> Dictionary:
        """Keep the tokens from each minimum up to, but without, each maximum.

        Classes other than `class_id` pass. `max_dictionary_size` then spans all classes, goes by
        df, and drops all tokens that tie at the cut.
        """
        settings = dict(locals())
        del settings["self"], settings["inplace"]
        core = self._core.filter(settings)
        if not inplace:
            return self._around(core)
        self._core = core
        return self

    def save(self, dictionary_path: StrPath) -> None:
        """Write a new binary file, whose name gets ".dict" if it lacks that."""
        path = os.fspath(dictionary_path).removesuffix(".dict") + ".dict"
        if os.path.exists(path):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), path)
        self._core.save(self._name, path)

    def load(self, dictionary_path: StrPath) -> None:
        """Read a binary file."""
        self._core = _core.BigArtmDictionary.load(dictionary_path)

    def save_text(self, dictionary_path: StrPath, encoding: str = "utf-8") -> None:
        """Write a text file, which has no co-occurrences."""
        with replacing(Path(dictionary_path)) as scratch:
            scratch.write_bytes(self._core.text(self._name).encode(encoding))

    def load_text(self, dictionary_path: StrPath, encoding: str = "utf-8") -> None:
        """Read what `save_text` wrote."""
        with _open_text(Path(dictionary_path), encoding) as text:
            self._core = _core.BigArtmDictionary.read_text(text)

    def save_dataframe(self) -> pd.DataFrame:
        """The columns token, class_id, token_value, token_tf and token_df."""
        import pandas as pd

        classes, tokens = self._core.labels()
        numbers = dict(zip(_NUMBERS, self._core.numbers(), strict=True))
        return pd.DataFrame({"token": tokens, "class_id": classes, **numbers})

    def load_from_dataframe(self, dataframe: pd.DataFrame) -> None:
        """Take the columns of `save_dataframe`. The number of documents stays as it is."""
        if missing := [name for name in ("token", "class_id", *_NUMBERS) if name not in dataframe]:
            raise ArgumentError(f"dataframe lacks the columns {', '.join(missing)}")
        classes, tokens = (list(map(str, dataframe[name])) for name in ("class_id", "token"))
        self._core = _core.BigArtmDictionary(
            classes, tokens, dataframe[_NUMBERS].to_numpy(), self._core.num_items
        )

    def create(self, dictionary_data: Any) -> None:
        """Take the content of a `messages.DictionaryData`."""
        self._core = _core.BigArtmDictionary.decode(dictionary_data.SerializeToString())


def gathered(batches: _core.BigArtmCorpus, vocabulary: StrPath | None) -> _core.BigArtmDictionary:
    if not vocabulary:
        return _core.BigArtmDictionary.gather(batches.collection, None)
    with _open_text(Path(vocabulary), "utf-8") as words:
        return _core.BigArtmDictionary.gather(batches.collection, words)


def with_pairs(
    core: _core.BigArtmDictionary, path: StrPath, symmetric: bool
) -> _core.BigArtmDictionary:
    with _open_text(Path(path), "utf-8") as text:
        core = core.with_pairs_from(text, symmetric)
    if not core.num_pairs:
        raise ArgumentError(f"'{path}' holds no co-occurrences")
    return core


def core_of(dictionary: Dictionary | str | None) -> _core.BigArtmDictionary:
    found = Dictionary.find(given("dictionary", dictionary))
    if found is None:
        raise ArgumentError(f"there is no dictionary named {dictionary!r}")
    return found._core
