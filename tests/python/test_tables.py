"""What the options of from_table mean."""

import json
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from table_edges import edges, snapshot
from transartm import Collection
from transartm._tables import columns, row_store, source

from_table = Collection.from_table


def frame(header, *rows):
    return pd.DataFrame(rows, columns=header.split())


SALES = frame(
    "home item shop n",
    ("b", "tea", "north", 1),
    ("a", "jam", "south", 2),
    ("b", "jam", None, 3),
    ("b", "tea", "north", 4),
)


def test_equal_rows_add_up_and_containers_keep_their_order():
    data = from_table(SALES, "home", {"buy": ["item", "shop"]}, weight="n")
    assert list(edges(data).items()) == [
        ("b", [("buy item=tea shop=north", 5), ("buy item=jam", 3)]),
        ("a", [("buy item=jam shop=south", 2)]),
    ]
    assert data.empty_cells == {"shop": 1}
    assert data.container_ids.name == "home"


def test_keep_order_leaves_rows_unmerged():
    data = from_table(SALES, "home", ["item"], keep_order=True)
    assert [edge for edge, _ in edges(data)["b"]] == [
        f"default item={x}" for x in ("tea", "jam", "tea")
    ]


def test_modalities_keep_the_order_given():
    assert from_table(SALES[2:], "home", ["shop", "item"]).modalities == ["shop", "item"]


def test_columns_can_share_a_modality():
    payments = frame("day payer payee", (1, 5, "6"), (1, 6, "5"), (1, 5, "5"))
    data = from_table(payments, "day", ["payer", "payee"], modalities=dict(payer="f", payee="f"))
    assert edges(data) == {"1": [("default f=5 f=6", 2), ("default f=5 f=5", 1)]}


def test_column_sets_give_a_transaction_of_each_type():
    data = from_table(SALES[:2], "home", {"buy": ["item"], "visit": "shop"}, weight={"buy": "n"})
    assert edges(data)["a"] == [("buy item=jam", 2), ("visit shop=south", 1)]


EVENTS = frame(
    "user event item shop n",
    (1, "view", "tea", None, None),
    (1, "buy", "tea", "north", 3),
    (2, "view", "jam", "south", None),
)


def test_a_type_column_picks_each_rows_columns_and_weight():
    types = {"buy": ["item", "shop"], "view": ["item"]}
    data = from_table(EVENTS, "user", types, type_column="event", weight={"buy": "n"})
    assert edges(data) == {
        "1": [("view item=tea", 1), ("buy item=tea shop=north", 3)],
        "2": [("view item=jam", 1)],
    }
    assert data.empty_cells == {}


def test_a_type_column_may_bring_its_own_types():
    assert from_table(EVENTS, "user", ["item"], type_column="event").transaction_types == [
        "view",
        "buy",
    ]
    with pytest.raises(ValueError, match="data row 1, column 'event': unknown .* 'view'"):
        from_table(EVENTS, "user", {"buy": ["item"]}, type_column="event")
    with pytest.raises(ValueError, match="weight: unknown transaction type 'by'"):
        from_table(EVENTS, "user", ["item"], type_column="event", weight={"by": "n"})
    many = pd.DataFrame({"user": 1, "event": range(1001), "item": 1})
    with pytest.raises(ValueError, match="at most 1,000"):
        from_table(many, "user", ["item"], type_column="event")


def test_several_tables_share_containers_and_bring_attributes(tmp_path):
    (tmp_path / "views.csv").write_text("who,item\n2.0,jam\n3.0,tea\n")
    tables = {
        "buy": frame("user item", (1, "tea"), (2, "tea")),
        "view": tmp_path / "views.csv",
        "people": frame("user age", (2, "old"), (2, "old"), (4, "young")),
    }
    data = from_table(
        tables,
        container={"buy": "user", "view": "who", "people": "user"},
        transactions={"buy": ["item"], "view": ["item"]},
        attributes=["age"],
    )
    assert edges(data) == {
        "1": [("buy item=tea", 1)],
        "2": [("buy item=tea", 1), ("view item=jam", 1), ("attribute age=old", 1)],
        "3": [("view item=tea", 1)],
        "4": [("attribute age=young", 1)],
    }
    assert data.container_ids.tolist() == [1, 2, 3, 4]
    assert data.transaction_types == ["buy", "view", "attribute"]
    only_purchases = from_table({"buy": frame("user item", (9, "jam"))}, like=data)
    assert edges(only_purchases) == {"9": [("buy item=jam", 1)]}


def test_a_list_of_tables_reads_as_one():
    whole = from_table(SALES, "home", ["item", "shop"])
    assert snapshot(from_table([SALES[:1], SALES[:0], SALES[1:]], like=whole)) == snapshot(whole)


def test_a_group_is_one_transaction():
    lines = frame(
        "home basket item shop n",
        ("a", 1, "tea", "north", 2),
        ("a", 2, "jam", "south", 1),
        ("a", 1, "tea", "north", 2),
        ("b", 1, "jam", "north", 1),
        ("a", None, "egg", "north", 1),
        ("a", 1, "jam", "north", 2),
    )
    data = from_table(lines, "home", ["item", "shop"], group="basket", weight="n")
    assert edges(data)["a"] == [
        ("default item=jam item=tea item=tea shop=north", 2),
        ("default item=jam shop=south", 1),
        ("default item=egg shop=north", 1),
    ]
    with pytest.raises(ValueError, match="container 'a'.* one weight"):
        from_table(lines.assign(n=range(1, 7)), like=data)


@pytest.mark.parametrize(
    ("period", "starts"),
    [
        ("day", ["1969-12-31", "2024-05-19"]),
        ("week", ["1969-12-29", "2024-05-13"]),
        ("month", ["1969-12-01", "2024-05-01"]),
        ("quarter", ["1969-10-01", "2024-04-01"]),
        ("year", ["1969-01-01", "2024-01-01"]),
    ],
)
def test_dates_fall_in_periods_of_the_local_calendar(period, starts):
    moments = pd.to_datetime(["1969-12-31 23:30", None, "2024-05-19 23:30"])
    local = moments.tz_localize("America/New_York")
    for when in (moments, local, local.astype(str).where(local.notna()), moments.date):
        table = pd.DataFrame({"c": 1, "when": when, "x": 0})
        data = from_table(table, "c", ["when", "x"], dates={"when": period})
        assert data._core.vocabulary.names(0).tolist() == starts
        assert data.empty_cells == {"when": 1}


def test_quantile_edges_are_remembered():
    prices = pd.DataFrame({"c": 1, "price": [1, 2, 3, 4.5, 5, 6, 7, 8]})
    data = from_table(prices, "c", ["price"], quantiles={"price": 4})
    ranges = ["(-inf, 2]", "(2, 4.5]", "(4.5, 6]", "(6, inf]"]
    assert edges(data)["1"] == [(f"default price={text}", 2) for text in ranges]
    later = from_table(pd.DataFrame({"c": 1, "price": [100, 200]}), like=data)
    assert edges(later)["1"] == [("default price=(6, inf]", 2)]


def test_tied_quantiles_still_separate_what_differs():
    table = pd.DataFrame({"c": 1, "x": [0] + [1] * 9})
    assert from_table(table, "c", ["x"], quantiles={"x": 3}).num_edges == 2


def test_quantiles_of_a_long_column_come_from_an_even_sample(monkeypatch):
    monkeypatch.setattr(columns, "_MAX_SAMPLE", 300)
    monkeypatch.setattr(source, "CHUNK_ROWS", 333)
    data = from_table(pd.DataFrame({"c": 1, "x": range(10_000)}), "c", ["x"], quantiles={"x": 4})
    assert [weight for _, weight in edges(data)["1"]] == pytest.approx([2500] * 4, abs=130)


def test_display_names_from_a_column_a_mapping_or_a_lookup_table(tmp_path):
    table = frame("c item label", (1, 7, None), (1, 7, "Tea"), (1, 8, "Jam"), (1, 9, None))
    (tmp_path / "items.csv").write_text("Item;Title\n7.0;Tea\n8;Jam\nx;Unsold\n")
    names = {7: "Tea", 8: "Jam", 10: "Unsold"}
    for given in ("label", names, pd.Series(names), (tmp_path / "items.csv", "title")):
        data = from_table(table, "c", ["item"], display_names={"item": given})
        assert data.display_names("item").to_dict() == {7: "Tea", 8: "Jam"}
        assert str(tmp_path) not in json.dumps(data._core.metadata.attributes)
    with pytest.raises(ValueError, match="no id of the column 'item' is given a name"):
        from_table(table, "c", ["item"], display_names={"item": {"a": "b"}})


@pytest.mark.parametrize("column", ["home", "n"])
def test_an_incomplete_row_is_refused_or_counted(column):
    table = SALES.assign(**{column: SALES[column].where(SALES.index != 1)})
    with pytest.raises(ValueError, match=f"data row 2, column '{column}'.*skip_incomplete"):
        from_table(table, "home", ["item"], weight="n")
    data = from_table(table, "home", ["item"], weight="n", skip_incomplete=True)
    assert not edges(data).get("a") and data.num_edges == 2 and data.skipped_rows == 1


def test_a_container_without_vertices_stays_and_is_reported():
    with pytest.warns(UserWarning, match=r"no vertex: 1; .* data row 1 \('Total'\)"):
        data = from_table(frame("c x", ("Total", " "), ("a", "tea")), "c", ["x"])
    assert edges(data) == {"Total": [], "a": [("default x=tea", 1)]}


@pytest.mark.parametrize("weight", [-1, np.inf, 1e14, "many"])
def test_a_bad_weight_is_refused_with_its_row(weight):
    with pytest.raises(ValueError, match="data row 2, column 'n'"):
        from_table(frame("c x n", (1, 1, 1), (1, 2, weight)), "c", ["x"], weight="n")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (dict(container="hone"), "unknown column 'hone'; nearest names: 'home'"),
        (dict(attributes=["shpo"]), "unknown column 'shpo'; nearest names: 'shop'"),
        (dict(display_names={"item": "shpo"}), "unknown column 'shpo'"),
        (dict(display_names={"itme": "shop"}), "display_names: unknown column 'itme'"),
        (dict(modalities={"itme": "x"}), "modalities: unknown column 'itme'"),
        (dict(weight={"by": "n"}), "weight: unknown transaction type 'by'"),
        (dict(dates={"item": "weak"}), "unknown period 'weak'; nearest names: 'week'"),
        (dict(dates={"item": "week"}), "data row 1, column 'item': 'tea' is not a date"),
        (dict(quantiles={"item": 1}), "quantiles: 'item' needs"),
        (dict(transactions={"buy": []}), "must name distinct columns"),
        (dict(batch_edges=-1), "batch_edges"),
        (dict(table=SALES[:0]), "no row of data"),
        (dict(table=SALES.assign(item=[[1]] * 4)), "column 'item': the cells hold lists"),
        (dict(table=SALES.rename(columns={"shop": "item"})), "2 columns are called 'item'"),
        (dict(table={"buy": SALES, "bye": SALES}), "unknown transaction type 'bye'"),
        (dict(like=Collection.from_counts([[1]])), "not made from a table"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        from_table(**dict(table=SALES, container="home", transactions={"buy": ["item"]}) | options)


def test_an_index_level_serves_as_a_column():
    data = from_table(SALES, "home", ["item"])
    assert snapshot(from_table(SALES.set_index("home"), like=data)) == snapshot(data)


def random_table(rows):
    random = np.random.default_rng(0)
    sizes = {"c": 300, "x": 6, "y": 3, "g": 4, "a": 2}
    table = pd.DataFrame({name: random.integers(size, size=rows) for name, size in sizes.items()})
    return table.assign(w=table.g + 0.5, p=random.random(rows).round(3))


def test_agrees_with_a_group_by():
    table = random_table(5000)
    found = edges(from_table(table, "c", ["x", "y"], weight="w", batch_edges=100))
    assert list(found) == [str(c) for c in table.c.unique()]
    sums = table.groupby(["c", "x", "y"]).w.sum()
    assert Counter((c, *edge) for c in found for edge in found[c]) == Counter(
        (str(c), f"default x={x} y={y}", w) for (c, x, y), w in sums.items()
    )


@pytest.mark.parametrize("extra", [{}, {"keep_order": True}, {"group": "g"}])
def test_a_table_that_waits_on_disk_gives_the_same_collection(tmp_path, monkeypatch, extra):
    table = random_table(9000)
    table.to_csv(tmp_path / "t.csv", index=False)
    options = dict(weight="w", attributes=["a"], quantiles={"p": 3}, batch_edges=999, **extra)
    expected = snapshot(from_table(table, "c", ["x", "p"], **options))
    monkeypatch.setattr(source, "CHUNK_ROWS", 2048)
    monkeypatch.setattr(row_store, "MEMORY_ROWS", 2500)
    data = from_table(tmp_path / "t.csv", "c", ["x", "p"], folder=tmp_path / "out", **options)
    assert snapshot(data) == expected and not data._core.in_memory
    assert snapshot(from_table(table, "c", ["x", "p"], **options)) == expected
    assert table.equals(random_table(9000))


def test_a_failed_import_leaves_the_folder_as_it_was(tmp_path):
    folder = tmp_path / "out"
    with pytest.raises(ValueError):
        from_table(SALES.assign(n=-1), "home", ["item"], weight="n", folder=folder)
    assert not list(tmp_path.iterdir())
    before = edges(from_table(SALES, "home", ["item"], folder=folder))
    with pytest.raises(FileExistsError):
        from_table(SALES, "home", ["shop"], folder=folder)
    with pytest.raises(ValueError):
        from_table(SALES, "home", ["item"], weight="shop", folder=folder, overwrite=True)
    assert edges(Collection.read(folder)) == before
