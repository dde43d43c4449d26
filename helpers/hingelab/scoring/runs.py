"""Carries out a plan in a sandbox, and judges each answer as it stands at its check.

Hidden cases reach the process only after it has reported on the visible ones, so no text that a student is shown can
depend on them.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

import msgspec
from msgspec.structs import replace

from hingelab.checks import judge, runner
from hingelab.checks.records import (
    Exercise,
    Growth,
    LessonData,
    Observation,
    Question,
    Record,
    Task,
    Verdict,
    graded_cells,
)
from hingelab.scoring.program import Plan
from hingelab.scoring.sandbox.client import Sandbox, SandboxError
from hingelab.scoring.sandbox.settings import Event, Job, RunCell, RunCheck
from hingelab.scoring.skipping import names_of

_LEAST_SECONDS = 0.5  # charged for a process that dies, which bounds the number of crashes
_UNDEFINED = re.compile(r"NameError: name '(\w+)'")

Place = tuple[int, str]  # how much code runs before a check, and the answer's name
Checks = list[tuple[int, Task]]  # each with how much code runs before it


class Finding(Record):
    """What became of one graded cell."""

    verdict: Verdict | None = None
    seen: Observation = msgspec.field(default_factory=Observation)
    errors: str = ""  # all that went wrong in the answer and in the cells that should have defined its names
    unfinished: str = ""  # why the verdict is missing, or may be unfair

    @property
    def is_right(self) -> bool:
        return self.verdict is not None and self.verdict.state == "right"

    @property
    def undefined(self) -> set[str]:
        return set(_UNDEFINED.findall(self.errors))


@dataclass
class _Seen:
    observations: dict[int, Observation] = field(default_factory=dict)  # by the check's index
    failures: dict[int, Event] = field(default_factory=dict)  # by position in the plan
    unfinished: str = ""


class Runs:
    """The runs of one notebook, which share its time and remember which statements had to be stopped."""

    def __init__(self, key: LessonData, sandbox: Sandbox, files: dict[str, bytes]) -> None:
        self.key, self.sandbox, self.files = key, sandbox, files
        self._items = {item.name: item for item in key.automatic}
        self.seconds = sandbox.limits.total_seconds
        self.stopped: dict[tuple[int, str], str] = {}
        self.failures: dict[int, Event] = {}  # of the latest plan, by cell number

    def findings(self, plan: Plan, items: Sequence[Exercise | Question]) -> dict[str, Finding]:
        """By graded cell."""
        places = {cell: (plan.checks[cell], item.name) for item in items for cell in graded_cells(item)}
        order = list(dict.fromkeys(places.values()))
        first = self._run(plan, [(at, runner.task_for(self.key, self._items[name], "visible")) for at, name in order])
        self.failures = {plan.code[at].cell: failure for at, failure in first.failures.items()}
        found = dict.fromkeys(order, [Finding(unfinished=first.unfinished)] * 2)
        for index, seen in first.observations.items():
            item = self._items[order[index][1]]
            visible = replace(item, hidden=[]) if isinstance(item, Exercise) else item
            found[order[index]] = self._judged(visible, _explained(seen, order[index], plan, first.failures))
        # An answer that called a wrong earlier one may yet pass, with the solution in that one's place.
        passed = {place: parts[0] for place, parts in found.items() if parts[0].is_right or parts[0].seen.relied_on}
        # Most answers can still be tried where the run ended. For one that fails there, perhaps because a later cell
        # reused a name, the notebook is run again as far as its check.
        found |= self._further(passed, self._resume)
        passed = {place: one for place, one in passed.items() if not all(part.is_right for part in found[place])}
        found |= self._further(passed, partial(self._run, plan))
        return {cell: found[places[cell]][part] for item in items for part, cell in enumerate(graded_cells(item))}

    def _judged(self, item: Exercise | Question, finding: Finding) -> list[Finding]:
        """One for each of the item's graded cells."""
        try:
            verdicts = judge.verdicts(item, finding.seen, self.key.edition)
        except Exception:  # one strange result, or a fault in an instructor's own goal, must not stop the class
            return [Finding(unfinished=f"The check of {item.name} failed on this answer's result.")] * 2
        return [replace(finding, verdict=verdict) for verdict in verdicts]

    def _further(self, passed: dict[Place, Finding], observe: Callable[[Checks], _Seen]) -> dict[Place, list[Finding]]:
        """Judges answers again, with what they do on hidden and enlarged inputs.

        The enlarged input is a check by itself: a right answer that is too slow for it loses that part alone.
        """
        tasks: list[tuple[Place, Task]] = []
        for place in passed:
            if isinstance(item := self._items[place[1]], Exercise):
                hidden, probe = (runner.task_for(self.key, item, part) for part in ("hidden", "probe"))
                tasks += [(place, task) for task, wanted in ((hidden, hidden.calls), (probe, probe.probe)) if wanted]
        stopped = len(self.stopped)
        more = observe([(place[0], task) for place, task in tasks])
        unsteady = "A cell passed a limit on one run but not on another." if len(self.stopped) > stopped else ""
        unfinished = more.unfinished or unsteady
        whole = {place: passed[place].seen for place, _ in tasks}
        for index, (place, task) in enumerate(tasks):
            whole[place] = _joined(whole[place], more.observations.get(index, Observation()), bool(task.probe))
        return {
            place: self._judged(self._items[place[1]], replace(passed[place], seen=seen, unfinished=unfinished))
            for place, seen in whole.items()
        }

    def _resume(self, checks: Checks) -> _Seen:
        events = self.sandbox.resume([RunCheck(task) for _, task in checks]).events
        return _Seen({event.step: event.seen for event in events if event.seen})

    def _run(self, plan: Plan, checks: Checks) -> _Seen:
        """Whatever crashes or passes a limit is noted, and the run starts again without it."""
        seen, stopped = _Seen(), set[int]()
        while len(seen.observations) < len(checks):
            waiting = {index: check for index, check in enumerate(checks) if index not in stopped}
            last = max(at for at, _ in waiting.values())
            # Each step is its position in the plan, then 0 and a check's index, or 1 for code.
            order = sorted([(at, 0, index) for index, (at, _) in waiting.items()] + [(at, 1, 0) for at in range(last)])
            steps: list[RunCell | RunCheck] = [
                plan.code[at] if code else RunCheck(checks[index][1]) for at, code, index in order
            ]
            try:
                run = self.sandbox.run(Job(steps, self.files, self.stopped), self.seconds)
            except SandboxError:
                seen.unfinished = "The machine could not run the answers; `hingelab grade --force` tries again."
                break
            self.seconds -= run.seconds if run.ending == "finished" else max(run.seconds, _LEAST_SECONDS)
            for event in run.events:
                at, code, index = order[event.step]
                if code and event.error:
                    seen.failures.setdefault(at, event)
                elif not code and event.seen:
                    seen.observations[index] = event.seen
            if run.ending == "finished" or not run.events or self.seconds <= 0:
                limit = f"The notebook takes more than {self.sandbox.limits.total_seconds:g} seconds to run."
                seen.unfinished = limit if len(seen.observations) < len(checks) else ""
                break
            at, code, index = order[run.events[-1].step]
            if code:
                self.stopped[plan.code[at].cell, run.events[-1].line] = self.sandbox.sentence(run.ending)
            else:
                stopped.add(index)
                growth = Growth(0, 1, 0, "MemoryError" if run.ending == "memory" else "did not finish")
                seen.observations[index] = Observation(failure=self.sandbox.sentence(run.ending), growth=growth)
        return seen


def _joined(seen: Observation, more: Observation, is_probe: bool) -> Observation:
    seen = replace(seen, shortcut=seen.shortcut or more.shortcut)
    if is_probe:
        return replace(seen, growth=more.growth or Growth(0, 1, 0, "did not finish"))
    return replace(seen, outcomes=seen.outcomes + more.outcomes)


def _explained(seen: Observation, place: Place, plan: Plan, failures: dict[int, Event]) -> Finding:
    """A name is usually missing because the cell that defines it failed, and that is the error to show."""
    moment, name = place
    errors = " ".join([seen.failure, *(outcome.error for outcome in seen.outcomes)]).strip()
    first = seen.outcomes[0] if seen.outcomes else None
    blank = first is None or first.error == runner.UNWRITTEN or (not first.error and first.value in (None, ""))
    missing = {name} if blank and not seen.failure else set(_UNDEFINED.findall(errors))
    for at in sorted((at for at in failures if at < moment), reverse=True):
        if missing & names_of(plan.code[at].source).binds:
            seen, errors = Observation(failure=failures[at].error), f"{errors} {failures[at].error}"
            missing = set(_UNDEFINED.findall(failures[at].error))
    return Finding(seen=seen, errors=errors)
