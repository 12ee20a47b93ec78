"""Held-out transactions: the default fit against plain EM at its best pass.

An eighth of the containers is held out. Theta comes from half of each, and the rest is scored.
"""

import argparse
import math
import time
from pathlib import Path

import pandas as pd

import corpora
import transartm as ta
from report import markdown
from transartm.regularizers import SmoothSparsePhi, SmoothSparseTheta

EM_PASSES = 15


def collections(data: Path, work: Path) -> dict[str, ta.Collection]:
    corpora.build("retail", data, work / "corpora")
    purchases = {"buy": ["product_id", "store_id", "week"]}
    tags = pd.read_csv(data / "lastfm-2k/user_taggedartists.dat.gz", sep="\t")
    return {
        "groceries": ta.Collection.from_table(
            work / "corpora/retail.csv", "household_id", purchases
        ),
        "Last.fm tags": ta.Collection.from_table(tags, "userID", {"tag": ["artistID", "tagID"]}),
    }


def row(name: str, data: ta.Collection, topics: int) -> list[str]:
    train, test = data.split(1 / 8, seed=1)
    train = train.filter(min_df=1)  # so that vertices of the test part alone stay unknown

    def loss(model: ta.MasterModel) -> float:
        return math.log(model.perplexity(test, held_out=True))

    def best_pass(*regularizers: ta.regularizers.Regularizer) -> str:
        model = ta.MasterModel(topics, regularizers=regularizers)
        best, number = min((loss(model.fit_offline(train, 1)), i + 1) for i in range(EM_PASSES))
        return f"{best:.3f} at pass {number}"

    start = time.process_time()
    fitted = ta.MasterModel(topics, num_threads=1).fit(train)
    ours = f"{loss(fitted):.3f} in {time.process_time() - start:.1f} s"
    smoothed = best_pass(SmoothSparsePhi(tau=0.01), SmoothSparseTheta(tau=5 / topics))
    return [name, str(topics), ours, best_pass(), smoothed]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="folder of the raw data sets")
    parser.add_argument("--work", type=Path, required=True, help="folder for corpora")
    parser.add_argument("--topics", nargs="+", type=int, default=[50])
    options = parser.parse_args()
    rows = [
        row(name, data, topics)
        for name, data in collections(options.data, options.work).items()
        for topics in options.topics
    ]
    print(markdown(["ln perplexity", "T", "`fit`", "`fit_offline`", "with smoothing"], rows))


if __name__ == "__main__":
    main()
