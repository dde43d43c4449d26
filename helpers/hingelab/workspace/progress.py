"""Scores the notebooks in a learner's folder as they are saved, and says what to do next."""

import tempfile
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from hingelab import content
from hingelab.checks import records, render
from hingelab.checks.records import LessonData
from hingelab.checks.scorecard import ScoreCard
from hingelab.errors import UserError
from hingelab.scoring import saved, submissions
from hingelab.scoring.sandbox.client import Sandbox
from hingelab.scoring.sandbox.self_test import verify
from hingelab.scoring.sandbox.settings import Kernel, Limits, Unconfined
from hingelab.scoring.score import score
from hingelab.scoring.submissions import Release
from hingelab.workspace import folder


@dataclass
class LessonProgress:
    lesson: LessonData
    state: str
    points: str = ""
    next: str = ""
    outdated: bool = False
    doubts: tuple[str, ...] = ()  # why the points may be too few


def of_folder(place: Path, limits: Limits | None = None) -> list[LessonProgress]:
    notebooks, files = [place / f"{name}.ipynb" for name in folder.lessons(place)], submissions.files_in(place)
    with ExitStack() as stack:
        sandbox = cache(lambda: stack.enter_context(_sandbox(limits)))  # untouched lessons need none
        return [_of_notebook(notebook, files, sandbox) for notebook in notebooks]


def _sandbox(limits: Limits | None) -> Sandbox:
    """The grader's, where it works, so that a cell which writes or deletes files does not do so again unasked."""
    sandbox = Sandbox(Kernel(), limits)
    with suppress(UserError):
        verify(sandbox, Path(tempfile.gettempdir()))
        return sandbox
    sandbox.close()
    return Sandbox(Unconfined(), limits)


def _of_notebook(notebook: Path, files: list[Path], sandbox: Callable[[], Sandbox]) -> LessonProgress:
    lesson = records.load(content.checks_file(notebook.parent, notebook.stem))
    original = content.NOTEBOOKS / notebook.name
    if original.exists() and original.read_bytes() == notebook.read_bytes():
        return LessonProgress(lesson, "not started", f"0 of {records.total_points(lesson.automatic):g}")
    release = Release(saved.read(original).cells if original.exists() else [], submissions.beside(notebook, files))
    result = score(notebook, lesson, sandbox(), release)
    cells = [cell for item in lesson.automatic for cell in records.graded_cells(item)]
    doubts = tuple(dict.fromkeys(result.undecided[cell] for cell in cells if cell in result.undecided))
    outdated = folder.outdated(notebook.parent, lesson.name)
    if not result.verdicts.keys() >= set(cells):
        return LessonProgress(lesson, "not scored", outdated=outdated, doubts=doubts)
    card = ScoreCard(lesson, [result.verdicts[cell] for cell in cells])
    upcoming = card.open[0].label if card.state == "in progress" else ""
    return LessonProgress(lesson, card.state, card.points, upcoming, outdated, doubts)


def next_step(found: list[LessonProgress]) -> LessonProgress | None:
    """A lesson that is under way comes before one that is not begun."""
    return next((one for state in ("in progress", "not started") for one in found if one.state == state), None)


def as_text(found: list[LessonProgress]) -> str:
    rows = [(one.lesson.name, one.state, one.points, one.next) for one in found]
    table = render.table(("Lesson", "State", "Points", "Next"), rows)[0]
    return "\n\n".join([table, *_advice(found, "{0.name}.ipynb")])


def as_markdown(found: list[LessonProgress]) -> str:
    link = "[{0.title}]({0.name}.ipynb)"
    rows = ["| | Lesson | State | Points |", "|:--|:--|:--|:--|"] + [
        f"| {one.lesson.name.partition('_')[0]} | {link.format(one.lesson)} | {one.state} | {one.points} |"
        for one in found
    ]
    return "\n\n".join([*_advice(found, f"**{link}**"), "\n".join(rows)])


def _advice(found: list[LessonProgress], link: str) -> list[str]:
    if step := next_step(found):
        where = link.format(step.lesson)
        lines = [f"Next: `{step.next}` in {where}." if step.next else f"Next: begin {where}."]
    else:
        lines = ["Every lesson is done."] if all(one.state == "done" for one in found) else []
    # As code, since a doubt can quote the notebook and this may be shown as Markdown.
    lines += [f"    {one.lesson.name}: {' '.join(doubt.split())}" for one in found for doubt in one.doubts[:3]]
    if newer := [one.lesson.name for one in found if one.outdated]:
        lines.append(f"There is a newer edition of {', '.join(newer)}. `hingelab update` carries your answers over.")
    return lines
