"""Run the groceries example or the tests, with nothing installed but Python and a C++ compiler.

    python3 scripts/run.py groceries [options of the example]
    python3 scripts/run.py tests [options of pytest]

Both build transartm into the environment .venv, which is made on first use.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# What each job installs, and the module that it runs.
JOBS = {
    "groceries": ([".[examples]"], "transartm.examples.groceries"),
    "tests": ([".[all]", "--group", "test"], "pytest"),
}


def install(*arguments: str) -> None:
    subprocess.run([PYTHON, "-m", "pip", "install", "--quiet", *arguments], cwd=ROOT, check=True)


def main() -> int:
    if len(sys.argv) < 2 or sys.argv[1] not in JOBS:
        sys.exit(__doc__)
    requirements, module = JOBS[sys.argv[1]]
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True)
    print("Building transartm. The first time takes a few minutes.", file=sys.stderr)
    try:
        install("pip>=25.1")  # for --group
        install("scikit-build-core", "pybind11", "cmake", "ninja")
        # With the build tools in place and a lasting folder, only what changed is compiled again.
        path = f"{PYTHON.parent}{os.pathsep}{os.environ.get('PATH', '')}"
        os.environ.update(PATH=path, SKBUILD_BUILD_DIR="build/wheel")
        install("--no-build-isolation", *requirements)
    except subprocess.CalledProcessError:
        sys.exit("The build failed; see above. It needs a C++20 compiler and Python's headers.")
    folder = ROOT if module == "pytest" else None
    return subprocess.run([PYTHON, "-m", module, *sys.argv[2:]], cwd=folder).returncode


if __name__ == "__main__":
    sys.exit(main())
