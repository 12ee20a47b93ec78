"""Fit a model, save it and print its topics.

A table needs --container, and --columns or --transaction. The model remembers how the table was
read, so that `transartm transform` needs none of them.
"""

from __future__ import annotations

import argparse
import time
from pathlib import Path

import transartm as ta
from transartm.cli import _input, _output, topics
from transartm.cli._messages import report
from transartm.cli._values import pair, whole_number

EXAMPLES = """\
  transartm fit sales.csv --container household --columns product,store -k 20 -o sales.model
  transartm fit events.parquet --container user --type-column event \\
      --transaction buy=item,time --transaction view=item --date time=week \\
      --transaction-weight buy=5 -o events.model
  transartm fit corpus.vw -k 100 -o corpus.model"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", type=Path, metavar="MODEL", help="the file to save the model in")
    _input.add_columns(parser)
    _input.add_data(parser)
    add = parser.add_argument_group("the model").add_argument
    add("-k", "--topics", "--num-topics", type=whole_number(1), default=50, metavar="N",
        help="the number of topics (default: 50)")  # fmt: skip
    add("--seed", type=whole_number(0), default=0, metavar="N", help="default: 0")
    add("--threads", type=whole_number(1), metavar="N", help="default: one for each core")
    add("--max-passes", type=whole_number(1), metavar="N", help="stop by then at the latest")
    add("--checkpoint", type=Path, metavar="FILE", help="save progress there, and resume from it")
    for option, what in (("--transaction-weight", "TYPE"), ("--modality-weight", "MODALITY")):
        add(option, type=pair(float), action="append", metavar=f"{what}=X", help="default: 1")
    add("--shared-phi", action="store_true", help="one distribution for a modality in all types")


def run(arguments: argparse.Namespace) -> None:
    inputs = [*arguments.data, *filter(None, [arguments.names_from])]
    for path in filter(None, [arguments.output, arguments.checkpoint]):
        _output.check_writable(path, inputs)
    model = ta.MasterModel(
        num_topics=arguments.topics,
        seed=arguments.seed,
        num_threads=arguments.threads,
        transaction_weights=_input.by_name(arguments, "transaction_weight") or None,
        modality_weights=_input.by_name(arguments, "modality_weight") or None,
        shared_phi=arguments.shared_phi,
    )
    data = _input.read_data(arguments)
    start = time.monotonic()
    model.fit(data, max_passes=arguments.max_passes, checkpoint=arguments.checkpoint)
    report(arguments, f"Fitted {arguments.topics:,} topics in {time.monotonic() - start:.1f} s.")
    if arguments.output:
        model.save(arguments.output)
        report(arguments, f"Saved the model in {arguments.output}.")
    else:
        report(arguments, "The model is not saved; --output names a file for it.")
    if not (arguments.quiet and arguments.output):
        with _output.open_text(None) as file:
            file.write(topics.as_text(topics.top_vertices(model), model))
