import pytest
from helpers_texts import bags, transactions

import transartm as ta

TREES = """\
# newdoc id = pets
# sent_id = s1
1|Cats|cat|NOUN|_|_|2|nsubj|_|_
2-3|don't|_|_|_|_|_|_|_|_
2|chase|chase|VERB|_|_|0|root|_|_
3|Mice|_|NOUN|_|_|2|obj:direct|_|_
3.1|eat|eat|VERB|_|_|_|_|_|_
4|.|.|PUNCT|_|_|2|punct|_|_

# newdoc
1|Dogs|dog|NOUN|_|_|2|nsubj|_|_
2|bark|bark|VERB|_|_|0|root|_|_""".replace("|", "\t")


@pytest.fixture
def trees(tmp_path):
    path = tmp_path / "trees.conllu"
    path.write_bytes(TREES.replace("\n", "\r\n").encode("utf-8-sig"))
    return path


def test_conllu_gives_heads_and_dependents(trees):
    data = ta.Collection.from_conllu(trees.parent, keep_order=True)
    assert data.modalities == ["head", "dependent"]
    assert transactions(data) == [
        ("pets", "dependency", ("chase", "cat"), 1),
        ("pets", "dependency", ("chase", "mice"), 1),
        ("trees.conllu:2", "dependency", ("bark", "dog"), 1),
    ]


def test_conllu_options(trees):
    read = ta.Collection.from_conllu
    data = read(trees, container="sentence", relations=["obj"], by_relation=True, lowercase=False)
    assert data.container_ids.tolist() == ["s1", "trees.conllu:2"]
    assert transactions(data) == [("s1", "obj", ("chase", "Mice"), 1)]
    nouns = read(trees, pos=["NOUN"], words=True, lemmas=False)
    assert nouns.modalities == ["word"]
    assert bags(nouns) == [{"cats": 1, "mice": 1}, {"dogs": 1}]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TREES.replace("\t", " "), "line 3: CoNLL-U has 10 columns"),
        (TREES.rpartition("\n")[0], "line 11: the head '2'"),
        (TREES.replace("\n\n", "\n"), "line 10: expected word 5"),
        ("", "no sentences"),
    ],
)
def test_conllu_errors_name_the_line(trees, text, message):
    trees.write_text(text)
    with pytest.raises(ValueError, match=f"trees.conllu.*{message}"):
        ta.Collection.from_conllu(trees)


def test_gensim_corpus_without_gensim():
    corpus = [[(1, 2), (0, 0.5)], []]
    assert bags(ta.Collection.from_gensim(iter(corpus))) == [{0: 0.5, 1: 2}, {}]
    data = ta.Collection.from_gensim(corpus, ["a", "b"], ids=["x", "y"])
    assert (bags(data), data.container_ids.tolist()) == ([{"a": 0.5, "b": 2}, {}], ["x", "y"])


@pytest.mark.parametrize(
    "document", [[(2, 1)], [(-1, 1)], [(0, -1)], ["word"], [(0, float("nan"))]]
)
def test_gensim_errors_name_the_document(document):
    with pytest.raises(ValueError, match=r"corpus\[1\]"):
        ta.Collection.from_gensim([[(0, 1)], document], ["a", "b"])


def test_gensim_corpus_from_disk(tmp_path):
    corpora = pytest.importorskip("gensim.corpora")
    tokens = [["tea", "cup", "tea"], [], ["cup"]]
    dictionary = corpora.Dictionary(tokens)
    path = str(tmp_path / "corpus.mm")
    corpora.MmCorpus.serialize(path, map(dictionary.doc2bow, tokens))
    data = ta.Collection.from_gensim(corpora.MmCorpus(path), dictionary)
    assert bags(data) == [{"tea": 2, "cup": 1}, {}, {"cup": 1}]
