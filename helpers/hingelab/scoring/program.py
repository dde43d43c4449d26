"""A notebook's code as a program: which cells are the student's, where each answer is, and where it is checked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from hingelab import content
from hingelab.checks.records import Exercise, Question, graded_cells
from hingelab.scoring import skipping
from hingelab.scoring.sandbox.settings import RunCell
from hingelab.scoring.saved import Cell
from hingelab.scoring.skipping import names_of
from hingelab.scoring.statements import split


@dataclass(frozen=True)
class Plan:
    """A top-to-bottom run."""

    code: list[RunCell]
    checks: dict[str, int]  # for each graded cell, how much of `code` runs before it


class Program:
    """`release` is the notebook as it was handed out. Positions count code cells, from 0."""

    def __init__(self, cells: Sequence[Cell], release: Sequence[Cell] = ()) -> None:
        self.release = [cell for cell in release if cell.kind == "code"]
        self.cells = [cell for cell in cells if cell.kind == "code"]
        self._handed_out = {cell.source for cell in self.release}
        self.own = [at for at, cell in enumerate(self.cells) if not self._is_handed_out(cell)]

    def _is_handed_out(self, cell: Cell) -> bool:
        return cell.source in self._handed_out or cell.id[:8] == content.cell_id(cell.source) or not split(cell.source)

    @cached_property
    def _definitions(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for at in self.own:
            for name in {name for s in split(self.cells[at].source) if not s.blank for name in s.binds}:
                found.setdefault(name, []).append(at)
        return found

    def definitions(self, name: str) -> list[int]:
        """The student's cells that set this name to something other than a stub or a placeholder."""
        return self._definitions.get(name, [])

    def mentions(self, name: str) -> bool:
        """Whether the notebook defines or checks this name."""
        return self.check_cell(name) is not None or self.binds(name)

    def binds(self, name: str) -> bool:
        return any(name in names_of(cell.source).binds for cell in self.cells)

    def check_cell(self, name: str, grade_id: str = "") -> int | None:
        """The lesson's own check; in a notebook without labels, a cell that reads the same, or any check of `name`."""
        grade_id = grade_id or f"{name}_check"
        if labelled := [at for at, cell in enumerate(self.cells) if cell.grade_id == grade_id]:
            return labelled[0]
        original = {cell.source for cell in self.release if cell.grade_id == grade_id}
        call = re.compile(rf"""\.check\(\s*["']{name}["']""")
        checks = [at for at, cell in enumerate(self.cells) if call.search(cell.source)]
        return next((at for at in checks if self.cells[at].source in original), checks[-1] if checks else None)

    def moment(self, name: str, grade_id: str = "") -> int:
        """How many cells run before an answer is judged. Without a check, that is when the lesson goes on."""
        if (check := self.check_cell(name, grade_id)) is not None:
            return check + 1
        return self.lesson_resumes(min(self.definitions(name), default=len(self.cells)))

    def lesson_resumes(self, start: int) -> int:
        """The first position from `start` on that is not one of the student's cells."""
        return min(set(range(start, len(self.cells) + 1)).difference(self.own))

    def provider(self, name: str, moment: int) -> int | None:
        """The last cell above `moment` that sets a name; failing that, the first import or student's cell below."""
        cells = [at for at, cell in enumerate(self.cells) if name in names_of(cell.source).binds]
        above = [at for at in reversed(cells) if at < moment]
        below = [at for at in cells if at in self.own or name in names_of(self.cells[at].source).stateless]
        return next(iter(above + below), None)

    def answer_cell(self, name: str) -> int | None:
        """The last definition above the check or, if there is none, the last of all."""
        moment, found = self.moment(name), self.definitions(name)
        return max([at for at in found if at < moment] or found, default=None)

    def cells_behind(self, name: str, last: int) -> list[int]:
        """For people to read: an answer's cell, with the student's cells that make or use its helpers and data."""
        answers, own = {name, *(cell.grade_id for cell in self.cells)}, names_of(self.cells[last].source)
        above = [at for at in self.own if at < max(self.moment(name), last + 1)]
        found, wanted = {last}, set(own.reads | own.in_functions)
        for _ in range(3):  # helpers of helpers of helpers
            wanted = {helper for helper in wanted - answers if self.definitions(helper)}
            for at in above:
                names = names_of(self.cells[at].source)
                if at not in found and self.cells[at].grade_id in ("", name) and wanted & (names.binds | names.reads):
                    found.add(at)
                    wanted |= names.reads - answers
        return sorted(found)

    def plan(self, items: Sequence[Exercise | Question], skip: bool = True) -> Plan:
        """All that the student wrote or changed, and the handed-out cells that it or the checks may need."""
        moments = {cell: (item.name, self.moment(item.name, cell)) for item in items for cell in graded_cells(item)}
        cells = self.cells[: max((moment for _, moment in moments.values()), default=0)]
        sources = [cell.source for cell in cells]
        if skip:
            sources = skipping.shorten(sources, (at for at in self.own if at < len(cells)), moments.values())
        code = [RunCell(cell.number, source) for cell, source in zip(cells, sources, strict=True) if source]
        return Plan(code, {cell: sum(map(bool, sources[:moment])) for cell, (_, moment) in moments.items()})
