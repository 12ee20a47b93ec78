"""Measures of a topic model. Each sees only phi (words by topics), so no tool is favoured."""

from collections.abc import Iterator, Sequence

import numpy as np
import scipy.sparse as sp
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

THETA_PRIORS = (5, 10, 20)  # pseudo-counts per document, spread evenly over the topics
THETA_PASSES = 30
UNIGRAM_SHARE = 0.01
CLASSIFIED_DOCUMENTS = 12_000
BLOCK_FLOATS = 200_000  # a block of documents' rows of phi should stay in the cache
TINY = 1e-30


def completion_perplexity(phi: np.ndarray, seen: sp.csr_matrix, hidden: sp.csr_matrix) -> float:
    """Perplexity of the hidden half of each held-out document, given theta of the seen half.

    Phi gets the best of several theta priors, so that no tool's own is favoured, and is mixed
    with a little of the unigram distribution, so that no single zero decides the result.
    """
    phi = _normalised(phi)
    unigram = np.asarray(seen.sum(axis=0), np.float64).ravel() + 1
    unigram /= unigram.sum()
    theta = _infer_theta(phi, seen, THETA_PRIORS)
    likelihood = np.zeros(len(THETA_PRIORS))
    for documents, words, counts in _blocks(hidden, phi.shape[1]):
        modelled = theta[documents] @ phi[words].transpose(0, 2, 1)
        mixed = (1 - UNIGRAM_SHARE) * modelled + UNIGRAM_SHARE * unigram[words][:, None]
        likelihood += (counts[:, None] * np.log(mixed)).sum(axis=(0, 2))
    return float(np.exp(-likelihood.max() / hidden.data.sum(dtype=np.float64)))


def npmi(phi: np.ndarray, counts: sp.csr_matrix, top: int = 10) -> float:
    """Mean normalised pointwise mutual information of each topic's top words, by document.

    A pair of words that never meet scores -1.
    """
    present = (counts > 0).astype(np.float64).tocsc()
    first, second = np.triu_indices(top, 1)
    scores = []
    for words in _top_words(phi, top):
        columns = present[:, words]
        shares = (columns.T @ columns).toarray() / counts.shape[0]
        alone, together = shares.diagonal(), shares[first, second]
        with np.errstate(divide="ignore", invalid="ignore"):
            score = np.log(together / (alone[first] * alone[second])) / -np.log(together)
        scores.append(np.select([together == 0, together == 1], [-1, 1], score))
    return float(np.mean(scores))


def diversity(phi: np.ndarray, top: int = 25) -> float:
    """The share of distinct words among all topics' top words."""
    words = _top_words(phi, top)
    return len(np.unique(words)) / words.size


def accuracy(phi: np.ndarray, counts: sp.csr_matrix, labels: np.ndarray) -> float | None:
    """Cross-validated accuracy of a logistic regression on theta, or None without labels.

    An empty label means that the document has none. The first labelled documents are used,
    the corpora being shuffled.
    """
    rows = np.flatnonzero(labels != "")[:CLASSIFIED_DOCUMENTS]
    if not len(rows):
        return None
    theta = _infer_theta(_normalised(phi), counts[rows], THETA_PRIORS[:1])[:, 0]
    classifier = make_pipeline(StandardScaler(), LogisticRegression(C=0.1, max_iter=1000))
    return float(cross_val_score(classifier, theta, labels[rows], cv=3).mean())


def _normalised(phi: np.ndarray) -> np.ndarray:
    phi = phi / np.maximum(phi.sum(axis=0, dtype=np.float64), TINY)
    phi[phi < 1e-25] = 0  # products of these would be denormal, and slow
    return np.ascontiguousarray(phi, np.float32)


def _top_words(phi: np.ndarray, top: int) -> np.ndarray:
    """Topics by `top` word numbers."""
    return np.argsort(-phi.T, axis=1, kind="stable")[:, :top]


def _infer_theta(phi: np.ndarray, counts: sp.csr_matrix, priors: Sequence[float]) -> np.ndarray:
    """Documents by priors by topics: smoothed EM from a uniform start, with phi held fixed."""
    topics = phi.shape[1]
    smoothing = np.array(priors, np.float32)[:, None] / topics
    result = np.full((counts.shape[0], len(priors), topics), 1 / topics, np.float32)
    for documents, words, weights in _blocks(counts, topics):
        rows = phi[words]
        columns = np.ascontiguousarray(rows.transpose(0, 2, 1))
        theta = result[documents]
        for _ in range(THETA_PASSES):
            theta *= (weights[:, None] / (theta @ columns + TINY)) @ rows
            theta += smoothing
            theta /= theta.sum(axis=2, keepdims=True)
        result[documents] = theta
    return result


def _blocks(
    counts: sp.csr_matrix, topics: int
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Non-empty documents of like length, with their words and counts padded to rectangles."""
    lengths = np.diff(counts.indptr)
    waiting = np.argsort(-lengths)[: np.count_nonzero(lengths)]
    while len(waiting):
        longest = int(lengths[waiting[0]])
        documents, waiting = np.split(waiting, [max(1, BLOCK_FLOATS // (longest * topics))])
        real = np.arange(longest) < lengths[documents, None]
        places = np.where(real, counts.indptr[documents, None] + np.arange(longest), 0)
        yield documents, counts.indices[places], (counts.data[places] * real).astype(np.float32)
