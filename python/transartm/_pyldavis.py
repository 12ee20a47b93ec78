"""A model as the input of pyLDAvis."""

from __future__ import annotations

from collections import Counter
from typing import Any

import numpy as np
import numpy.typing as npt

from transartm import _core, _frames
from transartm._extras import needs_extra

with needs_extra("pyldavis", "to_pyldavis"):
    import pyLDAvis

# pyLDAvis takes logarithms, and JSON has no infinity.
_LEAST_PROBABILITY = 1e-30


class PreparedTopics(pyLDAvis.PreparedData):  # type: ignore[misc]
    """pyLDAvis's data, with `topic_names` giving the topic of each circle's number."""

    topic_names: dict[int, str]

    def to_json(self) -> str:
        # pyLDAvis pastes this into a script element, which a vertex's name could otherwise end.
        return str(super().to_json()).replace("<", "\\u003c")


def prepare(
    state: _core.ModelState,
    block: int,
    topic_names: tuple[str, ...],
    counts: npt.NDArray[Any],
    options: dict[str, Any],
) -> PreparedTopics:
    """Show the topics and vertices of a block that have any of these `counts`."""
    phi = state.phi(block)
    sizes = counts.sum(axis=0, dtype=np.float64)
    topics = np.flatnonzero((sizes > 0) & phi.any(axis=0))
    if len(topics) < 2:
        raise ValueError(f"pyLDAvis needs two topics that have counts, but there are {len(topics)}")
    rows = np.flatnonzero(phi[:, topics].any(axis=1))
    shares = np.maximum(phi[np.ix_(rows, topics)].T, _LEAST_PROBABILITY, dtype=np.float64)
    shares /= shares.sum(axis=1, keepdims=True)
    sizes = sizes[topics]
    labels = _labels(state, block)

    # pyLDAvis uses documents only to size the topics, so one that holds everything does as well.
    prepared = PreparedTopics(
        *pyLDAvis.prepare(
            topic_term_dists=shares,
            doc_topic_dists=[sizes / sizes.sum()],
            doc_lengths=[sizes.sum()],
            vocab=[labels[row] for row in rows],
            term_frequency=sizes @ shares,
            **{"sort_topics": False, "n_jobs": 1, "mds": _real_coordinates, **options},
        )
    )
    coordinates = prepared.topic_coordinates["topics"]
    prepared.topic_names = {number: topic_names[topics[at]] for at, number in coordinates.items()}
    return prepared


def _labels(state: _core.ModelState, block: int) -> list[str]:
    """Display names, with the vertex added where one is shared: pyLDAvis knows terms by text."""
    texts = state.names(block)
    names = _frames.display_names(state, block, texts)
    uses = Counter(names)
    return [
        name if uses[name] == 1 else f"{name} ({text})"
        for name, text in zip(names, texts, strict=True)
    ]


def _real_coordinates(shares: npt.NDArray[Any]) -> Any:
    """pyLDAvis's own layout, which rounding can make complex and so unfit for JSON."""
    return np.real(pyLDAvis.js_PCoA(shares))
