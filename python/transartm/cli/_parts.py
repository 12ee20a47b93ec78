"""Regularizers and scores, from the command line or from an options file."""

from __future__ import annotations

import argparse
import ast
import dataclasses
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import transartm as ta
from transartm._spec import Spec
from transartm._tables.recipe import unknown_name

FAMILIES = {"regularizers": ta.regularizers, "scores": ta.scores}


def add_option(add: Callable[..., object], family: str, example: str) -> None:
    add(
        f"--{family.removesuffix('s')}",
        dest=family,
        type=lambda text: from_call(family, text),
        action="append",
        metavar="CALL",
        help=f"as in Python, such as '{example}'; repeat it for several",
    )


def from_call(family: str, text: str) -> Spec:
    """Read ``Name`` or ``Name(setting=value, ...)``. The values are literals, and nothing runs."""
    try:
        node = ast.parse(text.strip(), mode="eval").body
        call = node if isinstance(node, ast.Call) else ast.Call(node, [], [])
        if not isinstance(call.func, ast.Name) or call.args:
            raise ValueError
        settings = {str(each.arg): ast.literal_eval(each.value) for each in call.keywords}
    except (SyntaxError, ValueError, TypeError):
        raise argparse.ArgumentTypeError(
            f"expected Name(setting=value, ...) with texts in quotes, not {text!r}"
        ) from None
    return from_table(family, {**settings, "kind": call.func.id}, Path())


def from_table(family: str, table: Mapping[str, Any], folder: Path) -> Spec:
    """Build what the key "kind" names from the other keys. Files are looked for in `folder`."""
    settings, kinds = dict(table), _kinds(family)
    if (kind := str(settings.pop("kind", ""))) not in kinds:
        raise argparse.ArgumentTypeError(unknown_name("kind", kind, kinds))
    fields = {field.name: field for field in dataclasses.fields(kinds[kind])}
    try:
        for name, value in settings.items():
            if name not in fields:
                raise ValueError(unknown_name("setting", name, fields))
            if name == "parent" and isinstance(value, str):
                settings[name] = ta.load(folder / value)
            elif isinstance(value, dict) and isinstance(value.get("file"), str):
                rows = _read_rows(folder, value)
                is_table = "rows" in fields[name].metadata
                settings[name] = rows if is_table else {key: float(x) for key, x in rows}
        return kinds[kind](**settings)
    except (ValueError, TypeError, OSError) as error:
        raise argparse.ArgumentTypeError(f"{kind}: {error}") from None


def _kinds(family: str) -> dict[str, type[Spec]]:
    module = FAMILIES[family]
    return {
        name: value
        for name in module.__all__
        if isinstance(value := getattr(module, name), type)
        and issubclass(value, Spec)
        and "kind" in vars(value)
    }


def _read_rows(folder: Path, source: Mapping[str, Any]) -> list[tuple[Any, ...]]:
    from transartm._tables.records import read_rows
    from transartm._tables.source import FileOptions

    options = dict(source)
    path, columns = folder / options.pop("file"), options.pop("columns", None)
    if not isinstance(columns, list) or set(options) - {"encoding", "separator", "sheet"}:
        raise ValueError(
            "a table in a file takes file, a list of columns, and perhaps encoding, separator "
            "and sheet"
        )
    return list(read_rows(path, FileOptions(**options), columns, filled=len(columns)))
