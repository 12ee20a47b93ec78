"""Topic models of transactions and texts, with additive regularization."""

from transartm import _core, regularizers, scores
from transartm._core import FitError, FormatError, NotFittedError
from transartm.collection import Collection
from transartm.model import MasterModel, load

__version__ = _core.version()

__all__ = [
    "Collection",
    "FitError",
    "FormatError",
    "MasterModel",
    "NotFittedError",
    "load",
    "regularizers",
    "scores",
]
