"""The Recommender against the usual baselines, by NDCG, on one thread.

    python benchmarks/recommend.py DATA CORPORA [--tasks tags playlists groceries radio]

DATA holds lastfm-2k, spotify-attlist and yes-playlists; CORPORA is the folder of corpora.py.
"""

import argparse
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
import pandas as pd
import scipy.sparse as sp

import transartm as ta
from recommend_tasks import TASKS, Task

# A method's name, and what fits it. That returns what gives each query's best items.
Method = tuple[str, Callable[[], Callable[[], Any]]]


def ndcg(task: Task, lists: Any) -> np.ndarray:
    gains = 1 / np.log2(np.arange(2, task.k + 2))
    pairs = zip(lists, task.truth, strict=True)
    return np.array(
        [np.isin(top, truth) @ gains / gains[: len(truth)].sum() for top, truth in pairs]
    )


class Baselines:
    def __init__(self, task: Task) -> None:
        self.task = task
        container, target = task.train.columns[:2]
        self.columns, self.items = pd.factorize(task.train[target])
        self.counts, self.asked = self.count_by(container)
        self.has = (self.counts > 0).astype(np.float32)
        self.seen = self.has[self.asked]
        self.holders = self.has.getnnz(0).astype(np.float32)

    def count_by(self, column: str) -> tuple[Any, np.ndarray]:
        """The counts of items for each value of a column, and each query's row of them."""
        rows, values = pd.factorize(self.task.train[column])
        counts = sp.csr_matrix((np.ones(len(rows), np.float32), (rows, self.columns)))
        return counts, values.get_indexer(self.task.queries[column])

    def methods(self) -> Iterator[Method]:
        popularity = self.holders if self.task.exclude_seen else self.counts.sum(0)
        yield "popularity", lambda: lambda: self.top(np.tile(popularity, (len(self.asked), 1)))
        if self.task.queries.shape[1] > 1:
            yield "counts", lambda: self.context_counts
        else:
            yield "counts", lambda: self.neighbour_counts
            yield "ALS, one setting", self.als
            yield "EASE", self.ease

    def top(self, scores: Any) -> Any:
        scores = np.asarray(scores, np.float32)
        if self.task.exclude_seen:
            scores[self.seen.nonzero()] = -np.inf
        best = np.argpartition(-scores, self.task.k, 1)[:, : self.task.k]
        order = np.argsort(-np.take_along_axis(scores, best, 1), 1)
        return self.items.to_numpy()[np.take_along_axis(best, order, 1)]

    def context_counts(self) -> Any:
        """The product of the container's and the context's smoothed shares."""
        overall = np.asarray(self.counts.sum(0)).ravel() + 0.1
        overall /= overall.sum()
        scores = overall**-0.5
        for counts, rows in map(self.count_by, self.task.queries.columns):
            own = counts[rows].toarray()
            scores = scores * (own / own.sum(1, keepdims=True) + 0.01 * overall)
        return self.top(scores)

    def neighbour_counts(self) -> Any:
        shared = (self.seen.multiply(self.holders**-0.5) @ self.has.T).toarray()
        shared[np.arange(len(self.asked)), self.asked] = 0
        weights = (shared**2 / self.has.getnnz(1)).astype(np.float32)
        return self.top(weights @ self.has / self.holders**0.2)

    def als(self) -> Callable[[], Any]:
        from implicit.als import AlternatingLeastSquares

        model = AlternatingLeastSquares(256, 100, 10, random_state=0, num_threads=1)
        model.fit(self.has, show_progress=False)
        return lambda: self.items.to_numpy()[model.recommend(self.asked, self.seen, self.task.k)[0]]

    def ease(self) -> Callable[[], Any]:
        """Through the Gram matrix of containers, as there are fewer of them than items."""
        from scipy.linalg import inv

        gram = (self.has @ self.has.T).toarray()
        ridged = gram + 500 * np.eye(len(gram), dtype=np.float32)
        inverse, by_item = inv(ridged, overwrite_a=True), self.has.T.tocsr()
        starts = range(0, by_item.shape[0], 2000)
        blocks = (by_item[first : first + 2000] for first in starts)
        own = np.concatenate([np.asarray(b.multiply(b @ inverse).sum(1)).ravel() for b in blocks])
        return lambda: self.top((gram[self.asked] @ inverse) @ self.has / (1 - own))


def our_methods(task: Task, seed: int) -> Iterator[Method]:
    container, target, *others = task.train.columns
    fitted = {}

    def lists(frame: pd.DataFrame) -> Any:
        return frame[target].to_numpy().reshape(-1, task.k)

    def recommender(columns: list[str], topics_only: bool = False) -> Callable[[], Any]:
        if not topics_only:
            data = ta.Collection.from_table(task.train, container, columns)
            fitted["last"] = ta.Recommender(target, seed, num_threads=1).fit(data)
        return lambda: lists(
            fitted["last"].recommend(
                task.queries, task.k, task.exclude_seen, topics_only=topics_only
            )
        )

    def bare(types: dict[str, list[str]]) -> Callable[[], Any]:
        model = ta.MasterModel(256, seed, num_threads=1)
        model.fit(ta.Collection.from_table(task.train, container, types))
        rows = task.queries.merge(task.train)
        data = ta.Collection.from_table(rows, like=model)
        return lambda: lists(model.recommend(data, target, n=task.k))

    yield "Recommender", lambda: recommender([target, *others])
    yield "  its topics alone", lambda: recommender([], topics_only=True)
    if "week" in others:
        yield "Recommender, store and week only", lambda: recommender([target, "store", "week"])
    if others and task.queries.shape[1] == 1:
        yield f"Recommender, {target} column only", lambda: recommender([target])
        yield "  its topics alone", lambda: recommender([], topics_only=True)
    if others == ["artist"] and task.exclude_seen:
        yield "MasterModel, multimodal", lambda: bare({"track": [target], "artist": others})
        yield "MasterModel, transactions", lambda: bare({"play": [target, *others]})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--tasks", nargs="+", choices=TASKS, default=list(TASKS))
    parser.add_argument("--only", choices=["baselines", "ours"])
    parser.add_argument("--seed", type=int, default=0, help="of the splits and of our fits")
    arguments = parser.parse_args()
    for name in arguments.tasks:
        task = TASKS[name](arguments.data, arguments.corpora, arguments.seed)
        print(f"\n{name}: NDCG@{task.k}, {len(task.truth):,} queries, {len(task.train):,} rows")
        methods = [] if arguments.only == "ours" else list(Baselines(task).methods())
        if arguments.only != "baselines":
            methods += our_methods(task, arguments.seed)
        for label, fit in methods:
            started = time.process_time()
            rank = fit()
            fitted = time.process_time()
            lists = rank()
            milliseconds = (time.process_time() - fitted) * 1000 / len(lists)
            values = ndcg(task, lists)
            print(
                f"{label:34} {values.mean():.4f} ± {values.std(ddof=1) / len(values) ** 0.5:.4f}"
                f"  fit {fitted - started:5.1f} s  {milliseconds:5.2f} ms a query",
                flush=True,
            )


if __name__ == "__main__":
    main()
