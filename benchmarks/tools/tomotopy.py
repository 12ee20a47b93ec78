"""tomotopy's collapsed Gibbs sampler. A step is one sweep."""

import numpy as np
import tomotopy

from tools.protocol import Job, Marks, run

SWEEPS = (10, 20, 30, 50, 75, 100, 150, 200, 250, 300, 350, 400, 500, 600, 700, 800, 900, 1000)


def train(job: Job) -> Marks:
    model = tomotopy.LDAModel(k=job.topics, alpha=5 / job.topics, eta=0.01, seed=0)
    model.optim_interval = 0  # a fixed symmetric prior scores best under the common measure
    for words, counts in job.documents():
        model.add_doc(job.vocabulary[words.repeat(counts)].tolist())
    row_of = {word: row for row, word in enumerate(job.vocabulary.tolist())}

    last = 400 if job.large else 1000
    for sweep in SWEEPS[: SWEEPS.index(last) + 1]:
        with job.clock:
            model.train(sweep - model.global_step, workers=job.threads)
        phi = np.zeros((len(row_of), job.topics), np.float32)
        rows = [row_of[word] for word in model.used_vocabs]
        phi[rows] = np.transpose([model.get_topic_word_dist(t) for t in range(job.topics)])
        yield sweep, phi


if __name__ == "__main__":
    run(train, "tomotopy")
