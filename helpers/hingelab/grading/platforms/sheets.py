"""Finds the students and the grade columns in a sheet from Canvas, Moodle or Blackboard."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from hingelab.errors import UserError
from hingelab.grading.platforms import table
from hingelab.grading.platforms.table import Row, Table, number

_HEADER_WITHIN = 10  # rows, since people add titles


@dataclass(frozen=True)
class Column:
    index: int
    title: str
    maxima: list[str]  # each cell that should state what it is out of; none if the sheet has no such row or column
    certain: bool = True  # False for a column that is only taken when asked for by name

    @property
    def maximum(self) -> float | None:
        return _one_number(self.maxima)


@dataclass(frozen=True)
class Sheet:
    platform: str
    ids: list[tuple[str, Row]]  # each student's row, with the platform's own id
    names: list[int]  # columns
    aliases: list[int]  # columns of logins, e-mail addresses and student numbers
    grades: list[Column]
    identifier: int = 0  # Moodle's column of `Participant 7301`
    groups: list[int] = field(default_factory=list)  # columns that may hold the name of a Moodle group


def read(path: Path) -> tuple[Table, Sheet]:
    whole = table.read(path)
    rows = [row for row in whole.rows if any(cell.strip() for cell in row.cells)]
    for start, header in enumerate(rows[:_HEADER_WITHIN]):
        for reader in _READERS:
            if sheet := reader(header, rows[start + 1 :]):
                return whole, sheet
    raise UserError(
        f"{path} is not Canvas's gradebook export, Moodle's grading worksheet or Blackboard's Grade Center download; "
        "download one of those, or leave out --into."
    )


def _named(header: Row, *names: str) -> list[int]:
    return [index for index in range(len(header.cells)) if header[index].lower() in names]


def _one_number(cells: list[str]) -> float | None:
    """The number on which the cells agree. `1,000` could be one or a thousand."""
    numbers = {None if re.fullmatch(r"\d+,\d{3}", cell) else number(cell) for cell in cells}
    return numbers.pop() if len(numbers) == 1 else None


def _canvas(header: Row, rows: list[Row]) -> Sheet | None:
    names, ids = _named(header, "student", "lastname", "firstname"), _named(header, "id")
    if not names or not ids:
        return None
    # Under the header, rows without an id give the posting policy and then the points possible.
    notes = list(takewhile(lambda row: not row[ids[0]], rows[:3]))
    notes += [row for row in rows[len(notes) :] if row[names[0]].lower() == "points possible"]  # moved by sorting
    grades = [
        Column(index, header[index], [row[index] for row in notes if row[names[0]] or re.search(r"\d", row[index])])
        for index in range(len(header.cells))
        if re.search(r"\(\d+\)$", header[index])
    ]
    aliases = _named(header, "sis user id", "sis login id", "integration id")
    return Sheet("Canvas", [(row[ids[0]], row) for row in rows if row not in notes], names, aliases, grades)


def _blackboard(header: Row, rows: list[Row]) -> Sheet | None:
    grades = []
    for index in range(len(header.cells)):
        if match := re.fullmatch(r".*\[[^\[\]]*:(\D*)([\d.,]*)[^\[\]]*\]\s*\|\s*\d+|.*\|\s*\d+", header[index]):
            computed = bool(match[1] and match[1].strip())  # a total is worth "up to" its points
            maxima = [] if match[2] is None else [match[2]]
            if maxima and number(match[2]) != 100 and re.search(r"\sPercentage\]", header[index]):
                maxima.append("100%")  # the column may read what is uploaded as either
            grades.append(Column(index, header[index], maxima, certain=not computed))
    usernames = _named(header, "username")
    if not grades or not usernames and grades[0].index < 4:
        return None
    # In other languages, the columns still run: last name, first name, username, student id.
    username = usernames[0] if usernames else 2
    names = _named(header, "last name", "first name") if usernames else [0, 1]
    aliases = _named(header, "student id") if usernames else [3]
    return Sheet("Blackboard", [(row[username], row) for row in rows], names, aliases, grades)


def _moodle(header: Row, rows: list[Row]) -> Sheet | None:
    """Headers and the word "Participant" are translated, so the columns are also told by what they hold."""
    identifier = next(iter(_named(header, "identifier")), 0)
    ids = [(match[1], row) for row in rows if (match := re.fullmatch(r"\D+(\d+)", row[identifier]))]
    if not ids or re.search(r"\d", header[identifier]):
        return None
    columns = range(len(header.cells))
    values = [sorted({row[index] for _, row in ids}) for index in columns]
    before_maximum = [
        index
        for index in columns[2:-1]
        if _one_number(values[index + 1])
        and all(cell in ("", "-") or number(cell) is not None for cell in values[index])
    ]
    named = _named(header, "grade") if _named(header, "identifier") else []
    if not named and not (before_maximum and 2 * len(ids) > len(rows) and len(columns) >= 6):
        return None
    grade = named[0] if named else before_maximum[-1]
    stating = _named(header, "maximum grade", "scale") if named else [grade + 1]
    maxima = [cell for index in stating for cell in values[index]]
    names = _named(header, "full name") or [index for index in [identifier + 1] if index != grade]
    aliases = [index for index in columns[:grade] if index not in (identifier, *names)]
    groups = _named(header, "group") if named else aliases
    return Sheet("Moodle", ids, names, aliases, [Column(grade, header[grade], maxima)], identifier, groups)


_READERS: list[Callable[[Row, list[Row]], Sheet | None]] = [_canvas, _blackboard, _moodle]


def grade_column(sheet: Sheet, wanted: str | None, clues: list[str]) -> Column:
    """The column that `wanted` names; failing that, the only one, or the only one that a clue names."""
    if wanted:
        exact = [column for column in sheet.grades if _words(wanted) in (_words(column.title), _bare(column.title))]
        found = exact or [column for column in sheet.grades if _words(wanted) in _words(column.title)]
    else:
        found = [column for column in sheet.grades if column.certain]
        if len(found) > 1:
            found = [column for column in found if any(_words(clue) in _words(column.title) for clue in clues)]
    if len(found) == 1:
        return found[0]
    if not sheet.grades:
        raise UserError(f"The sheet has no grade column; create the assignment in {sheet.platform} and download again.")
    titles = ", ".join(repr(column.title) for column in found or sheet.grades)
    raise UserError(f"Say which column takes the grades with --column: {titles}.")


def _words(text: str) -> str:
    """Padded, so that `hw 1` is not found in `hw 10`."""
    return " " + " ".join(re.findall(r"[^\W_]+", text.casefold())) + " "


def _bare(title: str) -> str:
    return _words(re.sub(r"\(\d+\)$|(\[[^\[\]]*\]\s*)?\|\s*\d+$", "", title))
