"""Regularizers, for `MasterModel(regularizers=[...])`."""

from transartm.regularizers._base import Regularizer
from transartm.regularizers._basic import Decorrelate, SmoothSparsePhi, SmoothSparseTheta
from transartm.regularizers._custom import CustomPhi, CustomTheta
from transartm.regularizers._parent import ParentTopics
from transartm.regularizers._sequence import Segmentation, SmoothSequence

__all__ = [
    "CustomPhi",
    "CustomTheta",
    "Decorrelate",
    "ParentTopics",
    "Regularizer",
    "Segmentation",
    "SmoothSequence",
    "SmoothSparsePhi",
    "SmoothSparseTheta",
]
