"""Ready sets of regularizers."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from transartm import _ids
from transartm.regularizers._base import Regularizer
from transartm.regularizers._basic import Decorrelate, SmoothSparsePhi, SmoothSparseTheta
from transartm.regularizers._supervision import SeedWords


def interpretable(
    num_topics: int = 50,
    num_background: int = 1,
    *,
    modalities: str | Iterable[str] = (),
    also: Iterable[Regularizer] = (),
) -> dict[str, Any]:
    """Arguments of `MasterModel` for sparse, distinct subject topics over a smoothed background.

    The topics are ``topic_0`` and so on, in the group "subject", and then ``background_0`` and so
    on, in the group "background", which takes up what is common everywhere.

    Parameters
    ----------
    num_topics, num_background
        How many topics there are in all, and how many of them are background.
    modalities
        Which to make sparse and distinct; by default all. Leave out labels and time.
    also
        Further regularizers.

    Examples
    --------
    >>> import transartm as ta
    >>> model = ta.MasterModel(**ta.regularizers.interpretable(20), seed=1)
    >>> len(model.topic_groups["subject"])
    19
    """
    if not 0 < num_background < num_topics:
        raise ValueError(
            f"num_background must be at least 1 and less than num_topics ({num_topics}), "
            f"not {num_background}"
        )
    subject = [f"topic_{t}" for t in range(num_topics - num_background)]
    background = [f"background_{t}" for t in range(num_background)]
    names = (modalities,) if isinstance(modalities, str) else tuple(modalities)
    regularizers = [
        SmoothSparseTheta(strength=0.12, topics="background", name="background_share"),
        SmoothSparsePhi(strength=0.03, topics="background", modalities=names, name="smoothing"),
        Decorrelate(strength=0.03, topics="subject", modalities=names),
        SmoothSparsePhi(
            strength=[0, 0, 0, 0, -0.1, -0.2, -0.5, -0.9],
            frequency_power=0.25,
            result_only=True,
            topics="subject",
            modalities=names,
            name="sparsing",
        ),
    ]
    return {
        "topic_names": subject + background,
        "topic_groups": {"subject": subject, "background": background},
        "regularizers": [*regularizers, *also],
    }


def classifier(
    modality: str, labels: Iterable[object], topics_per_label: int = 3
) -> dict[str, Any]:
    """Arguments of `MasterModel` for predicting a label, with `MasterModel.predict`.

    Each label has topics of its own, named after it, and outweighs the rest of its
    container. `labels` may repeat, as a column does.

    Examples
    --------
    >>> import transartm as ta
    >>> texts, labels = ["goal match", "vote law"], ["sport", "politics"]
    >>> data = ta.Collection.from_texts(texts, modalities={"label": labels})
    >>> model = ta.MasterModel(**ta.regularizers.classifier("label", labels)).fit(data)
    >>> model.predict(ta.Collection.from_texts(["goal"]), "label").idxmax(axis=1).tolist()
    ['sport']
    """
    if topics_per_label < 1:
        raise ValueError(f"topics_per_label must be at least 1, not {topics_per_label}")
    names = sorted(set(_ids.to_text(labels)))
    seeds = {f"{name}_{i}": [name] for name in names for i in range(topics_per_label)}
    return {
        "topic_names": list(seeds),
        "modality_weights": {modality: 10_000},
        "regularizers": [
            SeedWords(strength=1000, seeds=seeds, modalities=modality, name="labels"),
            # Sparsing drops the prior of `fit`, which is sized for containers with a label.
            SmoothSparseTheta(tau=-0.01),
        ],
    }
