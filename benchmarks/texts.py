"""Time from_texts against scikit-learn's CountVectorizer on the IMDB reviews.

Usage: python benchmarks/texts.py --data FOLDER, where FOLDER/imdb holds *.jsonl.gz.
"""

import argparse
import functools
import gzip
import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sklearn.feature_extraction.text import CountVectorizer

import transartm as ta


def measure(work: Callable[[], Any], repeats: int) -> tuple[float, float, Any]:
    """Return the wall and CPU seconds of the quickest run, and the result."""
    times = []
    for _ in range(repeats):
        wall, cpu = time.perf_counter(), time.process_time()
        result = work()
        times.append((time.perf_counter() - wall, time.process_time() - cpu))
    return *min(times), result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--texts", type=int, help="use only this many reviews")
    parser.add_argument("--repeats", type=int, default=3, help="of our runs; scikit-learn has one")
    arguments = parser.parse_args()

    texts = []
    for path in sorted((arguments.data / "imdb").glob("*.jsonl.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as file:
            texts += [json.loads(line)["text"] for line in file]
    if not texts:
        parser.error(f"{arguments.data / 'imdb'} holds no *.jsonl.gz")
    texts = texts[: arguments.texts]
    print(f"{len(texts):,} texts, {sum(map(len, texts)) / 1e6:.0f} million characters\n")
    print("| Reader | Wall, s | CPU, s | Speed-up | Edges |\n|---|---|---|---|---|")
    baseline, cpu, matrix = measure(lambda: CountVectorizer().fit_transform(texts), 1)
    print(f"| CountVectorizer | {baseline:.2f} | {cpu:.2f} | 1.0 | {matrix.nnz:,} |")

    def run(name: str, part: list[str], **options: Any) -> tuple[float, ta.Collection]:
        read = functools.partial(ta.Collection.from_texts, part, **options)
        wall, cpu, data = measure(read, arguments.repeats)
        ratio = f"{baseline / wall:.1f}" if part is texts else ""
        print(f"| {name} | {wall:.2f} | {cpu:.2f} | {ratio} | {data.num_edges:,} |")
        return wall, data

    whole, one = run("from_texts, 1 thread", texts, num_threads=1)
    _, two = run("from_texts, 2 threads", texts, num_threads=2)
    run("1 thread, stop words, min_df=5", texts, num_threads=1, stop_words="english", min_df=5)
    tenth, _ = run("1 thread, a tenth of the texts", texts[::10], num_threads=1)
    print(f"\nTen times the input takes {whole / tenth:.1f} times as long.")
    (first, words), (second, other_words) = one.to_counts(), two.to_counts()
    if not words.equals(other_words) or (first != second).nnz:
        raise SystemExit("one and two threads gave different collections")
    print("One and two threads gave the same collection.")


if __name__ == "__main__":
    main()
