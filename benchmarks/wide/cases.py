"""The list of cases, to which the module of each area adds its own."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from launch import run_module
from transartm import artm
from wide import artm_jobs
from wide.inputs import FIT_PASSES, Input
from wide.meter import Cost, Work, measure

CPP, PYTHON, ARTM, SKLEARN, COMMAND = INTERFACES = ("C++", "Python", "artm", "sklearn", "command")
BIGARTM = "BigARTM"

Shapes = Iterable[str]
Need = Callable[[Input], object]
Prepare = Callable[[Input], Work]  # does the set-up, and returns the call to be timed


@dataclass(frozen=True)
class Case:
    feature: str
    shape: str
    tool: str  # one of our interfaces, or a peer
    run: Callable[[Input], Cost]

    @property
    def name(self) -> str:
        return f"{self.feature}/{self.shape}/{self.tool}"


CASES: list[Case] = []
PROGRAMS: dict[str, Path | None] = {}  # for CPP and BIGARTM, from the command's options


def _add(feature: str, shapes: Shapes, tool: str, run: Callable[[Input], Cost]) -> None:
    CASES.extend(Case(feature, shape, tool, run) for shape in shapes)


def case(feature: str, shapes: Shapes, tool: str = PYTHON) -> Callable[[Prepare], Prepare]:
    def register(prepare: Prepare) -> Prepare:
        _add(feature, shapes, tool, lambda given: measure(prepare(given)))
        return prepare

    return register


def call_case(
    feature: str, shapes: Shapes, call: Callable[..., object], *needs: Need, tool: str = PYTHON
) -> None:
    """A case that times `call(given, *(need(given) for need in needs))`."""

    @case(feature, shapes, tool)
    def prepare(given: Input) -> Work:
        arguments = [need(given) for need in needs]
        return lambda: call(given, *arguments)


def _output(command: Iterable[object], given: Input) -> Cost:
    done = subprocess.run(
        list(map(str, command)), cwd=given.scratch, capture_output=True, text=True
    )
    if done.returncode:
        raise RuntimeError(done.stderr.strip() or f"status {done.returncode}")
    return Cost.from_output(done.stdout)


def cpp_case(feature: str, shapes: Shapes, *files: Callable[[Input], Path]) -> None:
    """The job of this name in benchmarks/cpp/wide.cc."""

    def run(given: Input) -> Cost:
        settings = given.shape.topics, given.threads, FIT_PASSES
        return _output([PROGRAMS[CPP], feature, *settings, *(f(given) for f in files)], given)

    _add(feature, shapes, CPP, run)


def command_case(feature: str, shapes: Shapes, arguments: Callable[[Input], list[object]]) -> None:
    """A whole run of `transartm`, from the start of Python."""

    def run(given: Input) -> Cost:
        command = [sys.executable, "-P", Path(__file__).with_name("_run_command.py")]
        command += arguments(given)
        start = time.perf_counter()
        return _output(command, given)._replace(wall=time.perf_counter() - start)

    _add(feature, shapes, COMMAND, run)


def artm_case(
    feature: str, shapes: Shapes, source: Callable[[Input], Path], job: str | None = None
) -> None:
    """A job of `artm_jobs`, through transartm.artm and through BigARTM."""

    def settings(given: Input) -> list[object]:
        return [job or feature, str(source(given)), given.shape.topics, given.threads]

    def theirs(given: Input) -> Cost:
        arguments, log = [json.dumps(settings(given))], given.scratch / "output.log"
        try:
            run_module(PROGRAMS[BIGARTM], "wide.artm_jobs", arguments, given.scratch)
        except SystemExit:
            raise RuntimeError(log.read_text()[-1000:]) from None
        return Cost.from_output(log.read_text())

    _add(feature, shapes, ARTM, lambda given: measure(artm_jobs.prepare(artm, *settings(given))))
    _add(feature, shapes, BIGARTM, theirs)
