"""The graph as flat records, for the formats that export all of it. The keys are the exported names."""

from collections.abc import Iterator
from typing import Any

from attento.cypher.queries.dump import GraphDump
from attento.ontology.records import Edge

Fields = dict[str, Any]


def generate_node_fields(graph: GraphDump) -> Iterator[Fields]:
    """Documents count as nodes, so that both endpoints of every edge are in the file."""
    for node in graph.stream_nodes():
        identity = {"id": node.id, "kind": node.kind.value, "name": node.name, "aliases": list(node.aliases)}
        activity = {"weight": node.weight, "firstSeen": node.first_seen, "lastSeen": node.last_seen}
        details = {"trend": node.trend, "time": node.time, "cluster": node.cluster}
        yield _drop_nulls({**identity, **activity, **details})
    for document in graph.stream_documents():
        identity = {"id": document.id, "kind": "DOCUMENT", "name": document.title, "aliases": []}
        details = {"weight": document.weight, "url": document.url, "published": document.published}
        yield _drop_nulls({**identity, **details})


def get_edge_fields(edge: Edge) -> Fields:
    identity = {"source": edge.source, "target": edge.target, "type": edge.type.value}
    return {**identity, "score": edge.score, "evidence": edge.evidence, **_drop_nulls({"role": edge.role})}


def _drop_nulls(fields: Fields) -> Fields:
    return {name: value for name, value in fields.items() if value is not None}
