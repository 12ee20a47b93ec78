"""Numbers and dates as people write them. What is ambiguous is refused, never guessed."""

from __future__ import annotations

import datetime
import re
import unicodedata
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from transartm import _core


class BadCell(ValueError):
    """A cell that cannot be read, known by its position among those given."""

    def __init__(self, position: int, message: str) -> None:
        super().__init__(message)
        self.position = int(position)


def factorize(cells: pd.Series[Any]) -> tuple[NDArray[Any], pd.Index]:
    """Return each cell's position among the distinct values (-1 if missing), and those values."""
    if isinstance(cells.dtype, np.dtype) and cells.dtype.kind == "i":  # quicker than pandas
        codes, values = _core.code_integers(cells.to_numpy())
        return codes, pd.Index(values.astype(cells.dtype))
    try:
        return pd.factorize(cells)
    except (TypeError, NotImplementedError):
        raise BadCell(0, "the cells hold lists or records; give each value a row") from None


def _by_distinct_value(cells: pd.Series[Any], read: Any, missing: Any) -> NDArray[Any]:
    codes, values = factorize(cells)
    try:
        results = read(values.tolist())
    except BadCell as error:
        raise BadCell(int(np.argmax(codes == error.position)), str(error)) from None
    return np.append(results, missing).take(codes)


def _number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(\d+|[1-9]\d{{0,2}}([{thousands} '’]\d{{3}})+)"
    return re.compile(rf"[+-]?({whole}([{decimal}]\d*)?|[{decimal}]\d+)([eE][+-]?\d+)?", re.ASCII)


_NUMBERS = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_TO_PLAIN = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}


class NumberReader:
    """Reads one column of one table. The first chunk with a point or comma fixes their meaning."""

    def __init__(self, decimal: str | None, earlier: str | None, commas_likely: bool) -> None:
        self.spelling = decimal
        self._earlier = earlier if earlier in _NUMBERS else None
        self._commas_likely = commas_likely

    def __call__(self, cells: pd.Series[Any]) -> NDArray[np.float64]:
        """Return NaN for an empty cell."""
        if cells.dtype.kind in "biuf":
            if str(cells.dtype).lower() == "float32":  # as printed, which is what a CSV file holds
                return _by_distinct_value(cells, _shortest_floats, np.nan)
            return cells.to_numpy(dtype=np.float64, na_value=np.nan)
        return _by_distinct_value(cells, self._read, np.nan)

    def _read(self, values: list[Any]) -> NDArray[np.float64]:
        texts = {
            at: unicodedata.normalize("NFKC", value).strip()
            for at, value in enumerate(values)
            if isinstance(value, str)
        }
        self.spelling = self.spelling or self._find_decimal(texts)
        decimal = self.spelling or "."
        for at, text in texts.items():
            if text and not _NUMBERS[decimal].fullmatch(text):
                other = any(pattern.fullmatch(text) for pattern in _NUMBERS.values())
                reason = f" with the decimal mark {decimal!r}; see decimal=" if other else ""
                raise BadCell(at, f"{text[:60]!r} is not a number{reason}")
            values[at] = text.translate(_TO_PLAIN[decimal]) or "nan"
        numbers = np.empty(len(values))
        for at, value in enumerate(values):
            try:
                numbers[at] = float(value)
            except (TypeError, ValueError, OverflowError):
                raise BadCell(at, f"{str(value)[:60]!r} is not a number") from None
        return numbers

    def _find_decimal(self, texts: dict[int, str]) -> str | None:
        doubtful = None
        for at, text in texts.items():
            if "." in text or "," in text:
                fitting = [mark for mark, pattern in _NUMBERS.items() if pattern.fullmatch(text)]
                if len(fitting) == 1:
                    return fitting[0]
                if fitting and (doubtful is None or "," in text):
                    doubtful = at
        if doubtful is None:
            return None
        if "," not in texts[doubtful] and not self._commas_likely:
            return "."
        if self._earlier:
            return self._earlier
        raise BadCell(
            doubtful,
            f"{texts[doubtful]!r} is ambiguous: the mark may set off decimals or thousands; "
            "pass decimal='.' or decimal=','",
        )


def _shortest_floats(values: list[float]) -> NDArray[np.float64]:
    return np.array(values, dtype=np.float32).astype(str).astype(np.float64)


_DAY_FORMATS = (
    *(f"%d{mark}%m{mark}{year}" for mark in "/.-" for year in ("%Y", "%y")),
    *(f"%m{mark}%d{mark}{year}" for mark in "/-" for year in ("%Y", "%y")),
    *("%Y/%m/%d", "%Y.%m.%d", "%Y-%m-%d", "%Y-%m", "%Y%m%d", "%d-%b-%Y", "%d-%b-%y"),
    *(form for month in ("%b", "%B") for form in (f"%d {month} %Y", f"{month} %d, %Y")),
)
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_TIME_OF_DAY = re.compile(r"(T|,? +)\d\d?:\d\d[\d:.,]* ?([AaPp][Mm])? ?(Z|UTC|[+-][\d:]+)?$")
_DAY = "datetime64[D]"


class DateReader:
    """Reads one column of one table as days on the local calendar, whatever the time zone."""

    def __init__(self, date_format: str | None, earlier: str | None) -> None:
        self.spelling = date_format
        self._explicit = date_format is not None
        self._earlier = earlier

    def __call__(self, cells: pd.Series[Any]) -> NDArray[np.datetime64]:
        """Return NaT for an empty cell."""
        if isinstance(cells.dtype, pd.DatetimeTZDtype):
            cells = cells.dt.tz_localize(None)
        if isinstance(cells.dtype, np.dtype) and cells.dtype.kind == "M":
            return cells.to_numpy().astype(_DAY)
        return _by_distinct_value(cells, self._read, np.datetime64("NaT", "D"))

    def _read(self, values: list[Any]) -> NDArray[np.datetime64]:
        whole = self._explicit and bool(re.search("%[HIX]", self.spelling or ""))
        texts = [_day_text(value, whole) for value in values]
        places: dict[str, int] = {}
        for at, text in enumerate(texts):
            places.setdefault(text, at)
        places.pop("", None)
        if self.spelling is None:
            self.spelling = self._find_format(places)
        days = {"": None, **{text: self._day(text, at) for text, at in places.items()}}
        codes, distinct = pd.factorize(np.array(texts, dtype=object))
        return np.array([days[text] for text in distinct], dtype=_DAY)[codes]

    def _day(self, text: str, position: int) -> datetime.date:
        day = _parse(text, self.spelling) if self.spelling else None
        day = day or _parse(text[:10] if _ISO_DAY.match(text) else "", "%Y-%m-%d")
        if day is None:
            if re.fullmatch(r"\d{5}(\.\d+)?", text):
                advice = "if it is a spreadsheet's day number, format the column as dates"
                raise BadCell(position, f"{text!r} is not a date; {advice}")
            expected = f"of the form {self.spelling}" if self.spelling else "of a known form"
            raise BadCell(position, f"{text[:60]!r} is not a date {expected}; see date_format=")
        return day

    def _find_format(self, places: dict[str, int]) -> str | None:
        """Return the format that fits the most texts in a row. ISO dates need none."""
        texts = [text for text in places if not _ISO_DAY.fullmatch(text)]
        fitting = list(_DAY_FORMATS)
        for count, text in enumerate(texts):
            remaining = [form for form in fitting if _parse(text, form)]
            if not remaining:
                return fitting[0] if count else None  # reading this text will fail
            fitting = remaining
        for text in texts:
            if len({_parse(text, form) for form in fitting}) > 1:
                if self._earlier in fitting:
                    return self._earlier
                choices = " or ".join(f"date_format={form!r}" for form in fitting)
                raise BadCell(
                    places[text],
                    f"the date {text!r} is ambiguous: day or month may come first; pass {choices}",
                )
        return fitting[0] if texts else None


def _day_text(value: Any, keep_time: bool) -> str:
    if isinstance(value, datetime.date):
        return value.isoformat()[:10]
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()
    return text if keep_time else _TIME_OF_DAY.sub("", text)


def _parse(text: str, form: str) -> datetime.date | None:
    if form == "%Y%m%d" and len(text) != 8:  # strptime would read a spreadsheet's 45123 as a date
        return None
    try:
        return datetime.datetime.strptime(text, form).date()
    except ValueError:
        return None


def period_starts(days: NDArray[np.datetime64], period: str) -> NDArray[np.datetime64]:
    """Return the first day of each day's period."""
    if period == "week":
        return days - (days.view(np.int64) + 3) % 7  # day 0 was a Thursday
    if period == "quarter":
        months = days.astype("datetime64[M]")
        starts: NDArray[np.datetime64] = (months - months.view(np.int64) % 3).astype(_DAY)
        return starts
    return days.astype(f"datetime64[{period[0].upper()}]").astype(_DAY)
