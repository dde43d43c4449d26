"""Puts lessons into a learner's folder. Nothing here replaces a notebook without keeping a copy."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec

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
    """Whether the installed lesson would give the learner other check data or another notebook than they have."""
    paths = [content.checks_file(place, name) for place in (folder, content.NOTEBOOKS)]
    if not paths[1].exists():
        return False
    new = records.load(paths[1])
    own = new if paths[0].read_bytes() == paths[1].read_bytes() else records.load(paths[0])
    if own.edition != new.edition or {own.revision, revision_of(folder, name)} <= {new.revision, None}:
        return False
    # A source can change without changing what is built from it. Fingerprints are of the cells as they were built.
    mine, latest = (_metadata(place, name).get("fingerprints") for place in (folder, content.NOTEBOOKS))
    return mine != latest or msgspec.structs.replace(own, revision=new.revision) != new


def revision_of(folder: Path, name: str) -> str | None:
    """The revision that a self-study notebook was made from, unless an editor has dropped that."""
    made = _metadata(folder, name)
    return str(made["revision"]) if "revision" in made and not made.get("course", True) else None


def _metadata(folder: Path, name: str) -> dict[str, Any]:
    """What the build recorded in a notebook, or nothing if that cannot be read."""
    try:
        return dict(json.loads((folder / f"{name}.ipynb").read_bytes())["metadata"]["hingelab"])
    except (OSError, ValueError, KeyError, TypeError):
        return {}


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
