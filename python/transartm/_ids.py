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


def to_index(texts: list[str], dtype: str, name: str | None) -> pd.Index:
    """Restore the ids that had this dtype. They all stay text if one is not of that dtype."""
    import pandas as pd

    if dtype.startswith(_CATEGORY):
        return pd.CategoricalIndex(to_index(texts, value_dtype(dtype), None), name=name)
    if dtype:
        try:
            values = _parser(dtype)(texts)
            if to_text(values) == texts:
                return cast("pd.Index", pd.Index(values, values.dtype, copy=False, name=name))
        except (ValueError, TypeError, ArithmeticError, ImportError):
            pass  # a model can learn ids of another kind later on
    return cast("pd.Index", pd.Index(texts, dtype=_text_dtype(), name=name))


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


def container_index(texts: list[str], metadata: _core.Metadata) -> pd.Index:
    return to_index(texts, metadata.container_dtype, metadata.container_name or None)


def vertex_index(texts: list[str], modality: str, metadata: _core.Metadata) -> pd.Index:
    info = metadata.modalities.get(modality)
    return to_index(texts, info.dtype if info else "", modality)


def display_names(modality: str, metadata: _core.Metadata) -> pd.Series[str]:
    """Return the display names of a modality, indexed by vertex."""
    import pandas as pd

    info = metadata.modalities.get(modality)
    names = info.display_names if info else {}
    index = vertex_index(list(names), modality, metadata)
    return pd.Series(list(names.values()), index=index, dtype=_text_dtype(), name="name")
