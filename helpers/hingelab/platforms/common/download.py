"""Lists the files of a download, zipped or unpacked. Nothing is ever written under a path that the download chose."""

import contextlib
import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath

from hingelab.errors import UserError

MAX_FILES = 200_000
MAX_BYTES = 5 * 10**9
MAX_FILE_BYTES = 200 * 10**6
ESCAPES = "refused, as its path leaves the folder"

_CLUTTER = {"__macosx", "__pycache__", "site-packages", "thumbs.db", "desktop.ini"}
# A dot can start the name of a person (`. Sukarti` has no first name), a group, an assignment or a notebook.
# macOS's `._name` and Jupyter's `.~name` are never work.
_WORK_WITH_A_DOT = re.compile(r"\.+ |\.(?!_\D|_\d+-|~)(.*assignsubmission_|.*_\d{4}(-\d\d){5}|(.*\.)?ipynb$)")
_COPY = re.compile(r"([ _-]*(\(\d+\)|\bcopy ?\d*|-\d\d?))+$", re.IGNORECASE)
# RuntimeError is zipfile's word for a password; NotImplementedError, its subclass, for an unknown feature.
ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)


class Unreadable(Exception):
    """Why one file cannot be taken."""


class Damaged(Unreadable):
    """The file may well be sound on the platform."""


@dataclass(frozen=True)
class DownloadedFile:
    path: PurePosixPath
    size: int
    modified: datetime  # in UTC
    load: Callable[[], bytes]
    fault: str = ""

    @property
    def escapes(self) -> bool:
        return self.path.is_absolute() or ".." in self.path.parts or bool(re.match(r"[A-Za-z]:/", str(self.path)))

    @property
    def kind(self) -> str:
        return self.path.suffix.lower()

    def read(self) -> bytes:
        if self.fault:
            raise Unreadable(self.fault)
        if self.size > MAX_FILE_BYTES:
            raise Unreadable(f"refused, as it is larger than {MAX_FILE_BYTES // 10**6} MB")
        try:
            return self.load()
        except ZIP_FAULTS as error:
            raise Damaged(f"it cannot be read ({error})") from None


@contextlib.contextmanager
def opened(source: Path) -> Iterator[list[DownloadedFile]]:
    """The files of a zip or a folder, or one notebook, without what operating systems and Jupyter leave behind."""
    if source.is_dir():
        yield _within_limits(_walk(source), source.name)
    elif source.suffix.lower() == ".ipynb":
        yield [_on_disk(source, source.parent)]
    else:
        try:
            archive = zipfile.ZipFile(source)
        except (zipfile.BadZipFile, UnicodeDecodeError, NotImplementedError):
            raise UserError(f"{source} is not a whole zip file; download it again, or unpack it first.") from None
        with archive:
            yield entries_of(archive, source.name)


def entries_of(archive: zipfile.ZipFile, name: str) -> list[DownloadedFile]:
    files = (info for info in archive.infolist() if not info.filename.endswith(("/", "\\")))
    return _within_limits((_in_zip(archive, info) for info in files), name)


def _within_limits(entries: Iterator[DownloadedFile], name: str) -> list[DownloadedFile]:
    kept, total = [], 0
    for count, entry in enumerate(entries, start=1):
        total += entry.size
        if count > MAX_FILES or total > MAX_BYTES:
            raise UserError(
                f"{name} holds more than {MAX_FILES:,} files or {MAX_BYTES // 10**9} GB; collect it in parts."
            )
        if entry.escapes or not any(map(_is_clutter, entry.path.parts)):
            kept.append(entry)
    return sorted(kept, key=lambda entry: entry.path)


def original(stem: str) -> str:
    """A file's name without what a browser, Jupyter or Canvas adds to a second copy."""
    return _COPY.sub("", stem)


def _is_clutter(name: str) -> bool:
    hidden = name.startswith(".") and not _WORK_WITH_A_DOT.match(name)
    return hidden or name.lower() in _CLUTTER


def _path(name: str) -> PurePosixPath:
    # macOS stores an accent apart from its letter, and some Windows tools write backslashes.
    return PurePosixPath(unicodedata.normalize("NFC", name).replace("\\", "/"))


def _in_zip(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> DownloadedFile:
    name = info.filename
    if not info.flag_bits & 0x800:  # Canvas and macOS write UTF-8 names without setting this flag
        with contextlib.suppress(UnicodeError):
            name = name.encode("cp437").decode("utf-8")
    modified = datetime(1980, 1, 1, tzinfo=UTC)
    with contextlib.suppress(ValueError):  # some tools leave the date at zero
        modified = datetime(*info.date_time).astimezone(UTC)
    # With the other methods, zipfile does not stop at the size that the archive declares.
    bounded = info.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    fault = "" if bounded else "its compression method is unusual; unpack the zip first"

    def load() -> bytes:
        with archive.open(info) as file:
            return file.read(info.file_size)

    return DownloadedFile(_path(name), info.file_size, modified, load, fault)


def _walk(root: Path) -> Iterator[DownloadedFile]:
    for folder, folders, files in os.walk(root):
        folders[:] = [name for name in folders if not _is_clutter(name)]
        links = [name for name in folders if Path(folder, name).is_symlink()]
        yield from (_on_disk(Path(folder, name), root) for name in files + links)


def _on_disk(file: Path, root: Path) -> DownloadedFile:
    status = file.lstat()
    fault = "" if file.is_file() and not file.is_symlink() else "refused, as it is a link and not a file"
    name = os.fsencode(file.relative_to(root)).decode("utf-8", "replace")
    modified = datetime.fromtimestamp(status.st_mtime, UTC)
    return DownloadedFile(_path(name), status.st_size, modified, file.read_bytes, fault)
