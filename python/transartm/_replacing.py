"""Files that appear only once they are whole."""

from __future__ import annotations

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path


def is_stream(path: Path) -> bool:
    return path.exists() and not path.is_file()


@contextlib.contextmanager
def scratch_folder(path: Path) -> Iterator[Path]:
    try:
        with tempfile.TemporaryDirectory(prefix=".transartm-", dir=path.resolve().parent) as folder:
            yield Path(folder)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a scratch file, which takes the place of `path` if the block ends well."""
    if is_stream(path):
        yield path
        return
    with scratch_folder(path) as folder:
        scratch = folder / "output"
        yield scratch
        with scratch.open("r+b") as file:  # Windows flushes only what is open for writing
            os.fsync(file.fileno())
        if path.exists():
            scratch.chmod(path.stat().st_mode)
        scratch.replace(path.resolve())
