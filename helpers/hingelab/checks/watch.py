"""Watches a learner's function while it runs, stops it if it goes on too long, and finds the line where it stopped.

A check uses `Watch`, which counts steps, so that a score is the same on any machine. While it traces the function, it
also notices a call to a ready-made answer. A widget uses `time_limit`, because tracing would slow every drag.
"""

import ctypes
import linecache
import sys
import threading
import time
import traceback
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from types import CodeType, FrameType
from typing import Any

import numpy as np

MAX_LINES = 200_000  # in one call; plain nested loops need a few thousand on the largest case
ALWAYS_SHORTCUTS = tuple(
    f"sklearn.{part}" for part in ("linear_model", "metrics", "model_selection", "neighbors", "svm")
)
# These offer one job under many names, so an exercise that refuses one of the names refuses them all.
FAMILIES = ("scipy.spatial", "sklearn.preprocessing")
# Small steps that an answer may borrow, unless the step is the very thing asked.
BORROWABLE = ("accuracy", "log_sum_exp", "margins", "scores", "sigmoid", "softmax", "true_scores")
# Importing, loading data, printing and drawing answer nothing and are no loop, whatever they call in turn.
HARMLESS = (
    *(f"hingelab.{part}" for part in ("content", "datasets", "plots", "scoring", "toy")),
    *("lazy_loader", "numpy._core.arrayprint", "pprint", "IPython", "matplotlib"),
)

_deadlines: dict[int, float] = {}  # for each thread that is inside `time_limit`


class Stopped(BaseException):
    """Ends a function that ran too long. It is no Exception, so that a learner's `except Exception` lets it through."""


def learners_line(error: BaseException, namespace: dict[str, Any] | None) -> str:
    """The text of the last line that ran before `error`, among the functions that were defined in `namespace`."""
    for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
        if frame.f_globals is namespace:
            return linecache.getline(frame.f_code.co_filename, number or 0).strip()
    return ""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raises `Stopped` in this thread when the time is up. A signal would reach only the main thread."""
    _start_clock()
    _deadlines[threading.get_ident()] = time.monotonic() + seconds
    try:
        yield
    finally:
        del _deadlines[threading.get_ident()]


@cache
def _start_clock() -> None:
    """Starts the one thread that serves every `time_limit`. A new thread for each call would slow a drag."""
    threading.Thread(target=_stop_overdue_threads, name="hingelab time limit", daemon=True).start()


def _stop_overdue_threads() -> None:
    while True:
        time.sleep(0.25)
        for thread, deadline in _deadlines.copy().items():
            if deadline < time.monotonic():
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(Stopped))


def inside_a_check() -> bool:
    """Whether the caller is part of an answer that a check is running."""
    return isinstance(getattr(sys.gettrace(), "__self__", None), Watch)


@dataclass
class Watch:
    """Traces an answer: counts its lines and calls, stops it after `MAX_LINES`, and notes a call to a shortcut."""

    namespace: dict[str, Any]
    shortcuts: list[str]
    allowed: Collection[CodeType]  # what stands in for earlier exercises
    lines: int = 0
    calls: int = 0
    shortcut: str = ""
    _ignoring: bool = False

    @contextmanager
    def running(self) -> Iterator[None]:
        """Traces the code in a `with` block, counting from zero."""
        self.lines, self.calls, self._ignoring = 0, 0, False
        previous = sys.gettrace()
        sys.settrace(self._on_call)
        try:
            yield
        finally:
            sys.settrace(previous)

    def _on_call(self, frame: FrameType, event: str, arg: Any) -> Any:
        if self._ignoring:
            return None
        self.calls += 1
        if frame.f_globals is self.namespace:
            self.shortcut = self.shortcut or self._compiled_shortcut(frame.f_code)
            return self._on_line
        module, name = frame.f_globals.get("__name__", ""), frame.f_code.co_name
        if (
            frame.f_code in self.allowed
            or name == "<module>"
            or module.startswith(HARMLESS)
            or self._may_borrow(module, name)
        ):
            self._ignoring, frame.f_trace_lines = True, False
            return self._on_ignored
        if not self.shortcut and module.startswith(("hingelab.", "sklearn.", "scipy.")):
            self.shortcut = self._called_shortcut(module, name)
        return None

    def _on_line(self, frame: FrameType, event: str, arg: Any) -> Any:
        self.lines += 1
        if self.lines > MAX_LINES:
            raise Stopped
        return self._on_line

    def _on_ignored(self, frame: FrameType, event: str, arg: Any) -> Any:
        """Waits for a harmless or allowed function to return. Nothing that it calls is counted."""
        self._ignoring = event != "return"
        return self._on_ignored

    def _may_borrow(self, module: str, name: str) -> bool:
        """Whether a function is one of the small steps that this exercise may take from a library."""
        name = name.removesuffix("_score")  # as scikit-learn names its metrics
        return module.startswith(("hingelab.", "sklearn.")) and name in BORROWABLE and not self._is_shortcut(name)

    def _is_shortcut(self, name: str) -> bool:
        """Whether a shortcut has this name. Modules are not compared, since libraries define things in private ones."""
        return any(known.rpartition(".")[2] == name for known in self.shortcuts)

    def _compiled_shortcut(self, code: CodeType) -> str:
        """The compiled SciPy shortcut that `code` names, or "". Tracing cannot see a call to a compiled function."""
        special = sys.modules.get("scipy.special")
        for name in code.co_names if special else ():
            value = self.namespace.get(name, getattr(special, name, None))
            if isinstance(value, np.ufunc) and (path := f"scipy.special.{value.__name__}") in self.shortcuts:
                return path
        return ""

    def _called_shortcut(self, module: str, name: str) -> str:
        """The dotted name of a function if it does the exercise's whole job, or else ""."""
        families = [family for family in FAMILIES if any(known.startswith(family) for known in self.shortcuts)]
        whole_job = self._is_shortcut(name) or module.startswith(("hingelab.", *ALWAYS_SHORTCUTS, *families))
        return f"{module}.{name}" if whole_job and not module.startswith("hingelab.checks") else ""
