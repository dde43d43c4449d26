"""General properties of a right answer. The build finds which hold, and the search which an answer breaks."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from hingelab.checks import compare
from hingelab.checks.standins import Namespace

Call = Callable[[Namespace], Any]  # the result for these arguments, or None after an exception
Pair = tuple[Any, Any] | None  # two results that should be equal, or None if the property does not apply


def _rows_apart(call: Call, arguments: Namespace, name: str) -> Pair:
    moved = arguments[name].astype(float)
    moved[1:] = moved[1:, ::-1] * 1.5 + 1
    results = call(arguments), call(arguments | {name: moved})
    by_row = all(isinstance(one, list | np.ndarray) and np.shape(one)[:1] == (len(moved),) for one in results)
    return (results[0][0], results[1][0]) if by_row and len(moved) > 1 else None


def _shift(call: Call, arguments: Namespace, name: str) -> Pair:
    return call(arguments), call(arguments | {name: arguments[name] + 1.5})


def _order(call: Call, arguments: Namespace, name: str) -> Pair:
    rows = len(arguments[name])
    by_row = {
        key: one[::-1] for key, one in arguments.items() if isinstance(one, np.ndarray) and one.shape[:1] == (rows,)
    }
    return (call(arguments), call(arguments | by_row)) if rows > 1 else None


# Each is about the first argument, which must be a table of floats.
PROPERTIES = {
    "rows apart": (_rows_apart, "Row 0 of your result changes when only the other rows of `{}` change. It should not."),
    "shift": (_shift, "Your result changes when the same number is added to every entry of `{}`. It should not."),
    "order": (_order, "Your result changes when the rows of `{}` come in the reverse order. It should not."),
}


def outcomes(key: str, call: Call, cases: Iterable[Namespace], tolerance: float) -> set[bool]:
    """Whether the property holds, on each case where it can be tested."""
    found = set()
    for arguments in cases:
        name, table = next(iter(arguments.items()))
        if isinstance(table, np.ndarray) and table.ndim == 2 and table.dtype.kind == "f":
            try:
                pair = PROPERTIES[key][0](call, arguments, name)
            except ValueError:  # rows of unequal length
                continue
            if pair and compare.finite(pair):
                found.add(compare.same(*pair, tolerance))
    return found
