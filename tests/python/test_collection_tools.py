import numpy as np
import pandas as pd
import pytest
from helpers_texts import bags, transactions

import transartm as ta

from_texts = ta.Collection.from_texts


@pytest.fixture
def data():
    texts = {"x": "a b. a c. a b", "y": "", "z": "d. a"}
    return from_texts(texts, sentences=True, modalities={"tag": [1, None, [1, 2]]}, batch_edges=2)


def test_summary(data):
    summary = data.summary()
    assert summary.blocks.loc["sentence", "word"].tolist() == [4, 4, 2, 8]
    assert summary.blocks.loc["default", "tag"].tolist() == [2, 3, 2, 3]
    assert summary.lengths.to_dict() == {"x": 4, "y": 0, "z": 4}
    assert summary.longest_transaction == 2
    assert "3 containers (1 empty), 7 edges" in repr(summary)


def test_a_filtered_vertex_leaves_its_transaction(data):
    kept = data.filter(min_df=2, apply_to="word", modalities="word")
    assert transactions(kept) == [("x", "sentence", ("a",), 3), ("z", "sentence", ("a",), 1)]
    assert kept.container_ids.tolist() == ["x", "y", "z"]
    by_dictionary = data.filter(ta.Dictionary(from_texts(["a"])))
    assert transactions(by_dictionary) == transactions(kept)
    assert data.filter(transaction_types="default").modalities == ["tag"]


def test_filter_by_containers_counts_in_those_kept(data, tmp_path):
    for containers in (["z", "y"], [False, True, True], np.array([False, True, True])):
        kept = data.filter(containers=containers)
        assert (kept.container_ids.tolist(), bags(kept)) == (["y", "z"], [{}, {"d": 1, "a": 1}])
        assert set(kept.to_counts("word")[1]) == {"a", "d"}
    kept = data.filter(containers=["z"], max_tf=1, folder=tmp_path)
    assert bags(kept) == [{"d": 1, "a": 1}] and not kept._core.in_memory


def test_an_emptied_collection_still_works(data):
    with pytest.warns(UserWarning, match="no transactions"):
        empty, nothing = data.filter(min_df=9), data.filter(containers=[])
    for collection, size in ((empty, 3), (nothing, 0)):
        assert collection.to_frame().shape == (0, 6)
        assert collection.to_counts()[0].shape == (size, 0)
        assert f"({size} empty)" in repr(collection.summary())


def test_split_by_containers():
    texts = [f"w{i}" for i in range(100)]
    train, test = from_texts(texts).split(0.3, seed=1)
    held = test.container_ids.tolist()
    assert len(held) == 30 and held == sorted(held) and 30 < np.mean(held) < 70
    assert sorted(held + train.container_ids.tolist()) == list(range(100))
    assert test.to_counts()[1].tolist() == [f"w{i}" for i in held]
    assert from_texts(texts, batch_edges=7).split(0.3, seed=1)[1].container_ids.tolist() == held
    assert from_texts(texts).split(0.3, seed=2)[1].container_ids.tolist() != held


@pytest.mark.parametrize("count", [1, 10, 100_000])
@pytest.mark.parametrize("share", [0.2, 0.7])
def test_split_by_counts_is_binomial(count, share):
    size = 3000
    parts = ta.Collection.from_gensim([[(0, count)]] * size).split(share, by="counts")
    train, test = (part.summary().lengths.to_numpy() for part in parts)
    assert (train + test == count).all() and (test % 1 == 0).all()
    variance = count * share * (1 - share)
    assert test.mean() == pytest.approx(count * share, abs=4 * (variance / size) ** 0.5)
    assert test.var() == pytest.approx(variance, rel=0.12)


@pytest.mark.parametrize(("by", "held"), [("counts", {0, 0.5, 1, 1.5}), ("transactions", {0, 1.5})])
def test_split_of_fractional_weights(by, held):
    train, test = ta.Collection.from_gensim([[(0, 1.5)]] * 200).split(0.5, by=by)
    assert set(test.summary().lengths) == held
    assert set(train.summary().lengths + test.summary().lengths) == {1.5}


def test_split_off_the_last(tmp_path):
    data = from_texts(["a b c a", "d", ""], modalities={"tag": list("ttt")}, keep_order=True)
    train, test = data.split(last=2, modalities="word", folders=(tmp_path / "a", tmp_path / "b"))
    assert train.to_frame().vertex.tolist() == ["a", "b", "t", "t", "t"]
    assert test.to_frame().vertex.tolist() == ["c", "a", "d"]
    assert len(test) == 3 and not test._core.in_memory


def test_concat_matches_vertices_by_name(data):
    other = from_texts(["e a"], sentences=True, modalities={"tag": [2]})
    joined = ta.Collection.concat([data, other])
    assert joined.container_ids.tolist() == ["x", "y", "z", "0"]
    assert bags(joined) == [*bags(data), {"e": 1, "a": 1}]
    assert bags(joined, "tag")[3] == {2: 1}
    assert from_texts(["a"], like=joined).transaction_types == ["sentence"]
    with pytest.raises(ValueError, match="like"):
        from_texts(["a"], like=ta.Collection.concat([data, from_texts(["a"])]))


def test_to_counts_takes_a_vocabulary(data):
    matrix, names = data.to_counts("word", vocabulary=["d", "new", "a"])
    assert matrix.toarray().tolist() == [[0, 0, 3], [0, 0, 0], [1, 0, 1]]
    pd.testing.assert_index_equal(names, pd.Index(["d", "new", "a"], name="word"))


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("filter", {"modalities": "tags"}, "nearest names: 'tag'"),
        ("filter", {"containers": ["q"]}, "unknown ids, such as 'q'"),
        ("filter", {"containers": [True]}, "1 values for 3"),
        ("filter", {"apply_to": "tag"}, "needs a bound"),
        ("split", {"share": 20}, "between 0 and 1"),
        ("split", {"last": 1}, "keep_order"),
        ("split", {"last": 1, "share": 0.5}, "either"),
        ("split", {"modalities": "tag"}, "within containers"),
        ("to_counts", {}, "name the modality"),
    ],
)
def test_refuses_bad_settings(data, method, options, message):
    with pytest.raises(ValueError, match=message):
        getattr(data, method)(**options)
