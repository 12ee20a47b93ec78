"""The record of one run of the quality benchmark, kept as a JSON file."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from tools import SUBJECT, TOOLS


@dataclass(frozen=True, order=True)
class Case:
    """What the tools are compared on."""

    corpus: str
    topics: int
    threads: int

    def run_name(self, tool: str) -> str:
        return f"{self.corpus}-{self.topics}-{self.threads}-{tool}"


@dataclass(frozen=True)
class Point:
    step: int
    wall: float
    cpu: float
    perplexity: float

    def seconds(self, threads: int) -> float:
        """One thread is judged by CPU time, which other work disturbs less; more by wall time."""
        return self.cpu if threads == 1 else self.wall


def judged_point(tool: str, curve: list[Point]) -> Point:
    """A peer is credited with its best point, the subject with the one where it stopped."""
    return curve[-1] if tool == SUBJECT else min(curve, key=lambda point: point.perplexity)


@dataclass(frozen=True)
class Result:
    """A run's curve, and the other measures at its judged point."""

    case: Case
    tool: str
    version: str
    curve: list[Point]
    npmi: float
    diversity: float
    accuracy: float | None

    @property
    def label(self) -> str:
        return TOOLS[self.tool].label

    @property
    def judged(self) -> Point:
        return judged_point(self.tool, self.curve)

    def seconds(self, point: Point) -> float:
        return point.seconds(self.case.threads)

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), indent=1))

    @classmethod
    def load(cls, path: Path) -> "Result":
        fields = json.loads(path.read_text())
        fields["case"] = Case(**fields["case"])
        fields["curve"] = [Point(**point) for point in fields["curve"]]
        return cls(**fields)


def load_cases(folder: Path) -> dict[Case, dict[str, Result]]:
    """Each case's results by tool. A tool without threads joins every thread count."""
    results = [Result.load(path) for path in folder.glob("*.json")]

    def belongs(result: Result, case: Case) -> bool:
        threads = case.threads if TOOLS[result.tool].threaded else 1
        return result.case == Case(case.corpus, case.topics, threads)

    results.sort(key=lambda result: list(TOOLS).index(result.tool))
    return {
        case: {result.tool: result for result in results if belongs(result, case)}
        for case in sorted({result.case for result in results})
    }
