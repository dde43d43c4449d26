"""Finds each student's row in a platform's sheet. An id decides; a name alone finds only a Moodle group."""

import html
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from hingelab.grading.platforms.roster import PLAIN, Account
from hingelab.grading.platforms.sheets import Sheet
from hingelab.grading.platforms.table import Row


class Unmatched(Exception):
    """Why a grade goes into no row."""


class Rows:
    def __init__(self, sheet: Sheet, accounts: Iterable[Account]) -> None:
        self.sheet = sheet
        self.by_id: dict[str, list[Row]] = defaultdict(list)
        self.by_alias: dict[str, list[Row]] = defaultdict(list)
        for id, row in sheet.ids:
            self.by_id[_plain(id)].append(row)
            for alias in {_plain(row[index]) for index in sheet.aliases} - {""}:
                self.by_alias[alias].append(row)
        # A sheet that was saved in a code page has letters that cannot be compared.
        self.ascii = any(re.search("[\udc80-\udcff]", row.text) for _, row in sheet.ids)
        names = {self._moodle_name(account.name) for account in accounts if account.platform == "Moodle"}
        columns = [self._groups(index) for index in sheet.groups]
        self.groups = max(columns, key=lambda groups: len(names & groups.keys()), default={})
        self.by_groups = bool(names & self.groups.keys())

    def of(self, student: str, accounts: list[Account]) -> list[Row]:
        own = next((account for account in accounts if account.platform == self.sheet.platform), None)
        if own is None:
            return self._from_elsewhere(student, accounts)
        if own.platform == "Moodle":
            return self._in_moodle(own)
        return _single([] if own.anonymous else self.by_id[_plain(own.id)])

    def _from_elsewhere(self, student: str, accounts: list[Account]) -> list[Row]:
        # Another system's student number is not this platform's internal id, however alike they look.
        typed = [account.id for account in accounts if account.platform == PLAIN] or [student]
        aliases = [text for account in accounts for text in (account.email, account.number, account.username)]
        found = [row for text in typed + aliases for row in self.by_alias[_plain(text)]]
        if self.sheet.platform == "Blackboard" or not found:
            usernames = aliases if self.sheet.platform == "Blackboard" else []
            found += [row for text in typed + usernames if text for row in self.by_id[_plain(text)]]
        return _single(found)

    def _in_moodle(self, account: Account) -> list[Row]:
        """A download does not say whether `Red_3` is participant 3 or group 3, so the name has to agree as well."""
        name = self._moodle_name(account.name)
        if spellings := self.groups.get(name):
            if len(spellings) > 1:
                raise Unmatched(f"the download names the groups {' and '.join(spellings)} alike")
            return next(iter(spellings.values()))
        (row,) = _single(self.by_id[_plain(account.id)])
        label = " ".join(row[index] for index in self.sheet.names)
        mine, theirs = _words(name), _words(self._moodle_name(label))
        blind = _words(self._moodle_name(row[self.sheet.identifier]))  # "Participant", in the course's language
        member = theirs and theirs <= mine  # older Moodles name each member's folder after both: `Red-Ann Sample`
        individual = not self.by_groups and (theirs & mine or not (name and theirs))
        if not (member or individual or (blind and blind <= mine)):
            raise Unmatched(f"no group is called {account.name}, and participant {account.id} is {label}")
        return [row]

    def _groups(self, column: int) -> dict[str, dict[str, list[Row]]]:
        """The members, by the name that a download gives their group and then by its name in the sheet."""
        groups: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
        for _, row in self.sheet.ids:
            if name := self._moodle_name(row[column]):
                groups[name][row[column]].append(row)
        return groups

    def _moodle_name(self, name: str) -> str:
        """The name less all that Moodle changes for a file name, where `R&D_1` becomes `Ramp;D 1`."""
        name = unicodedata.normalize("NFC", html.unescape(re.sub(r"</?[a-z][^<>]*>", "", name)))
        name = re.sub(r"""(amp|lt|gt|quot|#0?39);|[\x00-\x1f&<>"`|':\\/]""", "", name).replace("_", " ")
        return _plain(" ".join((name.encode("ascii", "ignore").decode() if self.ascii else name).split()))


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W\d]+", name))


def _single(rows: list[Row]) -> list[Row]:
    if len({row.line for row in rows}) != 1:
        raise Unmatched("no single row has this student's id")
    return rows[:1]


def _plain(id: str) -> str:
    """An id without what a spreadsheet does to numbers: `00123` and `123.0` are both `123`."""
    digits = re.fullmatch(r"0*(\d+)([.,]0+)?", id)
    return digits[1] if digits else id.casefold()
