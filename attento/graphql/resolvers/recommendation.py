"""Document recommendation."""

from typing import Any

import strawberry

from attento.graphql.context import Info
from attento.graphql.resolvers.tagging import ID_DEPRECATION_REASON, DocumentInput
from attento.graphql.resolvers.types import Attention, Document, declare_field
from attento.ontology import records


@strawberry.type(name="Recommendation", description="A recommended document.")
class RecommendationType:
    document_id: strawberry.ID = strawberry.field(description="For a candidate with no id, its index from 0.")
    id: strawberry.ID = strawberry.field(deprecation_reason=ID_DEPRECATION_REASON)
    score: float
    because: str
    shared: list[Attention] = strawberry.field(description="The nodes in common with the history.")

    @declare_field(Document | None, "Null unless the document is stored.")
    async def document(self, info: Info) -> records.Document | None:
        return await info.context.load_key(info.context.queries.get_documents, self.document_id)


@strawberry.type
class Query:
    @declare_field(
        list[RecommendationType], "`history` is oldest first. Ranks all candidates, or 20 stored documents."
    )
    def recommend(
        self,
        info: Info,
        history: list[DocumentInput],
        candidates: list[DocumentInput] | None = None,
        first: int | None = None,
        offset: int = 0,
    ) -> Any:
        """Not a coroutine function, so that the executor can convert long arguments off the event loop."""
        inputs: tuple[Any, Any] = history, candidates
        return info.context.run_cpu(info.context.client.recommend, *inputs, first, offset)
