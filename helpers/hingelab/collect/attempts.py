"""Reads the files of one attempt at a lesson out of a download."""

import hashlib
import io
import itertools
import re
import zipfile
from pathlib import PurePosixPath

from hingelab import platforms
from hingelab.collect.history import Attempt
from hingelab.course import roster
from hingelab.errors import UserError
from hingelab.platforms.common import download
from hingelab.platforms.common.download import DownloadedFile, Unreadable
from hingelab.platforms.common.platform import WORK, Upload
from hingelab.scoring.submissions import SIDECARS

MAX_ATTEMPT_BYTES = 500 * 10**6
MAX_ATTEMPT_FILES = 1000
MAX_ZIP_DEPTH = 2


class AttemptFiles:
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

    def _add(self, entry: DownloadedFile, filename: str, origin: str, depth: int) -> None:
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

    def _read(self, entry: DownloadedFile) -> bytes:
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


def describe(uploads: list[Upload], files: AttemptFiles) -> Attempt:
    # Canvas attaches feedback to one of the uploaded files, and a notebook is the best carrier.
    main = min(uploads, key=lambda upload: (upload.entry.kind != ".ipynb", upload.entry.kind != ".zip"))
    return Attempt(
        platform=main.account.platform,
        digest=files.digest,
        modified=max(upload.entry.modified for upload in uploads),
        time=main.time,
        serial=max(upload.serial for upload in uploads),
        late=any(upload.late for upload in uploads),
        reply=platforms.known()[main.account.platform].reply_to(main),
    )
