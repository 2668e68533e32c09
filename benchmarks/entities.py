"""Samples entities, Hearst-pattern isA edges, co-clustered pairs, correlates and keywords for labeling.

    python benchmarks/entities.py DATA LOG --seed 7

It prints each sample with its evidence, and the counts that need no labels. The label counts are stored in
judged/entities.json. It needs no database: keywords are read from the index, as with no corrections.
"""

import argparse
import gzip
import json
import random
import tempfile
from collections import defaultdict
from pathlib import Path
from unittest import mock

from attento import pipeline
from attento.apps.application import APPLICATIONS, MinedTables
from attento.apps.keywords.index import compute_keyword_key
from attento.apps.keywords.obviousness import is_obvious
from attento.config.entities import ClusteringConfig, FeatureSpace
from attento.corpus.loading import load_corpus
from attento.miners.entities.clustering import cluster_entities
from attento.miners.entities.incidence import build_incidence
from attento.nlp.models import TextModels
from attento.nlp.terms import tokenize
from attento.ontology.records import EdgeType, Kind
from attento.ontology.tables import OntologyTables
from attento.runtime.text_cache import open_text_cache
from attento.runtime.workspace import Workspace

LOGS = ("games", "hardware", "movies", "news", "events-zh", "reading")
SAMPLE_SIZE = 100
SEED_KEYWORD_COUNT = 300
TOP_K = 20


def prepare_input_files(data: Path, log: str, directory: Path) -> list[Path]:
    if log != "reading":
        return [*(data / log).glob("clicks.csv"), *(data / log).glob("documents.jsonl*")]
    with gzip.open(data / log / "dev.jsonl.gz") as lines:
        articles = {a["id"]: a for row in map(json.loads, lines) for a in row["history"] + row["candidates"]}
    path = directory / "articles.jsonl"
    path.write_text("".join(json.dumps(article) + "\n" for article in articles.values()))
    return [path]


def print_sample(title: str, seed: int, population: list[str], summary: str = "") -> None:
    print(f"\n## {title}: {len(population):,} {summary}")
    for number, line in enumerate(
        random.Random(seed).sample(population, min(SAMPLE_SIZE, len(population))), 1
    ):
        print(number, line)


def list_cluster_pairs(tables: OntologyTables, seed: int) -> tuple[list[str], str]:
    """Pair each clustered entity with a random other member of its cluster."""
    clusters = defaultdict(list)
    for node in sorted(tables.nodes, key=lambda node: node.id):
        if node.cluster:
            clusters[node.cluster].append(node.name)
    rng = random.Random(seed)
    pairs = [
        f"{name} ~ {rng.choice(names[:index] + names[index + 1 :])}"
        for names in clusters.values()
        for index, name in enumerate(names)
    ]
    return pairs, f"entities in {len(clusters):,} clusters"


def list_keywords(
    mined: MinedTables, models: TextModels, directory: Path, seed: int
) -> tuple[list[str], str]:
    """Seed keywords are sampled by their searches, or by their documents if the log has no queries."""
    application, graph = APPLICATIONS["keywords"], mined.catalog.graph
    application.write_index(directory / application.name, mined.ontology, mined, models)
    suggester = application.load_service(directory / application.name, models)
    weights = {
        text: graph.query_users[query]
        for query, text in enumerate(graph.queries)
        if graph.is_publishable[query]
    } or {node.name: node.weight for node in mined.ontology.nodes if node.kind is Kind.ENTITY}
    seeds = dict.fromkeys(
        random.Random(seed).choices(list(weights), list(weights.values()), k=SEED_KEYWORD_COUNT)
    )
    lines, obvious_count, covered_count = [], 0, 0
    for text in seeds:
        words, row = suggester.ranker.parse_seed(text)
        keywords = {compute_keyword_key(words): ""}
        for candidate in suggester.rank_candidates(words, row):
            keyword = suggester.index.texts[candidate.row]
            keywords.setdefault(compute_keyword_key(tokenize(keyword)), keyword)
        suggestions = list(keywords.values())[1 : TOP_K + 1]
        covered_count += bool(suggestions)
        obvious_count += sum(is_obvious(tokenize(keyword), words) for keyword in suggestions)
        lines += [f"{text} -> {keyword}" for keyword in suggestions]
    ratio = 1 - obvious_count / max(len(lines), 1)
    return lines, f"for {covered_count} of {len(seeds)} seeds; non-obvious {ratio:.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("log", choices=LOGS)
    parser.add_argument("--seed", type=int, default=7)
    parser.add_argument("--workspace", type=Path, help="Persists cached embeddings between runs.")
    arguments = parser.parse_args()
    seed = arguments.seed
    with tempfile.TemporaryDirectory() as directory:
        workspace = Workspace.open(arguments.workspace or Path(directory, "workspace"))
        corpus = load_corpus(prepare_input_files(arguments.data, arguments.log, Path(directory)))
        with (
            open_text_cache(workspace.cache / "texts.sqlite") as cache,
            # Each feature space is clustered from the arguments of this stage.
            mock.patch.object(pipeline, "build_incidence", wraps=build_incidence) as stage,
        ):
            models = TextModels(cache=cache)
            mined, _ = pipeline.mine_ontology(corpus, models, workspace.models)
            keywords = list_keywords(mined, models, Path(directory), seed)
    catalog, _, tables, open_entities = stage.call_args.args
    names = {node.id: node.name for node in mined.ontology.nodes}
    entities = [node for node in open_entities.tables.nodes if node.kind is Kind.ENTITY]
    print_sample("open entities", seed, [" = ".join((node.name, *node.aliases)) for node in entities])
    edges = open_entities.tables.edges
    print_sample("stated isA", seed, [f"{names[e.source]} > {names[e.target]} [{e.evidence}]" for e in edges])
    incidence = build_incidence(*stage.call_args.args)
    for space in FeatureSpace:
        clustered = cluster_entities(
            tables, incidence, corpus, catalog, ClusteringConfig(feature_space=space)
        )
        print_sample(f"co-clustered, {space}", seed, *list_cluster_pairs(clustered, seed))
    edges = [edge for edge in mined.ontology.edges if edge.type is EdgeType.CORRELATES]
    print_sample("correlates", seed, [f"{names[e.source]} ~ {names[e.target]} [{e.evidence}]" for e in edges])
    print_sample("keywords", seed, *keywords)


if __name__ == "__main__":
    main()
