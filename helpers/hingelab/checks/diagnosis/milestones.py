"""Compares a learner's values with milestones, which are the values that right answers pass through.

Only the numbers are compared, in order. So the rows that a loop makes one at a time match a table made at once.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from hingelab.checks.diagnosis.listing import Listing
from hingelab.checks.diagnosis.machine import Run, Tap, snapshot
from hingelab.checks.records import Milestones
from hingelab.checks.standins import Namespace

NOTHING = np.empty(0)


def numbers(value: Any) -> np.ndarray:
    """All the numbers in a value, in one row of floats."""
    if isinstance(value, np.ndarray | np.generic):
        return np.asarray(value, float).ravel() if value.dtype.kind in "biuf" else NOTHING
    if isinstance(value, float) or (isinstance(value, int) and value.bit_length() < 64):
        return np.array([value], float)
    if isinstance(value, list | tuple | range | dict) and value:
        return np.concatenate([numbers(part) for part in (value.values() if isinstance(value, dict) else value)])
    return NOTHING


def alike(first: np.ndarray, second: np.ndarray) -> bool:
    """Whether two rows of numbers agree, as far as milestones are stored."""
    if first.size != second.size:
        return False
    return bool(((first == second) | (np.abs(first - second) <= 2e-6 + 1e-7 * np.abs(first).clip(0, 1e9))).all())


def unordered(array: np.ndarray) -> np.ndarray:
    """The numbers without their order and their zeros, unless all are whole."""
    return np.sort(array[array != 0]) if (array % 1).any() else array.ravel()


def mark(value: Any) -> tuple[int, float]:
    """A key that values with the same numbers nearly always share, and others nearly never."""
    row = numbers(value)
    return row.size, round(float(row @ np.sqrt(np.arange(2.0, row.size + 2))), 3)


def decoded(stored: Milestones) -> list[dict[int, np.ndarray]]:
    """Each milestone's value on each case that has them, by the case's position."""
    return [{case: np.array(one) for case, one in zip(stored.cases, row, strict=True)} for row in stored.values]


class Recorder:
    """A `Tap` that keeps the values of every line's expression."""

    def __init__(self) -> None:
        self.values: defaultdict[int, list[Any]] = defaultdict(list)

    def __call__(self, at: int, value: Any, variables: Namespace) -> Any:
        self.values[at].append(snapshot(value))
        return value

    def readings(self, run: Run, listing: Listing) -> Iterator[tuple[tuple[int, str], Any]]:
        """By line and variable: what each variable last held after the line and, under "", the expression's values."""
        for at, held in dict(run.held).items():
            yield from (((at, name), value) for name, value in held.items() if name and listing[at].tail != ":")
        yield from (((at, ""), seen[0] if len(seen) == 1 else seen) for at, seen in self.values.items())


def replacing(line: int, milestone: np.ndarray, piecewise: bool) -> Tap:
    """A `Tap` that gives a line the milestone for its value: whole, or cut into pieces shaped like the line's own."""
    used = 0

    def tap(at: int, value: Any, variables: Namespace) -> Any:
        nonlocal used
        if at != line:
            return value
        if not piecewise:
            return milestone.copy()[()]
        start, used = used, used + np.size(value)
        return milestone.ravel()[start:used].reshape(np.shape(value)).copy()[()]

    return tap
