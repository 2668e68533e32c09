"""Entity embeddings trained with hinge loss, so that co-occurring entities are close (GIANT 3.2).

The loss of an anchor a, a positive b and a negative sample n is max(0, margin + |a - b|² - |a - n|²).
"""

from collections.abc import Sequence
from hashlib import shake_128

import numpy as np
from scipy.sparse import csr_array

from attento.config.entities import EmbeddingConfig
from attento.numeric.arrays import Array, Vectors, normalize_rows_l2


def train_embeddings(ids: Sequence[str], pairs: Array, weights: Vectors, config: EmbeddingConfig) -> Vectors:
    """Return a unit row for each of the sorted `ids`. `pairs` contains indexes into `ids`.

    Ids are hashes, so they determine both the initial vectors and the order of the negative samples.
    A new entity then affects only a few others, and a nightly build rewrites few edges.
    """
    count = len(ids)
    digests = b"".join(shake_128(id_.encode()).digest(config.dimensions) for id_ in ids)
    initial = np.frombuffer(digests, np.uint8).reshape(count, -1).astype(np.float32)
    vectors = normalize_rows_l2(initial - 127.5)
    anchors, positives = np.concatenate([pairs, pairs[:, ::-1]]).T
    weights = np.tile(weights, 2)
    weights = (weights / np.bincount(anchors, weights, count)[anchors]).astype(np.float32)
    anchor_weights = csr_array((weights, (anchors, np.arange(len(anchors)))), shape=(count, len(anchors)))
    is_positive = csr_array((np.ones(len(anchors), bool), (anchors, positives)), shape=(count, count))
    for epoch in range(config.epochs):
        negatives = (positives + 1 + epoch) % count
        # In a small log the sample may not be a true negative, and then only the positive term remains.
        is_negative = (negatives != anchors) & ~is_positive[anchors, negatives]
        updates = vectors[positives] - vectors[negatives] * is_negative[:, None]
        # For unit vectors, |a - b|² - |a - n|² is -2 a·(b - n).
        updates *= (2 * np.einsum("ij,ij->i", vectors[anchors], updates) < config.margin)[:, None]
        learning_rate = config.learning_rate * (1 - epoch / config.epochs)
        vectors = normalize_rows_l2(vectors + learning_rate * (anchor_weights @ updates))
    return vectors
