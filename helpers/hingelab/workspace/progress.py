"""Scores the notebooks in a learner's folder as they are saved, and says what to do next."""

import tempfile
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path

from hingelab import content
from hingelab.checks import records, render
from hingelab.checks.records import LessonData, Written
from hingelab.checks.scorecard import ScoreCard
from hingelab.errors import UserError
from hingelab.safe_writing import KEPT
from hingelab.scoring import saved, submissions
from hingelab.scoring.sandbox.client import Sandbox
from hingelab.scoring.sandbox.self_test import verify
from hingelab.scoring.sandbox.settings import Kernel, Limits, Unconfined
from hingelab.scoring.score import Result, score, untried
from hingelab.scoring.submissions import Release
from hingelab.workspace import folder


@dataclass
class LessonProgress:
    name: str
    title: str
    state: str
    points: str = ""
    next: str = ""
    outdated: bool = False
    doubts: tuple[str, ...] = ()  # why the points may be too few


class Scorer(ExitStack):
    """Scores the saved notebooks of one folder. It is a context, which ends the sandbox if one was needed."""

    def __init__(self, place: Path, limits: Limits | None = None) -> None:
        super().__init__()
        nearby = (file for pattern in ("*", "*/*") for file in islice(place.glob(pattern), submissions.MAX_FILES))
        self._files = [file for file in nearby if file.is_file() and file.parent.name not in (KEPT, "__pycache__")]
        self._sandbox = cache(lambda: self.enter_context(_sandbox(limits)))

    def score(self, notebook: Path, lesson: LessonData) -> Result:
        original = content.NOTEBOOKS / f"{lesson.name}.ipynb"
        if original.exists() and original.read_bytes() == notebook.read_bytes():
            return Result(untried(lesson))
        cells = saved.read(original).cells if original.exists() else []
        return score(notebook, lesson, self._sandbox(), Release(cells, submissions.beside(notebook, self._files)))


def of_folder(place: Path, limits: Limits | None = None) -> list[LessonProgress]:
    with Scorer(place, limits) as scorer:
        return [_of_lesson(place, name, scorer) for name in folder.lessons(place)]


def _sandbox(limits: Limits | None) -> Sandbox:
    """The grader's, where it works, so that a cell which writes or deletes files does not do so again unasked."""
    sandbox = Sandbox(Kernel(), limits)
    with suppress(UserError):
        verify(sandbox, Path(tempfile.gettempdir()))
        return sandbox
    sandbox.close()
    return Sandbox(Unconfined(), limits)


def card_of(lesson: LessonData, result: Result) -> ScoreCard | None:
    """None if the notebook could not be read, or not run to its end."""
    cells = [cell for item in lesson.automatic for cell in records.graded_cells(item)]
    if not result.verdicts.keys() >= set(cells):
        return None
    written = {item.name: item.name in result.answers for item in lesson.items if isinstance(item, Written)}
    return ScoreCard(lesson, [result.verdicts[cell] for cell in cells], written)


def _of_lesson(place: Path, name: str, scorer: Scorer) -> LessonProgress:
    try:
        lesson = records.load(content.checks_file(place, name))
    except UserError:
        remedy = f"checks/{name}.json is damaged. Delete it and start hingelab again; your answers are not in it."
        return LessonProgress(name, name, "not scored", doubts=(remedy,))
    result, outdated = scorer.score(place / f"{name}.ipynb", lesson), folder.outdated(place, name)
    if (card := card_of(lesson, result)) is None:
        return LessonProgress(name, lesson.title, "not scored", outdated=outdated, doubts=tuple(result.causes))
    upcoming = card.to_do[0] if card.state == "in progress" else ""
    return LessonProgress(name, lesson.title, card.state, card.points, upcoming, outdated, tuple(result.causes))


def next_step(found: list[LessonProgress]) -> LessonProgress | None:
    """A lesson that is under way comes before one that is not begun."""
    return next((one for state in ("in progress", "not started") for one in found if one.state == state), None)


def as_text(found: list[LessonProgress]) -> str:
    rows = [(one.name, one.state, one.points, one.next) for one in found]
    table = render.table(("Lesson", "State", "Points", "Next"), rows)[0]
    return "\n\n".join([table, *_advice(found, "{0.name}.ipynb")])


def as_markdown(found: list[LessonProgress]) -> str:
    link = "[{0.title}]({0.name}.ipynb)"
    rows = ["| | Lesson | State | Points |", "|:--|:--|:--|:--|"] + [
        f"| {one.name.partition('_')[0]} | {link.format(one)} | {one.state} | {one.points} |" for one in found
    ]
    return "\n\n".join([*_advice(found, f"**{link}**"), "\n".join(rows)])


def _advice(found: list[LessonProgress], link: str) -> list[str]:
    if step := next_step(found):
        where = link.format(step)
        lines = [f"Next: `{step.next}` in {where}." if step.next else f"Next: begin {where}."]
    else:
        lines = ["Every lesson is done."] if all(one.state == "done" for one in found) else []
    # As code, since a doubt can quote the notebook and this may be shown as Markdown.
    lines += [f"    {one.name}: {' '.join(doubt.split())}" for one in found for doubt in one.doubts[:3]]
    if newer := [one.name for one in found if one.outdated]:
        lines.append(f"There is a newer edition of {', '.join(newer)}. `hingelab update` carries your answers over.")
    return lines
