"""What users stored with a released version opens whole in today's.

The release's own commands make each folder. Today's then work on it twice, since the second time meets their own files.
"""

import csv
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from nbgrader.api import Gradebook

from tests.commands import edit, sources
from tests.upgrade.releases import RELEASES, Code, today, unpack

pytestmark = pytest.mark.slow

EDITED, OWN = "04_svm_loss", "09_ranges"
DOWNLOADS = {EDITED: f"sample/{EDITED}/submissions.zip", OWN: "download"}
RIGHT, WRONG = "def spread(X):\n    return np.ptp(X, axis=1)", "def spread(X):\n    return X.max(axis=1)"
# Canvas says only that this student is late. Their time is a placeholder, which collecting may write anew.
LATE = "samplestudent3-1003"
# Lesson, student, graded cell, answer cell, mark, extra credit and comment.
MARKS = [
    (EDITED, "samplestudent2-1002", "which_weights", "which_weights", 1.5, None, "Très bien, but say why."),
    (EDITED, "samplestudent1-1001", "svm_loss_check", "svm_loss", 2.5, 0.25, "Name the axis."),
    (OWN, "ann", "outliers", "outliers", 2, None, "Just so."),
    (OWN, "cy", "outliers", "outliers", 0.5, None, "Which pixel?"),
]


@pytest.fixture(scope="module", params=RELEASES)
def released(request, tmp_path_factory):
    return unpack(request.param, tmp_path_factory.mktemp("released"))


@pytest.fixture(scope="module")
def stored(released, tmp_path_factory):
    """A graded course and a student's handout, both made by the release."""
    top = tmp_path_factory.mktemp("stored")
    course, handout = top / "course", top / "handout"
    released("hingelab course course --lessons 04", top)
    lesson = course / "lessons" / f"{EDITED}.py"
    text, edits = re.subn(r"(Exercise\(\s*svm_loss,\s*points=)2", r"\g<1>3", lesson.read_text("utf-8"))
    assert edits == 1
    lesson.write_text(text, "utf-8")
    shutil.copy(Path(__file__).with_name("own_lesson.txt"), course / "lessons" / f"{OWN}.py")
    with (course / "nbgrader_config.py").open("a") as config:
        config.write('c.LateSubmissionPlugin.penalty_method = "zero"\n')
    released("hingelab build", course)
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}", "course") as book:
        book.update_or_create_assignment(EDITED, duedate="2026-03-04 12:00:00 UTC")

    # Ann works in the handout, with the copy of hingelab that it holds.
    released("hingelab handout ../handout", course)
    Code(handout)("hingelab init work", handout)
    notebook = handout / "work" / f"{OWN}.ipynb"
    width = re.search(r"range is (\d+)", notebook.read_text("utf-8"))[1]
    edit(notebook, spread=RIGHT, doubled=f"doubled = 2 * {width}", outliers="One bright pixel sets it.")
    verdicts = Code(handout).verdicts(notebook)

    (course / "download").mkdir()
    shutil.copy(notebook, course / "download" / "ann.ipynb")
    released("hingelab sample 04 --students 5", course)
    for name, download in DOWNLOADS.items():
        released(f"hingelab collect {name} {download}", course)
    released("hingelab grade", course)

    cy = shutil.copytree(course / "release" / OWN, course / "submitted" / "cy" / OWN)
    edit(cy / f"{OWN}.ipynb", spread=WRONG, doubled=f"doubled = {2 * int(width)}", outliers="Noise.")
    (cy / "timestamp.txt").write_text("2026-03-01 09:00:00.000000 UTC")
    released(f"nbgrader autograde {OWN} --student cy", course)

    with Gradebook(f"sqlite:///{course / 'gradebook.db'}", "course") as book:  # as Formgrader does
        for name, student, graded, answer, mark, extra, comment in MARKS:
            grade = book.find_grade(graded, name, name, student)
            grade.manual_score, grade.extra_credit, grade.needs_manual_grade = mark, extra, False
            book.find_comment(answer, name, name, student).manual_comment = comment
        book.update_or_create_student("ann", first_name="Ann", last_name="Øst")
        book.db.commit()
    return SimpleNamespace(course=course, handout=handout, verdicts=verdicts, grades=exported(released, course))


def exported(code, course):
    """Each student's row, by lesson and student. A note's wording may change."""
    rows = {}
    for name in DOWNLOADS:
        code(f"hingelab export {name} --to ../grades.csv", course)
        for row in csv.DictReader((course.parent / "grades.csv").read_text("utf-8-sig").splitlines()):
            rows[name, row["student"]] = row | {"note": bool(row["note"])}
    return rows


def gradebook(course):
    queries = [
        "notebook_id, cell_id, auto_score, manual_score, extra_credit, needs_manual_grade FROM grade",
        "notebook_id, cell_id, manual_comment FROM comment",
        f"id, student_id, timestamp FROM submitted_assignment WHERE student_id != '{LATE}'",
        "id, flagged, coalesce(late_submission_penalty, 0) FROM submitted_notebook",
        "id FROM student",
        "first_name, last_name FROM student WHERE id = 'ann'",  # collecting may fill in the names that are blank
        "name, duedate FROM assignment",
    ]
    with closing(sqlite3.connect(course / "gradebook.db")) as db:
        return {query: set(db.execute(f"SELECT {query}")) for query in queries}


def users_files(course):
    patterns = ("lessons/*.py", "private/seed", "nbgrader_config.py", "submitted/**/*")
    paths = {path for pattern in patterns for path in course.glob(pattern) if path.is_file()}
    return {path: path.read_bytes() for path in paths - {course / "submitted" / LATE / EDITED / "timestamp.txt"}}


def test_a_course(stored):
    course, grades = stored.course, stored.grades
    assert grades[EDITED, "samplestudent1-1001"]["total"] == "20.75"  # 21, less 0.5 by hand, and 0.25 extra
    assert float(grades[EDITED, LATE]["late_penalty"]) > 0
    assert grades[EDITED, "samplestudent5-1005"]["status"] == "needs review"
    assert (grades[OWN, "ann"]["total"], grades[OWN, "cy"]["total"]) == ("5", "1.5")
    rows, files = gradebook(course), users_files(course)

    collecting = [f"hingelab collect {name} {download}" for name, download in DOWNLOADS.items()]
    for commands in (
        ["hingelab grade", *collecting, "hingelab build", "hingelab grade"],
        ["hingelab build", *collecting, "nbgrader autograde 0* --force"],
    ):
        for command in commands:
            said = today(command, course)
            assert command not in collecting or "0 new, 0 resubmitted" in said
            assert gradebook(course) == rows, command
            assert users_files(course) == files, command
        assert exported(today, course) == grades
        for name, student, *_, comment in MARKS:
            assert comment in (course / "feedback" / student / name / f"{name}.html").read_text("utf-8")
        assert "One bright pixel sets it." in (course / "autograded" / "ann" / OWN / f"{OWN}.ipynb").read_text("utf-8")


def test_a_handouts_notebook(stored, tmp_path):
    """The student moves their work into the handout that their instructor makes after upgrading."""
    expected = {"spread": "right", "doubled": "recorded", "shifted": "not tried", "points": "2 of 4"}
    assert stored.verdicts == expected
    course = shutil.copytree(stored.course, tmp_path / "course")
    today("hingelab build 09", course)
    today("hingelab handout ../handout", course)
    handout = Code(tmp_path / "handout")
    notebook = shutil.copytree(stored.handout / "work", handout.root / "work") / f"{OWN}.ipynb"
    before = sources(notebook)

    assert handout.verdicts(notebook) == expected
    for _ in range(2):
        handout("hingelab update 09", handout.root)
        assert all(sources(notebook)[name] == before[name] for name in ("spread", "doubled", "outliers"))
    assert handout.verdicts(notebook) == expected


def test_a_learners_folder(released, tmp_path):
    released("hingelab init work", tmp_path)
    notebook, start = tmp_path / "work" / f"{EDITED}.ipynb", tmp_path / "work" / "start.ipynb"
    answers = {
        "margins": "def margins(scores, y):\n    return hinge(scores - scores[np.arange(len(y)), y, None] + 1, y)",
        "svm_loss": "def svm_loss(scores, y):\n    return margins(scores, y).sum()  # why is this wrong?",
        "car_slips": 'car_slips = "B"',
        "starting_loss": "starting_loss = -1",
        "which_weights": "The smallest ones, je crois.",
    }
    helper = "def hinge(terms, y):\n    return np.maximum(0, terms) * (np.arange(terms.shape[1]) != y[:, None])"
    edit(notebook, **answers)
    insert(notebook, "margins", nbformat.v4.new_code_cell(helper))
    insert(notebook, "score", nbformat.v4.new_markdown_cell("Ask about Δ."))
    insert(start, "tips", nbformat.v4.new_markdown_cell("Lesson 05 by Friday."))
    verdicts = released.verdicts(notebook)
    assert [verdicts[name] for name in ("margins", "svm_loss", "least_scale")] == ["right", "not yet", "not tried"]
    progress = rf"{EDITED} +in progress +{verdicts['points']}"
    assert re.search(progress, released("hingelab progress", tmp_path))
    page = sources(start)

    assert today.verdicts(notebook) == verdicts
    assert re.search(progress, today("hingelab progress", tmp_path))
    for _ in range(2):
        saved = notebook.read_bytes()
        # Naming the lesson updates it even if it has not changed since the release.
        for command in ("hingelab init work", "hingelab update", "hingelab update 04"):
            today(command, tmp_path)
        assert saved in [copy.read_bytes() for copy in (tmp_path / "work" / "kept").rglob("*.ipynb")]
        cells = sources(notebook)
        assert answers.items() <= cells.items()
        assert [list(cells.values()).count(own) for own in (helper, "Ask about Δ.")] == [1, 1]
    assert today.verdicts(notebook) == verdicts

    assert sources(start) == page
    assert re.search(rf"{EDITED} +in progress", today.run_all(start))


def insert(path, before, cell):
    notebook = nbformat.read(path, 4)
    notebook.cells.insert([one.id for one in notebook.cells].index(before), cell)
    nbformat.write(notebook, path)


def test_a_time_typed_under_the_released_code_still_counts(stored, tmp_path):
    course = shutil.copytree(stored.course, tmp_path / "course")
    record = course / "collected" / EDITED / "receipts.json"
    record.write_text(re.sub(r',\s*"stamp": "[^"]*"', "", record.read_text("utf-8")), "utf-8")  # if collected since
    typed = course / "submitted" / "samplestudent1-1001" / EDITED / "timestamp.txt"
    typed.write_text("2099-03-06 14:00:00 UTC")
    for _ in range(2):
        today(f"hingelab collect {EDITED} {DOWNLOADS[EDITED]}", course)
        today("hingelab grade", course)
        assert typed.read_text() == "2099-03-06 14:00:00 UTC"
        assert exported(today, course)[EDITED, "samplestudent1-1001"]["late"] == "late"
