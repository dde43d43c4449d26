"""No platform: a folder or zip of notebooks that are named after their students."""

import os
import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from hingelab.platforms.common.download import DownloadedFile
from hingelab.platforms.common.platform import PLAIN, WORK, Account, Platform, Upload


class PlainFolder(Platform):
    name = PLAIN
    ids_are_usernames = True

    def uploads(self, entries: list[DownloadedFile], lesson: str) -> Iterator[Upload]:
        """`alice.ipynb`, `alice_<lesson>.ipynb`, `alice.zip` or `alice/...`, perhaps inside one wrapping folder."""
        work = [entry.path for entry in entries if entry.kind in (*WORK, ".pdf")]
        if not work:
            return
        depth = _wrapping(work, lesson)
        wrapper = work[0].parts[:depth]
        owners = {entry: _owner(entry.path, depth, lesson) for entry in entries if entry.path.parts[:depth] == wrapper}
        # A loose `notes.txt` is nobody's, but `bob.pdf` is an attempt at handing in.
        for entry, owner in owners.items():
            if owner and (len(entry.path.parts) > depth + 1 or entry.kind in (*WORK, ".pdf")):
                yield Upload(entry, Account(PLAIN, owner), entry.path.name)


def _wrapping(paths: list[PurePosixPath], lesson: str) -> int:
    """How many leading folders hold the whole class, and are not one student's."""
    shared = len(os.path.commonprefix([path.parent.parts for path in paths]))
    if len({_owner(path, shared, lesson) for path in paths} - {""}) > 1:
        return shared
    return next((depth for depth in reversed(range(shared)) if _owner(paths[0], depth, lesson)), 0)


def _owner(path: PurePosixPath, depth: int, lesson: str) -> str:
    name = path.parts[depth] if len(path.parts) > depth + 1 else path.stem
    if re.fullmatch(re.escape(lesson) + r"[ _-]*(\(\d+\)|\d|copy ?\d*)?", name, re.IGNORECASE):
        return ""
    return re.sub(re.escape(lesson), "", name, flags=re.IGNORECASE).strip(" _-")
