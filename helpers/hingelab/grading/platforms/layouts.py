"""Tells which platform made a download, and whose each file is."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath

import dateutil.parser
import msgspec
import yaml

from hingelab.errors import UserError
from hingelab.grading.platforms.download import Entry, Unreadable
from hingelab.grading.platforms.mixups import original
from hingelab.grading.platforms.roster import PLAIN, Account

WORK = (".ipynb", ".zip")


@dataclass(frozen=True)
class Upload:
    """One file, and what the platform says of it."""

    entry: Entry
    account: Account
    filename: str  # as the student named it
    time: datetime | None = None  # of the attempt; without a zone, it is the time on the wall
    serial: int = 0  # grows with each upload
    batch: int = 0  # orders a student's attempts where no time does
    late: bool = False
    reply: str = ""  # the path under which the platform takes feedback back


@dataclass(frozen=True)
class Layout:
    platform: str
    uploads: list[Upload]
    strays: list[Entry]


Reader = Callable[[list[Entry], str], Iterator[Upload]]


def recognise(entries: list[Entry], lesson: str) -> Layout:
    """The platform whose names fit at least half of the notebooks, or else a plain folder."""
    work = {entry for entry in entries if entry.kind in WORK} or set(entries)
    readings = {platform: list(read(entries, lesson)) for platform, read in _READERS.items()}
    fits = {platform: len(work & {upload.entry for upload in uploads}) for platform, uploads in readings.items()}
    platform = max(fits, key=fits.__getitem__)
    # People's own file names often look like Canvas's, so it takes more than half of them, and no contradiction.
    enough = 2 * fits[platform] > len(work) if platform == "Canvas" else 2 * fits[platform] >= max(len(work), 1)
    if not enough or (platform == "Canvas" and not _could_be_canvas(readings[platform])):
        platform, readings[PLAIN] = PLAIN, list(_plain(entries, lesson))
    placed = {upload.entry for upload in readings[platform]}
    strays = [entry for entry in entries if entry not in placed and entry.path.name != _INDEXES.get(platform)]
    return Layout(platform, readings[platform], strays)


def _matches(pattern: str, entries: list[Entry]) -> Iterator[tuple[Entry, re.Match[str], str]]:
    """Each entry with a folder or file name that starts with `pattern`, the match, and the file's own name."""
    for entry in entries:
        for depth, part in enumerate(entry.path.parts, start=1):
            if match := re.match(pattern, part):
                yield entry, match, part[match.end() :] if depth == len(entry.path.parts) else entry.path.name
                break


def _canvas(entries: list[Entry], lesson: str) -> Iterator[Upload]:
    """A download holds each student's current attempt only, so their files in one folder belong together."""
    # Canvas writes names in lower case, and ids never start with 0, unlike the number in `ann_2026_04_svm_loss.ipynb`.
    name = "".join(rf"{re.escape(stem)}_\d+|" for stem in _numbered_groups(entries)) + r"[^A-Z .,]*?"
    who = rf"(?:(?P<late_anon>LATE_)?anon_(?P<anon>[A-Za-z0-9]{{5}})|(?P<name>{name})_(?P<late>LATE_)?(?P<id>[1-9]\d*))"
    found = list(_matches(who + r"_(?:(?P<file>[1-9]\d*)_|(?=(?:text|link)\.html$))", entries))
    newest: dict[tuple[tuple[str, ...], str], int] = {}
    for entry, match, _ in sorted(found, key=lambda item: int(item[1]["file"] or 0)):
        newest[_folder_of(entry, match.string), match["anon"] or match["id"]] = int(match["file"] or 0)
    for entry, match, filename in found:
        if match["anon"]:
            account = Account("Canvas", match["anon"], "anonymous", lesson=lesson)
        else:
            account = Account("Canvas", match["id"], match["name"])
        late = bool(match["late"] or match["late_anon"])
        batch = newest[_folder_of(entry, match.string), account.id]
        yield Upload(entry, account, filename, None, int(match["file"] or 0), batch, late, match.string)


def _folder_of(entry: Entry, part: str) -> tuple[str, ...]:
    return entry.path.parts[: entry.path.parts.index(part)]


def _numbered_groups(entries: list[Entry]) -> list[str]:
    """`team`, if there are `team_1_4821_99310_...` and `team_2_4830_99322_...`, whose first number is not the id."""
    numbers = defaultdict(set)
    for _, match, _ in _matches(r"(\D+)_(\d{1,2})_[1-9]\d+_([1-9]\d+)_", entries):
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


def _moodle(entries: list[Entry], lesson: str) -> Iterator[Upload]:
    """The number is a participant's or a group's. The group of those who are in no group has none."""
    for entry, match, filename in _matches(r"(.*?)(?:_(\d+))?_+assignsubmission_[a-z]+_?", entries):
        name, id = match[1], match[2]
        # Moodle's upload skips a file whose name starts with one of these, and reads only the number.
        reply = f"{name.lstrip('.~ ')}_{id}_assignsubmission_file_feedback.html" if id else ""
        yield Upload(entry, Account("Moodle", id or "0", name, lesson=lesson), filename, reply=reply)


def _brightspace(entries: list[Entry], lesson: str) -> Iterator[Upload]:
    """`31007-52004 - Ann Sample - Mar 4, 2026 915 PM - hw.ipynb`, or with a student number and underscores."""
    inside = r"[^-_]|(?<=\d)-(?=\d\d)|(?<=\s\d)_(?=\d\d)|(?<=\s\d\d)_(?=\d\d)"  # `2026-03-04` and `9_15`
    date = rf"[^-_]*?(?<!\d)20\d\d(?=\D[^_]*?\d)(?:{inside})*"
    for entry, match, filename in _matches(rf"((\d+)-\d+ - (.+?)(?: ?- |_)({date}))(?: - |_|$)", entries):
        person = re.fullmatch(r"(?:([A-Za-z]*\d{4,})(?: - |_))?(.*)", match[3])
        assert person
        account = Account("Brightspace", match[2], person[2].replace("_", " "), number=person[1] or "")
        yield Upload(entry, account, filename, _brightspace_time(match[4]), reply=f"{match[1]}/feedback.html")


def _brightspace_time(text: str) -> datetime | None:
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


def _blackboard(entries: list[Entry], lesson: str) -> Iterator[Upload]:
    # The word before the date is "attempt" in the instructor's language.
    found = list(_matches(r"(.+?_.+?)_[^\W\d_]+_(\d{4}(?:-\d\d){5})(?:_|(?=\.txt$))", entries))
    people = dict(_receipts(found))
    # Both the assignment's title and the username may hold underscores.
    titles = {prefix.removesuffix(account.id) for prefix, account in people.items()}
    shared = os.path.commonprefix([match[1] for _, match, _ in found]).rpartition("_")[0] + "_"
    for entry, match, filename in found:
        title = next((title for title in titles if match[1].startswith(title)), shared)
        account = people.get(match[1]) or Account("Blackboard", match[1].removeprefix(title))
        try:
            time = datetime.strptime(match[2], "%Y-%m-%d-%H-%M-%S")
        except ValueError:
            continue
        yield Upload(entry, account, "blackboard.txt" if filename == ".txt" else filename, time)


def _receipts(found: list[tuple[Entry, re.Match[str], str]]) -> Iterator[tuple[str, Account]]:
    """Reads `Name: Mara Quill (mquill)` from the text file that Blackboard adds to each attempt."""
    for entry, match, filename in found:
        try:
            text = entry.read()[:500].decode("utf-8", "replace") if filename == ".txt" else ""
        except Unreadable:
            continue  # it is listed when its turn comes to be copied
        line = re.match(r"[^:\n]+:\s*(.*) \((.+)\)\s*$", text, re.MULTILINE)
        if line and match[1].endswith(f"_{line[2]}"):
            yield match[1], Account("Blackboard", line[2], line[1])


class _Submitter(msgspec.Struct, rename=":{}".format):
    name: str = ""
    sid: str = ""
    email: str = ""


class _Submission(msgspec.Struct, rename=":{}".format):
    submitters: list[_Submitter] = []
    created_at: str = ""


def _gradescope(entries: list[Entry], lesson: str) -> Iterator[Upload]:
    indexes = [entry for entry in entries if entry.path.name == _INDEXES["Gradescope"]]
    found = list(_matches(r"submission_\d+$", entries))
    if not found or not indexes:
        return
    listed = _gradescope_index(min(indexes, key=lambda entry: len(entry.path.parts)))
    for entry, match, filename in found:
        people, time = listed.get(match[0], ([], None))
        for place, person in enumerate(people):
            id = person.email.lower() or person.sid or match[0] + f"-{place}" * bool(place)
            account = Account("Gradescope", id, person.name, person.email, person.sid)
            serial = int(match[0].removeprefix("submission_"))
            yield Upload(entry, account, filename, time, serial, batch=serial)


def _gradescope_index(entry: Entry) -> dict[str, tuple[list[_Submitter], datetime | None]]:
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


def _plain(entries: list[Entry], lesson: str) -> Iterator[Upload]:
    """`alice.ipynb`, `alice_<lesson>.ipynb`, `alice.zip` or `alice/...`, perhaps inside one wrapping folder."""
    work = [entry.path for entry in entries if entry.kind in (*WORK, ".pdf")]
    if not work:
        return
    depth = _wrapping(work, lesson)
    wrapper = work[0].parts[:depth]
    owners = {entry: _owner(entry.path, depth, lesson) for entry in entries if entry.path.parts[:depth] == wrapper}
    # A loose `notes.txt` is nobody's, but `bob.pdf` is an attempt at handing in.
    for entry, owner in owners.items():
        if owner and (len(entry.path.parts) > depth + 1 or entry.kind in (*WORK, ".pdf")):
            yield Upload(entry, Account(PLAIN, owner), entry.path.name)


def _wrapping(paths: list[PurePosixPath], lesson: str) -> int:
    """How many leading folders hold the whole class, and are not one student's."""
    shared = len(os.path.commonprefix([path.parent.parts for path in paths]))
    if len({_owner(path, shared, lesson) for path in paths} - {""}) > 1:
        return shared
    return next((depth for depth in reversed(range(shared)) if _owner(paths[0], depth, lesson)), 0)


def _owner(path: PurePosixPath, depth: int, lesson: str) -> str:
    name = path.parts[depth] if len(path.parts) > depth + 1 else path.stem
    if re.fullmatch(re.escape(lesson) + r"[ _-]*(\(\d+\)|\d|copy ?\d*)?", name, re.IGNORECASE):
        return ""
    return re.sub(re.escape(lesson), "", name, flags=re.IGNORECASE).strip(" _-")


# Of equally good fits the first wins: a student's own file name may look like a later platform's.
_READERS: dict[str, Reader] = {
    "Gradescope": _gradescope,
    "Moodle": _moodle,
    "Brightspace": _brightspace,
    "Blackboard": _blackboard,
    "Canvas": _canvas,
}
_INDEXES = {"Gradescope": "submission_metadata.yml", "Brightspace": "index.html"}
