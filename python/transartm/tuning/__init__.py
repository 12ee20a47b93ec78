"""Choosing a model's settings on validation data. See docs/evaluation.md."""

from __future__ import annotations

import dataclasses
import functools
import math
import time
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

from transartm._arguments import core_of, optional_core, require_count
from transartm._core import FitError
from transartm._progress import ProgressBar
from transartm.collection import Collection
from transartm.hierarchy import Hierarchy
from transartm.model import MasterModel
from transartm.scores import Score
from transartm.tuning import _search, _space
from transartm.tuning._objectives import Objective, Refused, make_objective
from transartm.tuning._space import Range

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["Range", "Tuning", "tune"]

_MOST_TRIALS = 100_000
_COLUMNS = ("score", "seconds", "refused", "warnings")


@dataclasses.dataclass(frozen=True)
class Tuning:
    """What `tune` found.

    Attributes
    ----------
    model, settings, score
        The best model, fitted; its values of the tuned settings; and its validation score.
    trials
        A row for each fit in order: the settings, ``score``, ``seconds``, why it was ``refused``
        (it then has no score), and its ``warnings``.
    """

    model: Any
    settings: dict[str, Any]
    score: float
    trials: pd.DataFrame = dataclasses.field(repr=False)


def tune(
    model: MasterModel | Hierarchy | Callable[..., Any],
    data: Collection,
    space: Mapping[str, Range | Iterable[Any]],
    objective: str | Score | Callable[[Any], float] = "perplexity",
    *,
    validation: Collection | None = None,
    maximize: bool | None = None,
    target: str | None = None,
    transaction_type: str | None = None,
    context: str | Sequence[str] = (),
    exclude_seen: bool = True,
    method: Literal["grid", "optuna"] = "grid",
    rounds: int = 5,
    points: int = 5,
    shrink: float = 7.0,
    num_trials: int = 50,
    fit: Callable[[Any, Collection], object] | None = None,
    refit: bool = True,
    seed: int = 0,
) -> Tuning:
    """Fit models with different settings, and return the best with a table of all trials.

    A model with a dead topic, or whose fit fails, is refused whatever it would score. If all are,
    `FitError` is raised.

    Parameters
    ----------
    model
        The `MasterModel` or `Hierarchy` whose other settings every trial takes; it is not changed.
        Or a function that takes the settings by name and returns a new model or `Recommender`.
    space
        Setting to a `Range`, or to a list of choices. A setting is an argument of the model, such
        as "num_topics"; one weight, as in "transaction_weights.view"; the name or kind of one of
        the model's regularizers, for its strength; or another field of it, as in "decorrelate.tau".
        A hierarchy also has "levels", "strength" and "sparsing"; the rest go to every level.
    objective
        Held-out "perplexity"; "npmi", "umass", "diversity" or an object from `transartm.scores`;
        a ranking metric such as "ndcg@10" or "recall@500"; or a function of the fitted model.
        The three scores of top vertices take the block that `report` would, unless limited.
        A hierarchy's score is the mean of its levels', and its finest level ranks.
    validation
        What scores and ranking metrics are measured on. By default a fifth of `data` is held out:
        containers for a score, and transactions for a ranking metric.
    maximize
        By default what suits the objective, and True for a function.
    target, transaction_type, context, exclude_seen
        For a ranking metric, as in `evaluate`.
    method, rounds, points, shrink
        "grid" tries `points` values of each range with every choice. Each further round is centred
        on the best so far, keeps its choices, and is `shrink` times smaller.
    num_trials
        For "optuna", which needs ``transartm[optuna]`` and suits more than two ranges.
    fit
        Called with (model, data) in place of ``model.fit(data)``.
    refit
        If a part of `data` was held out, fit the best settings on all of it.
    seed
        Of the split, and of Optuna.

    Examples
    --------
    >>> import transartm as ta
    >>> data = ta.simulate(20_000, num_topics=8, num_containers=200, types=[[0]]).transactions
    >>> ta.tune(ta.MasterModel(), data, {"num_topics": [2, 8]}).settings
    {'num_topics': 8}
    """
    core_of(data)
    optional_core(validation)
    require_count("seed", seed)
    axes = _space.checked(space)
    if taken := [name for name in axes if name in _COLUMNS]:
        raise ValueError(f"space: the name {taken[0]!r} is taken by a column of the trials")
    search, total = _plan(axes, method, rounds, points, shrink, num_trials, seed)
    if not (isinstance(model, MasterModel | Hierarchy) or callable(model)):
        raise TypeError(
            "model must be a MasterModel, a Hierarchy or a function that makes a model, such as "
            f"functools.partial(ta.Recommender, target), not a {type(model).__name__}"
        )
    make = model if callable(model) else functools.partial(_space.varied, model)
    options = dict(target=target, transaction_type=transaction_type, context=context)
    goal = make_objective(objective, {**options, "exclude_seen": exclude_seen})
    if maximize is None and goal.maximize is None:
        raise ValueError(f"maximize must say whether a higher {goal.name} is better")
    train = goal.prepare(data, validation, seed)
    fit = fit or (lambda model, data: model.fit(data))

    trials = _Trials(make, fit, train, goal, bool(goal.maximize if maximize is None else maximize))
    with ProgressBar("tune") as progress:

        def gain(settings: dict[str, Any]) -> float | None:
            progress("trials", len(trials.rows), total)
            return trials.run(settings)

        search(gain)
    result = trials.best()
    if not refit or train is data:
        return result
    whole = make(**result.settings)
    fit(whole, data)
    return dataclasses.replace(result, model=whole)


def _plan(
    axes: _space.Space,
    method: str,
    rounds: int,
    points: int,
    shrink: float,
    num_trials: int,
    seed: int,
) -> tuple[Callable[[_search.Gain], None], int]:
    """The search, and the most trials that it makes."""
    counts = ("rounds", rounds, 1), ("points", points, 2), ("num_trials", num_trials, 1)
    for name, count, least in counts:
        require_count(name, count)
        if not least <= count <= _MOST_TRIALS:
            raise ValueError(f"{name} must be from {least} to {_MOST_TRIALS:,}, not {count}")
    if method == "optuna":
        return lambda gain: _search.optuna_search(axes, gain, num_trials, seed), num_trials
    if method != "grid":
        raise ValueError(f"method must be 'grid' or 'optuna', not {method!r}")
    if not shrink > 1:
        raise ValueError(f"shrink must be above 1, not {shrink}")
    if (total := _search.grid_size(axes, rounds, points)) > _MOST_TRIALS:
        raise ValueError(f"the grid has {total:,} trials; use fewer points, or method='optuna'")
    return lambda gain: _search.shrinking_grid(axes, gain, rounds, points, shrink), total


class _Trials:
    """Runs trials, and keeps the model of the best one alone."""

    def __init__(
        self,
        make: Callable[..., Any],
        fit: Callable[[Any, Collection], object],
        train: Collection,
        goal: Objective,
        maximize: bool,
    ) -> None:
        self._make, self._fit, self._train, self._goal = make, fit, train, goal
        self._sign = 1 if maximize else -1
        self._best: tuple[Any, dict[str, Any], float] | None = None
        self.rows: list[dict[str, Any]] = []

    def run(self, settings: dict[str, Any]) -> float | None:
        """Return the score with the sign that makes higher better, or None for a refusal."""
        model, start = self._make(**settings), time.perf_counter()
        score, refused = None, ""
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                self._fit(model, self._train)
                score = float(self._goal.measure(model))
            except (FitError, Refused) as error:
                refused = str(error)
        if score is not None and not math.isfinite(score):
            score, refused = None, f"the objective is {score}"
        notes = "; ".join(dict.fromkeys(str(each.message) for each in caught))
        outcome = score, time.perf_counter() - start, refused, notes
        self.rows.append(settings | dict(zip(_COLUMNS, outcome, strict=True)))
        if score is None:
            return None
        if self._best is None or self._sign * score > self._sign * self._best[2]:
            self._best = model, settings, score
        return self._sign * score

    def best(self) -> Tuning:
        import pandas as pd

        if self._best is None:
            reasons = list(dict.fromkeys(row["refused"] for row in self.rows))
            raise FitError(f"all {len(self.rows)} trials were refused: {'; '.join(reasons[:3])}")
        table = pd.DataFrame(self.rows).astype({"score": "Float64"}).rename_axis("trial")
        return Tuning(*self._best, table)
