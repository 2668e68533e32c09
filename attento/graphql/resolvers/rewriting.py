"""Query rewriting."""

from dataclasses import dataclass
from typing import Any

import strawberry

from attento.api.queries import DEFAULT_FIRST, Page
from attento.api.rewriting import Rewrite
from attento.graphql.context import Info
from attento.graphql.resolvers.types import Concept, Document, Entity, declare_field


@dataclass(frozen=True)
class _RewriteResult:
    query: str
    corrected: str | None
    first_page: Rewrite


def _declare_list(name: str, type_: Any, description: str) -> Any:
    async def resolve_page(root: Any, info: Info, first: int = DEFAULT_FIRST, offset: int = 0) -> Any:
        """Rewrite the query again only if the requested page extends past a full first page."""
        page, items = Page(first, offset), getattr(root.first_page, name)
        if len(items) < DEFAULT_FIRST or first + offset <= DEFAULT_FIRST:
            return items[page.slice]
        rewrite = await info.context.run_io(info.context.client.rewrite, root.query, first, offset)
        return getattr(rewrite, name)

    return declare_field(type_, description)(resolve_page)


@strawberry.type(name="Rewrite", description="The interpretation and expansion of a query.")
class RewriteType:
    corrected: str | None = strawberry.field(description="The spelling-corrected query, if it has typos.")
    concepts = _declare_list("concepts", list[Concept], "The matched concepts.")
    entities = _declare_list("entities", list[Entity], "The matched entities, then members of the concepts.")
    rewrites = _declare_list("rewrites", list[str], "Expanded queries, such as the query with each entity.")
    related = _declare_list("related", list[Entity], "The entities correlated with the matched entities.")
    documents = _declare_list("documents", list[Document], "The documents to boost.")


@strawberry.type
class Query:
    @declare_field(RewriteType, "`query` need not occur in the log.")
    async def rewrite(self, info: Info, query: str) -> _RewriteResult:
        info.context.add_query_characters(len(query))
        first_page = await info.context.run_io(info.context.client.rewrite, query)
        return _RewriteResult(query, first_page.corrected, first_page)
