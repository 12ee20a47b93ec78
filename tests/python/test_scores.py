"""The scores against their definitions, BigARTM's numbers and SciPy."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import linear_sum_assignment

import transartm as ta
from reference import bigartm_cases as cases
from reference.hypergraph import planted_counts, random_hypergraph, to_collection
from transartm import scores
from transartm.regularizers import SmoothSparsePhi, SmoothSparseTheta


def model_of(phi, words=None):
    phi = pd.DataFrame(np.array(phi, dtype=float), index=words)
    return ta.MasterModel(phi.shape[1]).set_phi(phi)


@pytest.fixture(scope="module")
def planted():
    counts, _ = planted_counts(0)
    return ta.Collection.from_counts(counts[:300]), ta.Collection.from_counts(counts[300:])


@pytest.mark.filterwarnings("ignore:sparsing has emptied")
def test_scores_match_bigartm_at_every_update():
    case = cases.load_case("scores_all")
    model = cases.starting_model(case, [SmoothSparsePhi(tau=-1.5), SmoothSparseTheta(tau=-2.5)])
    kernel = scores.TopicKernel(modalities="text", threshold=0.4)
    mass = scores.TopicMass(modalities="text", topics=["t1", "t2", "t3", "t4"])
    sparsities = scores.PhiSparsity(modalities="text"), scores.ThetaSparsity()
    model.scores = [kernel, mass, *sparsities]
    for update in range(6):
        row = model.fit_offline(cases.collection("train"), 1).history.iloc[-1]
        recorded = {name: values[update] for name, values in case["scores"].items()}
        table = model.topic_scores(scores=[kernel])
        for field in "size", "purity", "contrast":
            expected = recorded["kernel"][f"kernel_{field}"]
            assert_allclose(table[f"kernel.{field}"], expected, rtol=1e-4)
            assert_allclose(row[f"kernel.{field}"], np.mean(expected), rtol=1e-4)
        table, expected = model.topic_scores(scores=[mass]), recorded["topic_mass"]
        assert_allclose(table["topic_mass"], expected["topic_ratio"], rtol=1e-4)
        assert_allclose(table["topic_mass.count"], expected["topic_mass"], rtol=1e-4)
        assert_allclose(row["topic_mass"], expected["value"], rtol=1e-4)
        assert_allclose(row["phi_sparsity"], recorded["sparsity_phi"]["value"], rtol=1e-4)
        assert_allclose(row["theta_sparsity"], recorded["sparsity_theta"]["value"], rtol=1e-4)
        assert model.top_vertices(6, "text")["vertex"].tolist() == recorded["top_tokens"]["token"]


def test_background_share_counts_the_vertices_that_all_topics_use():
    model = model_of([[6, 6], [4, 0], [0, 3], [0, 1]])
    found = model.evaluate(ta.Collection.from_counts([[1]]), [scores.BackgroundShare()])
    assert found.to_dict() == pytest.approx(
        {"background_share": 0.25, "background_share.weight": 0.6}
    )


def test_diversity_is_the_share_of_distinct_top_vertices_and_empty_topics_are_counted():
    model = model_of([[5, 5, 0, 0], [4, 0, 0, 0], [0, 4, 0, 0], [1, 1, 5, 0], [0, 0, 4, 0]])
    score = scores.Diversity(n=2)
    table = model.topic_scores(scores=[score])
    assert table["diversity"].to_dict() == {"topic_0": 0.75, "topic_1": 0.75, "topic_2": 1}
    found = model.evaluate(ta.Collection.from_counts([[1]]), [score])
    assert found.to_dict() == pytest.approx({"diversity": 5 / 6, "diversity.empty_topics": 1})


@pytest.mark.parametrize("joint", [False, True])
def test_class_precision_hides_the_labels(joint):
    def container(word, label):
        vertices = [("word", word), *([("label", label)] if label else [])]
        if joint:
            return [("post", vertices, 1)]
        return [("post", [vertex], 1 + 99 * (vertex[0] == "label")) for vertex in vertices]

    model = ta.MasterModel(2)
    model.set_phi(pd.DataFrame([[9, 1], [1, 9]], ["goal", "vote"]), "word", "post")
    model.set_phi(pd.DataFrame([[1, 0], [0, 1]], ["sport", "politics"]), "label", "post")
    pairs = [("goal", "sport"), ("vote", "politics"), ("vote", "sport"), ("goal", "new")]
    data = to_collection([container(*pair) for pair in [*pairs, ("goal", None)]])
    score = scores.ClassPrecision(modalities="label")
    assert model.evaluate(data, [score]).tolist() == [0.5, 4]
    with pytest.raises(ValueError, match="no container has a label"):
        model.evaluate(to_collection([container("goal", None)]), [score])


def test_perplexity_has_a_field_for_each_type_and_for_each_modality_of_single_vertices():
    data = to_collection(random_hypergraph(0))
    model = ta.MasterModel(3).fit_offline(data, 2)
    found = model.evaluate(data, held_out=True)
    for field, scope in {
        "view": {"transaction_types": "view"},
        "text/tag": {"modalities": "tag"},
        "text/word": {"modalities": "word"},
    }.items():
        alone = model.evaluate(data, [scores.Perplexity(**scope)], held_out=True)
        assert found[f"perplexity.{field}"] == alone["perplexity"]
    assert not found.index.str.contains("product").any()


@pytest.mark.parametrize("method", ["fit", "fit_offline", "fit_online", "asynchronous"])
def test_a_validation_collection_is_scored_in_the_history_and_changes_nothing(method):
    counts, _ = planted_counts(1)
    train = ta.Collection.from_counts(counts[:300], batch_containers=100)
    validation = ta.Collection.from_counts(counts[300:])

    def fitted(**options):
        model = ta.MasterModel(5, num_threads=2, scores=[scores.Npmi(), scores.Diversity()])
        if method == "asynchronous":
            return model.fit_online(train, True, **options)
        return getattr(model, method)(train, **options)

    model, plain = fitted(validation=validation), fitted()
    assert model.get_phi().equals(plain.get_phi())
    last = model.history.iloc[-1]
    assert last["validation.perplexity"] == model.perplexity(validation, held_out=True)
    assert last["validation.npmi"] == model.evaluate(validation)["npmi"]
    assert plain.history["npmi"].iloc[-1] == pytest.approx(plain.coherence(train).mean())
    assert not {"npmi", "validation.diversity"} & set(model.history)
    assert model.history["perplexity"].equals(plain.history["perplexity"])


def test_a_validation_collection_with_nothing_known_leaves_the_model_as_it_was(planted):
    model = ta.MasterModel(3).fit_offline(planted[0], 2)
    with pytest.raises(ValueError, match="validation: no vertex"):
        model.fit(planted[0], validation=ta.Collection.from_texts(["tea"]))
    assert len(model.history) == 2


def test_every_score_works_on_transactions_and_survives_saving():
    data = to_collection(random_hypergraph(2))
    chosen = (
        scores.Perplexity(),
        scores.Npmi(n=5, relevance=0.5),
        scores.UMass(n=4, modalities="store"),
        scores.Diversity(n=3, transaction_types="text"),
        scores.TopicKernel(threshold=0.4, name="core"),
        scores.TopicMass(topics="topic_1"),
        scores.BackgroundShare(threshold=0.2),
        scores.ClassPrecision(modalities="store"),
    )
    model = ta.MasterModel(4, scores=chosen).fit_offline(data, 3)
    assert {"npmi.buy/product", "npmi.week", "diversity.tag", "core.tag.size"} <= set(model.history)
    assert np.isfinite(model.history).all(axis=None)
    copy = pickle.loads(pickle.dumps(model))
    assert copy.fit_offline(data, 1).history.equals(model.fit_offline(data, 1).history)


def test_the_history_does_not_grow_with_the_topics(planted):
    def width(topics):
        chosen = [scores.Npmi(), scores.TopicKernel(), scores.TopicMass()]
        return ta.MasterModel(topics, scores=chosen).fit_offline(planted[0], 1).history.shape[1]

    assert width(2) == width(60) < 20


@pytest.mark.parametrize("sizes", [(12, 12), (7, 15), (15, 7)])
def test_matching_finds_the_largest_overlap(sizes):
    rng = np.random.default_rng(sum(sizes))
    for _ in range(10):
        one, other = (model_of(rng.random((30, size))) for size in sizes)
        lists = [m.top_vertices(8).groupby("topic")["vertex"].agg(set) for m in (one, other)]
        overlaps = np.array([[len(a & b) / 8 for b in lists[1]] for a in lists[0]])
        found = one.match_topics(other, 8)
        assert len(found) == found["match"].nunique() == min(sizes)
        best = overlaps[linear_sum_assignment(overlaps, maximize=True)]
        assert found["overlap"].sum() == best.sum()
        for topic, (match, overlap) in found.iterrows():
            assert len(lists[0][topic] & lists[1][match]) == 8 * overlap


def test_planted_topics_are_more_stable_than_too_many(planted):
    def stability(topics):
        first, *others = (ta.MasterModel(topics, s).fit_offline(planted[0], 40) for s in range(3))
        return first.stability(others).mean()

    assert stability(5) > 0.8 > stability(20)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: scores.Npmi(n=1), "npmi: n"),
        (lambda: scores.UMass(window=1), "window"),
        (lambda: scores.Diversity(relevance=2), "relevance"),
        (lambda: scores.TopicKernel(threshold=0), "threshold"),
        (lambda: scores.BackgroundShare(topics="topic_0"), "TopicMass"),
        (lambda: scores.ClassPrecision(), "modality of the labels"),
        (lambda: model_of([[1]]).topic_scores(scores=[scores.Npmi()]), "needs a collection"),
        (lambda: model_of([[1]]).topic_scores(scores=[scores.Perplexity()]), "use evaluate"),
        (lambda: model_of([[1]]).stability([]), "one other model"),
    ],
)
def test_bad_settings_are_named(make, message):
    with pytest.raises(ValueError, match=message):
        make()
