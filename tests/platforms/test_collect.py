import io
import itertools
import os
import unicodedata
import zipfile
from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbgrader.utils import parse_utc

from hingelab.collect.filing import Destination, collect
from hingelab.course.roster import Roster
from hingelab.errors import UserError
from hingelab.platforms.common import download
from hingelab.platforms.common.platform import PLAIN, Account
from tests.platforms.downloads import CLASSES, GRADESCOPE_INDEX, LESSON, tree, zipped

NOTHING_BUT_CLUTTER = {"__MACOSX/._a.ipynb": "", ".DS_Store": "", "x/.ipynb_checkpoints/a-checkpoint.ipynb": ""}
TEAMS = ["team_1-48", "team_2-49", "team_3-50"]


class Desk:
    """A course folder, and downloads arriving beside it."""

    def __init__(self, root):
        self.root, self.course, self.count = root, root / "cours é", itertools.count()
        self.course.mkdir()

    def take(self, source, lesson=LESSON, **options):
        def folder(student):
            return self.course / "submitted" / student / lesson

        return collect(source, Destination(Roster.load(self.course), lesson, folder, **options))

    def save(self, data):
        path = self.root / f"download {next(self.count)}.zip"
        path.write_bytes(data)
        return path

    def collect(self, files, day=4, **options):
        return self.take(self.save(zipped(files, day)), **options)

    def files(self, student):
        found = tree(self.course / "submitted" / student / LESSON)
        return {name: content for name, content in found.items() if name != "timestamp.txt"}

    def time(self, student):
        return parse_utc((self.course / "submitted" / student / LESSON / "timestamp.txt").read_text())

    def kept(self):
        return sorted(content for name, content in tree(self.course / "collected").items() if name.endswith(".ipynb"))


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)


@pytest.mark.parametrize("form", ["zip", "folder", "zipped again on a Mac", "backslashes"])
@pytest.mark.parametrize("platform", CLASSES)
def test_each_platform_is_recognised_in_each_form(desk, platform, form):
    files, expected = CLASSES[platform]
    files = files | NOTHING_BUT_CLUTTER
    if form == "zipped again on a Mac":
        files = {unicodedata.normalize("NFD", f"submissions/{name}"): content for name, content in files.items()}
    if form == "backslashes":
        files = {name.replace("/", "\\"): content for name, content in files.items()}
    source = desk.save(zipped(files))
    if form == "folder":
        zipfile.ZipFile(source).extractall(source := desk.root / "unpacked")

    result = desk.take(source)

    assert (result.platform, result.unplaced) == (platform, [])
    assert result.new == sorted(student for student, _ in expected)
    assert [desk.files(student)[name] for student, name in expected] == [b"one", b"two"]
    before = tree(desk.course)
    assert desk.take(source).unchanged == result.new
    assert tree(desk.course) == before


def test_utf8_names_without_the_flag(desk):
    data = zipped({"zoXX_1_2_a.ipynb": "one"}).replace(b"XX", "ë".encode())
    assert desk.take(desk.save(data)).new == ["zoe-1"]


ATTEMPTS = {
    "Canvas": ("monday/s_1_99_a.ipynb", "tuesday/s_LATE_1_100_a-1.ipynb"),
    "Blackboard": ("HW_s_attempt_2026-03-04-09-00-00_b.ipynb", "HW_s_attempt_2026-03-04-10-00-00_a.ipynb"),
    "Brightspace": ("1-2 - S - Mar 4, 2026 1259 AM/b.ipynb", "1-2 - S - Mar 4, 2026 100\u202fAM/a.ipynb"),
    "Brightspace, months": ("1-2 - S - Mar 30, 2026 915 PM/a.ipynb", "1-2 - S - Apr 1, 2026 915 AM/a.ipynb"),
    "Brightspace, underscores": (
        "1-2 - A00123456_S_T_Mar 4, 2026 915 PM_04_svm_loss.ipynb",
        "1-2 - A00123456_S_T_Mar 4, 2026 10_15 PM_04_svm_loss.ipynb",
    ),
    "Brightspace, ISO": (
        "1-2 - N0123456 - S- 2026-03-04 0915 - a.ipynb",
        "1-2 - N0123456 - S- 2026-03-04 2115/a.ipynb",
    ),
    "Brightspace, one minute": ("1-2 - S - Mar 4, 2026 915 PM/a.ipynb", "1-2 - S - Mar 4, 2026 915 PM (1)/a.ipynb"),
}


@pytest.mark.parametrize("order", [["old", "new"], ["new", "old"], ["old new"], ["old", "old new", "old", "new"]])
@pytest.mark.parametrize("platform", ATTEMPTS)
def test_the_latest_attempt_counts_in_whatever_order_they_arrive(desk, platform, order):
    names = dict(zip(["old", "new"], ATTEMPTS[platform], strict=True))
    for day, ages in enumerate(order, start=1):
        files = {names[age]: age for age in ages.split()}
        if platform == "Canvas":  # a classmate shows that the folders are downloads, and not students
            files |= {f"{names[age].split('/')[0]}/t_2_7_a.pdf": "" for age in ages.split()}
        desk.collect(files, day)
    (student,) = set(os.listdir(desk.course / "submitted")) - {"t-2"}
    assert list(desk.files(student).values()) == [b"new"]
    assert desk.kept() == [b"old"]


def test_a_canvas_id_of_two_people_is_refused(desk):
    files = dict.fromkeys(["a_1_10_x.ipynb", "b_1_11_x.ipynb", *(f"c_{n}_{n}_x.ipynb" for n in range(2, 6))], "")
    with pytest.raises(UserError, match="a_1_10_x.ipynb and b_1_11_x.ipynb have the same Canvas id"):
        desk.collect(files)
    desk.collect({"a_1_10_x.ipynb": "a's", "c_2_2_x.ipynb": ""})
    with pytest.raises(UserError, match="the Canvas id of a-1, but another name"):
        desk.collect({"b_1_11_x.ipynb": "b's"})
    assert desk.collect({"b_1_11_x.ipynb": "renamed", "c_2_2_x.ipynb": ""}).resubmitted == ["a-1"]


FIRST, SECOND = {"s_1_10_a.ipynb": "first"}, {"s_1_11_a.ipynb": "second"}
FIX, FIX_AS_CANVAS = {"s-1.ipynb": "fix"}, {"s_1_10_a.ipynb": "fix"}


@pytest.mark.parametrize(
    ("downloads", "counts"),
    [
        ([(FIRST, 1), (FIX, 2), (FIRST, 1), (FIRST, 3)], b"fix"),
        ([(FIRST, 1), (FIX_AS_CANVAS, 2), (FIRST, 3)], b"fix"),
        ([(SECOND, 2), (FIX, 3), (FIRST, 4)], b"fix"),
        ([(FIRST, 1), (FIX, 3), (SECOND, 2)], b"fix"),
        ([(FIX, 3), (FIRST, 1)], b"fix"),
        ([(FIRST, 1), (FIX, 2), (SECOND, 3), (FIX, 4)], b"second"),
    ],
)
def test_an_emailed_fix_counts_until_the_platform_has_newer_work(desk, downloads, counts):
    for files, day in downloads:
        desk.collect(files, day)
    assert os.listdir(desk.course / "submitted") == ["s-1"]
    assert list(desk.files("s-1").values()) == [counts]


def test_a_fix_named_after_the_students_id_is_theirs(desk):
    desk.collect({"Ann Lee.ipynb": "old", "José.ipynb": "old", "Bo Li.ipynb": "one", "Bo-Li.ipynb": "another"})
    for _ in range(2):
        desk.collect({"Ann-Lee.ipynb": "fix", "Jose.ipynb": "fix"}, day=5)
    assert sorted(os.listdir(desk.course / "submitted")) == ["Ann-Lee", "Bo-Li", "Bo-Li-2", "Jose"]
    assert [*desk.files("Ann-Lee").values(), *desk.files("Jose").values()] == [b"fix", b"fix"]


def test_without_times_the_later_download_counts(desk):
    name = "S_1_assignsubmission_file/a.ipynb"
    desk.collect({name: "first"}, day=1)
    before = desk.time("s-1")
    assert desk.collect({name: "second"}, day=1).resubmitted == ["s-1"]
    assert desk.time("s-1") > before
    assert desk.collect({name: "first"}, day=1).unchanged == ["s-1"]
    assert desk.collect({name: "second"}, day=2).unchanged == ["s-1"]
    assert desk.collect({name: "first"}, day=3).resubmitted == ["s-1"]
    assert desk.files("s-1") == {"a.ipynb": b"first"}
    assert "do not count" in desk.collect({name: "found later"}, day=2).notes[0]
    assert desk.kept() == [b"first", b"found later", b"second"]


def test_attempts_with_unreadable_dates_all_reach_the_grader(desk):
    result = desk.collect({"1-2 - S - 4 mars 2026 915/a.ipynb": "x", "1-2 - S - 1 avril 2026 915/a.ipynb": "y"})
    assert sorted(desk.files("s-1").values()) == [b"x", b"y"]
    assert "taken as one" in result.notes[0]


def test_a_repair_by_hand_and_work_from_elsewhere_survive(desk):
    exchange = desk.course / "submitted" / "s" / LESSON
    exchange.mkdir(parents=True)
    (exchange / "a.ipynb").write_text("from the exchange")
    desk.collect({"s.ipynb": "broken"})
    (exchange / "s.ipynb").write_text("repaired")
    desk.collect({"s.ipynb": "broken"}, day=5)
    assert desk.files("s") == {"s.ipynb": b"repaired"}
    desk.collect({"s.ipynb": "new"}, day=6)
    assert desk.kept() == [b"from the exchange", b"repaired"]


def test_only_the_platform_makes_a_student_late(desk):
    due = datetime(2026, 3, 1, tzinfo=UTC)
    files = {"a_1_5_x.ipynb": "", "b_LATE_2_6_x.ipynb": "", "LATE_anon_aB3de_7_x.ipynb": ""}
    assert desk.collect(files).late == ["anonymous-aB3de", "b-2"]
    assert desk.collect(files, due=due).late == ["anonymous-aB3de", "b-2"]
    assert desk.time("a-1") < datetime(2026, 3, 1) < desk.time("b-2")
    assert desk.collect({"b_2_6_x.ipynb": ""}, due=due).late == []
    assert desk.time("b-2") < datetime(2026, 3, 1)
    assert "b-2" not in desk.collect(files, day=3, due=due).late  # a download from before the extension


def test_stated_times_become_utc(desk):
    zone, due = timezone(timedelta(hours=-5)), datetime(2026, 3, 5, 2, 15, 9, tzinfo=UTC)
    assert desk.collect(CLASSES["Blackboard"][0], zone=zone, due=due).late == ["z_sample2"]
    assert desk.time("z_sample") == datetime(2026, 3, 5, 2, 15, 9)
    assert desk.collect(CLASSES["Blackboard"][0], due=due).late == ["z_sample2"]
    assert desk.time("z_sample") == datetime(2026, 3, 5, 2, 15, 9)
    desk.collect(CLASSES["Gradescope"][0], zone=zone)
    assert desk.time("Zoe") == datetime(2026, 3, 5, 5, 15, 9, 123456)


def test_a_student_cannot_supply_the_timestamp(desk):
    desk.collect({"HW_s_attempt_2026-03-04-09-00-00_timestamp.txt": "2000-01-01"}, zone=UTC)
    assert desk.time("s") == datetime(2026, 3, 4, 9)
    assert desk.files("s") == {"timestamp (2).txt": b"2000-01-01"}


def test_ids_last_as_long_as_the_platforms_do(desk):
    desk.collect({"old_1_5_x.ipynb": ""})
    assert desk.collect({"married_1_6_x.ipynb": ""}, lesson="other").new == ["old-1"]
    assert desk.collect({"old-1.ipynb": "by e-mail"}, day=1).resubmitted == ["old-1"]
    desk.collect({"S_1_assignsubmission_file_/a.ipynb": ""})
    assert desk.collect({"S_2_assignsubmission_file_/a.ipynb": ""}, lesson="other").new == ["s-2"]
    assert Roster.load(desk.course).elsewhere(LESSON) == {"s-2"}


def test_each_member_of_a_gradescope_group_gets_the_work(desk):
    index = GRADESCOPE_INDEX.replace("  :created_at", "  - :email: partner@example.org\n  :created_at", 1)
    result = desk.collect(
        {"submission_9001/a.ipynb": "ours", "submission_7/a.ipynb": "", "submission_metadata.yml": index}
    )
    assert desk.files("Zoe") == desk.files("partner") == {"a.ipynb": b"ours"}
    assert [path for path, _ in result.unplaced] == ["submission_7/a.ipynb"]


@pytest.mark.parametrize(
    ("names", "students", "unplaced"),
    [
        (["a.ipynb", "b.ipynb", "notes.txt", f"{LESSON} (1).ipynb"], ["a", "b"], [f"{LESSON} (1).ipynb", "notes.txt"]),
        (["class/week 1/a.ipynb", "class/week 1/b.pdf", "list.csv"], ["a", "b"], ["list.csv"]),
        ([f"a/{LESSON}.ipynb", f"a/{LESSON}-Copy1.ipynb"], ["a"], []),
        ([f"class/a/{LESSON}/{LESSON}.ipynb"], ["a"], []),
        ([f"a_2026_{LESSON}.ipynb", f"{LESSON}-b.ipynb"], ["a_2026", "b"], []),
        (
            ["a.ipynb", "A.ipynb", "a (1).ipynb", "[*].ipynb", "nul.ipynb"],
            ["A", "a-1", "a-2", "student", "student-nul"],
            [],
        ),
        (["a_1_2_x.ipynb", "b_3_text.html", "c_4_5_x.ipynb", "d.ipynb"], ["a-1", "b-3", "c-4"], ["d.ipynb"]),
        # Names that only look like Canvas's.
        (["a_7643_4_svm.ipynb", "b_7643_4_svm.ipynb"], ["a_7643_4_svm", "b_7643_4_svm"], []),
        (["a_2026_10_x.ipynb", "b_2026_11_x.ipynb"], ["a_2026_10_x", "b_2026_11_x"], []),
        (["a_101_4_x.ipynb", "b_102_4_y.ipynb"], ["a_101_4_x", "b_102_4_y"], []),
        (["a/hw_4_1_x.ipynb", "b/hw_4_2_x.ipynb"], ["a", "b"], []),
        ([f"l_4_{n}_{n}x.ipynb" for n in (1, 2, 3)], ["l_4_1_1x", "l_4_2_2x", "l_4_3_3x"], []),
        (["Ann_7_4_x.ipynb"], ["Ann_7_4_x"], []),
        (["a_7_4_x.ipynb", "b.ipynb"], ["a_7_4_x", "b"], []),
        # Canvas's own.
        (["team_1_48_310_x.ipynb", "team_2_LATE_49_311_x.ipynb", "team_3_50_312_x.ipynb"], TEAMS, []),
        (["a_48_310_4_x.ipynb", "a_48_311_2026_x.ipynb", "b_49_310_4_x.ipynb"], ["a-48", "b-49"], []),
        # Dots that hide nothing.
        ([". S_2_assignsubmission_file/a.ipynb", "._. S_2_assignsubmission_file/a.ipynb"], ["s-2"], []),
        ([".NET_2_assignsubmission_file_a.ipynb", "._3_assignsubmission_file/.a.ipynb"], ["net-2", "student-3"], []),
        ([". S.ipynb", ".t.ipynb", "._u.ipynb", ".~v.ipynb", ".venv/w.ipynb"], ["S", "t"], []),
        (["Default group_assignsubmission_file/a", "S_2__assignsubmission_file_a"], ["default-group-0", "s-2"], []),
    ],
)
def test_who_is_found_and_what_is_listed(desk, names, students, unplaced):
    result = desk.collect(dict.fromkeys(names, ""))
    assert (result.new, [path for path, _ in result.unplaced]) == (students, unplaced)


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.text(min_size=1, max_size=5) | st.sampled_from(["a", "A", "á", "a-2", ".."]), unique=True))
def test_ids_are_distinct_and_safe(names):
    roster = Roster(None, {})
    ids = [roster.student(Account(PLAIN, name)) for name in names]
    assert len({id.casefold() for id in ids}) == len(names)
    assert all(id[0] not in ".-" and not set(id) & set("/\\*?[]+ :") for id in ids)
    assert [roster.student(Account(PLAIN, name)) for name in names] == ids


def test_a_students_own_zip(desk):
    inner = {"h/work/a.ipynb": "mine", "h/notebooks/a.ipynb": "blank", "h/.venv/b.ipynb": "", "h/start.py": ""}
    inner["h/work/helper.py"] = "imported"
    own = zipped(inner | {"more.zip": zipped({"c.ipynb": "nested"}), "../out.ipynb": ""} | NOTHING_BUT_CLUTTER)
    result = desk.collect({"s_1_2_all.ZIP": own, "t_3_4_broken.zip": "no zip"})
    files = desk.files("s-1")
    assert files.pop("all.ZIP") == own and files.pop("more.zip")
    assert files == {"a.ipynb": b"blank", "a (2).ipynb": b"mine", "c.ipynb": b"nested", "helper.py": b"imported"}
    assert [path for path, _ in result.unplaced] == ["s_1_2_all.ZIP/../out.ipynb", "t_3_4_broken.zip"]
    assert result.notes == ["t-3: the latest attempt holds no .ipynb file"]


def test_paths_that_leave_are_refused(desk):
    bad = ["../a_1_2_x.ipynb", f"{desk.root}/b_3_4_x.ipynb", "C:\\c_5_6_x.ipynb", "d_7_8_x/../../../e.ipynb"]
    result = desk.collect(dict.fromkeys([*bad, "good_9_10_x.ipynb"], "x"))
    assert result.new == ["good-9"]
    assert [reason for _, reason in result.unplaced] == [download.ESCAPES] * 4
    assert [path.name for path in desk.root.rglob("*.ipynb")] == ["x.ipynb"]


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_a_link_is_not_followed(desk):
    (desk.root / "secret").write_text("secret")
    (desk.root / "in").mkdir()
    (desk.root / "in" / "s.ipynb").symlink_to(desk.root / "secret")
    assert "link" in desk.take(desk.root / "in").unplaced[0][1]
    assert desk.files("s") == {}


def test_limits(desk, monkeypatch):
    monkeypatch.setattr(download, "MAX_FILE_BYTES", 1000)
    result = desk.collect({"a.ipynb": "0" * 1001, "b.zip": zipped({"x.ipynb": "0" * 1001}), "c.ipynb": "fine"})
    assert [path for path, _ in result.unplaced] == ["a.ipynb", "b.zip/x.ipynb"]
    assert result.new == ["a", "b", "c"]  # so that `a` needs review, and is not taken for absent
    before = tree(desk.course)
    monkeypatch.setattr(download, "MAX_BYTES", 1000)
    with pytest.raises(UserError, match="in parts"):
        desk.collect({"d.ipynb": "0" * 600, "e.ipynb": "0" * 600})
    assert tree(desk.course) == before


def test_a_damaged_copy_does_not_replace_a_good_one(desk):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("s.ipynb", "good content")
    desk.take(desk.save(buffer.getvalue()))
    with pytest.raises(UserError, match="download it again"):
        desk.take(desk.save(buffer.getvalue().replace(b"good", b"evil")))
    with pytest.raises(UserError, match="download it again"):
        desk.take(desk.save(buffer.getvalue()[:-30]))
    assert desk.files("s") == {"s.ipynb": b"good content"}


def test_the_course_itself_is_refused(desk):
    with pytest.raises(UserError, match="overlaps"):
        desk.take(desk.course)
