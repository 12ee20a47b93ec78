"""CPU time of `transartm.artm` beside the native API, on one thread.

    python benchmarks/artm_overhead.py CORPORA

CORPORA holds the news.vw that corpora.py makes. Each figure is the least of five turns.
"""

import argparse
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import transartm as ta
from transartm import artm

TOPICS = 100
PASSES = 5
BATCH_SIZE = 1000
TURNS = 5


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    path = parser.parse_args().corpora / "news.vw"
    warnings.simplefilter("ignore")

    def read() -> ta.Collection:
        return ta.Collection.read(path, batch_containers=BATCH_SIZE, num_threads=1)

    def vectorize() -> artm.BatchVectorizer:
        return artm.BatchVectorizer(
            data_path=path, data_format="vowpal_wabbit", batch_size=BATCH_SIZE
        )

    data, batches = read(), vectorize()
    native = ta.MasterModel(TOPICS, num_threads=1)
    model = artm.ARTM(TOPICS, num_processors=1, scores=[artm.PerplexityScore()])
    jobs = {
        "Read the text": (read, vectorize),
        "Initialise": (
            lambda: native.initialize(data),
            lambda: model.initialize(batches.dictionary),
        ),
        f"{PASSES} offline passes": (
            lambda: native.fit_offline(data, PASSES),
            lambda: model.fit_offline(batches, PASSES),
        ),
        "An online pass": (
            lambda: native.fit_online(data, tau0=1024, kappa=0.7),
            lambda: model.fit_online(batches),
        ),
        "`transform`": (lambda: native.transform(data), lambda: model.transform(batches)),
    }
    print(f"{data}, in {data.num_batches} and {batches.num_batches} batches")
    print("| CPU seconds | Native | `artm` |\n|---|---|---|")
    for name, pair in jobs.items():
        turns = [list(map(cpu_seconds, pair)) for _ in range(TURNS)]
        print(f"| {name} | {min(t[0] for t in turns):.2f} | {min(t[1] for t in turns):.2f} |")


if __name__ == "__main__":
    main()
