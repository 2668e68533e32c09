"""Conversion of a graph of named nodes to the table of a category tree or of an entity list."""

from collections import deque
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import polars as pl

from attento.ingestion.columns import MAX_TIERS
from attento.ingestion.formats.records import build_batches
from attento.ingestion.formats.table import (
    MAX_TREE_ROWS,
    PATH_DELIMITER,
    REASON,
    Table,
    TableHints,
    check_tree_size,
)
from attento.ingestion.report import DropReason


@dataclass(eq=False)
class Node:
    name: str | None  # the children of an unnamed node belong to its parent
    fields: dict[str, Any] = field(default_factory=dict)  # further columns of an entity
    children: dict["Node", None] = field(default_factory=dict)  # an ordered set
    is_top: bool = False  # preferred as the root of a cycle


Ancestry = tuple[Node, ...]  # from a root to the node itself


def open_hierarchy(
    nodes: Mapping[Any, Node],
    format_name: str,
    hints: TableHints,
    warnings: tuple[str, ...] = (),
    name_column: str = "name",
) -> Table:
    """A category has a row for each path to it. An entity has one row, with its shortest path."""
    roots, cycle_count = _find_roots(list(nodes.values()))
    if cycle_count:
        warnings += (f"Cycles with no root, each started at one of its members: {cycle_count:,}.",)
    if hints.is_tree:
        ancestries = list(islice(_iterate_all_paths(roots), MAX_TREE_ROWS + 1))
        check_tree_size(len(ancestries))
    else:
        ancestries = list(_iterate_shortest_paths(roots))
    too_deep = set(nodes.values()) - {ancestry[-1] for ancestry in ancestries}
    records = [_build_record(ancestry, name_column, hints.is_tree) for ancestry in ancestries]
    records += [{name_column: node.name} for node in nodes.values() if node in too_deep]
    reasons = [None] * len(ancestries) + [DropReason.TOO_LONG.value if hints.is_tree else None] * len(
        too_deep
    )
    rows = pl.concat(build_batches(range(1, len(records) + 1), records, hints), how="diagonal")
    rows = rows.with_columns(pl.Series(REASON, reasons, pl.String))
    return Table(format_name, lambda: iter([rows]), warnings=warnings)


def _build_record(ancestry: Ancestry, name_column: str, is_tree: bool) -> dict[str, Any]:
    node, names = ancestry[-1], [ancestor.name for ancestor in ancestry[:-1] if ancestor.name]
    if not is_tree:
        return node.fields | {name_column: node.name} | ({"category": " > ".join(names)} if names else {})
    path = "".join(name + PATH_DELIMITER for name in (*names, node.name)) if node.name else None
    return {name_column: node.name, "path": path}


def _find_roots(nodes: list[Node]) -> tuple[list[Node], int]:
    """Return the nodes with no parent and one node of each cycle with no parent, and the cycle count."""
    import networkx as nx

    components = nx.condensation(nx.DiGraph({node: list(node.children) for node in nodes}))
    sources = [components.nodes[index]["members"] for index, degree in components.in_degree if not degree]
    roots: set[Hashable] = {min(members, key=lambda n: (not n.is_top, n.name or "")) for members in sources}
    return [node for node in nodes if node in roots], sum(len(members) > 1 for members in sources)


def _iterate_all_paths(roots: list[Node]) -> Iterator[Ancestry]:
    stack: list[Ancestry] = [(root,) for root in reversed(roots)]
    while stack:
        yield (ancestry := stack.pop())
        if len(ancestry) < MAX_TIERS:
            stack += [(*ancestry, node) for node in reversed(ancestry[-1].children) if node not in ancestry]


def _iterate_shortest_paths(roots: list[Node]) -> Iterator[Ancestry]:
    queue: deque[Ancestry] = deque((root,) for root in roots)
    visited = set(roots)
    while queue:
        yield (ancestry := queue.popleft())
        if len(ancestry) < MAX_TIERS:
            children = [node for node in ancestry[-1].children if node not in visited]
            visited.update(children)
            queue.extend((*ancestry, node) for node in children)
