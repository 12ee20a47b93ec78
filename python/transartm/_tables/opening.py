"""Which reader serves a table."""

from __future__ import annotations

import os
import stat
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from transartm._tables.source import FileOptions, Source

_EXCEL_SUFFIXES = (".xlsx", ".xlsm")
_PARQUET_SUFFIXES = (".parquet", ".pq", ".parq")
_UNREAD_SUFFIXES = (".xls", ".xlsb", ".ods", ".zip", ".bz2", ".xz", ".zst", ".feather", ".arrow")


def open_table(
    table: Any, label: str, options: FileOptions, required: Sequence[str], optional: Sequence[str]
) -> Source:
    """Find the columns in a table. `label` names one that is no file."""
    if not isinstance(table, str | os.PathLike):
        from transartm._tables.frames import FrameSource

        return FrameSource(table, label, required, optional)

    path = Path(table).expanduser()
    mode, suffix = path.stat().st_mode, path.suffix.lower()
    if suffix in _PARQUET_SUFFIXES or stat.S_ISDIR(mode):
        from transartm._tables.parquet_file import ParquetSource

        return ParquetSource(path, required, optional)
    if not stat.S_ISREG(mode):
        raise ValueError(f"{path}: a table must be a regular file, not a pipe or device")
    if suffix in _UNREAD_SUFFIXES:
        raise ValueError(f"{path}: {suffix} files are not read; use .csv, .gz, .parquet or .xlsx")
    if suffix in _EXCEL_SUFFIXES:
        from transartm._tables.excel_file import ExcelSource

        return ExcelSource(path, options.sheet, required, optional)
    from transartm._tables.csv_file import CsvSource

    return CsvSource(path, options, required, optional)
