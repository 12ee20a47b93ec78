"""The methods of `Collection` that describe it and make new collections from it."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Literal, Self

from transartm import _core, _ids
from transartm._collection_part import CollectionPart
from transartm._extras import needs_extra
from transartm._output import Folder, Output
from transartm._progress import ProgressBar
from transartm._time_split import later_vertices
from transartm.dictionary import Dictionary, as_names, core_of, frequency_filter, vertex_frame
from transartm.summary import Summary

if TYPE_CHECKING:
    import pandas as pd

Names = str | Iterable[str] | None

_SPLITS = {
    "containers": _core.SplitBy.CONTAINERS,
    "counts": _core.SplitBy.COUNTS,
    "transactions": _core.SplitBy.TRANSACTIONS,
}


class CollectionTools(CollectionPart):
    """A part of `Collection`."""

    def summary(self) -> Summary:
        """Return the sizes by transaction type and modality, and the containers' lengths."""
        import pandas as pd

        core = self._core
        sizes, lengths, longest = _core.summarize(core)
        blocks = pd.DataFrame(
            sizes,
            index=pd.MultiIndex.from_tuples(core.vocabulary.blocks, names=["type", "modality"]),
            columns=["vertices", "edges", "containers", "weight"],
        )
        by_container = pd.Series(lengths, index=_container_ids(core), name="length")
        return Summary(blocks, by_container, core.num_edges, longest)

    def filter(
        self,
        dictionary: Dictionary | None = None,
        *,
        min_df: float | None = None,
        max_df: float | None = None,
        min_tf: float | None = None,
        max_tf: float | None = None,
        max_size: int | None = None,
        apply_to: Names = None,
        modalities: Names = None,
        transaction_types: Names = None,
        containers: Iterable[object] | None = None,
        folder: Folder = None,
        overwrite: bool = False,
        batch_edges: int | None = None,
    ) -> Self:
        """Return a part of the collection.

        A vertex that is filtered out leaves its transaction, and the rest of that stays. A
        container stays even if nothing is left in it.

        Args:
            dictionary: Keep only its vertices.
            min_df, max_df, min_tf, max_tf, max_size, apply_to: As in `Dictionary.filter`, with
                frequencies counted in what the other arguments keep.
            modalities, transaction_types: Keep only these.
            containers: The ids of those to keep, or True or False for each. Their order stays.
            folder: Write the batches here as they come, and stream them from there.
            overwrite: Replace a collection that `folder` holds.
            batch_edges: The size of a batch.
        """
        if dictionary is not None and not isinstance(dictionary, Dictionary):
            raise TypeError(f"dictionary must be a Dictionary, not a {type(dictionary).__name__}")
        bounds = dict(min_df=min_df, max_df=max_df, min_tf=min_tf, max_tf=max_tf, max_size=max_size)
        has_bounds = any(bound is not None for bound in bounds.values())
        if apply_to is not None and not has_bounds:
            raise ValueError("apply_to needs a bound such as min_df; to keep some, use modalities")
        frequencies = frequency_filter(bounds, apply_to)
        selects = any(
            x is not None for x in (dictionary, modalities, transaction_types, containers)
        )
        output = Output(folder, overwrite, batch_edges)
        data = self._core
        with contextlib.ExitStack() as stack:
            progress = stack.enter_context(ProgressBar("Filtering"))
            if selects or not has_bounds:
                data = _core.filter_collection(
                    data,
                    _core.BlockChoice(as_names(modalities), as_names(transaction_types)),
                    None if dictionary is None else dictionary._core,
                    None if containers is None else _container_mask(data, containers),
                    (stack.enter_context(output.scratch()) if has_bounds else output).target(),
                    progress,
                )
            if has_bounds:
                kept = _core.Dictionary(data).filter(frequencies)
                data = _core.filter_collection(
                    data, _core.BlockChoice(None, None), kept, None, output.target(), progress
                )
        return type(self)(data)

    def split(
        self,
        share: float | None = None,
        *,
        by: Literal["containers", "counts", "transactions"] | None = None,
        last: int | None = None,
        after: Mapping[str, object] | None = None,
        together: Names = None,
        seed: int = 0,
        modalities: Names = None,
        transaction_types: Names = None,
        containers: Iterable[object] | None = None,
        folders: tuple[Folder, Folder] = (None, None),
        overwrite: bool = False,
        batch_edges: int | None = None,
    ) -> tuple[Self, Self]:
        """Return a training part and a held-out part, which add up to this collection.

        Args:
            share: How much to hold out; 0.2 by default.
            by: "containers", the default, holds out whole containers. With the others, both parts
                have every container: "counts" holds out each occurrence with probability `share`,
                and "transactions" each transaction with all its weight.
            last: Instead hold out this many transactions from the end of each container, which
                needs ``keep_order=True``.
            after: Instead hold out what is later than a number or date, as in ``{"week": 44}``.
                A transaction without that modality stays in training.
            together: With ``by="transactions"``, those of a container that have the same vertices
                in these modalities go to the same part, such as a user's tags of one artist.
            seed: The same seed gives the same split.
            modalities, transaction_types: Within containers, hold out only transactions that have
                a vertex of these.
            containers: Within containers, hold out only from these, given as in `filter`.
            folders: Where to write the two parts, as with `folder` in `filter`.
            overwrite, batch_edges: As in `filter`.
        """
        if (last is not None) + (after is not None) + (share is not None or by is not None) > 1:
            raise ValueError("give either last, or after, or share and by")
        if by is not None and by not in _SPLITS:
            raise ValueError(f"by must be one of {list(_SPLITS)}, not {by!r}")
        if not isinstance(folders, tuple | list) or len(folders) != 2:
            raise TypeError(f"folders must be a pair of paths, not {folders!r}")
        if len({os.path.realpath(path) for path in folders if path}) < sum(map(bool, folders)):
            raise ValueError("folders must be two different folders")
        how = _SPLITS[by or "containers"] if last is None else _core.SplitBy.LAST
        kept, held_out = (Output(path, overwrite, batch_edges).target() for path in folders)
        with ProgressBar("Splitting") as progress:
            first, second = _core.split_collection(
                self._core,
                how if after is None else _core.SplitBy.VERTICES,
                {"share": share, "last": last, "seed": seed, "together": as_names(together)},
                _core.BlockChoice(as_names(modalities), as_names(transaction_types)),
                None if containers is None else _container_mask(self._core, containers),
                None if after is None else later_vertices(self._core.vocabulary, after),
                kept,
                held_out,
                progress,
            )
        return type(self)(first), type(self)(second)

    @classmethod
    def concat(
        cls,
        parts: Iterable[Self],
        *,
        folder: Folder = None,
        overwrite: bool = False,
        batch_edges: int | None = None,
    ) -> Self:
        """Return the containers of each part in turn, with vertices matched by name.

        Containers with equal ids stay apart. The other arguments are as in `filter`.
        """
        target = Output(folder, overwrite, batch_edges).target()
        with ProgressBar("Joining") as progress:
            return cls(_core.concatenate([core_of(part) for part in parts], target, progress))

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each vertex of each transaction.

        The columns are container, transaction (a running number), type, modality, vertex and
        weight. An empty container has no rows.
        """
        core = self._core
        rows, edges, vertices, weights = occurrences(core)
        frame = vertex_frame(core.vocabulary, core.metadata).take(vertices).reset_index(drop=True)
        frame.insert(0, "container", _container_ids(core).take(rows))
        frame.insert(1, "transaction", edges)
        frame["weight"] = weights.astype(float)
        return frame

    def to_counts(
        self,
        modality: str | None = None,
        transaction_type: str | None = None,
        *,
        vocabulary: Iterable[object] | None = None,
    ) -> tuple[Any, pd.Index]:
        """Return a SciPy CSR matrix of containers by vertices, and the vertex of each column.

        Args:
            modality: Which one to count; needed if there are several.
            transaction_type: Count only within this type.
            vocabulary: The vertices that the columns are to have, such as another collection's.
        """
        import numpy as np

        with needs_extra("sparse", "to_counts"):
            from scipy import sparse

        core = self._core
        names, column_of, modality = _columns(core, modality, transaction_type, vocabulary)
        parts = [sparse.csr_matrix((0, len(names)))]
        done = 0
        for rows, _, vertices, weights in _occurrences(core):
            kept = column_of[vertices] >= 0
            if kept.any():
                cells = (rows[kept] - done, column_of[vertices[kept]])
                shape = (cells[0][-1] + 1, len(names))
                parts.append(sparse.csr_matrix((weights[kept].astype(np.float64), cells), shape))
                done += shape[0]
        parts.append(sparse.csr_matrix((core.num_containers - done, len(names))))
        return sparse.vstack(parts, format="csr"), _ids.vertex_index(names, modality, core.metadata)


def _container_ids(core: _core.Collection) -> pd.Index:
    return _ids.container_index(core.container_ids(), core.metadata)


def _container_mask(core: _core.Collection, containers: Any) -> Any:
    import numpy as np

    if isinstance(containers, str):
        raise TypeError("containers must be a list of ids, not one string")
    values = containers if hasattr(containers, "dtype") else list(containers)
    if len(values) and all(isinstance(value, bool | np.bool_) for value in values):
        return np.asarray(values, dtype=bool)
    wanted = _core.Strings(list(set(_ids.to_text(values))))
    places = core.container_ids().positions_in(wanted)
    if unknown := wanted.take(np.setdiff1d(np.arange(len(wanted)), places)):
        raise ValueError(f"containers: {len(unknown):,} unknown ids, such as {min(unknown)!r}")
    return places >= 0


def occurrences(core: _core.Collection) -> list[Any]:
    """The container, edge, vertex and weight of every vertex occurrence."""
    import numpy as np

    batches = list(_occurrences(core)) or [[np.empty(0, dtype=int)] * 4]
    return list(map(np.concatenate, zip(*batches, strict=True)))


def _occurrences(core: _core.Collection) -> Iterator[list[Any]]:
    """Yield, batch by batch, the container, edge, vertex and weight of each vertex occurrence."""
    import numpy as np

    num_containers = num_edges = 0
    for index in range(core.num_batches):
        container_offsets, edge_offsets, vertices, weights = _core.batch_arrays(core, index)
        rows = np.repeat(np.arange(len(container_offsets) - 1), np.diff(container_offsets))
        edges = np.arange(len(weights))
        if len(edge_offsets):
            edges = np.repeat(edges, np.diff(edge_offsets))
        yield [rows[edges] + num_containers, edges + num_edges, vertices, weights[edges]]
        num_containers += len(container_offsets) - 1
        num_edges += len(weights)


def _columns(
    core: _core.Collection,
    modality: str | None,
    transaction_type: str | None,
    vocabulary: Iterable[object] | None,
) -> tuple[_core.Strings, Any, str]:
    """Return the names of the columns, each vertex's column or -1, and their modality."""
    import numpy as np

    known = core.vocabulary
    choice = _core.BlockChoice(as_names(modality), as_names(transaction_type)).resolve(known)
    blocks = [block for block, is_chosen in enumerate(choice) if is_chosen]
    modalities = sorted({known.blocks[block][1] for block in blocks})
    if len(modalities) > 1:
        raise ValueError(f"name the modality to count: one of {modalities}")
    columns = _core.IdCoder(empty_is_missing=False)
    if vocabulary is not None:
        wanted = _ids.to_strings(vocabulary)
        columns.code(wanted)
        if len(columns.texts) < len(wanted):
            raise ValueError("vocabulary names a vertex twice")
    block_of = _core.vertex_blocks(known)
    column_of = np.full(len(known), -1)
    for block in blocks:
        column_of[block_of == block] = columns.code(known.names(block))
    names = columns.texts if vocabulary is None else wanted
    column_of[column_of >= len(names)] = -1
    return names, column_of, modalities[0] if modalities else _core.DEFAULT_MODALITY
