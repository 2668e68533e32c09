"""The only function that applies or rejects corrections, in builds and while serving."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import TypeVar

from attento.ontology.corrections import edits
from attento.ontology.corrections.editable_graph import EditableGraph
from attento.ontology.corrections.records import Action, Correction, InvalidCorrectionError, Status
from attento.ontology.keys import PublishMetadata
from attento.ontology.records import Edge, EdgeType, Kind, Node, Ontology, Role
from attento.ontology.redirects import RedirectTarget

MAX_TEXT_LENGTH = 1_000
_ACTIVE_STATUSES = (Status.PENDING, Status.APPLIED, Status.DORMANT)
EnumT = TypeVar("EnumT", bound=StrEnum)


@dataclass(frozen=True, slots=True)
class CorrectionResult:
    ontology: Ontology
    metadata: PublishMetadata
    corrections: list[Correction]  # With their new statuses.


def apply_corrections(
    mined: Ontology,
    corrections: Sequence[Correction],
    redirects: Mapping[str, RedirectTarget],
    manual_edges: Sequence[Edge] = (),
) -> CorrectionResult:
    """Replay `corrections`, in order, over the valid graph `mined`. `manual_edges` are isA edges.

    A pending correction that conflicts with the graph is rejected. One that was accepted before is forced: a
    mined edge that would now form a cycle with it is removed.
    """
    if not corrections and not manual_edges:
        return CorrectionResult(mined, PublishMetadata({old: new.id for old, new in redirects.items()}), [])
    graph = EditableGraph(mined)
    graph.add_manual_edges(manual_edges)
    replay = _Replay(graph, redirects)
    outcomes = [replay.try_correction(correction) for correction in _apply_undos(corrections)]
    retired_ids = (id_ for id_ in (*redirects, *graph.merge_targets) if id_ not in graph.nodes)
    targets = {id_: target for id_ in retired_ids if (target := replay.resolve_id(id_)) in graph.nodes}
    ontology = Ontology(list(graph.nodes.values()), list(graph.edges.values()), mined.documents)
    return CorrectionResult(ontology, PublishMetadata(targets, graph.approved), outcomes)


def _apply_undos(corrections: Sequence[Correction]) -> list[Correction]:
    by_id = {correction.id: correction for correction in corrections}
    for undo in corrections:
        if undo.action == Action.UNDO and undo.status is Status.PENDING:
            original = by_id.get(undo.subject or "")
            if not original:
                reason = f"there is no correction {undo.subject}"
            elif original.action == Action.UNDO:
                reason = "an undo cannot be undone; make the correction again"
            elif original.status not in _ACTIVE_STATUSES:
                reason = f"that correction is {original.status} already"
            else:
                by_id[original.id] = replace(original, status=Status.UNDONE, reason=None)
                reason = None
            by_id[undo.id] = replace(undo, status=Status.REFUSED if reason else Status.APPLIED, reason=reason)
    return list(by_id.values())


@dataclass(frozen=True)
class _Replay:
    graph: EditableGraph
    redirects: Mapping[str, RedirectTarget]

    def try_correction(self, correction: Correction) -> Correction:
        if correction.status not in _ACTIVE_STATUSES or correction.action == Action.UNDO:
            return correction
        accepted = correction.status is not Status.PENDING
        correction = correction if accepted else self._record_names(correction)
        self.graph.modified_ids.clear()
        try:
            self._apply_action(correction, accepted)
        except InvalidCorrectionError as error:
            status = Status.DORMANT if accepted else Status.REFUSED
            return replace(correction, status=status, reason=str(error))
        nodes = tuple(sorted({*correction.nodes, *self.graph.modified_ids}))
        return replace(correction, status=Status.APPLIED, reason=None, nodes=nodes)

    def resolve_id(self, node_id: str | None) -> str:
        node_id = node_id or ""
        if node_id in self.redirects:
            node_id = self.redirects[node_id].id
        while node_id in self.graph.merge_targets:
            node_id = self.graph.merge_targets[node_id]
        return node_id

    def _apply_action(self, correction: Correction, accepted: bool) -> None:
        graph, action = self.graph, _parse_enum(Action, correction.action, "action")
        targets_edge = bool(correction.target or correction.type)
        if action is Action.BLOCK:
            edits.block_phrase(graph, _parse_text(correction))
        elif action is Action.RENAME:
            edits.rename_node(graph, self._get_subject(correction), _parse_text(correction), force=accepted)
        elif action is Action.MERGE:
            subject = self._get_subject(correction)
            edits.merge_nodes(graph, subject, self._get_node(correction.target), force=accepted)
        elif action is Action.ADD_EDGE:
            edits.add_edge(graph, self._parse_edge(correction), force=accepted)
        elif action is Action.APPROVE and targets_edge:
            self._require_edges(edge := self._parse_edge(correction), accepted)
            edits.add_edge(graph, edge, force=accepted)
        elif action is Action.APPROVE:
            # An approved node is recreated when it is no longer mined.
            node_id = self.resolve_id(correction.subject)
            if accepted and node_id not in graph.nodes and node_id not in graph.removed_ids:
                kind = Kind(correction.subject_kind or "")
                graph.put_node(Node(node_id, kind, correction.subject_name or node_id))
            graph.approved.add(self._get_subject(correction).id)
        elif action is Action.REMOVE_EDGE or targets_edge:
            for edge in self._require_edges(self._parse_edge(correction), accepted):
                edits.remove_edge(graph, edge)
        elif accepted and self._is_subject_merged(correction):
            edits.drop_alias(graph, self._get_node(correction.subject), correction.subject_name or "")
        else:
            graph.remove_node(self._get_subject(correction).id)

    def _get_node(self, node_id: str | None) -> Node:
        if not node_id:
            raise InvalidCorrectionError("a node's id is missing")
        if node := self.graph.nodes.get(self.resolve_id(node_id)):
            return node
        if self.resolve_id(node_id) in self.graph.removed_ids:
            raise InvalidCorrectionError(f"an earlier correction removed {node_id}; undo that one first")
        raise InvalidCorrectionError(f'the graph has no node with the id or name "{node_id}"')

    def _get_subject(self, correction: Correction) -> Node:
        """A correction does not transfer to a node into which its subject has since been merged."""
        node = self._get_node(correction.subject)
        has_conflict = correction.status is Status.PENDING and correction.subject in self.graph.merge_targets
        if has_conflict or self._is_subject_merged(correction):
            raise InvalidCorrectionError(f'{correction.subject} is now part of "{node.name}" ({node.id})')
        return node

    def _is_subject_merged(self, correction: Correction) -> bool:
        redirect = self.redirects.get(correction.subject or "")
        return bool(redirect and redirect.is_merged)

    def _parse_edge(self, correction: Correction) -> Edge:
        type_ = _parse_enum(EdgeType, correction.type or EdgeType.IS_A, "type")
        role = _parse_enum(Role, correction.role, "role") if correction.role else None
        source = correction.subject or ""
        if source not in self.graph.document_ids:
            source = self._get_node(source).id
        return Edge(source, type_, self._get_node(correction.target).id, 1.0, "curator", role)

    def _require_edges(self, edge: Edge, accepted: bool) -> list[Edge]:
        matches = edits.find_matching_edges(self.graph, edge)
        if not matches and not accepted:
            if edge.type is EdgeType.IS_A and self.graph.is_manual(edge.source, edge.target):
                raise InvalidCorrectionError("that edge was drawn by hand, so delete it from Browser's guide")
            raise InvalidCorrectionError(f"Attento wrote no {edge.type} edge from the first to the second")
        return matches

    def _record_names(self, correction: Correction) -> Correction:
        if subject := self.graph.nodes.get(self.resolve_id(correction.subject)):
            correction = replace(correction, subject_name=subject.name, subject_kind=subject.kind.value)
        if target := self.graph.nodes.get(self.resolve_id(correction.target)):
            correction = replace(correction, target_name=target.name)
        return correction


def _parse_enum(enum_type: type[EnumT], value: str, field_name: str) -> EnumT:
    for member in enum_type:
        if member.lower().replace("_", "-") == value.strip().lower().replace("_", "-"):
            return member
    raise InvalidCorrectionError(f'"{value}" is no {field_name}; choose one of {", ".join(enum_type)}')


def _parse_text(correction: Correction) -> str:
    text = " ".join((correction.text or "").split())
    if not 0 < len(text) <= MAX_TEXT_LENGTH or any(ord(character) < 32 for character in text):
        raise InvalidCorrectionError(f"the text must be 1 to {MAX_TEXT_LENGTH:,} printable characters")
    return text
