"""The Story measure: the fraction of a story tree that is under the heading that editors gave its event.

python benchmarks/stories.py DATA [--workspace DIR] [--tune]

The measure takes items 6, 16, ... 46 of each heading. `--tune` fits the ranking's weights on the other items
among a heading's first 49, and prints them.
"""

import argparse
import statistics
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
from applications_setup import build_workspace, read_lines

from attento import Attento
from attento.apps.stories.application import StoryApplication
from attento.apps.stories.related import compute_story_features, retrieve_candidates
from attento.config.stories import StoryWeights

DEPTH = 10
EXCLUDED_HEADINGS = ("COVID-19 pandemic", "2019–20 coronavirus pandemic")


def read_stories(gold_path: Path) -> list[list[str]]:
    items = defaultdict(list)
    for row in read_lines(gold_path):
        if row["story"] and row["story"][0] not in EXCLUDED_HEADINGS:
            items[row["story"][0]].append(row["id"])
    return [ids for ids in items.values() if len(ids) > DEPTH]


def find_event_id(client: Attento, item: str) -> str | None:
    edges = client.document(item).edges(first=1000)
    return next((edge.target.id for edge in edges if edge.role == "self"), None)


def evaluate_tree(client: Attento, item: str, story: set[str]) -> tuple[float, float]:
    """Return the score of `item`, which is 0 if it has no event, and the latency of its tree in seconds."""
    event_id, start = find_event_id(client, item), time.perf_counter()
    events = client.story_tree(event_id, DEPTH + 1).events if event_id else []
    seconds = time.perf_counter() - start
    retrieved = {document.id for event in events for document in event.documents(1000)} - {item}
    return len(retrieved & story) / max(len(retrieved), DEPTH), seconds


def tune_weights(client: Attento, stories: list[list[str]]) -> StoryWeights:
    """Maximize precision at `DEPTH`, before pseudo-relevance feedback, by coordinate ascent."""
    service = client.indexes.get_service(StoryApplication())
    index, config = service.index, service.config
    rows = {item: index.rows.get(find_event_id(client, item)) for items in stories for item in items}
    samples = []
    for items in stories:
        story_rows = [rows[item] for item in items if rows[item] is not None]
        for position, item in enumerate(items[:49]):
            if position % 10 != 5 and (row := rows[item]) is not None:
                candidates = retrieve_candidates(index, row, config.retrieval_count, config)
                features = compute_story_features(index, np.array([row]), candidates, config)[0]
                samples.append((features, np.isin(candidates, story_rows)))

    def compute_precision(weights: np.ndarray) -> float:
        hit_counts = (labels[np.argsort(-features @ weights)[:DEPTH]].sum() for features, labels in samples)
        return statistics.fmean(hit_counts) / DEPTH

    initial = tuned = np.array(config.weights)
    for step in (1, 0.5, 0.25):
        for change in step * np.eye(len(tuned)):
            tuned = max(tuned, tuned + change, tuned - change, key=compute_precision)
    print(f"Tuning items: {compute_precision(initial):.3f}, tuned {compute_precision(tuned):.3f}")
    return StoryWeights(*tuned.round(2).tolist())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--workspace", type=Path, help="Build in this directory and retain it.")
    parser.add_argument("--tune", action="store_true")
    arguments = parser.parse_args()
    stories = read_stories(arguments.data / "news" / "gold.jsonl.gz")
    with build_workspace([arguments.data / "news" / "documents.jsonl"], arguments.workspace) as client:
        results = [evaluate_tree(client, item, set(items)) for items in stories for item in items[5:46:10]]
        scores, seconds = zip(*results, strict=True)
        error = statistics.stdev(scores) / len(scores) ** 0.5
        print(
            f"Story: {statistics.fmean(scores):.3f} ± {error:.3f} (standard error) over {len(scores)} items"
        )
        print(f"A tree takes {1000 * statistics.median(seconds):.0f} ms (median)")
        if arguments.tune:
            print(tune_weights(client, stories))


if __name__ == "__main__":
    main()
