import datetime
import uuid
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from transartm import _ids


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("7", [7, 7.0, "7", np.uint8(7), np.float32(7), Decimal("7.00"), b"7", np.str_("7")]),
        ("0.1", [0.1, np.float32(0.1), Decimal("0.10")]),
        ("True", [True, np.True_]),
        ("2024-01-05", [datetime.date(2024, 1, 5), pd.Timestamp("2024-01-05")]),
        (
            "2024-01-05 10:00:00",
            [datetime.datetime(2024, 1, 5, 10), np.datetime64("2024-01-05T10")],
        ),
        ("2024-01-05 09:00:00+00:00", [pd.Timestamp("2024-01-05 10:00", tz="Europe/Paris")]),
    ],
)
def test_equal_ids_have_one_text(text, values):
    assert _ids.to_text(values) == [text] * len(values)
    for value in values:
        assert _ids.to_text(np.array([value])) == _ids.to_text(pd.Series([value])) == [text]


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA, pd.NaT, np.datetime64("NaT", "D")])
def test_a_missing_id_is_refused(missing):
    with pytest.raises(ValueError, match="missing"):
        _ids.to_text([missing])


@pytest.mark.parametrize(
    "ids",
    [
        pd.Index(["007", "NA"]),
        pd.Index([-3, 4], dtype="int8"),
        pd.Index([2**64 - 1], dtype="uint64"),
        pd.Index([2**70, 1]),
        pd.Index([2**62 + 1], dtype="Int64"),
        pd.Index([2**62 + 1], dtype="int64[pyarrow]"),
        pd.Index([7.0, 0.1, 1e300]),
        pd.Index([0.1], dtype="float32"),
        pd.Index([True, False]),
        pd.CategoricalIndex([5, 3]),
        pd.DatetimeIndex(["2024-01-05", "2024-01-05 01:02:03.000000004"]),
        pd.DatetimeIndex(["2024-07-05"], tz="Europe/Paris"),
        pd.TimedeltaIndex(["90s"]),
        pd.PeriodIndex(["2024-01-05"], freq="W"),
        pd.PeriodIndex(["2024-01"], freq="M"),
        pd.Index([datetime.date(2024, 1, 5)]),
        pd.Index([Decimal("1.5")]),
        pd.Index([uuid.UUID(int=5)]),
    ],
    ids=lambda ids: str(ids.dtype),
)
def test_ids_come_back_from_their_text(ids):
    restored = _ids.to_index(_ids.to_text(ids), _ids.dtype_of(ids), "id")
    pd.testing.assert_index_equal(restored, ids.rename("id"))


@pytest.mark.parametrize(
    ("texts", "dtype"),
    [
        (["7", "007"], "int64"),
        (["300"], "int8"),
        (["x"], "bool"),
        (["nan"], "float64"),
        (["7"], "?!"),
    ],
)
def test_ids_that_the_dtype_cannot_hold_stay_text(texts, dtype):
    assert _ids.to_index(texts, dtype, None).tolist() == texts
