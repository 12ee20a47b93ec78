"""Readers of option values, for argparse's ``type=``."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from typing import TypeVar

Value = TypeVar("Value")


def whole_number(least: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) < 2**63:
            raise argparse.ArgumentTypeError(f"expected a whole number from {least}, not {text!r}")
        return int(text)

    return read


def pair(read_value: Callable[[str], Value]) -> Callable[[str], tuple[str, Value]]:
    """Read NAME=VALUE."""

    def read(text: str) -> tuple[str, Value]:
        name, equals, value = text.partition("=")
        try:
            if name and equals and value:
                return name, read_value(value)
        except ValueError:
            raise argparse.ArgumentTypeError(f"{value!r} is not a number") from None
        raise argparse.ArgumentTypeError(f"expected NAME=VALUE, not {text!r}")

    return read


def names(text: str) -> list[str]:
    """Read A,B,C. A name that holds a comma stands in double quotes."""
    import csv

    return next(csv.reader([text], skipinitialspace=True))
