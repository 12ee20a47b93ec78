"""The Python API of `transartm.artm`. Numbers marked as recorded are BigARTM 0.10.1's."""

import gc
import os
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest
from numpy.testing import assert_allclose

import transartm as ta
from reference import bigartm_cases as cases
from transartm import artm

FILES = cases.FOLDER / "files"


@pytest.fixture
def batches():
    return artm.BatchVectorizer(data_path=FILES / "train_batches")


@pytest.fixture
def dictionary():
    return artm.Dictionary(dictionary_path=FILES / "dictionary.dict")


def text(tmp_path, content):
    (tmp_path / "docs.vw").write_text(content, encoding="utf-8")
    return artm.BatchVectorizer(data_path=tmp_path / "docs.vw", data_format="vowpal_wabbit")


def test_it_is_loaded_only_on_request_and_fits_without_protobuf():
    script = """
import sys, transartm.cli.bigartm
assert "transartm.artm" not in sys.modules
sys.modules["google.protobuf"] = None
from transartm import artm
import transartm.artm
data = artm.BatchVectorizer(data_format="bow_n_wd", n_wd=[[1], [1]], vocabulary="ab")
model = artm.ARTM(1, dictionary=data.dictionary, scores=[artm.PerplexityScore("p")])
model.fit_offline(data)
print(round(model.get_score("p").value, 3), flush=True)
artm.messages
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout == "2.0\n"
    assert 'pip install "transartm[proto]"' in result.stderr


@pytest.mark.parametrize(
    ("seed", "recorded"),
    [
        (-1, [[0.18591046, 0.6988065], [0.71900845, 0.29219875]]),
        (12345, [[0.40287066, 0.66725683], [0.33197835, 0.5857778]]),
    ],
)
def test_a_seed_gives_bigartms_initial_phi(seed, recorded, tmp_path):
    dictionary = text(tmp_path, "d tea чай |tag hot cold\n").dictionary
    phi = artm.ARTM(2, dictionary=dictionary, seed=seed).phi_
    assert_allclose(phi.iloc[[1, 2]], recorded, atol=2e-7)


def test_rows_follow_the_dictionary_and_columns_the_request(tmp_path):
    data = text(tmp_path, "|x a |word b |@default_class c\n")
    model = artm.ARTM(3, dictionary=data.dictionary, theta_columns_naming="title")
    rows = [("@default_class", "a"), ("word", "b"), ("@default_class", "c")]
    assert list(model.phi_.index) == rows and model.phi_.index.nlevels == 1
    assert list(model.transform(data).columns) == ["|x"]
    assert model.get_phi(["topic_2", "topic_0"]).equals(model.phi_[["topic_2", "topic_0"]])
    matrix, reversed_rows, topics = model.get_phi_sparse("topic_1", "word")
    assert (matrix.toarray().tolist(), reversed_rows, topics) == (
        [[1]],
        [("b", "word")],
        ["topic_1"],
    )
    assert model.to_master_model().blocks == [("", "@default_class"), ("", "word")]


def test_the_cache_holds_the_latest_fit(batches, dictionary):
    first = artm.BatchVectorizer(["aaaaaa.batch"], data_path=FILES / "train_batches")
    model = artm.ARTM(3, dictionary=dictionary)
    with pytest.raises(ValueError, match="cache_theta"):
        model.get_theta()
    model.cache_theta = True
    model.fit_offline(batches)
    model.transform(first)
    model.topic_names = ["a", "b", "c"]
    assert list(model.get_theta().columns) == list(range(60))
    assert list(model.get_theta(["c", "a"]).index) == ["c", "a"]
    assert model.transform(first, "cache") is None
    assert model.get_theta().equals(model.transform(first))
    model.remove_theta()
    assert model.get_theta().shape == (3, 0)


def test_results_do_not_depend_on_threads(batches, dictionary):
    def fit(threads):
        scores = [artm.PerplexityScore("p"), artm.TopTokensScore("top", "tag", num_tokens=1)]
        model = artm.ARTM(
            20,
            None,
            threads,
            scores=scores,
            dictionary=dictionary,
            cache_theta=True,
            reuse_theta=True,
        )
        model.fit_online(batches, tau0=1, asynchronous=True)
        model.fit_offline(batches, 2)
        return model

    one, three = fit(1), fit(3)
    assert one.phi_.equals(three.phi_) and one.get_theta().equals(three.get_theta())
    assert one.score_tracker["p"].value == pytest.approx(three.score_tracker["p"].value)
    assert len(one.score_tracker["p"].value) == one.num_phi_updates == 6
    assert one.score_tracker["top"].last_tokens["topic_0"] == [
        one.get_phi(class_ids="tag").topic_0.idxmax()[1]
    ]


def test_labels_are_predicted_without_being_seen(tmp_path):
    data = text(tmp_path, "a tea cup |y drink\nb oil car |y drive\n" * 5)
    model = artm.ARTM(
        2,
        dictionary=data.dictionary,
        class_ids={"@default_class": 1, "y": 9},
        scores=[artm.ClassPrecisionScore("hits")],
    )
    model.fit_offline(data, 20)
    labels = model.transform(
        text(tmp_path, "c tea |y drink\nd car |y drink\n"), predict_class_id="y"
    )
    assert list(labels.idxmax()) == ["drink", "drive"]
    assert_allclose(labels.sum(), 1, rtol=1e-6)
    assert (model.get_score("hits").value, model.get_score("hits").total) == (0.5, 2)


def test_unknown_tokens_and_long_transactions_do_no_harm(tmp_path):
    words = [f"w{i}" for i in range(90)]
    data = text(
        tmp_path,
        f"a ||buy {' '.join(words[:60])} ||\nb ||buy {' '.join(words[30:])} || w0 rare ||\n",
    )
    data.dictionary.load_from_dataframe(data.dictionary.save_dataframe().query("token != 'rare'"))
    model = artm.ARTM(2, dictionary=data.dictionary, scores=[artm.PerplexityScore("p")])
    model.fit_offline(data, 3)
    assert_allclose(model.phi_.sum(), 1, rtol=1e-5)
    assert model.score_tracker["p"].last_zero_tokens == 0 and model.get_score("p").value > 1e100


def test_sparsing_may_empty_the_model(batches, dictionary):
    model = artm.ARTM(
        2, dictionary=dictionary, regularizers=[artm.SmoothSparsePhiRegularizer(tau=-1e6)]
    )
    with pytest.warns(UserWarning, match="2 of 2 topics are dead"):
        model.fit_offline(batches, 2)
    assert not model.phi_.to_numpy().any()


def test_parts_keep_their_dictionary_and_can_be_changed(batches):
    dictionary = artm.Dictionary(dictionary_path=FILES / "dictionary.dict")
    model = artm.ARTM(
        3, dictionary=dictionary, scores=[artm.TopTokensScore("top", "text", dictionary=dictionary)]
    )
    del dictionary
    gc.collect()
    model.scores["top"].num_tokens = 4
    model.fit_offline(batches)
    assert model.score_tracker["top"].last_num_tokens == 12
    assert model.score_tracker["top"].last_average_coherence > 0
    with pytest.raises(AttributeError, match="overwrite"):
        model.scores.add(artm.PerplexityScore("top"))
    model.scores.add(artm.PerplexityScore("top"), overwrite=True)
    model.fit_offline(batches)
    assert len(model.score_tracker["top"].value) == 1


def test_unknown_names_draw_a_warning_and_a_subset_keeps_its_values(batches, dictionary):
    scores = [
        artm.TopicKernelScore("all", "text"),
        artm.TopicKernelScore("some", "text", ["topic_2", "typo"]),
    ]
    model = artm.ARTM(3, dictionary=dictionary, scores=scores)
    with pytest.warns(UserWarning, match="'some' names 'typo'"):
        model.fit_offline(batches)
    assert model.score_tracker["some"].last_purity == {
        "topic_2": model.score_tracker["all"].last_purity["topic_2"]
    }


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda *_: artm.ARTM(), ValueError, "num_topics or topic_names"),
        (lambda *_: artm.ARTM(2, theta_columns_naming="name"), OSError, "theta_columns_naming"),
        (lambda *_: artm.ARTM(2, class_ids={"text": -1}), OSError, "class_ids"),
        (
            lambda _, d: artm.ARTM(2, class_ids={"txt": 1}, dictionary=d),
            ValueError,
            "only of 'text', 'tag'",
        ),
        (lambda b, _: artm.ARTM(2).fit_offline(b), RuntimeError, "initialize"),
        (lambda _, d: artm.ARTM(2, dictionary=d).fit_offline(), OSError, "batch_vectorizer"),
        (
            lambda b, d: artm.ARTM(2, dictionary=d).fit_online(b, update_after=[4]),
            OSError,
            "together",
        ),
        (
            lambda b, d: artm.ARTM(2, dictionary=d, transaction_typenames=["buy"]).transform(b),
            ValueError,
            "no token a weight",
        ),
        (
            lambda b, d: artm.ARTM(
                2, dictionary=d, regularizers=[artm.SmoothSparseThetaRegularizer(alpha_iter=[1])]
            ).fit_offline(b),
            ValueError,
            "1 values for 10",
        ),
        (lambda *_: artm.BatchVectorizer(data_path=FILES), OSError, "no .batch files"),
    ],
)
def test_errors_name_their_cause(call, error, message, batches, dictionary):
    with pytest.raises(error, match=message):
        call(batches, dictionary)


def test_filters(dictionary):
    def kept(**bounds):
        return dictionary.filter(inplace=False, **bounds).save_dataframe()

    whole = dictionary.save_dataframe()
    assert list(kept(min_df=6, max_df_rate=0.2).token) == list(
        whole.query("6 <= token_df < 12").token
    )
    assert len(kept(class_id="tag", min_tf=1e9)) == 68
    cut = whole.token_df.nlargest(21).iloc[-1]
    assert list(kept(max_dictionary_size=20).token) == list(whole.token[whole.token_df > cut])
    assert kept(min_df=20, recalculate_value=True).token_value.sum() == pytest.approx(1)
    assert len(kept(min_df=7, max_df=8, max_dictionary_size=2)) == 2


def test_a_matrix_knows_its_documents_and_its_batches_are_temporary():
    data = artm.BatchVectorizer(
        data_format="bow_n_wd", n_wd=np.array([[1, 2], [3, 0]]), vocabulary={0: "a", 1: "b"}
    )
    assert list(data.dictionary.filter(max_df_rate=0.9).save_dataframe().token) == ["b"]
    folder = data.data_path
    assert len(os.listdir(folder)) == 1
    del data
    assert not os.path.exists(folder)


def test_the_steps_of_the_master_make_a_pass(batches, dictionary):
    model = artm.ARTM(
        3, dictionary=dictionary, regularizers=[artm.DecorrelatorPhiRegularizer("apart", 30)]
    )
    stepped = model.clone()
    model.fit_offline(batches)
    master = stepped.master
    labels, theta = master.process_batches(
        "pwt", "first", batches=batches.batches_ids[:1], find_theta=True
    )
    master.process_batches("pwt", "rest", batches=batches.batches_ids[1:])
    master.merge_model({"first": 1, "rest": 1}, "nwt")
    master.regularize_model("pwt", "nwt", "rwt", ["apart"], [30])
    master.normalize_model("pwt", "nwt", "rwt")
    assert list(labels.item_id) == list(range(15)) and theta.shape == (15, 3)
    assert_allclose(stepped.phi_, model.phi_, atol=1e-6)


def test_an_attached_array_follows_the_model(batches, dictionary):
    model = artm.ARTM(3, dictionary=dictionary)
    _, phi = model.master.attach_model("pwt")
    phi[0, 1:] = 0
    model.fit_offline(batches, 2)
    assert phi[0, 0] > 0 == phi[0, 1] and (phi == model.phi_.to_numpy()).all()
    phi[0, 0] = np.nan
    with pytest.raises(ValueError, match="finite"):
        model.fit_offline(batches)
    assert (phi == model.phi_.to_numpy()).all()


def test_reshaping(batches, dictionary):
    model = artm.ARTM(2, dictionary=dictionary.filter(min_df=10, inplace=False))
    model.fit_offline(batches)
    before = model.phi_
    model.reshape(["new", "topic_1"], dictionary)
    assert model.phi_.topic_1.equals(before.topic_1) and not model.phi_.new.any()
    model.fit_offline(batches)
    assert model.phi_.shape == (80, 2) and model.phi_.topic_1.all()


def test_the_master_model_goes_on_in_the_same_way(tmp_path):
    data = text(tmp_path, "a tea:3 cup |tag hot\nb oil car:2 cup |tag cold\n")
    regularizers = [
        artm.SmoothSparsePhiRegularizer(tau=2, dictionary=data.dictionary),
        artm.SmoothSparseThetaRegularizer(tau=0.5),
    ]
    model = artm.ARTM(
        2,
        dictionary=data.dictionary,
        class_ids={"@default_class": 2, "tag": 5},
        regularizers=regularizers,
    )
    native = model.to_master_model().fit_offline(ta.Collection.read(tmp_path / "docs.vw"), 3)
    model.fit_offline(data, 3)
    assert_allclose(native.get_phi("word"), model.get_phi(class_ids="@default_class"), atol=1e-6)
    native.save(tmp_path / "model")
    assert_allclose(
        ta.load(tmp_path / "model").transform(data.to_collection()).T,
        model.transform(data),
        atol=1e-6,
    )
    assert len(native.regularizers) == 3


def test_lda(batches, dictionary):
    lda = artm.LDA(2, dictionary=dictionary, cache_theta=True, theta_columns_naming="title")
    lda.fit_offline(batches, 2)
    assert lda.perplexity_value == pytest.approx([58.500603, 41.483299], rel=1e-5)  # recorded
    assert lda.get_theta().columns[0] == "d000"
    assert lda.get_top_tokens(1, True)[0] == [
        (lda.phi_.topic_0[:68].idxmax()[1], lda.phi_.topic_0[:68].max())
    ]
    lda.beta = [1e7, 0]
    lda.fit_offline(batches)
    assert lda.phi_[:68].std().topic_0 < 1e-6 < 1e-2 < lda.phi_[:68].std().topic_1


def test_hierarchy(batches, dictionary, tmp_path):
    hierarchy = artm.hARTM(seed=5, dictionary=dictionary, cache_theta=True)
    for topics in (2, 3, 4):
        hierarchy.add_level(topics).fit_offline(batches, 2)
    recorded = [[0.801249, 0.023866], [0.152438, 0.494138], [0.046312, 0.481996]]
    assert_allclose(hierarchy[1].get_psi(), recorded, atol=1e-5)
    assert hierarchy.get_theta().shape == (9, 60)
    assert list(hierarchy.transform(batches).index[1:3]) == ["level_0_topic_1", "level1_topic_0"]
    assert list(hierarchy.get_phi().columns[1:3]) == ["level0_topic_1", "level1_topic_0"]
    hierarchy.save(tmp_path)
    loaded = artm.hARTM()
    loaded.load(tmp_path)
    assert loaded[2].get_psi().equals(hierarchy[2].get_psi())
    loaded.del_level(1)
    assert loaded.num_levels == 1
    with pytest.raises(ValueError, match="offline"):
        hierarchy[1].fit_online(batches)


def test_the_online_step_carries_on_as_recorded(batches, dictionary):
    model = artm.ARTM(1, dictionary=dictionary)
    for every, recorded in ((1, 406.83334), (3, 731.5), (3, 870.6428), (1, 823.1169)):
        model.fit_online(batches, tau0=2, kappa=1, update_every=every)
        assert model.get_phi(model_name="nwt").topic_0.sum() == pytest.approx(recorded, rel=1e-5)


def test_topic_selection_starts_even_as_recorded(batches, dictionary):
    model = artm.ARTM(3, dictionary=dictionary)
    model.fit_offline(batches, 3)
    model.regularizers.add(artm.TopicSelectionThetaRegularizer(tau=0.5))
    for recorded in ([747.91144, 750.6342, 938.4542], [679.1768, 684.8597, 1072.9636]):
        model.fit_offline(batches)
        assert_allclose(model.get_phi(model_name="nwt").sum(), recorded, rtol=1e-5)


def test_ctrl_c_leaves_the_last_whole_update(batches, dictionary):
    model = artm.ARTM(3, dictionary=dictionary, scores=[artm.PerplexityScore("p")])
    twin = model.clone()
    model.fit_offline(batches)
    threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        model.fit_offline(batches, 10**9)
    twin.fit_offline(batches, len(model.score_tracker["p"].value))
    assert model.phi_.equals(twin.phi_)
