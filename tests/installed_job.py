"""Run the main job on an installed transartm, with only its required dependencies.

Run it with the Python of a clean environment: python tests/installed_job.py
"""

import importlib.metadata
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import transartm as ta

SOURCE = Path(__file__).resolve().parents[1] / "python" / "transartm"
INSTALLED = Path(ta.__file__).resolve().parent


def check_files():
    assert INSTALLED != SOURCE, "this is the checkout, not an installed package"
    wanted = {
        path.relative_to(SOURCE)
        for path in SOURCE.rglob("*")
        if path.is_file() and path.suffix not in (".pyc", ".so")
    }
    assert {Path("py.typed"), Path("_core.pyi")} <= wanted
    missing = sorted(str(name) for name in wanted if not (INSTALLED / name).exists())
    assert not missing, f"the package lacks {missing}"
    assert ta.__version__ == importlib.metadata.version("transartm")


def check_job(folder):
    random = np.random.default_rng(0)
    table = pd.DataFrame({"household": random.integers(300, size=3000)})
    # Three kinds of household, each with its own hundred of product numbers.
    table["product"] = table.household % 3 * 100 + random.integers(30, size=len(table))
    table["store"] = random.choice(["north", "south"], len(table))
    table.to_csv(folder / "purchases.csv", index=False)

    transactions = {"buy": ["product", "store"]}
    read = ta.Collection.from_table(folder / "purchases.csv", "household", transactions)
    read.save(folder / "batches")
    data = ta.Collection.read(folder / "batches")
    ta.MasterModel(num_topics=3).fit(data).save(folder / "shop.model")
    topics = ta.load(folder / "shop.model").transform(data).idxmax(axis=1)
    assert len(set(zip(topics.index % 3, topics, strict=True))) == topics.nunique() == 3

    offers = ta.Recommender(target="product").fit(data).recommend([0, 1, 2], n=5)
    assert list(offers["product"] // 100) == [0] * 5 + [1] * 5 + [2] * 5

    program = Path(sysconfig.get_path("scripts"), "transartm")
    command = [program, "transform", "shop.model", "purchases.csv", "-o", "topics.csv"]
    subprocess.run(command, cwd=folder, check=True)
    assert len(pd.read_csv(folder / "topics.csv")) == len(data)


if __name__ == "__main__":
    check_files()
    with tempfile.TemporaryDirectory() as name:
        check_job(Path(name))
    print(
        f"transartm {ta.__version__} works on Python {sys.version.split()[0]}, "
        f"NumPy {np.__version__} and pandas {pd.__version__}"
    )
