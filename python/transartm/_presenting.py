"""The methods of `MasterModel` and `Hierarchy` that show topics to people. See docs/report.md."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from transartm import _core, _frames, _plots, _renaming, _report, _reprs, _settings
from transartm._arguments import optional_core, require_count
from transartm._overview import MOST_TREND_POINTS, Overview, trends_of
from transartm.collection import Collection

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from transartm.hierarchy import Hierarchy
    from transartm.model import MasterModel

_Path = str | os.PathLike[str]
_M = TypeVar("_M", bound="ModelPresentation")
_H = TypeVar("_H", bound="HierarchyPresentation")


class Reporting:
    """What has a report: one model, or the levels of a hierarchy."""

    def report(
        self,
        path: _Path,
        data: Collection | None = None,
        *,
        title: str | None = None,
        modality: str | None = None,
        transaction_type: str | None = None,
        relevance: float | None = None,
        time: str | None = None,
        container_names: Mapping[Any, str] | pd.Series[str] | None = None,
    ) -> Path:
        """Write one HTML file that shows the topics and works offline, and return its path.

        Parameters
        ----------
        data
            Adds typical containers and transactions, search for a container, coherence and the
            unknown share. The page then holds ids and contents of containers. A large collection
            is sampled, which the page says.
        modality, transaction_type
            The block whose vertices label and place the topics. By default the first that has at
            least half the counts of the heaviest.
        relevance
            Where the slider starts, and what the labels follow, in steps of 0.05: see
            `top_vertices`. By default the largest value from 0.6 down to 0.25 at which few topics
            share their first vertices.
        time
            The modality of the trends. By default one that holds dates or has a name like "year".
        container_names
            What to show for a container's id, such as the title of a document.
        """
        models, links = self._levels_and_links()
        overviews = [
            Overview(model._core.state, modality, transaction_type, relevance, time)
            for model in models
        ]
        _report.write(Path(path), models, overviews, links, data, title, container_names)
        return Path(path)

    def _levels_and_links(self) -> tuple[Sequence[MasterModel], pd.DataFrame | None]:
        return [cast("MasterModel", self)], None


class ModelPresentation(Reporting, _settings.Settings):
    def _repr_html_(self) -> str | None:
        return _reprs.model_html(repr(self), self._core.state) if self._core.fitted else None

    def summary(
        self,
        n: int = 10,
        modality: str | None = None,
        transaction_type: str | None = None,
        relevance: float | None = None,
    ) -> pd.DataFrame:
        """A row for each topic, largest first: its size, automatic label and `n` best vertices.

        The block and the relevance are chosen as in `report`. Dead topics come last.
        """
        import pandas as pd

        require_count("n", n)
        view = Overview(self._core.state, modality, transaction_type, relevance, listed=n)
        rows = [
            (name, view.sizes[t], view.label(t), ", ".join(view.best_names(t, n)))
            for t, name in enumerate(view.topic_names)
        ]
        table = pd.DataFrame(rows, columns=["topic", "size", "label", "vertices"])
        return table.set_index("topic").sort_values("size", ascending=False, kind="stable")

    def trends(self, data: Collection | None = None, time: str | None = None) -> pd.DataFrame:
        """Each topic's share of each interval of the modality `time`, as intervals x topics.

        They are measured on `data` if it is given, and otherwise read from Phi. Give it where a
        date belongs to a whole container, as to a document: Phi of such dates is mostly noise.
        """
        return trends_of(self._core, optional_core(data), time, None).shares

    def rename_topics(self: _M, names: Mapping[str, str] | pd.Series[str] | _Path) -> _M:
        """Give topics new names. Groups, regularizers and scores that name them follow.

        `names` maps old names to new ones, or is the path of the file that a report saves.
        """
        self._core.options = _renaming.renamed(self._core, _renaming.read_names(names))
        return self

    def plot_topics(
        self,
        topics: str | Sequence[str] | None = None,
        n: int = 8,
        modality: str | None = None,
        transaction_type: str | None = None,
        relevance: float | None = None,
    ) -> Figure:
        """Bars of the `n` best vertices of `topics`, by default of the twelve largest."""
        require_count("n", n)
        view = Overview(self._core.state, modality, transaction_type, relevance, listed=n)
        return _plots.topics(view, topics, n)

    def plot_history(self, scores: str | Sequence[str] | None = None) -> Figure:
        """A curve for each of `scores`, which are columns of `history`; by default the chief."""
        return _plots.history(_frames.history(self._core.history()), scores)

    def plot_trends(
        self,
        data: Collection | None = None,
        topics: str | Sequence[str] | None = None,
        time: str | None = None,
    ) -> Figure:
        """The `trends` of `topics`, by default of the six that vary most."""
        found = trends_of(self._core, optional_core(data), time, MOST_TREND_POINTS)
        return _plots.trends(Overview(self._core.state, time=time), found, topics)


class HierarchyPresentation(Reporting):
    _core: _core.Hierarchy

    @property
    def _hierarchy(self) -> Hierarchy:
        return cast("Hierarchy", self)

    def _levels_and_links(self) -> tuple[Sequence[MasterModel], pd.DataFrame | None]:
        return self._hierarchy.levels, self._hierarchy.links()

    def _repr_html_(self) -> str | None:
        levels = self._hierarchy.levels
        if not all(level._core.fitted for level in levels):
            return None
        return _reprs.tree_html(repr(self), self._hierarchy.tree(relevance=None))

    def rename_topics(self: _H, names: Sequence[Mapping[str, str]] | _Path) -> _H:
        """As `MasterModel.rename_topics`, with a mapping for each level."""
        levels, by_level = self._hierarchy.levels, _renaming.read_names(names)
        if not isinstance(by_level, Sequence) or len(by_level) != len(levels):
            raise ValueError(f"names must be a list of {len(levels)} mappings, one for each level")
        pairs = zip(levels, by_level, strict=True)
        for level, options in [(each, _renaming.renamed(each._core, own)) for each, own in pairs]:
            level._core.options = options
        return self

    def plot_tree(
        self,
        n: int = 4,
        modality: str | None = None,
        transaction_type: str | None = None,
        relevance: float | None = None,
    ) -> Figure:
        """The topics of `tree`, each with its `n` best vertices."""
        return _plots.tree(self._hierarchy.tree(n, modality, transaction_type, relevance))
