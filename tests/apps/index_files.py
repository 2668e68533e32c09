"""Index files for tests."""

import json
from types import SimpleNamespace

from attento.apps.application import APPLICATIONS
from attento.apps.tagging.index_builder import tag_stored_documents
from attento.corpus.click_graph import build_click_graph
from attento.cypher.publisher import publish_ontology
from attento.nlp.models import TextModels
from attento.ontology.tables import OntologyTables
from tests.apps.sample_ontology import CLICKS, build_corpus, build_sample_ontology

APPLICATION_NAMES = ["tagging", "rewriting", "recommendation"]


def publish_sample_workspace(graph):
    """Publish the sample ontology, and write the indexes of APPLICATION_NAMES."""
    tables, profiles = build_sample_ontology()
    models = TextModels()
    tagging = tag_stored_documents(tables, profiles, models, models.config.tagging)
    published = publish_ontology(graph, tables + OntologyTables(edges=tagging.edges)).ontology
    corpus = build_corpus(tables.documents, CLICKS)
    catalog = SimpleNamespace(graph=build_click_graph(corpus))
    mined = SimpleNamespace(corpus=corpus, catalog=catalog, profiles=profiles, tagging_index=tagging.index)
    for name in APPLICATION_NAMES:
        APPLICATIONS[name].write_index(graph.workspace.indexes / name, published, mined, models)


def remove_checksum(path):
    """Convert an index to the format of version 0.1.0."""
    content = path.read_bytes()
    length = int.from_bytes(content[:8], "little")
    header = json.loads(content[8 : 8 + length])
    del header["checksum"]
    path.write_bytes(content[:8] + json.dumps(header).encode().ljust(length) + content[8 + length :])
