"""What the commands say on standard error."""

from __future__ import annotations

import argparse
import re
import sys


class UsageError(Exception):
    """The options do not go together."""


def one_line(text: str) -> str:
    """Keep a user's text from breaking the line or steering the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", text)


def say(message: str) -> None:
    print(one_line(message), file=sys.stderr)


def report(arguments: argparse.Namespace, message: str) -> None:
    if not arguments.quiet:
        say(message)
