"""What may be wrong with a model, and what to try next."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from transartm._report.wording import plural

if TYPE_CHECKING:
    from transartm._report.level import Level, Topic

_TINY = 0.02  # of an even share
_LEAST_DIVERSITY = 0.3
_MOST_UNKNOWN = 0.05
_MOST_IMPOSSIBLE = 0.001
_MOST_LAST_GAIN = 0.01


@dataclasses.dataclass(frozen=True)
class Check:
    """In `advice`, code stands between backticks. Each of `topics` is one topic or a pair."""

    name: str
    passed: bool
    finding: str
    advice: str
    topics: Sequence[Sequence[Topic]] = ()


def checks(level: Level) -> list[Check]:
    """The failed ones first."""
    kinds = _dead, _duplicates, _coherence, _common_vertices, _unknown, _impossible, _convergence
    return sorted((check for kind in kinds for check in kind(level)), key=lambda c: c.passed)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {plural(noun, count)}"


def _dead(level: Level) -> Iterator[Check]:
    dead = [topic for topic in level.topics if topic.size < _TINY / len(level.topics)]
    yield Check(
        "Dead topics",
        not dead,
        f"{_counted(len(dead), 'topic')} with nothing, or under {_TINY:.0%} of an even share."
        if dead
        else "Every topic explains a part of the data.",
        f"Fit again with `num_topics={len(level.topics) - len(dead)}`, or weaken the regularizers "
        "that sparse or select topics.",
        [[topic] for topic in dead],
    )


def _duplicates(level: Level) -> Iterator[Check]:
    pairs = [[level.topics[a], level.topics[b]] for a, b, _ in level.map["duplicates"]]
    yield Check(
        "Duplicate topics",
        not pairs,
        f"{_counted(len(pairs), 'pair')} of topics with nearly the same vertices."
        if pairs
        else "No two topics have nearly the same vertices.",
        "Fit fewer topics, or push them apart with `Decorrelate(strength=0.05)`.",
        pairs,
    )


def _coherence(level: Level) -> Iterator[Check]:
    values = level.coherence
    if not values:
        return
    mixed = sorted((t for t in values if values[t] < 0), key=values.__getitem__)
    mean = sum(values.values()) / len(values)
    finding = (
        f"The mean NPMI of a topic's ten likeliest vertices is {mean:.2f}, "
        "where 0 is chance and 1 is always together."
    )
    if mixed:
        finding += f" It is below 0 for {_counted(len(mixed), 'topic')}."
    yield Check(
        "Coherence",
        not mixed,
        finding,
        "Such a topic often joins several small themes. Try more topics or another `seed`, or "
        "leave rare vertices out with `data.filter(min_df=5)`.",
        [[level.topics[topic]] for topic in mixed],
    )


def _common_vertices(level: Level) -> Iterator[Check]:
    view = level.view
    listed = sum(map(len, view.ranking.top(10, 1)))
    if level.block_sizes[0][1] < 2 * listed:
        return  # so few vertices have to repeat
    diversity = view.ranking.diversity(10, 1)
    yield Check(
        "Common vertices",
        diversity >= _LEAST_DIVERSITY,
        f"{diversity:.0%} of the topics' ten likeliest vertices are distinct.",
        "The same vertices lead everywhere. Leave them out with `stop_words` or `max_df`, or "
        "give them background topics with `regularizers.interpretable`.",
    )


def _unknown(level: Level) -> Iterator[Check]:
    if level.survey is None:
        return
    share, containers = level.survey["unknown_share"], level.survey["unknown_containers"]
    finding = f"{share:.1%} of the transactions hold a vertex that the model does not know."
    if containers:
        finding += f" Empty or wholly unknown, and so without topics: {containers:,}"
        finding += f" of {_counted(len(level.survey['profiles']), 'container')}."
    yield Check(
        "Unknown vertices",
        share <= _MOST_UNKNOWN,
        finding,
        "Read new data as the old was read, with `like=model`, or let the model learn it with "
        "`partial_fit`.",
    )


def _impossible(level: Level) -> Iterator[Check]:
    if level.survey is None:
        return
    share, emptied = level.survey["zero_share"], level.survey["emptied_containers"]
    if share > _MOST_IMPOSSIBLE or emptied:
        yield Check(
            "Impossible transactions",
            False,
            f"The model gives {share:.1%} of the known transactions a probability of 0, and leaves "
            f"{_counted(emptied, 'container')} without a topic.",
            "Weaken the regularizers that sparse, or keep a smooth background topic.",
        )


def _convergence(level: Level) -> Iterator[Check]:
    # Online updates score a different batch each, so their steps tell nothing.
    if "perplexity" not in level.history or level.view.state.num_online_updates:
        return
    values = level.history["perplexity"].dropna().tolist()
    if level.view.state.theta_prior:
        values = values[:-1]  # `fit` ends with an update of another kind
    if len(values) < 2:
        return
    gain = 1 - values[-1] / values[-2]
    yield Check(
        "Convergence",
        gain <= _MOST_LAST_GAIN,
        f"The last update lowered the perplexity by {gain:.1%}."
        if gain > _MOST_LAST_GAIN
        else "The perplexity had stopped falling when the fit ended.",
        "The fit was cut short. Call `fit` without `max_passes`, or make more passes of EM.",
    )
