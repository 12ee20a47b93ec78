"""Prints the quality benchmark's tables as Markdown, and draws WORK/quality-THREADS.png."""

import argparse
from collections.abc import Collection, Sequence
from pathlib import Path

import chart
from results import Case, Result, load_cases
from tools import SUBJECT

NONE = "–"
TOPIC_MEASURES = {"npmi": "NPMI", "diversity": "Diversity", "accuracy": "Accuracy"}


def publish(
    work: Path,
    corpora: Collection[str] = (),
    topics: Collection[int] = (),
    threads: Collection[int] = (),
) -> None:
    """Report on the results in `work`. An empty selection means all."""
    cases = {
        case: results
        for case, results in load_cases(work / "results").items()
        if (not corpora or case.corpus in corpora)
        and (not topics or case.topics in topics)
        and (not threads or case.threads in threads)
    }
    if not cases:
        raise SystemExit(f"no such results in {work / 'results'}")
    for count in sorted({case.threads for case in cases}):
        chosen = {case: results for case, results in cases.items() if case.threads == count}
        print("## One thread, CPU time" if count == 1 else f"## {count} threads, wall time")
        print(f"\n{runs_table(chosen)}\n")
        if table := ratios_table(chosen):
            print(f"{table}\n")
        chart.draw(chosen, work / f"quality-{count}.png")


def runs_table(cases: dict[Case, dict[str, Result]]) -> str:
    header = ["Corpus", "Tool", "Perplexity", "Reached in", "Whole run", *TOPIC_MEASURES.values()]
    rows = [
        [
            _title(case),
            f"{result.label} {result.version}",
            f"{result.judged.perplexity:.0f}",
            f"{result.seconds(result.judged):.1f} s",
            f"{_duration(result):.1f} s",
            *(_score(getattr(result, measure)) for measure in TOPIC_MEASURES),
        ]
        for case, results in cases.items()
        for result in results.values()
    ]
    return markdown(header, rows)


def ratios_table(cases: dict[Case, dict[str, Result]]) -> str:
    """The subject against its peers, a column per case; empty if it has met none."""
    columns = {
        _title(case): ratios(results)
        for case, results in cases.items()
        if SUBJECT in results and len(results) > 1
    }
    if not columns:
        return ""
    names = next(iter(columns.values()))
    rows = [[name, *(column[name] for column in columns.values())] for name in names]
    return markdown(["", *columns], rows)


def ratios(results: dict[str, Result]) -> dict[str, str]:
    ours = results[SUBJECT]
    peers = [result for result in results.values() if result is not ours]
    best = min(peers, key=lambda peer: peer.judged.perplexity)
    tomotopy = results.get("tomotopy")
    column = {
        "Sooner to the best peer's perplexity": f"{_sooner(ours, best)} ({best.label})",
        "Stops sooner than tomotopy": (
            f"{_duration(tomotopy) / _duration(ours):.1f} ×" if tomotopy else NONE
        ),
        "Sooner to gensim's best": _sooner(ours, results.get("gensim")),
        "Sooner to BigARTM's best": _sooner(ours, results.get("bigartm")),
        "Final perplexity against the best peer's": (
            f"{ours.judged.perplexity / best.judged.perplexity - 1:+.1%}"
        ),
    }
    for measure, title in TOPIC_MEASURES.items():
        leader = max(peers, key=lambda peer: getattr(peer, measure) or 0)
        own, other = getattr(ours, measure), getattr(leader, measure)
        column[f"{title}, and the best peer's"] = (
            NONE if own is None else f"{_score(own)}, {_score(other)} ({leader.label})"
        )
    return column


def _sooner(ours: Result, peer: Result | None) -> str:
    """How many times sooner our first mark as good as the peer's best comes; not interpolated."""
    if peer is None:
        return NONE
    for point in ours.curve:
        if point.perplexity <= peer.judged.perplexity:
            return f"{peer.seconds(peer.judged) / ours.seconds(point):.1f} ×"
    return "not reached"


def _duration(result: Result) -> float:
    return result.seconds(result.curve[-1])


def _score(value: float | None) -> str:
    return NONE if value is None else f"{value:.3f}"


def _title(case: Case) -> str:
    return f"{case.corpus}, T = {case.topics}"


def markdown(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True, help="the benchmark's work folder")
    parser.add_argument("--corpora", nargs="+", default=[])
    parser.add_argument("--topics", nargs="+", type=int, default=[])
    parser.add_argument("--threads", nargs="+", type=int, default=[])
    publish(**vars(parser.parse_args()))


if __name__ == "__main__":
    main()
