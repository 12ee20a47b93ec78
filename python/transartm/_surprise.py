"""The method of `MasterModel` that finds unusual transactions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from transartm import _core, _frames, _ids
from transartm._arguments import core_of
from transartm._collection_tools import occurrences
from transartm._progress import ProgressBar
from transartm._settings import Settings
from transartm.collection import Collection
from transartm.streams import ThetaTracker, tracker_core

if TYPE_CHECKING:
    import pandas as pd


class Surprising(Settings):
    """A part of `MasterModel`."""

    def surprise(
        self,
        data: Collection,
        *,
        reference: pd.DataFrame | None = None,
        past: ThetaTracker | None = None,
        in_training: bool | None = None,
    ) -> pd.DataFrame:
        """How unexpected each transaction is in its container. See docs/prediction.md.

        The rows are those of `transaction_topics`. A column for each modality holds the
        transaction's vertex, or a tuple of them. The others are:

        - ``type``, ``weight``, and the numbers of ``vertices`` and of ``unknown`` ones;
        - ``surprise``: -ln p of the transaction, given the container's other transactions;
        - ``rarity``: the same from the overall frequencies of its vertices alone;
        - ``p_value``: the share of its type's transactions that are as surprising per vertex.

        Parameters
        ----------
        reference
            An earlier result, of ordinary transactions, to take the shares from instead of `data`.
        past
            The containers' earlier transactions, which should not yet include `data`.
        in_training
            Whether the model was fitted on these transactions, each of which is then taken out of
            Phi before it is scored. The model recognises the last 256 collections that it was
            fitted on, but not parts of them. ``attrs["in_training"]`` tells what was assumed.
        """
        import numpy as np
        import pandas as pd

        core, ordinary = core_of(data), None if reference is None else _by_type(reference)
        with ProgressBar("surprise") as progress:
            scored = _core.surprise(self._core, core, in_training, tracker_core(past), progress)
        containers, edges, vertices, weights = occurrences(core)
        firsts = np.flatnonzero(np.diff(edges, prepend=-1))
        scores = {
            "type": pd.Categorical.from_codes(scored.types, pd.Index(scored.type_names)),
            "weight": weights[firsts].astype(float),
            "vertices": scored.num_vertices.astype(int),
            "unknown": scored.num_unknown.astype(int),
            "surprise": scored.surprise,
            "rarity": scored.rarity,
            "p_value": scored.p_values(ordinary),
        }
        named = {
            modality + "_" * (modality in scores): _vertex_column(core, modality, edges, vertices)
            for modality in data.modalities
        }
        lengths = np.bincount(containers[firsts], minlength=len(data))
        index = _frames.transaction_index(data.container_ids, lengths)
        frame = pd.DataFrame(named | scores, index=index, copy=False)
        frame.attrs["in_training"] = scored.in_training
        return frame


def _by_type(reference: pd.DataFrame) -> dict[str, Any]:
    if not {"type", "surprise", "vertices"} <= set(getattr(reference, "columns", ())):
        raise TypeError("reference must be a result of surprise, or some of its rows")
    per_vertex = reference["surprise"].to_numpy() / reference["vertices"].to_numpy()
    groups = reference.groupby("type", observed=True).indices
    return {str(kind): per_vertex[rows] for kind, rows in groups.items()}


def _vertex_column(core: _core.Collection, modality: str, edges: Any, vertices: Any) -> Any:
    """For each transaction its vertex of the modality, or tuples if any has several."""
    import numpy as np
    import pandas as pd

    vocabulary, texts = core.vocabulary, list[str]()
    block_of, places = _core.vertex_blocks(vocabulary), np.full(len(vocabulary), -1)
    for block, (_, own) in enumerate(vocabulary.blocks):
        if own == modality:
            names = vocabulary.names(block)
            places[block_of == block] = len(texts) + np.arange(len(names))
            texts += names
    ids = _ids.vertex_index(texts, modality, core.metadata)
    kept = places[vertices] >= 0
    edges, found = edges[kept], places[vertices[kept]]
    if (np.diff(edges) == 0).any():
        values = ids.take(found).tolist()
        bounds = np.searchsorted(edges, np.arange(core.num_edges + 1)).tolist()
        tuples = [tuple(values[a:b]) for a, b in zip(bounds, bounds[1:], strict=False)]
        return pd.Series(tuples, dtype=object).to_numpy()
    if len(edges) == core.num_edges:
        return ids.take(found).array
    chosen = np.full(core.num_edges, -1)
    chosen[edges] = found
    # A gap would turn plain integers into floats.
    column = pd.Series(ids).convert_dtypes() if ids.dtype.kind in "iub" else ids
    return column.array.take(chosen, allow_fill=True)
