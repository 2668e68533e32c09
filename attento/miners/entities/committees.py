"""Clustering by Committee (Pantel and Lin, 2002), with hard assignment.

Committees, tight groups of neighbors, are found first. Only their centroids define the clusters, so
low-confidence members cannot shift a cluster, and the number of clusters follows from the data.
"""

import numpy as np
from scipy.sparse import csr_array, diags_array, vstack

from attento.config.entities import ClusteringConfig
from attento.miners.entities.neighbors import find_nearest_neighbors
from attento.numeric.arrays import Array
from attento.numeric.sparse import (
    build_indicator_matrix,
    list_entry_rows,
    list_row_columns,
    normalize_csr_rows_l2,
)

UNCLUSTERED = -1


def cluster_by_committee(vectors: csr_array, config: ClusteringConfig) -> Array:
    """Return a cluster label for each unit row, or `UNCLUSTERED` if it is similar to no committee."""
    min_similarity = config.min_link_similarity
    similarities = find_nearest_neighbors(vectors, vectors, config.neighbor_count + 1, min_similarity / 2)
    labels = np.full(vectors.shape[0], UNCLUSTERED)
    centroids = csr_array((0, vectors.shape[1]), dtype=np.float32)
    for _ in range(config.max_rounds):
        residues = np.flatnonzero(labels == UNCLUSTERED)
        committees = _find_committees(similarities[residues][:, residues], min_similarity)
        if not committees:
            break
        cells = ((index, row) for index, committee in enumerate(committees) for row in residues[committee])
        membership = build_indicator_matrix(cells, (len(committees), len(labels)))
        candidates = normalize_csr_rows_l2(membership @ vectors)
        new_centroids = _select_distinct(candidates, centroids, config.max_committee_similarity)
        nearest = find_nearest_neighbors(vectors[residues], new_centroids, 1, config.min_member_similarity)
        labels[residues[list_entry_rows(nearest)]] = nearest.indices + centroids.shape[0]
        centroids = vstack([centroids, new_centroids], format="csr")
    sizes = np.bincount(labels + 1, minlength=1)
    return np.where(sizes[labels + 1] > 1, labels, UNCLUSTERED)


def _find_committees(similarities: csr_array, min_similarity: float) -> list[list[int]]:
    """Return disjoint average-link clusters of each row's neighbors, ranked by size times similarity."""
    similarities = csr_array(similarities - diags_array(similarities.diagonal()))
    similarities.eliminate_zeros()
    seeds = np.flatnonzero(np.diff(similarities.indptr))
    if not len(seeds):
        return []
    width = int(np.diff(similarities.indptr).max()) + 1
    neighbors = np.repeat(np.arange(similarities.shape[0])[:, None], width, axis=1)
    rows = list_entry_rows(similarities)
    neighbors[rows, np.arange(len(rows)) - similarities.indptr[rows] + 1] = similarities.indices
    neighbors = neighbors[seeds]
    symmetric = csr_array(similarities.maximum(similarities.T))
    pairwise = symmetric[np.repeat(neighbors, width, axis=1).ravel(), np.tile(neighbors, width).ravel()]
    pairwise = pairwise.reshape(len(seeds), width, width)

    indexes = np.arange(len(seeds))
    is_member = np.zeros(neighbors.shape, bool)
    is_member[:, 0] = True
    link_sums, totals = pairwise[:, 0].copy(), np.zeros(len(seeds))
    for _ in range(width - 1):
        gains = np.where(is_member | (neighbors == neighbors[:, :1]), 0, link_sums)
        top = gains.argmax(axis=1)
        joins = gains[indexes, top] >= min_similarity * is_member.sum(axis=1)
        is_member[indexes[joins], top[joins]] = True
        totals += gains[indexes, top] * joins
        link_sums += pairwise[indexes, top] * joins[:, None]

    scores = (2 * totals / np.maximum(is_member.sum(axis=1) - 1, 1)).round(5)
    assigned: set[int] = set()
    committees = []
    for seed in np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]:
        if assigned.isdisjoint(members := neighbors[seed][is_member[seed]].tolist()):
            assigned.update(members)
            committees.append(members)
    return committees


def _select_distinct(candidates: csr_array, centroids: csr_array, max_similarity: float) -> csr_array:
    """Return the ranked `candidates` that are similar to no centroid and to no earlier selected candidate."""
    targets = vstack([centroids, candidates], format="csr")
    is_selected = [True] * centroids.shape[0]
    for neighbors in list_row_columns(find_nearest_neighbors(candidates, targets, 5, max_similarity)):
        is_selected.append(not any(is_selected[other] for other in neighbors if other < len(is_selected)))
    return candidates[np.flatnonzero(is_selected[centroids.shape[0] :])]
