"""Commands for learners."""

from pathlib import Path

import click

from hingelab import content
from hingelab.cli import main
from hingelab.errors import UserError

FOLDER = click.Path(file_okay=False, path_type=Path)
in_folder = click.option("--dir", "place", type=FOLDER, help="The folder of lessons. Default: this one, or ./work.")


@main.command()
@click.argument("place", metavar="DIR", type=FOLDER)
@click.option("--solutions", is_flag=True, help="The worked edition, with every answer filled in.")
def init(place: Path, solutions: bool = False) -> None:
    """Copy the lessons to DIR, adding only what is missing."""
    from hingelab.workspace import folder, start_page

    if solutions and not content.SOURCES.is_dir():
        raise UserError("This copy of hingelab comes without solutions.")
    if solutions:
        from hingelab.authoring.study import worked

    added = folder.fill(place, worked if solutions else folder.installed)
    start_page.create(place)
    there = len(folder.lessons(place)) - len(added)
    click.echo(f"Lessons added to {place}: {len(added)}." + f" Already there, and left alone: {there}." * bool(there))


@main.command(context_settings={"ignore_unknown_options": True})
@click.argument("arguments", metavar="[DIR] [JUPYTER OPTIONS]", nargs=-1, type=click.UNPROCESSED)
@click.pass_context
def lab(ctx: click.Context, arguments: tuple[str, ...]) -> None:
    """Open the lessons in JupyterLab. They are kept in DIR, which is ./work by default."""
    from hingelab.workspace import folder, launch, start_page

    named = bool(arguments) and not arguments[0].startswith("-")
    place = Path(arguments[0]) if named else folder.usual()
    ctx.invoke(init, place=place)
    start_page.refresh(place)
    launch.jupyterlab(place, arguments[named:])


@main.command()
@click.argument("place", metavar="[DIR]", type=FOLDER, required=False)
def progress(place: Path | None) -> None:
    """Show your scores so far, and what to do next. This runs your saved notebooks."""
    from hingelab.workspace import folder, progress

    click.echo(progress.as_text(progress.of_folder(place or folder.usual())))


@main.command()
@click.argument("lesson")
@in_folder
def reset(lesson: str, place: Path | None) -> None:
    """Get a fresh copy of LESSON (such as 04), keeping the old one."""
    from hingelab.workspace import folder

    place, name = _locate(lesson, place)
    kept = folder.replace(place, name, folder.installed(name))
    click.echo(f"{place / name}.ipynb is fresh." + f" The old one is kept as {kept}" * bool(kept))


@main.command()
@click.argument("lesson", required=False)
@in_folder
def update(lesson: str | None, place: Path | None) -> None:
    """Take the installed edition of LESSON, or of all that changed, with your answers carried over."""
    from hingelab.checks import records
    from hingelab.workspace import carry_over, folder

    if lesson:
        place, name = _locate(lesson, place)
        names = [name]
    else:
        place = place or folder.usual()
        names = [name for name in folder.lessons(place) if folder.outdated(place, name)]
    for name in names:
        old, new = (records.load(content.checks_file(where, name)) for where in (place, content.NOTEBOOKS))
        unknown_edition = folder.revision_of(place, name) not in (old.revision, new.revision, None)
        carried = carry_over.carry(place / f"{name}.ipynb", old, folder.installed(name), new)
        kept = folder.replace(place, name, carried.notebook)
        click.echo(f"Updated {name}. Answers carried over: {carried.answers}. The old notebook is kept as {kept}")
        if unknown_edition:
            click.echo("  The old notebook's checks were lost, so see for yourself whether any task has changed.")
        elif carried.to_look_at:
            click.echo(f"  These have changed or gone, so look at them again: {', '.join(carried.to_look_at)}")
    if not names:
        click.echo("Every lesson is up to date.")


def _locate(lesson: str, place: Path | None) -> tuple[Path, str]:
    """The folder and the name of a lesson, which may be given as a path."""
    from hingelab.workspace import folder

    place = place or (Path(lesson).parent if len(Path(lesson).parts) > 1 else folder.usual())
    if not content.lessons_in(place):
        raise UserError(f"There are no lessons in {place}; name their folder with --dir.")
    return place, content.find_lesson(lesson, content.lessons_in(content.NOTEBOOKS))
