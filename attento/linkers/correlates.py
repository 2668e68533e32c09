"""CORRELATES edges: each entity's nearest neighbors in a co-occurrence embedding (GIANT 3.2)."""

import numpy as np

from attento.config.entities import CorrelationConfig
from attento.miners.entities.cooccurrence import find_cooccurrences
from attento.miners.entities.embedding import train_embeddings
from attento.miners.entities.incidence import Incidence
from attento.ontology.records import Edge, EdgeType, Evidence
from attento.ontology.tables import OntologyTables
from attento.sources.catalog.index import Catalog

_MAX_EXAMPLE_LENGTH = 160


def link_correlated_entities(
    incidence: Incidence, catalog: Catalog, config: CorrelationConfig
) -> OntologyTables:
    """Only co-occurring entities are candidates, so every edge has evidence."""
    if not (support_by_pair := find_cooccurrences(catalog, incidence, config)):
        return OntologyTables()
    ids = sorted({incidence.entities[index].id for pair in support_by_pair for index in pair})
    rows = np.zeros(len(incidence.entities), np.int64)
    rows[[incidence.index_by_id[id_] for id_ in ids]] = np.arange(len(ids))
    pairs = np.sort(rows[np.array(list(support_by_pair))], axis=1)
    supports = list(support_by_pair.values())
    weights = np.array([support.weight for support in supports], np.float32)

    vectors = train_embeddings(ids, pairs, np.log1p(weights), config.embedding)
    distances = np.linalg.norm(vectors[pairs[:, 0]] - vectors[pairs[:, 1]], axis=1).astype(np.float64)
    # Similarity is quantized, so that a small change in the vectors changes no edge.
    similarities = np.ceil(4 * (1 - distances**2 / 2)) / 4
    scores = (similarities * (1 - 0.5 / (1 + np.log1p(weights.astype(np.float64))))).round(2)

    max_degree = config.max_degree
    if len(pairs) > config.edge_budget:
        max_degree = min(max_degree, max(config.min_degree_limit, config.edge_budget // len(ids)))
    order = np.lexsort((pairs[:, 1], pairs[:, 0], -scores))
    order = order[distances[order] <= config.max_distance]
    degrees, edges = [0] * len(ids), []
    for index, (source, target) in zip(order.tolist(), pairs[order].tolist(), strict=True):
        if max(degrees[source], degrees[target]) < max_degree:
            degrees[source] += 1
            degrees[target] += 1
            support = supports[index]
            evidence = str(Evidence(support.method, tuple(map(_truncate_example, support.examples))))
            edges.append(Edge(ids[source], EdgeType.CORRELATES, ids[target], float(scores[index]), evidence))
    return OntologyTables(edges=edges)


def _truncate_example(text: str) -> str:
    return text if len(text) <= _MAX_EXAMPLE_LENGTH else f"{text[:_MAX_EXAMPLE_LENGTH]}…"
