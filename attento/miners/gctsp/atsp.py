"""ATSP decoding (GIANT, section 3.1): a phrase's nodes are ordered by the shortest route through them.

The route runs from "sos" to "eos". A step costs the length of the shortest path along the directed sequence
edges of the texts. Phrases are short, so the route is solved exactly (Held-Karp), not by a heuristic.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

MAX_EXACT_NODES = 12  # Time doubles with each node, so longer phrases keep their input order.
NO_PATH_COST = 100.0


def order_nodes(nodes: Sequence[str], texts: Sequence[Sequence[str]], weights: Sequence[float]) -> list[str]:
    """Return `nodes` in shortest-route order. Edges of texts with higher `weights` cost less."""
    if not 1 < len(nodes) <= MAX_EXACT_NODES:
        return list(nodes)
    return [nodes[index] for index in find_shortest_route(compute_distances(nodes, texts, weights))]


def compute_distances(
    nodes: Sequence[str], texts: Sequence[Sequence[str]], weights: Sequence[float]
) -> NDArray[np.float64]:
    """Return the distance matrix of `nodes`, with "sos" and "eos" as the last two rows and columns."""
    node_ids = {node: index for index, node in enumerate(nodes)}
    sos, eos = len(nodes), len(nodes) + 1
    support: Counter[tuple[int, int]] = Counter()
    for text, weight in zip(texts, weights, strict=True):
        path = [node_ids.setdefault(node, len(node_ids) + 2) for node in text]
        if selected := [node for node in path if node < sos]:
            for edge in {(sos, selected[0]), *pairwise(path), (selected[-1], eos)}:
                support[edge] += weight  # type: ignore[assignment]
    costs = np.full((len(node_ids) + 2,) * 2, NO_PATH_COST)
    for edge, weight in support.items():
        costs[edge] = 1 / weight
    for via in range(len(costs)):
        np.minimum(costs, costs[:, via, None] + costs[via], out=costs)
    return costs[: eos + 1, : eos + 1]


def find_shortest_route(costs: NDArray[np.float64]) -> list[int]:
    """Return the minimum-cost order of all nodes but the last two, which are the start and the end."""
    count = len(costs) - 2
    nodes, subsets = np.arange(count), np.arange(1 << count)
    # totals[visited, last] is the minimum cost of a route through the subset `visited` that ends at `last`.
    totals = np.full((1 << count, count), np.inf)
    totals[1 << nodes, nodes] = costs[count, :count]
    for size in range(2, count + 1):
        visited = subsets[np.bitwise_count(subsets) == size]
        row, last = np.nonzero(visited[:, None] >> nodes & 1)
        totals[visited[row], last] = (totals[visited[row] ^ 1 << last] + costs[:count, last].T).min(axis=1)

    route, remaining, node = [], (1 << count) - 1, count + 1
    while remaining:
        # Ties go to the route that ends with the later node, which preserves the input order.
        node = count - 1 - int(np.argmin((totals[remaining] + costs[:count, node]).round(9)[::-1]))
        route.append(node)
        remaining ^= 1 << node
    return route[::-1]
