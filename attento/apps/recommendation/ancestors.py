"""The propagation of tag weights to ancestors."""

from collections.abc import Iterable

from attento.apps.graph_view import GraphView
from attento.config.recommendation import RecommendationConfig
from attento.ontology.records import Node

Ancestors = dict[str, list[tuple[Node, float]]]
"""By node id: its ancestors, each with the fraction of the node's weight that it receives."""


def find_ancestors(ids: Iterable[str], graph: GraphView, config: RecommendationConfig) -> Ancestors:
    ancestors: Ancestors = {id_: [] for id_ in ids}
    frontiers = {id_: [id_] for id_ in ancestors}
    for depth in range(1, config.max_ancestor_depth + 1):
        parents = graph.get_parents({node_id for frontier in frontiers.values() for node_id in frontier})
        next_frontiers = {}
        for id_, frontier in frontiers.items():
            if nodes := {parent.id: parent for node_id in frontier for parent in parents[node_id]}:
                ancestors[id_] += ((node, config.ancestor_decay**depth) for node in nodes.values())
                next_frontiers[id_] = list(nodes)
        frontiers = next_frontiers
    return ancestors
