"""Fitting on a Dask cluster of two one-thread workers, against one local thread.

speed       a pass of plain EM over enough copies of a corpus to take one thread 10 s
traffic     the bytes and the client's CPU time of a pass, by the number of shards
agreement   how far Phi is from that of one machine, by the number of passes
quality     held-out perplexity of the default fit, by the number of shards

Bytes are those of the loopback interface, so nothing else should be using it.
"""

import argparse
import math
import statistics
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from distributed import Client, LocalCluster

import transartm as ta

TOPICS = 200
PASS_SECONDS = 10
ROUNDS = 3
SHARDS = (2, 10, 100)
QUALITY_TOPICS = 50
AGREEMENT_TOPICS = 20
AGREEMENT_PASSES = (1, 10, 30)


@dataclass(frozen=True)
class Cost:
    wall: float
    own_cpu: float  # of the client and the scheduler
    workers_cpu: float
    megabytes: float


def measure(client: Client, work: Callable[[], object]) -> Cost:
    def clocks() -> list[float]:
        workers = sum(client.run(time.process_time).values())
        sent = sum(
            counters.bytes_sent
            for name, counters in psutil.net_io_counters(pernic=True).items()
            if name in ("lo", "lo0")
        )
        return [time.perf_counter(), time.process_time(), workers, sent / 1e6]

    before = clocks()
    work()
    return Cost(*(end - start for start, end in zip(before, clocks(), strict=True)))


def one_pass(client: Client, model: ta.MasterModel, data: ta.Collection) -> Cost:
    return measure(client, lambda: model.fit_offline(data, 1))


def speed(client: Client, folder: Path, scratch: Path, seconds: float) -> None:
    corpus = ta.Collection.read(folder / "imdb.vw")
    local = ta.MasterModel(TOPICS, num_threads=1).fit_offline(corpus, 1)
    copies = math.ceil(1.1 * seconds / one_pass(client, local, corpus).own_cpu)
    data = ta.Collection.concat([corpus] * copies)
    spread = ta.distribute(data.save(scratch / "copies"), client)
    remote = ta.MasterModel(TOPICS, num_threads=1).fit_offline(corpus, 2)
    print(f"{copies} copies of imdb, {data.num_edges:,} edges, {TOPICS} topics")
    print("| One thread, s | Two workers, s | Ratio | CPU s: client, workers | MB |")
    ratios = []
    for _ in range(ROUNDS):
        one, two = one_pass(client, local, data), one_pass(client, remote, spread)
        ratios.append(one.wall / two.wall)
        print(
            f"| {one.wall:.2f} (CPU {one.own_cpu:.2f}) | {two.wall:.2f} | {ratios[-1]:.2f} "
            f"| {two.own_cpu:.2f}, {two.workers_cpu:.2f} | {two.megabytes:.0f} |",
            flush=True,
        )
    difference = (local.get_phi() - remote.get_phi()).abs().to_numpy().max()
    print(f"median ratio {statistics.median(ratios):.2f}; Phi differs by {difference:.1e} at most")


def traffic(client: Client, folder: Path) -> None:
    corpus = ta.Collection.read(folder / "imdb.vw", batch_edges=80_000)
    model = ta.MasterModel(TOPICS, num_threads=1).fit_offline(corpus, 1)
    print(f"Phi has {model.get_phi().size * 4 / 1e6:.1f} MB")
    print(f"one thread takes {one_pass(client, model, corpus).own_cpu:.2f} CPU s")
    print("| Shards | MB | CPU s: client, workers |")
    for count in SHARDS:
        spread = ta.distribute(corpus, client, num_shards=count)
        cost = min((one_pass(client, model, spread) for _ in range(2)), key=lambda c: c.own_cpu)
        print(f"| {count} | {cost.megabytes:.0f} | {cost.own_cpu:.2f}, {cost.workers_cpu:.2f} |")


def agreement(client: Client, folder: Path) -> None:
    def fitted(data: ta.Collection) -> list[pd.DataFrame]:
        model, phis = ta.MasterModel(AGREEMENT_TOPICS, num_threads=1), []
        for passes in np.diff([0, *AGREEMENT_PASSES]):
            model.fit_offline(data, passes)
            phis.append(pd.concat({m: model.get_phi(m, kind) for kind, m in model.blocks}))
        return phis

    print(f"| Corpus | Compared | Largest difference after {AGREEMENT_PASSES} passes |")
    columns = ["product_id", "store_id", "week"]
    for name, data in (
        ("news", ta.Collection.read(folder / "news.vw")),
        ("retail", ta.Collection.from_table(folder / "retail.csv", "household_id", columns)),
    ):
        local = fitted(data)
        for label, other in (
            ("two workers", ta.distribute(data, client)),
            ("one machine, batches reversed", ta.Collection.concat(list(data.batches())[::-1])),
        ):
            pairs = zip(fitted(other), local, strict=True)
            gaps = [f"{(a - b).abs().to_numpy().max():.0e}" for a, b in pairs]
            print(f"| {name} | {label} | {', '.join(gaps)} |")


def quality(client: Client, folder: Path, name: str, shards: Sequence[int]) -> None:
    import corpora
    import measures

    corpus = corpora.load(name, folder)
    data = ta.Collection.from_counts(corpus.train, batch_edges=corpus.train.nnz // max(SHARDS))
    print("| Shards | Perplexity | NPMI | MB | CPU s: client, workers |")
    for count in (0, *shards):
        source = ta.distribute(data, client, num_shards=count) if count else data
        model = ta.MasterModel(QUALITY_TOPICS, num_threads=1)
        cost = measure(client, lambda model=model, source=source: model.fit(source))
        phi = model.get_phi().to_numpy()
        print(
            f"| {count or 'local'} "
            f"| {measures.completion_perplexity(phi, corpus.seen, corpus.hidden):.0f} "
            f"| {measures.npmi(phi, corpus.train):.3f} "
            f"| {cost.megabytes:.0f} | {cost.own_cpu:.1f}, {cost.workers_cpu:.1f} |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("case", choices=["speed", "traffic", "agreement", "quality"])
    parser.add_argument("--corpora", type=Path, required=True, help="as corpora.py builds them")
    parser.add_argument("--seconds", type=float, default=PASS_SECONDS, help="of a pass, for speed")
    parser.add_argument("--corpus", default="news", help="for quality")
    parser.add_argument("--shards", type=int, nargs="+", default=SHARDS, help="for quality")
    arguments = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as scratch,
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            local_directory=scratch,
        ) as cluster,
        Client(cluster, direct_to_workers=True) as client,
    ):
        if arguments.case == "speed":
            speed(client, arguments.corpora, Path(scratch), arguments.seconds)
        elif arguments.case == "quality":
            quality(client, arguments.corpora, arguments.corpus, arguments.shards)
        else:
            {"traffic": traffic, "agreement": agreement}[arguments.case](client, arguments.corpora)


if __name__ == "__main__":
    main()
