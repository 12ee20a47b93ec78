"""Predict each container's labels, or any missing vertex, or a number.

DATA is read in the way that the model's own data was. Labels that it has play no part, unless
--use-labels is given. The result has the columns rank, vertex, name and probability. To suggest
new products, `transartm recommend` does better.
"""

from __future__ import annotations

import argparse

from transartm.cli import _input, _model, _output
from transartm.cli._messages import UsageError
from transartm.cli._values import ByName, add_threads, pair, whole_number

EXAMPLES = """\
  transartm fit posts.jsonl --labels label --classify label -o labels.model
  transartm predict labels.model new_posts.jsonl --modality label -o labels.csv
  transartm predict shop.model new_purchases.csv --modality product --given store=north -n 5"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _model.add_saved(parser)
    add = parser.add_argument
    add("--modality", help="what to predict")
    add("--type", help="its transaction type, where it has several")
    add("-n", "--top", type=whole_number(1), metavar="N", help="for each container (default: 1)")
    add("--given", type=pair(str), action=ByName, metavar="MODALITY=VERTEX",
        help="the rest of the transaction")  # fmt: skip
    add("--use-labels", action="store_true",
        help="let DATA's own vertices of that modality count, such as purchases")  # fmt: skip
    add("--regression", nargs="?", const="", metavar="NAME",
        help="predict instead the target of the model's Regression, or the named one")  # fmt: skip
    _output.add_output(parser)
    add_threads(parser)
    _input.add_data(parser)


def run(arguments: argparse.Namespace) -> None:
    is_regression = arguments.regression is not None
    of_vertices = ("modality", "type", "top", "given", "use_labels")
    if is_regression and any(getattr(arguments, name) for name in of_vertices):
        raise UsageError(
            "--regression cannot go with --modality, --type, -n, --given or --use-labels"
        )
    file_format = _output.choose_format(arguments, _input.inputs_of(arguments))
    model = _model.load(arguments)
    modalities = list(dict.fromkeys(modality for _, modality in model.blocks))
    if not is_regression and arguments.modality is None and len(modalities) > 1:
        raise UsageError(f"--modality must say what to predict: one of {', '.join(modalities)}")
    data = _input.read_data(arguments, like=model)
    if is_regression:
        table = model.predict_target(data, arguments.regression or None).to_frame()
    else:
        table = model.predict_top(
            data,
            arguments.top or 1,
            arguments.modality,
            arguments.type,
            given=arguments.given,
            use_labels=arguments.use_labels,
        )
    _output.write_result(arguments, _output.with_ids(table), file_format)
