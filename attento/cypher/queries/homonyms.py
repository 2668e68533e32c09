"""The concepts and entities that share a name, and their links to given documents."""

from collections.abc import Sequence
from typing import NamedTuple

from attento.cypher.queries import lucene, rows
from attento.cypher.queries.rows import Runner, match_live, order_by_weight
from attento.ontology.records import Node

_MAX_HOMONYMS = 20
_HOMONYMS = f"""
OPTIONAL MATCH (d:Attento) WHERE d.id IN $documents WITH collect(d) AS documents
UNWIND $lookups AS lookup CALL (lookup) {{
  CALL db.index.fulltext.queryNodes('attento_keys', lookup[1]) YIELD node AS n
  WHERE {match_live("n", "(Concept|Entity)")}
  RETURN n ORDER BY {order_by_weight("n")} LIMIT {_MAX_HOMONYMS} }}
RETURN lookup[0], {rows.project_node("n")},
  [d IN documents WHERE EXISTS {{ (d)-[:TAGGED]->()-[:IS_A*0..2]->(m) WHERE m = n }} | d.id]"""


class Homonym(NamedTuple):
    key: str
    node: Node
    documents: list[str]  # The given documents that are tagged with `node` or with a descendant.


def find_homonyms(run: Runner, keys: Sequence[str], document_ids: Sequence[str]) -> list[Homonym]:
    lookups = [[key, lucene.escape_term(key)] for key in dict.fromkeys(keys) if key]
    matches = run(_HOMONYMS, {"lookups": lookups, "documents": list(document_ids)})
    return [Homonym(key, rows.to_node(row), tagged_ids) for key, row, tagged_ids in matches]
