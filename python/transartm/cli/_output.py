"""Writing a command's table as CSV, Parquet or JSON."""

from __future__ import annotations

import argparse
import contextlib
import errno
import io
import os
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from transartm.cli._messages import UsageError

if TYPE_CHECKING:
    import pandas as pd

FORMATS = ("csv", "parquet", "json")

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?[0-9]+(\.[0-9]+)?")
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
    path, chosen = arguments.output, arguments.format
    if path is None:
        if chosen == "parquet":
            raise UsageError("--format parquet needs --output")
        return str(chosen or arguments.formats[0])
    ending = path.suffix.lower().removeprefix(".").replace("txt", "text")
    if chosen is None and ending and ending not in arguments.formats:
        raise UsageError(f"cannot write .{ending} files; --format is one of {arguments.formats}")
    check_writable(path, inputs)
    return str(chosen or ending or arguments.formats[0])


def check_writable(path: Path, inputs: Iterable[Path]) -> None:
    if path.exists() and any(given.exists() and path.samefile(given) for given in inputs):
        raise UsageError(f"writing {path} would replace an input")
    if path.is_dir():
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR), str(path))
    if not _is_stream(path):
        with _scratch_folder(path):
            pass


def write_table(table: pd.DataFrame, path: Path | None, file_format: str) -> None:
    """Write the columns, but not the index."""
    if file_format == "parquet":
        assert path is not None
        with _replacing(path) as scratch:
            _write_parquet(table, scratch)
        return
    with open_text(path) as file:
        (_write_json if file_format == "json" else _write_csv)(table, file)


@contextlib.contextmanager
def open_text(path: Path | None) -> Iterator[TextIO]:
    """Open standard output, or a file that appears only once it is whole. Both are UTF-8."""
    if path is None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        yield sys.stdout
        return
    with _replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        yield file


def _is_stream(path: Path) -> bool:
    return path.exists() and not path.is_file()


@contextlib.contextmanager
def _scratch_folder(path: Path) -> Iterator[Path]:
    try:
        with tempfile.TemporaryDirectory(prefix=".transartm-", dir=path.resolve().parent) as folder:
            yield Path(folder)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None


@contextlib.contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    if _is_stream(path):
        yield path
        return
    with _scratch_folder(path) as folder:
        scratch = folder / "output"
        yield scratch
        with scratch.open("rb") as file:
            os.fsync(file.fileno())
        if path.exists():
            scratch.chmod(path.stat().st_mode)
        scratch.replace(path.resolve())


def _as_text(cell: object) -> object:
    """An apostrophe tells a spreadsheet that what follows is no formula."""
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return f"'{cell}"
    return cell


def _write_csv(table: pd.DataFrame, file: TextIO) -> None:
    table = table.copy(deep=False)
    for position, dtype in enumerate(table.dtypes):
        if dtype.kind == "O":
            table.isetitem(position, table.iloc[:, position].astype(object).map(_as_text).array)
    header = [str(_as_text(name)) for name in table.columns]
    # With "\n" alone as the line end, a carriage return in a cell would not be quoted.
    has_returns = any(
        "\r" in str(cell)
        for position, dtype in enumerate(table.dtypes)
        if dtype.kind == "O"
        for cell in table.iloc[:, position]
    )
    table.to_csv(file, index=False, header=header, lineterminator="\r\n" if has_returns else "\n")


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
