"""How good a classifier's predictions are."""

import numpy as np
from numpy.typing import ArrayLike

from hingelab.arrays import Indices, as_class_numbers, as_count, as_labels
from hingelab.errors import UserError


def accuracy(predicted: ArrayLike, y: ArrayLike) -> float:
    """Compute the fraction of predictions that equal the true labels.

    Parameters
    ----------
    predicted : array-like of shape (N,)
        The predicted labels: all numbers or all strings.
    y : array-like of shape (N,)
        The true labels, of the same kind.

    Returns
    -------
    float
        From 0 to 1.

    Examples
    --------
    >>> from hingelab import metrics
    >>> metrics.accuracy([0, 1, 1, 2], [0, 1, 2, 2])
    0.75
    """
    truth = as_labels(y, "y", np.size(y))
    guesses = as_labels(predicted, "predicted", len(truth))
    if len({isinstance(labels[0], str) for labels in (truth, guesses)}) > 1:
        raise UserError("One of predicted and y holds strings and the other numbers; use the same labels for both.")
    return float(np.mean(guesses == truth))


def confusion_matrix(predicted: ArrayLike, y: ArrayLike, C: int) -> Indices:
    """Count how often each class is predicted to be each class.

    Parameters
    ----------
    predicted : array-like of shape (N,)
        The predicted classes, from 0 to C - 1.
    y : array-like of shape (N,)
        Each example's true class, from 0 to C - 1.
    C : int
        The number of classes.

    Returns
    -------
    ndarray of shape (C, C)
        Entry (i, j) counts the examples of true class i that were predicted to be class j.

    Examples
    --------
    >>> from hingelab import metrics
    >>> metrics.confusion_matrix([0, 1, 1], [0, 0, 1], C=2)
    array([[1, 1],
           [0, 1]])
    """
    C = as_count(C, "C")
    truth = as_class_numbers(y, "y", np.size(y), C)
    guesses = as_class_numbers(predicted, "predicted", len(truth), C)
    return np.bincount(truth * C + guesses, minlength=C * C).reshape(C, C)
