"""The tags that stored documents have in the graph."""

from collections.abc import Sequence

from attento.apps.graph_view import StoredGraphView
from attento.apps.tagging.records import NodeTag
from attento.apps.tagging.tagger import rank_tags
from attento.cypher.queries.tags import get_stored_tags


def read_stored_tags(document_ids: Sequence[str], graph: StoredGraphView) -> dict[str, list[NodeTag]]:
    edges = get_stored_tags(graph.reader.run_statement, sorted(set(document_ids))) if document_ids else {}
    nodes = graph.get_nodes(node_id for rows in edges.values() for node_id, *_ in rows)
    tags_by_id = {
        document_id: [
            NodeTag(nodes[id_], 1.0 if score is None else score, evidence or "drawn by a curator", is_self)
            for id_, score, evidence, is_self in rows
            if id_ in nodes
        ]
        for document_id, rows in edges.items()
    }
    parents = graph.get_parents(tag.node.id for tags in tags_by_id.values() for tag in tags if tag.is_self)
    return {document_id: rank_tags(tags, parents, {}) for document_id, tags in tags_by_id.items()}
