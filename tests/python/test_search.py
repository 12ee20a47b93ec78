"""Search against NumPy."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import transartm as ta
from reference.hypergraph import planted_counts

COUNTS, _ = planted_counts(0, containers=120)


@pytest.fixture(scope="module")
def data():
    return ta.Collection.from_counts(COUNTS, ids=range(1000, 1120), batch_containers=50)


@pytest.fixture(scope="module")
def model(data):
    return ta.MasterModel(5).fit_offline(data, 10)


@pytest.fixture(scope="module")
def shop():
    rows = [(f"h{h}", f"{'ab'[h % 2]}{p}", f"s{h % 2}") for h in range(20) for p in range(4)]
    table = pd.DataFrame(rows, columns=["household", "product", "store"])
    data = ta.Collection.from_table(
        table, "household", {"buy": ["product", "store"]}, display_names={"store": {"s1": "North"}}
    )
    return ta.MasterModel(2).fit_offline(data, 20), data


@pytest.mark.parametrize("blend", [0, 0.3, 1])
def test_scores_blend_topics_with_tf_idf(model, data, blend):
    roots = np.sqrt(model.transform(data).to_numpy(float))
    tf_idf = np.log1p(COUNTS) * np.log1p(120 / np.maximum((COUNTS > 0).sum(0), 1))
    tf_idf /= np.linalg.norm(tf_idf, axis=1, keepdims=True)
    expected = (1 - blend) * roots @ roots.T + blend * tf_idf @ tf_idf.T
    index = model.index(data, blend)

    found = index.search(ta.Collection.from_counts(COUNTS[:9]), n=6)
    assert found["rank"].tolist() == [1, 2, 3, 4, 5, 6] * 9
    assert_allclose(found["score"], expected[found["query"], found["container"] - 1000], atol=1e-5)
    assert_allclose(found["score"], -np.sort(-expected[:9])[:, :6].ravel(), atol=1e-5)

    found = index.similar(data.container_ids, n=3)
    np.fill_diagonal(expected, 0)
    assert_allclose(found["score"], -np.sort(-expected)[:, :3].ravel(), atol=1e-5)
    assert (found["query"] != found["container"]).all()
    assert index.similar(1007, 3).equals(found[found["query"] == 1007].reset_index(drop=True))


def test_a_new_text_is_read_like_the_indexed_ones():
    texts = {"a": "tea cup pot", "b": "oil car road", "c": "cup pot milk", "d": "car road", "e": ""}
    data = ta.Collection.from_texts(texts)
    model = ta.MasterModel(2).fit_offline(data, 30)
    index = model.index(data)
    model.initialize(data)
    assert index.search("TEA, please!", n=2)["container"].tolist() == ["a", "c"]
    with pytest.warns(UserWarning, match=r"nothing is like 1 of the 2 queries, among them \[0\]"):
        found = index.search(["zebra", "oil"], n=99)
    assert set(found["query"]) == {1}
    assert "e" not in set(found["container"])


def test_typical_containers_come_best_first(model, data):
    theta = model.transform(data)
    found = model.typical_containers(data, 3)
    assert found["topic"].tolist() == np.repeat(model.topic_names, 3).tolist()
    for topic, rows in found.groupby("topic"):
        assert rows["weight"].tolist() == theta[topic].nlargest(3).tolist()
        assert rows["weight"].tolist() == theta[topic][rows["container"]].tolist()


def test_of_equally_typical_containers_the_longest_comes_first():
    data = ta.Collection.from_counts([[1, 0], [9, 0], [0, 2], [0, 0]])
    model = ta.MasterModel(2).set_phi(np.eye(2))
    assert model.typical_containers(data)["container"].tolist() == [1, 0, 2]
    assert model.typical_containers(data, min_length=2)["container"].tolist() == [1, 2]


def test_similar_vertices_follow_their_definition(model):
    counts = model.get_counts().astype(float)
    roots = np.sqrt(
        (counts + counts.sum() / counts.sum().sum()).div(counts.sum(axis=1) + 1, axis=0)
    )
    word = counts.sum(axis=1).idxmax()
    expected = (roots @ roots.loc[word]).drop(word)[counts.sum(axis=1) > 0]
    found = model.similar_vertices(word, 5)
    assert_allclose(found["score"], expected.nlargest(5), atol=1e-5)
    assert_allclose(found["score"], expected[found["vertex"]], atol=1e-5)


def test_search_works_on_transactions_and_across_modalities(shop):
    model, data = shop
    assert set(model.similar_vertices("b0", 3, "product")["vertex"]) == {"b1", "b2", "b3"}
    stores = model.similar_vertices(["a0", "b0"], 1, "product", among="store")
    assert stores[["query", "vertex", "name"]].values.tolist() == [
        ["a0", "s0", "s0"],
        ["b0", "s1", "North"],
    ]
    assert set(model.index(data).similar("h1", 9)["container"]) == {
        f"h{h}" for h in range(3, 20, 2)
    }


def test_bad_input_is_named(model, data, shop):
    index = model.index(data)
    twice = ta.Collection.concat([data, data])
    for call, message in [
        (lambda: index.similar(5), "unknown container '5'"),
        (lambda: index.similar(1000, n=-1), "n must not"),
        (lambda: index.search("tea"), "from_texts"),
        (lambda: model.index(twice).similar(1000), "more than one container"),
        (lambda: model.index(data, blend=2), "blend"),
        (lambda: model.similar_vertices("tea"), "unknown vertex 'tea'"),
        (lambda: shop[0].similar_vertices("a0", modality="product", among="stor"), "'store'"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
