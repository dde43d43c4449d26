"""Measures how much nearer the nearest neighbour is than the farthest."""

import numpy as np
from numpy.typing import ArrayLike

from hingelab.arrays import as_matrix


def contrast(distances: ArrayLike) -> float:
    """(farthest - nearest) / farthest for each row of an (M, N) table, averaged. A row of zeros counts as 0."""
    table = as_matrix(distances, "distances")
    farthest = table.max(axis=1)
    return float(np.mean(np.ptp(table, axis=1) / np.where(farthest > 0, farthest, 1)))
