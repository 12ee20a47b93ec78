"""The data that models are fitted on."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from transartm import _ids, _reprs
from transartm._collection_tools import CollectionTools
from transartm._files import FileStorage
from transartm._tables import TableInput
from transartm._texts import TextInput

if TYPE_CHECKING:
    import pandas as pd


class Collection(FileStorage, TableInput, TextInput, CollectionTools):
    """Containers (documents, households) with their transactions, cut into batches.

    A collection never changes. Make one with a ``from_...`` method or with `read`.
    """

    def __len__(self) -> int:
        return self._core.num_containers

    def __repr__(self) -> str:
        return (
            f"<Collection of {len(self):,} containers, {self.num_edges:,} edges and "
            f"{len(self._core.vocabulary):,} vertices>"
        )

    def _repr_html_(self) -> str:
        return _reprs.collection_html(repr(self), self._core)

    @property
    def num_edges(self) -> int:
        """The number of transactions, once equal ones within a container are merged."""
        return self._core.num_edges

    @property
    def num_batches(self) -> int:
        """How many batches `batches` yields."""
        return self._core.num_batches

    @property
    def modalities(self) -> list[str]:
        """The names of its modalities."""
        return self._core.vocabulary.modalities

    @property
    def transaction_types(self) -> list[str]:
        """The names of its transaction types."""
        return self._core.vocabulary.types

    @property
    def container_ids(self) -> pd.Index:
        """The user's ids, in input order."""
        return _ids.container_index(self._core.container_ids(), self._core.metadata)

    def batches(self) -> Iterator[Collection]:
        """Yield each batch as a collection of its own, for `MasterModel.process_batch`."""
        for index in range(self.num_batches):
            yield Collection(self._core.slice(index, index + 1))
