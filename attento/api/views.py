"""The records that the Python API returns, with methods that traverse their edges."""

from dataclasses import dataclass, field, fields
from typing import Any, Self

from attento.cypher.queries import traversals
from attento.cypher.queries.links import Link, build_links_traversal
from attento.cypher.queries.paging import DEFAULT_FIRST, Page
from attento.cypher.queries.reader import Reader
from attento.ontology import records
from attento.ontology.records import EdgeType, Kind


class _View:
    """Each traversal method queries Neo4j when it is called, and returns the highest ranked results first."""

    id: str
    reader: Reader

    @classmethod
    def from_record(cls, record: records.Node | records.Document, reader: Reader) -> Self:
        values = {column.name: getattr(record, column.name) for column in fields(record)}
        return cls(**values | {"reader": reader})

    def edges(
        self, type: EdgeType | str | None = None, first: int = DEFAULT_FIRST, offset: int = 0
    ) -> list[Link]:
        traversal = build_links_traversal(EdgeType(type) if type else None)
        return self.reader.traverse_edges([self.id], traversal, Page(first, offset))[0]

    def _list_neighbors(self, traversal: traversals.Traversal[Any], first: int, offset: int) -> list[Any]:
        return [
            (Attention if isinstance(record, records.Node) else Document).from_record(record, self.reader)
            for record in self.reader.traverse_edges([self.id], traversal, Page(first, offset))[0]
        ]


@dataclass(frozen=True)
class Attention(records.Node, _View):
    """A node of any `kind`. A method that does not apply to its `kind` returns an empty list."""

    reader: Reader = field(kw_only=True, repr=False, compare=False)

    def parents(self, first: int = DEFAULT_FIRST, offset: int = 0) -> list["Attention"]:
        return self._list_neighbors(traversals.PARENTS, first, offset)

    def children(self, first: int = DEFAULT_FIRST, offset: int = 0) -> list["Attention"]:
        return self._list_neighbors(traversals.CHILDREN, first, offset)

    def ancestors(self, first: int = DEFAULT_FIRST, offset: int = 0) -> list["Attention"]:
        return self._list_neighbors(traversals.ANCESTORS, first, offset)

    def entities(self, first: int = DEFAULT_FIRST, offset: int = 0) -> list["Attention"]:
        traversal = traversals.PARTICIPANTS if self._is_event_or_topic else traversals.MEMBERS
        return self._list_neighbors(traversal, first, offset)

    def concepts(self, first: int = DEFAULT_FIRST, offset: int = 0) -> list["Attention"]:
        if self.kind is Kind.CATEGORY:
            return self._list_neighbors(traversals.NARROWER_CONCEPTS, first, offset)
        traversal = traversals.INVOLVED_CONCEPTS if self._is_event_or_topic else traversals.CONCEPTS
        return self._list_neighbors(traversal, first, offset)

    def correlated(self, first: int = DEFAULT_FIRST, offset: int = 0) -> list["Attention"]:
        return self._list_neighbors(traversals.CORRELATED, first, offset)

    def clustered(self, first: int = DEFAULT_FIRST, offset: int = 0) -> list["Attention"]:
        return self._list_neighbors(traversals.CLUSTER, first, offset)

    def events(self, first: int = DEFAULT_FIRST, offset: int = 0) -> list["Attention"]:
        traversal = traversals.TOPIC_EVENTS if self._is_event_or_topic else traversals.INVOLVING_EVENTS
        return self._list_neighbors(traversal, first, offset)

    def topics(self, first: int = DEFAULT_FIRST, offset: int = 0) -> list["Attention"]:
        traversal = traversals.TOPICS if self._is_event_or_topic else traversals.INVOLVING_TOPICS
        return self._list_neighbors(traversal, first, offset)

    def triggers(self, first: int = DEFAULT_FIRST, offset: int = 0) -> list["Attention"]:
        return self._list_neighbors(traversals.TRIGGERS, first, offset)

    def locations(self, first: int = DEFAULT_FIRST, offset: int = 0) -> list["Attention"]:
        return self._list_neighbors(traversals.LOCATIONS, first, offset)

    def documents(self, first: int = DEFAULT_FIRST, offset: int = 0) -> list["Document"]:
        return self._list_neighbors(traversals.SELF_DOCUMENTS, first, offset)

    def mentions(self, first: int = DEFAULT_FIRST, offset: int = 0) -> list["Document"]:
        return self._list_neighbors(traversals.MENTIONS, first, offset)

    @property
    def _is_event_or_topic(self) -> bool:
        return self.kind in (Kind.EVENT, Kind.TOPIC)


@dataclass(frozen=True)
class Document(records.Document, _View):
    """A stored document. Only `Attento.document` loads its `text`."""

    reader: Reader = field(kw_only=True, repr=False, compare=False)

    def categories(self, first: int = DEFAULT_FIRST, offset: int = 0) -> list[Attention]:
        return self._list_neighbors(traversals.TAGGED_CATEGORIES, first, offset)

    def concepts(self, first: int = DEFAULT_FIRST, offset: int = 0) -> list[Attention]:
        return self._list_neighbors(traversals.TAGGED_CONCEPTS, first, offset)

    def entities(self, first: int = DEFAULT_FIRST, offset: int = 0) -> list[Attention]:
        return self._list_neighbors(traversals.TAGGED_ENTITIES, first, offset)

    def events(self, first: int = DEFAULT_FIRST, offset: int = 0) -> list[Attention]:
        return self._list_neighbors(traversals.TAGGED_EVENTS, first, offset)

    def topics(self, first: int = DEFAULT_FIRST, offset: int = 0) -> list[Attention]:
        return self._list_neighbors(traversals.TAGGED_TOPICS, first, offset)
