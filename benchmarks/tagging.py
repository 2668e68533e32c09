"""Tagging: its speed compared with KeyBERT, and tags of unseen documents to judge.

    python benchmarks/tagging.py speed DATA [--workspace DIR] [--documents N]
    python benchmarks/tagging.py sample DATA [--part judging] [--scratch DIR]

`speed` sends film plots to `attento serve` over HTTP, then gives KeyBERT the same plots; it needs
`pip install keybert`. `sample` builds on each log with a fifth of its documents held out, tags those,
and prints the fraction that got each type of tag, then 100 concept tags and about 100 event tags.
The judgments of those are in judged/tagging.json.
"""

import argparse
import random
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import load
from applications_setup import LOGS, PARTS, build_workspace, read_lines, split_log
from processes import build_serve_command, start_server

from attento import Kind
from attento.api.tagging import parse_document_inputs
from attento.apps.graph_view import MinedGraphView
from attento.apps.tagging.records import DocumentInput, NodeTag
from attento.apps.tagging.tagger import Tagger
from attento.config.tagging import TaggingConfig
from attento.corpus.loading import load_corpus
from attento.nlp.models import TextModels
from attento.pipeline import mine_ontology
from attento.runtime.text_cache import open_text_cache
from attento.runtime.workspace import Workspace

SEED = 2718
SAMPLE_SIZES = {
    Kind.CONCEPT: {"movies": 34, "hardware": 33, "news": 33},
    Kind.EVENT: {"headlines": 100, "news": 100},
}
KEYBERT_DOCUMENT_COUNT = 1000


def measure_speed(data_directory: Path, workspace: Path | None, count: int | None) -> None:
    files = [data_directory / "movies" / "clicks.csv", data_directory / "movies" / "documents.jsonl.gz"]
    plots = [row for row in read_lines(files[1]) if row.get("text")][:count]
    with (
        build_workspace(files, workspace) as client,
        start_server(build_serve_command(client.root)) as (address, _),
    ):
        rate, _ = load.measure_tagging_rate(address, plots)
    print(f"Attento over HTTP: {rate:,.0f} documents a second")

    from keybert import KeyBERT

    model = KeyBERT("all-MiniLM-L6-v2")
    texts = [f"{row['title']}. {row['text']}" for row in plots[:KEYBERT_DOCUMENT_COUNT]]
    model.extract_keywords(texts[:10])
    start = time.perf_counter()
    model.extract_keywords(texts)
    keybert_rate = len(texts) / (time.perf_counter() - start)
    print(f"KeyBERT, in one batch: {keybert_rate:,.0f} documents a second")
    print(f"Ratio: {rate / keybert_rate:.1f}")


def tag_logs(
    data_directory: Path, part: str, scratch: Path
) -> Iterator[tuple[str, list[dict], list[list[NodeTag]]]]:
    """With no corrections the mined graph is the served one, so no database is needed."""
    for log in LOGS:
        (directory := scratch / log).mkdir(parents=True, exist_ok=True)
        files, parts = split_log(data_directory, log, directory)
        workspace = Workspace.open(directory / "workspace")
        with open_text_cache(workspace.cache / "texts.sqlite") as cache:
            mined, _ = mine_ontology(load_corpus(files), TextModels(cache=cache), workspace.models)
        tagger = Tagger(mined.tagging_index, TextModels(), TaggingConfig())
        yield log, parts[part], tagger.tag_documents(to_inputs(parts[part]), MinedGraphView(mined.ontology))


def to_inputs(rows: list[dict]) -> list[DocumentInput]:
    return list(parse_document_inputs({**row, "category": None} for row in rows))


def print_samples(logs: Iterable[tuple[str, list[dict], list[list[NodeTag]]]]) -> None:
    samples = []
    for log, rows, tag_lists in logs:
        type_counts = Counter(
            node_type for tags in tag_lists for node_type in {tag.node.kind for tag in tags}
        )
        summary = ", ".join(
            f"{node_type.lower()} {type_counts[node_type] / len(rows):.1%}"
            for node_type in Kind
            if type_counts[node_type]
        )
        print(f"{log}, {len(rows):,} unseen documents: {summary}", flush=True)
        pairs = [(log, row, tag) for row, tags in zip(rows, tag_lists, strict=True) for tag in tags]
        for node_type, counts in SAMPLE_SIZES.items():
            candidates = [pair for pair in pairs if pair[2].node.kind is node_type]
            samples += random.Random(SEED).sample(candidates, min(counts.get(log, 0), len(candidates)))
    for number, (log, row, tag) in enumerate(samples):
        print(number, log, tag.node.kind, tag.node.name, row["title"], row.get("text", ""), sep="\t")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=["speed", "sample"])
    parser.add_argument("data", type=Path)
    parser.add_argument("--workspace", type=Path)
    parser.add_argument("--documents", type=int)
    parser.add_argument("--part", choices=PARTS, default="judging")
    parser.add_argument("--scratch", type=Path, help="Keeps the workspaces, so that a second run is quicker.")
    arguments = parser.parse_args()
    if arguments.command == "speed":
        measure_speed(arguments.data, arguments.workspace, arguments.documents)
    else:
        with tempfile.TemporaryDirectory() as scratch:
            print_samples(tag_logs(arguments.data, arguments.part, arguments.scratch or Path(scratch)))


if __name__ == "__main__":
    main()
