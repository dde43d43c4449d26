"""k-nearest neighbours, written to be read. It is slow and checks no input.

The rest of `knn` finds the same neighbours and labels faster, and the tests compare it with these functions.
"""

from collections import Counter
from typing import Any

import numpy as np

from hingelab.arrays import Floats, Indices, Labels, Numbers


def distances(X: Numbers, query: Numbers, metric: str = "l2") -> Floats:
    """How far one query, (D,), is from each row of X, (N, D): (N,).

    For "l2" this is the squared distance. Only the order matters here, and a square root would not change it.
    """
    differences = X.astype(float) - query.astype(float)  # in uint8, 3 - 5 would be 254
    if metric == "l1":
        return np.abs(differences).sum(axis=1)
    return (differences**2).sum(axis=1)


def neighbours(X: Numbers, query: Numbers, k: int, metric: str = "l2") -> Indices:
    """The indices of the k rows of X that are nearest to one query, nearest first: (k,)."""
    nearest_first = np.argsort(distances(X, query, metric), kind="stable")  # a tie goes to the lower index
    return nearest_first[:k]


def majority(labels: Labels) -> Any:
    """The most frequent label. A tie goes to the smaller label."""
    counts = Counter(labels)
    most = max(counts.values())
    return min(label for label, count in counts.items() if count == most)


def predict(X_train: Numbers, y_train: Labels, X_query: Numbers, k: int = 5, metric: str = "l2") -> Labels:
    """For each row of X_query, (M, D), the most frequent label among its k nearest training rows: (M,)."""
    predicted = []
    for query in X_query:
        nearest = neighbours(X_train, query, k, metric)
        predicted.append(majority(y_train[nearest]))
    return np.array(predicted)
