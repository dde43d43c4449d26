"""A shortcut for large L2 searches that changes no answer: rule most rows out cheaply, and measure only the rest.

Images vary mostly along a few hundred directions. Split a row into its part p along those and the rest r. Then
a·b = p_a·p_b + r_a·r_b <= p_a·p_b + |r_a| |r_b|, so the short *sketch* (p, |r|) gives a lower bound on each distance.
A row whose bound is above k distances that are already known cannot be a neighbour.
"""

import numpy as np

from hingelab.arrays import Floats, Indices, Numbers
from hingelab.knn.distance_methods import DistanceMethod, RoundedL2
from hingelab.knn.selection import smallest
from hingelab.parallel import in_parallel, one_core, slices

SAMPLE, DIRECTIONS = 384, 256
ROUNDING = 2.0**-24  # of one float32 operation


class Shortlist(RoundedL2):
    """A method whose key is infinite for rows that cannot be among the k nearest."""

    def __init__(self, A: Numbers, B: Numbers, k: int, directions: Floats, skew: float) -> None:
        super().__init__(A, B, 2, np.float32)
        self.k, self.directions = k, directions
        # Rounding, and directions `skew` away from orthonormal, move p by at most `drift` times the row's length.
        self.drift = skew + len(directions) ** 0.5 * (self.features + 1) * ROUNDING

        self.centred_B = np.empty(B.shape, np.float32)
        parts = in_parallel(self._prepare, slices(len(B), 512), "Sketching")
        self.b_squared, self.sketch_B = (np.concatenate(part) for part in zip(*parts, strict=True))

    def _prepare(self, rows: slice) -> tuple[Floats, Floats]:
        np.subtract(self.B[rows], self.centre, out=self.centred_B[rows])
        return self._sketch(self.centred_B[rows])

    def _sketch(self, centred: Floats) -> tuple[Floats, Floats]:
        squared, p = np.vecdot(centred, centred), centred @ self.directions.T
        # Drift enters |r|² twice and p_a·p_b twice. Lengthening r by more than that keeps the bound valid.
        rest = np.sqrt(np.maximum(0, squared * (1 + 5 * self.drift) - np.vecdot(p, p)))
        return squared, np.column_stack([p, rest])

    def sort_keys(self, rows: slice, first: int = 0) -> Numbers:
        a = self._centred(self.A[rows])
        a_squared, sketch = self._sketch(a)
        table = (-2 * sketch) @ self.sketch_B.T
        table += self.b_squared

        def measured(i: int, columns: Indices) -> Floats:
            return self.b_squared[columns] - 2 * (self.centred_B.take(columns, axis=0) @ a[i])

        # Until the end, each row of keys leaves out its own |a|².
        likely = smallest(table, 2 * self.k)
        known = np.sort([measured(i, columns) for i, columns in enumerate(likely)])[:, self.k - 1]
        limits = known + 2 * self.tolerance(rows, known + a_squared)
        possible = table <= limits.astype(np.float32)[:, None]
        if np.count_nonzero(possible) > possible.size / 32:  # one large product is then the faster way
            return super().sort_keys(rows)
        table.fill(np.inf)
        for i, row in enumerate(possible):
            columns = np.flatnonzero(row)
            table[i, columns] = measured(i, columns) + a_squared[i]
        return table


def if_worthwhile(method: DistanceMethod, k: int) -> Shortlist | None:
    """A `Shortlist` for this search, or None if the job is too small or the rows vary along too many directions."""
    A, B = method.A, method.B
    repays = len(A) >= 1000 and len(B) >= max(4000, 500 * k) and method.features >= 1500
    fits = method.dtype != np.float64 and method.features <= 2**14 and B.size <= 2**28  # a float32 copy of B is kept
    if not (method.power == 2 and repays and fits):
        return None
    sample = B[:: len(B) // SAMPLE][:SAMPLE].astype(np.float64)
    sample -= sample.mean(axis=0)
    # The sample's principal components. OpenBLAS's own threads would still be spinning when ours start.
    with one_core():
        variances, mixtures = np.linalg.eigh(sample @ sample.T)
        main = np.flatnonzero(variances > 1e-9 * variances[-1])[-DIRECTIONS:]
        if variances[main].sum() <= 0.9 * variances.sum():
            return None
        directions = (mixtures[:, main] / np.sqrt(variances[main])).T @ sample
        skew = np.linalg.norm(directions @ directions.T - np.eye(len(directions)))
    return Shortlist(A, B, k, directions.astype(np.float32), float(skew))
