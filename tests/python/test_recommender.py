"""The Recommender on planted data: what it finds, and how it answers."""

import copy
import pickle
import threading

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import transartm as ta

GROUPS, PER_GROUP = 4, 25


def shoppers(count=160, seed=0, first=0):
    """Household h buys 12 products of group h % 4, and tea. A product's group is its hundred."""
    rng = np.random.default_rng(seed)
    rows = [
        (h, product)
        for h in range(first, first + count)
        for product in rng.permutation([999, *h % GROUPS * 100 + rng.permutation(PER_GROUP)[:12]])
    ]
    return pd.DataFrame(rows, columns=["household", "product"]).astype({"product": "int32"})


def collect(rows, **options):
    return ta.Collection.from_table(rows, "household", {"buy": list(rows.columns[1:])}, **options)


def fit(rows, **options):
    return ta.Recommender("product", **options).fit(collect(rows))


@pytest.fixture(scope="module")
def rows():
    return shoppers()


@pytest.fixture(scope="module")
def rec(rows):
    return fit(rows)


@pytest.mark.parametrize("topics_only", [False, True])
def test_it_finds_the_planted_groups(rows, topics_only, every_instruction_set):
    top = fit(rows).recommend(range(40), n=5, topics_only=topics_only)
    assert list(top.columns) == ["query", "rank", "product", "score"]
    assert top["product"].dtype == "int32"
    assert top["rank"].tolist() == [1, 2, 3, 4, 5] * 40
    assert (top["product"] // 100 == top["query"] % GROUPS).all()


def test_every_call_is_a_part_of_one_ranking(rec, rows):
    everything = rec.recommend([3], n=10**12, exclude_seen=False)
    assert len(everything) == GROUPS * PER_GROUP + 1
    assert everything.score.sum() == pytest.approx(1, abs=1e-4)
    assert everything.score.is_monotonic_decreasing

    def ranking(frame):
        return frame[["product", "score"]].to_numpy().tolist()

    unseen = everything[~everything["product"].isin(rows["product"][rows.household == 3])]
    assert ranking(rec.recommend(3, n=7)) == ranking(unseen.head(7))
    assert ranking(rec.recommend([0, 9, 3, 3], n=7).query("query == 2")) == ranking(unseen.head(7))
    with pytest.warns(UserWarning, match="candidates: .* '555'"):
        chosen = rec.recommend([3], candidates=[999, 1, 101, 1, 555])
    assert ranking(chosen) == ranking(unseen[unseen["product"].isin([1, 101])])
    assert rec.recommend([3], candidates=[]).empty and rec.recommend([]).empty


def test_new_containers_and_unknown_ones(rec, rows):
    top = rec.recommend(collect(shoppers(8, seed=1, first=1000)), n=3)
    assert (top["product"] // 100 == top["query"] % GROUPS).all()
    pd.testing.assert_frame_equal(rec.recommend(collect(rows)), rec.recommend(range(160)))
    with pytest.warns(UserWarning, match="no history of 'nobody'"):
        assert rec.recommend("nobody", n=1)["product"].tolist() == [999]
    with pytest.warns(UserWarning, match="does not know the product '7777'"):
        rec.recommend(collect(pd.DataFrame({"household": [1, 1], "product": [7777, 3]})))
    with pytest.raises(ValueError, match="fitted on the modality 'product'"):
        rec.recommend(ta.Collection.from_counts([[1]]))


def test_the_context_decides():
    rng = np.random.default_rng(0)
    posts = [(h, shop) for h in range(80) for shop in rng.permutation(30)[:12]]
    rows = pd.DataFrame(
        [(h, product, shop) for h, shop in posts for product in (f"of {shop}", f"by {h % 7}")],
        columns=["household", "product", "shop"],
    )
    rec = fit(rows)
    assert (rec.settings["contexts"], rec.settings["validation"]) == (["shop"], "contexts")
    queries = pd.DataFrame({"household": [1, 1, 2], "shop": [4, 5, None]})
    top = rec.recommend(queries, n=2, exclude_seen=False).groupby("query")["product"].agg(set)
    assert top[:2].tolist() == [{"by 1", "of 4"}, {"by 1", "of 5"}]
    assert top[2] == set(rec.recommend([2], 2, exclude_seen=False)["product"])
    assert "of 9" in set(rec.recommend([1], 2, False, given={"shop": 9})["product"])
    with pytest.warns(UserWarning, match="does not know the shop '77'"):
        rec.recommend([1], given={"shop": 77})
    with pytest.warns(UserWarning, match="'shopp'.* not used"):
        rec.recommend(queries.rename(columns={"shop": "shopp"}))
    with pytest.raises(ValueError, match="unknown context 'shopp'"):
        rec.recommend([1], given={"shopp": 4})
    with pytest.raises(ValueError, match="unknown column 'household'"):
        rec.recommend(queries[["shop"]])


def test_the_order_tells_what_comes_next():
    rng = np.random.default_rng(0)
    circle, starts = rng.permutation(200), rng.integers(200, size=400)
    rows = [(h, circle[(start + i) % 200]) for h, start in enumerate(starts) for i in range(15)]
    rec = fit(pd.DataFrame(rows, columns=["household", "product"]))
    assert rec.settings["validation"] == "last"
    place = np.argsort(circle)[rec.recommend(range(400), n=1)["product"]]
    assert np.mean((place - starts - 15) % 200 < 5) > 0.95


def test_time_tells_what_is_in_fashion():
    rng = np.random.default_rng(0)
    day = rng.integers(100, size=8000)
    rows = pd.DataFrame(
        {
            "household": rng.integers(400, size=8000),
            "product": day + rng.integers(60, size=8000),
            "bought": pd.Timestamp("2024-01-01") + pd.to_timedelta(day, "D"),
        }
    )
    rec = fit(rows)
    assert (rec.settings["time"], rec.settings["validation"]) == ("bought", "time")
    assert rec.recommend(range(100))["product"].median() > 100
    assert fit(rows, time=False).recommend(range(100))["product"].median() < 100


def test_parents_carry_taste_to_items_that_nobody_shares(rows):
    """Each household has products of its own, so that only their brands connect anything."""
    own = rows[rows["product"] != 999]
    own = own.assign(product=np.arange(len(own)), brand=own["product"] // 100)
    rec = fit(pd.concat([own, own.tail(50).assign(household=1000)]))
    assert rec.settings["parents"] == ["brand"]
    top = rec.recommend(range(40), n=5, topics_only=True)
    assert np.mean(own.brand.to_numpy()[top["product"]] == top["query"] % GROUPS) > 0.9


def test_a_store_is_a_context_however_the_rows_are_sorted_or_shared_out():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"household": np.arange(3000), "product": rng.integers(10, size=3000)})
    for store in rows.household // 1000, rows.household % 100 == 0:
        assert fit(rows.assign(store=store), num_topics=2).settings["contexts"] == ["store"]


def test_a_year_of_release_is_a_parent_and_no_time(rows):
    rows = rows.assign(year=1990 + rows["product"] % 20)
    settings = fit(rows).settings
    assert (settings["time"], settings["parents"]) == (None, ["year"])
    assert fit(rows, time="year").settings["time"] == "year"


def test_a_time_that_nearly_all_rows_share_is_not_hidden(rows):
    rows = rows.assign(year=np.where(rows.index % 97 == 0, 2023, 2024))
    top = fit(rows).recommend(range(40), n=5, topics_only=True)
    assert (top["product"] // 100 == top["query"] % GROUPS).all()
    with pytest.raises(ValueError, match="would hide most of the data"):
        fit(rows, validation="time")


def test_contexts_are_matched_by_container_and_put_into_ranges():
    rows = pd.DataFrame({"household": np.arange(400) // 8, "product": [*"ab"] * 200})
    rows["price"] = np.where(rows["product"] == "a", 1.0, 9.0)
    rows.loc[::7, "price"] = 4.0
    data = collect(rows, quantiles={"price": [3, 5]})
    rec = ta.Recommender("product").fit(data)
    prices = pd.Series([8.5, 0.5], pd.Index([1, 0], name="household"))
    queries = pd.DataFrame({"household": [0, 0], "price": [0.5, 8.5]})
    for top in (
        rec.recommend([0, 1], 1, False, given={"price": prices}),
        rec.recommend(queries.set_index("household", drop=False), 1, False),
        ta.MasterModel(4)
        .fit_offline(data, 30)
        .recommend(data, "product", n=1, exclude_seen=False, given={"price": prices}),
    ):
        assert top["product"].tolist()[:2] == ["a", "b"]


def test_more_numbered_containers_draw_a_warning():
    rec = ta.Recommender().fit(ta.Collection.from_counts(np.eye(4)))
    with pytest.warns(UserWarning, match="continue the earlier ones"):
        rec.partial_fit(ta.Collection.from_counts(np.eye(4)[::-1]))


def test_lists_that_no_memory_holds_are_refused():
    data = ta.Collection.from_counts(scipy.sparse.eye(500_000, format="csr"))
    with pytest.raises(MemoryError, match="500000 lists of 500000 items"):
        ta.MasterModel(2).initialize(data).recommend(data, n=10**9)


def test_sorted_rows_and_habits_are_not_taken_for_sequences(rows):
    assert fit(rows.sort_values(["household", "product"])).settings["validation"] == "random"
    assert fit(pd.concat([rows, rows[::2]])).settings["validation"] == "random"


def test_other_types_and_baskets_count(rows):
    views = pd.DataFrame({"household": 500, "product": [201, 202, 203, 204]})
    tables = {"buy": rows.assign(basket=rows.index // 5), "view": pd.concat([rows, views])}
    types = {"buy": ["product"], "view": ["product"]}
    data = ta.Collection.from_table(tables, "household", types, group={"buy": "basket"})
    with pytest.raises(ValueError, match="transaction_type must say .* 'buy', 'view'"):
        ta.Recommender("product").fit(data)
    top = ta.Recommender("product", transaction_type="buy").fit(data).recommend([500], n=6)
    assert set(top["product"] // 100) <= {2, 9}


def test_explanations_name_topics_and_history(rec, rows):
    top = rec.recommend([2], n=1, explain=10**6).iloc[0]
    assert sum(top.topics.values()) == pytest.approx(1, abs=1e-4)
    assert set(top.history) <= set(rows["product"][rows.household == 2])
    assert list(top.history.values()) == sorted(top.history.values(), reverse=True)
    items = rec.top_items(3)
    assert set(items["product"][items.topic == next(iter(top.topics))] // 100) <= {2, 9}
    two_tastes = pd.DataFrame({"household": 900, "product": [1, 2, 3, 301, 302, 303]})
    both = rec.recommend(collect(two_tastes), candidates=[9, 309], explain=True)
    for product, history in zip(both["product"], both.history, strict=True):
        assert set(history) == {product - 8, product - 7, product - 6}


def test_partial_fit_adds_histories_and_items(rec):
    more = pd.DataFrame({"household": [0, 700, 700, 700], "product": [4242, 101, 102, 103]})
    updated = copy.copy(rec).partial_fit(collect(more))
    assert set(updated.recommend([700], n=5)["product"] // 100) <= {1, 9}
    assert 4242 not in set(updated.recommend([0], n=1000)["product"])
    assert 4242 in set(updated.recommend([4], n=1000)["product"])
    assert 4242 not in set(rec.recommend([4], n=1000)["product"])
    again = pickle.loads(pickle.dumps(updated))
    pd.testing.assert_frame_equal(again.recommend([0, 700]), updated.recommend([0, 700]))


def test_results_depend_on_the_seed_and_not_on_threads(rows):
    rows = rows.assign(shop=rows.index % 3, brand=rows["product"] // 10)
    one, three, other = (
        fit(rows, num_threads=threads, seed=seed, num_topics=40).recommend(range(160))
        for threads, seed in [(1, 0), (3, 0), (1, 1)]
    )
    pd.testing.assert_frame_equal(one, three, check_exact=True)
    assert not one.equals(other)


def test_threads_may_recommend_during_a_fit(rec, rows):
    shared, expected = copy.copy(rec), rec.recommend(range(20))
    fitter = threading.Thread(target=shared.fit, args=[collect(rows)])
    fitter.start()
    answers = [shared.recommend(range(20)) for _ in range(5)]
    fitter.join()
    assert all(answer.equals(expected) for answer in answers)


def test_it_saves_and_loads(rec, tmp_path):
    rec.save(path := tmp_path / "shop.recommender")
    for again in ta.load(path), ta.Recommender.load(path), pickle.loads(pickle.dumps(rec)):
        assert again.settings == rec.settings
        assert again.recommend(range(9), explain=True).equals(rec.recommend(range(9), explain=True))
    assert not pickle.loads(pickle.dumps(ta.Recommender("product")))._core.fitted
    whole = path.read_bytes()
    for damaged in whole[:5], whole[:-1], whole + b"x", whole[:900] + b"\xff" * 4 + whole[904:]:
        path.write_bytes(damaged)
        with pytest.raises(ta.FormatError):
            ta.load(path)


def test_the_file_follows_its_schema(rec, rows, tmp_path):
    from transartm import proto

    rec.save(tmp_path / "file")
    message = proto.read_recommender(tmp_path / "file")
    assert list(message.settings["fit.target"].strings) == ["product"]
    assert [int(message.vertices.names[v]) for v in message.edge_vertices] == list(rows["product"])
    assert len(message.container_offsets) == len(message.containers.names) + 1 == 161
    assert len(message.raised_phi) == 101 * rec.settings["num_topics"] * 4
    assert len(message.blend) % 17 == len(message.context_blend) % 17 == 32 % 17


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "prodct"}, "unknown modality 'prodct'.*'product'"),
        ({"time": "when"}, "time: unknown modality 'when'"),
        ({"validation": "time"}, "needs a modality of times"),
        ({"validation": "lats"}, "unknown split 'lats'"),
        ({"power": 2}, "power must be from"),
        ({"num_starts": 0}, "num_starts must be from"),
        ({"num_topics": -1}, "num_topics must not be negative"),
    ],
)
def test_bad_settings_are_named(rows, options, message):
    with pytest.raises(ValueError, match=message):
        ta.Recommender(**options).fit(collect(rows))


def test_the_least_data_works_and_none_does_not():
    with pytest.raises(ta.NotFittedError):
        ta.Recommender().recommend([1])
    with pytest.raises(ValueError, match="no transactions"):
        ta.Recommender().fit(ta.Collection.from_counts([[0]]))
    for weight in 1e-30, 1, 1e13:
        rec = ta.Recommender().fit(ta.Collection.from_counts([[weight, 0], [0, 0]], ["tea", "jam"]))
        top = rec.recommend([0, 1], explain=True)
        assert top[["query", "word"]].to_numpy().tolist() == [[1, "tea"]]
        assert top.score[0] == pytest.approx(1)


def test_a_bare_model_gives_the_top_of_predict(rows, every_instruction_set):
    rows = rows.assign(shop=rows.index % 3)
    data = collect(rows)
    model = ta.MasterModel(5).fit_offline(data, 3)
    scores = model.predict(data, "product", given={"shop": 1})
    top = model.recommend(data, "product", n=4, exclude_seen=False, given={"shop": 1})
    np.testing.assert_allclose(top.score, -np.sort(-scores.to_numpy())[:, :4].ravel(), rtol=1e-4)
    picked = scores.to_numpy()[top["query"], scores.columns.get_indexer(top["product"])]
    np.testing.assert_allclose(top.score, picked, rtol=1e-4)
    unseen = model.recommend(data, "product", n=1000).rename(columns={"query": "household"})
    assert len(unseen) == 160 * 101 - len(rows) and unseen.merge(rows).empty


def test_named_results_show_containers_and_display_names(rows):
    data = collect(rows, display_names={"product": {999: "milk"}})
    rec, model = ta.Recommender("product").fit(data), ta.MasterModel(2).fit(data)
    top = rec.recommend([7, 3], 1, False, candidates=[999], named=True)
    assert top.drop(columns="score").to_dict("list") == {
        "query": [0, 1],
        "household": [7, 3],
        "rank": [1, 1],
        "product": [999, 999],
        "name": ["milk", "milk"],
    }
    for ranker in rec, model:
        top = ranker.recommend(data, n=1, named=True)
        assert top["household"].tolist() == data.container_ids.tolist()
        assert top["name"].tolist() == top["product"].astype(str).tolist()
