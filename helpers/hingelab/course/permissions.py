"""Keeps a course from the machine's other users, except for the exchange.

The course's folder is closed as a whole. If the exchange is inside it and in use, students must pass through the folder
and could open a file whose name they guess, so then everything beside the exchange is closed as well.
"""

import os
import stat
import struct
import sys
from contextlib import suppress
from pathlib import Path

from nbgrader.coursedir import CourseDirectory

from hingelab.safe_writing import KEPT

_OURS = ("private", "lessons", "collected", "reports", KEPT, "nbgrader_config.py", "course.toml", ".grading.lock")
_STEPS = ("source", "release", "solution", "submitted", "autograded", "feedback")
_EXPORTS = ("*.csv", "*.zip")
# nbgrader's own modes. Nobody can list inbound/ or feedback/, and the names in them are secret.
_EXCHANGE = {".": 0o755, "outbound": 0o755, "inbound": 0o2733, "feedback": 0o711}
_GROUP, _OTHERS, _PASS = 0o070, 0o007, 0o011


def close(coursedir: CourseDirectory) -> None:
    """Under nbgrader's `groupshared`, the folder's group keeps its rights. Others' files are left to their owners."""
    root = Path(coursedir.root)
    if sys.platform == "win32" or not root.is_dir():
        return
    team = _GROUP if coursedir.groupshared else 0
    outsiders = (_GROUP | _OTHERS) & ~team
    exchange = root / coursedir.config.Exchange.root
    exchange = exchange.parent.resolve() / exchange.name
    in_use = exchange.is_relative_to(root) and any(exchange.glob("*"))
    passages = [folder for folder in exchange.parents if in_use and folder.is_relative_to(root)]

    closed = _contents(coursedir) + [path for pattern in _EXPORTS for path in root.glob(pattern)]
    doors = [] if _is_common(root) else passages or [root]
    closed += [path for folder in doors if in_use for path in folder.glob("*")]
    for path in set(closed) - {root, exchange, *passages}:
        _change(path, remove=outsiders)
    for folder in doors:
        _close_new_files(folder, team)
        _change(folder, remove=outsiders, add=(_PASS if in_use else 0) | _team_rights(team))
    _guard_exchange(exchange, coursedir.course_id, team, own=exchange.is_relative_to(root))


def share_with_team(coursedir: CourseDirectory) -> None:
    """Under `groupshared`, lets the other markers change what we wrote, whatever our umask."""
    if coursedir.groupshared and sys.platform != "win32":
        for top in _contents(coursedir):
            for path in (top, *top.rglob("*")):
                _change(path, add=_team_rights(_GROUP) if path.is_dir() else 0o060)


def _contents(coursedir: CourseDirectory) -> list[Path]:
    """What hingelab and nbgrader keep for a course, wherever the config or a link puts it."""
    root = Path(coursedir.root).resolve()
    names = [*_OURS, *(getattr(coursedir, f"{step}_directory") for step in _STEPS)]
    if coursedir.db_url.startswith("sqlite:///"):  # SQLite gives a journal its database's mode
        names += [coursedir.db_url.removeprefix("sqlite:///") + ending for ending in ("", "-journal")]
    paths = [(root / name).resolve() for name in names]
    return [path for path in paths if path.exists() and not root.is_relative_to(path) and not _is_common(path)]


def _is_common(folder: Path) -> bool:
    """A home folder, or one like /tmp, is never the course's alone."""
    return Path(os.path.expanduser("~")).resolve().is_relative_to(folder) or bool(folder.stat().st_mode & stat.S_ISVTX)


def _guard_exchange(exchange: Path, course_id: str, team: int, own: bool) -> None:
    """Restores the modes, which copying an exchange changes. One outside the course is never opened wider."""
    if own:
        _change(exchange, add=0o1777)  # sticky, or a student could swap the course's folder for their own
    folder = exchange / course_id
    with suppress(OSError):
        if course_id and not folder.is_symlink() and folder.stat().st_uid == os.geteuid():  # not one a student made
            for name, mode in _EXCHANGE.items():
                _change(folder / name, remove=(_GROUP | _OTHERS) & ~team & ~mode, add=mode if own else 0)


def _close_new_files(folder: Path, team: int) -> None:
    """Sets a default ACL, which on Linux replaces the umask of any program that makes a file in `folder`."""
    name = "system.posix_acl_default"
    owner, group, others, version, no_id = 0x01, 0x04, 0x20, 2, -1
    acl = struct.pack("<I" + "HHi" * 3, version, owner, 7, no_id, group, team >> 3, no_id, others, 0, no_id)
    if sys.platform == "linux":
        with suppress(OSError):
            # A longer one names users or groups, and is an administrator's.
            if name not in os.listxattr(folder) or len(os.getxattr(folder, name)) == len(acl):
                os.setxattr(folder, name, acl)


def _team_rights(team: int) -> int:
    """For a folder. What is made in it then belongs to its group."""
    return team and team | stat.S_ISGID


def _change(path: Path, remove: int = 0, add: int = 0) -> None:
    """Changes a mode, but never through a link."""
    with suppress(OSError):
        mode = path.lstat().st_mode
        if not stat.S_ISLNK(mode) and (wanted := mode & ~remove | add) != mode:
            path.chmod(stat.S_IMODE(wanted))
