"""The time of a top 10 beside `implicit` at equal dimension, on the playlists and one thread.

python benchmarks/top_n.py DATA
"""

import os
import sys
import time
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
import scipy.sparse as sp
from implicit.als import AlternatingLeastSquares

import transartm as ta
from recommend_tasks import playlists

QUERIES, TOPICS, STARTS = 2000, 192, 4


def main() -> None:
    rows = playlists(Path(sys.argv[1]), Path(), 0).train
    data = ta.Collection.from_table(rows, "playlist", ["track"])
    asked = rows.playlist.unique()[:QUERIES]
    new = ta.Collection.from_table(rows[rows.playlist.isin(asked)], like=data)
    rec = ta.Recommender(num_topics=TOPICS, num_starts=STARTS, power=0.68, num_threads=1).fit(data)
    model = ta.MasterModel(TOPICS * STARTS, num_threads=1).fit_offline(data, 2)

    # Its time does not depend on the values of the factors.
    has = sp.csr_matrix((np.ones(len(rows), np.float32), (rows.playlist, rows.track)))
    als, rng = AlternatingLeastSquares(TOPICS * STARTS, num_threads=1), np.random.default_rng(0)
    als.user_factors, als.item_factors = (
        rng.standard_normal((size, als.factors), np.float32) for size in has.shape
    )
    for name, call in {
        "implicit": lambda: als.recommend(asked, has[asked]),
        "MasterModel, with inferring theta": lambda: model.recommend(new),
        "Recommender, topics alone": lambda: rec.recommend(asked, topics_only=True),
        "Recommender": lambda: rec.recommend(asked),
    }.items():
        started = time.process_time()
        call()
        print(f"{name:34} {(time.process_time() - started) * 1000 / QUERIES:.2f} ms a query")


if __name__ == "__main__":
    main()
