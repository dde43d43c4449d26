"""Writes files so that nobody's work is lost: whole or not at all, and with a copy of what was there."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from itertools import count
from pathlib import Path

KEPT = "kept"  # the folder of copies, in a course or beside notebooks
_DRAFTS = ".writing-"


def keep_copy(path: Path, folder: Path) -> Path:
    """Copies `path` into `folder` under a dated name that is not taken."""
    stem = f"{path.stem}-{datetime.now():%Y-%m-%d-%H%M%S}"
    names = (folder / f"{stem}{f'-{number}' if number > 1 else ''}{path.suffix}" for number in count(1))
    kept = next(name for name in names if not name.exists())
    with draft_of(kept) as draft:
        shutil.copy2(path, draft)
    return kept


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """A place to write a file, which replaces `path` only if the block ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=_DRAFTS) as folder:
        yield Path(folder, path.name)
        os.replace(Path(folder, path.name), path)


def write_whole(path: Path, content: bytes) -> None:
    with draft_of(path) as draft:
        draft.write_bytes(content)


@contextmanager
def writing_together(files: dict[Path, bytes]) -> Iterator[None]:
    """Writes a draft of every file, runs the block, then puts the files in place in the order given.

    A full disk therefore changes none of them. Only a kill can fall between two.
    """
    with ExitStack() as drafts:
        for path, content in reversed(files.items()):
            drafts.enter_context(draft_of(path)).write_bytes(content)
        yield


def write_together(files: dict[Path, bytes]) -> None:
    with writing_together(files):
        pass


def remove_drafts(folder: Path) -> None:
    """Removes what killed writes left anywhere in `folder`."""
    for drafts in list(folder.rglob(f"{_DRAFTS}*")):
        shutil.rmtree(drafts, ignore_errors=True)
