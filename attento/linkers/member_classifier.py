"""The entity-concept classifier (GIANT 3.2), trained on samples derived from the log."""

from collections.abc import Sequence

import numpy as np

from attento.numeric.arrays import Array

_MIN_CLASS_SIZE = 30


def predict_membership(samples: Array, labels: Sequence[bool], candidates: Array) -> Array:
    """Train on `samples` and return the probability of each candidate: 0.5 if either class is too small."""
    positive_count = sum(labels)
    if not len(candidates) or min(positive_count, len(labels) - positive_count) < _MIN_CLASS_SIZE:
        return np.full(len(candidates), 0.5)
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(class_weight="balanced", max_iter=200).fit(samples, np.array(labels))
    return np.asarray(model.predict_proba(candidates)[:, 1].round(2))
