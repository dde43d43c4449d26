"""Reads one notebook as a copy of a lesson: its code, its written answers, and what a person may need to look at."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from hingelab.checks.records import Exercise, LessonData, Question, Written
from hingelab.errors import UserError
from hingelab.scoring.program import Program
from hingelab.scoring.repairs import LETTERS, Repairs
from hingelab.scoring.saved import PLACEHOLDER, Cell, Saved
from hingelab.scoring.skipping import names_of
from hingelab.scoring.statements import split

MAX_CODE_CHARACTERS = 300_000
MAX_WRITTEN_CHARACTERS = 50_000

_LOOSE_ANSWER = re.compile(rf"^(?:-?\.?\d[\d.,/]*|{LETTERS}) *$", re.MULTILINE)
_FOR_IPYTHON = re.compile(r"[%!]|[\w.]+\?")  # a magic, a shell command or a call for help
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_LESSON = re.compile(r"""\bLesson\(\s*["'](\w{1,100})["']""")


class OtherLesson(UserError):
    """Says what the notebook is instead."""


@dataclass(eq=False)
class Copy:
    file: str
    program: Program  # as written
    repairs: Repairs
    notes: list[str]  # accidents that need no repair
    answers: dict[str, str] = field(default_factory=dict)  # for people to read, by item; only those attempted
    doubts: dict[str, str] = field(default_factory=dict)  # why a person must look, unless the answer is right
    guesses: dict[str, tuple[str, str]] = field(default_factory=dict)  # the same for a blank, and the code to look at
    files: dict[str, bytes] = field(default_factory=dict)  # those beside it that it may use

    @cached_property
    def work(self) -> set[str]:
        """All that the student put into it."""
        return {self.program.cells[at].source for at in self.program.own} | set(self.answers.values())

    def code_of(self, name: str, last: int) -> str:
        program = self.repairs.program
        return "\n\n".join(program.cells[at].source.strip("\n") for at in program.cells_behind(name, last))


def recover(file: str, notebook: Saved, key: LessonData, release: Sequence[Cell]) -> Copy:
    cells = _relabelled(notebook.cells, release)
    code = [cell.source for cell in cells if cell.kind == "code"]
    if sum(map(len, code)) > MAX_CODE_CHARACTERS:
        raise OtherLesson(f"a notebook with over {MAX_CODE_CHARACTERS:,} characters of code")
    program = Program(cells, release)
    named = [name for source in code for name in _LESSON.findall(source)]
    # Lessons may share a name or two, and a student may have pasted another lesson's first cell.
    if key.name not in named:
        known = sum(program.mentions(item.name) for item in key.automatic)
        if known < (len(key.automatic) / 2 if named else 1):
            raise OtherLesson(f"lesson {named[0]}" if named else "some other notebook")
    copy = Copy(file, program, Repairs(cells, release, key.automatic), list(notebook.repairs))
    if not any(cell.grade_id for cell in notebook.cells):
        copy.notes.append("The cells had lost nbgrader's labels; found the answers without them.")
    for item in key.items:
        if isinstance(item, Written):
            _recover_written(copy, item.name, cells, release)
        elif (last := copy.repairs.program.answer_cell(item.name)) is not None:
            _recover_code(copy, item, last, cells)
        else:
            _look_for(copy, item)
    return copy


def _relabelled(cells: list[Cell], release: Sequence[Cell]) -> list[Cell]:
    labels = {cell.id: cell.grade_id for cell in release if cell.id}
    return [cell if cell.grade_id else replace(cell, grade_id=labels.get(cell.id, "")) for cell in cells]


def _recover_code(copy: Copy, item: Exercise | Question, last: int, cells: list[Cell]) -> None:
    name, program = item.name, copy.repairs.program
    copy.answers[name] = copy.code_of(name, last)
    if isinstance(item, Question) and _has_other_numbers(item, cells):
        copy.doubts[name] = "The notebook's questions have other numbers than this course's release."
    if (
        sum(
            any(name in (s.binds if s.broken else s.replaces) for s in split(program.cells[at].source))
            for at in program.definitions(name)
        )
        > 1
    ):
        copy.notes.append(f"Several cells define {name}; the last one above its check is judged first.")
    if program.check_cell(name) is None:
        copy.notes.append(f"The check of {name} was missing; it was graded all the same.")


def _look_for(copy: Copy, item: Exercise | Question) -> None:
    """For an answer that seems blank or missing, looks for code that the student may have meant as the answer."""
    name, program = item.name, copy.program
    own = [program.cells[at] for at in program.own]
    blanks = [cell for cell in program.cells if name in names_of(cell.source).binds]
    for cell in blanks if isinstance(item, Question) else []:
        if loose := _LOOSE_ANSWER.search(cell.source):
            cause = f"{name} is blank, but its cell holds `{loose[0][:40]}` on a line of its own."
            copy.guesses[name] = cause, cell.source
    for cell in blanks if isinstance(item, Exercise) else []:
        if cell in own and "return " in cell.source.partition("NotImplementedError")[2]:
            copy.guesses[name] = "", cell.source  # no points, but the student should see why
    if blanks:
        return
    check = program.check_cell(name)
    for cell in own:
        if cell.grade_id == name or (not cell.grade_id and check and cell is program.cells[check - 1]):
            cause = f"{name} is never defined, but cell {cell.number} may hold it under another name."
            copy.guesses[name] = cause, cell.source


def _has_other_numbers(question: Question, cells: Sequence[Cell]) -> bool:
    """As in the self-study edition, or another course's. Corrected wording or points make no difference."""
    shown = [cell.source for cell in cells if cell.id == f"{question.name}-prompt"]
    remaining = iter(_NUMBER.findall("\n".join(shown)))
    asked = _NUMBER.findall(
        "\n".join([question.prompt, *(o.text for o in question.options if question.kind != "number")])
    )
    return bool(shown) and not all(number in remaining for number in asked)


def _is_prose(cell: Cell) -> bool:
    """A new cell is a code cell unless its kind is changed, so people answer in comments, strings or plain words."""
    code = (s for s in split(cell.source) if not s.broken)
    computes = any(s.binds or ("(" in s.source and s.reads - {"print"}) for s in code)
    return cell.kind != "code" or not (computes or _FOR_IPYTHON.match(cell.source))


def _recover_written(copy: Copy, name: str, cells: list[Cell], release: Sequence[Cell]) -> None:
    """The text of the answer's cell and of any cells that the student added right below it."""
    position = next((at for at, cell in enumerate(release) if cell.grade_id == name), 0)
    prompt, blank = (release[position - 1].source, release[position].source) if position else (None, PLACEHOLDER)
    starts = [at for at, cell in enumerate(cells) if cell.grade_id == name]
    starts += [at + 1 for at, cell in enumerate(cells) if cell.source == prompt]
    handed_out = {cell.source for cell in release if cell.grade_id != name}
    texts: dict[int, str] = {}
    for start in starts:
        for cell in cells[start:]:
            added = release and cell.source not in handed_out and _is_prose(cell)
            if cell.number in texts or not (cell.grade_id == name or added):
                break
            texts[cell.number] = cell.source.strip().removeprefix(blank.strip()).strip()
    text = "\n\n".join(dict.fromkeys(texts[number] for number in sorted(texts) if texts[number]))
    if len(text) > MAX_WRITTEN_CHARACTERS:
        copy.notes.append(f"Only the first {MAX_WRITTEN_CHARACTERS:,} characters of {name} are shown.")
    if text:
        copy.answers[name] = text[:MAX_WRITTEN_CHARACTERS]
    if not texts:
        copy.doubts[name] = f"The cell for the written answer {name} is missing; look for it in the submitted notebook."
    elif any(texts[number] and cells[number - 1].grade_id != name for number in texts):
        copy.notes.append(f"Found the written answer {name} outside its own cell.")
