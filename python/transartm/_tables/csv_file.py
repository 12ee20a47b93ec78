"""CSV and TSV files, gzipped or not."""

from __future__ import annotations

import codecs
import contextlib
import csv
import gzip
import itertools
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import duckdb

from transartm._tables import duck, source

_SEPARATORS = ",;\t|"


class CsvSource(source.Source):
    hand_typed = True
    only_text = True
    on_disk = True

    def __init__(
        self,
        path: Path,
        options: source.FileOptions,
        required: Sequence[str],
        optional: Sequence[str],
    ) -> None:
        self.label = str(path)
        self._path = path
        self._encoding = codecs.lookup(options.encoding).name.removesuffix("-sig")
        self._gzipped = path.suffix.lower() == ".gz"

        headers = {}
        for separator in options.separator or _SEPARATORS:
            with self._reader(separator, strict=False) as rows:
                headers[separator] = source.find_header(_until_malformed(rows), required)
        self._separator = max(headers, key=lambda s: source.header_rank(headers[s][1], required))
        self._header_row, self._header = headers[self._separator]
        if not self._header:
            raise ValueError(f"{self.label}: the file is empty")
        if any("\0" in str(cell) for cell in self._header):
            raise self._wrong_encoding()
        self.positions = source.find_columns(self.label, self._header, required, optional)
        self.decimal_commas_likely = self._separator == ";"

    def chunks(self) -> Iterator[source.Chunk]:
        """Let DuckDB read for as long as the file is regular, and the csv module from there on.

        DuckDB's own lenient modes drop cells and rows without a word.
        """
        done = 0
        if self._encoding == "utf-8":
            with contextlib.suppress(duckdb.Error, UnicodeError):
                for chunk in self._regular_chunks():
                    yield chunk
                    done += len(next(iter(chunk.values())))
                return
        with self._reader(self._separator, strict=True) as rows:
            rest = itertools.islice(self._data_rows(rows), done, None)
            yield from source.chunks_of_rows(rest, self.positions)

    def _regular_chunks(self) -> Iterator[source.Chunk]:
        if self._header_row > 0 or len(self._header) == 1:
            self._check_same_start()
        with duck.connect() as connection:
            query = self._select(sorted(set(self.positions.values())), skip=1)
            for frame in duck.text_chunks(connection, *query):
                yield {name: frame[f"c{at}"] for name, at in self.positions.items()}

    def _check_same_start(self) -> None:
        """Make sure that DuckDB counts the rows above the header as we do."""
        with duck.connect() as connection:
            query = self._select(range(len(self._header)), skip=0)
            first = connection.execute(*query).fetchone() or ()
        if [(cell or "").lstrip(" ") for cell in first] != self._header or len(first) == 1:
            raise duckdb.InvalidInputException("the header is elsewhere")

    def _select(self, positions: Sequence[int], skip: int) -> tuple[str, dict[str, object]]:
        return (
            f"SELECT {', '.join(f'c{at}' for at in positions)} FROM read_csv($path, "
            "columns = $columns, delim = $separator, skip = $skip, compression = $compression, "
            "quote = '\"', escape = '\"', header = false, auto_detect = false, "
            "strict_mode = true, hive_partitioning = false)",
            {
                "path": duck.literal_path(self._path),
                "columns": {f"c{at}": "VARCHAR" for at in range(len(self._header))},
                "separator": self._separator,
                "skip": self._header_row + skip,
                "compression": "gzip" if self._gzipped else "none",
            },
        )

    def _data_rows(self, rows: Any) -> Iterator[list[str]]:
        width = len(self._header)
        line = 1
        try:
            for position, row in enumerate(rows):
                if position > self._header_row and row:
                    if len(row) > width and "".join(row[width:]).strip():
                        raise ValueError(
                            f"{self.label}, line {line:,}: {len(row)} cells under a header of "
                            f"{width}; a cell that holds {self._separator!r} must be in quotes"
                        )
                    yield row
                line = rows.line_num + 1
        except csv.Error as error:
            other_cause = (
                "a cell is too long for a CSV file"
                if "field limit" in str(error)
                else "one inside a quoted cell is not doubled"
            )
            raise ValueError(
                f"{self.label}, line {line:,}: a quote is not closed, or {other_cause} ({error})"
            ) from None

    @contextlib.contextmanager
    def _reader(self, separator: str, strict: bool) -> Iterator[Any]:
        encoding = "utf-8-sig" if self._encoding == "utf-8" else self._encoding
        opener: Any = gzip.open if self._gzipped else open
        try:
            with opener(self._path, "rt", encoding=encoding, newline="") as file:
                yield csv.reader(
                    file, delimiter=separator, skipinitialspace=separator != " ", strict=strict
                )
        except UnicodeError:
            raise self._wrong_encoding() from None
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise ValueError(f"{self.label}: not a whole gzip file ({error})") from None

    def _wrong_encoding(self) -> ValueError:
        return ValueError(
            f"{self.label}: the file is not {self._encoding} text; save it as UTF-8 or name its "
            "encoding, such as encoding='cp1252' or encoding='utf-16'"
        )


def _until_malformed(rows: Iterator[list[str]]) -> Iterator[list[str]]:
    """A separator that is not the file's may well make it look malformed."""
    with contextlib.suppress(csv.Error):
        yield from rows
