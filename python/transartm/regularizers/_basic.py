"""Smoothing, sparsing, decorrelation and the selection of topics."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from transartm.regularizers._base import Regularizer
from transartm.regularizers._rows import TOPIC_WEIGHTS


@dataclass(frozen=True, kw_only=True, repr=False)
class SmoothSparsePhi(Regularizer):
    """R = tau * sum(beta_v * ln phi_vt). Positive smooths the topics, negative sparses them.

    Parameters
    ----------
    vertex_weights
        Vertex to beta_v, the others getting 0. By default all get 1.
    frequency_power
        Multiplies beta_v by the vertex's share of its block's counts, raised to this.
    power
        If positive, phi_vt to this power stands in place of ln phi_vt.
    result_only
        In `fit`, sparse in the last update only, which costs less likelihood. Plain EM ignores it.
    """

    kind = "smooth_sparse_phi"

    vertex_weights: Mapping[Any, float] | None = None
    frequency_power: float = 0.0
    power: float = 0.0
    result_only: bool = False


@dataclass(frozen=True, kw_only=True, repr=False)
class SmoothSparseTheta(Regularizer):
    """R = tau * sum(ln theta_td). Positive smooths the containers, negative sparses them.

    Parameters
    ----------
    inner_pass_weights
        Scales `tau` in each inner pass; its last value holds.
    power
        If positive, theta_td to this power stands in place of ln theta_td.
    bigartm_form
        Take the power of the counts n_td instead, as BigARTM does.
    """

    kind = "smooth_sparse_theta"

    inner_pass_weights: Sequence[float] = ()
    power: float = 0.0
    bigartm_form: bool = False


@dataclass(frozen=True, kw_only=True, repr=False)
class Decorrelate(Regularizer):
    """R = -tau / 2 * sum(phi_vt * phi_vs) over pairs of topics, which makes them distinct."""

    kind = "decorrelate"


@dataclass(frozen=True, kw_only=True, repr=False)
class DecorrelatePairs(Regularizer):
    """R = -tau * sum(c_ts * phi_vt * phi_vs) over the given pairs of topics only.

    Parameters
    ----------
    pairs
        Rows of (topic, topic) or (topic, topic, c_ts), or ``{topic: {topic: c_ts}}``. A group
        stands for each of its topics.
    bigartm_form
        Act on the first topic of a pair only, and add BigARTM's stray phi_vt squared.
    """

    kind = "decorrelate_pairs"

    pairs: Any = TOPIC_WEIGHTS.field()
    bigartm_form: bool = False


@dataclass(frozen=True, kw_only=True, repr=False)
class KeepLargest(Regularizer):
    """Specified sparsity: takes away all but the largest entries of each topic.

    A `strength` of 1 takes all the counts of the others, and 0.5 half.

    Parameters
    ----------
    count, share
        Keep at most `count` (0 is no limit), and fewer once they hold `share` of the counts.
    by_vertex
        Keep the largest topics of each vertex instead.
    """

    kind = "keep_largest"

    count: int = 0
    share: float = 1.0
    by_vertex: bool = False


@dataclass(frozen=True, kw_only=True, repr=False)
class SelectTopics(Regularizer):
    """R = -tau * n / T * sum(ln p(t)), under which small and redundant topics die.

    Each topic loses `strength` times the mass of the mean topic. `tau` means the same.
    """

    kind = "select_topics"
