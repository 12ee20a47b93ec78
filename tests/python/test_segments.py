"""Topics within containers against brute force, BigARTM's numbers and planted segments."""

import itertools
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import transartm as ta
from reference import bigartm_cases as cases
from reference.hypergraph import random_hypergraph, to_collection
from transartm.regularizers import Segmentation, SmoothSequence

PHI = np.random.default_rng(0).dirichlet(np.ones(6), 3).T
WORDS = [0, 3, 3, 1, 5, 2]


def small_model(*regularizers):
    phi = pd.DataFrame(PHI, index=list("012345"))
    return ta.MasterModel(3, regularizers=regularizers, num_document_passes=2).set_phi(phi)


def ordered(*texts):
    return ta.Collection.from_texts([list(map(str, text)) for text in texts], keep_order=True)


def scripts(seed, count=60):
    """Each text goes through the topics 0 to 3, in 5 sentences of 4 noisy words each."""
    rng = np.random.default_rng(seed)

    def word(topic):
        return f"t{topic if rng.random() < 0.6 else rng.integers(4)}_{rng.integers(8)}"

    return [[[word(i // 5) for _ in range(4)] for i in range(20)] for _ in range(count)]


def script_model(*regularizers):
    words = [f"t{topic}_{i}" for topic in range(4) for i in range(8)]
    phi = pd.DataFrame(np.repeat(np.eye(4), 8, axis=0) * 0.6 + 0.1, index=words)
    return ta.MasterModel(4, regularizers=regularizers).set_phi(phi)


def test_transaction_topics_match_bigartm():
    case = cases.load_case("transform_ptdw")
    model = cases.starting_model(case).fit_offline(cases.collection("train"), 4)
    expected = np.concatenate(case["transform"]["unseen"]["ptdw"])
    assert_allclose(model.transaction_topics(cases.collection("unseen")), expected, atol=5e-5)


def test_transaction_topics_follow_the_e_step_in_input_order():
    containers = random_hypergraph(0)
    data = to_collection(containers, keep_order=True, batch_containers=5)
    model = ta.MasterModel(3).fit_offline(data, 2)
    theta, found = model.transform(data), model.transaction_topics(data)
    phi = {block: model.get_phi(*block[::-1]) for block in model.blocks}
    assert len(found) == data.num_edges
    for d in 0, 7, 23:
        for position, (kind, vertices, _) in enumerate(containers[d]):
            p = theta.iloc[d] * np.prod([phi[kind, m].loc[v] for m, v in vertices], axis=0)
            assert_allclose(found.loc[f"d{d}", position], p / p.sum(), atol=1e-5)


@pytest.mark.parametrize(
    ("name", "regularizer"),
    [
        ("smooth_ptdw", SmoothSequence(tau=0.1, window=4, form="bigartm_average")),
        ("smooth_ptdw_product", SmoothSequence(tau=1, form="bigartm_product")),
        (
            "topic_segmentation",
            Segmentation(tau=1, length=4, bigartm_threshold=0.1, topics=["t1", "t2", "t3", "t4"]),
        ),
    ],
)
def test_bigartm_forms_match_bigartm(name, regularizer):
    case, data = cases.load_case(name), cases.collection("sequence")
    model = pickle.loads(pickle.dumps(cases.starting_model(case, [regularizer])))
    model.fit_offline(data, case["config"]["steps"][0]["passes"] - 1)
    assert_allclose(model.transform(data), case["theta"], atol=5e-5)
    assert_allclose(cases.stacked(model.fit_offline(data, 1).get_phi), case["phi"], atol=1e-5)


@pytest.mark.parametrize("mask", [(1, 1, 1), (0, 1, 1)])
@pytest.mark.parametrize("strength", [0.7, 1])
def test_segmentation_gives_the_posterior_of_its_markov_model(mask, strength):
    topics = [f"topic_{t}" for t in np.flatnonzero(mask)]
    model = small_model(Segmentation(strength=strength, length=4, topics=topics))
    theta = model.transform(ordered(WORDS)).to_numpy(float)[0]
    share, expected = theta @ mask, np.zeros((6, 3))
    pi = theta * mask / share
    for states in itertools.product(range(3), repeat=6):
        moves = [0.75 * (a == b) + 0.25 * pi[b] for a, b in itertools.pairwise(states)]
        priors = theta * (1 - strength * np.array(mask)) + strength * share * np.eye(3)[[*states]]
        joint = priors * PHI[WORDS]
        weight = pi[states[0]] * np.prod(moves) * joint.sum(1).prod()
        if weight > 0:
            expected += weight * joint / joint.sum(1, keepdims=True)
    assert_allclose(
        model.transaction_topics(ordered(WORDS)), expected / expected[0].sum(), atol=1e-5
    )


def test_smoothing_takes_part_of_the_prior_from_the_neighbours():
    model = small_model(SmoothSequence(strength=0.6, window=4))
    theta = model.transform(ordered(WORDS)).to_numpy(float)[0]
    plain = theta * PHI[WORDS] / (PHI[WORDS] @ theta)[:, None]
    near = [plain[[j for j in range(6) if 0 < abs(i - j) <= 2]].mean(0) for i in range(6)]
    expected = (0.4 * theta + 0.6 * np.array(near)) * PHI[WORDS]
    found = model.transaction_topics(ordered(WORDS))
    assert_allclose(found, expected / expected.sum(1, keepdims=True), atol=1e-5)


@pytest.mark.parametrize("make", [SmoothSequence, Segmentation])
class TestRegularizers:
    def test_words_get_their_segment_s_topic_more_often(self, make):
        data = ta.Collection.from_texts(scripts(0, 20), keep_order=True)

        def accuracy(*regularizers):
            found = script_model(*regularizers).transaction_topics(data).to_numpy().argmax(1)
            return np.mean(found == np.tile(np.repeat(range(4), 20), 20))

        assert accuracy(make(strength=0.95)) > accuracy() + 0.01

    def test_other_modalities_are_passed_over(self, make):
        containers = random_hypergraph(1)
        data = to_collection(containers, keep_order=True)
        model = ta.MasterModel(3, regularizers=[make(strength=0.9, modalities="store")])
        theta, found = model.fit(data).transform(data), model.transaction_topics(data)
        assert_allclose(found.sum(axis=1), 1, atol=1e-5)
        phi = model.get_phi("tag")
        for d, edges in enumerate(containers):
            for position, (_, [(modality, name), *_], _) in enumerate(edges):
                if modality == "tag":
                    p = theta.iloc[d] * phi.loc[name]
                    assert_allclose(found.loc[f"d{d}", position], p / p.sum(), atol=1e-5)

    def test_held_out_words_are_no_evidence(self, make):
        words = np.random.default_rng(0).integers(6, size=(1, 3000))
        model = small_model(make(strength=0.9))
        entropy = np.exp(-np.log(np.bincount(words[0])[words[0]] / 3000).mean())
        assert model.perplexity(ordered(*words), held_out=True) > 0.99 * entropy

    def test_an_unordered_collection_is_refused_before_anything_changes(self, make):
        model = small_model(make(strength=0.5))
        for call in model.fit, model.transform:
            with pytest.raises(ValueError, match="keep_order"):
                call(ta.Collection.from_texts(["0 1"]))
        assert_allclose(model.get_phi(), PHI, rtol=1e-6)

    def test_bad_settings_are_named(self, make):
        with pytest.raises(ValueError, match="not tau"):
            make(tau=1)
        with pytest.raises(ValueError, match="strength must be from 0 to 1"):
            make(strength=[0.5, 2])


@pytest.mark.parametrize("cohesion", [0, 0.7])
@pytest.mark.parametrize("penalty", [0.1, 0.6, 2, 9])
def test_segments_are_the_best_possible(penalty, cohesion):
    words = [0, 3, 3, 1, 5, 2, 2, 5, 4, 0]
    gain = np.log(0.8 * PHI[words] + 0.2 * PHI.mean(1, keepdims=True)[words])

    def value(start, end):
        chances = [
            (words[start:i].count(words[i]) + 0.5) / (i - start + 3) for i in range(start, end)
        ]
        return gain[start:end].sum(0).max() + cohesion * np.log(chances).sum() - penalty

    best = max(
        sum(itertools.starmap(value, itertools.pairwise([0, *cuts, 10])))
        for count in range(10)
        for cuts in itertools.combinations(range(1, 10), count)
    )
    found = small_model().segment(ordered(words), penalty, purity=0.8, cohesion=cohesion)
    assert sum(map(value, found["start"], found["end"])) == pytest.approx(best)
    for start, end, topic in found[["start", "end", "topic"]].values:
        assert topic == f"topic_{gain[start:end].sum(0).argmax()}"


def test_long_segments_are_found_by_topics_or_by_unknown_words_that_repeat():
    rng = np.random.default_rng(0)
    starts = [0, 700, 760, 1500]
    parts = np.searchsorted(starts, np.arange(2000), side="right") - 1
    known = [
        f"t{part if rng.random() < 0.7 else rng.integers(4)}_{rng.integers(8)}" for part in parts
    ]
    unknown = ["t0_0", *(f"new{part}_{rng.integers(8)}" for part in parts[1:])]
    for text, cohesion in (known, 0), (known, 1), (unknown, 1):
        found = script_model().segment(ordered(text), cohesion=cohesion)
        assert_allclose(found["start"], starts, atol=6)


def test_a_model_of_words_finds_the_order_of_topics_in_sentences():
    data = ta.Collection.from_texts(scripts(1), sentences=True, keep_order=True, batch_edges=99)
    found = script_model().segment(data, 2, cohesion=0)
    assert found["start"].isin([0, 5, 10, 15]).mean() > 0.7
    assert found["container"].unique().tolist() == list(range(60))
    order = ta.topic_order(found)
    assert order.index.tolist() == [f"topic_{t}" for t in range(4)]
    assert_allclose(order["position"], [1 / 8, 3 / 8, 5 / 8, 7 / 8], atol=0.04)
    transitions = ta.topic_transitions(found).to_numpy()
    assert transitions.sum() == len(found) - 60
    assert np.trace(transitions, 1) > 0.9 * transitions.sum()
    assert set(script_model().segment(data, topics="topic_2")["topic"]) == {"topic_2"}


def test_containers_with_nothing_known_are_named():
    with pytest.warns(UserWarning, match="no segments: '0', '2'"):
        found = small_model().segment(ordered([9], [9, 1, 9], []))
    assert found[["container", "segment", "start", "end"]].values.tolist() == [[1, 0, 0, 3]]
    with pytest.raises(ValueError, match="no vertex of the data"):
        small_model().segment(ordered([9]))
    with pytest.raises(ValueError, match="keep_order"):
        small_model().segment(ta.Collection.from_texts(["0 1"]))
