"""Finding and reading text files, gzipped or not."""

from __future__ import annotations

import errno
import gzip
import os
import zlib
from collections.abc import Iterator
from pathlib import Path


def find_files(path: Path, pattern: str) -> list[Path]:
    """Return the file itself, or a folder's matching files at any depth, hidden ones aside."""
    if not path.is_dir():
        if not path.exists():
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(path))
        return [path]

    def refuse(error: OSError) -> None:
        raise error

    files: list[Path] = []
    for parent, folders, names in os.walk(path, onerror=refuse, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith(".")]
        files += [Path(parent, name) for name in names if not name.startswith(".")]
    files = sorted(file for file in files if file.match(pattern))
    if not files:
        raise ValueError(f"{path} holds no files that match {pattern!r}")
    return files


def read_lines(path: Path, encoding: str) -> Iterator[tuple[int, str]]:
    """Yield the lines with their numbers, from 1."""
    number = 0
    advice = 'give the file\'s encoding, such as encoding="cp1252" or "utf-16"'
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding=encoding) as file:
            for number, line in enumerate(file, 1):
                if "\0" in line:
                    raise ValueError(f"{path}, line {number}: not {encoding} text; {advice}")
                yield number, line.removeprefix("\N{BYTE ORDER MARK}")
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):  # it is decoded a buffer ahead
            number += error.object[: error.start].count(b"\n")
        raise ValueError(f"{path}, line {number + 1}: not {encoding} text; {advice}") from None
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise ValueError(f"{path} is not a whole gzip file: {error}") from None
