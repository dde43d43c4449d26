"""Whole tables of distances."""

import math

import numpy as np
from numpy.typing import ArrayLike

from hingelab.arrays import Floats, as_matrix
from hingelab.knn import distance_methods
from hingelab.parallel import cores, in_parallel, slices

MAX_KEYS = 2**26  # keys held at once by all threads together: 270 MB for pixels


def l1_distances(A: ArrayLike, B: ArrayLike) -> Floats:
    """Compute the L1 distance, `sum(abs(a - b))`, from each row of A to each row of B.

    Parameters
    ----------
    A : array-like of shape (M, D)
        One point in each row.
    B : array-like of shape (N, D)
        One point in each row.

    Returns
    -------
    ndarray of shape (M, N)
        Entry (i, j) is the distance from A[i] to B[j], in float64.

    Examples
    --------
    >>> from hingelab import knn
    >>> knn.l1_distances([[0, 0]], [[3, 4], [1, 0]])
    array([[7., 1.]])
    """
    return _key_table(A, B, "l1")


def l2_distances(A: ArrayLike, B: ArrayLike) -> Floats:
    """Compute the Euclidean distance, `sqrt(sum((a - b) ** 2))`, from each row of A to each row of B.

    Pixels give exact results. Other input is right to at least seven digits, and equal rows are at exactly 0.

    Parameters
    ----------
    A : array-like of shape (M, D)
        One point in each row.
    B : array-like of shape (N, D)
        One point in each row.

    Returns
    -------
    ndarray of shape (M, N)
        Entry (i, j) is the distance from A[i] to B[j], in float64.

    Examples
    --------
    >>> from hingelab import knn
    >>> knn.l2_distances([[0, 0]], [[3, 4], [1, 0]])
    array([[5., 1.]])
    """
    squares = _key_table(A, B, "l2")
    return np.sqrt(squares, out=squares)


def row_blocks(method: distance_methods.DistanceMethod) -> list[slice]:
    """Cut the rows of A into blocks that keep every core busy and fit in memory. A small job stays whole."""
    rows, columns = len(method.A), len(method.B)
    if rows * columns * (method.features + 50) < 2**25:
        return slices(rows, rows)
    threads = cores()
    # A matrix product is fastest on many rows. L1 gains nothing from them, and short pieces let an interrupt through.
    efficient = (1024 if method.power == 2 else 64) * max(1, 64 // method.features)
    fits_in_memory = MAX_KEYS // (threads * columns)
    longest = max(1, min(efficient, fits_in_memory))
    # Every thread gets the same number of blocks, so that none is left waiting.
    blocks_per_thread = math.ceil(rows / (threads * longest))
    return slices(rows, math.ceil(rows / (threads * blocks_per_thread)))


def _key_table(A: ArrayLike, B: ArrayLike, metric: str) -> Floats:
    A = as_matrix(A, "A")
    B = as_matrix(B, "B", columns=A.shape[1])
    method = distance_methods.choose(A, B, metric)
    table = np.empty((len(A), len(B)))

    def fill(rows: slice) -> None:
        block = table[rows]
        block[:] = method.sort_keys(rows)
        if (tolerance := method.tolerance(rows, np.zeros(len(block)))) is not None:
            # Rounding swamps the distance between rows that are nearly equal.
            i, j = np.nonzero(block < 1e7 * tolerance[:, None])
            block[i, j] = method.exact(i + rows.start, j)

    if table.size:
        in_parallel(fill, row_blocks(method), "Measuring distances")
    return table
