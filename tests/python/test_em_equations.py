"""The engine against the equations in NumPy, on seeded random hypergraphs."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import transartm as ta
from reference.hypergraph import planted_counts, random_hypergraph, to_collection
from reference.numpy_em import NumpyEm, norm
from transartm.regularizers import Decorrelate, SmoothSparsePhi, SmoothSparseTheta

WEIGHTS = {"transaction_weights": {"buy": 2.5, "view": 0.3}, "modality_weights": {"tag": 4}}


def start(containers, batch_containers=7, **settings):
    data = to_collection(containers, batch_containers=batch_containers)
    return ta.MasterModel(**settings).initialize(data), data


def assert_same(model, expected, tolerance=2e-5):
    for kind, modality in model.blocks:
        counts = expected.counts[kind, modality]
        assert_allclose(model.get_phi(modality, kind), expected.phi[kind, modality], atol=tolerance)
        assert_allclose(model.get_counts(modality, kind), counts, atol=tolerance * counts.max())


@pytest.mark.usefixtures("every_instruction_set")
@pytest.mark.parametrize("topics", [1, 3, 16, 21, 37, 50, 131])
def test_offline_em(topics):
    containers = random_hypergraph(topics, num_containers=12)
    model, data = start(containers, num_topics=topics, num_document_passes=4, **WEIGHTS)
    expected = NumpyEm(model)
    model.fit_offline(data, 2)
    expected.fit_offline(containers, 2)
    assert_same(model, expected)
    assert_allclose(model.transform(data), expected.transform(containers), atol=5e-5)
    assert np.log(model.perplexity(data)) == pytest.approx(
        expected.log_perplexity(containers), 1e-5
    )


@pytest.mark.parametrize("shared_phi", [False, True])
@pytest.mark.parametrize("asynchronous", [False, True])
def test_online_em(asynchronous, shared_phi):
    containers = random_hypergraph(1, num_containers=28)
    model, data = start(containers, num_topics=5, shared_phi=shared_phi, **WEIGHTS)
    expected = NumpyEm(model)
    model.fit_online(data, asynchronous, tau0=2, kappa=0.6)
    expected.fit_online([containers[i : i + 7] for i in range(0, 28, 7)], 2, 0.6, asynchronous)
    assert_same(model, expected)
    assert list(model.history["inferred_with"]) == ([0, 0, 1, 2] if asynchronous else [0, 1, 2, 3])


@pytest.mark.usefixtures("every_instruction_set")
def test_absolute_and_relative_regularizers():
    containers = random_hypergraph(2)
    regularizers = [
        SmoothSparsePhi(tau=0.2, topics="topic_0"),
        SmoothSparsePhi(strength=-0.1, modalities="store", transaction_types="buy"),
        Decorrelate(tau=3.0),
        SmoothSparseTheta(strength=0.05, topics=["topic_1", "topic_2"]),
    ]
    model, data = start(containers, num_topics=4, regularizers=regularizers)

    def r_phi(block, phi, counts):
        sparsing = -0.1 * counts.mean(0) if block == ("buy", "store") else 0
        return np.array([0.2, 0, 0, 0]) + sparsing - 3 * phi * (phi.sum(1, keepdims=True) - phi)

    expected = NumpyEm(model, r_phi, lambda _, n_td: 0.05 * n_td.sum() * np.array([0, 0.5, 0.5, 0]))
    model.fit_offline(data, 2)
    expected.fit_offline(containers, 2)
    assert_same(model, expected)


@pytest.mark.usefixtures("every_instruction_set")
def test_transactions_of_500_vertices():
    shapes = {"basket": [["product"] * 500, ["product"] * 35], "buy": [["product", "store"]]}
    containers = random_hypergraph(3, 6, shapes, most_edges=6, vocabulary=900)
    model, data = start(containers, num_topics=19, num_document_passes=3)
    expected = NumpyEm(model)
    assert_allclose(model.transform(data), expected.transform(containers), atol=1e-4)
    model.fit_offline(data, 1)
    expected.fit_offline(containers, 1)
    counts = expected.counts["basket", "product"]
    assert_allclose(model.get_counts("product", "basket"), counts, atol=1e-4 * counts.max())


def test_a_topic_that_trails_by_hundreds_of_orders_can_still_win_a_long_transaction():
    edge = ("default", [("word", "a")] * 100 + [("word", "b")] * 101, 1)
    model, data = start([[edge]], num_topics=2)
    model.set_phi(np.array([[1, 1e-6], [1e-6, 1]]))
    assert_allclose(model.transform(data), [[0, 1]], atol=1e-6)


@pytest.mark.parametrize("shapes", [{"text": [["word"]]}, {"buy": [["product", "store"]]}])
def test_a_container_that_all_threads_share(shapes):
    containers = random_hypergraph(5, 3, shapes, most_edges=2500, vocabulary=4000)
    assert max(map(len, containers)) > 1500  # long, at this number of topics
    model, data = start(containers, num_topics=1000, num_document_passes=2)
    expected = NumpyEm(model)
    model.fit_offline(data, 1)
    expected.fit_offline(containers, 1)
    assert_same(model, expected)


def test_unknown_vertices_are_summed_out():
    model, data = start(random_hypergraph(4), num_topics=6)
    model.fit_offline(data, 2)
    others = random_hypergraph(5, vocabulary=15)
    expected, new = NumpyEm(model), to_collection(others)
    assert_allclose(model.transform(new), expected.transform(others), atol=5e-5)
    assert np.log(model.perplexity(new)) == pytest.approx(expected.log_perplexity(others), 1e-5)
    for key, counts in expected.process_batch(others).items():
        assert_allclose(model.process_batch(new)[key], counts, atol=1e-4)

    edges = [edge for edges in others for edge in edges]
    unknown = sum(n for k, vs, n in edges if len(list(expected.known(k, vs))) < len(vs))
    share = unknown / sum(n for _, _, n in edges)
    assert model.evaluate(new)["perplexity.unknown_share"] == pytest.approx(share)


def test_likelihood_never_falls_once_the_inner_passes_converge():
    model, data = start(random_hypergraph(6), num_topics=4, theta_tolerance=1e-6)
    log_perplexity = np.log(model.fit_offline(data, 25).history["perplexity"].to_numpy())
    assert np.diff(log_perplexity).max() < 1e-5
    assert log_perplexity[-1] < log_perplexity[0] - 0.3


@pytest.mark.parametrize(("alpha", "beta", "weight"), [(0, 0, 1), (0.5, 0.1, 1), (0.5, 0.1, 3)])
def test_plsa_lda_and_multimodal_artm_are_special_cases(alpha, beta, weight):
    counts = planted_counts(0, topics=3, words=20, containers=30)[0] + 1
    modality = ["word"] * 15 + ["tag"] * 5
    containers = [
        [("default", [(modality[w], f"w{w}")], n) for w, n in enumerate(row)] for row in counts
    ]
    priors = [SmoothSparsePhi(tau=beta), SmoothSparseTheta(tau=alpha)]
    model, data = start(
        containers, num_topics=3, regularizers=priors, modality_weights={"tag": weight}
    )

    def stacked_phi():
        return np.concatenate([model.get_phi("word"), model.get_phi("tag")])

    phi, n_dw = stacked_phi().astype(float), counts * np.repeat([1, weight], [15, 5])
    for _ in range(3):
        theta = np.full((30, 3), 1 / 3)
        for _ in range(10):
            theta = norm(theta * (n_dw / (theta @ phi.T) @ phi) + alpha, 1)
        n_wt = phi * ((n_dw / (theta @ phi.T)).T @ theta) + beta
        phi = np.concatenate([norm(n_wt[:15]), norm(n_wt[15:])])
    model.fit_offline(data, 3)
    assert_allclose(stacked_phi(), phi, atol=1e-5)


def test_a_schedule_of_ones_own_equals_offline_em():
    model, data = start(random_hypergraph(7), num_topics=5)
    other = start(random_hypergraph(7), num_topics=5)[0].fit_offline(data, 1)
    parts = [model.process_batch(batch) for batch in data.batches()]
    model.update({key: sum(part[key] for part in parts) for key in model.blocks})
    assert_allclose(model.get_phi("week"), other.get_phi("week"), atol=1e-6)


def test_a_vertex_with_millions_of_occurrences_keeps_every_count():
    data = ta.Collection.from_counts(np.full((2_000_000, 1), 0.1, np.float32))
    model = ta.MasterModel(num_topics=2, num_document_passes=1).fit_offline(data, 1)
    assert model.get_counts().to_numpy().sum() == pytest.approx(200_000, rel=1e-3)
