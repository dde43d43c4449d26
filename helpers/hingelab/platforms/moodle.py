"""Moodle: `Mara Quill_7301_assignsubmission_file/hw1.ipynb`, and the grading worksheet."""

import html
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from hingelab.platforms.common.download import DownloadedFile
from hingelab.platforms.common.platform import Account, Platform, Upload, matches
from hingelab.platforms.common.sheet import Column, Sheet, Unmatched, columns_named, one_number, plain_id, single
from hingelab.platforms.common.table import Row, number


class Moodle(Platform):
    name = "Moodle"
    distinctiveness = 3
    decimal_commas = False  # it reads a point in every language, but a comma only in some
    skips_grades_above_maximum = True
    upload_advice = (
        "Upload the worksheet first, and any feedback after it: Moodle skips each row whose grade or feedback has "
        "changed since the worksheet was downloaded. For a later correction, download a new worksheet."
    )
    feedback_button = "Upload multiple feedback files in a zip"

    def uploads(self, entries: list[DownloadedFile], lesson: str) -> Iterator[Upload]:
        """The number is a participant's or a group's. The group of those who are in no group has none."""
        for entry, match, filename in matches(r"(.*?)(?:_(\d+))?_+assignsubmission_[a-z]+_?", entries):
            name, id = match[1], match[2]
            # Moodle's upload skips a file whose name starts with one of these, and reads only the number.
            reply = f"{name.lstrip('.~ ')}_{id}_assignsubmission_file_feedback.html" if id else ""
            yield Upload(entry, Account(self.name, id or "0", name, lesson=lesson), filename, reply=reply)

    def sheet(self, header: Row, rows: list[Row]) -> Sheet | None:
        """Headers and the word "Participant" are translated, so the columns are also told by what they hold."""
        identifier = next(iter(columns_named(header, "identifier")), 0)
        ids = [(match[1], row) for row in rows if (match := re.fullmatch(r"\D+(\d+)", row[identifier]))]
        if not ids or re.search(r"\d", header[identifier]):
            return None
        columns = range(len(header.cells))
        values = [sorted({row[index] for _, row in ids}) for index in columns]
        before_maximum = [
            index
            for index in columns[2:-1]
            if one_number(values[index + 1])
            and all(cell in ("", "-") or number(cell) is not None for cell in values[index])
        ]
        named = columns_named(header, "grade") if columns_named(header, "identifier") else []
        if not named and not (before_maximum and 2 * len(ids) > len(rows) and len(columns) >= 6):
            return None
        grade = named[0] if named else before_maximum[-1]
        stating = columns_named(header, "maximum grade", "scale") if named else [grade + 1]
        maxima = [cell for index in stating for cell in values[index]]
        names = columns_named(header, "full name") or [index for index in [identifier + 1] if index != grade]
        aliases = [index for index in columns[:grade] if index not in (identifier, *names)]
        groups = columns_named(header, "group") if named else aliases
        return Sheet(self.name, ids, names, aliases, [Column(grade, header[grade], maxima)], identifier, groups)

    def row_finder(self, sheet: Sheet, accounts: Iterable[Account]) -> Callable[[Account], list[Row]]:
        return _Rows(sheet, accounts).of


class _Rows:
    """Finds the row of a participant, or those of a group."""

    def __init__(self, sheet: Sheet, accounts: Iterable[Account]) -> None:
        self.sheet = sheet
        # A sheet that was saved in a code page has letters that cannot be compared.
        self.ascii = any(re.search("[\udc80-\udcff]", row.text) for _, row in sheet.ids)
        names = {self._file_name(account.name) for account in accounts}
        columns = [self._groups(index) for index in sheet.groups]
        self.groups = max(columns, key=lambda groups: len(names & groups.keys()), default={})
        self.by_groups = bool(names & self.groups.keys())

    def of(self, account: Account) -> list[Row]:
        """A download does not say whether `Red_3` is participant 3 or group 3, so the name has to agree as well."""
        name = self._file_name(account.name)
        if spellings := self.groups.get(name):
            if len(spellings) > 1:
                raise Unmatched(f"the download names the groups {' and '.join(spellings)} alike")
            return next(iter(spellings.values()))
        (row,) = single(self.sheet.with_id(account.id))
        label = " ".join(row[index] for index in self.sheet.names)
        mine, theirs = _words(name), _words(self._file_name(label))
        blind = _words(self._file_name(row[self.sheet.identifier]))  # "Participant", in the course's language
        member = theirs and theirs <= mine  # older Moodles name each member's folder after both: `Red-Ann Sample`
        individual = not self.by_groups and (theirs & mine or not (name and theirs))
        if not (member or individual or (blind and blind <= mine)):
            raise Unmatched(f"no group is called {account.name}, and participant {account.id} is {label}")
        return [row]

    def _groups(self, column: int) -> dict[str, dict[str, list[Row]]]:
        """The members, by the name that a download gives their group and then by its name in the sheet."""
        groups: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
        for _, row in self.sheet.ids:
            if name := self._file_name(row[column]):
                groups[name][row[column]].append(row)
        return groups

    def _file_name(self, name: str) -> str:
        """The name less all that Moodle changes for a file name, where `R&D_1` becomes `Ramp;D 1`."""
        name = unicodedata.normalize("NFC", html.unescape(re.sub(r"</?[a-z][^<>]*>", "", name)))
        name = re.sub(r"""(amp|lt|gt|quot|#0?39);|[\x00-\x1f&<>"`|':\\/]""", "", name).replace("_", " ")
        return plain_id(" ".join((name.encode("ascii", "ignore").decode() if self.ascii else name).split()))


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W\d]+", name))
