"""Each student's page: their answers, their points, what went wrong, and the instructor's comments."""

import hashlib
import secrets
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from hingelab.checks.records import Item, Question, Verdict, Written, graded_cells
from hingelab.course.assignment import Assignment
from hingelab.course.gradebook import SubmissionRows
from hingelab.grade import autograded
from hingelab.results import pages
from hingelab.results.grades import LessonGrade
from hingelab.safe_writing import write_whole
from hingelab.scoring.score import Result
from hingelab.scoring.submissions import SECRET, TIMESTAMP


@dataclass(frozen=True)
class Section:
    item: Item
    kind: str  # "exercise", "question" or "written"
    state: str  # "right", "partly", "wrong", "untried", "waiting" or "uncounted"
    points: float | None
    max_points: float
    answer: str
    verdicts: list[Verdict]
    by_hand: bool
    comment: str | None


class Feedback:
    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment

    def write(self, grade: LessonGrade) -> None:
        """Leaves a page alone if nothing that it shows has changed."""
        assert grade.entry
        path = self.assignment.feedback(grade.student)
        # Sidecars first: `release_feedback` stops at the first page that lacks them.
        autograded.copy_sidecars(self.assignment.submitted(grade.student), path.parent)
        path.parent.mkdir(parents=True, exist_ok=True)
        for name, stand_in in ((TIMESTAMP, ""), (SECRET, secrets.token_hex(32))):
            if not (path.parent / name).exists():
                (path.parent / name).write_text(stand_in, encoding="utf-8")
        stamp = hashlib.sha256(msgspec.json.encode([self.assignment.fingerprint, _shown(grade)])).hexdigest()
        if _has_stamp(path, stamp):
            return
        sections = [_section(item, grade, grade.entry) for item in self.assignment.key.items]
        values = {"lesson": self.assignment.key, "grade": grade, "sections": sections}
        write_whole(path, pages.page("feedback.html", stamp=stamp, **values))


def _shown(grade: LessonGrade) -> LessonGrade:
    """Without the gradebook's copy of the late penalty, which is written after the page."""
    return replace(grade, entry=grade.entry and replace(grade.entry, late_penalty=None))


def _has_stamp(path: Path, stamp: str) -> bool:
    if not path.is_file():
        return False
    with open(path, "rb") as page:
        return stamp.encode() in page.read(1000)


def _section(item: Item, grade: LessonGrade, entry: SubmissionRows) -> Section:
    result = grade.result or Result()  # nbgrader's own grading leaves only points
    cells = [cell for cell in graded_cells(item) if cell in grade.max_points]
    earned = [grade.points[cell] for cell in cells]
    points = None if None in earned else sum(filter(None, earned))
    max_points = sum(grade.max_points[cell] for cell in cells)
    answer = result.answers.get(item.name, "")
    by_hand = any(entry.marks[cell].by_hand for cell in cells if cell in entry.marks)
    return Section(
        item,
        kind="written" if isinstance(item, Written) else "question" if isinstance(item, Question) else "exercise",
        state=_state(points, max_points, tried=bool(answer) or by_hand or not grade.result) if cells else "uncounted",
        points=points,
        max_points=max_points,
        answer=answer,
        verdicts=[result.verdicts[cell] for cell in cells if cell in result.verdicts and cell not in result.undecided],
        by_hand=by_hand,
        comment=entry.comments.get(item.name),
    )


def _state(points: float | None, max_points: float, tried: bool) -> str:
    if points is None:
        return "waiting"
    if points > 0:
        return "right" if points >= max_points else "partly"
    return "wrong" if tried else "untried"
