"""Lookup, listing and search of nodes and documents."""

from typing import Any

import strawberry

from attento.api.queries import DEFAULT_FIRST, Counts, Page
from attento.graphql.context import Info
from attento.graphql.resolvers import types
from attento.graphql.resolvers.types import Attention, declare_field
from attento.ontology.records import Document, Kind, Node


def _declare_lookup(kind: Kind, type_: Any) -> Any:
    description = (
        "Case-insensitive lookup by name or alias; among homonyms, the highest weight. "
        "Unless `exact`, an unambiguous misspelling also matches."
    )

    async def find_by_name(info: Info, name: str, exact: bool = False) -> Node | None:
        return await info.context.load_key(info.context.queries.find_by_name, name, kind, exact)

    return declare_field(type_ | None, description)(find_by_name)


@strawberry.type(name="Counts", description="The number of nodes and edges of each type.")
class CountsType:
    categories: int
    concepts: int
    entities: int
    events: int
    topics: int
    documents: int
    is_a: int
    involves: int
    correlates: int
    tagged: int


@strawberry.type
class Query:
    category = _declare_lookup(Kind.CATEGORY, types.Category)
    concept = _declare_lookup(Kind.CONCEPT, types.Concept)
    entity = _declare_lookup(Kind.ENTITY, types.Entity)
    event = _declare_lookup(Kind.EVENT, types.Event)
    topic = _declare_lookup(Kind.TOPIC, types.Topic)

    @declare_field(Attention | None, "The id of a merged node resolves to its redirect target.")
    async def attention(self, info: Info, id: strawberry.ID) -> Node | None:
        return await info.context.load_key(info.context.queries.get_nodes, id)

    @declare_field(list[Attention], "All nodes of `kind`, by descending weight.")
    async def attentions(
        self, info: Info, kind: Kind, first: int = DEFAULT_FIRST, offset: int = 0
    ) -> list[Node]:
        return await info.context.run_io(info.context.queries.list_nodes, kind, Page(first, offset))

    @declare_field(list[Attention], "Full-text search with prefix and fuzzy matching.")
    async def search(
        self,
        info: Info,
        text: str,
        kinds: list[Kind] | None = None,
        first: int = DEFAULT_FIRST,
        offset: int = 0,
    ) -> list[Node]:
        return await info.context.run_io(info.context.queries.search_nodes, text, kinds, Page(first, offset))

    @declare_field(list[Attention], "Nodes with a positive trend, highest first.")
    async def trending(
        self, info: Info, kinds: list[Kind] | None = None, first: int = DEFAULT_FIRST, offset: int = 0
    ) -> list[Node]:
        return await info.context.run_io(info.context.queries.list_trending, kinds, Page(first, offset))

    @declare_field(types.Document | None, "Lookup by the id in the input files.")
    async def document(self, info: Info, id: strawberry.ID) -> Document | None:
        return await info.context.load_key(info.context.queries.get_documents, id)

    @declare_field(CountsType)
    async def counts(self, info: Info) -> Counts:
        return await info.context.run_io(info.context.queries.get_counts)
