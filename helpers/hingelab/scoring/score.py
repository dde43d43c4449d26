"""Scores what a student handed in. It needs no course, no gradebook and no nbgrader."""

from functools import reduce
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
from hingelab.scoring import review, submissions
from hingelab.scoring.copies import Copy
from hingelab.scoring.runs import Finding, Runs
from hingelab.scoring.sandbox.client import Sandbox
from hingelab.scoring.submissions import Release

Findings = dict[str, Finding]  # by graded cell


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


def score(path: Path, key: LessonData, sandbox: Sandbox, release: Release) -> Result:
    """`path` is a notebook or a folder of a student's files."""
    submission = submissions.take(path, key, release)
    results = [_score_copy(copy, key, sandbox) for copy in submission.copies]
    result = results[0] if results else Result()
    result.repairs = list(dict.fromkeys(submission.repairs + result.repairs))
    for copy, other in zip(submission.copies[1:], results[1:], strict=True):
        _merge(result, other, key, f"{submission.copies[0].file} and {copy.file}")
    if submission.doubt:
        for item in key.items:
            _doubt(result, item, submission.doubt)
    return result


def untried(key: LessonData) -> dict[str, Verdict]:
    """The verdicts on a notebook that is as it was handed out."""
    verdicts = (verdict for item in key.automatic for verdict in judge.verdicts(item, Observation(), key.edition))
    return {verdict.grade_id: verdict for verdict in verdicts}


def _score_copy(copy: Copy, key: LessonData, sandbox: Sandbox) -> Result:
    result = Result(answers=dict(copy.answers), repairs=list(copy.notes))
    runs = Runs(key, sandbox, copy.files)
    if copy.program.own:
        found = runs.findings(copy.program.plan(key.automatic), key.automatic)
    else:
        found = {cell: Finding(verdict) for cell, verdict in untried(key).items()}
    failures = runs.failures
    _repair(copy, key, runs, found, result)
    # Before a person is asked, make sure that no skipped cell would have made the missing file or name.
    if stuck := [item for item in key.automatic if _may_lack_a_skipped_cell(item, copy, found)]:
        whole = runs.findings(copy.program.plan(stuck, skip=False), stuck)
        found |= {cell: finding for cell, finding in whole.items() if _merit(finding) > _merit(found[cell])}
    for item in key.automatic:
        _enter(item, copy, found, review.errors_behind(item.name, copy, failures), result)
    for written in (item for item in key.items if isinstance(item, Written) and item.name in copy.doubts):
        _doubt(result, written, copy.doubts[written.name])
    return result


def _repair(copy: Copy, key: LessonData, runs: Runs, found: Findings, result: Result) -> None:
    """Runs the mended notebook, first with each check in its place and then below any later definition.

    What a run does better goes into `found`, and the repairs that helped are listed.
    """
    as_read, before = copy.repairs.program, copy.program
    for later in (False, True):
        failing = [item for item in key.automatic if any(_merit(found[cell]) < _RIGHT for cell in graded_cells(item))]
        if not (failing := [item for item in failing if as_read.definitions(item.name)]):
            return
        names = [item.name for item in failing]
        program = reduce(copy.repairs.checked_later, names, before) if later else copy.repairs.mended(runs.failures)
        plan = program.plan(failing)
        mended = found if plan == before.plan(failing) else runs.findings(plan, failing)
        for item in failing:
            better = {cell: mended[cell] for cell in graded_cells(item) if _merit(mended[cell]) > _merit(found[cell])}
            if better and isinstance(item, Question) and _merit(found[f"{item.name}_check"]) == _WRONG:
                # Taking the better of two answers would reward giving every option.
                cause = f"{item.name} is wrong at its check, but the notebook also holds a right answer."
                result.undecided[f"{item.name}_check"] = cause
            elif better:
                found |= better
                result.repairs += [note for name, note in copy.repairs.notes if name in ("", item.name)]
                if later:
                    result.answers[item.name] = copy.code_of(item.name, as_read.definitions(item.name)[-1])
        before = program


_UNTRIED, _FAILED, _WRONG, _RIGHT = range(4)


def _merit(finding: Finding) -> int:
    """A wrong result is more use to a student than an error that kept the answer from running."""
    if finding.verdict is None or finding.verdict.state == "untried":
        return _UNTRIED
    if finding.verdict.state != "wrong":
        return _RIGHT
    return _FAILED if finding.errors or finding.verdict.mistake == UNREADABLE else _WRONG


def _may_lack_a_skipped_cell(item: Exercise | Question, copy: Copy, found: Findings) -> bool:
    finding = found[f"{item.name}_check"]
    lacks = review.obstacle(finding.errors) or (
        finding.undefined and review.saved_as_right(item, f"{item.name}_check", copy)
    )
    return bool(lacks) and item.name in copy.answers


def _enter(item: Exercise | Question, copy: Copy, found: Findings, errors_behind: str, result: Result) -> None:
    """Adds an item's verdicts to the result and, where one may be unfair, the cause."""
    name, first = item.name, found[f"{item.name}_check"]
    # A cell can define an answer without naming it, as by `%run`. Only a blank that went wrong is still a blank.
    untried = _merit(first) == _UNTRIED or (name not in copy.answers and bool(first.seen.failure))
    doubt = copy.doubts.get(name, "")
    if not untried:
        doubt = doubt or review.why_unfair(item, first, errors_behind)
        result.answers.setdefault(name, f"# No cell defines {name} by name.")
    elif name in copy.answers and first.verdict and not first.seen.outcomes:
        doubt = f"{name} is not defined when the notebook reaches its check, although a cell holds code for it."
    elif name in copy.guesses:
        doubt, result.answers[name] = copy.guesses[name]
    elif name not in copy.answers and not copy.program.binds(name):
        result.repairs.append(f"{name} is nowhere in the notebook, and counts as not tried.")
    for cell in graded_cells(item):
        finding = found[cell]
        if finding.verdict:
            told = "This code gives no answer when it is run." if name in result.answers else "No answer was given."
            blank = replace(finding.verdict, state="untried", seen=told, mistake="")
            result.verdicts[cell] = blank if untried else finding.verdict
        if _merit(finding) == _RIGHT:
            continue
        if cause := finding.unfinished or doubt:
            result.undecided.setdefault(cell, submissions.printable(cause))
        elif review.saved_as_right(item, cell, copy) and not (finding.verdict and _fails_hidden_cases(first)):
            cause = f"The saved notebook shows {name} as right, but it is not when the notebook is run from the top."
            result.undecided.setdefault(cell, cause)


def _fails_hidden_cases(finding: Finding) -> bool:
    return finding.verdict is not None and finding.verdict.mistake == "fails on hidden cases"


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
        if not theirs or (theirs == mine and isinstance(item, Written)):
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
