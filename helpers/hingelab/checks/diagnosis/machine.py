"""Runs a listing, quickly enough to try thousands of changed ones.

The function is compiled once, with each line's expression replaced by a call to the machine. So a changed expression
is all that has to be compiled again, and the machine sees every value: it counts steps, stops runaway growth, and can
record a value or put another in its place.
"""

import copy
import functools
import math
import re
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from types import CodeType
from typing import Any

import numpy as np

from hingelab.checks import values
from hingelab.checks.diagnosis.isolation import Blocked
from hingelab.checks.diagnosis.listing import Listing
from hingelab.checks.standins import Namespace
from hingelab.checks.watch import Stopped, time_limit

# Work is counted in units of about half a microsecond, so that every machine stops at the same point.
RUN_COST, STEP_COST, CHARACTER_COST = 25, 4, 1.0
CALL_COST, SLOW_CALL_COST, ENTRY_COST = 3, 80, 0.05  # a slow call is to an earlier exercise or a solver
RUN_SECONDS = 0.5  # stops an endless loop inside one line, which takes no steps
EMPTY = re.compile(r"\bnp\.empty(_like)?\(")
SOLVER = re.compile(r"polyfit|\.fit\(|lstsq|pinv|svd|eig(h|vals)?\(")

Tap = Callable[[int, Any, Namespace], Any]  # given a line's index, its value and the variables, returns the value


class OutOfWork(Exception):
    """The search has done all the work that it may."""


@dataclass
class Run:
    result: Any = None
    error: str = ""  # the exception's type
    last: int = 0  # the line that ran last, or that raised
    steps: int = 0
    largest: int = 0  # the most entries in one value
    held: list[tuple[int, Namespace]] = field(default_factory=list)  # if recorded: each line run, and what it set
    variables: dict[int, Namespace] = field(default_factory=dict)  # if recorded: the local variables at each line
    changed: dict[str, int] = field(default_factory=dict)  # if recorded: the line that first changed each argument


class Machine:
    """Calls the function `name` of a listing, or of an edited one, whose global variables are `scope`."""

    def __init__(self, name: str, scope: Namespace, listing: Listing) -> None:
        self.name, self.scope = name, scope
        self.uses_empty = any(EMPTY.search(line.value) for line in listing)
        # Given NaN, LAPACK's solvers print from C and may never return. So edits of such code stop at the first NaN.
        self.uses_solver, self.strict = any(SOLVER.search(line.value) for line in listing), False
        self.work, self.most_work, self.deadline = 0.0, math.inf, math.inf
        self.most_steps, self.most_entries = 20_000, 10**6
        self.reads_large_data = any(_entries(value) > values.MAX_ELEMENTS for value in scope.values())
        self._compile = functools.cache(self._compile_anew)
        self._cost = functools.cache(self._cost_anew)
        self._skeletons: dict[Any, CodeType] = {}

    def run(self, listing: Listing, arguments: Namespace, tap: Tap | None = None, record: bool = False) -> Run:
        """Calls the function on copies of the arguments. Any exception but an interruption ends up in the result."""
        if self.work > self.most_work or time.monotonic() > self.deadline:
            raise OutOfWork
        run = Run()
        scope = {name: one if self.reads_large_data else snapshot(one) for name, one in self.scope.items()}
        given = {name: snapshot(value) for name, value in arguments.items()}

        def evaluate(at: int, variables: Namespace) -> Any:
            endless = any(_holds_itself(variables.get(name)) for name in listing[run.last].sets)
            run.last, run.steps = at, run.steps + 1
            if endless or run.steps > self.most_steps:
                raise Stopped
            visible = scope | variables
            if record:
                run.variables[at] = dict(variables)
            try:
                value = eval(self._compile(listing[at].value, "eval"), visible)
            except Blocked:
                value = None
            except Exception as error:
                if not any(frame.f_globals is scope for frame, _ in traceback.walk_tb(error.__traceback__)):
                    run.last = at  # a helper that this line called has returned since
                raise
            entries = _entries(value)
            run.last, run.largest = at, max(run.largest, entries)
            cost = self._cost(listing[at].value)
            self.work += (
                cost * max(1, min(entries, 20)) if " for " in listing[at].value else cost + entries * ENTRY_COST
            )
            if run.largest > self.most_entries:
                raise Stopped
            if record and not listing[at].sets:
                run.held.append((at, {"": snapshot(value)}))
            return tap(at, value, visible) if tap else value

        def after(at: int, variables: Namespace) -> None:
            run.held.append((at, {name: snapshot(variables[name]) for name in listing[at].sets if name in variables}))
            for name, value in given.items():
                if name not in run.changed and not callable(value) and not _equal(value, arguments[name]):
                    run.changed[name] = at

        scope.update(_evaluate_=evaluate, _after_=after, _locals_=locals, _filled_=_filled)
        try:
            with time_limit(RUN_SECONDS), np.errstate(all="raise", under="ignore") if self.strict else nullcontext():
                exec(self._skeleton(listing, record), scope)
                run.result = scope[self.name](*given.values())
        except (Exception, Stopped, SystemExit) as error:
            run.error = type(error).__name__
        run.changed = {name: at for name, at in run.changed.items() if not _equal(given[name], arguments[name])}
        self.work += RUN_COST + len(listing) + STEP_COST * run.steps * (3 if record else 1)
        return run

    @contextmanager
    def overtime(self) -> Iterator[None]:
        """Lifts the limit on work in a `with` block, to weigh up what has been found. The deadline still holds."""
        most_work, self.most_work = self.most_work, math.inf
        try:
            yield
        finally:
            self.most_work = most_work

    def _cost_anew(self, expression: str) -> float:
        """The work of evaluating an expression once, judged by what it calls."""
        called = re.findall(r"(\w+)\(", expression)
        return sum(SLOW_CALL_COST if name in self.scope or SOLVER.match(f"{name}(") else CALL_COST for name in called)

    def _skeleton(self, listing: Listing, record: bool) -> CodeType:
        key = (record, *((line.depth, line.head, bool(line.value)) for line in listing))
        if key not in self._skeletons:
            text = ""
            for at, line in enumerate(listing):
                call = f"_evaluate_({at}, _locals_())" if line.value else ""
                if call and any(other.depth and other.head.startswith("def ") for other in listing):
                    call = f"({call} if 1 else ({line.value}))"  # an inner function sees only the names that it uses
                text += f"{' ' * line.depth}{line.head}{call}{line.tail}\n"
                if record and line.sets:  # a loop's variables are noted inside it
                    text += f"{' ' * (line.depth + (line.tail == ':'))}_after_({at}, _locals_())\n"
            self._skeletons[key] = self._compile(text, "exec")
        return self._skeletons[key]

    def _compile_anew(self, text: str, mode: str) -> CodeType:
        self.work += 10 + CHARACTER_COST * len(text)
        text = EMPTY.sub(r"_filled_('\1', ", text)
        code: CodeType = compile(text, "<search>", mode, dont_inherit=True)
        return code


def snapshot(value: Any) -> Any:
    """A copy of an array or a container, which later lines cannot change. Anything else is returned as it is."""
    if isinstance(value, np.ndarray):
        return value.copy()
    if type(value) in (list, tuple):
        return type(value)(map(snapshot, value))
    return copy.deepcopy(value) if isinstance(value, dict | set) else value


def _filled(suffix: str, *arguments: Any, **options: Any) -> np.ndarray:
    """`np.empty` or `np.empty_like`, with the same useless entries every time."""
    array: np.ndarray = getattr(np, f"empty{suffix}")(*arguments, **options)
    if array.size <= values.MAX_ELEMENTS:
        array.fill(77)
    return array


def _holds_itself(value: Any, depth: int = 0) -> bool:
    """Whether a list is nested without end, as after `rows.append(rows)`. NumPy would hang on it."""
    if type(value) not in (list, tuple):
        return False
    return depth > values.MAX_DEPTH or any(_holds_itself(one, depth + 1) for one in value if type(one) in (list, tuple))


def _entries(value: Any) -> int:
    if isinstance(value, np.ndarray):
        return value.size
    if isinstance(value, int):
        return value.bit_length()
    return len(value) if isinstance(value, list | tuple | range | str) else 0


def _equal(value: Any, other: Any) -> bool:
    if isinstance(value, np.ndarray):
        return (value.shape, value.tobytes()) == (other.shape, other.tobytes())
    return values.encode(value) == values.encode(other)
