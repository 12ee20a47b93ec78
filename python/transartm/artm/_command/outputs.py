"""The files that the command writes, and the scores that it shows."""

from __future__ import annotations

import argparse
import re
from pathlib import Path
from typing import Any

from transartm.artm._schema import Fields
from transartm.artm._tables import ThetaTable
from transartm.artm.artm_model import ARTM
from transartm.artm.batches_utils import BatchVectorizer
from transartm.artm.dictionary import Dictionary
from transartm.artm.score_tracker import ScoreTracker
from transartm.artm.scores import Score
from transartm.cli import _csv, _output
from transartm.cli._messages import UsageError, one_line

PAIRS = {
    "write_cooc_tf": "tf",
    "write_cooc_df": "df",
    "write_ppmi_tf": "ppmi_tf",
    "write_ppmi_df": "ppmi_df",
}
# No spreadsheet can run one of these.
_USUAL_CLASS = re.compile(r"@\w+")


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _paths(arguments: argparse.Namespace, *prefixes: str) -> dict[str, Path]:
    return {
        name: path
        for name, path in vars(arguments).items()
        if name.startswith(prefixes) and isinstance(path, Path)
    }


def check(arguments: argparse.Namespace) -> None:
    """Refuse, before any work is done, what cannot be written."""
    if len(_separator(arguments)) != 1:
        raise UsageError('--csv-separator takes one letter, or "tab"')
    outputs = _paths(arguments, "save_", "write_")
    if len({path.resolve() for path in outputs.values()}) < len(outputs):
        raise UsageError("two outputs have the same path")
    for name, path in outputs.items():
        is_taken = any(path.glob("*.batch")) if name == "save_batches" else path.is_file()
        if is_taken and not arguments.force:
            raise UsageError(f"{flag(name)}: {path} exists; --force replaces it")
        if name != "save_batches":
            _output.check_writable(path, _paths(arguments, "read_").values())


def write_data(
    arguments: argparse.Namespace, data: BatchVectorizer, dictionary: Dictionary
) -> None:
    if arguments.write_vw_corpus:
        data.to_collection().to_vowpal_wabbit(arguments.write_vw_corpus)
    for name, measure in PAIRS.items():
        if path := getattr(arguments, name):
            limits = arguments.cooc_window, arguments.cooc_min_tf, arguments.cooc_min_df
            dictionary._core.with_counted_pairs(
                data._corpus().collection, *limits, measure
            ).write_pairs(path)


def write_dictionary(arguments: argparse.Namespace, dictionary: Dictionary) -> None:
    if arguments.save_dictionary:
        dictionary._core.save(dictionary.name, arguments.save_dictionary)
    if arguments.write_dictionary_readable:
        dictionary.save_text(arguments.write_dictionary_readable)


def write_model(arguments: argparse.Namespace, model: ARTM) -> None:
    if arguments.save_model:
        model.save(arguments.save_model)
    if arguments.write_model_readable:
        phi = model._phi(None, None, None)
        _write_csv(
            arguments,
            arguments.write_model_readable,
            {"token": phi.tokens, "class_id": phi.classes},
            phi.values,
            phi.topics,
        )


def write_predictions(
    arguments: argparse.Namespace, theta: ThetaTable | None, labels: ThetaTable | None
) -> None:
    if arguments.write_predictions and theta:
        _write_csv(
            arguments,
            arguments.write_predictions,
            {"id": theta.ids, "title": theta.titles},
            theta.values,
            theta.topics,
        )
    if arguments.write_class_predictions and labels:
        best = [labels.topics[i] for i in labels.values.argmax(axis=1)]
        _write_csv(
            arguments,
            arguments.write_class_predictions,
            {"id": labels.ids, "title": labels.titles, "label": best},
        )


def write_scores(arguments: argparse.Namespace, rows: list[dict[str, float]]) -> None:
    if arguments.write_scores:
        columns = {name: [row[name] for row in rows] for name in (rows[0] if rows else ["pass"])}
        _write_csv(arguments, arguments.write_scores, columns)


def numbers(score: Score, fields: Fields) -> dict[str, float]:
    """What a score comes to, by column."""
    if score.message_name() == "TopicKernelScore":
        return {
            f"{score.name} {name}": fields[f"average_kernel_{name}"]
            for name in ("size", "purity", "contrast")
        }
    if fields.get("coherence"):
        return {f"{score.name} coherence": fields["average_coherence"]}
    return {score.name: fields["value"]} if "value" in fields else {}


def show(score: Score, fields: Fields) -> None:
    lines = [f"{name} = {value:.6g}" for name, value in numbers(score, fields).items()]
    last = ScoreTracker(score.message_name(), [fields])
    if score.message_name() == "TopTokensScore":
        lines.append(f"{score.name}:")
        for (topic, tokens), weights in zip(
            last.last_tokens.items(), last.last_weights.values(), strict=True
        ):
            lines.append(
                f"  {topic}: "
                + " ".join(f"{t}({w:.3f})" for t, w in zip(tokens, weights, strict=True))
            )
    elif score.message_name() == "ThetaSnippetScore":
        lines.append(f"{score.name}:")
        lines += [
            f"  {item}: " + " ".join(f"{x:.3f}" for x in row)
            for item, row in last.last_snippet.items()
        ]
    for line in lines:
        print(one_line(line), flush=True)


def _separator(arguments: argparse.Namespace) -> str:
    return "\t" if arguments.csv_separator == "tab" else str(arguments.csv_separator)


def _cell(value: Any) -> object:
    return (
        value if isinstance(value, str) and _USUAL_CLASS.fullmatch(value) else _csv.as_text(value)
    )


def _write_csv(
    arguments: argparse.Namespace,
    path: Path,
    labels: dict[str, list[Any]],
    values: Any = None,
    columns: list[str] | None = None,
) -> None:
    import pandas as pd

    table = pd.DataFrame({name: list(map(_cell, cells)) for name, cells in labels.items()})
    if values is not None:
        table = pd.concat([table, pd.DataFrame(values, columns=columns)], axis=1)
    header = [str(_cell(name)) for name in table.columns]
    with _output.open_text(path) as file:
        table.to_csv(
            file, sep=_separator(arguments), index=False, header=header, lineterminator="\n"
        )
