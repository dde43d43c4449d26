"""The command that writes grades out."""

from pathlib import Path

import click

from hingelab.cli import main
from hingelab.cli.instructor.shared import FILE, assignments, replacing, say


@main.command()
@click.argument("lesson")
@click.option("--to", "target", type=FILE, required=True, help="The CSV file to write.")
@click.option(
    "--into",
    "sheet",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Fill in a copy of this sheet from Canvas, Moodle or Blackboard.",
)
@click.option("--column", help="The sheet's grade column, or a part of its title, if there are several.")
@click.option("--scale/--no-scale", default=None, help="Whether to convert points to the sheet's maximum.")
@click.option("--without-written", is_flag=True, help="Count only the machine-graded points.")
@click.option("--feedback", type=FILE, help="Also pack the feedback pages into this zip, named for upload.")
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
    from hingelab.export import summary
    from hingelab.export.lesson import Export

    if not sheet and (column or scale is not None):
        raise click.UsageError("--column and --scale go with --into.")
    with (
        assignments([lesson]) as (assignment,),
        replacing(target, assignment.course.root, ".csv", ".tsv", ".txt", ".xls"),  # Blackboard calls its text .xls
        replacing(feedback, assignment.course.root, ".zip"),
    ):
        grades = Export(assignment, written=not without_written)
        say(summary.of_grades(grades))
        if sheet:
            say(summary.of_sheet(grades.into_sheet(sheet, target, column, scale), grades.out_of))
        else:
            grades.to_csv(target)
        grades.update_pages()
        click.echo(f"Wrote {target}.")
        if feedback:
            say(summary.of_feedback(grades.pack_feedback(feedback), feedback))
