"""The meeting point with nbgrader: what a course's config sets, and how our commands open a course."""

import atexit
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.converters import GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import ClearSolutions, SaveCells
from traitlets.config import Config, PyFileConfigLoader
from traitlets.utils.importstring import import_item

from hingelab.activation import put_commands_on_path
from hingelab.authoring import closing
from hingelab.authoring.gradebook import SaveChangedCells
from hingelab.authoring.notebook import ClearAnswers
from hingelab.errors import UserError

CONFIG = "nbgrader_config.py"

_configs: dict[Path, Config] = {}  # the latest of each hingelab course that this process has met


def configure(c: Config, config_file: str) -> None:
    """Called by a course's `nbgrader_config.py`. Paths follow that file, so the folder may be moved.

    Formgrader loads the file again for each request, so this only assigns: a second call must change nothing.
    """
    root = Path(config_file).resolve().parent
    _configs[root] = c  # the rest of the file has yet to fill it in
    import_item("hingelab.grading.takeover.install")()
    c.CourseDirectory.root = str(root)
    c.Exchange.root = str(root / "exchange")
    c.ExchangeFactory.list = "hingelab.authoring.exchange.List"
    c.ExchangeFactory.release_assignment = "hingelab.authoring.exchange.ReleaseAssignment"
    c.ExchangeFactory.collect = "hingelab.authoring.exchange.CollectWithoutLinks"
    c.ExchangeFactory.release_feedback = "hingelab.grading.takeover.ReleaseCurrentFeedback"
    ours = {ClearSolutions: ClearAnswers, SaveCells: SaveChangedCells}
    steps = GenerateAssignment.class_traits()["preprocessors"].default()
    c.GenerateAssignment.preprocessors = [ours.get(step, step) for step in steps]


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
        closing.close(_directory_of(root))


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
    closing.share_with_team(coursedir)
    try:
        with Gradebook(coursedir.db_url, coursedir.course_id) as gradebook:
            yield Course(root, config, coursedir, gradebook)
    finally:
        close_course(root)
        closing.share_with_team(coursedir)
