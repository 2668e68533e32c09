"""The reads that tagging and recommendation need."""

from collections.abc import Sequence

from attento.cypher.queries import rows
from attento.cypher.queries.rows import ATTENTION_LABELS, Runner, match_live
from attento.cypher.queries.traversals import MINED_SCORE
from attento.ontology.records import Node

StoredTag = tuple[str, float | None, str | None, bool]
"""The node id, the score and evidence of a mined edge, and whether its role is `self`."""

_CORRECTED_NODES = f"""MATCH (c:Attento:Correction) UNWIND c.nodes AS id MATCH (n:Attento {{id: id}})
WHERE {match_live("n", ATTENTION_LABELS)} WITH DISTINCT n ORDER BY n.id RETURN {rows.project_node("n")}"""
_CORRECTED_PAIRS = """MATCH (c:Attento:Correction {status: 'applied'}) WHERE c.target IS NOT NULL
RETURN collect([toStringOrNull(c.subject), toStringOrNull(c.target)])"""
_TAGS = f"""UNWIND $ids AS id MATCH (d:Attento {{id: id}}) WHERE {match_live("d", "Document")}
RETURN collect([id, [(d)-[r:TAGGED]->(n) WHERE {match_live("n", ATTENTION_LABELS)}
  | [n.id, {MINED_SCORE}, toStringOrNull(r.evidence), coalesce(r.role = 'self', false)]]])"""
_PARENT_IDS = f"""UNWIND $ids AS id MATCH (n:Attento {{id: id}})
RETURN collect([id, [(n)-[:IS_A]->(m) WHERE {match_live("m", ATTENTION_LABELS)} AND m <> n | m.id]])"""
_TAGGED_DOCUMENTS = f"""UNWIND $ids AS id MATCH (n:Attento {{id: id}}) CALL (n) {{
  MATCH (d)-[:TAGGED]->()-[:IS_A*0..1]->(n) WHERE {match_live("d", "Document")} RETURN d LIMIT $limit }}
RETURN collect(DISTINCT d.id)"""


def list_corrected_nodes(run: Runner) -> list[Node]:
    """Return the nodes that a correction has modified, whose names may be missing from the indexes."""
    return [rows.to_node(row) for (row,) in run(_CORRECTED_NODES, {})]


def list_corrected_pairs(run: Runner) -> frozenset[tuple[str, str]]:
    """Return the endpoints of the edges that corrections refer to."""
    return frozenset((source, target) for source, target in run(_CORRECTED_PAIRS, {})[0][0])


def get_stored_tags(run: Runner, ids: Sequence[str]) -> dict[str, list[StoredTag]]:
    """Return the tags of each of `ids` that is a stored document."""
    return {
        id_: [(node, rows.to_number(score), evidence, is_self) for node, score, evidence, is_self in tags]
        for id_, tags in run(_TAGS, {"ids": list(ids)})[0][0]
    }


def get_parent_ids(run: Runner, ids: Sequence[str]) -> dict[str, list[str]]:
    return {id_: sorted(set(parents)) for id_, parents in run(_PARENT_IDS, {"ids": list(ids)})[0][0]}


def list_tagged_documents(run: Runner, ids: Sequence[str], max_per_node: int) -> list[str]:
    """Return the ids of documents that are tagged with one of `ids` or with a child."""
    return sorted(run(_TAGGED_DOCUMENTS, {"ids": list(ids), "limit": max_per_node})[0][0])
