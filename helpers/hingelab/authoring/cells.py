"""Splits a file in jupytext's percent format into cells, whose markers say what each is for."""

import difflib
import linecache
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jupytext

from hingelab.errors import UserError

ROLES = ("setup", "dataset", "authoring")
MARKERS = ("answer", "check", "question", "predict", "written")
POINTS = ("points", "extra_points")  # what the marker of an answer may add


@dataclass
class Cell:
    kind: str  # "markdown", "code", a role, a marker, or "head" for what precedes the first marker
    text: str
    path: Path
    line: int  # of its `# %%`
    first_line: int  # of its text
    name: str = ""
    points: float = 0
    extra_points: float = 0  # for `ex.vectorised` or `ex.memory`
    value: Any = None  # what a check, question or predict cell defined

    def error(self, message: str) -> UserError:
        return error_at(self.path, self.line, message)


def error_at(path: Path | str, line: int, message: str) -> UserError:
    return UserError(f"{path}:{line}: {message}")


def read_text(path: Path) -> str:
    """The file's text, without the differences that editors make: line endings and trailing spaces."""
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text; save it again as UTF-8.") from None
    linecache.checkcache(str(path))
    return "\n".join(line.rstrip() for line in lines)


def split(path: Path, text: str) -> Iterator[Cell]:
    """The cells of `text`, which was read from `path`."""
    markers = list(re.finditer(r"^[ \t]*#[ \t]*%%.*", text, re.MULTILINE))
    bounds = [*(marker.start() for marker in markers), len(text)]
    if text[: bounds[0]].strip():
        yield Cell("head", text[: bounds[0]], path, 1, 1)
    for marker, end in zip(markers, bounds[1:], strict=True):
        line = text.count("\n", 0, marker.start()) + 1
        # Cell by cell, so that a marker which jupytext would pass over cannot merge a test into a public cell.
        whole = text[marker.start() : end].rstrip() + "\n"
        parsed = jupytext.reads(whole, {"extension": ".py", "format_name": "percent", "comment_magics": False}).cells
        if len(parsed) != 1 or not re.match(r"# %%(\s|$)", marker[0]):
            raise error_at(path, line, "write a cell marker as `# %%` at the start of its line.")
        body, below = parsed[0].source.rstrip(), whole.partition("\n")[2]
        first_line = line + 1 + below[: max(below.find(body), 0)].count("\n")
        cell = Cell(parsed[0].cell_type, body, path, line, first_line)
        _apply_marker(cell, marker[0], parsed[0].metadata)
        yield cell


def _apply_marker(cell: Cell, marker: str, metadata: dict[str, Any]) -> None:
    """Sets the cell's kind, name and points from what jupytext read in its marker."""
    marks = {key: value for key, value in metadata.items() if key not in ("cell_marker", "lines_to_next_cell")}
    match cell.kind, marks:
        case "code" | "markdown", _ if not marks:
            pass
        case "code", {"role": role, **rest} if role in ROLES and not rest:
            cell.kind = role
        case "markdown", {"written": str(name), "points": int() | float() as points, **rest} if not rest:
            cell.kind, cell.name, cell.points = "written", name, points
        case "code", {"answer": name, **rest} if set(rest) <= set(POINTS):
            if not all(type(points) in (int, float) and 0 < points < math.inf for points in rest.values()):
                raise cell.error("points must be a number above 0.")
            cell.kind, cell.name = "answer", str(name)
            cell.points, cell.extra_points = (rest.get(key, 0) for key in POINTS)
        case "code", _ if len(marks) == 1 and next(iter(marks)) in MARKERS[:-1]:
            cell.kind, cell.name = next((kind, str(name)) for kind, name in marks.items())
        case _:
            known = [*MARKERS, "role", *POINTS]
            guess = difflib.get_close_matches(next((key for key in marks if key not in known), ""), known, 1)
            advice = f"; did you mean `{guess[0]}=`?" if guess and guess[0] not in marks else "."
            raise cell.error(f"unknown cell marker `{marker}`{advice}")
    if cell.kind in MARKERS and not (cell.name.isidentifier() and cell.name.isascii()):
        raise cell.error(f"{cell.name!r} must be a Python name.")
