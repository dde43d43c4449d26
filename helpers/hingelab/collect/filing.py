"""Takes a platform's download into `submitted/`. The latest attempt counts, and the others are kept in `collected/`."""

import itertools
import tempfile
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from pathlib import Path

import dateutil.tz

from hingelab import platforms
from hingelab.collect import attempts, enrolment, history, mixups
from hingelab.collect.attempts import AttemptFiles
from hingelab.collect.history import History
from hingelab.collect.layout import recognise
from hingelab.course.assignment import Assignment, timestamp_in
from hingelab.course.roster import Roster, write_record
from hingelab.errors import UserError
from hingelab.platforms.common import download
from hingelab.platforms.common.platform import PLAIN, Account, Platform, Upload
from hingelab.scoring.submissions import TIMESTAMP

Uploads = dict[Account, list[Upload]]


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
    withdrawn: list[str] = field(default_factory=list)  # those who were only in a mistaken download
    late: list[str] = field(default_factory=list)
    kept: list[Path] = field(default_factory=list)  # attempts that do not count
    notes: list[str] = field(default_factory=list)
    unplaced: list[tuple[str, str]] = field(default_factory=list)  # path and reason

    @property
    def students(self) -> list[str]:
        return self.new + self.resubmitted + self.unchanged


def into_course(source: Path, assignment: Assignment, timezone: str | None, replace: bool) -> Collected:
    """Collects a download, and brings the gradebook's students up to date."""
    to = Destination.of(assignment, timezone)
    result = collect(source, to, replace)
    if result.withdrawn:
        enrolment.withdraw(assignment, to.roster, result.withdrawn)
    enrolment.enrol(assignment, to.roster)
    return result


def collect(source: Path, to: Destination, replace: bool = False) -> Collected:
    """With `replace`, the download's work counts even where what is in place seems newer."""
    submitted = to.folder("student").parents[1].resolve()
    if submitted.is_relative_to(source.resolve()) or source.resolve().is_relative_to(submitted):
        raise UserError(f"{source} overlaps the course's own {submitted.name}/; name the download itself.")
    with download.opened(source) as entries:
        layout = recognise([entry for entry in entries if not entry.escapes], to.lesson)
        result = Collected(layout.platform)
        result.unplaced += [(str(entry.path), download.ESCAPES) for entry in entries if entry.escapes]
        result.unplaced += [(str(entry.path), "its name does not say whose it is") for entry in layout.strays]
        uploads: Uploads = defaultdict(list)
        for upload in layout.uploads:
            uploads[upload.account].append(upload)
        if uploads:
            _Collection(to, history.load(to.roster.course, to.lesson), result).take(uploads, replace, source)
    if layout.platform == PLAIN:
        result.notes += mixups.namesakes(account.id for account in uploads)
    if result.late and not to.zone and any(upload.time and not upload.time.tzinfo for upload in layout.uploads):
        result.notes.append(f"If {layout.platform}'s clock is not this computer's, collect again with --timezone")
    return result


@dataclass
class _Collection:
    """One run of the command."""

    to: Destination
    histories: dict[str, History]
    result: Collected

    @property
    def platform(self) -> Platform:
        return platforms.known()[self.result.platform]

    def take(self, uploads: Uploads, replace: bool, source: Path) -> None:
        roster, lesson = self.to.roster, self.to.lesson
        arriving = [mixups.lessons_in(AttemptFiles(own).contents) for own in uploads.values()]
        in_place = {student: mixups.lessons_under(self.to.folder(student)) for student in self.histories}
        was_right = mixups.mostly(lesson, in_place.values())
        if other := mixups.other_lesson(lesson, arriving):
            if was_right and not replace:
                raise UserError(f"{source} holds {other}, not {lesson}; collect it as {other}, or add --replace.")
            self.result.notes.append(f"This download holds {other}; if that is a slip, collect the one for {lesson}")
        if not replace:
            self._check_names(uploads)
        try:
            if not was_right and mixups.mostly(lesson, arriving):
                self._undo_mistaken(in_place, uploads, whole_class=source.suffix.lower() != ".ipynb")
            by_student: dict[str, list[Upload]] = defaultdict(list)
            for account, own in uploads.items():
                by_student[roster.student(account, uploads)] += own
            roster.save()
            for student, own in sorted(by_student.items()):
                self._receive(student, own, replace)
                if self.platform.name == PLAIN or (self.platform.resembles_plain_names and len(uploads) == 1):
                    self.result.notes += mixups.several_authors(student, lesson, AttemptFiles(own).contents)
        finally:
            write_record(history.file_of(roster.course, lesson), self.histories)
        self.result.withdrawn = sorted(set(self.result.withdrawn) - set(self.result.students))

    def _check_names(self, uploads: Uploads) -> None:
        """A known id under a new name is a change of name, or another person whose file looks like the platform's."""
        roster = self.to.roster
        known = {account: student for account in uploads if (student := roster.find(account))}
        renamed = {account: student for account, student in known.items() if account not in roster.accounts[student]}
        for account, student in renamed.items() if self.platform.resembles_plain_names else ():
            past, own = self.histories.get(student), uploads[account]
            if past and len(renamed) == len(known) and not past.has(attempts.describe(own, AttemptFiles(own))):
                raise UserError(
                    f"{own[0].entry.path} has the {self.platform.name} id of {student}, but another name; "
                    "add --replace if they are one person, or else rename the file after its student."
                )
            self.result.notes.append(f"{student} now has the name {account.name}")

    def _undo_mistaken(self, in_place: dict[str, set[str]], uploads: Uploads, whole_class: bool) -> None:
        """Sets aside what an earlier download of some other assignment left, however new it is."""
        arriving = {self.to.roster.find(account) for account in uploads}
        for student, lessons in in_place.items():
            same_source = whole_class and self.histories[student].current.platform == self.result.platform
            if self.to.lesson not in lessons and (student in arriving or (lessons and same_source)):
                self._shelve(student)
                del self.histories[student]
                self.to.roster.forget(student, self.to.lesson)
                self.result.withdrawn.append(student)

    def _receive(self, student: str, uploads: list[Upload], replace: bool) -> None:
        folder, result = self.to.folder(student), self.result
        existed = folder.exists()
        batches, note = self.platform.attempts(uploads)
        result.notes += [f"{student}: {note}"] if note else []
        changed = [self._file(student, batch, index == 0, replace) for index, batch in enumerate(batches)]
        (result.new if not existed else result.resubmitted if any(changed) else result.unchanged).append(student)
        past = self.histories[student]
        time = self._stamp(folder, past)
        if past.current.late or (self.to.due and time > self.to.due):
            result.late.append(student)
        if not any(".ipynb" in file.name.lower() for file in folder.iterdir()):
            other = " (see the earlier ones)" if past.earlier else ""
            result.notes.append(f"{student}: the latest attempt holds no .ipynb file{other}")

    def _file(self, student: str, uploads: list[Upload], latest: bool, replace: bool) -> bool:
        """Files one attempt, and says whether it has become the one that counts. `latest` is within the download."""
        files = AttemptFiles(uploads)
        attempt = attempts.describe(uploads, files)
        self.result.unplaced += files.refused
        past, missing = self.histories.get(student), not self.to.folder(student).exists()
        if past is None:
            self._install(student, files)
            self.histories[student] = History(attempt)
            return True
        current = past.current
        if attempt.identity == current.identity and not missing:
            if attempt.late != current.late and attempt.modified >= current.modified:  # as after an extension
                past.current = attempt
            return False
        if latest and (replace or missing or past.yields_to(attempt)):
            self._install(student, files)
            self.histories[student] = History(attempt, [*past.earlier, current], past.replaced + 1)
            return True
        if not past.has(attempt):
            self._write(files, lambda draft: draft.rename(self._shelf(student)))
            past.earlier.append(attempt)
            if latest:
                self.result.notes.append(
                    f"{student}: these files seem older than the ones in place, so do not count without --replace"
                )
        return False

    def _install(self, student: str, files: AttemptFiles) -> None:
        def swap(draft: Path) -> None:
            self._shelve(student)
            self.to.folder(student).parent.mkdir(parents=True, exist_ok=True)
            draft.rename(self.to.folder(student))

        self._write(files, swap)

    def _write(self, files: AttemptFiles, move: Callable[[Path], object]) -> None:
        """A folder appears whole or not at all."""
        with tempfile.TemporaryDirectory(prefix=".collecting-", dir=self.to.roster.course) as scratch:
            draft = Path(scratch, "attempt")
            draft.mkdir()
            for name, content in files.contents.items():
                (draft / name).write_bytes(content)
            move(draft)

    def _shelve(self, student: str) -> None:
        folder = self.to.folder(student)
        if folder.exists():
            folder.rename(self._shelf(student))
            if not any(folder.parent.iterdir()):
                folder.parent.rmdir()

    def _shelf(self, student: str) -> Path:
        """A free place for an attempt that does not count."""
        parent = history.file_of(self.to.roster.course, self.to.lesson).parent / student
        parent.mkdir(parents=True, exist_ok=True)
        shelf = next(path for n in itertools.count(1) if not (path := parent / f"earlier-{n}").exists())
        self.result.kept.append(shelf)
        return shelf

    def _stamp(self, folder: Path, past: History) -> datetime:
        """Writes timestamp.txt and gives its time. One entered by hand stays, as does one read in an earlier zone."""
        found = timestamp_in(folder)
        if found and (not past.wrote(found) or (past.current.time and not self.to.zone)):
            return found.replace(tzinfo=UTC)
        past.stamp = past.timestamp(self.to.due, self.to.zone)
        (folder / TIMESTAMP).write_text(past.stamp.strftime("%Y-%m-%d %H:%M:%S.%f UTC"), encoding="utf-8")
        return past.stamp
