"""Fit models with different settings, list the trials and save the best.

A setting of --vary is num_topics, one weight such as transaction_weights.view, or a regularizer's
kind or name, such as decorrelate, for its strength. Its values are a list A,B,C or a range
LOW..HIGH, or LOW..HIGH:log. Ranges are searched on a grid that shrinks around the best so far.
With --levels there are also strength, sparsing and levels, as in levels=5/20,10/40.

Without --validation a fifth of DATA is held out, and the best settings are then fitted on all.
"""

from __future__ import annotations

import argparse
import itertools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import transartm as ta
from transartm.cli import _input, _model, _output, _parts, _ranking
from transartm.cli._messages import UsageError, report
from transartm.cli._values import ByName, add_threads, names, number, pair, whole_number
from transartm.tuning import Range
from transartm.tuning._space import varied

EXAMPLES = """\
  transartm tune posts --stop-words english --vary num_topics=2,3,10 -o best.model
  transartm tune posts -k 3 --regularizer 'Decorrelate(strength=0)' --vary decorrelate=0..0.1 \\
      --objective npmi --rounds 2 --trials trials.csv
  transartm tune train --validation test --objective ndcg@5 --target product \\
      --vary num_topics=2,3,6"""

_GRID = ("rounds", "points")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", type=Path, metavar="MODEL", help="the file to save the best model in")
    add("--trials", type=Path, metavar="FILE", help="write the trials there, not as text")
    add_threads(parser)
    add = parser.add_argument_group("the search").add_argument
    add("--vary", type=pair(_axis), action=ByName, required=True, metavar="SETTING=VALUES")
    add("--objective", type=_objective, metavar="MEASURE",
        help="perplexity (default), npmi, umass, diversity, a score as in --score, or a ranking "
        "metric such as ndcg@10 (default with --recommend) or recall@100")  # fmt: skip
    add("--validation", type=Path, metavar="DATA", help="what to measure it on")
    add("--rounds", type=whole_number(1), metavar="N", help="of the grid (default: 5)")
    add("--points", type=whole_number(2), metavar="N", help="of a range in a round (default: 5)")
    add("--optuna", type=whole_number(1), metavar="N", help="let Optuna choose N trials instead")
    add("--max-passes", type=whole_number(1), metavar="N", help="of each fit")
    _ranking.add_ranking(parser)
    _model.add_model(parser)
    _input.add_columns(parser)
    _input.add_data(parser)


def _axis(text: str) -> Range | list[float] | list[list[int]]:
    if "/" in text:
        return [_model.level_sizes(each.replace("/", ",")) for each in names(text)]
    if ".." not in text:
        return list(map(number, names(text)))
    low, _, high = text.removesuffix(":log").partition("..")
    try:
        return Range(number(low), number(high), log=text.endswith(":log"))
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _spelled(value: float | list[int]) -> str:
    return "/".join(map(str, value)) if isinstance(value, list) else f"{value:g}"


def _objective(text: str) -> Any:
    return text if text.islower() or "@" in text else _parts.from_call("scores", text)


def run(arguments: argparse.Namespace) -> None:
    search = {name: getattr(arguments, name) for name in _GRID if getattr(arguments, name)}
    if arguments.optuna:
        if search:
            raise UsageError("--rounds and --points cannot go with --optuna")
        search = {"method": "optuna", "num_trials": arguments.optuna}
    inputs = _input.inputs_of(arguments)
    if arguments.output:
        _output.check_writable(arguments.output, inputs)
    file_format = _output.format_of(arguments.trials, None, ("text", *_output.FORMATS), inputs)
    _model.check(arguments)
    if arguments.classify and "num_topics" in arguments.vary:
        raise UsageError("--classify makes its own topics, so num_topics cannot vary")
    for name, values in arguments.vary.items():
        if name != "levels" and isinstance(values, list) and isinstance(values[0], list):
            raise UsageError(f"--vary {name} takes plain numbers; only levels has a '/'")
    data = _input.read_data(arguments)
    validation = arguments.validation and _input.read_other(arguments, arguments.validation, data)
    options = _ranking.task_options(arguments)
    options["transaction_type"] = arguments.type or arguments.recommend_type

    result = ta.tune(
        _maker(arguments, data),
        data,
        arguments.vary,
        arguments.objective or ("ndcg@10" if arguments.recommend else "perplexity"),
        validation=validation,
        target=arguments.target or arguments.recommend,
        fit=_fitter(arguments),
        refit=arguments.output is not None,
        seed=arguments.seed,
        **options,
        **search,
    )
    best = ", ".join(f"{name}={_spelled(value)}" for name, value in result.settings.items())
    report(arguments, f"Best: {best}, which scores {_output.shown(result.score)}.")
    _model.save(result.model, arguments)
    trials = result.trials.reset_index()
    if "levels" in trials:
        trials["levels"] = trials["levels"].map(_spelled)
    _output.write_table(trials, arguments.trials, file_format)


def _maker(arguments: argparse.Namespace, data: ta.Collection) -> Callable[..., Any]:
    def make(**settings: Any) -> Any:
        if arguments.levels and not arguments.recommend:
            return varied(_model.make_topic_model(arguments, data), **settings)
        # Names and recipes depend on the number of topics, so they are made anew for each.
        count = settings.pop("num_topics", arguments.topics)
        own = argparse.Namespace(**vars(arguments) | {"topics": count})
        if arguments.recommend:
            return _model.make_recommender(own, **settings)
        return varied(_model.make_topic_model(own, data), **settings)

    return make


def _fitter(arguments: argparse.Namespace) -> Callable[[Any, ta.Collection], None]:
    numbers = itertools.count(1)

    def fit(model: Any, data: ta.Collection) -> None:
        report(arguments, f"Fit {next(numbers):,}...")
        _model.fit(model, data, arguments)

    return fit
