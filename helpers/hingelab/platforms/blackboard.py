"""Blackboard: `HW 1_mquill_attempt_2026-03-04-21-15-09_hw1.ipynb`, and the Grade Center download."""

import os
import re
from collections.abc import Iterator
from datetime import datetime

from hingelab.platforms.common.download import DownloadedFile, Unreadable
from hingelab.platforms.common.platform import Account, Platform, Upload, matches
from hingelab.platforms.common.sheet import Column, Sheet, columns_named
from hingelab.platforms.common.table import Row, number


class Blackboard(Platform):
    name = "Blackboard"
    distinctiveness = 1
    ids_are_usernames = True

    def uploads(self, entries: list[DownloadedFile], lesson: str) -> Iterator[Upload]:
        # The word before the date is "attempt" in the instructor's language.
        found = list(matches(r"(.+?_.+?)_[^\W\d_]+_(\d{4}(?:-\d\d){5})(?:_|(?=\.txt$))", entries))
        people = dict(_named_in_text_files(found))
        # Both the assignment's title and the username may hold underscores.
        titles = {prefix.removesuffix(account.id) for prefix, account in people.items()}
        shared = os.path.commonprefix([match[1] for _, match, _ in found]).rpartition("_")[0] + "_"
        for entry, match, filename in found:
            title = next((title for title in titles if match[1].startswith(title)), shared)
            account = people.get(match[1]) or Account(self.name, match[1].removeprefix(title))
            try:
                time = datetime.strptime(match[2], "%Y-%m-%d-%H-%M-%S")
            except ValueError:
                continue
            yield Upload(entry, account, "blackboard.txt" if filename == ".txt" else filename, time)

    def sheet(self, header: Row, rows: list[Row]) -> Sheet | None:
        grades = []
        for index in range(len(header.cells)):
            if match := re.fullmatch(r".*\[[^\[\]]*:(\D*)([\d.,]*)[^\[\]]*\]\s*\|\s*\d+|.*\|\s*\d+", header[index]):
                computed = bool(match[1] and match[1].strip())  # a total is worth "up to" its points
                maxima = [] if match[2] is None else [match[2]]
                if maxima and number(match[2]) != 100 and re.search(r"\sPercentage\]", header[index]):
                    maxima.append("100%")  # the column may read what is uploaded as either
                grades.append(Column(index, header[index], maxima, certain=not computed))
        usernames = columns_named(header, "username")
        if not grades or not usernames and grades[0].index < 4:
            return None
        # In other languages, the columns still run: last name, first name, username, student id.
        username = usernames[0] if usernames else 2
        names = columns_named(header, "last name", "first name") if usernames else [0, 1]
        aliases = columns_named(header, "student id") if usernames else [3]
        return Sheet(self.name, [(row[username], row) for row in rows], names, aliases, grades)


def _named_in_text_files(found: list[tuple[DownloadedFile, re.Match[str], str]]) -> Iterator[tuple[str, Account]]:
    """Reads `Name: Mara Quill (mquill)` from the text file that Blackboard adds to each attempt."""
    for entry, match, filename in found:
        try:
            text = entry.read()[:500].decode("utf-8", "replace") if filename == ".txt" else ""
        except Unreadable:
            continue  # it is listed when its turn comes to be copied
        line = re.match(r"[^:\n]+:\s*(.*) \((.+)\)\s*$", text, re.MULTILINE)
        if line and match[1].endswith(f"_{line[2]}"):
            yield match[1], Account(Blackboard.name, line[2], line[1])
