"""Progress bars for long calls into the C++ library."""

from __future__ import annotations

import contextlib
import contextvars
import sys
import time
from collections.abc import Iterator
from typing import Any

_DELAY_SECONDS = 1.0
_hidden = contextvars.ContextVar("hidden", default=False)


@contextlib.contextmanager
def hidden(hide: bool) -> Iterator[None]:
    """If `hide`, show no bar within the block."""
    token = _hidden.set(hide)
    try:
        yield
    finally:
        _hidden.reset(token)


class ProgressBar:
    """A context manager and `progress` callback that shows a bar in a terminal or notebook.

    Quick calls show nothing, and do not pay for importing tqdm.
    """

    def __init__(self, description: str) -> None:
        self._description = description
        self._start = time.monotonic()
        self._bar: Any = None

    def __enter__(self) -> ProgressBar:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def __call__(self, task: str, done: int, total: int) -> None:
        if self._bar is None:
            if time.monotonic() - self._start < _DELAY_SECONDS or not _is_watched():
                return
            from tqdm.auto import tqdm

            self._bar = tqdm(
                desc=self._description,
                total=total or None,
                initial=done,
                unit=f" {task}",
                unit_scale=total > 10_000,
                leave=False,
            )
        self._bar.total = total or None
        self._bar.update(done - self._bar.n)


def _is_watched() -> bool:
    if _hidden.get():
        return False
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
