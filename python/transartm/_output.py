"""Where a new collection goes."""

from __future__ import annotations

import contextlib
import dataclasses
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from transartm import _core
from transartm._files import build_options

Folder = str | os.PathLike[str] | None


@dataclasses.dataclass(frozen=True)
class Output:
    folder: Folder
    overwrite: bool
    batch_edges: int | None

    def build_options(self, keep_order: bool) -> _core.BuildOptions:
        return build_options(self.batch_edges, None, keep_order)

    def target(self) -> _core.Target:
        return _core.Target(self.folder, self.overwrite, self.build_options(False).batch_edges)

    @contextlib.contextmanager
    def scratch(self) -> Iterator[Output]:
        """Give a place for an intermediate collection: memory, or the same disk as the result."""
        if self.folder is None:
            yield Output(None, False, None)
            return
        self.target().check()
        folder = Path(self.folder).absolute()
        nearest = next(path for path in (folder, *folder.parents) if path.is_dir())
        with tempfile.TemporaryDirectory(prefix=".transartm-", dir=nearest) as scratch:
            yield Output(scratch, False, None)
