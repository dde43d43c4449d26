"""Finds the k nearest rows exactly, working on one block of the distance table at a time."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hingelab.arrays import Indices, Numbers, as_count, as_matrix
from hingelab.errors import UserError
from hingelab.knn import distance_methods, shortlist
from hingelab.knn.distances import row_blocks
from hingelab.knn.selection import smallest
from hingelab.parallel import in_parallel, slices

PROGRESS_TITLE = "Finding neighbours"
MAX_ROWS_FOR_WHOLE_TABLE = 10_000  # up to here, cross-validation keeps all distances: 400 MB for pixels


def neighbours(X_train: ArrayLike, X_query: ArrayLike, k: int = 5, metric: str = "l2") -> Indices:
    """Find the k training rows that are nearest to each query.

    Parameters
    ----------
    X_train : array-like of shape (N, D)
        The training examples, one in each row.
    X_query : array-like of shape (M, D)
        The queries, one in each row.
    k : int, default=5
        The number of neighbours, at most N.
    metric : {"l2", "l1"}, default="l2"
        The distance: Euclidean, or the sum of absolute differences.

    Returns
    -------
    ndarray of shape (M, k)
        Indices into X_train, nearest first. Rows at equal distance rank by lower index.

    Examples
    --------
    >>> from hingelab import knn
    >>> knn.neighbours([[0], [10], [4]], [[3], [9]], k=2)
    array([[2, 0],
           [1, 2]])
    """
    X_train = as_matrix(X_train, "X_train")
    X_query = as_matrix(X_query, "X_query", columns=X_train.shape[1])
    k = as_k(k, len(X_train))
    method = distance_methods.choose(X_query, X_train, metric, k)
    method = shortlist.if_worthwhile(method, k) or method
    found = np.empty((len(X_query), k), np.intp)

    def search(rows: slice) -> None:
        found[rows] = smallest(method.sort_keys(rows), k, method, rows.start)

    in_parallel(search, row_blocks(method), PROGRESS_TITLE)
    return found


def neighbours_in_other_folds(X: Numbers, folds: list[Indices], k: int, metric: str) -> Indices:
    """For each row of X, its k nearest rows outside its own contiguous fold: (N, k)."""
    method = distance_methods.choose(X, X, metric, k)
    table = _between_folds(method, folds) if len(X) <= MAX_ROWS_FOR_WHOLE_TABLE else None
    far = np.iinfo(method.dtype).max if np.issubdtype(method.dtype, np.integer) else np.inf

    def search(rows: slice) -> Indices:
        keys = method.sort_keys(rows) if table is None else table[rows]
        for fold in folds:
            start, stop = fold[0], fold[-1] + 1
            keys[max(0, start - rows.start) : max(0, stop - rows.start), start:stop] = far
        return smallest(keys, k, method, rows.start)

    return np.concatenate(in_parallel(search, row_blocks(method), PROGRESS_TITLE))


def _between_folds(method: distance_methods.DistanceMethod, folds: list[Indices]) -> Numbers:
    """The keys between rows of different folds. Distance is symmetric, so each pair is measured once."""
    n = len(method.A)
    fold_end = np.repeat([fold[-1] + 1 for fold in folds], [len(fold) for fold in folds])
    table = np.empty((n, n), method.dtype)

    def fill(rows: slice) -> None:
        first = fold_end[rows.start]
        table[rows, first:] = method.sort_keys(rows, first)

    def mirror(rows: slice) -> None:
        table[rows.stop :, rows] = table[rows, rows.stop :].T
        corner = table[rows, rows]
        np.copyto(corner, corner.T, where=np.tri(len(corner), dtype=bool))

    # A block that ran into the next fold would measure that fold against itself. Small folds waste little.
    pieces = row_blocks(method)
    if len(pieces) > 1 and len(folds[0]) >= 256:
        pieces = []
        for fold in folds:
            for part in np.array_split(fold, math.ceil(len(fold) / 1024)):
                pieces.append(slice(part[0], part[-1] + 1))
    in_parallel(fill, [rows for rows in pieces if fold_end[rows.start] < n], "Measuring distances")
    in_parallel(mirror, slices(n, 128), "Measuring distances")
    return table


def as_k(k: Any, examples: int) -> int:
    """Check that k is a whole number from 1 to the number of training examples, and return it."""
    if as_count(k, "k") > examples:
        raise UserError(f"k = {k} is more than the {examples} training examples; choose a smaller k or add examples.")
    return int(k)
