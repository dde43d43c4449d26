"""Turns each query's neighbours into a predicted label."""

import numpy as np
from numpy.typing import ArrayLike

from hingelab.arrays import Indices, Labels, as_labels, as_matrix, encode
from hingelab.knn.search import as_k, neighbours
from hingelab.knn.selection import smallest


def predict(X_train: ArrayLike, y_train: ArrayLike, X_query: ArrayLike, k: int = 5, metric: str = "l2") -> Labels:
    """Give each query the most frequent label among its k nearest training rows.

    Neighbours at equal distance rank by lower index, and equal votes go to the smaller label.

    Parameters
    ----------
    X_train : array-like of shape (N, D)
        The training examples, one in each row.
    y_train : array-like of shape (N,)
        Their labels: all numbers or all strings.
    X_query : array-like of shape (M, D)
        The queries, one in each row.
    k : int, default=5
        The number of neighbours, at most N.
    metric : {"l2", "l1"}, default="l2"
        The distance: Euclidean, or the sum of absolute differences.

    Returns
    -------
    ndarray of shape (M,)
        One label for each query.

    Examples
    --------
    >>> from hingelab import knn
    >>> X_train, y_train = [[0], [1], [8], [9]], ["cat", "cat", "dog", "dog"]
    >>> knn.predict(X_train, y_train, [[2], [7]], k=3).tolist()
    ['cat', 'dog']
    """
    X_train = as_matrix(X_train, "X_train")
    classes, y = encode(as_labels(y_train, "y_train", len(X_train)))
    nearest = neighbours(X_train, X_query, k, metric)
    return classes[majority(y[nearest])]


def vote(distances: ArrayLike, labels: ArrayLike, k: int) -> Labels:
    """Predict labels as `predict` does, from distances that are already computed.

    Neighbours at equal distance rank by lower index, and equal votes go to the smaller label.

    Parameters
    ----------
    distances : array-like of shape (M, N)
        The distance from each query to each training example. An infinite distance ranks last.
    labels : array-like of shape (N,)
        The training labels: all numbers or all strings.
    k : int
        The number of neighbours, at most N.

    Returns
    -------
    ndarray of shape (M,)
        One label for each query.

    Examples
    --------
    >>> from hingelab import knn
    >>> distances, labels = [[0.1, 0.5, 0.7, 3.0]], [0, 1, 1, 0]
    >>> knn.vote(distances, labels, k=1), knn.vote(distances, labels, k=3)
    (array([0]), array([1]))
    """
    table = as_matrix(distances, "distances", allow_infinity=True)
    classes, y = encode(as_labels(labels, "labels", table.shape[1]))
    nearest = smallest(table, as_k(k, len(y)))
    return classes[majority(y[nearest])]


def majority(votes: Indices) -> Indices:
    """The most frequent class number in each row of `votes`, (M, k): (M,). A tie goes to the smaller number."""
    # Sorting puts equal votes in a run, and the longest run wins. Counting would need a column for every class.
    # The comments follow one row.
    votes = np.sort(votes, axis=1)  # 2 2 5 5 5 7
    position = np.arange(votes.shape[1])  # 0 1 2 3 4 5
    starts_a_run = np.diff(votes, axis=1, prepend=-1) != 0  # T F T F F T
    run_start = np.maximum.accumulate(np.where(starts_a_run, position, 0), axis=1)  # 0 0 2 2 2 5
    count_so_far = position - run_start + 1  # 1 2 1 2 3 1
    winner = count_so_far.argmax(axis=1)  # the first of the longest runs, which has the smallest number
    return votes[np.arange(len(votes)), winner]
