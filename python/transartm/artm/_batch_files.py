"""Folders of BigARTM's batch files."""

from __future__ import annotations

import contextlib
import itertools
import os
import string
import tempfile
import uuid
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path

from transartm import _core
from transartm._files import StrPath, _open_text, build_options
from transartm._progress import ProgressBar
from transartm.artm._support import ArgumentError

# So that a batch ends by its number of documents alone.
MOST_BATCH_EDGES = 100_000_000
# Batches past this many bytes of files are read from disk in each pass.
_MEMORY_BYTES = 1 << 30
# A longer text passes through the disk on its way to batches.
_TEXT_BYTES_IN_MEMORY = 1 << 28


def list_batches(folder: StrPath) -> list[str]:
    names = sorted(name for name in os.listdir(folder) if name.endswith(".batch"))
    if not names:
        raise ArgumentError(f"the folder '{folder}' holds no .batch files")
    return [os.path.join(folder, name) for name in names]


def open_batches(batches: Iterable[tuple[StrPath, bytes | None]]) -> _core.BigArtmCorpus:
    """Each is a path, or a name and a serialised message."""
    with ProgressBar("Reading batches") as progress:
        return _core.BigArtmCorpus(list(batches), _MEMORY_BYTES, progress)  # type: ignore[arg-type]


@contextlib.contextmanager
def parsed_text(
    path: StrPath, vocabulary: StrPath | None, batch_size: int, scratch: StrPath
) -> Iterator[_core.Collection]:
    """A Vowpal Wabbit file or, with a `vocabulary`, a UCI file. `scratch` is a folder."""
    with contextlib.ExitStack() as stack:
        text = stack.enter_context(_open_text(Path(path), "utf-8"))
        words = stack.enter_context(_open_text(Path(vocabulary), "utf-8")) if vocabulary else None
        folder = None
        if os.path.getsize(path) > _TEXT_BYTES_IN_MEMORY:
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix=".", dir=scratch))
        options = build_options(MOST_BATCH_EDGES, batch_size, keep_order=True)
        with ProgressBar(f"Reading {Path(path).name}") as progress:
            data = _core.bigartm_read_text(text, words, options, folder, progress)
        yield data


def write_batches(
    data: _core.Collection, folder: StrPath, name_type: str, class_ids: list[str], skip: int = 0
) -> list[str]:
    """Returns the paths. Names by code start after the first `skip`."""
    ids = [str(uuid.uuid4()) for _ in range(data.num_batches)]
    codes = map("".join, itertools.product(string.ascii_lowercase, repeat=6))
    names = ids if name_type == "guid" else itertools.islice(codes, skip, skip + len(ids))
    paths = [os.path.join(folder, f"{name}.batch") for name in names]
    with ProgressBar("Writing batches") as progress:
        _core.bigartm_write_batches(data, paths, ids, class_ids, progress)
    return paths


def old_batches(folder: StrPath, written: list[str]) -> list[str]:
    return sorted(set(list_batches(folder)) - set(written))


def warn_of_old_batches(folder: StrPath, written: list[str]) -> None:
    if old := old_batches(folder, written):
        warnings.warn(
            f"'{folder}' also holds {len(old)} older batches, such as '{old[0]}'. This vectorizer "
            "leaves them out, but whatever reads the whole folder will take them in",
            stacklevel=2,
        )
