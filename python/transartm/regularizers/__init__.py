"""Regularizers, for `MasterModel(regularizers=[...])`."""

from transartm.regularizers._base import Regularizer
from transartm.regularizers._basic import Decorrelate, SmoothSparsePhi, SmoothSparseTheta

__all__ = ["Decorrelate", "Regularizer", "SmoothSparsePhi", "SmoothSparseTheta"]
