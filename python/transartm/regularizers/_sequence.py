"""Regularizers that follow a container's transactions in order. See docs/segmentation.md."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from transartm.regularizers._base import Regularizer


@dataclass(frozen=True, kw_only=True, repr=False)
class SmoothSequence(Regularizer):
    """Pulls each transaction toward the topics of its neighbours, `window` / 2 on each side.

    Its prior becomes (1 - strength) * theta + strength * their mean p(t|d,x), for a `strength`
    from 0 to 1. Topics outside `topics` keep their share. The collection must be ordered.

    The other values of `form` repeat BigARTM's SmoothPtdw, and take `tau`.
    """

    kind = "smooth_sequence"

    window: int = 10
    form: Literal["neighbours", "bigartm_average", "bigartm_product"] = "neighbours"


@dataclass(frozen=True, kw_only=True, repr=False)
class Segmentation(Regularizer):
    """Makes topics come in segments, of `length` transactions on average.

    A transaction takes its segment's topic with probability `strength`, and otherwise one from
    theta. Topics outside `topics` are background, and keep their share. The collection must be
    ordered.

    With `bigartm_threshold` and any positive `tau` it repeats BigARTM's TopicSegmentationPtdw,
    whose window is `length`.
    """

    kind = "segmentation"

    length: int = 10
    bigartm_threshold: float | None = None
