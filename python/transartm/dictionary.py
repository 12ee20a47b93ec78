"""How often vertices occur, alone and together."""

from __future__ import annotations

import numbers
import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from transartm import _core, _ids
from transartm._progress import ProgressBar

if TYPE_CHECKING:
    import pandas as pd

    from transartm.collection import Collection


class Dictionary:
    """The frequencies of a collection's vertices, pooled over transaction types.

    A dictionary never changes: its methods return new ones.

    Examples:
        >>> data = Collection.from_texts(["tea for two", "green tea"])
        >>> data.filter(Dictionary(data).filter(min_df=2))
        <Collection of 2 containers, 2 edges and 1 vertices>
    """

    def __init__(self, data: Collection | _core.Dictionary) -> None:
        self._core = data if isinstance(data, _core.Dictionary) else _core.Dictionary(core_of(data))

    def __len__(self) -> int:
        return len(self._core)

    def __contains__(self, vertex: object) -> bool:
        """Whether any modality has this vertex."""
        [name] = _ids.to_text([vertex])
        return any(self._core.find(modality, name) is not None for modality in self.modalities)

    def __repr__(self) -> str:
        pairs = f" and {self._core.num_pairs:,} pairs" if self._core.num_pairs else ""
        return f"<Dictionary of {len(self):,} vertices{pairs}>"

    @property
    def modalities(self) -> list[str]:
        """The names of its modalities."""
        return self._core.vocabulary.modalities

    @property
    def num_containers(self) -> int:
        """The size of the collection that the frequencies come from."""
        return self._core.num_containers

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each vertex, in order of first occurrence.

        The columns are modality, vertex, tf (its summed weight), df (the containers that hold it)
        and share (tf divided by the sum over its modality).
        """
        import pandas as pd

        core = self._core
        frame = vertex_frame(core.vocabulary, core.metadata).drop(columns="type")
        frequencies = {"tf": core.tf(), "df": core.df().astype("int64"), "share": core.shares()}
        return pd.concat([frame, pd.DataFrame(frequencies)], axis=1)

    def filter(
        self,
        *,
        min_df: float | None = None,
        max_df: float | None = None,
        min_tf: float | None = None,
        max_tf: float | None = None,
        max_size: int | None = None,
        apply_to: str | Iterable[str] | None = None,
    ) -> Dictionary:
        """Keep the vertices within these bounds, which are inclusive.

        Args:
            min_df, max_df: An int is a number of containers, and a float a share of them.
            min_tf, max_tf: Bounds on the summed weight.
            max_size: Then keep this many in each modality, by largest tf and then by name.
            apply_to: The modalities to filter, all by default. The others pass whole.
        """
        bounds = dict(min_df=min_df, max_df=max_df, min_tf=min_tf, max_tf=max_tf, max_size=max_size)
        return Dictionary(self._core.filter(frequency_filter(bounds, apply_to)))

    def select(self, mask: Any) -> Dictionary:
        """Keep the vertices marked True, given one bool for each row of `to_frame`."""
        import numpy as np

        keep = np.asarray(mask)
        if keep.dtype != bool:
            raise TypeError(f"mask must hold True or False for each vertex, not {keep.dtype}")
        return Dictionary(self._core.select(keep))

    def with_cooccurrences(
        self, data: Collection, window: int | None = None, *, min_tf: float = 0, min_df: int = 0
    ) -> Dictionary:
        """Count how often this dictionary's vertices meet others of their modality in `data`.

        Args:
            data: Any collection, such as a reference corpus.
            window: Pair each vertex with this many after it, which needs ``keep_order=True``. By
                default all vertices of a container are paired.
            min_tf, min_df: Drop rarer pairs, once PPMI is known.
        """
        settings = {"window": window, "min_tf": min_tf, "min_df": min_df}
        with ProgressBar("Counting pairs") as progress:
            return Dictionary(self._core.with_cooccurrences(core_of(data), settings, progress))

    def cooccurrences(self) -> pd.DataFrame:
        """Return what `with_cooccurrences` counted, with each pair once.

        The columns are modality, first, second, tf (how often they meet), df (in how many
        containers), and the positive pointwise mutual information by each: ppmi and ppmi_df.
        """
        import pandas as pd

        vertices = vertex_frame(self._core.vocabulary, self._core.metadata)
        columns = self._core.pairs()
        modality = vertices["modality"].array.take(columns["first"])
        for side in ("first", "second"):
            columns[side] = vertices["vertex"].array.take(columns[side])
        columns["df"] = columns["df"].astype("int64")
        return pd.DataFrame({"modality": modality, **columns})

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one checksummed file. After any failure, the old file is whole."""
        self._core.save(path)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Dictionary:
        """Read what `save` wrote. Raises FormatError for a damaged file."""
        return cls(_core.Dictionary.load(path))


def core_of(data: Any) -> _core.Collection:
    core = getattr(data, "_core", None)
    if not isinstance(core, _core.Collection):
        raise TypeError(f"expected a Collection, not a {type(data).__name__}")
    return core


def as_names(names: str | Iterable[str] | None) -> list[str] | None:
    if names is None:
        return None
    return [names] if isinstance(names, str) else list(names)


def frequency_filter(
    bounds: Mapping[str, Any], apply_to: str | Iterable[str] | None
) -> _core.FrequencyFilter:
    def key(name: str, bound: object) -> str:
        is_share = isinstance(bound, numbers.Real) and not isinstance(bound, numbers.Integral)
        return f"{name}_share" if name.endswith("df") and is_share else name

    named = {key(name, bound): bound for name, bound in bounds.items()}
    return _core.FrequencyFilter(named, as_names(apply_to))


def vertex_frame(vocabulary: _core.Vocabulary, metadata: _core.Metadata) -> pd.DataFrame:
    """Return the type, the modality and the user's own id of each vertex, by its number."""
    import numpy as np
    import pandas as pd

    blocks = _core.vertex_blocks(vocabulary)
    parts = [
        pd.Series(_ids.vertex_index(vocabulary.names(block), modality, metadata))
        for block, (_, modality) in enumerate(vocabulary.blocks)
    ]
    if len({str(part.dtype) for part in parts}) > 1:
        parts = [part.astype(object) for part in parts]  # or 7 beside 0.5 would become 7.0
    by_block = pd.concat(parts, ignore_index=True) if parts else pd.Series([], dtype=object)
    places = np.empty(len(blocks), np.int64)
    places[np.argsort(blocks, kind="stable")] = np.arange(len(blocks))
    vertices = by_block.take(places).reset_index(drop=True)
    names = pd.DataFrame(vocabulary.blocks, columns=["type", "modality"], dtype="category")
    return names.take(blocks).reset_index(drop=True).assign(vertex=vertices)
