"""What MasterModel does with unusual data and settings."""

import dataclasses
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import transartm as ta
from reference.hypergraph import planted_counts, random_hypergraph, to_collection
from transartm.regularizers import Decorrelate, SmoothSparsePhi, SmoothSparseTheta
from transartm.scores import Perplexity, PhiSparsity, ThetaSparsity


@pytest.fixture(scope="module")
def data():
    return to_collection(random_hypergraph(0))


@pytest.fixture(scope="module")
def texts():
    return ta.Collection.from_counts(planted_counts(0)[0])


def words(*documents):
    return to_collection([[("default", [("word", w)], 1) for w in d.split()] for d in documents])


def test_results_carry_the_users_ids_in_input_order():
    table = pd.DataFrame({"who": [30, 10, 30, 20], "item": [7, 8, 9, 7], "shop": list("abab")})
    data = ta.Collection.from_table(table, container="who", transactions={"buy": ["item", "shop"]})
    model = ta.MasterModel(topic_names=["x", "y"]).fit_offline(data, 2)
    theta = model.transform(data)
    assert (list(theta.index), theta.index.name, list(theta)) == ([30, 10, 20], "who", ["x", "y"])
    assert sorted(model.get_phi("item").index) == [7, 8, 9]
    assert_allclose(model.get_phi("shop").sum(), 1, rtol=1e-6)
    assert model.get_counts("shop").to_numpy().sum() == pytest.approx(4)
    with pytest.raises(ValueError, match="several blocks.*'item'.*'shop'"):
        model.get_phi()


def test_empty_and_unknown_containers_get_uniform_theta_and_are_counted():
    model = ta.MasterModel(num_topics=4).fit_offline(words("a b", "", "b c c"), 3)
    new = words("", "zzz yyy", "a zzz")
    theta = model.transform(new).to_numpy()
    assert_allclose(theta[:2], 0.25)
    assert_allclose(theta[2], model.transform(words("a")).to_numpy()[0])
    scores = model.evaluate(new)
    assert (scores["unknown_containers"], scores["perplexity.unknown_share"]) == (2, 0.75)
    assert scores["perplexity"] == pytest.approx(model.perplexity(words("a")))


def test_only_types_of_single_vertices_have_a_perplexity_for_each_modality():
    tea, oil, shop = ("item", "tea"), ("item", "oil"), ("shop", "north")
    seen = [("see", [tea], 1), ("see", [shop], 1), ("see", [oil], 1)]
    data = to_collection([[*seen, ("buy", [tea, shop], 1), ("buy", [shop, oil], 1)]])
    names = ta.MasterModel(num_topics=2).fit_offline(data, 1).history.columns
    assert sorted(name for name in names if "/" in name) == [
        "perplexity.see/item",
        "perplexity.see/shop",
    ]


def test_wholly_unknown_data_is_named():
    model = ta.MasterModel(num_topics=2).fit_offline(words("a b"), 1)
    with pytest.warns(UserWarning, match="every theta is uniform"):
        assert_allclose(model.transform(words("zzz")), 0.5)
    for call in (model.perplexity, model.fit_offline):
        with pytest.raises(ValueError, match="no vertex of the data is in the model's vocabulary"):
            call(words("zzz"))
    with pytest.warns(UserWarning, match="50% of the transactions.*partial_fit"):
        model.fit_offline(words("a zzz"), 1)


def test_an_impossible_transaction_is_floored_and_reported():
    model = ta.MasterModel(num_topics=1).set_phi(pd.DataFrame([[1.0], [0.0]], index=["a", "b"]))
    scores = model.evaluate(words("a b"))
    assert scores["perplexity"] == pytest.approx(1e8, rel=1e-5)
    assert scores["perplexity.zero_share"] == 0.5


def test_dead_topics_and_emptied_containers_are_named(texts):
    model = ta.MasterModel(num_topics=3, regularizers=[SmoothSparsePhi(tau=-1e6, topics="topic_1")])
    with pytest.warns(UserWarning, match="dead.*'topic_1'"):
        model.fit_offline(texts, 2)
    assert model.get_phi()["topic_1"].sum() == 0
    assert set(model.top_vertices()["topic"]) == {"topic_0", "topic_2"}

    model = ta.MasterModel(num_topics=2, regularizers=[SmoothSparseTheta(tau=-2)])
    with pytest.warns(UserWarning, match="emptied 1 of 2 containers.*'d1'"):
        model.fit_offline(words("a b c " * 9, "a b"), 2)


@pytest.mark.parametrize("killer", [SmoothSparsePhi(tau=-1e6), SmoothSparseTheta(tau=-1e6)])
def test_killing_every_topic_raises_and_keeps_the_last_good_state(data, killer):
    model = ta.MasterModel(num_topics=3).fit_offline(data, 2)
    before = model.get_phi("week"), model.get_counts("week")
    model.regularizers = [killer]
    with pytest.raises(ta.FitError, match="kill every topic"):
        model.fit_offline(data, 1)
    assert_frame_equal(model.get_phi("week"), before[0])
    assert_frame_equal(model.get_counts("week"), before[1])
    with pytest.raises(ta.FitError, match="kill every topic"):
        model.fit(data)


@pytest.mark.filterwarnings("ignore:sparsing has emptied")
def test_sparsed_transactions_leave_no_nan(data):
    sparsing = [SmoothSparsePhi(tau=-1), SmoothSparseTheta(tau=-1)]
    model = ta.MasterModel(num_topics=4, regularizers=sparsing).fit_offline(data, 8)
    assert model.history["perplexity.zero_share"].iloc[-1] > 0
    for frame in (model.history, model.transform(data), model.get_phi("week")):
        assert np.isfinite(frame.to_numpy()).all()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"num_topics": 0}, "num_topics must be from 1"),
        ({"num_topics": -1}, "num_topics"),
        ({"num_topics": 10**6}, "num_topics must be from 1 to 65000"),
        ({"topic_names": ["a", "a"]}, "distinct"),
        ({"num_document_passes": 0}, "num_document_passes"),
        ({"theta_tolerance": float("nan")}, "theta_tolerance"),
        ({"transaction_weights": {"buy": -1}}, r"transaction_weights\['buy'\]"),
        ({"transaction_weights": {"veiw": 1}}, "'veiw'; nearest names: 'view'"),
        ({"modality_weights": {"tags": 5}}, "'tags'; nearest names: 'tag'"),
        ({"modality_weights": {"store": 5}}, "no effect.*transaction_weights"),
        ({"regularizers": [Decorrelate(tau=1, topics="topic0")]}, "nearest names: 'topic_0'"),
        ({"regularizers": [Decorrelate(tau=1, modalities="wrd")]}, "nearest names: 'word'"),
        ({"regularizers": [SmoothSparsePhi(tau=1, vertex_weights={"no": 1})]}, "knows none"),
        ({"scores": [Perplexity(transaction_types="by")]}, "nearest names: 'buy'"),
        ({"scores": [PhiSparsity(), PhiSparsity()]}, "two scores are named"),
    ],
)
def test_bad_settings_are_refused_by_name(data, settings, message):
    with pytest.raises(ValueError, match=message):
        ta.MasterModel(**settings).fit_offline(data, 1)


@pytest.mark.parametrize(
    "arguments", [{}, {"tau": 1, "strength": 1}, {"tau": float("nan")}, {"tau": 1, "gamma": 2}]
)
def test_a_bad_regularizer_is_refused_when_it_is_made(arguments):
    with pytest.raises(ValueError, match="smooth_sparse_phi"):
        SmoothSparsePhi(**arguments)


def test_use_before_fitting_and_wrong_data_are_explained(data):
    with pytest.raises(ta.NotFittedError, match="fit it first"):
        ta.MasterModel().transform(data)
    with pytest.raises(TypeError, match="Collection.from_table"):
        ta.MasterModel().fit(pd.DataFrame())


def test_settings_can_be_read_and_changed_but_not_in_place(data):
    given = SmoothSparsePhi(strength=(0.0, -0.1), topics=("topic_1",), vertex_weights={"v1": 2.0})
    model = ta.MasterModel(num_topics=2, regularizers=[given]).fit_offline(data, 1)
    assert model.regularizers == (given,)
    with pytest.raises(TypeError):
        model.transaction_weights["buy"] = 2
    with pytest.raises(ValueError, match="cannot change"):
        model.num_topics = 3
    model.regularizers = [dataclasses.replace(given, topics=())]
    model.topic_names = ["first", "second"]
    assert list(model.transform(data)) == ["first", "second"]


def test_history_says_which_phi_it_describes(texts):
    scores = [PhiSparsity(), ThetaSparsity()]
    sparsing = [SmoothSparsePhi(strength=-0.1), SmoothSparseTheta(strength=-0.1)]
    model = ta.MasterModel(num_topics=5, scores=scores, regularizers=sparsing).fit_offline(texts, 3)
    perplexity, theta = model.perplexity(texts), model.transform(texts)
    row = model.fit_offline(texts, 1).history.loc[4]
    assert (row["inferred_with"], row["perplexity"]) == (3, perplexity)
    assert row["theta_sparsity"] == pytest.approx((theta == 0).mean(axis=None))
    assert row["phi_sparsity"] == pytest.approx((model.get_phi() == 0).mean(axis=None))
    assert 0 < row["phi_sparsity"] < 1


def test_perplexity_is_given_by_type_and_free_of_their_weights(data):
    model = ta.MasterModel(num_topics=1).fit_offline(data, 1)
    plain = model.evaluate(data)
    model.transaction_weights = {"buy": 10}
    pd.testing.assert_series_equal(model.evaluate(data), plain)
    assert plain["perplexity.text"] < plain["perplexity.view"] < plain["perplexity.basket"]


def test_held_out_perplexity_prefers_the_planted_number_of_topics():
    counts = planted_counts(1, containers=600)[0]
    train, test = ta.Collection.from_counts(counts[:500]), ta.Collection.from_counts(counts[500:])
    two, five = (ta.MasterModel(num_topics=topics).fit(train) for topics in (2, 5))
    assert five.perplexity(test) < five.perplexity(test, held_out=True)
    assert five.perplexity(test, held_out=True) < two.perplexity(test, held_out=True)


def test_fit_starts_afresh_and_the_others_go_on(texts):
    model = ta.MasterModel(num_topics=4)
    assert_frame_equal(
        model.fit_offline(texts, 2).fit_offline(texts, 1).get_phi(),
        ta.MasterModel(num_topics=4).fit_offline(texts, 3).get_phi(),
    )
    assert_frame_equal(
        model.fit(texts).get_phi(), ta.MasterModel(num_topics=4).fit(texts).get_phi()
    )


def test_partial_fit_learns_new_vertices_and_types_and_keeps_the_counts(data):
    model = ta.MasterModel(num_topics=3).fit_offline(words("a b b", "b c"), 5)
    old = model.get_counts()
    model.partial_fit(words("c d d d d")).partial_fit(data)
    counts = model.get_counts("word", "default")
    assert_frame_equal(counts.loc[["a", "b"]], old.loc[["a", "b"]])
    assert counts.loc["d"].sum() >= 4
    assert model.evaluate(data)["perplexity.unknown_share"] == 0


def test_set_phi_matches_by_name_normalises_and_refuses_bad_values(texts):
    model = ta.MasterModel(num_topics=3).fit_offline(texts, 2)
    phi, theta = model.get_phi(), model.transform(texts)
    assert_frame_equal(model.set_phi(phi).get_phi(), phi, check_exact=True)
    model.set_phi(5 * phi.iloc[::-1, ::-1])
    assert_allclose(model.transform(texts), theta, atol=1e-5)
    for bad, message in [
        (-phi, "not negative"),
        (phi.iloc[:, :2], "missing"),
        (0 * phi, "positive"),
    ]:
        with pytest.raises(ValueError, match=message):
            model.set_phi(bad)


def test_top_vertices_rank_by_probability_or_lift(texts):
    model = ta.MasterModel(num_topics=3).fit_offline(texts, 5)
    phi = model.get_phi()
    lift = phi.div(phi @ model.topic_sizes, axis=0)
    top = model.top_vertices(4).query("topic == 'topic_1'")
    assert list(top["vertex"]) == list(phi["topic_1"].nlargest(4).index)
    top = model.top_vertices(4, relevance=0).query("topic == 'topic_1'")
    assert_allclose(top["lift"], lift["topic_1"].nlargest(4), rtol=1e-5)


@pytest.mark.parametrize("method", ["fit_online", "partial_fit"])
def test_a_vertex_that_comes_late_is_still_learnt(method):
    counts = np.tile([5000, 3000, 0], (300, 1))
    counts[0, 2] = counts[280:, 2] = 4000
    data = ta.Collection.from_counts(counts, batch_containers=1)
    options = {"decay": 0.5} if method == "partial_fit" else {"kappa": 0.1}
    model = getattr(ta.MasterModel(num_topics=1), method)(data, **options)
    assert model.get_phi().loc[2, "topic_0"] == pytest.approx(1 / 3, abs=0.01)


def test_an_empty_column_is_unknown_until_a_fit_meets_it():
    train, test = (ta.Collection.from_counts(rows) for rows in ([[3, 0, 1]], [[3, 4, 1]]))
    model = pickle.loads(pickle.dumps(ta.MasterModel(num_topics=1).fit_offline(train, 2)))
    assert model.evaluate(test)["perplexity.unknown_share"] == 0.5
    assert model.perplexity(test) == pytest.approx(model.perplexity(train))
    assert_allclose(model.fit_offline(test, 1).get_phi()["topic_0"], [3 / 8, 4 / 8, 1 / 8])


@pytest.mark.parametrize("method", ["fit", "fit_offline"])
def test_a_fit_that_fails_at_once_leaves_the_earlier_model(texts, method):
    model = ta.MasterModel(num_topics=3).fit(texts, max_passes=4)
    before = model._core.to_bytes()
    model.regularizers = [SmoothSparsePhi(tau=-1e6)]
    with pytest.raises(ta.FitError):
        getattr(model, method)(texts)
    model.regularizers = []
    assert hash(model._core.to_bytes()) == hash(before)


def test_setting_phi_back_changes_nothing(texts):
    model = ta.MasterModel(topic_names=["a", "b"]).fit(texts, max_passes=4)
    theta = model.transform(texts)
    model.num_topics = 2
    assert_frame_equal(model.set_phi(model.get_phi()).transform(texts), theta)


def test_the_logarithm_stands_in_for_a_perplexity_that_overflows():
    data = to_collection([[("basket", [("product", f"p{i}") for i in range(200)], 1)]])
    model = ta.MasterModel(num_topics=1).fit_offline(data, 1)
    with pytest.warns(UserWarning, match="perplexity.log"):
        assert model.evaluate(data)["perplexity.log"] == pytest.approx(200 * np.log(200), rel=1e-5)


def test_a_batch_without_a_type_leaves_no_gap_in_the_history():
    both = [("a", [("word", "x")], 1), ("b", [("word", "x")], 1), ("b", [("word", "y")], 1)]
    data = to_collection([both, both[:1], both], batch_containers=1)
    assert np.isfinite(ta.MasterModel(num_topics=2).fit_online(data).history.to_numpy()).all()
