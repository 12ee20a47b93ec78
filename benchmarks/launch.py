"""Starts a tool's module as a subprocess, in an environment of the tool's own."""

import os
import subprocess
import venv
from collections.abc import Sequence
from pathlib import Path

from tools import TOOLS

# A tool gets the threads it is asked to use, and none from its numerical libraries.
ONE_LIBRARY_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"
)


def interpreter(tool: str, environments: Path) -> Path:
    """The Python of the tool's environment, which is created if it is missing or out of date."""
    folder = environments / tool
    python = folder / "bin/python"
    requirements = ("numpy", "scipy", *TOOLS[tool].requirements)
    stamp, wanted = folder / "installed.txt", "\n".join(requirements)
    if not stamp.exists() or stamp.read_text() != wanted:
        venv.create(folder, clear=True, symlinks=True, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *requirements], check=True)
        stamp.write_text(wanted)
    return python


def run_module(python: Path, module: str, arguments: Sequence[object], folder: Path) -> None:
    """Run a module of the benchmarks in `folder`, where its output goes to output.log."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "output.log").open("w") as log:
        status = subprocess.run(
            [python, "-m", module, *map(str, arguments)],
            cwd=folder,
            env={
                **os.environ,
                **ONE_LIBRARY_THREAD,
                "PYTHONPATH": str(Path(__file__).resolve().parent),
            },
            stdout=log,
            stderr=subprocess.STDOUT,
        ).returncode
    if status:
        raise SystemExit(f"{module} ended with status {status}; see {log.name}")
