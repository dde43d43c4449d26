"""Runs a submission's answers in a sandbox: first on the visible cases, then on hidden and enlarged ones.

The second round has its own process, so no text that reaches a student comes from one that knew a hidden input.
"""

import json
import re

from msgspec.structs import replace

from hingelab.checks import runner, values
from hingelab.checks.extract import Answer
from hingelab.checks.records import Exercise, Growth, LessonData, Observation, Outcome
from hingelab.scoring.intake import Submission
from hingelab.scoring.recovery import Copy
from hingelab.scoring.sandbox.client import Sandbox, SandboxError
from hingelab.scoring.sandbox.settings import Job

Observations = dict[str, Observation]  # by item; empty if the machine failed

_LITERAL = re.compile(
    r"""\w+ *= *(?:(?P<quote>["'])(?P<text>[\w ,.()]{0,99})(?P=quote)"""
    r"|(?P<number>-?(?:0|[1-9][0-9]{0,9})(?:\.[0-9]+)?)) *(?:#.*)?"
)


def observe(submission: Submission, key: LessonData, sandbox: Sandbox) -> list[Observations]:
    """For each copy of the notebook. Unlike reading and judging, this may be called from several threads."""
    try:
        observed = [_first_round(copy, key, submission.modules, sandbox) for copy in submission.copies]
        for copy, seen in zip(submission.copies, observed, strict=True):
            jobs = _second_round(copy, key, submission.modules, seen)
            for job, more in zip(jobs, sandbox.run_all(jobs), strict=True):
                _add(seen[job.task.name], more, is_probe=job.task.probe is not None)
    except SandboxError:
        return [{} for _ in submission.copies]
    return observed


def _first_round(copy: Copy, key: LessonData, modules: dict[str, str], sandbox: Sandbox) -> Observations:
    seen: Observations = {}
    jobs = []
    for item in key.automatic:
        answer, task = copy.answers[item.name], runner.task_for(key, item)
        if isinstance(item, Exercise):
            task = replace(task, calls=[case.inputs for case in item.cases], probe=None)
        if answer.error or not answer.attempted:
            seen[item.name] = Observation(failure=answer.error)
        elif task.calls is None and (literal := _literal(answer)):
            seen[item.name] = Observation([literal])
        else:
            jobs.append(Job(task, answer.steps, modules))
    return seen | {job.task.name: one for job, one in zip(jobs, sandbox.run_all(jobs), strict=True)}


def _literal(answer: Answer) -> Outcome | None:
    """Most questions are answered by a quoted letter or a plain number, which needs no process."""
    match = _LITERAL.fullmatch("\n".join(answer.steps))
    if not match:
        return None
    return Outcome(match["text"] if match["quote"] else values.encode(json.loads(match["number"])))


def _second_round(copy: Copy, key: LessonData, modules: dict[str, str], seen: Observations) -> list[Job]:
    """The enlarged input is a job by itself: a right answer that is too slow for it loses that part alone."""
    tasks = []
    for item in key.automatic:
        outcomes = seen[item.name].outcomes
        if not isinstance(item, Exercise) or not outcomes or outcomes[-1].error in runner.CUT_OFF:
            continue
        task = runner.task_for(key, item)
        if item.hidden:
            tasks.append(replace(task, calls=[case.inputs for case in item.hidden], probe=None))
        if task.probe and task.calls and not any(outcome.error for outcome in outcomes):
            tasks.append(replace(task, calls=[task.calls[task.probe_call]], probe_call=0))
    return [Job(task, copy.answers[task.name].steps, modules) for task in tasks]


def _add(seen: Observation, more: Observation, is_probe: bool) -> None:
    seen.shortcut = seen.shortcut or more.shortcut
    if is_probe:
        seen.growth = more.growth or Growth(extra_steps=0, extra_rows=1, megabytes=0, error="did not finish")
    else:
        seen.outcomes += more.outcomes
