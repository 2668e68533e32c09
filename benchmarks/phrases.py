"""Scores the shipped models and the rule-based baselines, on each set's dev split.

python benchmarks/phrases.py DATA
"""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from phrases_data import load_examples, print_table

from attento.config.concepts import ConceptConfig
from attento.miners.cluster import Cluster
from attento.miners.events.cover_rank import run_cover_rank
from attento.miners.gctsp import metrics, mine_concepts, mine_events
from attento.miners.gctsp.labels import Example
from attento.miners.gctsp.weak_labels import align_cluster, bootstrap_cluster_patterns, match_cluster
from attento.miners.text_rank import run_text_rank
from attento.nlp.annotation import Annotation
from attento.nlp.models import TextModels
from attento.nlp.terms import join_tokens

MODELS = TextModels()
LOCATION_TYPES = ("GPE", "LOC", "FAC")
ACTOR_TYPES = ("PERSON", "ORG", "NORP", "PRODUCT")
ARGUMENT_DEPENDENCIES = ("nsubj", "nsubjpass", "dobj")


def build_concept_methods(train: Sequence[Example]) -> dict[str, Callable[[list[Cluster]], list[str]]]:
    patterns = bootstrap_cluster_patterns([example.cluster for example in train], ConceptConfig())
    return {
        "TextRank": lambda clusters: [run_text_rank(cluster) for cluster in clusters],
        "Patterns": lambda clusters: [join_tokens(match_cluster(cluster, patterns)) for cluster in clusters],
        "Patterns, else the query": lambda clusters: [
            join_tokens(match_cluster(cluster, patterns)) or cluster.queries[0] for cluster in clusters
        ],
        "Alignment": lambda clusters: [join_tokens(align_cluster(cluster, patterns)) for cluster in clusters],
        "Alignment, else patterns": lambda clusters: [
            join_tokens(align_cluster(cluster, patterns) or match_cluster(cluster, patterns))
            for cluster in clusters
        ],
        "GCTSP-Net": lambda clusters: [concept.phrase for concept in mine_concepts(clusters, MODELS)],
    }


def print_concept_table(title: str, methods: dict, dev: Sequence[Example]) -> None:
    clusters, labels = [example.cluster for example in dev], [example.phrase for example in dev]
    rows = {name: metrics.score_concepts(method(clusters), labels) for name, method in methods.items()}
    print_table(f"{title} ({len(dev):,} clusters)", rows)


def remove_spaces(example: Example) -> Example:
    sides = (example.cluster.queries, example.cluster.titles)
    return replace(
        example, cluster=Cluster(*(tuple(text.replace(" ", "") for text in side) for side in sides))
    )


def select_medoid_title(cluster: Cluster) -> str:
    titles = cluster.titles
    return max(titles, key=lambda title: metrics.score_events([title] * len(titles), titles)["f1"])


def extract_parser_elements(parse: Annotation) -> tuple[list[str], ...]:
    """The parser baseline: verbs; subjects, objects and names; locations."""
    rows = list(zip(parse.words, parse.parts_of_speech, parse.dependencies, parse.entity_types, strict=True))
    return (
        [word for word, part, _, _ in rows if part == "VERB"],
        [
            word
            for word, _, dependency, name in rows
            if name in ACTOR_TYPES or (dependency in ARGUMENT_DEPENDENCIES and name not in LOCATION_TYPES)
        ],
        [word for word, _, _, name in rows if name in LOCATION_TYPES],
    )


def main(data_directory: Path) -> None:
    methods = build_concept_methods(load_examples(data_directory, "concepts-zh", "train"))
    dev = load_examples(data_directory, "concepts-zh", "dev")
    print_concept_table("Chinese concepts", methods, dev)
    print_concept_table(
        "Chinese concepts, spaces removed", methods, [remove_spaces(example) for example in dev]
    )

    methods = build_concept_methods(load_examples(data_directory, "concepts-en", "train"))
    dev = load_examples(data_directory, "concepts-en", "dev")
    print_concept_table("English concepts, model-labelled", methods, dev)
    print_concept_table(
        "English concepts, only those that name a group",
        methods,
        [example for example in dev if example.phrase],
    )

    dev = load_examples(data_directory, "events-en", "dev")
    clusters, labels = [example.cluster for example in dev], [example.phrase for example in dev]
    predictions = {
        "TextRank": [run_text_rank(cluster) for cluster in clusters],
        "CoverRank": [run_cover_rank(cluster) for cluster in clusters],
        "The title most like the others": [select_medoid_title(cluster) for cluster in clusters],
        "GCTSP-Net": [event.phrase for event in mine_events(clusters, MODELS)],
    }
    rows = {name: metrics.score_events(phrases, labels) for name, phrases in predictions.items()}
    print_table(f"English event phrases ({len(dev):,} clusters)", rows)

    for language in ("en", "zh"):
        dev = load_examples(data_directory, f"elements-{language}", "dev")
        parses = MODELS.parse_texts([example.cluster.titles[0] for example in dev], language)
        predictions = {
            "spaCy": [extract_parser_elements(parse) for parse in parses],
            "GCTSP-Net": [event[2:] for event in mine_events([example.cluster for example in dev], MODELS)],
        }
        labels = [example.elements for example in dev]
        rows = {name: metrics.score_elements(elements, labels) for name, elements in predictions.items()}
        print_table(f"Event elements, {language} ({len(dev):,} sentences)", rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
