"""Converts a learner's result to the form that is needed, since a right answer may be a list and not an array."""

from collections.abc import MappingView
from itertools import chain, repeat
from typing import Any, cast

import numpy as np


def like(result: Any, model: Any, exact: bool = False) -> Any:
    """`result` with the containers of `model`, a right result: an array, tuple, list or dict where that has one.

    Booleans take the model's dtype, and so do whole numbers where it has integers. With `exact`, every number does.
    """
    if result is None:
        return None
    if isinstance(model, dict) and isinstance(result, dict):
        return {key: like(entry, model.get(key), exact) for key, entry in result.items()}
    if isinstance(model, tuple):
        return tuple(map(like, result, chain(model, repeat(None)), repeat(exact)))
    if isinstance(model, list) and model:
        return list(map(like, result, chain(model, repeat(model[-1])), repeat(exact)))
    if not exact and not isinstance(model, np.ndarray):
        return result
    array = np.asarray(list(cast(Any, result)) if isinstance(result, MappingView) else result)
    dtype = np.asarray(model).dtype
    if exact or array.dtype == bool or (dtype.kind == "i" and is_whole(array)):
        array = array.astype(dtype)
    return array.item() if exact and array.ndim == 0 else array


def is_whole(array: np.ndarray) -> bool:
    """Whether an array holds only whole numbers, such as 2 or 2.0."""
    return array.dtype.kind in "biu" or (array.dtype.kind == "f" and np.array_equal(array, np.round(array)))


def as_array(value: Any) -> np.ndarray | None:
    """A value as an array of floats or of strings, or None if it is neither."""
    try:
        array = np.asarray(value)
    except ValueError:  # rows of unequal length
        return None
    if array.dtype.kind in "biuf":
        return array.astype(float)
    return array if array.dtype.kind == "U" else None


def as_arrays(value: Any) -> Any:
    """Like `as_array`, but a dict, or a list that makes no array, keeps its form and has its entries converted."""
    if isinstance(value, dict):
        return {key: as_arrays(entry) for key, entry in value.items()}
    array = as_array(value)
    return list(map(as_arrays, value)) if array is None and isinstance(value, list | tuple) else array


def parts(value: Any, expected: Any) -> list[Any] | None:
    """The entries of `value`, if it has as many as the tuple or list `expected`. Otherwise None."""
    sequence = isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim > 0)
    return list(value) if sequence and len(value) == len(expected) else None
