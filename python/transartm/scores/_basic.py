"""Perplexity, sparsity and class precision."""

from __future__ import annotations

from dataclasses import dataclass

from transartm.scores._base import Score


@dataclass(frozen=True, kw_only=True, repr=False)
class Perplexity(Score):
    """exp(-mean ln p) of the wholly known transactions, overall and by type and modality.

    The shares of unknown and of impossible transactions stand beside it.
    """

    kind = "perplexity"


@dataclass(frozen=True, kw_only=True, repr=False)
class PhiSparsity(Score):
    """The share of zeros in Phi."""

    kind = "phi_sparsity"


@dataclass(frozen=True, kw_only=True, repr=False)
class ThetaSparsity(Score):
    """The share of zeros in Theta."""

    kind = "theta_sparsity"


@dataclass(frozen=True, kw_only=True, repr=False)
class ClassPrecision(Score):
    """The share of labelled containers whose most probable label is one of their own.

    `modalities` names the labels, which are hidden while theta is inferred.
    """

    kind = "class_precision"
