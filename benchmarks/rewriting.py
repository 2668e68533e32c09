"""The Unseen queries measure: nDCG@10 of `rewrite(query).documents` after a build on the movies log.

python benchmarks/rewriting.py DATA [--workspace DIR]
"""

import argparse
import math
import statistics
import time
from pathlib import Path

from applications_setup import build_workspace, read_lines

DEPTH = 10


def compute_ndcg(ranked: list[str], relevant: set[str]) -> float:
    gains = [1 / math.log2(rank + 2) for rank in range(DEPTH)]
    dcg = sum(gain for gain, id_ in zip(gains, ranked, strict=False) if id_ in relevant)
    return dcg / sum(gains[: len(relevant)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--workspace", type=Path)
    arguments = parser.parse_args()
    movies = arguments.data / "movies"
    rows = read_lines(movies / "unseen-queries.jsonl")
    with build_workspace(
        [movies / "clicks.csv", movies / "documents.jsonl.gz"], arguments.workspace
    ) as client:
        scores, seconds = [], []
        for row in rows:
            start = time.perf_counter()
            documents = client.rewrite(row["query"], DEPTH).documents
            seconds.append(time.perf_counter() - start)
            scores.append(compute_ndcg([document.id for document in documents], set(row["relevant"])))
    print(f"nDCG@{DEPTH} on {len(rows):,} unseen queries: {statistics.fmean(scores):.3f}")
    print(f"Median time of a rewrite: {1000 * statistics.median(seconds):.1f} ms")


if __name__ == "__main__":
    main()
