"""The table of results, and the choice of a setting on validation data."""

import sys
from collections.abc import Callable, Iterable
from dataclasses import astuple, dataclass
from typing import TypeVar

Setting = TypeVar("Setting")

HEADER = "| Application | Measure | Regularized | Without | Baseline |\n|---|---|---|---|---|"


@dataclass(frozen=True)
class Row:
    """One measure on test data. Numbers are shown to three digits, and text as it stands."""

    application: str
    measure: str
    regularized: float | str
    without: float | str  # the same model without the regularizer
    baseline: str = ""  # its figure and name

    def __str__(self) -> str:
        return "| " + " | ".join(map(show, astuple(self))) + " |"


def show(value: float | str) -> str:
    if isinstance(value, str):
        return value
    return f"{value:,.0f}" if isinstance(value, int) or abs(value) >= 100 else f"{value:#.3g}"


def best(settings: Iterable[Setting], validate: Callable[[Setting], float]) -> Setting:
    """The setting with the highest validation score. The scores go to stderr."""
    scores = {setting: validate(setting) for setting in settings}
    listed = ", ".join(f"{setting}: {score:.4g}" for setting, score in scores.items())
    print(f"  validation {listed}", file=sys.stderr)
    return max(scores, key=scores.__getitem__)
