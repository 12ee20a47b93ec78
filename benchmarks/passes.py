"""One offline pass with ten inner passes: against the peers and the CPU's limit, on two threads,
and from disk. Then online EM, synchronous and asynchronous. Needs a quiet machine.
"""

import argparse
import json
import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.sparse as sp

import ceiling
import corpora
import launch
import transartm as ta
from measures import completion_perplexity
from pass_peers import PEERS
from quality import absolute, tool_and_python
from report import markdown

PEER_TOPICS = (50, 200)
PASSES_PER_CALL = 5
VERTEX_COLUMNS = ["product_id", "store_id", "week"]


@dataclass
class Edges:
    data: ta.Collection
    offsets: np.ndarray
    rows: np.ndarray
    weights: np.ndarray


def load(name: str, folder: Path) -> Edges:
    """`long` is the retail corpus with all its purchases in four containers."""
    if name not in ("retail", "long"):
        counts = sp.load_npz(folder / f"{name}.train.npz").tocsr()
        data = ta.Collection.from_counts(counts)
        return Edges(data, counts.indptr, counts.indices[:, None], counts.data)
    table = pd.read_csv(folder / "retail.csv", usecols=["household_id", *VERTEX_COLUMNS])
    if name == "long":
        table["household_id"] %= 4
    data = ta.Collection.from_table(table, "household_id", {"buy": VERTEX_COLUMNS})
    edges = table.groupby(["household_id", *VERTEX_COLUMNS]).size().reset_index(name="count")
    codes = edges[VERTEX_COLUMNS].apply(lambda column: pd.factorize(column)[0]).to_numpy()
    first_rows = np.r_[0, np.cumsum(codes.max(0) + 1)[:-1]]
    offsets = np.r_[0, edges.groupby("household_id").size().cumsum()]
    return Edges(data, offsets, codes + first_rows, edges["count"].to_numpy())


def median_seconds(runs: dict[str, Callable[[], object]], repeats: int) -> dict[str, float]:
    """The runs take turns, so that a slow spell of the machine hits them all."""
    seconds: dict[str, list[float]] = {name: [] for name in runs}
    for _ in range(repeats):
        for name, run in runs.items():
            start = time.perf_counter()
            run()
            seconds[name].append(time.perf_counter() - start)
    return {name: statistics.median(values) for name, values in seconds.items()}


def offline(data: ta.Collection, topics: int, threads: int) -> Callable[[], object]:
    model = ta.MasterModel(topics, num_threads=threads).initialize(data)
    return lambda: model.fit_offline(data, PASSES_PER_CALL)


def side_by_side(*runs: Callable[[], object]) -> Callable[[], object]:
    """Two fits that share nothing show how much a second core of this machine can give at all."""

    def run() -> None:
        with ThreadPoolExecutor(len(runs)) as threads:
            list(threads.map(lambda each: each(), runs))

    return run


def peer_seconds(tool: str, name: str, options: argparse.Namespace) -> dict[str, float]:
    if name == "long" or (name == "retail" and tool != "bigartm"):
        return {}  # no other peer takes transactions
    python = dict(options.python).get(tool) or launch.interpreter(
        tool, options.work / "environments"
    )
    sizes = [topics for topics in options.topics if topics in PEER_TOPICS]
    with tempfile.TemporaryDirectory(dir=options.work) as folder:
        arguments = (tool, options.work / "corpora" / name, *sizes)
        launch.run_module(python, "pass_peers", arguments, Path(folder))
        return json.loads(Path(folder, "seconds.json").read_text())


def offline_rows(name: str, options: argparse.Namespace) -> list[list[str]]:
    edges = load(name, options.work / "corpora")
    peers = [peer_seconds(tool, name, options) for tool in options.peers]
    limit = options.ceiling and ceiling.build(options.ceiling, options.work)
    rows = []
    with tempfile.TemporaryDirectory(dir=options.work) as folder:
        edges.data.save(Path(folder, "batches"))
        streamed = ta.Collection.read(Path(folder, "batches"))
        for topics in options.topics:
            runs = {
                "one": offline(edges.data, topics, 1),
                "two": offline(edges.data, topics, 2),
                "apart": side_by_side(*(offline(edges.data, topics, 1) for _ in range(2))),
                "disk, one": offline(streamed, topics, 1),
                "disk, two": offline(streamed, topics, 2),
            }
            if limit:
                runs["limit"] = ceiling.prepare(
                    limit, edges.offsets, edges.rows, edges.weights, topics
                )
            took = median_seconds(runs, options.repeats)
            ours = took["one"] / PASSES_PER_CALL
            rows.append(
                [
                    name,
                    str(topics),
                    f"{ours:.3f} s",
                    f"{ours / took['limit']:.2f}" if limit else "–",
                    f"{took['one'] / took['two']:.2f} ({2 * took['one'] / took['apart']:.2f})",
                    f"{took['disk, one'] / took['one']:.2f}, {took['disk, two'] / took['two']:.2f}",
                    *(f"{p[str(topics)] / ours:.0f} ×" if str(topics) in p else "–" for p in peers),
                ]
            )
    return rows


def online_row(name: str, topics: int, passes: int, options: argparse.Namespace) -> list[str]:
    corpus = corpora.load(name, options.work / "corpora")
    data, models = ta.Collection.from_counts(corpus.train), {}

    def run(asynchronous: bool) -> None:
        models[asynchronous] = ta.MasterModel(topics, num_threads=2)
        for _ in range(passes):
            models[asynchronous].fit_online(data, asynchronous)

    took = median_seconds({"sync": lambda: run(False), "async": lambda: run(True)}, options.repeats)
    sync, lagging = (
        completion_perplexity(models[key].get_phi().to_numpy(), corpus.seen, corpus.hidden)
        for key in (False, True)
    )
    return [
        *map(str, (name, topics, passes)),
        f"{took['sync']:.2f} s, {sync:.0f}",
        f"{took['async']:.2f} s, {lagging:.0f}",
        f"{took['sync'] / took['async']:.2f} ×, {lagging / sync - 1:+.1%}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--data", type=absolute, required=True, help="folder of the raw data sets")
    add("--work", type=absolute, required=True, help="folder for corpora and environments")
    add("--ceiling", type=absolute, help="C++ source of the bare E-step: see ceiling.py")
    add("--corpora", nargs="*", default=["news", "imdb", "retail", "long"])
    add("--online", nargs="*", default=["imdb"], help="corpora for online EM")
    add("--topics", nargs="+", type=int, default=[37, 50, 131, 200])
    add("--peers", nargs="*", choices=PEERS, default=list(PEERS))
    add("--python", nargs="+", type=tool_and_python, default=[], metavar="TOOL=PATH")
    add("--repeats", type=int, default=3)
    options = parser.parse_args()

    for name in [*options.corpora, *options.online]:
        corpora.build("retail" if name == "long" else name, options.data, options.work / "corpora")
    header = [
        "Corpus",
        "T",
        "Pass",
        "÷ limit",
        "Two threads (two fits)",
        "Disk ÷ memory",
        *options.peers,
    ]
    print(
        markdown(header, [row for name in options.corpora for row in offline_rows(name, options)])
    )
    rows = [
        online_row(name, topics, passes, options)
        for name in options.online
        for topics in PEER_TOPICS
        for passes in (1, 3)
    ]
    print("\n" + markdown(["Corpus", "T", "Passes", "Synchronous", "Asynchronous", "Gain"], rows))


if __name__ == "__main__":
    main()
