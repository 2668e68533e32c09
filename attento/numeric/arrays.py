"""Operations on dense arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Vectors = NDArray[np.float32]


def normalize_rows_l2(vectors: Array) -> Vectors:
    norms = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(norms, 1e-9), np.float32)


def select_top_k(scores: Array, k: int) -> Array:
    """Return the indices of the `k` highest positive `scores`, in descending order, with ties by index."""
    indices = np.flatnonzero(scores > 0)
    if len(indices) > k:
        indices = indices[scores[indices] >= np.partition(scores[indices], -k)[-k]]
    return indices[np.argsort(-scores[indices], kind="stable")[:k]]
