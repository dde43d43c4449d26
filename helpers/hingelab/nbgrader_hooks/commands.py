"""What nbgrader's `autograde`, `generate_feedback` and `release_feedback` do with a lesson.

Each is `hingelab grade` for the students that it was asked for, so none of them can show an old score or page.
"""

import fnmatch
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from nbgrader.converters import Autograde, BaseConverter
from nbgrader.exchange.default import Exchange
from nbgrader.utils import notebook_hash

from hingelab.course.assignment import Assignment
from hingelab.course.opening import alone, open_configured
from hingelab.errors import UserError
from hingelab.grade import batch
from hingelab.grade.sandboxes import Sandboxes
from hingelab.results.publish import publish
from hingelab.safe_writing import draft_of
from hingelab.scoring.submissions import SECRET

Command: TypeAlias = BaseConverter | Exchange


def autograde(command: Autograde, lessons: list[str]) -> None:
    if command.config.Execute.get("enabled") is False:
        command.log.warning("Saved output earns no points, so lessons are run in the sandbox despite --no-execute.")
    strangers: set[str] = set()
    with _opened(command, lessons) as (submissions, sandboxes):
        for assignment, students in submissions.items():
            if not command.create_student:
                strangers |= set(students) - {student.id for student in assignment.course.gradebook.students}
            known = [student for student in students if student not in strangers]
            command.log.info(publish(assignment, batch.grade(assignment, known, sandboxes, command.force)).summary())
    if strangers:
        raise UserError(f"The gradebook has no student {', '.join(sorted(strangers))}; add them, or pass --create.")


def generate_feedback(command: BaseConverter, lessons: list[str]) -> None:
    with _opened(command, lessons) as (submissions, sandboxes):
        for assignment, students in submissions.items():
            current = _refresh(command, assignment, students, sandboxes)
            command.log.info("%s: feedback is up to date for %d of %d", assignment.name, len(current), len(students))


def release_feedback(command: Exchange, lessons: list[str]) -> None:
    with _opened(command, lessons) as (submissions, sandboxes):
        for assignment, students in submissions.items():
            current = _refresh(command, assignment, students, sandboxes)
            released = sum(_release(command, assignment, student) for student in current)
            command.log.info("%s: released feedback to %d of %d", assignment.name, released, len(students))


@contextmanager
def _opened(command: Command, lessons: list[str]) -> Iterator[tuple[dict[Assignment, list[str]], Sandboxes]]:
    """The students that were asked for, by lesson, while no other command changes the course."""
    coursedir = command.coursedir
    root, wanted = Path(coursedir.root).resolve(), Path(coursedir.student_id or "*").name
    with (
        open_configured(root, command.config, coursedir) as course,
        alone(root, command.log.info),
        Sandboxes(root) as sandboxes,
    ):
        assignments = [Assignment(course, name) for name in lessons]
        yield {each: fnmatch.filter(each.students(), wanted) for each in assignments}, sandboxes


def _refresh(command: Command, assignment: Assignment, students: list[str], sandboxes: Sandboxes) -> list[str]:
    """Brings pages up to date, and says whose. Work that was never graded gets none: a page gives away the answers."""
    graded = [student for student in students if assignment.autograded(student).exists()]
    if waiting := sorted(set(students) - set(graded)):
        command.log.warning("%s: no feedback for %s; autograde first.", assignment.name, ", ".join(waiting))
    report = publish(assignment, batch.grade(assignment, graded, sandboxes))
    if report.regraded:
        command.log.info(report.summary())
    written = {row.student for row in report.rows if row.feedback}
    return [student for student in graded if student in written]


def _release(command: Exchange, assignment: Assignment, student: str) -> bool:
    """Puts the page where `fetch_feedback` looks for it, which depends on what the student named their notebooks."""
    page = assignment.feedback(student)
    secret = (page.parent / SECRET).read_text(encoding="utf-8", errors="replace")
    if not secret:
        command.log.warning("%s cannot fetch feedback, because their %s is empty.", student, SECRET)
        return False
    for name in {assignment.name, *(file.stem for file in assignment.submitted(student).glob("*.ipynb"))}:
        with draft_of(Path(command.dest_path, f"{notebook_hash(secret=secret, notebook_id=name)}.html")) as draft:
            draft.write_bytes(page.read_bytes())
            draft.chmod(0o644)  # whatever the umask: it is the name that is secret
    return True
