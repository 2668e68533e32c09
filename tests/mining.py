"""Small logs, written in a test and mined without a database."""

import csv
import json
from itertools import count
from types import SimpleNamespace

from attento.corpus.click_graph import build_click_graph
from attento.corpus.loading import load_corpus
from attento.linkers.concepts import link_concepts
from attento.miners.concepts.mining import mine_concepts
from attento.miners.nodes import build_document_records, mine_catalog_entities
from attento.nlp.models import TextModels
from attento.ontology.records import EdgeType, Kind
from attento.ontology.tables import OntologyTables
from attento.sources.catalog.index import Catalog
from attento.sources.catalog.items import group_catalog_items
from attento.sources.catalog.navigational_queries import find_navigational_queries
from attento.sources.detection import detect_source_profiles

MODELS = TextModels()
CONFIG = MODELS.config.concepts


def prepare_test_corpus(directory, clicks, documents=(), **lists):
    """`clicks` maps a query to its clicked titles, and two users make each click."""
    ids = {document["title"]: document["id"] for document in documents}
    user_ids = (f"u{number}" for number in count())
    files = [directory / "log.csv"] if clicks else []
    with (directory / "log.csv").open("w", newline="", encoding="utf-8") as file:
        log = csv.writer(file)
        log.writerow(["query", "doc_id", "title", "user"])
        for query, titles in clicks.items():
            for title in titles:
                doc_id = ids.setdefault(title, f"d{len(ids):03}")
                log.writerows([query, doc_id, title, next(user_ids)] for _ in range(2))
    if documents:
        files.append(directory / "documents.jsonl")
        files[-1].write_text("\n".join(map(json.dumps, documents)))
    return prepare_corpus(load_corpus(files, **lists))


def prepare_corpus(corpus):
    graph = build_click_graph(corpus)
    profiles = detect_source_profiles(corpus, graph, MODELS, MODELS.config.sources)
    catalog = Catalog(group_catalog_items(corpus, graph, profiles), graph)
    queries = find_navigational_queries(catalog, CONFIG)
    return SimpleNamespace(
        corpus=corpus, graph=graph, profiles=profiles, catalog=catalog, navigational_queries=queries
    )


def mine_test_concepts(prepared, learned=None):
    corpus, catalog, queries = prepared.corpus, prepared.catalog, prepared.navigational_queries
    tables = OntologyTables(documents=build_document_records(corpus, prepared.graph))
    tables += mine_catalog_entities(catalog, queries)
    concepts = mine_concepts(catalog, queries, learned, MODELS, CONFIG, prepared.profiles).concepts
    return tables + link_concepts(concepts, corpus, catalog, queries, MODELS, CONFIG)


def list_names(ontology, kind=Kind.CONCEPT):
    return {node.name: node for node in ontology.nodes if node.kind is kind}


def list_is_a_pairs(ontology):
    """The isA edges, as pairs of names."""
    names = {node.id: node.name for node in ontology.nodes}
    return {(names[e.source], names[e.target]) for e in ontology.edges if e.type is EdgeType.IS_A}


def list_children(ontology, name):
    return {child for child, parent in list_is_a_pairs(ontology) if parent == name}
