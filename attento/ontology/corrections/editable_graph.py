"""A mutable copy of an ontology, to which corrections are applied. The isA edges never form a cycle."""

from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from attento.ontology.corrections.records import InvalidCorrectionError
from attento.ontology.keys import EdgeKey, get_edge_key, list_name_keys
from attento.ontology.records import Edge, EdgeType, Node, Ontology
from attento.ontology.validation import get_score, orient_edge


class EditableGraph:
    def __init__(self, mined: Ontology) -> None:
        self.nodes = {node.id: node for node in mined.nodes}
        self.document_ids = {document.id for document in mined.documents}
        self.edges: dict[EdgeKey, Edge] = {}
        self.approved: set[str | EdgeKey] = set()
        self.merge_targets: dict[str, str] = {}
        self.removed_ids: set[str] = set()
        self.modified_ids: set[str] = set()
        self._incident_keys: dict[str, set[EdgeKey]] = defaultdict(set)
        self._parents: dict[str, set[str]] = defaultdict(set)
        self._manual_parents: dict[str, set[str]] = defaultdict(set)
        for edge in mined.edges:
            self.put_edge(edge)

    def put_node(self, node: Node) -> None:
        self.nodes[node.id] = node
        self.modified_ids.add(node.id)
        if "_ids_by_key" in vars(self):
            for key in list_name_keys(node):
                self._ids_by_key[key].add(node.id)

    def remove_node(self, node_id: str) -> None:
        for edge in self.list_incident_edges(node_id):
            self.remove_edge(edge)
        del self.nodes[node_id]
        self.removed_ids.add(node_id)
        self.modified_ids.add(node_id)

    def find_by_key(self, key: str) -> list[Node]:
        """Return the nodes that have `key` as the key of their name or of an alias."""
        nodes = (self.nodes.get(node_id) for node_id in sorted(self._ids_by_key.get(key, ())))
        return [node for node in nodes if node and key in list_name_keys(node)]

    def list_incident_edges(self, node_id: str) -> list[Edge]:
        return [self.edges[key] for key in sorted(self._incident_keys.get(node_id, ()), key=str)]

    def put_edge(self, edge: Edge) -> None:
        key = get_edge_key(edge)
        self.edges[key] = edge
        self._incident_keys[edge.source].add(key)
        self._incident_keys[edge.target].add(key)
        if edge.type is EdgeType.IS_A:
            self._parents[edge.source].add(edge.target)

    def remove_edge(self, edge: Edge) -> None:
        key = get_edge_key(edge)
        del self.edges[key]
        self.approved.discard(key)
        self._incident_keys[edge.source].discard(key)
        self._incident_keys[edge.target].discard(key)
        if edge.type is EdgeType.IS_A:
            self._parents[edge.source].discard(edge.target)

    def move_edges(self, source: str, target: str) -> None:
        """Move the edges of `source` to `target`; of two with the same key, the higher score is retained."""
        for edge in self.list_incident_edges(source):
            is_approved = get_edge_key(edge) in self.approved
            self.remove_edge(edge)
            start, end = (target if end == source else end for end in (edge.source, edge.target))
            if start != end:
                moved = orient_edge(replace(edge, source=start, target=end))
                self.put_edge(max(self.edges.get(get_edge_key(moved), moved), moved, key=get_score))
                if is_approved:
                    self.approved.add(get_edge_key(moved))

    def add_manual_edges(self, manual_edges: Iterable[Edge]) -> None:
        """Register manual isA edges, and remove mined edges that would form a cycle with them."""
        for edge in manual_edges:
            if edge.source in self.nodes and edge.target in self.nodes:
                while path := self._find_path(edge.target, edge.source):
                    if not self._cut_path(path):
                        break
                self._manual_parents[edge.source].add(edge.target)

    def is_manual(self, source: str, target: str) -> bool:
        return target in self._manual_parents.get(source, ())

    def ensure_no_path(self, start: str, goal: str, *, force: bool, include_direct: bool = True) -> None:
        """Ensure that no isA path leads from `start` to `goal`; a single edge counts if `include_direct`.

        With `force`, remove the lowest-scoring mined edge of each path; otherwise reject the correction.
        """
        if path := self._find_path(start, goal, include_direct, curated_only=force):
            names = " isA ".join(f'"{self.nodes[node].name}"' for node in path)
            raise InvalidCorrectionError(
                f"it would make an isA cycle with {names}; remove an edge of that path first"
            )
        while path := self._find_path(start, goal, include_direct):
            self._cut_path(path)

    def _cut_path(self, path: list[str]) -> bool:
        mined_pairs = (pair for pair in pairwise(path) if not self._is_curated(*pair))
        mined = [self.edges[source, EdgeType.IS_A, target, None] for source, target in mined_pairs]
        if mined:
            self.remove_edge(min(mined, key=get_score))
        return bool(mined)

    def _is_curated(self, source: str, target: str) -> bool:
        return self.is_manual(source, target) or (source, EdgeType.IS_A, target, None) in self.approved

    def _find_path(
        self, start: str, goal: str, include_direct: bool = True, curated_only: bool = False
    ) -> list[str]:
        visited = {start}
        paths = deque([[start]])
        while paths:
            path = paths.popleft()
            last = path[-1]
            parents = {*self._parents.get(last, ()), *self._manual_parents.get(last, ())}
            for parent in sorted(parents - visited):
                if parent not in self.nodes or (curated_only and not self._is_curated(last, parent)):
                    continue
                if parent != goal:
                    visited.add(parent)
                    paths.append([*path, parent])
                elif include_direct or len(path) > 1:
                    return [*path, parent]
        return []

    @cached_property
    def _ids_by_key(self) -> dict[str, set[str]]:
        ids_by_key: dict[str, set[str]] = defaultdict(set)
        for node in self.nodes.values():
            for key in list_name_keys(node):
                ids_by_key[key].add(node.id)
        return ids_by_key
