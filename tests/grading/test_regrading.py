"""Nothing is lost and nothing goes stale: second runs, resubmissions, corrected checks, kills and races."""

import os
import shutil
import subprocess
import sys
import time
from datetime import datetime, timedelta
from unittest import mock

import pytest
from click.testing import CliRunner

from hingelab.authoring import course as authoring
from hingelab.cli import main
from hingelab.course.opening import open_course
from hingelab.errors import UserError
from hingelab.grade import autograded, sandboxes
from hingelab.results import feedback
from hingelab.scoring import submissions
from hingelab.scoring.sandbox.settings import Unconfined
from tests.grading.classroom import COLUMN_SUMS, TUESDAY

GRADE = [sys.executable, "-m", "hingelab", "grade"]


def states(room):
    return {student: (lesson_grade.state, lesson_grade.total) for student, lesson_grade in room.lesson_grades().items()}


def test_the_four_states_and_a_zero_stay_distinct(room):
    with open_course(room.root) as course:
        course.gradebook.add_student("absent")
    room.submit("blank", room.blank())
    room.submit("damaged", b"{")
    assert "damaged needs review: tiny.ipynb is cut short" in room.grade()
    room.submit("new", room.solved())
    assert states(room) == {
        "absent": ("not submitted", None),
        "blank": ("graded", 0),
        "damaged": ("needs review", None),
        "new": ("not graded", None),
    }
    for cell in room.lesson_grades()["damaged"].points:
        room.mark("damaged", cell, 1)
    assert states(room)["damaged"] == ("graded", 4)


def test_a_second_run_grades_only_what_changed_and_submissions_are_untouched(room):
    for student in "abc":
        room.submit(student, room.solved(), timestamp=None)
    before = submissions.fingerprint(room.root / "submitted")
    assert "3 new or changed" in room.grade()
    page = room.root / "feedback/a/tiny/tiny.html"
    written = page.stat().st_mtime_ns
    assert "0 new or changed" in room.grade()
    assert submissions.fingerprint(room.root / "submitted") == before
    room.submit("b", room.solved(row_sums=COLUMN_SUMS).duplicate("row_sums"), timestamp=None)
    assert states(room)["b"] == ("not graded", None)
    assert "1 new or changed" in room.grade()
    assert states(room) == {"a": ("graded", 10), "b": ("graded", 5), "c": ("graded", 10)}
    assert page.stat().st_mtime_ns == written


def test_an_unreadable_resubmission_clears_the_old_score(room):
    room.submit("a", room.solved())
    room.grade()
    room.submit("a", b"%PDF", TUESDAY)
    room.grade()
    assert set(room.auto_scores()["a"].values()) == {None}
    assert "Needs review" in room.feedback("a")


def test_scores_whose_submission_is_gone_need_review(room):
    room.submit("a", room.solved())
    room.grade()
    shutil.rmtree(room.root / "submitted" / "a")
    assert states(room) == {"a": ("needs review", None)}


def test_manual_work_survives_a_corrected_check_and_a_new_exercise(room):
    room.submit("a", room.solved(why_rows="Because.", row_sums=COLUMN_SUMS))
    room.grade()
    room.mark("a", "why_rows", 1.5, "Say *why*.")
    room.mark("a", "row_sums_check", 2)
    source = room.root / "lessons" / "tiny.py"
    text = source.read_text(encoding="utf-8")
    extra = text[text.index('# %% answer="doubled"') : text.index("# %% question")].replace("doubled", "twice")
    source.write_text(text.replace("doubled, points=5", "doubled, points=3") + "\n" + extra, encoding="utf-8")
    authoring.build(room.root)
    assert states(room)["a"] == ("not graded", None)
    room.grade()
    assert room.lesson_grades()["a"].points == {
        "row_sums_check": 2,
        "doubled_check": 3,
        "shape_of_sums_check": 0,
        "why_rows": 1.5,
        "twice_check": 0,
    }
    assert states(room)["a"] == ("graded", 6.5)
    assert "Say <em>why</em>." in room.feedback("a")


def test_a_manual_grade_for_a_changed_answer_is_kept_but_must_be_confirmed(room):
    for student in "ab":
        room.submit(student, room.solved(why_rows="Because."))
    room.grade()
    for student, text in (("a", "Because."), ("b", "No idea.")):
        room.mark(student, "why_rows", 2)
        room.submit(student, room.solved(why_rows=text, row_sums=COLUMN_SUMS), TUESDAY)
    for force in (False, True):
        room.grade(force=force)
        assert states(room) == {"a": ("graded", 7), "b": ("needs review", None)}
        assert room.lesson_grades()["b"].points["why_rows"] == 2
    room.mark("b", "why_rows", 2)
    room.grade(force=True)
    assert states(room)["b"] == ("graded", 7)


def test_late_penalties_follow_the_courses_plugin_manual_grades_and_extensions(room):
    room.configure("c.LateSubmissionPlugin.penalty_method = 'zero'")
    with open_course(room.root) as course:
        course.gradebook.update_or_create_assignment("tiny", duedate=datetime(2026, 3, 2, 12))
    room.submit("punctual", room.solved())
    room.submit("late", room.solved(why_rows="Because."), TUESDAY)
    room.grade()
    room.mark("late", "why_rows", 2)
    assert states(room) == {"punctual": ("graded", 10), "late": ("graded", 0)}
    room.grade()
    assert "Late penalty: 12" in room.feedback("late")
    with open_course(room.root) as course:
        submission = course.gradebook.find_submission("tiny", "late")
        assert submission.late_submission_penalty == 12
        submission.extension = timedelta(days=2)
        course.gradebook.db.commit()
    room.grade()
    assert states(room)["late"] == ("graded", 12)
    assert "Late penalty" not in room.feedback("late")


@pytest.mark.parametrize(("owner", "step"), [(autograded, "write"), (feedback.Feedback, "write")])
def test_a_run_that_stops_between_two_writes_is_completed_by_the_next(room, monkeypatch, owner, step):
    room.submit("a", room.solved())
    room.grade()
    room.submit("a", room.solved(row_sums=COLUMN_SUMS), TUESDAY)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(owner, step, lambda *_: 1 / 0)
        room.grade()
    assert states(room)["a"] in [("not graded", None), ("graded", 5)]
    room.grade()
    assert states(room)["a"] == ("graded", 5)
    assert "columns" in room.feedback("a")


def test_a_killed_run_then_two_at_once_leave_every_score_right(room):
    expected = {f"s{number:02}": ("graded", 5 + number % 2 * 5) for number in range(60)}
    for student, (_, total) in expected.items():
        room.submit(student, room.solved() if total == 10 else room.solved(row_sums=COLUMN_SUMS))
    with subprocess.Popen(GRADE, cwd=room.root) as first:
        while first.poll() is None and not any(room.root.glob("autograded/*")):
            time.sleep(0.005)
        first.kill()
    assert all(state in (expected[student], ("not graded", None)) for student, state in states(room).items())
    bare = os.environ | {"PATH": os.defpath}  # as in an environment that was not activated
    rivals = [subprocess.Popen(GRADE, cwd=room.root, env=bare) for _ in range(2)]
    assert [rival.wait() for rival in rivals] == [0, 0]
    assert states(room) == expected
    assert len(list(room.root.glob("feedback/*/tiny/tiny.html"))) == 60


def test_a_lost_gradebook_is_filled_again(room):
    room.submit("a", room.solved())
    room.grade()
    (room.root / "gradebook.db").unlink()
    with pytest.raises(UserError, match="hingelab build"):
        room.grade()
    authoring.build(room.root)
    room.grade()
    assert states(room) == {"a": ("graded", 10)}


def test_without_a_working_sandbox_nothing_is_graded_unless_asked(room, monkeypatch):
    room.submit("a", room.solved())
    monkeypatch.setattr(sandboxes, "Kernel", lambda private: Unconfined())
    monkeypatch.chdir(room.root)
    refused = CliRunner().invoke(main, ["grade", "--jobs", "1"])
    assert refused.exit_code == 1
    assert "--no-sandbox" in refused.output
    assert states(room) == {"a": ("not graded", None)}
    assert CliRunner().invoke(main, ["grade", "tiny", "--no-sandbox", "--jobs", "1"]).exit_code == 0
    assert states(room) == {"a": ("graded", 10)}


def test_no_more_sandboxes_start_than_there_are_submissions_to_grade(room, monkeypatch):
    started = mock.Mock(wraps=sandboxes.Sandbox)
    monkeypatch.setattr(sandboxes, "Sandbox", started)
    for students, expected in (("ab", 2), ("", 0), ("a", 1), ("cdef", 3)):
        for student in students:
            room.submit(student, room.solved(why_rows=students))
        started.reset_mock()
        room.grade(jobs=3)
        assert started.call_count == expected


def test_a_wrong_lesson_or_folder_is_one_sentence(room, monkeypatch):
    for folder, arguments, told in ((room.root, ["99"], "choose from tiny"), (room.root.parent, [], "not a course")):
        monkeypatch.chdir(folder)
        result = CliRunner().invoke(main, ["grade", "--jobs", "1", *arguments])
        assert result.exit_code == 1
        assert told in result.output
