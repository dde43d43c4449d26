"""Finds where a wrong answer's fault lies, by experiments on a copy of it. Each finding states what they showed."""

import time
from collections.abc import Iterator
from contextlib import suppress

from hingelab.checks import runner, standins, values
from hingelab.checks.diagnosis import isolation, listing, narrowing, repair, variables
from hingelab.checks.diagnosis.edits import SHIFT, SWAP, Edit
from hingelab.checks.diagnosis.experiments import SPARE_STEPS, Experiments, Version
from hingelab.checks.diagnosis.listing import Place
from hingelab.checks.diagnosis.machine import Machine, OutOfWork
from hingelab.checks.diagnosis.report import Finding, Report
from hingelab.checks.diagnosis.screening import Step
from hingelab.checks.records import Exercise, Observation, Task
from hingelab.checks.standins import Namespace
from hingelab.checks.trials import trials_of
from hingelab.checks.watch import Stopped

WORK = 950_000  # in the machine's units
SECONDS = 5.0  # only a very slow machine, or a very slow answer, gets this far
UNREPEATABLE = "No line can be named: a copy of your function, made for the search, gave other results than yours."


def locate(exercise: Exercise, task: Task, seen: Observation, namespace: Namespace) -> Report:
    """What can be shown about the answer in `namespace`, which did what `seen` holds on the visible cases."""
    report = Report()
    trials = trials_of(exercise, exercise.cases, seen.outcomes)
    errors = {outcome.error for outcome in seen.outcomes}
    smallest = next((at for at, trial in enumerate(trials) if not trial.right), None)
    if smallest is None or runner.INTERRUPTED in errors or seen.shortcut or not exercise.cases[0].inputs:
        return report
    with isolation.isolated(), suppress(OutOfWork, Stopped):
        for lab, original in _copies(exercise, task, namespace):
            if runner.ENDLESS in errors:
                lab.machine.most_steps = SPARE_STEPS
            # Nothing is claimed of a copy that does not behave as the learner's function did.
            if all(lab.repeats(lab.run(original, case), trial) for case, trial in enumerate(trials)):
                _investigate(lab, original, smallest, report)
                break
            report.findings = [Finding("", cause=UNREPEATABLE)]
    return report


def _copies(exercise: Exercise, task: Task, namespace: Namespace) -> Iterator[tuple[Experiments, Version]]:
    """A copy of the answer that calls stand-ins for earlier exercises and then, as in the check, one that does not."""
    replayed = {name: standins.replay_function(name, one, None, set()) for name, one in task.replays.items()}
    supplied = standins.with_aliases(replayed | standins.always_right(task, namespace), namespace)
    deadline = time.monotonic() + SECONDS
    for stand_ins in (supplied, {}) if supplied else ({},):
        if lines := listing.read(task.name, namespace, stand_ins):
            used = listing.names_used(lines)
            scope = isolation.copy_of(namespace, used) | {name: stand_ins[name] for name in used & stand_ins.keys()}
            machine = Machine(task.name, scope, lines)
            machine.deadline = deadline
            yield Experiments(exercise, machine), Version(lines)


def _investigate(lab: Experiments, original: Version, smallest: int, report: Report) -> None:
    """Fills in the report as it goes, so that what is found stands if time runs out."""
    first = lab.run(original, smallest, record=True)
    report.rows = variables.rows(original.listing, first)
    report.inputs = [
        (name, *variables.described(values.decode(one))) for name, one in lab.cases[smallest].inputs.items()
    ]
    lab.fit_limits(original)
    changes = list(_changed_argument(lab, original))
    report.findings = changes
    if lab.failing(original):
        report.findings = [*narrowing.findings(lab, original), *changes]
        lab.machine.most_work = WORK
        search = repair.Search(lab, original)
        steps = search.run()
        # Several edits that get round an undefined name, such as a deleted helper's, say nothing of the code meant.
        if len(steps) != 1 and "NameError" in first.error:
            return
        with lab.machine.overtime():
            if steps:
                report.findings = [*_of_repair(lab, original, steps), *changes]
            elif search.partial:
                report.findings = [*_of_partial(lab, original, search.partial), *changes]


def _of_repair(lab: Experiments, original: Version, steps: repair.Path) -> Iterator[Finding]:
    """What to say of steps that make every case pass."""
    last, cause = steps[-1], " ".join(step.cause for step in steps).strip()
    if len({step.places for step in steps}) > 1:
        yield Finding("It took more than one change to make every result right.")
        revealed = _revealed(lab, original, steps[-2])
        for step in sorted(steps, key=lambda step: step.places):
            claim = "One change is in {}." if step.edit else "With integers, the numbers go wrong in {}."
            yield Finding(claim, step.places, step.cause or (revealed if step is last else ""))
    elif len(steps) > 1:
        yield Finding("Changing more than one thing in {} makes every result right.", last.places, cause)
    elif not last.edit:
        yield Finding("The numbers first go wrong in {}.", last.places, cause)
    elif rival := _rival(lab, original, last, last.edit):
        claim = "Look at {}. One change to the first makes every result right, but it may only make up for a later one."
        yield Finding(claim, (*last.places, rival), cause)
    else:
        moved = len(last.places) == 1 and last.edit.before is not None
        yield Finding(
            f"{'Moving' if moved else 'Changing one thing in'} {{}} makes every result right.", last.places, cause
        )


def _rival(lab: Experiments, original: Version, step: Step, edit: Edit) -> Place | None:
    """A later line that may hold the fault: it overflows, or it uses the edited line, which looked sound."""
    lines, later = original.listing, []
    if SHIFT.rpartition("@e")[2] in edit.line.value and (at := narrowing.astray(lab, original)) is not None:
        later = [at]
    elif edit.before is None and len(step.places) == 1 and not step.cause:
        walks = lines[edit.at].tail == ":" and listing.is_routine(lines[edit.at]) and edit.size > SWAP
        if walks or edit.at in lab.reached(original):
            users = [at for at, line in enumerate(lines) if listing.names_used([line]) & set(edit.line.sets)]
            later = [at for at in users if at not in lab.reached(original)]
    return next((lines[at].place for at in later if lines[at].place > step.places[-1]), None)


def _revealed(lab: Experiments, original: Version, step: Step) -> str:
    """The message of a known mistake that shows only once `step` has repaired another fault."""
    mistake = None if lab.known_mistake(original) else lab.known_mistake(step.version)
    return f"There is also a second mistake. {mistake.message}" if mistake else ""


def _of_partial(lab: Experiments, original: Version, step: Step) -> Iterator[Finding]:
    before, after = (sum(case in lab.visible for case in lab.failing(one)) for one in (original, step.version))
    claim = "One change in {}" if step.edit else "The numbers first go wrong in {}. Using floats"
    yield Finding(f"{claim} repairs {before - after} of the {before} cases that fail.", step.places, step.cause)
    yield Finding("After that, something is still wrong.", cause=_revealed(lab, original, step))


def _changed_argument(lab: Experiments, version: Version) -> Iterator[Finding]:
    for case in lab.visible:
        for name, at in lab.run(version, case, record=True).changed.items():
            yield Finding(f"Your function writes into its argument `{name}` in {{}}.", (version.listing[at].place,))
            return
