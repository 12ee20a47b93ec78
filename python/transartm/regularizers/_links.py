"""Regularizers that tie vertices to one another."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from transartm import _ids
from transartm.regularizers._base import Regularizer
from transartm.regularizers._rows import VERTEX_PAIRS, Rows


@dataclass(frozen=True, kw_only=True, repr=False)
class _Pairs(Regularizer):
    pairs: Any = VERTEX_PAIRS.field()
    directed: bool = False


@dataclass(frozen=True, kw_only=True, repr=False)
class Biterms(_Pairs):
    """R = tau * sum(n_uv * ln sum_t(n_t * phi_ut * phi_vt)): vertices that meet share a topic.

    Parameters
    ----------
    pairs
        Rows of (u, v) or (u, v, n_uv), each pair once, such as the columns first, second and tf
        of `Dictionary.cooccurrences`. Pairs with a vertex that the model lacks are left out.
    directed
        Act on u only, as BigARTM does.
    """

    kind = "biterms"


@dataclass(frozen=True, kw_only=True, repr=False)
class ImproveCoherence(_Pairs):
    """Adds sum(c_uv * n_vt) to each vertex u: a topic gains what occurs with its vertices.

    `pairs` and `directed` are as in `Biterms`.
    """

    kind = "improve_coherence"


@dataclass(frozen=True, kw_only=True, repr=False)
class SmoothGraph(_Pairs):
    """Linked vertices of `modalities` get similar topics p(t | v) = n_t * phi_vt / D_v.

    With `strength`, the links together weigh that share of the linked vertices' counts.

    Parameters
    ----------
    pairs, directed
        The edges, as in `Biterms`.
    form
        "squares" penalises squared differences. "kl" adds the neighbours' topics as counts.
        "bigartm" is the term of NetPlsa, and takes `tau`.
    sizes
        Vertex to D_v, the others getting 1. By default D_v is the vertex's count.
    """

    kind = "smooth_graph"

    form: str = "squares"
    sizes: Mapping[Any, float] | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class SmoothGeography(Regularizer):
    """`SmoothGraph` on the graph that links each place to the `num_neighbours` nearest.

    `coordinates` holds degrees: ``{vertex: (latitude, longitude)}``, rows of all three, or a
    DataFrame of those two columns, in this order, indexed by vertex.
    """

    kind = "smooth_geography"

    coordinates: Any = Rows(("vertex",), ("latitude", "longitude")).field()
    num_neighbours: int = 8
    directed: bool = False
    form: str = "squares"
    sizes: Mapping[Any, float] | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class SmoothTime(Regularizer):
    """R = -tau * sum(abs(phi_it - phi_(i-1)t)) over the time intervals i of `modalities`.

    With `strength`, an update moves a peak or trough by that share, but not past its neighbours.

    Parameters
    ----------
    order
        The intervals from first to last. By default they are sorted by value, which must be a
        number, a date that starts with its year, or one number in a fixed text such as "week 7".
    by_share
        Smooth each topic's share of the intervals, which suits intervals of unequal volume.
    bigartm_form
        As BigARTM: the first and last interval get nothing, and a tie counts as a step down.
    """

    kind = "smooth_time"

    order: Sequence[Any] = ()
    by_share: bool = False
    bigartm_form: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "order", tuple(_ids.to_text(self.order)))
        super().__post_init__()


@dataclass(frozen=True, kw_only=True, repr=False)
class Translations(Regularizer):
    """Ties the topics of two languages by a dictionary, learning which translation suits a topic.

    See `MasterModel.translation_probabilities`.

    Parameters
    ----------
    modalities
        The two languages, in the order of the words in `pairs`.
    pairs
        Rows of (word, translation), perhaps with a weight, or ``{word: [translation, ...]}``.
        Pairs with a word that the model lacks are left out.
    num_steps
        How many EM steps learn the probabilities at each update. With 0 they follow the weights.
    """

    kind = "translations"

    pairs: Any = VERTEX_PAIRS.field()
    num_steps: int = 3


@dataclass(frozen=True, kw_only=True, repr=False)
class SimilarPhi(Regularizer):
    """Pulls a vertex's topics in each transaction type toward those it has in the other types.

    It keeps its own frequency in each. `transaction_types` limits which are pulled; the others
    still lend their counts.
    """

    kind = "similar_phi"


@dataclass(frozen=True, kw_only=True, repr=False)
class NestedVertices(Regularizer):
    """Smooths p(child | topic) toward p(parent | topic) * p(child | parent).

    `modalities` names the children, such as tracks. `parents` is a dict, Series or rows from child
    to parent, such as the artist, who need not be in the data.
    """

    kind = "nested_vertices"

    parents: Any = Rows(("child", "parent")).field()
