"""One run of `hingelab grade`: takes the course's lock, starts and proves the sandboxes, and grades each lesson."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from hingelab import content
from hingelab.errors import UserError
from hingelab.scoring.sandbox.client import Sandbox
from hingelab.scoring.sandbox.proof import prove
from hingelab.scoring.sandbox.settings import Kernel, Limits, Unconfined

_MOST_SANDBOXES = 16  # more would only wait for the one process that judges and records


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
    isolation = Kernel([str(root)]) if sandboxed else Unconfined()
    with ExitStack() as stack:
        sandboxes = [stack.enter_context(Sandbox(isolation, limits)) for _ in range(jobs or _cores())]
        # The sandboxes warm up while nbgrader is imported.
        from sqlalchemy.exc import OperationalError

        from hingelab.authoring.nbgrader_api import open_course
        from hingelab.grading import batch
        from hingelab.grading.assignment import Assignment, lessons_of

        course = stack.enter_context(open_course(root))
        names = [content.find_lesson(lesson, lessons_of(course))] if lesson else lessons_of(course)
        stack.enter_context(alone(root, say))
        if sandboxed:
            for sandbox in sandboxes:
                prove(sandbox, root / "private")
        assignments = [assignment for name in names if (assignment := Assignment(course, name)).students()]
        if not assignments:
            say("There is nothing to grade: bring submissions in with `hingelab collect` or `nbgrader collect`.")
        for assignment in assignments:
            try:
                say(batch.grade(assignment, sandboxes, force).summary())
            except OperationalError as error:
                raise UserError(f"The gradebook cannot be written ({error.orig}); run this again to go on.") from None


def _cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, _MOST_SANDBOXES)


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
