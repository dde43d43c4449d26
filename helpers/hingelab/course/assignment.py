"""One lesson of a course: its key, the notebook that was handed out, and where each student's files go."""

import hashlib
import json
from contextlib import suppress
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from nbgrader.utils import parse_utc

from hingelab import content
from hingelab.checks import records
from hingelab.course.opening import Course
from hingelab.errors import UserError
from hingelab.scoring.submissions import TIMESTAMP, Release


def lessons_of(course: Course) -> list[str]:
    return sorted(path.stem for path in content.key_file(course.root, "*").parent.glob("*.json"))


def timestamp_in(folder: Path) -> datetime | None:
    """None if timestamp.txt is missing or cannot be understood."""
    with suppress(OSError, ValueError, OverflowError):
        return parse_utc((folder / TIMESTAMP).read_text(encoding="utf-8-sig").strip())
    return None


class Assignment:
    def __init__(self, course: Course, name: str) -> None:
        self.course, self.name = course, name
        key_file = content.key_file(course.root, name)
        release = self._folder(course.coursedir.release_directory, ".") / f"{name}.ipynb"
        if not key_file.is_file():
            raise UserError(f"This course has no lesson {name}; choose from {', '.join(lessons_of(course))}.")
        if not release.is_file():
            raise UserError(f"{release} is missing; run `hingelab build`.")
        self.key = records.load(key_file)
        self.release = Release.read(release)
        self.notebook: dict[str, Any] = json.loads(release.read_bytes())
        self.key.items += self._added_by_hand()
        self.item_of = {cell: item.name for item in self.key.items for cell in records.graded_cells(item)}
        self.written = [item.name for item in self.key.items if isinstance(item, records.Written)]
        everything = key_file.read_bytes() + release.read_bytes() + version("hingelab").encode()
        self.fingerprint = hashlib.sha256(everything).hexdigest()

    def students(self) -> list[str]:
        """Those who have a folder under submitted/, less any that the course's config excludes."""
        coursedir = self.course.coursedir
        before, _, after = self.submitted("\0").as_posix().partition("\0")
        folder, prefix = before.rsplit("/", 1)
        suffix = after.split("/")[0]
        names = {entry.name.removeprefix(prefix).removesuffix(suffix) for entry in Path(folder).glob("*")}
        names -= set(coursedir.student_id_exclude.split(","))
        return sorted(name for name in names if self.submitted(name).is_dir() and not name.startswith("."))

    def submitted(self, student: str) -> Path:
        return self._folder(self.course.coursedir.submitted_directory, student)

    def autograded(self, student: str) -> Path:
        return self._folder(self.course.coursedir.autograded_directory, student) / f"{self.name}.ipynb"

    def feedback(self, student: str) -> Path:
        return self._folder(self.course.coursedir.feedback_directory, student) / f"{self.name}.html"

    @property
    def report(self) -> Path:
        return self.course.root / "reports" / f"{self.name}.html"

    def _folder(self, step: str, student: str) -> Path:
        return Path(self.course.coursedir.format_path(step, student, self.name))

    def _added_by_hand(self) -> list[records.Written]:
        """Manually graded cells that an instructor added to the notebook with nbgrader's own tools."""
        known = {item.name for item in self.key.items}
        labels = [cell["metadata"].get("nbgrader", {}) for cell in self.notebook["cells"]]
        return [
            records.Written(label["grade_id"], label["points"], prompt="")
            for label in labels
            if label.get("grade") and label.get("solution") and label["grade_id"] not in known
        ]
