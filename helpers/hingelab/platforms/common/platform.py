"""What hingelab needs to know of a learning platform."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime

import msgspec

from hingelab.platforms.common.download import DownloadedFile
from hingelab.platforms.common.sheet import Sheet, single
from hingelab.platforms.common.table import Row

PLAIN = "plain folder"
WORK = (".ipynb", ".zip")


class Account(msgspec.Struct, frozen=True, omit_defaults=True):
    platform: str
    id: str
    name: str = ""
    email: str = ""
    number: str = ""  # the institution's student number
    lesson: str = ""  # set where the platform's id holds for one assignment only

    @property
    def key(self) -> tuple[str, str, str]:
        return self.platform, self.lesson, self.id


@dataclass(frozen=True)
class Upload:
    """One file, and what the platform says of it."""

    entry: DownloadedFile
    account: Account
    filename: str  # as the student named it
    time: datetime | None = None  # of the attempt; without a zone, it is the time on the wall
    serial: int = 0  # grows with each upload
    batch: int = 0  # orders a student's attempts where no time does
    late: bool = False
    reply: str = ""  # the path under which the platform takes feedback back


class Platform:
    """A subclass sets `name` and writes `uploads`. The rest has defaults that suit most platforms."""

    name: str
    distinctiveness = 0  # of its file names. If two platforms fit a download equally well, the higher wins
    index_file = ""  # a file in its download that is nobody's work
    ids_are_usernames = False  # people chose them, and so may use them elsewhere too
    resembles_plain_names = False  # then a known id under another name may be another person

    decimal_commas = True  # whether its sheet may have them
    skips_grades_above_maximum = False
    upload_advice = ""  # printed with a filled sheet
    feedback_button = ""  # where it takes a zip of feedback, if anywhere

    def uploads(self, entries: list[DownloadedFile], lesson: str) -> Iterator[Upload]:
        """The files of a download whose names have this platform's form, each with its owner."""
        raise NotImplementedError

    def made(self, uploads: list[Upload], share: float) -> bool:
        """Whether a download is this platform's, given that `uploads` hold this share of its notebooks."""
        return share >= 0.5

    def attempts(self, uploads: list[Upload]) -> tuple[list[list[Upload]], str]:
        """One student's files by attempt, latest first, and anything that the instructor should know about that."""
        attempts: dict[tuple[int, datetime | None], list[Upload]] = {}
        for upload in uploads:
            attempts.setdefault((upload.batch, upload.time), []).append(upload)
        return [attempts[key] for key in sorted(attempts, reverse=True)], ""

    def reply_to(self, upload: Upload) -> str:
        """The path in a zip of feedback under which this platform returns a file to the upload's owner."""
        return upload.reply

    def sheet(self, header: Row, rows: list[Row]) -> Sheet | None:
        """The students and grade columns, if these rows are this platform's sheet of grades."""
        return None

    def row_finder(self, sheet: Sheet, accounts: Iterable[Account]) -> Callable[[Account], list[Row]]:
        """A function that gives the rows for one of `accounts`, which are this platform's own, or raises Unmatched."""
        return lambda account: single(sheet.with_id(account.id))


def matches(pattern: str, entries: list[DownloadedFile]) -> Iterator[tuple[DownloadedFile, re.Match[str], str]]:
    """Each entry with a folder or file name that starts with `pattern`, the match, and the file's own name."""
    for entry in entries:
        for depth, part in enumerate(entry.path.parts, start=1):
            if match := re.match(pattern, part):
                yield entry, match, part[match.end() :] if depth == len(entry.path.parts) else entry.path.name
                break
