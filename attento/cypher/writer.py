"""The only writer of the graph. It makes the graph equal to an ontology by writing the differences.

It retires stale edges, writes nodes, writes edges and retires stale nodes, in that order, so the graph is
valid after every batch. It reads all its state from the graph, so the next run completes an interrupted one.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field

from attento.cypher import schema
from attento.cypher import write_statements as statements
from attento.cypher.batches import write_batches, write_rows
from attento.cypher.conflicts import check_data_conflicts, check_schema_conflicts
from attento.cypher.connection import Graph
from attento.cypher.driver_errors import ConstraintViolationError, MissingPrivilegeError
from attento.cypher.rows import Row, check_id_length, encode_document, encode_edge, encode_node
from attento.cypher.stored import StoredState, read_stored_state
from attento.errors import AttentoError
from attento.ontology.keys import PublishMetadata, Scope, get_edge_key
from attento.ontology.records import Edge, Ontology
from attento.runtime.progress import Progress, ignore_progress

MIN_BULK_LOAD_NODES = 50_000
"""A first build of this many nodes is much faster if the constraint and indexes are created afterwards."""
_EMPTY_METADATA = PublishMetadata()


@dataclass(slots=True)
class Changes:
    """Counts of nodes, then of documents and edges."""

    new: int = 0
    changed: int = 0
    retired: int = 0
    documents_new: int = 0
    documents_changed: int = 0
    documents_retired: int = 0
    edges_new: int = 0
    edges_changed: int = 0
    edges_retired: int = 0


def sync_graph(
    graph: Graph,
    ontology: Ontology,
    progress: Progress = ignore_progress,
    metadata: PublishMetadata = _EMPTY_METADATA,
    scope: Scope | None = None,
) -> Changes:
    """Write a valid `ontology`. With a `scope`, write only that subgraph and record no build."""
    for document in ontology.documents:
        check_id_length(document)
    if not scope:
        check_data_conflicts(graph, ontology)
        schema.claim_graph(graph)
    try:
        return _write_differences(graph, ontology, progress, metadata, scope)
    except ConstraintViolationError:
        # The constraint was added after the build's checks. The server's message omits its name.
        check_schema_conflicts(graph)
        check_data_conflicts(graph, ontology)
        raise


def _write_differences(
    graph: Graph, ontology: Ontology, progress: Progress, metadata: PublishMetadata, scope: Scope | None
) -> Changes:
    (build,) = graph.read(f"MATCH {schema.BUILD_NODE} RETURN build.number AS number")
    build_number = build["number"] + (0 if scope else 1)
    stored = read_stored_state(graph, scope)
    is_large = len(ontology.nodes) + len(ontology.documents) >= MIN_BULK_LOAD_NODES
    is_bulk_load = is_large and not (scope or build["number"] or stored.node_digests or stored.redirects)
    if is_bulk_load:
        # `claim_graph` and `migrate_schema` recreate it.
        with suppress(MissingPrivilegeError):  # The load is then slower, but correct.
            graph.write("DROP CONSTRAINT attento_id IF EXISTS")
    elif not scope:
        schema.migrate_schema(graph)
    writer = _Writer(graph, stored, metadata, build_number, progress)

    new_edges = writer.update_stored_edges(ontology.edges)
    writer.write_nodes(ontology)
    with ThreadPoolExecutor(1) as background_executor:
        # Edges between new nodes need no index, so they are written while the indexes are populated.
        indexing = background_executor.submit(schema.migrate_schema, graph) if is_bulk_load else None
        writer.create_edges(new_edges)
        if indexing:
            progress("Indexing the graph", 0, 1)
            indexing.result()
            progress("Indexing the graph", 1, 1)
    writer.retire_nodes()

    if not scope:
        counts = {name: getattr(writer.changes, name) for name in schema.CHANGE_PROPERTIES}
        statement = f"MATCH {schema.BUILD_NODE} SET build += $properties, build.finished = datetime()"
        graph.write(statement, properties=counts | {"number": build_number})
    return writer.changes


def warm_up_server(graph: Graph) -> None:
    """Plan the write statements without running them: a new server takes seconds for its first plans."""
    graph.read(f"MATCH {schema.BUILD_NODE} RETURN build")
    for statement in (*statements.CREATE_NODE.values(), *statements.CREATE_EDGE_BY_ELEMENT_IDS.values()):
        graph.write(f"EXPLAIN UNWIND $rows AS row {statement}", rows=[], build=0)


@dataclass
class _Writer:
    """Removes from `stored` every node that the ontology still contains, so the remainder is stale."""

    graph: Graph
    stored: StoredState
    metadata: PublishMetadata
    build_number: int
    progress: Progress
    element_ids: dict[str, str] = field(default_factory=dict)  # Of the nodes created in this run.
    changes: Changes = field(default_factory=Changes)

    def update_stored_edges(self, edges: Sequence[Edge]) -> Sequence[Edge]:
        """Retire the stale edges, update the changed ones, and return the new ones."""
        digests = self.stored.edge_digests
        if not digests:
            return edges
        unwritten = {self._encode_edge(edge)[-1]: edge for edge in edges}
        outdated = [[id_, digest] for id_, digest in digests.items() if not unwritten.pop(digest, None)]
        edges_by_key = {get_edge_key(edge): edge for edge in unwritten.values()}
        rows: list[tuple[str, Row]] = []
        for record in write_rows(self.graph, ((statements.IDENTIFY_EDGE, row) for row in outdated)):
            for id_, source, type_, target, role in record["edges"]:
                if edge := edges_by_key.pop((source, type_, target, role), None):
                    self.changes.edges_changed += 1
                    rows.append((statements.UPDATE_EDGE, [id_, digests[id_], *self._encode_edge(edge)[3:]]))
                else:
                    self.changes.edges_retired += 1
                    rows.append((statements.RETIRE_EDGE, [id_, digests[id_]]))
        write_rows(self.graph, rows)
        return list(edges_by_key.values())

    def write_nodes(self, ontology: Ontology) -> None:
        written_count, total_count = 0, len(ontology.nodes) + len(ontology.documents)
        rows = self._diff_nodes(ontology)
        for batch, records in write_batches(self.graph, rows, thread_count=2, build=self.build_number):
            if records:
                self.element_ids.update(zip((row[0] for row in batch), records[0][0], strict=True))
            written_count += len(batch)
            self.progress("Writing nodes", written_count, total_count)
        if len(set(self.element_ids.values())) < len(self.element_ids):
            # Neo4j reused a deleted node's element id for a later node, which would receive its edges.
            raise AttentoError("New nodes were deleted while the graph was being written: build again.")
        self.progress("Writing nodes", total_count, total_count)

    def create_edges(self, edges: Sequence[Edge]) -> None:
        # One thread, since two would deadlock on the nodes that their edges share.
        for batch, _ in write_batches(self.graph, map(self._prepare_new_edge, edges)):
            self.changes.edges_new += len(batch)
            self.progress("Writing edges", self.changes.edges_new, len(edges))
        self.graph.write(statements.RESTORE_EDGE_PROPERTIES)

    def retire_nodes(self) -> None:
        stale_ids, redirects = list(self.stored.node_digests), self.metadata.redirects
        if stale_ids:
            statement = "MATCH (n:Attento) WHERE n.id IN $ids AND n.kind IS NULL RETURN count(n)"
            self.changes.documents_retired = self.graph.read(statement, ids=stale_ids)[0][0]
            self.changes.retired = len(stale_ids) - self.changes.documents_retired
        # A retired node with no redirect exists only for a curator's additions, which may have been removed.
        retired = self.stored.redirects
        unchanged = {id_ for id_, target in retired.items() if target and target == redirects.get(id_)}
        ids = sorted({*stale_ids, *retired, *redirects} - unchanged)
        write_rows(self.graph, ((statements.RETIRE_NODE, [id_, redirects.get(id_)]) for id_ in ids))

    def _diff_nodes(self, ontology: Ontology) -> Iterator[tuple[str, Row]]:
        for node in ontology.nodes:
            row = encode_node(node, node.id in self.metadata.approved)
            if (digest := self.stored.node_digests.pop(node.id, None)) != row[-1]:
                self.changes.new += digest is None
                self.changes.changed += digest is not None
                yield self._select_statement(node.id, node.kind.label, digest), row
        for document in ontology.documents:
            row = encode_document(document)
            if (digest := self.stored.node_digests.pop(document.id, None)) != row[-1]:
                self.changes.documents_new += digest is None
                self.changes.documents_changed += digest is not None
                yield self._select_statement(document.id, statements.DOCUMENT_LABEL, digest), row

    def _select_statement(self, node_id: str, label: str, stored_digest: int | None) -> str:
        if node_id in self.stored.redirects:
            del self.stored.redirects[node_id]
        elif stored_digest is None:
            return statements.CREATE_NODE[label]
        return statements.UPDATE_NODE[label]

    def _prepare_new_edge(self, edge: Edge) -> tuple[str, Row]:
        row = self._encode_edge(edge)
        source, target = self.element_ids.get(edge.source), self.element_ids.get(edge.target)
        if source and target:
            row[:3] = source, None, target
            return statements.CREATE_EDGE_BY_ELEMENT_IDS[edge.type], row
        return statements.CREATE_EDGE[edge.type], row

    def _encode_edge(self, edge: Edge) -> Row:
        approved = self.metadata.approved
        return encode_edge(edge, bool(approved) and get_edge_key(edge) in approved)
