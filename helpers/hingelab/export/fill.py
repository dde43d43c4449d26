"""Writes grades into a platform's own sheet."""

import re
from collections import Counter
from dataclasses import dataclass, field

from hingelab import platforms
from hingelab.course.roster import username
from hingelab.errors import UserError
from hingelab.platforms.common import table
from hingelab.platforms.common.platform import PLAIN, Account
from hingelab.platforms.common.sheet import Column, Sheet, Unmatched, single
from hingelab.platforms.common.table import Row


@dataclass(frozen=True)
class FinalGrade:
    student: str
    accounts: list[Account]
    total: float | None  # None while the work is ungraded


@dataclass
class Filled:
    platform: str
    title: str  # of the grade column
    maximum: float | None
    written: int = 0
    replaced: list[str] = field(default_factory=list)
    unmatched: list[str] = field(default_factory=list)  # each with the reason
    absent: list[str] = field(default_factory=list)  # in the sheet, with no submission
    excused: list[str] = field(default_factory=list)
    defused: list[str] = field(default_factory=list)


def factor(column: Column, out_of: float, scale: bool | None) -> float:
    """What to multiply points by. A sheet with another maximum can mean either, so the instructor must say."""
    if scale is False or (scale is None and not column.maxima):
        return 1.0
    if not (column.maximum and out_of):
        stated = " and ".join(map(repr, column.maxima[:3]))
        raise UserError(
            f"The lesson is out of {out_of:g} but the sheet gives {stated or 'nothing'} as the maximum of "
            f"{column.title!r}; correct that, or use --no-scale to enter the points as they are."
        )
    if abs(column.maximum - out_of) < 0.005:
        return 1.0
    if scale is None:
        raise UserError(
            f"The lesson is out of {out_of:g} but {column.title!r} is out of {column.maximum:g}; "
            "add --scale to convert the points, or --no-scale to enter them as they are."
        )
    return column.maximum / out_of


def fill(sheet: Sheet, column: Column, marks: list[FinalGrade], times: float = 1.0) -> Filled:
    result = Filled(sheet.platform, column.title, column.maximum)
    platform = platforms.known()[sheet.platform]
    comma = platform.decimal_commas and _has_decimal_commas(sheet)
    matched = _match(sheet, marks, result)
    for mark, row in matched:
        old = row[column.index]
        if mark.total is None:
            continue
        if old.upper() == "EX":
            result.excused.append(mark.student)
            continue
        grade = table.points(mark.total * times)
        if platform.skips_grades_above_maximum and column.maximum and float(grade) > column.maximum:
            raise UserError(
                f"{platform.name} skips a grade above its maximum, such as {mark.student}'s {grade}; use --scale."
            )
        if table.number(old) not in (None, float(grade)):
            result.replaced.append(f"{mark.student}: {old} is now {grade}")
        row[column.index] = grade.replace(".", ",") if comma else grade
        result.written += 1
    taken = {row.line for _, row in matched}
    for id, row in sheet.ids:
        label = " ".join(row[index] for index in sheet.names) or id
        if row.line not in taken:
            result.absent.append(label)
        for index in sheet.names:
            if table.as_text(row[index]) != row[index]:
                row[index] = table.as_text(row[index])
                result.defused.append(label)
    return result


def _has_decimal_commas(sheet: Sheet) -> bool:
    cells = [row[column.index] for _, row in sheet.ids for column in sheet.grades]
    return any(re.fullmatch(r"\d+,\d\d?", cell) for cell in cells) and not any("." in cell for cell in cells)


def _match(sheet: Sheet, marks: list[FinalGrade], result: Filled) -> list[tuple[FinalGrade, Row]]:
    platform, claims = platforms.known()[sheet.platform], []
    own = {
        mark.student: account for mark in marks for account in mark.accounts[::-1] if account.platform == platform.name
    }
    rows_of = platform.row_finder(sheet, own.values())
    for mark in marks:
        try:
            rows = rows_of(own[mark.student]) if mark.student in own else _from_elsewhere(sheet, mark)
            claims += [(mark, row) for row in rows]
        except Unmatched as reason:
            result.unmatched.append(f"{mark.student}: {reason}")
    claimed = Counter(row.line for _, row in claims)
    for mark, row in claims:
        if claimed[row.line] > 1:
            result.unmatched.append(f"{mark.student}: another submission also belongs to line {row.line}")
    return [(mark, row) for mark, row in claims if claimed[row.line] == 1]


def _from_elsewhere(sheet: Sheet, mark: FinalGrade) -> list[Row]:
    """The row of a student whose work came by another route. An id or a login decides, and never a name."""
    typed = [account.id for account in mark.accounts if account.platform == PLAIN] or [mark.student]
    aliases = [text for account in mark.accounts for text in (account.email, account.number, username(account))]
    found = [row for text in typed + aliases for row in sheet.with_alias(text)]
    # Another system's student number is not this platform's internal id, however alike they look.
    ids = typed + aliases if platforms.known()[sheet.platform].ids_are_usernames else [] if found else typed
    return single(found + [row for text in ids if text for row in sheet.with_id(text)])
