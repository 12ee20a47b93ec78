"""The commands on hierarchies give what the Python calls give."""

import pytest
from helpers_cli import command_runner, table
from numpy.testing import assert_allclose

import transartm as ta


@pytest.fixture
def run(among_samples, capsys):
    return command_runner(capsys)


def test_a_hierarchy_is_fitted_shown_and_applied(run):
    printed = run("fit posts --stop-words english --levels 2,4 --seed 1 -o h").out
    data = ta.Collection.from_texts("posts", stop_words="english")
    expected = ta.Hierarchy([2, 4], seed=1).fit(data)
    assert printed == run("topics h --relevance 0.6").out == f"{expected.tree(10)}\n"
    for option, level in ("", 1), ("--level 0", 0):
        shares = table(run(f"transform h posts {option}")).iloc[:, 1:]
        assert_allclose(shares, expected.levels[level].transform(data), atol=1e-6)
    assert "from 0 to 1" in run("topics h --level 2", status=2).err


def test_its_levels_are_tuned(run):
    trials = run("tune posts --levels 2,4 --vary levels=1/2,2/3 --vary sparsing=0.2 -o h").out
    assert "1/2" in trials
    assert [level.num_topics for level in ta.load("h").levels] == [2, 3]


def test_what_does_not_apply_is_one_line(run):
    assert "does not apply to a hierarchy" in run("fit posts --levels 2,4 -k 3", status=2).err
    run("fit purchases.csv --container household --columns product --recommend product -k 2 -o r")
    assert "needs a topic model" in run("report r -o r.html", status=1).err
    run("fit posts -k 2 -o m")
    assert "--level needs a hierarchy" in run("topics m --level 0", status=2).err
    assert "only levels has a '/'" in run("tune posts --vary num_topics=2/3", status=2).err
