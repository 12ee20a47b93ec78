"""BigARTM's scores. `model.score_tracker[name]` has their values after each update of Phi."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from transartm import _core
from transartm.artm._parts import CONFIG, Part
from transartm.artm._support import Names, as_list
from transartm.artm.dictionary import Dictionary


@dataclass(eq=False, repr=False)
class Score(Part):
    """`class_id` is the default class unless given, and without `topic_names` all count."""

    @classmethod
    def message_name(cls) -> str:
        """The class of its values in `artm.messages`."""
        return cls.config_name().removesuffix("Config")

    def _build(self) -> _core.BigArtmPart:
        parameters = self._attributes()
        parameters.update(
            dictionary=None,
            class_ids=self._class_ids(),
            topic_names=as_list(parameters.get("topic_names")),
        )
        return _core.BigArtmPart(
            self.message_name().removesuffix("Score"), parameters, self._dictionary()
        )


@dataclass(eq=False, repr=False)
class PerplexityScore(Score):
    """Over the tokens that the model knows.

    An impossible token gets its value in the `dictionary`, or else its share of the document.
    """

    transaction_typenames: Names = None
    class_ids: Names = None
    dictionary: Dictionary | str | None = None
    config: Any = CONFIG


@dataclass(eq=False, repr=False)
class SparsityPhiScore(Score):
    """The share of entries below `eps`, in Phi or in the matrix `model_name`."""

    class_id: str | None = None
    topic_names: Names = None
    model_name: str | None = None
    eps: float | None = None
    config: Any = CONFIG


@dataclass(eq=False, repr=False)
class SparsityThetaScore(Score):
    """The share of Theta's entries below `eps`."""

    topic_names: Names = None
    eps: float | None = None
    config: Any = CONFIG


@dataclass(eq=False, repr=False)
class TopTokensScore(Score):
    """Each topic's likeliest tokens, and their coherence by the pairs of a `dictionary`."""

    _DEFAULTS = {"num_tokens": 10}

    class_id: str | None = None
    topic_names: Names = None
    num_tokens: int | None = None
    dictionary: Dictionary | str | None = None
    config: Any = CONFIG


@dataclass(eq=False, repr=False)
class TopicKernelScore(Score):
    """The tokens whose p(topic | token) reaches the threshold: their size, purity and contrast."""

    _DEFAULTS = {"probability_mass_threshold": 0.1}

    class_id: str | None = None
    topic_names: Names = None
    eps: float | None = None
    dictionary: Dictionary | str | None = None
    probability_mass_threshold: float | None = None
    config: Any = CONFIG


@dataclass(eq=False, repr=False)
class TopicMassPhiScore(Score):
    """Column sums and their shares. For the sizes of topics, set `model_name` to "nwt"."""

    class_ids: Names = None
    topic_names: Names = None
    model_name: str | None = None
    eps: float | None = None
    config: Any = CONFIG


@dataclass(eq=False, repr=False)
class BackgroundTokensRatioScore(Score):
    """The tokens whose p(topic | token) is further than `delta_threshold` from p(topic)."""

    _DEFAULTS = {"delta_threshold": 0.5, "save_tokens": True, "direct_kl": True}

    class_id: str | None = None
    delta_threshold: float | None = None
    save_tokens: bool | None = None
    direct_kl: bool | None = None
    config: Any = CONFIG


@dataclass(eq=False, repr=False)
class ClassPrecisionScore(Score):
    """After `transform(predict_class_id=...)`, the share of documents that hold the best label."""

    config: Any = CONFIG


@dataclass(eq=False, repr=False)
class ThetaSnippetScore(Score):
    """Theta of the documents `item_ids`, or of the latest `num_items`."""

    _DEFAULTS = {"num_items": 10}

    item_ids: Sequence[int] | None = None
    num_items: int | None = None
    config: Any = CONFIG


@dataclass(eq=False, repr=False)
class ItemsProcessedScore(Score):
    """The number of documents behind an update."""

    config: Any = CONFIG
