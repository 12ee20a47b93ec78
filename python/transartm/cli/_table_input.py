"""Transactions from tables."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import Any

import transartm as ta
from transartm._tables.recipe import PERIODS
from transartm.cli._messages import UsageError
from transartm.cli._values import ByName, names, number, pair, whole_number

# The options, by the names of `from_table` where it has them.
COLUMN_OPTIONS = (
    *("container", "columns", "transactions", "type_column", "weight", "group", "attributes"),
    *("modalities", "dates", "quantiles", "display_names", "names_from"),
)
FILE_OPTIONS = ("separator", "sheet")
SPELLING_OPTIONS = ("decimal", "date_format", "skip_incomplete")


def add_spelling(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading a table").add_argument
    add("--separator", metavar="CHAR", help="of CSV files, where it is none of , ; | and tab")
    add("--decimal", choices=(".", ","), metavar="MARK", help=". or , where numbers are ambiguous")
    add("--date-format", metavar="FORMAT", help="such as %%d/%%m/%%Y, where dates are ambiguous")
    add("--sheet", help="of Excel files")
    add("--skip-incomplete", action="store_const", const=True,
        help="leave out rows that lack a container, type or weight")  # fmt: skip


def add_columns(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the columns of a table of transactions").add_argument
    add("--container", metavar="COLUMN", help="ids of the households, users or the like")
    add("--columns", type=names, metavar="A,B", help="the columns that a transaction joins")
    add("--transaction", dest="transactions", type=pair(names), action=ByName, metavar="TYPE=A,B",
        help="the same for a named type; repeat it for several")  # fmt: skip
    add("--type-column", metavar="COLUMN", help="each row's transaction type")
    add("--weight", metavar="COLUMN", help="how often each row counts")
    add("--group", metavar="COLUMN", help="rows that share its value form one transaction")
    add("--attributes", type=names, metavar="A,B", help="columns that describe the container")
    for option, dest, read, form, meaning in (
        ("modality", "modalities", str, "NAME", "a modality that is not named after its column"),
        ("date", "dates", str, "PERIOD", f"bucket dates by {', '.join(PERIODS)}"),
        ("quantiles", "quantiles", _ranges, "N", "bucket numbers into N ranges, or at edges X,Y"),
        ("display-name", "display_names", str, "NAMES", "show its ids by the column NAMES"),
    ):
        add(f"--{option}", dest=dest, type=pair(read), action=ByName, metavar=f"COLUMN={form}",
            help=meaning)  # fmt: skip
    add("--names-from", type=Path, metavar="FILE", help="the table of NAMES, if it is not DATA")


def _ranges(text: str) -> int | list[float]:
    return whole_number(2)(text) if text.isdecimal() else list(map(number, names(text)))


def read(paths: list[Path], options: dict[str, Any], like: Any) -> ta.Collection:
    """`options` holds those that were given, and the target folder."""
    options = dict(options)
    if "columns" in options:
        if "transactions" in options:
            raise UsageError("give --columns or --transaction, not both")
        options["transactions"] = options.pop("columns")
    if lookup := options.pop("names_from", None):
        if "display_names" not in options:
            raise UsageError("--names-from needs --display-name")
        shown = options["display_names"]
        options["display_names"] = {column: (lookup, shown[column]) for column in shown}
    if like is None and not {"container", "transactions"} <= set(options):
        raise UsageError(
            "a table needs --container, and --columns or --transaction; a table of texts needs "
            "--text"
        )
    return ta.Collection.from_table(paths, like=like, **options)
