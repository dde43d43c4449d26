"""Compares a result with the expected one. Lists count as arrays, keys may come in any order, and float32 will do."""

from typing import Any

import numpy as np

from hingelab.checks.coerce import as_array, parts


def close(got: np.ndarray, expected: np.ndarray, tolerance: float) -> np.ndarray:
    """Which entries of two arrays of one shape are equal within the tolerance. NaN counts as equal to NaN."""
    if "U" in (got.dtype.kind, expected.dtype.kind):
        return np.asarray(got == expected)
    with np.errstate(all="ignore"):
        # Near 1000 an error of 0.1 is a mistake, not rounding, so the relative part is the tighter one.
        near = np.abs(got - expected) <= tolerance + tolerance / 10 * np.abs(expected)
    # This is `np.isclose` with `equal_nan`, which takes several times as long on a small array.
    return np.where(np.isfinite(expected), near, (got == expected) | (np.isnan(got) & np.isnan(expected)))


def same(value: Any, expected: Any, tolerance: float) -> bool:
    """Whether a value has the expected form and, within the tolerance, the expected numbers."""
    if isinstance(expected, dict):
        if not isinstance(value, dict) or value.keys() != expected.keys():
            return False
        return all(same(value[key], expected[key], tolerance) for key in expected)
    if isinstance(expected, list | tuple):
        entries = parts(value, expected)
        return entries is not None and all(same(*pair, tolerance) for pair in zip(entries, expected, strict=True))
    got, wanted = as_array(value), as_array(expected)
    if got is None or wanted is None:
        return got is None and wanted is None and value == expected
    return got.shape == wanted.shape and bool(close(got, wanted, tolerance).all())


def finite(value: Any) -> bool:
    """Whether a value is data without NaN or infinity."""
    if isinstance(value, list | tuple | dict):
        return all(map(finite, value.values() if isinstance(value, dict) else value))
    array = as_array(value)
    return array is not None and (array.dtype.kind == "U" or bool(np.isfinite(array).all()))


def holds_floats(value: Any) -> bool:
    """Whether there is a float anywhere in a value."""
    if isinstance(value, list | tuple | dict):
        return any(map(holds_floats, value.values() if isinstance(value, dict) else value))
    return np.asarray(value).dtype.kind == "f" and np.size(value) > 0
