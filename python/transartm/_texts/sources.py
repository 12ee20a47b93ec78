"""The documents of whatever the user passes as texts."""

from __future__ import annotations

import dataclasses
import itertools
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from transartm._texts.files import find_files, read_lines

# Where it came from (a position, or a file and line), its id if it has one, and its content: a
# text, a list of tokens, or a record of fields.
Document = tuple[int | str, object, Any]

_JSON_LINES = (".jsonl", ".ndjson", ".json")


@dataclasses.dataclass(frozen=True)
class Placed:
    """Documents that know where they came from, so that an error can say it."""

    documents: Iterator[Document]


def describe(place: int | str) -> str:
    return f"texts[{place}]" if isinstance(place, int) else place


def read_documents(texts: Any, encoding: str, pattern: str) -> Iterator[Document]:
    if isinstance(texts, Placed):
        return texts.documents
    if isinstance(texts, str) and not os.path.exists(texts) and not is_json_lines(Path(texts)):
        shown = texts if len(texts) < 80 else texts[:80] + "..."
        raise TypeError(
            f"texts: {shown!r} is no file or folder; to read one text, put it in a list"
        )
    if isinstance(texts, str | os.PathLike):
        return _read_path(Path(texts), encoding, pattern)
    if isinstance(texts, Mapping):
        return zip(itertools.count(), texts.keys(), texts.values())
    return zip(itertools.count(), itertools.repeat(None), in_order(texts, "texts"))


def in_order(values: Any, parameter: str) -> Iterator[Any]:
    """Iterate over the items of a sequence, or the rows of a table."""
    if hasattr(values, "itertuples"):
        rows = values.itertuples(index=False, name=None)
        return map(dict, map(zip, itertools.repeat(list(values.columns)), rows))
    if hasattr(values, "iter_rows"):
        return in_order(values.iter_rows(named=True), parameter)
    if hasattr(values, "to_pylist"):
        return in_order(values.to_pylist(), parameter)
    if isinstance(values, str | bytes | set | frozenset | Mapping) or not _is_iterable(values):
        raise TypeError(f"{parameter} must list items in order, not be a {type(values).__name__}")
    items: Iterator[Any] = iter(values)
    return items


def _is_iterable(values: object) -> bool:
    return isinstance(values, Iterable) or hasattr(values, "__getitem__")


def is_json_lines(path: Path) -> bool:
    return path.name.lower().removesuffix(".gz").endswith(_JSON_LINES)


def _read_path(path: Path, encoding: str, pattern: str) -> Iterator[Document]:
    files = find_files(path, pattern)
    plain = [file for file in files if not is_json_lines(file)]
    if not plain:
        return itertools.chain.from_iterable(_read_records(file, encoding) for file in files)
    if not path.is_dir():
        raise ValueError(
            f"{path} is neither a folder nor JSON Lines (.jsonl, .jsonl.gz); for one text a line, "
            "pass the open file, and for a table, a DataFrame"
        )
    if len(plain) < len(files):
        raise ValueError(
            f"{path} holds both JSON Lines and other files, such as {plain[0].name}; "
            'choose with pattern="*.jsonl*" or pattern="*.txt"'
        )
    return (read_file(file, path, encoding) for file in files)


def read_file(file: Path, root: Path, encoding: str) -> Document:
    *folders, name = file.relative_to(root).parts
    text = "".join(line for _, line in read_lines(file, encoding))
    return str(file), "/".join([*folders, name]), {"text": text, "folder": "/".join(folders)}


def _read_records(file: Path, encoding: str) -> Iterator[Document]:
    place = None
    for number, line in read_lines(file, encoding):
        if not line.strip():
            continue
        place = f"{file}, line {number}"
        if line.lstrip().startswith("["):  # a list of texts would pass for one text's tokens
            raise ValueError(
                f"{place}: JSON Lines needs an object on each line; for a JSON array, pass what "
                "json.load returns"
            )
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", error)
            raise ValueError(f"{place}: not a whole JSON value on one line ({cause})") from None
        yield place, None, record
    if place is None:
        raise ValueError(f"{file} holds no documents")
