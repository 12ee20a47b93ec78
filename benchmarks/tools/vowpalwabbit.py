"""Vowpal Wabbit's online variational Bayes, which learns on one thread. A step is one pass.

The topics can be read only once training has finished, so each mark is a run from the start.
"""

from pathlib import Path

import numpy as np
from vowpalwabbit import Workspace

from tools.protocol import Clock, Job, Marks, run

MINIBATCH = 4000
PASSES = (1, 2, 5, 10)


def workspace(**options: object) -> Workspace:
    """Start Vowpal Wabbit, which returns once it has made its passes over the input."""
    return Workspace(quiet=True, holdout_off=True, **options)


def write_cache(job: Job, bits: int) -> None:
    """Parse the corpus into the binary cache. Features named by numbers are not hashed."""
    with open("corpus.txt", "w") as text:
        for words, counts in job.documents():
            print("|", *map("{}:{}".format, words, counts), file=text)
    # Only a cache written in LDA mode can be read in it.
    workspace(lda=1, data="corpus.txt", cache_file="cache", bit_precision=bits).finish()


def read_topics(job: Job) -> np.ndarray:
    """After a header, the model has a line per feature: its number, then a weight per topic."""
    lines = Path("model.txt").read_text().splitlines()
    rows = [line for line in lines if line[:1].isdigit() and ":" not in line]
    return np.loadtxt(rows[: len(job.vocabulary)], np.float32)[:, 1:]


def train(job: Job) -> Marks:
    bits = len(job.vocabulary).bit_length()
    write_cache(job, bits)
    for passes in PASSES[:-1] if job.large else PASSES:
        job.clock = Clock()
        with job.clock:
            model = workspace(
                lda=job.topics,
                lda_D=job.counts.shape[0],
                lda_alpha=15 / job.topics,
                lda_rho=0.01,
                learning_rate=1,
                power_t=0.5,
                initial_t=1,
                # It crashes in the second pass if a minibatch is larger than the corpus.
                minibatch=min(MINIBATCH, job.counts.shape[0] // 4),
                example_queue_limit=2 * MINIBATCH,  # must hold a minibatch
                bit_precision=bits,
                cache_file="cache",
                passes=passes,
                readable_model="model.txt",
            )
        model.finish()
        yield passes, read_topics(job)


if __name__ == "__main__":
    run(train, "vowpalwabbit")
