"""What ``transartm bigartm`` does."""

from __future__ import annotations

import argparse
import tempfile
import time
from pathlib import Path

from transartm.artm._command import inputs, outputs, specs
from transartm.artm._parts import Parts
from transartm.artm.artm_model import ARTM
from transartm.artm.batches_utils import BatchVectorizer
from transartm.artm.dictionary import Dictionary
from transartm.artm.scores import Score
from transartm.cli._messages import UsageError, report

_DEFAULT_TOPICS = "16"
# What each --score-level adds, after each pass and at the end.
_SCORES = [[], ["Perplexity"], ["SparsityPhi", "SparsityTheta"], ["TopicKernel"]]
_FINAL_SCORES = [[], [], ["TopTokens"], ["ThetaSnippet"]]
_OF_DOCUMENTS = (
    "PerplexityScore",
    "SparsityThetaScore",
    "ThetaSnippetScore",
    "ClassPrecisionScore",
)
_DATA_FLAGS = "--read-vw-corpus, --read-uci-docword or --use-batches"
_NEED_DATA = (
    "num_collection_passes",
    "write_predictions",
    "predict_class",
    "write_vw_corpus",
    "write_scores",
    *outputs.PAIRS,
)
_NEED_DICTIONARY = ("save_dictionary", "write_dictionary_readable", "read_cooc")
_NEED_MODEL = (
    "num_collection_passes", "load_model", "save_model", "write_model_readable",
    "write_predictions", "predict_class", "score", "final_score", "write_scores",
)  # fmt: skip


def run(arguments: argparse.Namespace) -> None:
    outputs.check(arguments)
    if arguments.write_class_predictions and not arguments.predict_class:
        raise UsageError("--write-class-predictions needs --predict-class")
    with tempfile.TemporaryDirectory(prefix="transartm-batches-") as scratch:
        data = inputs.batches(arguments, Path(scratch))
        dictionary = inputs.dictionary(arguments, data)
        if data is None:
            _refuse(arguments, _NEED_DATA + (() if dictionary else _NEED_DICTIONARY))
        if dictionary is None and not arguments.load_model:
            raise UsageError("give data, --use-dictionary or --load-model")
        if dictionary is not None:
            report(arguments, f"The dictionary has {len(dictionary._core):,} tokens.")
            outputs.write_dictionary(arguments, dictionary)
            if data is not None:
                outputs.write_data(arguments, data, dictionary)
        if any(getattr(arguments, name) for name in _NEED_MODEL):
            _use_model(arguments, data, dictionary)


def _refuse(arguments: argparse.Namespace, names: tuple[str, ...]) -> None:
    for name in names:
        if getattr(arguments, name):
            raise UsageError(f"{outputs.flag(name)} needs {_DATA_FLAGS}")


def _use_model(
    arguments: argparse.Namespace, data: BatchVectorizer | None, dictionary: Dictionary | None
) -> None:
    model = _start_model(arguments, dictionary)
    classes = model._engine.matrix(model.model_pwt).class_ids
    context = specs.Context(model.topic_names, classes, dictionary)
    for spec in arguments.regularizer:
        model.regularizers.add(context.regularizer(spec))
    label_class = arguments.predict_class and specs.class_id(
        "--predict-class", arguments.predict_class, classes
    )
    usual = [
        sum(table[: arguments.score_level + 1], []) if data else []
        for table in (_SCORES, _FINAL_SCORES)
    ]
    of_pass = _scores(context, usual[0] + arguments.score)
    final = _scores(
        context, usual[1] + arguments.final_score + (["ClassPrecision"] if label_class else [])
    )
    if data is None:
        if _read_theta(of_pass | final):
            raise UsageError(f"a score of documents needs {_DATA_FLAGS}")
    else:
        model._options.scores = Parts(Score, of_pass.values())
        _train(arguments, model, data)
    outputs.write_model(arguments, model)

    shown = final if arguments.num_collection_passes else of_pass | final
    model._options.scores = Parts(Score, shown.values())
    if data is not None and (_read_theta(shown) or arguments.write_predictions):
        theta = model._transform(data, "dense_theta" if arguments.write_predictions else None, None)
        outputs.write_predictions(
            arguments, theta, model._transform(data, None, label_class) if label_class else None
        )
    for score in shown.values():
        outputs.show(score, model._engine.score(score))


def _read_theta(scores: dict[str, Score]) -> bool:
    return any(score.message_name() in _OF_DOCUMENTS for score in scores.values())


def _scores(context: specs.Context, listed: list[str]) -> dict[str, Score]:
    return {score.name: score for spec in listed for score in context.scores(spec)}


def _start_model(arguments: argparse.Namespace, dictionary: Dictionary | None) -> ARTM:
    topics = specs.topic_names(arguments.topics or _DEFAULT_TOPICS)
    model = ARTM(
        topic_names=topics,
        num_processors=arguments.threads,
        num_document_passes=arguments.num_document_passes,
        reuse_theta=arguments.reuse_theta,
        cache_theta=arguments.reuse_theta,
        seed=arguments.rand_seed,
    )
    if arguments.load_model:
        model.load(arguments.load_model)
        if arguments.topics and len(topics) != model.num_topics:
            raise UsageError(
                f"--topics gives {len(topics)} topics, but the model has {model.num_topics}"
            )
        classes = model._engine.matrix(model.model_pwt).class_ids
    else:
        classes = list(dict.fromkeys(dictionary._core.labels()[0])) if dictionary else []
    model.class_ids = specs.class_weights(arguments.use_modality or "", classes)
    if not arguments.load_model:
        model.initialize(dictionary)
    return model


def _train(arguments: argparse.Namespace, model: ARTM, data: BatchVectorizer) -> None:
    deadline = time.monotonic() + (arguments.time_limit or float("inf")) / 1000
    rows = []
    for number in range(1, arguments.num_collection_passes + 1):
        if arguments.update_every:
            model.fit_online(
                data,
                arguments.tau0,
                arguments.kappa,
                arguments.update_every,
                asynchronous=arguments.asynchronous,
            )
        else:
            model.fit_offline(data)
        model.master.clear_score_array_cache()
        row: dict[str, float] = {}
        for score in model.scores.data.values():
            row |= outputs.numbers(score, model._engine.score(score))
        report(
            arguments,
            f"Pass {number}. " + ", ".join(f"{name} = {x:.6g}" for name, x in row.items()),
        )
        rows.append({"pass": number, **row})
        if time.monotonic() >= deadline:
            report(arguments, "Stopped at the time limit.")
            break
    outputs.write_scores(arguments, rows)
