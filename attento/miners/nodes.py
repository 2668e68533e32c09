"""Node records for mined concepts and items, with only publishable queries as aliases."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from attento.corpus.click_graph import ClickGraph
from attento.corpus.tables import Corpus
from attento.nlp.normalization import to_name_key
from attento.ontology.records import Document, Edge, EdgeType, Kind, Node, Role
from attento.ontology.tables import OntologyTables
from attento.sources.catalog.index import Catalog
from attento.sources.catalog.navigational_queries import NavigationalQuery
from attento.sources.concepts import Concept, QueryRelation

_MAX_ALIASES = 100


def create_node(
    node_id: str, kind: Kind, name: str, weight: float, aliases: Iterable[tuple[str, bool]]
) -> Node:
    """`aliases` are (text, is_spelling) pairs in descending order of priority."""
    by_key: dict[str, tuple[str, bool]] = {}
    for text, is_spelling in aliases:
        by_key.setdefault(to_name_key(text), (text, is_spelling))
    if by_key:
        by_key.pop(to_name_key(name), None)
    selected = dict(list(by_key.values())[:_MAX_ALIASES])
    spellings = tuple(text for text, is_spelling in selected.items() if is_spelling)
    return Node(node_id, kind, name, aliases=tuple(selected), spellings=spellings, weight=float(weight))


def select_publishable_queries(queries: Iterable[int], graph: ClickGraph) -> list[int]:
    """Return the publishable `queries` in descending order of clicks."""
    publishable = (query for query in queries if graph.is_publishable[query])
    return sorted(publishable, key=lambda query: (-graph.query_clicks[query], query))


def mine_catalog_entities(
    catalog: Catalog, navigational_queries: Mapping[int, NavigationalQuery]
) -> OntologyTables:
    """Return an entity for each item, and tag the item's documents with it."""
    graph = catalog.graph
    query_aliases: dict[int, list[tuple[str, bool]]] = defaultdict(list)
    for query in select_publishable_queries(navigational_queries, graph):
        match = navigational_queries[query]
        query_aliases[match.item].append((graph.queries[query], match.is_spelling))
    nodes = []
    for index, item in enumerate(catalog.items):
        aliases = [(graph.titles[row], False) for row in item.documents if graph.titles[row] != item.name]
        aliases += query_aliases.get(index, [])
        nodes.append(create_node(item.id, Kind.ENTITY, item.name, item.clicks, aliases))
    edges = [
        Edge(graph.doc_ids[row], EdgeType.TAGGED, item.id, 1.0, f"catalogue: {graph.titles[row]}", Role.SELF)
        for item in catalog.items
        for row in item.documents
    ]
    queries: dict[str, list[int]] = {}
    for query, match in navigational_queries.items():
        queries.setdefault(catalog.items[match.item].id, []).append(query)
    documents = {item.id: dict.fromkeys(item.documents, 1) for item in catalog.items}
    return OntologyTables(nodes, edges, queries_by_node=queries, documents_by_node=documents)


def create_concept_node(concept: Concept, weight: float, graph: ClickGraph) -> Node:
    aliases = [
        (graph.queries[query], concept.queries[query] is QueryRelation.SPELLING)
        for query in select_publishable_queries(concept.queries, graph)
        if concept.queries[query] is not QueryRelation.NARROWER
    ]
    return create_node(concept.id, Kind.CONCEPT, concept.name, weight, aliases)


def build_document_records(corpus: Corpus, graph: ClickGraph) -> list[Document]:
    rows = corpus.documents.select("doc_id", "title", "url", "text", "published", "category").iter_rows()
    return [
        Document(doc_id, title or "", url, text, published, category, float(graph.doc_clicks[row]))
        for row, (doc_id, title, url, text, published, category) in enumerate(rows)
    ]
