"""Opening a saved model of any kind."""

from __future__ import annotations

import os
import re
from typing import Any

from transartm.hierarchy import Hierarchy
from transartm.model import MasterModel
from transartm.recommender import Recommender


def saved_kind(path: str | os.PathLike[str]) -> str | None:
    """Return "model", "hierarchy" or the like for a file of ours, whose first line says so."""
    if not os.path.isfile(path):
        return None
    with open(path, "rb") as file:
        found = re.fullmatch(
            rb"transartm (model|recommender|hierarchy|dictionary)\n", file.readline(32)
        )
    return found[1].decode() if found else None


def load(path: str | os.PathLike[str]) -> Any:
    """Read a saved `MasterModel`, `Hierarchy` or `Recommender`.

    It runs no code, and raises `FormatError` for a damaged file.
    """
    kind = saved_kind(path)
    if kind == "hierarchy":
        return Hierarchy.load(path)
    return Recommender.load(path) if kind == "recommender" else MasterModel.load(path)
