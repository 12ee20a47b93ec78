"""Optional dependencies."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator


@contextlib.contextmanager
def needs_extra(extra: str, feature: str) -> Iterator[None]:
    """Turn a package's absence within the block into an error that gives the install command.

    A package that is installed but broken keeps its own error.

    Example::

        with needs_extra("sparse", "to_counts"):
            from scipy import sparse
    """
    try:
        yield
    except ModuleNotFoundError as error:
        package = (error.name or extra).partition(".")[0]
        raise ModuleNotFoundError(
            f'{feature} needs {package}: pip install "transartm[{extra}]"', name=error.name
        ) from error
