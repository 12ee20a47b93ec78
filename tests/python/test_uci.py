import gzip
import re

import pytest

import transartm as ta
from stored_files import contents, words

pytestmark = pytest.mark.filterwarnings("error")

DOCWORD = "2\n3\n3\n1 1 2\n1 3 1\n2 2 0.5\n"
VOCAB = "tea\nкот\nmilk\n"
CONTENTS = [("1", words(tea=2, milk=1)), ("2", words(кот=0.5))]


@pytest.fixture
def read(tmp_path):
    def read(docword=DOCWORD, vocab=VOCAB, names=("docword.x.txt", "vocab.x.txt"), **options):
        for name, text in zip(names, (docword, vocab), strict=True):
            content = text.encode(options.get("encoding", "utf-8"))
            (tmp_path / name).write_bytes(gzip.compress(content) if ".gz" in name else content)
        return ta.Collection.read(tmp_path / names[0], **options)

    return read


@pytest.mark.parametrize(
    "save",
    [
        pytest.param(lambda text: text, id="clean"),
        pytest.param(lambda text: text.replace("\n", "\r\n"), id="crlf"),
        pytest.param(lambda text: text.replace(" ", " \t").replace("\n", "  \n"), id="spaces"),
        pytest.param(lambda text: "\ufeff" + text, id="byte-order mark"),
        pytest.param(lambda text: text.rstrip(), id="no last newline"),
        pytest.param(lambda text: text.replace("\n", "\n\n"), id="blank lines"),
    ],
)
def test_files_as_people_save_them_read_alike(read, save):
    data = read(save(DOCWORD), save(VOCAB))
    assert contents(data) == CONTENTS
    assert list(data.container_ids) == [1, 2]


@pytest.mark.parametrize(
    "names",
    [
        ("docword.x.txt.gz", "vocab.x.txt"),
        ("docword.x.txt.gz", "vocab.x.txt.gz"),
        ("docword.x.txt", "vocab.x.txt.gz"),
        ("corpus.uci", "corpus.uci.vocab"),
    ],
)
def test_the_vocabulary_is_found_beside_the_entries(read, names):
    assert contents(read(names=names)) == CONTENTS


def test_files_with_other_names_need_the_vocabulary_named(read, tmp_path):
    with pytest.raises(FileNotFoundError, match="no 'vocab.x.txt' beside .*`vocabulary`"):
        read(names=("docword.x.txt", "words"))
    with pytest.raises(ValueError, match="looks like a UCI docword file.*`vocabulary`"):
        read(names=("counts", "words"))
    assert contents(read(names=("counts", "words"), vocabulary=tmp_path / "words")) == CONTENTS


def test_the_encoding_applies_to_the_vocabulary(read):
    assert contents(read(encoding="cp1251")) == CONTENTS


def test_comments_are_skipped_and_repeats_add_up(read):
    assert contents(read("% note\n2\n3\n4\n1 1 1\n1 3 1\n1 1 1\n2 2 0.5\n")) == CONTENTS


@pytest.mark.parametrize("vocab", ["a\\x20b word\nb tag\nc word\n", "a\\x20b\nb @tag\nc\n"])
def test_a_second_field_is_the_modality(read, vocab):
    first, second = contents(read(vocab=vocab))
    assert first[1] == words(**{"a b": 2, "c": 1})
    assert second[1][0][1][0] in [("tag", "b"), ("@tag", "b")]


def test_documents_without_entries_keep_their_places(read):
    with pytest.warns(UserWarning, match="3 of 4 documents are empty"):
        data = read("4\n3\n2\n2 1 1\n3 1 0\n")
    assert contents(data) == [("1", []), ("2", words("tea")), ("3", []), ("4", [])]


@pytest.mark.parametrize(
    ("docword", "cause"),
    [
        ("", " has no documents"),
        ("2\n3\n", ": the file ends within its header"),
        (
            "5\n3\n9\n1 1 2\n1 3 1\n2 2 1\n",
            ": the header says 9 entries, but there are 3; the file",
        ),
        ("2\n3\n1\n1 1 2\n2 2 1\n", ": the header says 1 entries, but there are 2"),
        ("1\n5\n1\n1 1 2\n", ", line 2: the header says 5 words, but "),
        ("1 1 2\n", ", line 1: expected a header of three lines"),
        ("1\n3\n1\n1 7 1\n", ", line 4: word 7 is outside the header's 1 to 3"),
        ("1\n3\n1\n1 0 1\n", ", line 4: word 0 is outside"),
        ("1\n3\n1\n0 0 2\n", ", line 4: document 0 is outside"),
        ("1\n3\n1\n2 1 2\n", ", line 4: document 2 is outside"),
        ("2\n3\n3\n1 1 1\n2 1 1\n1 2 1\n", ", line 6: document 1 comes after document 2; sort"),
        ("1\n3\n1\n1 1 -2\n", ", line 4: a weight must be a number from 0"),
        ("1\n3\n1\n1 1 nan\n", ", line 4: a weight must be a number from 0"),
        ("1\n3\n1\n1 1 1,5\n", ", line 4: expected two whole numbers and a count"),
        ("1\n3\n1\n1 1\n", ", line 4: expected two whole numbers and a count"),
        ("1\n3\n1\n1\n", ", line 4: expected three numbers"),
        ("99999999999\n3\n1\n1 1 1\n", ": nearly all of 99999999999 documents have no entry"),
    ],
)
def test_bad_entries_are_refused_with_file_and_cause(read, docword, cause):
    with pytest.raises(ValueError, match=re.escape(f"docword.x.txt'{cause}")):
        read(docword)


@pytest.mark.parametrize(
    ("vocab", "cause"),
    [
        ("a\nb\na\n", "line 3: the word 'a' is listed twice"),
        ("a\nnew york\nc\n", "line 2: line 2 has two fields and line 1 has one"),
        ("a b c\n", "line 1: a line holds a word and at most its modality"),
    ],
)
def test_a_bad_vocabulary_is_refused_with_file_and_cause(read, vocab, cause):
    with pytest.raises(ValueError, match=re.escape(f"vocab.x.txt', {cause}")):
        read(vocab=vocab)
