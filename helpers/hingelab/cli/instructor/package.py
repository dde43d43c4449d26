"""Commands that make the handout, a Gradescope autograder and a sample class."""

from pathlib import Path

import click

from hingelab.cli import main
from hingelab.cli.instructor.shared import FILE, assignments, replacing
from hingelab.safe_writing import KEPT, write_whole


@main.command()
@click.argument("target", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--lessons", metavar="LIST", default="", help="Only these, such as 01,02. Default: all of the course's.")
def handout(target: Path, lessons: str) -> None:
    """Make what students get: lessons, images and a one-command start.

    Run it in a course. If DIR ends in .zip, you get a zip that is ready to upload.
    """
    from hingelab.package import handout

    with assignments(lessons.replace(",", " ").split()) as chosen:
        course = chosen[0].course
        step = course.coursedir.release_directory
        releases = {one.name: Path(course.coursedir.format_path(step, ".", one.name)) for one in chosen}
        with replacing(target, course.root):
            earlier = handout.write(handout.files(course.coursedir.course_id, releases), target, course.root / KEPT)
        if earlier:
            click.echo(f"The earlier handout is kept in {earlier}.")
    click.echo(f"{target} holds {', '.join(releases)}. Students run `python start.py` in it.")


@main.command()
@click.argument("lesson")
@click.option("--to", "target", type=FILE, help="Default: LESSON-gradescope.zip.")
def gradescope(lesson: str, target: Path | None) -> None:
    """Build a Gradescope autograder for a lesson."""
    from hingelab.checks.records import total_points
    from hingelab.package.gradescope import build

    with assignments([lesson]) as (assignment,):
        target = target or Path(f"{assignment.name}-gradescope.zip")
        with replacing(target, assignment.course.root, ".zip"):
            build.write(assignment, target)
    automatic = total_points(assignment.key.automatic)
    click.echo(f"Wrote {target}. It holds the answer key, so keep it from students.")
    click.echo(f"Upload it to a Programming Assignment with {automatic:g} autograder points.")
    if written := total_points(assignment.key.items) - automatic:
        click.echo(f"Turn on manual grading for the written answers, which are worth {written:g} more.")


@main.command()
@click.argument("lesson")
@click.option("--students", type=click.IntRange(1, 5000), default=12, show_default=True)
def sample(lesson: str, students: int) -> None:
    """Make a sample class, to try collecting, grading and exporting.

    It writes what Canvas would give you into sample/LESSON/. Collect it in a trial course: its students stay in the
    gradebook.
    """
    from hingelab.package import sample

    with assignments([lesson]) as (assignment,):
        folder = Path("sample", assignment.name)
        for name, data in sample.download(assignment, students).items():
            write_whole(folder / name, data)
    click.echo("The sample class has handed in. Now run:")
    click.echo(f"  hingelab collect {assignment.name} {folder / 'submissions.zip'}")
    click.echo(f"  hingelab grade {assignment.name}")
    click.echo(f"  hingelab export {assignment.name} --to grades.csv --into {folder / 'gradebook.csv'}")
