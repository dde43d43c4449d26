"""Grades one submission against one key. It needs no course, no gradebook and no nbgrader."""

import re
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from hingelab.checks import judge
from hingelab.checks.questions import UNREADABLE
from hingelab.checks.records import (
    Exercise,
    Item,
    LessonData,
    Observation,
    Question,
    Record,
    Verdict,
    Written,
    graded_cells,
)
from hingelab.checks.saved import Cell
from hingelab.checks.trials import read_value
from hingelab.scoring import intake
from hingelab.scoring.intake import Submission
from hingelab.scoring.observing import Observations, observe
from hingelab.scoring.recovery import Copy
from hingelab.scoring.sandbox.client import STOPPED, Sandbox

_MISSING_MODULE = re.compile(r"ModuleNotFoundError: No module named '([\w.]{1,60})'")


class Result(Record):
    """Every automatic cell is in `verdicts`, or in `undecided`, or in both if its verdict may be unfair."""

    verdicts: dict[str, Verdict] = {}  # by grade_id
    undecided: dict[str, str] = {}  # the cells that need review, each with its cause
    answers: dict[str, str] = {}  # by item: the student's code, or their text
    repairs: list[str] = []

    @property
    def causes(self) -> list[str]:
        return list(dict.fromkeys(self.undecided.values()))

    def points(self, grade_id: str) -> float | None:
        """None where a person must decide, as for a written answer that is not blank."""
        if grade_id in self.undecided:
            return None
        if grade_id in self.verdicts:
            return self.verdicts[grade_id].points
        return None if self.answers.get(grade_id) else 0.0


def score(path: Path, key: LessonData, sandbox: Sandbox, release: Sequence[Cell] = ()) -> Result:
    """`path` is a notebook or a folder of a student's files; `release` is the notebook as it was handed out."""
    submission = intake.take(path, key, release)
    return _judge(submission, key, observe(submission, key, sandbox))


def _judge(submission: Submission, key: LessonData, observed: list[Observations]) -> Result:
    results = [_score_copy(copy, key, seen) for copy, seen in zip(submission.copies, observed, strict=True)]
    result = results[0] if results else Result()
    result.repairs = list(dict.fromkeys(submission.repairs + result.repairs))
    for copy, other in zip(submission.copies[1:], results[1:], strict=True):
        _merge(result, other, key, f"{submission.copies[0].file} and {copy.file}")
    if submission.doubt:
        for item in key.items:
            _doubt(result, item, submission.doubt)
    return result


def _score_copy(copy: Copy, key: LessonData, observations: Observations) -> Result:
    code = {name: answer.source for name, answer in copy.answers.items() if answer.attempted or name in copy.doubts}
    result = Result(answers=code | copy.written, repairs=list(copy.repairs))
    for item in key.automatic:
        seen = observations.get(item.name)
        if seen is None:
            _doubt(result, item, "The machine could not run the answers; `hingelab grade --force` tries again.")
            continue
        try:
            verdicts = judge.verdicts(item, seen)
        except Exception:  # one strange result, or a fault in an instructor's own goal, must not stop the class
            _doubt(result, item, f"The check of {item.name} failed on this answer's result.")
            continue
        result.verdicts |= {verdict.grade_id: _as_feedback(verdict, seen) for verdict in verdicts}
        if obstacle := _obstacle(item, seen):
            _doubt(result, item, f"{item.name} {obstacle}.")
        elif isinstance(item, Question) and (seen.failure or _may_mean_more(item, seen, verdicts[0])):
            _doubt(result, item, f"The answer to {item.name} cannot be read. {verdicts[0].seen}")
    for doubtful in (item for item in key.items if item.name in copy.doubts):
        _doubt(result, doubtful, copy.doubts[doubtful.name])
    return result


def _as_feedback(verdict: Verdict, seen: Observation) -> Verdict:
    """In a notebook, a blank's message says what to run next, which is no use after the deadline."""
    return replace(verdict, seen="No answer was given.") if verdict.state == "untried" and not seen.failure else verdict


def _obstacle(item: Exercise | Question, seen: Observation) -> str:
    """What stopped an answer that may well have worked on the student's own machine."""
    if isinstance(item, Question) and seen.failure.startswith(STOPPED):  # it may rest on a slow demonstration
        return "is worked out by code that passes a limit of the sandbox"
    visible = seen.outcomes[: len(item.cases)] if isinstance(item, Exercise) else []
    errors = " ".join([seen.failure, *(outcome.error for outcome in visible)])
    if missing := _MISSING_MODULE.search(errors):
        return f"needs the module {missing[1]}, which is not installed here"
    return "needs a file that the grader does not have" if "FileNotFoundError" in errors else ""


def _may_mean_more(question: Question, seen: Observation, verdict: Verdict) -> bool:
    """A person may make sense of `"the second one"` or `2,6`, but not of `"?"`, NaN or two letters in place of one."""
    if verdict.mistake != UNREADABLE:
        return False
    answer = read_value(seen.outcomes[0])
    if question.kind == "number":
        return isinstance(answer, str | tuple | list) and bool(re.search(r"\d|\w\w", str(answer)))
    return bool(re.search(r"\d|\w\w", re.sub(r"(?i)\b(and|or|[a-h]+)\b", "", str(answer))))


def _doubt(result: Result, item: Item, cause: str) -> None:
    """Full marks are beyond doubt, and a written answer that was found goes to a person anyway."""
    if isinstance(item, Written) and result.answers.get(item.name):
        return
    for grade_id in graded_cells(item):
        if grade_id not in result.verdicts or result.verdicts[grade_id].state != "right":
            result.undecided.setdefault(grade_id, cause)


def _merge(result: Result, other: Result, key: LessonData, files: str) -> None:
    """Adds a second copy's work. Taking the better of two answers would reward handing in every option."""
    for item in key.items:
        mine, theirs = result.answers.get(item.name), other.answers.get(item.name)
        cells = graded_cells(item)
        if not theirs or theirs == mine:
            continue
        if not mine:
            result.answers[item.name] = theirs
            result.verdicts |= {cell: other.verdicts[cell] for cell in cells if cell in other.verdicts}
            result.undecided = {cell: cause for cell, cause in result.undecided.items() if cell not in cells}
            result.undecided |= {cell: other.undecided[cell] for cell in cells if cell in other.undecided}
        elif isinstance(item, Written):
            result.answers[item.name] = f"{mine}\n\n(From another copy:)\n\n{theirs}"
        else:
            differing = [cell for cell in cells if result.points(cell) != other.points(cell)]
            result.undecided |= dict.fromkeys(differing, f"{files} hold answers that earn different points.")
