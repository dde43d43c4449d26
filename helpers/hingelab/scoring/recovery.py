"""Recovers every answer of a lesson from one notebook."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from hingelab.checks.extract import TANGLED, Answer, Program
from hingelab.checks.records import Exercise, LessonData, Question, Written
from hingelab.checks.saved import PLACEHOLDER, Cell, Saved
from hingelab.checks.statements import split

MAX_CODE_CHARACTERS = 300_000
MAX_WRITTEN_CHARACTERS = 50_000

_MAKES_LESSON = re.compile(r"lesson\s*=\s*hingelab\.Lesson\(")
_INDENTED = re.compile(r"\n*[ \t]")
_LETTERS = r"""(?P<typed>["'“”„‘’`\[({]*(?P<letters>[A-Ha-h](?:\s*,\s*[A-Ha-h])*)["'“”‘’`\])}]*)"""
_LOOSE_ANSWER = re.compile(rf"^(?:-?\.?\d[\d.,/]*|{_LETTERS}) *$", re.MULTILINE)
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_LESSON = re.compile(r"""\bLesson\(\s*["'](\w{1,100})["']""")


@dataclass(eq=False)
class Copy:
    """One notebook's answers."""

    file: str
    other_lesson: str = ""  # what it is, if not this lesson
    answers: dict[str, Answer] = field(default_factory=dict)
    written: dict[str, str] = field(default_factory=dict)  # empty where there is no response
    doubts: dict[str, str] = field(default_factory=dict)  # for items whose answer may be there under another guise
    repairs: list[str] = field(default_factory=list)

    @cached_property
    def work(self) -> set[tuple[str, str]]:
        code = {(name, answer.source) for name, answer in self.answers.items() if answer.attempted}
        return code | {(name, text) for name, text in self.written.items() if text} | set(self.doubts.items())


def recover(file: str, notebook: Saved, key: LessonData, release: Sequence[Cell]) -> Copy:
    cells = _relabelled(notebook.cells, release)
    code = [cell.source for cell in cells if cell.kind == "code"]
    if sum(map(len, code)) > MAX_CODE_CHARACTERS:
        return Copy(file, other_lesson=f"a notebook with over {MAX_CODE_CHARACTERS:,} characters of code")
    program_cells, joins = _rejoined(cells)
    program = Program(program_cells, release)
    named = [name for source in code for name in _LESSON.findall(source)]
    known = sum(program.mentions(item.name) for item in key.automatic)
    # Lessons may share a name or two, and a student may have pasted another lesson's first cell.
    if key.name not in named and known < (len(key.automatic) / 2 if named else 1):
        return Copy(file, other_lesson=f"lesson {named[0]}" if named else "some other notebook")
    copy = Copy(file, repairs=notebook.repairs + joins)
    if not any(cell.grade_id for cell in notebook.cells):
        copy.repairs.append("The cells had lost nbgrader's labels; found the answers without them.")
    for item in key.items:
        if isinstance(item, Written):
            _recover_written(copy, item.name, cells, release)
        else:
            _recover_code(copy, item, program, key)
    return copy


def _relabelled(cells: list[Cell], release: Sequence[Cell]) -> list[Cell]:
    labels = {cell.id: cell.grade_id for cell in release if cell.id}
    return [cell if cell.grade_id else replace(cell, grade_id=labels.get(cell.id, "")) for cell in cells]


def _rejoined(cells: list[Cell]) -> tuple[list[Cell], list[str]]:
    """Undoes Split Cell in the middle of a function, whose indented rest is not Python by itself."""
    joined, repairs = list(cells), []
    for at in range(1, len(cells)):
        above, cell = joined[at - 1], cells[at]
        if not (above.kind == cell.kind == "code" and _INDENTED.match(cell.source) and _is_broken(cell.source)):
            continue
        if not _is_broken(whole := f"{above.source}\n{cell.source}"):
            joined[at - 1 : at + 1] = replace(above, source=whole), replace(cell, source="")
            repairs.append(f"Joined cell {cell.number} to the cell above, whose code it continues.")
    return joined, repairs


def _is_broken(source: str) -> bool:
    return any(statement.error for statement in split(source))


def _recover_code(copy: Copy, item: Exercise | Question, program: Program, key: LessonData) -> None:
    answer = program.answer(item.name)
    answer = replace(answer, steps=[_stand_in(key) if _MAKES_LESSON.match(step) else step for step in answer.steps])
    if isinstance(item, Question) and item.kind != "number":
        answer = _quoted(answer)
    copy.answers[item.name] = answer
    copy.repairs += answer.repairs
    if answer.error == TANGLED:
        copy.doubts[item.name] = f"{item.name} depends on too much of the notebook to be run by itself."
    if answer.attempted and answer.reads_widget:
        copy.doubts[item.name] = f"{item.name} reads a widget, whose state a notebook does not save."
    if isinstance(item, Question) and answer.attempted and _has_other_numbers(item, program.cells):
        copy.doubts[item.name] = "The notebook's questions have other numbers than this course's release."
    own = (cell.source for cell in program.cells if cell.number == answer.cell)
    if isinstance(item, Question) and not answer.attempted and (loose := _LOOSE_ANSWER.search("".join(own))):
        copy.doubts[item.name] = f"{item.name} is blank, but its cell holds `{loose[0][:40]}` on a line of its own."
        copy.answers[item.name] = replace(answer, source=f"{answer.source}\n{loose[0]}")
    if answer.cell or answer.error:
        return
    cell = _cell_meant_for(item.name, program)
    if cell:
        copy.doubts[item.name] = f"{item.name} is never defined, but cell {cell.number} may hold it under another name."
        copy.answers[item.name] = replace(answer, source=cell.source)
    else:
        copy.repairs.append(f"{item.name} is nowhere in the notebook, and counts as not tried.")


def _has_other_numbers(question: Question, cells: Sequence[Cell]) -> bool:
    """As in the self-study edition, or another course's. Corrected wording or points make no difference."""
    shown = [cell.source for cell in cells if cell.id == f"{question.name}-prompt"]
    remaining = iter(_NUMBER.findall("\n".join(shown)))
    asked = _NUMBER.findall(
        "\n".join([question.prompt, *(o.text for o in question.options if question.kind != "number")])
    )
    return bool(shown) and not all(number in remaining for number in asked)


def _quoted(answer: Answer) -> Answer:
    """In `answer = C`, the letter is an option, even where the notebook has a variable C for its number of classes."""
    statement = answer.steps[-1] if answer.steps else answer.source
    letters = re.fullmatch(rf"{answer.name}\s*=\s*{_LETTERS}\s*(?:#.*)?", statement)
    if not letters or re.fullmatch(r"""(["']).*\1""", letters["typed"]):
        return answer
    if letters["typed"].islower() and len(answer.steps) > 1:
        return answer  # as in `a = "B"`, then `answer = a`
    mended = f"{answer.name} = {letters['letters']!r}"
    repair = f"Put plain quotes around the answer to {answer.name}."
    others = [earlier for earlier in answer.repairs if answer.name in earlier]  # the rest are about such variables
    return replace(answer, steps=[mended], source=statement, error="", repairs=[*others, repair])


def _stand_in(key: LessonData) -> str:
    libraries = {item.name: item.library for item in key.items if isinstance(item, Exercise)}
    return f"from hingelab.checks.execute import LessonStandIn\nlesson = LessonStandIn({libraries!r})"


def _cell_meant_for(name: str, program: Program) -> Cell | None:
    """The answer's cell, or the one above its check, if the student wrote code there."""
    code = [cell for cell in program.cells if cell.kind == "code"]
    for cell, below in zip(code, [*code[1:], code[-1]], strict=True):
        above_check = not cell.grade_id and any(name in statement.checks for statement in split(below.source))
        written_in = any(s.source not in program.given and not (s.blank or s.checks) for s in split(cell.source))
        if written_in and (cell.grade_id == name or above_check):
            return cell
    return None


def _is_prose(cell: Cell) -> bool:
    """A new cell is a code cell unless its kind is changed, so people answer in comments, strings or plain words."""
    return cell.kind != "code" or all(s.error or not s.binds for s in split(cell.source))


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
        copy.repairs.append(f"Only the first {MAX_WRITTEN_CHARACTERS:,} characters of {name} are shown.")
    copy.written[name] = text[:MAX_WRITTEN_CHARACTERS]
    if not texts:
        copy.doubts[name] = f"The cell for the written answer {name} is missing; look for it in the submitted notebook."
    elif any(texts[number] and cells[number - 1].grade_id != name for number in texts):
        copy.repairs.append(f"Found the written answer {name} outside its own cell.")
