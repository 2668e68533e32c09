"""The labeled data_directory sets of each shipped model."""

from pathlib import Path

from phrases_labels import load_labeled_rows
from phrases_synthetic import generate_clusters

from attento.api.cluster_files import read_examples
from attento.miners.cluster import Cluster
from attento.miners.gctsp.labels import Example

MODEL_NAMES = ("concepts-zh", "concepts-en", "events-en", "elements-en", "elements-zh")


def load_examples(data_directory: Path, model: str, split: str) -> list[Example]:
    """`split` is train or dev. For English concepts, dev is the model-labelled test set."""
    if model != "concepts-en":
        return read_examples(data_directory / model / f"{split}.jsonl")
    rows = load_labeled_rows(data_directory, "train" if split == "train" else "test")
    if split == "train":
        rows += generate_clusters(rows)
    return [Example(Cluster(tuple(row["queries"]), tuple(row["titles"])), row["phrase"]) for row in rows]


def print_table(title: str, rows: dict[str, dict[str, float]]) -> None:
    columns = list(next(iter(rows.values())))
    print(f"\n### {title}\n\n| | {' | '.join(columns)} |\n|---|{'---|' * len(columns)}")
    for name, scores in rows.items():
        print(f"| {name} | {' | '.join(f'{scores[column]:.3f}' for column in columns)} |", flush=True)
