"""The keys of nodes and edges, and the metadata that is published with them."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field

from attento.nlp.normalization import to_name_key
from attento.ontology.records import Edge, EdgeType, Node, Role

EdgeKey = tuple[str, EdgeType, str, Role | None]


def get_edge_key(edge: Edge) -> EdgeKey:
    return edge.source, edge.type, edge.target, edge.role


def list_name_keys(node: Node) -> list[str]:
    """Return the key of the name, followed by those of the aliases."""
    name_key = to_name_key(node.name)
    return list(dict.fromkeys([name_key, *map(to_name_key, node.aliases)])) if node.aliases else [name_key]


@dataclass(frozen=True, slots=True)
class PublishMetadata:
    redirects: Mapping[str, str] = field(default_factory=dict)  # From a retired id to a live id.
    approved: Set[str | EdgeKey] = frozenset()


@dataclass(frozen=True, slots=True)
class Scope:
    """A subgraph: `nodes` with all their edges, and the outgoing isA edges of `ancestors`."""

    nodes: Set[str]
    ancestors: Set[str]
