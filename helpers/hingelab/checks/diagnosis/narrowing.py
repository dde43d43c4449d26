"""Narrows a fault down without repairing it: by milestones, by where a run goes astray, and by properties."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from hingelab.checks import compare
from hingelab.checks.diagnosis import listing, milestones, properties
from hingelab.checks.diagnosis.experiments import Experiments, Version
from hingelab.checks.diagnosis.listing import Place
from hingelab.checks.diagnosis.report import Finding
from hingelab.checks.diagnosis.screening import Screen
from hingelab.checks.standins import Namespace
from hingelab.checks.watch import Stopped


def findings(lab: Experiments, version: Version) -> Iterator[Finding]:
    """The lines to look at in a version that fails, and a property of the solution that it lacks, if there is one."""
    if (step := Screen(lab, version).with_floats()) and lab.differ(version, step.version):
        yield Finding("With integers, the numbers go wrong in {}.", step.places, step.cause)
        if not lab.failing(version := step.version):
            return
    found = _by_accident(lab, version) or _by_replacement(lab, version) or _by_elimination(lab, version)
    if lab.runs(version)[lab.failing(version)[0]].steps:  # a body that never ran, such as `pass`, has no line to blame
        yield found

    def call(arguments: Namespace) -> Any:
        return lab.machine.run(version.listing, arguments).result

    cases = lab.arguments[: len(lab.visible)]
    for key in lab.exercise.properties:
        if False in properties.outcomes(key, call, cases, 10 * lab.exercise.tolerance):
            yield Finding("", cause=properties.PROPERTIES[key][1].format(next(iter(cases[0]))))
            return


def _by_accident(lab: Experiments, version: Version) -> Finding | None:
    """The line at which the smallest failing case raises an exception, or at which every failing one gives NaN."""
    failing, lines = lab.failing(version), version.listing
    run = lab.run(version, failing[0], record=True)
    if run.error == Stopped.__name__:
        around = [run.last, *listing.enclosing(lines, run.last)]
        loops = [lines[at].place for at in around if lines[at].head.startswith("while ")]
        return Finding("It was still in the loop that starts in {}.", (loops[0],)) if loops else None
    at = astray(lab, version)
    if at is None:
        return None
    what = "It stops" if run.error else "NaN or an infinity first appears"
    others = () if "NameError" in run.error else suspects(lab, version, at)  # no earlier result can cause that
    places = tuple(sorted({lines[at].place, *others}))
    if len(places) == 1:
        return Finding(f"{what} in {{}}.", places)
    return Finding(f"{what} in line {lines[at].place.number}, which uses the results of others. Look at {{}}.", places)


def astray(lab: Experiments, version: Version) -> int | None:
    """Where the smallest failing case raises or, if no failing case has a finite result, first gives NaN."""
    failing = lab.failing(version)
    run = lab.run(version, failing[0], record=True)
    if run.error:
        return run.last
    finite = [case for case in failing if not lab.runs(version)[case].error and _finite(lab.runs(version)[case].result)]
    if finite or not compare.finite(lab.expected[failing[0]]):
        return None
    return next((at for at, held in run.held if not _finite(held) and "inf" not in version.listing[at].value), None)


def _finite(value: Any) -> bool:
    return bool(np.isfinite(milestones.numbers(value)).all())


def _by_replacement(lab: Experiments, version: Version) -> Finding | None:
    """The first line that, when it is given a milestone for its value, makes the cases with milestones pass."""
    cases = sorted(lab.exercise.milestones.cases, key=lambda case: (case not in lab.failing(version), -case))
    if sum(case in lab.failing(version) for case in cases) < 2:
        return None
    for at, line in enumerate(version.listing):
        if at in lab.reached(version) or not line.sets or line.tail == ":" or listing.is_routine(line):
            continue
        for known, piecewise in ((known, piecewise) for known in lab.milestones for piecewise in (True, False)):
            taps = ((case, milestones.replacing(at, known[case], piecewise)) for case in cases)
            if all(lab.right(lab.run(version, case, tap), case) for case, tap in taps):
                claim = f"With a right value in line {line.place.number}, the rest passes the cases tried."
                return Finding(f"{claim} Look at {{}}.", suspects(lab, version, at))
    return None


def _by_elimination(lab: Experiments, version: Version) -> Finding:
    """The lines that lead to the result, less those that give milestones."""
    last = lab.runs(version)[lab.failing(version)[0]].last
    # A missing step shows in no line's value, so the line that returns is never cleared.
    places = tuple(sorted({*suspects(lab, version, last), version.listing[last].place}))
    lines = [version.listing[at] for at in sorted(_trusted(lab, version))]
    sound = [line.place for line in lines if not listing.is_routine(line) and line.place < places[0]]
    if sound and sound[-1] not in places and sound[-1].function == lab.exercise.name:
        return Finding(f"Line {sound[-1].number} gives numbers that a right answer also has. Look at {{}}.", places)
    return Finding("The wrong result comes from {}.", places)


def _trusted(lab: Experiments, version: Version) -> set[int]:
    """The lines that give milestones. That says nothing of a fault unless a case with milestones shows the fault."""
    tested = set(lab.failing(version)) & set(lab.exercise.milestones.cases)
    matches = lab.matches(version, True) | lab.matches(version) if tested else {}
    # A second line that computes the same milestone was probably meant to compute something else.
    computing = [
        at for at in sorted(matches) if version.listing[at].sets and not listing.is_routine(version.listing[at])
    ]
    firsts = {matches[at]: at for at in reversed(computing)}
    return {
        at for at in matches if at not in computing or at == firsts[matches[at]] or matches[at] >= len(lab.milestones)
    }


def suspects(lab: Experiments, version: Version, at: int) -> tuple[Place, ...]:
    """Line `at` and those that feed it, except the trusted ones and those that compute nothing.

    If that leaves none, some line was trusted wrongly or a step is missing, and so none is trusted.
    """
    lines = version.listing

    def working(trusted: set[int]) -> list[int]:
        found = listing.feeding(lines, at, trusted)
        # Which variable is handed on, and when, matters under an `if`.
        chosen = [one for one in found if any(lines[outer].head == "if " for outer in listing.enclosing(lines, one))]
        return [one for one in found if one in chosen or not listing.is_routine(lines[one])]

    return tuple(sorted({lines[one].place for one in working(_trusted(lab, version)) or [*working(set()), at]}))
