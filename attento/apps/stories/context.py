"""An event's context: the features of its nearest neighbors, which identify its story better than its own.

An article on a battle may name only a village, while its neighbors name the country and the war.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from attento.config.stories import StoryConfig
from attento.numeric.arrays import Array
from attento.numeric.sparse import (
    list_entry_rows,
    multiply_top_k,
    normalize_csr_rows_l2,
    normalize_rows_l1,
    select_top_k_per_row,
)

MISSING = -1
"""The value of a missing day or category."""
_CHUNK_SIZE = 200


class EventFeatures(NamedTuple):
    """One row per event. Embeddings and matrices are L2-normalized."""

    embeddings: Array
    words: sparse.csr_array
    names: sparse.csr_array
    days: Array
    categories: Array


def compute_time_decay(days: Array, other_days: Array, scale: Array | float) -> Array:
    is_missing = (days == MISSING) | (other_days == MISSING)
    return np.where(is_missing, 0, np.exp(-np.abs(days - other_days) / scale))


def find_neighbors(features: EventFeatures, config: StoryConfig) -> sparse.csr_array:
    """Return each event's L1-normalized weights over its neighbors and itself."""

    def add_self_loops(first_row: int, products: sparse.csr_array) -> sparse.csr_array:
        return products + 10 * sparse.eye_array(*products.shape, k=first_row, format="csr")

    def rerank_pairs(first_row: int, pairs: sparse.csr_array) -> sparse.csr_array:
        rows = first_row + list_entry_rows(pairs)
        pairs.data = _compute_similarity(features, rows, pairs.indices, config) + 100 * (
            rows == pairs.indices
        )
        return select_top_k_per_row(pairs, config.neighbor_count, config.min_neighbor_similarity)

    keys, count = _build_blocking_keys(features, config), config.neighbor_candidate_count
    nearest = multiply_top_k(keys, keys.T.tocsr(), count, _CHUNK_SIZE, add_self_loops, rerank_pairs)
    ranks = np.arange(nearest.nnz) - np.repeat(nearest.indptr[:-1], np.diff(nearest.indptr))
    nearest.data = 1 / np.sqrt(1 + ranks)
    weights = normalize_rows_l1(nearest)
    symmetric = weights + weights.T + config.mutual_neighbor_weight * (weights * weights.T).sqrt()
    return normalize_rows_l1(select_top_k_per_row(sparse.csr_array(symmetric), config.neighbor_count))


def propagate_features(matrix: sparse.csr_array, neighbors: sparse.csr_array, count: int) -> sparse.csr_array:
    """Replace each event's row with the top `count` terms of its neighbors' rows."""
    return normalize_csr_rows_l2(multiply_top_k(neighbors, matrix, count, _CHUNK_SIZE).sorted_indices())


def compute_median_gaps(days: Array, neighbors: sparse.csr_array) -> Array:
    """Return the days between each event and its neighbors: few in a crisis, many in a long war."""
    row_days, column_days = days[list_entry_rows(neighbors)], days[neighbors.indices]
    gaps = np.where((row_days == MISSING) | (column_days == MISSING), 0, np.abs(row_days - column_days))
    return np.array([2 + np.median(row) for row in np.split(gaps, neighbors.indptr[1:-1])], np.float32)


def _build_blocking_keys(features: EventFeatures, config: StoryConfig) -> sparse.csr_array:
    """Return the words and names that occur in few enough events to keep the product sparse."""
    terms = sparse.hstack([features.words, features.names], format="coo")
    is_frequent = np.bincount(terms.col, minlength=terms.shape[1])[terms.col] > config.max_document_frequency
    windows = np.where(is_frequent, 2 + features.days[terms.row] // config.window_days, 0)
    _, keys, counts = np.unique(windows * terms.shape[1] + terms.col, return_inverse=True, return_counts=True)
    is_rare = counts[keys] <= config.max_document_frequency
    cells = terms.row[is_rare], keys[is_rare]
    return sparse.csr_array((terms.data[is_rare], cells), shape=(terms.shape[0], max(len(counts), 1)))


def _compute_similarity(features: EventFeatures, rows: Array, others: Array, config: StoryConfig) -> Array:
    (embeddings, words, names, days, categories), weights = features, config.neighbor_weights
    similarity: Array = (
        weights.embedding * np.einsum("ij,ij->i", embeddings[rows], embeddings[others])
        + weights.words * (words[rows] * words[others]).sum(axis=1)
        + weights.names * (names[rows] * names[others]).sum(axis=1)
        + weights.week_decay * compute_time_decay(days[rows], days[others], 7)
        + weights.window_decay * compute_time_decay(days[rows], days[others], config.window_days)
        + weights.category * ((categories[rows] == categories[others]) & (categories[rows] != MISSING))
    )
    return similarity.round(4)
