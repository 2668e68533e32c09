"""Erasure of the text of deleted rows from the files that a build does not rewrite."""

from collections.abc import Iterator, Sequence
from functools import partial

from attento.cypher.connection import Graph
from attento.cypher.graph_copy import copy_graph
from attento.ontology.corrections.records import Correction
from attento.runtime.files import remove_partial_files, remove_path, translate_disk_errors
from attento.runtime.text_cache import compact_text_cache

# A retired node that has a curator's additions is kept with its properties. Those that every live node has
# are emptied rather than removed, since a user's existence constraint may require them.
_CLEAR_RETIRED_NODES = """
MATCH (n:Attento {retired: true})
SET n.name = left(n.name, 0), n.title = left(n.title, 0),
    n.aliases = n.aliases[..0], n.spellings = n.spellings[..0]
REMOVE n.url, n.text, n.category
"""
_COUNT_RETIRED_DOCUMENTS = "MATCH (n:Attento:Document {retired: true}) RETURN count(n)"


def erase_deleted_text(graph: Graph, corrections: Sequence[Correction]) -> list[str]:
    """Run after a build, with its lock. Return a warning for each location where text may remain."""
    workspace = graph.workspace
    compact_text_cache(workspace.text_cache)
    with workspace.create_lock("graph"), translate_disk_errors(workspace.root):
        remove_partial_files(workspace.published)
        remove_partial_files(workspace.indexes)
        remove_path(workspace.cache / "backup")
    graph.write(_CLEAR_RETIRED_NODES)
    warnings = [f"Deleted text may remain in {location}." for location in _list_remains(graph, corrections)]
    if server := graph.database.local_server:
        server.rebuild_store(partial(copy_graph, server))
    return warnings


def _list_remains(graph: Graph, corrections: Sequence[Correction]) -> Iterator[str]:
    workspace = graph.workspace
    if not graph.database.local_server:
        yield (
            f"the transaction logs, store files, indexes and backups of Neo4j at {graph.connection.uri}: "
            "Attento can delete it only from the graph, so ask the administrator to copy the database anew"
        )
        if (workspace.neo4j / "data").exists():
            yield f"the unused local database {workspace.neo4j}: delete it if you no longer need it"
    for pattern in ("before-restore-*", "*.zip"):
        for path in sorted(workspace.root.glob(pattern)):
            yield f"{path}: delete it if you no longer need it"
    if named_count := sum(bool(c.subject_name or c.target_name or c.text) for c in corrections):
        yield f"corrections, which keep the names that they refer to: {named_count:,}"
    if document_count := graph.read(_COUNT_RETIRED_DOCUMENTS)[0][0]:
        yield f"the ids of retired documents that have curators' edges or properties: {document_count:,}"
