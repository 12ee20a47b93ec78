"""What runs on the workers."""

from __future__ import annotations

import functools
import hashlib
import pickle
from collections.abc import Mapping, Sequence
from typing import Any

import distributed
import numpy as np
from numpy.typing import NDArray

from transartm import _core

# An outline, job or reply: see cluster.h.
Message = NDArray[np.uint8]

_BYTES_PER_EDGE = 8
_BYTES_PER_NAME = 40


class Batches:
    """A collection in a worker's memory, which Dask can weigh, move and spill to disk."""

    def __init__(self, core: _core.Collection) -> None:
        self.core = core

    @functools.cached_property
    def digest(self) -> bytes:
        return digest_of(outline_of(self))

    def __sizeof__(self) -> int:
        return bytes_of(self.core)

    def __reduce__(self) -> tuple[Any, ...]:
        return _decode, (_core.encode_collection(self.core),)


def _decode(encoded: bytes) -> Batches:
    return Batches(_core.decode_collection(encoded))


def bytes_of(data: _core.Collection) -> int:
    """A rough size in memory."""
    names = data.num_containers + len(data.vocabulary)
    return _BYTES_PER_EDGE * data.num_edges + _BYTES_PER_NAME * names


def digest_of(outline: Message) -> bytes:
    return hashlib.sha256(outline.data).digest()


def outline_of(batches: Batches) -> Message:
    return _core.encode_outline(batches.core)


def join_outlines(*outlines: Message) -> Message:
    return _core.join_outlines(outlines)


def _read(folder: str, options: Mapping[str, Any], name: str) -> bytes:
    import fsspec

    storage, path = fsspec.core.url_to_fs(folder, **options)
    return bytes(storage.cat_file(f"{path.rstrip('/')}/{name}"))


def read_outline(folder: str, options: Mapping[str, Any]) -> Message:
    name = _core.outline_file_name()
    try:
        return np.frombuffer(_read(folder, options, name), np.uint8)
    except (FileNotFoundError, NotADirectoryError):
        raise FileNotFoundError(
            f"the workers find no saved collection at '{folder}': it has no {name}. "
            "Give a folder that Collection.save wrote and that they can read, or a Collection"
        ) from None


def read_shard(
    outline: Message, folder: str, options: Mapping[str, Any], batches: Sequence[int]
) -> Batches:
    saved = _core.open_outline(outline, folder, lambda name: _read(folder, options, name))
    return Batches(_core.make_shard([(saved, batches)]))


def join_pieces(*pieces: Batches) -> Batches:
    return Batches(_core.make_shard([(p.core, range(p.core.num_batches)) for p in pieces]))


def move(shard: Batches) -> Batches:
    return shard


def run_job(shard: Batches, digest: bytes, model: bytes, job: Message, threads: int) -> Message:
    version, settings = pickle.loads(model)
    if version != _core.version():
        raise RuntimeError(f"a worker has transartm {_core.version()}, but the client {version}")
    if shard.digest != digest:
        raise ValueError("lost batches were made again from their source, which has changed since")
    worker = distributed.get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    core = None if settings is None else settings._core
    return _core.run_job(shard.core, core, job, threads, lambda: task.state == "cancelled")


def combine(*replies: Message) -> Message:
    return _core.combine_replies(replies)
