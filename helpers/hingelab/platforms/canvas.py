"""Canvas: `quillmara_LATE_4821_99310_hw1.ipynb`, and the gradebook export."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile
from pathlib import PurePosixPath

from hingelab.errors import UserError
from hingelab.platforms.common.download import DownloadedFile, original
from hingelab.platforms.common.platform import Account, Platform, Upload, matches
from hingelab.platforms.common.sheet import Column, Sheet, columns_named, single
from hingelab.platforms.common.table import Row


class Canvas(Platform):
    name = "Canvas"
    distinctiveness = -1
    resembles_plain_names = True
    feedback_button = "Re-Upload Submissions"

    def uploads(self, entries: list[DownloadedFile], lesson: str) -> Iterator[Upload]:
        """A download holds each student's current attempt only, so their files in one folder belong together."""
        # Names are in lower case, and ids never start with 0, unlike the number in `ann_2026_04_svm_loss.ipynb`.
        name = "".join(rf"{re.escape(stem)}_\d+|" for stem in _numbered_groups(entries)) + r"[^A-Z .,]*?"
        anonymous = r"(?P<late_anon>LATE_)?anon_(?P<anon>[A-Za-z0-9]{5})"
        who = rf"(?:{anonymous}|(?P<name>{name})_(?P<late>LATE_)?(?P<id>[1-9]\d*))"
        found = list(matches(who + r"_(?:(?P<file>[1-9]\d*)_|(?=(?:text|link)\.html$))", entries))
        newest: dict[tuple[tuple[str, ...], str], int] = {}
        for entry, match, _ in sorted(found, key=lambda item: int(item[1]["file"] or 0)):
            newest[_folder_of(entry, match.string), match["anon"] or match["id"]] = int(match["file"] or 0)
        for entry, match, filename in found:
            if match["anon"]:
                account = Account(self.name, match["anon"], "anonymous", lesson=lesson)
            else:
                account = Account(self.name, match["id"], match["name"])
            late = bool(match["late"] or match["late_anon"])
            batch = newest[_folder_of(entry, match.string), account.id]
            yield Upload(entry, account, filename, None, int(match["file"] or 0), batch, late, match.string)

    def reply_to(self, upload: Upload) -> str:
        return "" if upload.account.lesson else upload.reply  # it takes none for an anonymous id

    def made(self, uploads: list[Upload], share: float) -> bool:
        """People's own file names often look like Canvas's, so it takes more than half, and no contradiction."""
        return share > 0.5 and _could_be_canvas(uploads)

    def sheet(self, header: Row, rows: list[Row]) -> Sheet | None:
        names, ids = columns_named(header, "student", "lastname", "firstname"), columns_named(header, "id")
        if not names or not ids:
            return None
        # Under the header, rows without an id give the posting policy and then the points possible.
        notes = list(takewhile(lambda row: not row[ids[0]], rows[:3]))
        notes += [row for row in rows[len(notes) :] if row[names[0]].lower() == "points possible"]  # moved by sorting
        grades = [
            Column(index, header[index], [row[index] for row in notes if row[names[0]] or re.search(r"\d", row[index])])
            for index in range(len(header.cells))
            if re.search(r"\(\d+\)$", header[index])
        ]
        aliases = columns_named(header, "sis user id", "sis login id", "integration id")
        return Sheet(self.name, [(row[ids[0]], row) for row in rows if row not in notes], names, aliases, grades)

    def row_finder(self, sheet: Sheet, accounts: Iterable[Account]) -> Callable[[Account], list[Row]]:
        return lambda account: single([] if account.lesson else sheet.with_id(account.id))  # no sheet has anonymous ids


def _folder_of(entry: DownloadedFile, part: str) -> tuple[str, ...]:
    return entry.path.parts[: entry.path.parts.index(part)]


def _numbered_groups(entries: list[DownloadedFile]) -> list[str]:
    """`team`, if there are `team_1_4821_99310_...` and `team_2_4830_99322_...`, whose first number is not the id."""
    numbers = defaultdict(set)
    for _, match, _ in matches(r"(\D+)_(\d{1,2})_[1-9]\d+_([1-9]\d+)_", entries):
        numbers[match[1]].add((match[2], match[3]))
    return [stem for stem, pairs in numbers.items() if all(len(set(side)) > 1 for side in zip(*pairs, strict=True))]


def _could_be_canvas(uploads: list[Upload]) -> bool:
    """In Canvas a user id has one owner, and a file id one file. Refuses if only a few of the names break that."""
    stems = [PurePosixPath(upload.filename).stem for upload in uploads if upload.entry.kind == ".ipynb"]
    if len({upload.account for upload in uploads}) == 1 and sum(stem == original(stem) for stem in stems) > 2:
        return False  # `lab_4_1001_ann.ipynb`, `lab_4_1002_bob.ipynb` and so on are a class, not user 4
    people = defaultdict(set)
    claims: dict[object, dict[object, list[Upload]]] = defaultdict(lambda: defaultdict(list))
    for upload in uploads:
        people[_folder_of(upload.entry, upload.reply)].add(upload.account.id)
    for upload in uploads:
        folder = _folder_of(upload.entry, upload.reply)
        own_folder = folder if len(people[folder]) == 1 else ()  # as in `ann/hw_4_1_x.ipynb`
        claims["user", upload.account.id][upload.account.name, own_folder].append(upload)
        if upload.serial and upload.reply == upload.entry.path.name:
            claims["file", upload.serial][upload.filename, upload.entry.size].append(upload)
    disputes = [list(rivals.values()) for rivals in claims.values() if len(rivals) > 1]
    disputed = {upload.entry for rivals in disputes for rival in rivals for upload in rival}
    if disputed and 2 * len(disputed) < len(uploads):
        first, second = (rival[0].entry.path for rival in disputes[0][:2])
        raise UserError(f"{first} and {second} have the same Canvas id; move one out, and collect it by itself.")
    return not disputed
