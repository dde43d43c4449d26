"""The command that takes in a platform's download."""

from pathlib import Path

import click

from hingelab.cli import main
from hingelab.cli.instructor.shared import assignments, say
from hingelab.errors import UserError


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
    from hingelab.collect import filing, summary

    with assignments([lesson]) as (assignment,):
        result = filing.into_course(source, assignment, timezone, replace)
    say(summary.of_collection(result, assignment.course.root))
    if not result.students:
        raise UserError(f"{source} holds no submission; in a plain folder, name each notebook after its student.")
    click.echo(f"Next: hingelab grade {assignment.name}")
