"""The steps around cross-validation: scoring one split, choosing k, and scaling features without a leak."""

import numpy as np
from numpy.typing import ArrayLike

from hingelab.arrays import Floats, as_labels, as_matrix
from hingelab.knn.voting import vote
from hingelab.metrics import accuracy


def holdout_accuracy(distances: ArrayLike, labels: ArrayLike, held_out: ArrayLike, k: int) -> float:
    """The accuracy on the examples at the indices `held_out`, trained on all the others, from the (N, N) distances."""
    table = as_matrix(distances, "distances", allow_infinity=True)
    y, rows = as_labels(labels, "labels", len(table)), np.asarray(held_out)
    return accuracy(vote(np.delete(table[rows], rows, axis=1), np.delete(y, rows), k), y[rows])


def best_k(accuracies: ArrayLike, ks: ArrayLike) -> int:
    """The k whose row of the (len(ks), folds) accuracies has the highest mean; the earliest of any that tie."""
    means = as_matrix(accuracies, "accuracies").mean(axis=1)
    return int(as_labels(ks, "ks", len(means))[means.argmax()])


def standardise(X_train: ArrayLike, X_other: ArrayLike) -> tuple[Floats, Floats]:
    """Subtract X_train's column means from both sets, and divide both by X_train's standard deviations.

    A column that is constant in X_train is only centred.
    """
    train = as_matrix(X_train, "X_train").astype(float)
    other = as_matrix(X_other, "X_other", columns=train.shape[1])
    # Rounding can give a constant column a tiny deviation, but never a range.
    mean, deviation = train.mean(axis=0), np.where(np.ptp(train, axis=0) > 0, train.std(axis=0), 1)
    return (train - mean) / deviation, (other - mean) / deviation
