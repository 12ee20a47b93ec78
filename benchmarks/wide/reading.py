"""Readers and writers of data."""

import json
from pathlib import Path

import gensim
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer

import transartm as ta
from wide import peers
from wide.cases import artm_case, call_case, case, command_case, cpp_case
from wide.inputs import Input
from wide.meter import Work
from wide.shapes import BULKY, PLAIN

EXCEL_SHARE = 20  # a sheet holds one row in so many


def uci(given: Input) -> Path:
    def write(folder: Path) -> None:
        folder.mkdir()
        corpus, dictionary = peers.gensim_corpus(given)
        gensim.corpora.UciCorpus.serialize(str(folder / "data.uci"), corpus, dictionary)

    return given.file("uci", write) / "data.uci"


def excel(given: Input) -> Path:
    return given.file(
        "table.xlsx", lambda path: given.table()[::EXCEL_SHARE].to_excel(path, index=False)
    )


def jsonl(given: Input) -> Path:
    def write(path: Path) -> None:
        path.write_text("".join(json.dumps({"text": text}) + "\n" for text in given.texts()))

    return given.file("texts.jsonl", write)


def conllu(given: Input) -> Path:
    def write(path: Path) -> None:
        with path.open("w") as file:
            for words in given.documents():
                file.write("# newdoc\n")
                for at, word in enumerate(words[:20]):
                    file.write(f"{at + 1}\t{word}\t{word}\tNOUN\t_\t_\t{at}\tdep\t_\t_\n")
                file.write("\n")

    return given.file("trees.conllu", write)


def read(given: Input, path: Path, **options: object) -> ta.Collection:
    return ta.Collection.read(path, num_threads=given.threads, **options)


def from_texts(given: Input, texts: object, **options: object) -> ta.Collection:
    return ta.Collection.from_texts(texts, num_threads=given.threads, **options)


def count_rows(given: Input, table: pd.DataFrame) -> pd.Series:
    """What pandas needs to do the job of `from_table`: number the values and merge equal rows."""
    return table.groupby(list(table.columns), sort=False, observed=True).size()


cpp_case("read vw", (*PLAIN, "tiny"), Input.vw)
call_case("read vw", (*PLAIN, *BULKY), read, Input.vw)

cpp_case("import", (*PLAIN, "tiny"), Input.vw)
call_case("import", (*PLAIN, "tiny"), lambda given, path: read(given, path, folder="b"), Input.vw)
command_case("import", (*PLAIN, "tiny"), lambda given: ["import", given.vw(), "-o", "b"])
artm_case("import", PLAIN, Input.vw)

cpp_case("read uci", ["texts"], uci)
call_case("read uci", ["texts"], read, uci)


@case("read uci", ["texts"], "gensim")
def gensim_uci(given: Input) -> Work:
    path = str(uci(given))
    return lambda: list(gensim.corpora.UciCorpus(path))


for feature, shapes, source, load in (
    ("read csv", ("purchases", *BULKY), Input.csv, pd.read_csv),
    ("read parquet", ("purchases", "tiny"), Input.parquet, pd.read_parquet),
    ("read excel", ("purchases",), excel, pd.read_excel),
    ("from frame", ("purchases", *BULKY), Input.table, lambda table: table),
):
    call_case(feature, shapes, Input.from_table, source)
    call_case(
        feature,
        shapes,
        lambda g, table, load=load: count_rows(g, load(table)),
        source,
        tool="pandas",
    )

command_case(
    "read csv",
    ["purchases"],
    lambda g: ["import", g.csv(), "--container=owner", "--columns", ",".join(g.columns), "-o", "b"],
)

call_case("from_texts", ["texts"], from_texts, Input.texts)
call_case(
    "from_texts",
    ["texts"],
    lambda _, texts: CountVectorizer().fit_transform(texts),
    Input.texts,
    tool="scikit-learn",
)
command_case("from_texts", ["texts"], lambda given: ["import", jsonl(given), "-o", "b"])

call_case("bigrams", ["texts"], lambda g, texts: from_texts(g, texts, ngrams=2), Input.texts)
call_case(
    "bigrams",
    ["texts"],
    lambda _, texts: CountVectorizer(ngram_range=(1, 2)).fit_transform(texts),
    Input.texts,
    tool="scikit-learn",
)

call_case(
    "collocations", ["texts"], lambda g, t: from_texts(g, t, collocations=True), Input.documents
)
call_case(
    "collocations",
    ["texts"],
    lambda _, documents: list(gensim.models.Phrases(documents)[documents]),
    Input.documents,
    tool="gensim",
)

call_case("from tokens", ["texts", "tiny"], from_texts, Input.documents)


@case("from tokens", ["texts"], "gensim")
def gensim_tokens(given: Input) -> Work:
    documents, dictionary = given.documents(), gensim.corpora.Dictionary()
    return lambda: [dictionary.doc2bow(words, allow_update=True) for words in documents]


call_case("from_conllu", ["texts"], lambda _, path: ta.Collection.from_conllu(path), conllu)
call_case(
    "from_gensim", ["texts"], lambda _, pair: ta.Collection.from_gensim(*pair), peers.gensim_corpus
)
call_case(
    "from_counts",
    ("texts", "tiny", "vocabulary"),
    lambda _, counts: ta.Collection.from_counts(counts),
    Input.counts,
)

cpp_case("write vw", PLAIN, Input.batches)
call_case(
    "write vw", (*PLAIN, "tiny", "types"), lambda _, data: data.to_vowpal_wabbit("a.vw"), Input.data
)
