"""Opens a course for a command, and closes it to the machine's other users again."""

import atexit
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout
from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from sqlalchemy.exc import OperationalError
from traitlets.config import Config, PyFileConfigLoader

from hingelab.activation import put_commands_on_path
from hingelab.course import permissions
from hingelab.errors import UserError

CONFIG = "nbgrader_config.py"

_configs: dict[Path, Config] = {}  # the latest of each hingelab course that this process has met


def register(root: Path, config: Config) -> None:
    """Notes that `root` is a hingelab course. The rest of its config file has yet to fill `config` in."""
    _configs[root] = config


def configured_courses() -> dict[Path, CourseDirectory]:
    """The courses whose config has called `configure` in this process, by their folder."""
    return {root: _directory_of(root) for root in _configs}


def _directory_of(root: Path) -> CourseDirectory:
    config = deepcopy(_configs[root])
    config.CourseDirectory.root = str(root)  # nbgrader merges its command line into the config that it loaded
    return CourseDirectory(config=config)


def close_course(root: Path) -> None:
    """Closes a hingelab course to other users, and leaves any other course alone."""
    if root in _configs:
        permissions.close(_directory_of(root))


@atexit.register
def _close_courses() -> None:
    """nbgrader's commands write files too, and have no hook at their end."""
    for root in _configs:
        close_course(root)


@dataclass
class Course:
    root: Path
    config: Config
    coursedir: CourseDirectory
    gradebook: Gradebook


def is_course(path: Path) -> bool:
    return (path / CONFIG).is_file()


@contextmanager
def open_course(path: Path) -> Iterator[Course]:
    if not is_course(path):
        raise UserError(f"{path.resolve()} is not a course; go to a folder that `hingelab course` made.")
    root = path.resolve()
    try:
        config = PyFileConfigLoader(CONFIG, path=str(root), log=logging.getLogger(__name__)).load_config()
    except Exception as error:
        raise UserError(f"{root / CONFIG} does not load: {error}") from None
    config.CourseDirectory.setdefault("root", str(root))
    with open_configured(root, config, CourseDirectory(config=config)) as course:
        yield course


@contextmanager
def open_configured(root: Path, config: Config, coursedir: CourseDirectory) -> Iterator[Course]:
    """Opens a course whose config is already loaded, as it is in nbgrader's own commands."""
    put_commands_on_path()  # nbgrader runs `alembic` to create a gradebook
    close_course(root)
    permissions.share_with_team(coursedir)
    try:
        with Gradebook(coursedir.db_url, coursedir.course_id) as gradebook:
            yield Course(root, config, coursedir, gradebook)
    except OperationalError as error:
        raise UserError(f"The gradebook cannot be written ({error.orig}); run this again to go on.") from None
    finally:
        close_course(root)
        permissions.share_with_team(coursedir)


@contextmanager
def alone(root: Path, say: Callable[[str], None]) -> Iterator[None]:
    """Waits until no other command is changing the course. The system releases the lock if this process is killed."""
    lock = FileLock(root / ".grading.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        say("Waiting for another hingelab command in this course to finish.")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
