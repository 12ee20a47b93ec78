"""Seeds, labels and targets."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from transartm.regularizers._base import Regularizer
from transartm.regularizers._rows import TOPIC_WEIGHTS, Rows


@dataclass(frozen=True, kw_only=True, repr=False)
class SeedWords(Regularizer):
    """Draws topics toward the given vertices, which get `strength` times each topic's mass.

    Parameters
    ----------
    seeds
        ``{topic: [vertex, ...]}``, ``{topic: {vertex: weight}}``, or rows of (topic, vertex) or
        (topic, vertex, weight). A topic may be a group.
    skip_unknown
        Leave out seeds that the model lacks, as in a general lexicon. Otherwise they are an error.
    """

    kind = "seed_words"

    seeds: Any = TOPIC_WEIGHTS.field()
    skip_unknown: bool = False


@dataclass(frozen=True, kw_only=True, repr=False)
class SeedContainers(Regularizer):
    """R = tau * sum(alpha_td * ln theta_td): draws given containers to topics, or away from them.

    Parameters
    ----------
    seeds
        As in `SeedWords`, with container ids in place of vertices.
    in_transform
        Act in `transform` and evaluation too. By default it acts in fitting only, so that a new
        container with one of these ids is left alone.
    """

    kind = "seed_containers"

    seeds: Any = TOPIC_WEIGHTS.field()
    in_transform: bool = False


@dataclass(frozen=True, kw_only=True, repr=False)
class BalanceLabels(Regularizer):
    """Label regularization: R = tau * sum(q_c * ln p(c)) pulls the labels' frequencies toward q.

    `modalities` names the labels. `vertex_weights` maps them to q_c, the others getting 0. By
    default all get 1, which helps rare labels. `MasterModel.predict` classifies.
    """

    kind = "balance_labels"

    vertex_weights: Mapping[Any, float] | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class Regression(Regularizer):
    """R = -tau * sum((y_d - w . theta_d) ** 2): topics that explain a number.

    The model learns the weights w too: see `MasterModel.predict_target` and `target_weights`.
    The targets act in fitting only, and are saved with the model. With `strength`, tau is that
    times the container's weight, divided by the variance of the targets.

    Parameters
    ----------
    targets
        A Series or dict from container id to y_d. Other containers take part without one.
    ridge
        The penalty on the squared weights.
    """

    kind = "regression"

    targets: Any = Rows(("container",), ("target",)).field()
    ridge: float = 0.1
