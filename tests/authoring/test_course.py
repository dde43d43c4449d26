"""A course under stock nbgrader, with the config that `hingelab course` wrote."""

import os
import shutil
import sys

import pytest

from benchmarks.stock import make_stock
from hingelab import content
from hingelab.authoring import course as authoring
from hingelab.checks import records
from hingelab.course.opening import open_course
from tests.authoring.example import NAME, TEXT
from tests.commands import edit, hingelab, run, sources

pytestmark = pytest.mark.slow

SVM = "04_svm_loss"


def nbgrader(*arguments, cwd):
    return run(sys.executable, "-m", "nbgrader", *arguments, cwd=cwd)


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("made")
    hingelab("course", "Vision é 101", "--lessons", "4", cwd=folder)
    (folder / "Vision é 101" / "lessons" / f"{NAME}.py").write_text(TEXT, "utf-8")
    hingelab("build", "09", cwd=folder / "Vision é 101")
    return folder / "Vision é 101"


@pytest.fixture
def course(made, tmp_path):
    return shutil.copytree(made, tmp_path / "moved course")


def notebook(course, step, lesson):
    return course / step / lesson / f"{lesson}.ipynb"


def hand_in(course, student, lesson, **answers):
    folder = shutil.copytree(course / "release" / lesson, course / "submitted" / student / lesson)
    edit(folder / f"{lesson}.ipynb", **answers)


def scores(course, lesson):
    with open_course(course) as opened:
        return {
            one.student.id: {grade.name: grade.score for grade in one.notebooks[0].grades}
            for one in opened.gradebook.assignment_submissions(lesson)
        }


@pytest.mark.skipif(os.name == "nt", reason="nbgrader's exchange does not work on Windows")
def test_the_stock_cycle(course):
    release = notebook(course, "release", SVM).read_bytes()
    nbgrader("generate_assignment", SVM, "--force", cwd=course)
    assert notebook(course, "release", SVM).read_bytes() == release
    nbgrader("release_assignment", SVM, cwd=course)
    nbgrader("fetch_assignment", SVM, cwd=course)
    fetched = course / SVM / f"{SVM}.ipynb"
    assert "svm_loss: not tried" in nbgrader("validate", fetched, cwd=course)

    key, solved = records.load(content.key_file(course, SVM)), sources(notebook(course, "source", SVM))
    edit(fetched, **{item.name: solved[item.name] for item in key.items})
    assert "Success!" in nbgrader("validate", fetched, cwd=course)
    nbgrader("submit", SVM, cwd=course)
    nbgrader("collect", SVM, cwd=course)
    (student,) = os.listdir(course / "submitted")
    half = key.automatic[::2]
    hand_in(course, "half", SVM, **{item.name: solved[item.name] for item in half})
    hand_in(course, "blank", SVM)
    nbgrader("autograde", SVM, cwd=course)

    earned = {name: {cell: s for cell, s in cells.items() if s} for name, cells in scores(course, SVM).items()}
    for name, items in ((student, key.automatic), ("half", half), ("blank", [])):
        assert earned[name] == {cell: points for item in items for cell, points in records.graded_cells(item).items()}
    nbgrader("generate_feedback", SVM, cwd=course)
    feedback = (course / "feedback" / "blank" / SVM / f"{SVM}.html").read_text("utf-8")
    assert "Both numbers are 1 too large" in feedback
    assert "SOLUTION" not in feedback and "leads.min()" not in feedback


@pytest.mark.skipif(os.name == "nt", reason="nbgrader's exchange does not work on Windows")
def test_collect_does_not_follow_a_link_to_the_solutions(course):
    inbound = course / "exchange" / "Vision_101" / "inbound"
    file, folder = (inbound / f"{name}+{NAME}+2027-01-01 00:00:00 UTC+x" for name in ("file", "folder"))
    file.mkdir(parents=True)
    (file / "notes.txt").write_text("mine")
    (file / f"{NAME}.ipynb").symlink_to(notebook(course, "source", NAME))
    folder.symlink_to(course / "source" / NAME)
    nbgrader("collect", NAME, cwd=course)
    assert [path.name for path in (course / "submitted").glob("*/*/*")] == ["notes.txt"]


def test_hidden_cases_count_under_stock_and_are_not_shown(course):
    exercise = records.load(content.key_file(course, NAME)).items[0]
    known = [case.inputs["X"]["data"] for case in exercise.cases]
    code = f"def centre(X):\n    print(X)\n    assert X.ravel().tolist() in {known}, X\n    return (X.T - X.mean(1)).T"
    hand_in(course, "memoriser", NAME, centre=code)
    nbgrader("autograde", NAME, cwd=make_stock(course))
    assert scores(course, NAME)["memoriser"]["centre_check"] == 0
    graded = (course / "autograded" / "memoriser" / NAME / f"{NAME}.ipynb").read_text("utf-8")
    assert "not new ones of the same kind" in graded and "AssertionError" not in graded


def test_a_release_holds_only_the_notebook_and_its_visible_check_data(course):
    files = {path.name: path.read_text("utf-8") for path in (course / "release" / SVM).rglob("*.*")}
    assert set(files) == {f"{SVM}.ipynb", f"{SVM}.json"}
    for secret in ((course / "private" / "seed").read_text().strip(), "leads.min()", '"hidden"', "Both numbers are"):
        assert secret not in "".join(files.values())


def test_each_course_has_its_own_numbers(course, tmp_path):
    authoring.create(tmp_path / "other", ["04"])
    one, other = (sources(notebook(root, "release", SVM)) for root in (course, tmp_path / "other"))
    assert one["loss_by_hand-prompt"] != other["loss_by_hand-prompt"]


def test_rebuilding_after_submissions_keeps_manual_grades_and_other_numbers(course):
    with open_course(course) as opened:
        opened.gradebook.add_student("student")
        opened.gradebook.add_submission(NAME, "student")
        opened.gradebook.find_grade("centre_check", NAME, NAME, "student").manual_score = 1.5
        opened.gradebook.find_comment("centre", NAME, NAME, "student").manual_comment = "Nearly."
        opened.gradebook.db.commit()
    before = sources(notebook(course, "release", NAME))
    changed = TEXT.replace("points=2", "points=5").replace("what_remains", "renamed")
    (course / "lessons" / f"{NAME}.py").write_text(changed, "utf-8")
    said = "\n".join(authoring.build(course, [NAME]))

    assert scores(course, NAME) == {"student": {"centre_check": 1.5, "new_mean_check": 0, "renamed_check": 0}}
    assert sources(notebook(course, "release", NAME))["new_mean-prompt"] == before["new_mean-prompt"]
    assert next((course / "kept").glob("gradebook-*.db")).name in said
    with open_course(course) as opened:
        assert opened.gradebook.find_assignment(NAME).max_score == 7
        assert opened.gradebook.find_comment("centre", NAME, NAME, "student").comment == "Nearly."


def test_running_again_loses_nothing(course):
    edit(notebook(course, "source", NAME), centre="edited by hand")
    (course / "release" / NAME / "notes.txt").write_text("mine")
    before = {path: path.read_bytes() for path in course.rglob("*") if path.is_file()}
    authoring.create(course, ["04"])
    assert {path: path.read_bytes() for path in before} == before
    authoring.build(course, [NAME])
    (kept,) = (course / "kept").rglob("*.ipynb")
    assert sources(kept)["centre"] == "edited by hand"
    assert (course / "release" / NAME / "notes.txt").read_text() == "mine"


def test_a_broken_source_leaves_the_course_as_it_was(course):
    (course / "lessons" / f"{NAME}.py").write_text(TEXT.replace("X.mean(axis=1", "X.maen(axis=1"), "utf-8")
    before = {path: path.stat().st_mtime_ns for path in course.rglob("*.ipynb")}
    assert f"{NAME}.py:" in hingelab("build", cwd=course, ok=False)
    assert {path: path.stat().st_mtime_ns for path in before} == before
