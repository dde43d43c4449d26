"""Where each student stands in a lesson. "Not submitted", "not graded", "needs review" and a score of 0 all differ."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from hingelab.grading import autograded
from hingelab.grading.assignment import Assignment, timestamp_in
from hingelab.grading.autograded import Receipt
from hingelab.grading.ledger import Entry, Ledger
from hingelab.grading.platforms.roster import Roster
from hingelab.scoring import intake
from hingelab.scoring.intake import TIMESTAMP
from hingelab.scoring.score import Result

State = Literal["not submitted", "not graded", "needs review", "graded"]


@dataclass(frozen=True)
class Standing:
    student: str
    name: str
    state: State
    max_points: dict[str, float]  # by graded cell, in the lesson's order
    cause: str = ""  # why it is not graded, or needs review
    points: dict[str, float | None] = field(default_factory=dict)  # None where a person has yet to decide
    unmarked: list[str] = field(default_factory=list)  # written answers that wait for a manual grade
    late_penalty: float = 0.0
    seconds_late: float = 0.0
    result: Result | None = None  # absent if stock nbgrader did the grading
    entry: Entry | None = None

    @property
    def subtotal(self) -> float:
        """The points decided so far, less any late penalty."""
        return sum(points or 0.0 for points in self.points.values()) - self.late_penalty

    @property
    def total(self) -> float | None:
        """None unless graded. While `unmarked` is not empty, it lacks those answers' points."""
        return self.subtotal if self.state == "graded" else None


def standings(assignment: Assignment) -> Iterator[Standing]:
    """Everyone who submitted the lesson or could have, in order of id. It changes nothing."""
    course = assignment.course
    ledger, roster = Ledger(assignment), Roster.load(course.root)
    names, submitted = ledger.names(), set(assignment.students())
    absent = set(roster.elsewhere(assignment.name)) | set(course.coursedir.student_id_exclude.split(","))
    for student in sorted(submitted | (names.keys() - absent)):
        name = names.get(student) or roster.name(student)
        entry = ledger.entry(student)
        if student in submitted:
            yield _of_submission(assignment, ledger, student, name, entry)
        elif entry and any(mark.points is not None for mark in entry.marks.values()):
            cause = "The gradebook has scores, but the submission is no longer under submitted/."
            yield Standing(student, name, "needs review", ledger.max_points, cause)
        else:
            yield Standing(student, name, "not submitted", ledger.max_points)


def why_stale(assignment: Assignment, ledger: Ledger, student: str, entry: Entry | None, receipt: Receipt) -> str:
    """Why a receipt no longer vouches for the gradebook's scores, if it does not."""
    if receipt.submission != intake.fingerprint(assignment.submitted(student)):
        return "The submission has changed since it was graded."
    if receipt.lesson != assignment.fingerprint:
        return "The lesson has changed since this was graded."
    scores = ledger.auto_scores(receipt.result, assignment.item_of)
    if entry is None or scores != {cell: mark.auto for cell, mark in entry.marks.items()}:
        return "The gradebook does not have the scores of the last grading."
    return ""


def _of_submission(assignment: Assignment, ledger: Ledger, student: str, name: str, entry: Entry | None) -> Standing:
    receipt = autograded.receipt(assignment, student)
    if receipt:
        stale = why_stale(assignment, ledger, student, entry, receipt)
    else:
        stale = "" if entry and _graded_by_stock(assignment, student, entry) else "It has not been graded yet."
    if stale or entry is None:
        return Standing(student, name, "not graded", ledger.max_points, stale)
    points = {cell: entry.marks[cell].points if cell in entry.marks else None for cell in ledger.max_points}
    causes = _causes(assignment, ledger, student, entry, receipt)
    undecided = receipt.result.undecided if receipt else {}
    return Standing(
        student,
        name,
        "needs review" if causes else "graded",
        ledger.max_points,
        " ".join(causes),
        points,
        unmarked=[cell for cell in assignment.written if points[cell] is None and cell not in undecided],
        late_penalty=ledger.late_penalty(student, entry) or 0.0,
        seconds_late=ledger.seconds_late(entry),
        result=receipt.result if receipt else None,
        entry=entry,
    )


def _graded_by_stock(assignment: Assignment, student: str, entry: Entry) -> bool:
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
            or all(file.stat().st_mtime <= notebook.stat().st_mtime for file in intake.files_in(submitted))
        )
    )


def _causes(assignment: Assignment, ledger: Ledger, student: str, entry: Entry, receipt: Receipt | None) -> list[str]:
    """Entering a grade in Formgrader settles the cell's cause."""
    causes = []
    for cell, mark in entry.marks.items():
        if mark.points is None and cell not in assignment.item_of:
            causes.append(f"The cell {cell} is not one of the lesson's checks, and needs a manual grade.")
        elif receipt and mark.points is None and cell in receipt.result.undecided:
            causes.append(receipt.result.undecided[cell])
        elif receipt and mark.unresolved and cell in receipt.outdated and receipt.outdated[cell] == mark.manual:
            causes.append(f"{assignment.item_of[cell]} was resubmitted after it was graded by hand.")
        elif mark.manual is not None and mark.manual > (most := ledger.max_points.get(cell, mark.manual)):
            causes.append(f"{cell} was given {mark.manual:g} points by hand, but is now worth {most:g}.")
    if entry.timestamp is None and (assignment.submitted(student) / TIMESTAMP).exists():
        causes.append("Its timestamp.txt is not a date, so it cannot be told whether it was late.")
    return list(dict.fromkeys(causes))
