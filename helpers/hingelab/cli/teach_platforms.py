"""Commands that pass things between a course and a learning platform. All are run in a course."""

import filecmp
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hingelab import content
from hingelab.cli import main
from hingelab.errors import UserError
from hingelab.keeping import KEPT, keep_copy, write_whole

if TYPE_CHECKING:
    from hingelab.grading.assignment import Assignment

_FILE = click.Path(dir_okay=False, path_type=Path)


@contextmanager
def _assignments(wanted: Iterable[str]) -> Iterator[list["Assignment"]]:
    """The named lessons of the course in this folder, or all of them, while no other command changes it."""
    from hingelab.authoring.nbgrader_api import open_course
    from hingelab.grading.assignment import Assignment, lessons_of
    from hingelab.grading.run import alone

    with open_course(Path.cwd()) as course, alone(course.root, click.echo):
        lessons = lessons_of(course)
        names = sorted({content.find_lesson(name, lessons) for name in wanted}) or lessons
        if not names:
            raise UserError("This course has no lesson yet; run `hingelab build`.")
        yield [Assignment(course, name) for name in names]


@contextmanager
def _replacing(target: Path | None, course: Path, *suffixes: str) -> Iterator[None]:
    """Guards a file about to be written: a slip of the Tab key must not cost the gradebook or a download."""
    if target and suffixes and target.suffix.lower() not in suffixes:
        raise UserError(f"{target} is the wrong kind of file; give a name that ends in {suffixes[0]}.")
    if not (target and target.is_file()):
        yield
        return
    copy = keep_copy(target, course / KEPT)
    try:
        yield
    finally:
        if filecmp.cmp(copy, target, shallow=False):
            copy.unlink()
        else:
            click.echo(f"The earlier {target} is kept as {copy}.")


def _say(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(line)


@main.command()
@click.argument("target", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--lessons", metavar="LIST", default="", help="Only these, such as 01,02. Default: all of the course's.")
def handout(target: Path, lessons: str) -> None:
    """Make what students get: lessons, images and a one-command start.

    Run it in a course. If DIR ends in .zip, you get a zip that is ready to upload.
    """
    from hingelab.grading.platforms import handout

    with _assignments(lessons.replace(",", " ").split()) as chosen:
        course = chosen[0].course
        step = course.coursedir.release_directory
        releases = {one.name: Path(course.coursedir.format_path(step, ".", one.name)) for one in chosen}
        with _replacing(target, course.root):
            earlier = handout.write(handout.files(course.coursedir.course_id, releases), target, course.root / KEPT)
        if earlier:
            click.echo(f"The earlier handout is kept in {earlier}.")
    click.echo(f"{target} holds {', '.join(releases)}. Students run `python start.py` in it.")


@main.command()
@click.argument("lesson")
@click.argument("source", metavar="ZIP_OR_DIR", type=click.Path(exists=True, path_type=Path))
@click.option("--timezone", help="Of Blackboard's and Brightspace's times, such as Europe/Oslo. Default: yours.")
@click.option("--replace", is_flag=True, help="Count this download's work even where what is in place seems newer.")
def collect(lesson: str, source: Path, timezone: str | None, replace: bool) -> None:
    """Bring a platform's download of submissions into the course.

    It takes the download of Canvas, Moodle, Blackboard, Brightspace or Gradescope, zipped or unpacked, or a folder of
    notebooks named after their students. The latest attempt counts, and earlier ones are kept in collected/.
    """
    from hingelab.grading.platforms import collect, summary

    with _assignments([lesson]) as (assignment,):
        result = collect.into_course(source, assignment, timezone, replace)
    _say(summary.of_collection(result, assignment.course.root))
    if not result.students:
        raise UserError(f"{source} holds no submission; in a plain folder, name each notebook after its student.")
    click.echo(f"Next: hingelab grade {assignment.name}")


@main.command()
@click.argument("lesson")
@click.option("--to", "target", type=_FILE, required=True, help="The CSV file to write.")
@click.option(
    "--into",
    "sheet",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Fill in a copy of this sheet from Canvas, Moodle or Blackboard.",
)
@click.option("--column", help="The sheet's grade column, or a part of its title, if there are several.")
@click.option("--scale/--no-scale", default=None, help="Whether to convert points to the sheet's maximum.")
@click.option("--without-written", is_flag=True, help="Count only the machine-graded points.")
@click.option("--feedback", type=_FILE, help="Also pack the feedback pages into this zip, named for upload.")
def export(
    lesson: str,
    target: Path,
    sheet: Path | None,
    column: str | None,
    scale: bool | None,
    without_written: bool,
    feedback: Path | None,
) -> None:
    """Write a lesson's grades as CSV, or into your platform's own sheet.

    A grade that is not final is left blank, and listed. The feedback pages and the class report are brought up to
    date, so that they show the same figures.
    """
    from hingelab.grading.platforms import export, summary

    if not sheet and (column or scale is not None):
        raise click.UsageError("--column and --scale go with --into.")
    with (
        _assignments([lesson]) as (assignment,),
        _replacing(target, assignment.course.root, ".csv", ".tsv", ".txt", ".xls"),  # Blackboard calls its text .xls
        _replacing(feedback, assignment.course.root, ".zip"),
    ):
        grades = export.Export(assignment, written=not without_written)
        _say(summary.of_grades(grades))
        if sheet:
            _say(summary.of_sheet(grades.into_sheet(sheet, target, column, scale), grades.out_of))
        else:
            grades.to_csv(target)
        grades.update_pages()
        click.echo(f"Wrote {target}.")
        if feedback:
            _say(summary.of_feedback(grades.pack_feedback(feedback), feedback))


@main.command()
@click.argument("lesson")
@click.option("--to", "target", type=_FILE, help="Default: LESSON-gradescope.zip.")
def gradescope(lesson: str, target: Path | None) -> None:
    """Build a Gradescope autograder for a lesson."""
    from hingelab.checks.records import total_points
    from hingelab.grading.platforms.gradescope import build

    with _assignments([lesson]) as (assignment,):
        target = target or Path(f"{assignment.name}-gradescope.zip")
        with _replacing(target, assignment.course.root, ".zip"):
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
    from hingelab.grading.platforms import sample

    with _assignments([lesson]) as (assignment,):
        folder = Path("sample", assignment.name)
        for name, data in sample.download(assignment, students).items():
            write_whole(folder / name, data)
    click.echo("The sample class has handed in. Now run:")
    click.echo(f"  hingelab collect {assignment.name} {folder / 'submissions.zip'}")
    click.echo(f"  hingelab grade {assignment.name}")
    click.echo(f"  hingelab export {assignment.name} --to grades.csv --into {folder / 'gradebook.csv'}")
