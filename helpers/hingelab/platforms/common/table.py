"""A CSV file in which single cells can be changed, leaving every other byte as it was."""

import csv
import io
import json
import re
from dataclasses import dataclass
from pathlib import Path

from hingelab.errors import UserError

MAX_BYTES = 50 * 10**6
DELIMITERS = ",;\t"


@dataclass
class Row:
    line: int
    cells: list[str]
    text: str  # as it stands in the file, with its line ending
    delimiter: str

    def __getitem__(self, column: int) -> str:
        return self.cells[column].strip() if column < len(self.cells) else ""

    def __setitem__(self, column: int, value: str) -> None:
        if missing := max(0, column + 1 - len(self.cells)):  # spreadsheets may drop empty cells at the end
            body = self.text.rstrip("\r\n")
            self.text = body + self.delimiter * missing + self.text[len(body) :]
            self.cells += [""] * missing
        start = 0
        for cell in self.cells[:column]:
            start += self._width(cell, start) + 1
        end = start + self._width(self.cells[column], start)
        quote = self.text.startswith('"', start) or self.delimiter in value
        self.text = self.text[:start] + (_quoted(value) if quote else value) + self.text[end:]
        self.cells[column] = value

    def _width(self, cell: str, start: int) -> int:
        return len(_quoted(cell) if self.text.startswith('"', start) else cell)


@dataclass
class Table:
    rows: list[Row]
    encoding: str

    def to_bytes(self) -> bytes:
        return "".join(row.text for row in self.rows).encode(self.encoding, "surrogateescape")


def read(path: Path) -> Table:
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path} is larger than {MAX_BYTES // 10**6} MB; download a sheet with fewer columns.")
    data = path.read_bytes()
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise UserError(f"{path} is a workbook or a zip, not a CSV file; save the grade sheet as CSV.")
    # Blackboard's own sheet is UTF-16. Bytes that are not UTF-8 pass through untouched, so any code page survives.
    encoding = json.detect_encoding(data)
    try:
        lines = io.StringIO(data.decode(encoding, "surrogateescape"), newline="").readlines()
        delimiter = max(DELIMITERS, key=lambda delimiter: _columns(lines[:10], delimiter))
        return Table(_rows(lines, delimiter), encoding)
    except (UnicodeError, csv.Error) as error:
        raise UserError(f"{path} is not a well-formed CSV file ({error}); download it again.") from None


def _columns(lines: list[str], delimiter: str) -> int:
    """How many names the likeliest header has. Numbers do not count, since a comma may be their decimal mark."""
    rows = csv.reader(lines, delimiter=delimiter)
    return max((sum(bool(re.match(r"\s*[^\W\d]", cell)) for cell in row) for row in rows), default=0)


def _rows(lines: list[str], delimiter: str) -> list[Row]:
    reader = csv.reader(lines, delimiter=delimiter, strict=True)
    rows, start = [], 0
    for cells in reader:
        rows.append(Row(start + 1, cells, "".join(lines[start : reader.line_num]), delimiter))
        start = reader.line_num
    return rows


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'


def as_text(cell: str) -> str:
    """The cell, with an apostrophe in front if a spreadsheet would take it for a formula."""
    return f"'{cell}" if re.match(r"\s*[=+\-@].", cell, re.DOTALL) else cell


def number(cell: str) -> float | None:
    """Reads `8.5` or `8,5`."""
    return float(cell.replace(",", ".")) if re.fullmatch(r"\d+([.,]\d+)?", cell) else None


def points(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")
