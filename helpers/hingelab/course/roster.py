"""Who is who: the course's student ids, and the platform accounts behind them."""

import itertools
import re
import unicodedata
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

import msgspec

from hingelab import platforms
from hingelab.errors import UserError
from hingelab.platforms.common.platform import PLAIN, Account
from hingelab.safe_writing import write_whole

FOLDER = "collected"
WINDOWS_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


class Roster:
    def __init__(self, course: Path, accounts: dict[str, list[Account]]) -> None:
        self.course = course
        self.accounts = accounts
        self._students = {account.key: student for student, known in accounts.items() for account in known}
        self._taken = {student.casefold() for student in accounts}

    @classmethod
    def load(cls, course: Path) -> "Roster":
        return cls(course, read_record(course / FOLDER / "students.json", dict[str, list[Account]]))

    def save(self) -> None:
        write_record(self.course / FOLDER / "students.json", self.accounts)

    def include(self, students: Iterable[str]) -> None:
        """Makes room for students whom the course knows by another route."""
        for student in students:
            self.accounts.setdefault(student, [])
            self._taken.add(student.casefold())

    def find(self, account: Account) -> str | None:
        return self._students.get(account.key)

    def student(self, account: Account, download: Collection[Account] | None = None) -> str:
        """The account's student id, which is new unless the course already knows the person.

        A file named after a student's id is theirs, unless the same `download` also holds work under their own name.
        """
        student = self.find(account)
        namesakes = self.accounts.get(account.id, []) if account.platform == PLAIN else []
        if student is None and download and namesakes and not any(known in download for known in namesakes):
            student = self._students[account.key] = account.id
        if student is None:
            student = self._students[account.key] = self._known_as(account) or self._new_id(account)
            self.include([student])
        by_key = {known.key: known for known in [*self.accounts[student], account]}  # with the newest name
        self.accounts[student] = list(by_key.values())
        return student

    def forget(self, student: str, lesson: str) -> None:
        """Frees an id that stood for nothing but one of the lesson's submissions."""
        if {account.lesson for account in self.accounts.get(student, [])} == {lesson}:
            for account in self.accounts.pop(student):
                del self._students[account.key]
            self._taken.discard(student.casefold())

    def name(self, student: str) -> str:
        accounts = self.accounts.get(student, [])
        return next(filter(None, [*(one.name for one in accounts), *(username(one) for one in accounts)]), "")

    def elsewhere(self, lesson: str) -> set[str]:
        """Ids that belong to another assignment, and so are not missing from this one."""
        return {
            student
            for student, known in self.accounts.items()
            if any(account.lesson not in ("", lesson) for account in known)
        }

    def _known_as(self, account: Account) -> str:
        """The student who came by another route under this account's exact username, or its name and id."""
        student = username(account) or _id_for(account)
        if student not in self.accounts or account.email:
            return ""
        routes = {known.platform for known in self.accounts[student]}
        same_person = account.platform not in routes if username(account) else routes <= {PLAIN}
        return student if same_person else ""

    def _new_id(self, account: Account) -> str:
        base = _id_for(account)
        # Windows and macOS take `Ann` and `ann` for one folder.
        choices = itertools.chain([base], (f"{base}-{n}" for n in itertools.count(2)))
        return next(choice for choice in choices if choice.casefold() not in self._taken)


def username(account: Account) -> str:
    """The account's id, if it is one that the person may also use elsewhere."""
    return account.id if platforms.known()[account.platform].ids_are_usernames else ""


def _id_for(account: Account) -> str:
    if username(account) or account.email:
        return _safe(username(account) or account.email.partition("@")[0])
    return f"{_safe(account.name).lower()}-{_safe(account.id)}"


def _safe(text: str) -> str:
    """Fit for a folder name, a URL and nbgrader's glob patterns."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    safe = re.sub(r"[^\w.]+", "-", unicodedata.normalize("NFC", letters))[:40].strip(".-") or "student"
    return f"student-{safe}" if WINDOWS_DEVICES.match(safe) else safe


def read_record(path: Path, kind: Any) -> Any:
    """A JSON object of the given type, empty if the file does not exist yet."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind) if path.exists() else {}
    except msgspec.DecodeError as error:
        raise UserError(f"{path} is damaged ({error}); restore it, or move it away and collect again.") from None


def write_record(path: Path, record: Any) -> None:
    write_whole(path, msgspec.json.format(msgspec.json.encode(record)))
