"""Runs versions of a learner's answer on an exercise's cases, and says how each did."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from hingelab.checks import compare, runner, values
from hingelab.checks.diagnosis import milestones, mistakes
from hingelab.checks.diagnosis.listing import Listing
from hingelab.checks.diagnosis.machine import Machine, Run, Tap
from hingelab.checks.records import Exercise, Mistake, Outcome
from hingelab.checks.trials import Trial, trials_of
from hingelab.checks.watch import Stopped

COMPARISON_COST = 20
SPARE_STEPS = 1000  # that any version may take


@dataclass(frozen=True)
class Version:
    """The answer, perhaps edited, and the arguments that it is given as floats and not as integers."""

    listing: Listing
    floats: tuple[str, ...] = ()


class Experiments:
    """Cases are known by their position: the visible ones first, and then the fresh ones."""

    def __init__(self, exercise: Exercise, machine: Machine) -> None:
        self.exercise, self.machine = exercise, machine
        self.cases = exercise.cases + exercise.fresh
        self.visible, self.fresh = range(len(exercise.cases)), range(len(exercise.cases), len(self.cases))
        self.arguments = [runner.arguments_of(case.inputs) for case in self.cases]
        self.expected = [values.decode(case.expected) for case in self.cases]
        self.milestones = milestones.decoded(exercise.milestones)
        self.runs = cache(self._runs)
        self.failing = cache(self._failing)
        self.readings = cache(self._readings)
        self.matches = cache(self._matches)
        self.known_mistake = cache(self._known_mistake)
        self._right_numbers = list(map(milestones.numbers, self.expected))

    def run(self, version: Version, case: int, tap: Tap | None = None, record: bool = False) -> Run:
        arguments = self.arguments[case]
        if version.floats:
            arguments = arguments | {name: np.asarray(arguments[name], float) for name in version.floats}
        return self.machine.run(version.listing, arguments, tap, record)

    def right(self, run: Run, case: int) -> bool:
        """Whether a run returned the right value. A changed argument is a fault of its own, and is not counted here."""
        if run.error:
            return False
        self.machine.work += COMPARISON_COST
        try:
            if self.exercise.goal:
                return Trial(self.exercise, self.cases[case], _outcome(run)).right_value
            same = compare.same(run.result, self.expected[case], self.exercise.tolerance)
            return same and not (self.exercise.integers and compare.holds_floats(run.result))
        except Exception:  # an edited function may return anything
            return False

    def repeats(self, run: Run, trial: Trial) -> bool:
        """Whether a run ended as the check's own call did."""
        if run.error or trial.outcome.error:
            return bool(run.error and trial.outcome.error)
        if self.machine.uses_empty:  # whose entries are whatever was in memory
            return True
        got = _outcome(run).value
        return bool(got == trial.outcome.value) or compare.same(values.decode(got), trial.got, self.exercise.tolerance)

    def fit_limits(self, version: Version) -> None:
        """Lets an edited answer take a few times the steps and the room that this one needs, and no more."""
        runs = [run for run in self.runs(version) if run.error != Stopped.__name__]
        self.machine.strict = self.machine.uses_solver
        self.machine.most_steps = SPARE_STEPS + 3 * max((run.steps for run in runs), default=0)
        self.machine.most_entries = 2000 + 4 * max((run.largest for run in runs), default=0)

    def agreeing(self, run: Run, case: int) -> int:
        """How many of a result's numbers, other than zeros, are right. It is -1 if their count is not."""
        got, right = milestones.numbers(run.result), self._right_numbers[case]
        return int(((np.abs(got - right) < 1e-6) & (right != 0)).sum()) if got.size == right.size else -1

    def closeness(self, version: Version) -> float:
        """Between 0 and 1: a little for each result of the right size, and more for each right number in it."""
        self.machine.work += 10 * len(self.cases)
        counts = np.array([self.agreeing(run, case) for case, run in enumerate(self.runs(version))])
        sizes = np.maximum(1, list(map(np.count_nonzero, self._right_numbers)))
        return float(np.mean((counts >= 0) * (0.2 + 0.8 * counts / sizes)))

    def differ(self, first: Version, second: Version) -> bool:
        """Whether the second version returns a result on some case, and the first another or none."""
        return any(
            not new.error
            and (old.error or not milestones.alike(*(milestones.numbers(one.result) for one in (old, new))))
            for old, new in zip(self.runs(first), self.runs(second), strict=True)
        )

    def _runs(self, version: Version) -> list[Run]:
        return [self.run(version, case) for case in range(len(self.cases))]

    def _failing(self, version: Version) -> list[int]:
        """The cases, visible or fresh, on which the result is wrong."""
        return [case for case, run in enumerate(self.runs(version)) if not self.right(run, case)]

    def _known_mistake(self, version: Version) -> Mistake | None:
        self.machine.work += 150 * len(self.exercise.mistakes) + 50 * len(self.visible)
        outcomes = list(map(_outcome, self.runs(version)))
        found = mistakes.recognise(self.exercise, trials_of(self.exercise, self.exercise.cases, outcomes))
        return found[0] if found else None

    def _readings(self, version: Version, case: int) -> dict[tuple[int, str], np.ndarray]:
        """The numbers that each line gives on a case."""
        recorder = milestones.Recorder()
        run = self.run(version, case, recorder, record=True)
        return {key: milestones.numbers(value) for key, value in recorder.readings(run, version.listing)}

    def reached(self, version: Version) -> set[int]:
        """The lines that give a milestone, an argument or a size."""
        return set(self.matches(version))

    def progress(self, version: Version) -> int:
        """How many different milestones the lines give. Arguments and sizes are too easily met to count."""
        return len({which for which in self.matches(version).values() if which < len(self.milestones)})

    def _matches(self, version: Version, loosely: bool = False) -> dict[int, int]:
        """The lines that give one of the `_sound` values, with its position, on each case that has milestones.

        With `loosely`, order and zeros matter only among whole numbers, which may be indices.
        """
        readings = {case: self.readings(version, case) for case in self.exercise.milestones.cases}
        form = milestones.unordered if loosely else np.ravel
        by_line = defaultdict[int, dict[str, int | None]](dict)
        for at, name in sorted({key for seen in readings.values() for key in seen}):
            rows = {case: form(seen[at, name]) for case, seen in readings.items() if (at, name) in seen}
            self.machine.work += 40 + 5 * len(self.milestones)
            fitting = (
                which
                for which, known in enumerate(self._sound)
                if all(milestones.alike(row, form(known[case])) for case, row in rows.items())
            )
            by_line[at][name] = next(fitting, None) if len(rows) > 1 and any(map(np.any, rows.values())) else None
        found = {}
        for at, named in by_line.items():
            line, match = version.listing[at], named.pop("", None)
            # A value may be right and yet be stored wrongly, as by `=` for `+=`, so only plain lines are judged by it.
            if match is None or not (not line.sets or line.tail == ":" or line.head == f"{line.sets[0]} = "):
                match = None if None in named.values() else next(iter(named.values()), None)
            if match is not None:
                found[at] = match
        return found

    @cached_property
    def _sound(self) -> list[dict[int, np.ndarray]]:
        """The milestones, and what needs no storing: the expected result, the arguments and their sizes."""

        def given(case: int) -> list[Any]:
            arguments = list(self.arguments[case].values())
            lengths = [(*getattr(one, "shape", ()), 1, 1)[axis] for one in arguments for axis in (0, 1)]
            return [self.expected[case], *arguments, *lengths, *map(range, lengths)]

        cases = self.exercise.milestones.cases
        rows = zip(*(map(milestones.numbers, given(case)) for case in cases), strict=True)
        varied = [row for row in rows if all(one.size for one in row) and len(set(map(milestones.mark, row))) > 1]
        return self.milestones + [dict(zip(cases, row, strict=True)) for row in varied]


def _outcome(run: Run) -> Outcome:
    return Outcome(error=run.error) if run.error else Outcome(values.encode(run.result))
