"""BigARTM's regularizers, each of which names the engine's own and their parameters."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from transartm import _core
from transartm.artm._configs import KlFunctionInfo as KlFunctionInfo
from transartm.artm._configs import coefficient_rows, triples
from transartm.artm._parts import CONFIG, Part
from transartm.artm._schema import ENUMS
from transartm.artm._support import ArgumentError, Names, as_list
from transartm.artm.dictionary import Dictionary

Parameters = dict[str, Any]
Numbers = Sequence[float] | None

_SMOOTH_TYPES = ENUMS["SmoothPtdwConfig.SmoothType"]


@dataclass(eq=False, repr=False)
class Regularizer(Part):
    """Its term is multiplied by `tau`. Without `topic_names` or `class_ids` it acts on all."""

    _KIND: ClassVar[str]

    def _build(self, topics: list[str], passes: int, is_new: bool) -> list[_core.BigArtmPart]:
        """For a model with these topics and this many inner passes."""
        attributes = self._attributes()
        common: Parameters = {"name": self.name, "topics": as_list(attributes.get("topic_names"))}
        if attributes.get("gamma") is None:
            common["tau"] = float(attributes.get("tau", 1))
        else:
            common.update(strength=float(attributes["tau"]), gamma=float(attributes["gamma"]))
        if "gamma" in attributes:
            common["modalities"] = self._class_ids()
        if alphas := as_list(attributes.get("alpha_iter")):
            if len(alphas) != passes:
                raise ArgumentError(
                    f"{self.name}: alpha_iter has {len(alphas)} values for {passes} document passes"
                )
            common["inner_pass_weights"] = alphas
        if (info := attributes.get("kl_function_info")) and info.function_type == "pol":
            common["power"] = info.power_value
        common["starts_even"] = is_new and isinstance(self, TopicSelectionThetaRegularizer)
        dictionary = self._dictionary()
        if dictionary is None and attributes.get("dictionary"):
            return []
        return [
            _core.BigArtmPart(kind, common | own, dictionary) for kind, own in self._terms(topics)
        ]

    def _terms(self, topics: list[str]) -> list[tuple[str, Parameters]]:
        return [(self._KIND, self._parameters())]

    def _parameters(self) -> Parameters:
        return {}


@dataclass(eq=False, repr=False)
class _Weighted(Regularizer):
    tau: float = 1.0


@dataclass(eq=False, repr=False)
class _OfPhi(_Weighted):
    """With `gamma`, tau is a share of the counts: of all topics for 0, and of each for 1."""

    gamma: float | None = None


@dataclass(eq=False, repr=False)
class _OfClasses(_OfPhi):
    class_ids: Names = None
    topic_names: Names = None


@dataclass(eq=False, repr=False)
class _WithDictionary(_OfClasses):
    dictionary: Dictionary | str | None = None
    config: Any = CONFIG


@dataclass(eq=False, repr=False)
class SmoothSparsePhiRegularizer(_OfClasses):
    """Adds tau to each counter, times the token's value where there is a `dictionary`."""

    _KIND = "smooth_sparse_phi"

    dictionary: Dictionary | str | None = None
    kl_function_info: KlFunctionInfo | None = None
    config: Any = CONFIG


@dataclass(eq=False, repr=False)
class DecorrelatorPhiRegularizer(_OfClasses):
    """Makes topics distinct: all of them, or the `topic_pairs` {topic: {topic: weight}}."""

    topic_pairs: dict[str, dict[str, float]] | None = None
    config: Any = CONFIG

    def _terms(self, topics: list[str]) -> list[tuple[str, Parameters]]:
        if not self.topic_pairs:
            return [("decorrelate", {})]
        known = set(topics)
        if unknown := set(self.topic_pairs).union(*self.topic_pairs.values()) - known:
            warnings.warn(
                f"{self.name!r} pairs {sorted(unknown)!s:.200}, which the model lacks", stacklevel=2
            )
        pairs = {
            topic: {other: weight for other, weight in others.items() if other in known}
            for topic, others in self.topic_pairs.items()
            if topic in known
        }
        columns = zip(("pairs.topic", "pairs.name", "pairs.weight"), triples(pairs), strict=True)
        terms = [("decorrelate_pairs", dict(columns, bigartm_form=True))]
        return terms if any(pairs.values()) else []


class LabelRegularizationPhiRegularizer(_WithDictionary):
    """Adds p(topic | token) to the counters, times the token's value in the `dictionary`."""

    _KIND = "balance_labels"


class ImproveCoherencePhiRegularizer(_WithDictionary):
    """Gives a token the counts of those that it co-occurs with in the `dictionary`."""

    _KIND = "improve_coherence"

    def _parameters(self) -> Parameters:
        return {"directed": True}


class BitermsPhiRegularizer(_WithDictionary):
    """Counts each co-occurrence in the `dictionary` as a pair of tokens with one topic."""

    _KIND = "biterms"

    def _parameters(self) -> Parameters:
        return {"directed": True}


@dataclass(eq=False, repr=False)
class SpecifiedSparsePhiRegularizer(_OfPhi):
    """Keeps the largest entries of each topic or, without `sparse_by_columns`, of each token."""

    _KIND = "keep_largest"
    _DEFAULTS = {"num_max_elements": 20, "probability_threshold": 0.99, "sparse_by_columns": True}

    topic_names: Names = None
    class_id: str | None = None
    num_max_elements: int | None = None
    probability_threshold: float | None = None
    sparse_by_columns: bool | None = None
    config: Any = CONFIG

    def _parameters(self) -> Parameters:
        return {
            "count": self.num_max_elements,
            "share": self.probability_threshold,
            "by_vertex": not self.sparse_by_columns,
        }


@dataclass(eq=False, repr=False)
class SmoothTimeInTopicsPhiRegularizer(_OfPhi):
    """Smooths each topic over the tokens of `class_id`, in the order of Phi's rows."""

    _KIND = "smooth_time"

    class_id: str | None = None
    topic_names: Names = None
    config: Any = CONFIG

    def _parameters(self) -> Parameters:
        return {"bigartm_form": True}


@dataclass(eq=False, repr=False)
class NetPlsaPhiRegularizer(_OfPhi):
    """Gives linked tokens similar topics. `edge_weights` is {i: {j: weight}} by position."""

    _KIND = "smooth_graph"

    class_id: str | None = None
    symmetric_edge_weights: bool | None = None
    topic_names: Names = None
    vertex_names: Names = None
    vertex_weights: Numbers = None
    edge_weights: dict[int, dict[int, float]] | None = None
    config: Any = CONFIG

    def _parameters(self) -> Parameters:
        names, sizes = as_list(self.vertex_names), as_list(self.vertex_weights)
        first, second, weights = triples(self.edge_weights)
        if not first or not all(end in range(len(names)) for end in first + second):
            raise ArgumentError(f"{self.name}: edge_weights must link positions in vertex_names")
        if self.gamma is not None:
            raise ArgumentError(f"{self.name}: NetPlsaPhiRegularizer takes no gamma")
        return {
            "form": "bigartm",
            "directed": not self.symmetric_edge_weights,
            "pairs.first": [names[i] for i in first],
            "pairs.second": [names[i] for i in second],
            "pairs.weight": weights,
            "sizes.keys": names if sizes else [],
            "sizes.values": sizes,
        }


@dataclass(eq=False, repr=False)
class _OfTheta(_Weighted):
    """`alpha_iter` scales tau in each inner pass."""

    topic_names: Names = None
    alpha_iter: Numbers = None


@dataclass(eq=False, repr=False)
class SmoothSparseThetaRegularizer(_OfTheta):
    """Adds tau to a document's counts, for all documents or for `doc_titles`.

    `doc_topic_coef` has a factor for each topic: one list, or one for each title.
    """

    kl_function_info: KlFunctionInfo | None = None
    doc_titles: Names = None
    doc_topic_coef: Any = None
    config: Any = CONFIG

    def _terms(self, topics: list[str]) -> list[tuple[str, Parameters]]:
        titles, rows = as_list(self.doc_titles), coefficient_rows(self.doc_topic_coef)
        if not titles and not rows:
            return [("smooth_sparse_theta", {"bigartm_form": True})]
        rows = rows or [[1.0] * len(topics)]
        if len(rows) not in (1, len(titles)) or any(len(row) != len(topics) for row in rows):
            raise ArgumentError(
                f"{self.name}: doc_topic_coef needs a value for each of the {len(topics)} topics, "
                "once or for each of doc_titles"
            )
        if not titles:
            return [("smooth_sparse_theta", each) for each in self._by_factor(topics, rows[0])]
        by_title = {
            title: {
                topic: factor
                for topic, factor in zip(topics, rows[i % len(rows)], strict=True)
                if factor
            }
            for i, title in enumerate(titles)
        }
        seeds = dict(
            zip(("seeds.name", "seeds.topic", "seeds.weight"), triples(by_title), strict=True)
        )
        return [("seed_containers", dict(seeds, in_transform=True))] if seeds["seeds.name"] else []

    def _by_factor(self, topics: list[str], factors: list[float]) -> list[Parameters]:
        chosen = set(as_list(self.topic_names) or topics)
        groups: dict[float, list[str]] = {}
        for topic, factor in zip(topics, factors, strict=True):
            if topic in chosen:
                groups.setdefault(factor, []).append(topic)
        return [
            {"tau": self.tau * factor, "topics": group, "bigartm_form": True}
            for factor, group in groups.items()
        ]


@dataclass(eq=False, repr=False)
class TopicSelectionThetaRegularizer(_OfTheta):
    """Takes most from the smallest topics, which die. A useful tau is below 1."""

    _KIND = "select_topics"

    config: Any = CONFIG


@dataclass(eq=False, repr=False)
class HierarchySparsingThetaRegularizer(_OfTheta):
    """In a level of a hierarchy, ties each topic to fewer parents."""

    _KIND = "hierarchy_sparsing"

    parent_topic_proportion: Numbers = None
    config: Any = CONFIG

    def _parameters(self) -> Parameters:
        return {"parent_topic_proportion": self.parent_topic_proportion}


@dataclass(eq=False, repr=False)
class SmoothPtdwRegularizer(_Weighted):
    """Smooths p(topic | document, token) along the document. Its settings are in `config`."""

    _KIND = "smooth_sequence"
    _DEFAULTS = {"smooth_type": _SMOOTH_TYPES["MovingAverage"], "window": 10}

    smooth_type: int | None = field(default=None, init=False)
    window: int | None = field(default=None, init=False)
    config: Any = CONFIG

    def _parameters(self) -> Parameters:
        is_product = self.smooth_type == _SMOOTH_TYPES["MovingProduct"]
        return {
            "form": "bigartm_product" if is_product else "bigartm_average",
            "window": self.window,
        }


@dataclass(eq=False, repr=False)
class TopicSegmentationPtdwRegularizer(Regularizer):
    """Gives each token a running topic, which changes where two `window`s differ enough."""

    _DEFAULTS = {"window": 10, "threshold": 0.5}

    window: int | None = None
    threshold: float | None = None
    background_topic_names: Names = None
    config: Any = CONFIG

    def _terms(self, topics: list[str]) -> list[tuple[str, Parameters]]:
        background = set(as_list(self.background_topic_names))
        subjects = [topic for topic in topics if topic not in background]
        return [
            (
                "segmentation",
                {"length": self.window, "bigartm_threshold": self.threshold, "topics": subjects},
            )
        ]
