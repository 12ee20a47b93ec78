"""A column's cells as small numbers, and the ids that those stand for."""

from __future__ import annotations

import dataclasses
import re
import unicodedata
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from transartm import _core, _ids
from transartm._tables.source import Source
from transartm._tables.spelling import factorize

Codes = NDArray[np.int32]

# Quantile edges are exact up to this many values, and come from an even sample beyond.
_MAX_SAMPLE = 4_000_000

# From this many ids on, a chunk holds too few repeats for factorizing it to pay.
_MANY_IDS = 150_000

_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,99}")
_FLOAT = re.compile(r"-?([0-9]+(\.[0-9]+)?(e[+-][0-9]+)?|inf)")
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d:\d\d(\.\d{1,9})?(Z|[+-]\d\d:\d\d)?)?")


@dataclasses.dataclass
class Names:
    """The canonical texts of a column, once it has been read to the end."""

    texts: _core.Strings
    dtype: str
    # From the codes of the first pass to positions in `texts`, unless they are the same.
    merged: Codes | None = None

    def codes(self, stored: NDArray[Any]) -> Codes:
        return stored if self.merged is None else self.merged[stored]


class IdColumn:
    """Numbers ids in order of first appearance, over any number of chunks and tables."""

    def __init__(self) -> None:
        self._coder = _core.IdCoder()
        self._dtypes: set[str] = set()
        self._has_untyped = False
        self._decimal_commas = False
        # For texts that may need tidying, so that each is tidied once: their numbers as they stand,
        # and from there to our codes.
        self._raw = {tidy: (_core.IdCoder(), np.empty(0, np.int32)) for tidy in (False, True)}

    @property
    def texts(self) -> _core.Strings:
        return self._coder.texts

    def encode(self, cells: pd.Series[Any], table: Source, decimal: str | None = None) -> Codes:
        """Return -1 for a cell that is missing or blank."""
        is_typed = not table.hand_typed or cells.dtype.kind == "M"
        if not is_typed:
            self._has_untyped = True
            self._decimal_commas |= decimal == "," or (table.decimal_commas_likely and not decimal)
        if _ids.is_arrow_text(cells.dtype) or (
            not is_typed and table.only_text and len(self.texts) >= _MANY_IDS
        ):
            if is_typed and cells.count():
                self._dtypes.add("")
            return self._number(_ids.to_strings(cells.fillna("")), tidy=not is_typed)
        codes, values = factorize(cells)
        if is_typed and len(values):
            self._dtypes.add(_ids.dtype_of(values))
        known = self._number(_ids.to_strings(values), tidy=not is_typed)
        if np.array_equal(known, np.arange(len(known))):
            return codes.astype(np.int32, copy=False)
        return np.append(known, np.int32(-1)).take(codes)

    def _number(self, texts: _core.Strings, tidy: bool) -> Codes:
        if texts.is_plain():
            return self._coder.code(texts)
        raw, known = self._raw[tidy]
        codes = raw.code(texts)
        new = raw.texts[len(known) :].tolist()
        if tidy:
            tidied = [unicodedata.normalize("NFC", text.strip()) for text in new]
        else:
            tidied = ["" if text.isspace() else text for text in new]
        known = np.append(known, self._coder.code(_core.Strings(tidied)))
        self._raw[tidy] = raw, known
        return np.append(known, np.int32(-1)).take(codes)

    def finish(self, expected_dtype: str | None = None) -> Names:
        """Settle what text from files means: numbers, say, only if the whole column is numbers.

        Where the dtype is known, from a model or another table, that decides instead.
        """
        self._raw.clear()
        self._coder.release()
        dtypes = set(self._dtypes)
        if not self._has_untyped:
            return Names(self.texts, common_dtype(dtypes))
        if dtypes:
            expected_dtype = common_dtype(dtypes)
        texts, dtype = _interpreted(self.texts, expected_dtype, self._decimal_commas)
        dtype = common_dtype({*dtypes, dtype})
        if texts is self.texts:
            return Names(self.texts, dtype)
        merged = _core.IdCoder()
        codes = merged.code(texts)
        return Names(merged.texts, dtype, np.append(codes, np.int32(-1)))


def common_dtype(dtypes: Iterable[str]) -> str:
    """Return a dtype that can hold ids of all these."""
    dtypes = set(dtypes)
    if len(dtypes) > 1:
        dtypes = {_ids.value_dtype(dtype) for dtype in dtypes}
    if len(dtypes) <= 1:
        return dtypes.pop() if dtypes else ""
    families = {_family(dtype) for dtype in dtypes}
    if families == {"number"}:
        return "float64" if any("float" in dtype.lower() for dtype in dtypes) else "int64"
    return min(dtypes) if len(families) == 1 and "" not in families else ""


def _family(dtype: str) -> str:
    dtype = _ids.value_dtype(dtype).lower()
    if dtype.startswith(("int", "uint", "float", "double", "decimal")) and "interval" not in dtype:
        return "number"
    if dtype.startswith(("date", "timestamp")):
        return "moment"
    return "truth" if dtype.startswith("bool") else ""


def _interpreted(
    texts: _core.Strings, expected: str | None, commas: bool
) -> tuple[_core.Strings, str]:
    """Return the canonical texts, and their dtype."""
    family = None if expected is None else _family(expected)
    if family in (None, "number") and texts.integers() is not None:
        return texts, "int64"
    if family in (None, "number") and all(map(_INTEGER.fullmatch, texts)):
        return texts, "integer"

    def number(text: str) -> str | None:
        if _INTEGER.fullmatch(text):
            return text
        text = text.replace(",", ".") if commas else text
        if _FLOAT.fullmatch(text) and (family or repr(float(text)) == text):  # 1.10 is a label
            padded = text.lstrip("-")[:2].isdigit() and text.lstrip("-")[0] == "0"
            return None if padded else _ids.to_text([float(text)])[0]
        return None

    for name, read in (("number", number), ("truth", _truth), ("moment", _moment)):
        if family == name or (family is None and all(map(read, texts))):
            results = list(map(read, texts))
            canonical = [result or text for result, text in zip(results, texts, strict=True)]
            return _core.Strings(canonical), _dtype_in(name, canonical) if all(results) else ""
    return texts, ""


def _dtype_in(family: str, texts: list[str]) -> str:
    if family == "moment":
        unit = "ns" if any(re.search(r"\.\d{7}", text) for text in texts) else "us"
        return f"datetime64[{unit}, UTC]" if texts and "+" in texts[0] else f"datetime64[{unit}]"
    return "float64" if family == "number" else "bool"


def _truth(text: str) -> str | None:
    return text.capitalize() if text.lower() in ("true", "false") else None


def _moment(text: str) -> str | None:
    try:
        return _ids.to_text([pd.Timestamp(text)])[0] if _MOMENT.fullmatch(text) else None
    except ValueError:
        return None


@dataclasses.dataclass
class Ranges(Names):
    edges: list[float] = dataclasses.field(default_factory=list)

    def codes(self, stored: NDArray[Any]) -> Codes:
        return np.where(np.isnan(stored), -1, np.searchsorted(self.edges, stored)).astype(np.int32)


class QuantileColumn:
    """Collects numbers, and then cuts them into ranges."""

    def __init__(self, ranges: int | list[float]) -> None:
        self._ranges = ranges
        self._sample = np.empty(0)
        self._stride = 1
        self._seen = 0

    def observe(self, numbers: NDArray[np.float64]) -> None:
        if isinstance(self._ranges, int):
            finite = numbers[np.isfinite(numbers)]
            taken = finite[-self._seen % self._stride :: self._stride]
            self._sample = np.concatenate([self._sample, taken])
            self._seen += len(finite)
            self._thin()

    def absorb(self, other: QuantileColumn) -> None:
        """Add what was observed in other rows."""
        stride = max(self._stride, other._stride)
        samples = [each._sample[:: stride // each._stride] for each in (self, other)]
        self._sample, self._stride = np.concatenate(samples), stride
        self._seen += other._seen
        self._thin()

    def _thin(self) -> None:
        while len(self._sample) > _MAX_SAMPLE:
            self._sample, self._stride = self._sample[::2], 2 * self._stride

    def finish(self) -> Ranges:
        edges = self._ranges if isinstance(self._ranges, list) else self._edges(self._ranges)
        bounds = _ids.to_text([-np.inf, *edges, np.inf])
        labels = [f"({low}, {high}]" for low, high in zip(bounds, bounds[1:], strict=False)]
        return Ranges(_core.Strings(labels), "", edges=edges)

    def _edges(self, count: int) -> list[float]:
        if not len(self._sample):
            return []
        edges = np.quantile(self._sample, np.arange(1, count) / count, method="inverted_cdf")
        # An edge at the largest value would leave nothing above it, so it moves just below.
        below = self._sample[self._sample < self._sample.max()]
        return np.unique(np.minimum(edges, below.max())).tolist() if len(below) else []
