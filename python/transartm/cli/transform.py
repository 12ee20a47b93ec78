"""Write each container's topic shares.

A table is read in the way that the model's own table was. The result has a row for each
container, in input order, and a column for each topic.
"""

from __future__ import annotations

import argparse
from pathlib import Path

import transartm as ta
from transartm.cli import _input, _output
from transartm.cli._messages import report
from transartm.cli._values import whole_number

EXAMPLES = """\
  transartm transform sales.model new_sales.csv -o profiles.csv
  transartm transform corpus.model new.vw --format json"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL", help="a file from transartm fit")
    _input.add_data(parser)
    _output.add_output(parser)
    parser.add_argument(
        "--threads", type=whole_number(1), metavar="N", help="default: one for each core"
    )


def run(arguments: argparse.Namespace) -> None:
    file_format = _output.choose_format(arguments, [arguments.model, *arguments.data])
    model = ta.load(arguments.model)
    model.num_threads = arguments.threads
    shares = model.transform(_input.read_data(arguments, like=model))
    id_column = shares.index.name or "container"
    while id_column in shares.columns:
        id_column = f"{id_column}_id"
    _output.write_table(shares.reset_index(names=str(id_column)), arguments.output, file_format)
    if arguments.output:
        report(arguments, f"Wrote {len(shares):,} rows to {arguments.output}.")
