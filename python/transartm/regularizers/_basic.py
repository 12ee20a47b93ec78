"""Smoothing, sparsing and decorrelation."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from transartm.regularizers._base import Regularizer


@dataclass(frozen=True, kw_only=True, repr=False)
class SmoothSparsePhi(Regularizer):
    """R = tau * sum(beta_v * ln phi_vt). Positive smooths the topics, negative sparses them.

    `vertex_weights` maps vertices to beta_v, the others getting 0. By default all get 1.
    """

    kind = "smooth_sparse_phi"

    vertex_weights: Mapping[Any, float] | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class SmoothSparseTheta(Regularizer):
    """R = tau * sum(ln theta_td). Positive smooths the containers, negative sparses them.

    `inner_pass_weights` scales `tau` in each inner pass; its last value holds.
    """

    kind = "smooth_sparse_theta"

    inner_pass_weights: Sequence[float] = ()


@dataclass(frozen=True, kw_only=True, repr=False)
class Decorrelate(Regularizer):
    """R = -tau / 2 * sum(phi_vt * phi_vs) over pairs of topics, which makes them distinct."""

    kind = "decorrelate"
