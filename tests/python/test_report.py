import html
import json
import re
import sys

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp

import transartm as ta
from report_samples import HABITS, MARKUP, collection, purchases, topic_of
from transartm import _core, _report
from transartm.cli import main


@pytest.fixture(scope="module")
def table():
    return purchases()


@pytest.fixture(scope="module")
def data(table):
    return collection(table, display_names={"store": {"tea shop": "The Teapot"}})


@pytest.fixture(scope="module")
def model(data):
    return ta.MasterModel(4).fit(data)


class Page:
    def __init__(self, path):
        self.text = path.read_text("utf-8")
        self.body = self.text[self.text.index("<body>") : self.text.index('<script type="app')]
        self.payload = json.loads(re.search('id="payload">(.*?)</script>', self.text)[1])
        self.level = self.payload["levels"][0]
        self.topics = {topic["name"]: topic for topic in self.level["topics"]}
        self.failed = re.findall(r'check failed">\s*<h3>(.*?) <', self.body)

    def names(self, vertices):
        return [self.level["vertices"][vertex][0] for vertex in vertices]


@pytest.fixture
def write(tmp_path):
    return lambda model, *data, **options: Page(model.report(tmp_path / "t.html", *data, **options))


def model_of(columns):
    phi = pd.DataFrame(np.array(columns, dtype=float).T).rename(index="w{}".format)
    return ta.MasterModel(len(columns)).set_phi(phi)


def test_labels_are_distinct_although_milk_leads_every_topic(model, data, write):
    assert set(model.top_vertices(1, "product")["vertex"]) == {"milk"}
    page = write(model, data)
    for products in HABITS.values():
        label = page.names(page.topics[topic_of(model, products[0])]["labelVertices"])
        assert label[0] == products[0]
        assert set(label) <= set(products)
    assert "<title>Topics of households</title>" in page.text
    assert page.failed == []


def test_the_slider_has_the_vertices_of_every_relevance():
    rng = np.random.default_rng(1)
    model = model_of(rng.gamma(0.3, size=(7, 900)) / np.arange(1, 901))
    ranking = _core.VertexRanking(model._core.state, 0, 10)
    for relevance in np.linspace(0, 1, 21):
        expected = model.top_vertices(10, relevance=relevance)["vertex"].tolist()
        assert [f"w{row}" for top in ranking.top(10, relevance) for row, _ in top] == expected


def test_typical_containers_and_transactions_are_real_and_of_their_topic(model, data, table, write):
    page = write(model, data, container_names={"tea-3": "The Smiths"})
    theta = model.transform(data)
    shops = table["store"].replace("tea shop", "The Teapot")
    bought = set(zip(table["product"], shops, table["month"].str[:8] + "01", strict=True))
    for habit, products in HABITS.items():
        name = topic_of(model, products[0])
        topic = page.topics[name]
        assert len(topic["containers"]) == len(topic["transactions"]) == 5
        for place, share, vertices in topic["containers"]:
            household = page.level["containers"][place][0]
            assert household.startswith(habit)
            assert share == pytest.approx(theta.loc[household, name], abs=1e-3)
            assert set(page.names(vertices)) <= set(
                table["product"][table["household_id"] == household]
            )
        found = [page.names(vertices) for _, _, vertices in topic["transactions"]]
        assert all(set(each) in map(set, bought) for each in found)
        assert products[0] in found[0]
        assert len({(set(each) & {*products, "milk", "bananas"}).pop() for each in found}) == 5
    assert [each[3] for each in page.level["containers"] if len(each) > 3] == ["The Smiths"]


def test_coherence_is_that_of_the_score(model, data, write):
    shown = {name: topic["coherence"] for name, topic in write(model, data).topics.items()}
    assert shown == pytest.approx(model.coherence(data, modality="product").to_dict(), abs=1e-3)


def test_the_map_keeps_related_topics_together_without_overlap():
    rng = np.random.default_rng(0)
    themes = rng.gamma(0.05, size=(5, 2000))
    model = model_of(themes.repeat(8, axis=0) + rng.gamma(0.05, size=(40, 2000)))
    found = _core.map_topics(model._core.state, 0)
    discs = np.array(found["discs"])
    distances = np.linalg.norm(discs[:, None, :2] - discs[:, :2], axis=2) + 9 * np.eye(40)
    assert (distances >= discs[:, None, 2] + discs[:, 2] - 1e-9).all()
    assert (np.abs(discs[:, :2]) + discs[:, 2:] <= 1 + 1e-9).all()
    related = np.arange(40)[:, None] // 8 == np.arange(40) // 8
    assert distances[related & (distances < 9)].mean() < 0.5 * distances[~related].mean()
    assert all(s // 8 == t // 8 for t, near in enumerate(found["neighbours"]) for s, _ in near)
    assert found["duplicates"] == []


def test_health_names_dead_and_duplicate_topics_and_unknown_vertices(write):
    model = model_of([[5, 3, 0, 0], [0, 0, 1, 1], [5, 3.1, 0, 0], [0, 0, 0, 0]])
    page = write(model, ta.Collection.from_texts(["w0 w1", "w2 w3 new new", "", "w0 w1"]))
    assert page.failed == ["Dead topics", "Duplicate topics", "Unknown vertices"]
    dead, duplicate, unknown = page.body.split("check failed")[1:]
    assert re.findall("#topic-0-(.)", dead) == ["3"]
    assert "<code>num_topics=3</code>" in dead
    assert re.findall("#topic-0-(.)", duplicate) == ["0", "2"]
    assert "25.0% of the transactions" in unknown


def test_topics_that_differ_in_another_block_are_no_duplicates():
    model = model_of([[5, 3, 0], [5, 3, 0], [0, 1, 4]])
    assert len(_core.map_topics(model._core.state, 0)["duplicates"]) == 1
    model.set_phi(pd.DataFrame([[1, 0, 1], [0, 1, 1]], ["north", "south"]), "store", "default")
    assert _core.map_topics(model._core.state, 0)["duplicates"] == []


def test_health_notices_a_fit_that_was_cut_short(data, write):
    assert "Convergence" in write(ta.MasterModel(4).fit_offline(data, 3)).failed


def test_names_stay_text(model, data, write):
    named = model.__copy__().rename_topics({"topic_0": MARKUP})
    page = write(named, data, title=MARKUP, container_names={"tea-3": MARKUP})
    assert "<img src=x" not in page.text
    assert html.unescape(re.search("<h1>(.*?)</h1>", page.text)[1]) == MARKUP
    assert MARKUP in page.topics


def test_a_hierarchy_has_each_topic_under_its_main_parent(data, write):
    hierarchy = ta.Hierarchy([2, 4]).fit(data)
    top, below = (level["topics"] for level in write(hierarchy, data).payload["levels"])
    shown = {t["name"]: {below[child]["name"] for child in t["children"]} for t in top}
    tree = hierarchy.tree(modality="product")
    assert shown == {node.name: {child.name for child in node.children} for node in tree.children}


def test_a_large_collection_is_sampled_whatever_its_batches_and_the_page_says_so(write):
    words = np.arange(200_000) % 600
    counts = sp.csr_matrix((np.ones(len(words)), (np.arange(len(words)), words)))
    data = ta.Collection.from_counts(counts, [f"w{i}" for i in range(600)])
    sample = _core.sample_containers(data._core, 2000, None)
    ids = sample.container_ids().tolist()
    assert 30_000 < len(ids) < 45_000
    assert np.histogram(np.array(ids, dtype=int), 4)[0] == pytest.approx(len(ids) / 4, rel=0.05)
    rebatched = data.filter(batch_edges=7000)
    assert _core.sample_containers(rebatched._core, 2000, None).container_ids().tolist() == ids
    page = write(model_of(np.eye(600)), data)
    assert re.search(r"random sample of 1\d\d,\d\d\d documents", page.body)
    assert page.payload["numContainers"] == 200_000 > len(page.level["containers"])


def test_lists_are_shortened_to_keep_the_page_under_its_limit(monkeypatch, write):
    model = model_of(np.random.default_rng(0).gamma(0.1, size=(5, 8000)))
    monkeypatch.setattr(_report.payload, "_SEARCHED_VERTICES", 8000)
    whole = write(model)
    monkeypatch.setattr(_report, "MOST_BYTES", len(whole.text.encode()) - 1)
    short = write(model)
    assert len(short.text.encode()) <= _report.MOST_BYTES
    assert (len(whole.level["vertices"]), len(short.level["vertices"])) == (8000, 4000)


@pytest.mark.parametrize("topics", [1, 2, 3])
def test_the_smallest_models_have_a_report(topics, write):
    data = ta.Collection.from_texts(["tea", ""])
    assert len(write(ta.MasterModel(topics).fit_offline(data, 1), data).topics) == topics


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"modality": "prodcut"}, ValueError, "'prodcut'.*'product'"),
        ({"time": "store"}, ValueError, "place in time"),
        ({"relevance": 2}, ValueError, "relevance must be from 0 to 1"),
        ({"container_names": ["a"]}, TypeError, "container_names"),
        ({"data": "purchases.csv"}, TypeError, "data must be"),
        ({"data": ta.Collection.from_texts(["other"])}, ValueError, "word"),
    ],
)
def test_a_refused_report_leaves_the_old_file(model, tmp_path, options, error, message):
    path = tmp_path / "topics.html"
    path.write_text("old")
    with pytest.raises(error, match=message):
        model.report(path, **options)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_what_a_report_needs_is_named(model, tmp_path, monkeypatch):
    with pytest.raises(ta.NotFittedError):
        ta.MasterModel().report(tmp_path / "t.html")
    with pytest.raises(FileNotFoundError, match="absent"):
        model.report(tmp_path / "absent/t.html")
    with pytest.raises(ValueError, match="2000 topics, not 2001"):
        model_of(np.ones((2001, 2))).report(tmp_path / "t.html")
    monkeypatch.setitem(sys.modules, "jinja2", None)
    with pytest.raises(ImportError, match=r"transartm\[report\]"):
        model.report(tmp_path / "t.html")


def test_the_command_carries_names_to_the_model(model, data, table, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table.to_csv("rows.csv", index=False)
    model.save("m")
    (tmp_path / "names.json").write_text('{"topic_2": "Tea"}')
    assert (
        main(
            [
                "report",
                "m",
                "rows.csv",
                "-o",
                "t.html",
                "--rename",
                "names.json",
                "--save-model",
                "m",
            ]
        )
        == 0
    )
    assert len(Page(tmp_path / "t.html").topics["Tea"]["containers"]) == 5
    assert ta.load("m").topic_names[2] == "Tea"
    assert main(["report", "m", "-o", "m"]) == 2
    ta.Hierarchy([2, 3]).fit(data).save("tree")
    assert main(["report", "tree", "-o", "t.html"]) == 0
    assert len(Page(tmp_path / "t.html").payload["levels"]) == 2
