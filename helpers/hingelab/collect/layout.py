"""Tells which platform made a download, and whose each file is."""

from dataclasses import dataclass

from hingelab import platforms
from hingelab.platforms.common.download import DownloadedFile
from hingelab.platforms.common.platform import PLAIN, WORK, Upload


@dataclass(frozen=True)
class Layout:
    platform: str
    uploads: list[Upload]
    strays: list[DownloadedFile]


def recognise(entries: list[DownloadedFile], lesson: str) -> Layout:
    """The platform whose names fit most of the notebooks, if they fit enough of them, or else a plain folder."""
    work = {entry for entry in entries if entry.kind in WORK} or set(entries)
    known = platforms.known()
    uploads = {name: list(platform.uploads(entries, lesson)) for name, platform in known.items()}
    fitting = {name: len(work & {upload.entry for upload in uploads[name]}) for name in known if name != PLAIN}
    name = max(fitting, key=lambda name: fitting[name])
    if not known[name].made(uploads[name], fitting[name] / max(len(work), 1)):
        name = PLAIN
    placed = {upload.entry for upload in uploads[name]}
    strays = [entry for entry in entries if entry not in placed and entry.path.name != known[name].index_file]
    return Layout(name, uploads[name], strays)
