"""Records what earlier solutions return when an exercise calls them, for a release that may not hold their code."""

import copy
import inspect
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

import msgspec
import numpy as np

from hingelab.checks import standins, values
from hingelab.checks.records import Replay

MAX_BYTES = 300_000  # of one function's results in one exercise
MAX_CUT = 500  # entries of an array that is also recorded in pieces

Call = tuple[tuple[Any, ...], dict[str, Any]]


class Recorder:
    """Runs a solution in its place, and keeps the results."""

    def __init__(self, solution: Callable[..., Any]) -> None:
        self._solution, self._room = solution, MAX_BYTES
        self._calls: list[Call] = []
        parameters = inspect.signature(solution).parameters
        self._replay = Replay({name: standins.digest(parameter.default) for name, parameter in parameters.items()})

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        # The caller gets the result as it is stored, so that its next call is the one that a learner's will make.
        if not standins.recall(self._replay, args, kwargs) and self._record(args, kwargs):
            self._calls.append(copy.deepcopy((args, kwargs)))
        found = standins.recall(self._replay, args, kwargs)
        return found[0] if found else self._solution(*args, **kwargs)

    def finish(self) -> Replay:
        """Adds the calls of a learner who passes the same numbers in another arrangement."""
        for args, kwargs in self._calls:
            for position, argument in enumerate(args):
                for piece in _pieces(argument):
                    with suppress(Exception):  # the solution does not take such a piece
                        self._record((*args[:position], piece, *args[position + 1 :]), kwargs)
        return self._replay

    def _record(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool:
        key = standins.call_key(self._replay, args, kwargs) if self._room > 0 else ""
        if not key or key in self._replay.results:
            return False
        args, kwargs = copy.deepcopy((args, kwargs))
        result = values.encode(self._solution(*args, **kwargs))
        if values.flaw(result) or standins.call_key(self._replay, args, kwargs) != key:
            return False
        self._replay.results[key] = result
        self._room -= len(key) + len(msgspec.json.encode(result))
        return True


def _pieces(argument: Any) -> Iterator[Any]:
    """An array transposed, flattened, by rows, by columns and entry by entry."""
    if isinstance(argument, np.ndarray) and argument.ndim and argument.size <= MAX_CUT:
        arrays: Iterable[np.ndarray] = (argument.T, argument.ravel(), *argument, *argument[:, None], *argument.T)
        yield from arrays
        yield from (row.tolist() for row in argument)
        yield from argument.flat
