"""The commands that split, recommend, evaluate and tune give what the Python calls give."""

import json
import os
import re
from pathlib import Path

import pandas as pd
import pytest
from helpers_cli import command_runner, table
from numpy.testing import assert_allclose

import transartm as ta
from transartm.cli import main
from transartm.regularizers import Decorrelate

SHOP = "--container household --columns product,store,week --display-name product=title"


@pytest.fixture(scope="module")
def saved(samples, tmp_path_factory):
    """A folder with a split by time, and a recommender and a topic model of its training part."""
    folder = tmp_path_factory.mktemp("saved")
    for command in (
        f"split {samples}/purchases.csv {SHOP} --after week=9 --train @/train --test @/test",
        "fit @/train --recommend product -k 4 -o @/r",
        "fit @/train -k 3 -o @/m",
    ):
        assert main([*command.replace("@/", f"{folder}/").split(), "-q"]) == 0
    return folder


@pytest.fixture
def run(among_samples, saved, capsys):
    for path in saved.iterdir():
        Path(path.name).symlink_to(path)
    return command_runner(capsys)


def assert_same_lists(found, expected, ids):
    assert found.household.tolist() == [ids[query] for query in expected["query"]]
    assert found["product"].tolist() == expected["product"].tolist()
    assert_allclose(found.score, expected.score, rtol=1e-6)


def test_split_holds_out_what_it_is_told(run, saved):
    weeks = {
        name: ta.Collection.read(name).to_frame().query("modality == 'week'").vertex.astype(int)
        for name in ("train", "test")
    }
    assert (weeks["train"].max(), weeks["test"].min()) == (9, 10)
    assert sorted(os.listdir(saved)) == ["m", "r", "test", "train"]
    run(f"split purchases.csv {SHOP} --last 2 --train a --test b")
    assert set(ta.Collection.read("b").summary().lengths) == {2}
    run("split train --share 0.25 --train a --test b --overwrite")
    assert [len(ta.Collection.read(name)) for name in "ab"] == [45, 15]


def test_recommend_serves_everyone_by_default(run):
    recommender, found = ta.Recommender.load("r"), table(run("recommend r -n 2"))
    ids = ta.Collection.read("train").container_ids
    assert recommender.container_ids.equals(ids)
    assert_same_lists(found, recommender.recommend(ids, 2), ids)
    titles = pd.read_csv("products.csv").set_index("product").title
    assert found.name.tolist() == titles[found["product"]].tolist()
    assert json.loads(run("info r --format json").out)["settings"]["num_topics"] == 4
    assert set(table(run("topics r -n 1 --format csv")).name) <= set(titles)


def test_text_shows_ids_as_they_are(run):
    pd.read_csv("purchases.csv").eval("product = product + 9000").to_csv("long.csv")
    run("fit long.csv --container household --columns product --recommend product -k 2 -o long")
    assert re.search(r"^topic_0 +1 +91\d\d ", run("topics long").out, re.MULTILINE)


def test_recommend_takes_ids_queries_or_new_containers(run):
    recommender = ta.Recommender.load("r")
    found = table(run("recommend r --ids 9,7 --given store=north --keep-seen --explain"))
    expected = recommender.recommend([9, 7], 10, False, given={"store": "north"})
    assert_same_lists(found, expected, [9, 7])
    assert found.history.str.fullmatch(r"([a-z ]+ \(\d+%\)(; )?)+").all()

    Path("asks.csv").write_text("Store;Household\nsouth;7\n;9\nsouth;7\n")
    Path("stock.csv").write_text("product\n100\n106\n112\n")
    found = table(run("recommend r --queries asks.csv --context store --candidates stock.csv"))
    asks = pd.DataFrame({"household": [7, 9], "store": ["south", None]})
    assert_same_lists(found, recommender.recommend(asks, candidates=[100, 106, 112]), [7, 9])
    assert set(found.store[found.household == 7]) == {"south"}

    new = ta.Collection.from_table("new_purchases.csv", like=recommender)
    found = table(run("recommend r new_purchases.csv"))
    assert_same_lists(found, recommender.recommend(new), new.container_ids)
    found = table(run("recommend m new_purchases.csv --target product"))
    assert_same_lists(found, ta.load("m").recommend(new, "product"), new.container_ids)


@pytest.mark.parametrize(("name", "load"), [("r", ta.Recommender.load), ("m", ta.load)])
def test_evaluate_judges_recommendations_beside_popularity(run, name, load):
    command = f"evaluate {name} test --train train --target product -n 3,5"
    found = table(run(f"{command} --format csv")).set_index(["model", "k"])
    train, test = ta.Collection.read("train"), ta.Collection.read("test")
    pd.testing.assert_frame_equal(found, ta.evaluate(load(name), train, test, "product", k=[3, 5]))
    assert found.ndcg["model", 3] > found.ndcg["popularity", 3]
    assert re.search(r"^popularity +5 ", run(command).out, re.MULTILINE)


def test_evaluate_scores_a_topic_model_on_held_out_halves(run):
    model = ta.load("m")
    new = ta.Collection.from_table("new_purchases.csv", like=model)
    found = table(run("evaluate m new_purchases.csv --format csv")).set_index("score").value
    assert found["perplexity"] == pytest.approx(model.perplexity(new, held_out=True))
    found = table(run("evaluate m new_purchases.csv --by-topic --modality product --format csv"))
    assert_allclose(found.npmi, model.coherence(new, modality="product"))


def test_tune_finds_the_planted_number_of_topics(run):
    search = "--vary num_topics=2,3 --vary decorrelate=0.001..0.1:log --rounds 1 --points 2"
    model = "--regularizer 'Decorrelate(strength=0)' --topic-names first --max-passes 5"
    err = run(f"tune posts {model} {search} --trials t.csv -o best").err
    expected = ta.tune(
        ta.MasterModel(regularizers=[Decorrelate(strength=0)]),
        ta.Collection.from_texts("posts"),
        {"num_topics": [2, 3], "decorrelate": ta.tuning.Range(0.001, 0.1, log=True)},
        rounds=1,
        points=2,
        fit=lambda model, data: model.fit(data, max_passes=5),
    )
    assert_allclose(pd.read_csv("t.csv").score, expected.trials.score.astype(float))
    assert "Best: num_topics=3" in err
    assert ta.load("best").topic_names == ("first", "topic_1", "topic_2")


def test_tune_reads_validation_data_like_the_rest_and_takes_a_recommender(run):
    texts = "posts --stop-words english --validation new_posts.jsonl"
    assert (
        len(run(f"tune {texts} --vary num_topics=3 --objective 'Npmi(n=3)'").out.split("\n")) == 3
    )
    run("tune train --validation test --recommend product -k 4 --vary num_starts=1,2 -o best")
    assert ta.Recommender.load("best").settings["num_starts"] in (1, 2)


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("split train --train a", 2, "--test"),
        ("split train --train a --test train --overwrite", 2, "replace an input"),
        ("split posts --train a --test test", 1, "--overwrite"),
        ("fit train --recommend product --score Npmi", 2, "--score does not apply"),
        ("fit train --time week", 2, "--time needs --recommend"),
        ("transform r test", 1, "r is a recommender"),
        ("recommend m --target product", 2, "needs DATA"),
        ("recommend m test", 2, "one of product, store, week"),
        ("recommend r test --ids 7", 2, "only one of"),
        ("recommend r --target store", 2, "is 'product'"),
        ("recommend r --queries products.csv", 1, "unknown column 'household'"),
        ("recommend r --candidates products.csv -o products.csv", 2, "replace an input"),
        ("evaluate r test", 2, "needs --train"),
        ("evaluate m test --target product", 2, "--target needs --train"),
        ("tune train", 2, "--vary"),
        ("tune train --vary decorrelate=1..0", 2, "low < high"),
        ("tune train --vary num_topic=2,3", 1, "nearest names: 'num_topics'"),
    ],
)
def test_a_failure_is_one_line_and_leaves_nothing(run, command, status, message):
    before = set(os.listdir())
    err = run(f"{command} -q", status).err
    assert message in err and err.count("\n") == 1 and set(os.listdir()) == before


def test_predict_can_use_purchases_beside_attributes(tmp_path, monkeypatch, capsys):
    run = command_runner(capsys)
    monkeypatch.chdir(tmp_path)
    rows = [(home, f"{'ab'[home % 2]}{i}", "young") for home in range(20) for i in range(5)]
    pd.DataFrame(rows, columns=["home", "item", "age"]).to_csv("rows.csv", index=False)
    options = "rows.csv --container home --columns item --attributes age"
    run(f"fit {options} -k 2 -o m")
    assert table(run("predict m rows.csv --modality item")).vertex.nunique() == 1
    found = table(run("predict m rows.csv --modality item --use-labels"))
    assert found.vertex.str[0].tolist() == [*"ab"] * 10
    assert "cannot vary" in run(f"tune {options} --classify age --vary num_topics=2,3", 2).err
