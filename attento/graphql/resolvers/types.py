"""The graph's types. Resolvers return ontology records, and a field without one reads their attribute."""

from __future__ import annotations

from collections.abc import Callable
from datetime import date
from typing import Any

import strawberry

from attento.api import queries
from attento.api.queries import DEFAULT_FIRST, Direction, Link, Page, traversals
from attento.graphql.context import Info
from attento.ontology import records
from attento.ontology.records import EdgeType, Kind

strawberry.enum(Kind)
strawberry.enum(EdgeType)
strawberry.enum(Direction, description="OUT starts at the node. Ignored for CORRELATES.")


def declare_field(type_: Any, description: str | None = None) -> Callable[[Callable[..., Any]], Any]:
    """Decorate a resolver that returns plain records as a field of the GraphQL type `type_`."""
    return lambda resolver: strawberry.field(resolver=resolver, graphql_type=type_, description=description)


def _declare_list(traversal: traversals.Traversal[Any], description: str) -> Any:
    """Declare a paginated field that runs `traversal` from its node. The annotation gives its type."""

    # Returns the batch's future, since a coroutine would cost one task per node.
    def resolve_page(root: Any, info: Info, first: int = DEFAULT_FIRST, offset: int = 0):  # type: ignore[no-untyped-def]
        return info.context.traverse_edges(root.id, traversal, Page(first, offset))

    return strawberry.field(resolver=resolve_page, description=description)


class _Record:
    @classmethod
    def resolve_type(cls, record: Any, *_: object) -> str:
        return record.kind.label if isinstance(record, records.Node) else "Document"

    @classmethod
    def is_type_of(cls, record: Any, _info: object) -> bool:
        return cls.resolve_type(record) == cls.__name__


@strawberry.interface(description="An ontology node: something that users search for.")
class Attention(_Record):
    id: strawberry.ID = strawberry.field(description="Stable across builds.")
    name: str
    kind: Kind
    aliases: list[str]
    weight: float = strawberry.field(description="A measure of its traffic.")
    trend: float | None = strawberry.field(description="Positive when its clicks are rising.")
    first_seen: date | None
    last_seen: date | None
    parents: list[Attention] = _declare_list(traversals.PARENTS, "The targets of its isA edges.")
    children: list[Attention] = _declare_list(traversals.CHILDREN, "The sources of isA edges to it.")
    ancestors: list[Attention] = _declare_list(traversals.ANCESTORS, "Transitive parents, nearest first.")
    documents: list[Document] = _declare_list(traversals.SELF_DOCUMENTS, "Those tagged with role self.")
    mentions: list[Document] = _declare_list(traversals.MENTIONS, "The documents that mention it.")

    @declare_field(list["Edge"], "Incoming and outgoing edges; those of documents last.")
    async def edges(
        self,
        info: Info,
        type: EdgeType | None = None,
        direction: Direction | None = None,
        first: int = DEFAULT_FIRST,
        offset: int = 0,
    ) -> list[Link]:
        traversal = queries.build_links_traversal(type, direction)
        return await info.context.traverse_edges(self.id, traversal, Page(first, offset))

    @strawberry.field
    async def edge_count(
        self, info: Info, type: EdgeType | None = None, direction: Direction | None = None
    ) -> int:
        traversal = queries.build_link_count_traversal(type, direction)
        return sum(await info.context.traverse_edges(self.id, traversal, Page(1)))

    @declare_field(bool, "Whether a curator has approved it.")
    async def approved(self, info: Info) -> bool:
        return any(await info.context.traverse_edges(self.id, queries.APPROVED, Page(1)))

    @declare_field(str, "Opens Neo4j Browser with a query for its neighborhood.")
    async def browser_link(self, info: Info) -> str:
        return await info.context.run_io(info.context.queries.build_browser_link, self.id)


@strawberry.type(description="A node of the category tree.")
class Category(Attention):
    concepts: list[Concept] = _declare_list(traversals.NARROWER_CONCEPTS, "Its direct child concepts.")
    entities: list[Entity] = _declare_list(traversals.MEMBERS, "Its direct member entities.")


@strawberry.type(description="A class of entities, as users phrase it in queries.")
class Concept(Attention):
    entities: list[Entity] = _declare_list(traversals.MEMBERS, "Its direct member entities.")
    events: list[Event] = _declare_list(traversals.INVOLVING_EVENTS, "The events that involve it.")
    topics: list[Topic] = _declare_list(traversals.INVOLVING_TOPICS, "The topics that involve it.")


@strawberry.type(description="A named entity.")
class Entity(Attention):
    concepts: list[Concept] = _declare_list(traversals.CONCEPTS, "Its direct parent concepts.")
    correlated: list[Entity] = _declare_list(traversals.CORRELATED, "The entities correlated with it.")
    cluster: list[Entity] = _declare_list(traversals.CLUSTER, "The other entities of its cluster.")
    events: list[Event] = _declare_list(traversals.INVOLVING_EVENTS, "The events that involve it.")
    topics: list[Topic] = _declare_list(traversals.INVOLVING_TOPICS, "The topics that involve it.")


@strawberry.type(description="A news event.")
class Event(Attention):
    time: date | None
    entities: list[Entity] = _declare_list(traversals.PARTICIPANTS, "Its participants.")
    concepts: list[Concept] = _declare_list(traversals.INVOLVED_CONCEPTS, "The concepts involved.")
    locations: list[Entity] = _declare_list(traversals.LOCATIONS, "Its locations.")
    triggers: list[Trigger] = _declare_list(traversals.TRIGGERS, "Its trigger words.")
    topics: list[Topic] = _declare_list(traversals.TOPICS, "The topics that it belongs to.")


@strawberry.type(description="A group of events of one type.")
class Topic(Attention):
    events: list[Event] = _declare_list(traversals.TOPIC_EVENTS, "Its events.")
    entities: list[Entity] = _declare_list(traversals.PARTICIPANTS, "The entities that it involves.")
    concepts: list[Concept] = _declare_list(traversals.INVOLVED_CONCEPTS, "The concepts involved.")
    triggers: list[Trigger] = _declare_list(traversals.TRIGGERS, "Its trigger words.")


@strawberry.type(description="A trigger word: the word that expresses an event.")
class Trigger(Attention):
    events: list[Event] = _declare_list(traversals.INVOLVING_EVENTS, "The events that it triggers.")


@strawberry.type(description="A page, product or article.")
class Document(_Record):
    id: strawberry.ID
    title: str
    url: str | None
    published: date | None
    weight: float
    categories: list[Category] = _declare_list(traversals.TAGGED_CATEGORIES, "Its category tags.")
    concepts: list[Concept] = _declare_list(traversals.TAGGED_CONCEPTS, "Its concept tags.")
    entities: list[Entity] = _declare_list(traversals.TAGGED_ENTITIES, "Entity tags, role self first.")
    events: list[Event] = _declare_list(traversals.TAGGED_EVENTS, "Event tags, role self first.")
    topics: list[Topic] = _declare_list(traversals.TAGGED_TOPICS, "Its topic tags.")

    @strawberry.field
    async def text(self, info: Info) -> str | None:
        document = await info.context.load_key(info.context.queries.get_documents, self.id, True)
        return document.text if document else None

    @declare_field(list["Edge"], "Its tags, with their scores and evidence.")
    async def edges(self, info: Info, first: int = DEFAULT_FIRST, offset: int = 0) -> list[Link]:
        return await info.context.traverse_edges(
            self.id, queries.build_links_traversal(), Page(first, offset)
        )


@strawberry.type(description="An edge between two nodes, with its evidence.")
class Edge:
    type: EdgeType
    target: Attention
    score: float | None = strawberry.field(description="Null on a manual edge.")
    evidence: str = strawberry.field(description="The method, with sample queries or titles.")
    role: str | None = strawberry.field(description="entity, location or trigger; self or mention.")
    approved: bool = strawberry.field(description="Whether a curator has approved or added it.")

    @declare_field(Attention | None, "Null on a TAGGED edge: see `document`.")
    def source(self, root: Any) -> records.Node | None:
        return root.source if isinstance(root.source, records.Node) else None

    @declare_field(Document | None, "The source of a TAGGED edge.")
    def document(self, root: Any) -> records.Document | None:
        return root.source if isinstance(root.source, records.Document) else None
