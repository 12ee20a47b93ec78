"""Any collection survives each way of storing it."""

import pickle
import tempfile
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import transartm as ta
from stored_files import contents, write_containers

AWKWARD = [
    *("", " ", "|", "||", ":", ":3", "1", "\n", "\r", "\0", "\ufeff", "%", "\x1f", "猫"),
    *("\\", "\\x20", "\\empty", "word", "default", "@default_class", "@default_transaction"),
]
names = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=2), max_size=2).map("".join)
vertices = st.lists(st.tuples(names, names), min_size=1, max_size=3)
weights = st.just(1.0) | st.floats(2.0**-100, 2.0**43, width=32)
edges = st.lists(st.tuples(names, vertices, weights), max_size=4)
collections = st.lists(st.tuples(names, edges), min_size=1, max_size=4)


def through_text(data, folder):
    data.to_vowpal_wabbit(folder / "docs.vw")
    return ta.Collection.read(folder / "docs.vw", keep_order=True)


def through_folder(data, folder):
    data.save(folder / "copy")
    return ta.Collection.read(folder / "copy")


def through_pickle(data, folder):
    return pickle.loads(pickle.dumps(data))


@pytest.mark.filterwarnings("ignore:.*documents (is|are) empty", "error:.*not closed")
@settings(derandomize=True, database=None, deadline=None, max_examples=50)
@given(collections)
@example(
    [(name, [(name, [(name, name)], 1.0), (name, [(name, name)] * 2, 2.0)]) for name in AWKWARD]
)
@example([("\ufeffd", [("default", [("word", "a b:c")], 1.0)])])
@example([("1", []), ("2", []), ("3", []), ("4", [("default", [("word", "5")], 1.0)] * 2)])
def test_names_weights_and_order_survive(containers):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        data = ta.Collection.read(write_containers(folder / "source", containers))
        for through in (through_text, through_folder, through_pickle):
            data = through(data, folder)
        assert contents(data) == containers
