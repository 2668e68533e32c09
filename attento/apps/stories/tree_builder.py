"""Story trees. The index generates candidates; Neo4j has the current events and their topics."""

from dataclasses import dataclass

from attento.apps.stories.branches import EventBranch, build_branches
from attento.apps.stories.index import StoryIndex
from attento.apps.stories.related import compute_event_similarity, find_related_events
from attento.config.stories import StoryConfig
from attento.cypher.queries import traversals
from attento.cypher.queries.paging import Page
from attento.cypher.queries.reader import Reader
from attento.ontology.records import Kind, Node


@dataclass(frozen=True)
class StoryTreeBuilder:
    index: StoryIndex
    config: StoryConfig

    def build_tree(
        self, reader: Reader, root: Node, requested_id: str, page: Page
    ) -> tuple[list[Node], list[EventBranch]]:
        """Return a page of the story's events, and their branches. `requested_id` resolves to `root`."""
        index, config, count = self.index, self.config, page.first + page.offset
        root_row = index.rows.get(root.id, index.rows.get(requested_id))
        if root_row is None:
            events = [root][page.slice]
            return events, [EventBranch(root.name, None, events)] if events else []
        candidates = find_related_events(index, root_row, max(config.retrieval_count, 2 * count), config)
        # A candidate may have been rejected or merged since the build.
        current = {root.id: (root, root_row)}
        while candidates and len(current) < count:
            rows, candidates = candidates[:count], candidates[count:]
            for node, row in zip(reader.get_nodes(index.ids.take_rows(rows)), rows, strict=True):
                if node and node.kind is Kind.EVENT:
                    current.setdefault(node.id, (node, row))
        ids = list(current)[page.slice]
        events, rows = [current[id_][0] for id_ in ids], [current[id_][1] for id_ in ids]
        topics = reader.traverse_edges(ids, traversals.TOPICS, Page())
        return events, build_branches(events, compute_event_similarity(index, rows, rows), topics, config)
