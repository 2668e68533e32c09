"""Concept nodes, with isA edges from their members and among themselves."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from attento.config.concepts import ConceptConfig
from attento.corpus.tables import Corpus
from attento.linkers.hierarchy import link_concept_hierarchy
from attento.linkers.members import find_members, link_members
from attento.miners.nodes import create_concept_node
from attento.nlp.models import TextModels
from attento.ontology.tables import OntologyTables
from attento.sources.catalog.index import Catalog
from attento.sources.catalog.navigational_queries import NavigationalQuery
from attento.sources.concepts import Concept


def link_concepts(
    concepts: list[Concept],
    corpus: Corpus,
    catalog: Catalog,
    navigational_queries: Mapping[int, NavigationalQuery],
    models: TextModels,
    config: ConceptConfig,
) -> OntologyTables:
    memberships = find_members(concepts, corpus, catalog, navigational_queries, models, config)
    pairs = zip(concepts, memberships, strict=True)
    retained = [pair for pair in pairs if len(pair[1]) >= _get_min_member_count(pair[0], config)]
    edges = link_concept_hierarchy([concept for concept, _ in retained], [members for _, members in retained])
    children = defaultdict(list)
    for edge in edges:
        children[edge.target].append(edge.source)

    graph, nodes = catalog.graph, []
    queries_by_node: dict[str, list[int]] = {}
    documents_by_node: dict[str, dict[int, int]] = {}
    # Narrowest first, so that a concept inherits the queries of all its descendants.
    retained.sort(key=lambda pair: (-len(pair[0].key.modifiers), -len(pair[0].phrase)))
    for concept, members in retained:
        node_id = concept.id
        if not (members or concept.queries or children[node_id]):
            continue
        inherited = (queries_by_node.get(child, ()) for child in children[node_id])
        queries = queries_by_node[node_id] = sorted(set(concept.queries).union(*inherited))
        nodes.append(create_concept_node(concept, sum(graph.query_clicks[query] for query in queries), graph))
        edges += link_members(node_id, members, catalog)
        documents = Counter(document for item in members for document in catalog.items[item].documents)
        for query in () if members else queries:
            documents.update(graph.get_clicked_documents(query))
        documents_by_node[node_id] = documents
    return OntologyTables(nodes, edges, queries_by_node=queries_by_node, documents_by_node=documents_by_node)


def _get_min_member_count(concept: Concept, config: ConceptConfig) -> int:
    """A catalog concept that comes from queries needs members, and one more if titles give no evidence."""
    if not (concept.profile.is_catalog and concept.queries):
        return 0
    return config.min_member_count + (concept.profile.has_name_titles and not concept.franchise_title)
