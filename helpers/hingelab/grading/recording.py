"""Saves results: first to the gradebook, in one transaction, and then as the receipts that mark them done.

A run that is killed in between leaves submissions without a current receipt, and the next run grades those again.
"""

from dataclasses import dataclass

from hingelab.grading import autograded
from hingelab.grading.assignment import Assignment, timestamp_in
from hingelab.grading.autograded import Receipt
from hingelab.grading.ledger import Entry, Ledger
from hingelab.scoring.score import Result


@dataclass(frozen=True)
class Graded:
    student: str
    fingerprint: str  # taken before the files were read
    result: Result


def save(assignment: Assignment, ledger: Ledger, batch: list[Graded]) -> None:
    receipts = [_enter(assignment, ledger, graded) for graded in batch]
    ledger.commit()
    for graded, receipt in zip(batch, receipts, strict=True):
        autograded.write(assignment, graded.student, receipt)


def _enter(assignment: Assignment, ledger: Ledger, graded: Graded) -> Receipt:
    result, entry = graded.result, ledger.open(graded.student)
    previous = autograded.receipt(assignment, graded.student)
    outdated = _outdated(assignment, graded, entry, previous)
    ledger.set_timestamp(entry, timestamp_in(assignment.submitted(graded.student)))
    ledger.set_scores(entry, ledger.auto_scores(result, assignment.item_of), set(outdated))
    notes = {item.name: "No response." for item in assignment.key.items if not result.answers.get(item.name)}
    ledger.set_notes(entry, notes | {assignment.item_of[cell]: "Needs review." for cell in result.undecided})
    if bool(result.undecided) != bool(previous and previous.result.undecided):  # or else the flag is the instructor's
        ledger.set_flag(entry, bool(result.undecided))
    return Receipt(graded.fingerprint, assignment.fingerprint, result, outdated)


def _outdated(assignment: Assignment, graded: Graded, entry: Entry, previous: Receipt | None) -> dict[str, float]:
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
