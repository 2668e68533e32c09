"""Clusters per second, raw text to phrase: the shipped model and an off-the-shelf baseline.

    pip install elkai    # LKH, whose license forbids commercial use, so Attento never depends on it
    python benchmarks/phrases_speed.py DATA [CLUSTERS]

The baseline is the paper's recipe: spaCy, five `RGCNConv` layers of width 32 with five bases, and LKH, all
batched. Its network is untrained, which costs the same, and LKH orders the nodes of the true phrase. Both
sides use one thread and read Chinese concept clusters unseen in training; loading is not timed.
"""

import os

os.environ["OMP_NUM_THREADS"] = "1"

import sys
import time
from collections.abc import Callable
from pathlib import Path

from peers import BaselineMiner
from phrases_data import load_examples, print_table

from attento.miners.gctsp import mine_concepts
from attento.miners.gctsp.labels import Example
from attento.nlp.models import TextModels


def measure_throughput(
    mine: Callable[[list[Example]], list], warm_up: list[Example], rows: list[Example]
) -> dict[str, float]:
    mine(warm_up)
    wall, cpu = time.perf_counter(), time.process_time()
    mine(rows)
    return {
        "clusters per second": len(rows) / (time.perf_counter() - wall),
        "clusters per CPU second": len(rows) / (time.process_time() - cpu),
    }


def main(data_directory: Path, count: int) -> None:
    warm_up = load_examples(data_directory, "concepts-zh", "train")[:50]
    rows = load_examples(data_directory, "concepts-zh", "dev")[:count]
    recipe, models = BaselineMiner("zh"), TextModels()
    baseline = measure_throughput(
        lambda batch: recipe([row.cluster for row in batch], [row.phrase for row in batch]), warm_up, rows
    )
    attento = measure_throughput(
        lambda batch: mine_concepts([row.cluster for row in batch], models), warm_up, rows
    )
    speedup = {name: attento[name] / baseline[name] for name in attento}
    print_table(
        f"Speed ({len(rows):,} clusters)", {"Baseline": baseline, "Attento": attento, "Speedup": speedup}
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 1000)
