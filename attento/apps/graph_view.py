"""Node and parent lookups: in the mined tables during a build, and in Neo4j afterwards."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import Protocol, TypeVar

from attento.cypher.queries import tags
from attento.cypher.queries.reader import Reader
from attento.ontology.records import EdgeType, Node, Ontology
from attento.runtime.executor import split_into_shards

T = TypeVar("T")
Parents = dict[str, list[Node]]

_MAX_CACHE_SIZE = 50_000
_READ_BATCH_SIZE = 10_000


class GraphView(Protocol):
    def get_nodes(self, ids: Iterable[str]) -> dict[str, Node]:
        """Return the nodes that exist. The id of a merged node resolves to its redirect target."""

    def get_parents(self, ids: Iterable[str]) -> Parents:
        """Return an entry for each of `ids`."""

    @property
    def corrected_nodes(self) -> tuple[Node, ...]:
        """The nodes whose names may have changed since they were mined."""

    @property
    def corrected_pairs(self) -> frozenset[tuple[str, str]]:
        """The endpoints of the edges that a curator has added or removed."""


@dataclass
class InMemoryGraphView:
    """Needs no database, so it can be sent to another machine."""

    nodes: dict[str, Node]
    parents: Parents
    corrected_nodes: tuple[Node, ...] = ()
    corrected_pairs: frozenset[tuple[str, str]] = frozenset()

    def get_nodes(self, ids: Iterable[str]) -> dict[str, Node]:
        return {id_: self.nodes[id_] for id_ in ids if id_ in self.nodes}

    def get_parents(self, ids: Iterable[str]) -> Parents:
        return {id_: self.parents.get(id_, []) for id_ in ids}


class MinedGraphView(InMemoryGraphView):
    def __init__(self, ontology: Ontology) -> None:
        super().__init__({node.id: node for node in ontology.nodes}, defaultdict(list))
        for edge in ontology.edges:
            if edge.type is EdgeType.IS_A and edge.target in self.nodes:
                self.parents[edge.source].append(self.nodes[edge.target])


class StoredGraphView:
    """Caches its reads, so it serves only one version of the graph."""

    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self._lock = threading.Lock()
        self._nodes: dict[str, Node | None] = {}
        self._parent_ids: dict[str, list[str]] = {}
        # Not `cached_property`, which on Python 3.11 would hold a lock while a read is preempted.
        self._get_corrected_nodes = cache(lambda: tuple(tags.list_corrected_nodes(reader.run_statement)))
        self._get_corrected_pairs = cache(lambda: tags.list_corrected_pairs(reader.run_statement))

    def get_nodes(self, ids: Iterable[str]) -> dict[str, Node]:
        nodes = self._read_cached(self._nodes, ids, self.reader.get_nodes)
        return {id_: node for id_, node in nodes.items() if node}

    def get_parents(self, ids: Iterable[str]) -> Parents:
        def read_parent_ids(missing_ids: list[str]) -> list[list[str]]:
            rows = tags.get_parent_ids(self.reader.run_statement, missing_ids)
            return [rows.get(id_, []) for id_ in missing_ids]

        parent_ids = self._read_cached(self._parent_ids, ids, read_parent_ids)
        nodes = self.get_nodes(chain.from_iterable(parent_ids.values()))
        return {child: [nodes[id_] for id_ in row if id_ in nodes] for child, row in parent_ids.items()}

    def copy_subgraph(self, ids: Iterable[str]) -> InMemoryGraphView:
        """Copy the nodes in `ids` and the corrected nodes, with their parents."""
        copy = InMemoryGraphView({}, {}, self.corrected_nodes, self.corrected_pairs)
        all_ids = chain(ids, (node.id for node in self.corrected_nodes))
        for shard in split_into_shards(all_ids, _READ_BATCH_SIZE):
            copy.nodes |= (nodes := self.get_nodes(shard))
            copy.parents |= self.get_parents(node.id for node in nodes.values())
        return copy

    @property
    def corrected_nodes(self) -> tuple[Node, ...]:
        return self._get_corrected_nodes()

    @property
    def corrected_pairs(self) -> frozenset[tuple[str, str]]:
        return self._get_corrected_pairs()

    def _read_cached(
        self, cache: dict[str, T], ids: Iterable[str], read: Callable[[list[str]], Sequence[T]]
    ) -> dict[str, T]:
        unique_ids = dict.fromkeys(ids)
        with self._lock:
            values = {id_: cache[id_] for id_ in unique_ids if id_ in cache}
        if missing_ids := [id_ for id_ in unique_ids if id_ not in values]:
            new_values = dict(zip(missing_ids, read(missing_ids), strict=True))
            with self._lock:
                if len(cache) > _MAX_CACHE_SIZE:  # An occasional reset costs less than LRU bookkeeping.
                    cache.clear()
                cache.update(new_values)
            values |= new_values
        return {id_: values[id_] for id_ in unique_ids}
