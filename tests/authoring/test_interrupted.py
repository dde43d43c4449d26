"""A write that fails or is killed leaves nothing that the next run takes for whole."""

import os
import shutil
import sys

import pytest

from hingelab import content
from hingelab.authoring import course
from hingelab.errors import UserError
from hingelab.package import handout
from tests.commands import hingelab, run

pytestmark = pytest.mark.slow

SVM = "04_svm_loss"
# Runs the command, and ends the process in place of its nth `os.replace`.
KILLED = """
import itertools, os, sys
from hingelab.cli import main
replace, calls, fatal = os.replace, itertools.count(1), int(sys.argv.pop(1))
os.replace = lambda *paths: os._exit(9) if next(calls) == fatal else replace(*paths)
main()
"""


def assert_whole(root):
    for name in (f"{SVM}.py", f"{SVM}.checks.py"):
        assert (root / "lessons" / name).read_bytes() == (content.SOURCES / name).read_bytes()
    release = {path.name for path in (root / "release" / SVM).rglob("*")}
    assert release == {f"{SVM}.ipynb", "checks", f"{SVM}.json"}


@pytest.mark.skipif(os.name == "nt", reason="Windows has no ulimit")
@pytest.mark.parametrize("blocks", [16, 100])
def test_course_after_a_failed_write(tmp_path, blocks):
    command = f'ulimit -f {blocks}; "$0" -B -m hingelab course c --lessons 04'
    assert "Traceback" not in run("bash", "-c", command, sys.executable, cwd=tmp_path, ok=False)
    assert f"Built {SVM}: 22 points" in hingelab("course", "c", "--lessons", "04", cwd=tmp_path)
    assert_whole(tmp_path / "c")


def test_course_killed_between_a_lessons_two_files(tmp_path):
    run(sys.executable, "-c", KILLED, 5, "course", "c", "--lessons", "04", cwd=tmp_path, ok=False)
    assert [path.name for path in (tmp_path / "c" / "lessons").glob("*.py")] == [f"{SVM}.checks.py"]
    assert course.create(tmp_path / "c", ["04"]) == [f"Built {SVM}: 22 points"]
    assert_whole(tmp_path / "c")


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    course.create(root := tmp_path_factory.mktemp("made"), ["04"])
    return root


@pytest.mark.parametrize("step", [1, 2, 3, 4])
def test_a_killed_build_is_not_handed_out_and_is_finished(made, tmp_path, step):
    root = shutil.copytree(made, tmp_path / "course")
    run(sys.executable, "-c", KILLED, step, "build", cwd=root, ok=False)
    with pytest.raises(UserError, match="hingelab build"):
        handout.files("course", {SVM: root / "release" / SVM})
    assert course.create(root, ["04"]) == [f"Built {SVM}: 22 points"]
    assert_whole(root)
