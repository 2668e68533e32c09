"""Approximate nearest neighbors among sparse unit rows, in time linear in the number of rows."""

import numpy as np
from scipy.sparse import csr_array

from attento.numeric.sparse import list_entry_rows, multiply_top_k, select_top_k_per_row

_SIGNATURE_LENGTH = 6
_MAX_POSTINGS = 30
_CHUNK_SIZE = 20_000


def find_nearest_neighbors(
    queries: csr_array, targets: csr_array, k: int, min_similarity: float
) -> csr_array:
    """Return the cosine similarities of each row of `queries` to its `k` nearest `targets`, descending.

    As in CBC's first phase, a query is compared only with the targets that share one of its top features.
    """
    is_shared = np.bincount(targets.indices, minlength=targets.shape[1]) > (queries is targets)
    postings = select_top_k_per_row(csr_array(targets.T), _MAX_POSTINGS)
    queries, targets = queries.sorted_indices(), targets.sorted_indices()
    shared = queries.copy()
    shared.data *= is_shared[shared.indices]
    signatures = select_top_k_per_row(shared, _SIGNATURE_LENGTH, 1e-6)

    def prune_estimates(_: int, estimates: csr_array) -> csr_array:
        estimates.data[estimates.data < min_similarity / 4] = 0
        estimates.eliminate_zeros()
        return estimates

    def rerank_candidates(first_row: int, candidates: csr_array) -> csr_array:
        products = queries[first_row + list_entry_rows(candidates)].multiply(targets[candidates.indices])
        candidates.data = np.asarray(products.sum(axis=1), np.float32).round(5)
        return select_top_k_per_row(candidates, k, min_similarity)

    return multiply_top_k(signatures, postings, k + 3, _CHUNK_SIZE, prune_estimates, rerank_candidates)
