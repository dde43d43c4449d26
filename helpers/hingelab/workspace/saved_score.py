"""Scores the open notebook as it is saved, and says why the running kernel's results differ from that."""

import os
from pathlib import Path
from typing import Any

from hingelab.checks.records import LessonData, Verdict, graded_cells
from hingelab.checks.scorecard import ScoreCard
from hingelab.scoring import saved
from hingelab.scoring.score import Result
from hingelab.scoring.skipping import names_of
from hingelab.workspace import progress

_ADVICE = {
    "not run": "This kernel has not run {names}, as after a restart. Choose Run > Run All Cells.",
    "not saved": "The saved notebook does not have the {names} that you last ran. Save it, and run this cell again.",
    "reset": "The saved notebook has no answers. If you have just typed them, save it and run this cell again. "
    "If you reset the lesson, choose Kernel > Restart Kernel, as the kernel still holds the old ones.",
    "leftover": "A run of the saved notebook does not give your result for {names}. Is a helper unsaved or deleted, or "
    "were cells run out of order? Save, then choose Kernel > Restart Kernel and Run All Cells to see what is missing.",
    "reused": "A run from the top gives the points for {names}, and that is what counts. This kernel differs because "
    "of a cell that you ran after the check, or one that you have not run.",
}


def score_card(lesson: LessonData, in_kernel: list[Verdict], folder: Path, namespace: dict[str, Any]) -> ScoreCard:
    """The saved notebook's card, with warnings. If there is no such file, it is the kernel's."""
    notebook = _notebook_file(lesson.name, folder, namespace)
    if notebook is None:
        return ScoreCard(lesson, in_kernel, warnings=["No saved notebook was found, so this is the kernel's score."])
    try:
        with progress.Scorer(folder) as scorer:
            result = scorer.score(notebook, lesson)
    except OSError as error:  # such as a machine that lets a kernel start no process
        result = Result(undecided={"": str(error)})
    if (card := progress.card_of(lesson, result)) is None:
        why = f"The saved notebook cannot be scored, so this is the kernel's score. {result.causes[0]}"
        return ScoreCard(lesson, in_kernel, warnings=[why])
    live = {verdict.grade_id: verdict for verdict in in_kernel}
    sources = {cell.source.strip() for cell in saved.read(notebook).cells}
    differing: dict[str, list[str]] = {}
    for item in lesson.automatic:
        for cell in graded_cells(item):
            if not _agree(live[cell], result.verdicts[cell]):
                cause = _cause(item.name, live[cell], result, sources, namespace.get("In", []))
                differing.setdefault(cause, []).append(f"`{item.name}`")
                break
    card.warnings = [_ADVICE[cause].format(names=_some(names)) for cause, names in differing.items()]
    card.in_kernel = in_kernel if differing else []
    return card


def _notebook_file(name: str, folder: Path, namespace: dict[str, Any]) -> Path | None:
    """Jupyter and VS Code name the file that started the kernel. It may have been renamed since."""
    named = (os.environ.get("JPY_SESSION_NAME"), namespace.get("__vsc_ipynb_file__"), f"{name}.ipynb")
    paths = (folder / Path(path).name for path in named if path)
    return next((path for path in paths if path.suffix == ".ipynb" and path.is_file()), None)


def _agree(live: Verdict, stored: Verdict) -> bool:
    """In a course, a question's verdict is only what was answered."""
    return live.state == stored.state and (live.state != "recorded" or live.seen == stored.seen)


def _cause(name: str, live: Verdict, result: Result, sources: set[str], history: list[str]) -> str:
    if live.state == "untried":
        return "not run"
    if not result.answers:
        return "reset"
    last = next((source for source in reversed(history) if name in names_of(source).binds), None)
    if last is not None and last.strip() not in sources:
        return "not saved"
    return "reused" if result.verdicts[live.grade_id].state == "right" else "leftover"


def _some(names: list[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")
