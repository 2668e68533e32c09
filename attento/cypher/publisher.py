"""Publication of a mined ontology: redirects, then corrections, then the writer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from filelock import Timeout

from attento.cypher import correction_log, schema
from attento.cypher.connection import Graph
from attento.cypher.lookup import resolve_node_names
from attento.cypher.snapshot import Snapshot
from attento.cypher.stored import read_manual_edges
from attento.cypher.writer import Changes, sync_graph
from attento.errors import AttentoError
from attento.nlp.normalization import to_name_key
from attento.ontology.corrections.apply import apply_corrections
from attento.ontology.corrections.records import Correction
from attento.ontology.records import Ontology
from attento.ontology.validation import enforce_invariants
from attento.runtime.files import translate_disk_errors
from attento.runtime.progress import Progress, ignore_progress

_LOCK_TIMEOUT_SECONDS = 10
_ANY_LIVE_NODE = "MATCH (n:Attento) WHERE n.kind IS NOT NULL AND n.approved IS NULL RETURN 1 LIMIT 1"
_REDIRECTS = "MATCH (n:Attento {retired: true}) WHERE n.successor IS NOT NULL RETURN n.id, n.successor"


@dataclass(frozen=True, slots=True)
class PublishResult:
    ontology: Ontology  # With the corrections applied.
    changes: Changes
    corrections: list[Correction]


def publish_ontology(
    graph: Graph,
    mined: Ontology,
    progress: Progress = ignore_progress,
    on_writing: Callable[[Ontology], object] = lambda _: None,
    allow_empty: bool = False,
) -> PublishResult:
    """Update the graph from `mined`. `on_writing` receives the corrected ontology before it is written.

    An ontology with no node may replace a graph only if `allow_empty` is set.
    """
    snapshot = Snapshot(graph.workspace.published)
    mined = enforce_invariants(mined)
    with translate_disk_errors(graph.workspace.root), graph.workspace.create_lock("graph"):
        if not (mined.nodes or allow_empty) and (snapshot.has_nodes or graph.read(_ANY_LIVE_NODE)):
            raise AttentoError(
                "Nothing was mined, so the graph is left as it was: run `attento check` on the inputs."
            )
        schema.claim_graph(graph)
        if not snapshot.has_redirects:
            snapshot.restore_redirects({row[0]: row[1] for row in graph.read(_REDIRECTS)})
        snapshot.write_ontology(mined)
        corrections = _load_corrections(graph)
        result = apply_corrections(mined, corrections, snapshot.read_redirects(), read_manual_edges(graph))
        correction_log.write_mirror(graph, result.corrections)
        on_writing(result.ontology)
        changes = sync_graph(graph, result.ontology, progress, result.metadata)
        correction_log.record_outcomes(graph, result.corrections)
        snapshot.mark_published()
    apply_pending_corrections(graph)
    return PublishResult(result.ontology, changes, result.corrections)


def apply_pending_corrections(graph: Graph) -> None:
    """Apply or reject the pending corrections; this costs one small read if there are none.

    They stay pending while a build is writing (it applies them when it ends) and after an interrupted build.
    """
    if not correction_log.has_pending(graph):
        return
    try:
        lock = graph.workspace.create_lock("graph").acquire(timeout=_LOCK_TIMEOUT_SECONDS)
    except Timeout:
        return
    with lock:
        snapshot = Snapshot(graph.workspace.published)
        if schema.check_schema(graph) and snapshot.is_published:
            _correct_subgraph(graph, snapshot, _load_corrections(graph))
        else:
            correction_log.write_mirror(graph, _load_corrections(graph))


def _load_corrections(graph: Graph) -> list[Correction]:
    correction_log.assign_missing_ids(graph)
    corrections = correction_log.read_corrections(graph)
    return [resolve_node_names(graph, c) for c in corrections] if schema.check_schema(graph) else corrections


def _correct_subgraph(graph: Graph, snapshot: Snapshot, corrections: Sequence[Correction]) -> None:
    """Publish as a build does, but only the subgraph that `corrections` affect."""
    redirects, manual_edges = snapshot.read_redirects(), read_manual_edges(graph)
    ids = {id_ for c in corrections for id_ in (c.subject, c.target, *c.nodes) if id_}
    ids |= {redirects[id_].id for id_ in ids & redirects.keys()}
    keys = {to_name_key(correction.text) for correction in corrections if correction.text}
    endpoints = (id_ for edge in manual_edges for id_ in (edge.source, edge.target))
    mined, scope = snapshot.read_subgraph(ids, keys, endpoints)
    redirects = {id_: target for id_, target in redirects.items() if target.id in scope.nodes}
    scope = replace(scope, nodes={*scope.nodes, *redirects})

    result = apply_corrections(mined, corrections, redirects, manual_edges)
    correction_log.write_mirror(graph, result.corrections)
    nodes = [node for node in result.ontology.nodes if node.id in scope.nodes]
    sync_graph(graph, Ontology(nodes, result.ontology.edges), metadata=result.metadata, scope=scope)
    correction_log.record_outcomes(graph, result.corrections)
