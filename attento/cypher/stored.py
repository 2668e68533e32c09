"""The digests of the stored graph, which let the writer send only differences."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import neo4j

from attento.cypher.connection import Graph
from attento.ontology.keys import Scope
from attento.ontology.records import Edge, EdgeType

_PAGE_SIZE = 50_000

# Lists are transferred several times faster than the same number of records.
_NODE_DIGESTS = """
WITH collect(n) AS nodes
CALL (nodes) {
  UNWIND nodes AS n WITH n WHERE n.digest IS NOT NULL
  RETURN collect(n.id) AS ids, collect(n.digest) AS digests,
         collect(CASE WHEN n.retired THEN [n.id, n.successor] END) AS retired
}"""
_ALL_DIGESTS = f"""
MATCH (n:Attento) WHERE n.id > $cursor WITH n ORDER BY n.id LIMIT $page_size {_NODE_DIGESTS}
CALL (nodes) {{
  UNWIND nodes AS n MATCH (n)-[r]->(:Attento) WHERE r.attento IS NOT NULL
  RETURN collect(r.attento) AS edge_digests, collect(elementId(r)) AS element_ids
}}
RETURN nodes[-1].id AS last_id, ids, digests, retired, edge_digests, element_ids
"""
_SCOPE_DIGESTS = f"""
MATCH (n:Attento) WHERE n.id IN $nodes {_NODE_DIGESTS}
CALL (nodes) {{
  CALL (nodes) {{
    UNWIND nodes AS n MATCH (n)-[r]-(:Attento) RETURN r
    UNION
    MATCH (n:Attento)-[r:IS_A]->(:Attento) WHERE n.id IN $ancestors RETURN r
  }}
  WITH r WHERE r.attento IS NOT NULL
  RETURN collect(r.attento) AS edge_digests, collect(elementId(r)) AS element_ids
}}
RETURN ids, digests, retired, edge_digests, element_ids
"""


@dataclass(slots=True)
class StoredState:
    node_digests: dict[str, int] = field(default_factory=dict)  # Of live nodes and documents, by id.
    edge_digests: dict[str, int] = field(default_factory=dict)  # By Neo4j element id.
    redirects: dict[str, str | None] = field(default_factory=dict)  # One entry per retired node.


def read_stored_state(graph: Graph, scope: Scope | None) -> StoredState:
    stored = StoredState()
    for page in _read_pages(graph, scope):
        stored.node_digests.update(zip(page["ids"], page["digests"], strict=True))
        stored.edge_digests.update(zip(page["element_ids"], page["edge_digests"], strict=True))
        for node_id, target_id in page["retired"]:
            del stored.node_digests[node_id]
            stored.redirects[node_id] = target_id
    return stored


def _read_pages(graph: Graph, scope: Scope | None) -> Iterator[neo4j.Record]:
    if scope:
        yield from graph.read(_SCOPE_DIGESTS, nodes=list(scope.nodes), ancestors=list(scope.ancestors))
        return
    cursor = ""
    while cursor is not None:
        (page,) = graph.read(_ALL_DIGESTS, cursor=cursor, page_size=_PAGE_SIZE)
        yield page
        cursor = page["last_id"]


def read_manual_edges(graph: Graph) -> list[Edge]:
    """Return the isA edges that curators created in Cypher between Attento's nodes."""
    rows = graph.read(
        "MATCH (a:Attento)-[r:IS_A]->(b:Attento) WHERE r.attento IS NULL "
        "RETURN DISTINCT a.id AS source, b.id AS target ORDER BY source, target"
    )
    return [Edge(source, EdgeType.IS_A, target, None, "") for source, target in rows if source and target]
