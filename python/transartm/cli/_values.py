"""Readers of option values, for argparse's ``type=`` and ``action=``."""

from __future__ import annotations

import argparse
import csv
from collections.abc import Callable
from typing import Any, TypeVar

Value = TypeVar("Value")


def whole_number(least: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) < 2**63:
            raise argparse.ArgumentTypeError(f"expected a whole number from {least}, not {text!r}")
        return int(text)

    return read


def number(text: str) -> float:
    """Read a number. A whole one stays an int, since 1 container is not the share 1.0."""
    try:
        return int(text) if text.isdecimal() else float(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number") from None


def pair(read_value: Callable[[str], Value]) -> Callable[[str], tuple[str, Value]]:
    """Read NAME=VALUE."""

    def read(text: str) -> tuple[str, Value]:
        name, equals, value = text.partition("=")
        if not (name and equals and value):
            raise argparse.ArgumentTypeError(f"expected NAME=VALUE, not {text!r}")
        return name, read_value(value)

    return read


def names(text: str) -> list[str]:
    """Read A,B,C. A name that holds a comma stands in double quotes."""
    return next(csv.reader([text.replace("\n", " ")], skipinitialspace=True))


class ByName(argparse.Action):
    """Gathers a repeated NAME=VALUE option in a dict."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: Any,
        option_string: str | None = None,
    ) -> None:
        name, value = values
        known = getattr(namespace, self.dest) or {}
        if name in known:
            parser.error(f"{option_string} is given twice for {name!r}")
        setattr(namespace, self.dest, {**known, name: value})


def add_threads(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--threads", type=whole_number(1), metavar="N", help="default: one for each core"
    )
