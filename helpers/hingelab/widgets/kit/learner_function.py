"""Runs a learner's function inside a widget, and keeps the widget working whatever that function does."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from hingelab.checks import coerce, watch
from hingelab.errors import UserError

SECONDS = 3.0  # for one call


class LearnerFunction:
    """Calls the learner's function, and returns the library's result if theirs is missing, fails or cannot be drawn."""

    def __init__(self, name: str, theirs: Callable[..., Any] | None, library: Callable[..., Any]) -> None:
        if theirs is not None and not callable(theirs):
            raise UserError(f"Pass the function itself, without calling it: {name}={name}.")
        if theirs is library:  # what a lesson passes until the learner's own is right
            theirs = None
        self.name, self.theirs, self.library = name, theirs, library
        self.problem = ""  # what went wrong in the calls for the latest drawing
        self.reported = False  # whether that has been drawn, so that the next call starts afresh
        self.written = theirs is not None
        self._stopped = False

    @property
    def status(self) -> str:
        """A sentence on whose function is running; empty if the learner passed none."""
        if self.problem:
            return f"Your {self.name} {self.problem}\nAny results on show are the library's."
        if self.written:
            ours = str(getattr(self.theirs, "__module__", "")).startswith("hingelab.")
            return "" if ours else f"Running your {self.name}."
        if self.theirs:
            return f"Your {self.name} is not written yet, so the library's runs. Write it, then run this cell again."
        return ""

    def __call__(self, *args: Any) -> Any:
        expected = self.library(*args)
        if self.theirs is None or not self.written or self._stopped:
            return expected
        if self.reported:
            self.problem, self.reported = "", False
        copies = [arg.copy() if isinstance(arg, np.ndarray) else arg for arg in args]
        try:
            with watch.time_limit(SECONDS), np.errstate(all="ignore"):
                result = self.theirs(*copies)
            if not (problem := _why_undrawable(result, expected)):
                return coerce.like(result, expected, exact=True)
            self.problem = problem
        except NotImplementedError:
            self.written = False
        except watch.Stopped:
            self._stopped = True  # or every later movement would wait as long
            self.problem = f"ran for {SECONDS:g} s and was stopped. Does a loop never end? Fix it and rerun this cell."
        except (Exception, SystemExit) as error:
            line = watch.learners_line(error, getattr(inspect.unwrap(self.theirs), "__globals__", None))
            self.problem = f"raised {type(error).__name__}: {str(error)[:300]}" + (f"\n    {line}" if line else "")
        return expected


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
