"""Quality against time: trains each tool, measures its topics, and reports.

Results go to WORK/results, one JSON file a run, each beside the phi it was judged by.
Runs that are already there are skipped.
"""

import argparse
import itertools
import json
import shutil
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

import corpora
import launch
import measures
import report
from results import Case, Point, Result, judged_point
from tools import TOOLS


def benchmark(case: Case, tool: str, options: argparse.Namespace) -> None:
    name, work = case.run_name(tool), options.work
    path, scratch = work / "results" / f"{name}.json", work / "runs" / name
    if path.exists() and not options.again:
        return
    print(name, flush=True)
    corpora.build(case.corpus, options.data, work / "corpora")
    if options.again or not (scratch / "marks.json").exists():
        shutil.rmtree(scratch, ignore_errors=True)
        python = dict(options.python).get(tool) or launch.interpreter(tool, work / "environments")
        arguments = (work / "corpora" / case.corpus, case.topics, case.threads)
        launch.run_module(python, f"tools.{tool}", arguments, scratch)

    with threadpool_limits(1):
        result = measure(case, tool, corpora.load(case.corpus, work / "corpora"), scratch)
    path.parent.mkdir(exist_ok=True)
    shutil.copy(scratch / f"{result.judged.step}.npy", path.with_suffix(".npy"))
    result.save(path)
    shutil.rmtree(scratch)


def measure(case: Case, tool: str, corpus: corpora.Corpus, scratch: Path) -> Result:
    """Measure the matrices that a tool's module left in `scratch`."""
    run = json.loads((scratch / "marks.json").read_text())
    curve = []
    for mark in run["marks"]:
        phi = np.load(scratch / f"{mark['step']}.npy")
        perplexity = measures.completion_perplexity(phi, corpus.seen, corpus.hidden)
        curve.append(Point(**mark, perplexity=perplexity))
    phi = np.load(scratch / f"{judged_point(tool, curve).step}.npy")
    return Result(
        case,
        tool,
        run["version"],
        curve,
        npmi=measures.npmi(phi, corpus.train),
        diversity=measures.diversity(phi),
        accuracy=measures.accuracy(phi, corpus.train, corpus.labels),
    )


def absolute(text: str) -> Path:
    return Path(text).absolute()  # not resolved: an environment's Python is a link out of it


def tool_and_python(text: str) -> tuple[str, Path]:
    tool, _, python = text.partition("=")
    if tool not in TOOLS or not Path(python).is_file():
        raise argparse.ArgumentTypeError(
            f"expected one of {', '.join(TOOLS)}, then = and an interpreter's path, not {text!r}"
        )
    return tool, absolute(python)


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a positive number, not {text}")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--data", type=absolute, required=True, help="folder of the raw data sets")
    add("--work", type=absolute, required=True, help="folder for corpora, environments and results")
    add("--corpora", nargs="+", choices=corpora.TEXTS, default=["news", "imdb"])
    add("--topics", nargs="+", type=positive, default=[50, 200])
    add("--threads", nargs="+", type=positive, default=[1, 2])
    add("--tools", nargs="+", choices=TOOLS, default=list(TOOLS))
    add("--again", action="store_true", help="repeat the runs that already have results")
    add(
        "--python",
        nargs="+",
        action="extend",
        type=tool_and_python,
        default=[],
        metavar="TOOL=PATH",
        help="run a tool under this interpreter, instead of creating an environment for it",
    )
    options = parser.parse_args()

    for tool in options.tools:
        threads = options.threads if TOOLS[tool].threaded else [1]
        for count, corpus, topics in itertools.product(threads, options.corpora, options.topics):
            benchmark(Case(corpus, topics, count), tool, options)
    report.publish(options.work, options.corpora, options.topics, options.threads)


if __name__ == "__main__":
    main()
