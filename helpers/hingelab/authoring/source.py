"""Reads a lesson source: a jupytext py:percent file whose cell markers say what each cell is for."""

import ast
import difflib
import hashlib
import inspect
import linecache
import re
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent
from typing import Any

import jupytext

from hingelab.authoring import spec
from hingelab.errors import UserError

ROLES = ("setup", "dataset", "authoring")
MARKERS = ("answer", "check", "question", "predict", "written")
MODEL_ANSWER = "=== MODEL ANSWER ==="


@dataclass
class Cell:
    kind: str  # "markdown", "code", a role or a marker
    text: str
    line: int  # of its `# %%`
    first_line: int = 0  # of its text
    name: str = ""
    points: float = 0
    value: Any = None  # what a check, question or predict cell defined


@dataclass
class Source:
    path: Path
    text: str
    cells: list[Cell]
    namespace: dict[str, Any]  # where its solutions and mistakes were defined

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def title(self) -> str:
        return self.cells[0].text.strip().partition("\n")[0].lstrip("# ")

    @property
    def revision(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()[:12]

    @property
    def about(self) -> spec.About:
        return self.namespace["about"]

    @property
    def exercises(self) -> dict[str, spec.Exercise]:
        return {cell.name: cell.value for cell in self.cells if cell.kind == "check"}

    def answer(self, name: str) -> Cell:
        return next(cell for cell in self.cells if cell.kind == "answer" and cell.name == name)

    def code_of(self, function: Callable[..., Any], name: str) -> str:
        """The source of a mistake, a right answer or a goal, without its decorator and under another name."""
        rest = "".join(self.text.splitlines(keepends=True)[function.__code__.co_firstlineno - 1 :])
        definition = ast.parse(dedent("".join(inspect.getblock(rest.splitlines(keepends=True))))).body[0]
        assert isinstance(definition, ast.FunctionDef)
        definition.name, definition.decorator_list = name, []
        return ast.unparse(definition)

    def error(self, line: int, message: str) -> UserError:
        return UserError(f"{self.path}:{line}: {message}")

    @contextmanager
    def blaming(self, cell: Cell) -> Iterator[None]:
        """Reports an exception in the author's code with its file and line."""
        try:
            yield
        except SyntaxError as error:
            raise self.error(error.lineno or cell.line, error.msg) from None
        except (Exception, SystemExit) as error:
            if str(error).startswith(f"{self.path}:"):
                raise
            lines = [at.lineno for at in traceback.extract_tb(error.__traceback__) if at.filename == str(self.path)]
            message = str(error) if isinstance(error, UserError) else f"{type(error).__name__}: {error}"
            raise self.error((lines and lines[-1]) or cell.line, message) from None


def read(path: Path) -> Source:
    """Parses a lesson and runs its definitions. Demonstrations are compiled but not run."""
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text; save it again as UTF-8.") from None
    source = Source(path, "\n".join(line.rstrip() for line in lines), [], {"__name__": path.stem})
    if not re.fullmatch(r"\w[\w-]*", source.name, re.ASCII):
        raise UserError(f"Rename {path}: a lesson's name may hold only ASCII letters, digits, _ and -.")
    linecache.checkcache(str(path))
    source.cells = list(_cells(source))
    _check_structure(source)
    for cell in source.cells:
        if cell.kind not in ("markdown", "written"):
            with source.blaming(cell):
                _run(source, cell)
    if not isinstance(source.namespace.get("about"), spec.About):
        raise source.error(1, 'a cell marked role="authoring" must set `about = About(...)`.')
    return source


def _cells(source: Source) -> Iterator[Cell]:
    starts = list(re.finditer(r"^[ \t]*#[ \t]*%%.*", source.text, re.MULTILINE))
    if not starts or source.text[: starts[0].start()].strip():
        raise source.error(1, "a lesson starts with `# %% [markdown]` and its title.")
    for start, end in zip(starts, [*(start.start() for start in starts[1:]), None], strict=True):
        line = source.text.count("\n", 0, start.start()) + 1
        # Cell by cell, so that a marker which jupytext would pass over cannot merge a test into a public cell.
        text = source.text[start.start() : end].rstrip() + "\n"
        parsed = jupytext.reads(text, {"extension": ".py", "format_name": "percent", "comment_magics": False}).cells
        if len(parsed) != 1 or not re.match(r"# %%(\s|$)", start[0]):
            raise source.error(line, "write a cell marker as `# %%` at the start of its line.")
        yield _cell(source, parsed[0], line)


def _cell(source: Source, parsed: Any, line: int) -> Cell:
    marks = {key: value for key, value in parsed.metadata.items() if key not in ("cell_marker", "lines_to_next_cell")}
    text, below = parsed.source.rstrip(), source.text.split("\n", line)[-1]
    cell = Cell(parsed.cell_type, text, line, line + 1 + below[: max(below.find(text), 0)].count("\n"))
    match parsed.cell_type, marks:
        case "code" | "markdown", _ if not marks:
            pass
        case "code", {"role": role, **rest} if role in ROLES and not rest:
            cell.kind = role
        case "markdown", {"written": str(name), "points": int() | float() as points, **rest} if not rest:
            cell.kind, cell.name, cell.points = "written", name, points
        case "code", _ if len(marks) == 1 and next(iter(marks)) in MARKERS[:-1]:
            cell.kind, cell.name = next((kind, str(name)) for kind, name in marks.items())
        case _:
            guess = difflib.get_close_matches(str(next(iter(marks), "")), [*MARKERS, "role"], 1)
            advice = f"; did you mean `{guess[0]}=`?" if guess and guess[0] not in marks else "."
            raise source.error(line, f"unknown cell marker `{source.text.splitlines()[line - 1]}`{advice}")
    if cell.kind in MARKERS and not (cell.name.isidentifier() and cell.name.isascii()):
        raise source.error(line, f"{cell.name!r} must be a Python name.")
    return cell


def _check_structure(source: Source) -> None:
    if source.cells[0].kind != "markdown" or not source.cells[0].text.lstrip().startswith("# "):
        raise source.error(source.cells[0].line, "the first cell is Markdown and starts with `# Title`.")
    setups = [cell for cell in source.cells if cell.kind == "setup"]
    if len(setups) != 1 or f'lesson = hingelab.Lesson("{source.name}")' not in setups[0].text:
        message = f'one cell marked role="setup" must hold `lesson = hingelab.Lesson("{source.name}")`.'
        raise source.error(setups[-1].line if setups else 1, message)
    names = {"lesson"}
    unchecked: dict[str, Cell] = {}
    for cell in source.cells:
        if cell.kind == "check":
            if unchecked.pop(cell.name, None) is None:
                raise source.error(cell.line, f'there is no unchecked cell answer="{cell.name}" above this one.')
        elif cell.name in names:
            raise source.error(cell.line, f"the name {cell.name} is already used in this lesson.")
        elif cell.name:
            names.add(cell.name)
        if cell.kind == "answer":
            unchecked[cell.name] = cell
        if problem := _leak(cell):
            raise source.error(cell.line, problem)
    for cell in unchecked.values():
        raise source.error(cell.line, f'this answer needs a cell check="{cell.name}" below it.')


def _leak(cell: Cell) -> str:
    """Why a cell would give a solution away."""
    marks = re.findall(r"(BEGIN|END) SOLUTION", cell.text)
    if cell.kind == "answer" and (not marks or marks != ["BEGIN", "END"] * (len(marks) // 2)):
        return "put the solution between `### BEGIN SOLUTION` and `### END SOLUTION`."
    if cell.kind != "answer" and marks:
        return 'a solution belongs in a cell marked answer="name".'
    if cell.text.count(MODEL_ANSWER) != (cell.kind == "written"):
        return f'a cell marked written="name" holds the question, a line `{MODEL_ANSWER}` and the answer.'
    if cell.kind in ("code", "setup", "dataset", "answer", "markdown") and re.search(
        r"\b(Exercise|Choices?|Number)\(|^@ex\.", cell.text, re.M
    ):
        return "this cell would be shown to students; mark it check=, question= or predict=."
    return ""


def _run(source: Source, cell: Cell) -> None:
    # Padding gives every line the number that it has in the file.
    code = compile("\n" * (cell.first_line - 1) + cell.text, str(source.path), "exec")
    if cell.kind in ("code", "dataset"):
        return
    exec(code, source.namespace)
    if cell.kind == "check":
        cell.value = source.namespace.pop("ex", None)
        if not isinstance(cell.value, spec.Exercise) or cell.value.solution is not source.namespace.get(cell.name):
            raise UserError(f"this cell must set `ex = Exercise({cell.name}, ...)`.")
    elif cell.kind in ("question", "predict"):
        cell.value = source.namespace.get(cell.name)
        if not (isinstance(cell.value, spec.Choice | spec.Number) or callable(cell.value)):
            raise UserError(f"this cell must set `{cell.name}` to a question, or define `{cell.name}(rng)`.")
