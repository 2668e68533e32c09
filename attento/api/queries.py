"""The read layer for servers: graph queries that expose neither Cypher nor the database connection."""

from functools import partial

from attento.api.client import Attento
from attento.apps.index_file import CorruptIndexError
from attento.cypher import correction_log, publisher
from attento.cypher.driver_errors import DatabaseLostError
from attento.cypher.queries import review, traversals
from attento.cypher.queries.links import Direction, Link, build_link_count_traversal, build_links_traversal
from attento.cypher.queries.paging import DEFAULT_FIRST, MAX_FIRST, Page
from attento.cypher.queries.reader import Counts
from attento.cypher.queries.review import APPROVED, LastBuild
from attento.cypher.queries.session import NotBuiltError, UnavailableError

__all__ = ["APPROVED", "DEFAULT_FIRST", "Counts", "Direction", "GraphQueries", "LastBuild", "Link", "Page"]
__all__ += ["MAX_FIRST", "CorruptIndexError", "DatabaseLostError", "NotBuiltError", "UnavailableError"]
__all__ += ["build_link_count_traversal", "build_links_traversal", "traversals"]


class GraphQueries:
    """Blocking, thread-safe queries on the graph of `client`. They return plain records, not views."""

    def __init__(self, client: Attento) -> None:
        self._graph, reader = client.graph, client.reader
        # These four take a list of keys and return one result per key, so a caller can batch them.
        self.find_by_name = reader.find_by_name
        self.get_nodes = reader.get_nodes
        self.get_documents = reader.get_documents
        self.traverse_edges = reader.traverse_edges

        self.list_nodes = reader.list_nodes
        self.search_nodes = reader.search_nodes
        self.list_trending = reader.list_trending
        self.get_counts = reader.get_counts
        self.get_last_build = partial(review.get_last_build, reader.run_statement)
        self.list_added_nodes = partial(review.list_added_nodes, reader.run_statement)
        self.list_low_confidence_nodes = partial(review.list_low_confidence_nodes, reader.run_statement)
        self.list_low_confidence_edges = partial(review.list_low_confidence_edges, reader.run_statement)
        self.read_corrections = partial(correction_log.read_corrections, self._graph)
        self.apply_pending_corrections = partial(publisher.apply_pending_corrections, self._graph)

    def is_reconnecting(self) -> bool:
        """Return, without blocking, whether the connection to Neo4j was lost and is not yet restored."""
        return self._graph.is_reconnecting

    def build_browser_link(self, node_id: str) -> str:
        """Return a Neo4j Browser URL that opens the neighborhood of `node_id`."""
        return self._graph.connection.build_browser_link(review.build_neighborhood_query(node_id))
