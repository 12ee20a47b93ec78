"""Dataclasses that stand for C++ regularizers and scores, which take named parameters."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar, TypeVar

from transartm import _ids

_S = TypeVar("_S", bound="Spec")


@dataclasses.dataclass(frozen=True, kw_only=True, repr=False)
class Spec:
    """Each field is the C++ parameter of its name; a mapping is `name.keys` and `name.values`.

    A field with "rows" in its metadata is a table, with a parameter `name.column` per column.
    """

    kind: ClassVar[str]

    topics: str | Sequence[str] = ()
    modalities: str | Sequence[str] = ()
    transaction_types: str | Sequence[str] = ()
    name: str | None = None

    def __repr__(self) -> str:
        given = (
            f"{field.name}={_brief(getattr(self, field.name))}"
            for field in dataclasses.fields(self)
            if _brief(getattr(self, field.name)) != _brief(field.default)
        )
        return f"{type(self).__name__}({', '.join(given)})"

    def _parameters(self) -> dict[str, Any]:
        parameters: dict[str, Any] = {}
        for field in dataclasses.fields(self):
            value = getattr(self, field.name)
            if "rows" in field.metadata:
                parameters.update(field.metadata["rows"].to_parameters(field.name, value))
            elif hasattr(value, "items"):
                mapping = dict(value.items())
                parameters[f"{field.name}.keys"] = _ids.to_text(mapping)
                parameters[f"{field.name}.values"] = list(mapping.values())
            else:
                parameters[field.name] = value
        return parameters

    @classmethod
    def _from_parameters(cls: type[_S], kind: str, parameters: Mapping[str, list[Any]]) -> _S:
        found = next(each for each in _descendants(cls) if vars(each).get("kind") == kind)
        values: dict[str, Any] = {}
        for field in dataclasses.fields(found):
            stored = parameters.get(field.name)
            if "rows" in field.metadata:
                values[field.name] = field.metadata["rows"].from_parameters(field.name, parameters)
            elif keys := parameters.get(f"{field.name}.keys"):
                values[field.name] = dict(
                    zip(keys, parameters[f"{field.name}.values"], strict=True)
                )
            elif not stored or stored == [""]:
                continue
            elif len(stored) > 1 or isinstance(field.default, tuple):
                values[field.name] = tuple(stored)
            elif isinstance(field.default, int):
                values[field.name] = type(field.default)(stored[0])
            else:
                values[field.name] = stored[0]
        return found(**values)


def _descendants(cls: type[_S]) -> Iterator[type[_S]]:
    for child in cls.__subclasses__():
        yield child
        yield from _descendants(child)


def _brief(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 80 else text[:77] + "..."
