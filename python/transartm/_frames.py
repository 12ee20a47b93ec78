"""A model's matrices and records as pandas objects under the user's own ids, and back."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from transartm import _core, _ids

if TYPE_CHECKING:
    import numpy.typing as npt
    import pandas as pd


@functools.lru_cache(maxsize=8)
def _topic_index(names: tuple[str, ...]) -> pd.Index:
    import pandas as pd

    return pd.Index(names)


def by_topic(values: npt.NDArray[Any], index: pd.Index, topics: Sequence[str]) -> pd.DataFrame:
    import pandas as pd

    # Another thread may have appended topics since the values were computed.
    columns = _topic_index(tuple(topics)[: values.shape[1]]).view()
    return pd.DataFrame(values, index=index, columns=columns, copy=False)


def transaction_index(containers: pd.Index, lengths: npt.NDArray[Any]) -> pd.MultiIndex:
    """The container and position of each transaction, from the number in each container."""
    import numpy as np
    import pandas as pd

    positions = np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    return pd.MultiIndex.from_arrays(
        [containers.repeat(lengths), positions], names=["container", "position"]
    )


def vertices(state: _core.ModelState, block: int) -> pd.Index:
    _, modality = state.vocabulary.blocks[block]
    return _ids.vertex_index(state.names(block), modality, state.metadata)


def chosen_vertices(state: _core.ModelState, block: int, rows: Any) -> tuple[pd.Index, pd.Index]:
    """The ids and the display names of these rows of a block."""
    import numpy as np

    _, modality = state.vocabulary.blocks[block]
    distinct, places = np.unique(np.asarray(rows, dtype=np.int64), return_inverse=True)
    texts = state.names(block)
    shown = _ids.shown_names(texts.take(distinct), modality, state.metadata)
    ids = _ids.vertex_index(texts, modality, state.metadata)
    return ids.take(rows), _ids.to_index(shown, "", None).take(places)


def display_names(state: _core.ModelState, block: int, texts: _ids.Texts) -> list[str]:
    return _ids.shown_names(texts, state.vocabulary.blocks[block][1], state.metadata).tolist()


def topic_columns(frame: pd.DataFrame, topics: Sequence[str], what: str) -> npt.NDArray[Any]:
    """The frame's values in the model's order of topics. Numbered columns count by position."""
    import pandas as pd

    if set(frame.columns) == set(topics):
        frame = frame[list(topics)]
    elif not frame.columns.equals(pd.RangeIndex(len(frame.columns))):
        unknown = [name for name in frame.columns if name not in topics]
        missing = [name for name in topics if name not in frame.columns]
        raise ValueError(
            f"the columns of {what} must be the model's topics; "
            f"unknown: {unknown[:10]}, missing: {missing[:10]}"
        )
    return frame.to_numpy(dtype="float32")


def history(rows: list[tuple[int, int, list[tuple[str, float]]]]) -> pd.DataFrame:
    import pandas as pd

    records = [
        {"update": update, "inferred_with": old, **dict(values)} for update, old, values in rows
    ]
    frame = pd.DataFrame(records, columns=None if records else ["update", "inferred_with"])
    # An update whose batches lack a type has no new figure for it.
    frame = frame.set_index("update").ffill()
    return frame.astype(dict.fromkeys(frame.columns[frame.isna().any()], "Float64"))


def top_vertices(
    state: _core.ModelState, block: int, n: int, relevance: float, topics: Sequence[str]
) -> pd.DataFrame:
    import pandas as pd

    _, modality = state.vocabulary.blocks[block]
    rows = state.top_vertices(block, n, relevance)
    frame = pd.DataFrame(rows, columns=["topic", "rank", "vertex", "probability", "lift"])
    texts = frame["vertex"].tolist()
    frame["topic"] = [topics[t] for t in frame["topic"]]
    frame["vertex"] = _ids.vertex_index(texts, modality, state.metadata)
    frame.insert(3, "name", display_names(state, block, texts))
    return frame
