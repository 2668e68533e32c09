"""The reads behind the Python API and the server."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from attento.cypher.queries import names, rows, search
from attento.cypher.queries.paging import PAGE_CLAUSE, Page
from attento.cypher.queries.rows import ALL_LABELS, ATTENTION_KINDS, NODE_LABELS, Runner, match_live
from attento.cypher.queries.traversals import Traversal
from attento.ontology.records import Document, EdgeType, Kind, Node

T = TypeVar("T")

_NODES_BY_ID = f"""UNWIND $ids AS id MATCH (requested:Attento {{id: id}})
MATCH (n:Attento {{id: coalesce(requested.successor, id)}})
WHERE {match_live("n", NODE_LABELS)} RETURN collect([id, {rows.project_node("n")}])"""
_DOCUMENTS_BY_ID = f"""UNWIND $ids AS id MATCH (d:Attento {{id: id}}) WHERE {match_live("d", "Document")}
RETURN collect([id, {rows.project_document("d")}, CASE WHEN $texts THEN d.text END])"""
_NODES_BY_KIND = f"""MATCH (n:Attento {{kind: $kind}}) WHERE n.weight IS NOT NULL AND n.retired IS NULL
WITH n ORDER BY n.kind DESC, n.weight DESC, n.id {PAGE_CLAUSE} RETURN {rows.project_node("n")}"""
_TRENDING_NODES = f"""MATCH (n:Attento) WHERE n.trend > 0 AND n.kind IN $kinds AND n.retired IS NULL
WITH n ORDER BY n.trend DESC, n.id {PAGE_CLAUSE} RETURN {rows.project_node("n")}"""
_NODE_COUNTS = """UNWIND $kinds AS kind
RETURN kind, COUNT { (n:Attento {kind: kind}) WHERE n.weight IS NOT NULL AND n.retired IS NULL }"""
_DOCUMENT_COUNT = f"MATCH (d) WHERE {match_live('d', 'Document')} RETURN 'DOCUMENT', count(d)"
_EDGE_COUNTS = f"""MATCH (n)-[r:{"|".join(EdgeType)}]->(m)
WHERE {match_live("n", ALL_LABELS)} AND {match_live("m", ALL_LABELS)} RETURN type(r), count(*)"""


@dataclass(frozen=True, slots=True)
class Counts:
    categories: int
    concepts: int
    entities: int
    events: int
    topics: int
    documents: int
    is_a: int
    involves: int
    correlates: int
    tagged: int


@dataclass(frozen=True)
class Reader:
    """Thread-safe. A method that takes many keys returns one result per key, in the same order."""

    run_statement: Runner

    def find_by_name(self, texts: Sequence[str], kind: Kind, exact: bool = False) -> list[Node | None]:
        return names.find_by_name(self.run_statement, kind, texts, exact=exact)

    def get_nodes(self, ids: Sequence[str]) -> list[Node | None]:
        """A retired id resolves to its redirect target."""
        nodes = {
            id_: rows.to_node(row) for id_, row in self.run_statement(_NODES_BY_ID, {"ids": list(ids)})[0][0]
        }
        return [nodes.get(id_) for id_ in ids]

    def get_documents(self, ids: Sequence[str], texts: bool = False) -> list[Document | None]:
        hits = self.run_statement(_DOCUMENTS_BY_ID, {"ids": list(ids), "texts": texts})[0][0]
        documents = {id_: rows.to_document(row, text) for id_, row, text in hits}
        return [documents.get(id_) for id_ in ids]

    def traverse_edges(self, ids: Sequence[str], traversal: Traversal[T], page: Page) -> list[list[T]]:
        return traversal.fetch_pages(self.run_statement, ids, page)

    def list_nodes(self, kind: Kind, page: Page) -> list[Node]:
        return rows.fetch_nodes(self.run_statement, _NODES_BY_KIND, kind=kind.value, **page.parameters)

    def search_nodes(self, text: str, kinds: Sequence[Kind] | None, page: Page) -> list[Node]:
        return search.search_nodes(self.run_statement, text, kinds or ATTENTION_KINDS, page)

    def list_trending(self, kinds: Sequence[Kind] | None, page: Page) -> list[Node]:
        kind_values = [kind.value for kind in kinds or ATTENTION_KINDS]
        return rows.fetch_nodes(self.run_statement, _TRENDING_NODES, kinds=kind_values, **page.parameters)

    def get_counts(self) -> Counts:
        kinds = [kind.value for kind in ATTENTION_KINDS]
        counts: dict[str, int] = {}
        for statement in (_NODE_COUNTS, _DOCUMENT_COUNT, _EDGE_COUNTS):
            counts |= {row[0]: row[1] for row in self.run_statement(statement, {"kinds": kinds})}
        return Counts(*(counts.get(name, 0) for name in [*kinds, "DOCUMENT", *EdgeType]))
