"""Turns what a student handed in, a folder or one file, into the copies of the lesson to grade."""

import hashlib
import os
from dataclasses import dataclass, field
from pathlib import Path

from hingelab.checks.records import LessonData
from hingelab.errors import UserError
from hingelab.scoring import saved
from hingelab.scoring.copies import Copy, OtherLesson, recover
from hingelab.scoring.saved import Cell

MAX_FILES = 2000
MAX_COPIES = 10  # different worked copies of one lesson
MAX_FILES_BESIDE, MAX_BYTES_BESIDE = 50, 16 * 2**20  # of the files that a notebook is given when it runs
SIDECARS = TIMESTAMP, SECRET = "timestamp.txt", "submission_secret.txt"  # nbgrader's own

_PERHAPS = (".json", ".txt", "")  # what browsers and cloud drives make of .ipynb
_SKIPPED_FOLDERS = ("__MACOSX", "__pycache__")


@dataclass
class Submission:
    copies: list[Copy] = field(default_factory=list)  # more than one only if they disagree
    doubt: str = ""  # why there may be work that was not seen
    repairs: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Release:
    """A lesson as it was handed out."""

    cells: list[Cell] = field(default_factory=list)
    files: dict[str, Path] = field(default_factory=dict)  # that came with it, by relative path

    @classmethod
    def read(cls, notebook: Path) -> "Release":
        return cls(saved.read(notebook).cells, beside(notebook, files_in(notebook.parent)))


def files_in(path: Path) -> list[Path]:
    """The regular files of a submission. A link could point at the solutions, so none is followed."""
    if path.is_file():
        return [path]
    found = []
    for folder, subfolders, names in os.walk(path):
        subfolders[:] = [name for name in subfolders if name not in _SKIPPED_FOLDERS and not name.startswith(".")]
        files = (Path(folder, name) for name in names if not name.startswith("."))
        found += [file for file in files if file.is_file() and not file.is_symlink()]
    return sorted(found)


def fingerprint(path: Path) -> str:
    """Changes whenever a file of the submission does."""
    digest = hashlib.sha256()
    for file in files_in(path):
        digest.update(os.fsencode(file.relative_to(path)) + b"\0")
        if os.access(file, os.R_OK):
            with open(file, "rb") as stream:
                digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()


def take(path: Path, key: LessonData, release: Release) -> Submission:
    files = [file for file in files_in(path) if file.name not in SIDECARS]
    if len(files) > MAX_FILES:
        return Submission(doubt=f"The submission has more than {MAX_FILES} files.")
    notebooks = [file for file in files if ".ipynb" in file.name.lower() or file.suffix in _PERHAPS or file == path]
    expected = f"{key.name}.ipynb"
    copies, damaged, foreign = [], [], []
    for file in sorted(notebooks, key=lambda file: (file.name != expected, len(file.parts))):
        name = printable(file.name if file == path else file.relative_to(path).as_posix())
        try:
            copies.append(recover(name, saved.read(file), key, release.cells))
            copies[-1].files = _usable(copies[-1], release.files | beside(file, files))
        except OtherLesson as other:
            foreign.append(f"{name} is {other}, not {key.name}.")
        except (UserError, OSError) as error:
            if ".ipynb" in file.name.lower() or file == path:
                damaged.append(printable(str(error)) if isinstance(error, UserError) else f"{name} cannot be opened.")
    if not copies:
        return Submission(doubt=" ".join((damaged + foreign)[:3]) or _no_notebook(files))
    chosen = _fullest(copies)
    if len(chosen) > MAX_COPIES:
        return Submission(doubt=f"The submission has more than {MAX_COPIES} different copies of the lesson.")
    doubt = " ".join(damaged[:3]) or _work_elsewhere(chosen, files, notebooks)
    return Submission(chosen, doubt, _choice(chosen, copies, expected))


def _fullest(copies: list[Copy]) -> list[Copy]:
    """Drops each copy whose work is all in another, such as the blank original."""
    kept: list[Copy] = []
    for copy in sorted(copies, key=lambda copy: -len(copy.work)):
        if len(kept) <= MAX_COPIES and not any(copy.work <= other.work for other in kept):
            kept.append(copy)
    return kept


def _choice(chosen: list[Copy], copies: list[Copy], expected: str) -> list[str]:
    names = " and ".join(copy.file for copy in chosen)
    others = [copy.file for copy in copies if copy not in chosen]
    if len(chosen) > 1:
        return [f"Graded {names}, which hold different answers."]
    if others:
        return [f"Graded {names}; there is no further work in {', '.join(others[:5])}."]
    return [] if names == expected else [f"Graded {names} as {expected}."]


def _work_elsewhere(chosen: list[Copy], files: list[Path], notebooks: list[Path]) -> str:
    others = [file for file in files if file not in notebooks and file.suffix in (".pdf", ".html", ".py", ".zip")]
    if others and not any(copy.answers for copy in chosen):
        return f"{chosen[0].file} is blank; the work may be in {printable(others[0].name)}."
    return ""


def _no_notebook(files: list[Path]) -> str:
    if not files:
        return "The submission holds no file."
    return f"The submission holds no notebook, only {printable(', '.join(file.name for file in files[:5]))}."


def beside(notebook: Path, files: list[Path]) -> dict[str, Path]:
    """The other files, by their path from the notebook. Those from outside its folder are put beside it."""
    others = sorted((file for file in files if file != notebook), key=lambda file: notebook.parent in file.parents)
    return {
        file.relative_to(notebook.parent).as_posix() if notebook.parent in file.parents else file.name: file
        for file in others
    }


def _usable(copy: Copy, files: dict[str, Path]) -> dict[str, bytes]:
    """As many as fit: first Python files and those that the code names, smallest first."""
    code, room = "\n".join(cell.source for cell in copy.repairs.program.cells), MAX_BYTES_BESIDE
    sizes = {
        name: file.stat().st_size for name, file in files.items() if name.isprintable() and os.access(file, os.R_OK)
    }
    found: dict[str, bytes] = {}
    for name in sorted(
        sizes, key=lambda name: (files[name].suffix != ".py" and files[name].stem not in code, sizes[name])
    ):
        unused_notebook = files[name].suffix == ".ipynb" and files[name].name not in code
        if len(found) < MAX_FILES_BESIDE and sizes[name] <= room and not unused_notebook:
            found[name] = files[name].read_bytes()
            room -= sizes[name]
    return found


def printable(text: str) -> str:
    """A file's name can hold bytes that are not text, and control characters that would steer a terminal."""
    return "".join(character if character.isprintable() else "?" for character in text)
