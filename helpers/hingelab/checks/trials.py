"""A case beside what an answer did with it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

import hingelab
from hingelab.checks import coerce, compare, values
from hingelab.checks.records import Case, Exercise, Outcome


def read_value(outcome: Outcome) -> Any:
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
        if self.outcome.error:
            return False
        if self.exercise.goal:
            return compare.finite(self.got) and not self.unmet_goal
        if self.outcome.value == self.case.expected:  # as most right results are, so nothing need be decoded
            return True
        return compare.same(self.got, self.expected, self.exercise.tolerance)

    @property
    def right(self) -> bool:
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
    """One for each case that was reached."""
    return [Trial(exercise, case, outcome) for case, outcome in zip(cases, outcomes, strict=False)]
