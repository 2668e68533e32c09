"""Story trees."""

from dataclasses import dataclass

from attento.api.indexes import IndexCache
from attento.api.views import Attention
from attento.apps.stories.application import StoryApplication
from attento.cypher.queries.paging import Page
from attento.cypher.queries.reader import Reader
from attento.ontology.records import Kind


@dataclass(frozen=True)
class Branch:
    name: str
    """Unique within the tree."""
    parent: str | None
    """The name of the parent branch; None for the first branch."""
    events: list[Attention]
    """In time order."""


@dataclass(frozen=True)
class StoryTree:
    events: list[Attention]
    """The requested event, then the others, most related first."""
    branches: list[Branch]
    """In time order."""


def build_story_tree(reader: Reader, indexes: IndexCache, event: str, page: Page) -> StoryTree | None:
    (root,) = reader.get_nodes([event])
    if root is None or root.kind is not Kind.EVENT:
        return None
    with indexes.translate_errors(StoryApplication.name):
        events, branches = indexes.get_service(StoryApplication()).build_tree(reader, root, event, page)
    views = {node.id: Attention.from_record(node, reader) for node in events}
    branch_views = [
        Branch(name, parent, [views[node.id] for node in nodes]) for name, parent, nodes in branches
    ]
    return StoryTree(list(views.values()), branch_views)
