"""Write each container's topic shares.

DATA is read in the way that the model's own data was. The result has a row for each container, in
input order, and a column for each topic. With -n it has the columns rank, topic and share.
"""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from transartm.cli import _input, _model, _output
from transartm.cli._values import add_threads, whole_number

if TYPE_CHECKING:
    import pandas as pd

EXAMPLES = """\
  transartm transform shop.model new_purchases.csv -o profiles.csv
  transartm transform posts.model new_posts.jsonl -n 1 --format json"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _model.add_saved(parser)
    parser.add_argument(
        "-n", "--top", type=whole_number(1), metavar="N", help="list only the N largest topics"
    )
    _output.add_output(parser)
    add_threads(parser)
    _input.add_data(parser)


def run(arguments: argparse.Namespace) -> None:
    file_format = _output.choose_format(arguments, _input.inputs_of(arguments))
    model = _model.load(arguments)
    shares = model.transform(_input.read_data(arguments, like=model))
    table = _largest(shares, arguments.top) if arguments.top else shares
    _output.write_result(arguments, _output.with_ids(table), file_format)


def _largest(shares: pd.DataFrame, count: int) -> pd.DataFrame:
    import numpy as np
    import pandas as pd

    values = shares.to_numpy()
    order = np.argsort(-values, axis=1, kind="stable")[:, :count]
    rows, ranks = np.nonzero(np.take_along_axis(values, order, axis=1))
    topics = order[rows, ranks]
    columns = {"rank": ranks + 1, "topic": shares.columns[topics], "share": values[rows, topics]}
    return pd.DataFrame(columns, index=shares.index[rows])
