"""The simplest learner: compare one measurement with a threshold, and search for the best. Labels are -1 and +1."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from hingelab.arrays import Floats, Indices, Numbers, as_count, as_floats, as_labels, as_matrix, as_numbers
from hingelab.errors import UserError


@dataclass(frozen=True)
class Cut:
    """Says `sign` when measurement number `column` is above `threshold`, and `-sign` otherwise."""

    column: int
    threshold: float
    sign: int
    accuracy: float  # on the examples that it was chosen with


@dataclass(frozen=True)
class Rule:
    """Says `sign` when the mean brightness of a square window is above `threshold`, and `-sign` otherwise."""

    top: int
    left: int
    size: int
    threshold: float
    sign: int

    def brightness(self, images: Numbers) -> Floats:
        window = images[:, self.top : self.top + self.size, self.left : self.left + self.size]
        return window.reshape(len(images), -1).mean(axis=1)

    def predict(self, images: Numbers) -> Indices:
        return np.where(self.brightness(images) > self.threshold, self.sign, -self.sign)


def best_threshold(values: ArrayLike, y: ArrayLike, candidates: ArrayLike) -> float:
    """The first of the candidates t for which "+1 if value > t, else -1" is right most often."""
    values, candidates = as_floats(values, "values"), as_floats(candidates, "candidates")
    right = (values > candidates[:, None]) == (as_signs(y, len(values)) == 1)
    return float(candidates[right.sum(axis=1).argmax()])


def best_cut(measurements: ArrayLike, y: ArrayLike) -> Cut:
    """The most accurate of all thresholds, either way round, on any column of `measurements`, (N, D)."""
    table = as_floats(as_matrix(measurements, "measurements"), "measurements")
    signs = as_signs(y, len(table))
    order = table.argsort(axis=0)
    ranked = np.take_along_axis(table, order, axis=0)
    gaps = np.diff(ranked, axis=0, append=ranked[-1:] + 1)
    # Right answers less wrong ones, for the rule that says -1 up to each ranked value and +1 beyond it.
    lead = signs.sum() - 2 * signs[order].cumsum(axis=0)
    merit = np.where(gaps > 0, np.abs(lead), -1)  # no threshold passes between equal values
    # Among equally accurate cuts, take the one with the most room on both sides.
    row, column = np.unravel_index(np.where(merit == merit.max(), gaps, -1).argmax(), merit.shape)
    threshold = float(ranked[row, column] + gaps[row, column] / 2)
    return Cut(int(column), threshold, 1 if lead[row, column] >= 0 else -1, float(1 + merit.max() / len(signs)) / 2)


def best_rule(images: ArrayLike, y: ArrayLike, size: int = 4) -> Rule:
    """The most accurate rule on these images, out of every window of one size and every threshold."""
    stack = as_numbers(images, "images")
    if stack.ndim not in (3, 4) or as_count(size, "size") > min(stack.shape[1:3]):
        raise UserError(f"A window of size {size} needs a stack of images at least that large, not {stack.shape}.")
    grey = stack.reshape(*stack.shape[:3], -1)
    # Sums of whole numbers are exact, so windows that are equally bright stay equal.
    sums = grey.sum(axis=3, dtype=float)
    for axis in (1, 2):
        sums = np.einsum("...k->...", sliding_window_view(sums, size, axis))
    cut = best_cut(sums.reshape(len(stack), -1) / (size * size * grey.shape[3]), y)
    top, left = divmod(cut.column, sums.shape[2])
    return Rule(top, left, size, cut.threshold, cut.sign)


def as_signs(y: ArrayLike, examples: int) -> Indices:
    """Check that there is one label for each example, and that each is -1 or +1."""
    labels = as_labels(y, "y", examples)
    if not np.isin(labels, (-1, 1)).all():
        raise UserError("y must hold only -1 and +1; np.where(y == 1, 1, -1) makes such labels.")
    return labels.astype(np.intp)
