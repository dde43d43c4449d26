"""Where each student stands in a lesson. "Not submitted", "not graded", "needs review" and a score of 0 all differ."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Literal

from hingelab.collect import history
from hingelab.course.assignment import Assignment, timestamp_in
from hingelab.course.gradebook import LessonGradebook, SubmissionRows
from hingelab.course.roster import Roster
from hingelab.grade import autograded
from hingelab.grade.autograded import GradingRecord
from hingelab.scoring import submissions
from hingelab.scoring.score import Result
from hingelab.scoring.submissions import TIMESTAMP

State = Literal["not submitted", "not graded", "needs review", "graded"]
UNMARKED = "needs marking"


@dataclass(frozen=True)
class LessonGrade:
    student: str
    name: str
    state: State
    max_points: dict[str, float]  # by graded cell, in the lesson's order
    cause: str = ""  # why it is not graded, or needs review
    points: dict[str, float | None] = field(default_factory=dict)  # None where a person has yet to decide
    unmarked: list[str] = field(default_factory=list)  # written answers that wait for a manual grade
    late_penalty: float = 0.0
    seconds_late: float | None = 0.0  # None if the platform says only that it is late
    result: Result | None = None  # absent if stock nbgrader did the grading
    entry: SubmissionRows | None = None

    @property
    def late(self) -> bool:
        return self.seconds_late != 0

    @property
    def status(self) -> str:
        """The state as sheets and reports give it, where "graded" means final."""
        return UNMARKED if self.state == "graded" and self.unmarked else self.state

    @property
    def subtotal(self) -> float:
        """The points decided so far, less any late penalty."""
        return max(sum(points or 0.0 for points in self.points.values()) - self.late_penalty, 0.0)

    @property
    def total(self) -> float | None:
        """None unless graded. While `unmarked` is not empty, it lacks those answers' points."""
        return self.subtotal if self.state == "graded" else None

    @property
    def final(self) -> float | None:
        """None while anything is open, since a platform would show a part of the points as the whole grade."""
        return self.subtotal if self.status == "graded" else None


def lesson_grades(assignment: Assignment, written: bool = True) -> Iterator[LessonGrade]:
    """Everyone who submitted the lesson or could have, in order of id. It changes nothing.

    Without `written`, the written answers count for nothing: not in the points, the maximum or the late penalty.
    """
    course = assignment.course
    book, roster = LessonGradebook(assignment), Roster.load(course.root)
    collected = history.load(course.root, assignment.name)
    counted = {cell: most for cell, most in book.max_points.items() if written or cell not in assignment.written}
    names, submitted = book.names(), set(assignment.students())
    absent = set(roster.elsewhere(assignment.name)) | set(course.coursedir.student_id_exclude.split(","))
    for student in sorted(submitted | (names.keys() - absent)):
        grade = LessonGrade(student, names.get(student) or roster.name(student), "not submitted", counted)
        entry = book.entry(student)
        if student in submitted:
            yield _with_lateness(_of_submission(assignment, book, grade, entry), book, collected.get(student))
        elif entry and any(mark.points is not None for mark in entry.marks.values()):
            cause = "The gradebook has scores, but the submission is no longer under submitted/."
            yield replace(grade, state="needs review", cause=cause)
        else:
            yield grade


def _of_submission(
    assignment: Assignment, book: LessonGradebook, grade: LessonGrade, entry: SubmissionRows | None
) -> LessonGrade:
    student = grade.student
    record = autograded.record(assignment, student)
    if record:
        stale = autograded.why_stale(assignment, book, student, entry, record)
    else:
        stale = "" if entry and _graded_by_stock(assignment, student, entry) else "It has not been graded yet."
    if stale or entry is None:
        return replace(grade, state="not graded", cause=stale)
    points = {cell: entry.marks[cell].points if cell in entry.marks else None for cell in grade.max_points}
    causes = _causes(assignment, grade, entry, record)
    undecided = record.result.undecided if record else {}
    return replace(
        grade,
        state="needs review" if causes else "graded",
        cause=" ".join(causes),
        points=points,
        unmarked=[cell for cell in assignment.written if points.get(cell, 0) is None and cell not in undecided],
        result=record.result if record else None,
        entry=entry,
    )


def _with_lateness(grade: LessonGrade, book: LessonGradebook, collected: history.History | None) -> LessonGrade:
    """Where a download states no time, the timestamp is a stand-in, and only the platform's marker makes work late."""
    entry = grade.entry
    untimed = collected and not collected.current.time and collected.wrote(entry.timestamp if entry else None)
    marked = bool(collected and untimed and collected.current.late)
    if entry is None:
        return replace(grade, seconds_late=None if marked else 0.0)
    overdue = history.LEAST_LATENESS if marked else timedelta() if untimed else None
    seconds = book.seconds_late(entry, overdue)
    penalty = book.late_penalty(grade.student, grade.subtotal, seconds)
    return replace(grade, late_penalty=penalty, seconds_late=None if marked and not entry.extension else seconds)


def _graded_by_stock(assignment: Assignment, student: str, entry: SubmissionRows) -> bool:
    notebook, submitted = assignment.autograded(student), assignment.submitted(student)
    return (
        notebook.is_file()
        and entry.timestamp == timestamp_in(submitted)
        and all(
            cell in entry.marks and entry.marks[cell].auto is not None
            for cell in assignment.item_of.keys() - assignment.written
        )
        and (
            entry.timestamp is not None
            or all(file.stat().st_mtime <= notebook.stat().st_mtime for file in submissions.files_in(submitted))
        )
    )


def _causes(
    assignment: Assignment, grade: LessonGrade, entry: SubmissionRows, record: GradingRecord | None
) -> list[str]:
    """Entering a grade in Formgrader settles the cell's cause."""
    causes = []
    for cell, mark in entry.marks.items():
        if cell not in grade.max_points:
            continue
        if mark.points is None and cell not in assignment.item_of:
            causes.append(f"The cell {cell} is not one of the lesson's checks, and needs a manual grade.")
        elif record and mark.points is None and cell in record.result.undecided:
            causes.append(record.result.undecided[cell])
        elif record and mark.unresolved and cell in record.outdated and record.outdated[cell] == mark.manual:
            causes.append(f"{assignment.item_of[cell]} was resubmitted after it was graded by hand.")
        elif mark.manual is not None and mark.manual > (most := grade.max_points[cell]):
            causes.append(f"{cell} was given {mark.manual:g} points by hand, but is now worth {most:g}.")
    if entry.timestamp is None and (assignment.submitted(grade.student) / TIMESTAMP).exists():
        causes.append("Its timestamp.txt is not a date, so it cannot be told whether it was late.")
    return list(dict.fromkeys(causes))
