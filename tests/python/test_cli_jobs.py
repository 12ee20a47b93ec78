"""Whole jobs on the command line: texts, batches, options files, predictions and descriptions."""

import json
import os
import re
from pathlib import Path

import pandas as pd
import pytest
from helpers_cli import command_runner, table

import transartm as ta
from transartm import _progress
from transartm.regularizers import Decorrelate, SeedWords

SHOP = "purchases.csv --container household --columns product,store --display-name product=title"


@pytest.fixture
def run(among_samples, capsys):
    return command_runner(capsys)


def words_of(folder):
    frame = ta.Collection.read(folder).to_frame()
    frame["container"] = frame.container.astype(str).str.extract(r"(\d+)(?:\.txt)?$")[0].astype(int)
    words = frame[frame.modality == "word"]
    return words.set_index(["container", "vertex"]).weight.sort_index()


@pytest.mark.parametrize(
    "data",
    [
        "posts",
        "posts/food posts/sport posts/politics",
        "posts.csv --text text",
        "posts.parquet --text text",
        "posts.xlsx --text text",
        "untidy.csv --text text --id key",
        "halves.csv --text title,body",
    ],
)
def test_texts_give_the_same_words_from_any_source(run, data):
    posts = pd.read_csv("posts.csv")
    posts.to_parquet("posts.parquet")
    posts.to_excel("posts.xlsx", index=False)
    untidy = posts.rename(columns={"id": " Key", "text": "TEXT"}).to_csv(sep=";", index=False)
    Path("untidy.csv").write_text(f"\ufeffPosts of 2024\n\n{untidy};;\n")
    posts[["title", "body"]] = posts.pop("text").str.split(n=1, expand=True)
    posts.to_csv("halves.csv")
    run("import posts.jsonl --stop-words english -o expected")
    run(f"import {data} --stop-words english -o found")
    pd.testing.assert_series_equal(words_of("found"), words_of("expected"))
    assert "the" not in words_of("found").index.get_level_values("vertex")


def test_plain_files_are_read_as_the_user_says(run):
    Path("a.txt").write_text("Tea and jam\n\nOil\n")
    Path("b.txt").write_text("Tea\n")
    Path("stop.txt").write_text("AND\noil\n")
    assert "--read-as" in run("info a.txt", 2).err
    run("import a.txt --read-as lines --stop-words stop.txt -o lines")
    assert words_of("lines").to_dict() == {(1, "jam"): 1, (1, "tea"): 1}
    assert ta.Collection.read("lines").container_ids.tolist() == [1, 3]
    run("import a.txt b.txt --read-as texts -o files")
    assert ta.Collection.read("files").container_ids.tolist() == ["a.txt", "b.txt"]


def test_a_text_too_long_for_csv_is_named(run):
    Path("books.csv").write_text(f"id,text\n1,tea\n2,{'tea ' * 1_000_000}\n")
    assert re.search("line 3: .* too long", run("info books.csv --text text", 1).err)


def test_a_model_remembers_how_its_texts_were_read(run):
    posts = pd.read_csv("posts.csv").rename(columns={"id": "url", "text": "body"})
    posts.to_csv("pages.csv", index=False)
    posts.tail(3).drop(columns="label").to_json("new.jsonl", orient="records", lines=True)
    run("import pages.csv --text body --id url --labels label --ngrams 2 --min-df 3 -o batches")
    run("fit batches -k 3 -o m.model")
    model = ta.load("m.model")
    expected = model.transform(ta.Collection.from_texts(posts.tail(3), "url", like=model))
    for name in ("new.jsonl", "pages.csv"):
        found = table(run(f"transform m.model {name}")).set_index("url").tail(3)
        pd.testing.assert_frame_equal(found, expected, check_dtype=False)
    top = table(run("transform m.model new.jsonl -n 2"))
    assert top["rank"].tolist() == [1, 2] * 3
    assert top.topic[::2].tolist() == expected.idxmax(axis=1).tolist()


def test_imported_batches_give_the_same_model_and_remember_the_table(run):
    direct = run(f"fit {SHOP} -k 3 -o direct.model").out
    run(f"import {SHOP} -o shop")
    assert "--overwrite" in run(f"import {SHOP} -o shop", 1).err
    assert run("fit shop -k 3 -o m.model").out == direct
    shares = [run(f"transform {name}.model new_purchases.csv").out for name in ("m", "direct")]
    assert shares[0] == shares[1]
    before = set(os.listdir())
    run(f"import {SHOP} -o shop.vw.gz")
    assert set(os.listdir()) - before == {"shop.vw.gz"}
    assert ta.Collection.read("shop.vw.gz").num_edges == ta.Collection.read("shop").num_edges


@pytest.mark.parametrize("data", ["corpus.vw --apply-to word", "posts.jsonl --labels label"])
def test_filters_spare_the_labels(run, data):
    run(f"import {data} --max-df 0.9 --max-size 2 -o few")
    assert json.loads(run("info few --format json").out)["vertices"] == {"word": 2, "label": 3}


def test_an_options_file_gives_what_python_gives(run):
    Path("job").mkdir()
    pd.DataFrame({"Topic": ["pets"], "Item": [106]}).to_csv("job/seeds.csv", index=False)
    Path("job/shop.toml").write_text("""
        container = "household"
        transactions = { buy = ["product", "time"] }
        modalities = { product = "item" }
        dates = { time = "month" }
        quantiles = {}
        num_topics = 9
        topic-names = ["pets"]
        seed = 5
        shared_phi = false
        scores = ["Diversity(n=3)"]

        [[regularizers]]
        kind = "SeedWords"
        strength = [1, 0.1]
        modalities = "item"
        seeds = { file = "seeds.csv", columns = ["topic", "item"] }

        [fit]
        output = "shop.model"

        [import]
        output = "batches"

        [topics]
        top = 1
        format = "csv"
    """)
    more = "-k 3 --date time=week --regularizer 'Decorrelate(strength=0.01)'"
    run(f"fit purchases.csv --options job/shop.toml {more}")
    data = ta.Collection.from_table(
        "purchases.csv",
        "household",
        {"buy": ["product", "time"]},
        modalities={"product": "item"},
        dates={"time": "week"},
    )
    seeds = SeedWords(strength=[1, 0.1], modalities="item", seeds={"pets": [106]})
    expected = ta.MasterModel(
        topic_names=["pets", "topic_1", "topic_2"],
        seed=5,
        regularizers=[seeds, Decorrelate(strength=0.01)],
    ).fit(data)
    found = ta.load("job/shop.model")
    pd.testing.assert_frame_equal(found.get_phi("item"), expected.get_phi("item"), check_exact=True)
    assert "diversity.item" in found.history

    # The same file serves the other commands, and data to which its columns do not apply.
    assert len(table(run("topics job/shop.model --options job/shop.toml"))) == 3 * 2
    run("import purchases.csv --options job/shop.toml")
    run("fit job/batches --options job/shop.toml -k 2 --seed 0")
    assert (ta.load("job/shop.model").seed, ta.load("job/shop.model").num_topics) == (0, 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("topics = ", r"o.toml is not TOML.*(line 1|end of document)"),
        ("contaner = 'a'", "o.toml: unknown option 'contaner'; nearest names: 'container'"),
        ("[fit]\nrelevance = 1", r"\[fit\]: unknown option 'relevance'"),
        ("output = 'm.model'", r"'output' belongs under \[fit\]"),
        ("topics = 2.5", "topics: expected a whole number"),
        ("shared_phi = 'no'", "true or false"),
        ("dates = 'week'", "a table of COLUMN=PERIOD"),
        ("read_as = 'pdf'", "'pdf' is none of"),
        ("[[scores]]\nkind = 'NPMI'", "unknown kind 'NPMI'"),
        ("[[regularizers]]\nkind = 'Decorrelate'\nstrenght = 1", "nearest names: 'strength'"),
        (
            "[[regularizers]]\nkind = 'Regression'\ntargets = {file = 'no.csv', columns = ['a']}",
            "no.csv",
        ),
    ],
)
def test_a_wrong_options_file_is_named_with_its_fault(run, text, message):
    Path("o.toml").write_text(text)
    err = run("fit corpus.vw --options o.toml", 2).err
    assert re.search(message, err) and err.count("\n") == 1


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("fit corpus.vw --stop-words english", 2, "--stop-words does not apply to a Vowpal"),
        ("fit posts.csv --text text --keep-case --weight w", 2, "--weight does not apply"),
        ("fit posts corpus.vw", 2, "of one kind"),
        ("fit posts.jsonl --text body", 1, "posts.jsonl, line 1: .* with --text and --id"),
        ("fit posts.csv --text body", 1, "posts.csv: unknown column 'body'"),
        ("fit corpus.vw --regularizer 'Decorrelate(strength=print(1))'", 2, "expected Name"),
        ("fit corpus.vw --classify lable", 1, "nearest names: 'label'"),
        ("fit corpus.vw --classify label -k 3", 2, "its own topics"),
        ("fit corpus.vw --topic-names a,b -k 2 --interpretable word", 2, "at least 3"),
        ("fit posts --stop-words german", 2, "'english' or a file"),
        ("import posts", 2, "--output"),
        ("import posts -o posts", 2, "replace an input"),
        ("info corpus.vw --history", 2, "needs a model"),
    ],
)
def test_a_failure_is_one_line(run, command, status, message):
    err = run(f"{command} -q", status).err
    assert re.search(message, err) and err.count("\n") == 1


def test_labels_are_predicted_from_the_words_alone(run):
    run("fit posts --labels folder --classify folder --topics-per-label 1 -o m.model")
    posts = pd.read_json("new_posts.jsonl", lines=True)
    posts.assign(folder="sport").to_csv("new.csv")
    assert "one of word, folder" in run("predict m.model new.csv", 2).err
    found = table(run("predict m.model new.csv --modality folder --labels folder"))
    assert found[["id", "vertex"]].to_numpy().tolist() == posts[["id", "label"]].to_numpy().tolist()


def test_a_number_is_predicted(run):
    posts = pd.read_csv("posts.csv")
    posts["rating"] = posts.label.map({"sport": 1, "politics": 3, "food": 5})
    posts.to_csv("posts.csv")
    call = "Regression(strength=0.3, targets={'file': 'posts.csv', 'columns': ['id', 'rating']})"
    run(f'fit posts.csv --text text -k 3 --regularizer "{call}" -o m.model')
    found = table(run("predict m.model new_posts.jsonl --regression"))
    assert found.target.round().tolist() == [1, 3, 5] * 2


def test_info_describes_models_and_data(run):
    run(f"fit {SHOP} -k 4 --interpretable product --topic-names first --score Npmi -o m.model")
    model = ta.load("m.model")
    assert model.topic_groups["subject"] == ["first", "topic_1", "topic_2"]
    facts = json.loads(run("info m.model --format json").out)
    assert facts["vertices"] == {"product": 18, "store": 3}
    assert facts["scores"]["npmi.store"] == model.history["npmi.store"].iloc[-1]
    assert facts["table"]["container"] == "household" and len(facts["regularizers"]) == 4
    assert re.search(r"^topics +4$", run("info m.model").out, re.MULTILINE)
    assert len(table(run("info m.model --history --format csv"))) == len(model.history)
    facts = table(run(f"info {SHOP} --format csv")).set_index("name").value
    assert (facts["containers"], facts["weight.store"]) == ("60", "700.0")
    ta.Hierarchy([2, 3]).fit(ta.Collection.read("corpus.vw")).save("tree")
    assert json.loads(run("info tree --format json").out)["topics"] == [2, 3]


def test_progress_shows_in_a_terminal_unless_quiet(run, monkeypatch):
    monkeypatch.setattr(_progress, "_DELAY_SECONDS", 0)
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    assert "\rReading" in run("fit posts -k 2 -o m.model").err
    assert run("fit posts -k 2 -o m.model -q") == ("", "")
