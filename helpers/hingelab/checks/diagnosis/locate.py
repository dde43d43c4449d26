"""Finds where a wrong answer's fault lies, by experiments on a copy of it. Each finding states what they showed."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from hingelab.checks import compare, standins
from hingelab.checks.diagnosis import isolation, listing, milestones, properties, repair, variables
from hingelab.checks.diagnosis.experiments import Experiments, Version
from hingelab.checks.diagnosis.listing import Place
from hingelab.checks.diagnosis.machine import Machine, OutOfWork
from hingelab.checks.records import Exercise, Observation, Task
from hingelab.checks.standins import Namespace
from hingelab.checks.trials import trials_of
from hingelab.checks.watch import Stopped, time_limit

WORK = 600_000  # in the machine's units
SECONDS = 3.0  # only a very slow machine, or a very slow answer, gets this far


@dataclass(frozen=True)
class Finding:
    """`claim` has `{}` where the lines are named. Several places mean that the experiments could not choose."""

    claim: str
    places: tuple[Place, ...] = ()
    cause: str = ""


@dataclass
class Report:
    findings: list[Finding] = field(default_factory=list)
    rows: list[variables.Row] = field(default_factory=list)  # on the smallest failing input
    inputs: Namespace = field(default_factory=dict)  # that input


def locate(exercise: Exercise, task: Task, seen: Observation, namespace: Namespace) -> Report:
    """What can be shown about the answer in `namespace`, which did what `seen` holds on the visible cases."""
    report = Report()
    trials = trials_of(exercise, exercise.cases, seen.outcomes)
    if seen.shortcut or not exercise.cases[0].inputs or all(trial.right for trial in trials):
        return report
    replayed = {name: standins.replay_function(name, one, None, set()) for name, one in task.replays.items()}
    supplied = standins.with_aliases(replayed | standins.always_right(task, namespace), namespace)
    for stand_ins in (supplied, {}) if supplied else ({},):  # as the check does, fall back on the learner's own
        original = Version(listing.read(task.name, namespace, stand_ins))
        if not original.listing:
            break
        used = listing.names_used(original.listing)
        scope = isolation.copy_of(namespace, used) | {name: stand_ins[name] for name in used & stand_ins.keys()}
        lab = Experiments(exercise, Machine(task.name, scope))
        lab.machine.deadline = time.monotonic() + SECONDS
        with isolation.isolated(), suppress(OutOfWork, Stopped), time_limit(SECONDS + 0.5):
            copies = [lab.run(original, case) for case in range(len(trials))]
            # Nothing is claimed of a copy that does not behave as the learner's function did.
            if all(lab.repeats(run, trial) for run, trial in zip(copies, trials, strict=True)):
                _investigate(lab, original, next(at for at, trial in enumerate(trials) if not trial.right), report)
                break
    return report


def _investigate(lab: Experiments, original: Version, smallest: int, report: Report) -> None:
    """Fills in the report as it goes, so that what is found stands if time runs out."""
    first = lab.run(original, smallest, record=True)
    report.rows, report.inputs = variables.rows(original.listing, first), lab.arguments[smallest]
    lab.fit_limits(original, smallest)
    if lab.failing(original):
        lab.machine.most_work = WORK
        search = repair.Search(lab, original)
        steps = search.run()
        with lab.machine.overtime():
            report.findings += _of_repair(lab, original, steps) if steps else _unrepaired(lab, original, search.partial)
    with lab.machine.overtime():
        report.findings += _changed_argument(lab, original)


def _of_repair(lab: Experiments, original: Version, steps: list[repair.Step]) -> Iterator[Finding]:
    if len({step.places for step in steps}) == 1:
        cause = " ".join(step.cause for step in steps).strip()
        claim = "Changing one thing in {} makes" if len(steps) == 1 else "Changing more than one thing in {} makes"
        claim = f"{claim} every result right." if steps[0].edit else "The numbers first go wrong in {}."
        yield Finding(claim, steps[0].places, cause)
        return
    yield Finding("There is more than one fault. One change in each place below makes every result right.")
    revealed = None if lab.known_mistake(original) else lab.known_mistake(steps[-2].version)
    for step in sorted(steps, key=lambda step: step.places):
        told = f"With the rest repaired: {revealed.message}" if revealed and step is steps[-1] else ""
        yield Finding("Look at {}.", step.places, step.cause or told)


def _unrepaired(lab: Experiments, original: Version, partial: repair.Step | None) -> Iterator[Finding]:
    """What can be said when no few edits make every case pass."""
    if partial:
        before, after = ([case for case in lab.failing(one) if case in lab.visible] for one in (original, partial.version))
        claim = f"A change in {{}} repairs {len(before) - len(after)} of the {len(before)} cases that fail, but not all."
        revealed = None if lab.known_mistake(original) else lab.known_mistake(partial.version)
        yield Finding(claim, partial.places, partial.cause)
        if revealed:
            yield Finding("After that change, a second mistake shows.", cause=revealed.message)
        return
    yield _by_replacement(lab, original) or _by_accident(lab, original) or _by_elimination(lab, original)
    for key in lab.exercise.properties:
        cases = lab.arguments[: len(lab.visible)]
        tolerance = 10 * lab.exercise.tolerance
        if False in properties.outcomes(key, lambda one: lab.machine.run(original.listing, one).result, cases, tolerance):
            yield Finding("", cause=properties.PROPERTIES[key][1].format(next(iter(cases[0]))))
            break


def _by_replacement(lab: Experiments, version: Version) -> Finding | None:
    """The first line that, when it is given a milestone for its value, makes the cases with milestones pass."""
    cases = sorted(lab.exercise.milestones.cases, key=lambda case: (case not in lab.failing(version), -case))
    if sum(case in lab.failing(version) for case in cases) < 2:
        return None
    reached = lab.reached(version)
    for at, line in enumerate(version.listing):
        if not line.value or at in reached or not line.sets or line.tail == ":":
            continue
        for known, piecewise in ((known, piecewise) for known in lab.milestones for piecewise in (True, False)):
            if all(lab.right(lab.run(version, case, milestones.feeding(at, known[case], piecewise)), case) for case in cases):
                claim = f"With a right value in line {line.place.number}, the rest of your code works on the cases tried."
                return Finding(f"{claim} Look at {{}}.", _suspects(lab, version, at))
    return None


def _by_accident(lab: Experiments, version: Version) -> Finding | None:
    """The line at which the smallest failing case raises an exception, or first gives NaN or an infinity."""
    case = lab.failing(version)[0]
    run = lab.run(version, case, record=True)
    if run.error == Stopped.__name__:
        around = [run.last, *listing.enclosing(version.listing, run.last)]
        loops = [version.listing[at].place for at in around if version.listing[at].head.startswith("while ")]
        return Finding("It was still in the loop that starts in {}.", (loops[0],)) if loops else None
    if run.error:
        claim = "It stops in {}. The fault is there, or in a value that this line uses."
        return Finding(claim, (version.listing[run.last].place,))
    if compare.finite(lab.expected[case]) and not np.isfinite(milestones.numbers(run.result)).all():
        for at, held in run.held:
            if not np.isfinite(milestones.numbers(held)).all() and "inf" not in version.listing[at].value:
                claim = "NaN or an infinity first appears in {}. The fault is there, or in a value that this line uses."
                return Finding(claim, (version.listing[at].place,))
    return None


def _by_elimination(lab: Experiments, version: Version) -> Finding:
    """The lines that lead to the result, less those that give milestones."""
    last = lab.runs(version)[lab.failing(version)[0]].last
    places = _suspects(lab, version, last)
    if len(places) < len(listing.feeding(version.listing, last, ())):
        return Finding("Your other lines give values that a right answer also computes. Look at {}.", places)
    return Finding("No small change that was tried makes it pass. The result comes from {}.", places)


def _suspects(lab: Experiments, version: Version, at: int) -> tuple[Place, ...]:
    """Line `at` and those that feed it, except any that give milestones on a case that fails."""
    tested = set(lab.failing(version)) & set(lab.exercise.milestones.cases)
    found = listing.feeding(version.listing, at, lab.reached(version) if tested else ())
    working = [other for other in found if not listing.is_routine(version.listing[other])]
    return tuple(sorted({version.listing[other].place for other in working or found}))


def _changed_argument(lab: Experiments, version: Version) -> Iterator[Finding]:
    for case in lab.visible:
        for name, at in lab.run(version, case, record=True).changed.items():
            yield Finding(f"Your function writes into its argument `{name}` in {{}}.", (version.listing[at].place,))
            return
