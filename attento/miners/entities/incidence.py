"""The incidence matrices of entities with queries, documents and concepts."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from scipy.sparse import csr_array

from attento.miners.entities.records import OpenEntities
from attento.numeric.sparse import build_indicator_matrix
from attento.ontology.records import Kind, Node
from attento.ontology.tables import OntologyTables
from attento.sources.catalog.index import Catalog
from attento.sources.catalog.navigational_queries import NavigationalQuery
from attento.sources.franchise_nodes import is_franchise

_MAX_PER_DOCUMENT = 12


@dataclass(frozen=True)
class Incidence:
    entities: list[Node]
    """The catalog's items come first, in the catalog's order."""
    index_by_id: dict[str, int]
    query_entities: csr_array
    """The query contains the open entity's name, or is a navigational query for the item."""
    query_item_user_counts: csr_array
    document_entities: csr_array
    """The entities that each document mentions most."""
    item_concepts: csr_array
    """Has a row for every entity; those of open entities are empty."""
    franchise_columns: frozenset[int]


def build_incidence(
    catalog: Catalog,
    navigational_queries: Mapping[int, NavigationalQuery],
    tables: OntologyTables,
    open_entities: OpenEntities,
) -> Incidence:
    nodes = {node.id: node for node in tables.nodes if node.kind is Kind.ENTITY}
    entities = [nodes.pop(item.id) for item in catalog.items] + [nodes[id_] for id_ in sorted(nodes)]
    indexes = {node.id: index for index, node in enumerate(entities)}
    query_cells = [(q, indexes[id_]) for q, ids in open_entities.entities_by_query.items() for id_ in ids]
    query_cells += [(query, navigational.item) for query, navigational in navigational_queries.items()]
    document_cells = (
        (document, indexes[id_])
        for document, mentions in open_entities.mentions.items()
        for id_, _ in Counter(m.entity for m in mentions if not m.is_demonym).most_common(_MAX_PER_DOCUMENT)
    )
    concepts = sorted((node for node in tables.nodes if node.kind is Kind.CONCEPT), key=lambda node: node.id)
    columns = {node.id: column for column, node in enumerate(concepts)}
    concept_cells = (
        (indexes[edge.source], columns[edge.target])
        for edge in tables.edges
        if edge.target in columns and indexes.get(edge.source, len(indexes)) < len(catalog.items)
    )
    user_counts = catalog.query_item_user_counts.copy()
    user_counts.resize((len(catalog.graph.queries), len(indexes)))
    return Incidence(
        entities,
        indexes,
        build_indicator_matrix(query_cells, user_counts.shape),
        user_counts,
        build_indicator_matrix(document_cells, (len(catalog.graph.doc_ids), len(indexes))),
        build_indicator_matrix(concept_cells, (len(indexes), len(columns))),
        frozenset(column for column, node in enumerate(concepts) if is_franchise(node)),
    )
