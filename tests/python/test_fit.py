"""The default estimator."""

import numpy as np
import pandas as pd
import pytest

import transartm as ta
from reference.hypergraph import planted_counts, random_hypergraph, to_collection
from transartm.regularizers import SmoothSparsePhi, SmoothSparseTheta


def best_cosines(planted, model):
    """For each planted topic, its cosine with the nearest fitted one."""
    fitted = model.get_phi().to_numpy()
    unit = [phi / np.linalg.norm(phi, axis=0) for phi in (planted, fitted)]
    return (unit[0].T @ unit[1]).max(1)


def split(counts):
    cut = len(counts) * 4 // 5
    return ta.Collection.from_counts(counts[:cut]), ta.Collection.from_counts(counts[cut:])


def best_of_plain_em(train, test, **settings):
    model = ta.MasterModel(**settings)
    return min(model.fit_offline(train, 1).perplexity(test, held_out=True) for _ in range(15))


@pytest.mark.usefixtures("every_instruction_set")
@pytest.mark.parametrize(("topics", "length"), [(20, 60), (8, 6)])
def test_every_planted_topic_is_found_once(topics, length):
    counts, phi = planted_counts(topics, topics, 600, 100_000 // length // 2, length, mixing=0.05)
    model = ta.MasterModel(num_topics=topics).fit(ta.Collection.from_counts(counts))
    assert best_cosines(phi, model).min() > 0.95


@pytest.mark.parametrize("max_passes", [None, 20])
def test_dense_counts_over_few_vertices_are_fitted_as_well_as_by_plain_em(max_passes):
    random = np.random.default_rng(0)
    phi = random.dirichlet(np.full(50, 0.2), 10)
    counts = random.multinomial(1000, random.dirichlet(np.full(10, 0.3), 1000) @ phi)
    data = ta.Collection.from_counts(counts)
    model = ta.MasterModel(num_topics=10).fit(data, max_passes=max_passes)
    plain = ta.MasterModel(num_topics=10).fit_offline(data, max_passes or 100)
    assert model.perplexity(data) < 1.003 * plain.perplexity(data)
    assert max_passes or best_cosines(phi.T, model).min() > 0.95


def test_input_sorted_by_topic_does_no_harm():
    counts, phi = planted_counts(1, 10, 400, 1000, mixing=0.02)
    order = np.argsort((counts @ phi).argmax(1))
    data = ta.Collection.from_counts(counts[order], batch_containers=100)
    assert best_cosines(phi, ta.MasterModel(num_topics=10).fit(data)).min() > 0.95


@pytest.mark.parametrize("scale", [1e-4, 0.37, 50])
def test_the_scale_of_the_weights_does_not_matter(scale):
    counts, phi = planted_counts(2)
    model = ta.MasterModel(num_topics=5).fit(ta.Collection.from_counts(counts * scale))
    assert best_cosines(phi, model).min() > 0.98
    totals = model.get_counts().sum(axis=1)
    np.testing.assert_allclose(totals, counts.sum(0) * scale, rtol=1e-3)


def test_the_prior_of_theta_is_learnt():
    def learnt(mixing):
        data = ta.Collection.from_counts(planted_counts(3, mixing=mixing)[0])
        return ta.MasterModel(num_topics=5).fit(data)._core.state.theta_prior[0]

    assert learnt(0.1) == pytest.approx(0.1, rel=0.5)
    assert learnt(0.6) == pytest.approx(0.6, rel=0.5)


@pytest.mark.parametrize("length", [2, 3, 8])
def test_held_out_transactions_beat_plain_em_at_its_best_pass(length):
    rng = np.random.default_rng(length)
    phi = rng.dirichlet(np.full(300, 0.05), (length, 6))
    topics = np.concatenate([rng.choice(6, 15, p=p) for p in rng.dirichlet([0.2] * 6, 400)])
    columns = {
        f"m{i}": (phi[i].cumsum(1)[topics] < rng.random((6000, 1))).sum(1) for i in range(length)
    }
    table = pd.DataFrame({"who": np.arange(6000) // 15, **columns})
    train, test = (
        ta.Collection.from_table(part, "who", {"act": list(columns)})
        for part in (table[:4800], table[4800:])
    )
    fitted = ta.MasterModel(num_topics=6).fit(train).perplexity(test, held_out=True)
    assert fitted < best_of_plain_em(train, test, num_topics=6)


@pytest.mark.usefixtures("every_instruction_set")
def test_sparse_sweeps_over_many_topics_are_as_good_as_dense_ones():
    train, test = split(planted_counts(4, 40, 500, 700, 40, mixing=0.03)[0])
    sparse, threaded = (
        ta.MasterModel(num_topics=400, num_threads=threads).fit(train, max_passes=30)
        for threads in (1, 3)
    )
    assert sparse.get_phi().equals(threaded.get_phi())
    # A regularizer of Phi makes the sweeps dense, even one that adds nothing.
    dense = ta.MasterModel(num_topics=400, regularizers=[SmoothSparsePhi(tau=0)])
    expected = dense.fit(train, max_passes=30).perplexity(test, held_out=True)
    assert sparse.perplexity(test, held_out=True) < 1.05 * expected
    assert sparse.perplexity(test, held_out=True) < 0.6 * best_of_plain_em(
        train, test, num_topics=1
    )


def test_sparse_words_beside_transactions_keep_every_count():
    shapes = {"text": [["word"], ["tag"]], "buy": [["product", "store"], ["product"] * 5]}
    containers = random_hypergraph(5, 60, shapes, vocabulary=40)
    model = ta.MasterModel(num_topics=400).fit(to_collection(containers), max_passes=30)
    for kind, modality in model.blocks:
        edges = [edge for edges in containers for edge in edges if edge[0] == kind]
        total = sum(n for _, vertices, n in edges for each, _ in vertices if each == modality)
        assert model.get_counts(modality, kind).to_numpy().sum() == pytest.approx(total, rel=1e-4)


def test_sparsing_overrides_the_priors():
    data = ta.Collection.from_counts(planted_counts(6)[0])
    plain = ta.MasterModel(num_topics=5).fit(data)
    sparsing = [SmoothSparsePhi(tau=-0.005), SmoothSparseTheta(tau=-0.02)]
    sparse = ta.MasterModel(num_topics=5, regularizers=sparsing).fit(data)
    for result in (lambda model: model.get_phi(), lambda model: model.transform(data)):
        assert (result(plain) == 0).mean(axis=None) == 0
        assert (result(sparse) == 0).mean(axis=None) > 0.25


def test_the_last_row_of_the_history_describes_the_result():
    data = ta.Collection.from_counts(planted_counts(7, containers=6000)[0])
    model = ta.MasterModel(num_topics=5).fit(data, max_passes=4)
    assert list(model.history.index) == list(model.history["inferred_with"]) == [1, 2, 3, 4]
    assert model.history["perplexity"].iloc[-1] == model.perplexity(data)


def test_plain_em_after_fit_adds_nothing():
    data = ta.Collection.from_counts(planted_counts(8)[0])
    model = ta.MasterModel(num_topics=5).fit(data)
    plain = ta.MasterModel(num_topics=5).set_phi(model.get_phi())
    assert model.fit_offline(data, 1).get_phi().equals(plain.fit_offline(data, 1).get_phi())


@pytest.mark.parametrize("counts", [[[1]], [[0, 0], [2, 0]], [[1] * 20_000], np.eye(40)])
@pytest.mark.parametrize("topics", [1, 2, 30])
def test_tiny_and_odd_collections_give_proper_distributions(counts, topics):
    data = ta.Collection.from_counts(counts)
    model = ta.MasterModel(num_topics=topics).fit(data)
    np.testing.assert_allclose(model.get_phi().astype(float).sum(), 1, rtol=1e-5)
    np.testing.assert_allclose(model.transform(data).sum(axis=1), 1, rtol=1e-4)


def test_a_transaction_of_no_weight_among_words_changes_little():
    counts = planted_counts(9)[0]
    texts = [[("default", [("word", f"w{w}")], row[w]) for w in row.nonzero()[0]] for row in counts]
    plain = to_collection(texts)
    texts[0].insert(0, ("default", [("word", "w1"), ("word", "w2")], 1e-60))
    one, other = (ta.MasterModel(num_topics=5).fit(data) for data in (plain, to_collection(texts)))
    assert other.perplexity(plain) == pytest.approx(one.perplexity(plain), rel=0.01)
