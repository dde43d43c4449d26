"""Runs a learner's function inside a widget, and keeps the widget working whatever that function does."""

import inspect
import traceback
from collections.abc import Callable
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from hingelab.checks import coerce, watch
from hingelab.checks.yours import Current
from hingelab.errors import UserError

SECONDS = 3.0  # for one call
TOLERANCE = 1e-4  # as a share of the largest right value: wide enough for an answer that computes in float32

Function = Callable[..., Any]


class LearnerFunction:
    """Calls the learner's function as it is now, right or wrong, and compares its result with the library's.

    It returns the library's result if theirs is missing, fails or cannot be drawn.
    """

    def __init__(self, name: str, theirs: Function | None, library: Function) -> None:
        self.name, self.library = name, library
        self.expected: Any = None  # the library's result in the latest call
        self.reported = False  # whether the latest calls have been drawn, so that the next call starts afresh
        self._version: object = object()
        self.follow(theirs)
        self.look_up()

    def follow(self, given: Function | None) -> None:
        """Takes the function to run from the next `look_up` on. One that a notebook defined is followed by its name."""
        if given is not None and not callable(given):
            raise UserError(f"Pass the function itself, without calling it: {self.name}={self.name}.")
        self._given: Any = given
        self._stopped = False  # a function that was only slow gets another try
        self._named = isinstance(given, FunctionType) and given.__globals__.get(given.__name__) is given

    @property
    def outdated(self) -> bool:
        """Whether the learner has changed the function, or something that it uses, since the last `look_up`."""
        return _version(self._find()) != self._version

    def look_up(self) -> bool:
        """Finds the learner's present function. If it has changed, forgets all about the old one and returns True."""
        self.theirs = self._find()
        before, self._version = self._version, _version(self.theirs)
        if self._version == before:
            return False
        self.problem = ""  # what went wrong in the calls for the latest drawing
        self.difference = ""  # how a result for the latest drawing differs from the library's
        self.wrong = ""  # the latest such difference, in any drawing
        self.unwritten = self.name if self.theirs is None and isinstance(self._given, Current) else ""
        self._stopped = False
        return True

    def _find(self) -> Function | None:
        found = self._given
        if self._named:
            found = found.__globals__.get(found.__name__)
        if isinstance(found, Current):
            found = found.answer
        ours = str(getattr(found, "__module__", "")).startswith("hingelab.")
        return found if callable(found) and found is not self.library and not ours else None

    @property
    def faulty(self) -> bool:
        """Whether the function fails here, or has given a wrong result."""
        return bool(self.problem or self.wrong)

    @property
    def status(self) -> str:
        """Says whose function is running, and how it compares with the library's."""
        if self.problem:
            return f"Your {self.name} {self.problem}\nAny results on show are the library's."
        if self.unwritten:
            whose = "the library's" if self.unwritten == self.name else f"the library's {self.name}"
            return f"Your {self.unwritten} is not written yet, so {whose} runs."
        if self.theirs is None:
            return f"Running the library's {self.name}."
        if not self.wrong:
            return f"Running your {self.name}."
        seen = f"Here it gives {self.wrong}" if self.difference else f"It is right here, but has given {self.wrong}"
        helpers = [name for name, value in _used_by(self.theirs).items() if _is_helper(value, self.theirs)]
        return f"Running your {self.name}. {seen}." + (f" It calls your {', '.join(helpers)}." if helpers else "")

    def right(self, show: Callable[[Any], str]) -> str:
        """The library's latest result as text, to go beside the learner's. Empty until theirs has been wrong."""
        return show(self.expected) if self.wrong else ""

    def try_on(self, *args: Any) -> None:
        """Also compares the two functions on arguments that are not drawn."""
        drawn = self.expected, self.difference, self.wrong
        self(*args)
        self.expected, self.difference, self.wrong = drawn[0], drawn[1], drawn[2] or self.wrong

    def __call__(self, *args: Any) -> Any:
        self.expected = expected = self.library(*args)
        if self.theirs is None or self.unwritten or self._stopped:
            return expected
        if self.reported:
            self.problem, self.difference, self.reported = "", "", False
        copies = [arg.copy() if isinstance(arg, np.ndarray) else arg for arg in args]
        try:
            with watch.time_limit(SECONDS), np.errstate(all="ignore"):
                result = self.theirs(*copies)
            if not (problem := _why_undrawable(result, expected)):
                result = coerce.like(result, expected, exact=True)
                if difference := _difference(result, expected):
                    self.difference = self.wrong = difference
                return result
            self.problem = problem
        except NotImplementedError as error:
            stub = traceback.extract_tb(error.__traceback__)[-1].name
            self.unwritten = stub if stub in _used_by(self.theirs) else self.name
        except watch.Stopped:
            self._stopped = True  # or every later movement would wait as long
            self.problem = f"ran for {SECONDS:g} s and was stopped. Does a loop never end?"
        except (Exception, SystemExit) as error:
            line = watch.learners_line(error, getattr(inspect.unwrap(self.theirs), "__globals__", None))
            self.problem = f"raised {type(error).__name__}: {str(error)[:300]}" + (f"\n    {line}" if line else "")
        return expected


def _is_helper(value: Any, function: Any) -> bool:
    return isinstance(value, FunctionType) and value.__globals__ is function.__globals__ and value is not function


def _used_by(function: Any) -> dict[str, Any]:
    """The global variables that a function names, directly or through its helpers."""
    used: dict[str, Any] = {}
    pending = [function.__code__] if isinstance(function, FunctionType) else []
    while pending:
        code = pending.pop()
        pending += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
        for name in code.co_names:
            if name not in used and (value := function.__globals__.get(name)) is not None:
                used[name] = value
                pending += [value.__code__] if _is_helper(value, function) else []
    return used


def _version(function: Any) -> list[object]:
    """A value that changes when the function is edited, but not when its cell only runs again."""

    def mark(value: Any) -> object:
        if isinstance(value, Current):
            value = value.answer
        if isinstance(value, FunctionType) and not value.__closure__:
            return value.__code__, [mark(one) for one in value.__defaults__ or () if not callable(one)]
        return value if isinstance(value, int | float | str) else id(value)

    return [mark(function), *map(mark, _used_by(function).values())]


def _difference(result: Any, expected: Any) -> str:
    """The learner's number and the right one, where they are furthest apart. Empty if they agree."""
    if isinstance(expected, tuple):
        found = enumerate(map(_difference, result, expected))
        return next((f"{text}, in result {i + 1} of {len(expected)}" for i, text in found if text), "")
    got, wanted = np.asarray(result), np.asarray(expected)
    gaps = np.abs(got - wanted)
    if not gaps.size or not gaps.max() > TOLERANCE * np.abs(wanted).max() + 1e-9:
        return ""
    at = np.unravel_index(gaps.argmax(), gaps.shape)
    place = f" at [{', '.join(map(str, at))}]" if gaps.size > 1 else ""
    digits = next(count for count in (4, 6, 17) if f"{got[at]:.{count}g}" != f"{wanted[at]:.{count}g}")
    return f"{got[at]:z.{digits}g}{place} where the right value is {wanted[at]:z.{digits}g}"


def _why_undrawable(result: Any, expected: Any) -> str:
    """Why `result` cannot be drawn in place of `expected`, a number, an array or a tuple of them. Empty if it can."""
    if isinstance(expected, tuple):
        if coerce.parts(result, expected) is None:
            return f"should return {len(expected)} values."
        return next(filter(None, map(_why_undrawable, result, expected)), "")
    if result is None:
        return "returned None. Is a return statement missing?"
    array, wanted = np.asarray(result), np.asarray(expected)
    if array.dtype.kind not in "biuf":
        return f"returned a {type(result).__name__} that does not hold real numbers."
    if array.shape != wanted.shape:
        return f"returned {_shape(array)}, but {_shape(wanted)} is needed."
    if (~np.isfinite(array) & np.isfinite(wanted)).any():
        return f"returned {'NaN' if np.isnan(array).any() else 'infinity'} here."
    if wanted.dtype.kind in "iu" and not coerce.is_whole(array):
        return "returned fractions, but whole numbers are needed."
    return ""


def _shape(array: np.ndarray) -> str:
    return f"shape {array.shape}" if array.ndim else "a single number"
