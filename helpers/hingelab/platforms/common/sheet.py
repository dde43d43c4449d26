"""A platform's sheet of grades: which rows are students, and which columns take grades."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from hingelab.platforms.common.table import Row, number


class Unmatched(Exception):
    """Why a grade goes into no row."""


@dataclass(frozen=True)
class Column:
    index: int
    title: str
    maxima: list[str]  # each cell that should state what it is out of; none if the sheet has no such row or column
    certain: bool = True  # False for a column that is only taken when asked for by name

    @property
    def maximum(self) -> float | None:
        return one_number(self.maxima)


@dataclass(frozen=True)
class Sheet:
    platform: str
    ids: list[tuple[str, Row]]  # each student's row, with the platform's own id
    names: list[int]  # columns
    aliases: list[int]  # columns of logins, e-mail addresses and student numbers
    grades: list[Column]
    identifier: int = 0  # the column of the ids, where a platform needs it again
    groups: list[int] = field(default_factory=list)  # columns that may hold the name of a group

    def with_id(self, id: str) -> list[Row]:
        """A spreadsheet may have changed how an id is written, but a row that has it exactly comes first."""
        rows = self._by_id.get(plain_id(id), [])
        return [row for row in rows if id in row.cells] or rows

    def with_alias(self, alias: str) -> list[Row]:
        return self._by_alias.get(plain_id(alias), []) if alias else []

    @cached_property
    def _by_id(self) -> dict[str, list[Row]]:
        return _index(self.ids)

    @cached_property
    def _by_alias(self) -> dict[str, list[Row]]:
        return _index((row[column], row) for _, row in self.ids for column in self.aliases)


def _index(pairs: Iterable[tuple[str, Row]]) -> dict[str, list[Row]]:
    rows = defaultdict(list)
    for id, row in pairs:
        rows[plain_id(id)].append(row)
    return rows


def columns_named(header: Row, *names: str) -> list[int]:
    return [index for index in range(len(header.cells)) if header[index].lower() in names]


def one_number(cells: list[str]) -> float | None:
    """The number on which the cells agree. `1,000` could be one or a thousand."""
    numbers = {None if re.fullmatch(r"\d+,\d{3}", cell) else number(cell) for cell in cells}
    return numbers.pop() if len(numbers) == 1 else None


def single(rows: list[Row]) -> list[Row]:
    if len({row.line for row in rows}) != 1:
        raise Unmatched("no single row has this student's id")
    return rows[:1]


def plain_id(id: str) -> str:
    """An id without what a spreadsheet does to numbers: `00123` and `123.0` are both `123`."""
    digits = re.fullmatch(r"0*(\d+)([.,]0+)?", id)
    return digits[1] if digits else id.casefold()
