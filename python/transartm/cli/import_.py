"""Read data once, into a folder of batches.

The folder can be the DATA of any other command. It opens at once, and streams from disk, so it may
be larger than memory. An output that ends in .vw or .vw.gz is a Vowpal Wabbit file instead.
"""

from __future__ import annotations

import argparse
from pathlib import Path

from transartm._replacing import scratch_folder
from transartm.cli import _input, _output
from transartm.cli._messages import report
from transartm.cli._values import add_threads

EXAMPLES = """\
  transartm import purchases.csv --container household --columns product,store -o shop
  transartm import posts --labels folder --stop-words english --min-df 5 -o post_batches
  transartm import posts.csv --text text --labels label -o posts.vw"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER")
    _input.add_overwrite(parser)
    _input.add_data(parser, batches=False)
    _input.add_columns(parser)
    add_threads(parser)


def run(arguments: argparse.Namespace) -> None:
    path = arguments.output
    if path.name.lower().removesuffix(".gz").endswith(".vw"):
        _output.check_writable(path, _input.inputs_of(arguments))
        with scratch_folder(path) as scratch:
            arguments.batches = scratch
            _input.read_data(arguments).to_vowpal_wabbit(path)
        report(arguments, f"Wrote {path}.")
    else:
        _output.check_not_input(path, _input.inputs_of(arguments))
        arguments.batches = path
        data = _input.read_data(arguments)
        report(arguments, f"Wrote the batches to {path}: {data.num_batches:,} in all.")
