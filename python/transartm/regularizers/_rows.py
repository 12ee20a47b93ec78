"""Fields that hold a table, in whichever form the user has it."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from transartm import _ids

Row = tuple[Any, ...]


@dataclasses.dataclass(frozen=True)
class Rows:
    """Columns of ids and then of numbers. A last column named "weight" may be left out, for 1."""

    ids: tuple[str, ...]
    numbers: tuple[str, ...] = ()

    def field(self) -> Any:
        """A required dataclass field, which holds a tuple of rows once the object is made."""
        return dataclasses.field(metadata={"rows": self})

    def read(self, name: str, table: Any) -> tuple[Row, ...]:
        """The rows of a DataFrame, Series, dict or iterable, with ids as their canonical text."""
        width = len(self.ids) + len(self.numbers)
        rows = list(self._rows(name, table))
        if self.numbers == ("weight",):
            rows = [(*row, 1.0) if len(row) == width - 1 else row for row in rows]
        for row in rows:
            if len(row) != width:
                raise ValueError(f"{self._expected(name)}, but has the row {row!r:.200}")
        columns = list(zip(*rows, strict=True))
        try:
            ids = [_ids.to_text(column) for column in columns[: len(self.ids)]]
            numbers = [list(map(float, column)) for column in columns[len(self.ids) :]]
        except (ValueError, TypeError) as error:
            raise ValueError(f"{self._expected(name)}: {error}") from None
        return tuple(zip(*ids, *numbers, strict=True))

    def to_parameters(self, name: str, rows: tuple[Row, ...]) -> dict[str, Any]:
        return {key: [row[i] for row in rows] for i, key in enumerate(self._keys(name))}

    def from_parameters(self, name: str, parameters: Mapping[str, list[Any]]) -> list[Row]:
        return list(zip(*(parameters[key] for key in self._keys(name)), strict=True))

    def _keys(self, name: str) -> list[str]:
        return [f"{name}.{column}" for column in self.ids + self.numbers]

    def _expected(self, name: str) -> str:
        return f"{name} takes rows of ({', '.join(self.ids + self.numbers)})"

    def _rows(self, name: str, table: Any) -> Iterator[Row]:
        if hasattr(table, "columns"):
            # With one column too few for a row, the index holds the ids.
            if len(self.ids) == 1 and len(table.columns) == len(self.numbers):
                table = table.reset_index()
            yield from zip(*(values for _, values in table.items()), strict=True)
        elif hasattr(table, "items"):
            yield from self._flattened((), table)
        elif _is_list(table):
            for row in table:
                if not _is_list(row):
                    raise TypeError(
                        f"{self._expected(name)} or a dict or Series by {self.ids[0]}, "
                        f"but holds {row!r:.200}"
                    )
                yield tuple(row)
        else:
            raise TypeError(f"{self._expected(name)}, not {table!r:.200}")

    def _flattened(self, start: Row, value: Any) -> Iterator[Row]:
        if hasattr(value, "items"):
            for key, inner in value.items():
                keys = key if isinstance(key, tuple) else (key,)
                yield from self._flattened(start + keys, inner)
        elif not _is_list(value):
            yield (*start, value)
        elif len(start) < len(self.ids):
            for each in value:
                yield start + (each if isinstance(each, tuple) else (each,))
        else:
            yield (*start, *value)


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


VERTEX_PAIRS = Rows(("first", "second"), ("weight",))
TOPIC_WEIGHTS = Rows(("topic", "name"), ("weight",))
