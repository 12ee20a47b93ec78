"""Predicting labels, missing vertices and targets."""

import copy
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import transartm as ta
from reference.hypergraph import random_hypergraph, to_collection
from reference.numpy_em import norm
from transartm.regularizers import Regression, SeedContainers


@pytest.fixture(scope="module")
def classifier():
    texts, labels = ["goal match team", "vote law party"] * 10, ["sport", "politics"] * 10
    return ta.MasterModel(2).fit(ta.Collection.from_texts(texts, modalities={"label": labels}))


def test_a_label_is_predicted_from_words(classifier):
    predicted = classifier.predict(ta.Collection.from_texts(["goal", "vote"], ["x", "y"]), "label")
    assert predicted.idxmax(axis=1).to_dict() == {"x": "sport", "y": "politics"}
    assert_allclose(predicted.sum(axis=1), 1, atol=1e-6)


@pytest.mark.parametrize("n", [0, 3, 1000])
def test_predict_top_is_the_head_of_each_row_of_predict(n):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.integers(0, [37, 50, 3], (900, 3)), columns=["home", "item", "store"])
    names = {"item": {item: f"Item {item}" for item in range(50)}}
    data = ta.Collection.from_table(rows, "home", ["item", "store"], display_names=names)
    model = ta.MasterModel(4).fit(data)
    whole = model.predict(data, "item", given={"store": 1})
    top = model.predict_top(data, n, "item", given={"store": 1})
    order = np.argsort(-whole.to_numpy(), axis=1, kind="stable")[:, :n]
    assert top.index.equals(whole.index.repeat(min(n, 50)))
    assert top["rank"].tolist() == list(range(1, min(n, 50) + 1)) * 37
    assert_array_equal(top.vertex, whole.columns.to_numpy()[order].ravel())
    assert_array_equal(top.probability, np.take_along_axis(whole.to_numpy(), order, 1).ravel())
    assert top.name.tolist() == [f"Item {item}" for item in top.vertex]


def test_labels_in_the_data_do_not_leak(classifier):
    labelled = ta.Collection.from_texts(["goal"], modalities={"label": ["politics"]})
    blind = classifier.predict(ta.Collection.from_texts(["goal"]), "label")
    assert_array_equal(classifier.predict(labelled, "label"), blind)
    assert classifier.predict(labelled, "label", use_labels=True)["politics"][0] > 0.3
    assert not classifier.modality_weights


@pytest.mark.parametrize("fit", ["fit", "fit_offline"])
def test_the_classifier_recipe_is_sure_of_short_clear_texts(fit):
    rng = np.random.default_rng(0)
    labels = rng.integers(3, size=300)
    texts = [["the", *(f"w{label}{i}" for i in rng.integers(5, size=4))] for label in labels]
    data = ta.Collection.from_texts(texts, modalities={"label": labels})
    model = getattr(ta.MasterModel(**ta.regularizers.classifier("label", labels)), fit)(data)
    owners = {f"{label}_{i}": label for label in range(3) for i in range(3)}
    assert model.get_phi("label").idxmax().to_dict() == owners
    predicted = model.predict(ta.Collection.from_texts(["w00 the", "w14", "w22 w23"]), "label")
    assert (np.diag(predicted[[0, 1, 2]]) > 0.8).all()


def test_a_missing_vertex_is_predicted_from_the_rest_of_its_transaction():
    data = to_collection(random_hypergraph(0, 20, {"buy": [["product", "store", "week"]]}))
    model = ta.MasterModel(5).fit_offline(data, 3)
    stores = [f"v{d % 12}" for d in range(20)]
    topics = model.transform(data).to_numpy() * model.get_phi("week").loc["v3"].to_numpy()
    expected = topics * model.get_phi("store").loc[stores].to_numpy() @ model.get_phi("product").T
    predicted = model.predict(data, "product", given={"store": stores, "week": "v3"})
    assert list(predicted.columns) == list(expected.columns)
    assert_allclose(predicted, norm(expected.to_numpy(), 1), atol=1e-6)

    with pytest.warns(UserWarning, match="does not know the week 'new'"):
        partly_known = model.predict(data, "product", given={"week": "new"})
    assert_array_equal(partly_known, model.predict(data, "product"))
    with pytest.raises(ValueError, match="one for each of the 20 containers"):
        model.predict(data, "product", given={"store": ["v1", "v2"]})
    with pytest.raises(ValueError, match="unknown modality 'stor'"):
        model.predict(data, "product", given={"stor": "v1"})


def test_given_vertices_are_matched_by_their_text():
    stores = [2**60, 2**60 + 1]
    rows = pd.DataFrame({"home": [1, 1, 2, 2] * 9, "item": [*"abab"] * 9, "store": stores * 18})
    data = ta.Collection.from_table(rows, "home", ["item", "store"])
    model = ta.MasterModel(2).fit_offline(data, 50)
    by_text = pd.Series(stores, pd.Index(["2", "1"], name="home"))
    assert model.predict(data, "item", given={"store": by_text}).idxmax(axis=1).tolist() == [*"ba"]
    assert model.predict(data, "item", given={"store": [stores[1], None]})["b"][1] > 0.9


def test_given_numbers_and_dates_go_into_the_buckets_of_the_table():
    days = pd.to_datetime(["2024-01-09", "2024-05-20"])
    rows = pd.DataFrame({"home": 1, "item": [*"ab"], "cost": [1.5, 9.0], "day": days})
    buckets = {"quantiles": {"cost": [5]}, "dates": {"day": "month"}}
    columns = ["item", "cost", "day"]
    data = ta.Collection.from_table(rows, "home", columns, modalities={"cost": "price"}, **buckets)
    model = ta.MasterModel(2).fit_offline(data, 50)
    for given in (
        {"price": [5, 7.25]},
        {"price": ["(-inf, 5]", "6"]},
        {"day": days + pd.Timedelta("30h")},
    ):
        queries = pd.DataFrame({"home": 1, **given})
        assert model.predict(data, "item", given=queries).idxmax(axis=1).tolist() == [*"ab"]


def reviews(seed, count=300):
    """Counts whose large topics say nothing of the target, which two small ones decide."""
    rng = np.random.default_rng(seed)
    mood = rng.uniform(size=count)
    theta = np.c_[0.85 * rng.dirichlet(np.full(4, 0.3), count), 0.15 * mood, 0.15 * (1 - mood)]
    return rng.multinomial(200, np.repeat(theta, 5, axis=1) / 5), pd.Series(1000 + 10 * mood)


def explained(model, seed=1):
    counts, targets = reviews(seed)
    errors = model.predict_target(ta.Collection.from_counts(counts)) - targets
    return 1 - (errors**2).mean() / targets.var()


COUNTS, TARGETS = reviews(0)
DATA = ta.Collection.from_counts(COUNTS, batch_containers=50)


def regression(strength=1, num_topics=5, **settings):
    return ta.MasterModel(
        num_topics, regularizers=[Regression(strength=strength, targets=TARGETS, **settings)]
    )


def test_the_weights_are_those_of_ridge_regression_on_theta():
    model = regression(ridge=2).fit_offline(DATA, 5)
    theta = model.transform(DATA).to_numpy(float)
    centred = theta - theta.mean(0)
    slopes = np.linalg.solve(centred.T @ centred + 2 * np.eye(5), centred.T @ TARGETS)
    assert_allclose(model.predict_target(DATA), TARGETS.mean() + centred @ slopes, atol=1e-3)
    assert_allclose(theta @ model.target_weights(), model.predict_target(DATA), atol=1e-3)


def test_targets_bend_the_topics_and_the_weights_survive_saving():
    model = regression(num_topics=4).fit(DATA)
    assert explained(model) > explained(regression(0, num_topics=4).fit(DATA)) + 0.3
    assert explained(pickle.loads(pickle.dumps(model))) == explained(model)


def test_partial_fit_remembers_the_targets_of_earlier_batches():
    model = regression().fit_offline(DATA, 30)
    before = explained(model)
    few = ta.Collection.from_counts(COUNTS[:2], ids=["new", "newer"])
    model.regularizers = [Regression(strength=1, targets={"new": TARGETS[0], "newer": TARGETS[1]})]
    assert explained(model.partial_fit(few)) == pytest.approx(before, abs=0.02)


@pytest.mark.parametrize(
    "regularizer",
    [
        Regression(strength=1, targets=TARGETS),
        SeedContainers(strength=1, seeds={"topic_0": [0, 1]}),
    ],
    ids=lambda each: each.kind,
)
def test_training_knowledge_never_reaches_new_containers_with_the_same_ids(regularizer):
    model = ta.MasterModel(5, regularizers=[regularizer]).fit_offline(DATA, 5)
    plain = copy.copy(model)
    plain.regularizers = []
    new = ta.Collection.from_counts(reviews(1)[0])
    assert_array_equal(model.transform(new), plain.transform(new))
    assert model.perplexity(new) == plain.perplexity(new)

    for go_on in (
        model.partial_fit,
        model.fit_online,
        pickle.loads(pickle.dumps(model)).partial_fit,
    ):
        with pytest.raises(ValueError, match="numbers its own from 0 too"):
            go_on(new)
    model.fit_offline(ta.Collection.from_counts(COUNTS), 1)
    model.partial_fit(ta.Collection.from_counts(reviews(1)[0], ids=range(300, 600)))


def test_several_targets_go_by_name():
    both = [Regression(strength=0.1, targets=sign * TARGETS, name=str(sign)) for sign in (1, -1)]
    model = ta.MasterModel(5, regularizers=both).fit_offline(DATA, 3)
    assert_allclose(model.predict_target(DATA, "1"), -model.predict_target(DATA, "-1"))
    with pytest.raises(ValueError, match="name must choose one of"):
        model.predict_target(DATA)
    with pytest.raises(ValueError, match="give one a name"):
        ta.MasterModel(5, regularizers=[both[0]] * 2).fit_offline(DATA, 1)


def test_a_target_needs_a_fitted_regression():
    model = ta.MasterModel(5).fit_offline(DATA, 1)
    with pytest.raises(ValueError, match="no Regression"):
        model.predict_target(DATA)
    model.regularizers = regression().regularizers
    with pytest.raises(ta.NotFittedError, match="fit the model with it"):
        model.predict_target(DATA)
