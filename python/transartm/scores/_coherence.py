"""The coherence of any lists of vertices."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal

from transartm import _core, _ids
from transartm._arguments import core_of, require_count
from transartm.collection import Collection

if TYPE_CHECKING:
    import pandas as pd

Measure = Literal["npmi", "umass"]


def coherence(
    lists: Iterable[Iterable[Any]],
    data: Collection,
    measure: Measure = "npmi",
    *,
    window: int = 0,
    as_gensim: bool = False,
    modality: str | None = None,
    transaction_type: str | None = None,
) -> pd.Series[float]:
    """The coherence in `data` of each list of vertices, such as another library's top words.

    Lists come best first. See `Npmi` and `UMass` for the measures and windows. Name a modality if
    `data` has several.

    Examples
    --------
    >>> import transartm as ta
    >>> data = ta.Collection.from_texts(["tea cup", "tea cup", "oil car", "oil"])
    >>> ta.scores.coherence([["tea", "cup"], ["oil", "car"]], data).round(2).tolist()
    [1.0, 0.5]
    """
    import pandas as pd

    core = core_of(data)
    check_measure(measure)
    require_count("window", window)
    if modality is None and len(data.modalities) != 1:
        raise ValueError(f"name the modality of the lists; the collection has {data.modalities}")
    if transaction_type not in (None, *data.transaction_types):
        raise ValueError(
            f"unknown transaction type {transaction_type!r}; "
            f"the collection has {data.transaction_types}"
        )
    lists = list(lists)
    if any(isinstance(each, str) for each in lists):
        raise TypeError("lists must hold a list of vertices for each topic, not strings")
    values, missing_shares = _core.coherence(
        [_ids.to_text(each) for each in lists],
        transaction_type or "",
        modality or data.modalities[0],
        core,
        measure == "umass",
        window,
        as_gensim,
    )
    warn_of_missing(missing_shares)
    return pd.Series(values, name=measure, dtype=float)


def check_measure(measure: str) -> None:
    if measure not in ("npmi", "umass"):
        raise ValueError(f'measure must be "npmi" or "umass", not {measure!r}')


def warn_of_missing(shares: Sequence[float]) -> None:
    if any(shares):
        warnings.warn(
            f"the collection lacks {sum(shares) / len(shares):.1%} of the top vertices, which "
            "were left out of the coherence",
            stacklevel=3,
        )
