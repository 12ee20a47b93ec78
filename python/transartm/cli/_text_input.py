"""Texts from folders, files and the columns of tables."""

from __future__ import annotations

import argparse
import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import transartm as ta
from transartm import _core
from transartm._tables.recipe import metadata_of
from transartm._texts import sources
from transartm._texts.files import find_files, read_lines
from transartm._texts.settings import TextSettings
from transartm.cli._messages import UsageError
from transartm.cli._values import names, whole_number

FIELD_OPTIONS = ("text", "id", "labels")
WORD_OPTIONS = (
    *("stop_words", "lowercase", "min_length", "keep_numbers"),
    *("ngrams", "collocations", "sentences"),
)


def add_fields(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading texts").add_argument
    add("--text", type=_fields, metavar="FIELD",
        help="the column or JSON field of the text (default: text). A,B pools two as words, and "
        "A=en,B=de makes them modalities")  # fmt: skip
    add("--id", metavar="FIELD", help="of the documents' ids (default: id, if there is one)")
    add("--labels", type=names, metavar="A,B",
        help="fields of labels or tags; 'folder' is a file's subfolder")  # fmt: skip
    add("--pattern", metavar="GLOB", help="which files of a folder to read, such as '*.txt'")


def add_words(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the words of texts").add_argument
    add("--stop-words", type=_stop_list, metavar="FILE", help="a file of words, or 'english'")
    add("--min-length", type=whole_number(1), metavar="N", help="leave out shorter words")
    add("--ngrams", type=whole_number(1), metavar="N", help="add phrases of up to N words")
    for option, dest, const, meaning in (
        ("--keep-case", "lowercase", False, "do not fold the case of words"),
        ("--no-numbers", "keep_numbers", False, "leave out words without a letter"),
        ("--collocations", "collocations", True, "find set phrases, and add them"),
        ("--sentences", "sentences", True, "make each sentence one transaction"),
    ):
        add(option, dest=dest, action="store_const", const=const, help=meaning)


def _fields(text: str) -> dict[str, str]:
    parts = (name.partition("=") for name in names(text))
    return {field: modality or _core.DEFAULT_MODALITY for field, _, modality in parts}


def _stop_list(text: str) -> str | Path:
    return text if text.lower() == "english" else Path(text)


def read(kind: str, paths: list[Path], options: dict[str, Any], like: Any) -> ta.Collection:
    """`kind` is "texts", "lines" or "text-table". `options` holds those that were given."""
    options = dict(options)
    labels, ids = options.pop("labels", []), options.pop("id", None)
    # A model's own column of ids serves again, where the new data has it.
    likely_ids = [] if ids else [*filter(None, [like and metadata_of(like).container_name]), "id"]
    encoding, pattern = options.pop("encoding", "utf-8"), options.pop("pattern", "*")
    if kind == "text-table":
        fields = list(options.get("text") or TextSettings.stored_in(like).text_fields)
        spelling = {name: options.pop(name, None) for name in ("separator", "sheet")}
        wanted = [*fields, *labels, *filter(None, [ids])]
        documents = _rows(paths, {"encoding": encoding, **spelling}, fields, wanted, likely_ids)
    else:
        documents = _files(paths, encoding, pattern, by_line=kind == "lines")
    first = list(itertools.islice(documents, 1))
    if not first:
        raise ValueError(f"{paths[0]} holds no texts")
    if isinstance(record := first[0][2], dict):
        ids = ids or next((name for name in likely_ids if name in record), None)
    if isinstance(stop_words := options.get("stop_words"), Path):
        if not stop_words.exists() or stop_words.is_dir():
            raise UsageError(f"--stop-words takes 'english' or a file, but {stop_words} is no file")
        lines = read_lines(stop_words, "utf-8")
        options["stop_words"] = [word for _, line in lines for word in line.split()]
    placed = sources.Placed(itertools.chain(first, documents))
    return ta.Collection.from_texts(placed, ids, modalities=labels, like=like, **options)


def _files(
    paths: list[Path], encoding: str, pattern: str, by_line: bool
) -> Iterator[sources.Document]:
    for path in paths:
        if by_line:
            for file in find_files(path, pattern):
                prefix = f"{file}:" if len(paths) > 1 or path.is_dir() else ""
                for number, line in read_lines(file, encoding):
                    if line.strip():
                        line_id = f"{prefix}{number}" if prefix else number
                        yield f"{file}, line {number}", line_id, line
        elif not path.is_dir() and not sources.is_json_lines(path):
            place, _, record = sources.read_file(path, path.parent, encoding)
            yield place, str(path), record | {"folder": path.absolute().parent.name}
        else:
            for place, own_id, record in sources.read_documents(path, encoding, pattern):
                if own_id is not None and len(paths) > 1:  # as if their parent were read
                    subfolder = Path(path.absolute().name, record["folder"]).as_posix()
                    yield place, place, record | {"folder": subfolder}
                else:
                    yield place, own_id, record


def _rows(
    paths: list[Path],
    spelling: dict[str, Any],
    fields: list[str],
    wanted: list[str],
    likely_ids: list[str],
) -> Iterator[sources.Document]:
    from transartm._tables.records import read_records
    from transartm._tables.source import FileOptions

    for path in paths:
        for place, record in read_records(path, FileOptions(**spelling), wanted, likely_ids):
            # Where a text is all that a row has, an empty one still holds its position.
            if len(record) == len(fields) or any(cell is not None for cell in record.values()):
                numbers = (name for name in fields if isinstance(record[name], int | float))
                yield place, None, record | {name: str(record[name]) for name in numbers}
