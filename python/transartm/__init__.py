"""Topic models of transactions and texts, with additive regularization."""

from transartm import _core, regularizers, scores
from transartm._core import FitError, FormatError, NotFittedError
from transartm._texts import ENGLISH_STOP_WORDS, Collocations
from transartm.collection import Collection
from transartm.dictionary import Dictionary
from transartm.model import MasterModel, load
from transartm.summary import Summary

__version__ = _core.version()

__all__ = [
    "ENGLISH_STOP_WORDS",
    "Collection",
    "Collocations",
    "Dictionary",
    "FitError",
    "FormatError",
    "MasterModel",
    "NotFittedError",
    "Summary",
    "load",
    "regularizers",
    "scores",
]
