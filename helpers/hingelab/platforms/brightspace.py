"""Brightspace: `31007-52004 - Mara Quill - Mar 4, 2026 915 PM/hw1.ipynb`."""

import re
from collections.abc import Iterator
from datetime import datetime

import dateutil.parser

from hingelab.platforms.common.download import DownloadedFile
from hingelab.platforms.common.platform import Account, Platform, Upload, matches


class Brightspace(Platform):
    name = "Brightspace"
    distinctiveness = 2
    index_file = "index.html"
    feedback_button = "Add Feedback Files"

    def uploads(self, entries: list[DownloadedFile], lesson: str) -> Iterator[Upload]:
        """`31007-52004 - Ann Sample - Mar 4, 2026 915 PM - hw.ipynb`, or with a student number and underscores."""
        inside = r"[^-_]|(?<=\d)-(?=\d\d)|(?<=\s\d)_(?=\d\d)|(?<=\s\d\d)_(?=\d\d)"  # `2026-03-04` and `9_15`
        date = rf"[^-_]*?(?<!\d)20\d\d(?=\D[^_]*?\d)(?:{inside})*"
        for entry, match, filename in matches(rf"((\d+)-\d+ - (.+?)(?: ?- |_)({date}))(?: - |_|$)", entries):
            person = re.fullmatch(r"(?:([A-Za-z]*\d{4,})(?: - |_))?(.*)", match[3])
            assert person
            account = Account(self.name, match[2], person[2].replace("_", " "), number=person[1] or "")
            yield Upload(entry, account, filename, _time(match[4]), reply=f"{match[1]}/feedback.html")

    def attempts(self, uploads: list[Upload]) -> tuple[list[list[Upload]], str]:
        if all(upload.time for upload in uploads):
            return super().attempts(uploads)
        several = len({upload.reply for upload in uploads}) > 1
        return [uploads], "the dates are not in English, so all attempts are taken as one" if several else ""


def _time(text: str) -> datetime | None:
    """Reads `Mar 4, 2026 915 PM`, where a colon could not be part of a file name."""
    clock = r"(\d{1,2})[_.:]?(\d\d)\s*([AP]\.?M\.?)?(?:\s*\((\d{1,2})\))?"
    match = re.fullmatch(rf"(.*[a-z].*20\d\d|20\d\d-\d\d-\d\d),?\s+{clock}", text, re.IGNORECASE)
    if not match:
        return None
    day, hour, minute, half, repeat = match.groups("")
    try:  # a second upload within the minute is marked `(1)`
        return dateutil.parser.parse(f"{day} {hour}:{minute}:{repeat or 0} {half}")
    except ValueError:
        return None
