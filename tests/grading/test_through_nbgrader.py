"""nbgrader's own commands and API in a hingelab course."""

import os
import shutil
import sys

import nbformat
import pytest
from nbgrader.apps import NbGraderAPI
from nbgrader.validator import Validator
from traitlets.config import Config

from benchmarks.stock import make_stock
from hingelab.course.opening import open_course
from hingelab.grade import sandboxes
from hingelab.scoring.sandbox.settings import Unconfined
from tests.grading.classroom import COLUMN_SUMS, MARKUP, TUESDAY, Classroom, unstamped

pytestmark = pytest.mark.slow

needs_exchange = pytest.mark.skipif(sys.platform == "win32", reason="nbgrader's exchange does not work on Windows")


def totals(room):
    return {student: lesson_grade.total for student, lesson_grade in room.lesson_grades().items()}


def outcome(room):
    states = {
        student: (lesson_grade.state, lesson_grade.cause) for student, lesson_grade in room.lesson_grades().items()
    }
    notebooks = [(room.root / "autograded" / student / "tiny" / "tiny.ipynb").read_bytes() for student in states]
    return room.auto_scores(), states, notebooks, [unstamped(room.feedback(student)) for student in states]


def add_ordinary(root, name):
    """An assignment that has nothing to do with hingelab, and a submission that earns its 3 points."""
    labels = {"grade_id": "test", "grade": True, "solution": False, "locked": True, "points": 3, "schema_version": 3}
    cell = nbformat.v4.new_code_cell("assert True", metadata={"nbgrader": labels})
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    for folder in (root / "source" / name, root / "submitted" / "a" / name):
        folder.mkdir(parents=True)
        nbformat.write(nbformat.v4.new_notebook(cells=[cell], metadata=kernel), folder / "problem.ipynb")
    (folder / "timestamp.txt").write_text(TUESDAY)
    (folder / "submission_secret.txt").write_text("ordinary")


def test_autograde_gives_what_our_command_gives(room):
    room.submit("right", room.trespassing(why_rows=f"Rows & columns. {MARKUP}"))
    room.submit("renamed", {"tiny (1).ipynb": room.solved(row_sums=COLUMN_SUMS).duplicate("row_sums")})
    room.submit("printed", {"tiny.pdf": b"%PDF"})
    ours = Classroom(shutil.copytree(room.root, room.root.parent / "ours"))
    ours.grade()
    for arguments in (["tiny"], ["t*", "--force", "--no-execute"], ["./tiny/", "--force", "--create"]):
        assert "3 new or changed" in room.nbgrader("autograde", *arguments)
        assert outcome(room) == outcome(ours)
    room.nbgrader("generate_feedback", "tiny", "--force")
    assert outcome(room) == outcome(ours)
    assert totals(room) == {"right": 10, "renamed": 5, "printed": None}
    assert not (room.root / "trespassed").exists()


def test_autograde_grades_only_the_students_it_was_asked_for(room):
    for student in ("a", "ab", "stranger"):
        room.submit(student, room.solved())
    with open_course(room.root) as course:
        course.gradebook.add_student("ab")
    room.nbgrader("autograde", "tiny", "--student", "a")
    assert totals(room) == {"a": 10, "ab": None, "stranger": None}
    said = room.nbgrader("autograde", "tiny", "--Autograde.create_student=False", ok=False)
    assert "1 new or changed" in said and "no student stranger" in said and "Traceback" not in said
    assert totals(room) == {"a": 10, "ab": 10, "stranger": None}
    assert not room.api().autograde("tiny", "nobody-by-that-name")["success"]


def test_without_a_sandbox_or_a_key_nothing_is_run(room, monkeypatch):
    room.submit("a", room.trespassing())
    monkeypatch.setattr(sandboxes, "Kernel", lambda private: Unconfined())
    refused = room.api().autograde("tiny", "a")
    assert not refused["success"] and "`hingelab grade --no-sandbox`" in refused["log"]
    assert totals(room) == {"a": None}
    shutil.rmtree(room.root / "private")
    assert not room.api().autograde("tiny", "a")["success"]
    assert not (room.root / "trespassed").exists()


@needs_exchange
def test_fetched_feedback_is_always_the_current_page(room):
    room.nbgrader("release_assignment", "tiny")
    (room.root / "tiny").mkdir()
    (room.root / "tiny" / "tiny-Copy1.ipynb").write_bytes(bytes(room.solved(why_rows="Because.")))
    room.nbgrader("submit", "tiny")
    api = room.api()
    api.collect("tiny")
    (student,) = room.lesson_grades()
    assert "autograde first" in api.release_feedback("tiny")["log"]
    assert room.released() == []
    api.autograde("tiny", student)
    for points in (1, 2):
        room.mark(student, "why_rows", points)
        room.nbgrader("release_feedback", "tiny")
        room.nbgrader("fetch_feedback", "tiny")
        (fetched,) = room.root.glob("tiny/feedback/*/*.html")
        page = fetched.read_text(encoding="utf-8")
        assert page == room.feedback(student) and f" {points} / 2<" in page


@needs_exchange
def test_no_outdated_page_is_released(room):
    for student in ("resubmits", "withdraws"):
        room.submit(student, room.solved(why_rows=student))
    room.submit("no-secret", {"tiny.ipynb": room.solved(), "submission_secret.txt": b""})
    room.grade()
    room.submit("resubmits", room.solved(row_sums=COLUMN_SUMS), TUESDAY)
    shutil.rmtree(room.root / "submitted" / "withdraws")
    for _ in range(2):
        assert room.api().release_feedback("tiny")["success"]
        assert room.released() == [room.feedback("resubmits")]
    assert totals(room)["resubmits"] == 5 and "columns" in room.feedback("resubmits")


def test_what_stock_nbgrader_left_is_replaced(room):
    room.submit("a", room.solved())
    config = (room.root / "nbgrader_config.py").read_bytes()
    make_stock(room.root)
    room.nbgrader("autograde", "tiny")
    room.nbgrader("generate_feedback", "tiny")
    (room.root / "nbgrader_config.py").write_bytes(config)
    room.nbgrader("generate_feedback", "tiny")
    assert "hingelab-feedback" in room.feedback("a")


@needs_exchange
def test_ordinary_assignments_are_left_to_nbgrader(room):
    add_ordinary(room.root, "ps1")
    room.submit("a", room.trespassing())
    api = room.api()
    assert api.generate_assignment("ps1")["success"]
    for command in ("autograde", "generate_feedback", "release_feedback"):
        room.nbgrader(command, "*")
    assert (room.auto_scores("ps1"), totals(room)) == ({"a": {"test": 3}}, {"a": 10})
    theirs = (room.root / "feedback/a/ps1/problem.html").read_text(encoding="utf-8")
    assert "hingelab-feedback" not in theirs
    assert room.released() == sorted([theirs, room.feedback("a")])
    assert not (room.root / "trespassed").exists()


def test_another_course_in_the_same_process_is_left_alone(room, tmp_path):
    room.config()
    add_ordinary(tmp_path, "tiny")
    (tmp_path / "private").mkdir()
    (tmp_path / "private" / "tiny.json").touch()
    mode = (tmp_path / "submitted").stat().st_mode
    api = NbGraderAPI(config=Config({"CourseDirectory": {"root": str(tmp_path), "course_id": "other"}}))
    assert api.generate_assignment("tiny")["success"] and api.autograde("tiny", "a")["success"]
    assert api.get_submission("tiny", "a")["score"] == 3
    assert (tmp_path / "submitted").stat().st_mode == mode


def test_loading_the_config_again_changes_nothing(room):
    config = room.config()
    before = repr(config)
    for _ in range(3):
        config.merge(room.config())
    assert repr(config) == before


def test_validate_runs_no_students_work(room):
    room.submit("a", room.trespassing())
    room.grade()
    for step in ("submitted", "autograded"):
        assert "use Autograde" in " ".join(room.nbgrader("validate", f"{step}/a/tiny/tiny.ipynb").split())
    assert not (room.root / "trespassed").exists()
    assert "Success!" in room.nbgrader("validate", "source/tiny/tiny.ipynb")


def test_a_failed_validation_leaves_the_servers_environment_alone(room):
    (room.root / "mine.ipynb").write_bytes(bytes(room.solved().duplicate("row_sums")))
    with pytest.raises(nbformat.ValidationError):
        Validator(config=room.config()).validate(str(room.root / "mine.ipynb"))
    assert "NBGRADER_EXECUTION" not in os.environ
