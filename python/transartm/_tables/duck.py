"""The little that the readers need of DuckDB."""

from __future__ import annotations

import contextlib
import glob
import importlib.util
import os
from collections.abc import Iterator
from pathlib import Path

import duckdb
import pandas as pd

from transartm._tables import source

_VECTOR_ROWS = 2048


@contextlib.contextmanager
def connect() -> Iterator[duckdb.DuckDBPyConnection]:
    """Open a private database that fetches no extension, writes no file and prints nothing."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    settings: dict[str, str | bool | int | float | list[str]] = {
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
        "temp_directory": "",
        "threads": min(cores or 1, 4),  # more would only wait for Python, each with its buffers
    }
    with duckdb.connect(config=settings) as connection:
        connection.execute("SET enable_progress_bar = false")
        try:
            yield connection
        except RuntimeError as error:
            if str(error) == "Query interrupted":  # how DuckDB reports Ctrl-C
                raise KeyboardInterrupt from None
            raise


def literal_path(path: Path) -> str:
    """Return what DuckDB takes for this very file: neither a pattern nor an address."""
    return glob.escape(str(path.absolute()))


def fetch_chunks(result: duckdb.DuckDBPyConnection) -> Iterator[pd.DataFrame]:
    while len(frame := result.fetch_df_chunk(max(1, source.CHUNK_ROWS // _VECTOR_ROWS))):
        yield frame


def text_chunks(
    connection: duckdb.DuckDBPyConnection, query: str, parameters: dict[str, object]
) -> Iterator[pd.DataFrame]:
    """Run a query for columns of text. With pyarrow, no cell becomes a Python object."""
    if importlib.util.find_spec("pyarrow") is None:
        yield from fetch_chunks(connection.execute(query, parameters))
        return
    try:
        for batch in connection.sql(query, params=parameters).to_arrow_reader(source.CHUNK_ROWS):
            yield batch.to_pandas(types_mapper=lambda _: pd.StringDtype("pyarrow"))
    except OSError as error:  # how Arrow passes on DuckDB's errors
        raise duckdb.InvalidInputException(str(error)) from None


def first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]
