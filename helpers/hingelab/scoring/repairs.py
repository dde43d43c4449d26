"""Mends the accidents that keep a top-to-bottom run from reaching a student's answer.

The mended notebook is run only for answers that have not earned their points, so a repair never lowers a score.
"""

import builtins
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from hingelab.checks.demos import is_demo
from hingelab.checks.records import Exercise, Question, graded_cells
from hingelab.scoring.program import Program
from hingelab.scoring.sandbox.settings import Event
from hingelab.scoring.saved import Cell
from hingelab.scoring.skipping import names_of
from hingelab.scoring.statements import Statement, split

MAX_TEXT_CHARACTERS = 30_000  # of text cells that are tried as code, for each answer
LETTERS = r"""(?P<typed>["'“”„‘’`\[({]*(?P<letters>[A-Ha-h](?:\s*,\s*[A-Ha-h])*)["'“”‘’`\])}]*)"""

_USUAL_IMPORTS = [Cell(0, "code", line) for line in ("import numpy as np", "import matplotlib.pyplot as plt")]
_FENCE = re.compile(r"^```.*$", re.MULTILINE)
_ANNOTATED = re.compile(r"^def .{0,200}(?:->|\w: ?\w.{0,200}\))", re.MULTILINE)
_INDENTED = re.compile(r"\n*[ \t]")


class Repairs:
    """`notes` says what was done, each with the answer that it concerns, or "" if it concerns any."""

    def __init__(self, cells: Sequence[Cell], release: Sequence[Cell], items: Sequence[Exercise | Question]) -> None:
        self.notes: list[tuple[str, str]] = []
        self._items = {item.name: item for item in items}
        self.program = Program(self._rejoined(self._with_text_as_code(cells, release)), release)

    def mended(self, failures: dict[int, Event]) -> Program:
        """The notebook with its accidents undone, given each cell that failed as written."""
        own = set(self.program.own)
        cells = [
            mended
            for at, cell in enumerate(self.program.cells)
            for mended in self._mended(cell, failures.get(cell.number) if at in own else None)
        ]
        return Program(self._with_deleted_cells(cells), self.program.release)

    def _with_text_as_code(self, cells: Sequence[Cell], release: Sequence[Cell]) -> list[Cell]:
        program, mended = Program(cells, release), list(cells)
        for name in (name for name in self._items if not program.definitions(name)):
            if cell := _answer_in_text(name, cells):
                mended[cell.number - 1] = cell
                self.notes.append((name, f"Read {name} from cell {cell.number}, which is not a code cell."))
        return mended

    def _rejoined(self, cells: list[Cell]) -> list[Cell]:
        """Undoes Split Cell in the middle of a function. Its indented rest may even be Python by itself."""
        joined = cells[:1]
        for cell in cells[1:]:
            above = joined[-1]
            indented = above.kind == cell.kind == "code" and _INDENTED.match(cell.source)
            if indented and not any(statement.broken for statement in split(f"{above.source}\n{cell.source}")):
                joined[-1] = replace(above, source=f"{above.source}\n{cell.source}")
                self.notes.append(("", f"Joined cell {cell.number} to the cell above, whose code it continues."))
            else:
                joined.append(cell)
        return joined

    def _mended(self, cell: Cell, failure: Event | None) -> Iterator[Cell]:
        """A cell that needs mending becomes one cell for each statement, so that an error costs only its own."""
        statements = split(cell.source)
        sources = [source for statement in statements for source in self._statement(statement)]
        cut_short = failure and len(statements) > 1 and not (failure.line and failure.line in statements[-1].source)
        if cut_short:
            self.notes.append(("", f"Cell {cell.number} stops with an error; the rest of it was run all the same."))
        if failure and _ANNOTATED.search(cell.source):
            self.notes.append(("", f"Ignored the type annotations in cell {cell.number}."))
            yield Cell(0, "code", "from __future__ import annotations")
        if not cut_short and sources == [statement.source for statement in statements]:
            yield cell
            return
        mark = "# Demo\n" if is_demo(cell.source) else ""
        yield from (Cell(cell.number, "code", mark + source) for source in sources if not source.startswith("%%"))
        yield replace(cell, source="")  # keeps the label, after what the cell did

    def _statement(self, statement: Statement) -> Iterator[str]:
        """The code to run in a statement's place."""
        answer = next((self._items[name] for name in statement.binds if name in self._items), None)
        if answer and statement.blank and self.program.definitions(answer.name):
            if statement.source not in self.program.cells[self.program.definitions(answer.name)[0]].source:
                self.notes.append((answer.name, f"Ignored a blank {answer.name} beside the answer."))
            return
        if isinstance(answer, Question) and answer.kind != "number":
            letters = re.fullmatch(rf"{answer.name}\s*=\s*{LETTERS}\s*(?:#.*)?", statement.source)
            if letters and not re.fullmatch(r"""(["']).*\1""", letters["typed"]):
                self.notes.append((answer.name, f"Read the answer to {answer.name} as if it had plain quotes."))
                yield f"{answer.name} = {letters['letters']!r}"
                return
        yield statement.source
        for name in sorted(statement.binds) if statement.kind not in ("import", "definition") else ():
            if name == "np" or (hasattr(builtins, name) and self._is_called(name)):
                self.notes.append(("", f"Used the usual {name}, not the notebook's variable called {name}."))
                yield "import numpy as np" if name == "np" else f"if not callable({name}): del {name}"

    def _is_called(self, name: str) -> bool:
        return any(re.search(rf"(?<![\w.]){name}\(", self.program.cells[at].source) for at in self.program.own)

    def _with_deleted_cells(self, cells: list[Cell]) -> list[Cell]:
        """Puts back each handed-out cell that defines a name which the notebook uses but no longer defines."""
        names = [names_of(cell.source) for cell in cells]
        bound = frozenset().union(*(cell.binds for cell in names))
        missing = frozenset().union(*(cell.reads for cell in names)) - bound - self._items.keys()
        positions = {cell.source: at + 1 for at, cell in enumerate(cells)}
        release, restored = _USUAL_IMPORTS + self.program.release, list(cells)
        for at, cell in reversed(list(enumerate(release))):
            if wanted := missing & names_of(cell.source).binds:
                missing = (missing | names_of(cell.source).reads - bound) - names_of(cell.source).binds
                above = next((positions[c.source] for c in reversed(release[:at]) if c.source in positions), 0)
                source = "\n".join(statement.source for statement in split(cell.source) if not statement.blank)
                restored.insert(above, Cell(0, "code", source))
                told = ", ".join(sorted(wanted - {"lesson"})) or "setup"
                self.notes.append(("", f"Restored the lesson's own {told} from a cell that was missing."))
        return restored

    def checked_later(self, program: Program, name: str) -> Program:
        """If an answer or something that it needs is defined below its check, runs and checks it again after that."""
        moment, definitions = program.moment(name), program.definitions(name)
        waiting = definitions[-1:]
        needed = dict.fromkeys([name], waiting[0]) if waiting else {}
        while waiting:
            for other in sorted(names_of(program.cells[waiting.pop()].source).reads - needed.keys()):
                if (at := program.provider(other, moment)) is not None:
                    needed[other] = at
                    waiting += [at] if at in program.own else []
        below = {other: at for other, at in needed.items() if at >= moment}
        if not below:
            return program
        for other, at in below.items():
            found = f"Found {name} below its check" if other == name else f"Took {other} from further down"
            self.notes.append((name, f"{found}, in cell {program.cells[at].number}."))
        labels = graded_cells(self._items[name])
        cells = [replace(cell, grade_id="") if cell.grade_id in labels else cell for cell in program.cells]
        again = [cells[needed[name]], *(Cell(0, "code", "", grade_id=label) for label in labels)]
        end = program.lesson_resumes(max(below.values()) + 1)
        return Program(cells[:end] + again + cells[end:], program.release)


def _answer_in_text(name: str, cells: Sequence[Cell]) -> Cell | None:
    """The last Markdown or raw cell that is really this answer's code, as a code cell."""
    tried = 0
    for cell in reversed(cells):
        if cell.kind == "code" or name not in cell.source:
            continue
        if (tried := tried + len(cell.source)) > MAX_TEXT_CHARACTERS:
            break
        labelled = name in (cell.grade_id, cell.id)
        source = _FENCE.sub("", cell.source) if labelled else cell.source
        statements = split(source)
        defines = any(name in statement.binds and not statement.blank for statement in statements)
        if defines and (labelled or not any(statement.broken for statement in statements)):
            return replace(cell, kind="code", source=source)
    return None
