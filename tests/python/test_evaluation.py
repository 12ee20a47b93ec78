"""Ranking metrics on held-out transactions, and the splits that make them."""

import numpy as np
import pandas as pd
import pytest

import transartm as ta
from transartm import evaluation


def table(rows, columns=("user", "item"), **options):
    frame = pd.DataFrame(rows, columns=list(columns))
    return ta.Collection.from_table(frame, "user", {"buy": list(columns[1:])}, **options)


def edges(data):
    frame = data.to_frame().sort_values(["transaction", "modality"])
    return {
        (rows["container"].iloc[0], *rows["vertex"]) for _, rows in frame.groupby("transaction")
    }


TRAIN = table([(1, "a"), (1, "b"), (2, "a"), (2, "c"), (3, "a"), (3, "b"), (3, "d")])
# User 1 has b already, user 3 has nothing new, user 4 has no history, and z is not in training.
TEST = table([(2, "b"), (2, "z"), (1, "b"), (1, "d"), (3, "a"), (4, "a")])


@pytest.fixture(scope="module")
def tagging():
    """Users tag artists. The tag follows from the artist and the user's group."""
    rng = np.random.default_rng(0)
    user, artist = rng.integers(60, size=2500), rng.integers(30, size=2500)
    tag = artist % 3 * 4 + user % 2 * 2 + rng.integers(2, size=2500)
    data = table(np.c_[user, artist, tag], ["user", "artist", "tag"])
    return data.split(0.2, by="transactions", together="artist")


def test_the_metrics_of_a_worked_example():
    def ranker(queries, n):
        assert (queries["user"].tolist(), n) == ([2, 1, 4], 2)
        return [["d", "b"], ["a", "d"], ["nowhere"]]

    result = ta.evaluate({"mine": ranker}, TRAIN, TEST, k=[2, 1])
    assert result.index.tolist() == [("mine", 1), ("mine", 2), ("popularity", 1), ("popularity", 2)]
    second = 1 / np.log2(3)
    mine, ndcg = result.loc["mine", 2], [second / (1 + second), 1, 0]
    assert mine["precision"] == pytest.approx(1 / 3)
    assert mine["recall"] == pytest.approx(1 / 2)
    assert mine["f"] == pytest.approx((1 / 2 + 2 / 3) / 3)
    assert mine["ndcg"] == pytest.approx(np.mean(ndcg))
    assert mine["ndcg_se"] == pytest.approx(np.std(ndcg, ddof=1) / 3**0.5)
    assert mine[["queries", "seen_share", "unknown_share"]].tolist() == [3, 2 / 6, 1 / 4]
    # The popular lists are (b, d), (c, d) and (a, b).
    popular = result.loc[("popularity", 2), "ndcg"]
    assert popular == pytest.approx((1 / (1 + second) + second + 1) / 3)


def test_seen_items_can_stay():
    task = ta.RankingTask(TRAIN, TEST, exclude_seen=False)
    recall = task.by_query(lambda queries, n: [["a", "b"]] * 4, k=2)["recall"]
    assert recall.tolist() == [0.5, 0.5, 1, 1]


def test_a_bare_model_is_scored_by_its_predictions(monkeypatch):
    data = ta.simulate(4000, num_topics=8, num_containers=80, types=[[0]]).transactions
    train, test = data.split(0.3, by="transactions")
    model = ta.MasterModel(8).fit(train)
    scores = model.predict(train)

    def by_hand(queries, n):
        return [
            scores.loc[each].sort_values(ascending=False).index for each in queries["container"]
        ]

    monkeypatch.setattr(evaluation, "_HISTORY_EDGES", 500)
    result = ta.evaluate({"model": model, "by hand": by_hand}, train, test, k=30)
    np.testing.assert_allclose(result.loc["model"], result.loc["by hand"], rtol=1e-3)


def test_context_queries(tagging):
    train, test = tagging
    models = {"bare": ta.MasterModel(6).fit(train), "full": ta.Recommender("tag").fit(train)}
    result = ta.evaluate(models, train, test, k=2, context="artist", exclude_seen=False)["ndcg"]
    assert min(result["bare", 2], result["full", 2]) > 0.6 > 0.3 > result["popularity", 2]
    queries = ta.RankingTask(train, test, "tag", context="artist", exclude_seen=False).queries
    assert set(queries.itertuples(index=False)) == {edge[:2] for edge in edges(test)}


def test_new_containers_are_ranked_from_their_history():
    rng = np.random.default_rng(0)
    user = rng.integers(200, size=3000)
    train, new = table(np.c_[user, user % 4 * 25 + rng.integers(25, size=3000)]).split(0.2)
    history, test = new.split(0.4, by="transactions")
    models = {"bare": ta.MasterModel(4).fit(train), "full": ta.Recommender().fit(train)}
    recall = ta.evaluate(models, train, test, k=25, history=history)["recall"]
    assert min(recall["bare", 25], recall["full", 25]) > 0.9 > 0.5 > recall["popularity", 25]
    with pytest.raises(ValueError, match="give history"):
        ta.evaluate(models, train, test)


def test_a_shared_phi_can_be_scored():
    model = ta.MasterModel(1, shared_phi=True).fit(TRAIN)
    assert ta.evaluate(model, TRAIN, TEST, k=4).loc[("model", 4), "recall"] == pytest.approx(
        2.5 / 3
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "iten"}, "nearest names: 'item'"),
        ({"context": "item", "target": "item"}, "must not hold the target"),
        ({"context": "store"}, "context: unknown"),
        ({"k": 0}, "k must"),
        ({"k": []}, "k must"),
        ({"test": TRAIN}, "nothing to find"),
        ({"test": table([(1, "a")], ["user", "song"])}, "test data has no 'item'"),
        ({"models": {"popularity": len}}, "taken by the baseline"),
        ({"models": lambda queries, n: [["a"]]}, "1 ranked lists for 3 queries"),
    ],
)
def test_mistakes_are_named(options, message):
    arguments = {"models": {}, "train": TRAIN, "test": TEST} | options
    with pytest.raises(ValueError, match=message):
        ta.evaluate(**arguments)


def test_a_split_keeps_a_context_together(tagging):
    train, test = ({edge[:2] for edge in edges(part)} for part in tagging)
    assert not train & test
    assert len(test) / len(train | test) == pytest.approx(0.2, abs=0.04)


def test_the_training_part_can_be_split_again_with_the_same_seed(tagging):
    train, _ = tagging
    _, validation = train.split(0.2, by="transactions", together="artist")
    assert validation.num_edges / train.num_edges == pytest.approx(0.2, abs=0.04)


@pytest.mark.parametrize(
    ("times", "limit"),
    [
        ([9, 10, 100], 9),
        (["9", "10", "100"], 9.5),
        (pd.to_datetime(["2024-01-31", "2024-02-01", "2025-01-01"]), "2024-01-31"),
        (["2024-01-31", "2024-02-01 10:00", "2025-01-01"], pd.Timestamp("2024-02-01")),
    ],
)
def test_a_split_by_time(times, limit):
    data = table(zip([1, 2, 1], "abc", times, strict=True), ["user", "item", "when"])
    train, test = data.split(after={"when": limit})
    assert [edge[:2] for edge in edges(train)] == [(1, "a")]
    assert {edge[:2] for edge in edges(test)} == {(2, "b"), (1, "c")}


def test_a_split_can_spare_containers():
    data = table([(1, "a"), (1, "b"), (2, "c"), (2, "d")], keep_order=True)
    assert edges(data.split(last=1, containers=[2])[1]) == {(2, "d")}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"after": {"week": 3}}, "no week is after 3"),
        ({"after": {"week": 0}}, "every week is after 0"),
        ({"after": {"item": 1}}, "'a' is not a number"),
        ({"after": {"week": "soon"}}, "'soon' is not an ISO date"),
        ({"after": {"weak": 1}}, "nearest names: 'week'"),
        ({"after": {"week": 1}, "last": 1}, "either"),
        ({"together": "week"}, "only to a split by transactions"),
        ({"by": "transactions", "together": "weak"}, "nearest names: 'week'"),
        ({"containers": [1]}, "within containers"),
    ],
)
def test_mistakes_in_a_split_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        table([(1, "a", 1), (2, "b", 3)], ["user", "item", "week"]).split(**options)
