"""What the commands that run in a course have in common."""

import filecmp
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hingelab import content
from hingelab.errors import UserError
from hingelab.safe_writing import KEPT, keep_copy

if TYPE_CHECKING:
    from hingelab.course.assignment import Assignment

FILE = click.Path(dir_okay=False, path_type=Path)


@contextmanager
def assignments(wanted: Iterable[str]) -> Iterator[list["Assignment"]]:
    """The named lessons of the course in this folder, or all of them, while no other command changes it."""
    from hingelab.course.assignment import Assignment, lessons_of
    from hingelab.course.opening import alone, open_course

    with open_course(Path.cwd()) as course, alone(course.root, click.echo):
        lessons = lessons_of(course)
        names = sorted({content.find_lesson(name, lessons) for name in wanted}) or lessons
        if not names:
            raise UserError("This course has no lesson yet; run `hingelab build`.")
        yield [Assignment(course, name) for name in names]


@contextmanager
def replacing(target: Path | None, course: Path, *suffixes: str) -> Iterator[None]:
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


def say(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(line)
