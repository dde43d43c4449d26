"""Grades a class: whatever has changed, on every core."""

from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from itertools import islice
from queue import SimpleQueue

from tqdm import tqdm

from hingelab.course.assignment import Assignment
from hingelab.course.gradebook import LessonGradebook
from hingelab.grade import autograded, recording
from hingelab.grade.recording import Graded
from hingelab.grade.sandboxes import Sandboxes
from hingelab.scoring import submissions
from hingelab.scoring.sandbox.client import Sandbox
from hingelab.scoring.score import score

_PER_COMMIT = 10


def grade(assignment: Assignment, students: list[str], sandboxes: Sandboxes, force: bool = False) -> set[str]:
    """Brings these students' scores up to date, and says whom it had to grade. The caller holds the course's lock."""
    book = LessonGradebook(assignment)
    waiting = [student for student in students if force or _is_due(assignment, book, student)]
    if waiting:
        _record(assignment, book, waiting, sandboxes.tested(len(waiting)))
    return set(waiting)


def _record(assignment: Assignment, book: LessonGradebook, students: list[str], sandboxes: list[Sandbox]) -> None:
    with (
        closing(_results(assignment, students, sandboxes)) as results,
        tqdm(total=len(students), desc=assignment.name, unit=" submissions", leave=False, disable=None) as progress,
    ):
        while batch := list(islice(results, _PER_COMMIT)):
            recording.save(assignment, book, batch)
            progress.update(len(batch))


def _is_due(assignment: Assignment, book: LessonGradebook, student: str) -> bool:
    record = autograded.record(assignment, student)
    return not record or bool(autograded.why_stale(assignment, book, student, book.entry(student), record))


def _results(assignment: Assignment, students: list[str], sandboxes: list[Sandbox]) -> Generator[Graded, None, None]:
    """In the order in which they finish, so that one endless loop holds up no other submission."""
    idle: SimpleQueue[Sandbox] = SimpleQueue()
    for sandbox in sandboxes:
        idle.put(sandbox)

    def grade_one(student: str) -> Graded:
        folder, sandbox = assignment.submitted(student), idle.get()
        try:
            fingerprint = submissions.fingerprint(folder)
            return Graded(student, fingerprint, score(folder, assignment.key, sandbox, assignment.release))
        finally:
            idle.put(sandbox)

    pool = ThreadPoolExecutor(len(sandboxes))
    try:
        for finished in as_completed(pool.submit(grade_one, student) for student in students):
            yield finished.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # closing the sandboxes ends the rest
