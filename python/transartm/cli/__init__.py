"""The ``transartm`` command.

A command is a module with a docstring (its first line is the summary), `EXAMPLES`,
``add_arguments(parser)`` and ``run(arguments)``. List it in `_COMMANDS`.
"""

from __future__ import annotations

import argparse
import importlib
import os
import re
import sys
import warnings
from collections.abc import Sequence
from typing import Any, NoReturn

import transartm
from transartm.cli._messages import UsageError, say

_COMMANDS = ("fit", "transform", "topics")

_FAILED = 1
_BAD_USAGE = 2
_INTERRUPTED = 130
_PIPE_CLOSED = 141

# A Python keyword, as the library's messages recommend it.
_KEYWORD = re.compile(r"\b(encoding|decimal|date_format|sheet|skip_incomplete|overwrite)=(True)?")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        say(f"{self.prog}: error: {message} (see {self.prog} --help)")
        raise SystemExit(_BAD_USAGE)


def _make_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="transartm",
        description="Find topics in transactions and texts.",
        epilog="Exit status: 0 done, 1 failed, 2 wrong options, 130 interrupted.",
    )
    parser.add_argument("--version", action="version", version=f"transartm {transartm.__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in _COMMANDS:
        module = importlib.import_module(f"{__name__}.{name.replace('-', '_')}")
        command = commands.add_parser(
            name,
            help=(module.__doc__ or "").partition("\n")[0],
            description=module.__doc__,
            epilog=f"examples:\n{module.EXAMPLES}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        module.add_arguments(command)
        command.add_argument("-q", "--quiet", action="store_true", help="report only problems")
        command.set_defaults(run=module.run, parser=command)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    try:
        arguments = _make_parser().parse_args(argv)
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            try:
                arguments.run(arguments)
            except UsageError as error:
                arguments.parser.error(str(error))
        sys.stdout.flush()
    except SystemExit as request:
        return int(request.code or 0)
    except KeyboardInterrupt:
        say("transartm: interrupted")
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for Python's last flush
        return _PIPE_CLOSED
    except (ValueError, OSError, MemoryError, ImportError, RuntimeError) as error:
        say(f"transartm: error: {_describe(error)}")
        return _FAILED
    return 0


def _describe(error: Exception) -> str:
    message = str(error) or type(error).__name__
    if isinstance(error, OSError) and error.strerror:
        message = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    message = _KEYWORD.sub(lambda m: f"--{m[1].replace('_', '-')}{'' if m[2] else ' '}", message)
    return message.strip()


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    say(f"transartm: warning: {message}")
