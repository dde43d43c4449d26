"""The reasons to think that a failing verdict may be unfair, so that a person should look."""

import re

from hingelab.checks import judge
from hingelab.checks.questions import UNREADABLE
from hingelab.checks.records import (
    Exercise,
    Observation,
    Outcome,
    Question,
)
from hingelab.checks.trials import read_value
from hingelab.scoring.copies import Copy
from hingelab.scoring.runs import Finding
from hingelab.scoring.sandbox.settings import Event

# Errors that may well not have happened on the student's own machine.
_OBSTACLES = {
    r"PermissionError": "does what the sandbox forbids, such as opening an outside file or starting a process",
    r"ModuleNotFoundError: No module named '([\w.]{1,60})'": r"needs the module \1, which is not installed here",
    r"FileNotFoundError|File `.*` not found": "needs a file that the grader does not have",
    r"It reads the widget": "reads a widget, whose state a notebook does not save",
}
_SAVED_AS_RIGHT = re.compile(r"[\w, ]+: right\.")
_SAVED_AS_RECORDED = re.compile(r"\w+: recorded\. You (?:answered|chose) (.*)\.")
_PLAIN_VALUE = re.compile(r"""(?:#.*\n\s*)*\w+ *= *(?:["'].*["']|[-\d.]+|None)\s*(?:#.*)?""")


def why_unfair(item: Exercise | Question, finding: Finding, errors_behind: str) -> str:
    """Why an answer that was tried and failed needs review, if it does."""
    if found := obstacle(f"{finding.errors} {errors_behind}"):
        return f"{item.name} {found}."
    if isinstance(item, Question) and finding.verdict and (finding.seen.failure or _may_mean_more(item, finding)):
        return f"The answer to {item.name} cannot be read. {finding.verdict.seen}"
    return ""


def errors_behind(name: str, copy: Copy, failures: dict[int, Event]) -> str:
    """The errors of the other cells that work on an answer's helpers and data."""
    if not failures or (last := copy.program.answer_cell(name)) is None:
        return ""
    behind = (copy.program.cells[at].number for at in copy.program.cells_behind(name, last) if at != last)
    return " ".join(failures[number].error for number in behind if number in failures)


def obstacle(errors: str) -> str:
    """What stopped the code here, if that is a lack of the grader's."""
    matches = ((re.search(error, errors), told) for error, told in _OBSTACLES.items())
    return next((match.expand(told) for match, told in matches if match), "")


def saved_as_right(item: Exercise | Question, grade_id: str, copy: Copy) -> bool:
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
