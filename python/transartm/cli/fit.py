"""Fit a model, save it and print its topics.

A table of transactions needs --container, and --columns or --transaction. A table of texts needs
--text. The model remembers how its data was read, so that later commands need none of that.
"""

from __future__ import annotations

import argparse
import time
from pathlib import Path

import transartm as ta
from transartm.cli import _input, _model, _output, topics
from transartm.cli._messages import report
from transartm.cli._values import add_threads, whole_number

EXAMPLES = """\
  transartm fit purchases.csv --container household --columns product,store -k 20 -o shop.model
  transartm fit events.parquet --container user --type-column event \\
      --transaction buy=item,time --transaction view=item --date time=week \\
      --transaction-weight buy=5 -o events.model
  transartm fit posts --stop-words english --min-df 5 -k 20 -o posts.model
  transartm fit corpus.vw -k 20 --regularizer 'Decorrelate(strength=0.03, modalities="word")' \\
      --score Npmi -o corpus.model"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", type=Path, metavar="MODEL", help="the file to save the model in")
    add("--max-passes", type=whole_number(1), metavar="N", help="stop by then at the latest")
    add("--checkpoint", type=Path, metavar="FILE", help="save progress there, and resume from it")
    add_threads(parser)
    _model.add_model(parser)
    _input.add_columns(parser)
    _input.add_data(parser)


def run(arguments: argparse.Namespace) -> None:
    for path in filter(None, [arguments.output, arguments.checkpoint]):
        _output.check_writable(path, _input.inputs_of(arguments))
    settings = _model.settings_of(arguments)
    ta.MasterModel(**settings)  # refuses bad settings before the long read
    data = _input.read_data(arguments)
    model = ta.MasterModel(**_model.with_labels(settings, arguments, data))
    start = time.monotonic()
    model.fit(data, max_passes=arguments.max_passes, checkpoint=arguments.checkpoint)
    report(arguments, f"Fitted {model.num_topics:,} topics in {time.monotonic() - start:.1f} s.")
    scores = _model.last_scores(model)
    report(
        arguments,
        f"Scores: {', '.join(f'{name} {_output.shown(scores[name])}' for name in scores)}.",
    )
    if arguments.output:
        model.save(arguments.output)
        report(arguments, f"Saved the model in {arguments.output}.")
    else:
        report(arguments, "The model is not saved; --output names a file for it.")
    if not (arguments.quiet and arguments.output):
        with _output.open_text(None) as file:
            file.write(topics.as_text(topics.top_vertices(model), model))
