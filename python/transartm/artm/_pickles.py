"""Reads the plain data in a pickle without executing it."""

from __future__ import annotations

import pickletools
from pathlib import Path
from typing import Any

from transartm._core import FormatError

_CONSTANTS = {"NEWTRUE": True, "NEWFALSE": False}
_LITERALS = ("INT", "LONG", "FLOAT", "STRING", "UNICODE", "BYTES")


def read_plain(path: Path) -> Any:
    """Dicts, lists, strings and numbers. Tuples become lists, and any other object None."""
    content = path.read_bytes()
    stack: list[Any] = []
    marks: list[int] = []
    memo: dict[Any, Any] = {}
    try:
        for opcode, argument, _ in pickletools.genops(content):
            name = opcode.name
            if name == "STOP":
                break
            if name == "MARK":
                marks.append(len(stack))
            elif name == "MEMOIZE" or name.endswith("PUT"):
                memo[len(memo) if argument is None else argument] = stack[-1]
            elif name.endswith("GET"):
                stack.append(memo[argument])
            else:
                operands = _take(opcode.stack_before, stack, marks)
                stack += [_result(name, argument, operands)] * len(opcode.stack_after)
        return stack[-1]
    except (ValueError, LookupError, TypeError) as error:
        raise FormatError(f"'{path}' is damaged: {error}") from None


def _take(needed: list[pickletools.StackObject], stack: list[Any], marks: list[int]) -> list[Any]:
    if pickletools.markobject in needed:
        start = marks.pop() - needed.index(pickletools.markobject)
    else:
        start = len(stack) - len(needed)
    if start < 0:
        raise ValueError("an instruction lacks its operands")
    operands, stack[start:] = stack[start:], []
    return operands


def _result(name: str, argument: Any, operands: list[Any]) -> Any:
    if name.startswith(("APPEND", "SETITEM")):
        target, *items = operands
        if isinstance(target, list):
            target.extend(items)
        elif isinstance(target, dict):
            target.update(zip(items[::2], items[1::2], strict=True))
        return target
    if name.endswith("DICT"):
        return dict(zip(operands[::2], operands[1::2], strict=True))
    if "LIST" in name or "TUPLE" in name:
        return operands
    return argument if any(kind in name for kind in _LITERALS) else _CONSTANTS.get(name)
