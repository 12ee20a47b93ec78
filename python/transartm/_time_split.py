"""Which vertices stand for a time after a given one."""

from __future__ import annotations

import numbers
from collections.abc import Mapping
from typing import Any

from transartm import _core
from transartm._tables.recipe import unknown_name


def later_vertices(vocabulary: _core.Vocabulary, after: Mapping[str, Any]) -> Any:
    """Return a mark for each vertex. A date without a time zone counts as UTC."""
    import numpy as np
    import pandas as pd

    if not isinstance(after, Mapping) or len(after) != 1:
        raise TypeError(f'after takes one modality and a time, as in {{"week": 44}}, not {after!r}')
    ((modality, moment),) = after.items()
    if modality not in vocabulary.modalities:
        raise ValueError(f"after: {unknown_name('modality', modality, vocabulary.modalities)}")
    is_number = isinstance(moment, numbers.Real)

    def times(texts: list[str]) -> Any:
        if is_number:
            values: Any = pd.Index(pd.to_numeric(texts, errors="coerce"))
        else:
            values = pd.to_datetime(texts, format="ISO8601", utc=True, errors="coerce")
        if values.hasnans:
            kind, text = "a number" if is_number else "an ISO date", texts[values.isna().argmax()]
            raise ValueError(f"after: {text!r} is not {kind}, as needed for {after!r}")
        return values

    (limit,) = times([str(moment)])
    block_of, later = _core.vertex_blocks(vocabulary), np.zeros(len(vocabulary), dtype=bool)
    blocks = [block for block, (_, name) in enumerate(vocabulary.blocks) if name == modality]
    for block in blocks:
        later[block_of == block] = times(vocabulary.names(block).tolist()) > limit
    marks = later[np.isin(block_of, blocks)]
    if marks.all() or not marks.any():
        raise ValueError(f"after: {'every' if marks.any() else 'no'} {modality} is after {moment}")
    return later
