"""Lookup of nodes by name or alias."""

from collections.abc import Sequence

from attento.cypher.queries import lucene, rows
from attento.cypher.queries.misspelling import count_typos
from attento.cypher.queries.rows import Runner, order_by_weight
from attento.nlp.normalization import to_name_key
from attento.ontology.records import Kind, Node

MAX_NAME_LENGTH = 1000
MAX_FUZZY_NAME_LENGTH = 100

_HITS = """UNWIND $lookups AS lookup CALL (lookup) {
CALL db.index.fulltext.queryNodes('attento_keys', lookup[1]) YIELD node AS n
WHERE n.kind = $kind AND n.retired IS NULL"""
# A match on a name outranks a match on an alias.
_EXACT = f"""{_HITS} WITH n ORDER BY n.keys[0] = lookup[0] DESC, {order_by_weight("n")} LIMIT 1
RETURN {rows.project_node("n")} AS row }} RETURN collect([lookup[0], row])"""
_FUZZY = f"""{_HITS} WITH n ORDER BY {order_by_weight("n")} LIMIT 100
RETURN collect([n.keys, {rows.project_node("n")}]) AS candidates }} RETURN lookup[0], candidates"""


def find_by_name(run: Runner, kind: Kind, names: Sequence[str], *, exact: bool) -> list[Node | None]:
    """Return the highest-weight node for each name or, unless `exact`, its unique spelling correction."""
    keys = [to_name_key(name) if len(name) <= MAX_NAME_LENGTH else "" for name in names]
    nodes: dict[str, Node | None] = {}
    if lookups := [[key, lucene.escape_term(key)] for key in dict.fromkeys(keys) if key]:
        hits = run(_EXACT, {"lookups": lookups, "kind": kind.value})[0][0]
        nodes = {key: rows.to_node(row) for key, row in hits}
    unmatched_keys = [key for key, _ in lookups if key not in nodes and len(key) <= MAX_FUZZY_NAME_LENGTH]
    if unmatched_keys and not exact:
        lookups = [[key, lucene.format_fuzzy_term(key, 2)] for key in unmatched_keys]
        for key, hits in run(_FUZZY, {"lookups": lookups, "kind": kind.value}):
            nodes[key] = _select_nearest(key, [(node_keys, rows.to_node(row)) for node_keys, row in hits])
    return [nodes.get(key) for key in keys]


def _select_nearest(key: str, candidates: list[tuple[list[str], Node]]) -> Node | None:
    """Return the first of the nearest `candidates`, names before aliases, or None if their names differ."""
    nodes_by_rank: dict[tuple[int, bool], list[Node]] = {}
    for node_keys, node in candidates:
        # "Aliens" is not "Alien", but "drill" is "drills".
        plurals = node.kind in (Kind.CONCEPT, Kind.CATEGORY)
        for node_key in node_keys:
            if (distance := count_typos(key, node_key, plurals=plurals)) is not None:
                nodes_by_rank.setdefault((distance, node_key != node_keys[0]), []).append(node)
    nearest = nodes_by_rank[min(nodes_by_rank)] if nodes_by_rank else []
    return nearest[0] if len({to_name_key(node.name) for node in nearest}) == 1 else None
