"""Fit a model, save it and print its topics.

A table of transactions needs --container, and --columns or --transaction. A table of texts needs
--text. The model remembers how its data was read, so that later commands need none of that.

With --levels the model is a hierarchy. With --recommend it is a recommender, and its settings
are printed instead.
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
  transartm fit posts --stop-words english --levels 2,4 -o posts.hierarchy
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
    _model.check(arguments)
    data = _input.read_data(arguments)
    model = (
        _model.make_recommender(arguments)
        if arguments.recommend
        else _model.make_topic_model(arguments, data)
    )
    start = time.monotonic()
    _model.fit(model, data, arguments)
    report(arguments, f"Fitted in {time.monotonic() - start:.1f} s.")
    _model.save(model, arguments)
    if isinstance(model, ta.Recommender):
        if not arguments.quiet:
            _output.write_facts(_model.chosen_settings(model), None, "text")
        return
    if isinstance(model, ta.Hierarchy):
        if not (arguments.quiet and arguments.output):
            topics.write_tree(model.tree(10), None)
        return
    scores = (f"{name} {_output.shown(x)}" for name, x in _model.last_scores(model).items())
    report(arguments, f"Scores: {', '.join(scores)}.")
    if not (arguments.quiet and arguments.output):
        with _output.open_text(None) as file:
            file.write(topics.as_text(topics.top_vertices(model), model))
