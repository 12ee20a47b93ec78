"""A Parquet file, or a folder of them."""

from __future__ import annotations

import contextlib
import decimal
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd

from transartm._tables import duck, source

# Types that would reach pandas as rounded floats, with what reads their text.
_EXACT_TYPES: dict[str, Any] = {"DECIMAL": decimal.Decimal, "HUGEINT": int, "UHUGEINT": int}


class ParquetSource(source.Source):
    on_disk = True

    def __init__(self, path: Path, required: Sequence[str], optional: Sequence[str]) -> None:
        self.label = str(path)
        files = sorted(path.rglob("*.parquet")) if path.is_dir() else [path]
        self._files = [duck.literal_path(file) for file in files if file.is_file()]
        if not self._files:
            raise ValueError(f"{self.label}: the folder holds no .parquet file")
        # In a folder, the names of subfolders such as year=2024 are columns.
        self._scan = (
            f"read_parquet($files, hive_partitioning = {path.is_dir()}, union_by_name = true)"
        )
        with self._connect() as connection:
            self._schema = self._query(connection, f"DESCRIBE SELECT * FROM {self._scan}")
            self.num_rows = self._query(connection, f"SELECT count(*) FROM {self._scan}")[0][0]
            self._zones = self._time_zones(connection)
        self.positions = source.find_columns(
            self.label, [column[0] for column in self._schema], required, optional
        )

    def chunks(self) -> Iterator[source.Chunk]:
        selected = ", ".join(
            f"#{at + 1}{'::VARCHAR' if self._exact_type(at) else ''} AS c{at}"
            for at in set(self.positions.values())
        )
        with self._connect() as connection:
            result = connection.execute(
                f"SELECT {selected} FROM {self._scan}", {"files": self._files}
            )
            for frame in duck.fetch_chunks(result):
                yield {
                    name: self._restored(frame[f"c{at}"], at) for name, at in self.positions.items()
                }

    def _exact_type(self, position: int) -> Any:
        return _EXACT_TYPES.get(self._schema[position][1].partition("(")[0])

    def _restored(self, cells: pd.Series[Any], position: int) -> pd.Series[Any]:
        if read := self._exact_type(position):
            exact = [read(cell) if isinstance(cell, str) else None for cell in cells.tolist()]
            return pd.Series(exact, dtype=object)
        if self._schema[position][1] == "TIMESTAMPTZ_NS" and cells.dt.tz is None:
            cells = cells.dt.tz_localize("UTC")  # DuckDB hands these over without their zone
        if isinstance(cells.dtype, pd.DatetimeTZDtype):
            cells = cells.dt.tz_convert(self._zones.get(self._schema[position][0], "UTC"))
        return cells

    def _time_zones(self, connection: duckdb.DuckDBPyConnection) -> dict[str, str]:
        """Parquet stores instants. pandas notes their zone, which decides the day they fall on."""
        query = "SELECT value FROM parquet_kv_metadata($files) WHERE key = 'pandas' LIMIT 1"
        return {
            column["field_name"]: column["metadata"]["timezone"]
            for (note,) in self._query(connection, query)
            for column in json.loads(note).get("columns", [])
            if column.get("pandas_type") == "datetimetz"
        }

    def _query(self, connection: duckdb.DuckDBPyConnection, query: str) -> list[Any]:
        return connection.execute(query, {"files": self._files}).fetchall()

    @contextlib.contextmanager
    def _connect(self) -> Iterator[duckdb.DuckDBPyConnection]:
        try:
            with duck.connect() as connection:
                yield connection
        except duckdb.Error as error:
            raise ValueError(
                f"{self.label}: cannot be read as Parquet ({duck.first_line(error)})"
            ) from None
