"""Between the user's ids and the canonical text by which the library matches them.

The text of 7, 7.0 and "7" is ``7``. A dtype, stored beside the texts, turns them back into ids. It
is "" for text, the name of a pandas dtype, a key of `_OBJECT_TYPES`, or "category:" and one of
those.
"""

from __future__ import annotations

import datetime
import decimal
import functools
import uuid
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, cast

from transartm import _core

if TYPE_CHECKING:
    import pandas as pd

Texts = list[str] | _core.Strings

_CATEGORY = "category:"
# Ids that pandas holds as Python objects, with what reads their text.
_OBJECT_TYPES: dict[str, Callable[[str], object]] = {
    "integer": int,
    "date": datetime.date.fromisoformat,
    "time": datetime.time.fromisoformat,
    "decimal": decimal.Decimal,
    "uuid": uuid.UUID,
    "bytes": str.encode,
}


def to_text(values: Iterable[object]) -> list[str]:
    """Return the canonical text of each id. Raises ValueError for a missing one, such as None."""
    dtype = getattr(values, "dtype", None)
    if str(dtype).lower() == "float32":
        import numpy as np

        values = np.asarray(values, dtype=np.float32)  # 0.1 is not 0.10000000149
    elif hasattr(values, "tolist") and getattr(dtype, "kind", "") not in "mM":
        values = values.tolist()
    return [
        value if type(value) is str else str(value) if type(value) is int else _text_of(value)
        for value in values
    ]


def to_strings(values: Iterable[object]) -> _core.Strings:
    """As `to_text`, with no Python object for each id where they are integers or Arrow's text."""
    import numpy as np

    dtype = getattr(values, "dtype", None)
    if isinstance(values, range):
        return _core.Strings.of_integers(np.arange(values.start, values.stop, values.step))
    if isinstance(dtype, np.dtype) and dtype.kind == "i":
        return _core.Strings.of_integers(np.asarray(values))
    if is_arrow_text(dtype):
        import pyarrow as pa

        column = pa.chunked_array(pa.array(values)).cast(pa.large_string()).combine_chunks()
        if len(column) and not column.null_count:
            _, offsets, data = column.buffers()
            bounds = np.frombuffer(offsets, np.int64, len(column) + 1, 8 * column.offset)
            return _core.Strings.of_buffers(bounds, np.frombuffer(data, np.uint8))
    return _core.Strings(to_text(values))


def is_arrow_text(dtype: Any) -> bool:
    return str(dtype) in ("str", "string") and getattr(dtype, "storage", "") == "pyarrow"


def _as_strings(texts: Texts) -> _core.Strings:
    return texts if isinstance(texts, _core.Strings) else _core.Strings(texts)


def _as_list(texts: Texts) -> list[str]:
    return texts if isinstance(texts, list) else texts.tolist()


def _text_of(value: Any) -> str:
    import numpy as np
    import pandas as pd

    if pd.isna(value) is True or (isinstance(value, np.generic) and pd.isna(value)):
        raise ValueError(f"an id cannot be missing ({value!r})")
    if isinstance(value, float | np.floating):
        return str(int(value)) if value.is_integer() and -1e19 < value < 1e19 else str(value)
    if isinstance(value, datetime.datetime | np.datetime64):
        moment = pd.Timestamp(value)
        if moment.tzinfo is not None:
            return str(moment.tz_convert("UTC"))
        return str(moment).removesuffix(" 00:00:00")
    if isinstance(value, datetime.timedelta | np.timedelta64):
        return str(pd.Timedelta(value))
    if isinstance(value, decimal.Decimal):
        text = format(value, "f")
        return text.rstrip("0").removesuffix(".") if "." in text else text
    if isinstance(value, bytes | bytearray):
        return value.decode(errors="backslashreplace")
    return str(value)


def dtype_of(values: pd.Index) -> str:
    """Return the dtype to store for these ids."""
    import pandas as pd

    if isinstance(values, pd.CategoricalIndex):
        return _CATEGORY + dtype_of(values.categories)
    kind = values.inferred_type
    if values.dtype.kind == "O" or kind == "date":
        if isinstance(values.dtype, pd.PeriodDtype):
            return str(values.dtype)
        if kind == "mixed" and all(isinstance(value, uuid.UUID) for value in values):
            return "uuid"
        if kind in ("integer", "floating", "mixed-integer-float", "boolean", "datetime"):
            narrowed = pd.Index(values.tolist())
            if narrowed.dtype.kind != "O":
                return str(narrowed.dtype)
        return kind if kind in _OBJECT_TYPES else ""
    return "" if kind == "string" else str(values.dtype)


def value_dtype(dtype: str) -> str:
    """Return the dtype of the ids themselves, also if they were categories."""
    return dtype.removeprefix(_CATEGORY)


def to_index(texts: Texts, dtype: str, name: str | None) -> pd.Index:
    """Restore the ids that had this dtype. They all stay text if one is not of that dtype."""
    import pandas as pd

    if dtype.startswith(_CATEGORY):
        return pd.CategoricalIndex(to_index(texts, value_dtype(dtype), None), name=name)
    if dtype == "int64" and (numbers := _as_strings(texts).integers()) is not None:
        return cast("pd.Index", pd.Index(numbers, copy=False, name=name))
    if dtype:
        try:
            values = _parser(dtype)(listed := _as_list(texts))
            if to_text(values) == listed:
                return cast("pd.Index", pd.Index(values, values.dtype, copy=False, name=name))
        except (ValueError, TypeError, ArithmeticError, ImportError):
            pass  # a model can learn ids of another kind later on
    return cast("pd.Index", pd.Index(_text_array(texts), dtype=_text_dtype(), name=name))


def _text_array(texts: Texts) -> Any:
    if isinstance(texts, list) or not is_arrow_text(_text_dtype()):
        return _as_list(texts)
    import pyarrow as pa

    buffers = map(pa.py_buffer, texts.buffers())
    return _text_dtype().__from_arrow__(pa.LargeStringArray.from_buffers(len(texts), *buffers))


@functools.cache
def _text_dtype() -> Any:
    import pandas as pd

    return pd.Index([""]).dtype


@functools.lru_cache(maxsize=64)
def _parser(dtype: str) -> Callable[[list[str]], Any]:
    """Return what makes an array of this dtype from canonical texts."""
    import numpy as np
    import pandas as pd

    if dtype in _OBJECT_TYPES:
        return lambda texts: np.array(list(map(_OBJECT_TYPES[dtype], texts)), dtype=object)
    target: Any = pd.api.types.pandas_dtype(dtype)
    readers: dict[str, Callable[[str], object]] = {
        "i": int,
        "u": int,
        "f": float,
        "b": "True".__eq__,
        "M": pd.Timestamp,
        "m": pd.Timedelta,
    }
    read = readers.get(target.kind, str)
    make: Any = np.array if isinstance(target, np.dtype) and target.kind not in "mM" else pd.array
    return lambda texts: make(list(map(read, texts)), dtype=target)


def container_index(texts: Texts, metadata: _core.Metadata) -> pd.Index:
    return to_index(texts, metadata.container_dtype, metadata.container_name or None)


def vertex_index(texts: Texts, modality: str, metadata: _core.Metadata) -> pd.Index:
    info = metadata.modalities.get(modality)
    return to_index(texts, info.dtype if info else "", modality)


def shown_names(texts: Texts, modality: str, metadata: _core.Metadata) -> _core.Strings:
    """Return the display name of each vertex, or else its text."""
    info = metadata.modalities.get(modality)
    return info.shown(_as_strings(texts)) if info else _as_strings(texts)


def display_names(modality: str, metadata: _core.Metadata) -> pd.Series[str]:
    """Return the display names of a modality, indexed by vertex."""
    import pandas as pd

    info = metadata.modalities.get(modality)
    names = info.display_names if info else {}
    index = vertex_index(list(names), modality, metadata)
    return pd.Series(list(names.values()), index=index, dtype=_text_dtype(), name="name")
