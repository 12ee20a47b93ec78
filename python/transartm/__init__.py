"""Topic models of transactions and texts, with additive regularization."""

from transartm import _core
from transartm._core import FitError, FormatError, NotFittedError
from transartm.collection import Collection

__version__ = _core.version()

__all__ = [
    "Collection",
    "FitError",
    "FormatError",
    "NotFittedError",
]
