import gzip
import os
import re
import threading
import warnings

import numpy as np
import pytest

import transartm as ta
from stored_files import contents, files_under, full_disk, words

pytestmark = pytest.mark.filterwarnings("error")

CLEAN = "d1 a:2 b\nd2 кот 猫 🙂\n"
CLEAN_CONTENTS = [("d1", words(a=2, b=1)), ("d2", words("кот", "猫", "🙂"))]


@pytest.fixture
def read(tmp_path):
    def read(text, name="docs.vw", **options):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return ta.Collection.read(tmp_path / name, **options)

    return read


def long_text(lines=6000):
    """Several chunks' worth, with new words and modalities all the way through."""
    random = np.random.default_rng(0)
    return "".join(
        f"d{d} |m{d // 1000} " + " ".join(f"word{w}:2" for w in random.choice(d + 9, 50)) + "\n"
        for d in range(lines)
    )


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(CLEAN, id="clean"),
        pytest.param(CLEAN.replace("\n", "\r\n"), id="crlf"),
        pytest.param(CLEAN.replace("\n", "\r"), id="cr"),
        pytest.param(CLEAN.replace(" ", "\t  "), id="tabs and doubled spaces"),
        pytest.param("\ufeff" + CLEAN, id="byte-order mark"),
        pytest.param("\ufeffd1 a:2 b\n\ufeffd2 кот 猫 🙂\n", id="joined files"),
        pytest.param(CLEAN.rstrip(), id="no last newline"),
        pytest.param("\n" + CLEAN.replace("\n", "\n \n"), id="blank lines"),
        pytest.param(CLEAN.replace("a:2", "a a"), id="repeats add up"),
        pytest.param(CLEAN.replace("a:2", "a:+.2e1 c:0"), id="number spellings and zero"),
        pytest.param(CLEAN.replace(" b", " |@default_class b"), id="BigARTM's default class"),
        pytest.param(gzip.compress(CLEAN.encode()), id="gzip"),
    ],
)
def test_files_as_people_save_them_read_alike(read, text):
    data = read(text)
    assert contents(data) == CLEAN_CONTENTS
    assert "5 vertices" in repr(data)


def test_empty_documents_are_kept_and_counted(read):
    with pytest.warns(UserWarning, match="docs.vw': 2 of 3 documents are empty"):
        data = read("d1 a\nd2\nd3 |text\n")
    assert contents(data) == [("d1", words("a")), ("d2", []), ("d3", [])]
    assert data.modalities == ["word"]


@pytest.mark.parametrize("text", ["", "\n \n", "\ufeff"])
def test_a_file_without_documents_is_refused(read, text):
    with pytest.raises(ValueError, match="docs.vw' has no documents"):
        read(text)


def test_only_a_number_after_the_last_colon_is_a_weight(read):
    data = read(r"d http://example.org/x a:b:3 note: 12:30 12\x3a30 a|b C:\new \xe2")
    assert contents(data)[0][1] == words(
        **{"http://example.org/x": 1, "a:b": 3, "note:": 1, "12": 30, "12:30": 1},
        **{"a|b": 1, r"C:\new": 1, r"\xe2": 1},
    )


def test_lines_without_titles_are_numbered(read):
    data = read("|text a\n\n| b\n")
    assert contents(data) == [("0", [("default", [("text", "a")], 1)]), ("1", words("b"))]
    assert list(data.container_ids) == [0, 1]


def test_a_modality_weight_scales_its_words(read):
    assert contents(read("d |text:2 a b:3 | c"))[0][1] == [
        ("default", [("text", "a")], 2),
        ("default", [("text", "b")], 6),
        *words("c"),
    ]


def test_documents_with_one_title_stay_apart(read):
    assert contents(read("d a\nd b\n")) == [("d", words("a")), ("d", words("b"))]


def test_order_is_kept_on_request(read):
    assert contents(read("d b a b", keep_order=True)) == [("d", words("b", "a", "b"))]


def test_transactions_are_grouped_as_written(read):
    text = "h x ||buy |item milk:3 |shop s || |item tea:2 |shop s:2 || ||view |item tea y\nh z\n"
    assert contents(read(text, keep_order=True)) == [
        (
            "h",
            [
                *words("x"),
                ("buy", [("item", "milk"), ("shop", "s")], 3),
                ("buy", [("item", "tea"), ("shop", "s")], 2),
                ("view", [("item", "tea")], 1),
                ("view", [("item", "y")], 1),
            ],
        ),
        ("h", words("z")),
    ]


def test_transactions_need_no_type_name(read):
    assert contents(read("d |user u1 |item i1 || |user u2 |item i2 ||"))[0][1] == [
        ("default", [("user", "u1"), ("item", "i1")], 1),
        ("default", [("user", "u2"), ("item", "i2")], 1),
    ]


def test_an_unclosed_last_transaction_is_reported(read):
    with pytest.warns(UserWarning, match=r"line 2: .* type 'buy' are not closed .* file: 2$"):
        data = read("a ||buy |u u |i i ||\nb ||buy |u u |i i || |u v |i j\nc ||buy |u u |i i\n")
    assert [len(vertices) for _, vertices, _ in contents(data)[1][1]] == [2, 1, 1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("d a:-3", "the weight in 'a:-3' must be a number from 0 to 1e+13"),
        ("d a:nan", "the weight in 'a:nan'"),
        ("d a:inf", "the weight in 'a:inf'"),
        ("d a:3e38 b:3e38", "the weight in 'a:3e38'"),
        ("d a:1e40", "the weight in 'a:1e40'"),
        ("d a:1e999", "the weight in 'a:1e999'"),
        ("d a:1,5", "the weight in 'a:1,5'"),
        ("d |m:-1 a", "the weight in 'm:-1'"),
        ("d a:1e13 a:1e13", "a weight must be a number from 0 to 1e+13, not 2e+13"),
        ("d |m:1e9 a:1e9", "a weight must be a number from 0 to 1e+13, not 1e+18"),
        ("d a :3", "':3' is a weight without a name"),
        ("d a:2 b:3 ||", "a transaction has one weight, that of its first vertex (2), but 'b'"),
        ("d ||buy:2 a", "'||buy:2' gives a transaction type a weight"),
        ("d a b |||item c", "'|||item' needs a space after '||'"),
        ("d|text a", "the title 'd|text' holds a bar"),
    ],
)
def test_a_bad_line_is_refused_with_file_line_and_cause(read, line, cause):
    with pytest.raises(ValueError, match=re.escape(f"docs.vw', line 3: {cause}")):
        read(f"d0 a\r\n\r\n{line}\r\nd1 b\r\n")


@pytest.mark.parametrize(("encoding", "line"), [("cp1251", 2), ("utf-16", 1), ("utf-16-be", 1)])
def test_another_encoding_is_refused_until_it_is_named(read, encoding, line):
    text = "d1 a\nd2 кот\n".encode(encoding)
    with pytest.raises(ValueError, match=f"docs.vw', line {line}: .* not UTF-8.*`encoding`"):
        read(text)
    for content in (text, gzip.compress(text)):
        assert contents(read(content, encoding=encoding))[1] == ("d2", words("кот"))


def test_a_wrongly_named_encoding_is_refused_with_its_line(read):
    with pytest.raises(ValueError, match="docs.vw', line 5001: the text is not ascii"):
        read("d1 a\n" * 5000 + "d2 кот\n", encoding="ascii")
    with pytest.raises(ValueError, match="encoding: 'utf-9' is not"):
        read(CLEAN, encoding="utf-9")


def test_a_cut_gzip_file_is_refused(read):
    with pytest.raises(ta.FormatError, match="docs.vw.gz' is a damaged gzip file"):
        read(gzip.compress(CLEAN.encode())[:-5], "docs.vw.gz")


@pytest.mark.parametrize("name", ["a.csv", "a.CSV", "a.tsv.gz", "a.parquet", "a.xlsx"])
def test_a_table_is_sent_to_from_table(read, name):
    with pytest.raises(ValueError, match="use Collection.from_table"):
        read(CLEAN, name)
    assert contents(read(CLEAN, name, format="vowpal_wabbit")) == CLEAN_CONTENTS


def test_a_saved_model_is_sent_to_load(read):
    with pytest.raises(ValueError, match="use transartm.load"):
        read("transartm model\n")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match="nothing.vw"):
        ta.Collection.read(tmp_path / "nothing.vw")


def test_a_pipe_can_be_read(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    writer = threading.Thread(target=pipe.write_bytes, args=[CLEAN.encode()])
    writer.start()
    assert contents(ta.Collection.read(pipe)) == CLEAN_CONTENTS
    writer.join()


def test_any_number_of_threads_gives_the_same_bytes(read, tmp_path):
    text = long_text()
    for threads in (1, 2, 3):
        data = read(text, num_threads=threads, folder=tmp_path / f"{threads}", batch_edges=50_000)
        assert len(data) == 6000 and data.num_batches == 6
    assert files_under(tmp_path / "1") == files_under(tmp_path / "2") == files_under(tmp_path / "3")


def test_a_late_error_has_its_line_and_leaves_no_folder(read, tmp_path):
    with pytest.raises(ValueError, match="line 6001: the weight"):
        read(long_text() + "d a:-1\n", num_threads=2, folder=tmp_path / "a/b", batch_edges=50_000)
    assert list(files_under(tmp_path)) == ["docs.vw"]


def test_a_warning_made_an_error_keeps_the_old_collection(read, tmp_path):
    read(CLEAN, folder=tmp_path / "out")
    with warnings.catch_warnings(), pytest.raises(UserWarning):
        warnings.simplefilter("error")
        read("d1 a\nd2\n", folder=tmp_path / "out", overwrite=True)
    assert contents(ta.Collection.read(tmp_path / "out")) == CLEAN_CONTENTS


def test_written_text_is_plain_where_names_allow(read, tmp_path):
    text = (
        "d1 a:2.5 b |tag x | c\n"
        "d2 ||buy |item a\\x20b\\x3ac:3 |shop s || |item tea || ||default a\n"
    )
    read(text).to_vowpal_wabbit(tmp_path / "out.vw")
    assert (tmp_path / "out.vw").read_text() == text


def test_a_gz_name_is_written_gzipped(read, tmp_path):
    read(long_text(), keep_order=True).to_vowpal_wabbit(tmp_path / "out.vw.gz")
    assert gzip.decompress((tmp_path / "out.vw.gz").read_bytes()).decode() == long_text()


def test_a_full_disk_keeps_the_old_text(read, tmp_path):
    data = read(long_text(100))
    (tmp_path / "out.vw").write_text("old a\n")
    before = files_under(tmp_path)
    with full_disk(400), pytest.raises(OSError, match="cannot write .*out.vw"):
        data.to_vowpal_wabbit(tmp_path / "out.vw")
    assert files_under(tmp_path) == before
