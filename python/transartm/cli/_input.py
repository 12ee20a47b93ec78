"""The data that a command works on."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import Any

import transartm as ta
from transartm._tables.recipe import PERIODS, RECIPE_KEY, metadata_of
from transartm.cli._messages import UsageError, report
from transartm.cli._values import names, pair, whole_number

_TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".parquet", ".pq", ".parq", ".xlsx", ".xlsm", ".xls")
_FILE_OPTIONS = ("encoding", "separator", "decimal", "date_format", "sheet", "skip_incomplete")


def add_data(parser: argparse.ArgumentParser) -> None:
    """Add the files, and the options that say how they are spelled."""
    parser.add_argument(
        "data",
        nargs="+",
        type=Path,
        metavar="DATA",
        help="tables (CSV, TSV, Parquet, Excel), or one Vowpal Wabbit file, UCI docword file or "
        "folder of batches",
    )
    add = parser.add_argument_group("reading a table").add_argument
    add("--encoding", help="of CSV files (default: utf-8)")
    add("--separator", metavar="CHAR", help="of CSV files, where it is none of , ; | and tab")
    add("--decimal", choices=(".", ","), metavar="MARK", help=". or , where numbers are ambiguous")
    add("--date-format", metavar="FORMAT", help="such as %%d/%%m/%%Y, where dates are ambiguous")
    add("--sheet", help="of Excel files")
    add(
        "--skip-incomplete",
        action="store_const",
        const=True,
        help="leave out rows that lack a container, type or weight",
    )
    add(
        "--batches",
        type=Path,
        metavar="FOLDER",
        help="keep the batches in this folder, not in memory; it can be DATA next time",
    )
    add("--overwrite", action="store_true", help="replace the batches that are in that folder")


def add_columns(parser: argparse.ArgumentParser) -> None:
    """Add the options that say what a table's columns mean."""
    add = parser.add_argument_group("the columns of a table").add_argument
    add("--container", metavar="COLUMN", help="ids of the households, documents or the like")
    add("--columns", type=names, metavar="A,B", help="the columns that a transaction joins")
    add(
        "--transaction",
        type=pair(names),
        action="append",
        metavar="TYPE=A,B",
        help="the same for a named type; repeat it for several",
    )
    add("--type-column", metavar="COLUMN", help="each row's transaction type")
    add("--weight", metavar="COLUMN", help="how often each row counts")
    add("--group", metavar="COLUMN", help="rows that share its value form one transaction")
    add("--attributes", type=names, metavar="A,B", help="columns that describe the container")
    for option, read, form, meaning in (
        ("--modality", str, "COLUMN=NAME", "a modality that is not named after its column"),
        ("--date", str, "COLUMN=PERIOD", f"bucket dates by {', '.join(PERIODS)}"),
        ("--quantiles", whole_number(2), "COLUMN=N", "bucket numbers into N equally filled ranges"),
        ("--display-name", str, "COLUMN=NAMES", "show its ids by the names in the column NAMES"),
    ):
        add(option, type=pair(read), action="append", metavar=form, help=meaning)
    add("--names-from", type=Path, metavar="FILE", help="the table of NAMES, if it is not DATA")


def read_data(arguments: argparse.Namespace, like: ta.MasterModel | None = None) -> ta.Collection:
    """Read a table by the column options or, given `like`, as that model's table was read."""
    for path in arguments.data:
        path.stat()
    columns = _column_options(arguments) if like is None else {}
    options = {key: getattr(arguments, key) for key in _FILE_OPTIONS}
    options = {key: value for key, value in options.items() if value is not None}
    knows_table = like is not None and RECIPE_KEY in metadata_of(like).attributes
    target = {"folder": arguments.batches, "overwrite": arguments.overwrite}

    if columns or any(_is_table(path, knows_table) for path in arguments.data):
        if like is None and not {"container", "transactions"} <= set(columns):
            raise UsageError("a table needs --container, and --columns or --transaction")
        if like is not None and not knows_table:
            raise ValueError(f"{arguments.data[0]} is a table, but the model was not fitted on one")
        data = ta.Collection.from_table(arguments.data, like=like, **columns, **options, **target)
    elif options:
        raise UsageError(f"--{min(options).replace('_', '-')} applies only to tables")
    elif len(arguments.data) > 1:
        raise UsageError("only tables can be read from several files")
    else:
        data = ta.Collection.read(arguments.data[0], **target if arguments.batches else {})

    report(
        arguments, f"Read {len(data):,} containers with {data.num_edges:,} distinct transactions."
    )
    if data.empty_cells:
        counts = ", ".join(f"{count:,} in {name}" for name, count in data.empty_cells.items())
        report(arguments, f"Empty cells: {counts}.")
    if data.skipped_rows:
        report(arguments, f"Incomplete rows left out: {data.skipped_rows:,}.")
    return data


def _is_table(path: Path, expected: bool) -> bool:
    name = path.name.lower().removesuffix(".gz")
    if name.endswith(_TABLE_SUFFIXES):
        return True
    if path.is_dir():
        return next(path.rglob("*.parquet"), None) is not None
    return expected and ".vw" not in name and not name.startswith("docword")


def _column_options(arguments: argparse.Namespace) -> dict[str, Any]:
    if arguments.columns and arguments.transaction:
        raise UsageError("give --columns or --transaction, not both")
    if arguments.names_from and not arguments.display_name:
        raise UsageError("--names-from needs --display-name")
    display_names = {
        column: (arguments.names_from, shown) if arguments.names_from else shown
        for column, shown in by_name(arguments, "display_name").items()
    }
    options = {
        "container": arguments.container,
        "transactions": arguments.columns or by_name(arguments, "transaction"),
        "type_column": arguments.type_column,
        "weight": arguments.weight,
        "group": arguments.group,
        "attributes": arguments.attributes,
        "modalities": by_name(arguments, "modality"),
        "dates": by_name(arguments, "date"),
        "quantiles": by_name(arguments, "quantiles"),
        "display_names": display_names,
    }
    return {key: value for key, value in options.items() if value}


def by_name(arguments: argparse.Namespace, option: str) -> dict[str, Any]:
    """Return the values of a repeated NAME=VALUE option."""
    pairs = getattr(arguments, option) or []
    if len(dict(pairs)) < len(pairs):
        raise UsageError(f"--{option.replace('_', '-')} is given twice for one name")
    return dict(pairs)
