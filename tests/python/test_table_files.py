"""A table gives the same collection however it is held or spelled."""

import csv
import datetime
import gzip
import io
import subprocess
import sys
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from table_edges import edges, snapshot
from transartm import Collection
from transartm._tables import columns, source

CLEAN = """home,item name,day,price
007,café,2024-01-05,1.5
007,"milk, whole; fresh",2024-01-25,1200.25
12,NA,2024-02-13,3
12,café,2024-02-02,0.75
"""
ROWS = list(csv.reader(io.StringIO(CLEAN)))
OPTIONS = dict(
    container="home", transactions=["item name", "day"], weight="price", dates={"day": "week"}
)


def spelled(separator=",", quoting=csv.QUOTE_MINIMAL, day="%Y-%m-%d", price=str):
    text = io.StringIO()
    rows = [
        [a, b, datetime.date.fromisoformat(c).strftime(day), price(d)] for a, b, c, d in ROWS[1:]
    ]
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([ROWS[0], *rows])
    return text.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(content, name="t.csv", **options):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return Collection.from_table(path, **OPTIONS | options)

    return read


def test_ids_stay_as_typed(read):
    assert edges(read(CLEAN))["12"][0] == ("default day=2024-02-12 item name=NA", 3)
    assert read(CLEAN).container_ids.tolist() == ["007", "12"]


SPELLINGS = {
    "bom": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2),
    "no last newline": CLEAN.rstrip(),
    "tabs": spelled("\t"),
    "all quoted": spelled(quoting=csv.QUOTE_ALL),
    "decimal commas": spelled(";", price=lambda p: p.replace(".", ",")),
    "thousands": spelled(price=lambda p: f"{float(p):,}"),
    "title": 'Sales, 2024\n\n"by\nhome"\n' + CLEAN,
    "separator line": "sep=;\n" + spelled(";"),
    "empty rows": CLEAN.replace("\n12", "\n\n  \n,,,\n12") + ",,,\n\n",
    "header": CLEAN.replace("home,item name", " HOME ,Item_Name"),
    "spaces": CLEAN.replace("007,", "007 ,  "),
    "trailing separator": CLEAN.replace("5\n", "5,\n"),
    "decomposed accent": CLEAN.replace("é", "e\u0301", 1),
    "day first": spelled(day="%d/%m/%Y"),
    "month first": spelled(day="%m/%d/%y 11:59 PM"),
    "dots": spelled(day="%d.%m.%Y"),
    "month names": spelled(day="%B %d, %Y"),
    "compact": spelled(day="%Y%m%d"),
    "zone": spelled(day="%Y-%m-%dT23:59:00-05:00"),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_other_spellings_give_the_clean_files_collection(read, name):
    assert snapshot(read(SPELLINGS[name])) == snapshot(read(CLEAN))


def test_gzip_and_named_encodings(read):
    expected = snapshot(read(CLEAN))
    assert snapshot(read(gzip.compress(CLEAN.encode()), "t.CSV.GZ")) == expected
    for encoding in ("cp1252", "utf-16", "utf-16-le"):
        assert snapshot(read(CLEAN.encode(encoding), encoding=encoding)) == expected
        with pytest.raises(ValueError, match="t.csv: the file is not utf-8 .* encoding="):
            read(CLEAN.encode(encoding))


HEADER = "home,item name,day,price\n"
GOOD_ROWS = "1,a,2024-01-01,1\n" * 5000


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "the file is empty"),
        (HEADER, "no row of data"),
        (CLEAN.replace("home", "house"), "unknown column 'home'; nearest names: 'house'"),
        (CLEAN + '9,"tea,2024-01-01,1\n9,jam,2024-01-01,1\n', "line 6: a quote is not closed"),
        (CLEAN + '9,tea,2024-01-01,"1\n9,jam,2024-01-01,1\n', "line 6: a quote is not closed"),
        (CLEAN + '"9,tea,2024-01-01,1\n9,jam,2024-01-01,1\n', "line 6: a quote is not closed"),
        (CLEAN + "9,tea,2024-01-01,1,5\n", "line 6: 5 cells under a header of 4"),
        (CLEAN + "9,tea,2024-01", "data row 5, column 'price': the cell is empty"),
        (CLEAN + "9,tea,2024-01-01,n/a\n", "data row 5, column 'price': 'n/a' is not a number"),
        (CLEAN + '9,tea,2024-01-01,"1,5"\n', "'1,5' is not a number with the decimal mark '.'"),
        (CLEAN + "9,tea,2024-02-30,1\n", "data row 5, column 'day': '2024-02-30' is not a date"),
        (CLEAN + "Total,,,1205.5\n", "data row 5: the last row seems to hold totals"),
        (HEADER + "9,tea,45123,1\n", "'45123' is not a date"),
        (HEADER + "9,tea,01/02/2024,1\n", "'01/02/2024' is ambiguous.*date_format='%d/%m/%Y'"),
        (HEADER + "9,tea,13/02/2024,1\n9,tea,02/13/2024,1\n", "data row 2, .* not a date"),
        (HEADER + '9,tea,2024-01-01,"1,500"\n', "'1,500' is ambiguous.*decimal="),
        (HEADER.replace(",", ";") + "9;tea;2024-01-01;1.500\n", "'1.500' is ambiguous"),
        ((HEADER + GOOD_ROWS + "1,é,2024-01-01,1\n").encode("cp1252"), "not utf-8"),
    ],
    ids=range(18),
)
def test_what_cannot_be_read_is_named(read, content, message):
    with pytest.raises(ValueError, match=f"t.csv.*{message}"):
        read(content)


@pytest.mark.parametrize("name", ["t.csv.gz", "t.parquet", "t.xlsx"])
def test_a_cut_file_is_refused(read, name):
    with pytest.raises(ValueError, match=name):
        read(gzip.compress((HEADER + GOOD_ROWS).encode())[:-20], name)


def test_options_or_the_earlier_table_settle_what_is_ambiguous(read):
    doubtful = "home;item name;day;price\n9;tea;01/02/2024;1,500\n"
    expected = {"9": [("default day=2024-01-29 item name=tea", 1.5)]}
    assert edges(read(doubtful, date_format="%d/%m/%Y", decimal=",")) == expected
    earlier = read(spelled(";", day="%d/%m/%Y", price=lambda p: p.replace(".", ",")))
    assert edges(read(doubtful, like=earlier)) == expected


def test_no_row_is_lost_or_doubled_where_a_long_file_turns_irregular(read, monkeypatch):
    monkeypatch.setattr(source, "CHUNK_ROWS", 2048)
    rows = "".join(
        f"{n % 7},a,2024-01-01,{n % 5}\n" + "\n" * (n % 999 == 0) for n in range(400_000)
    )
    data = read(HEADER + rows + "  \n7,a,2024-01-01,1\n")
    assert sum(weight for ((_, weight),) in edges(data).values()) == 800_001


def test_a_column_of_many_ids_is_coded_like_any_other(read, monkeypatch):
    items = ["é", " e\u0301", "", " ", *(f"item {n}" for n in range(2000))]
    rows = [f"{n * n % 1499},{items[n % 2004]},2024-01-01,1\n" for n in range(7000)]
    expected = read(HEADER + "".join(rows))
    monkeypatch.setattr(source, "CHUNK_ROWS", 2048)
    monkeypatch.setattr(columns, "_MANY_IDS", 10)
    data = read(HEADER + "".join(rows))
    assert snapshot(data) == snapshot(expected)
    assert data.empty_cells == {"item name": 8}


@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
def test_names_are_neither_patterns_nor_sql(tmp_path, monkeypatch, suffix):
    monkeypatch.chdir(tmp_path)
    odd = 'x"; DROP TABLE t; --'
    (tmp_path / "c=5").mkdir()
    for name, value in (("it's [1]*", "right"), ("it's 1", "wrong")):
        table = pd.DataFrame({"c": [1], odd: [value]})
        getattr(table, f"to_{suffix[1:]}")(f"c=5/{name}{suffix}", index=False)
    data = Collection.from_table(f"c=5/it's [1]*{suffix}", "c", [odd])
    assert edges(data) == {"1": [(f"default {odd}=right", 1)]}
    assert len(list(tmp_path.rglob("*"))) == 3


def test_a_partitioned_parquet_folder(tmp_path):
    table = pd.DataFrame({"c": [1, 2], "x": ["a", "b"], "year": [2023, 2024]})
    table.to_parquet(tmp_path / "t", partition_cols=["year"])
    data = Collection.from_table(table, "c", ["x", "year"])
    assert snapshot(Collection.from_table(tmp_path / "t", like=data)) == snapshot(data)


def test_excel_finds_the_sheet_and_the_header(read, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet("Sales")
    for row in (["Sales"], [], [None, *ROWS[0]]):
        sheet.append(row)
    for home, item, day, price in ROWS[1:]:
        home = home if home.startswith("0") else int(home)
        sheet.append([None, home, item, datetime.date.fromisoformat(day), float(price)])
    path = tmp_path / "t.xlsx"
    book.save(path)
    assert snapshot(Collection.from_table(path, **OPTIONS)) == snapshot(read(CLEAN))
    book.copy_worksheet(sheet)
    book.save(path)
    with pytest.raises(ValueError, match="all have the columns; pass sheet="):
        Collection.from_table(path, **OPTIONS)
    assert len(Collection.from_table(path, sheet="Sales", **OPTIONS)) == 2


MOMENTS = pd.to_datetime(["2024-03-31 00:00:00", None, "2024-03-31 23:30:00.25"], format="ISO8601")
COLUMNS = {
    "floats with gaps": pd.Series([7, None, 8]),
    "fractions": pd.Series([0.1, None, 1e-7]),
    "float32": pd.Series([0.1, None, 2], dtype="float32"),
    "large integers": pd.Series([2**63 - 1, None, 2**63 - 2], dtype="Int64"),
    "unsigned": pd.Series([2**64 - 1, None, 1], dtype="UInt64"),
    "booleans": pd.Series([True, None, False], dtype="boolean"),
    "text": pd.Series(["007", None, "NA"]),
    "versions": pd.Series(["1.1", None, "1.10"]),
    "categories": pd.Series(["b", None, "a"], dtype="category"),
    "moments": pd.Series(MOMENTS),
    "zoned": pd.Series(MOMENTS.tz_localize("Europe/Paris")),
    "dates": pd.Series([datetime.date(2024, 1, 5), None, datetime.date(1, 1, 1)]),
    "decimals": pd.Series([Decimal("12345678901234567890"), None, Decimal("7")]),
}


@pytest.mark.parametrize("name", COLUMNS)
def test_every_holder_of_a_table_gives_the_same_collection_and_ids(tmp_path, name):
    table = pd.DataFrame({"c": COLUMNS[name].bfill(), "x": COLUMNS[name], "y": 0})
    table.to_csv(tmp_path / "t.csv", index=False)
    table.to_parquet(tmp_path / "t.parquet")
    expected = Collection.from_table(table, "c", ["x", "y"])
    ids = table.c.drop_duplicates()
    assert expected.container_ids.tolist() == ids.tolist()
    assert expected.container_ids.dtype == ids.dtype
    polars = pl.from_pandas(table)
    for other in (pa.table(table), polars, polars.lazy(), *tmp_path.iterdir()):
        data = Collection.from_table(other, "c", ["x", "y"])
        assert snapshot(data) == snapshot(expected), other
        assert data.empty_cells == {"x": 1}
        if name not in ("float32", "dates"):
            assert data.container_ids.tolist() == ids.tolist(), other


@pytest.mark.parametrize("unit", ["us", "ns"])
def test_a_zone_decides_the_day_in_every_holder(tmp_path, unit):
    table = pd.DataFrame({"c": 1, "t": pd.DatetimeIndex(["2024-01-01 00:30"], tz="Asia/Tokyo")})
    table["t"] = table["t"].dt.as_unit(unit)
    table.to_parquet(tmp_path / "t.parquet")
    for other in (pa.table(table), pl.from_pandas(table), tmp_path / "t.parquet"):
        data = Collection.from_table(other, "c", ["t"], dates={"t": "day"})
        assert edges(data) == {"1": [("default t=2024-01-01", 1)]}


def test_the_earlier_table_decides_whether_text_is_a_number(tmp_path):
    (tmp_path / "t.csv").write_text("c,x\n1,7.0\n")
    for value, text in (("7.0", "7.0"), (7, "7")):
        earlier = Collection.from_table(pd.DataFrame({"c": [1], "x": [value]}), "c", ["x"])
        data = Collection.from_table(tmp_path / "t.csv", like=earlier)
        assert edges(data) == {"1": [(f"default x={text}", 1)]}


CELLS = st.text("ab,;\"\t\n' \\é猫", max_size=5).map(lambda text: f"<{text}>")


@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(st.lists(st.tuples(CELLS, CELLS, st.floats(0, 1e9)), min_size=1), st.sampled_from(",\t|"))
def test_a_frame_and_its_csv_agree(tmp_path_factory, rows, separator):
    table = pd.DataFrame(rows, columns=["c", "x", "w"])
    path = tmp_path_factory.mktemp("csv") / "t.csv"
    table.to_csv(path, sep=separator)
    expected, found = (Collection.from_table(t, "c", ["x"], weight="w") for t in (table, path))
    assert snapshot(found) == snapshot(expected)
    assert np.array_equal(found.container_ids, table.c.unique())


def test_tables_need_neither_pyarrow_nor_scipy(tmp_path):
    table = pd.DataFrame({"c": ["a", "b"], "x": pd.Series([1, None], dtype="Int64"), "y": "z"})
    table.to_parquet(tmp_path / "t.parquet")
    table.to_csv(tmp_path / "t.csv")
    script = """
import sys
sys.modules.update(pyarrow=None, scipy=None)
import pandas, polars, transartm
sys.modules.setdefault("pytz", None)  # which only pandas 2 brings
tables = ["t.parquet", "t.csv", pandas.read_csv("t.csv"), polars.read_parquet("t.parquet")]
data = transartm.Collection.from_table(tables, "c", ["x", "y"])
assert (len(data), data.num_edges, data.empty_cells) == (2, 2, {"x": 4})
assert transartm.Collection.from_counts([[1, 2]]).num_edges == 2
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
