"""Score a model on held-out data.

For a topic model this gives perplexity, coherence, diversity and the model's own scores. The
topic shares for perplexity come from half of each container, and the other half is scored.

With --train it instead judges recommendations, by precision, recall, F and NDCG beside those of
popularity. `transartm split` makes the two parts.
"""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

import transartm as ta
from transartm.cli import _input, _model, _output, _parts, _ranking
from transartm.cli._messages import UsageError, report
from transartm.cli._values import add_threads, names, whole_number

if TYPE_CHECKING:
    import pandas as pd

EXAMPLES = """\
  transartm evaluate posts.model new_posts.jsonl
  transartm evaluate posts.model new_posts.jsonl --score 'UMass(n=5)' --format json
  transartm fit train --recommend product -o train.recommender
  transartm evaluate train.recommender test --train train -n 5,10"""

# What the text leaves to a line of its own, or to the other formats.
_SIDE_COLUMNS = ["precision_se", "recall_se", "f_se", "queries", "seen_share", "unknown_share"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _model.add_saved(parser)
    add = parser.add_argument
    _parts.add_option(add, "scores", "Npmi(n=10)")
    add("--by-topic", action="store_true", help="give each topic's scores")
    add("--modality", help="with --by-topic, the one to score")
    add("--train", type=Path, metavar="DATA", help="what the model was fitted on")
    add("-n", "--top", type=lambda text: list(map(whole_number(1), names(text))), metavar="N,M",
        help="with --train, the lengths of the lists (default: 10)")  # fmt: skip
    _ranking.add_ranking(parser)
    _output.add_output(parser, ("text", *_output.FORMATS))
    add_threads(parser)
    _input.add_data(parser)


def run(arguments: argparse.Namespace) -> None:
    ranks = arguments.train is not None
    unused = ("scores", "by_topic") if ranks else ("top", "target", "context", "keep_seen")
    for name in unused:
        if getattr(arguments, name) and name not in arguments.inherited:
            option = arguments.option_names[name]
            raise UsageError(f"{option} {'cannot go with' if ranks else 'needs'} --train")
    if not arguments.by_topic and (arguments.modality or (arguments.type and not ranks)):
        raise UsageError("--modality and --type need --by-topic; a --score can name its own")
    file_format = _output.choose_format(arguments, _input.inputs_of(arguments))
    model = _model.load_any(arguments)
    if ranks:
        table = _ranking_table(model, arguments, brief=file_format == "text")
    elif isinstance(model, ta.Recommender):
        raise UsageError("a recommender needs --train, the data that it was fitted on")
    else:
        table = _score_table(model, arguments)
    _output.write_result(arguments, table, file_format)


def _score_table(model: ta.MasterModel, arguments: argparse.Namespace) -> pd.DataFrame:
    data = _input.read_data(arguments, like=model)
    if arguments.by_topic:
        block = {"modality": arguments.modality, "transaction_type": arguments.type}
        # Those at the top of an options file need not have a value for each topic.
        scores = None if "scores" in arguments.inherited else arguments.scores
        return model.topic_scores(data, scores, **block).reset_index()
    usual = [ta.scores.Npmi(), ta.scores.Diversity()]
    scores = [ta.scores.Perplexity(), *(arguments.scores or [*usual, *model.scores])]
    by_name = {score.name or score.kind: score for score in scores}
    values = model.evaluate(data, list(by_name.values()), held_out=True)
    return values.rename_axis("score").reset_index(name="value")


def _ranking_table(
    model: ta.MasterModel | ta.Recommender, arguments: argparse.Namespace, brief: bool
) -> pd.DataFrame:
    target = _ranking.target_of(model, arguments)
    test = _input.read_data(arguments, like=model)
    train = _input.read_other(arguments, arguments.train, like=model)
    options = _ranking.task_options(arguments)
    table = ta.evaluate(model, train, test, target, k=arguments.top or 10, **options).reset_index()
    task = table.iloc[0]
    report(
        arguments,
        f"Queries: {task['queries']:,}. Held-out items left out as already seen: "
        f"{task['seen_share']:.1%}. Of the rest, not in training: {task['unknown_share']:.1%}.",
    )
    return table.drop(columns=_SIDE_COLUMNS) if brief else table
