"""The immutable tables that the mining stages take and return."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from attento.ontology.records import Ontology


@dataclass(frozen=True, slots=True)
class OntologyTables(Ontology):
    """An ontology with the corpus rows that support each node. Those rows are never published."""

    queries_by_node: Mapping[str, Sequence[int]] = field(default_factory=dict)
    """The query ids of each node, which determine its `first_seen`, `last_seen` and `trend`."""
    documents_by_node: Mapping[str, Mapping[int, int]] = field(default_factory=dict)
    """The weight of each document about a node, which determines the categories of the node."""

    def __add__(self, other: "OntologyTables") -> "OntologyTables":
        return OntologyTables(
            [*self.nodes, *other.nodes],
            [*self.edges, *other.edges],
            [*self.documents, *other.documents],
            {**self.queries_by_node, **other.queries_by_node},
            {**self.documents_by_node, **other.documents_by_node},
        )
