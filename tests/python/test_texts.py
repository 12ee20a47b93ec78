import collections
import gzip
import json
import random
import unicodedata
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers_texts import bags, transactions

import transartm as ta

from_texts = ta.Collection.from_texts


def words(text, modality="word", **options):
    frame = from_texts([text], keep_order=True, **options).to_frame()
    return list(frame.vertex[frame.modality == modality])


def random_texts(count, seed=0):
    rng = random.Random(seed)
    names = [f"{start}{i}" for start in ("w", "Ж") for i in range(400)]
    weights = [1 / (i % 400 + 1) for i in range(800)]
    return [" ".join(rng.choices(names, weights, k=rng.randrange(200))) for _ in range(count)]


def test_defaults_keep_a_tiny_corpus_whole():
    data = from_texts(["A cat, a CAT!", "", "the 7 dogs"])
    assert bags(data) == [{"a": 2, "cat": 2}, {}, {"the": 1, "7": 1, "dogs": 1}]
    assert (data.modalities, data.transaction_types) == (["word"], ["default"])
    assert data.container_ids.tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don't 'quote' l’eau _x_ a_b e-mail", "don't quote l'eau x a_b e mail"),
        ("3.14, 1,000. v2.x", "3.14 1,000 v2 x"),
        ("Straße STRASSE ΟΔΟΣ οδος İZMİR", "strasse strasse οδος οδος izmir"),
        ("ﬁne ＡＢＣ co\u00adoperate \ufeffa\u00a0b\u200bc", "fine abc cooperate a b c"),
        ("Кот и КОТ", "кот и кот"),
        ("हिन्दी भाषा। किताबें", "हिन्दी भाषा किताबें"),
        ("น้ำ ภาษาไทย", "น้ำ ภาษาไทย"),
        ("می\u200cخواهم كِتَاب", "می\u200cخواهم كِتَاب"),
        ("北京大学，猫iPhone", "北京 京大 大学 猫 iphone"),
        ("私はコーヒーが好きです。ｶﾞｽ", "私 は コーヒー が 好 きです ガス"),
        ("한국어 공부 café", "한국어 공부 café"),
        ("ok🙂\ud83dfine", "ok fine"),
    ],
)
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_cuts_any_script(text, expected, form):
    assert words(unicodedata.normalize(form, text)) == expected.split(" ")


def test_long_thai_runs_that_share_a_word_share_vertices():
    first, second = bags(from_texts(["ฉันชอบเรียนภาษาไทยมาก", "ภาษาไทยเป็นภาษาที่สวยงาม"]))
    assert {"ภาษ", "ไทย"} <= first.keys() & second.keys()


def test_leaves_out_words_on_request():
    text = "The Éclair of 1999 is OK, x2"
    assert words(text, stop_words="english") == ["éclair", "1999", "ok", "x2"]
    assert words(text, stop_words=["ÉCLAIR", "the"], lowercase=False)[:3] == ["of", "1999", "is"]
    assert words(text, lowercase=False, min_length=4) == ["Éclair", "1999"]
    assert "1999" not in words(text, keep_numbers=False)
    assert "x2" in words(text, keep_numbers=False)


def test_counts_agree_with_python_on_any_number_of_threads():
    texts = random_texts(2500)
    one, three = (from_texts(iter(texts), num_threads=n, batch_edges=9999) for n in (1, 3))
    pd.testing.assert_frame_equal(one.to_frame(), three.to_frame())
    assert bags(three)[::50] == [collections.Counter(text.lower().split()) for text in texts[::50]]


def test_tokens_are_kept_as_spelled():
    expected = [{"New York": 1, "C++": 2}, {}]
    assert bags(from_texts([["New York", "C++", "", "C++"], []])) == expected
    assert bags(from_texts([np.array(["New York", "C++", "C++"]), ()])) == expected
    data = from_texts(
        ["New York;C++;The;C++", ""], tokenizer=lambda t: t.split(";"), stop_words=["the"]
    )
    assert bags(data) == expected


def test_ngrams_stop_at_punctuation_and_span_stop_words():
    found = words(
        "The Bank of America, well-known tea - shop", "ngram", ngrams=3, stop_words=["the", "of"]
    )
    assert found == ["bank of america", "well known", "well known tea", "known tea"]


def test_named_collocations_take_the_longest_match():
    phrases = ["New York", "new york city", "york times", "the who"]
    text = "New York City. new york times, the Who. new, york"
    found = words(text, "collocation", collocations=phrases, stop_words=["the"])
    assert found == ["new york city", "new york", "the who"]


@pytest.mark.parametrize("on_disk", [False, True])
def test_finds_planted_collocations_in_a_generator(on_disk, tmp_path):
    texts = (
        f"{text} {'New York' if i % 3 else 'point of view'} {text[:40]}"
        for i, text in enumerate(random_texts(90))
    )
    folder = tmp_path / "out" if on_disk else None
    data = from_texts(texts, collocations=True, stop_words=["of"], min_df=2, folder=folder)
    assert bags(data, "collocation")[:2] == [{"point of view": 1}, {"new york": 1}]
    assert set(data.to_counts("collocation")[1]) == {"point of view", "new york"}
    assert not list(tmp_path.rglob(".transartm*"))


def test_sentences_become_transactions():
    text = "Mr. J. Smith paid 3.5 at a.com. So did I. Why?\r\n\r\nA title\n\nno\nend。猫"
    data = from_texts([text], sentences=True, keep_order=True)
    assert [" ".join(t[2]) for t in transactions(data)] == [
        "mr j smith paid 3.5 at a com", "so did i", "why", "a title", "no end", "猫",
    ]  # fmt: skip
    nested = from_texts([[["a", "b"], [], ["c"]]], sentences=True)
    assert transactions(nested) == [(0, "sentence", ("a", "b"), 1), (0, "sentence", ("c",), 1)]


def test_frequency_filters_spare_labels():
    labels = {"entity": [["New York", "UN"], None, []], "year": np.array([1999, 2000, 2001])}
    data = from_texts(["a b c", "a b", "a d"], modalities=labels, min_df=2, max_df=0.9)
    assert bags(data) == [{"b": 1}, {"b": 1}, {}]
    assert bags(data, "entity") == [{"New York": 1, "UN": 1}, {}, {}]
    assert bags(data, "year") == [{1999: 1}, {2000: 1}, {2001: 1}]


def test_like_reads_new_texts_the_same_way():
    texts = [f"Often the New York {name}" for name in ("cat", "cat", "dog")] + ["often", "often"]
    train = from_texts(
        texts, stop_words=["the"], lowercase=False, collocations=["New York"], min_df=2, max_df=3
    ).filter(min_tf=1)
    assert "Often" in bags(train)[0]
    data = from_texts(["The New York fox"], like=train)
    assert bags(data) == [{"New": 1, "York": 1, "fox": 1}]
    assert bags(data, "collocation") == [{"New York": 1}]
    frequent = from_texts(["a b", "a c"], max_df=1)
    assert bags(from_texts(["a b"], like=frequent)) == [{"b": 1}]


def test_a_saved_model_reads_texts_like_its_own(tmp_path):
    train = from_texts(["The New York Times", "the Paris Review"], stop_words=["the"], ngrams=2)
    model = ta.MasterModel(2).fit_offline(train, num_collection_passes=2)
    model.save(tmp_path / "model")
    data = from_texts(["The New York"], like=ta.load(tmp_path / "model"))
    assert (bags(data), bags(data, "ngram")) == ([{"new": 1, "york": 1}], [{"new york": 1}])


def test_like_refuses_what_it_cannot_repeat():
    train = from_texts(["a;b"], tokenizer=lambda text: text.split(";"))
    with pytest.raises(ValueError, match="tokenizer="):
        from_texts(["a;b"], like=train)
    with pytest.raises(ValueError, match="leave them out"):
        from_texts([["a"]], like=train, ngrams=2)
    with pytest.raises(ValueError, match="must come from from_texts"):
        from_texts(["a"], like=ta.Collection.from_gensim([[(0, 1)]]))


def test_ids_keep_their_dtype():
    series = pd.Series(["a", "b"], index=pd.Index([7, 3], name="post"))
    pd.testing.assert_index_equal(from_texts(series).container_ids, series.index)
    for ids in (pd.date_range("2020-01-01", periods=2), pd.Index([7, 3], dtype="int32")):
        found = from_texts(["a", "b"], ids).container_ids
        assert (found.tolist(), found.dtype) == (ids.tolist(), ids.dtype)
    assert from_texts({"007": "a", "NA": "b"}).container_ids.tolist() == ["007", "NA"]
    assert from_texts(["a", "b"], iter("xx")).container_ids.tolist() == ["x", "x"]


def test_reads_fields_of_a_frame():
    frame = pd.DataFrame({"id": [5, 6], "en": ["Cat", "dog"], "de": ["Katze", "Hund"], "n": [1, 2]})
    data = from_texts(frame, text=["en", "de"], modalities="n")
    assert data.container_ids.tolist() == [5, 6]
    assert bags(data, "de") == [{"katze": 1}, {"hund": 1}]
    assert bags(data, "n") == [{1: 1}, {2: 1}]
    joined = from_texts(frame, text={"en": "word", "de": "word"}, modalities="n")
    assert bags(joined)[0] == {"cat": 1, "katze": 1}
    assert from_texts(frame, like=joined).modalities == ["word"]  # labels must not leak


def test_missing_texts_are_empty_and_reported():
    with pytest.warns(UserWarning, match=r"2, the first at texts\[1\]"):
        assert bags(from_texts(["a", None, np.nan])) == [{"a": 1}, {}, {}]


@pytest.mark.parametrize("name", ["posts.jsonl", "posts.jsonl.gz"])
def test_reads_json_lines_as_people_save_them(name, tmp_path):
    records = [
        {"id": "p1", "text": "Кот\u2028cat", "tags": ["x y", "z"]},
        {"id": "p2", "text": "b"},
    ]
    content = "\r\n\r\n".join(json.dumps(r, ensure_ascii=False) for r in records).encode(
        "utf-8-sig"
    )
    (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith("gz") else content)
    for path in (str(tmp_path / name), tmp_path):
        data = from_texts(path, modalities={"tag": "tags"})
        assert data.container_ids.tolist() == ["p1", "p2"]
        assert bags(data) == [{"кот": 1, "cat": 1}, {"b": 1}]
        assert bags(data, "tag") == [{"x y": 1, "z": 1}, {}]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b'{"text": "a', "not a whole JSON value"),
        (b'{"body": "a"}', "no field 'text'.*body"),
        (b'["one text", "another"]', "JSON array"),
        (b'{"text": 5}', "must be a string"),
        (b'{"text": "caf\xe9"}', "not utf-8 text"),
    ],
)
def test_json_lines_errors_name_file_and_line_and_leave_nothing(line, message, tmp_path):
    path = tmp_path / "posts.jsonl"
    path.write_bytes(b'{"text": "%s"}\n' % (b"fine " * 1000) * 300 + line)
    with pytest.raises((ValueError, TypeError), match=f"posts.jsonl, line 301.*{message}"):
        from_texts(path, folder=tmp_path / "out", batch_edges=100)
    assert list(tmp_path.iterdir()) == [path]


def test_reads_a_folder(tmp_path):
    (tmp_path / "sport").mkdir()
    (tmp_path / "sport" / "1.txt.gz").write_bytes(gzip.compress(b"goal"))
    (tmp_path / "a.txt").write_bytes("café".encode("cp1252"))
    (tmp_path / ".DS_Store").write_bytes(b"\0")
    with pytest.raises(ValueError, match="a.txt, line 1.*encoding"):
        from_texts(tmp_path)
    data = from_texts(tmp_path, encoding="cp1252", modalities=["folder"])
    assert data.container_ids.tolist() == ["a.txt", "sport/1.txt.gz"]
    assert bags(data) == [{"café": 1}, {"goal": 1}]
    assert bags(data, "folder") == [{}, {"sport": 1}]
    assert len(from_texts(tmp_path, pattern="*.gz")) == 1


@pytest.mark.parametrize("options", [{}, {"min_df": 3}])
def test_streams_to_a_folder(options, tmp_path):
    texts = random_texts(60)
    data = from_texts(texts, folder=tmp_path / "out", batch_edges=500, **options)
    assert data.num_batches > 2 and not data._core.in_memory
    pd.testing.assert_frame_equal(data.to_frame(), from_texts(texts, **options).to_frame())
    with pytest.raises(FileExistsError):
        from_texts(["a"], folder=tmp_path / "out", **options)
    assert len(from_texts(["a"] * 3, folder=tmp_path / "out", overwrite=True, **options)) == 3


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        ("just one text", {}, "put it in a list"),
        ("long " * 999, {}, "put it in a list"),
        ([], {}, "no documents"),
        ([b"bytes"], {}, r"texts\[0\] must be a string"),
        (["a", ["b"]], {}, r"texts\[1\].*all strings"),
        ([[(0, 1)]], {}, r"texts\[0\] must be"),
        ([["\ud83d"]], {}, "not UTF-8"),
        ([["a"]], {"sentences": True}, "list of sentences"),
        (["a"], {"tokenizer": str.lower}, "tokenizer's result"),
        (["a"], {"ids": [1, 2]}, "more items"),
        (["a", "b"], {"ids": [1]}, "fewer items"),
        (["a"], {"ids": [None]}, "id is missing"),
        ([{"text": "a"}], {"modalities": ["tag"]}, "no record has the field 'tag'"),
        (["a"], {"stop_words": "german"}, "stop_words"),
        (["a"], {"ngrams": 0}, "ngrams"),
        (["a"], {"ngrams": (1, 2)}, "ngrams"),
        (["a"], {"max_df": 2.5}, "max_df"),
        (["a"], {"collocations": "new york"}, "list of strings"),
    ],
)
def test_refuses_bad_input(texts, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        from_texts(texts, **options)


def test_the_collection_that_cpp_must_repeat_is_current():
    folder = Path(__file__).parents[1] / "fixtures/texts"
    data = ta.Collection.from_texts(
        (folder / "texts.txt").read_text("utf-8").splitlines(),
        stop_words=["the", "über"],
        min_length=2,
        keep_numbers=False,
        ngrams=2,
        collocations=["New York"],
        max_df=3,
        keep_order=True,
    )
    stored = ta.Collection.read(folder / "collection")
    assert stored.to_frame().equals(data.to_frame())
    assert stored._core.metadata.attributes == data._core.metadata.attributes
