"""The history of a score."""

from __future__ import annotations

from collections.abc import Callable
from operator import attrgetter
from typing import Any

from transartm.artm._schema import Fields, as_record

Getter = Callable[[Any], Any]


def _plain(*names: str) -> dict[str, Getter]:
    return {name: attrgetter(name) for name in names}


def _by(keys: str, values: str) -> Getter:
    return lambda score: dict(zip(getattr(score, keys), getattr(score, values), strict=False))


def _arrays_by(keys: str, arrays: str) -> Getter:
    return lambda score: {key: list(array.value) for key, array in _by(keys, arrays)(score).items()}


def _grouped_by_topic(values: str) -> Getter:
    def get(score: Any) -> dict[str, list[Any]]:
        groups: dict[str, list[Any]] = {}
        for topic, value in zip(score.topic_name, getattr(score, values), strict=True):
            groups.setdefault(topic, []).append(value)
        return groups

    return get


_FIELDS: dict[str, dict[str, Getter]] = {
    "PerplexityScore": {
        **_plain("value", "raw", "normalizer"),
        "zero_tokens": attrgetter("zero_words"),
        "transaction_typename_info": lambda score: {
            info.transaction_typename: info for info in score.transaction_typename_info
        },
    },
    "SparsityPhiScore": _plain("value", "zero_tokens", "total_tokens"),
    "SparsityThetaScore": _plain("value", "zero_topics", "total_topics"),
    "TopTokensScore": {
        "tokens": _grouped_by_topic("token"),
        "weights": _grouped_by_topic("weight"),
        "num_tokens": attrgetter("num_entries"),
        "coherence": _by("coherence_topic_name", "coherence"),
        **_plain("average_coherence"),
    },
    "TopicKernelScore": {
        "tokens": _arrays_by("topic_name", "kernel_tokens"),
        **{name: _by("topic_name", f"kernel_{name}") for name in ("size", "purity", "contrast")},
        **{
            f"average_{name}": attrgetter(f"average_kernel_{name}")
            for name in ("size", "purity", "contrast")
        },
        "coherence": _by("topic_name", "coherence"),
        **_plain("average_coherence"),
    },
    "TopicMassPhiScore": {
        **_plain("value"),
        **{name: _by("topic_name", name) for name in ("topic_mass", "topic_ratio")},
    },
    "BackgroundTokensRatioScore": {**_plain("value"), "tokens": lambda score: list(score.token)},
    "ClassPrecisionScore": _plain("value", "error", "total"),
    "ThetaSnippetScore": {
        "snippet": _arrays_by("item_id", "values"),
        "document_ids": lambda score: list(score.item_id),
    },
    "ItemsProcessedScore": _plain("value"),
}


class ScoreTracker:
    """Each field is a list with an entry for each update of Phi, and `last_<field>` the latest."""

    def __init__(self, message: str, history: list[Fields]) -> None:
        self._message = message
        self._history = history

    def __dir__(self) -> list[str]:
        return [prefix + name for name in _FIELDS[self._message] for prefix in ("", "last_")]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        get = _FIELDS[self._message].get(name.removeprefix("last_"))
        if get is None:
            raise AttributeError(f"a {self._message} has no {name!r}, only {', '.join(dir(self))}")
        if name.startswith("last_"):
            return get(as_record(self._message, self._history[-1]))
        return [get(as_record(self._message, fields)) for fields in self._history]
