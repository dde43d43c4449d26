"""Commands that make and rebuild courses and lessons."""

from pathlib import Path

import click

from hingelab.cli import main


@main.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--lessons", metavar="LIST", default="", help="Only these, such as 01,02,04. Default: all.")
def course(folder: Path, lessons: str) -> None:
    """Make an nbgrader course in DIR, or add lessons to one."""
    from hingelab.authoring.course import create

    click.echo("\n".join(create(folder, lessons.replace(",", " ").split())))
    click.echo(f"The course is in {folder.resolve()}. Next, in that folder: `hingelab handout lessons.zip`.")


@main.command()
@click.argument("lessons", nargs=-1)
def build(lessons: tuple[str, ...]) -> None:
    """Turn lesson sources into notebooks and check data.

    Run it in a course, after editing lessons/*.py, or at the top of a checkout, after editing notebooks/source/*.py.
    """
    from hingelab.authoring import course, study
    from hingelab.course.opening import is_course
    from hingelab.errors import UserError

    for folder in (Path.cwd(), *Path.cwd().parents):
        if is_course(folder):
            return click.echo("\n".join(course.build(folder, lessons)))
        if (folder / "notebooks" / "source").is_dir():
            return click.echo("\n".join(study.build(folder / "notebooks", lessons)))
    raise UserError("Run this in a course folder or in a checkout of hingelab.")
