import copy
import pickle
import threading

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import transartm as ta


def news(themes, seed, each=20, length=30, **options):
    """Stories on each theme, of that theme's 15 words and 5 common ones."""
    random = np.random.default_rng(seed)
    texts = {
        f"{theme} {seed} {story}": [
            f"{theme}{word}" if word < 15 else f"common{word}"
            for word in random.integers(20, size=length)
        ]
        for theme in themes
        for story in range(each)
    }
    return ta.Collection.from_texts(texts, **options)


def themes_of(model):
    return model.top_vertices(1, relevance=0.3)["vertex"].str[0].tolist()


@pytest.fixture
def model():
    return ta.MasterModel(3).fit(news("abc", 0))


def test_one_pass_is_the_published_online_em():
    start = ta.MasterModel(3).fit_offline(news("abc", 0), 3)
    more = news("abc", 1, batch_edges=300)
    steps = [(batch + 1, 0.7, 1) for batch in range(more.num_batches)]
    expected = copy.copy(start).fit_online(more, updates=steps).get_phi()
    assert_frame_equal(start.partial_fit(more, 0.7).get_phi(), expected, check_exact=True)


def test_further_passes_count_a_batch_once_and_agree_across_threads(model):
    before, rows = model.get_counts().to_numpy().sum(), len(model.history)
    other = copy.copy(model)
    other.num_threads = 3
    for each in (model, other):
        each.partial_fit(news("abc", 1), 0.5, passes=4)
    assert model.get_counts().to_numpy().sum() == pytest.approx(before / 2 + 1800, rel=1e-4)
    assert len(model.history) == rows + 1
    assert_frame_equal(model.get_phi(), other.get_phi(), check_exact=True)


@pytest.mark.parametrize("batch_edges", [None, 200])
def test_new_topics_take_the_breaking_news_and_old_ones_stay(model, batch_edges):
    old, themes = model.get_phi(), themes_of(model)
    model.partial_fit(news("abcxy", 1, batch_edges=batch_edges), new_topics=["breaking", ""])
    assert model.topic_names == (*old.columns, "breaking", "topic_4")
    assert themes_of(model)[:3] == themes
    assert set(themes_of(model)[3:]) == {"x", "y"}
    assert_allclose(model.get_phi().loc[old.index, old.columns], old, atol=0.03)
    assert model.topic_sizes["breaking"] == pytest.approx(600 / 4800, rel=0.1)
    loaded = pickle.loads(pickle.dumps(model))
    assert loaded.transform(news("x", 2)).iloc[:, 3:].max(axis=1).min() > 0.9


def test_news_made_of_known_words_gets_a_topic_too(model):
    random = np.random.default_rng(0)
    words = ["a0", "a1", "b0", "b1", "c0", "c1"]
    mixture = ta.Collection.from_texts([list(random.choice(words, 30)) for _ in range(8)])
    model.partial_fit(ta.Collection.concat([news("abc", 1), mixture]), new_topics=1)
    assert model.get_phi().loc[words, "topic_3"].sum() > 0.9


def test_min_gain_adds_topics_only_when_there_is_news(model):
    assert model.partial_fit(news("abc", 1), new_topics=3, min_gain=0.02).num_topics == 3
    assert model.partial_fit(news("abcx", 2), new_topics=3, min_gain=0.02).num_topics == 4


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"new_topics": ["topic_1"]}, "distinct"),
        ({"new_topics": 5}, "only 2"),
        ({"new_topics": 10**12}, "at most"),
        ({"min_gain": 0.1}, "there are none"),
        ({"passes": 0}, "passes"),
        ({"max_vertices": 0}, "max_vertices"),
        ({"decay": 2}, "decay"),
    ],
)
def test_a_refused_update_changes_nothing(model, options, message):
    before = pickle.dumps(model)
    with pytest.raises(ValueError, match=message):
        model.partial_fit(news("x", 1, each=2), **options)
    assert pickle.dumps(model) == before


def test_an_endless_stream_leaves_a_model_of_constant_size():
    model, sizes = ta.MasterModel(2), []
    for day in range(8):
        items = [*range(10), *range(1000 * (day + 1), 1000 * (day + 1) + 400)]
        rows = pd.DataFrame({"order": np.arange(1200) // 4, "item": items[:10] * 80 + items[10:]})
        rows["label"] = "item " + rows["item"].astype(str)
        data = ta.Collection.from_table(
            rows.sample(frac=1, random_state=day), "order", ["item"],
            display_names={"item": "label"}, batch_containers=1,
        )  # fmt: skip
        model.partial_fit(data, 0.999, max_vertices=50)
        sizes.append(len(pickle.dumps(model)))
        assert len(model.get_phi()) == 50
    assert_allclose(model.get_phi().sum(), 1, rtol=1e-5)
    assert set(range(10)) <= set(model.get_phi().index)
    assert max(sizes[5:]) < 1.1 * max(sizes[:5])
    assert len(model.history) <= 1000
    assert model.history.index[0] == 1
    assert model.history.index[-500:].tolist() == list(range(1901, 2401))


def test_a_vertex_that_keeps_coming_gets_past_the_cap():
    model = ta.MasterModel(1).fit(ta.Collection.from_texts([[f"old{i}" for i in range(10)] * 20]))
    for day in range(30):
        model.partial_fit(ta.Collection.from_texts([["new", f"once{day}"]]), max_vertices=10)
    assert model.get_counts().loc["new"].item() == pytest.approx(30, abs=0.5)


@pytest.mark.parametrize("decays", [(1, 1), (0.5, 0.5), (0.9, 0.2), (0, 0)])
def test_merging_counts_the_start_once_over_both_vocabularies(model, decays):
    first = copy.copy(model).partial_fit(news("ax", 1), decays[0])
    second = copy.copy(model).partial_fit(news("by", 2), decays[1])
    expected = (
        first.get_counts()
        .add(second.get_counts(), fill_value=0)
        .sub(min(decays) * model.get_counts(), fill_value=0)
    )
    counts = first.merge(pickle.loads(pickle.dumps(second)), model).get_counts()
    assert set(counts.index) == set(expected.index)
    assert_allclose(counts, expected.loc[counts.index], atol=1e-3)
    assert counts.to_numpy().sum() == pytest.approx(max(decays) * 1800 + 2400, abs=2)
    assert_allclose(first.get_phi(), counts / counts.sum(), atol=1e-3)


def test_merging_halves_of_a_pass_equals_the_whole_pass():
    halves = news("abc", 1), news("abc", 2)
    whole = ta.Collection.concat(halves)
    start = ta.MasterModel(3).initialize(whole)
    first, second = (copy.copy(start).fit_offline(half, 1) for half in halves)
    merged = first.merge(second, start).get_phi()
    assert_allclose(merged, start.fit_offline(whole, 1).get_phi(), atol=1e-6)


def test_merging_many_keeps_the_topics_and_types_that_each_has_added(model):
    merged = copy.copy(model)
    for theme in "xy":
        merged.merge(copy.copy(model).partial_fit(news(theme, 1), new_topics=1), model)
    assert themes_of(merged) == [*themes_of(model), "x", "y"]
    assert merged.topic_names[3:] == ("topic_3", "topic_4")
    tags = ta.Collection.from_table(pd.DataFrame({"d": [1, 2], "tag": [7, 8]}), "d", {"t": ["tag"]})
    merged.merge(copy.copy(model).partial_fit(tags), model)
    assert merged.get_phi("tag", "t").index.tolist() == [7, 8]
    assert merged.get_counts("word").to_numpy().sum() == pytest.approx(3000, rel=0.005)


def test_merging_notices_a_wrong_start(model):
    first = copy.copy(model).partial_fit(news("a", 1))
    second = copy.copy(model).partial_fit(news("b", 2))
    stranger = ta.MasterModel(3, seed=1).fit(news("abc", 0))
    for other, start in ((stranger, model), (second, stranger), (second, first)):
        with pytest.raises(ValueError, match="did not begin as a copy of start"):
            first.merge(other, start)
    with pytest.warns(UserWarning, match="counts twice"):
        first.merge(second, model).merge(second, model)


def visits(**themes):
    return ta.Collection.from_texts(
        {
            name: [f"{theme}{i % 15}" for i in range(count)]
            for name, (theme, count) in themes.items()
        }
    )


def test_a_tracker_follows_the_theta_of_all_transactions_so_far(model):
    tracker, first = ta.ThetaTracker(model), visits(ann=("a", 30), bob=("b", 10))
    assert_frame_equal(tracker.update(first), model.transform(first))
    for _ in range(10):
        latest = tracker.update(visits(ann=("c", 1)))
    whole = ta.Collection.from_texts({"ann": [f"a{i % 15}" for i in range(30)] + ["c0"] * 10})
    assert_allclose(latest, model.transform(whole), atol=0.01)
    assert_frame_equal(tracker.theta(["ann"]), latest)
    assert tracker.theta().index.tolist() == ["bob", "ann"]
    with pytest.warns(UserWarning, match="no theta changes"):
        assert_allclose(tracker.update(visits(ann=("z", 5))), latest, atol=1e-6)


def test_a_tracker_fades_forgets_and_adds_up_equal_ids(model):
    tracker = ta.ThetaTracker(model, max_containers=2, half_life=60)
    tracker.update(visits(ann=("a", 120), bob=("b", 9)))
    theta = tracker.update(visits(ann=("c", 60), cat=("c", 9)))
    assert_allclose(np.sort(theta.loc["ann"]), [0, 0.5, 0.5], atol=0.01)
    assert ("ann" in tracker, "bob" in tracker, len(tracker)) == (True, False, 2)
    with pytest.raises(ValueError, match="does not hold the container 'bob'"):
        tracker.theta(["bob"])
    tracker.update(ta.Collection.concat([visits(dan=("a", 90)), visits(dan=("b", 30))]))
    assert_allclose(np.sort(tracker.theta(["dan"]).iloc[0]), [0, 0.25, 0.75], atol=0.01)
    numbered = ta.Collection.from_texts([["a1"]])
    tracker.update(numbered)
    with pytest.warns(UserWarning, match="numbered from 0"):
        tracker.update(numbered)


def test_a_tracker_is_saved_and_survives_new_topics_but_not_a_new_fit(model, tmp_path):
    tracker = ta.ThetaTracker(model, half_life=500)
    tracker.update(visits(ann=("a", 30), bob=("b", 30)))
    model.partial_fit(news("x", 1), new_topics=1)
    tracker.save(tmp_path / "tracker")
    more = visits(ann=("x", 30))
    twins = ta.ThetaTracker.load(tmp_path / "tracker", model), pickle.loads(pickle.dumps(tracker))
    assert tracker.update(more)["topic_3"].item() == pytest.approx(0.5, abs=0.03)
    for twin in twins:
        twin.update(more)
        assert_frame_equal(twin.theta(), tracker.theta(), check_exact=True)
    (tmp_path / "cut").write_bytes((tmp_path / "tracker").read_bytes()[:-20])
    with pytest.raises(ta.FormatError):
        ta.ThetaTracker.load(tmp_path / "cut", model)
    model.fit(news("abcx", 3))
    for refused in (
        lambda: tracker.update(more),
        lambda: tracker.load(tmp_path / "tracker", model),
    ):
        with pytest.raises(ValueError, match="another fit"):
            refused()


@pytest.mark.parametrize(
    "refit",
    [
        lambda: ta.MasterModel(4).fit(news("abc", 0)),
        lambda: ta.MasterModel(3, regularizers=[ta.regularizers.Decorrelate(strength=0.1)]).fit(
            news("abc", 0)
        ),
    ],
)
def test_other_settings_on_the_same_data_make_another_fit(model, refit):
    tracker = ta.ThetaTracker(model)
    tracker.update(visits(ann=("a", 30)))
    tracker.model = other = refit()
    with pytest.raises(ValueError, match="another fit"):
        tracker.theta()
    with pytest.raises(ValueError, match="did not begin as a copy of start"):
        copy.copy(model).merge(other, model)
    tracker.model = ta.MasterModel(3).fit(news("abc", 0))
    assert len(tracker.theta()) == 1


def test_a_tracker_refuses_a_model_from_before_its_latest_topics(model, tmp_path):
    older = copy.copy(model)
    tracker = ta.ThetaTracker(model.partial_fit(news("x", 1), new_topics=1))
    tracker.update(visits(ann=("a", 30)))
    tracker.save(tmp_path / "tracker")
    with pytest.raises(ValueError, match="4 topics, and this older model only 3"):
        ta.ThetaTracker.load(tmp_path / "tracker", older)


def test_the_past_tells_partial_fit_where_a_new_vertex_belongs(model):
    tracker = ta.ThetaTracker(model)
    topic = tracker.update(visits(ann=("b", 60))).loc["ann"].idxmax()
    model.partial_fit(visits(ann=("z", 1)), past=tracker)
    assert model.get_counts().loc["z0", topic] > 0.9


def read_during(write, read, query):
    """Up to a hundred results of `read` from while another thread writes."""
    writer, seen = threading.Thread(target=write), []
    writer.start()
    while writer.is_alive() or not seen:
        seen.append(read(query))
    writer.join()
    return seen[:: 1 + len(seen) // 100]


def test_readers_see_only_whole_updates_while_vertices_and_topics_change(model):
    days = [news("abc" + theme, 1) for theme in "stuvwxyz"]
    options = {"new_topics": 1, "passes": 2, "max_vertices": 90}
    query, alone = news("az", 2, each=2), copy.copy(model)
    whole = {3: model.transform(query)}
    for day in days:
        theta = alone.partial_fit(day, **options).transform(query)
        whole[alone.num_topics] = theta

    def read(query):
        assert len(model.recommend(query, n=2)) == 8
        return model.transform(query)

    for theta in read_during(lambda: [model.partial_fit(d, **options) for d in days], read, query):
        assert_frame_equal(theta, whole[theta.shape[1]], check_exact=True)
    assert model.num_topics == 11


def test_a_recommender_answers_from_whole_updates_while_it_learns():
    def week(number):
        random = np.random.default_rng(number)
        household = np.repeat(np.arange(40), 8)
        product = household % 2 * 100 + random.integers(20 + 5 * number, size=len(household))
        rows = pd.DataFrame({"household": household, "product": product})
        return ta.Collection.from_table(rows, "household", ["product"])

    live = ta.Recommender("product", num_topics=2, num_starts=1).fit(week(0))
    alone, weeks = pickle.loads(pickle.dumps(live)), [week(number) for number in range(1, 6)]
    whole = [alone.recommend([0, 1]), *(alone.partial_fit(w).recommend([0, 1]) for w in weeks)]
    for seen in read_during(lambda: list(map(live.partial_fit, weeks)), live.recommend, [0, 1]):
        assert any(seen.equals(expected) for expected in whole)
    assert live.recommend([0, 1]).equals(whole[-1])
    assert not whole[0].equals(whole[-1])
