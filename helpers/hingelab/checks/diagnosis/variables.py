"""What a learner's variables hold, line by line, in one run."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from hingelab.checks import values
from hingelab.checks.diagnosis.listing import Listing, Place
from hingelab.checks.diagnosis.machine import Run

MOST_PASSES = 3  # shown for a line in a loop, besides the last


@dataclass(frozen=True)
class Row:
    place: Place
    name: str
    shape: str
    value: str


def rows(listing: Listing, run: Run) -> list[Row]:
    """A row for each variable that a line sets, and for each value returned, in the order in which they ran."""
    totals, passes = Counter(at for at, _ in run.held), Counter[int]()
    found = []
    for at, held in run.held:
        passes[at] += 1
        line, note = listing[at], f" (pass {passes[at]} of {totals[at]})" if totals[at] > 1 else ""
        if passes[at] <= MOST_PASSES or passes[at] == totals[at]:
            for name, value in held.items():
                if name or line.head.startswith("return"):
                    found.append(Row(line.place, (name or "returned") + note, *described(value)))
    if run.error:
        found.append(Row(listing[run.last].place, "stops here", "", run.error))
    return found


def described(value: Any) -> tuple[str, str]:
    """A value's shape or type, and the value as a learner would type it."""
    plain = values.decode(values.encode(value))
    return _shape(value), values.clip(values.show(plain), 600)


def _shape(value: Any) -> str:
    if isinstance(value, values.Code):
        return "function"
    if isinstance(value, np.ndarray | np.generic):
        return f"{value.shape} {value.dtype}"
    return type(value).__name__ + (f" of {len(value)}" if isinstance(value, list | tuple | dict | set) else "")
