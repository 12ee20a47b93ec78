"""The quick ways for many ids and many numbers give what the plain ways give."""

import io

import numpy as np
import pandas as pd
import pytest

import transartm as ta
from transartm import _core, _ids
from transartm.cli._csv import write_csv


@pytest.mark.parametrize(
    "values",
    [
        pd.Index([0, -7, 2**63 - 1, -(2**63)]),
        pd.Series(["skipped", "tea", "", "чай"], dtype="string")[1:],
        pd.concat([pd.Series(["a"], dtype="string"), pd.Series(["bc"], dtype="string")]),
        pd.Series([], dtype="string"),
        range(9, 0, -4),
    ],
)
def test_a_table_of_strings_holds_the_canonical_texts(values):
    assert _ids.to_strings(values).tolist() == _ids.to_text(values)


def test_a_missing_id_is_refused():
    with pytest.raises(ValueError, match="missing"):
        _ids.to_strings(pd.Series(["a", None], dtype="string"))


@pytest.mark.parametrize("odd", ["007", "-0", "+1", "1 ", "", "-", "1.5", str(2**63)])
def test_ids_stay_text_if_one_is_no_plain_integer(odd):
    assert _ids.to_index(_core.Strings(["-3", odd]), "int64", None).tolist() == ["-3", odd]


def test_counts_keep_a_column_whose_name_is_empty():
    counts, names = ta.Collection.from_counts([[1, 2]], ["", "a"]).to_counts()
    assert (counts.toarray().tolist(), names.tolist()) == ([[1, 2]], ["", "a"])


def test_csv_is_spelled_as_pandas_spells_it():
    numbers = [0, -1, 0.1, 1 / 3, 2e-4, 9e-5, 1e5, 1e20, np.inf, np.nan]
    table = pd.DataFrame(
        {
            "single": np.float32(numbers),
            "double, wide": numbers,
            "whole": range(-5, 5),
            "gaps": pd.array([-1, None] * 5, "Int64"),
            "text": ["a,b", 'say "hi"', None, "two\nlines", "чай"] * 2,
            "day": pd.to_datetime(["2024-01-02", None] * 5),
            "truth": [True, False] * 5,
        }
    )
    write_csv(table, file := io.StringIO())
    assert file.getvalue() == table.to_csv(index=False, lineterminator="\n")


def test_csv_keeps_mixed_cells_apart_and_marks_only_formulas():
    cells = [-1e-5, "-1e-05+1", "=1,2", "a\0b", "a\0c"]
    write_csv(pd.DataFrame({"vertex": cells}), file := io.StringIO())
    assert file.getvalue().split() == ["vertex", "-1e-05", "'-1e-05+1", '"\'=1,2"', "a\0b", "a\0c"]
