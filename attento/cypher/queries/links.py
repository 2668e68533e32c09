"""Edges with their scores, their evidence and the records of both endpoints."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from attento.cypher.queries import rows
from attento.cypher.queries.rows import ALL_LABELS, Row, match_live, order_by_weight
from attento.cypher.queries.traversals import MINED_SCORE, RANKING_SCORE, Traversal
from attento.ontology.records import Document, Edge, EdgeType, Node, Role

ALL_EDGE_TYPES = "|".join(EdgeType)
_MANUAL_EVIDENCE = "curator"  # For an edge with no stored evidence.
_ROLES = {role.value: role for role in Role}


class Direction(StrEnum):
    OUT = "OUT"
    IN = "IN"


_ARROWS = {Direction.OUT: "-[r:{}]->", Direction.IN: "<-[r:{}]-", None: "-[r:{}]-"}


@dataclass(frozen=True, slots=True)
class Link:
    source: Node | Document
    type: EdgeType
    target: Node | Document
    score: float | None  # None for a manual edge.
    evidence: str
    role: Role | None
    approved: bool = False


def project_edge(source: str, target: str) -> str:
    """Project the edge `r`, with the expressions `source` and `target` as its endpoints."""
    return f"[{source}, type(r), {target}, {MINED_SCORE}, r.evidence, r.role]"


def to_edge(row: Row) -> Edge:
    return Edge(str(row[0]), EdgeType(row[1]), str(row[2]), *_parse_properties(row))


def _parse_properties(row: Row) -> tuple[float | None, str, Role | None]:
    score, evidence, role = row[3:6]
    return rows.to_number(score), str(evidence or _MANUAL_EVIDENCE), _ROLES.get(str(role))


def _project_endpoint(variable: str) -> str:
    document, node = rows.project_document(variable), rows.project_node(variable)
    return f"CASE WHEN {variable}:Document THEN [true, {document}] ELSE [false, {node}] END"


def _to_endpoint(row: Row) -> Node | Document:
    return rows.to_document(row[1]) if row[0] else rows.to_node(row[1])


def project_link(source: str, target: str) -> str:
    """Project the edge `r` with the full records of the variables `source` and `target`."""
    edge = project_edge(_project_endpoint(source), _project_endpoint(target))
    return f"{edge} + [coalesce(r.approved = true, false)]"


def to_link(row: Row) -> Link:
    return Link(_to_endpoint(row[0]), EdgeType(row[1]), _to_endpoint(row[2]), *_parse_properties(row), row[6])


def _match_incident_edges(type_: EdgeType | None, direction: Direction | None) -> str:
    # CORRELATES is stored once per pair, in either direction.
    arrow = _ARROWS[None if type_ is EdgeType.CORRELATES else direction].format(type_ or ALL_EDGE_TYPES)
    return f"MATCH (n){arrow}(m) WHERE {match_live('m', ALL_LABELS)} AND m <> n"


@cache
def build_links_traversal(
    type_: EdgeType | None = None, direction: Direction | None = None
) -> Traversal[Link]:
    """Traverse a node's edges, optionally of one type and direction; edges to documents come last."""
    clauses = f"""{_match_incident_edges(type_, direction)} WITH r, m, startNode(r) AS a, endNode(r) AS b
    ORDER BY m:Document, {RANKING_SCORE} DESC, {order_by_weight("m")}, type(r), r.role, a.id"""
    return Traversal(clauses, project_link("a", "b"), to_link)


@cache
def build_link_count_traversal(
    type_: EdgeType | None = None, direction: Direction | None = None
) -> Traversal[int]:
    clauses = f"{_match_incident_edges(type_, direction)} WITH count(r) AS edge_count"
    return Traversal(clauses, "[edge_count]", lambda row: int(row[0]))
