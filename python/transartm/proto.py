"""Saved collections and models as messages of the official ``protobuf`` package.

The schemas are in the repository's ``proto/`` folder. Checksums and format versions are checked
here; what the messages mean is not. Needs ``pip install transartm[proto]``.
"""

from __future__ import annotations

import os
import struct
from collections.abc import Iterator
from importlib import resources
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

from transartm._core import FormatError
from transartm._extras import needs_extra

with needs_extra("proto", "transartm.proto"):
    from google.protobuf import descriptor_pb2, descriptor_pool, message, message_factory
    from xxhash import xxh64_intdigest

__all__ = [
    "FORMAT_VERSION",
    "Batch",
    "Dictionary",
    "Manifest",
    "Model",
    "Recommender",
    "matrix",
    "read_batches",
    "read_dictionary",
    "read_manifest",
    "read_model",
    "read_recommender",
]

FORMAT_VERSION = 1

_LENGTH = struct.Struct("<I")
_CHECKSUM = struct.Struct("<Q")


def _message_classes(*names: str) -> list[Any]:
    # Generated code would tie us to one release of protobuf; a descriptor set suits them all.
    descriptors = resources.files("transartm").joinpath("proto.descriptors").read_bytes()
    pool = descriptor_pool.DescriptorPool()
    for file in descriptor_pb2.FileDescriptorSet.FromString(descriptors).file:
        pool.Add(file)
    return [
        message_factory.GetMessageClass(pool.FindMessageTypeByName(f"transartm_format.{name}"))
        for name in names
    ]


Batch, Dictionary, Manifest, Model, Recommender = _message_classes(
    "Batch", "Dictionary", "Manifest", "Model", "Recommender"
)


def read_manifest(folder: str | os.PathLike[str]) -> Any:
    """Return the `Manifest` of a saved collection: its vocabulary, totals and list of batches."""
    return _merge_records(Path(folder, "manifest.transartm"), "manifest", Manifest())


def read_batches(folder: str | os.PathLike[str]) -> Iterator[Any]:
    """Yield each `Batch` of a saved collection, in order."""
    for index, entry in enumerate(read_manifest(folder).batches):
        path = Path(folder, f"{index:06}-{entry.checksum:016x}.batch")
        content = path.read_bytes()
        if xxh64_intdigest(content) != entry.checksum:
            raise FormatError(f"'{path}' is damaged: its checksum is not the one in the manifest")
        yield _merge(content, Batch(), path)


def read_model(path: str | os.PathLike[str]) -> Any:
    """Return a saved model as one `Model` message."""
    return _merge_records(Path(path), "model", Model())


def read_recommender(path: str | os.PathLike[str]) -> Any:
    """Return a saved recommender as one `Recommender` message."""
    return _merge_records(Path(path), "recommender", Recommender())


def read_dictionary(path: str | os.PathLike[str]) -> Any:
    """Return a saved dictionary as one `Dictionary` message."""
    return _merge_records(Path(path), "dictionary", Dictionary())


def matrix(model: Any, name: str = "phi") -> npt.NDArray[np.float32]:
    """Join the chunks of one matrix of a `Model` message.

    The rows of ``"phi"`` and ``"counts"`` are the vertices of ``model.vocabulary``.
    """
    chunks = [chunk for chunk in model.matrix_chunks if chunk.name == name]
    if not chunks:
        known = sorted({chunk.name for chunk in model.matrix_chunks})
        raise ValueError(f"name: the model has no matrix {name!r}, only {known}")
    values = np.concatenate([np.array(chunk.values, dtype=np.float32) for chunk in chunks])
    return values.reshape(chunks[0].rows, chunks[0].columns)


def _merge(content: bytes, target: Any, path: Path) -> Any:
    try:
        target.MergeFromString(content)
    except message.DecodeError as error:
        raise FormatError(f"'{path}' is damaged: {error}") from None
    if target.format_version > FORMAT_VERSION:
        raise FormatError(
            f"'{path}' has format version {target.format_version}, newer than the "
            f"{FORMAT_VERSION} that this release reads; upgrade transartm"
        )
    return target


def _merge_records(path: Path, kind: str, target: Any) -> Any:
    with path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size

        def take(count: int) -> bytes:
            if count > size - file.tell():
                raise FormatError(f"'{path}' is damaged: it is cut short")
            return file.read(count)

        first_line = f"transartm {kind}\n".encode()
        if file.read(len(first_line)) != first_line:
            raise FormatError(f"'{path}' is not a transartm {kind}")
        checksum = 0
        while True:
            record = take(*_LENGTH.unpack(take(_LENGTH.size)))
            checksum = xxh64_intdigest(record, seed=checksum)
            if take(_CHECKSUM.size) != _CHECKSUM.pack(checksum):
                raise FormatError(f"'{path}' is damaged: wrong checksum before byte {file.tell()}")
            if not record:
                return target
            _merge(record, target, path)
