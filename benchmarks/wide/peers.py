"""The inputs and models of other libraries, which several areas need."""

from pathlib import Path

import gensim
import tomotopy

from transartm import artm
from wide import artm_jobs
from wide.inputs import Input

SAMPLE = 500  # documents that fit a peer's model, where only its use is timed


def bigartm_batches(given: Input) -> Path:
    return given.file("bigartm", lambda path: artm_jobs.vectorize(artm, str(given.vw()), str(path)))


def gensim_corpus(given: Input) -> tuple[list[list[tuple[int, float]]], gensim.corpora.Dictionary]:
    counts = given.counts()
    dictionary = gensim.corpora.Dictionary()
    dictionary.token2id = {f"w{i}": i for i in range(counts.shape[1])}
    pairs = list(zip(counts.indices.tolist(), counts.data.tolist(), strict=True))
    bounds = zip(counts.indptr, counts.indptr[1:], strict=False)
    return [pairs[start:end] for start, end in bounds], dictionary


def gensim_model(given: Input) -> gensim.models.LdaModel:
    corpus, dictionary = gensim_corpus(given)
    return gensim.models.LdaModel(
        corpus[:SAMPLE], given.shape.topics, dictionary, eval_every=None, random_state=0
    )


def tomotopy_model(given: Input, sweeps: int) -> tomotopy.LDAModel:
    model = tomotopy.LDAModel(k=given.shape.topics, seed=0)
    for words in given.documents():
        model.add_doc(words)
    model.train(sweeps, workers=given.threads)
    return model
