"""What every tool module does, whichever interpreter it runs under.

A tool is started as `python -m tools.NAME CORPUS TOPICS THREADS` in an empty folder of its own.
CORPUS is the path shared by the corpus's files, as in `corpora/news` for `corpora/news.train.npz`.
The module hands `run` a generator function that

1. loads the data, untimed;
2. trains inside `with job.clock:` blocks, which include setting the model up;
3. yields `(step, phi)` at each mark, where `phi` is words by topics, in the order of the
   vocabulary and not necessarily normalised.

`run` saves each phi as `STEP.npy` and, once the generator ends, writes `marks.json`.
This module needs only NumPy and SciPy.
"""

import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path

import numpy as np
import scipy.sparse as sp

Marks = Iterator[tuple[int, np.ndarray]]

LARGE_CORPUS = 50_000  # documents; tools make fewer passes from this size on
ONLINE_SECONDS = 90  # CPU time per thread after which an online peer starts no further pass


def cpu_seconds() -> float:
    """CPU time of this process and of the children that have ended."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


@dataclass
class Clock:
    """Adds up the wall and CPU seconds spent inside `with` blocks."""

    read_cpu: Callable[[], float] = cpu_seconds
    wall: float = 0.0
    cpu: float = 0.0

    def __enter__(self) -> None:
        self._started = time.perf_counter(), self.read_cpu()

    def __exit__(self, *_: object) -> None:
        self.wall += time.perf_counter() - self._started[0]
        self.cpu += self.read_cpu() - self._started[1]


@dataclass
class Job:
    """One training run."""

    corpus: Path
    topics: int
    threads: int
    counts: sp.csr_matrix  # documents by words
    vocabulary: np.ndarray
    clock: Clock = field(default_factory=Clock)

    @property
    def large(self) -> bool:
        return self.counts.shape[0] >= LARGE_CORPUS

    def documents(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Each training document's word numbers and their counts."""
        bounds = self.counts.indptr
        for start, end in zip(bounds[:-1], bounds[1:], strict=True):
            yield self.counts.indices[start:end], self.counts.data[start:end].astype(int)

    def online_passes(self) -> Iterator[int]:
        """Pass numbers for an online peer, cut short if the passes are slow."""
        for number in range(1, (5 if self.large else 10) + 1):
            yield number
            if self.clock.cpu / self.threads > ONLINE_SECONDS:
                return


def run(train: Callable[[Job], Marks], package: str) -> None:
    """Train as the command line says. `package` is the distribution whose version is recorded."""
    corpus, topics, threads = sys.argv[1:]
    job = Job(
        Path(corpus),
        int(topics),
        int(threads),
        sp.load_npz(f"{corpus}.train.npz").tocsr(),
        np.load(f"{corpus}.vocab.npy"),
    )
    marks = []
    for step, phi in train(job):
        np.save(f"{step}.npy", np.ascontiguousarray(phi, np.float32))
        marks.append({"step": step, "wall": job.clock.wall, "cpu": job.clock.cpu})
        print(marks[-1], flush=True)
    Path("marks.json").write_text(
        json.dumps({"version": metadata.version(package), "marks": marks})
    )
