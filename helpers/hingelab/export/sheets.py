"""Reads a platform's sheet, and chooses the column that takes the grades."""

import re
from pathlib import Path

from hingelab import platforms
from hingelab.errors import UserError
from hingelab.platforms.common import table
from hingelab.platforms.common.sheet import Column, Sheet
from hingelab.platforms.common.table import Table

_HEADER_WITHIN = 10  # rows, since people add titles


def read(path: Path) -> tuple[Table, Sheet]:
    whole = table.read(path)
    rows = [row for row in whole.rows if any(cell.strip() for cell in row.cells)]
    for start, header in enumerate(rows[:_HEADER_WITHIN]):
        for platform in reversed(platforms.known().values()):  # Moodle's is told partly by guesswork, so late
            if sheet := platform.sheet(header, rows[start + 1 :]):
                return whole, sheet
    raise UserError(
        f"{path} is not Canvas's gradebook export, Moodle's grading worksheet or Blackboard's Grade Center download; "
        "download one of those, or leave out --into."
    )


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
