"""The notebook that JupyterLab opens first: the list of lessons, with the learner's progress."""

import json
from pathlib import Path
from typing import Any

from hingelab import content
from hingelab.safe_writing import write_whole
from hingelab.scoring.sandbox.settings import Limits
from hingelab.workspace import progress

NAME = "start.ipynb"
WELCOME = """\
# hingelab

How does a program learn to tell one kind of picture from another? These lessons start from *find the most similar
picture* and end with a linear classifier that you train yourself. You need Python and a little linear algebra.

Click a lesson to open it. Each stands alone, but they read best in order."""
CELL = """\
from hingelab.workspace import start_page

start_page.show()  # to bring the list up to date: save your lesson, then run this cell"""
TIPS = """\
- **Shift+Enter** runs a cell. After reopening a lesson, choose *Run > Run All Cells* to wake its widgets and checks.
- Your answers are the text of your cells, so **saving the notebook saves your work**.
- If you have deleted or broken some of a lesson's cells, close it and run `hingelab update 04` in
  *File > New > Terminal*. That mends it and keeps your answers.
- To start a lesson again with no answers, run `hingelab reset 04` in the same way. The old copy is kept."""
_BEFORE_OPENING = Limits(total_seconds=15)  # a slower notebook is scored when the page's cell is run


def show() -> None:
    from IPython.display import display

    display(_listing(Path()), raw=True)


def create(folder: Path) -> None:
    if (folder / NAME).exists():
        return
    cells = [
        {"cell_type": "markdown", "id": "welcome", "metadata": {}, "source": WELCOME},
        {"cell_type": "code", "id": "lessons", "metadata": {}, "source": CELL, "execution_count": None, "outputs": []},
        {"cell_type": "markdown", "id": "tips", "metadata": {}, "source": TIPS},
    ]
    _save(folder, {"cells": cells, "metadata": {"kernelspec": content.KERNEL}, "nbformat": 4, "nbformat_minor": 5})


def refresh(folder: Path) -> None:
    """Renews the list, which is one cell's output. Whatever the learner wrote on the page stays."""
    try:
        page = json.loads((folder / NAME).read_bytes())
        if any(cell.get("id") == "lessons" for cell in page["cells"]):
            _save(folder, page)
    except (ValueError, KeyError, TypeError):
        return  # JupyterLab will say what is wrong with the file, and the lessons still open


def _listing(folder: Path, limits: Limits | None = None) -> dict[str, str]:
    found = progress.of_folder(folder, limits)
    return {"text/markdown": progress.as_markdown(found), "text/plain": progress.as_text(found)}


def _save(folder: Path, page: dict[str, Any]) -> None:
    cell = next(cell for cell in page["cells"] if cell.get("id") == "lessons")
    cell["outputs"] = [{"output_type": "display_data", "data": _listing(folder, _BEFORE_OPENING), "metadata": {}}]
    write_whole(folder / NAME, (json.dumps(page, indent=1, ensure_ascii=False) + "\n").encode())
