"""Scores of the topics themselves."""

from __future__ import annotations

from dataclasses import dataclass

from transartm.scores._base import Score


@dataclass(frozen=True, kw_only=True, repr=False)
class _TopListScore(Score):
    n: int = 10
    relevance: float = 1.0


@dataclass(frozen=True, kw_only=True, repr=False)
class Npmi(_TopListScore):
    """Normalised pointwise mutual information of each topic's `n` best vertices, from -1 to 1.

    Vertices co-occur within a container of the scored collection or, given a `window`, within that
    many consecutive vertices. `relevance` ranks them as in `MasterModel.top_vertices`. Those that
    the collection lacks are left out, and counted in ``missing_share``.

    `as_gensim` counts windows as gensim does, which forgets a vertex as soon as one occurrence of
    it leaves the window, even if another is still inside.
    """

    kind = "npmi"

    window: int = 0
    as_gensim: bool = False


@dataclass(frozen=True, kw_only=True, repr=False)
class UMass(_TopListScore):
    """The mean of ln p(v | u) over a topic's best vertices, where u ranks above v. At most 0.

    The options are those of `Npmi`.
    """

    kind = "umass"

    window: int = 0
    as_gensim: bool = False


@dataclass(frozen=True, kw_only=True, repr=False)
class Diversity(_TopListScore):
    """The share of distinct vertices among the `n` best of every topic."""

    kind = "diversity"


@dataclass(frozen=True, kw_only=True, repr=False)
class TopicKernel(Score):
    """The vertices with p(topic | vertex) of at least `threshold`.

    ``size`` is their number, ``purity`` their probability in the topic, and ``contrast`` their mean
    p(topic | vertex).
    """

    kind = "kernel"

    threshold: float = 0.25


@dataclass(frozen=True, kw_only=True, repr=False)
class TopicMass(Score):
    """The share of the counts that `topics` hold, such as the background group."""

    kind = "topic_mass"


@dataclass(frozen=True, kw_only=True, repr=False)
class BackgroundShare(Score):
    """The share of vertices that say little about the topic, and their ``weight`` in the counts.

    They are those with KL(p(topic | vertex) || p(topic)) of at most `threshold`.
    """

    kind = "background_share"

    threshold: float = 0.5
