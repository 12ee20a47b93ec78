"""The data that a command works on: what kind it is, and which options apply to it."""

from __future__ import annotations

import argparse
import contextlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import transartm as ta
from transartm._output import Output
from transartm._tables.recipe import RECIPE_KEY, metadata_of
from transartm._texts.settings import TEXTS_KEY
from transartm._texts.sources import is_json_lines
from transartm.cli import _table_input, _text_input
from transartm.cli._messages import UsageError, report
from transartm.cli._values import names, number, whole_number

_TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".parquet", ".pq", ".parq", ".xlsx", ".xlsm", ".xls")
_BOUNDS = ("min_df", "max_df", "max_size")
_WORDS = (*_text_input.WORD_OPTIONS, "encoding", "keep_order")
_TEXTS = (*_text_input.FIELD_OPTIONS, *_WORDS)
_TRANSACTIONS = (*_table_input.COLUMN_OPTIONS, *_table_input.SPELLING_OPTIONS)
# What messages call each kind of data, and the options that it takes.
_KINDS: dict[str, tuple[str, tuple[str, ...]]] = {
    "table": (
        "a table of transactions",
        (*_TRANSACTIONS, *_table_input.FILE_OPTIONS, "encoding", "keep_order"),
    ),
    "text-table": ("a table of texts", (*_TEXTS, *_table_input.FILE_OPTIONS)),
    "texts": ("texts", (*_TEXTS, "pattern")),
    "lines": ("lines of text", (*_WORDS, "pattern")),
    "vw": ("a Vowpal Wabbit file", ("encoding", "keep_order")),
    "uci": ("a UCI file", ("encoding", "keep_order", "vocabulary")),
    "conllu": ("CoNLL-U", ("encoding", "keep_order", "pattern")),
    "batches": ("a folder of batches", ()),
}
# The options that a model remembers, and those that name other files to read.
_MEANING = (*_table_input.COLUMN_OPTIONS, *_text_input.WORD_OPTIONS, *_BOUNDS, "apply_to")
_PATH_OPTIONS = (
    *("model", "options", "names_from", "stop_words", "vocabulary"),
    *("train", "validation", "queries", "candidates"),
)
_IN_MEMORY = Output(None, False, None)
_OPTIONS = list(dict.fromkeys(name for _, options in _KINDS.values() for name in options))


def add_data(
    parser: argparse.ArgumentParser, required: bool = True, batches: bool = True, also: str = ""
) -> None:
    """Add the files, the options that say how they are spelled and where their batches go."""
    parser.add_argument(
        "data",
        nargs="+" if required else "*",
        type=Path,
        metavar="DATA",
        help=f"{also}tables (CSV, TSV, Parquet, Excel), texts (folders, JSON Lines, plain files), "
        "or one Vowpal Wabbit file, UCI docword file, CoNLL-U file or folder of batches",
    )
    if batches:
        parser.add_argument(
            "--batches",
            type=Path,
            metavar="FOLDER",
            help="keep the batches in this folder, not in memory; it can be DATA next time",
        )
        add_overwrite(parser)
    add_spelling(parser)


def add_overwrite(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--overwrite", action="store_true", help="replace the batches that are in that folder"
    )


def add_spelling(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading files").add_argument
    add("--read-as", choices=("table", "texts", "lines", "vw", "uci", "conllu"), metavar="KIND",
        help="where the name does not show it: table, texts (one a file), lines (one text a line), "
        "vw, uci or conllu")  # fmt: skip
    add("--encoding", help="default: utf-8")
    add(
        "--vocabulary", type=Path, metavar="FILE", help="of a UCI file (default: the one beside it)"
    )
    _table_input.add_spelling(parser)
    _text_input.add_fields(parser)


def add_columns(parser: argparse.ArgumentParser) -> None:
    """Add the options that say what the data means, which a model remembers."""
    _table_input.add_columns(parser)
    _text_input.add_words(parser)
    add = parser.add_argument_group("what to keep").add_argument
    for bound, which in (("min", "at least"), ("max", "at most")):
        add(f"--{bound}-df", type=number, metavar="N",
            help=f"vertices in {which} N containers, or a share such as 0.1")  # fmt: skip
    add("--max-size", type=whole_number(1), metavar="N", help="a modality's N commonest vertices")
    add("--apply-to", type=names, metavar="A,B",
        help="the modalities to filter so (default: all but labels and attributes)")  # fmt: skip
    add("--keep-order", action="store_const", const=True, help="the order of the transactions")


def inputs_of(arguments: argparse.Namespace) -> list[Path]:
    """Return the files that the command reads, which no output may replace."""
    others = (getattr(arguments, name, None) for name in _PATH_OPTIONS)
    return [*getattr(arguments, "data", []), *(path for path in others if isinstance(path, Path))]


def read_data(arguments: argparse.Namespace, like: Any = None) -> ta.Collection:
    """Read DATA by the options or, given `like`, as that model's data was read."""
    folder = getattr(arguments, "batches", None)
    output = Output(folder, arguments.overwrite, None) if folder else _IN_MEMORY
    return _read_paths(arguments, arguments.data, like, output)


def read_other(arguments: argparse.Namespace, path: Path, like: Any) -> ta.Collection:
    """Read more data than DATA, as that of the model or collection `like` was read."""
    return _read_paths(arguments, [path], like, _IN_MEMORY, is_other=True)


@contextlib.contextmanager
def on_disk(arguments: argparse.Namespace, near: Output) -> Iterator[ta.Collection]:
    """Give DATA as batches on disk: its own, or temporary ones on the disk of `near`."""
    with near.scratch() as scratch:
        output = _IN_MEMORY if is_batches(arguments.data[0]) else scratch
        yield _read_paths(arguments, arguments.data, None, output)


def _read_paths(
    arguments: argparse.Namespace,
    paths: list[Path],
    like: Any,
    output: Output,
    is_other: bool = False,
) -> ta.Collection:
    given = {
        name: value
        for name in (*_OPTIONS, *_BOUNDS, "apply_to")
        if (value := getattr(arguments, name, None)) is not None
        and (like is None or name not in _MEANING)
    }
    if like is not None and "labels" in arguments.inherited:
        del given["labels"]  # new texts need none, and they must not leak into a prediction
    kind = _kind_of_all(paths, arguments.read_as, given, like)
    description, applicable = _KINDS[kind]
    for name in () if is_other else given:
        if name in _OPTIONS and name not in applicable and name not in arguments.inherited:
            option = arguments.option_names[name]
            raise UsageError(f"{option} does not apply to {description}")
    options = {name: given[name] for name in applicable if name in given}
    bounds = {name: given[name] for name in _BOUNDS if name in given}
    if "apply_to" in given and not bounds:
        raise UsageError("--apply-to needs --min-df, --max-df or --max-size")

    threads = getattr(arguments, "threads", None)
    if not bounds or ("stop_words" in applicable and "apply_to" not in given):
        data = _read(kind, paths, options | bounds, like, output, threads)
    else:
        with output.scratch() as scratch:
            place = _IN_MEMORY if kind == "batches" else scratch
            whole = _read(kind, paths, options, like, place, threads)
            data = _filtered(whole, bounds, given, output)
    _report_size(arguments, data)
    return data


def _read(
    kind: str,
    paths: list[Path],
    options: dict[str, Any],
    like: Any,
    output: Output,
    threads: int | None,
) -> ta.Collection:
    options = {**options, "folder": output.folder, "overwrite": output.overwrite}
    if kind == "table":
        _require_like(like, RECIPE_KEY, f"{paths[0]} is a table", "one")
        return _table_input.read(paths, options, like)
    if kind in ("text-table", "texts", "lines"):
        _require_like(like, TEXTS_KEY, f"{paths[0]} holds texts", "texts")
        return _text_input.read(kind, paths, options | {"num_threads": threads}, like)
    if len(paths) > 1:
        raise UsageError("only tables and texts can be read from several files")
    if kind == "conllu":
        return ta.Collection.from_conllu(paths[0], **options)
    if kind == "batches":
        data = ta.Collection.read(paths[0])
        return data.save(output.folder, overwrite=output.overwrite) if output.folder else data
    text_format: Any = "uci" if kind == "uci" else "vowpal_wabbit"
    return ta.Collection.read(paths[0], format=text_format, num_threads=threads, **options)


def _remembers(like: Any, key: str) -> bool:
    return like is not None and key in metadata_of(like).attributes


def _require_like(like: Any, key: str, fact: str, expected: str) -> None:
    if like is not None and not _remembers(like, key):
        raise ValueError(f"{fact}, but the model was not fitted on {expected}")


def _filtered(
    data: ta.Collection, bounds: dict[str, Any], given: dict[str, Any], output: Output
) -> ta.Collection:
    whole = [*given.get("labels", []), *given.get("attributes", [])]
    apply_to = given.get("apply_to") or [name for name in data.modalities if name not in whole]
    dictionary = ta.Dictionary(data)
    kept = dictionary.filter(apply_to=apply_to, **bounds)
    if len(kept) == len(dictionary) and output.folder is None:
        return data  # which may stream from disk
    return data.filter(kept, folder=output.folder, overwrite=output.overwrite)


def is_batches(path: Path) -> bool:
    return (path / "manifest.transartm").is_file()


def _kind_of_all(paths: list[Path], asked: str | None, given: dict[str, Any], like: Any) -> str:
    kinds = {_kind_of(path, asked, given, like): path for path in paths}
    if len(kinds) > 1:
        found = " and ".join(f"{path} is {_KINDS[kind][0]}" for kind, path in kinds.items())
        raise UsageError(f"DATA must be of one kind, but {found}")
    return next(iter(kinds))


def _kind_of(path: Path, asked: str | None, given: dict[str, Any], like: Any) -> str:
    path.stat()
    if is_batches(path):
        return "batches"
    kind = asked or _kind_by_name(path)
    if kind is None:
        if "vocabulary" in given:
            kind = "uci"
        elif "container" in given or _remembers(like, RECIPE_KEY):
            kind = "table"
        else:
            raise UsageError(
                f"the name of {path} does not show what it holds; add --read-as lines (one text a "
                "line), texts (one a file), vw, uci or table"
            )
    if kind == "table" and ("text" in given or _remembers(like, TEXTS_KEY)):
        return "text-table"
    return kind


def _kind_by_name(path: Path) -> str | None:
    if path.is_dir():
        return "table" if any(path.rglob("*.parquet")) else "texts"
    name = path.name.lower().removesuffix(".gz")
    if name.endswith(_TABLE_SUFFIXES):
        return "table"
    if is_json_lines(path):
        return "texts"
    if name.endswith(".conllu"):
        return "conllu"
    if "vw" in re.split(r"[._-]", name):
        return "vw"
    return "uci" if "docword" in name or name.endswith(".uci") else None


def size_of(data: ta.Collection) -> str:
    return f"{len(data):,} containers with {data.num_edges:,} distinct transactions"


def _report_size(arguments: argparse.Namespace, data: ta.Collection) -> None:
    report(arguments, f"Read {size_of(data)}.")
    if data.empty_cells:
        counts = ", ".join(f"{count:,} in {name}" for name, count in data.empty_cells.items())
        report(arguments, f"Empty cells: {counts}.")
    if data.skipped_rows:
        report(arguments, f"Incomplete rows left out: {data.skipped_rows:,}.")
