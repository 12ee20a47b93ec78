"""Topics and their subtopics."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from transartm import _core, _frames
from transartm._arguments import core_of, require_count
from transartm._overview import Overview
from transartm._presenting import HierarchyPresentation
from transartm._progress import ProgressBar
from transartm.collection import Collection
from transartm.model import MasterModel

if TYPE_CHECKING:
    import pandas as pd


@dataclasses.dataclass(frozen=True, repr=False)
class TopicNode:
    """A topic with the subtopics whose main parent it is. It prints as an indented outline.

    The root has the level -1, and the first level's topics as its children. `size` is the topic's
    share of its level's counts, and `vertices` names its best.
    """

    name: str
    level: int
    size: float
    vertices: tuple[str, ...]
    children: tuple[TopicNode, ...]

    def __repr__(self) -> str:
        return "\n".join(
            "    " * (node.level - max(self.level, 0)) + node.line() for node in self.walk()
        )

    def line(self) -> str:
        """This topic's line of the outline."""
        return f"{self.name} ({self.size:.1%}): {', '.join(self.vertices)}"

    def walk(self) -> Iterator[TopicNode]:
        """Yield each topic from here down, before its children."""
        if self.level >= 0:
            yield self
        for child in self.children:
            yield from child.walk()


class Hierarchy(HierarchyPresentation):
    """Topic models from coarse to fine, in which each topic is a mixture of the next level's.

    Parameters
    ----------
    levels
        For each level a number of topics, or a `MasterModel`, which is copied.
    strength
        The weight of a level's parent beside the data. 0.3 by default.
    sparsing
        How hard weak links to parents are cut. 0.5 by default; 0 keeps them all.
    settings
        Arguments of `MasterModel`, for the levels that are given as numbers.

    Examples
    --------
    >>> import transartm as ta
    >>> data = ta.Collection.from_texts(["tea cup", "tea pot", "oil car", "oil can"] * 10)
    >>> ta.Hierarchy([2, 4]).fit(data).get_psi().shape
    (4, 2)
    """

    def __init__(
        self,
        levels: Sequence[int | MasterModel],
        strength: float | None = None,
        sparsing: float | None = None,
        **settings: Any,
    ) -> None:
        if not isinstance(levels, Sequence):
            raise TypeError(f"levels must be a list such as [5, 20], not {levels!r}")
        if settings and all(isinstance(level, MasterModel) for level in levels):
            raise TypeError(f"{list(settings)} would have no effect, as every level is a model")
        numbers = [level for level in levels if isinstance(level, int)]
        if numbers != sorted(numbers):
            raise ValueError(f"levels go from coarse to fine, such as [5, 20], not {numbers}")
        models = [
            level if isinstance(level, MasterModel) else _new_level(index, level, settings)
            for index, level in enumerate(levels)
        ]
        self._core = _core.Hierarchy([model._core for model in models], strength, sparsing)

    def __repr__(self) -> str:
        return f"<Hierarchy of {' > '.join(str(each.num_topics) for each in self.levels)} topics>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.levels, self._core.strength, self._core.sparsing)

    @property
    def levels(self) -> tuple[MasterModel, ...]:
        """The models themselves, coarsest first. Changing one changes the hierarchy."""
        core = self._core
        return tuple(MasterModel._around(core.level(i)) for i in range(core.num_levels))

    def fit(self, data: Collection, first_level: int = 0) -> Hierarchy:
        """Fit each level afresh, from `first_level` down. The levels above it stay as they are."""
        require_count("first_level", first_level)
        with ProgressBar("fit") as progress:
            self._core.fit(core_of(data), first_level, progress)
        return self

    def link(self, level: int) -> MasterModel:
        """Make the topics above the parents of a level, and return it for you to fit in any way."""
        index = self._lower_level(level)
        self._core.link(index)
        return self.levels[index]

    def transform(self, data: Collection) -> pd.DataFrame:
        """Theta of every level, with the columns (level, topic)."""
        import pandas as pd

        thetas = {index: level.transform(data) for index, level in enumerate(self.levels)}
        return pd.concat(thetas, axis=1, names=["level", "topic"])

    def get_psi(self, level: int = -1) -> pd.DataFrame:
        """p(subtopic | parent), as the level's topics x those of the level above."""
        return self._links(self._lower_level(level))[0]

    def links(self) -> pd.DataFrame:
        """A row for each link: level, topic, parent, psi and share. A topic's best comes first.

        ``psi`` is p(topic | parent), and ``share`` is p(parent | topic).
        """
        import pandas as pd

        rows = []
        for level in range(1, self._core.num_levels):
            psi, shares = self._links(level)
            for topic, own_psi, own in zip(psi.index, psi.values, shares.values, strict=True):
                ranked = (-own).argsort(kind="stable")[: (own > 0).sum()]
                rows += [(level, topic, psi.columns[a], own_psi[a], own[a]) for a in ranked]
        return pd.DataFrame(rows, columns=["level", "topic", "parent", "psi", "share"])

    def tree(
        self,
        n: int = 5,
        modality: str | None = None,
        transaction_type: str | None = None,
        relevance: float | None = 0.6,
    ) -> TopicNode:
        """The topics, each under its main parent, largest first. Dead topics are left out.

        The arguments choose each topic's vertices, as in `MasterModel.summary`. A topic that has
        no link at all hangs from the root.
        """
        view = Overview(self.levels[-1]._core.state, modality, transaction_type, relevance)
        transaction_type, modality = view.blocks[view.block]
        links = self.links().drop_duplicates(["level", "topic"])
        parents = links.set_index(["level", "topic"])["parent"].to_dict()
        under: dict[Any, list[TopicNode]] = {}
        for level, model in reversed(list(enumerate(self.levels))):
            top = model.top_vertices(n, modality, transaction_type, view.relevance)
            vertices = top.groupby("topic")["name"].agg(tuple)
            for topic, size in model.topic_sizes.sort_values(ascending=False).items():
                if size > 0:
                    children = tuple(under.get((level, topic), ()))
                    node = TopicNode(str(topic), level, size, vertices.get(topic, ()), children)
                    parent = parents.get((level, topic))
                    under.setdefault(parent and (level - 1, parent), []).append(node)
        return TopicNode("", -1, 1.0, (), tuple(sorted(under[None], key=lambda node: node.level)))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write all levels to one file. An old file is replaced atomically."""
        self._core.save(path)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Hierarchy:
        """Read a saved hierarchy. It runs no code, and raises `FormatError` for a damaged file."""
        hierarchy = cls.__new__(cls)
        hierarchy._core = _core.Hierarchy.load(path)
        return hierarchy

    def _lower_level(self, level: int) -> int:
        count = self._core.num_levels
        index = level + count if level < 0 else level
        if not 0 < index < count:
            raise ValueError(f"level must be one with a parent, from 1 to {count - 1}, not {level}")
        return index

    def _links(self, level: int) -> list[pd.DataFrame]:
        import pandas as pd

        above, own = (model.topic_names for model in self.levels[level - 1 : level + 1])
        return [_frames.by_topic(each, pd.Index(own), above) for each in self._core.links(level)]


def _new_level(index: int, num_topics: int, settings: dict[str, Any]) -> MasterModel:
    if "topic_names" in settings:
        raise TypeError("topic_names differ by level: give each level as a MasterModel")
    return MasterModel(topic_names=level_names(index, num_topics), **settings)


def level_names(index: int, num_topics: int) -> list[str]:
    MasterModel(num_topics)  # refuses a bad number
    return [f"level{index}_{t}" for t in range(num_topics)]


def levels_of(model: Any) -> tuple[Any, ...]:
    """The levels of a hierarchy, or any other model alone."""
    return model.levels if isinstance(model, Hierarchy) else (model,)
