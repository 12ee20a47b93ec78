"""Writes and inspects stored files with the official protobuf package, apart from our C++."""

import contextlib
import resource
import struct
import tempfile
from collections import Counter
from itertools import pairwise
from pathlib import Path

from xxhash import xxh64_intdigest

from transartm import proto

FIXTURES = Path(__file__).parent / "fixtures/format-1"


def record_file(kind, messages):
    """The bytes of a record file. A message may already be bytes."""
    content, checksum = f"transartm {kind}\n".encode(), 0
    for message in [*messages, b""]:
        record = message if isinstance(message, bytes) else message.SerializeToString()
        checksum = xxh64_intdigest(record, seed=checksum)
        content += struct.pack("<I", len(record)) + record + struct.pack("<Q", checksum)
    return content


def write_folder(folder, manifest, batches):
    """Write batches, which may be bytes, and a manifest whose entries get their checksums."""
    folder.mkdir(exist_ok=True)
    for index, (entry, batch) in enumerate(zip(manifest.batches, batches, strict=True)):
        content = batch if isinstance(batch, bytes) else batch.SerializeToString()
        entry.bytes, entry.checksum = len(content), xxh64_intdigest(content)
        (folder / f"{index:06}-{entry.checksum:016x}.batch").write_bytes(content)
    (folder / "manifest.transartm").write_bytes(record_file("manifest", [manifest]))
    return folder


def write_containers(folder, containers):
    """Write a folder that holds what `contents` returns, with a batch for each container."""
    manifest, batches = proto.Manifest(format_version=1, ordered=True), []
    blocks, ids = {}, {}
    occurrences, weights, single, joint = Counter(), Counter(), Counter(), Counter()
    for title, edges in containers:
        batch = proto.Batch(format_version=1, container_ids=[title], edge_offsets=[0])
        batch.container_offsets.extend([0, len(edges)])
        for kind, vertices, weight in edges:
            keys = [(blocks.setdefault((kind, m), len(blocks)), name) for m, name in vertices]
            (joint if len(keys) > 1 else single)[keys[0][0]] += weight
            for key in keys:
                batch.vertices.append(ids.setdefault(key, len(ids)))
                occurrences[key] += 1
                weights[key] += weight
            batch.weights.append(weight)
            batch.edge_offsets.append(len(batch.vertices))
        batches.append(batch)
        manifest.batches.add(containers=1, edges=len(edges))
        manifest.empty_containers += not edges
    for index, (kind, modality) in enumerate(blocks):
        manifest.vocabulary.blocks.add(type=kind, modality=modality)
        manifest.single_weights.append(single[index])
        manifest.joint_weights.append(joint[index])
    for block, name in ids:
        manifest.vocabulary.names.append(name)
        manifest.vocabulary.vertex_blocks.append(block)
        manifest.vertex_occurrences.append(occurrences[block, name])
        manifest.vertex_weights.append(weights[block, name])
    return write_folder(folder, manifest, batches)


def contents(data):
    """A collection as [(title, [(type, [(modality, name), ...], weight), ...]), ...]."""
    with tempfile.TemporaryDirectory() as folder:
        data.save(folder)
        vocabulary = proto.read_manifest(folder).vocabulary
        batches = list(proto.read_batches(folder))
    blocks = [vocabulary.blocks[block] for block in vocabulary.vertex_blocks]
    containers = []
    for batch in batches:
        edges = []
        offsets = batch.edge_offsets or range(len(batch.vertices) + 1)
        for (first, last), weight in zip(pairwise(offsets), batch.weights, strict=True):
            ids = batch.vertices[first:last]
            vertices = [(blocks[v].modality, vocabulary.names[v]) for v in ids]
            edges.append((blocks[ids[0]].type, vertices, weight))
        spans = pairwise(batch.container_offsets)
        for title, (first, last) in zip(batch.container_ids, spans, strict=True):
            containers.append((title, edges[first:last]))
    return containers


def words(*names, **weighted):
    """Edges of plain words, as `contents` gives them."""
    pairs = [*((name, 1) for name in names), *weighted.items()]
    return [("default", [("word", name)], weight) for name, weight in pairs]


def files_under(folder):
    return {
        str(path.relative_to(folder)): path.read_bytes() if path.is_file() else None
        for path in folder.rglob("*")
    }


@contextlib.contextmanager
def full_disk(free_bytes):
    """Let writes fail once a file has this size."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (free_bytes, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
