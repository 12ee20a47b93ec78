"""The speed and agreement of coherence beside gensim's, on the training part of 20 Newsgroups.

    python benchmarks/coherence.py --data FOLDER

Times are CPU seconds on one thread, for the ten best words of 50 topics. Each library starts from
its own form of the data: a collection, or gensim's dictionary, corpus and lists of tokens.
"""

import argparse
import functools
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gensim
import numpy as np

import transartm as ta
from applications._datasets import WORDS, newsgroups

CASES = [("umass", 0, "u_mass"), ("npmi", 0, "c_npmi"), ("npmi", 10, "c_npmi")]


def timed(work: Callable[[], Any]) -> tuple[np.ndarray, float]:
    start = time.process_time()
    result = np.array(work())
    return result, time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="folder of the raw data sets")
    posts = newsgroups(parser.parse_args().data)
    data = ta.Collection.from_texts(
        posts["text"][posts["part"] == "train"], min_df=10, max_df=0.1, keep_order=True, **WORDS
    )
    model = ta.MasterModel(50).fit(data)
    lists = model.top_vertices(10).groupby("topic")["vertex"].agg(list).tolist()
    by_post = data.to_frame().groupby("container", observed=True)["vertex"].apply(list)
    texts = [by_post.get(post, []) for post in data.container_ids]
    dictionary = gensim.corpora.Dictionary(texts)
    corpus = [dictionary.doc2bow(text) for text in texts]

    print(f"{data}\n| Measure | Window | Seconds | gensim | Ratio | Mean | gensim | Largest gap |")
    for measure, window, gensim_name in CASES:
        ours, seconds = timed(
            functools.partial(
                ta.scores.coherence, lists, data, measure, window=window, as_gensim=True
            )
        )
        peer = gensim.models.CoherenceModel(
            topics=lists,
            texts=texts,
            corpus=corpus,
            dictionary=dictionary,
            coherence=gensim_name,
            window_size=window or max(map(len, texts)) + 1,
            processes=1,
        )
        theirs, peer_seconds = timed(peer.get_coherence_per_topic)
        print(
            f"| {measure} | {window or 'container'} | {seconds:.4f} | {peer_seconds:.2f} "
            f"| {peer_seconds / seconds:.0f} | {ours.mean():.4f} | {theirs.mean():.4f} "
            f"| {abs(ours - theirs).max():.1e} |",
            flush=True,
        )
    print(f"Without as_gensim: {ta.scores.coherence(lists, data, window=10).mean():.4f}")


if __name__ == "__main__":
    main()
