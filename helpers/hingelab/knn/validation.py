"""Cross-validation of k. The neighbours for the largest k are found once, and serve every smaller k."""

import numpy as np
from numpy.typing import ArrayLike

from hingelab.arrays import Floats, Indices, Labels, as_count, as_labels, as_matrix, encode
from hingelab.errors import UserError
from hingelab.knn.search import as_k, neighbours_in_other_folds
from hingelab.knn.selection import smallest
from hingelab.knn.voting import majority


def make_folds(n: int, folds: int) -> list[Indices]:
    """The indices 0..n-1 in contiguous folds, of which the first `n % folds` are one longer."""
    if as_count(folds, "folds") > as_count(n, "n"):
        raise UserError(f"{n} examples cannot fill {folds} folds; use at most {n} folds.")
    return np.array_split(np.arange(n), folds)


def cross_validate(X: ArrayLike, y: ArrayLike, ks: ArrayLike, folds: int = 5, metric: str = "l2") -> Floats:
    """The accuracy of each k on each contiguous fold, with the other folds as the training set: (len(ks), folds)."""
    X = as_matrix(X, "X")
    classes, y = encode(as_labels(y, "y", len(X)))
    parts, ks = _folds_and_ks(len(X), folds, ks)
    _require_every_class(classes, y, parts)
    return _accuracies(neighbours_in_other_folds(X, parts, max(ks), metric), y, ks, parts)


def cross_validate_distances(distances: ArrayLike, labels: ArrayLike, ks: ArrayLike, folds: int = 5) -> Floats:
    """`cross_validate` from the (N, N) distances. It scores any folds, even those of data sorted by class."""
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
