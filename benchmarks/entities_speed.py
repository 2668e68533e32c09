"""Name matching and entity extraction compared with spaCy's PhraseMatcher and NER, in CPU seconds.

python benchmarks/entities_speed.py DATA
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import spacy
from spacy.matcher import PhraseMatcher

from attento.corpus.click_graph import build_click_graph
from attento.corpus.loading import load_corpus
from attento.miners.entities.mining import mine_open_entities
from attento.nlp.languages import LANGUAGES
from attento.nlp.models import TextModels
from attento.nlp.name_matching import NameMatcher
from attento.nlp.parser import load_pipeline
from attento.ontology.tables import OntologyTables
from attento.sources.catalog.index import Catalog
from attento.sources.catalog.items import group_catalog_items
from attento.sources.detection import detect_source_profiles

NER_DOCUMENT_COUNT = 1_000


def measure_throughput(label: str, document_count: int, function: Callable):
    start = time.process_time()
    result = function()
    print(f"{label:<28}{document_count / (time.process_time() - start):>10,.0f} documents a second")
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    corpus, models = load_corpus([parser.parse_args().data / "news" / "documents.jsonl"]), TextModels()
    graph = build_click_graph(corpus)
    profiles = detect_source_profiles(corpus, graph, models, models.config.sources)
    catalog, texts = Catalog(group_catalog_items(corpus, graph, profiles), graph), graph.titles

    open_entities = measure_throughput(
        "Attento, extraction",
        len(texts),
        lambda: mine_open_entities(
            corpus, profiles, catalog, {}, OntologyTables(), models, models.config.entities
        ),
    )
    recognizer = load_pipeline(LANGUAGES["en"].spacy_pipeline)
    with recognizer.select_pipes(enable=["ner"]):
        measure_throughput(
            "spaCy, recognizer alone",
            NER_DOCUMENT_COUNT,
            lambda: list(recognizer.pipe(texts[:NER_DOCUMENT_COUNT])),
        )

    names = [name for node in open_entities.tables.nodes for name in (node.name, *node.aliases)]
    name_matcher, blank = NameMatcher(names), spacy.blank("en")
    phrase_matcher = PhraseMatcher(blank.vocab, attr="LOWER")
    phrase_matcher.add("name", list(blank.tokenizer.pipe(names)))
    measure_throughput(
        "Attento, matching", len(texts), lambda: [name_matcher.find_longest(text) for text in texts]
    )
    measure_throughput(
        "spaCy, PhraseMatcher",
        len(texts),
        lambda: [
            spacy.util.filter_spans(phrase_matcher(doc, as_spans=True)) for doc in blank.tokenizer.pipe(texts)
        ],
    )


if __name__ == "__main__":
    main()
