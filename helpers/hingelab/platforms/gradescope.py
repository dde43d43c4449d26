"""Gradescope's export of submissions: `submission_9001/hw1.ipynb`, with a list of who handed in each."""

import re
from collections.abc import Iterator
from datetime import datetime

import dateutil.parser
import msgspec
import yaml

from hingelab.errors import UserError
from hingelab.platforms.common.download import DownloadedFile, Unreadable
from hingelab.platforms.common.platform import Account, Platform, Upload, matches


class Gradescope(Platform):
    name = "Gradescope"
    distinctiveness = 4
    index_file = "submission_metadata.yml"

    def uploads(self, entries: list[DownloadedFile], lesson: str) -> Iterator[Upload]:
        indexes = [entry for entry in entries if entry.path.name == self.index_file]
        found = list(matches(r"submission_\d+$", entries))
        if not found or not indexes:
            return
        listed = _read_index(min(indexes, key=lambda entry: len(entry.path.parts)))
        for entry, match, filename in found:
            people, time = listed.get(match[0], ([], None))
            for place, person in enumerate(people):
                id = person.email.lower() or person.sid or match[0] + f"-{place}" * bool(place)
                account = Account(self.name, id, person.name, person.email, person.sid)
                serial = int(match[0].removeprefix("submission_"))
                yield Upload(entry, account, filename, time, serial, batch=serial)


class _Submitter(msgspec.Struct, rename=":{}".format):
    name: str = ""
    sid: str = ""
    email: str = ""


class _Submission(msgspec.Struct, rename=":{}".format):
    submitters: list[_Submitter] = []
    created_at: str = ""


def _read_index(entry: DownloadedFile) -> dict[str, tuple[list[_Submitter], datetime | None]]:
    try:
        # Real exports have document markers between submissions. The base loader keeps `00123` as it is written.
        text = re.sub(r"(?m)^(\.\.\.|---)[ \r]*$", "", entry.read().decode("utf-8-sig", "replace"))
        listed = msgspec.convert(yaml.load(text, yaml.BaseLoader), dict[str, _Submission])
        return {
            folder: (one.submitters, dateutil.parser.parse(one.created_at) if one.created_at else None)
            for folder, one in listed.items()
        }
    except (Unreadable, yaml.YAMLError, msgspec.ValidationError, ValueError) as error:
        cause = " ".join(str(error).split())
        raise UserError(f"{entry.path} cannot be read ({cause}); export the submissions again.") from None
