"""The argument `given` of `predict` and `recommend`: the other vertices of each query."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from transartm import _core, _ids
from transartm._tables.recipe import by_column

_LOCAL_TIME = re.compile(r"\d{4}-\d\d-\d\d([ T][\d:.]+)?")


def given_texts(
    given: Mapping[Any, Any] | None,
    trained_on: _core.Metadata,
    container_name: str,
    containers: Callable[[], Iterable[object]],
) -> list[tuple[str, list[str]]]:
    """Each modality with one canonical text, or one for each of the queries' `containers`.

    A Series whose index is named as the container column is matched by id, and all else by
    position. Numbers and dates go into the ranges and periods of the training table.
    """
    import pandas as pd

    result = []
    for name, values in (given or {}).items():
        modality, texts = str(name), _texts(values)
        if isinstance(values, pd.Series) and container_name and values.index.name == container_name:
            texts = _by_id(modality, texts, _ids.to_text(values.index), _ids.to_text(containers()))
        result.append((modality, _in_buckets(modality, texts, trained_on)))
    return result


def _texts(values: Any) -> list[str]:
    """The canonical texts of one vertex or of several, with "" for a missing one."""
    import numpy as np
    import pandas as pd

    if not pd.api.types.is_list_like(values):
        values = [values]
    # Beside a None, pandas would round long integers to floats.
    column = pd.Series(values, dtype=None if hasattr(values, "dtype") else object)
    present = column.notna().to_numpy()
    texts = np.full(len(column), "", dtype=object)
    texts[present] = _ids.to_text(column[present])
    return list(texts)


def _by_id(modality: str, texts: list[str], ids: list[str], wanted: list[str]) -> list[str]:
    if ids == wanted:
        return texts
    by_id = dict(zip(ids, texts, strict=True))
    if len(by_id) < len(ids):
        raise ValueError(f"given: the index of {modality!r} has a container twice")
    return [by_id.get(container, "") for container in wanted]


def _in_buckets(modality: str, texts: list[str], metadata: _core.Metadata) -> list[str]:
    """A text that is no number or date, such as a range's own name, stays as it is."""
    import numpy as np
    import pandas as pd

    from transartm._tables.columns import QuantileColumn
    from transartm._tables.spelling import period_starts

    renamed = by_column(metadata, "modalities")
    buckets = by_column(metadata, "quantiles") | by_column(metadata, "dates")
    own = [rule for column, rule in buckets.items() if renamed.get(column, column) == modality]
    if len(own) != 1:
        return texts
    distinct = list(set(texts))
    if isinstance(rule := own[0], str):
        times = [text for text in distinct if _LOCAL_TIME.fullmatch(text)]
        starts = period_starts(np.array([text[:10] for text in times], "datetime64[D]"), rule)
        names = dict(zip(times, _ids.to_text(starts), strict=True))
    else:
        ranges = QuantileColumn(rule).finish()
        codes = ranges.codes(np.asarray(pd.to_numeric(distinct, errors="coerce"), dtype=float))
        names = {text: ranges.texts[c] for text, c in zip(distinct, codes, strict=True) if c >= 0}
    return [names.get(text, text) for text in texts]
