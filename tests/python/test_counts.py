import numpy as np
import pandas as pd
import pytest
import scipy.sparse

from table_edges import edges
from transartm import Collection

COUNTS = np.array([[0, 2, 0, 1], [0, 0, 0, 0], [3, 0, 0, 0]])
WORDS = ["a", "b", "unused", "d"]
EXPECTED = {
    "0": [("default word=b", 2), ("default word=d", 1)],
    "1": [],
    "2": [("default word=a", 3)],
}


@pytest.mark.parametrize(
    "form", [np.asfortranarray, np.ndarray.tolist, scipy.sparse.csc_matrix, scipy.sparse.coo_array]
)
def test_every_column_stays_in_the_vocabulary(form):
    data = Collection.from_counts(form(COUNTS), WORDS)
    assert edges(data) == EXPECTED
    assert data._core.vocabulary.names(0).tolist() == WORDS
    assert data.container_ids.tolist() == [0, 1, 2]


def test_a_vocabulary_may_be_an_array_or_a_mapping():
    by_word = {"d": 3, "a": 0, "b": 1, "unused": 2}
    for words in (np.array(WORDS), pd.Index(WORDS), iter(WORDS), by_word, dict(enumerate(WORDS))):
        assert edges(Collection.from_counts(COUNTS, words)) == EXPECTED


def test_a_frame_brings_its_labels():
    table = pd.DataFrame(COUNTS, pd.Index([5, 7, 9], name="doc"), WORDS)
    data = Collection.from_counts(table)
    pd.testing.assert_index_equal(data.container_ids, table.index)
    assert edges(data)["9"] == EXPECTED["2"]


def test_a_changed_list_of_words_is_read_again():
    words = ["a", "b"]
    for word in ("b", "c", "c"):
        words[1] = word
        assert Collection.from_counts([[1, 1]], words)._core.vocabulary.names(0).tolist() == [
            "a",
            word,
        ]


def test_repeated_and_zero_entries_without_touching_the_matrix():
    matrix = scipy.sparse.csr_array(([1.0, 0.0, 2.0], [1, 0, 1], [0, 3]), shape=(1, 2))
    assert edges(Collection.from_counts(matrix)) == {"0": [("default word=1", 3)]}
    assert matrix.nnz == 3
    assert Collection.from_counts(matrix, keep_order=True).num_edges == 2


def test_batches_can_go_to_a_folder(tmp_path):
    data = Collection.from_counts(COUNTS, WORDS, batch_containers=2, folder=tmp_path / "out")
    assert data.num_batches == 2
    assert edges(Collection.read(tmp_path / "out")) == EXPECTED


@pytest.mark.parametrize(
    ("matrix", "options", "message"),
    [
        ([[1, -1]], {}, "row 0, column 1: a weight"),
        ([[1], [np.nan]], {}, "row 1, column 0: a weight"),
        ([1, 2], {}, r"shape \(2,\)"),
        ([["a"]], {}, "real numbers"),
        ([[1, 2]], {"vocabulary": ["a"]}, "1 names for 2 columns"),
        ([[1, 2]], {"vocabulary": [7, "7"]}, "'7' names both column 0 and column 1"),
        ([[1, 2]], {"vocabulary": ["a", None]}, "vocabulary: an id cannot be missing"),
        ([[1, 2]], {"ids": []}, "ids: got 0 for 1 rows"),
    ],
)
def test_bad_input_is_named(matrix, options, message):
    with pytest.raises(ValueError, match=message):
        Collection.from_counts(matrix, **options)
