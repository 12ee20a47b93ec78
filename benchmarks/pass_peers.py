"""Times a peer's pass over a corpus on one thread. passes.py starts it in the peer's environment.

Usage: python -m pass_peers TOOL CORPUS TOPICS... It writes seconds.json, by number of topics.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import scipy.sparse as sp

# Given the number of topics, returns what runs one pass.
Prepare = Callable[[int], Callable[[], object]]


def rows(corpus: str) -> list[tuple[np.ndarray, np.ndarray]]:
    return [(row.indices, row.data) for row in sp.load_npz(f"{corpus}.train.npz").tocsr()]


def bigartm(corpus: str) -> Prepare:
    import artm

    batches = artm.BatchVectorizer(
        data_path=f"{corpus}.vw", data_format="vowpal_wabbit", target_folder="batches"
    )

    def prepare(topics: int) -> Callable[[], object]:
        model = artm.ARTM(
            num_topics=topics,
            dictionary=batches.dictionary,
            num_processors=1,
            transaction_typenames={"buy": 1.0} if corpus.endswith("retail") else None,
        )
        return lambda: model.fit_offline(batches, 1)

    return prepare


def gensim(corpus: str) -> Prepare:
    from gensim.models import LdaModel

    documents = [list(zip(w.tolist(), n.tolist(), strict=True)) for w, n in rows(corpus)]
    words = dict(enumerate(np.load(f"{corpus}.vocab.npy")))

    def prepare(topics: int) -> Callable[[], object]:
        batch_em = {"update_every": 0, "iterations": 10, "gamma_threshold": 0, "eval_every": None}
        model = LdaModel(id2word=words, num_topics=topics, random_state=0, **batch_em)
        return lambda: model.update(documents)

    return prepare


def tomotopy(corpus: str) -> Prepare:
    """A sampler has no inner passes, so ten sweeps stand for one pass of ten."""
    import tomotopy

    documents = [w.repeat(n.astype(int)).astype(str).tolist() for w, n in rows(corpus)]

    def prepare(topics: int) -> Callable[[], object]:
        model = tomotopy.LDAModel(k=topics, seed=0)
        for document in documents:
            model.add_doc(document)
        model.train(0, workers=1)
        return lambda: model.train(10, workers=1)

    return prepare


PEERS = {"bigartm": bigartm, "gensim": gensim, "tomotopy": tomotopy}

if __name__ == "__main__":
    tool, corpus, *sizes = sys.argv[1:]
    prepare, seconds = PEERS[tool](corpus), {}
    for topics in sizes:
        one_pass = prepare(int(topics))
        start = time.process_time()
        one_pass()
        seconds[topics] = time.process_time() - start
    Path("seconds.json").write_text(json.dumps(seconds))
