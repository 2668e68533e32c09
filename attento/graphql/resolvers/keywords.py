"""Keyword suggestion."""

import strawberry

from attento.api.keywords import Keyword
from attento.api.queries import DEFAULT_FIRST
from attento.graphql.context import Info
from attento.graphql.resolvers.types import declare_field


@strawberry.type(name="Keyword", description="A phrase to bid on.")
class KeywordType:
    text: str
    score: float
    non_obvious: bool = strawberry.field(description="It contains neither the seed nor a variant of it.")


@strawberry.type
class Query:
    @declare_field(list[KeywordType], "Related keywords. `seed` need not occur in the log.")
    async def suggest_keywords(
        self, info: Info, seed: str, first: int = DEFAULT_FIRST, offset: int = 0
    ) -> list[Keyword]:
        return await info.context.run_io(info.context.client.suggest_keywords, seed, first, offset)
