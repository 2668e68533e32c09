"""Story trees."""

import strawberry

from attento.api.queries import DEFAULT_FIRST
from attento.api.stories import StoryTree
from attento.graphql.context import Info
from attento.graphql.resolvers.types import Event, declare_field


@strawberry.type(name="Branch", description="A sequence of events in a story tree.")
class BranchType:
    name: str = strawberry.field(description="Unique within the tree.")
    parent: str | None = strawberry.field(description="The name of the parent branch.")
    events: list[Event] = strawberry.field(description="In chronological order.")


@strawberry.type(name="StoryTree", description="Related events, grouped into branches.")
class StoryTreeType:
    events: list[Event] = strawberry.field(description="The requested event, then the most related.")
    branches: list[BranchType] = strawberry.field(description="Chronological; the first has no parent.")


@strawberry.type
class Query:
    @declare_field(StoryTreeType | None, "Up to `first` related events. Null if `event` is not an event.")
    async def story_tree(
        self, info: Info, event: strawberry.ID, first: int | None = DEFAULT_FIRST, offset: int = 0
    ) -> StoryTree | None:
        count = DEFAULT_FIRST if first is None else first
        return await info.context.run_io(info.context.client.story_tree, event, count, offset)
