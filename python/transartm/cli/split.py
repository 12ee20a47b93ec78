"""Cut data into a training part and a held-out part.

Both are folders of batches, and remember how the data was read. By default a fifth of the
containers is held out, which suits the scores of a topic model. To judge recommendations, hold
out transactions: at random, the last ones, or those after some time.
"""

from __future__ import annotations

import argparse
from pathlib import Path

from transartm._output import Output
from transartm.cli import _input, _output
from transartm.cli._messages import UsageError, report
from transartm.cli._values import ByName, add_threads, names, number, pair, whole_number

EXAMPLES = """\
  transartm split posts --stop-words english --train posts_train --test posts_test
  transartm split purchases.csv --container household --columns product,store,week \\
      --after week=9 --train train --test test"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--train", type=Path, required=True, metavar="FOLDER", help="where the training part goes")
    add("--test", type=Path, required=True, metavar="FOLDER", help="where the held-out part goes")
    _input.add_overwrite(parser)
    add_threads(parser)
    add = parser.add_argument_group("what to hold out").add_argument
    add("--share", type=float, metavar="X", help="default: 0.2")
    add("--by", choices=("containers", "counts", "transactions"), help="default: containers")
    add("--together", type=names, metavar="A,B",
        help="with --by transactions: those that agree in these stay in one part")  # fmt: skip
    add("--last", type=whole_number(1), metavar="N", help="each container's last N transactions")
    add("--after", type=pair(_moment), action=ByName, metavar="MODALITY=X",
        help="the transactions after this number or date")  # fmt: skip
    add("--only", type=names, metavar="A,B", help="only transactions that have these modalities")
    add("--seed", type=whole_number(0), default=0, metavar="N", help="default: 0")
    _input.add_data(parser, batches=False)
    _input.add_columns(parser)


def _moment(text: str) -> float | str:
    try:
        return number(text)
    except argparse.ArgumentTypeError:
        return text


def run(arguments: argparse.Namespace) -> None:
    folders = arguments.train, arguments.test
    ways = arguments.last, arguments.after, arguments.share or arguments.by
    if sum(way is not None for way in ways) > 1:
        raise UsageError("give either --last, or --after, or --share and --by")
    for folder in folders:
        _output.check_not_input(folder, arguments.data)
        Output(folder, arguments.overwrite, None).target().check()
    if arguments.last and not _input.is_batches(arguments.data[0]):
        arguments.keep_order = True
    with _input.on_disk(arguments, Output(arguments.train, arguments.overwrite, None)) as data:
        parts = data.split(
            arguments.share,
            by=arguments.by,
            last=arguments.last,
            after=arguments.after,
            together=arguments.together,
            seed=arguments.seed,
            modalities=arguments.only,
            folders=folders,
            overwrite=arguments.overwrite,
        )
    for folder, part in zip(folders, parts, strict=True):
        report(arguments, f"Wrote {_input.size_of(part)} to {folder}.")
