"""Between the user's ids and the canonical text by which the library matches them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from transartm import _core

if TYPE_CHECKING:
    import pandas as pd


def to_text(values: Iterable[object]) -> list[str]:
    """Return the canonical text of each id."""
    return [str(value) for value in values]


def to_index(texts: list[str], dtype: str, name: str | None) -> pd.Index:
    """Restore the ids that had this dtype."""
    import pandas as pd

    index = pd.Index(texts, name=name)
    return index.astype(dtype) if dtype else index


def container_index(texts: list[str], metadata: _core.Metadata) -> pd.Index:
    return to_index(texts, metadata.container_dtype, metadata.container_name or None)


def vertex_index(texts: list[str], modality: str, metadata: _core.Metadata) -> pd.Index:
    info = metadata.modalities.get(modality)
    return to_index(texts, info.dtype if info else "", modality)
