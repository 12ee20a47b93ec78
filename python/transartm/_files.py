"""Collections from and to files. C++ parses; gzip and other encodings are undone here."""

from __future__ import annotations

import codecs
import contextlib
import functools
import gzip
import io
import os
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, Self

from transartm import _core
from transartm._collection_part import CollectionPart
from transartm._progress import ProgressBar

StrPath = str | os.PathLike[str]
TextFormat = Literal["vowpal_wabbit", "uci"]

_GZIP_MARK = b"\x1f\x8b"
_TABLE = "a table; use Collection.from_table"
_PART_OF_FOLDER = "part of a saved collection; read its folder"
# Much of this would pass as Vowpal Wabbit text, and give nonsense.
_OTHER_SUFFIXES = {
    **dict.fromkeys((".csv", ".tsv", ".parquet", ".pq", ".xlsx", ".xlsm", ".xls"), _TABLE),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "texts; use Collection.from_texts"),
    ".conllu": "parsed sentences; use Collection.from_conllu",
    ".batch": _PART_OF_FOLDER,
}
_OTHER_MARKS = {
    b"transartm recommender\n": "a saved recommender; use transartm.load",
    b"transartm model\n": "a saved model; use transartm.load",
    b"transartm manifest\n": _PART_OF_FOLDER,
}


class FileStorage(CollectionPart):
    """The methods of `Collection` that read and write files."""

    @classmethod
    def read(
        cls,
        path: StrPath,
        *,
        format: TextFormat | None = None,
        vocabulary: StrPath | None = None,
        encoding: str | None = None,
        keep_order: bool = False,
        batch_edges: int | None = None,
        batch_containers: int | None = None,
        folder: StrPath | None = None,
        overwrite: bool = False,
        num_threads: int | None = None,
    ) -> Self:
        """Read a Vowpal Wabbit or UCI file, gzipped or not, or open a folder that `save` wrote.

        A folder's batches stay on disk and are read as they are needed.

        Parameters
        ----------
        format : "vowpal_wabbit" or "uci"
            By default a file is UCI if it has "docword" in its name or a `vocabulary`.
        vocabulary : path
            A UCI file's words. By default ``vocab.X.txt`` beside ``docword.X.txt``.
        encoding : str
            Of the text; UTF-8 by default.
        keep_order : bool
            Keep transactions unmerged and in order, instead of adding up equal ones.
        batch_edges, batch_containers : int
            A batch ends at this many edges (250,000) or containers (100,000).
        folder : path
            Write the batches there as they are read, for a file larger than memory.
        overwrite : bool
            Replace a collection that `folder` already holds.
        num_threads : int
            All cores by default. The result is the same for any number.
        """
        if Path(path).is_dir():
            return cls(
                _open_folder(
                    Path(path),
                    format=format,
                    vocabulary=vocabulary,
                    encoding=encoding,
                    keep_order=keep_order,
                    batch_edges=batch_edges,
                    batch_containers=batch_containers,
                    folder=folder,
                )
            )
        build = build_options(batch_edges, batch_containers, keep_order)
        return cls(
            _read_text(
                Path(path), format, vocabulary, encoding, build, folder, overwrite, num_threads
            )
        )

    def save(self, folder: StrPath, *, overwrite: bool = False) -> Self:
        """Write the batches into a folder, and return the copy that streams from there.

        A collection that is already there raises `FileExistsError` or, with `overwrite`, is
        replaced whole. A failed save leaves it as it was. Other files are never touched.
        """
        with ProgressBar("Saving") as progress:
            return type(self)(_core.save_collection(self._core, folder, overwrite, progress))

    def to_vowpal_wabbit(self, path: StrPath) -> None:
        """Write a text file, gzipped if its name ends in ".gz". `read` gives back every name."""
        # Each piece becomes a gzip member; together they unpack as one text.
        compress = functools.partial(gzip.compress, compresslevel=6, mtime=0)
        is_gzipped = Path(path).suffix.lower() == ".gz"
        with ProgressBar("Writing") as progress:
            _core.write_vowpal_wabbit(self._core, path, compress if is_gzipped else None, progress)

    def __getstate__(self) -> bytes:
        # Batches on disk go in too: the pickle may outlive their folder, or leave the machine.
        return _core.encode_collection(self._core)

    def __setstate__(self, state: bytes) -> None:
        self._core = _core.decode_collection(state)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self


def build_options(
    batch_edges: int | None, batch_containers: int | None, keep_order: bool
) -> _core.BuildOptions:
    options = _core.BuildOptions()
    options.keep_order = keep_order
    for name, size in (("batch_edges", batch_edges), ("batch_containers", batch_containers)):
        if size is not None:
            if not hasattr(size, "__index__") or size < 1:
                raise ValueError(f"{name} must be a whole number from 1 up, not {size!r}")
            setattr(options, name, size)
    return options


def _read_text(
    path: Path,
    text_format: TextFormat | None,
    vocabulary: StrPath | None,
    encoding: str | None,
    build: _core.BuildOptions,
    folder: StrPath | None,
    overwrite: bool,
    num_threads: int | None,
) -> _core.Collection:
    if num_threads is not None and num_threads < 1:
        raise ValueError(f"num_threads must be at least 1, not {num_threads}")
    encoding = encoding or "utf-8"
    is_uci = _is_uci(path, text_format, vocabulary)
    with contextlib.ExitStack() as stack:
        text = stack.enter_context(_open_text(path, encoding))
        words = None
        if is_uci:
            words_path = _core.find_uci_vocabulary(path) if vocabulary is None else vocabulary
            words = stack.enter_context(_open_text(Path(words_path), encoding))
        progress = stack.enter_context(ProgressBar(f"Reading {path.name}"))
        return _core.read_text(text, words, build, folder, overwrite, num_threads or 0, progress)


def _open_folder(path: Path, **text_options: object) -> _core.Collection:
    if given := [name for name, value in text_options.items() if value]:
        raise ValueError(
            f"'{path}' is a folder of batches, which is read as it was saved; "
            f"only text files take {', '.join(given)}"
        )
    return _core.open_collection(path)


def _is_uci(path: Path, text_format: TextFormat | None, vocabulary: StrPath | None) -> bool:
    if text_format is None:
        suffix = Path(path.name.lower().removesuffix(".gz")).suffix
        if suffix in _OTHER_SUFFIXES:
            raise ValueError(
                f"'{path}' is named like {_OTHER_SUFFIXES[suffix]}. "
                "If it is a Vowpal Wabbit or UCI file, name its `format`"
            )
        return vocabulary is not None or (
            suffix != ".vw" and ("docword" in path.name or suffix == ".uci")
        )
    if text_format not in ("vowpal_wabbit", "uci"):
        raise ValueError(f"format must be 'vowpal_wabbit' or 'uci', not {text_format!r}")
    if text_format != "uci" and vocabulary is not None:
        raise ValueError("only the format 'uci' takes a vocabulary")
    return text_format == "uci"


class _Text:
    """A file as the UTF-8 bytes that C++ asks for."""

    def __init__(
        self, name: Path, stream: io.BufferedReader | gzip.GzipFile, size: int, encoding: str
    ) -> None:
        self.name = name
        self.size = size
        self._stream = stream
        self._encoding = encoding
        self._decoded: io.TextIOWrapper | None = None
        self._lines_read = 0
        try:
            if codecs.lookup(encoding).name != "utf-8":
                self._decoded = io.TextIOWrapper(stream, encoding)
                self.size = 0
        except LookupError:
            raise ValueError(f"encoding: {encoding!r} is not a known text encoding") from None

    def read(self, count: int) -> bytes:
        try:
            if self._decoded is None:
                return self._stream.read(count)
            return self._recode(self._decoded, count // 4)  # a letter takes up to four bytes
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise _core.FormatError(f"'{self.name}' is a damaged gzip file: {error}") from None

    def _recode(self, decoded: io.TextIOWrapper, letters: int) -> bytes:
        lines = []
        try:
            while letters > 0 and (line := decoded.readline(letters)):
                lines.append(line)
                letters -= len(line)
                self._lines_read += line.endswith("\n")
            return "".join(lines).encode()
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                before = error.object[: error.start].decode(self._encoding, "replace")
                self._lines_read += before.count("\n")
            raise ValueError(
                f"'{self.name}', line {self._lines_read + 1}: the text is not {self._encoding}; "
                "name its encoding with the `encoding` option"
            ) from None


@contextlib.contextmanager
def _open_text(path: Path, encoding: str) -> Iterator[_Text]:
    with open(path, "rb") as file:
        start = file.peek()
        for mark, what in _OTHER_MARKS.items():
            if start.startswith(mark):
                raise ValueError(f"'{path}' is {what}")
        if start.startswith(_GZIP_MARK):
            with gzip.GzipFile(fileobj=file) as unpacked:
                yield _Text(path, unpacked, 0, encoding)
        else:
            yield _Text(path, file, os.fstat(file.fileno()).st_size, encoding)
