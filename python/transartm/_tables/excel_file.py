"""Excel workbooks."""

from __future__ import annotations

import contextlib
import itertools
import warnings
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from transartm._extras import needs_extra
from transartm._tables import source
from transartm._tables.recipe import unknown_name


class ExcelSource(source.Source):
    hand_typed = True

    def __init__(
        self, path: Path, sheet: str | None, required: Sequence[str], optional: Sequence[str]
    ) -> None:
        self._path = path
        with self._sheets() as sheets:
            if sheet is not None and sheet not in sheets:
                raise ValueError(f"{path}: {unknown_name('sheet', sheet, sheets)}")
            headers = {
                name: source.find_header(_rows(sheets[name]), required)
                for name in (sheets if sheet is None else [sheet])
            }
        ranks = {name: source.header_rank(row, required) for name, (_, row) in headers.items()}
        complete = [name for name, (matches, _) in ranks.items() if matches == len(required)]
        if len(complete) > 1:
            raise ValueError(f"{path}: the sheets {complete} all have the columns; pass sheet=")
        self._sheet = max(ranks, key=ranks.__getitem__)
        self.label = f"{path}, sheet {self._sheet!r}"
        self._header_row, header = headers[self._sheet]
        self.positions = source.find_columns(self.label, header, required, optional)

    def chunks(self) -> Iterator[source.Chunk]:
        with self._sheets() as sheets:
            rows = itertools.islice(_rows(sheets[self._sheet]), self._header_row + 1, None)
            yield from source.chunks_of_rows(rows, self.positions)

    @contextlib.contextmanager
    def _sheets(self) -> Iterator[dict[str, Any]]:
        with needs_extra("excel", "reading an Excel file"):
            import openpyxl
        try:
            with self._path.open("rb") as file:
                with warnings.catch_warnings():  # about styles, which do not matter here
                    warnings.simplefilter("ignore", UserWarning)
                    book = openpyxl.load_workbook(file, read_only=True, data_only=True)
                yield {sheet.title: sheet for sheet in book.worksheets}
        except (zipfile.BadZipFile, zlib.error, KeyError, SyntaxError) as error:
            raise ValueError(f"{self._path}: not a whole Excel workbook ({error})") from None


def _rows(sheet: Any) -> Iterator[Sequence[object]]:
    sheet.reset_dimensions()  # some programs state too small a size, which would cut rows off
    yield from sheet.iter_rows(values_only=True)
