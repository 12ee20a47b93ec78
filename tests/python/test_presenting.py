import copy
import html
import json

import numpy as np
import pandas as pd
import pytest

import transartm as ta
from report_samples import HABITS, MARKUP, SUMMER, collection, purchases, topic_of
from transartm import _core
from transartm.regularizers import CustomPhi, DecorrelatePairs, SeedWords, SmoothSparseTheta


@pytest.fixture(scope="module")
def data():
    return collection(purchases())


@pytest.fixture(scope="module")
def model(data):
    return ta.MasterModel(4, scores=[ta.scores.ThetaSparsity()]).fit(data)


@pytest.fixture(scope="module")
def hierarchy(data):
    return ta.Hierarchy([2, 4]).fit(data)


def test_summary_lists_topics_by_size_under_their_own_names(model):
    summary = model.summary(3, relevance=0.3)
    assert summary["size"].to_dict() == model.topic_sizes.to_dict()
    assert summary["size"].is_monotonic_decreasing
    best = model.top_vertices(3, "product", relevance=0.3).groupby("topic")["name"].agg(", ".join)
    assert summary["vertices"].to_dict() == best.to_dict()


def test_labels_skip_plurals_and_differ():
    phi = pd.DataFrame({0: [9, 8, 7, 6, 5], 1: [9, 8, 7, 6, 5]})
    phi.index = ["game", "games", "team", "puck", "ice"]
    labels = ta.MasterModel(2).set_phi(phi).summary(relevance=1)["label"]
    assert labels.tolist() == ["game · team · puck", "game · team · puck · ice"]


def test_trends_show_the_season_from_the_model_and_from_data(model, data):
    for trends in (model.trends(), model.trends(data)):
        assert trends.index.tolist() == list(pd.date_range("2024-01", periods=12, freq="MS"))
        assert trends.sum(axis=1).to_numpy() == pytest.approx(1, abs=1e-5)
        grill = trends[topic_of(model, "charcoal")]
        assert (grill > 0.4).tolist() == [month in SUMMER for month in range(1, 13)]
    expected = model.process_batch(data)["buy", "month"].sort_index()
    assert trends.to_numpy() == pytest.approx(expected.div(expected.sum(axis=1), axis=0), abs=0.01)


def test_the_trend_of_dated_documents_is_the_mean_of_their_topics():
    texts = pd.DataFrame({"text": ["tea cup tea", "oil car oil", "tea oil"] * 8})
    texts["year"] = [2001, 2001, 999, 2001, 30, 999] * 4
    data = ta.Collection.from_texts(texts, modalities="year")
    model = ta.MasterModel(2).fit(data)
    expected = model.transform(data).groupby(texts["year"].to_numpy()).mean()
    assert model.trends(data).index.tolist() == [30, 999, 2001]
    assert model.trends(data).to_numpy() == pytest.approx(expected.to_numpy(), abs=1e-5)
    with pytest.raises(ValueError, match="no 'year' that the model knows"):
        model.trends(ta.Collection.from_texts(["tea"]))


def test_light_and_surplus_intervals_are_merged():
    counts = np.array([[9, 1], [0, 0.1], [5, 5], [1, 9], [0.1, 0]], dtype="float32")
    state = ta.MasterModel(2).set_phi(pd.DataFrame(counts), "day", "default")._core.state
    merged = _core.topic_trends(state, 0, counts, 5)
    assert merged["intervals"] == ["0", "2", "3"]
    assert merged["shares"][:, 0] == pytest.approx([0.9, 5 / 10.1, 1.1 / 10.1])
    assert len(_core.topic_trends(state, 0, counts, 2)["intervals"]) <= 2


def test_weekdays_are_not_taken_for_time():
    table = pd.DataFrame({"user": [1, 2], "item": ["a", "b"], "day": ["Monday", "Friday"]})
    model = ta.MasterModel(1).fit(ta.Collection.from_table(table, "user", ["item", "day"]))
    with pytest.raises(ValueError, match="no modality holds dates"):
        model.trends()


class Flat(CustomPhi):
    def term(self, model):
        return 1.0


def test_renaming_changes_no_later_result(data):
    own = Flat(tau=0.5, topics="topic_2")
    regularizers = [
        SeedWords(seeds={"topic_0": ["diapers"]}, strength=0.1, modalities="product"),
        DecorrelatePairs(pairs=[("topic_0", "topic_1"), ("rest", "topic_0")], strength=0.01),
        SmoothSparseTheta(tau=0.5, topics=["topic_1", "rest"]),
        own,
    ]
    scores = [ta.scores.TopicMass(topics="topic_0")]
    groups = {"rest": ["topic_2", "topic_3"]}
    old = ta.MasterModel(4, regularizers=regularizers, scores=scores, topic_groups=groups)
    old.fit_offline(data, 2)
    names = {"topic_0": "topic_1", "topic_1": "topic_0", "topic_2": MARKUP}
    new = copy.copy(old).rename_topics(names)
    assert new.topic_names == ("topic_1", "topic_0", MARKUP, "topic_3")
    assert own.topics == "topic_2"
    expected = old.fit_offline(data, 2).transform(data).rename(columns=names)
    pd.testing.assert_frame_equal(new.fit_offline(data, 2).transform(data), expected)
    pd.testing.assert_frame_equal(new.history, old.history)


def test_names_come_from_a_file_and_are_saved(model, tmp_path):
    path = tmp_path / "names.json"
    path.write_text(json.dumps({"topic_1": "чай"}, ensure_ascii=False), "utf-8-sig")
    copy.copy(model).rename_topics(path).rename_topics(path).save(tmp_path / "m")
    assert ta.load(tmp_path / "m").topic_names[:2] == ("topic_0", "чай")
    path.write_text("topic_1,tea")
    with pytest.raises(ValueError, match="names.json is not a JSON file"):
        model.rename_topics(path)


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ({"topic_9": "x"}, "unknown topic 'topic_9'"),
        ({"topic_9": "topic_1", "topic_0": 5}, "must be text"),
        ({"topic_0": "topic_1"}, "distinct"),
        ({"topic_0": ""}, "not empty"),
        (["a", "b"], "must map"),
    ],
)
def test_bad_names_change_nothing(model, names, message):
    with pytest.raises((ValueError, TypeError), match=message):
        model.rename_topics(names)
    assert model.topic_names == tuple(f"topic_{t}" for t in range(4))


def test_a_hierarchy_is_renamed_whole_or_not_at_all(hierarchy):
    renamed = copy.copy(hierarchy)
    with pytest.raises(ValueError, match="unknown topic"):
        renamed.rename_topics([{"level0_0": "home"}, {"nothing": "x"}])
    assert renamed.levels[0].topic_names[0] == "level0_0"
    psi = renamed.rename_topics([{"level0_0": "home"}, {"level1_1": "tea"}]).get_psi()
    assert (psi.columns[0], psi.index[1]) == ("home", "tea")
    assert (psi.to_numpy() == hierarchy.get_psi().to_numpy()).all()


def test_reprs_show_topics_and_escape_names(model, hierarchy):
    texts = ta.Collection.from_texts([[MARKUP, "kibble"]])
    for each in (model, hierarchy, texts):
        shown = each._repr_html_()
        assert "kibble" in shown
        assert html.escape(MARKUP[:20]) in shown
        assert "<img" not in shown
    assert ta.MasterModel()._repr_html_() is None
    assert ta.Hierarchy([2, 4])._repr_html_() is None


def test_bars_are_the_probabilities_and_dollars_stay_text(model):
    topic = topic_of(model, MARKUP)
    dollars = copy.copy(model).rename_topics({topic: r"$5 or $\x"})
    figure = dollars.plot_topics(r"$5 or $\x", 3, relevance=1)
    assert figure._repr_png_().startswith(b"\x89PNG")
    expected = model.top_vertices(3, "product").query("topic == @topic")["probability"]
    assert [bar.get_width() for bar in figure.axes[0].patches] == pytest.approx(expected.tolist())
    with pytest.raises(ValueError, match="unknown topic 'tea'"):
        model.plot_topics("tea")


def test_a_vertex_with_dollars_stays_text_when_it_is_drawn_later():
    phi = pd.DataFrame({0: [1, 2, 3]}, index=[r"$\a$", r"$\b$", r"$\c$"])
    figure = ta.MasterModel(1).set_phi(phi).plot_topics()
    figure.draw_without_rendering()
    assert not any(label.get_parse_math() for label in figure.axes[0].get_yticklabels())


def test_curves_trends_and_tree_draw_their_values(model, data, hierarchy):
    curve = model.plot_history().axes[0]
    assert curve.lines[0].get_ydata().tolist() == model.history["perplexity"].tolist()
    line = model.plot_trends(data).axes[0].lines[0]
    grill = model.trends(data)[topic_of(model, HABITS["grill"][0])]
    assert line.get_ydata() == pytest.approx(100 * grill.to_numpy())
    headings = [text.get_text().split()[0] for text in hierarchy.plot_tree().axes[0].texts[::2]]
    assert sorted(headings) == [name for level in hierarchy.levels for name in level.topic_names]
