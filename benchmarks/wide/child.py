"""Runs a function in a forked process, which spares each case the time of importing libraries."""

import multiprocessing
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any

_function: Callable[[], Any]  # the fork inherits it, so it need not be picklable


def _call() -> Any:
    return _function()


def in_child(function: Callable[[], Any]) -> Any:
    global _function
    _function = function
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        return pool.submit(_call).result()
