"""The applications' sample ontology, extended with names that contain HTML, quotes and Chinese."""

import zlib
from dataclasses import replace
from types import SimpleNamespace

import numpy as np

from attento.apps.application import APPLICATIONS
from attento.apps.tagging.index_builder import tag_stored_documents
from attento.cypher.publisher import publish_ontology
from attento.nlp.models import TextModels
from attento.ontology.records import Edge, EdgeType, Kind, Node, Ontology
from tests.apps.sample_ontology import CLICKS, build_corpus, build_sample_ontology, compute_id
from tests.miners.entities.logs import SHOP, make_click_rows, mine_entities
from tests.mining import MODELS, prepare_corpus

MARKUP = '<img src=x onerror="alert(1)"> Tom & Jerry\'s "猫和老鼠"'
SPECIAL_CHARACTER_ID = 'odd "id" \\u0022 /?#%&+='
SCRIPT = "<script>alert(2)</script>"
SPY_FILMS = compute_id(Kind.CONCEPT, "spy films")
HALO = compute_id(Kind.ENTITY, "halo")


class _HashingModels(TextModels):
    def encode_sentences(self, texts, encoder_key=None):
        """Hashed word counts: sufficient for a story tree, with no model to load."""
        vectors = np.full((len(texts), 64), 1e-3, np.float32)
        for row, text in enumerate(texts):
            for word in text.lower().split():
                vectors[row, zlib.crc32(word.encode()) % 64] += 1
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def publish_sample_graph(graph):
    def write_index(name, published, models=MODELS, **mined):
        path = graph.workspace.indexes / name
        APPLICATIONS[name].write_index(path, published, SimpleNamespace(**mined), models)

    tables, profiles = build_sample_ontology()
    overrides = {SPY_FILMS: {"weight": 50.0, "trend": 2.5}, HALO: {"weight": 40.0}}
    # Keyword suggestion needs a mined log; of its candidates, only "hammer drills" is in the graph.
    shop = mine_entities(make_click_rows(SHOP))
    shop_tables, shop_corpus = shop.tables, shop.prepared
    nodes = [
        *(replace(node, **overrides.get(node.id, {"weight": 2.0})) for node in tables.nodes),
        Node(SPECIAL_CHARACTER_ID, Kind.CONCEPT, MARKUP, aliases=(SCRIPT,), weight=9.0, trend=1.0),
        *(replace(node, weight=0.0) for node in shop_tables.nodes if node.name == "hammer drills"),
    ]
    edges = [
        *tables.edges,
        Edge(HALO, EdgeType.IS_A, SPY_FILMS, 0.4, "clicks: spy films | ringworld spies"),
        Edge(compute_id(Kind.ENTITY, "whale"), EdgeType.IS_A, SPECIAL_CHARACTER_ID, 0.2, f"clicks: {SCRIPT}"),
    ]
    documents = [
        replace(document, url="javascript:alert(3)") if document.id == "halo" else document
        for document in tables.documents
    ]
    tables = replace(tables, nodes=nodes, edges=edges, documents=documents)
    tagging = tag_stored_documents(tables, profiles, MODELS, MODELS.config.tagging)
    published = publish_ontology(graph, Ontology(nodes, [*edges, *tagging.edges], documents)).ontology
    write_index("tagging", published, tagging_index=tagging.index)
    write_index("rewriting", published, **vars(prepare_corpus(build_corpus(documents, CLICKS))))
    write_index("keywords", shop_tables, ontology=shop_tables, **vars(shop_corpus))
    write_index("stories", published, _HashingModels())
