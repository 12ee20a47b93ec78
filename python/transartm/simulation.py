"""Transactions drawn from a known topic model."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING

from transartm import _core, _frames
from transartm._progress import ProgressBar
from transartm.collection import Collection

if TYPE_CHECKING:
    import pandas as pd


class Simulation:
    """What `simulate` returns: the true model, and the same edges in three layouts.

    A layout is drawn when it is first used.
    """

    def __init__(self, core: _core.Simulation) -> None:
        self._core = core

    def __repr__(self) -> str:
        return "<Simulation of {:,} containers and {} topics>".format(*self.theta.shape)

    @functools.cached_property
    def transactions(self) -> Collection:
        """The edges whole, under their types."""
        return self._draw(_core.SimulatedLayout.TRANSACTIONS)

    @functools.cached_property
    def multimodal(self) -> Collection:
        """Each vertex of an edge on its own, without the type."""
        return self._draw(_core.SimulatedLayout.MULTIMODAL)

    @functools.cached_property
    def plsa(self) -> Collection:
        """The same, as words of one modality."""
        return self._draw(_core.SimulatedLayout.PLSA)

    @property
    def classes(self) -> pd.Series[int]:
        """The class of each container."""
        import pandas as pd

        return pd.Series(self._core.classes(), name="class")

    @property
    def theta(self) -> pd.DataFrame:
        """The true Theta, as containers x topics. The background topics are the last."""
        import pandas as pd

        values = self._core.theta()
        return _frames.by_topic(values, pd.RangeIndex(len(values)), _topics(values.shape[1]))

    @property
    def phi(self) -> dict[tuple[str, str], pd.DataFrame]:
        """The true Phi, as vertices x topics for each (transaction type, modality)."""
        import pandas as pd

        values, vocabulary = self._core.phi(), self._core.vocabulary
        block_of, topics = _core.vertex_blocks(vocabulary), _topics(values.shape[1])
        frames = {}
        for block, (kind, modality) in enumerate(vocabulary.blocks):
            index = pd.Index(map(int, vocabulary.names(block)), name=modality)
            frames[kind, modality] = _frames.by_topic(values[block_of == block], index, topics)
        return frames

    def _draw(self, layout: _core.SimulatedLayout) -> Collection:
        with ProgressBar("simulate") as progress:
            return Collection(self._core.draw(layout, progress))


def simulate(
    num_edges: int = 13_500_000,
    *,
    num_topics: int = 50,
    num_background_topics: int = 3,
    num_containers: int = 5000,
    num_classes: int = 5,
    num_vertices: int = 1000,
    types: Sequence[Sequence[int]] | None = None,
    sparsity: float = 0.65,
    dominance: float = 3.0,
    dominant_share: float = 0.1,
    seed: int = 0,
) -> Simulation:
    """Draw a random topic model of a hypergraph, and transactions from it.

    The default sizes are those of I. Zharikov, *Multimodal Topic Models on Hypergraphs*.

    Parameters
    ----------
    num_edges
        The number of transactions, before equal ones are merged. The model does not depend on it.
    num_topics, num_background_topics
        All topics, and how many of them belong to no class and have no dominant vertices. The
        others are dealt out among the classes as their dominant topics.
    num_containers, num_classes, num_vertices
        The vertices are shared evenly among the modalities.
    types
        For each type, the modality of each vertex beside the container, numbered from 0. By default
        three types each of one, two and three vertices, over three modalities.
    sparsity
        The chance of each entry of Theta and Phi to be zeroed. No distribution is left empty.
    dominance
        An entry is the size of a normal draw with mean 0, and a dominant one with this mean.
    dominant_share
        The chance of a vertex to be dominant in a topic, drawn anew for each type.
    seed
        The same seed gives the same model and edges.

    Examples
    --------
    >>> import transartm as ta
    >>> simulated = ta.simulate(20_000, num_topics=10, num_containers=100)
    >>> ta.MasterModel(10).fit(simulated.transactions).transform(simulated.transactions).shape
    (100, 10)
    """
    settings = {name: value for name, value in locals().items() if name != "types"}
    if types is not None and not all(
        hasattr(each, "__len__") and all(hasattr(m, "__index__") and m >= 0 for m in each)
        for each in types
    ):
        raise ValueError(f"types must be lists of modality numbers, as [[0], [0, 1]], not {types}")
    return Simulation(_core.Simulation(settings, types))


def _topics(count: int) -> list[str]:
    return [f"topic_{t}" for t in range(count)]
