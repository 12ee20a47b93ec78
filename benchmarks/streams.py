"""Reuters in date order, and the memory of an endless stream: the figures of docs/streams.md.

    python benchmarks/streams.py --data FOLDER [--refit-every N]

A model is fitted on the first three days and then takes one day at a time. After a day it is scored
on the next, beside a `fit` of all days so far. Times are CPU times on one thread.
"""

import argparse
import copy
import re
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import transartm as ta
from applications._datasets import WORDS, reuters

TOPICS = 50
START_DAYS = 3
# Settings are chosen on the days before this one, and results are those of the rest.
FIRST_TEST_DAY = pd.Timestamp("1987-03-23")
FEWEST_STORIES = 100  # of a day that is scored
CAP = 10_000
REPORT_EVERY = 4000  # updates of the endless stream
DECAYS = (1, 0.95, 0.9, 0.85, 0.8)


def read_days(data: Path) -> dict[Any, ta.Collection]:
    stories = reuters(data).query("text != ''").drop_duplicates("text")
    return {
        day: ta.Collection.from_texts(rows["text"], **WORDS) for day, rows in stories.groupby("day")
    }


def fitted(days: list[ta.Collection]) -> tuple[ta.MasterModel, float]:
    data, start = ta.Collection.concat(days), time.process_time()
    return ta.MasterModel(TOPICS, num_threads=1).fit(data), time.process_time() - start


def follow(
    start: ta.MasterModel, days: list[ta.Collection], scored: Iterable[int], **options: Any
) -> dict[int, tuple[ta.MasterModel, float]]:
    """For each scored day, the model of the evening before and the time of its last update."""
    model, kept, wanted = copy.copy(start), {}, set(scored)
    for day in range(START_DAYS, max(wanted)):
        began = time.process_time()
        model.partial_fit(days[day], **options)
        if day + 1 in wanted:
            kept[day + 1] = copy.copy(model), time.process_time() - began
    return kept


def best_decay(start: ta.MasterModel, days: list[ta.Collection], scored: list[int]) -> float:
    results = {}
    for decay in DECAYS:
        models = follow(start, days, scored, decay=decay)
        results[decay] = np.mean(
            [np.log(model.perplexity(days[day], True)) for day, (model, _) in models.items()]
        )
        print(f"  validation {decay}: {np.exp(results[decay]):.0f}", file=sys.stderr)
    return min(results, key=results.__getitem__)


def compare(data: Path, refit_every: int) -> None:
    dated = read_days(data)
    dates, days = list(dated), list(dated.values())
    large = [day for day in range(START_DAYS + 1, len(days)) if len(days[day]) >= FEWEST_STORIES]
    start, _ = fitted(days[:START_DAYS])
    validation = [day for day in large if dates[day] < FIRST_TEST_DAY][-6:]
    best = {"decay": best_decay(start, days, validation)}
    test = [day for day in large if dates[day] >= FIRST_TEST_DAY][::-refit_every]
    refits = {day: fitted(days[:day]) for day in test}
    refit_seconds = np.mean([seconds for _, seconds in refits.values()])
    print(f"Scored days: {', '.join(f'{dates[day]:%d %B}' for day in sorted(test))}")
    print(f"A refit takes {refit_seconds:.2f} s on average.\n")
    print(
        "| `partial_fit` | Perplexity ÷ refit's | Worst day | Time ÷ refit's |\n|---|---|---|---|"
    )
    for options in ({"passes": 1}, {}, best, {**best, "max_vertices": CAP}):
        ratios, times = [], []
        for day, (model, seconds) in follow(start, days, test, **options).items():
            # Under a cap, the refit's topics are cut to the same words.
            refit = refits[day][0]
            refit = copy.copy(refit).set_phi(refit.get_phi().loc[model.get_phi().index])
            ratios.append(model.perplexity(days[day], True) / refit.perplexity(days[day], True))
            times.append(seconds)
        name = ", ".join(f"`{key}={value}`" for key, value in options.items()) or "defaults"
        print(
            f"| {name} | {np.exp(np.mean(np.log(ratios))):.3f} | {max(ratios):.3f} "
            f"| 1/{refit_seconds / np.mean(times):.0f} |"
        )
    crash = dates.index(pd.Timestamp("1987-10-19"))
    model, _ = follow(start, days, [crash], **best)[crash]
    top = model.partial_fit(days[crash], new_topics=3, **best).top_vertices(8, relevance=0.6)
    print("\nThree topics added on 19 October 1987:")
    for topic in model.topic_names[TOPICS:]:
        print(" ", ", ".join(top.loc[top["topic"] == topic, "name"]))


def resident_megabytes() -> float:
    return int(re.findall(r"VmRSS:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1000


def endless(updates: int) -> None:
    """Each update brings 50 new containers, and about 500 vertices that never come again."""
    random = np.random.default_rng(0)
    model = ta.MasterModel(16, num_threads=1)
    tracker = ta.ThetaTracker(model, max_containers=10_000)
    print("| Updates | Resident memory | Milliseconds for each |\n|---|---|---|")
    began, done = time.process_time(), 0
    for update in range(1, updates + 1):
        words = [*range(500), *range(500 * update, 500 * update + 500)]
        counts = random.poisson(np.repeat([0.1, 0.05], 500), (50, 1000))
        data = ta.Collection.from_counts(counts, words, ids=range(50 * update, 50 * update + 50))
        model.partial_fit(data, 0.99, max_vertices=5000)
        tracker.update(data)
        if update % REPORT_EVERY == 0 or update == updates:
            each = (time.process_time() - began) / (update - done) * 1000
            print(f"| {update:,} | {resident_megabytes():.1f} MB | {each:.1f} |")
            began, done = time.process_time(), update


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--data", type=Path, help="folder of the raw data sets")
    parser.add_argument("--refit-every", type=int, default=2, help="of the test days; default: 2")
    parser.add_argument("--endless", type=int, metavar="UPDATES", help="measure memory instead")
    options = parser.parse_args()
    if options.endless:
        endless(options.endless)
    elif options.data:
        compare(options.data, options.refit_every)
    else:
        parser.error("give --data or --endless")


if __name__ == "__main__":
    main()
