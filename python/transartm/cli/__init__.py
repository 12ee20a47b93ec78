"""The ``transartm`` command.

A command is a module with a docstring (its first line is the summary), `EXAMPLES`,
``add_arguments(parser)`` and ``run(arguments)``. List it in `_COMMANDS`. Only the command that
is asked for is imported.
"""

from __future__ import annotations

import argparse
import importlib
import keyword
import os
import re
import sys
import warnings
from collections.abc import Sequence
from types import ModuleType
from typing import Any, NoReturn

import transartm
from transartm import _progress
from transartm.cli import _options_file
from transartm.cli._messages import UsageError, say

_COMMANDS = (
    *("import", "split", "fit", "tune"),
    *("topics", "report", "transform", "predict", "recommend", "evaluate", "info", "bigartm"),
)

_EXAMPLES = """\
  transartm fit purchases.csv --container household --columns product,store -k 20 -o shop.model
  transartm topics shop.model --modality product --relevance 0.5
  transartm transform shop.model new_purchases.csv -o profiles.csv
  transartm fit posts --stop-words english --min-df 5 -k 20 -o posts.model"""

_FAILED = 1
_BAD_USAGE = 2
_INTERRUPTED = 130
_PIPE_CLOSED = 141

# A Python keyword, as the library's messages recommend it.
_KEYWORD = re.compile(
    r"\b(encoding|decimal|date_format|sheet|skip_incomplete|overwrite|pattern|text|ids|keep_order"
    r"|vocabulary)=(True|(?=\s|$))?"
)


class _Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str | None, epilog: str) -> None:
        super().__init__(
            prog=prog,
            description=description,
            epilog=epilog,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )

    def shorten_usage(self) -> None:
        """Keep a list of dozens of options from standing above the description."""
        formatter = argparse.HelpFormatter(self.prog)
        needed = [each for each in self._actions if each.required or not each.option_strings]
        formatter.add_usage(None, needed, [], "")
        self.usage = f"{formatter.format_help().strip()} [options]"

    def error(self, message: str) -> NoReturn:
        say(f"{self.prog}: error: {message} (see {self.prog} --help)")
        raise SystemExit(_BAD_USAGE)


def _module_of(command: str) -> ModuleType:
    name = f"{command}_" if keyword.iskeyword(command) else command.replace("-", "_")
    return importlib.import_module(f"{__name__}.{name}")


def _answer_without_command(argv: Sequence[str]) -> NoReturn:
    """Show the version or the help, or say that a command is needed."""
    summaries = (
        f"  {name:<11}{(_module_of(name).__doc__ or '').splitlines()[0]}" for name in _COMMANDS
    )
    parser = _Parser(
        "transartm",
        "\n".join(["Find topics in transactions and texts.", "", "commands:", *summaries]),
        f"examples:\n{_EXAMPLES}\n\nExit status: 0 done, 1 failed, 2 wrong options, "
        "130 interrupted.",
    )
    parser.add_argument("--version", action="version", version=f"transartm {transartm.__version__}")
    parser.add_argument(
        "command", choices=_COMMANDS, metavar="COMMAND", help="each has a --help of its own"
    )
    parser.parse_known_args(argv)
    parser.error("the command must come first")


def _run(command: str, argv: Sequence[str]) -> None:
    module = _module_of(command)
    parser = _Parser(f"transartm {command}", module.__doc__, f"examples:\n{module.EXAMPLES}")
    module.add_arguments(parser)
    _options_file.add_option(parser)
    parser.add_argument("-q", "--quiet", action="store_true", help="report only problems")
    parser.shorten_usage()
    try:
        arguments = _options_file.parse(parser, argv, command, _COMMANDS)
        with _progress.hidden(arguments.quiet):
            module.run(arguments)
    except UsageError as error:
        parser.error(str(error))


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    argv = sys.argv[1:] if argv is None else argv
    try:
        if not argv or argv[0] not in _COMMANDS:
            _answer_without_command(argv)
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            _run(argv[0], argv[1:])
        sys.stdout.flush()
    except SystemExit as request:
        return int(request.code or 0)
    except KeyboardInterrupt:
        say("transartm: interrupted")
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for Python's last flush
        return _PIPE_CLOSED
    except (ValueError, TypeError, OSError, MemoryError, ImportError, RuntimeError) as error:
        say(f"transartm: error: {_describe(error)}")
        return _FAILED
    return 0


def _describe(error: Exception) -> str:
    message = str(error) or type(error).__name__
    if isinstance(error, OSError) and error.strerror:
        message = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return _KEYWORD.sub(_as_option, message.replace("set overwrite", "add --overwrite")).strip()


def _as_option(found: re.Match[str]) -> str:
    name = "id" if found[1] == "ids" else found[1].replace("_", "-")
    return f"--{name} " if found[2] is None else f"--{name}"


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    say(f"transartm: warning: {message}")
