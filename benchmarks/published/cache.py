"""Keeps the result of each run in a file, so that a stopped study goes on where it stood."""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any


def cached(work: Path, name: str, run: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """The result of `run`, with its CPU seconds. `name` must tell all that it depends on."""
    path = work / f"{name}.json"
    if not path.exists():
        start = time.process_time()
        result = run() | {"seconds": time.process_time() - start}
        work.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".part")
        draft.write_text(json.dumps(result))
        draft.replace(path)
        print(f"{name}: {result['seconds']:.0f} CPU seconds", file=sys.stderr, flush=True)
    return dict(json.loads(path.read_text()))
