"""Reads a lesson's source and runs its definitions: `<lesson>.py`, and `<lesson>.checks.py` if there is one."""

import ast
import hashlib
import inspect
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent
from types import ModuleType
from typing import Any

from hingelab.authoring import spec
from hingelab.authoring.cells import POINTS, Cell, error_at, read_text, split
from hingelab.errors import UserError

CHECKS_SUFFIX = ".checks.py"  # a lesson's name holds no dot, so no lesson ends like this
MODEL_ANSWER = "=== MODEL ANSWER ==="


@dataclass
class Source:
    path: Path
    texts: dict[str, str]  # by path: of the lesson, then of its checks file
    cells: list[Cell]  # in the notebook's order, with the checks of both files
    namespace: dict[str, Any]  # where its solutions and mistakes were defined

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def title(self) -> str:
        return self.cells[0].text.strip().partition("\n")[0].lstrip("# ")

    @property
    def revision(self) -> str:
        return hashlib.sha256("\0".join(self.texts.values()).encode()).hexdigest()[:12]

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
        code = function.__code__
        rest = self.texts[code.co_filename].splitlines(keepends=True)[code.co_firstlineno - 1 :]
        definition = ast.parse(dedent("".join(inspect.getblock(rest)))).body[0]
        assert isinstance(definition, ast.FunctionDef)
        definition.name, definition.decorator_list = name, []
        return ast.unparse(definition)

    @contextmanager
    def blaming(self, cell: Cell) -> Iterator[None]:
        """Reports an exception in the author's code with its file and line."""
        try:
            yield
        except SyntaxError as error:
            raise error_at(cell.path, error.lineno or cell.line, error.msg) from None
        except (Exception, SystemExit) as error:
            if str(error).startswith(tuple(f"{path}:" for path in self.texts)):
                raise
            message = str(error) if isinstance(error, UserError) else f"{type(error).__name__}: {error}"
            for frame in reversed(traceback.extract_tb(error.__traceback__)):
                if frame.filename in self.texts and frame.lineno:
                    raise error_at(frame.filename, frame.lineno, message) from None
            raise cell.error(message) from None


def checks_beside(lesson: Path) -> Path:
    """Where a lesson may keep its check cells."""
    return lesson.with_suffix(CHECKS_SUFFIX)


def read(path: Path) -> Source:
    """Parses a lesson and runs its definitions. Demonstrations are compiled but not run."""
    texts, checks_path = {str(path): read_text(path)}, checks_beside(path)
    if not re.fullmatch(r"\w[\w-]*", path.stem, re.ASCII):
        raise UserError(f"Rename {path}: a lesson's name may hold only ASCII letters, digits, _ and -.")
    if checks_path.exists():
        texts[str(checks_path)] = read_text(checks_path)
    own, beside = (list(split(file, texts.get(str(file), ""))) for file in (path, checks_path))
    _check_opening(path, own)
    source = Source(path, texts, _with_checks(own, beside), {"__name__": path.stem})
    _run_cells(source, own)
    with _importable_as_lesson(source.namespace):
        _run_cells(source, beside)
    if not isinstance(source.namespace.get("about"), spec.About):
        raise error_at(path, 1, 'a cell marked role="authoring" must set `about = About(...)`.')
    return source


def _check_opening(path: Path, cells: list[Cell]) -> None:
    """Refuses a lesson that lacks its title or its setup cell."""
    if not cells or cells[0].kind == "head":
        raise error_at(path, 1, "a lesson starts with `# %% [markdown]` and its title.")
    if cells[0].kind != "markdown" or not cells[0].text.lstrip().startswith("# "):
        raise cells[0].error("the first cell is Markdown and starts with `# Title`.")
    setups, line = [cell for cell in cells if cell.kind == "setup"], f'lesson = hingelab.Lesson("{path.stem}")'
    if len(setups) != 1 or line not in setups[0].text:
        raise error_at(path, setups[-1].line if setups else 1, f'one cell marked role="setup" must hold `{line}`.')


def _with_checks(own: list[Cell], beside: list[Cell]) -> list[Cell]:
    """The lesson's own cells, with each check from the file beside it placed after its answer."""
    unchecked = _unchecked_answers(own)
    checks = {cell.name: cell for cell in own if cell.kind == "check"}
    cells = list(own)
    for cell in beside:
        if cell.kind in ("head", "authoring"):
            continue
        if cell.kind != "check":
            raise cell.error(f"this file holds only checks and their helpers; move this cell to {own[0].path.name}.")
        if first := checks.get(cell.name):
            raise cell.error(f"{cell.name} already has a check, at {first.path.name}:{first.line}; keep one of them.")
        if cell.name not in unchecked:
            raise cell.error(f'{own[0].path.name} has no cell answer="{cell.name}"; add one, or remove this check.')
        checks[cell.name] = cell
        cells.insert(cells.index(unchecked.pop(cell.name)) + 1, cell)
    for cell in unchecked.values():
        file = checks_beside(cell.path)
        place = file.name if file.exists() else f"{file.name}, which is missing from this folder"
        raise cell.error(f'this answer needs a cell check="{cell.name}", below it or in {place}.')
    return cells


def _unchecked_answers(cells: list[Cell]) -> dict[str, Cell]:
    """The answers that no check follows. Refuses a name that is used twice, and a cell that gives a solution away."""
    names = {"lesson"}
    unchecked: dict[str, Cell] = {}
    for cell in cells:
        if cell.kind == "check":
            if unchecked.pop(cell.name, None) is None:
                raise cell.error(f'there is no unchecked cell answer="{cell.name}" above this one.')
        elif cell.name in names:
            raise cell.error(f"the name {cell.name} is already used in this lesson.")
        elif cell.name:
            names.add(cell.name)
        if cell.kind == "answer":
            unchecked[cell.name] = cell
        if problem := _leak(cell):
            raise cell.error(problem)
    return unchecked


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


@contextmanager
def _importable_as_lesson(namespace: dict[str, Any]) -> Iterator[None]:
    """Lets a checks file say `from lesson import margins`, so that readers and linters see where a name comes from."""
    sys.modules["lesson"] = module = ModuleType("lesson")
    vars(module).update(namespace)
    try:
        yield
    finally:
        del sys.modules["lesson"]


def _run_cells(source: Source, cells: list[Cell]) -> None:
    for cell in cells:
        if cell.kind not in ("markdown", "written"):
            with source.blaming(cell):
                _run(source, cell)


def _run(source: Source, cell: Cell) -> None:
    # Padding gives every line the number that it has in the file.
    code = compile("\n" * (cell.first_line - 1) + cell.text, str(cell.path), "exec")
    if cell.kind in ("code", "dataset"):
        return
    exec(code, source.namespace)
    if cell.kind == "check":
        cell.value = source.namespace.pop("ex", None)
        if not isinstance(cell.value, spec.Exercise) or cell.value.solution is not source.namespace.get(cell.name):
            raise UserError(f"this cell must set `ex = Exercise({cell.name}, ...)`.")
        _take_points(cell.value, source.answer(cell.name))
    elif cell.kind in ("question", "predict"):
        cell.value = source.namespace.get(cell.name)
        if not (isinstance(cell.value, spec.Choice | spec.Number) or callable(cell.value)):
            raise UserError(f"this cell must set `{cell.name}` to a question, or define `{cell.name}(rng)`.")


def _take_points(ex: spec.Exercise, answer: Cell) -> None:
    """Gives the exercise the points that its answer's marker states."""
    if answer.extra_points and not ex.probe:
        raise answer.error("`extra_points=` needs `ex.vectorised` or `ex.memory` in the check; add one, or remove it.")
    for key, part in zip(POINTS, (ex, ex.probe), strict=True):
        if part is None:
            continue
        marked = getattr(answer, key)
        if marked and part.points:
            raise answer.error(f"this marker has `{key}=`, and the check has `points=` too; keep one of them.")
        if not marked and not part.points:
            raise answer.error(f"add `{key}=` to this marker, with a number above 0.")
        part.points = marked or part.points
