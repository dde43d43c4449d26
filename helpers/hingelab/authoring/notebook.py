"""Lays a lesson out as a notebook with nbgrader's metadata, solved or ready for a learner."""

import copy
from collections import Counter
from collections.abc import Iterator
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbgrader.preprocessors import ClearSolutions, ComputeChecksums, LockCells

from hingelab import content
from hingelab.authoring.cells import Cell
from hingelab.authoring.generated import fingerprint
from hingelab.authoring.source import MODEL_ANSWER, Source
from hingelab.checks.records import Exercise, LessonData, Question, Written, graded_cells, part_of, total_points

HOW_IT_WORKS = (
    "Run the cells in order with Shift+Enter. Each exercise and question is followed by a check, with hints. "
    "Write exercises in Python and NumPy: return the result, and leave the arguments unchanged. You may call your "
    "earlier functions, but a ready-made answer from hingelab, SciPy or scikit-learn earns nothing. "
    "Predictions are never scored, so guess boldly."
)
# A double-click opens the cell but can leave JupyterLab in command mode, where typing fires shortcuts.
HOW_TO_WRITE = "*To answer, click the next cell and press Enter. Replace its text with yours, then press Shift+Enter.*"


class ClearAnswers(ClearSolutions):
    """nbgrader's step, except that a question gets a blank answer: its usual `raise` would stop Run All."""

    def preprocess_cell(self, cell: NotebookNode, resources: Any, cell_index: int) -> tuple[NotebookNode, Any]:
        if "hingelab_blank" not in cell.metadata:
            return super().preprocess_cell(cell, resources, cell_index)
        cell.source = cell.metadata.pop("hingelab_blank")
        return cell, resources


def solved(source: Source, data: LessonData) -> NotebookNode:
    """What nbgrader calls the source version."""
    cells = [made for _, made in _layout(source, data)]
    repeats: Counter[str] = Counter()
    for made in cells:
        repeats[made.id] += 1
        made.id += f"-{repeats[made.id]}" * (repeats[made.id] > 1)
    metadata = {
        "kernelspec": content.KERNEL,
        "language_info": {"name": "python"},
        "hingelab": {"lesson": data.name, "revision": data.revision, "course": data.edition != "study"},
    }
    notebook = new_notebook(cells=cells, metadata=metadata)
    notebook.metadata.hingelab.fingerprints = [fingerprint(notebook), fingerprint(unsolved(notebook))]
    return notebook


def origins(source: Source, data: LessonData) -> list[Cell]:
    """For each cell of the notebook, the cell of the source that it comes from."""
    return [cell for cell, _ in _layout(source, data)]


def unsolved(notebook: NotebookNode) -> NotebookNode:
    """The student edition of a solved notebook, made by the steps that make a course's release."""
    notebook = copy.deepcopy(notebook)
    for step in (LockCells, ClearAnswers, ComputeChecksums):
        notebook, _ = step().preprocess(notebook, {})
    return notebook


def dump(notebook: NotebookNode) -> bytes:
    return (nbformat.writes(notebook) + "\n").encode()


def _layout(source: Source, data: LessonData) -> list[tuple[Cell, NotebookNode]]:
    cells = [(cell, made) for cell in source.cells for made in _expand(cell, source, data)]
    cells.insert(1, (source.cells[0], _markdown(_overview(data), "overview")))
    # The score's cell fails only if `lesson`, which the setup cell made, has been lost.
    setup = next(cell for cell in source.cells if cell.kind == "setup")
    return [*cells, (setup, _markdown("## Your score", "score-title")), (setup, _code("lesson.score()", "score"))]


def _expand(cell: Cell, source: Source, data: LessonData) -> Iterator[NotebookNode]:
    item = next((item for item in data.items + data.predictions if item.name == cell.name), None)
    match cell.kind, item:
        case "markdown", _:
            yield _markdown(cell.text.strip())
        case "code", _:
            yield _code(cell.text)
        case "dataset", _:
            yield _code(cell.text, "dataset")
        case "setup", _:
            call = f'hingelab.Lesson("{source.name}"'
            text = cell.text if data.edition == "study" else cell.text.replace(call, f"{call}, course=True")
            yield _graded(_code(text, "setup"), "setup", locked=True)
        case "answer", _:
            yield _graded(_code(cell.text, cell.name), cell.name, solution=True)
        case "check", Exercise():
            yield from _checks(item)
        case "question", Question():
            yield _markdown(_ask(f"Question ({_points(item.points)})", item), f"{item.name}-prompt")
            made = _graded(_code(answered(item), item.name), item.name, solution=True)
            made.metadata.hingelab_blank = _blank(item)
            yield made
            yield from _checks(item)
        case "predict", Question():
            yield _markdown(_ask("Predict (not scored)", item), f"{item.name}-prompt")
            yield _code(_blank(item), item.name)
        case "written", Written():
            heading = f"**In your own words ({_points(item.points)}).** "
            yield _markdown(f"{heading}{item.prompt}\n\n{HOW_TO_WRITE}", f"{item.name}-prompt")
            model = cell.text.rpartition(MODEL_ANSWER)[2].strip()
            yield _graded(_markdown(model, item.name), item.name, solution=True, points=item.points)


def _checks(item: Exercise | Question) -> Iterator[NotebookNode]:
    for grade_id, points in graded_cells(item).items():
        part = part_of(item.name, grade_id)
        call = f'lesson.check("{item.name}", "{part}")' if part else f'lesson.check("{item.name}")'
        text = f"{call}  # {_points(points)}" if isinstance(item, Exercise) else call
        yield _graded(_code(text, grade_id), grade_id, locked=True, points=points)


def _overview(data: LessonData) -> str:
    objectives = "\n".join(f"- {objective}" for objective in data.objectives)
    facts = f"About {data.minutes} minutes if you are at home with NumPy · {_points(total_points(data.items))}"
    if (automatic := total_points(data.automatic)) != total_points(data.items):
        facts += f" ({automatic:g} checked automatically)"
    if data.needs:
        facts += f" · builds on lesson{'s' * (len(data.needs) > 1)} " + ", ".join(f"`{name}`" for name in data.needs)
    return f"**By the end you can**\n\n{objectives}\n\n*{facts}*\n\n{HOW_IT_WORKS}"


def _ask(heading: str, question: Question) -> str:
    text = f"**{heading}.** {question.prompt}"
    if question.kind == "number":
        return text
    options = [f"- **{letter}.** {option.text}" for letter, option in question.lettered.items()]
    return "\n\n".join([text, *["*Choose all that apply.*"] * (question.kind == "choices"), "\n".join(options)])


def _blank(question: Question) -> str:
    if question.kind == "number":
        precision = f", to within {question.tolerance:g}" if question.tolerance else ""
        whole = 0.4 <= question.tolerance < 1 and float(question.answer).is_integer()
        return f"{question.name} = None  # replace None with a {'whole number' if whole else 'number' + precision}"
    form = "letters between the quotes, with commas" if question.kind == "choices" else "a letter between the quotes"
    return f'{question.name} = ""  # type {form}'


def answered(question: Question) -> str:
    """The question's cell with the right answer typed in."""
    value = question.answer.replace("inf", 'float("inf")') or f'"{", ".join(question.right_letters)}"'
    return f"{question.name} = {value}"


def _points(points: float) -> str:
    return f"{points:g} point{'s' * (points != 1)}"


def _markdown(text: str, name: str = "") -> NotebookNode:
    return new_markdown_cell(text, id=name[:60] or content.cell_id(text))


def _code(text: str, name: str = "") -> NotebookNode:
    return new_code_cell(text, id=name[:60] or content.cell_id(text))


def _graded(
    cell: NotebookNode, grade_id: str, solution: bool = False, locked: bool = False, points: float | None = None
) -> NotebookNode:
    marks = {"grade": points is not None, "grade_id": grade_id, "locked": locked, "schema_version": 3}
    cell.metadata.nbgrader = nbformat.from_dict(marks | {"solution": solution, "task": False})
    if points is not None:
        cell.metadata.nbgrader.points = points
    return cell
