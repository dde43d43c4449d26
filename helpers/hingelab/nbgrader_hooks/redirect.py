"""Sends a course's lessons to our grader from nbgrader's commands, its API and Formgrader's buttons.

nbgrader has a plug-in for releasing feedback, but none for autograding, generating feedback or validating, so `install`
wraps one method for each. Whatever is not a lesson of a hingelab course goes on to nbgrader's own code.
"""

import fnmatch
import glob
import os
from collections.abc import Callable
from functools import cache, partialmethod
from pathlib import Path
from typing import Any

from nbgrader.converters import Autograde, BaseConverter, GenerateFeedback, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange.default import ExchangeReleaseFeedback
from nbgrader.validator import Validator

from hingelab import content
from hingelab.course.opening import configured_courses
from hingelab.errors import UserError
from hingelab.safe_writing import KEPT

_NOT_VALIDATED = "This is a student's work, and Validate would run it with your rights; use Autograde instead."


@cache
def install() -> None:
    Autograde.init_notebooks = partialmethod(_init_notebooks, Autograde.init_notebooks)
    GenerateFeedback.init_notebooks = partialmethod(_init_notebooks, GenerateFeedback.init_notebooks)
    Validator.validate = partialmethod(_validate, Validator.validate)


def _init_notebooks(converter: BaseConverter, stock: Callable[[BaseConverter], None]) -> None:
    """A converter's first step, which lists its work. The lessons are done here, and left off the list."""
    coursedir, autograding = converter.coursedir, isinstance(converter, Autograde)
    step = coursedir.submitted_directory if autograding else coursedir.autograded_directory
    if lessons := _chosen_lessons(coursedir, step):
        from hingelab.nbgrader_hooks import commands

        try:
            (commands.autograde if autograding else commands.generate_feedback)(converter, lessons)
        except UserError as error:
            converter.log.error(_for_nbgrader(error))
            raise NbGraderException(_for_nbgrader(error)) from None
    others = _other_work(coursedir, step)
    if others or not lessons:  # with no work at all, nbgrader says so
        stock(converter)
    converter.assignments = {folder: found for folder, found in converter.assignments.items() if folder in others}


class ReleaseCurrentFeedback(ExchangeReleaseFeedback):
    def copy_files(self) -> None:
        if lessons := _chosen_lessons(self.coursedir, self.coursedir.submitted_directory):
            from hingelab.nbgrader_hooks import commands

            try:
                commands.release_feedback(self, lessons)
            except UserError as error:
                self.fail(_for_nbgrader(error))
        for folder in _other_work(self.coursedir, self.coursedir.feedback_directory):
            self.src_path = glob.escape(folder)
            super().copy_files()


def _validate(validator: Validator, stock: Callable[[Validator, str], Any], filename: str) -> Any:
    if _is_handed_in(Path(filename).resolve()):
        return {"failed": [{"source": filename, "error": _NOT_VALIDATED, "raw_error": _NOT_VALIDATED}]}
    try:
        return stock(validator, filename)
    finally:  # after an error nbgrader leaves these set, and every kernel that the server starts would inherit them
        for name in ("NBGRADER_EXECUTION", "NBGRADER_VALIDATING"):
            os.environ.pop(name, None)


def _is_handed_in(file: Path) -> bool:
    for root, coursedir in configured_courses().items():
        steps = (coursedir.submitted_directory, coursedir.autograded_directory)
        inbound = root / coursedir.config.Exchange.root / coursedir.course_id / "inbound"
        for name in _lessons(coursedir):
            folders = [Path(folder) for step in steps for folder in _folders(coursedir, step, "*", name)]
            folders += [root / "collected" / name, root / KEPT, *inbound.glob(f"*+{name}+*")]
            if any(file.is_relative_to(folder.resolve()) for folder in folders):
                return True
    return False


def _lessons(coursedir: CourseDirectory) -> list[str]:
    """The course's lessons, including any that has lost its key. None unless it is a hingelab course."""
    root = Path(coursedir.root).resolve()
    if root not in configured_courses():
        return []
    keys = content.key_file(root, "*").parent.glob("*.json")
    sources = map(Path, _folders(coursedir, coursedir.source_directory, ".", "*"))
    built = {folder.name for folder in sources if content.checks_file(folder, folder.name).is_file()}
    return sorted({key.stem for key in keys} | built)


def _chosen_lessons(coursedir: CourseDirectory, step: str) -> list[str]:
    """Those that nbgrader was asked for, and that have work under `step`."""
    names = fnmatch.filter(_lessons(coursedir), Path(coursedir.assignment_id).name)
    return [name for name in names if _folders(coursedir, step, coursedir.student_id or "*", name)]


def _other_work(coursedir: CourseDirectory, step: str) -> list[str]:
    """The folders under `step` that nbgrader was asked for, less those of lessons, however they were spelled."""
    ours = {os.path.realpath(folder) for name in _lessons(coursedir) for folder in _folders(coursedir, step, "*", name)}
    asked = _folders(coursedir, step, coursedir.student_id or "*", coursedir.assignment_id)
    return [folder for folder in asked if os.path.realpath(folder) not in ours]


def _folders(coursedir: CourseDirectory, step: str, student: str, assignment: str) -> list[str]:
    pattern = coursedir.format_path(step, student, assignment)
    return glob.glob(pattern.replace(coursedir.root, glob.escape(coursedir.root), 1))


def _for_nbgrader(error: UserError) -> str:
    return str(error).replace("pass --no-sandbox", "run `hingelab grade --no-sandbox`")
