"""The model that a command fits or opens."""

from __future__ import annotations

import argparse
import warnings
from pathlib import Path
from typing import Any

import transartm as ta
from transartm._loading import saved_kind
from transartm._tables.recipe import unknown_name
from transartm.cli import _parts
from transartm.cli._messages import UsageError, report
from transartm.cli._values import ByName, names, number, pair, whole_number
from transartm.hierarchy import levels_of

AnyModel = ta.MasterModel | ta.Hierarchy | ta.Recommender

_DEFAULT_TOPICS = 50
_NEEDS = {"topics_per_label": "classify", "recommend_type": "recommend", "time": "recommend"}
_TOPIC_MODEL_ONLY = (
    *("topic_names", "topic_groups", "transaction_weights", "modality_weights", "shared_phi"),
    *("regularizers", "scores", "interpretable", "classify", "max_passes", "checkpoint"),
    "levels",
)
_ONE_LEVEL_ONLY = (
    *("topics", "topic_names", "topic_groups", "interpretable", "classify"),
    *("max_passes", "checkpoint"),
)


def add_model(parser: argparse.ArgumentParser) -> None:
    """Add the options that describe a model."""
    add = parser.add_argument_group("the model").add_argument
    add("-k", "--topics", "--num-topics", type=whole_number(1), metavar="N",
        help=f"the number of topics (default: {_DEFAULT_TOPICS})")  # fmt: skip
    add("--levels", type=level_sizes, metavar="N,N",
        help="fit a hierarchy with so many topics at each level, coarsest first")  # fmt: skip
    add("--topic-names", type=names, metavar="A,B", help="of the first topics; without -k, of all")
    add("--topic-group", dest="topic_groups", type=pair(names), action=ByName, metavar="NAME=A,B",
        help="a set of topics that regularizers and scores can name")  # fmt: skip
    add("--seed", type=whole_number(0), default=0, metavar="N", help="default: 0")
    for what, form in (("transaction", "TYPE=X"), ("modality", "MODALITY=X")):
        add(f"--{what}-weight", dest=f"{what}_weights", type=pair(number), action=ByName,
            metavar=form, help="default: 1")  # fmt: skip
    add("--shared-phi", action="store_true", help="one distribution for a modality in all types")
    _parts.add_option(add, "regularizers", "Decorrelate(strength=0.05)")
    _parts.add_option(add, "scores", "Npmi(n=10)")
    add("--interpretable", type=names, metavar="MODALITIES",
        help="make the topics sparse and distinct in these, over a background topic")  # fmt: skip
    add("--classify", metavar="MODALITY", help="give each of its labels topics of its own")
    add("--topics-per-label", type=whole_number(1), metavar="N", help="default: 3")
    add = parser.add_argument_group("a recommender instead").add_argument
    add("--recommend", metavar="MODALITY", help="the items to rank; it chooses its own settings")
    add("--recommend-type", metavar="TYPE", help="the transactions to predict, among several types")
    add("--time", metavar="MODALITY|none", help="default: one of dates, or named like 'week'")


def level_sizes(text: str) -> list[int]:
    return list(map(whole_number(1), names(text)))


def check(arguments: argparse.Namespace) -> None:
    """Refuse options that do not go together, before any data is read."""
    for option, needed in _NEEDS.items():
        if getattr(arguments, option) and not getattr(arguments, needed):
            raise UsageError(f"{arguments.option_names[option]} needs --{needed}")
    if arguments.recommend:
        _refuse(arguments, _TOPIC_MODEL_ONLY, "a recommender")
        return
    if arguments.levels:
        _refuse(arguments, _ONE_LEVEL_ONLY, "a hierarchy")
        _make_hierarchy(arguments)
        return
    for option in ("topics", "topic_names", "interpretable") if arguments.classify else ():
        if getattr(arguments, option):
            name = arguments.option_names[option]
            raise UsageError(f"--classify makes its own topics, so {name} cannot go with it")
    if not arguments.classify:
        ta.MasterModel(**_settings(arguments))


def _refuse(arguments: argparse.Namespace, options: tuple[str, ...], kind: str) -> None:
    for option in options:
        if getattr(arguments, option, None) and option not in arguments.inherited:
            raise UsageError(f"{arguments.option_names[option]} does not apply to {kind}")


def _make_hierarchy(arguments: argparse.Namespace) -> ta.Hierarchy:
    return ta.Hierarchy(arguments.levels, **_level_settings(arguments))


def make_topic_model(
    arguments: argparse.Namespace, data: ta.Collection
) -> ta.MasterModel | ta.Hierarchy:
    if arguments.levels:
        return _make_hierarchy(arguments)
    return ta.MasterModel(**_with_labels(_settings(arguments), arguments, data))


def make_recommender(arguments: argparse.Namespace, **settings: Any) -> ta.Recommender:
    return ta.Recommender(
        arguments.recommend,
        arguments.seed,
        transaction_type=arguments.recommend_type,
        time=False if arguments.time == "none" else arguments.time,
        num_topics=arguments.topics,
        num_threads=arguments.threads,
        **settings,
    )


def fit(model: AnyModel, data: ta.Collection, arguments: argparse.Namespace) -> None:
    if not isinstance(model, ta.MasterModel):
        model.fit(data)
    else:
        checkpoint = getattr(arguments, "checkpoint", None)
        model.fit(data, max_passes=arguments.max_passes, checkpoint=checkpoint)


def save(model: AnyModel, arguments: argparse.Namespace) -> None:
    if arguments.output:
        model.save(arguments.output)
        report(arguments, f"Saved the model in {arguments.output}.")
    else:
        report(arguments, "The model is not saved; --output names a file for it.")


def _level_settings(arguments: argparse.Namespace) -> dict[str, Any]:
    """Return the arguments of `MasterModel` that do not depend on its topics."""
    return {
        "seed": arguments.seed,
        "num_threads": arguments.threads,
        "transaction_weights": arguments.transaction_weights,
        "modality_weights": arguments.modality_weights,
        "shared_phi": arguments.shared_phi,
        "regularizers": arguments.regularizers or [],
        "scores": arguments.scores or [],
    }


def _settings(arguments: argparse.Namespace) -> dict[str, Any]:
    """Return the arguments of `MasterModel`, but for those that `_with_labels` adds."""
    settings = _level_settings(arguments) | {"topic_groups": arguments.topic_groups}
    return settings if arguments.classify else _joined(_topics(arguments), settings)


def _topics(arguments: argparse.Namespace) -> dict[str, Any]:
    given = arguments.topic_names or []
    background = bool(arguments.interpretable)
    count = arguments.topics or (len(given) + background if given else _DEFAULT_TOPICS)
    if count - background < max(len(given), 1):
        raise UsageError(f"-k must be at least {max(len(given), 1) + background}")
    if not (given or background):
        return {"num_topics": count}
    topics: dict[str, Any] = {"topic_names": list(ta.MasterModel(count).topic_names)}
    if background:
        topics = ta.regularizers.interpretable(count, modalities=arguments.interpretable)
        topics["topic_groups"]["subject"][: len(given)] = given
    topics["topic_names"][: len(given)] = given
    return topics


def _with_labels(
    settings: dict[str, Any], arguments: argparse.Namespace, data: ta.Collection
) -> dict[str, Any]:
    """Add what --classify asks for, which depends on the labels in the data."""
    if (modality := arguments.classify) is None:
        return settings
    if modality not in data.modalities:
        raise ValueError(f"--classify: {unknown_name('modality', modality, data.modalities)}")
    vocabulary = data._core.vocabulary
    blocks = [block for block, key in enumerate(vocabulary.blocks) if key[1] == modality]
    labels = [name for block in blocks for name in vocabulary.names(block)]
    size = {"topics_per_label": arguments.topics_per_label} if arguments.topics_per_label else {}
    return _joined(ta.regularizers.classifier(modality, labels, **size), settings)


def _joined(recipe: dict[str, Any], settings: dict[str, Any]) -> dict[str, Any]:
    joined = settings | recipe
    for name in recipe.keys() & {name for name, value in settings.items() if value}:
        first, second = recipe[name], settings[name]
        joined[name] = first | second if isinstance(first, dict) else first + second
    return joined


def add_saved(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL", help="a file from transartm fit")
    parser.add_argument(
        "--level", type=whole_number(0), metavar="N", help="use this level of a hierarchy, from 0"
    )


def load(arguments: argparse.Namespace) -> ta.MasterModel:
    """Return the saved topic model, or one level of the saved hierarchy."""
    model: ta.MasterModel = levels_of(load_topics(arguments))[-1]
    model.num_threads = getattr(arguments, "threads", None)
    return model


def load_topics(arguments: argparse.Namespace) -> ta.MasterModel | ta.Hierarchy:
    """Return the saved topic model or hierarchy, or the level that --level names."""
    if (kind := saved_kind(arguments.model)) not in (None, "model", "hierarchy"):
        raise ValueError(f"{arguments.model} is a {kind}, and this command needs a topic model")
    saved: ta.MasterModel | ta.Hierarchy = ta.load(arguments.model)
    if arguments.level is None:
        return saved
    if not isinstance(saved, ta.Hierarchy):
        raise UsageError(f"--level needs a hierarchy, which {arguments.model} is not")
    if arguments.level >= len(saved.levels):
        raise UsageError(f"--level must be from 0 to {len(saved.levels) - 1}")
    return saved.levels[int(arguments.level)]


def load_any(arguments: argparse.Namespace) -> ta.MasterModel | ta.Recommender:
    if saved_kind(arguments.model) != "recommender" or arguments.level is not None:
        return load(arguments)
    if getattr(arguments, "threads", None) and "threads" not in arguments.inherited:
        warnings.warn("a recommender keeps the --threads that it was fitted with", stacklevel=1)
    return ta.Recommender.load(arguments.model)


def last_scores(model: ta.MasterModel) -> dict[str, float]:
    """Return the scores of the last update, without the side figures that say nothing."""
    history = model._core.history()
    return {
        name: value
        for name, value in (history[-1][2] if history else [])
        if not name.endswith(".log") and (value or not name.endswith(("_share", ".empty_topics")))
    }


def chosen_settings(recommender: ta.Recommender) -> dict[str, Any]:
    return {name: value for name, value in recommender.settings.items() if value is not None}
