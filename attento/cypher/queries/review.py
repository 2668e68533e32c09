"""The review queue: low-confidence, high-traffic nodes and edges, and the changes of the last build."""

import json
from dataclasses import dataclass

from attento.cypher.queries import rows
from attento.cypher.queries.links import Link, project_link, to_link
from attento.cypher.queries.paging import PAGE_CLAUSE, Page
from attento.cypher.queries.rows import ALL_LABELS, ATTENTION_LABELS, Runner, match_live, order_by_weight
from attento.cypher.queries.traversals import Traversal
from attento.cypher.schema import BUILD_NODE, CHANGE_PROPERTIES
from attento.ontology.records import EdgeType, Kind, Node

APPROVED = Traversal("WITH n WHERE n.approved = true", "[true]", bool)

_MAX_DISPLAYED_NEIGHBORS = 40
# Neo4j Browser decodes its whole URL before it splits it.
_URL_ESCAPES = {ord(character): f"\\u{ord(character):04x}" for character in "%&#+"}
_IS_MINED = "r.attento IS NOT NULL AND r.score IS :: FLOAT | INTEGER"
# Without the square root, a few high-traffic nodes would fill the queue with high-confidence edges.
_TRAFFIC = "sqrt(1 + abs(coalesce(toFloatOrNull({}.weight), 0)))"


@dataclass(frozen=True, slots=True)
class LastBuild:
    number: int
    finished: str
    new: int
    changed: int
    retired: int
    documents_new: int
    documents_changed: int
    documents_retired: int
    edges_new: int
    edges_changed: int
    edges_retired: int


def list_low_confidence_edges(run: Runner, type_: EdgeType, page: Page) -> list[Link]:
    """Return unapproved mined edges, by `1 - score` times the lower traffic of their endpoints."""
    statement = f"""MATCH (a)-[r:{type_}]->(b) WHERE {_IS_MINED} AND r.score < 1 AND r.approved IS NULL
      AND {match_live("a", ALL_LABELS)} AND {match_live("b", ATTENTION_LABELS)}
    WITH a, r, b, {_TRAFFIC.format("a")} AS a_traffic, {_TRAFFIC.format("b")} AS b_traffic
    ORDER BY (1 - r.score) * CASE WHEN a_traffic < b_traffic THEN a_traffic ELSE b_traffic END DESC,
      a.id, b.id, r.role {PAGE_CLAUSE} RETURN {project_link("a", "b")}"""
    return [to_link(row) for (row,) in run(statement, page.parameters)]


def list_low_confidence_nodes(run: Runner, kind: Kind, page: Page) -> list[Node]:
    """A node has no score, so its confidence is the mean score of its mined isA and INVOLVES edges."""
    statement = f"""MATCH (n:Attento {{kind: $kind}}) WHERE n.weight IS NOT NULL AND n.retired IS NULL
      AND n.approved IS NULL CALL (n) {{
      MATCH (n)-[r:IS_A|INVOLVES]-() WHERE {_IS_MINED} RETURN coalesce(avg(r.score), 0) AS confidence }}
    WITH n, confidence ORDER BY (1 - confidence) * {_TRAFFIC.format("n")} DESC, {order_by_weight("n")}
    {PAGE_CLAUSE} RETURN {rows.project_node("n")}"""
    return rows.fetch_nodes(run, statement, kind=kind.value, **page.parameters)


def get_last_build(run: Runner) -> LastBuild:
    ((build, finished),) = run(f"MATCH {BUILD_NODE} RETURN properties(build), toString(build.finished)", {})
    return LastBuild(
        finished=finished, **{name: build.get(name, 0) for name in ("number", *CHANGE_PROPERTIES)}
    )


def list_added_nodes(run: Runner, build: int, page: Page) -> list[Node]:
    """Return nodes by descending weight. Each kind is scanned in index order, only as far as `page` needs."""
    statement = f"""UNWIND $kinds AS kind CALL (kind) {{
      MATCH (n:Attento {{kind: kind}}) WHERE n.weight IS NOT NULL AND n.retired IS NULL AND n.added = $build
      RETURN n ORDER BY n.kind DESC, n.weight DESC, n.id LIMIT $offset + $first }}
    WITH n ORDER BY {order_by_weight("n")} {PAGE_CLAUSE} RETURN {rows.project_node("n")}"""
    kinds = [kind.value for kind in rows.ATTENTION_KINDS]
    return rows.fetch_nodes(run, statement, kinds=kinds, build=build, **page.parameters)


def build_neighborhood_query(node_id: str) -> str:
    """Inline `node_id`, since a Neo4j Browser link has no parameters. Cypher accepts JSON escapes."""
    literal = json.dumps(node_id, ensure_ascii=False).translate(_URL_ESCAPES)
    return (
        f"MATCH (n:Attento {{id: {literal}}})\n"
        "OPTIONAL MATCH (n)-[edge:IS_A|INVOLVES|CORRELATES]-(other) WHERE other.retired IS NULL\n"
        "RETURN n, edge, other\n"
        f"ORDER BY startNode(edge) = n DESC, edge.score DESC LIMIT {_MAX_DISPLAYED_NEIGHBORS}"
    )
