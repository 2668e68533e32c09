"""The invariants of every published graph."""

from dataclasses import replace

import networkx as nx
import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from attento.errors import AttentoError
from attento.ontology.keys import EdgeKey, get_edge_key
from attento.ontology.records import Edge, EdgeType, Node, Ontology


def enforce_invariants(ontology: Ontology) -> Ontology:
    """Enforce unique node ids and edge keys, no dangling edge, one correlation per pair, and no isA cycle.

    Of two duplicates, the one with the higher weight or score is retained.
    """
    nodes: dict[str, Node] = {}
    for node in ontology.nodes:
        if node.id not in nodes or node.weight > nodes[node.id].weight:
            nodes[node.id] = node
    documents = {document.id: document for document in ontology.documents}
    if colliding_ids := nodes.keys() & documents.keys():
        raise AttentoError(f"The document id `{min(colliding_ids)}` is also a node's id: change it.")
    edges: dict[EdgeKey, Edge] = {}
    for edge in map(orient_edge, ontology.edges):
        sources = documents if edge.type is EdgeType.TAGGED else nodes
        if edge.source in sources and edge.target in nodes and edge.source != edge.target:
            key = get_edge_key(edge)
            if key not in edges or get_score(edge) > get_score(edges[key]):
                edges[key] = edge
    for edge in _find_cycle_edges([edge for edge in edges.values() if edge.type is EdgeType.IS_A]):
        del edges[get_edge_key(edge)]
    return Ontology(list(nodes.values()), list(edges.values()), list(documents.values()))


def orient_edge(edge: Edge) -> Edge:
    """Direct a correlation from the lower id to the higher."""
    if edge.type is EdgeType.CORRELATES and edge.source > edge.target:
        return replace(edge, source=edge.target, target=edge.source)
    return edge


def get_score(edge: Edge) -> float:
    return edge.score or 0.0


def _find_cycle_edges(edges: list[Edge]) -> list[Edge]:
    """Return the lowest-scoring edges that close cycles. Only strongly connected components contain any."""
    if not edges:
        return []
    indices: dict[str, int] = {}
    sources = np.array([indices.setdefault(edge.source, len(indices)) for edge in edges])
    targets = np.array([indices.setdefault(edge.target, len(indices)) for edge in edges])
    matrix = coo_array((np.ones(len(edges), dtype=bool), (sources, targets)), shape=(len(indices),) * 2)
    _, components = connected_components(matrix, connection="strong")
    candidates = [edges[index] for index in np.flatnonzero(components[sources] == components[targets])]
    acyclic_graph = nx.DiGraph()
    cycle_edges = []
    for edge in sorted(candidates, key=lambda edge: (-get_score(edge), edge.source, edge.target)):
        acyclic_graph.add_nodes_from((edge.source, edge.target))
        if nx.has_path(acyclic_graph, edge.target, edge.source):
            cycle_edges.append(edge)
        else:
            acyclic_graph.add_edge(edge.source, edge.target)
    return cycle_edges
