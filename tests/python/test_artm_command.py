"""`transartm bigartm`."""

import shlex
import shutil

import pandas as pd
import pytest
from numpy.testing import assert_allclose

from reference import bigartm_cases as cases
from transartm import artm
from transartm.cli import main


@pytest.fixture(autouse=True)
def in_a_copy_of_the_files(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(cases.FOLDER / "files", tmp_path / "files"))


def run(line):
    return main(["bigartm", *shlex.split(line)])


def test_it_fits_the_model_that_python_does(capsys):
    assert not run(
        "-c train.vw --batch-size 15 --save-batches b --save-dictionary d --dictionary-max-df 50%"
    )
    assert not run(
        "--use-batches b --use-dictionary d -t 'obj:2;bg' -p 3 --rand-seed 4 "
        "--use-modality @text,tag:3 "
        "--regularizer '0.5 SparsePhi #obj @text' '0.2 SmoothTheta #bg' --save-model m "
        "--write-model-readable phi.csv --write-scores scores.csv --final-score 'TopTokens(2) @tag'"
    )
    assert "TopTokens(2) @tag:\n  obj_0: g" in capsys.readouterr().out
    assert not run(
        "-c train.vw --load-model m --use-modality text,tag:3 "
        "--write-predictions theta.csv --csv-separator tab"
    )

    batches = artm.BatchVectorizer(data_path="train_batches")
    model = artm.ARTM(
        topic_names=["obj_0", "obj_1", "bg"],
        class_ids={"text": 1, "tag": 3},
        seed=4,
        scores=[artm.PerplexityScore("p")],
        dictionary=artm.Dictionary(data_path="train_batches").filter(max_df=30),
    )
    model.regularizers.add(
        artm.SmoothSparsePhiRegularizer(None, -0.5, None, "text", ["obj_0", "obj_1"])
    )
    model.regularizers.add(artm.SmoothSparseThetaRegularizer("bg", 0.2, "bg"))
    model.fit_offline(batches, 3)
    assert_allclose(
        pd.read_csv("phi.csv", sep=";", index_col=["token", "class_id"]), model.phi_, atol=1e-7
    )
    assert_allclose(pd.read_csv("scores.csv", sep=";").Perplexity, model.score_tracker["p"].value)
    model.regularizers["bg"].tau = 0
    assert_allclose(
        pd.read_csv("theta.csv", sep="\t", index_col=["id", "title"]).T,
        model.transform(batches),
        atol=1e-6,
    )


def test_online_fit_and_labels(capsys):
    assert not run(
        "-c train.vw --batch-size 10 -t 5 -p 4 --update-every 2 --tau0 1 --reuse-theta "
        "--read-cooc cooc.txt -v vocab.txt "
        "--regularizer '0.1 Biterms @text' --predict-class tag "
        "--write-class-predictions labels.csv --score-level 3"
    )
    labels = pd.read_csv("labels.csv", sep=";")
    with open("train.vw") as file:
        hits = [label in line for label, line in zip(labels.label, file, strict=True)]
    assert f"ClassPrecision = {sum(hits) / 60:.6g}" in capsys.readouterr().out
    assert sum(hits) > 30


def test_cooccurrences_and_formulas(tmp_path):
    (tmp_path / "docs.vw").write_text("=1+1 a b a c\nd2 a b |tag x y\n")
    assert not run(
        "-c ../docs.vw --cooc-window 1 --write-cooc-tf tf --write-cooc-df df "
        "--write-vw-corpus copy --write-predictions theta"
    )
    assert (
        tmp_path / "files/tf"
    ).read_text() == "a b:3 c:1\nb a:3\nc a:1\n|tag x y:1\n|tag y x:1\n"
    assert (tmp_path / "files/df").read_text().startswith("a b:2 c:1\n")
    assert (tmp_path / "files/copy").read_text() == (tmp_path / "docs.vw").read_text()
    assert "\n0;'=1+1;" in (tmp_path / "files/theta").read_text()


def test_replaced_batches_leave_no_old_ones(tmp_path):
    assert not run("-c train.vw --save-batches train_batches --force")
    assert [path.name for path in tmp_path.glob("files/train_batches/*")] == ["aaaaaa.batch"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "give data"),
        ("--use-dictionary dictionary.dict -p 1", "--num-collection-passes needs"),
        ("--use-dictionary dictionary.dict --write-scores s", "--write-scores needs"),
        ("--use-dictionary dictionary.dict --final-score Perplexity", "score of documents needs"),
        ("-d x", "needs --read-uci-vocab"),
        ("-c train.vw --save-model vocab.txt", "--force"),
        ("-c train.vw --write-vw-corpus train.vw --force", "replace an input"),
        ("-c train.vw -p 1 -t a:x", "'a:x'"),
        ("-c train.vw -p 1 --regularizer '1 Sparse'", "SparsePhi"),
        ("-c train.vw -p 1 --regularizer '1 SparsePhi #obj'", "no topic or group 'obj'"),
        ("-c train.vw -p 1 --regularizer '1 SparseTheta @text'", "takes no '@text'"),
        ("-c train.vw -p 1 --use-modality txt", "only text, tag"),
    ],
)
def test_wrong_flags_are_named(line, message, capsys):
    assert run(line) == 2
    assert message in capsys.readouterr().err
