"""The options that say which items are to be ranked."""

from __future__ import annotations

import argparse
from typing import Any

import transartm as ta
from transartm.cli._messages import UsageError
from transartm.cli._values import names


def add_ranking(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("ranking").add_argument
    add("--target", metavar="MODALITY", help="what a topic model is to rank")
    add("--type", help="its transaction type, where it has several")
    add("--context", type=names, default=[], metavar="A,B", help="modalities that a query gives")
    add("--keep-seen", action="store_true", help="also rank what a container already has")


def target_of(model: ta.MasterModel | ta.Recommender, arguments: argparse.Namespace) -> str:
    if isinstance(model, ta.MasterModel):
        return _only_modality(model) if arguments.target is None else str(arguments.target)
    for option, name in (("target", "target"), ("type", "transaction_type")):
        if getattr(arguments, option) not in (None, model.settings[name]):
            raise UsageError(f"the recommender's --{option} is {model.settings[name]!r}")
    return str(model.settings["target"])


def _only_modality(model: ta.MasterModel) -> str:
    modalities = list(dict.fromkeys(modality for _, modality in model.blocks))
    if len(modalities) > 1:
        raise UsageError(f"--target must say what to rank: one of {', '.join(modalities)}")
    return modalities[0]


def task_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """Return the arguments that `evaluate` and `tune` share, but for the target."""
    return {
        "transaction_type": arguments.type,
        "context": arguments.context,
        "exclude_seen": not arguments.keep_seen,
    }
