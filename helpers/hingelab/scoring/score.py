"""Scores what a student handed in. It needs no course, no gradebook and no nbgrader."""

import re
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
    Outcome,
    Question,
    Record,
    Verdict,
    Written,
    graded_cells,
)
from hingelab.checks.trials import read_value
from hingelab.scoring import submissions
from hingelab.scoring.copies import Copy
from hingelab.scoring.runs import Finding, Runs
from hingelab.scoring.sandbox.client import Sandbox
from hingelab.scoring.sandbox.settings import Event
from hingelab.scoring.submissions import Release

# Errors that may well not have happened on the student's own machine.
_OBSTACLES = {
    r"PermissionError": "does what the sandbox forbids, such as opening an outside file or starting a process",
    r"ModuleNotFoundError: No module named '([\w.]{1,60})'": r"needs the module \1, which is not installed here",
    r"FileNotFoundError|File `.*` not found": "needs a file that the grader does not have",
    r"It reads the widget": "reads a widget, whose state a notebook does not save",
}
_SAVED_AS_RIGHT = re.compile(r"[\w, ]+: right\.")
_SAVED_AS_RECORDED = re.compile(r"\w+: recorded\. You (?:answered|chose) (.*)\.")
_PLAIN_VALUE = re.compile(r"""(?:#.*\s*)*\w+ *= *(?:["'].*["']|[-\d.]+|None)\s*(?:#.*)?""")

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
        _enter(item, copy, found, _errors_behind(item.name, copy, failures), result)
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
    lacks = _obstacle(finding.errors) or (finding.undefined and _saved_as_right(item, f"{item.name}_check", copy))
    return bool(lacks) and item.name in copy.answers


def _enter(item: Exercise | Question, copy: Copy, found: Findings, errors_behind: str, result: Result) -> None:
    """Adds an item's verdicts to the result and, where one may be unfair, the cause."""
    name, first = item.name, found[f"{item.name}_check"]
    # A cell can define an answer without naming it, as by `%run`. Only a blank that went wrong is still a blank.
    untried = _merit(first) == _UNTRIED or (name not in copy.answers and bool(first.seen.failure))
    doubt = copy.doubts.get(name, "")
    if not untried:
        doubt = doubt or _why_unfair(item, first, errors_behind)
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
        elif _saved_as_right(item, cell, copy) and not (finding.verdict and _fails_hidden_cases(first)):
            cause = f"The saved notebook shows {name} as right, but it is not when the notebook is run from the top."
            result.undecided.setdefault(cell, cause)


def _fails_hidden_cases(finding: Finding) -> bool:
    return finding.verdict is not None and finding.verdict.mistake == "fails on hidden cases"


def _why_unfair(item: Exercise | Question, finding: Finding, errors_behind: str) -> str:
    if obstacle := _obstacle(f"{finding.errors} {errors_behind}"):
        return f"{item.name} {obstacle}."
    if isinstance(item, Question) and finding.verdict and (finding.seen.failure or _may_mean_more(item, finding)):
        return f"The answer to {item.name} cannot be read. {finding.verdict.seen}"
    return ""


def _errors_behind(name: str, copy: Copy, failures: dict[int, Event]) -> str:
    """The errors of the other cells that work on an answer's helpers and data."""
    if not failures or (last := copy.program.answer_cell(name)) is None:
        return ""
    behind = (copy.program.cells[at].number for at in copy.program.cells_behind(name, last) if at != last)
    return " ".join(failures[number].error for number in behind if number in failures)


def _obstacle(errors: str) -> str:
    matches = ((re.search(error, errors), told) for error, told in _OBSTACLES.items())
    return next((match.expand(told) for match, told in matches if match), "")


def _saved_as_right(item: Exercise | Question, grade_id: str, copy: Copy) -> bool:
    """Whether the check's saved output says so. In a course, a question's says only what the answer was."""
    at = copy.program.check_cell(item.name, grade_id)
    shown = "" if at is None else copy.program.cells[at].shown
    recorded = _SAVED_AS_RECORDED.match(shown)
    if recorded and not _PLAIN_VALUE.fullmatch(copy.answers.get(item.name, "")):  # which the student typed since
        return judge.verdicts(item, Observation([Outcome(recorded[1])]))[0].state == "right"
    return bool(_SAVED_AS_RIGHT.match(shown))


def _may_mean_more(question: Question, finding: Finding) -> bool:
    """A person may make sense of `"the second one"` or `2,6`, but not of `"?"`, NaN or two letters in place of one."""
    if not finding.verdict or finding.verdict.mistake != UNREADABLE:
        return False
    answer = read_value(finding.seen.outcomes[0])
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
