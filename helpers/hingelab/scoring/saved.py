"""Reads the cells of a notebook as editors really save it, and trusts nothing else in the file."""

import codecs
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hingelab.errors import UserError

MAX_MEGABYTES = 200
MAX_CELLS = 5000
PLACEHOLDER = "YOUR ANSWER HERE"  # nbgrader's, in the cell of a written answer


@dataclass(frozen=True)
class Cell:
    number: int  # counted from 1
    kind: str  # "code", "markdown" or "raw"
    source: str
    grade_id: str = ""
    id: str = ""
    shown: str = ""  # the start of its last output, as plain text


@dataclass(frozen=True)
class Saved:
    cells: list[Cell]
    repairs: list[str] = field(default_factory=list)


def read(path: Path) -> Saved:
    """The notebook's cells, or a UserError that says what the file is instead."""
    if path.stat().st_size > MAX_MEGABYTES * 2**20:
        raise UserError(f"{path.name} is larger than {MAX_MEGABYTES} MB; clear its outputs and save it again.")
    content = path.read_bytes()
    try:
        document = json.loads(content.decode(json.detect_encoding(content), "replace"))
    except (ValueError, RecursionError):
        raise UserError(f"{path.name} {_what_it_is(content)}; save it again from Jupyter as .ipynb.") from None
    cells = _get(document, "cells")
    if not isinstance(cells, list):
        raise UserError(f"{path.name} is JSON but holds no notebook cells; save it again from Jupyter as .ipynb.")
    if len(cells) > MAX_CELLS:
        raise UserError(f"{path.name} has more than {MAX_CELLS} cells; delete those that the lesson does not need.")
    repairs = ["Ignored a byte-order mark at the start of the file."] if content.startswith(codecs.BOM_UTF8) else []
    return Saved([_cell(number, cell) for number, cell in enumerate(cells, 1)], repairs)


def _what_it_is(content: bytes) -> str:
    start = content[:1024].removeprefix(codecs.BOM_UTF8).lstrip()
    if not start:
        return "is empty"
    if b"\n<<<<<<< " in content:
        return "holds an unresolved merge conflict"
    if start.startswith(b"{"):
        return "is cut short or damaged, and is not valid JSON"
    for signature, kind in {b"%PDF": "a PDF", b"PK": "a zip archive", b"<": "a web page"}.items():
        if start.startswith(signature):
            return f"is {kind}, not a notebook"
    return "is not a notebook"


def _cell(number: int, cell: Any) -> Cell:
    outputs = _get(cell, "outputs")
    last = outputs[-1] if isinstance(outputs, list) and outputs else None
    return Cell(
        number,
        kind=_text(_get(cell, "cell_type")),
        source=_text(_get(cell, "source")).replace("\r\n", "\n").replace("\r", "\n"),
        grade_id=_text(_get(cell, "metadata", "nbgrader", "grade_id")),
        id=_text(_get(cell, "id") or _get(cell, "metadata", "id")),  # Colab keeps it in the metadata
        shown=_text(_get(last, "data", "text/plain"))[:200],
    )


def _get(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _text(value: Any) -> str:
    if not value:
        return ""
    text = "".join([line for line in (value if isinstance(value, list) else [value]) if isinstance(line, str)])
    # JSON can spell half of a surrogate pair, which could never be written out again.
    return text if text.isascii() else text.encode(errors="replace").decode()
