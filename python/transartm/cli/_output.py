"""Writing a command's table as text, CSV, Parquet or JSON."""

from __future__ import annotations

import argparse
import contextlib
import errno
import io
import json
import math
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from transartm._replacing import is_stream, replacing, scratch_folder
from transartm.cli._csv import write_csv
from transartm.cli._messages import UsageError, one_line, report

if TYPE_CHECKING:
    import pandas as pd

FORMATS = ("csv", "parquet", "json")

_JSON_ROWS = 10_000


def add_output(parser: argparse.ArgumentParser, formats: tuple[str, ...] = FORMATS) -> None:
    """The first of the formats is the default on standard output."""
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="default: standard output"
    )
    parser.add_argument(
        "--format", choices=formats, help=f"default: by the file's ending, or else {formats[0]}"
    )
    parser.set_defaults(formats=formats)


def choose_format(arguments: argparse.Namespace, inputs: Iterable[Path]) -> str:
    """Also refuses, before any work is done, an output that cannot be written."""
    return format_of(arguments.output, arguments.format, arguments.formats, inputs)


def format_of(
    path: Path | None, chosen: str | None, formats: tuple[str, ...], inputs: Iterable[Path]
) -> str:
    if path is None:
        if chosen == "parquet":
            raise UsageError("--format parquet needs --output")
        return chosen or formats[0]
    ending = path.suffix.lower().removeprefix(".").replace("txt", "text")
    if chosen is None and ending and ending not in formats:
        raise UsageError(f"cannot write .{ending} files; the formats are {', '.join(formats)}")
    check_writable(path, inputs)
    return chosen or ending or formats[0]


def check_not_input(path: Path, inputs: Iterable[Path]) -> None:
    if path.exists() and any(given.exists() and path.samefile(given) for given in inputs):
        raise UsageError(f"writing {path} would replace an input")


def check_writable(path: Path, inputs: Iterable[Path]) -> None:
    check_not_input(path, inputs)
    if path.is_dir():
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR), str(path))
    if not is_stream(path):
        with scratch_folder(path):
            pass


def write_table(table: pd.DataFrame, path: Path | None, file_format: str) -> None:
    """Write the columns, but not the index."""
    if file_format == "parquet":
        assert path is not None
        with replacing(path) as scratch:
            _write_parquet(table, scratch)
        return
    with open_text(path) as file:
        {"json": _write_json, "csv": write_csv, "text": _write_text}[file_format](table, file)


def write_result(arguments: argparse.Namespace, table: pd.DataFrame, file_format: str) -> None:
    write_table(table, arguments.output, file_format)
    if arguments.output:
        report(arguments, f"Wrote {len(table):,} rows to {arguments.output}.")


def with_ids(table: pd.DataFrame) -> pd.DataFrame:
    """Make the index of containers the first column."""
    id_column = table.index.name or "container"
    while id_column in table.columns:
        id_column = f"{id_column}_id"
    return table.reset_index(names=str(id_column))


def write_facts(facts: Mapping[str, Any], path: Path | None, file_format: str) -> None:
    """Write named values: nested in JSON, and otherwise as rows with dots in their names."""
    if file_format == "json":
        with open_text(path) as file:
            file.write(json.dumps(_finite(facts), indent=2, ensure_ascii=False) + "\n")
    elif file_format == "text":
        rows = list(_flattened("", facts))
        width = max(len(name) for name, _ in rows)
        with open_text(path) as file:
            file.writelines(f"{one_line(f'{name:<{width}}  {shown(x)}')}\n" for name, x in rows)
    else:
        import pandas as pd

        texts = [(name, str(value)) for name, value in _flattened("", facts)]
        write_table(pd.DataFrame(texts, columns=["name", "value"]), path, file_format)


def _flattened(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, Mapping):
        for key, inner in value.items():
            yield from _flattened(f"{name}.{key}" if name else key, inner)
    elif isinstance(value, tuple):  # of long items
        yield from ((name, item) for item in value)
    elif not isinstance(value, list):
        yield name, value
    elif value:
        yield name, ", ".join(map(str, value))


def _finite(value: Any) -> Any:
    """JSON has no infinity."""
    if isinstance(value, Mapping):
        return {key: _finite(inner) for key, inner in value.items()}
    return None if isinstance(value, float) and not math.isfinite(value) else value


def shown(value: object) -> str:
    """Return a value as people like to read it."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    if isinstance(value, int):
        return f"{value:,}"
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e12 else f"{value:.4g}"


def _write_text(table: pd.DataFrame, file: TextIO) -> None:
    columns = [
        [
            one_line(shown(cell) if isinstance(cell, float) else str(cell))  # an int may be an id
            for cell in [name, *cells.astype(object).where(cells.notna(), "")]
        ]
        for name, cells in table.items()
    ]
    widths = [max(map(len, cells)) for cells in columns]
    pads = [str.rjust if dtype.kind in "iuf" else str.ljust for dtype in table.dtypes]
    for row in zip(*columns, strict=True):
        cells = (pad(cell, width) for pad, cell, width in zip(pads, row, widths, strict=True))
        file.write("  ".join(cells).rstrip() + "\n")


@contextlib.contextmanager
def open_text(path: Path | None) -> Iterator[TextIO]:
    """Open standard output, or a file that appears only once it is whole. Both are UTF-8."""
    if path is None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        yield sys.stdout
        return
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        yield file


def _plain_columns(table: pd.DataFrame, kinds: str) -> pd.DataFrame:
    """Turn the columns of these kinds, such as dates and periods, into canonical text."""
    import pandas as pd

    from transartm import _ids

    table = table.copy(deep=False)
    for name in table.columns:
        cells = table[name]
        if isinstance(cells.dtype, pd.CategoricalDtype):
            table[name] = cells = cells.astype(cells.dtype.categories.dtype)
        if cells.dtype.kind in kinds:
            texts = _ids.to_text(cells.dropna())
            table[name] = pd.Series(texts, index=cells.index[cells.notna()], dtype=object)
    return table


def _write_json(table: pd.DataFrame, file: TextIO) -> None:
    table = _plain_columns(table, "OMm")
    file.write("[")
    for start in range(0, len(table), _JSON_ROWS):
        rows = table.iloc[start : start + _JSON_ROWS]
        lines = rows.to_json(orient="records", lines=True, double_precision=15, force_ascii=False)
        file.write(("," if start else "") + "\n" + lines.rstrip("\n").replace("\n", ",\n"))
    file.write("\n]\n")


def _write_parquet(table: pd.DataFrame, path: Path) -> None:
    import duckdb

    from transartm._tables import duck

    try:
        with duck.connect() as connection:
            connection.register("result", _plain_columns(table, "O"))
            connection.execute(
                "COPY result TO $path (FORMAT parquet, USE_TMP_FILE false)",
                {"path": str(path.absolute())},
            )
    except duckdb.Error as error:
        raise OSError(errno.EIO, duck.first_line(error)) from None
