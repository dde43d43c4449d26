"""Carries a learner's answers, edits and extra cells from their notebook into a new edition of the lesson."""

import json
import re
from dataclasses import dataclass, replace
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from hingelab import content
from hingelab.checks.demos import is_demo
from hingelab.checks.records import Exercise, Item, LessonData, Question, Written
from hingelab.scoring import saved
from hingelab.scoring.repairs import Repairs
from hingelab.scoring.saved import Cell

NEW_CELL = {"code": nbformat.v4.new_code_cell, "markdown": nbformat.v4.new_markdown_cell}
GENERATED = re.compile(r"setup|overview|score|score-title|\w+-prompt|\w+_check(_vectorised|_memory)?")
BLANK = re.compile(rf'\w+ = (""|None)  #.*|{saved.PLACEHOLDER}|(?s:def .*"""\s*# YOUR CODE HERE\s*raise \w+\(\))')


@dataclass
class Carried:
    notebook: bytes
    answers: int
    to_look_at: list[str]  # answered tasks that the new edition drops or asks differently


def carry(path: Path, old: LessonData, fresh: bytes, new: LessonData) -> Carried:
    cells = saved.read(path).cells
    notebook = nbformat.reads(fresh.decode(), as_version=4)
    slots = {cell.id: cell for cell in notebook.cells}
    lesson_text = {cell.source for cell in notebook.cells}
    answered = _answer_cells(cells, old)
    tasks = {item.name for item in old.items + old.predictions}
    placed = {cell.id: [cell] for cell in notebook.cells}
    anchor, used = notebook.cells[0].id, set()

    for cell in cells:
        key = answered.get(cell.number) or cell.grade_id or cell.id
        # A copy of a cell has its original's id, and counts as the learner's own.
        original = key not in used and (key not in tasks or cell.number in answered)
        if key in slots and original:
            anchor = key
            used.add(key)
            if not GENERATED.fullmatch(key):
                _copy(cell, path, slots[key])
            elif added := _added_lines(cell, slots[key].source):
                placed[key].append(_own_cell(replace(cell, source=added), path))
        elif (
            cell.source.strip() and cell.source not in lesson_text and not _from_the_lesson(cell, key, tasks, answered)
        ):
            placed[anchor].append(_own_cell(cell, path))
        elif key in tasks and key in slots and key not in used:  # not answered yet
            anchor = key
        elif cell.kind == "code" and cell.source.strip():
            below = (one for one in notebook.cells[list(slots).index(anchor) + 1 :] if one.cell_type == "code")
            if (revised := next(below, None)) and is_demo(revised.source):
                anchor = revised.id  # the learner's cells below a demonstration may need its variables

    notebook.cells = [cell for group in placed.values() for cell in group]
    before, after = ({item.name: _asked(item) for item in data.items + data.predictions} for data in (old, new))
    changed = [name for name in answered.values() if before[name] != after.get(name)]
    return Carried((json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode(), len(answered), changed)


def _answer_cells(cells: list[Cell], lesson: LessonData) -> dict[int, str]:
    """The task that each answered cell answers, wherever the learner put it."""
    program = Repairs(cells, [], lesson.automatic + lesson.predictions).program
    found: dict[int, str] = {}
    for item in lesson.items + lesson.predictions:
        if isinstance(item, Written):
            own = [cell for cell in cells if item.name in (cell.grade_id, cell.id)]
            found |= {cell.number: item.name for cell in own[-1:] if cell.source.strip() != saved.PLACEHOLDER}
        elif (at := program.answer_cell(item.name)) is not None:
            found[program.cells[at].number] = item.name
    return found


def _from_the_lesson(cell: Cell, key: str, tasks: set[str], answered: dict[int, str]) -> bool:
    """Whether a cell that has no place in the new edition is the old edition's, untouched."""
    if key in tasks:
        return cell.number not in answered and bool(BLANK.fullmatch(cell.source))
    return bool(GENERATED.fullmatch(key)) or key.partition("-")[0] == content.cell_id(cell.source)


def _added_lines(cell: Cell, source: str) -> str:
    """What the learner typed into a setup or check cell, which only some editors lock."""
    known = set(filter(None, source.splitlines()))
    added = [line for line in cell.source.splitlines() if line not in known and not re.match(r"lesson\b", line)]
    return "\n".join(added).strip("\n") if cell.kind == "code" else ""


def _own_cell(cell: Cell, path: Path) -> NotebookNode:
    return _copy(cell, path, NEW_CELL.get(cell.kind, nbformat.v4.new_raw_cell)())


def _copy(cell: Cell, path: Path, target: NotebookNode) -> NotebookNode:
    """A picture pasted into a text cell is stored beside its text."""
    target.source = cell.source
    if target.cell_type == "markdown" and "attachment:" in cell.source:
        target.attachments = json.loads(path.read_bytes())["cells"][cell.number - 1].get("attachments", {})
    return target


def _asked(item: Item) -> object:
    """What a task asks, as far as that decides whether an old answer still fits."""
    if isinstance(item, Exercise):
        return list(item.cases[0].inputs), item.returns
    return item.prompt, [option.text for option in item.options] if isinstance(item, Question) else []
