"""Traversals from a node to related nodes, ordered by score and then weight."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from attento.cypher.queries import rows
from attento.cypher.queries.paging import PAGE_CLAUSE, Page
from attento.cypher.queries.rows import ATTENTION_LABELS, Row, Runner, match_live, order_by_weight
from attento.ontology.records import Document, Node

T = TypeVar("T")

MAX_ANCESTOR_DEPTH = 32  # In isA edges.
MINED_SCORE = "CASE WHEN r.attento IS NOT NULL THEN r.score END"
# A manual edge has no score, and outranks every mined one.
RANKING_SCORE = f"coalesce({MINED_SCORE}, 1e300)"


@dataclass(frozen=True, eq=False)
class Traversal(Generic[T]):
    """`clauses` start from `n` and order their matches; `parse_row` converts the `projection` of each."""

    clauses: str
    projection: str
    parse_row: Callable[[Row], T]

    def fetch_pages(self, run: Runner, ids: Sequence[str], page: Page) -> list[list[T]]:
        statement = f"""UNWIND $ids AS id MATCH (n:Attento {{id: id}})
        CALL (n) {{ {self.clauses} {PAGE_CLAUSE} RETURN collect({self.projection}) AS rows }}
        RETURN collect([id, rows])"""
        rows_by_id = dict(run(statement, {"ids": list(ids), **page.parameters})[0][0])
        return [[self.parse_row(row) for row in rows_by_id.get(id_, ())] for id_ in ids]


def _match_neighbors(pattern: str, labels: str, predicate: str) -> str:
    return f"""MATCH (n){pattern}(m) WHERE {match_live("m", labels)} AND m <> n AND {predicate}
    WITH m, max({RANKING_SCORE}) AS score ORDER BY score DESC, {order_by_weight("m")}"""


def _select_nodes(clauses: str) -> Traversal[Node]:
    return Traversal(clauses, rows.project_node("m"), rows.to_node)


def _select_neighbors(pattern: str, labels: str, predicate: str = "true") -> Traversal[Node]:
    return _select_nodes(_match_neighbors(pattern, labels, predicate))


def _select_documents(predicate: str) -> Traversal[Document]:
    clauses = _match_neighbors("<-[r:TAGGED]-", "Document", predicate)
    return Traversal(clauses, rows.project_document("m"), rows.to_document)


PARENTS = _select_neighbors("-[r:IS_A]->", ATTENTION_LABELS)
CHILDREN = _select_neighbors("<-[r:IS_A]-", ATTENTION_LABELS)
ANCESTORS = _select_nodes(
    f"MATCH path = (n)-[:IS_A*1..{MAX_ANCESTOR_DEPTH}]->(m)"
    f" WHERE all(step IN nodes(path) WHERE {match_live('step', ATTENTION_LABELS)})"
    " WITH n, m, min(length(path)) AS depth WHERE m <> n"
    " OPTIONAL MATCH (n)-[r:IS_A]->(m)"
    f" WITH m, depth, max({RANKING_SCORE}) AS score ORDER BY depth, score DESC, {order_by_weight('m')}"
)
SELF_DOCUMENTS = _select_documents("r.role = 'self'")
MENTIONS = _select_documents("coalesce(r.role, 'mention') <> 'self'")

MEMBERS = _select_neighbors("<-[r:IS_A]-", "Entity")
NARROWER_CONCEPTS = _select_neighbors("<-[r:IS_A]-", "Concept")
CONCEPTS = _select_neighbors("-[r:IS_A]->", "Concept")
CORRELATED = _select_neighbors("-[r:CORRELATES]-", "Entity")
CLUSTER = _select_nodes(
    f"MATCH (m:Attento {{cluster: n.cluster}}) WHERE {match_live('m', 'Entity')} AND m <> n"
    f" WITH m ORDER BY {order_by_weight('m')}"
)
INVOLVING_EVENTS = _select_neighbors("<-[r:INVOLVES]-", "Event")
INVOLVING_TOPICS = _select_neighbors("<-[r:INVOLVES]-", "Topic")

TRIGGERS = _select_neighbors("-[r:INVOLVES]->", "Trigger")
PARTICIPANTS = _select_neighbors("-[r:INVOLVES]->", "Entity", "coalesce(r.role, 'entity') <> 'location'")
LOCATIONS = _select_neighbors("-[r:INVOLVES]->", "Entity", "r.role = 'location'")
INVOLVED_CONCEPTS = _select_neighbors("-[r:INVOLVES]->", "Concept")
TOPICS = _select_neighbors("-[r:IS_A]->", "Topic")
TOPIC_EVENTS = _select_neighbors("<-[r:IS_A]-", "Event")


def _select_tags(label: str) -> Traversal[Node]:
    """Tags with role `self` come before mentions."""
    return _select_nodes(
        f"MATCH (n)-[r:TAGGED]->(m) WHERE {match_live('m', label)}"
        f" WITH m, max(coalesce(r.role = 'self', false)) AS is_self, max({RANKING_SCORE}) AS score"
        f" ORDER BY is_self DESC, score DESC, {order_by_weight('m')}"
    )


TAGGED_CATEGORIES = _select_tags("Category")
TAGGED_CONCEPTS = _select_tags("Concept")
TAGGED_ENTITIES = _select_tags("Entity")
TAGGED_EVENTS = _select_tags("Event")
TAGGED_TOPICS = _select_tags("Topic")
SELF_ENTITIES = _select_neighbors("-[r:TAGGED]->", "Entity", "r.role = 'self'")
