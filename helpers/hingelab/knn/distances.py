"""Whole tables of distances."""

import math

import numpy as np
from numpy.typing import ArrayLike

from hingelab.arrays import Floats, as_matrix
from hingelab.knn import distance_methods
from hingelab.parallel import cores, in_parallel, slices

MAX_KEYS = 2**26  # keys held at once by all threads together: 270 MB for pixels


def l1_distances(A: ArrayLike, B: ArrayLike) -> Floats:
    """The sum of absolute differences between each row of A, (M, D), and each row of B, (N, D): (M, N)."""
    return _key_table(A, B, "l1")


def l2_distances(A: ArrayLike, B: ArrayLike) -> Floats:
    """The Euclidean distance between each row of A, (M, D), and each row of B, (N, D): (M, N).

    Pixels give exact results. Other input is right to at least seven digits, and equal rows are at exactly 0.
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
