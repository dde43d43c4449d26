"""Turns each query's neighbours into a predicted label."""

import numpy as np
from numpy.typing import ArrayLike

from hingelab.arrays import Indices, Labels, as_labels, as_matrix, encode
from hingelab.knn.search import as_k, neighbours
from hingelab.knn.selection import smallest


def predict(X_train: ArrayLike, y_train: ArrayLike, X_query: ArrayLike, k: int = 5, metric: str = "l2") -> Labels:
    """The commonest label among each query's k nearest training rows: (M,). `metric` is "l1" or "l2"."""
    X_train = as_matrix(X_train, "X_train")
    classes, y = encode(as_labels(y_train, "y_train", len(X_train)))
    nearest = neighbours(X_train, X_query, k, metric)
    return classes[majority(y[nearest])]


def vote(distances: ArrayLike, labels: ArrayLike, k: int) -> Labels:
    """`predict` from the (M, N) distances and the N training labels. An infinite distance ranks last."""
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
