"""Grades a class: whatever has changed, on every core, then the feedback and the report."""

from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from itertools import islice
from queue import SimpleQueue

from sqlalchemy.exc import OperationalError
from tqdm import tqdm

from hingelab.errors import UserError
from hingelab.grading import autograded, recording
from hingelab.grading.assignment import Assignment
from hingelab.grading.feedback import Feedback
from hingelab.grading.ledger import Ledger
from hingelab.grading.recording import Graded
from hingelab.grading.report import Report
from hingelab.grading.sandboxes import Sandboxes
from hingelab.grading.standing import standings, why_stale
from hingelab.scoring import intake
from hingelab.scoring.sandbox.client import Sandbox
from hingelab.scoring.score import score

_PER_COMMIT = 10


def grade(assignment: Assignment, students: list[str], sandboxes: Sandboxes, force: bool = False) -> Report:
    """Brings these students' scores and pages up to date. The caller holds the course's lock."""
    try:
        ledger = Ledger(assignment)
        waiting = [student for student in students if force or _is_due(assignment, ledger, student)]
        if waiting:
            _record(assignment, ledger, waiting, sandboxes.proved(len(waiting)))
        return _publish(assignment, ledger, set(waiting))
    except OperationalError as error:
        raise UserError(f"The gradebook cannot be written ({error.orig}); run this again to go on.") from None


def _record(assignment: Assignment, ledger: Ledger, students: list[str], sandboxes: list[Sandbox]) -> None:
    with (
        closing(_results(assignment, students, sandboxes)) as results,
        tqdm(total=len(students), desc=assignment.name, unit=" submissions", leave=False, disable=None) as progress,
    ):
        while batch := list(islice(results, _PER_COMMIT)):
            recording.save(assignment, ledger, batch)
            progress.update(len(batch))


def _is_due(assignment: Assignment, ledger: Ledger, student: str) -> bool:
    receipt = autograded.receipt(assignment, student)
    return not receipt or bool(why_stale(assignment, ledger, student, ledger.entry(student), receipt))


def _results(assignment: Assignment, students: list[str], sandboxes: list[Sandbox]) -> Generator[Graded, None, None]:
    """In the order in which they finish, so that one endless loop holds up no other submission."""
    idle: SimpleQueue[Sandbox] = SimpleQueue()
    for sandbox in sandboxes:
        idle.put(sandbox)

    def grade_one(student: str) -> Graded:
        folder, sandbox = assignment.submitted(student), idle.get()
        try:
            fingerprint = intake.fingerprint(folder)
            return Graded(student, fingerprint, score(folder, assignment.key, sandbox, assignment.release))
        finally:
            idle.put(sandbox)

    pool = ThreadPoolExecutor(len(sandboxes))
    try:
        for finished in as_completed(pool.submit(grade_one, student) for student in students):
            yield finished.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # closing the sandboxes ends the rest


def _publish(assignment: Assignment, ledger: Ledger, regraded: set[str]) -> Report:
    """Runs for everyone every time, because manual grades, comments and due dates change without a regrade."""
    feedback, report = Feedback(assignment), Report(assignment, regraded)
    for standing in standings(assignment):
        report.add(standing)
        if standing.entry:
            if standing.late_penalty != (standing.entry.late_penalty or 0.0):
                ledger.set_late_penalty(standing.entry, standing.late_penalty or None)
                ledger.commit()
            student = standing.student
            autograded.copy_sidecars(assignment.submitted(student), assignment.autograded(student).parent)
            feedback.write(standing)
    report.write()
    return report
