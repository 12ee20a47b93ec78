"""The sizes of a collection."""

from __future__ import annotations

import dataclasses
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Summary:
    """What `Collection.summary` returns.

    Attributes:
        blocks: A row for each (type, modality): its distinct vertices, the edges and the
            containers that hold one, and the summed weight of their occurrences.
        lengths: The summed weight of each container's transactions, by container id.
        num_edges: The number of transactions, once equal ones within a container are merged.
        longest_transaction: The most vertices in one transaction.
    """

    blocks: pd.DataFrame
    lengths: pd.Series[float]
    num_edges: int
    longest_transaction: int

    @property
    def num_containers(self) -> int:
        """The number of containers, empty ones included."""
        return len(self.lengths)

    @property
    def empty_containers(self) -> int:
        """The number of containers of weight 0."""
        return int((self.lengths == 0).sum())

    def __repr__(self) -> str:
        lines = [
            f"{self.num_containers:,} containers ({self.empty_containers:,} empty), "
            f"{self.num_edges:,} edges"
        ]
        if self.num_edges:
            lengths = self.lengths.agg(["min", "median", "mean", "max"])
            lines += [
                "container length: " + ", ".join(f"{k} {_shown(v)}" for k, v in lengths.items()),
                f"vertices in the longest transaction: {self.longest_transaction:,}",
                self.blocks.to_string(formatters=[_shown] * self.blocks.shape[1]),
            ]
        return "\n".join(lines)


def _shown(number: float) -> str:
    return f"{number:,.0f}" if number >= 1000 else f"{number:.4g}"
