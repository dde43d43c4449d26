"""Packs the feedback pages under the names by which each platform hands them back to their students."""

from pathlib import Path, PurePosixPath

import nbformat

from hingelab.collect.history import History
from hingelab.export.bundle import zipped
from hingelab.safe_writing import write_whole


def pack(pages: dict[str, Path], histories: dict[str, History], target: Path) -> dict[str, str]:
    """Gives the platform that will take each student's page, or "" where it has to be passed on by hand."""
    platforms, files = {}, {}
    for student, page in sorted(pages.items()):
        platforms[student], name = _address(student, histories.get(student))
        files[name] = _in_the_form_of(name, page.read_text(encoding="utf-8"))
    write_whole(target, zipped(files))
    return platforms


def _address(student: str, history: History | None) -> tuple[str, str]:
    for attempt in [history.current, *reversed(history.earlier)] if history else []:
        if PurePosixPath(attempt.reply).suffix.lower() in (".html", ".ipynb", ".zip"):
            return attempt.platform, attempt.reply
    return "", f"{student}.html"


def _in_the_form_of(name: str, page: str) -> bytes:
    """Canvas returns a file under the name of the student's upload, so it must open as that kind of file."""
    if name.lower().endswith(".ipynb"):
        output = nbformat.v4.new_output("display_data", {"text/html": page})
        cell = nbformat.v4.new_code_cell(
            "# Your feedback is below. Running this cell would clear it.", outputs=[output]
        )
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}  # or JupyterLab asks for one
        return nbformat.writes(nbformat.v4.new_notebook(cells=[cell], metadata=kernel)).encode()
    if name.lower().endswith(".zip"):
        return zipped({"feedback.html": page.encode()})
    return page.encode()
