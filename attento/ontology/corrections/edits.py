"""The effect of each correction action. Each raises `InvalidCorrectionError` before it modifies the graph."""

from collections.abc import Iterable
from dataclasses import replace

from attento.nlp.normalization import to_name_key
from attento.ontology.corrections.editable_graph import EditableGraph
from attento.ontology.corrections.records import InvalidCorrectionError
from attento.ontology.keys import get_edge_key
from attento.ontology.records import Edge, EdgeType, Evidence, Kind, Node, Role
from attento.ontology.validation import orient_edge

_PARENT_KINDS = {Kind.CATEGORY, Kind.CONCEPT, Kind.EVENT, Kind.TOPIC}
_ATTENTION_KINDS = _PARENT_KINDS | {Kind.ENTITY}

# Per edge type: the source kinds (None for a document), the target kinds, and the roles, default first.
_EDGE_CONSTRAINTS: dict[EdgeType, tuple[Iterable[Kind | None], Iterable[Kind], list[Role | None]]] = {
    EdgeType.IS_A: (_ATTENTION_KINDS, _PARENT_KINDS, [None]),
    EdgeType.CORRELATES: ({Kind.ENTITY}, {Kind.ENTITY}, [None]),
    EdgeType.TAGGED: ({None}, _ATTENTION_KINDS, [Role.MENTION, Role.SELF]),
    EdgeType.INVOLVES: (
        {Kind.EVENT, Kind.TOPIC},
        {Kind.ENTITY, Kind.CONCEPT, Kind.TRIGGER},
        [Role.ENTITY, Role.LOCATION, Role.TRIGGER],
    ),
}


def rename_node(graph: EditableGraph, node: Node, name: str, *, force: bool) -> None:
    """The previous name becomes a spelling variant, since titles and queries still use it."""
    if not force and node.kind not in (Kind.ENTITY, Kind.EVENT):
        for other in graph.find_by_key(key := to_name_key(name)):
            if other.id != node.id and other.kind is node.kind and to_name_key(other.name) == key:
                raise InvalidCorrectionError(
                    f'{other.id} is already called "{other.name}"; merge the two instead'
                )
    graph.put_node(_replace_names(node, name, (node.name, *node.aliases), (node.name, *node.spellings)))


def merge_nodes(graph: EditableGraph, node: Node, into: Node, *, force: bool) -> None:
    if node.id == into.id:
        raise InvalidCorrectionError("the two are one node already")
    if node.kind is not into.kind:
        raise InvalidCorrectionError(
            f"their kinds differ ({node.kind.label} and {into.kind.label}); reject one instead"
        )
    graph.ensure_no_path(node.id, into.id, force=force, include_direct=False)
    graph.ensure_no_path(into.id, node.id, force=force, include_direct=False)
    graph.move_edges(node.id, into.id)
    graph.remove_node(node.id)
    graph.merge_targets[node.id] = into.id
    merged = replace(
        into,
        weight=round(into.weight + node.weight, 6),
        first_seen=min(filter(None, (into.first_seen, node.first_seen)), default=None),
        last_seen=max(filter(None, (into.last_seen, node.last_seen)), default=None),
    )
    aliases = (*into.aliases, node.name, *node.aliases)
    graph.put_node(_replace_names(merged, into.name, aliases, into.spellings))


def block_phrase(graph: EditableGraph, phrase: str) -> None:
    key = to_name_key(phrase)
    for node in graph.find_by_key(key):
        if to_name_key(node.name) == key:
            graph.remove_node(node.id)
        else:
            drop_alias(graph, node, phrase)


def drop_alias(graph: EditableGraph, node: Node, alias: str) -> None:
    """Remove `alias` from `node` and from the evidence of its edges."""
    key = to_name_key(alias)
    aliases = [other for other in node.aliases if to_name_key(other) != key]
    graph.put_node(_replace_names(node, node.name, aliases, node.spellings))
    for edge in graph.list_incident_edges(node.id):
        method, _, examples = edge.evidence.partition(": ")
        retained = tuple(text for text in examples.split(" | ") if text and to_name_key(text) != key)
        graph.put_edge(replace(edge, evidence=str(Evidence(method, retained))))


def add_edge(graph: EditableGraph, edge: Edge, *, force: bool) -> None:
    """An existing edge is approved unchanged."""
    source = graph.nodes.get(edge.source)
    target = graph.nodes[edge.target]
    sources, targets, roles = _EDGE_CONSTRAINTS[edge.type]
    if (source.kind if source else None) not in sources or target.kind not in targets:
        start = source.kind.label if source else "Document"
        raise InvalidCorrectionError(f"{edge.type} does not lead from {start} to {target.kind.label}")
    if edge.source == edge.target:
        raise InvalidCorrectionError("an edge needs two different nodes, and isA may never form a cycle")
    if edge.role and edge.role not in roles:
        raise InvalidCorrectionError(f"{edge.type} has no role {edge.role}")
    if edge.type is EdgeType.IS_A:
        graph.ensure_no_path(edge.target, edge.source, force=force)
    role = edge.role or (Role.TRIGGER if target.kind is Kind.TRIGGER else roles[0])
    for added in find_matching_edges(graph, edge) or [orient_edge(replace(edge, role=role))]:
        graph.put_edge(added)
        graph.approved.add(get_edge_key(added))


def remove_edge(graph: EditableGraph, edge: Edge) -> None:
    """Removing an isA edge also removes the tags that were inherited through it."""
    graph.remove_edge(edge)
    if edge.type is not EdgeType.IS_A:
        return
    inherited_evidence = f"parent of: {graph.nodes[edge.source].name}"
    for tagged in graph.list_incident_edges(edge.source):
        key = (tagged.source, EdgeType.TAGGED, edge.target, Role.MENTION)
        tag = graph.edges.get(key) if key not in graph.approved else None
        if tag and (tagged.role is Role.SELF or tag.evidence == inherited_evidence):
            graph.remove_edge(tag)


def find_matching_edges(graph: EditableGraph, edge: Edge) -> list[Edge]:
    """Return the edges with the endpoints and type of `edge`, and with its role if it has one."""
    edge = orient_edge(edge)
    roles = [edge.role] if edge.role else [None, *Role]
    keys = ((edge.source, edge.type, edge.target, role) for role in roles)
    return [graph.edges[key] for key in keys if key in graph.edges]


def _replace_names(node: Node, name: str, aliases: Iterable[str], spellings: Iterable[str]) -> Node:
    retained = dict.fromkeys(alias for alias in aliases if alias != name)
    spellings = tuple(spelling for spelling in spellings if spelling in retained)
    return replace(node, name=name, aliases=tuple(retained), spellings=spellings)
