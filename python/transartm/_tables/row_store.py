"""Coded rows, between the pass that reads them and the one that takes them by container."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Callable, Iterator
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

# Rows beyond this many wait on disk, and about this many are handed on at a time.
MEMORY_ROWS = 2_000_000
CONTAINER = "container"

Rows = dict[str, NDArray[Any]]


class _ArrayOnDisk:
    """Reads and writes by copying, since mapped pages would count as the process's memory."""

    def __init__(self, file: IO[bytes], values: NDArray[Any]) -> None:
        self._file = file
        self._dtype = values.dtype
        self._size = len(values)
        self._offset = file.seek(0, os.SEEK_END)
        self[:] = values

    def __getitem__(self, part: slice) -> NDArray[Any]:
        start, stop, _ = part.indices(self._size)
        self._file.seek(self._offset + start * self._dtype.itemsize)
        return np.frombuffer(self._file.read((stop - start) * self._dtype.itemsize), self._dtype)

    def __setitem__(self, _: slice, values: NDArray[Any]) -> None:
        self._file.seek(self._offset)
        self._file.write(values.data)


class RowStore:
    """Its file has no name, so that not even a killed process leaves it behind."""

    def __init__(self, folder: str | os.PathLike[str] | None) -> None:
        self._folder = folder
        self._file: IO[bytes] | None = None
        self._chunks: list[dict[str, Any]] = []
        self.num_rows = 0

    def close(self) -> None:
        if self._file is not None:
            self._file.close()

    def append(self, rows: Rows, may_spill: bool) -> None:
        self.num_rows += len(rows[CONTAINER])
        if may_spill and self.num_rows > MEMORY_ROWS:
            if self._file is None:
                folder = self._folder if self._folder and os.path.isdir(self._folder) else None
                self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
            self._chunks.append({key: _ArrayOnDisk(self._file, rows[key]) for key in rows})
        else:
            self._chunks.append(dict(rows))

    def count_rows(self, recode: Callable[[Any], NDArray[np.int32]], counts: NDArray[Any]) -> None:
        """Give the containers their final codes, and add up the rows of each."""
        for chunk in self._chunks:
            chunk[CONTAINER][:] = containers = recode(chunk[CONTAINER][:])
            counts += np.bincount(containers, minlength=len(counts))

    def by_range(self, range_of: NDArray[np.uint16], num_ranges: int) -> Iterator[Rows]:
        """Yield the rows of each range of containers, in their order. Without rows yield {}."""
        offsets = [_sort_by_range(chunk, range_of, num_ranges) for chunk in self._chunks]
        for at in range(num_ranges):
            pieces = [slice(starts[at], starts[at + 1]) for starts in offsets]
            yield {
                key: _joined([c[key][piece] for c, piece in zip(self._chunks, pieces, strict=True)])
                for key in (self._chunks[0] if self._chunks else ())
            }


def _joined(arrays: list[NDArray[Any]]) -> NDArray[Any]:
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)


def _sort_by_range(chunk: dict[str, Any], range_of: NDArray[np.uint16], count: int) -> list[Any]:
    if count == 1:
        return [0, None]
    ranges = range_of[chunk[CONTAINER][:]]
    order = np.argsort(ranges, kind="stable")  # a radix sort, for 16 bits
    for key, values in chunk.items():
        if isinstance(values, _ArrayOnDisk):
            values[:] = values[:][order]
        else:
            chunk[key] = values[order]  # which may be the user's own array
    return [0, *np.cumsum(np.bincount(ranges, minlength=count)).tolist()]


def split_containers(counts: NDArray[Any]) -> tuple[NDArray[np.uint16], list[int]]:
    """Cut the containers into ranges of few rows. Return each one's range, and the boundaries."""
    step = max(MEMORY_ROWS, int(counts.sum()) // 60_000)
    steps = (np.cumsum(counts) - counts) // step
    starts_range = np.diff(steps, prepend=-1) > 0
    range_of = (np.cumsum(starts_range) - 1).astype(np.uint16)
    return range_of, [*np.flatnonzero(starts_range).tolist(), len(counts)]
