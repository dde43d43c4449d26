"""Takes a platform's download into `submitted/`. The latest attempt counts, and the others are kept in `collected/`."""

import itertools
import re
import tempfile
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from pathlib import Path

import dateutil.tz

from hingelab.errors import UserError
from hingelab.grading.assignment import Assignment
from hingelab.grading.platforms import attempts, download, layouts
from hingelab.grading.platforms.attempts import Attempt, Files, Receipt
from hingelab.grading.platforms.layouts import Upload
from hingelab.grading.platforms.roster import PLAIN, Roster, write_record
from hingelab.scoring.intake import TIMESTAMP


@dataclass(frozen=True)
class Destination:
    roster: Roster
    lesson: str
    folder: Callable[[str], Path]  # a student's place under `submitted/`
    due: datetime | None = None
    zone: tzinfo | None = None  # of times that the platform gives without one; None is this computer's

    @classmethod
    def of(cls, assignment: Assignment, timezone: str | None) -> "Destination":
        zone = dateutil.tz.gettz(timezone) if timezone else None
        if timezone and not zone:
            raise UserError(f"{timezone} is not a time zone; give one such as America/Chicago.")
        gradebook, roster = assignment.course.gradebook, Roster.load(assignment.course.root)
        roster.include([*(student.id for student in gradebook.students), *assignment.students()])
        due = next((one.duedate for one in gradebook.assignments if one.name == assignment.name), None)
        return cls(roster, assignment.name, assignment.submitted, due and due.replace(tzinfo=UTC), zone)


@dataclass
class Collected:
    platform: str
    new: list[str] = field(default_factory=list)
    resubmitted: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    late: list[str] = field(default_factory=list)
    kept: list[Path] = field(default_factory=list)  # attempts that do not count
    notes: list[str] = field(default_factory=list)
    unplaced: list[tuple[str, str]] = field(default_factory=list)  # path and reason

    @property
    def students(self) -> int:
        return len(self.new) + len(self.resubmitted) + len(self.unchanged)


def collect(source: Path, to: Destination) -> Collected:
    submitted = to.folder("student").parents[1].resolve()
    if submitted.is_relative_to(source.resolve()) or source.resolve().is_relative_to(submitted):
        raise UserError(f"{source} overlaps the course's own {submitted.name}/; name the download itself.")
    with download.opened(source) as entries:
        layout = layouts.recognise([entry for entry in entries if not entry.escapes], to.lesson)
        result = Collected(layout.platform)
        result.unplaced += [(str(entry.path), download.ESCAPES) for entry in entries if entry.escapes]
        stray = "its name does not say whose it is" if layout.platform == PLAIN else "it belongs to no submission"
        result.unplaced += [(str(entry.path), stray) for entry in layout.strays]
        by_student = defaultdict(list)
        for upload in layout.uploads:
            by_student[to.roster.student(upload.account)].append(upload)
        if by_student:
            _receive_all(by_student, to, result)
        result.notes += _namesakes({up.account.id for up in layout.uploads if layout.platform == PLAIN})
    return result


def _namesakes(owners: set[str]) -> list[str]:
    """A browser names a second `ann.ipynb` `ann (1).ipynb`, whether it is from the same Ann or from another."""
    firsts = {
        owner: re.sub(r"[ _-]*(\(\d+\)|\bcopy ?\d*)$", "", owner, flags=re.IGNORECASE) for owner in sorted(owners)
    }
    return [
        f"{owner} and {first} count as two students; if they are one, collect the later file again as {first}.ipynb"
        for owner, first in firsts.items()
        if first != owner and first in owners
    ]


def _receive_all(by_student: dict[str, list[Upload]], to: Destination, result: Collected) -> None:
    receipts = attempts.load_receipts(to.roster.course, to.lesson)
    to.roster.save()
    try:
        for student, uploads in sorted(by_student.items()):
            _Student(student, to, receipts, result).receive(uploads)
    finally:
        write_record(attempts.receipts_file(to.roster.course, to.lesson), receipts)


@dataclass
class _Student:
    id: str
    to: Destination
    receipts: dict[str, Receipt]
    result: Collected

    @property
    def folder(self) -> Path:
        return self.to.folder(self.id)

    def receive(self, uploads: list[Upload]) -> None:
        existed = self.folder.exists()
        changed = [self._take(batch) for batch in self._batches(uploads)]
        result, receipt = self.result, self.receipts[self.id]
        (result.new if not existed else result.resubmitted if any(changed) else result.unchanged).append(self.id)
        time = receipt.timestamp(self.to.due, self.to.zone)
        self._stamp(time)
        if receipt.current.late or (self.to.due and time > self.to.due):
            result.late.append(self.id)
        if not any(file.suffix.lower() == ".ipynb" for file in self.folder.iterdir()):
            other = " (see the earlier ones)" if receipt.earlier else ""
            result.notes.append(f"{self.id}: the latest attempt holds no .ipynb file{other}")

    def _batches(self, uploads: list[Upload]) -> list[list[Upload]]:
        """The files of each attempt, latest first."""
        if uploads[0].account.platform == "Brightspace" and not all(upload.time for upload in uploads):
            if len({upload.reply for upload in uploads}) > 1:
                self.result.notes.append(f"{self.id}: the dates are not in English, so all attempts are taken as one")
            return [uploads]
        batches = defaultdict(list)
        for upload in uploads:
            batches[upload.batch, upload.time].append(upload)
        return [batches[key] for key in sorted(batches, reverse=True)]

    def _take(self, uploads: list[Upload]) -> bool:
        """Files one attempt, and says whether it is now the one that counts."""
        files = Files(uploads)
        self.result.unplaced += files.refused
        attempt = attempts.describe(uploads, files)
        receipt = self.receipts.get(self.id)
        if receipt is None:
            self._install(files)
            self.receipts[self.id] = Receipt(attempt)
            return True
        if attempt.identity == receipt.current.identity:
            receipt.current.late = attempt.late  # an extension takes the marker away
            if not self.folder.exists():
                self._install(files)
            return False
        return self._compare(attempt, files, receipt)

    def _compare(self, attempt: Attempt, files: Files, receipt: Receipt) -> bool:
        seen = any(attempt.identity == earlier.identity for earlier in receipt.earlier)
        later = attempt.follows(receipt.current)
        if later or (later is None and not seen) or not self.folder.exists():
            self._install(files)
            receipt.earlier.append(receipt.current)
            receipt.current, receipt.replaced = attempt, receipt.replaced + 1
            return True
        if not seen:
            self._write(files, lambda draft: draft.rename(self._shelf()))
            receipt.earlier.append(attempt)
            if not attempt.time and not attempt.serial:
                self.result.notes.append(f"{self.id}: these files are dated before the ones in place, so do not count")
        return False

    def _install(self, files: Files) -> None:
        def swap(draft: Path) -> None:
            if self.folder.exists():
                self.folder.rename(self._shelf())
            self.folder.parent.mkdir(parents=True, exist_ok=True)
            draft.rename(self.folder)

        self._write(files, swap)

    def _write(self, files: Files, move: Callable[[Path], object]) -> None:
        """A folder appears whole or not at all."""
        with tempfile.TemporaryDirectory(prefix=".collecting-", dir=self.to.roster.course) as scratch:
            draft = Path(scratch, "attempt")
            draft.mkdir()
            for name, content in files.contents.items():
                (draft / name).write_bytes(content)
            move(draft)

    def _shelf(self) -> Path:
        """A free place for an attempt that does not count."""
        parent = attempts.receipts_file(self.to.roster.course, self.to.lesson).parent / self.id
        parent.mkdir(parents=True, exist_ok=True)
        shelf = next(path for n in itertools.count(1) if not (path := parent / f"earlier-{n}").exists())
        self.result.kept.append(shelf)
        return shelf

    def _stamp(self, time: datetime) -> None:
        file, text = self.folder / TIMESTAMP, time.strftime("%Y-%m-%d %H:%M:%S.%f UTC").encode()
        if not file.exists() or file.read_bytes() != text:
            file.write_bytes(text)
