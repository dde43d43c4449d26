"""The record of what each student handed in for a lesson: which attempt counts, and what is known of its time."""

from datetime import UTC, datetime, timedelta, tzinfo
from pathlib import Path

import msgspec

from hingelab.course import roster
from hingelab.platforms.common.platform import PLAIN

LEAST_LATENESS = timedelta(seconds=1)  # all that a platform's bare "late" proves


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
        if self.platform == other.platform and self.serial and other.serial and self.serial != other.serial:
            return self.serial > other.serial
        mine, theirs = self.time or self.modified, other.time or other.modified
        return None if mine == theirs else mine.timestamp() > theirs.timestamp()


class History(msgspec.Struct):
    """All that one student has handed in for one lesson."""

    current: Attempt
    earlier: list[Attempt] = []
    replaced: int = 0  # how often a newer attempt took over
    stamp: datetime | None = None  # what `collect` last wrote into timestamp.txt

    def has(self, attempt: Attempt) -> bool:
        return any(attempt.identity == known.identity for known in [self.current, *self.earlier])

    def yields_to(self, attempt: Attempt) -> bool:
        """Whether `attempt` should count in place of the current one."""
        same_platform = attempt.platform == self.current.platform
        if self.has(attempt):  # only where nothing but dates tell can a later download bring back an earlier file
            return same_platform and not attempt.serial and bool(attempt.follows(self.current))
        if same_platform:
            return attempt.follows(self.current) is not False
        if attempt.platform == PLAIN:  # a file that the instructor adds by hand corrects the platform's
            return True
        rivals = [self.current, *(known for known in self.earlier if known.platform == attempt.platform)]
        return all(attempt.follows(rival) for rival in rivals)

    def timestamp(self, due: datetime | None, zone: tzinfo | None) -> datetime:
        """The time for timestamp.txt, in UTC like `due`: the platform's, or else a stand-in."""
        attempt = self.current
        if attempt.time:
            return attempt.time.replace(tzinfo=attempt.time.tzinfo or zone).astimezone(UTC)
        time = attempt.modified
        if due:  # so that Formgrader shows it on the right side of the due date
            time = due + LEAST_LATENESS if attempt.late else min(time, due - LEAST_LATENESS)
        return time + timedelta(microseconds=self.replaced)  # nbgrader notices a resubmission by its later time

    def wrote(self, timestamp: datetime | None) -> bool:
        """False once a person, or nbgrader's exchange, has put another time in timestamp.txt."""
        if timestamp is None:
            return True
        if self.stamp:
            return self.stamp == timestamp.replace(tzinfo=UTC)
        # Version 0.1.0 kept no note of it. Its placeholder was the file's date, or a second from the due date then set.
        time = timestamp.replace(tzinfo=UTC) - timedelta(microseconds=self.replaced)
        return bool(self.current.time) or time == self.current.modified or time.second in (58, 59, 1)


def file_of(course: Path, lesson: str) -> Path:
    return course / roster.FOLDER / lesson / "receipts.json"


def load(course: Path, lesson: str) -> dict[str, History]:
    return roster.read_record(file_of(course, lesson), dict[str, History])
