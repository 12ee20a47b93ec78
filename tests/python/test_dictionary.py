import collections
import math
import pickle
import random

import pandas as pd
import pytest

import transartm as ta
from transartm import proto

from_texts = ta.Collection.from_texts


@pytest.fixture
def dictionary():
    return ta.Dictionary(
        from_texts(["a a a b", "a b c", "a d", ""], modalities={"n": [7, 7, 8, 7]})
    )


def test_frequencies(dictionary):
    assert dictionary.to_frame().to_numpy().tolist() == [
        ["word", "a", 5, 3, 5 / 9],
        ["word", "b", 2, 2, 2 / 9],
        ["n", 7, 3, 3, 3 / 4],
        ["word", "c", 1, 1, 1 / 9],
        ["word", "d", 1, 1, 1 / 9],
        ["n", 8, 1, 1, 1 / 4],
    ]
    assert 7 in dictionary and "e" not in dictionary


def test_a_vertex_of_two_types_counts_its_container_once():
    data = from_texts(["a b. a"], sentences=True, modalities={"word": ["a"]})
    assert data.transaction_types == ["sentence", "default"]
    assert ta.Dictionary(data).to_frame().iloc[0].tolist() == ["word", "a", 3, 1, 0.75]


@pytest.mark.parametrize(
    ("bounds", "expected"),
    [
        ({"min_df": 2}, ["a", "b", 7]),
        ({"max_df": 1}, ["c", "d", 8]),
        ({"min_df": 0.5, "max_df": 0.5}, ["b"]),
        ({"min_tf": 2, "max_tf": 3}, ["b", 7]),
        ({"max_size": 1}, ["a", 7]),
        ({"max_size": 3, "apply_to": "word"}, ["a", "b", 7, "c", 8]),
        ({"min_tf": 99}, []),
    ],
)
def test_filter(dictionary, bounds, expected):
    frame = dictionary.filter(**bounds).to_frame()
    assert frame.vertex.tolist() == expected
    assert frame.share.sum() == pytest.approx(frame.modality.nunique())


@pytest.mark.parametrize(
    ("bounds", "message"),
    [
        ({"min_df": 3, "max_df": 2}, "larger than max_df"),
        ({"min_tf": math.nan}, "min_tf"),
        ({"min_df": 2.0}, "min_df as a share"),
        ({"max_size": -1}, "max_size"),
        ({"apply_to": "wrod"}, "nearest names: 'word'"),
    ],
)
def test_filter_refuses(dictionary, bounds, message):
    with pytest.raises(ValueError, match=message):
        dictionary.filter(**bounds)


@pytest.mark.parametrize("window", [1, 4, None])
def test_cooccurrences_agree_with_a_plain_count(window):
    rng = random.Random(0)
    texts = [rng.choices("abcdefghijklmnopz", k=rng.randrange(15)) for _ in range(40)]
    data = from_texts(
        texts, keep_order=bool(window), modalities={"tag": ["t"] * 40}, batch_edges=50
    )
    everything = ta.Dictionary(data)
    counted = everything.select(everything.to_frame().vertex != "z").with_cooccurrences(
        data, window
    )

    tf, df, n = collections.Counter(), collections.Counter(), collections.Counter()
    for text in texts:
        pairs = [
            frozenset((u, v))
            for i, u in enumerate(text)
            for v in text[i + 1 : i + 1 + (window or 99)]
            if u != v and "z" not in (u, v)
        ]
        tf.update(pairs)
        df.update([*set(pairs), *set(text)])
        n.update(word for pair in pairs for word in pair)
    frame = counted.cooccurrences()
    assert len(frame) == len(tf)
    for _, u, v, *values in frame.itertuples(index=False):
        pair = frozenset((u, v))
        ppmi = max(0, math.log(n.total() * tf[pair] / (n[u] * n[v])))
        ppmi_df = max(0, math.log(40 * df[pair] / (df[u] * df[v])))
        assert values == pytest.approx([tf[pair], df[pair], ppmi, ppmi_df], abs=1e-6)

    pruned = counted.with_cooccurrences(data, window, min_df=3).cooccurrences()
    pd.testing.assert_frame_equal(pruned, frame[frame.df >= 3].reset_index(drop=True))
    without_a = counted.select(counted.to_frame().vertex != "a").cooccurrences()
    others = frame[(frame["first"] != "a") & (frame["second"] != "a")]
    pd.testing.assert_frame_equal(without_a, others.reset_index(drop=True))


def test_a_window_needs_order():
    data = from_texts(["a b"])
    with pytest.raises(ValueError, match="keep_order"):
        ta.Dictionary(data).with_cooccurrences(data, window=5)


def test_the_file_is_what_its_schema_says(tmp_path):
    data = from_texts(["a b", "a b", "c"])
    ta.Dictionary(data).with_cooccurrences(data).save(tmp_path / "words")
    message = proto.read_dictionary(tmp_path / "words")
    assert len(message.ListFields()) == len(message.DESCRIPTOR.fields)
    assert (message.num_containers, message.vocabulary.names) == (3, ["a", "b", "c"])
    assert message.tf == message.df == [2, 2, 1]
    pair = [*message.pair_first, *message.pair_second, *message.pair_tf, *message.pair_df]
    assert pair == [0, 1, 2, 2]
    ppmi = [*message.pair_ppmi, *message.pair_ppmi_df]
    assert ppmi == pytest.approx([math.log(2), math.log(1.5)])


def test_save_keeps_any_token_and_refuses_damage(tmp_path):
    data = from_texts([["new york", "a,b", "x\ny\t\0", "NA", "🙂"]], modalities={"n": [7]})
    dictionary = ta.Dictionary(data).with_cooccurrences(data)
    path = tmp_path / "words.dictionary"
    dictionary.save(path)
    for copy in (ta.Dictionary.load(path), pickle.loads(pickle.dumps(dictionary))):
        pd.testing.assert_frame_equal(copy.to_frame(), dictionary.to_frame())
        pd.testing.assert_frame_equal(copy.cooccurrences(), dictionary.cooccurrences())
        assert (copy.num_containers, len(copy.cooccurrences())) == (1, 10)
    whole = path.read_bytes()
    for at in range(0, len(whole), 7):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
            path.write_bytes(damaged)
            with pytest.raises(ta.FormatError, match="words.dictionary"):
                ta.Dictionary.load(path)
