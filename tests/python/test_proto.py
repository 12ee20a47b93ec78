"""The schemas, the official protobuf package and our own codec agree."""

import struct
import subprocess
import sys
from pathlib import Path

import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorSet
from google.protobuf.json_format import ParseDict

import transartm as ta
from stored_files import FIXTURES, contents, record_file, words, write_folder
from transartm import proto

ROOT = Path(__file__).parents[2]

METADATA = {
    "container_name": "household",
    "container_dtype": "int64",
    "modalities": {"product": {"dtype": "int32", "display_names": {"7": "thé"}}},
    "attributes": {"source": "table"},
}
VOCABULARY = {
    "blocks": [{"type": "buy", "modality": "product"}, {"type": "buy", "modality": "store"}],
    "names": ["7", "8", "north"],
    "vertex_blocks": [0, 0, 1],
}


def message_of(kind, **fields):
    """Unlike the constructor, this takes dicts within maps on protobuf 4 too."""
    return ParseDict(fields, kind())


def full_batch():
    return proto.Batch(
        format_version=1,
        container_ids=["1", "2"],
        container_offsets=[0, 2, 2],
        weights=[1.5, 2],
        edge_offsets=[0, 2, 3],
        vertices=[0, 2, 1],
    )


def full_manifest():
    return message_of(
        proto.Manifest,
        format_version=1,
        metadata=METADATA,
        ordered=True,
        batches=[{"containers": 2, "edges": 2}],
        empty_containers=1,
        single_weights=[2, 0],
        joint_weights=[1.5, 0],
        vocabulary=VOCABULARY,
        vertex_occurrences=[1, 1, 1],
        vertex_weights=[1.5, 2, 1.5],
    )


def full_model_records():
    """The model of tests/cpp/model_file_test.cc, which checks our codec against the same file."""
    head = message_of(
        proto.Model,
        format_version=1,
        topic_names=["drinks", "food"],
        metadata=METADATA,
        settings={"seed": {"numbers": [7]}},
        regularizers=[
            {"kind": "smooth", "parameters": {"topics": {"is_text": True, "strings": ["food"]}}}
        ],
        scores=[{"kind": "top", "parameters": {"count": {"numbers": [3, 0.5]}}}],
        history=[
            {"update": 300, "inferred_with": 299, "score_names": ["a", "b"], "score_values": [9, 0]}
        ],
    )
    phi = {"name": "phi", "rows": 3, "columns": 2, "values": [0.25, 0, 0.75, 1, 1, 1]}
    return [
        head,
        proto.Model(vocabulary=VOCABULARY),
        proto.Model(matrix_chunks=[phi]),
        proto.Model(attachment_chunks=[{"name": "state", "size": 2, "data": b"\0\xff"}]),
    ]


def filled_fields(message):
    for field, value in message.ListFields():
        yield field.full_name
        if field.message_type is None:
            continue
        if field.message_type.GetOptions().map_entry:
            parts = value.values()
        else:
            parts = [value] if hasattr(value, "ListFields") else value
        for part in parts:
            if hasattr(part, "ListFields"):
                yield from filled_fields(part)


def test_the_descriptor_set_is_fresh(tmp_path):
    schemas = sorted(path.name for path in (ROOT / "proto").glob("*.proto"))
    command = [sys.executable, "-m", "grpc_tools.protoc", "-Iproto", "--include_imports", *schemas]
    subprocess.run([*command, f"--descriptor_set_out={tmp_path / 'set'}"], cwd=ROOT, check=True)
    committed = ROOT / "python/transartm/proto.descriptors"
    assert FileDescriptorSet.FromString(committed.read_bytes()) == FileDescriptorSet.FromString(
        (tmp_path / "set").read_bytes()
    ), "run the command in docs/formats.md"


def test_the_messages_here_fill_every_field_of_the_schemas(tmp_path):
    manifest = full_manifest()
    write_folder(tmp_path, manifest, [full_batch()])
    messages = [full_batch(), manifest, *full_model_records()]
    files = {proto.Batch.DESCRIPTOR.file, proto.Model.DESCRIPTOR.file}
    files.update(*(file.dependencies for file in list(files)))
    assert {name for message in messages for name in filled_fields(message)} == {
        field.full_name
        for file in files
        for kind in file.message_types_by_name.values()
        for field in kind.fields
    }


def test_every_field_of_a_collection_passes_through_cpp(tmp_path):
    manifest = full_manifest()
    write_folder(tmp_path / "theirs", manifest, [full_batch()])
    ta.Collection.read(tmp_path / "theirs").save(tmp_path / "ours")
    assert proto.read_manifest(tmp_path / "ours") == manifest
    (path,) = (tmp_path / "ours").glob("*.batch")
    assert path.read_bytes() == full_batch().SerializeToString()


def test_the_every_field_model_is_what_protobuf_writes():
    path = FIXTURES / "every-field.bin"
    assert path.read_bytes() == record_file("model", full_model_records())
    model = proto.read_model(path)
    assert model.vocabulary.names == ["7", "8", "north"]
    assert proto.matrix(model).tolist() == [[0.25, 0], [0.75, 1], [1, 1]]
    with pytest.raises(ValueError, match=r"no matrix 'counts', only \['phi'\]"):
        proto.matrix(model, "counts")


def test_unpacked_split_and_unknown_fields_are_accepted(tmp_path):
    batch = proto.Batch(container_ids=["d"], container_offsets=[0, 2], weights=[2], vertices=[0])
    unpacked = b"\x25" + struct.pack("<f", 3) + b"\x35" + struct.pack("<I", 1)
    unknown = b"\x78\x96\x01" + b"\x79" + bytes(8) + b"\x7a\x02hi" + b"\x7d" + bytes(4)
    content = batch.SerializeToString() + unknown + unpacked + b"\x08\x01"
    assert proto.Batch.FromString(content).weights == [2, 3]
    manifest = proto.Manifest(
        format_version=1,
        batches=[{"containers": 1, "edges": 2}],
        single_weights=[5],
        joint_weights=[0],
        vocabulary={
            "blocks": [{"type": "default", "modality": "word"}],
            "names": ["a", "b"],
            "vertex_blocks": [0, 0],
        },
        vertex_occurrences=[1, 1],
        vertex_weights=[2, 3],
    )
    data = ta.Collection.read(write_folder(tmp_path, manifest, [content]))
    assert contents(data) == [("d", words(a=2, b=3))]


def test_the_python_readers_refuse_damaged_and_newer_files(tmp_path):
    good = record_file("model", full_model_records())
    for content, cause in [
        (good[:-1], "cut short"),
        (good.replace(b"drinks", b"drinkz"), "wrong checksum"),
        (record_file("manifest", []), "not a transartm model"),
        (record_file("model", [proto.Model(format_version=2)]), "version 2, newer"),
        (record_file("model", [b"\x12\x05a"]), "damaged"),
    ]:
        (tmp_path / "bad.model").write_bytes(content)
        with pytest.raises(ta.FormatError, match=f"bad.model' .*{cause}"):
            proto.read_model(tmp_path / "bad.model")
    (batch,) = write_folder(tmp_path / "data", full_manifest(), [full_batch()]).glob("*.batch")
    batch.write_bytes(batch.read_bytes() + b"\x08\x01")
    with pytest.raises(ta.FormatError, match="checksum"):
        list(proto.read_batches(tmp_path / "data"))
