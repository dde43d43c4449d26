"""Picks the k smallest keys in each row of a table."""

import numpy as np

from hingelab.arrays import Floats, Indices, Numbers
from hingelab.knn.distance_methods import DistanceMethod
from hingelab.parallel import slices


def smallest(keys: Numbers, k: int, method: DistanceMethod | None = None, first_row: int = 0) -> Indices:
    """The columns of the k smallest keys in each row, smallest first: (M, k).

    The result equals `np.argsort(keys, kind="stable")[:, :k]`, but only the few keys that can be among the k smallest
    are sorted. If `method` made the keys, for its rows from `first_row` on, then keys that rounding may have swapped
    are computed again exactly.
    """
    found = np.empty((len(keys), k), np.intp)
    for part in slices(len(keys), 2**18 // keys.shape[1]):
        rows = slice(first_row + part.start, first_row + part.stop)
        kth = np.partition(keys[part], k - 1, axis=1)[:, k - 1]
        tolerance = method.tolerance(rows, kth) if method else None
        values, columns = _at_most(keys[part], kth if tolerance is None else kth + tolerance)
        if method and tolerance is not None:
            i, j = _near_ties(values, tolerance)
            values[i, j] = method.exact(i + rows.start, columns[i, j])
        order = np.argsort(values, axis=1, kind="stable")
        found[part] = np.take_along_axis(columns, order[:, :k], axis=1)
    return found


def _at_most(keys: Numbers, limits: Numbers) -> tuple[Floats, Indices]:
    """The keys up to each row's limit, and their columns, in order. Short rows are padded with infinity."""
    rows, columns = np.divmod(np.flatnonzero(keys <= limits[:, None]), keys.shape[1])
    counts = np.bincount(rows, minlength=len(keys))
    used = np.arange(counts.max()) < counts[:, None]
    values, places = np.full(used.shape, np.inf), np.zeros(used.shape, np.intp)
    values[used], places[used] = keys[rows, columns], columns
    return values, places


def _near_ties(values: Floats, tolerance: Floats) -> tuple[Indices, Indices]:
    """The rows and columns of the values that are within their row's tolerance of another value."""
    order = np.argsort(values, axis=1)
    ranked = np.take_along_axis(values, order, axis=1)
    close = (ranked[:, 1:] <= ranked[:, :-1] + tolerance[:, None]) & np.isfinite(ranked[:, 1:])
    tied = np.zeros(values.shape, bool)
    tied[:, 1:] |= close
    tied[:, :-1] |= close
    rows, ranks = np.nonzero(tied)
    return rows, order[rows, ranks]
