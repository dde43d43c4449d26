"""What another user of the machine can read. Only root can act as one."""

import os
import shutil
import stat
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from hingelab.course.opening import open_course
from tests.commands import hingelab
from tests.grading import classroom

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="needs root on Linux"),
]

NOBODY, CLASSMATE, MARKERS = 65534, 65533, 65000
# Python itself may be closed to other users, so all that nbgrader needs is loaded first.
STUDENT = """
import _strptime, encodings.idna, os, sys
from nbgrader.apps.nbgraderapp import main
user = int(sys.argv.pop(1))
os.setgroups([]), os.setgid(user), os.setuid(user)
main()
"""


@pytest.fixture
def folder():
    """Unlike tmp_path, other users can reach it."""
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, 0o755)
        yield Path(name).resolve()


@pytest.fixture(params=[0o000, 0o077])
def umask(request):
    before = os.umask(request.param)
    yield
    os.umask(before)


@pytest.fixture
def existing(folder, room):
    """A graded course in which everything is open, as after being unpacked from a backup."""
    room.submit("a", room.solved())
    room.grade()
    subprocess.run(["cp", "-r", room.root, folder / "course"], check=True)
    subprocess.run(["chmod", "-R", "a+rX", folder / "course"], check=True)
    return classroom.Classroom(folder / "course")


def allowed(right, paths, user=NOBODY, groups=()):
    """The paths for which `test -r` or `test -w` succeeds. Knowing the names, the user need not list any folder."""
    command = ["sh", "-c", f'for path; do test -{right} "$path" && echo "$path"; done', "sh", *paths]
    done = subprocess.run(command, user=user, group=user, extra_groups=groups, cwd="/", capture_output=True, text=True)
    return set(map(Path, done.stdout.splitlines()))


def readable(root, **who):
    return allowed("r", [root, *root.rglob("*")], **who)


def outside_exchange(room):
    return {path for path in readable(room.root) if not path.is_relative_to(room.root / "exchange")}


def as_student(room, user, *arguments):
    home = room.root.parent / str(user)
    home.mkdir(0o700, exist_ok=True)
    os.chown(home, user, user)
    options = ["--course=course", f"--Exchange.root={room.root / 'exchange'}", f"--student=s{user}"]
    command = [sys.executable, "-c", STUDENT, str(user), *arguments, *options]
    done = subprocess.run(command, cwd=home, env={"HOME": str(home)}, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return home


def test_a_class_uses_the_exchange_and_reads_nothing_else(folder, umask):
    room = classroom.create(folder)
    (room.root / "download.zip").write_text("work")
    assert readable(room.root) == set()
    room.nbgrader("release_assignment", "tiny")
    for user in (NOBODY, CLASSMATE):
        home = as_student(room, user, "fetch_assignment", "tiny")
        (home / "tiny" / "tiny.ipynb").write_bytes(bytes(room.solved(why_rows=f"By {user}.")))
        as_student(room, user, "submit", "tiny")
    for command in ("collect", "autograde", "release_feedback"):
        room.nbgrader(command, "tiny")
        assert outside_exchange(room) == set()
    room.nbgrader("export")
    hingelab("export", "tiny", "--to", "out/grades.csv", "--feedback", "pages.zip", cwd=room.root)
    (room.root / "written-by-another-program.txt").write_text("grades")
    with open_course(room.root) as course:
        course.gradebook.find_student(f"s{NOBODY}").first_name = "Not yet committed"
        course.gradebook.db.flush()
        assert (room.root / "gradebook.db-journal").exists()
        assert outside_exchange(room) == set()

    (page,) = as_student(room, NOBODY, "fetch_feedback", "tiny").glob("tiny/feedback/*/tiny.html")
    assert page.read_text(encoding="utf-8") == room.feedback(f"s{NOBODY}")
    exchange = room.root / "exchange"
    assert allowed("r", [exchange / "course" / "inbound", exchange / "course" / "feedback"]) == set()
    swap = subprocess.run(["mv", exchange / "course", exchange / "moved"], user=NOBODY, group=NOBODY, cwd="/")
    assert swap.returncode != 0


@pytest.mark.parametrize(
    "command",
    [
        lambda room: hingelab("grade", cwd=room.root),
        lambda room: room.nbgrader("db", "student", "list"),
        lambda room: room.api(),
    ],
    ids=["hingelab", "nbgrader", "api"],
)
def test_any_command_closes_an_existing_course(existing, command):
    hidden = [existing.root / "exchange" / "course" / name for name in ("inbound", "feedback")]
    for path in [*hidden, existing.root / "unpacked download"]:
        path.mkdir(parents=True)
    assert existing.root / "gradebook.db" in readable(existing.root)
    command(existing)
    assert readable(existing.root) == {existing.root / "exchange", existing.root / "exchange" / "course"}
    assert readable(existing.root, groups=[0]) == readable(existing.root)


def test_what_a_link_or_the_config_puts_elsewhere_is_closed(existing, folder):
    shutil.move(existing.root / "submitted", folder / "work")
    (existing.root / "submitted").symlink_to(folder / "work")
    shutil.move(existing.root / "gradebook.db", folder / "grades.db")
    existing.configure(f"c.CourseDirectory.db_url = 'sqlite:///{folder}/grades.db'")
    (folder / "unrelated").touch(0o644)
    (existing.root / "shortcut").symlink_to(folder / "unrelated")
    (existing.root / "exchange" / "course").symlink_to(folder / "work")
    existing.grade()
    assert readable(folder) == {folder, folder / "unrelated", existing.root / "shortcut", existing.root / "exchange"}


@pytest.mark.parametrize("kind", ["home", "sticky"])
def test_in_a_folder_with_other_uses_only_the_course_is_closed(existing, monkeypatch, kind):
    mode = 0o755 if kind == "home" else 0o1777
    existing.root.chmod(mode)
    monkeypatch.setenv("HOME", str(existing.root if kind == "home" else existing.root.parent))
    (existing.root / "public_html").mkdir(0o755)
    hingelab("export", "tiny", "--to", "grades.csv", cwd=existing.root)
    assert outside_exchange(existing) == {existing.root, existing.root / "public_html"}
    assert stat.S_IMODE(existing.root.stat().st_mode) == mode


def test_a_team_of_markers_keeps_its_rights(existing, umask):
    subprocess.run(["chgrp", "-R", str(MARKERS), existing.root], check=True)
    existing.configure("c.CourseDirectory.groupshared = True")
    existing.submit("a", existing.blank())
    existing.nbgrader("autograde", "tiny")
    existing.nbgrader("release_assignment", "tiny")
    everything = {path for path in existing.root.rglob("*") if "exchange" not in path.parts}
    for right in "rw":
        assert allowed(right, everything, CLASSMATE, [MARKERS]) == everything
    assert outside_exchange(existing) == set()
