"""Describe a model or data.

For a model: its size, its settings, its last scores and how it reads data. For data: its size in
each transaction type and modality. With the options of `transartm fit`, it shows what a fit would
be given.
"""

from __future__ import annotations

import argparse
import json
from pathlib import Path
from typing import Any

import transartm as ta
from transartm._loading import saved_kind
from transartm._tables.recipe import RECIPE_KEY, metadata_of
from transartm._texts.settings import TEXTS_KEY, TextSettings
from transartm.cli import _input, _model, _output
from transartm.cli._messages import UsageError

EXAMPLES = """\
  transartm info shop.model
  transartm info shop.model --history -o history.csv
  transartm info posts --stop-words english --min-df 5 --format json"""

Facts = dict[str, Any]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--history", action="store_true", help="write a model's scores at each update instead"
    )
    _output.add_output(parser, ("text", *_output.FORMATS))
    _input.add_data(parser, batches=False, also="a saved model; or ")
    _input.add_columns(parser)


def run(arguments: argparse.Namespace) -> None:
    file_format = _output.choose_format(arguments, _input.inputs_of(arguments))
    path = arguments.data[0]
    saved = saved_kind(path)
    if saved and len(arguments.data) > 1:
        raise UsageError(f"describe one {saved} at a time")
    if arguments.history:
        if saved != "model":
            raise UsageError(f"--history needs a model, which {path} is not")
        _output.write_result(arguments, ta.load(path).history.reset_index(), file_format)
        return
    facts = _saved_facts(saved, path) if saved else _data_facts(_input.read_data(arguments))
    _output.write_facts(facts, arguments.output, file_format)


def _saved_facts(kind: str, path: Path) -> Facts:
    if kind == "hierarchy":
        levels = ta.Hierarchy.load(path).levels
        sizes = [level.num_topics for level in levels]
        return {"kind": kind, "topics": sizes, **_reading_facts(levels[0])}
    if kind == "recommender":
        recommender = ta.Recommender.load(path)
        facts = {"kind": kind, "containers": len(recommender.container_ids)}
        return (
            facts | {"settings": _model.chosen_settings(recommender)} | _reading_facts(recommender)
        )
    if kind == "dictionary":
        by_modality = ta.Dictionary.load(path).to_frame().groupby("modality", observed=True)
        return {"kind": kind, "vertices": by_modality.size().to_dict()}
    return _model_facts(ta.load(path))


def _model_facts(model: ta.MasterModel) -> Facts:
    facts: Facts = {"kind": "model", "topics": model.num_topics, "seed": model.seed}
    for name in ("transaction_weights", "modality_weights"):
        facts[name] = dict(getattr(model, name))
    facts["topic_groups"] = {name: len(topics) for name, topics in model.topic_groups.items()}
    facts["regularizers"] = tuple(map(repr, model.regularizers))
    if model._core.fitted:
        state = model._core.state
        facts["dead_topics"] = state.topic_sizes().count(0)
        facts["updates"] = state.num_updates
        facts["vertices"] = {
            _block_name(*key): len(state.names(block)) for block, key in enumerate(model.blocks)
        }
        facts["scores"] = _model.last_scores(model)
        facts |= _reading_facts(model)
    return facts


def _data_facts(data: ta.Collection) -> Facts:
    summary = data.summary()
    lengths: Any = summary.lengths.agg(["min", "median", "mean", "max"]) if len(data) else {}
    sizes = summary.blocks.set_axis([_block_name(*key) for key in summary.blocks.index])
    return {
        "kind": "collection",
        "containers": len(data),
        "empty_containers": summary.empty_containers,
        "distinct_transactions": data.num_edges,
        "longest_transaction": summary.longest_transaction,
        "batches": data.num_batches,
        "container_weight": {name: float(value) for name, value in lengths.items()},
        "vertices": sizes["vertices"].to_dict(),
        "weight": sizes["weight"].to_dict(),
        **_reading_facts(data),
    }


def _block_name(transaction_type: str, modality: str) -> str:
    return modality if transaction_type in ("", "default") else f"{transaction_type}/{modality}"


def _reading_facts(source: ta.MasterModel | ta.Recommender | ta.Collection) -> Facts:
    """The options of `from_table` or `from_texts` that it remembers."""
    attributes = metadata_of(source).attributes
    if RECIPE_KEY in attributes:
        recipe = json.loads(attributes[RECIPE_KEY])
        return {"table": {name: value for name, value in recipe.items() if value}}
    if TEXTS_KEY not in attributes:
        return {}
    settings, defaults = vars(TextSettings.stored_in(source)), vars(TextSettings())
    texts = {name: value for name, value in settings.items() if value != defaults[name]}
    for name in texts.keys() & {"stop_words", "collocations", "excluded"}:
        lists = texts[name].values() if isinstance(texts[name], dict) else [texts[name]]
        texts[name] = sum(map(len, lists))
    return {"texts": texts}
