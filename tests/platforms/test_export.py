"""From a download to grades and feedback, through the commands."""

import csv
import io
import json
import zipfile
from datetime import datetime
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup

from hingelab.course.opening import open_course
from tests.grading.classroom import COLUMN_SUMS
from tests.platforms.downloads import zipped


def rows(name):
    with open(name, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def text(page):
    return " ".join(BeautifulSoup(page, "html.parser").body.get_text(" ").split())


def set_deadline(room, penalty):
    """The due date is before any download's, and `penalty` is an expression in `score` and `seconds`."""
    with open(room.root / "nbgrader_config.py", "a", encoding="utf-8") as config:
        config.write(
            "from nbgrader.plugins import BasePlugin\n"
            "class Late(BasePlugin):\n"
            f"    def late_submission_penalty(self, student, score, seconds): return {penalty}\n"
            "c.AssignLatePenalties.plugin_class = Late\n"
        )
    with open_course(room.root) as course:
        course.gradebook.update_or_create_assignment("tiny", duedate=datetime(2026, 2, 1))


@pytest.fixture
def exported(hingelab):
    def export(*columns):
        hingelab("export", "tiny", "--to", "grades.csv")
        return {row["student"]: " ".join(row[column] for column in columns).strip() for row in rows("grades.csv")}

    return export


@pytest.fixture
def hand_in(hingelab):
    def collect(files, *options, day=4, status=0):
        Path("download.zip").write_bytes(zipped({name: bytes(content) for name, content in files.items()}, day))
        return hingelab("collect", "tiny", "download.zip", *options, status=status)

    return collect


def test_every_status_stays_distinct(room, hingelab, hand_in):
    def name(person, id):
        return f"{person}_{id}_assignsubmission_file/tiny.ipynb"

    with open_course(room.root) as course:
        course.gradebook.add_student("absent")
    files = {
        name("Sample, Jr. Zoë", 1): room.solved(row_sums=COLUMN_SUMS),
        name("=1+1", 2): room.blank(),
        name("Cut", 3): b'{"cells": [',
        name("Writer", 4): room.solved(why_rows="Because."),
        name("Again", 5): room.solved(),
    }
    assert "5 students from a Moodle download" in hand_in(files)
    room.grade()
    hand_in({name("Again", 5): room.blank()}, day=5)
    said = hingelab("export", "tiny", "--to", "grades.csv")

    found = {row["student"]: row for row in rows("grades.csv")}
    shown = ["name", "status", "total", "points_so_far", "row_sums", "doubled", "why_rows"]
    assert {student: [row[column] for column in shown] for student, row in found.items()} == {
        "sample-jr.-zoe-1": ["Sample, Jr. Zoë", "graded", "5", "5", "0", "5", "0"],
        "1-1-2": ["'=1+1", "graded", "0", "0", "0", "0", "0"],
        "cut-3": ["Cut", "needs review", "", "", "", "", ""],
        "writer-4": ["Writer", "needs marking", "", "10", "5", "5", ""],
        "again-5": ["Again", "not graded", "", "", "", "", ""],
        "absent": ["", "not submitted", "", "", "", "", ""],
    }
    assert found["cut-3"]["note"] and all(student in said for student in ("cut-3", "writer-4", "again-5"))

    hingelab("export", "tiny", "--to", "grades.csv", "--without-written")
    assert [rows("grades.csv")[-1][column] for column in ("status", "total", "out_of")] == ["graded", "10", "11"]

    room.mark("writer-4", "why_rows", 1.5, "Say why.")
    Path("sheet.csv").write_text("Identifier,Full name,Grade\nParticipant 3,Cut,\nParticipant 4,Writer,\n")
    said = hingelab(
        "export", "tiny", "--to", "up.csv", "--into", "sheet.csv", "--no-scale", "--feedback", "feedback.zip"
    )
    assert [row["Grade"] for row in rows("up.csv")] == ["", "11.5"]
    assert "1-1-2: no single row" in said
    with zipfile.ZipFile("feedback.zip") as packed:
        assert [name.split("_")[1] for name in packed.namelist()] == ["2", "1", "4"]
        assert b"Say why." in packed.read("Writer_4_assignsubmission_file_feedback.html")
    assert "another name" in hingelab("export", "tiny", "--to", "sheet.csv", "--into", "sheet.csv", status=1)


def test_a_late_penalty_falls_only_on_the_late(room, hingelab, hand_in):
    with open(room.root / "nbgrader_config.py", "a", encoding="utf-8") as config:
        config.write('c.LateSubmissionPlugin.penalty_method = "zero"\n')
    with open_course(room.root) as course:
        course.gradebook.update_or_create_assignment("tiny", duedate=datetime(2026, 3, 1))
    hand_in({"a_1_10_x.ipynb": room.solved(), "b_LATE_2_11_x.ipynb": room.solved()})
    room.grade()
    hingelab("export", "tiny", "--to", "grades.csv")
    found = [(row["total"], row["late"], row["late_penalty"]) for row in rows("grades.csv")]
    assert found == [("10", "", ""), ("0", "late", "10")]


@pytest.mark.parametrize("order", ["due, collect, grade", "collect, due, grade", "collect, grade, due, collect, grade"])
def test_no_lateness_is_invented(room, hand_in, exported, order):
    def collect():
        hand_in({"a_1_10_x.ipynb": room.solved(), "b_LATE_2_11_x.ipynb": room.solved()})
        hand_in({"C_3_assignsubmission_file/x.ipynb": room.solved()})

    steps = {"collect": collect, "grade": room.grade, "due": lambda: set_deadline(room, "1 + seconds // 86400")}
    for step in order.split(", "):
        steps[step]()
    assert exported("total", "late") == {"a-1": "10", "b-2": "9 late", "c-3": "10"}
    assert "It was late, by an unknown amount." in room.feedback("b-2")
    assert "b-2 b graded 9 Late, by an unknown amount. Late penalty: 1." in text(room.report())

    (room.root / "submitted/b-2/tiny/timestamp.txt").write_text("2026-02-03 12:00:00 UTC")
    collect()
    room.grade()
    assert exported("total", "late")["b-2"] == "7 late"
    assert "It was 60 hours late." in room.feedback("b-2")


def test_records_without_a_stamp_still_open(room, hand_in, exported):
    hand_in({"a_1_10_x.ipynb": room.solved(), "b_LATE_2_11_x.ipynb": room.solved()})
    file = Path("collected/tiny/receipts.json")
    file.write_text(json.dumps({id: {"current": one["current"]} for id, one in json.loads(file.read_text()).items()}))
    set_deadline(room, "1 + seconds // 86400")
    room.grade()
    assert exported("total", "late") == {"a-1": "10", "b-2": "9 late"}


def test_the_sheet_the_page_and_the_report_agree(room, hingelab, hand_in, exported):
    set_deadline(room, "score / 10")
    wrote = room.solved(why_rows="Because.", row_sums=COLUMN_SUMS)
    hand_in({"a_1_10_x.ipynb": wrote, "b_LATE_2_11_x.ipynb": wrote})
    room.grade()
    room.mark("b-2", "why_rows", 2, "Good.")
    room.mark("b-2", "row_sums_check", 5)
    for _ in range(2):
        assert exported("status", "total", "out_of") == {"a-1": "needs marking  13", "b-2": "graded 10.8 13"}
        assert "10.8 of 13 points Late penalty: 1.2" in text(room.feedback("b-2"))
        for figure in ("1 graded 1 to mark", "row_sums 50% 1 1 0", "a needs marking 5 so far", "b graded 10.8"):
            assert figure in text(room.report())

        hingelab("export", "tiny", "--to", "grades.csv", "--without-written", "--feedback", "feedback.zip")
        assert [(row["total"], row["out_of"]) for row in rows("grades.csv")] == [("5", "11"), ("9", "11")]
        with zipfile.ZipFile("feedback.zip") as packed:
            notebooks = [nbformat.reads(packed.read(name).decode(), 4) for name in packed.namelist()]
        first, second = (text(notebook.cells[0].outputs[0].data["text/html"]) for notebook in notebooks)
        assert "5 of 11 points Task" in first and "Waiting" not in first and "why_rows Not counted" in first
        assert "9 of 11 points Late penalty: 1," in second and "Good." in second
        for figure in ("2 graded 0 to review", "7 median, of 11", "a graded 5 ", "b graded 9 "):
            assert figure in text(room.report())


def test_a_grade_without_a_receipt_gets_a_page_that_agrees(room, hingelab, hand_in, exported):
    hand_in({"a.ipynb": room.solved()})
    room.grade()
    notebook = json.loads(Path("autograded/a/tiny/tiny.ipynb").read_bytes())
    del notebook["metadata"]["hingelab_receipt"]
    Path("autograded/a/tiny/tiny.ipynb").write_text(json.dumps(notebook))
    room.mark("a", "why_rows", 2, "Told me in person.")
    assert exported("total") == {"a": "12"}
    assert "12 of 13 points" in text(room.feedback("a")) and "Told me" in room.feedback("a")


def test_all_the_files_of_a_canvas_attempt_reach_the_grader(room, hand_in, exported):
    for _ in range(2):
        hand_in({"ann_48_310_hw.ipynb": room.solved(), "ann_48_311_hw-1.ipynb": room.blank()})
        room.grade()
        assert exported("total") == {"ann-48": "10"}


@pytest.mark.parametrize(
    ("name", "students"),
    [
        ("{who}_{user}_{file}_x.ipynb", ["a-1", "b-2"]),
        ("{who}_{file}_assignsubmission_file/x.ipynb", ["a-11", "b-12"]),
        ("HW_{who}_attempt_2026-03-{file}-09-00-00_x.ipynb", ["a", "b"]),
        ("{who}.ipynb", ["a", "b"]),
    ],
)
def test_the_right_download_undoes_another_lessons(room, hand_in, exported, name, students):
    def download(people, first_file, notebook):
        return {name.format(who=who, user=n, file=first_file + n): notebook for n, who in enumerate(people, start=1)}

    other = json.dumps({"cells": [{"cell_type": "code", "source": 'lesson = hingelab.Lesson("huge")'}]}).encode()
    wrong, right = download("abc", 20, other), download("ab", 10, room.solved())
    assert "This download holds huge" in hand_in(wrong, day=9)
    room.grade()
    assert "no longer counted" in hand_in(right)
    assert "collect it as huge" in hand_in(wrong, day=9, status=1)
    assert "2 unchanged" in hand_in(right)
    room.grade()
    found = exported("status", "total")
    assert [found.pop(student) for student in students] == ["graded 10"] * 2
    assert list(found.values()) == ["not submitted"] * ("assignsubmission" not in name)
    assert len(list(Path("feedback").glob("*/tiny/*.html"))) == 2
    assert [file.read_bytes() for file in Path("collected").rglob("*.ipynb")] == [other] * 3


def test_the_right_download_replaces_essays(room, hand_in):
    hand_in({"a_1_20_essay.pdf": b"", "b_2_21_essay.pdf": b""})
    assert "2 new" in hand_in({"a_1_10_x.ipynb": room.solved(), "b_2_11_x.ipynb": room.solved()})


def test_work_that_seems_older_counts_on_request(room, hand_in, exported):
    hand_in({"a_1_11_x.ipynb": room.blank()})
    assert "without --replace" in hand_in({"a_1_10_x.ipynb": room.solved()})
    assert "1 resubmitted" in hand_in({"a_1_10_x.ipynb": room.solved()}, "--replace")
    assert "1 unchanged" in hand_in({"a_1_11_x.ipynb": room.blank()})
    room.grade()
    assert exported("total") == {"a-1": "10"}


def test_a_moodle_group_from_download_to_upload(room, hingelab, hand_in):
    hand_in(
        {"Team 1_3_assignsubmission_file/x.ipynb": room.solved(), ". S_9_assignsubmission_file/x.ipynb": room.blank()}
    )
    room.grade()
    Path("sheet.csv").write_text(
        "Identifier,Full name,Status,Group,Grade,Maximum Grade\n"
        "Participant 1,A,,Team_1,,13\nParticipant 2,B,,Team_1,,13\n"
        "Participant 3,C,,Team_2,,13\nParticipant 4,D,,. S,,13\n"
    )
    said = hingelab("export", "tiny", "--to", "up.csv", "--into", "sheet.csv", "--feedback", "feedback.zip")
    assert [row["Grade"] for row in rows("up.csv")] == ["10", "10", "", "0"]
    assert "Upload the worksheet first" in said
    with zipfile.ZipFile("feedback.zip") as packed:
        assert [name.split("_assign")[0] for name in packed.namelist()] == ["S_9", "Team 1_3"]


def test_collected_students_have_their_names_in_the_gradebook(room, hand_in):
    with open_course(room.root) as course:
        course.gradebook.add_student("cy", first_name="Cy", last_name="Typed")
    for _ in range(2):
        hand_in({"1-2 - A00123456_Ann_B._Sample_Mar 4, 2026 915 PM_x.ipynb": b""})
        hand_in({"<b>Bo.ipynb": b"", "cy.ipynb": b""})
    with open_course(room.root) as course:
        names = {(student.first_name, student.last_name) for student in course.gradebook.students}
    assert names == {("Ann B.", "Sample"), ("", "bBo"), ("Cy", "Typed")}


def test_a_folder_of_several_peoples_notebooks_is_pointed_out(room, hand_in):
    files = ["one/ann.ipynb", "one/bob.ipynb", "cy/hw.ipynb", "cy/hw (1).ipynb"]
    said = hand_in(dict.fromkeys(files, room.solved()))
    assert "one counts as one student, with the notebooks ann, bob" in said and "cy counts" not in said


def test_feedback_is_named_for_each_platform(room, hingelab, hand_in):
    folder = "3-9 - C - Mar 4, 2026 915 PM"
    hand_in({"a_1_10_x.ipynb": room.blank(), "b_2_11_x.zip": zipped({"x.ipynb": bytes(room.solved())})})
    hand_in({f"{folder}/x.ipynb": room.blank()})
    hand_in({"d.ipynb": room.blank()})
    room.grade()
    hingelab("export", "tiny", "--to", "grades.csv", "--feedback", "feedback.zip")
    with zipfile.ZipFile("feedback.zip") as packed:
        assert packed.namelist() == ["a_1_10_x.ipynb", "b_2_11_x.zip", f"{folder}/feedback.html", "d.html"]
        notebook = nbformat.reads(packed.read("a_1_10_x.ipynb").decode(), 4)
        assert notebook.cells[0].outputs[0].data["text/html"] == room.feedback("a-1")
        assert zipfile.ZipFile(io.BytesIO(packed.read("b_2_11_x.zip"))).read("feedback.html").decode() == room.feedback(
            "b-2"
        )
        assert packed.read("d.html").decode() == room.feedback("d")


def test_the_sample_class_through_the_commands_that_it_prints(hingelab):
    for line in hingelab("sample", "tiny").splitlines()[1:]:
        said = hingelab(*line.split()[1:])
    assert "graded: 9, needs marking: 1, needs review: 1" in said and "Sample, Student 6" in said
    hingelab("export", "tiny", "--to", "plain.csv")
    assert len({row["name"] for row in rows("plain.csv")}) == 11
    grades = [row["tiny (1)"] for row in rows("grades.csv")]
    assert grades[:2] == ["13.00", "11"] and len(set(grades)) > 4


def test_no_output_costs_another_file(room, hingelab, hand_in):
    hand_in({"a.ipynb": room.solved()})
    room.grade()
    gradebook, download = Path("gradebook.db").read_bytes(), Path("download.zip").read_bytes()
    assert "ends in .csv" in hingelab("export", "tiny", "--to", "gradebook.db", status=1)
    assert "ends in .zip" in hingelab("export", "tiny", "--to", "a.csv", "--feedback", "gradebook.db", status=1)
    assert "ends in .zip" in hingelab("gradescope", "tiny", "--to", "gradebook.db", status=1)
    assert "is a file" in hingelab("handout", "gradebook.db", status=1)
    assert Path("gradebook.db").read_bytes() == gradebook
    hingelab("export", "tiny", "--to", "a.csv")
    assert "is kept" in hingelab("export", "tiny", "--to", "a.csv", "--feedback", "download.zip")
    assert [file.read_bytes() for file in Path("kept").iterdir()] == [download]


def test_a_second_download_of_one_name_is_pointed_out(hand_in):
    said = hand_in({"ann.ipynb": b"1", "ann (1).ipynb": b"2", "bo (2).ipynb": b"3"})
    assert "ann (1) and ann count as two" in said and "bo (2) and" not in said


def test_a_mark_above_a_lowered_maximum_needs_review(room, hingelab, hand_in):
    hand_in({"a.ipynb": room.solved(why_rows="Because.")})
    room.grade()
    room.mark("a", "why_rows", 2)
    source = Path("lessons/tiny.py")
    source.write_text(source.read_text("utf-8").replace('"why_rows" points=2', '"why_rows" points=1'), "utf-8")
    hingelab("build")
    assert "now worth 1" in room.grade()
    room.mark("a", "why_rows", 1)
    assert room.lesson_grades()["a"].total == 11


def test_mistakes_get_a_sentence(room, hingelab, hand_in, monkeypatch):
    Path("empty").mkdir()
    assert "holds no submission" in hingelab("collect", "tiny", "empty", status=1)
    assert "choose from tiny" in hingelab("collect", "huge", "empty", status=1)
    assert "not a time zone" in hingelab("collect", "tiny", "empty", "--timezone", "Nowhere/Town", status=1)
    assert "Nobody has handed in" in hingelab("export", "tiny", "--to", "grades.csv", status=1)
    assert "\x1b" not in hand_in({"a.ipynb": b"", "\x1b[2J.txt": b""})
    monkeypatch.chdir(room.root.parent)
    assert "not a course" in hingelab("handout", "out", status=1)
