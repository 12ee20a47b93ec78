"""Measures each application of regularizers, and prints the rows of docs/applications.md.

    python benchmarks/applications --data FOLDER [--only NAME ...]

An application is a module of this folder whose name has no leading underscore. Its `run(data)`
takes the folder of the raw data sets and returns a list of `Row`.
"""

import argparse
import importlib
import sys
import time
import warnings
from pathlib import Path

from _table import HEADER


def main() -> None:
    names = sorted(path.stem for path in Path(__file__).parent.glob("[!_]*.py"))
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--data", type=Path, required=True, help="folder of the raw data sets")
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    options = parser.parse_args()
    warnings.filterwarnings("ignore", ".*topics are dead")
    print(HEADER)
    for name in options.only:
        start = time.process_time()
        for row in importlib.import_module(name).run(options.data):
            print(row, flush=True)
        print(f"{name}: {time.process_time() - start:.0f} CPU seconds", file=sys.stderr)


if __name__ == "__main__":
    main()
