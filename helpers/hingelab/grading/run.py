"""One run of `hingelab grade`: takes the course's lock, and grades each lesson."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from hingelab import content
from hingelab.grading.sandboxes import Sandboxes
from hingelab.scoring.sandbox.settings import Limits


def grade_course(
    root: Path,
    lesson: str | None = None,
    *,
    force: bool = False,
    sandboxed: bool = True,
    jobs: int | None = None,
    limits: Limits | None = None,
    say: Callable[[str], None] = print,
) -> None:
    """Grades `lesson`, or every lesson that has submissions."""
    root = root.resolve()
    with Sandboxes(root, sandboxed, jobs, limits) as sandboxes:
        sandboxes.start(_surely_waiting(root, lesson, force))  # they warm up while nbgrader is imported
        from hingelab.authoring.nbgrader_api import open_course
        from hingelab.grading import batch
        from hingelab.grading.assignment import Assignment, lessons_of

        with open_course(root) as course, alone(root, say):
            names = [content.find_lesson(lesson, lessons_of(course))] if lesson else lessons_of(course)
            assignments = [assignment for name in names if (assignment := Assignment(course, name)).students()]
            if not assignments:
                say("There is nothing to grade: bring submissions in with `hingelab collect` or `nbgrader collect`.")
            for assignment in assignments:
                say(batch.grade(assignment, assignment.students(), sandboxes, force).summary())


def _surely_waiting(root: Path, lesson: str | None, force: bool) -> int:
    """How many submissions must be graded, as far as the names of nbgrader's usual folders tell."""
    submitted, autograded = root / "submitted", root / "autograded"
    prefix = lesson.zfill(2) if lesson else ""
    return sum(
        force or not (autograded / folder.relative_to(submitted)).exists()
        for folder in submitted.glob("*/*")
        if folder.name.startswith(prefix) and content.key_file(root, folder.name).exists()
    )


@contextmanager
def alone(root: Path, say: Callable[[str], None]) -> Iterator[None]:
    """The operating system releases the lock if this process is killed."""
    lock = FileLock(root / ".grading.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        say("Waiting for another hingelab command in this course to finish.")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
