"""BigARTM's Python API on this library's engine: ``from transartm import artm``.

docs/bigartm.md lists what differs.
"""

from __future__ import annotations

import importlib
from typing import Any

from transartm.artm._support import ArgumentError, version
from transartm.artm.artm_model import ARTM, load_artm_model
from transartm.artm.batches_utils import BatchVectorizer
from transartm.artm.dictionary import Dictionary
from transartm.artm.hierarchy_utils import hARTM
from transartm.artm.lda_model import LDA
from transartm.artm.master_component import MasterComponent
from transartm.artm.regularizers import (
    BitermsPhiRegularizer,
    DecorrelatorPhiRegularizer,
    HierarchySparsingThetaRegularizer,
    ImproveCoherencePhiRegularizer,
    KlFunctionInfo,
    LabelRegularizationPhiRegularizer,
    NetPlsaPhiRegularizer,
    SmoothPtdwRegularizer,
    SmoothSparsePhiRegularizer,
    SmoothSparseThetaRegularizer,
    SmoothTimeInTopicsPhiRegularizer,
    SpecifiedSparsePhiRegularizer,
    TopicSegmentationPtdwRegularizer,
    TopicSelectionThetaRegularizer,
)
from transartm.artm.scores import (
    BackgroundTokensRatioScore,
    ClassPrecisionScore,
    ItemsProcessedScore,
    PerplexityScore,
    SparsityPhiScore,
    SparsityThetaScore,
    ThetaSnippetScore,
    TopicKernelScore,
    TopicMassPhiScore,
    TopTokensScore,
)

__all__ = [
    "ARTM",
    "LDA",
    "ArgumentError",
    "BackgroundTokensRatioScore",
    "BatchVectorizer",
    "BitermsPhiRegularizer",
    "ClassPrecisionScore",
    "DecorrelatorPhiRegularizer",
    "Dictionary",
    "HierarchySparsingThetaRegularizer",
    "ImproveCoherencePhiRegularizer",
    "ItemsProcessedScore",
    "KlFunctionInfo",
    "LabelRegularizationPhiRegularizer",
    "MasterComponent",
    "NetPlsaPhiRegularizer",
    "PerplexityScore",
    "SmoothPtdwRegularizer",
    "SmoothSparsePhiRegularizer",
    "SmoothSparseThetaRegularizer",
    "SmoothTimeInTopicsPhiRegularizer",
    "SparsityPhiScore",
    "SparsityThetaScore",
    "SpecifiedSparsePhiRegularizer",
    "ThetaSnippetScore",
    "TopTokensScore",
    "TopicKernelScore",
    "TopicMassPhiScore",
    "TopicSegmentationPtdwRegularizer",
    "TopicSelectionThetaRegularizer",
    "hARTM",
    "load_artm_model",
    "version",
]


def __getattr__(name: str) -> Any:
    if name == "messages":  # it needs protobuf
        return importlib.import_module(f"{__name__}.messages")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
