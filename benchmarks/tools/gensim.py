"""gensim's online variational Bayes. A step is one pass over the corpus."""

from functools import partial

import numpy as np
from gensim.models import LdaModel, LdaMulticore

from tools.protocol import Job, Marks, run

DOCUMENTS_PER_UPDATE = 4000


def train(job: Job) -> Marks:
    documents = [
        list(zip(words.tolist(), counts.tolist(), strict=True)) for words, counts in job.documents()
    ]
    create = LdaModel if job.threads == 1 else partial(LdaMulticore, workers=job.threads)
    with job.clock:
        model = create(
            id2word=dict(enumerate(job.vocabulary.tolist())),
            num_topics=job.topics,
            alpha=15 / job.topics,
            eta=0.05,
            chunksize=DOCUMENTS_PER_UPDATE // job.threads,  # an update takes a chunk per worker
            dtype=np.float64,  # the default, float32, gives much worse topics and is no faster
            eval_every=None,
            random_state=0,
        )
    for number in job.online_passes():
        model.state.numdocs = 0  # or `update` would take each pass for further documents
        with job.clock:
            model.update(documents)
        yield number, model.get_topics().T


if __name__ == "__main__":
    run(train, "gensim")
