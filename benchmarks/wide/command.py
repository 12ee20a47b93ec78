"""Times every public feature on a small and a ten-times-larger generated input.

    python benchmarks/wide --work FOLDER [--cpp PROGRAM] [--bigartm PYTHON] [--only PATTERN ...]

A case is named FEATURE/SHAPE/TOOL, and runs in a process of its own. Inputs and results are kept
in FOLDER, so a second run measures only what is missing. It needs Linux.
"""

import argparse
import importlib
import json
import os
import re
import resource
import sys
import tempfile
import warnings
from functools import partial
from itertools import groupby
from pathlib import Path

from launch import ONE_LIBRARY_THREAD

os.environ.update(ONE_LIBRARY_THREAD)  # before NumPy is imported

from wide import table
from wide.cases import BIGARTM, CASES, CPP, PROGRAMS, Case
from wide.child import in_child
from wide.inputs import Input
from wide.meter import Cost
from wide.shapes import SHAPES

AREAS = ("reading", "collection_tools", "fitting", "terms", "inference", "results", "recommending")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--work", type=Path, required=True, help="folder for inputs and results")
    add("--cpp", type=Path, metavar="PROGRAM", help="the built target transartm_wide")
    add("--bigartm", type=Path, metavar="PYTHON", help="an interpreter that can import artm")
    add("--only", nargs="+", default=[""], metavar="PATTERN", help="regular expressions for names")
    add("--again", action="store_true", help="measure even what has a result")
    add("--turns", type=int, default=1, help="keep the quickest of so many runs")
    add("--list", action="store_true", help="only print the names")
    add("--scale", type=float, default=1, help="multiplies the size of every input")
    add("--threads", type=int, default=1, help="the cores that a case may use")
    add("--limit", type=int, default=120, metavar="SECONDS", help="of CPU, for a case")
    return parser.parse_args()


def chosen_cases(options: argparse.Namespace) -> list[Case]:
    """In the order of their features, and then of their shapes."""
    for area in AREAS:
        importlib.import_module(f"wide.{area}")
    features = list(dict.fromkeys(case.feature for case in CASES))
    cases = [
        case
        for case in CASES
        if PROGRAMS.get(case.tool, True) and any(re.search(p, case.name) for p in options.only)
    ]
    return sorted(cases, key=lambda c: (features.index(c.feature), list(SHAPES).index(c.shape)))


def run(case: Case, size: float, options: argparse.Namespace) -> Cost:
    """Call this in a process of its own."""
    shape = SHAPES[case.shape].sized(size)
    if shape.instruction_set:
        os.environ["TRANSARTM_ISA"] = shape.instruction_set
    cores = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, (cores * 2)[os.getpid() % len(cores) :][: options.threads])
    resource.setrlimit(resource.RLIMIT_CPU, (options.limit, options.limit))
    folder = options.work / "inputs" / f"{case.shape}-{size:g}"
    with tempfile.TemporaryDirectory(dir=options.work) as scratch:
        os.chdir(scratch)
        return case.run(Input(case.shape, shape, folder, Path(scratch), options.threads))


def costs_of(case: Case, options: argparse.Namespace) -> table.Costs:
    name = f"{case.name}/{options.scale:g}/{options.threads}.json".replace("/", ",")
    path = options.work / "results" / name
    if options.again or not path.exists():
        least = [
            min(in_child(partial(run, case, size, options)) for _ in range(options.turns))
            for size in (options.scale / 10, options.scale)
        ]
        path.write_text(json.dumps(least))
    small, large = json.loads(path.read_text())
    return Cost(*small), Cost(*large)


def main() -> None:
    options = parse_options()
    options.work = options.work.resolve()
    PROGRAMS[CPP] = options.cpp and options.cpp.absolute()
    PROGRAMS[BIGARTM] = options.bigartm and options.bigartm.absolute()
    cases = chosen_cases(options)
    if options.list:
        print(*(case.name for case in cases), sep="\n")
        return
    warnings.simplefilter("ignore")
    (options.work / "results").mkdir(parents=True, exist_ok=True)
    failures = []
    print(table.HEADER)
    for _, group in groupby(cases, lambda case: (case.feature, case.shape)):
        done = {}
        for case in group:
            try:
                done[case] = costs_of(case, options)
            except Exception as error:  # one broken case must not cost the rest of a long run
                print(f"{case.name}: {type(error).__name__}: {error}", file=sys.stderr)
                failures.append(case.name)
        by_tool = {case.tool: costs for case, costs in done.items()}
        for case, costs in done.items():
            print(table.row(case, costs, by_tool), flush=True)
    if failures:
        raise SystemExit("\n".join(["These cases failed or passed the limit:", *failures]))
