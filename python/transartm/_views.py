"""What user-defined regularizers and scores get to see."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from transartm import _core, _frames, _ids

if TYPE_CHECKING:
    import numpy as np
    import numpy.typing as npt
    import pandas as pd


class ModelView:
    """A model at one update. Its arrays are read-only views that stay valid and never change.

    Keeping one keeps a matrix of the size of Phi in memory.

    Attributes
    ----------
    phi
        Vertices x topics, with the blocks one after another: see `rows`.
    counts
        n_vtk, shaped as `phi`. It may be None for a regularizer of Theta.
    topic_mask
        True for the topics of the scope.
    blocks
        The (transaction type, modality) of each block of the scope.
    num_updates
        How many updates Phi has had.
    """

    def __init__(
        self, state: _core.ModelState, blocks: list[int], topic_mask: npt.NDArray[np.float32]
    ) -> None:
        self._state = state
        self.phi = _core.phi_view(state)
        self.counts = _core.counts_view(state)
        self.topic_mask = topic_mask > 0
        self.blocks: list[tuple[str, str]] = [state.vocabulary.blocks[each] for each in blocks]
        self.num_updates = state.num_updates

    @property
    def topic_names(self) -> list[str]:
        return _core.topic_names(self._state)

    @property
    def topic_sizes(self) -> npt.NDArray[np.float64]:
        """Each topic's share of all counts."""
        import numpy as np

        return np.array(self._state.topic_sizes())

    def rows(self, modality: str | None = None, transaction_type: str | None = None) -> slice:
        """The rows of one block. Name it if there are several."""
        return slice(*_core.block_rows(self._state, self._block(modality, transaction_type)))

    def vertices(
        self, modality: str | None = None, transaction_type: str | None = None
    ) -> pd.Index:
        """The vertex of each of those rows."""
        return _frames.vertices(self._state, self._block(modality, transaction_type))

    def _block(self, modality: str | None, transaction_type: str | None) -> int:
        return self._state.only_block(modality or "", transaction_type or "")


class BatchView:
    """The containers of one batch, in flat arrays that are yours to keep.

    Attributes
    ----------
    container_ids
        The user's ids, with the dtype that they had in training.
    container_offsets
        Container d holds the transactions ``container_offsets[d]:container_offsets[d + 1]``.
    weights
        n_dx of each transaction.
    edge_offsets, rows
        The vertices of transaction x are ``rows[edge_offsets[x]:edge_offsets[x + 1]]``, as rows of
        Phi. -1 stands for one that the model does not know.
    """

    def __init__(self, model: ModelView, ids: list[str], *arrays: npt.NDArray[Any]) -> None:
        import numpy as np

        self.container_ids = _ids.container_index(ids, model._state.metadata)
        container_offsets, edge_offsets, self.rows, self.weights = arrays
        self.container_offsets = container_offsets.astype(np.int64)
        self.edge_offsets = (
            edge_offsets.astype(np.int64) if len(edge_offsets) else np.arange(len(self.rows) + 1)
        )

    def __len__(self) -> int:
        return len(self.container_ids)
