"""Options from a TOML file.

A key is an option's long name, or the Python argument's. Keys at the top describe the data and the
model, and hold for each command that has them. Those in a table such as [fit] hold for that
command. The command line wins over both.
"""

from __future__ import annotations

import argparse
import csv
import io
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from transartm._tables.recipe import unknown_name
from transartm.cli import _input, _model, _parts
from transartm.cli._messages import UsageError
from transartm.cli._values import ByName, add_threads


def add_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--options", type=Path, metavar="FILE", help="read more options from this TOML file"
    )


def parse(
    parser: argparse.ArgumentParser, argv: Sequence[str], command: str, commands: Sequence[str]
) -> argparse.Namespace:
    """Parse the command line and its options file.

    The result also has `inherited`, the names of the values that come from the top of the file,
    and `option_names`, which gives the option of each value.
    """
    longest = {each.dest: max(each.option_strings, key=len, default="") for each in parser._actions}
    parser.set_defaults(option_names=longest)
    required = [each for each in parser._actions if each.required and each.option_strings]
    for action in required:
        action.required = False  # the file may give it
    arguments = parser.parse_intermixed_args(argv)
    arguments.inherited = set()
    if arguments.options is not None:
        arguments = _merged(parser, argv, *_read(arguments.options, parser, command, commands))
    if missing := [longest[each.dest] for each in required if not getattr(arguments, each.dest)]:
        raise UsageError(f"{' and '.join(missing)} must be given")
    return arguments


def _merged(
    parser: argparse.ArgumentParser,
    argv: Sequence[str],
    shared: dict[str, Any],
    own: dict[str, Any],
) -> argparse.Namespace:
    from_file = shared | own
    # An attribute that exists gets no default, so what is still None was not on the command line.
    arguments = parser.parse_intermixed_args(argv, argparse.Namespace(**dict.fromkeys(from_file)))
    arguments.inherited = {name for name in shared if getattr(arguments, name) is None} - set(own)
    for name, value in from_file.items():
        given = getattr(arguments, name)
        if isinstance(given, dict):
            setattr(arguments, name, value | given)
        elif given is None:
            setattr(arguments, name, value)
        elif name in _parts.FAMILIES:
            setattr(arguments, name, value + given)
    return arguments


def _read(
    path: Path, parser: argparse.ArgumentParser, command: str, commands: Sequence[str]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the command's values from the top of the file, and from its own table."""
    actions, shareable = _actions_by_key(parser), _actions_by_key(_shareable_options())
    shared, own = {}, {}
    for key, value in _load(path).items():
        if key in commands and isinstance(value, dict):
            for inner, inner_value in value.items() if key == command else ():
                if (action := actions.get(inner.replace("-", "_"))) is None:
                    raise UsageError(f"{path}: [{key}]: {unknown_name('option', inner, actions)}")
                own[action.dest] = _value(action, inner_value, path, inner)
        elif (meant := shareable.get(key.replace("-", "_"))) is None:
            if key.replace("-", "_") in actions:
                raise UsageError(f"{path}: {key!r} belongs under [{command}]")
            raise UsageError(f"{path}: {unknown_name('option', key, shareable)}")
        elif meant.dest in actions and actions[meant.dest].metavar == meant.metavar:
            shared[meant.dest] = _value(meant, value, path, key)
    return shared, own


def _load(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeError) as error:
        raise UsageError(f"{path} is not TOML in UTF-8: {error}") from None


def _shareable_options() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(add_help=False)
    for add in (_input.add_spelling, _input.add_columns, _model.add_model, add_threads):
        add(parser)
    return parser


def _actions_by_key(parser: argparse.ArgumentParser) -> dict[str, argparse.Action]:
    return {
        name.removeprefix("--").replace("-", "_"): action
        for action in parser._actions
        if action.option_strings and action.dest not in ("help", "options")
        for name in (action.dest, *(name for name in action.option_strings if name[1] == "-"))
    }


def _value(action: argparse.Action, value: Any, path: Path, key: str) -> Any:
    """Return what the option would hold if `value` stood on the command line."""

    def read(item: Any) -> Any:
        if action.dest in _parts.FAMILIES and isinstance(item, dict):
            return _parts.from_table(action.dest, item, path.parent)
        result = (action.type if callable(action.type) else str)(_as_text(item))
        if action.choices is not None and result not in action.choices:
            raise argparse.ArgumentTypeError(f"{item!r} is none of {list(action.choices)}")
        return path.parent / result if isinstance(result, Path) else result

    try:
        if action.nargs == 0:
            if not isinstance(value, bool):
                raise argparse.ArgumentTypeError(f"expected true or false, not {value!r}")
            if action.const is False and key.replace("-", "_") == action.dest:
                value = not value  # lowercase = false, for --keep-case
            return action.const if value else action.default
        if isinstance(action, ByName):
            if not isinstance(value, dict):
                raise argparse.ArgumentTypeError(f"expected a table of {action.metavar}")
            return {name: read(f"_={_as_text(item)}")[1] for name, item in value.items()}
        if isinstance(action, argparse._AppendAction):
            return [read(item) for item in (value if isinstance(value, list) else [value])]
        return read(value)
    except (argparse.ArgumentTypeError, ValueError) as error:
        raise UsageError(f"{path}: {key}: {error}") from None


def _as_text(value: Any) -> str:
    if isinstance(value, list):
        line = io.StringIO()
        csv.writer(line, lineterminator="").writerow(map(_as_text, value))
        return line.getvalue()
    if isinstance(value, bool | dict):
        raise argparse.ArgumentTypeError(f"expected a text, a number or a list, not {value!r:.80}")
    return str(value)
