"""Sifts thousands of edits by running each on one or two failing cases. The few that show promise get a full trial."""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import numpy as np

from hingelab.checks import values
from hingelab.checks.diagnosis import edits, milestones
from hingelab.checks.diagnosis.edits import SWAP, TERM, Edit
from hingelab.checks.diagnosis.experiments import Experiments, Version
from hingelab.checks.diagnosis.listing import Listing, Place
from hingelab.checks.diagnosis.machine import Run

EDIT_COST = 40  # of making an edit and reading its result
MOST_ALIKE = 2  # edits to one line that are kept for showing the same sign
QUICK = 60  # the most steps of a case that every edit is run on

INTEGERS = (
    "Your function behaves differently when {names} holds integers than when it holds the same numbers as floats. "
    "An integer array drops fractions, and uint8 wraps around below 0 and above 255."
)


@dataclass(frozen=True)
class Step:
    """One edit, and the version that it leads to. `places` are the lines at which an edit does equally well."""

    version: Version
    places: tuple[Place, ...]
    size: int
    cause: str = ""
    edit: Edit | None = None  # None if arguments were turned into floats
    near: bool = False  # whether a result was then one simple step, such as a factor N, from the right one


class Screen:
    """Sifts the edits of one version, which must fail on some case."""

    def __init__(self, lab: Experiments, version: Version) -> None:
        self.lab, self.version, self.reached = lab, version, lab.reached(version)
        self.failing = [case for case in lab.failing(version) if case in lab.visible] or lab.failing(version)
        now = lab.runs(version)
        # An ordinary case shows one fault at a time. One that overflows as well would hide the repair of the other.
        ordinary = [case for case in self.failing if np.isfinite(milestones.numbers(now[case].result)).all()]
        ordinary = ordinary or self.failing
        ordinary = [case for case in ordinary if now[case].steps <= QUICK] or ordinary[:1]
        preferred = [case for case in ordinary if case in lab.exercise.milestones.cases] or ordinary
        self.probe = probe = preferred[(len(preferred) - 1) // 2]
        self.second = [case for case in self.failing[len(self.failing) // 4 :] if case != probe]
        self.second = [case for case in self.second if now[case].steps <= QUICK][:1]
        self.crashes, self.agreeing = bool(now[probe].error), lab.agreeing(now[probe], probe)
        own = {milestones.mark(now[probe].result), milestones.mark(None)}
        outcomes = [one.outcomes[probe] for one in lab.exercise.mistakes if probe in lab.visible]
        self.known = {milestones.mark(values.decode(outcome.value)) for outcome in outcomes} - own
        self.near = set(map(milestones.mark, self._near_results())) - own
        self.marks = {milestones.mark(one[probe]) for one in lab.milestones if probe in one}
        self.marks -= set(map(milestones.mark, lab.readings(version, probe).values()))

    def steps(self, size: int) -> Iterator[Step]:
        """The promising steps of one size."""
        if size == SWAP and (step := self.with_floats()):
            yield step
        solved, signs = set(), Counter[Hashable]()
        for edit in self._edits(size):
            if edit.at in solved:
                continue
            edited = Version(edit.apply(self.version.listing), self.version.floats)
            if not (sign := self._sign(edit, edited)):
                continue
            signs[edit.at, sign] += 1
            if sign == "right" and self._passes(edited) and not self.lab.failing(edited):
                solved.add(edit.at)
            elif signs[edit.at, sign] > MOST_ALIKE:
                continue
            yield Step(edited, (edit.line.place,), size, edit.cause, edit, near=sign in self.near)

    def _sign(self, edit: Edit, edited: Version) -> Hashable:
        """What shows that an edit is progress, or None. Edits with the same sign are likely to do the same."""
        lab, given = self.lab, []
        lab.machine.work += EDIT_COST

        def keep(at: int, value: Any, variables: Any) -> Any:
            if at == edit.at:
                given.append(milestones.numbers(value).copy())
            return value

        run = lab.run(edited, self.probe, keep if self.marks and edit.at not in self.reached else None)
        if lab.right(run, self.probe):
            return "right"
        if given and milestones.mark(given) in self.marks:
            return milestones.mark(given)
        if not run.error and (sign := self._sign_in_result(run)):
            return sign
        if edit.size < TERM and (self.crashes or not run.error):
            if any(lab.right(lab.run(edited, case), case) for case in self.second):
                return "right on another case"
            if self.crashes and not run.error and lab.agreeing(run, self.probe) >= 0:
                return "runs"
        return None

    def _sign_in_result(self, run: Run) -> Hashable:
        mark = milestones.mark(run.result)
        if mark in self.known or mark in self.near:
            return mark
        agreeing = self.lab.agreeing(run, self.probe)
        return ("more entries right", agreeing) if agreeing > max(1, self.agreeing) else None

    def _near_results(self) -> list[np.ndarray]:
        """What the right result would be with one more slip at its last step."""
        right = milestones.numbers(self.lab.expected[self.probe])
        if not (right % 1).any():  # whole numbers are met too easily by chance
            return []
        sizes = {
            2,
            *(length for one in self.lab.arguments[self.probe].values() for length in getattr(one, "shape", ())),
        }
        scaled = [right * float(size) ** power for size in sizes - {0, 1} for power in (1, -1)]
        return [-right, right**2, np.sqrt(np.abs(right)), right + 1, right - 1, *scaled]

    def _passes(self, version: Version) -> bool:
        return all(self.lab.right(self.lab.run(version, case), case) for case in reversed(self.failing))

    def _edits(self, size: int) -> Iterator[Edit]:
        """The edits of all lines in turn, so that a search which runs out of work has treated the lines alike."""
        lab, listing = self.lab, self.version.listing
        if size > SWAP and lab.machine.reads_large_data:  # which an added axis could multiply beyond any memory
            return
        runs = [lab.run(self.version, case, record=True).variables for case in (self.probe, self.failing[-1])]
        lines = []
        for at in range(len(listing)):
            there = [run.get(at) or max([lab.arguments[self.probe], *run.values()], key=len) for run in runs]
            lines.append(edits.of_line(listing, at, size, edits.Scope.of(there), at in self.reached))
        for edit in (edit for row in zip_longest(*lines) for edit in row if edit):
            if not (lab.machine.uses_solver and "np.inf" in edit.line.value):
                yield edit

    def with_floats(self) -> Step | None:
        """The step that gives the answer floats for integers, placed at the first line whose numbers then change."""
        lab, version = self.lab, self.version
        arrays = [(name, one) for case in lab.arguments for name, one in case.items() if isinstance(one, np.ndarray)]
        kinds = {(name, array.dtype.kind) for name, array in arrays}
        names = tuple(name for name in lab.arguments[0] if (name, "u") in kinds or {(name, "i"), (name, "f")} <= kinds)
        floated = Version(version.listing, names)
        for case in self.failing if names and not version.floats else ():
            before, after = lab.run(version, case, record=True), lab.run(floated, case, record=True)
            changed = [
                at
                for (at, old), (_, new) in zip(before.held, after.held, strict=False)
                if not milestones.alike(milestones.numbers(old), milestones.numbers(new))
            ] + [before.last] * bool(before.error and not after.error)
            if changed and not after.error:
                cause = INTEGERS.format(names=" or ".join(f"`{name}`" for name in names))
                return Step(floated, _with_maker(version.listing, changed[0]), SWAP, cause)
        return None


def _with_maker(listing: Listing, at: int) -> tuple[Place, ...]:
    """Line `at` and, if it stores into an array, the line that made the array and so chose its dtype."""
    line = listing[at]
    makers = [
        other.place
        for other in listing[:at]
        if "[" in line.head and "[" not in other.head and set(other.sets) & set(line.sets)
    ]
    return tuple(sorted({*makers[-1:], line.place}))
