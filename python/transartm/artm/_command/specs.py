"""The small languages of the command's flags."""

from __future__ import annotations

import dataclasses
import re
from typing import Any

from transartm.artm import regularizers, scores
from transartm.artm.dictionary import Dictionary
from transartm.cli._messages import UsageError

# Each with the sign of its tau.
_REGULARIZERS: dict[str, tuple[Any, int]] = {
    "SmoothPhi": (regularizers.SmoothSparsePhiRegularizer, 1),
    "SparsePhi": (regularizers.SmoothSparsePhiRegularizer, -1),
    "SmoothTheta": (regularizers.SmoothSparseThetaRegularizer, 1),
    "SparseTheta": (regularizers.SmoothSparseThetaRegularizer, -1),
    "Decorrelation": (regularizers.DecorrelatorPhiRegularizer, 1),
    "TopicSelection": (regularizers.TopicSelectionThetaRegularizer, 1),
    "LabelRegularization": (regularizers.LabelRegularizationPhiRegularizer, 1),
    "ImproveCoherence": (regularizers.ImproveCoherencePhiRegularizer, 1),
    "Biterms": (regularizers.BitermsPhiRegularizer, 1),
}
# Each with the argument that its number in brackets sets.
_SCORES: dict[str, tuple[Any, str | None]] = {
    "Perplexity": (scores.PerplexityScore, None),
    "SparsityPhi": (scores.SparsityPhiScore, "eps"),
    "SparsityTheta": (scores.SparsityThetaScore, "eps"),
    "TopTokens": (scores.TopTokensScore, "num_tokens"),
    "TopicKernel": (scores.TopicKernelScore, "probability_mass_threshold"),
    "ThetaSnippet": (scores.ThetaSnippetScore, "num_items"),
    "ClassPrecision": (scores.ClassPrecisionScore, None),
}
_MOST_TOPICS = 65_000


def _items(text: str) -> list[str]:
    return [item.strip() for item in re.split("[;,]", text) if item.strip()]


def number(flag: str, text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise UsageError(f"{flag}: {text!r} is not a number") from None


def topic_names(text: str) -> list[str]:
    """From "16" or "obj:10;bg:2". A group of one keeps its bare name."""
    names = []
    for item in _items(f"topic:{text}" if text.isdecimal() else text):
        name, _, size = item.partition(":")
        if not name or not (size or "1").isdecimal() or not 0 < int(size or 1) <= _MOST_TOPICS:
            raise UsageError(f"--topics: {item!r} is not NAME:NUMBER, from 1 to {_MOST_TOPICS}")
        names += [f"{name}_{i}" for i in range(int(size))] if int(size or 1) > 1 else [name]
    return names


def class_id(flag: str, text: str, known: list[str]) -> str:
    """A class may be named with or without its "@"."""
    for name in (text, f"@{text}", text.removeprefix("@")):
        if name in known:
            return name
    raise UsageError(f"{flag}: there is no class {text!r}, only {', '.join(known)}")


def class_weights(text: str, known: list[str]) -> dict[str, float]:
    pairs = (item.partition(":")[::2] for item in _items(text))
    return {
        class_id("--use-modality", name, known): number("--use-modality", weight or "1")
        for name, weight in pairs
    }


@dataclasses.dataclass
class Context:
    """What a regularizer or score may name."""

    topics: list[str]
    classes: list[str]
    dictionary: Dictionary | None

    def regularizer(self, spec: str) -> regularizers.Regularizer:
        if len(spec.split()) < 2:
            raise UsageError(
                f'--regularizer: {spec!r} needs a tau and a kind, as in "0.1 SparsePhi"'
            )
        tau, kind, *scope = spec.split()
        make, sign = _kind("--regularizer", kind, _REGULARIZERS)
        arguments = self._scope("--regularizer", make, scope)
        if kind.lower() in ("improvecoherence", "biterms"):
            arguments.setdefault("dictionary", self.dictionary)
        result: regularizers.Regularizer = make(
            tau=sign * number("--regularizer", tau), **arguments
        )
        return result

    def scores(self, spec: str) -> list[scores.Score]:
        """A score of one class comes once for each."""
        head, *scope = spec.split() or [""]
        kind, _, value = head.removesuffix(")").partition("(")
        make, argument = _kind("--score", kind, _SCORES)
        arguments = self._scope("--score", make, scope)
        if value and argument is None:
            raise UsageError(f"--score: {kind} takes no number")
        if value:
            arguments[argument] = number("--score", value)
        if "class_id" not in _arguments_of(make):
            return [make(spec, **arguments)]
        classes = arguments.pop("class_ids", self.classes)
        return [
            make(spec if len(classes) == 1 else f"{spec} [{name}]", class_id=name, **arguments)
            for name in classes
        ]

    def _scope(self, flag: str, make: Any, words: list[str]) -> dict[str, Any]:
        taken = _arguments_of(make)
        arguments: dict[str, Any] = {}
        for word in words:
            if word[0] == "#" and "topic_names" in taken:
                arguments["topic_names"] = [
                    t for name in _items(word[1:]) for t in self._topics(flag, name)
                ]
            elif word[0] == "@" and taken & {"class_id", "class_ids"}:
                arguments["class_ids"] = [
                    class_id(flag, name, self.classes) for name in _items(word[1:])
                ]
            elif word[0] == "!" and "dictionary" in taken:
                arguments["dictionary"] = Dictionary(dictionary_path=word[1:])
            else:
                raise UsageError(f"{flag}: {make.__name__} takes no {word!r}")
        return arguments

    def _topics(self, flag: str, name: str) -> list[str]:
        """A topic, or a group of numbered ones."""
        found = [t for t in self.topics if re.fullmatch(rf"{re.escape(name)}(_\d+)?", t)]
        if not found:
            raise UsageError(f"{flag}: there is no topic or group {name!r}")
        return found


def _arguments_of(make: Any) -> set[str]:
    return {field.name for field in dataclasses.fields(make)}


def _kind(flag: str, kind: str, known: dict[str, Any]) -> Any:
    for name, entry in known.items():
        if name.lower() == kind.lower():
            return entry
    raise UsageError(f"{flag}: the kind {kind!r} is not one of {', '.join(known)}")
