"""Opening a saved file of either kind."""

from __future__ import annotations

import os
from typing import Any

from transartm.model import MasterModel
from transartm.recommender import Recommender

_RECOMMENDER = b"transartm recommender\n"


def load(path: str | os.PathLike[str]) -> Any:
    """Read a saved `MasterModel` or `Recommender`.

    It runs no code, and raises `FormatError` for a damaged file.
    """
    if os.path.isfile(path):
        with open(path, "rb") as file:
            if file.read(len(_RECOMMENDER)) == _RECOMMENDER:
                return Recommender.load(path)
    return MasterModel.load(path)
