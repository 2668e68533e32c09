"""Resolution of the node names in a correction to node ids."""

from dataclasses import replace

from attento.cypher.connection import Graph
from attento.nlp.normalization import to_name_key
from attento.ontology.corrections.records import Action, Correction, InvalidCorrectionError, Status

_MAX_LISTED_MATCHES = 5
_NODES_BY_KEY = """
CALL db.index.fulltext.queryNodes('attento_keys', $phrase) YIELD node
RETURN node.id AS id, node.name AS name, node.keys[0] = $key AS is_name ORDER BY node.weight DESC, id
"""


def resolve_node_names(graph: Graph, correction: Correction) -> Correction:
    """Return a pending `correction` with ids instead of names, or rejected if a name is ambiguous."""
    if correction.status is not Status.PENDING or correction.action == Action.UNDO:
        return correction
    try:
        subject, target = (end and _resolve_id(graph, end) for end in (correction.subject, correction.target))
    except InvalidCorrectionError as error:
        return replace(correction, status=Status.REFUSED, reason=str(error))
    return replace(correction, subject=subject, target=target)


def _resolve_id(graph: Graph, reference: str) -> str:
    """Return the id of the node whose id, else name, else alias is `reference`; if none, `reference`."""
    reference = reference.strip()
    key = to_name_key(reference)
    if not key or graph.read("MATCH (n:Attento {id: $id}) RETURN 1", id=reference):
        return reference
    phrase = key.replace("\\", "\\\\").replace('"', '\\"')
    nodes = graph.read(_NODES_BY_KEY, phrase=f'"{phrase}"', key=key)
    nodes = [node for node in nodes if node["is_name"]] or nodes
    if len(nodes) > 1:
        ids = ", ".join(f'{node["id"]} ("{node["name"]}")' for node in nodes[:_MAX_LISTED_MATCHES])
        reason = f'"{reference}" names {len(nodes)} nodes; give the id of one, such as {ids}'
        raise InvalidCorrectionError(reason)
    return str(nodes[0]["id"]) if nodes else reference
