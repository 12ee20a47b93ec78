"""The argument `given` of `predict` and `recommend`: the other vertices of each query."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from transartm import _ids


def given_texts(
    given: Mapping[str, Any] | None, container_name: str, containers: Callable[[], Iterable[object]]
) -> list[tuple[str, list[str]]]:
    """Each modality with one canonical text, or one for each of the queries' `containers`.

    A Series whose index is named as the container column is matched by id, and all else by
    position.
    """
    import pandas as pd

    result = []
    for modality, values in (given or {}).items():
        texts = vertex_texts(values)
        if isinstance(values, pd.Series) and container_name and values.index.name == container_name:
            texts = _by_id(modality, texts, _ids.to_text(values.index), _ids.to_text(containers()))
        result.append((str(modality), texts))
    return result


def vertex_texts(values: Any) -> list[str]:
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
