"""Watches a learner's function while it runs: counts its steps, and notices a call to a ready-made answer.

Steps, unlike seconds, are the same on a busy machine.
"""

import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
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
STEPS = ("accuracy", "log_sum_exp", "margins", "scores", "sigmoid", "softmax", "true_scores")
# Loading data, printing and drawing answer nothing and are no loop, whatever they call in turn.
HARMLESS = (
    *(f"hingelab.{part}" for part in ("content", "datasets", "lazy", "plots", "scoring", "toy")),
    *("numpy._core.arrayprint", "pprint", "IPython", "matplotlib"),
)


class TooManySteps(BaseException):
    """Not an Exception, so that a learner's `except Exception` does not swallow it."""


def inside_a_check() -> bool:
    return isinstance(getattr(sys.gettrace(), "__self__", None), Watch)


@dataclass
class Watch:
    namespace: dict[str, Any]
    shortcuts: list[str]
    allowed: Collection[CodeType]  # what stands in for earlier exercises
    lines: int = 0
    calls: int = 0
    shortcut: str = ""
    _excused: bool = False

    @contextmanager
    def running(self) -> Iterator[None]:
        self.lines, self.calls, self._excused = 0, 0, False
        previous = sys.gettrace()
        sys.settrace(self._on_call)
        try:
            yield
        finally:
            sys.settrace(previous)

    def _on_call(self, frame: FrameType, event: str, arg: Any) -> Any:
        if self._excused:
            return None
        self.calls += 1
        if frame.f_globals is self.namespace:
            self.shortcut = self.shortcut or self._compiled(frame.f_code)
            return self._on_line
        module, name = frame.f_globals.get("__name__", ""), frame.f_code.co_name
        if (
            frame.f_code in self.allowed
            or name == "<module>"
            or module.startswith(HARMLESS)
            or self._step(module, name)
        ):
            self._excused, frame.f_trace_lines = True, False
            return self._on_excused
        if not self.shortcut and module.startswith(("hingelab.", "sklearn.", "scipy.")):
            self.shortcut = self._ready_made(module, name)
        return None

    def _on_line(self, frame: FrameType, event: str, arg: Any) -> Any:
        self.lines += 1
        if self.lines > MAX_LINES:
            raise TooManySteps
        return self._on_line

    def _on_excused(self, frame: FrameType, event: str, arg: Any) -> Any:
        self._excused = event != "return"
        return self._on_excused

    def _step(self, module: str, name: str) -> bool:
        name = name.removesuffix("_score")  # as scikit-learn names its metrics
        return module.startswith(("hingelab.", "sklearn.")) and name in STEPS and not self._refused(name)

    def _refused(self, name: str) -> bool:
        """Functions are defined in private modules, so only the last part of a public name is compared."""
        return any(known.rpartition(".")[2] == name for known in self.shortcuts)

    def _compiled(self, code: CodeType) -> str:
        """A compiled function has no frame to trace, so it is looked for among the names that the code uses."""
        special = sys.modules.get("scipy.special")
        for name in code.co_names if special else ():
            value = self.namespace.get(name, getattr(special, name, None))
            if isinstance(value, np.ufunc) and (path := f"scipy.special.{value.__name__}") in self.shortcuts:
                return path
        return ""

    def _ready_made(self, module: str, name: str) -> str:
        if name == "__getattr__":  # a lazy import
            return ""
        families = [family for family in FAMILIES if any(known.startswith(family) for known in self.shortcuts)]
        whole_job = self._refused(name) or module.startswith(("hingelab.", *ALWAYS_SHORTCUTS, *families))
        return f"{module}.{name}" if whole_job and not module.startswith("hingelab.checks") else ""
