"""Pairs each case with what an answer did on it, and decides whether that was right. Such a pair is a trial."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

import hingelab
from hingelab.checks import coerce, compare, values
from hingelab.checks.records import Case, Exercise, Outcome


def read_value(outcome: Outcome) -> Any:
    """The decoded result of a call, or a placeholder if it cannot be decoded."""
    try:
        return values.decode(outcome.value)
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):  # a sandbox may send anything
        return values.Other("something unreadable")


@dataclass
class Trial:
    exercise: Exercise
    case: Case
    outcome: Outcome

    @cached_property
    def inputs(self) -> dict[str, Any]:
        return {name: values.decode(value) for name, value in self.case.inputs.items()}

    @cached_property
    def expected(self) -> Any:
        return values.decode(self.case.expected)

    @cached_property
    def got(self) -> Any:
        return read_value(self.outcome)

    @cached_property
    def right_value(self) -> bool:
        """Whether the result is the expected one or, in an open-ended exercise, meets the goal."""
        if self.outcome.error:
            return False
        if self.exercise.goal:
            return compare.finite(self.got) and not self.unmet_goal
        if self.outcome.value == self.case.expected:  # as most right results are, so nothing need be decoded
            return True
        return compare.same(self.got, self.expected, self.exercise.tolerance)

    @property
    def right(self) -> bool:
        """Whether the case passes: the value is right, no argument was changed, and indices are integers."""
        return self.right_value and not self.outcome.changed and not self.floats_for_indices

    @property
    def floats_for_indices(self) -> bool:
        return self.exercise.integers and compare.holds_floats(self.got)

    @cached_property
    def unmet_goal(self) -> str:
        """What an open-ended answer still lacks, in its lesson's words."""
        scope: dict[str, Any] = {"np": np, "hingelab": hingelab}
        exec(self.exercise.goal, scope)
        if self.exercise.returns and not isinstance(self.expected, dict):
            result: Any = [coerce.as_arrays(part) for part in coerce.parts(self.got, self.expected) or []]
        else:
            result = coerce.as_arrays(self.got)
        try:
            with np.errstate(all="ignore"):
                return scope["goal"](result, **self.inputs) or ""
        except (ValueError, TypeError, LookupError, AttributeError):
            return "Your result does not have the form that the exercise describes."


def trials_of(exercise: Exercise, cases: list[Case], outcomes: list[Outcome]) -> list[Trial]:
    """A trial for each case that has an outcome. A run that ended early has fewer outcomes than cases."""
    return [Trial(exercise, case, outcome) for case, outcome in zip(cases, outcomes, strict=False)]
