"""Collections on a Dask cluster. C++ makes and runs the jobs; Dask, loaded on use, carries them."""

from __future__ import annotations

import os
import weakref
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from transartm import _core
from transartm._arguments import core_of, require_count
from transartm._extras import needs_extra
from transartm.collection import Collection

if TYPE_CHECKING:
    from distributed import Client

Data = Collection | str | os.PathLike[str]

# For each collection that came with `client=`: the cluster as it was then, and the copy there.
_copies: weakref.WeakKeyDictionary[Collection, tuple[object, _core.Collection]]
_copies = weakref.WeakKeyDictionary()


def distribute(
    data: Data,
    client: Client,
    *,
    num_shards: int | None = None,
    storage_options: Mapping[str, Any] | None = None,
) -> Collection:
    """Put a collection's batches on Dask's workers, for as long as the result lives.

    A model that is given the result does its E-steps there. See docs/dask.md.

    Parameters
    ----------
    data
        A collection, or the path or fsspec URL of a folder that `Collection.save` wrote. Workers
        read a folder themselves.
    num_shards
        Into how many sets the batches are dealt; by default one for each worker. With the same
        number, any cluster of one instruction set gives the same bits.
    storage_options
        For fsspec, such as credentials.
    """
    with needs_extra("dask", "client="):
        from transartm._dask import shards, sources

    shards.check_client(client)
    if num_shards is not None:
        require_count("num_shards", num_shards)
        if num_shards == 0:
            raise ValueError("num_shards must be at least 1")
    if isinstance(data, str | os.PathLike):
        return Collection(sources.from_folder(data, client, num_shards, storage_options or {}))
    if storage_options:
        raise ValueError("storage_options go with a URL, not with a collection")
    return Collection(sources.from_collection(core_of(data), client, num_shards))


def core_on(client: Client | None, data: Data) -> _core.Collection:
    """Return what a model should be given for these arguments of one of its methods."""
    if client is None:
        return core_of(data)  # type: ignore[arg-type]
    with needs_extra("dask", "client="):
        from transartm._dask import shards

    shards.check_client(client)
    if not isinstance(data, Collection):
        return distribute(data, client)._core
    if getattr(_core.cluster_of(data._core), "client", None) is client:
        return data._core
    cluster = (client.id, len(shards.worker_threads(client)))
    if data not in _copies or _copies[data][0] != cluster:
        _copies[data] = (cluster, distribute(data, client)._core)
    return _copies[data][1]
