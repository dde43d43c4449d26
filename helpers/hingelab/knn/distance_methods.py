"""Five ways to compute the distances from the rows of A to the rows of B, and the choice among them.

Each gives *sort keys*: numbers in the same order as the distances. For L1 a key is the distance itself, and for L2 it
is the squared distance. `DistanceMethod` follows the definition. Its subclasses are faster, and either are exact or
report how far rounding can put them off.
"""

import math
from typing import Any

import numpy as np

from hingelab.arrays import Floats, Indices, Numbers, Pixels
from hingelab.errors import UserError
from hingelab.parallel import slices

POWERS = {"l1": 1, "l2": 2}
CACHE_BYTES = 2**19  # bytes of scratch space that stay in a core's own cache
FEW_FEATURES = 8  # below this, a loop over the features beats summing along such short rows


class DistanceMethod:
    """Sums |a - b| ** power over the features, in float64."""

    dtype: Any = np.float64

    def __init__(self, A: Numbers, B: Numbers, power: int) -> None:
        self.A, self.B, self.power = A, B, power
        self.features = A.shape[1]

    def sort_keys(self, rows: slice, first: int = 0) -> Numbers:
        """The table of keys from each row of A[rows] to each row of B[first:]."""
        A, B = self.A[rows], self.B[first:]
        table = np.empty((len(A), len(B)), self.dtype)
        self._fill(table, A, B)
        return table

    def tolerance(self, rows: slice, keys: Numbers) -> Floats | None:
        """For each row, how far apart two keys must be for their order to be certain. None if the keys are exact.

        Rounding errors grow with the keys, so `keys` gives the largest key that matters in each row.
        """
        return None

    def exact(self, i: Indices, j: Indices) -> Floats:
        """The keys of the pairs A[i], B[j], by the definition."""
        keys = np.empty(len(i))
        for part in slices(len(i), CACHE_BYTES // (8 * self.features)):
            keys[part] = self._terms(self.A[i[part]], self.B[j[part]]).sum(axis=-1)
        return keys

    def _terms(self, a: Numbers, b: Numbers) -> Floats:
        gaps = np.subtract(a, b, dtype=np.float64, order="C")
        return np.abs(gaps, out=gaps) if self.power == 1 else np.square(gaps, out=gaps)

    def _fill(self, table: Numbers, A: Numbers, B: Numbers) -> None:
        if self.features < FEW_FEATURES:
            features_of_B = np.ascontiguousarray(B.T, np.float64)
            for rows in slices(len(A), CACHE_BYTES // (8 * len(B))):
                table[rows] = self._terms(A[rows, :1], features_of_B[0])
                for feature in range(1, self.features):
                    table[rows] += self._terms(A[rows, feature, None], features_of_B[feature])
            return
        for columns in slices(len(B), CACHE_BYTES // (8 * self.features)):
            tile = B[columns].astype(np.float64)
            for rows in slices(len(A), CACHE_BYTES // tile.nbytes):
                table[rows, columns] = self._terms(A[rows, None], tile).sum(axis=-1)


class PixelMethod(DistanceMethod):
    """The base of the methods for uint8, whose keys are whole numbers."""

    def __init__(self, A: Pixels, B: Pixels, power: int) -> None:
        super().__init__(A, B, power)
        self.dtype = np.int32 if self.features * 255**power < 2**31 - 1 else np.int64


class PixelL1(PixelMethod):
    """Computes L1 for pixels as |a - b| = a + b - 2 min(a, b).

    The minimum stays in uint8, where a processor handles 32 or more values at once.
    """

    def _fill(self, table: Numbers, A: Numbers, B: Numbers) -> None:
        # 256 pixels cannot overflow uint16, which sums faster than a wider type.
        groups = math.ceil(self.features / 256)
        length = math.ceil(self.features / groups)

        def grouped(X: Pixels) -> Pixels:
            return np.pad(X, [(0, 0), (0, groups * length - self.features)]).reshape(len(X), groups, length)

        def total(X: Pixels) -> Numbers:
            return X.sum(axis=-1, dtype=np.uint16).sum(axis=-1, dtype=self.dtype)

        queries = grouped(A)
        for columns in slices(len(B), CACHE_BYTES // 2 // self.features):
            tile = grouped(B[columns])
            tile_totals = total(tile)
            for rows in slices(len(A), 8 * CACHE_BYTES // tile.nbytes):
                table[rows, columns] = tile_totals - 2 * total(np.minimum(queries[rows, None], tile))
        table += total(queries)[:, None]


class PixelL2(PixelMethod):
    """|a - b|² = |a|² + |b|² - 2 a·b, as float32 matrix products that never round.

    Pixels less 128 are at most 2^7 in size, so 2^10 of their products sum to at most 2^24, and float32 holds every
    whole number up to that.
    """

    def _fill(self, table: Numbers, A: Numbers, B: Numbers) -> None:
        table[:] = 0
        a_squared, b_squared = np.zeros(len(A), self.dtype), np.zeros(len(B), self.dtype)
        for features in slices(self.features, 2**10):
            a = np.subtract(A[:, features], 128, dtype=np.float32)
            a_squared += np.vecdot(a, a).astype(self.dtype)
            a *= -2
            for columns in slices(len(B), _tile_width(A)):
                b = np.subtract(B[columns, features], 128, dtype=np.float32)
                b_squared[columns] += np.vecdot(b, b).astype(self.dtype)
                table[:, columns] += (a @ b.T).astype(self.dtype)
        table += a_squared[:, None]
        table += b_squared


class RoundedMethod(DistanceMethod):
    """The base of the methods whose keys have rounding errors.

    They first subtract the middle of the data from every row, because the errors grow with |a| and |b|.
    """

    def __init__(self, A: Numbers, B: Numbers, power: int, dtype: Any) -> None:
        super().__init__(A, B, power)
        self.dtype = dtype
        # A median is one of the data's own values, so data on a grid stay on it, and no outlier can move it far.
        stride = math.ceil(len(B) / 64)
        sample = np.sort(B[::stride], axis=0)
        self.centre = sample[len(sample) // 2].astype(np.result_type(A, B, dtype))

    def _centred(self, X: Numbers) -> Floats:
        return (X - self.centre).astype(self.dtype, copy=False)


class RoundedL1(RoundedMethod):
    """|a - b| = a + b - 2 min(a, b), summed over the features by a product with a vector of ones."""

    def tolerance(self, rows: slice, keys: Numbers) -> Floats:
        # With |a| the sum of a's sizes, the three sums are off by at most 3 D eps/2 (|a| + |b|). The rest is as for L2.
        reach = 2 * np.abs(self._centred(self.A[rows])).sum(axis=1) + np.abs(keys)
        precision = np.finfo(self.dtype)
        return 4.5 * (self.features + 8) * (precision.eps * reach + 4 * precision.tiny)

    def _fill(self, table: Numbers, A: Numbers, B: Numbers) -> None:
        a, ones = self._centred(A), np.ones(self.features, self.dtype)
        for columns in slices(len(B), CACHE_BYTES // 2 // ones.nbytes):
            b = self._centred(B[columns])
            for rows in slices(len(A), 8 * CACHE_BYTES // b.nbytes):
                table[rows, columns] = np.minimum(a[rows, None], b) @ ones
            table[:, columns] = b @ ones - 2 * table[:, columns]
        table += (a @ ones)[:, None]


class RoundedL2(RoundedMethod):
    """|a - b|² = |a|² + |b|² - 2 a·b, as one matrix product."""

    def tolerance(self, rows: slice, keys: Numbers) -> Floats:
        # A sum of D rounded products is off by at most D eps/2 (|a| + |b|)², and |b| <= |a| + distance.
        # Two keys can err in opposite directions, and the factor 1.5 covers the terms of higher order.
        a = self._centred(self.A[rows])
        reach = 2 * np.sqrt(np.vecdot(a, a)) + np.sqrt(np.abs(keys))
        precision = np.finfo(self.dtype)
        return 1.5 * (self.features + 8) * (precision.eps * reach**2 + 4 * precision.tiny)

    def _fill(self, table: Numbers, A: Numbers, B: Numbers) -> None:
        a = self._centred(A)
        a_squared = np.vecdot(a, a)[:, None]
        a *= -2
        for columns in slices(len(B), _tile_width(A)):
            b = self._centred(B[columns])
            table[:, columns] = a @ b.T + np.vecdot(b, b)
        table += a_squared


def _tile_width(A: Numbers) -> int:
    """How many rows of B to convert to floats at a time.

    A large matrix product is efficient on many rows, and a small one stays in the cache with few.
    """
    return min(1024, max(128, 2 * len(A)))


def choose(A: Numbers, B: Numbers, metric: str, k: int | None = None) -> DistanceMethod:
    """The fastest method for these rows. `k` says that only the order of each row's k nearest matters."""
    if metric not in POWERS:
        raise UserError(f'metric must be "l1" or "l2", not {metric!r}.')
    power, features = POWERS[metric], A.shape[1]
    largest = max(_largest(A), _largest(B))
    if largest > 1e150:
        raise UserError(f"A value as large as {largest:.0e} overflows a distance; scale the features down.")
    if features < FEW_FEATURES or len(A) * B.size <= 2**16:
        return DistanceMethod(A, B, power)
    a = _as_pixels(A) if largest <= 255 else None
    b = _as_pixels(B) if a is not None else None
    if a is not None and b is not None:
        return PixelL1(a, b, power) if power == 1 else PixelL2(a, b, power)
    # float32 halves the time, but leaves about k near ties in each row to be measured again.
    use_float32 = k is not None and 128 * k <= len(B) and features <= 2**16 and largest < 1e15
    if power == 1:
        return RoundedL1(A, B, power, np.float32) if use_float32 else DistanceMethod(A, B, power)
    return RoundedL2(A, B, power, np.float32 if use_float32 else np.float64)


def _largest(X: Numbers) -> float:
    return 255.0 if X.dtype == np.uint8 else max(float(X.max(initial=0)), -float(X.min(initial=0)))


def _as_pixels(X: Numbers) -> Pixels | None:
    """X as uint8, if that loses nothing. The values must be small enough to cast."""
    if X.dtype == np.uint8:
        return X
    pixels = np.empty(X.shape, np.uint8)
    for rows in slices(len(X), CACHE_BYTES // X[0].nbytes):
        if X[rows].min() < 0:
            return None
        pixels[rows] = X[rows]
        if not np.array_equal(pixels[rows], X[rows]):
            return None
    return pixels
