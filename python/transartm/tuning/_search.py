"""Ways to choose the next settings. Each calls `gain(settings)`, which is None for a refusal."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable
from typing import Any

from transartm._extras import needs_extra
from transartm.tuning._space import Range, Space

Gain = Callable[[dict[str, Any]], float | None]


def grid_size(space: Space, rounds: int, points: int) -> int:
    """The most trials that `shrinking_grid` makes."""
    later = points ** sum(isinstance(axis, Range) for axis in space.values())
    choices = math.prod(len(axis) for axis in space.values() if not isinstance(axis, Range))
    return int(later * choices + (later - points % 2) * (rounds - 1))


def shrinking_grid(space: Space, gain: Gain, rounds: int, points: int, shrink: float) -> None:
    """Each round after the first is centred on the best so far, and keeps its choices from lists.

    A place on an axis is a share of the way along a range, or a position in a list.
    """
    axes = list(space.values())
    tried: set[tuple[float, ...]] = set()
    best_gain, best = -math.inf, None
    for level in range(rounds):
        offsets = [(i / (points - 1) - 0.5) * shrink**-level for i in range(points)]
        places: list[list[Any]] = []
        for i, axis in enumerate(axes):
            if isinstance(axis, Range):
                centre = 0.5 if best is None else best[i]
                places.append([min(max(centre + offset, 0), 1) for offset in offsets])
            else:
                places.append(list(range(len(axis))) if best is None else [best[i]])
        for point in itertools.product(*places):
            pairs = list(zip(axes, point, strict=True))
            key = tuple(axis.at(at) if isinstance(axis, Range) else at for axis, at in pairs)
            if key in tried:
                continue
            tried.add(key)
            values = [axis.at(at) if isinstance(axis, Range) else axis[at] for axis, at in pairs]
            found = gain(dict(zip(space, values, strict=True)))
            if found is not None and found > best_gain:
                best_gain, best = found, point
        if best is None:
            return


def optuna_search(space: Space, gain: Gain, num_trials: int, seed: int) -> None:
    """Optuna's tree-structured Parzen estimator, which learns to avoid what is refused."""
    with needs_extra("optuna", 'tune(method="optuna")'):
        import optuna

    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    try:
        sampler = optuna.samplers.TPESampler(seed=seed % 2**32)
        study = optuna.create_study(direction="maximize", sampler=sampler)
    finally:
        optuna.logging.set_verbosity(verbosity)
    gains: dict[tuple[Any, ...], float | None] = {}
    for _ in range(num_trials):
        trial = study.ask()
        settings = {name: _suggest(trial, name, axis) for name, axis in space.items()}
        key = tuple(trial.params.values())
        if key not in gains:
            gains[key] = gain(settings)
        found = gains[key]
        study.tell(trial, -math.inf if found is None else found)


def _suggest(trial: Any, name: str, axis: Range | list[Any]) -> Any:
    if not isinstance(axis, Range):
        return axis[trial.suggest_categorical(name, list(range(len(axis))))]
    if axis.integer:
        return trial.suggest_int(name, int(axis.low), int(axis.high), log=axis.log)
    return trial.suggest_float(name, axis.low, axis.high, log=axis.log)
