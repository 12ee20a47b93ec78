"""Coherence against its definition and against gensim."""

import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose

import transartm as ta
from reference.hypergraph import random_hypergraph, to_collection
from transartm.scores import coherence

WORDS = np.array([f"w{i}" for i in range(60)])
LISTS = [WORDS[start::7][:6].tolist() for start in range(5)] + [["w0", "w1", "w50"]]


def random_texts(count, longest, repeats):
    rng = np.random.default_rng(count)
    odds = 1 / np.arange(3, 63)
    sizes = rng.integers(0, longest, count)
    return [rng.choice(WORDS, size, repeats, odds / odds.sum()).tolist() for size in sizes]


def by_definition(lists, units, measure):
    def share(*words):
        return np.mean([unit.issuperset(words) for unit in units])

    def of_pair(u, v):
        both = share(u, v) + 1e-12
        if measure == "umass":
            return np.log(both / share(u))
        return np.log(both / share(u) / share(v)) / -np.log(both)

    return [np.mean([of_pair(*pair) for pair in itertools.combinations(x, 2)]) for x in lists]


@pytest.mark.parametrize(
    ("measure", "window", "count", "longest"),
    [("npmi", 0, 4500, 9), ("umass", 0, 50, 40), ("npmi", 10, 3, 7000), ("umass", 110, 60, 300)],
)
def test_coherence_follows_its_definition(measure, window, count, longest):
    texts = random_texts(count, longest, repeats=True)
    units = [
        set(text[start : start + (window or longest)])
        for text in texts
        for start in range(max(len(text) - (window or longest), 0) + 1)
    ]
    data = ta.Collection.from_texts(texts, keep_order=True, batch_edges=900)
    found = coherence(LISTS[-2:], data, measure, window=window)
    assert_allclose(found, by_definition(LISTS[-2:], units, measure), rtol=1e-9)


@pytest.mark.parametrize("repeats", [False, True])
@pytest.mark.parametrize(("measure", "window"), [("umass", 0), ("npmi", 0), ("npmi", 10)])
def test_coherence_agrees_with_gensim(measure, window, repeats):
    gensim = pytest.importorskip("gensim")
    texts = random_texts(400, 40, repeats)
    expected = gensim.models.CoherenceModel(
        topics=LISTS[:5],
        texts=texts,
        dictionary=gensim.corpora.Dictionary(texts),
        coherence={"umass": "u_mass", "npmi": "c_npmi"}[measure],
        window_size=window or 1000,
        processes=1,
    ).get_coherence_per_topic()
    data = ta.Collection.from_texts(texts, keep_order=bool(window))
    found = coherence(LISTS[:5], data, measure, window=window, as_gensim=repeats)
    assert_allclose(found, expected, rtol=1e-6)


def test_vertices_co_occur_across_the_transactions_of_a_container():
    containers = random_hypergraph(0, 60, most_edges=12)
    lists = [["v1", "v2", "v3"]]
    for kind in "buy", None:
        units = [
            {v for k, edge, _ in edges for m, v in edge if m == "product" and kind in (k, None)}
            for edges in containers
        ]
        found = coherence(
            lists, to_collection(containers), modality="product", transaction_type=kind
        )
        assert_allclose(found, by_definition(lists, units, "npmi"))


def test_absent_and_ubiquitous_vertices_give_finite_values_and_a_note():
    data = ta.Collection.from_texts(["the a tea cup", "the a tea cup", "the a oil"])
    lists = [["tea", "unseen", "cup"], ["unseen", "tea"], ["the", "a"], []]
    with pytest.warns(UserWarning, match="lacks 20.8% of the top vertices"):
        assert_allclose(coherence(lists, data), [1, -1, 0, -1])


def test_a_model_scores_its_own_top_vertices():
    data = ta.Collection.from_texts(random_texts(100, 30, repeats=True))
    model = ta.MasterModel(3).fit_offline(data, 5)
    lists = model.top_vertices(6).groupby("topic")["vertex"].agg(list)
    assert model.coherence(data, "umass", n=6).tolist() == coherence(lists, data, "umass").tolist()


@pytest.mark.parametrize(
    ("lists", "options", "message"),
    [
        (LISTS, {"window": 10}, "keep_order"),
        (LISTS, {"measure": "c_v"}, "npmi"),
        (LISTS, {"modality": "tag"}, "no modality 'tag'"),
        (LISTS, {"transaction_type": "buy"}, "unknown transaction type"),
        ([["tea", "tea"]], {}, "twice"),
        (["tea", "cup"], {}, "not strings"),
    ],
)
def test_bad_input_is_named(lists, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        coherence(lists, ta.Collection.from_texts(["tea cup"]), **options)
