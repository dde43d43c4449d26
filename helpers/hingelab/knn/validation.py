"""Cross-validation of k. The neighbours for the largest k are found once, and serve every smaller k."""

import numpy as np
from numpy.typing import ArrayLike

from hingelab.arrays import Floats, Indices, Labels, as_count, as_labels, as_matrix, encode
from hingelab.errors import UserError
from hingelab.knn.search import as_k, neighbours_in_other_folds
from hingelab.knn.selection import smallest
from hingelab.knn.voting import majority


def make_folds(n: int, folds: int) -> list[Indices]:
    """Cut the indices 0 to n - 1 into consecutive folds of nearly equal size.

    Parameters
    ----------
    n : int
        The number of examples.
    folds : int
        The number of folds, at most n.

    Returns
    -------
    list of ndarray
        Each fold's indices. The first `n % folds` folds have one more than the others.

    Examples
    --------
    >>> from hingelab import knn
    >>> knn.make_folds(7, 3)
    [array([0, 1, 2]), array([3, 4]), array([5, 6])]
    """
    if as_count(folds, "folds") > as_count(n, "n"):
        raise UserError(f"{n} examples cannot fill {folds} folds; use at most {n} folds.")
    return np.array_split(np.arange(n), folds)


def cross_validate(X: ArrayLike, y: ArrayLike, ks: ArrayLike, folds: int = 5, metric: str = "l2") -> Floats:
    """Measure the accuracy of each k by cross-validation.

    The rows are cut into consecutive folds, without shuffling. Each fold in turn is predicted, with the other folds as
    the training set.

    Parameters
    ----------
    X : array-like of shape (N, D)
        The examples, one in each row.
    y : array-like of shape (N,)
        Their labels: all numbers or all strings.
    ks : sequence of int
        The values of k to compare.
    folds : int, default=5
        The number of folds, at least 2.
    metric : {"l2", "l1"}, default="l2"
        The distance: Euclidean, or the sum of absolute differences.

    Returns
    -------
    ndarray of shape (len(ks), folds)
        Entry (i, j) is the accuracy with `ks[i]` neighbours on fold j.

    Raises
    ------
    UserError
        If one fold holds every example of a class, as happens when the rows are sorted by class.

    Examples
    --------
    >>> from hingelab import knn
    >>> X, y = [[0], [9], [1], [8], [2], [7]], [0, 1, 0, 1, 0, 1]
    >>> knn.cross_validate(X, y, ks=[1, 4], folds=3)
    array([[1. , 1. , 1. ],
           [0.5, 0.5, 0.5]])
    """
    X = as_matrix(X, "X")
    classes, y = encode(as_labels(y, "y", len(X)))
    parts, ks = _folds_and_ks(len(X), folds, ks)
    _require_every_class(classes, y, parts)
    return _accuracies(neighbours_in_other_folds(X, parts, max(ks), metric), y, ks, parts)


def cross_validate_distances(distances: ArrayLike, labels: ArrayLike, ks: ArrayLike, folds: int = 5) -> Floats:
    """Cross-validate as `cross_validate` does, from distances that are already computed.

    Unlike `cross_validate`, it accepts a fold that holds every example of a class.

    Parameters
    ----------
    distances : array-like of shape (N, N)
        The distance from each example to each example.
    labels : array-like of shape (N,)
        The examples' labels: all numbers or all strings.
    ks : sequence of int
        The values of k to compare.
    folds : int, default=5
        The number of folds, at least 2.

    Returns
    -------
    ndarray of shape (len(ks), folds)
        Entry (i, j) is the accuracy with `ks[i]` neighbours on fold j.

    Examples
    --------
    >>> from hingelab import knn
    >>> X, y = [[0], [9], [1], [8], [2], [7]], [0, 1, 0, 1, 0, 1]
    >>> knn.cross_validate_distances(knn.l2_distances(X, X), y, ks=[1, 4], folds=3)
    array([[1. , 1. , 1. ],
           [0.5, 0.5, 0.5]])
    """
    table = as_matrix(distances, "distances", allow_infinity=True)
    if table.shape[0] != table.shape[1]:
        raise UserError(
            f"distances has shape {table.shape} but must be square; measure the examples against themselves."
        )
    _, y = encode(as_labels(labels, "labels", len(table)))
    parts, ks = _folds_and_ks(len(table), folds, ks)
    nearest = []
    for part in parts:
        own = slice(part[0], part[-1] + 1)
        others = np.delete(np.arange(len(table)), own)
        to_others = np.delete(table[own], own, axis=1)
        nearest.append(others[smallest(to_others, max(ks))])
    return _accuracies(np.concatenate(nearest), y, ks, parts)


def _folds_and_ks(n: int, folds: int, ks: ArrayLike) -> tuple[list[Indices], list[int]]:
    parts = make_folds(n, as_count(folds, "folds", least=2))
    if np.ndim(ks) != 1 or np.size(ks) == 0:
        raise UserError(f"ks must list one or more values of k, such as [1, 3, 5], not {ks!r}.")
    return parts, [as_k(k, n - len(parts[0])) for k in np.asarray(ks).tolist()]


def _require_every_class(classes: Labels, y: Indices, parts: list[Indices]) -> None:
    totals = np.bincount(y)
    for number, part in enumerate(parts, start=1):
        present, counts = np.unique(y[part], return_counts=True)
        for label in present[counts == totals[present]]:
            name = classes.tolist()[label]
            if totals[label] == 1:
                raise UserError(f"Class {name!r} has only one example, so no other fold has it; add more or remove it.")
            raise UserError(
                f"Fold {number} holds every example of class {name!r}, so the other folds cannot teach it, as happens "
                "when data are sorted by class; shuffle X and y together first."
            )


def _accuracies(nearest: Indices, y: Indices, ks: list[int], parts: list[Indices]) -> Floats:
    votes = y[nearest]
    right = np.array([majority(votes[:, :k]) == y for k in ks])
    return np.column_stack([right[:, part].mean(axis=1) for part in parts])
