"""The whole graph as streams, in a deterministic order."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

from attento.cypher.queries import rows
from attento.cypher.queries.links import ALL_EDGE_TYPES, project_edge, to_edge
from attento.cypher.queries.paging import Page
from attento.cypher.queries.rows import ALL_LABELS, Row, match_live
from attento.cypher.queries.traversals import Traversal
from attento.ontology.records import Document, Edge, EdgeType, Kind, Node

_BATCH_SIZE = 500
# Scans the id index, so that Neo4j does not sort.
_SCAN = "MATCH (n:Attento) USING INDEX n:Attento(id) WHERE n.id IS NOT NULL AND"


@dataclass(frozen=True, slots=True)
class NamedEdge:
    edge: Edge
    source_name: str
    target_name: str


@dataclass(frozen=True)
class GraphDump:
    stream_rows: Callable[[str, Mapping[str, Any]], Iterator[Row]]

    def stream_nodes(self, *kinds: Kind) -> Iterator[Node]:
        labels = rows.join_labels(*kinds or Kind)
        statement = f"{_SCAN} {match_live('n', labels)} RETURN {rows.project_node('n')} ORDER BY n.id"
        return (rows.to_node(row) for (row,) in self.stream_rows(statement, {}))

    def stream_documents(self) -> Iterator[Document]:
        statement = f"{_SCAN} {match_live('n', 'Document')} RETURN {rows.project_document('n')} ORDER BY n.id"
        return (rows.to_document(row) for (row,) in self.stream_rows(statement, {}))

    def stream_edges(self, *types: EdgeType, between: tuple[Kind, ...] = ()) -> Iterator[NamedEdge]:
        labels = rows.join_labels(*between) if between else ALL_LABELS
        statement = f"""{_SCAN} {match_live("n", labels)}
        MATCH (n)-[r:{"|".join(types) or ALL_EDGE_TYPES}]->(m) WHERE {match_live("m", labels)}
        RETURN {project_edge("n.id", "m.id")}, n.name, m.name ORDER BY n.id, type(r), m.id, r.role, r.score"""
        for row, source_name, target_name in self.stream_rows(statement, {}):
            yield NamedEdge(to_edge(row), str(source_name or ""), str(target_name or ""))

    def stream_nodes_with_neighbors(
        self, traversal: Traversal[Node], max_neighbors: int, *kinds: Kind
    ) -> Iterator[tuple[Node, list[Node]]]:
        nodes = self.stream_nodes(*kinds)
        while batch := list(islice(nodes, _BATCH_SIZE)):
            pages = traversal.fetch_pages(self._fetch_rows, [node.id for node in batch], Page(max_neighbors))
            yield from zip(batch, pages, strict=True)

    def _fetch_rows(self, statement: str, parameters: Mapping[str, Any]) -> list[Row]:
        return list(self.stream_rows(statement, parameters))
