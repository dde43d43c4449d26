"""Three Gaussian classes on a line, and the linear classifier that is best for them under a loss."""

from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from hingelab import linear, losses
from hingelab.arrays import Floats, Indices
from hingelab.teaching import gradients

# Evenly spaced quantiles rather than random draws, so that no result is the luck of a sample.
_OFFSETS = np.array([NormalDist().inv_cdf((i + 0.5) / 240) for i in range(240)])
_NEWTON_STEPS = 30  # at most; a dozen are enough


def examples(spacing: float) -> tuple[Floats, Indices]:
    """x and y, both (N,). The classes are centred on -spacing, 0 and spacing, with standard deviation 1."""
    y = np.repeat(np.arange(3), len(_OFFSETS))
    return (y - 1) * spacing + np.tile(_OFFSETS, 3), y


def probabilities(scores: Floats, loss: str) -> Floats:
    """The probability that the classifier gives each class: (N, 3). Only softmax makes a row add up to 1."""
    return losses.softmax(scores) if loss == "softmax" else losses.sigmoid(scores)


@dataclass(frozen=True, eq=False)
class Fit:
    weights: Floats  # (3, 2): each class's slope and bias
    recalls: Floats  # (3,): the share of each class that is predicted correctly

    def scores(self, x: ArrayLike) -> Floats:
        return linear.scores(np.reshape(x, (-1, 1)), self.weights[:, :1], self.weights[:, 1])

    @property
    def boundary(self) -> float:
        """Where the last class overtakes the middle one. By symmetry, the middle class wins within this of 0."""
        slope, bias = self.weights[2] - self.weights[1]
        return max(0.0, float(-bias / slope))


@lru_cache(maxsize=256)
def fit(spacing: float, loss: str) -> Fit:
    """The classifier that minimises "softmax" or "one_vs_all". Newton's method finds it fast enough for a drag."""
    x, y = examples(spacing)
    X, targets = np.column_stack([x, np.ones_like(x)]), gradients.indicators(y, 3)
    weights = np.zeros((3, 2))
    for _ in range(_NEWTON_STEPS):
        p = probabilities((weights @ X.T).T, loss)  # laid out by class, since NumPy is slow over short rows
        slopes = ((p - targets).T @ X).ravel()
        if np.abs(slopes).max() < 1e-6:
            break
        # lstsq, because adding one vector to every row leaves softmax as it was, so its curvature is singular.
        weights -= np.linalg.lstsq(_curvature(X, p, loss), slopes, rcond=1e-10)[0].reshape(3, 2)
    right = (X @ weights.T).argmax(axis=1) == y
    return Fit(weights, right.reshape(3, -1).mean(axis=1))


def _curvature(X: Floats, p: Floats, loss: str) -> Floats:
    """The second derivatives of the summed loss, (6, 6), in the order of the flattened weights."""
    weighted = (p.T[:, None] * X.T).reshape(6, -1)
    same_class = np.kron(np.eye(3), np.ones((2, 2)))
    coupling = 1 if loss == "softmax" else same_class  # one-vs-all's classifiers never meet
    return same_class * np.tile(weighted @ X, 3) - coupling * (weighted @ weighted.T)
