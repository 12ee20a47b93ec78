"""Write an HTML page that shows the topics and works offline.

MODEL may also be a saved hierarchy. With DATA, which is read in the way that the model's own data
was, the page also holds typical containers and transactions, and the ids of containers.
"""

from __future__ import annotations

import argparse
from pathlib import Path

from transartm.cli import _input, _model, _output
from transartm.cli._messages import UsageError, report
from transartm.cli._values import add_threads
from transartm.hierarchy import levels_of

EXAMPLES = """\
  transartm report shop.model purchases.csv -o topics.html
  transartm report shop.model --title "Shopping habits" --relevance 0.3 -o habits.html"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _model.add_saved(parser)
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="FILE", help="such as topics.html")
    add("--title", metavar="TEXT")
    add("--modality", help="whose vertices label the topics (default: the first large one)")
    add("--type", help="the transaction type of those vertices")
    add("--relevance", type=float, metavar="X",
        help="from 0 (lift) to 1 (probability); default: one that tells topics apart")  # fmt: skip
    add("--time", metavar="MODALITY", help="of the trends (default: one that holds dates)")
    add("--rename", type=Path, metavar="FILE", help="the topic names that a page has saved")
    add("--save-model", type=Path, metavar="FILE", help="also write the model with those names")
    add_threads(parser)
    _input.add_data(parser, required=False)


def run(arguments: argparse.Namespace) -> None:
    others = [*arguments.data, *filter(None, [arguments.rename])]
    _output.check_writable(arguments.output, [*_input.inputs_of(arguments), *others])
    if arguments.save_model:
        if not arguments.rename:
            raise UsageError("--save-model needs --rename")
        if arguments.level is not None:
            raise UsageError("--save-model cannot go with --level, as it would drop the others")
        if arguments.save_model.resolve() == arguments.output.resolve():
            raise UsageError("--save-model and --output must be different files")
        _output.check_writable(arguments.save_model, others)

    subject = _model.load_topics(arguments)
    if arguments.rename:
        subject.rename_topics(arguments.rename)
    levels = levels_of(subject)
    saved_threads = [level.num_threads for level in levels]
    for level in levels:
        level.num_threads = arguments.threads
    subject.report(
        arguments.output,
        _input.read_data(arguments, like=levels[0]) if arguments.data else None,
        title=arguments.title,
        modality=arguments.modality,
        transaction_type=arguments.type,
        relevance=arguments.relevance,
        time=arguments.time,
    )
    report(arguments, f"Wrote {arguments.output}.")
    if arguments.save_model:
        for level, threads in zip(levels, saved_threads, strict=True):
            level.num_threads = threads
        subject.save(arguments.save_model)
        report(arguments, f"Wrote {arguments.save_model}.")
