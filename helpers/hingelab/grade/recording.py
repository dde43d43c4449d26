"""Saves results: first to the gradebook, in one transaction, and then as the records that mark them done.

A run that is killed in between leaves submissions without a current record, and the next run grades those again.
"""

from dataclasses import dataclass

from hingelab.course.assignment import Assignment, timestamp_in
from hingelab.course.gradebook import LessonGradebook, SubmissionRows
from hingelab.grade import autograded
from hingelab.grade.autograded import GradingRecord
from hingelab.scoring.score import Result


@dataclass(frozen=True)
class Graded:
    student: str
    fingerprint: str  # taken before the files were read
    result: Result


def save(assignment: Assignment, book: LessonGradebook, batch: list[Graded]) -> None:
    records = [_enter(assignment, book, graded) for graded in batch]
    book.commit()
    for graded, record in zip(batch, records, strict=True):
        autograded.write(assignment, graded.student, record)


def _enter(assignment: Assignment, book: LessonGradebook, graded: Graded) -> GradingRecord:
    result, entry = graded.result, book.open(graded.student)
    previous = autograded.record(assignment, graded.student)
    outdated = _outdated(assignment, graded, entry, previous)
    book.set_timestamp(entry, timestamp_in(assignment.submitted(graded.student)))
    book.set_scores(entry, book.auto_scores(result, assignment.item_of), set(outdated))
    notes = {item.name: "No response." for item in assignment.key.items if not result.answers.get(item.name)}
    book.set_notes(entry, notes | {assignment.item_of[cell]: "Needs review." for cell in result.undecided})
    if bool(result.undecided) != bool(previous and previous.result.undecided):  # or else the flag is the instructor's
        book.set_flag(entry, bool(result.undecided))
    return GradingRecord(graded.fingerprint, assignment.fingerprint, result, outdated)


def _outdated(
    assignment: Assignment, graded: Graded, entry: SubmissionRows, previous: GradingRecord | None
) -> dict[str, float]:
    """Manual scores are always kept, but one given to an answer that has since changed must be confirmed."""

    def changed(cell: str) -> bool:
        if previous is None:
            graded_before = assignment.autograded(graded.student).parent
            return timestamp_in(graded_before) != timestamp_in(assignment.submitted(graded.student))
        if entry.marks[cell].unresolved and previous.outdated.get(cell) == entry.marks[cell].manual:
            return True
        item = assignment.item_of[cell]
        resubmitted = previous.submission != graded.fingerprint
        return resubmitted and previous.result.answers.get(item) != graded.result.answers.get(item)

    manual = {cell: mark.manual for cell, mark in entry.marks.items() if cell in assignment.item_of}
    return {cell: score for cell, score in manual.items() if score is not None and changed(cell)}
