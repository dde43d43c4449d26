"""Puts lessons into a learner's folder. Nothing here replaces a notebook without keeping a copy."""

import json
from collections.abc import Callable
from pathlib import Path

from hingelab import content
from hingelab.checks import records
from hingelab.errors import UserError
from hingelab.safe_writing import KEPT, keep_copy, write_together


def usual() -> Path:
    """The current folder if it holds lessons, and otherwise `work` inside it."""
    return Path() if content.lessons_in(Path()) else Path("work")


def lessons(folder: Path) -> list[str]:
    found = [name for name in content.lessons_in(folder) if (folder / f"{name}.ipynb").exists()]
    if not found:
        raise UserError(
            f"There are no lessons in {folder}; name their folder, or begin with `python start.py` or `hingelab lab`."
        )
    return found


def installed(name: str) -> bytes:
    return (content.NOTEBOOKS / f"{name}.ipynb").read_bytes()


def fill(folder: Path, edition: Callable[[str], bytes] = installed) -> list[str]:
    """Adds the lessons that are missing, and returns their names."""
    names = content.lessons_in(content.NOTEBOOKS)
    if not names:
        raise UserError("This installation of hingelab has no lessons; fetch them from your course.")
    added = []
    for name in names:
        # A notebook keeps the check data that it came with, as a newer lesson may ask other questions.
        if not (folder / f"{name}.ipynb").exists():
            _write(folder, name, edition(name))
            added.append(name)
        elif not content.checks_file(folder, name).exists():
            write_together(_checks(folder, name))
    return added


def replace(folder: Path, name: str, notebook: bytes) -> Path | None:
    """Puts `notebook` in the lesson's place, and returns where the old one is kept."""
    if folder.resolve() == content.NOTEBOOKS.resolve():
        raise UserError(f"{folder} holds the originals; work in a copy, which `hingelab init work` makes.")
    if content.checks_file(folder, name).exists() and _editions(folder, name) == {"course", "study"}:
        raise UserError(f"{name} in {folder} came from a course; get a fresh copy from there.")
    old = folder / f"{name}.ipynb"
    kept = keep_copy(old, folder / KEPT) if old.exists() else None
    _write(folder, name, notebook)
    return kept


def outdated(folder: Path, name: str) -> bool:
    """Whether the installed lesson is another revision than this one's check data or its notebook."""
    paths = [content.checks_file(place, name) for place in (folder, content.NOTEBOOKS)]
    if not paths[1].exists():
        return False
    new = records.load(paths[1])
    own = new if paths[0].read_bytes() == paths[1].read_bytes() else records.load(paths[0])
    return own.edition == new.edition and bool({own.revision, revision_of(folder, name)} - {new.revision, None})


def revision_of(folder: Path, name: str) -> str | None:
    """The revision that a self-study notebook was made from, unless an editor has dropped that."""
    try:
        made = json.loads((folder / f"{name}.ipynb").read_bytes())["metadata"]["hingelab"]
        return None if made["course"] else str(made["revision"])
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _editions(folder: Path, name: str) -> set[str]:
    try:
        return {records.load(content.checks_file(place, name)).edition for place in (folder, content.NOTEBOOKS)}
    except UserError:  # damaged, and a fresh copy is the remedy
        return set()


def _write(folder: Path, name: str, notebook: bytes) -> None:
    """The file that tells the next run that there is work to do changes last: a missing notebook, or old check data."""
    path, checks = folder / f"{name}.ipynb", _checks(folder, name)
    write_together({path: notebook} | checks if path.exists() else checks | {path: notebook})


def _checks(folder: Path, name: str) -> dict[Path, bytes]:
    return {content.checks_file(folder, name): content.checks_file(content.NOTEBOOKS, name).read_bytes()}
