"""Time and peak memory at scale.

`playlists` and `wikipedia` are simulated at the sizes of the published experiments.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import scipy.sparse as sp

import corpora
import transartm as ta
from measures import completion_perplexity

CHUNK = 100_000  # documents


def streamed_fit(folder: Path, topics: int, method: str, options: dict[str, object]) -> None:
    script = Path(__file__).with_name("streamed_fit.py")
    arguments = [folder, str(topics), method, json.dumps(options)]
    subprocess.run([sys.executable, script, *arguments], check=True)


def drawn(phi: np.ndarray, theta: np.ndarray, length: int, seed: int) -> sp.csr_matrix:
    """A document of `length` tokens for each row of theta. Phi is vertices by topics."""
    rng = np.random.default_rng(seed)
    counts = rng.multinomial(length, theta)
    documents, words = [], []
    for topic in range(phi.shape[1]):
        documents.append(np.repeat(np.arange(len(theta), dtype=np.int32), counts[:, topic]))
        often = rng.multinomial(len(documents[-1]), phi[:, topic] / phi[:, topic].sum())
        words.append(rng.permutation(np.repeat(np.arange(len(phi), dtype=np.int32), often)))
    cells = np.concatenate(documents), np.concatenate(words)
    return sp.csr_matrix((np.ones(len(cells[0]), np.float32), cells), (len(theta), len(phi)))


def wikipedia_parts(corpus: corpora.Corpus, folder: Path) -> Iterator[ta.Collection]:
    """Documents drawn from a model of the corpus. Rare words are cut in pieces to make 100,000."""
    data = ta.Collection.from_counts(corpus.train)
    model = ta.MasterModel(200).fit(data, max_passes=3)
    phi, theta = model.get_phi().to_numpy(float), model.transform(data).to_numpy(float)
    rarest_first = np.argsort(phi.sum(1))
    rows = np.r_[rarest_first, np.resize(rarest_first[: len(phi) // 2], 100_000 - len(phi))]
    phi = phi[rows] / np.bincount(rows)[rows, None]
    for part in range(3_700_000 // CHUNK):
        chosen = theta[np.random.default_rng(part).integers(len(theta), size=CHUNK)]
        counts = drawn(phi, chosen / chosen.sum(1, keepdims=True), 60, part)
        yield ta.Collection.from_counts(counts, folder=folder / str(part))


def wikipedia(options: argparse.Namespace, scratch: Path) -> None:
    ta.Collection.concat(wikipedia_parts(load(options), scratch), folder=scratch / "all")
    streamed_fit(scratch / "all", 200, "fit_online", {})


def playlists(options: argparse.Namespace, scratch: Path) -> None:
    """100,000 playlists of 99 tracks. Each follows three of 2,000 tastes over 297,000 tracks."""
    rng = np.random.default_rng(0)
    tastes = rng.integers(2000, size=(100_000, 3)).repeat(33, axis=1)
    ranks = (3000 ** rng.random(tastes.shape)).astype(int)  # Zipf's law
    tracks = rng.permutation(297_000)[(tastes * 297_000 // 2000 + ranks) % 297_000]
    cells = np.arange(100_000).repeat(99), tracks.ravel()
    counts = sp.csr_matrix((np.ones(tracks.size), cells), (100_000, 297_000))
    ta.Collection.from_counts(counts, folder=scratch / "all")
    streamed_fit(scratch / "all", 2000, "fit", {"max_passes": options.max_passes})


def memory(options: argparse.Namespace, scratch: Path) -> None:
    ta.Collection.from_counts(load(options).train, folder=scratch / "all")
    for topics in (200, 1000):
        streamed_fit(scratch / "all", topics, "fit_offline", {"num_collection_passes": 2})
        streamed_fit(scratch / "all", topics, "fit_online", {"asynchronous": True})


def topics(options: argparse.Namespace, scratch: Path) -> None:
    corpus = load(options)
    data = ta.Collection.from_counts(corpus.train)
    for count in (200, 2000):
        start = time.process_time()
        model = ta.MasterModel(count, num_threads=1).fit(data)
        seconds, phi = time.process_time() - start, model.get_phi().to_numpy()
        perplexity = completion_perplexity(phi, corpus.seen, corpus.hidden)
        print(f"T = {count}: {seconds:.1f} CPU s, perplexity {perplexity:.0f}", flush=True)


def latency(options: argparse.Namespace, scratch: Path) -> None:
    counts = load(options).train
    model = ta.MasterModel(200).fit(ta.Collection.from_counts(counts), max_passes=1)
    chosen = np.argsort(abs(counts.getnnz(1) - 100))[:200]
    singles = [ta.Collection.from_counts(counts[[row]]) for row in chosen]
    seconds = timeit.repeat(lambda: [model.transform(one) for one in singles], number=1, repeat=5)
    print(f"transform of one container: {np.median(seconds) / len(singles) * 1e6:.0f} µs")


def load(options: argparse.Namespace) -> corpora.Corpus:
    corpora.build(options.corpus, options.data, options.work / "corpora")
    return corpora.load(options.corpus, options.work / "corpora")


CASES = {case.__name__: case for case in (memory, topics, latency, playlists, wikipedia)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="+", choices=CASES)
    parser.add_argument("--data", type=Path, required=True, help="folder of the raw data sets")
    parser.add_argument("--work", type=Path, required=True, help="folder for corpora and batches")
    parser.add_argument("--corpus", choices=corpora.TEXTS, default="imdb")
    parser.add_argument("--max-passes", type=int, help="for playlists")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    for case in options.cases:
        with tempfile.TemporaryDirectory(dir=options.work) as scratch:
            CASES[case](options, Path(scratch))


if __name__ == "__main__":
    main()
