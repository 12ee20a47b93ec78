"""Times reading Vowpal Wabbit files, beside BigARTM, and loading the saved batches.

    python benchmarks/reading.py CORPORA --bigartm PYTHON

CORPORA holds the imdb.vw and retail.vw that corpora.py makes, and PYTHON is an interpreter that can
import artm. Times are wall times on the stated number of cores, so use an idle Linux machine.
"""

import argparse
import os
import subprocess
import tempfile
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import transartm as ta

REPEATS = 3
CORES = sorted(os.sched_getaffinity(0))

# BatchVectorizer takes both steps by default. Our manifest holds what the second one gathers.
BIGARTM_IMPORT = """
import sys, time, artm
start = time.perf_counter()
artm.BatchVectorizer(
    data_path=sys.argv[1], data_format="vowpal_wabbit", target_folder="b", gather_dictionary=False
)
batches = time.perf_counter()
artm.Dictionary().gather(data_path="b")
print(batches - start, time.perf_counter() - start)
"""


def best_seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def import_to_folder(path: Path, threads: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        ta.Collection.read(path, folder=folder, num_threads=threads)


def bigartm_seconds(python: Path, path: Path) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        command = [python.absolute(), "-c", BIGARTM_IMPORT, path.absolute()]
        run = subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True)
    return [float(number) for number in run.stdout.split()[-2:]]


def compare_imports(path: Path, bigartm: Path | None) -> None:
    for threads in range(1, min(2, len(CORES)) + 1):
        os.sched_setaffinity(0, CORES[:threads])
        in_memory = best_seconds(partial(ta.Collection.read, path, num_threads=threads))
        on_disk = best_seconds(partial(import_to_folder, path, threads))
        line = (
            f"  {threads} thread(s): {in_memory:.2f} s into memory, {on_disk:.2f} s into a folder"
        )
        if bigartm:
            batches, whole = bigartm_seconds(bigartm, path)
            line += (
                f"; BigARTM {batches:.2f} s ({batches / on_disk:.1f} x), "
                f"with its dictionary {whole:.2f} s ({whole / on_disk:.1f} x)"
            )
        print(line, flush=True)
    os.sched_setaffinity(0, CORES)


def measure_scaling(path: Path, scratch: Path) -> None:
    lines = path.read_bytes().splitlines(keepends=True)
    (tenth := scratch / "tenth.vw").write_bytes(b"".join(lines[::10]))
    small, large = (
        best_seconds(partial(ta.Collection.read, file, num_threads=1)) for file in (tenth, path)
    )
    growth = path.stat().st_size / tenth.stat().st_size
    print(f"  {growth:.1f} x the bytes take {large / small:.1f} x the time")


def measure_loading(path: Path, scratch: Path) -> None:
    data = ta.Collection.read(path, folder=scratch / "batches")
    seconds = best_seconds(data._core.container_ids)  # loads every batch and does little else
    print(f"  loading its {data.num_edges:,} edges: {seconds / data.num_edges * 1e9:.1f} ns each")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--bigartm", type=Path, metavar="PYTHON")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", UserWarning)
    for name in ("imdb.vw", "retail.vw"):
        path = arguments.corpora / name
        print(f"{name}, {path.stat().st_size / 1e6:.0f} MB")
        compare_imports(path, arguments.bigartm)
        with tempfile.TemporaryDirectory() as scratch:
            measure_scaling(path, Path(scratch))
            measure_loading(path, Path(scratch))


if __name__ == "__main__":
    main()
