"""One attempt at a lesson: its files, and the record of when it came."""

import hashlib
import io
import itertools
import re
import zipfile
from datetime import UTC, datetime, timedelta, tzinfo
from pathlib import Path, PurePosixPath

import msgspec

from hingelab.errors import UserError
from hingelab.grading.platforms import download, roster
from hingelab.grading.platforms.download import Entry, Unreadable
from hingelab.grading.platforms.layouts import WORK, Upload
from hingelab.scoring.intake import SIDECARS

MAX_ATTEMPT_BYTES = 500 * 10**6
MAX_ATTEMPT_FILES = 1000
MAX_ZIP_DEPTH = 2


class Attempt(msgspec.Struct, omit_defaults=True):
    platform: str
    digest: str  # of the files' contents
    modified: datetime  # the newest file's time, which for most platforms is that of the download
    time: datetime | None = None  # as the platform states it
    serial: int = 0
    late: bool = False
    reply: str = ""

    @property
    def identity(self) -> tuple[str, str, datetime | None, int]:
        return self.platform, self.digest, self.time, self.serial

    def follows(self, other: "Attempt") -> bool | None:
        """Whether this came after `other`, by the best evidence that both have. None if nothing tells."""
        if self.platform != other.platform:
            return None
        if self.serial and other.serial and self.serial != other.serial:
            return self.serial > other.serial
        if self.time and other.time:
            return None if self.time == other.time else self.time.timestamp() > other.time.timestamp()
        return None if self.modified == other.modified else self.modified > other.modified


class Receipt(msgspec.Struct):
    """All that one student has handed in for one lesson."""

    current: Attempt
    earlier: list[Attempt] = []
    replaced: int = 0  # how often a newer attempt took over

    def timestamp(self, due: datetime | None, zone: tzinfo | None) -> datetime:
        """The time from which nbgrader works out lateness, in UTC like `due`."""
        attempt = self.current
        if attempt.time:
            return attempt.time.replace(tzinfo=attempt.time.tzinfo or zone).astimezone(UTC)
        # A download's own date must not make anyone late: only the platform's marker does.
        time, margin = attempt.modified, timedelta(seconds=1)
        if due:
            time = max(time, due + margin) if attempt.late else min(time, due - margin)
        return time + timedelta(microseconds=self.replaced)  # stock nbgrader regrades only after a later time


def receipts_file(course: Path, lesson: str) -> Path:
    return course / roster.FOLDER / lesson / "receipts.json"


def load_receipts(course: Path, lesson: str) -> dict[str, Receipt]:
    return roster.read_record(receipts_file(course, lesson), dict[str, Receipt])


class Files:
    """An attempt's files, side by side under their own names, with the notebooks from any zip among them."""

    def __init__(self, uploads: list[Upload]) -> None:
        self.contents: dict[str, bytes] = {}
        self.refused: list[tuple[str, str]] = []
        self._taken = set(SIDECARS)  # nbgrader would believe a student's own
        self._bytes = 0
        for upload in sorted(uploads, key=lambda upload: upload.entry.kind not in WORK):
            self._add(upload.entry, upload.filename, str(upload.entry.path), depth=0)

    @property
    def digest(self) -> str:
        digests = sorted(hashlib.sha256(content).digest() for content in self.contents.values())
        return hashlib.sha256(b"".join(digests)).hexdigest()

    def _add(self, entry: Entry, filename: str, origin: str, depth: int) -> None:
        try:
            content = self._read(entry)
        except Unreadable as reason:
            if isinstance(reason, download.Damaged) and depth == 0:  # it must not pass for a worse resubmission
                raise UserError(f"{origin} is damaged: {reason}; download it again.") from None
            self.refused.append((origin, str(reason)))
            return
        self.contents[self._free_name(filename)] = content
        if entry.kind == ".zip":
            self._unpack(content, origin, depth + 1)

    def _read(self, entry: Entry) -> bytes:
        if entry.escapes:
            raise Unreadable(download.ESCAPES)
        if self._bytes + entry.size > MAX_ATTEMPT_BYTES or len(self.contents) >= MAX_ATTEMPT_FILES:
            raise Unreadable(
                f"refused, as the attempt passes {MAX_ATTEMPT_BYTES // 10**6} MB or {MAX_ATTEMPT_FILES} files"
            )
        content = entry.read()
        self._bytes += len(content)
        return content

    def _unpack(self, content: bytes, origin: str, depth: int) -> None:
        if depth > MAX_ZIP_DEPTH:
            self.refused.append((origin, f"kept but not opened, as zips nest more than {MAX_ZIP_DEPTH} deep"))
            return
        try:
            inner = download.entries_of(zipfile.ZipFile(io.BytesIO(content)), "it")
        except UserError:
            self.refused.append((origin, "kept but not opened, as it is too large"))
        except download.ZIP_FAULTS:
            self.refused.append((origin, "kept but not opened, as it is not a whole zip file"))
        else:  # the zip itself is kept, so only what can be graded is taken out
            beside = {entry.path.parent for entry in inner if entry.kind == ".ipynb"}
            for entry in inner:
                if entry.kind in WORK or entry.escapes or (entry.kind == ".py" and entry.path.parent in beside):
                    self._add(entry, entry.path.name, f"{origin}/{entry.path}", depth)

    def _free_name(self, filename: str) -> str:
        """The name, made legal on every system and distinct from the others even where case is ignored."""
        path = PurePosixPath(re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", filename).strip(" .") or "file")
        stem, suffix = path.stem[:50], path.suffix[:10]
        stem = f"_{stem}" if roster.WINDOWS_DEVICES.match(stem) else stem
        choices = itertools.chain([stem + suffix], (f"{stem} ({n}){suffix}" for n in itertools.count(2)))
        name = next(choice for choice in choices if choice.casefold() not in self._taken)
        self._taken.add(name.casefold())
        return name


def describe(uploads: list[Upload], files: Files) -> Attempt:
    # Canvas attaches feedback to one of the uploaded files, and a notebook is the best carrier.
    main = min(uploads, key=lambda upload: (upload.entry.kind != ".ipynb", upload.entry.kind != ".zip"))
    return Attempt(
        platform=main.account.platform,
        digest=files.digest,
        modified=max(upload.entry.modified for upload in uploads),
        time=main.time,
        serial=max(upload.serial for upload in uploads),
        late=any(upload.late for upload in uploads),
        reply=main.reply,
    )
