"""The generated inputs. A container follows two of 100 habits, whose vertices obey Zipf's law."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

HABITS = 100
SHOPPING = {"store": 200, "week": 52}


@dataclass(frozen=True)
class Shape:
    """The large input at scale 1. Its edges are (item, *contexts), or words without contexts."""

    containers: int
    length: int
    items: int
    topics: int
    contexts: dict[str, int] = field(default_factory=dict)
    types: int = 1
    grows: tuple[str, ...] = ("containers",)  # the fields that the size multiplies
    every_item: bool = False  # each occurs at least once
    instruction_set: str | None = None

    def sized(self, size: float) -> "Shape":
        return replace(self, **{name: round(getattr(self, name) * size) for name in self.grows})

    def table(self) -> pd.DataFrame:
        rng = np.random.default_rng(0)
        owners = np.arange(self.containers).repeat(self.length)
        rows = len(owners)
        habits = rng.integers(HABITS, size=(self.containers, 2))[owners, rng.integers(2, size=rows)]
        if self.containers < HABITS:
            habits = rng.integers(HABITS, size=rows)

        def draw(count: int) -> np.ndarray:
            ranks = (count ** rng.random(rows)).astype(int)
            return (habits * count // HABITS + ranks) % count

        items = draw(self.items)
        if self.every_item:
            items[rng.permutation(rows)[: self.items]] = np.arange(self.items)
        table = pd.DataFrame({"owner": owners, "item": named("w", items, self.items)})
        for name, count in self.contexts.items():
            table[name] = draw(count)
        if self.types > 1:
            table["kind"] = named("type", rng.integers(self.types, size=rows), self.types)
        return table


def named(prefix: str, codes: np.ndarray, count: int) -> pd.Index:
    return (prefix + pd.RangeIndex(count).astype(str)).take(codes)


TEXTS = Shape(10_000, 100, 20_000, 50)
SHAPES = {
    "texts": TEXTS,
    "purchases": Shape(10_000, 50, 20_000, 50, SHOPPING),
    "tiny": Shape(2_000_000, 3, 20_000, 10),
    "long": Shape(3, 1_000_000, 20_000, 10, SHOPPING, grows=("length",)),
    "vocabulary": Shape(60_000, 100, 5_000_000, 10, grows=("containers", "items"), every_item=True),
    "types": Shape(10_000, 50, 5_000, 20, {"store": 200}, types=50),
    "T=3": replace(TEXTS, topics=3),
    "T=5000": Shape(2_000, 50, 4_000, 5_000, grows=("topics",)),
    "avx2": replace(TEXTS, instruction_set="avx2"),
}
PLAIN = ("texts", "purchases")
BULKY = ("tiny", "long", "vocabulary", "types")  # awkward as data
SHAPES |= {f"{name}-tenth": SHAPES[name].sized(0.1) for name in ("tiny", "long", "vocabulary")}
AWKWARD = (*BULKY, "T=3", "T=5000")
