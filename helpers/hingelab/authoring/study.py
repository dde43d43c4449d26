"""Builds the self-study edition: `notebooks/source/*.py` -> notebooks and check data."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from hingelab import content
from hingelab.authoring import checkdata, generated, notebook, source
from hingelab.authoring.rehearsal import rehearse
from hingelab.checks import records
from hingelab.errors import UserError
from hingelab.safe_writing import KEPT, write_together


def sources_in(folder: Path, wanted: Sequence[str] = ()) -> list[Path]:
    """The lessons in a folder, without their checks files, or those that `wanted` names."""
    paths = {
        path.stem: path for path in sorted(folder.glob("[!._]*.py")) if not path.name.endswith(source.CHECKS_SUFFIX)
    }
    if not paths:
        raise UserError(f"There is no lesson source in {folder}.")
    return [paths[content.find_lesson(name, list(paths))] for name in wanted] or list(paths.values())


def build(notebooks: Path, wanted: Sequence[str] = ()) -> Iterator[str]:
    """Yields a line for each thing done. Nothing is written until every source is sound."""
    lessons = [source.read(path) for path in sources_in(notebooks / "source", wanted)]
    derived = [(lesson, checkdata.derive(lesson)) for lesson in lessons]
    for lesson, data in derived:
        rehearse(lesson, data)
    for lesson, data in derived:
        target = notebooks / f"{lesson.name}.ipynb"
        yield from generated.keep_if_edited(target, notebooks / KEPT)
        unsolved = notebook.dump(notebook.unsolved(notebook.solved(lesson, data)))
        write_together({target: unsolved, content.checks_file(notebooks, lesson.name): records.dump(data)})
        yield f"Built {target}"


def worked(name: str) -> bytes:
    """An installed lesson with every answer filled in."""
    lesson = source.read(content.SOURCES / f"{name}.py")
    data = records.load(content.checks_file(content.NOTEBOOKS, name))
    solved = notebook.solved(lesson, data)
    predictions = {prediction.name: notebook.answered(prediction) for prediction in data.predictions}
    for cell in solved.cells:
        cell.source = predictions.get(cell.id) or checkdata.without_solution_marks(cell.source)
    return notebook.dump(solved)
