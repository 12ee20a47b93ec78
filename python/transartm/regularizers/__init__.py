"""Regularizers, for `MasterModel(regularizers=[...])`."""

from transartm.regularizers._base import Regularizer
from transartm.regularizers._basic import (
    Decorrelate,
    DecorrelatePairs,
    KeepLargest,
    SelectTopics,
    SmoothSparsePhi,
    SmoothSparseTheta,
)
from transartm.regularizers._custom import CustomPhi, CustomTheta
from transartm.regularizers._links import (
    Biterms,
    ImproveCoherence,
    NestedVertices,
    SimilarPhi,
    SmoothGeography,
    SmoothGraph,
    SmoothTime,
    Translations,
)
from transartm.regularizers._parent import ParentTopics
from transartm.regularizers._recipe import classifier, interpretable
from transartm.regularizers._sequence import Segmentation, SmoothSequence
from transartm.regularizers._supervision import BalanceLabels, Regression, SeedContainers, SeedWords

__all__ = [
    "BalanceLabels",
    "Biterms",
    "CustomPhi",
    "CustomTheta",
    "Decorrelate",
    "DecorrelatePairs",
    "ImproveCoherence",
    "KeepLargest",
    "NestedVertices",
    "ParentTopics",
    "Regression",
    "Regularizer",
    "SeedContainers",
    "SeedWords",
    "Segmentation",
    "SelectTopics",
    "SimilarPhi",
    "SmoothGeography",
    "SmoothGraph",
    "SmoothSequence",
    "SmoothSparsePhi",
    "SmoothSparseTheta",
    "SmoothTime",
    "Translations",
    "classifier",
    "interpretable",
]
