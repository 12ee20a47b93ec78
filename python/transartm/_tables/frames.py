"""Tables in memory: pandas, Polars and Arrow."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from transartm._extras import needs_extra
from transartm._tables import source


class FrameSource(source.Source):
    def __init__(
        self, table: Any, label: str, required: Sequence[str], optional: Sequence[str]
    ) -> None:
        self.label = label
        library = type(table).__module__.partition(".")[0]
        if isinstance(table, pd.DataFrame):
            levels = [name for name in table.index.names if name not in (None, *table.columns)]
            header, read = [*table.columns, *levels], _pandas_column
        elif hasattr(table, "__dask_graph__"):
            raise TypeError(
                f"{label}: a Dask DataFrame cannot be one of several tables; join them with "
                "dask.dataframe.concat, and name a type_column if they are of different types"
            )
        elif library == "polars" and hasattr(table, "lazy"):
            header, read = table.lazy().collect_schema().names(), _polars_column
        elif hasattr(table, "__arrow_c_stream__"):
            table = _arrow_table(table)
            header, read = table.column_names, _arrow_column
        else:
            raise TypeError(
                f"{label} must be a pandas, Polars or Arrow table or the path of a file, "
                f"not {type(table).__name__}"
            )
        self.positions = source.find_columns(label, header, required, optional)
        if read is _polars_column:
            used = [header[at] for at in set(self.positions.values())]
            table = table.select(_polars_names(used)).lazy().collect()
        self._columns = {name: read(table, at, header[at]) for name, at in self.positions.items()}
        self.num_rows = len(table)

    def chunks(self) -> Iterator[source.Chunk]:
        step = 2 * source.CHUNK_ROWS
        for start in range(0, self.num_rows, step):
            yield {name: cells.iloc[start : start + step] for name, cells in self._columns.items()}


def _pandas_column(table: Any, position: int, name: Any) -> pd.Series[Any]:
    if position < table.shape[1]:
        return pd.Series(table.iloc[:, position], copy=False)
    return pd.Series(table.index.get_level_values(name))


def _polars_names(names: list[Any]) -> Any:
    import polars.selectors

    return polars.selectors.by_name(names)


def _polars_column(table: Any, position: int, name: str) -> pd.Series[Any]:
    """Convert without pyarrow, which Polars' own `to_pandas` needs."""
    import polars as pl

    column = table.get_column(name)
    if column.dtype == pl.Int128:
        return pd.Series(column.to_list(), dtype=object)
    if column.dtype.is_integer() and column.null_count():  # floats would round large ids
        values = pd.arrays.IntegerArray(column.fill_null(0).to_numpy(), column.is_null().to_numpy())
        return pd.Series(values)
    array = column.to_numpy()
    cells: pd.Series[Any] = pd.Series(array, dtype=object if array.dtype == object else None)
    if zone := getattr(column.dtype, "time_zone", None):
        cells = cells.dt.tz_localize("UTC").dt.tz_convert(zone)
    return cells.astype("category") if column.dtype in (pl.Categorical, pl.Enum) else cells


def _arrow_table(table: Any) -> Any:
    with needs_extra("arrow", "reading an Arrow stream"):
        import pyarrow
    return pyarrow.table(table)


def _arrow_column(table: Any, position: int, name: str) -> pd.Series[Any]:
    column = table.column(position)
    return pd.Series(column.to_pandas(integer_object_nulls=True), copy=False)
