"""Each regularizer's term against a numerical gradient of its R."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize

import transartm as ta
from reference.numpy_em import norm
from transartm import regularizers as reg

TOPICS = ["a", "b", "c", "d"]
SIZE = 7
WORDS = [f"w{i}" for i in range(SIZE)]
TEXT, TAGS, OTHER_TEXT = ("default", "word"), ("default", "tag"), ("other", "word")
RNG = np.random.default_rng(0)
PHI = {key: norm(RNG.uniform(0.2, 1, (SIZE, 4))) for key in (TEXT, TAGS, OTHER_TEXT)}
COUNTS = {key: RNG.uniform(20, 100, (SIZE, 4)) for key in PHI}
N = COUNTS[TEXT]
LINKS = [(0, 1, 2.0), (0, 4, 0.5), (2, 4, 1.0), (5, 1, 3.0)]
PAIRS = [(WORDS[u], WORDS[v], weight) for u, v, weight in LINKS]
BETA = np.arange(1.0, SIZE + 1)
BY_WORD = dict(zip(WORDS, BETA, strict=True))


def times_gradient(objective, x):
    """x * dR/dx, by central differences in ln x."""
    term = np.zeros_like(x)
    for index in np.ndindex(x.shape):
        step = np.zeros_like(x)
        step[index] = 1e-5
        term[index] = (objective(x * np.exp(step)) - objective(x * np.exp(-step))) / 2e-5
    return term


def updated(regularizer, phi=PHI):
    """A model after one M-step from this Phi with COUNTS."""
    model = ta.MasterModel(topic_names=TOPICS)
    for (kind, modality), block in phi.items():
        model.set_phi(pd.DataFrame(block, WORDS, TOPICS), modality, kind)
    model.regularizers = [regularizer]
    return model.update({key: pd.DataFrame(n, WORDS, TOPICS) for key, n in COUNTS.items()})


def assert_term(make, term, phi=PHI):
    tau = 10 / np.abs(term).max()
    actual = updated(make(tau), phi).get_phi("word", "default")
    assert np.abs(actual - norm(N)).max(axis=None) > 2e-3
    assert_allclose(actual, norm(N + tau * term), atol=2e-6)


def graph_squares(p, topics=slice(None)):
    return -sum(s * ((p[u] - p[v])[topics] ** 2).sum() for u, v, s in LINKS) / 2


def graph_kl(phi, topics=slice(None)):
    p, q = norm(phi * N.sum(0), 1), norm(N, 1)
    return sum(s * (q[v] * np.log(p[u]) + q[u] * np.log(p[v])).sum() for u, v, s in LINKS)


def time_by_share(phi):
    volumes = N.sum(1, keepdims=True)
    return -(np.minimum(volumes[1:], volumes[:-1]) * abs(np.diff(phi / volumes, axis=0))).sum()


def toward_relatives(counts):
    totals = N.sum(1, keepdims=True)
    target = totals * norm(counts + 0.1 * totals * norm(N.sum(0)), 1)
    return lambda phi: (target * np.log(phi)).sum()


FAMILY = np.array([0, 0, 0, 1, 1, 2, 3])
ALL_MASS = sum(n.sum(0) for n in COUNTS.values())
# The class, its settings, and R as a function of the block TEXT.
OF_PHI = {
    "smooth": (reg.SmoothSparsePhi, {"vertex_weights": BY_WORD}, lambda x: BETA @ np.log(x).sum(1)),
    "by frequency": (
        reg.SmoothSparsePhi,
        {"frequency_power": 2},
        lambda x: norm(N.sum(1)) ** 2 @ np.log(x).sum(1),
    ),
    "polynomial": (reg.SmoothSparsePhi, {"power": 2.5}, lambda x: (x**2.5).sum()),
    "decorrelate": (reg.Decorrelate, {}, lambda x: -((x.T @ x).sum() - (x**2).sum()) / 2),
    "topic pairs": (
        reg.DecorrelatePairs,
        {"pairs": {"a": {"b": 1, "d": 3}}},
        lambda x: -x[:, 0] @ (x[:, 1] + 3 * x[:, 3]),
    ),
    "seeds": (
        reg.SeedWords,
        {"seeds": {"a": ["w1", "w2"], "c": {"w1": 4}}},
        lambda x: np.log(x[1, 0] * x[2, 0] * x[1, 2] ** 4),
    ),
    "biterms": (
        reg.Biterms,
        {"pairs": PAIRS},
        lambda x: sum(n * np.log(ALL_MASS @ (x[u] * x[v])) for u, v, n in LINKS),
    ),
    "coherence": (
        reg.ImproveCoherence,
        {"pairs": PAIRS},
        lambda x: sum(c * (N[v] @ np.log(x[u]) + N[u] @ np.log(x[v])) for u, v, c in LINKS),
    ),
    "graph": (reg.SmoothGraph, {"pairs": PAIRS}, lambda x: graph_squares(norm(x * N.sum(0), 1))),
    "graph with sizes": (
        reg.SmoothGraph,
        {"pairs": PAIRS, "sizes": BY_WORD},
        lambda x: graph_squares(x * N.sum(0) / BETA[:, None]),
    ),
    "time": (reg.SmoothTime, {}, lambda x: -abs(np.diff(x, axis=0)).sum()),
    "time by share": (reg.SmoothTime, {"by_share": True}, time_by_share),
    "similar": (reg.SimilarPhi, {}, toward_relatives(COUNTS[OTHER_TEXT])),
    "nested": (
        reg.NestedVertices,
        {"parents": {"w0": 1, "w1": 1, "w2": 1, "w3": 2, "w4": 2, "w5": 3, "unseen": 3}},
        toward_relatives((FAMILY[:, None] == FAMILY) @ N - N),
    ),
}
# These take the gradient where Phi is the estimate from the new counts.
AT_ESTIMATE = {
    "labels": (
        reg.BalanceLabels,
        {"vertex_weights": BY_WORD},
        lambda x: BETA @ np.log(x @ N.sum(0)),
    ),
    "graph by kl": (reg.SmoothGraph, {"pairs": PAIRS, "form": "kl"}, graph_kl),
}


@pytest.mark.parametrize("name", OF_PHI | AT_ESTIMATE)
def test_term_of_phi_is_the_gradient(name):
    kind, settings, objective = (OF_PHI | AT_ESTIMATE)[name]
    phi = PHI if name in OF_PHI else {**PHI, TEXT: norm(N)}
    term = times_gradient(objective, phi[TEXT])
    assert_term(lambda tau: kind(tau=tau, modalities="word", **settings), term, phi)


def test_geography_is_the_graph_of_the_nearest_places():
    rng = np.random.default_rng(1)
    north, east = np.radians(degrees := rng.uniform([-90, -180], [90, 180], (SIZE, 2))).T
    points = np.c_[np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)]
    nearest = np.argsort(-points @ points.T)[:, 1:3]

    def objective(x):
        p = norm(x * N.sum(0), 1)
        return -((p[:, None] - p[nearest]) ** 2).sum() / 2

    places = pd.DataFrame(degrees, WORDS)
    assert_term(
        lambda tau: reg.SmoothGeography(
            tau=tau, modalities="word", coordinates=places, num_neighbours=2
        ),
        times_gradient(objective, PHI[TEXT]),
    )


@pytest.mark.parametrize("num_steps", [0, 3])
def test_translations_learn_pi_and_follow_the_gradient(num_steps):
    links = [*LINKS, (2, 1, 1.0), (5, 6, 1.0)]  # from a tag u to a word v
    pi = np.zeros((SIZE, SIZE, 4))
    for u, v, weight in links:
        pi[u, v] = weight
    pi = norm(pi)
    for _ in range(num_steps):
        pi = norm(COUNTS[TAGS][:, None] * norm(pi * PHI[TEXT], 1))
    linked = sorted({u for u, _, _ in links})
    term = times_gradient(
        lambda x: (COUNTS[TAGS][linked] * np.log((pi * x).sum(1)[linked])).sum(), PHI[TEXT]
    )
    settings = {
        "modalities": ["tag", "word"],
        "transaction_types": "default",
        "num_steps": num_steps,
    }
    pairs = [(WORDS[u], WORDS[v], weight) for u, v, weight in links]
    assert_term(lambda tau: reg.Translations(tau=tau, pairs=pairs, **settings), term)


@pytest.mark.parametrize("by_vertex", [False, True])
@pytest.mark.parametrize(("count", "share"), [(2, 1), (0, 0.55), (3, 0.3), (2, 0.9)])
def test_keep_largest_keeps_what_sorting_would(count, share, by_vertex):
    expected = N.copy()
    for line in expected if by_vertex else expected.T:
        order = np.argsort(-line)
        enough = np.searchsorted(np.cumsum(line[order]), share * line.sum()) + 1
        line[order[min(enough, count or SIZE) :]] = 0
    keep = reg.KeepLargest(
        strength=1, count=count, share=share, by_vertex=by_vertex, modalities="word"
    )
    model = updated(keep)
    assert_allclose(model.get_phi("word", "default"), norm(expected), rtol=1e-6)
    assert_allclose(model.get_phi("tag"), norm(COUNTS[TAGS]), rtol=1e-6)


DOCUMENT = np.array([9.0, 1, 4, 0, 2, 7, 3])
# The class, its settings, and R as a function of theta.
OF_THETA = {
    "smooth": (reg.SmoothSparseTheta, {}, lambda x: np.log(x).sum()),
    "polynomial": (reg.SmoothSparseTheta, {"power": 3}, lambda x: (x**3).sum()),
    "seeds": (
        reg.SeedContainers,
        {"seeds": {"b": {0: 2}, "c": [0, 5]}, "in_transform": True},
        lambda x: np.log(x[1] ** 2 * x[2]),
    ),
}


def topic_counts(theta):
    return DOCUMENT @ norm(PHI[TEXT] * theta, 1)


@pytest.mark.parametrize("name", OF_THETA)
def test_term_of_theta_is_the_gradient(name):
    kind, settings, objective = OF_THETA[name]
    expected = np.full(4, 0.25)
    for _ in range(3):
        expected = norm(topic_counts(expected) + 20 * times_gradient(objective, expected))
    model = ta.MasterModel(topic_names=TOPICS, num_document_passes=3)
    model.set_phi(pd.DataFrame(PHI[TEXT], WORDS, TOPICS)).regularizers = [kind(tau=20, **settings)]
    assert_allclose(
        model.transform(ta.Collection.from_counts([DOCUMENT], WORDS)).iloc[0], expected, atol=2e-6
    )


def test_topic_selection_is_the_gradient_at_the_estimate_of_theta():
    model = updated(reg.SelectTopics(strength=0.5))
    model.set_phi(pd.DataFrame(PHI[TEXT], WORDS, TOPICS), "word", "default").num_document_passes = 1
    mass = model.topic_sizes.to_numpy() * (total := ALL_MASS.sum() - N.sum() + 4)
    counts = topic_counts(np.full(4, 0.25))

    def objective(theta):
        return -total / 4 * np.log(mass - counts + DOCUMENT.sum() * theta).sum()

    expected = norm(counts + 0.5 * times_gradient(objective, norm(counts)))
    assert abs(expected - norm(counts)).max() > 5e-3
    assert_allclose(
        model.transform(ta.Collection.from_counts([DOCUMENT], WORDS)).iloc[0], expected, atol=2e-6
    )


@pytest.mark.parametrize("tau", [0.3, 1000])
def test_regression_leads_theta_to_the_maximum_of_likelihood_plus_r(tau):
    rng = np.random.default_rng(2)
    phi = norm(np.eye(SIZE, 4) + 0.05)
    theta = rng.dirichlet(np.ones(4), 40)
    counts = rng.multinomial(60, theta @ phi.T)
    targets = pd.Series(theta @ [5, 1, 9, 3] + rng.normal(0, 0.5, 40))
    model = ta.MasterModel(topic_names=TOPICS, num_document_passes=300)
    model.set_phi(pd.DataFrame(phi, WORDS, TOPICS)).regularizers = [
        reg.Regression(tau=tau, targets=targets)
    ]
    model.fit_offline(ta.Collection.from_counts(counts, WORDS), 1)
    phi, weights = model.get_phi().to_numpy(float), model.target_weights().to_numpy()

    def loss(logits):
        x = norm(np.exp(logits))
        return tau * (targets[0] - weights @ x) ** 2 - counts[0] @ np.log(phi @ x)

    best = norm(np.exp(minimize(loss, np.zeros(4), tol=1e-10).x))
    first = ta.Collection.from_counts(counts[:1], WORDS)
    assert abs(model.transform(first).iloc[0] - best).max() > 1e-3
    assert_allclose(
        model.process_batch(first)[TEXT], counts[0][:, None] * norm(phi * best, 1), atol=2e-3
    )
