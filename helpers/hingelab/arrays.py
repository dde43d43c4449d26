"""Array types, and functions that check and convert a caller's arguments. A bad one raises a `UserError`."""

from collections.abc import Collection
from numbers import Integral, Real
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hingelab.errors import UserError

Floats = NDArray[np.floating[Any]]
Labels = NDArray[Any]  # class numbers 0..C-1 wherever they index scores; anywhere else, strings too
Indices = NDArray[np.intp]
Pixels = NDArray[np.uint8]
Numbers = NDArray[Any]  # integers or floats, in the caller's own dtype
Option = TypeVar("Option")


def as_numbers(values: ArrayLike, name: str, allow_infinity: bool = False) -> Numbers:
    """Convert to an array of finite numbers. The dtype is kept, because float64 takes 8 times the space of pixels."""
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "iuf":
            array = array.astype(np.float64, casting="unsafe" if array.dtype == object else "safe")
    except (TypeError, ValueError):
        raise UserError(f"{name} must hold only numbers, in rows of equal length.") from None
    if array.dtype.kind == "f" and not np.isfinite(array).all():
        bad = np.atleast_1d(np.isnan(array) if allow_infinity else ~np.isfinite(array))
        if bad.any():
            where = [int(index) for index in np.unravel_index(bad.argmax(), bad.shape)]
            value = "NaN" if np.isnan(array.flat[bad.argmax()]) else "infinity"
            raise UserError(f"{name} holds {value} at {where}; remove or replace such values.")
    return array


def as_floats(values: ArrayLike, name: str) -> Floats:
    """Convert to an array of finite floats. Integers become float64, so that no arithmetic on them wraps around."""
    array = as_numbers(values, name)
    return array if array.dtype in (np.float32, np.float64) else array.astype(np.float64)


def as_matrix(values: ArrayLike, name: str, columns: int | None = None, allow_infinity: bool = False) -> Numbers:
    """Convert to a matrix of finite numbers, and check that it has `columns` columns if that is given."""
    array = as_numbers(values, name, allow_infinity)
    if array.ndim != 2:
        remedy = f"flatten each image with {name}.reshape(len({name}), -1)"
        if array.ndim < 2:
            remedy = f"make a single row with {name}.reshape(1, -1)"
        raise UserError(f"{name} must be a matrix but has shape {array.shape}; {remedy}.")
    if columns is not None and array.shape[1] != columns:
        raise UserError(f"{name} has shape {array.shape} but needs {columns} columns, one for each feature.")
    if array.shape[1] == 0:
        raise UserError(f"{name} has shape {array.shape} but needs at least one column.")
    return array


def as_labels(values: ArrayLike, name: str, examples: int) -> Labels:
    """Convert to an array with one label for each example. The labels must be all numbers or all strings."""
    # Left to itself, NumPy would turn a NaN or a number among strings into one more string.
    labels = np.asarray(values, object if isinstance(values, list | tuple) else None)
    if labels.shape != (examples,):
        raise UserError(f"{name} has shape {labels.shape} but needs shape ({examples},), one label for each example.")
    if examples == 0:
        raise UserError(f"{name} is empty; give at least one example.")
    objects = labels.tolist() if labels.dtype == object else []
    entries = [entry[()] if isinstance(entry, np.ndarray) else entry for entry in objects]
    if not all(isinstance(entry, str | Real | np.bool_) for entry in entries) or (labels != labels).any():
        raise UserError(f"{name} has a missing label (NaN or None); give each example one number or one string.")
    if len({isinstance(entry, str) for entry in entries}) > 1:
        raise UserError("The labels mix numbers and strings; use one kind for all of them.")
    return np.array(entries) if entries else labels


def as_class_numbers(values: ArrayLike, name: str, examples: int, classes: int) -> Indices:
    """Convert to labels from 0 to `classes - 1`, which can index the columns of a score matrix."""
    labels = as_labels(values, name, examples)
    if labels.dtype.kind not in "iu" or labels.min() < 0 or labels.max() >= classes:
        raise UserError(
            f"{name} must hold integers from 0 to {classes - 1}, one for each column of scores; "
            f"np.unique({name}, return_inverse=True) numbers other labels."
        )
    return labels.astype(np.intp, copy=False)


def encode(labels: Labels) -> tuple[Labels, Indices]:
    """The distinct labels in sorted order, and each example's position among them."""
    return np.unique(labels, return_inverse=True)


def as_count(value: Any, name: str, least: int = 1) -> int:
    """Check for a whole number of at least `least`, such as a number of neighbours, folds or epochs."""
    if not isinstance(value, Integral) or int(value) < least:
        raise UserError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    return int(value)


def as_amount(value: Any, name: str) -> float:
    """Check for a finite number that is not negative, such as a penalty or a step size."""
    if not isinstance(value, Real) or not 0 <= float(value) < np.inf:
        raise UserError(f"{name} must be a finite number of at least 0, not {value!r}.")
    return float(value)


def one_of(name: str, value: Option, options: Collection[Option]) -> Option:
    """Check that `value` is one of `options`, such as the names of the losses, and return it."""
    if value not in list(options):
        raise UserError(f"There is no {name} called {value!r}; choose from {', '.join(map(repr, options))}.")
    return value


def as_images(rows: ArrayLike, shape: tuple[int, ...]) -> Numbers:
    """Flattened images, (N, D) or (D,), back in the shape of an image."""
    array = as_numbers(rows, "rows")
    if array.shape[-1:] != (np.prod(shape),):
        raise UserError(f"An image of shape {shape} needs a row of {np.prod(shape)} values, not shape {array.shape}.")
    return array.reshape(*array.shape[:-1], *shape)
