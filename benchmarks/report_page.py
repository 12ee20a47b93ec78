"""The time and size of `MasterModel.report` for a million simulated households and 500 topics."""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import transartm as ta

PRODUCTS, STORES, WEEKS = 100_000, 500, 104


def planted(households: int, topics: int, length: int) -> tuple[ta.MasterModel, ta.Collection]:
    """Purchases of (product, store, week) from two habits each, with the model that drew them."""
    rng = np.random.default_rng(0)
    habits = rng.integers(topics, size=(households, 2)).repeat(length // 2, axis=1).ravel()
    table = pd.DataFrame({"household": np.arange(households).repeat(length // 2 * 2)})
    model = ta.MasterModel(topics)
    for name, size, spread in (
        ("product", PRODUCTS, 3000),
        ("store", STORES, 50),
        ("week", WEEKS, WEEKS),
    ):
        starts = np.arange(topics) * size // topics
        ranks = (spread ** rng.random(len(habits))).astype(int)  # Zipf's law
        table[name] = (starts[habits] + ranks) % size
        phi = rng.random((size, topics), dtype=np.float32) * 0.01 / size
        for rank in range(1, spread):
            phi[(starts + rank) % size, np.arange(topics)] += np.log1p(1 / rank) / np.log(spread)
        ids = range(size) if name != "product" else [product_name(i) for i in range(size)]
        model.set_phi(pd.DataFrame(phi, index=ids), name, "buy")
    table["product"] = pd.Categorical.from_codes(table["product"], model.get_phi("product").index)
    return model, ta.Collection.from_table(
        table, "household", {"buy": ["product", "store", "week"]}
    )


def product_name(number: int) -> str:
    return f"own-brand article {number}, family pack"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--households", type=int, default=1_000_000)
    parser.add_argument("--topics", type=int, default=500)
    parser.add_argument("--length", type=int, default=10, help="purchases of a household")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--keep", type=Path, metavar="FILE", help="write the page there")
    options = parser.parse_args()

    model, data = planted(options.households, options.topics, options.length)
    model.num_threads = options.threads
    with tempfile.TemporaryDirectory() as scratch:
        on_disk = data.save(Path(scratch, "batches"))
        wall, cpu = time.perf_counter(), time.process_time()
        page = model.report(options.keep or Path(scratch, "topics.html"), on_disk)
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        print(f"{data}: {page.stat().st_size / 1e6:.1f} MB in {wall:.1f} s ({cpu:.1f} s of CPU)")


if __name__ == "__main__":
    main()
