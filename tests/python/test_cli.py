import io
import json
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import transartm as ta
from stored_files import full_disk
from transartm.cli import main

FIT = "fit sales.csv --container home --columns item,day,price --date day=month "
FIT += "--quantiles price=2 --display-name item=title -k 2 -o m.model"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run a command in a folder that holds a table of tea drinkers and cat owners."""
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(0)
    homes = random.integers(20, size=600)
    items = 2 * (homes % 2) + random.integers(2, size=600)
    pd.DataFrame(
        {
            "home": [f"{home:03}" if home else "=1+1" for home in homes],
            "item": items,
            "title": np.array(["Tea", "@Jam\x1b[2J", "Cat food", "Litter"])[items],
            "day": "25/01/2024",
            "price": random.random(600),
        }
    ).to_csv("sales.csv", index=False)

    def run(command, status=0):
        assert main(command.split()) == status
        return capsys.readouterr()

    return run


def test_fit_prints_the_planted_topics_by_name(run):
    out, err = run(FIT)
    assert "Read 20 containers" in err and "\x1b" not in out
    leaders = [set(line[8:].split(", ")[:2]) for line in out.splitlines() if "item:" in line]
    assert {"Cat food", "Litter"} in leaders and len(leaders) == 2
    assert run("topics m.model").out == out
    assert run(FIT + " --quiet") == ("", "")


def test_transform_reads_a_table_as_the_model_did(run):
    run(FIT)
    new = pd.read_csv("sales.csv", dtype=str).head(40).drop(columns="title")
    new.assign(day="02/01/2024").to_csv("new.txt", sep=";", index=False)
    model = ta.load("m.model")
    expected = model.transform(ta.Collection.from_table(new, like=model)).reset_index()
    for name in ("o.parquet", "o.json"):
        run(f"transform m.model new.txt -o {name}")
    with open("o.json") as file:
        from_json = pd.DataFrame(json.load(file))
    for found in (pd.read_parquet("o.parquet"), from_json):
        pd.testing.assert_frame_equal(found, expected, check_dtype=False, check_column_type=False)
    printed = pd.read_csv(io.StringIO(run("transform m.model new.txt").out), dtype={"home": str})
    assert printed.home.tolist() == expected.home.replace("=1+1", "'=1+1").tolist()
    assert "'=1+1" in printed.home.tolist()


def test_topics_as_a_table(run):
    run(FIT)
    run("topics m.model --modality item -n 4 -o t.csv")
    table = pd.read_csv("t.csv")
    assert table["rank"].nunique() == 4 and set(table.modality) == {"item"}
    assert set(table.name[table.vertex == 1]) == {"'@Jam\x1b[2J"}
    run("topics m.model -o t.parquet")
    assert {"2", "2024-01-01"} < set(pd.read_parquet("t.parquet").vertex)
    assert "nearest names: 'item'" in run("topics m.model --modality itme", 1).err


def test_vowpal_wabbit_files_and_folders_of_batches(run, tmp_path):
    (tmp_path / "d.vw").write_text("a tea jam:2\nb cat dog\n")
    run("fit d.vw -k 2 --batches batches -o m.model")
    out = run("transform m.model d.vw").out
    assert out == run("transform m.model batches").out and out.count("\n") == 3
    assert "not fitted on one" in run("transform m.model sales.csv", 1).err


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("", 2, "COMMAND"),
        ("fit sales.csv", 2, "needs --container"),
        (FIT + " -k 0", 2, "whole number from 1"),
        (FIT + " --date day=week", 2, "--date is given twice"),
        (FIT + " -o sales.csv", 2, "would replace an input"),
        (FIT + " -o nowhere/m.model", 1, "nowhere/m.model: No such file"),
        (FIT + " --weight wieght", 1, "unknown column 'wieght'"),
        (FIT + " --date-format %Y", 1, "data row 1, column 'day'.* --date-format"),
        (FIT + " --transaction-weight by=2", 1, "'by'"),
        ("fit missing.vw", 1, "missing.vw: No such file"),
        ("topics sales.csv", 1, "sales.csv"),
        ("topics m.model -o t.xlsx", 2, "cannot write .xlsx"),
    ],
)
def test_a_failure_is_one_line_and_leaves_nothing(run, command, status, message):
    out, err = run(f"{command} -q" if command else "", status)
    assert (out, err.count("\n"), os.listdir()) == ("", 1, ["sales.csv"])
    assert pd.Series([err]).str.contains(message).item()


@pytest.mark.parametrize("name", ["o.csv", "o.parquet"])
def test_a_full_disk_leaves_the_old_output(run, tmp_path, name):
    run(FIT)
    (tmp_path / name).write_text("old")
    with full_disk(200):
        err = run(f"transform m.model sales.csv -q -o {name}", 1).err
    assert name in err and (tmp_path / name).read_text() == "old"
    assert len(os.listdir()) == 3


def test_ctrl_c_has_its_own_status(run, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(ta.MasterModel, "fit", interrupt)
    assert run(FIT + " -q", 130).err == "transartm: interrupted\n"


def test_runs_as_a_module_without_pyarrow(run):
    run(FIT)
    script = "import sys, runpy; sys.modules['pyarrow'] = None; runpy.run_module('transartm')"
    command = ["transform", "m.model", "sales.csv", "-o", "o.parquet"]
    subprocess.run([sys.executable, "-c", script, *command], check=True)
    assert len(pd.read_parquet("o.parquet")) == 20


@pytest.mark.parametrize("command", ["--help", "fit --help"])
def test_help_loads_no_heavy_library(command):
    script = (
        f"import sys, transartm.cli; transartm.cli.main({command.split()}); "
        "assert not {'numpy', 'pandas', 'duckdb'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
