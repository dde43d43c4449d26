"""What a WeightExplorer shows: the data, the weights and the loss. A state never changes, so undo is a list of them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hingelab import linear, losses, toy
from hingelab.arrays import Floats, Indices, as_class_numbers, as_floats, as_labels, as_matrix, encode
from hingelab.errors import UserError

MOST_POINTS, MOST_CLASSES, LARGEST_WEIGHT = 2000, 10, 1e4
REACH = 3.5  # the plane shows at least this far from the origin
Entry = tuple[int, int]  # a row of W, and a column: 0 or 1, or 2 for the bias


@dataclass(frozen=True, eq=False)
class State:
    data: str  # the data set's name
    X: Floats  # (N, 2)
    y: Indices
    classes: tuple[str, ...]
    reach: float
    weights: Floats  # (C, 3): W with b as a last column
    loss: str = "svm"
    delta: float = 1.0
    lam: float = 0.0

    @property
    def W(self) -> Floats:
        return self.weights[:, :2]

    @property
    def b(self) -> Floats:
        return self.weights[:, 2]

    @cached_property
    def scores(self) -> Floats:
        return linear.scores(self.X, self.W, self.b)

    @cached_property
    def right(self) -> Any:
        """Whether each example is classified correctly."""
        return self.scores.argmax(axis=1) == self.y

    @cached_property
    def gradient(self) -> Floats:
        """The gradient of the chosen loss with its penalty, laid out like `weights`."""
        return np.column_stack(linear.gradient(self.X, self.y, self.W, self.b, self.loss, self.lam, self.delta))

    @property
    def penalty(self) -> float:
        return self.lam * float((self.W**2).sum())

    def losses(self, loss: str) -> Floats:
        return losses.named(loss).losses(self.scores, self.y, self.delta)

    def with_weights(self, weights: Floats) -> "State":
        # Six decimals, so that the text to paste is short and yet is exactly what the widget holds.
        return replace(self, weights=weights.round(6) + 0.0)

    def loss_along(self, entry: Entry, values: Floats, loss: str) -> Floats:
        """The loss, with its penalty, as one entry takes each of `values` and the others stay."""
        row, column = entry
        feature = self.X[:, column] if column < 2 else np.ones(len(self.X))
        scores = np.tile(self.scores.T, len(values))  # (C, values * N), since NumPy is slow over short rows
        scores[row] += np.outer(values - self.weights[entry], feature).ravel()
        each = losses.named(loss).losses(scores.T, np.tile(self.y, len(values)), self.delta)
        extra = self.lam * (values**2 - self.weights[entry] ** 2) if column < 2 else 0
        return each.reshape(len(values), -1).mean(axis=1) + self.penalty + extra


def entry_name(entry: Entry) -> str:
    row, column = entry
    return f"W[{row},{column}]" if column < 2 else f"b[{row}]"


def initial_state(data: Any, W: ArrayLike | None = None, b: ArrayLike | None = None) -> State:
    """The state for a toy data set's name or a pair (X, y). Unless given, the weights leave something to improve."""
    X, y, classes = _examples(toy.load(data) if isinstance(data, str) else data, W)
    angles = np.radians(100 - (360 if len(classes) > 2 else 240) * np.arange(len(classes)) / len(classes))
    start = 1.3 * np.column_stack([np.cos(angles), np.sin(angles)])
    W = start.round(1) + 0.0 if W is None else as_floats(W, "W")
    b = np.zeros(len(classes)) if b is None else as_floats(b, "b")
    if W.shape != start.shape or b.shape != (len(classes),):
        raise UserError(
            f"This data needs W of shape {start.shape} and b of {(len(start),)}, not {W.shape} and {b.shape}."
        )
    reach = max(REACH, 1.05 * float(np.abs(X).max()))
    return State(
        data if isinstance(data, str) else "yours", X, y, classes, reach, np.column_stack([W, b]).astype(float)
    )


def _examples(data: Any, W: ArrayLike | None) -> tuple[Floats, Indices, tuple[str, ...]]:
    if not isinstance(data, tuple | list) or len(data) != 2:
        raise UserError(f"data must be a pair (X, y) or one of {', '.join(map(repr, toy.NAMES))}.")
    X = as_matrix(data[0], "X", columns=2).astype(float)
    labels = as_labels(data[1], "y", len(X))
    if labels.dtype.kind in "iu" and labels.min() >= 0 and labels.max() < MOST_CLASSES:
        count = max(2, int(labels.max()) + 1, 0 if W is None else len(as_matrix(W, "W")))
        y, classes = as_class_numbers(labels, "y", len(X), count), tuple(map(str, range(count)))
    else:
        names, y = encode(labels)
        classes = tuple(map(str, names))
    if len(X) > MOST_POINTS or not 2 <= len(classes) <= MOST_CLASSES:
        raise UserError(
            f"WeightExplorer draws up to {MOST_POINTS} points in 2 to {MOST_CLASSES} classes, "
            f"not {len(X)} in {len(classes)}; pass a subset."
        )
    return X, y, classes
