"""Makes an ordinary nbgrader course from lesson sources, and rebuilds it when the instructor edits them."""

import logging
import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook
from nbgrader.converters import GenerateAssignment
from nbgrader.converters.base import NbGraderException
from sqlalchemy.exc import OperationalError

from hingelab import content
from hingelab.activation import put_commands_on_path
from hingelab.authoring import checkdata, generated, notebook, source
from hingelab.authoring.rehearsal import rehearse
from hingelab.authoring.study import sources_in
from hingelab.checks import records
from hingelab.course.opening import CONFIG, Course, is_course, open_course
from hingelab.errors import UserError
from hingelab.safe_writing import (
    KEPT,
    draft_of,
    keep_copy,
    remove_drafts,
    write_together,
    write_whole,
    writing_together,
)

CONFIG_TEXT = """\
from hingelab.authoring.nbgrader_api import configure

c = get_config()  # noqa: F821
configure(c, __file__)
c.CourseDirectory.course_id = "{course_id}"

# Your own nbgrader settings go below. On a shared server, set c.Exchange.root to a folder that students can reach.
"""


def create(path: Path, lessons: Sequence[str] | None = None, seed: int | None = None) -> list[str]:
    """Makes a course, or adds the lessons that an existing one lacks. Returns a line for each thing done."""
    chosen = sources_in(content.SOURCES, lessons or ())
    if is_course(path) and not (path / "private").is_dir():
        raise UserError(f"{path} is another nbgrader course, with its own config; choose a new folder.")
    for folder, mode in (("private", 0o700), ("lessons", 0o700), ("source", 0o700), ("exchange", 0o777)):
        if not (path / folder).exists():
            (path / folder).mkdir(parents=True)
            (path / folder).chmod(mode)
    if not is_course(path):
        write_whole(path / "private" / "seed", b"%d\n" % (secrets.randbits(128) if seed is None else seed))
        course_id = re.sub(r"[^A-Za-z0-9-]+", "_", path.resolve().name).strip("_") or "hingelab"
        _create_gradebook(path / "gradebook.db", course_id)
        write_whole(path / CONFIG, CONFIG_TEXT.format(course_id=course_id).encode())
    report = []
    for lesson in chosen:
        # A lesson that the course has is left alone, even without a checks file: ours may belong to a newer edition.
        if not (path / "lessons" / lesson.name).exists():
            report += _copy_source(lesson, path)
    missing = [lesson.stem for lesson in chosen if not _notebook(path, "release", lesson.stem).is_file()]
    return report + (build(path, missing) if missing else ["The course already has these lessons."])


def _copy_source(lesson: Path, root: Path) -> list[str]:
    """Copies a lesson and its checks file into a course. The lesson comes last, so one that is there is whole."""
    ours = filter(Path.exists, (source.checks_beside(lesson), lesson))
    files = {root / "lessons" / path.name: path.read_bytes() for path in ours}
    report = [
        f"{path} had no lesson beside it; that version is kept as {keep_copy(path, root / KEPT)}"
        for path, text in files.items()
        if path.exists() and path.read_bytes() != text
    ]
    write_together(files)
    return report


def build(path: Path, wanted: Sequence[str] = ()) -> list[str]:
    """`lessons/` -> `private/`, `source/`, `release/` and the gradebook. Returns a line for each thing done."""
    report = []
    with _gradebook_errors(), open_course(path) as course:
        seed = _seed(course.root)
        # Every source is read before anything is written, so that a mistake in one leaves the course as it was.
        lessons = [source.read(file) for file in sources_in(course.root / "lessons", wanted)]
        keys = [checkdata.derive(lesson, seed) for lesson in lessons]
        for lesson, key in zip(lessons, keys, strict=True):
            rehearse(lesson, key, [course.root / step / lesson.name for step in ("release", "source")])
        for lesson, key in zip(lessons, keys, strict=True):
            report += _write(course, lesson, key)
    return report


def _write(course: Course, lesson: source.Source, key: records.LessonData) -> list[str]:
    """The released notebook goes first and comes back last, so a lesson that has one is whole."""
    report = []
    master, release = (_notebook(course.root, step, lesson.name) for step in ("source", "release"))
    for path in (master, release):
        remove_drafts(path.parent)  # or they would be handed out
        report += generated.keep_if_edited(path, course.root / KEPT / path.parents[1].name)
    files = {
        content.key_file(course.root, lesson.name): records.dump(key),
        content.checks_file(master.parent, lesson.name): records.dump(checkdata.released(key)),
        master: notebook.dump(notebook.solved(lesson, key)),
    }
    with writing_together(files):
        release.unlink(missing_ok=True)
    return [*report, *_release(course, lesson.name), f"Built {lesson.name}: {records.total_points(key.items):g} points"]


def _notebook(root: Path, step: str, name: str) -> Path:
    return root / step / name / f"{name}.ipynb"


def _create_gradebook(path: Path, course_id: str) -> None:
    """nbgrader makes one table by table, and takes a gradebook with any table for a finished one."""
    if not path.exists():
        put_commands_on_path()  # nbgrader runs `alembic`
        with _gradebook_errors(), draft_of(path) as draft:
            Gradebook(f"sqlite:///{draft}", course_id).close()


@contextmanager
def _gradebook_errors() -> Iterator[None]:
    try:
        yield
    except OperationalError as error:
        remedy = "free some disk space or close what is using it, and run this again"
        raise UserError(f"The gradebook could not be written ({error.orig}); {remedy}.") from None


def _seed(root: Path) -> int:
    try:
        return int((root / "private" / "seed").read_text(encoding="utf-8-sig"))
    except (FileNotFoundError, ValueError):
        raise UserError(f"Restore {root / 'private' / 'seed'}: the questions' numbers come from it.") from None


class _Warnings(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.lines: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        # nbgrader logs a failure's whole traceback, whose last line says what happened.
        message = record.getMessage().strip()
        self.lines.append(message.rpartition("\n")[2] if message.startswith("Traceback") else message)


class _GenerateWhole(GenerateAssignment):
    """nbgrader's step, except that the notebook is written whole or not at all."""

    def write_single_notebook(self, output: str, resources: Any) -> None:
        name = resources["unique_key"]
        write_whole(Path(self._format_dest(name, "."), f"{name}.ipynb"), output.encode())


def _release(course: Course, name: str) -> list[str]:
    """Runs `nbgrader generate_assignment`, and returns its warnings."""
    log, warnings = logging.Logger(__name__), _Warnings()
    log.addHandler(warnings)
    # Naming the notebook makes nbgrader replace that file alone, not the whole folder.
    course.coursedir.assignment_id = course.coursedir.notebook_id = name
    try:
        _GenerateWhole(coursedir=course.coursedir, config=course.config, log=log, force=True).start()
    except NbGraderException:
        raise UserError(
            "\n".join([f"nbgrader could not release {name}:", *warnings.lines, "Then build it again."])
        ) from None
    return warnings.lines
