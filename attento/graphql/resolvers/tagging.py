"""Document tagging."""

from typing import Any

import strawberry

from attento.api.queries import DEFAULT_FIRST, Page
from attento.graphql.context import Info
from attento.graphql.resolvers.types import Attention, declare_field
from attento.ontology.records import Kind

ID_DEPRECATION_REASON = "Use `documentId`: a normalized client cache merges all results with the same `id`."


@strawberry.input(description="An id without a title or text refers to a stored document.")
class DocumentInput:
    id: strawberry.ID | None = None
    title: str | None = None
    text: str | None = None
    category: str | None = strawberry.field(default=None, description="A path such as `Sport > Tennis`.")
    published: str | None = strawberry.field(default=None, description="YYYY-MM-DD; a time may follow.")


@strawberry.type(name="Tag", description="A node that a document is about.")
class TagType:
    attention: Attention
    score: float = strawberry.field(description="From 0 to 1.")
    reason: str


@strawberry.type(name="Tagging", description="A document's tags.")
class TaggingType:
    document_id: strawberry.ID | None = strawberry.field(description="The document's id, as submitted.")
    id: strawberry.ID | None = strawberry.field(deprecation_reason=ID_DEPRECATION_REASON)

    @declare_field(list[TagType], "Highest ranked first.")
    def tags(
        self, root: Any, kinds: list[Kind] | None = None, first: int = DEFAULT_FIRST, offset: int = 0
    ) -> list[Any]:
        tags = [tag for tag in root.tags if not kinds or tag.attention.kind in kinds]
        return tags[Page(first, offset).slice]


@strawberry.type
class Query:
    @declare_field(list[TaggingType], "One result per document, in input order.")
    def tag(
        self, info: Info, documents: list[DocumentInput], first: int | None = None, offset: int = 0
    ) -> Any:
        """Not a coroutine function, so that the executor can convert long arguments off the event loop."""
        page = Page(first or 0, offset)
        selected: list[Any] = documents[offset:] if first is None else documents[page.slice]
        return info.context.run_cpu(info.context.client.tag, selected)
