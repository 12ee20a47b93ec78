"""How a folder's or a collection's batches reach the workers."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Mapping
from typing import Any

from distributed import Client, Future

from transartm import _core
from transartm._dask import tasks
from transartm._dask.shards import Shards, send, submit, worker_threads
from transartm._dask.tasks import Message

# Dask moves and spills a shard whole.
_LARGEST_SHARD = 1 << 30


def count_shards(client: Client, data: _core.Collection) -> int:
    workers = len(worker_threads(client))
    return workers * max(1, math.ceil(tasks.bytes_of(data) / (workers * _LARGEST_SHARD)))


def from_folder(
    path: str | os.PathLike[str], client: Client, num_shards: int | None, options: Mapping[str, Any]
) -> _core.Collection:
    folder = os.fspath(path)
    if "://" not in folder:
        folder = os.path.abspath(os.path.expanduser(folder))
    outline = client.submit(tasks.read_outline, folder, dict(options), pure=False).result()
    data = _core.open_outline(outline, folder, None)
    return _deal(data, outline, client, num_shards, _reader(client, outline, folder, options))


def from_collection(
    data: _core.Collection, client: Client, num_shards: int | None
) -> _core.Collection:
    def send_shard(worker: str, batches: range) -> Future[Any]:
        return send(client, worker, tasks.Batches(_core.make_shard([(data, batches)])))[0]

    outline = _core.encode_outline(data)
    folder = _core.folder_of(data)
    if folder and all(client.run(os.path.isfile, folder / _core.outline_file_name()).values()):
        return _deal(data, outline, client, num_shards, _reader(client, outline, str(folder), {}))
    return _deal(data, outline, client, num_shards, send_shard)


def _reader(
    client: Client, outline: Message, folder: str, options: Mapping[str, Any]
) -> Callable[[str, range], Future[Any]]:
    def read_shard(worker: str, batches: range) -> Future[Any]:
        sent = send(client, worker, outline)
        return submit(client, worker, tasks.read_shard, *sent, folder, dict(options), batches)

    return read_shard


def _deal(
    data: _core.Collection,
    outline: Message,
    client: Client,
    num_shards: int | None,
    make: Callable[[str, range], Future[Any]],
) -> _core.Collection:
    """Deal the batches out in turn, so that a run of them keeps many workers busy."""
    batches = range(data.num_batches)
    count = min(len(batches), num_shards or count_shards(client, data))
    shards = Shards(client, count, lambda shard, worker, _: make(worker, batches[shard::count]))
    return shards.open(outline, [batch % count for batch in batches])
