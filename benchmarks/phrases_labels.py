"""Joins the model-labelled English concepts to their text, and prints them as `attento train` reads them.

    python benchmarks/phrases_labels.py DATA train > concepts-en.jsonl

The label files have no text. A line gives a log, the rows of its cluster's queries in `clicks.csv`, the rows
of its titles (in `documents.jsonl.gz` for `movies`), and the phrase as [text, start, end] offsets, counting
queries first. No offsets means that the query names no group, or that no text spells the group properly.

`test` is a sample (seed 4) of each log's random-walk clusters: 150 `hardware`, 100 `movies`, 50 `games`.
It was labeled before any model was fitted and is never trained on. `train` has no query with the same
content words as one of those.
"""

import csv
import gzip
import html
import json
import sys
from functools import cache
from pathlib import Path

from attento.nlp.normalization import normalize_text

LABELS = Path(__file__).parent / "labels"


@cache
def load_log_texts(data_directory: Path, log: str) -> tuple[list[str], list[str]]:
    """Return a log's queries and titles, by row."""
    with (data_directory / log / "clicks.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    queries = [normalize_text(row["query"]) for row in rows]
    if "title" not in rows[0]:
        with gzip.open(data_directory / log / "documents.jsonl.gz") as documents:
            rows = [json.loads(line) for line in documents]
    return queries, [" ".join(html.unescape(row["title"] or "").split()) for row in rows]


def load_labeled_rows(data_directory: Path, split: str) -> list[dict]:
    rows = []
    for label in map(json.loads, (LABELS / f"concepts-en-{split}.jsonl").read_text().splitlines()):
        all_queries, all_titles = load_log_texts(data_directory, label["log"])
        queries = [all_queries[row] for row in label["queries"]]
        titles = [all_titles[row] for row in label["titles"]]
        phrase = " ".join([*queries, *titles][text][start:end] for text, start, end in label["phrase"])
        rows.append({"log": label["log"], "queries": queries, "titles": titles, "phrase": phrase.lower()})
    return rows


if __name__ == "__main__":
    for row in load_labeled_rows(Path(sys.argv[1]), sys.argv[2]):
        print(json.dumps(row))
