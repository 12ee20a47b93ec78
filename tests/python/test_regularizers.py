"""What particular regularizers do for their users, and how they refuse bad input."""

import dataclasses

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import transartm as ta
from reference.hypergraph import planted_counts
from transartm import regularizers as reg

COUNTS, TRUE_PHI = planted_counts(0)
DATA = ta.Collection.from_counts(COUNTS)


def test_seeds_decide_which_topic_is_which():
    seeds = {f"topic_{t}": np.argsort(-TRUE_PHI[:, t])[:3] for t in range(5)}
    model = ta.MasterModel(
        5, regularizers=[reg.SeedWords(strength=[1, 1, 1, 0.1], seeds=seeds)]
    ).fit(DATA)
    assert list((TRUE_PHI.T @ model.get_phi().to_numpy()).argmax(1)) == [0, 1, 2, 3, 4]


def test_unknown_seeds_are_named_unless_they_are_to_be_skipped():
    seeds = reg.SeedWords(strength=0.1, seeds={"topic_0": [3, "tae"]})
    with pytest.raises(ValueError, match="does not know the seeds 'tae'"):
        ta.MasterModel(2, regularizers=[seeds]).fit_offline(DATA, 1)
    lenient = dataclasses.replace(seeds, skip_unknown=True)
    assert (
        ta.MasterModel(2, regularizers=[lenient]).fit_offline(DATA, 1).get_phi().loc[3, "topic_0"]
        > 0.09
    )


@pytest.mark.parametrize("fit", ["fit", "fit_offline"])
def test_selection_leaves_the_planted_number_of_topics(fit):
    model = ta.MasterModel(15, regularizers=[reg.SelectTopics(strength=[0, 0, 0, 0.6])])
    with pytest.warns(UserWarning, match="10 of 15 topics are dead"):
        model.fit(DATA) if fit == "fit" else model.fit_offline(DATA, 60)


def test_keep_largest_holds_after_fit_too():
    model = ta.MasterModel(5, regularizers=[reg.KeepLargest(strength=1, count=20)]).fit(DATA)
    assert list((model.get_phi() > 0).sum()) == [20] * 5


@pytest.mark.parametrize("fit", ["fit", "fit_offline"])
def test_the_recipe_moves_common_words_to_the_background_and_sparses_the_rest(fit):
    common = np.random.default_rng(0).poisson(5, (len(COUNTS), 5))
    data = ta.Collection.from_counts(np.c_[COUNTS, common])
    model = ta.MasterModel(**reg.interpretable(6))
    phi = (model.fit(data) if fit == "fit" else model.fit_offline(data, 30)).get_phi()
    subject = phi[list(model.topic_groups["subject"])]
    assert sorted(phi["background_0"].nlargest(5).index) == [200, 201, 202, 203, 204]
    assert (phi["background_0"] > 0).all() and (subject == 0).mean(axis=None) > 0.8
    assert subject[200:].sum().mean() < 0.1
    assert model.evaluate(data, held_out=True)["perplexity.zero_share"] == 0


def test_sparsing_of_the_result_only_leaves_the_search_alone():
    light, heavy = (
        ta.MasterModel(5, regularizers=[reg.SmoothSparsePhi(strength=s, result_only=True)]).fit(
            DATA
        )
        for s in (-0.01, -0.5)
    )
    assert_array_equal(light.get_counts(), heavy.get_counts())
    assert (light.get_phi() == 0).sum(axis=None) < (heavy.get_phi() == 0).sum(axis=None)


def smoothed(intervals, **settings):
    """Phi of five intervals, given from first to last, whose rows stand in another order."""
    rows = [3, 0, 4, 2, 1]
    counts = np.array([[10, 50, 20, 90, 5]])[:, rows]
    data = ta.Collection.from_counts(counts, [intervals[i] for i in rows])
    time = reg.SmoothTime(strength=0.2, modalities="word", **settings)
    return ta.MasterModel(1, regularizers=[time]).fit_offline(data, 3).get_phi().to_numpy()


def test_time_moves_peaks_toward_their_neighbours_and_settles():
    counts = np.array([10, 50, 20, 90, 5])
    time = reg.SmoothTime(strength=0.3, modalities="word")
    model, data = ta.MasterModel(1, regularizers=[time]), ta.Collection.from_counts([counts])
    phi = model.fit_offline(data, 30).get_phi().to_numpy()[:, 0]
    assert abs(np.diff(phi)).sum() < 0.75 * abs(np.diff(counts / counts.sum())).sum()
    assert_allclose(model.fit_offline(data, 1).get_phi().to_numpy()[:, 0], phi, atol=1e-5)


@pytest.mark.parametrize(
    "intervals",
    [
        [-10, -2, 2.5, 9, 10],
        ["week 1", "week 2", "week 10", "week 11", "week 100"],
        ["2019Q4", "2020Q1", "2020Q2", "2020Q4", "2021Q1"],
        ["2020-2-1", "2020-2-3", "2020-2-10", "2020-10-1", "2021-1-1"],
        list(pd.date_range("2020-12-31 12:00", periods=5, freq="6h")),
        list(pd.date_range("2020-12-31", periods=5, freq="250ms")),
        ["8:30", "9:00", "9:30", "10:00", "23:00"],
    ],
    ids=lambda intervals: str(intervals[0]),
)
def test_time_is_ordered_by_value(intervals):
    assert_allclose(smoothed(intervals), smoothed(list("vwxyz"), order=list("vwxyz")), rtol=1e-6)


@pytest.mark.parametrize(
    "intervals",
    [
        ["Jan", "Feb", "Mar", "Apr", "May"],
        ["1/2/2020", "1/3/2020", "2/1/2020", "3/1/2020", "1/1/2021"],
        ["2020-Jan", "2020-Feb", "2021-Jan", "2022-Jan", "2023-Jan"],
        ["1 am", "2 am", "3 am", "4 pm", "5 pm"],
    ],
    ids=lambda intervals: intervals[0],
)
def test_time_asks_for_an_order_that_it_cannot_tell(intervals):
    with pytest.raises(ValueError, match="list the intervals in order"):
        smoothed(intervals)
    with pytest.raises(ValueError, match="order lacks"):
        smoothed(intervals, order=intervals[1:])
    assert_allclose(smoothed(intervals, order=intervals), smoothed(range(5)), rtol=1e-6)


def test_geography_finds_the_nearest_among_many_places():
    rng = np.random.default_rng(0)
    degrees = rng.uniform([-80, -180], [80, 180], (200, 2))
    north, east = np.radians(degrees).T
    points = np.c_[np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)]
    nearest = dict(enumerate(np.argsort(-points @ points.T)[:, 1:9]))
    common = {"strength": 0.5, "modalities": "word"}
    by_graph, by_place = (
        ta.MasterModel(3, regularizers=[each]).fit_offline(DATA, 3).get_phi()
        for each in (
            reg.SmoothGraph(**common, pairs=nearest),
            reg.SmoothGeography(**common, coordinates=pd.DataFrame(degrees)),
        )
    )
    assert_allclose(by_place, by_graph, atol=1e-6)


def test_a_dictionary_aligns_languages_and_learns_the_senses_of_a_word():
    english = ["money loan bank", "river water bank"]
    german = ["geld kredit bank", "fluss wasser ufer"]
    texts = [{"en": text, "de": ""} for text in english] + [
        {"en": "", "de": text} for text in german
    ]
    data = ta.Collection.from_texts(texts * 20, text=["en", "de"])
    words = {
        "money": "geld",
        "loan": "kredit",
        "river": "fluss",
        "water": "wasser",
        "bank": ["bank", "ufer"],
    }
    dictionary = reg.Translations(strength=0.5, modalities=["en", "de"], pairs=words)
    model = ta.MasterModel(2, regularizers=[dictionary]).fit_offline(data, 40)
    finance, nature, *translated = model.transform(data).idxmax(axis=1)[:4]
    assert finance != nature and translated == [finance, nature]
    senses = model.translation_probabilities("en").loc["bank"]
    assert senses.loc["bank", finance] > 0.9 and senses.loc["ufer", nature] > 0.9
    assert_allclose(senses.sum(), 1, atol=1e-6)


@pytest.mark.parametrize(
    "pairs",
    [
        [("a", 7), ("a", 8.0), ("b", 7, 1)],
        {"a": [7, 8], "b": 7},
        {"a": {7: 1, 8: 1}, "b": [(7, 1)]},
        {("a", 7): 1, ("a", 8): 1, ("b", 7): 1},
        pd.DataFrame({"u": ["a", "a", "b"], "v": [7, 8, 7]}),
        pd.Series([7, 8, 7], ["a", "a", "b"]),
        pd.Series(1, pd.MultiIndex.from_tuples([("a", 7), ("a", 8), ("b", 7)])),
        zip("aab", np.array([7, 8, 7]), strict=True),
    ],
    ids=lambda pairs: type(pairs).__name__,
)
def test_a_table_may_come_in_any_usual_form(pairs):
    assert reg.Biterms(tau=1, pairs=pairs).pairs == (("a", "7", 1), ("a", "8", 1), ("b", "7", 1))


ON_WORDS = {"modalities": "word"}


@pytest.mark.parametrize(
    ("kind", "settings", "message"),
    [
        (reg.Biterms, {"pairs": []}, "pairs is empty"),
        (reg.Biterms, {"pairs": [(1, 2, -1)]}, "a weight in pairs"),
        (reg.Biterms, {"pairs": [(1, 2, 3, 4)]}, r"rows of \(first, second, weight\)"),
        (reg.Biterms, {"pairs": [(1, None)]}, "pairs.*missing"),
        (reg.Biterms, {"pairs": [("x", "y")]}, "both vertices of any pair"),
        (reg.SeedWords, {"seeds": {"topik_0": [1]}}, "unknown topic 'topik_0'.*topic_0"),
        (reg.SeedWords, {"seeds": {"topic_0": ["x"]}, "skip_unknown": True}, "no seed of"),
        (reg.SeedContainers, {"seeds": {"topic_0": ["x"]}}, "none of its containers"),
        (reg.SeedContainers, {"seeds": {"sport": [1]}}, "unknown topic 'sport'"),
        (reg.DecorrelatePairs, {"pairs": [("topic_0", "x")]}, "unknown topic 'x'"),
        (reg.SmoothSparsePhi, {"result_only": True}, "negative coefficient"),
        (reg.KeepLargest, {}, "give a count"),
        (reg.BalanceLabels, {}, "set modalities"),
        (reg.SmoothTime, {}, "set modalities"),
        (reg.SmoothGraph, {**ON_WORDS, "pairs": [(1, 2)], "form": "square"}, "unknown form"),
        (
            reg.SmoothGeography,
            {**ON_WORDS, "coordinates": {1: (0, 0), 2: (120, 0)}},
            "latitude of '2'",
        ),
        (reg.NestedVertices, {**ON_WORDS, "parents": [(1, 2), (1, 3)]}, "two parents"),
        (reg.NestedVertices, {**ON_WORDS, "parents": {"x": 1}}, "none of the children"),
        (reg.SimilarPhi, {}, "several transaction types"),
        (reg.Translations, {**ON_WORDS, "pairs": [(1, 2)]}, "the two languages"),
        (reg.Regression, {"targets": {0: 1, 1: np.nan}}, "target of '1' is nan"),
        (reg.Regression, {"targets": {0: 1, 1: 1}}, "two different values"),
        (reg.Regression, {"targets": [(0, 1), (0, 2)]}, "two targets"),
        (reg.Regression, {"targets": [0.5, 1.5]}, "dict or Series by container"),
    ],
)
def test_bad_input_is_named(kind, settings, message):
    with pytest.raises((ValueError, TypeError), match=message):
        ta.MasterModel(2, regularizers=[kind(strength=0.1, **settings)]).fit_offline(DATA, 1)
