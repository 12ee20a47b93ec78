"""The folders of `dump_artm_model`.

Settings are read from parameters.json. It lacks the classes of regularizers and scores, which alone
come from the pickle parameters.bin.
"""

from __future__ import annotations

import datetime
import json
import pickle
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from transartm import _core
from transartm._files import StrPath
from transartm.artm import _pickles, _schema, regularizers, scores
from transartm.artm._support import version
from transartm.artm.dictionary import Dictionary

if TYPE_CHECKING:
    from transartm.artm.artm_model import ARTM

_SETTINGS = [
    "num_processors", "cache_theta", "num_document_passes", "reuse_theta", "theta_columns_naming",
    "seed", "show_progress_bars", "topic_names", "class_ids", "transaction_typenames", "theta_name",
]  # fmt: skip


def write(model: ARTM, data_path: StrPath) -> None:
    matrices = model._engine.matrices()
    model._engine.matrix(model.model_pwt)
    folder = Path(data_path)
    folder.mkdir(parents=True)
    try:
        for file, name in _matrix_files(model).items():
            # BigARTM needs both of its matrices, and Phi stands for counters that were not loaded.
            if name in matrices or name == model.model_nwt:
                matrices.get(name, matrices[model.model_pwt]).save(name, folder / file)
        readable, binary = _parameters(model)
        readable["dictionaries"] = _save_dictionaries(model, folder)
        (folder / "parameters.json").write_text(json.dumps(readable))
        (folder / "parameters.bin").write_bytes(pickle.dumps(binary, protocol=3))
        model.master.export_score_tracker(folder / "score_tracker.bin")
    except BaseException:
        shutil.rmtree(folder)
        raise


def read(make_model: Callable[..., ARTM], data_path: StrPath) -> ARTM:
    _schema.message_class("ScoreData")  # says how to install protobuf
    from google.protobuf.text_format import ParseError

    folder = Path(data_path)
    classes = _pickles.read_plain(folder / "parameters.bin")
    try:
        saved = json.loads((folder / "parameters.json").read_bytes())
        model = make_model(**{name: saved[name] for name in _SETTINGS if name in saved})
        _add_parts(model, saved, classes)
        files = {
            name: folder / Path(file).name for name, file in saved.get("dictionaries", {}).items()
        }
        model._engine.num_updates = int(saved["synchronizations_processed"])
        model.num_online_processed_batches = int(saved["num_online_processed_batches"])
    except (LookupError, TypeError, ValueError, AttributeError, ParseError) as error:
        raise _core.FormatError(
            f"the parameters in '{folder}' are damaged, or disagree: {error!r}"
        ) from None
    dictionaries = {name: Dictionary(dictionary_path=path) for name, path in files.items()}
    for part in _parts(model):
        if name := getattr(part, "dictionary", None):
            part.dictionary = dictionaries.get(name) or Dictionary.find(name) or name
    for file, name in _matrix_files(model).items():
        if name != model.theta_name or (folder / file).exists():
            model.master.import_model(name, folder / file)
    model.master.import_score_tracker(folder / "score_tracker.bin")
    return model


def _matrix_files(model: ARTM) -> dict[str, str]:
    files = {"p_wt.bin": model.model_pwt, "n_wt.bin": model.model_nwt}
    return files | ({"p_td.bin": model.theta_name} if model.theta_name else {})


def _parts(model: ARTM) -> list[Any]:
    return [*model.regularizers.data.values(), *model.scores.data.values()]


def _parameters(model: ARTM) -> tuple[dict[str, Any], dict[str, Any]]:
    """For the JSON file and for the pickle."""
    common = {
        "version": version(),
        "creation_time": str(datetime.datetime.now()),
        **{name: getattr(model, name) for name in (*_SETTINGS, "model_pwt", "model_nwt")},
        "synchronizations_processed": model.num_phi_updates,
        "num_online_processed_batches": model.num_online_processed_batches,
        "initialized": True,
    }
    readable: dict[str, Any] = {**common, "regularizers": {}, "scores": {}}
    binary: dict[str, Any] = {**common, "regularizers": {}, "scores": {}}
    for part in _parts(model):
        attributes, config = part._attributes(), part.config
        rest: list[Any]
        if isinstance(part, scores.Score):
            group = "scores"
            rest = [
                attributes["model_name"] or model.model_pwt if "model_name" in attributes else None
            ]
        else:
            group, gamma = "regularizers", attributes.get("gamma")
            rest = [
                None if each is None else float(each) for each in (attributes.get("tau"), gamma)
            ]
        readable[group][part.name] = [str(config), *rest]
        binary[group][part.name] = [
            type(config).__name__,
            config.SerializeToString(),
            *(each for each in rest if each is not None),
        ]
    return readable, binary


def _save_dictionaries(model: ARTM, folder: Path) -> dict[str, str]:
    """BigARTM saves none, and overlooks these."""
    files: dict[str, str] = {}
    for part in _parts(model):
        dictionary = Dictionary.find(getattr(part, "dictionary", None))
        if dictionary is not None and dictionary.name not in files:
            files[dictionary.name] = f"dictionary_{len(files)}.dict"
            dictionary.save(folder / files[dictionary.name])
    return files


def _add_parts(model: ARTM, saved: dict[str, Any], classes: Any) -> None:
    from google.protobuf import text_format

    def config_of(group: str, name: str) -> Any:
        config = _schema.message_class(classes[group][name][0])()
        return text_format.Parse(saved[group][name][0], config, allow_unknown_field=True)

    for name, (_, tau, gamma) in saved["regularizers"].items():
        config = config_of("regularizers", name)
        kind = type(config).__name__.removesuffix("Config")
        part = getattr(regularizers, f"{kind}Regularizer")(name, config=config)
        part.tau, part.gamma = tau, gamma
        model.regularizers.add(part)
    for name, (_, model_name) in saved["scores"].items():
        config = config_of("scores", name)
        score = getattr(scores, type(config).__name__.removesuffix("Config"))(name, config=config)
        score.model_name = model_name
        if isinstance(score, scores.PerplexityScore):
            _separate_types(score, model)
        model.scores.add(score)


def _separate_types(score: Any, model: ARTM) -> None:
    """BigARTM writes a perplexity's transaction types among its classes."""
    types = set(model.transaction_typenames) - set(model.class_ids)
    score.transaction_typenames += [name for name in score.class_ids if name in types]
    score.class_ids = [name for name in score.class_ids if name not in types]
