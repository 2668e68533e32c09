"""Small synthetic logs, and the entity stages run on them."""

import csv
import json
import tempfile
from pathlib import Path
from types import SimpleNamespace

from attento.corpus.loading import load_corpus
from attento.linkers.correlates import link_correlated_entities
from attento.miners.categories import CategoryTree
from attento.miners.entities.clustering import cluster_entities
from attento.miners.entities.incidence import build_incidence
from attento.miners.entities.listed import add_listed_entities
from attento.miners.entities.mining import mine_open_entities
from attento.ontology.records import Kind
from tests.mining import MODELS, mine_test_concepts, prepare_corpus

SHOP = {
    "cordless drill": [
        "Brantwell 18-Volt Cordless Drill in Green",
        "Brantwell 12-Volt Cordless Hammer Drill",
        "Okker Compact Cordless Hammer Drill with Charger",
    ],
    "hammer drill": [
        "Brantwell 12-Volt Cordless Hammer Drill",
        "Okker Compact Cordless Hammer Drill with Charger",
    ],
    "brantwell drill": [
        "Brantwell 18-Volt Cordless Drill in Green",
        "Brantwell 12-Volt Cordless Hammer Drill",
    ],
    "cordles hamer drill": ["Okker Compact Cordless Hammer Drill with Charger"],
    "garden hose": ["Fen Valley 50 ft. Rubber Garden Hose", "Fen Valley 25 ft. Rubber Garden Hose in Black"],
    "fen valley rake": ["Fen Valley 14-Tine Steel Rake"],
    "desk lamp": ["Okker 18 in. Brass Desk Lamp", "Glimmer 20 in. Brass Desk Lamp in White"],
    "steel rake": ["Fen Valley 14-Tine Steel Rake", "Brantwell 24-Tine Steel Rake"],
    "trampoline": ["Okker 18 in. Brass Desk Lamp", "Fen Valley 14-Tine Steel Rake"],
}


def make_click_rows(titles_by_query, user_count=2):
    """Return rows in which `user_count` users click each title of each query."""
    return [
        {"query": query, "title": title, "user": f"{query}{user}"}
        for query, titles in titles_by_query.items()
        for title in titles
        for user in range(user_count)
    ]


def mine_entities(clicks=(), documents=(), entities=()):
    """`documents` are titles or rows."""
    with tempfile.TemporaryDirectory() as directory:
        files = {"clicks": [], "documents": [], "entities": []}
        for name, rows in (("clicks", clicks), ("entities", entities)):
            if rows:
                files[name].append(Path(directory, f"{name}.csv"))
                with files[name][0].open("w", encoding="utf-8", newline="") as file:
                    writer = csv.DictWriter(file, list(rows[0]))
                    writer.writeheader()
                    writer.writerows(rows)
        if documents:
            rows = [
                {"id": f"{index:03}", "title": row} if isinstance(row, str) else row
                for index, row in enumerate(documents)
            ]
            files["documents"].append(Path(directory, "documents.jsonl"))
            files["documents"][0].write_text("".join(json.dumps(row) + "\n" for row in rows))
        corpus = load_corpus(files["clicks"], documents=files["documents"], entities=files["entities"])
    prepared, config = prepare_corpus(corpus), MODELS.config
    catalog, queries = prepared.catalog, prepared.navigational_queries
    tables = add_listed_entities(
        mine_test_concepts(prepared), corpus, prepared.graph, CategoryTree.from_corpus(corpus)
    )
    open_entities = mine_open_entities(
        corpus, prepared.profiles, catalog, queries, tables, MODELS, config.entities
    )
    tables += open_entities.tables
    incidence = build_incidence(catalog, queries, tables, open_entities)
    tables = cluster_entities(tables, incidence, corpus, catalog, config.clustering)
    correlations = link_correlated_entities(incidence, catalog, config.correlation)
    return SimpleNamespace(
        prepared=prepared,
        tables=tables + correlations,
        incidence=incidence,
        open_entities=open_entities,
        correlates=correlations.edges,
        names={node.id: node.name for node in tables.nodes},
        entities={node.name: node for node in open_entities.tables.nodes if node.kind is Kind.ENTITY},
    )
