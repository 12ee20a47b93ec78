"""`transartm.artm` and the files that BigARTM 0.10.1 wrote, in reference/bigartm/files."""

import json
import pickle
import shutil

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import transartm as ta
from reference import bigartm_cases as cases
from transartm import artm
from transartm.artm import _batch_files, _pickles

FILES = cases.FOLDER / "files"
TOKENS = [tuple(token) for token in cases.CORPUS["tokens"]]


def edges(batches, tmp_path):
    batches.to_collection().to_vowpal_wabbit(tmp_path / "edges.vw")
    return (tmp_path / "edges.vw").read_text()


def parse(path, **options):
    return artm.BatchVectorizer(data_path=path, data_format="vowpal_wabbit", **options)


def items(path):
    batch = artm.messages.Batch.FromString(path.read_bytes())
    return [
        (
            item.id,
            item.title,
            [(batch.class_id[i], batch.token[i]) for i in item.token_id],
            list(item.token_weight),
            list(item.transaction_start_index),
            [batch.transaction_typename[i] for i in item.transaction_typename_id],
        )
        for item in batch.item
    ]


@pytest.mark.parametrize("name", ["train", "tx_train"])
def test_a_text_gives_the_batches_that_bigartm_made_of_it(name, tmp_path):
    ours = parse(FILES / f"{name}.vw", target_folder=tmp_path / "batches", batch_size=15)
    theirs = sorted((FILES / f"{name}_batches").iterdir())
    assert [items(tmp_path / "batches" / path.name) for path in theirs] == list(map(items, theirs))
    assert edges(ours, tmp_path) == edges(
        artm.BatchVectorizer(data_path=theirs[0].parent), tmp_path
    )


def test_large_data_goes_through_the_disk(tmp_path, monkeypatch):
    expected = edges(parse(FILES / "tx_train.vw"), tmp_path)
    monkeypatch.setattr(_batch_files, "_MEMORY_BYTES", 0)
    monkeypatch.setattr(_batch_files, "_TEXT_BYTES_IN_MEMORY", 0)
    batches = parse(FILES / "tx_train.vw", target_folder=tmp_path / "batches", batch_size=30)
    assert sorted(path.name for path in (tmp_path / "batches").iterdir()) == [
        "aaaaaa.batch",
        "aaaaab.batch",
    ]
    assert edges(batches, tmp_path) == expected
    parse(FILES / "train.vw", target_folder=tmp_path / "batches", batch_size=30)
    with pytest.raises(ta.FormatError, match="aaaaaa.batch' has changed"):
        edges(batches, tmp_path)


def test_old_batches_stay_out_and_are_not_deleted(tmp_path):
    parse(FILES / "train.vw", target_folder=tmp_path, batch_size=15)
    with pytest.warns(UserWarning, match="3 older batches"):
        assert len(parse(FILES / "train.vw", target_folder=tmp_path).to_collection()) == 60
    assert len(list(tmp_path.iterdir())) == 4


def test_items_of_old_releases(tmp_path):
    batch = artm.messages.Batch(token=["a", "b"])
    batch.item.add(id=7).field.add(token_id=[1, 0], token_count=[2, 3])
    batch.item.add(id=8, token_id=[0], token_weight=[1.5], transaction_start_index=[0])
    (tmp_path / "old.batch").write_bytes(batch.SerializeToString())
    assert edges(artm.BatchVectorizer(data_path=tmp_path), tmp_path) == "7 b:2 a:3\n8 a:1.5\n"


def test_uci_documents_keep_their_numbers(tmp_path):
    (tmp_path / "docword.x.txt").write_text("2\n2\n3\n7 1 2\n7 2 1\n3 2 1\n")
    (tmp_path / "vocab.x.txt").write_text("tea\ndrink label\n")
    batches = artm.BatchVectorizer(data_path=tmp_path, data_format="bow_uci", collection_name="x")
    model = artm.ARTM(2, dictionary=batches.dictionary)
    assert list(model.transform(batches).columns) == [7, 3]
    assert list(model.phi_.index) == [("@default_class", "tea"), ("label", "drink")]


@pytest.mark.parametrize("source", ["binary", "text", "gathered"])
def test_dictionaries_are_read_and_written(source, tmp_path):
    dictionary = artm.Dictionary()
    if source == "text":
        dictionary.load_text(FILES / "dictionary.txt")
    elif source == "binary":
        dictionary.load(FILES / "dictionary.dict")
    else:
        dictionary.gather(FILES / "train_batches", FILES / "cooc.txt", FILES / "vocab.txt")
    dictionary.save(tmp_path / "copy")
    dictionary.save_text(tmp_path / "copy.txt")
    binary, text = artm.Dictionary(dictionary_path=tmp_path / "copy.dict"), artm.Dictionary()
    text.load_text(tmp_path / "copy.txt")
    for each in (dictionary, binary, text):
        table = each.save_dataframe()
        assert list(zip(table.class_id, table.token, strict=True)) == TOKENS
        assert each._core.num_items == 60
        for column, values in cases.CORPUS["dictionary"].items():
            assert_allclose(table[f"token_{column}"], values, rtol=1e-6)
    assert binary._core.num_pairs == (0 if source == "text" else len(cases.CORPUS["cooc"]))
    with pytest.raises(FileExistsError):
        dictionary.save(tmp_path / "copy.dict")


@pytest.mark.parametrize(
    ("text", "message"),
    [("|text w000 w001 2 |tag g00:1\n|text w000 nope:1\n", "line 2.*'nope'"), ("", "holds no")],
)
def test_bad_cooccurrences_are_refused(text, message, tmp_path):
    (tmp_path / "cooc.txt").write_text(text)
    with pytest.raises(ValueError, match=message):
        artm.Dictionary().gather(
            FILES / "train_batches", tmp_path / "cooc.txt", FILES / "vocab.txt"
        )


@pytest.mark.parametrize(("name", "key"), [("p_wt", "phi"), ("n_wt", "nwt")])
def test_model_files(name, key, tmp_path):
    original = FILES / f"combined_schedule.{name}.model"
    model = artm.ARTM(1)
    model.load(original, name)
    assert model.topic_names == [f"t{i}" for i in range(5)]
    assert_array_equal(
        model.get_phi(model_name=name.replace("_", "")),
        np.float32(cases.load_case("combined_schedule")[key]),
    )
    model.save(tmp_path / "copy", name)
    ours, theirs = (ta._core.bigartm_read_messages(path) for path in (tmp_path / "copy", original))
    assert list(map(artm.messages.TopicModel.FromString, ours)) == list(
        map(artm.messages.TopicModel.FromString, theirs)
    )


def test_a_dump_of_bigartm_infers_and_remembers_as_it_did():
    case = cases.load_case("combined_schedule")
    model = artm.load_artm_model(FILES / "combined_schedule.dump")
    assert (model.class_ids, model.num_document_passes, model.num_phi_updates) == (
        {"text": 1, "tag": 3.5},
        5,
        6,
    )
    assert [each.tau for each in model.regularizers.data.values()] == [0.3, -0.5, -1, 50]
    assert isinstance(model.regularizers["r2"], artm.SmoothSparseThetaRegularizer)
    assert model.regularizers["r3"].topic_names == ["t1", "t2", "t3", "t4"]
    assert_allclose(
        model.score_tracker["perplexity"].value,
        [each["value"] for each in case["scores"]["perplexity"]],
    )

    theta = artm.load_artm_model(FILES / "tx_type_weights.dump").transform(
        artm.BatchVectorizer.from_collection(cases.collection("tx_unseen"))
    )
    assert_allclose(
        theta.T, cases.load_case("tx_type_weights")["transform"]["tx_unseen"]["theta"], atol=5e-5
    )


def test_our_dump_of_it_has_the_same_parameters(tmp_path):
    original = FILES / "combined_schedule.dump"
    artm.load_artm_model(original).dump_artm_model(tmp_path / "dump")
    ours, theirs = (
        _pickles.read_plain(folder / "parameters.bin") for folder in (tmp_path / "dump", original)
    )
    for parameters in (ours, theirs):
        del parameters["creation_time"]
        parameters["scores"] = {
            name: (kind, *rest) for name, (kind, _, *rest) in parameters["scores"].items()
        }
    assert ours == theirs
    with pytest.raises(FileExistsError):
        artm.load_artm_model(original).dump_artm_model(tmp_path / "dump")


def test_a_dump_goes_on_as_the_model_would(tmp_path):
    batches = artm.BatchVectorizer(data_path=FILES / "train_batches")
    dictionary = artm.Dictionary(dictionary_path=FILES / "dictionary.dict")
    model = artm.ARTM(
        2,
        dictionary=dictionary,
        cache_theta=True,
        reuse_theta=True,
        theta_name="ptd",
        num_document_passes=2,
        theta_columns_naming="title",
        regularizers=[
            artm.BitermsPhiRegularizer(
                tau=0.25, gamma=0.5, class_ids="text", dictionary=dictionary
            ),
            artm.DecorrelatorPhiRegularizer(topic_pairs={"topic_0": {"topic_1": 2}}),
            artm.SpecifiedSparsePhiRegularizer(
                class_id="tag", num_max_elements=1, sparse_by_columns=False
            ),
            artm.NetPlsaPhiRegularizer(
                None, 1e-3, None, "tag", True, None, ["g00", "g01"], [2, 3], {0: {1: 4}}
            ),
            artm.SmoothSparseThetaRegularizer(
                None,
                np.float64(0.5),
                None,
                [1, 2],
                artm.KlFunctionInfo("pol", 0.5),
                ["d001"],
                [1, 2],
            ),
            artm.SmoothPtdwRegularizer(tau=0.1, config=artm.messages.SmoothPtdwConfig(window=4)),
        ],
        scores=[
            artm.TopTokensScore("top", "text", dictionary=dictionary),
            artm.TopicMassPhiScore("mass", model_name="nwt"),
        ],
    )
    model.fit_online(batches, tau0=1)
    model.dump_artm_model(tmp_path / "dump")
    loaded = artm.load_artm_model(tmp_path / "dump")
    assert loaded.get_theta().equals(model.get_theta())
    for each in (model, loaded):
        each.fit_online(batches, tau0=1)
    assert_allclose(loaded.phi_, model.phi_, atol=1e-7)
    assert loaded.score_tracker["top"].tokens == model.score_tracker["top"].tokens
    for name, field in (("top", "average_coherence"), ("mass", "last_topic_mass")):
        assert getattr(loaded.score_tracker[name], field) == pytest.approx(
            getattr(model.score_tracker[name], field)
        )


class Trap:
    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return open, (self.path, "w")


@pytest.mark.parametrize("protocol", range(6))
def test_a_pickle_is_never_executed(protocol, tmp_path):
    folder = shutil.copytree(FILES / "combined_schedule.dump", tmp_path / "dump")
    parameters = _pickles.read_plain(folder / "parameters.bin")
    trap = Trap(tmp_path / "sprung")
    (folder / "parameters.bin").write_bytes(pickle.dumps({**parameters, "seed": trap}, protocol))
    assert len(artm.load_artm_model(folder).regularizers) == 4
    (folder / "parameters.bin").write_bytes(pickle.dumps(trap, protocol))
    (folder / "info.dump").write_bytes(pickle.dumps(trap, protocol))
    for load in (artm.load_artm_model, artm.hARTM().load):
        with pytest.raises(ta.FormatError):
            load(folder)
    assert not (tmp_path / "sprung").exists()


def test_a_dump_that_lacks_its_dictionary_says_so(tmp_path):
    folder = shutil.copytree(FILES / "combined_schedule.dump", tmp_path / "dump")
    parameters = json.loads((folder / "parameters.json").read_text())
    parameters["regularizers"]["r0"][0] += 'dictionary_name: "gone"'
    (folder / "parameters.json").write_text(json.dumps(parameters))
    with pytest.warns(UserWarning, match="'r0' lacks its dictionary 'gone'"):
        artm.load_artm_model(folder).fit_offline(
            artm.BatchVectorizer(data_path=FILES / "train_batches")
        )


READERS = {
    "tx_train_batches/aaaaaa.batch": lambda path: artm.Dictionary(data_path=path.parent),
    "dictionary.dict": lambda path: artm.Dictionary(dictionary_path=path),
    "combined_schedule.p_wt.model": lambda path: artm.ARTM(1).load(path),
    "combined_schedule.dump/parameters.bin": _pickles.read_plain,
}


@pytest.mark.parametrize("name", READERS)
def test_a_damaged_file_is_refused_by_name_or_still_makes_sense(name, tmp_path):
    content, path = (FILES / name).read_bytes(), tmp_path / "damaged.batch"
    for damaged in (b"", content[: len(content) // 2], b"no such thing\n"):
        path.write_bytes(damaged)
        with pytest.raises(ta.FormatError, match="damaged.batch"):
            READERS[name](path)
    random, refused = np.random.default_rng(0), 0
    for _ in range(200):
        at = random.integers(len(content))
        path.write_bytes(content[:at] + random.bytes(2) + content[at + 2 :])
        try:
            READERS[name](path)
        except ta.FormatError:
            refused += 1
    assert refused > 50


def test_our_own_data_and_models_are_exported(tmp_path):
    data = ta.Collection.from_counts(
        [[5, 4, 0, 1], [0, 1, 3, 6]], ["tea", "cup", "oil", "car"], ids=[40, -2]
    )
    native = ta.MasterModel(2).fit(data)
    artm.BatchVectorizer.from_collection(data, tmp_path / "batches")
    artm.ARTM.from_master_model(native).dump_artm_model(tmp_path / "dump")
    model = artm.load_artm_model(tmp_path / "dump")
    assert list(model.phi_.index) == [("@default_class", word) for word in native.get_phi().index]
    theta = model.transform(artm.BatchVectorizer(data_path=tmp_path / "batches"))
    pd.testing.assert_frame_equal(theta.T, native.transform(data), atol=1e-6, check_names=False)


def test_blocks_of_several_types_are_pooled_by_their_counts():
    native = ta.MasterModel(3).fit_offline(cases.collection("tx_train"), 3)
    counts = (
        pd.concat([native.get_counts("tag", kind) for kind in ("pair", "triple")])
        .groupby(level=0)
        .sum()
    )
    phi = artm.ARTM.from_master_model(native).get_phi(class_ids="tag").sort_index()
    assert_allclose(phi, counts / counts.sum(), atol=1e-6)
