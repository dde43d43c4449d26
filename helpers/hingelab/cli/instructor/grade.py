"""The command that grades a class."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hingelab import content
from hingelab.cli import main

if TYPE_CHECKING:
    from hingelab.scoring.sandbox.settings import Limits


@main.command()
@click.argument("lesson", required=False)
@click.option("--force", is_flag=True, help="Grade unchanged submissions too. Manual grades and comments are kept.")
@click.option("--jobs", type=click.IntRange(min=1), help="Submissions to run at once. Default: one for each core.")
@click.option("--no-sandbox", is_flag=True, help="Run students' code with all your rights, where there is no sandbox.")
def grade(lesson: str | None, force: bool, jobs: int | None, no_sandbox: bool) -> None:
    """Grade what is in submitted/, and write the gradebook, feedback and a class report.

    Run it in a course. Without LESSON it grades every lesson that has submissions. Run it again after grading by hand
    in Formgrader, to bring the feedback up to date.
    """
    grade_course(Path.cwd(), lesson, force=force, sandboxed=not no_sandbox, jobs=jobs, say=click.echo)


def grade_course(
    root: Path,
    lesson: str | None = None,
    *,
    force: bool = False,
    sandboxed: bool = True,
    jobs: int | None = None,
    limits: "Limits | None" = None,
    say: Callable[[str], None] = print,
) -> None:
    """Grades `lesson`, or every lesson that has submissions."""
    from hingelab.grade.sandboxes import Sandboxes

    root = root.resolve()
    with Sandboxes(root, sandboxed, jobs, limits) as sandboxes:
        sandboxes.start(_surely_waiting(root, lesson, force))  # they warm up while nbgrader is imported
        from hingelab.course.assignment import Assignment, lessons_of
        from hingelab.course.opening import alone, open_course
        from hingelab.grade import batch
        from hingelab.results.publish import publish

        with open_course(root) as course, alone(root, say):
            names = [content.find_lesson(lesson, lessons_of(course))] if lesson else lessons_of(course)
            assignments = [assignment for name in names if (assignment := Assignment(course, name)).students()]
            if not assignments:
                say("There is nothing to grade: bring submissions in with `hingelab collect` or `nbgrader collect`.")
            # Grading adds students to the gradebook, and every lesson's report counts them.
            regraded = [batch.grade(one, one.students(), sandboxes, force) for one in assignments]
            for assignment, students in zip(assignments, regraded, strict=True):
                say(publish(assignment, students).summary())


def _surely_waiting(root: Path, lesson: str | None, force: bool) -> int:
    """How many submissions must be graded, as far as the names of nbgrader's usual folders tell."""
    submitted, autograded = root / "submitted", root / "autograded"
    prefix = lesson.zfill(2) if lesson else ""
    return sum(
        force or not (autograded / folder.relative_to(submitted)).exists()
        for folder in submitted.glob("*/*")
        if folder.name.startswith(prefix) and content.key_file(root, folder.name).exists()
    )
