"""A classifier with one hidden layer, small enough to train in every build and to run without torch."""

import warnings
from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np
from scipy.special import expit

from attento.numeric.arrays import Array

_HIDDEN_UNITS = 32
_BATCH_SIZE = 512
_TRAINING_STEPS = 900


@dataclass(frozen=True)
class Mlp:
    hidden: Annotated[Array, "hidden"]
    """One row of weights for each feature, then one of biases."""
    output: Annotated[Array, "output"]

    @classmethod
    def fit(cls, features: Array, labels: Array, weights: Array | None = None) -> Self:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPClassifier

        batch = min(_BATCH_SIZE, len(features))
        epochs = max(_TRAINING_STEPS * batch // len(features), 1)
        model = MLPClassifier(
            _HIDDEN_UNITS,
            alpha=0.01,
            batch_size=batch,
            learning_rate_init=0.01,
            max_iter=epochs,
            n_iter_no_change=epochs,
            random_state=0,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.fit(features.astype(np.float64), labels, sample_weight=weights)
        hidden, output = (np.vstack(layer) for layer in zip(model.coefs_, model.intercepts_, strict=True))
        return cls(hidden, output[:, 0])

    def __call__(self, features: Array) -> Array:
        """Return the probability of each row of `features`."""
        hidden = np.maximum(features @ self.hidden[:-1] + self.hidden[-1], 0)
        return np.asarray(expit(hidden @ self.output[:-1] + self.output[-1]))
