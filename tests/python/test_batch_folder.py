import copy
import pickle
import shutil
import signal
import subprocess
import sys

import pytest

import transartm as ta
from stored_files import FIXTURES, contents, files_under, full_disk, words, write_folder
from transartm import proto


@pytest.fixture
def make(tmp_path_factory):
    def make(containers, prefix="d"):
        path = tmp_path_factory.mktemp("source") / "docs.vw"
        path.write_text("".join(f"{prefix}{d} w{d} w{d + 1}\n" for d in range(containers)))
        return ta.Collection.read(path, batch_containers=10)

    return make


@pytest.fixture
def folder(make, tmp_path):
    make(40).save(tmp_path / "saved")
    return tmp_path / "saved"


def batch_files(folder):
    return sorted(folder.glob("*.batch"))


def test_a_saved_collection_streams_back_from_any_working_directory(make, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    returned, opened = make(40).save("new/saved/"), ta.Collection.read("new/saved")
    monkeypatch.chdir(tmp_path / "new")
    assert contents(returned) == contents(opened) == contents(make(40))
    assert opened.num_batches == 4 and not opened._core.in_memory


def test_a_folder_of_format_1_still_opens():
    assert contents(ta.Collection.read(FIXTURES / "collection")) == [
        (
            "ann",
            [
                *words(tea=2, café=1),
                ("default", [("tag", "drinks")], 1),
                ("buy", [("product", "tea"), ("store", "north")], 1.5),
                ("buy", [("store", "north"), ("product", "milk")], 1),
            ],
        ),
        ("bob", []),
        (
            "猫",
            [
                ("view", [("product", "tea")], 1),
                ("view", [("product", "new york")], 3),
                ("buy", [("product", "tea"), ("store", "south")], 1),
            ],
        ),
    ]


def test_an_old_collection_is_refused_or_replaced_whole(make, folder):
    foreign = {"notes.txt": b"mine", "aaaaaa.batch": b"mine", "000000-x.batch": b"mine"}
    for name, content in foreign.items():
        (folder / name).write_bytes(content)
    before = files_under(folder)
    with pytest.raises(FileExistsError, match="already holds a collection; set overwrite"):
        make(2, "new").save(folder)
    assert files_under(folder) == before

    make(2, "new").save(folder, overwrite=True)
    assert list(ta.Collection.read(folder).container_ids) == ["new0", "new1"]
    assert foreign.items() < files_under(folder).items()
    assert len(files_under(folder)) == len(foreign) + 2


def test_a_collection_saved_onto_its_own_folder_stays_usable(make, folder):
    data, before = ta.Collection.read(folder), files_under(folder)
    data.save(folder, overwrite=True)
    assert files_under(folder) == before
    assert contents(data) == contents(make(40))


def test_a_folder_replaced_while_open_is_noticed(make, folder):
    data = ta.Collection.read(folder)
    make(40, "e").save(folder, overwrite=True)
    with pytest.raises(ta.FormatError, match="is missing: .* another collection was saved there"):
        contents(data)


@pytest.mark.parametrize("free_bytes", [100, 700], ids=["in a batch", "in the manifest"])
def test_a_full_disk_leaves_everything_as_it_was(make, folder, tmp_path, free_bytes):
    before = files_under(tmp_path)
    data = make(80)  # its first batches are the old collection's too
    for target in (folder, tmp_path / "new/folder"):
        with full_disk(free_bytes), pytest.raises(OSError, match="cannot write") as raised:
            data.save(target, overwrite=True)
        assert ("manifest" in str(raised.value)) == (free_bytes == 700)
    assert files_under(tmp_path) == before


def test_a_killed_save_keeps_the_old_collection_and_the_next_one_tidies_up(make, folder, tmp_path):
    make(40, "e").save(tmp_path / "other")
    before = files_under(folder)
    script = """if True:
        import os, signal, sys, transartm as ta
        def die(task, done, total):
            if done == 2: os.kill(os.getpid(), signal.SIGKILL)
        ta._core.save_collection(ta.Collection.read(sys.argv[1])._core, sys.argv[2], True, die)
    """
    run = subprocess.run([sys.executable, "-c", script, tmp_path / "other", folder])
    assert run.returncode == -signal.SIGKILL and len(batch_files(folder)) == 6
    assert contents(ta.Collection.read(folder)) == contents(make(40))
    # What a system without nameless files is left with.
    (folder / ".manifest.transartm.transartm-partial-123").write_text("half")
    make(40).save(folder, overwrite=True)
    assert files_under(folder) == before


def test_a_missing_or_cut_batch_is_named_on_opening(folder):
    victim = batch_files(folder)[2]
    victim.write_bytes(victim.read_bytes()[:-4])
    with pytest.raises(ta.FormatError, match=f"{victim.name}' is damaged: it has"):
        ta.Collection.read(folder)
    victim.unlink()
    with pytest.raises(ta.FormatError, match=f"{victim.name}' is missing"):
        ta.Collection.read(folder)


def test_a_swapped_batch_of_the_same_size_is_named(folder):
    source, victim = batch_files(folder)[1:3]
    shutil.copy(source, victim)
    data = ta.Collection.read(folder)
    with pytest.raises(ta.FormatError, match=f"{victim.name}' is damaged: .* checksum"):
        contents(data)


def test_any_flipped_or_cut_byte_is_refused_by_name(make, tmp_path):
    make(2).save(tmp_path)
    for victim in list(tmp_path.iterdir()):
        good = victim.read_bytes()
        flips = [good[:i] + bytes([good[i] ^ 1 << i % 8]) + good[i + 1 :] for i in range(len(good))]
        for damaged in [*flips, *(good[:i] for i in range(len(good))), good + b"\0"]:
            victim.write_bytes(damaged)
            with pytest.raises(ta.FormatError, match=victim.name):
                next(ta.Collection.read(tmp_path).batches())
        victim.write_bytes(good)


def put(values, index, value):
    values[index] = value


@pytest.mark.parametrize(
    ("forge", "cause"),
    [
        (lambda m, b: put(b.vertices, 0, 41), "vertex id 41 is outside"),
        (lambda m, b: put(b.weights, 0, float("nan")), "a weight must be"),
        (lambda m, b: put(b.container_offsets, 1, 99), "container_offsets do not"),
        (lambda m, b: b.ClearField("container_offsets"), "container_offsets do not"),
        (lambda m, b: b.edge_offsets.extend([0, 99]), "edge_offsets do not"),
        (lambda m, b: setattr(b, "format_version", 2), "batch' has format version 2, newer"),
        (lambda m, b: setattr(m, "format_version", 2), "transartm' has format version 2, newer"),
        (lambda m, b: m.ClearField("format_version"), "it has no format version"),
        (lambda m, b: setattr(m.batches[0], "containers", 9), "does not match the statistics"),
        (lambda m, b: put(m.vertex_occurrences, 0, 0), "does not match the statistics"),
        (lambda m, b: setattr(m.batches[0], "edges", 2**60), "statistics do not fit"),
        (lambda m, b: setattr(m, "empty_containers", 41), "statistics do not fit"),
        (lambda m, b: put(m.vertex_occurrences, 0, 2**60), "statistics do not fit"),
        (lambda m, b: m.vertex_occurrences.pop(), "statistics do not fit"),
        (lambda m, b: put(m.vertex_weights, 0, float("inf")), "statistics do not fit"),
        (lambda m, b: m.joint_weights.append(1), "statistics do not fit"),
        (lambda m, b: put(m.vocabulary.names, 1, "w0"), "'w0' is listed twice"),
        (lambda m, b: put(m.vocabulary.vertex_blocks, 0, 1), "is in an unknown block"),
    ],
)
def test_nonsense_under_a_right_checksum_is_refused(folder, tmp_path, forge, cause):
    manifest, batches = proto.read_manifest(folder), list(proto.read_batches(folder))
    forge(manifest, batches[0])
    forged = write_folder(tmp_path / "forged", manifest, batches)
    with pytest.raises(ta.FormatError, match=cause):
        next(ta.Collection.read(forged).batches())


def test_a_transaction_that_mixes_types_is_refused(tmp_path):
    manifest = proto.read_manifest(FIXTURES / "collection")
    batches = list(proto.read_batches(FIXTURES / "collection"))
    batches[1].vertices[-1] = 0
    with pytest.raises(ta.FormatError, match="mixes the types 'buy' and 'default'"):
        contents(ta.Collection.read(write_folder(tmp_path, manifest, batches)))


def test_other_things_than_a_saved_collection_are_explained(make, folder, tmp_path):
    with pytest.raises(ta.FormatError, match="holds no saved collection"):
        ta.Collection.read(tmp_path)
    for part in (batch_files(folder)[0], folder / "manifest.transartm"):
        with pytest.raises(ValueError, match="part of a saved collection; read its folder"):
            ta.Collection.read(part)
    with pytest.raises(ValueError, match="only text files take batch_edges"):
        ta.Collection.read(folder, batch_edges=5)
    with pytest.raises(NotADirectoryError):
        make(2).save(folder / "manifest.transartm")


def test_a_pickle_outlives_the_folder(make, folder):
    pickled = pickle.dumps(ta.Collection.read(folder))
    shutil.rmtree(folder)
    assert contents(pickle.loads(pickled)) == contents(make(40))


def test_copies_hold_the_same_data(make):
    assert contents(copy.deepcopy(make(3))) == contents(copy.copy(make(3))) == contents(make(3))
