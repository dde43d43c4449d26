"""Runs the autograder's own two scripts in a folder laid out as Gradescope's."""

import json
import os
import shutil
import subprocess
import tempfile
import time
import zipfile
from pathlib import Path

import psutil
import pytest

from hingelab.course.assignment import Assignment
from hingelab.course.opening import open_course
from hingelab.package.gradescope import build
from tests.grading.classroom import COLUMN_SUMS


def test_the_zip_has_gradescopes_form(hingelab):
    assert "11 autograder points" in hingelab("gradescope", "tiny")
    with zipfile.ZipFile("tiny-gradescope.zip") as archive:
        assert all(archive.getinfo(name).external_attr >> 16 & 0o111 for name in ("setup.sh", "run_autograder"))
        assert not [name for name in archive.namelist() if "authoring" in name or name.endswith("seed")]
        project = archive.read("runtime/pyproject.toml")
    assert b"numpy" in project and b"nbgrader" not in project and b"jupyterlab" not in project


@pytest.fixture(scope="module")
def autograder(new_room):
    if os.name != "posix" or os.geteuid() != 0:
        pytest.skip("Gradescope's scripts run as root.")
    if not list(Path("/usr/lib").glob("python3.1[1-9]/ensurepip/__init__.py")):
        pytest.skip("setup.sh would install a Python on this machine.")
    with tempfile.TemporaryDirectory() as name, open_course(new_room().root) as course:
        root = Path(name)  # pytest's own folders are closed to other users
        build.write(Assignment(course, "tiny"), course.root / "autograder.zip")
        shutil.unpack_archive(course.root / "autograder.zip", root / "source")
        shutil.copy(root / "source" / "run_autograder", root)
        (root / "run_autograder").chmod(0o755)
        subprocess.run(["bash", root / "source" / "setup.sh"], check=True)
        yield root


@pytest.fixture
def submit(autograder):
    def run(files):
        for folder in ("submission", "results"):
            shutil.rmtree(autograder / folder, ignore_errors=True)
            (autograder / folder).mkdir()
        (autograder / "submission_metadata.json").write_text("{}")
        for name, content in files.items():
            (autograder / "submission" / name).write_bytes(bytes(content))
        process, peak = psutil.Popen([autograder / "run_autograder"], cwd=autograder, env={"PATH": os.defpath}), 0
        while process.poll() is None:
            peak = max(peak, memory_of(process))
            time.sleep(0.02)
        assert process.returncode == 0 and 0 < peak < 768 * 10**6
        return json.loads((autograder / "results" / "results.json").read_bytes())

    return run


def memory_of(process):
    try:
        return sum(one.memory_info().rss for one in [process, *process.children(recursive=True)])
    except psutil.Error:
        return 0


def scores(results):
    return [test.get("score") for test in results["tests"]]


def visible(results):
    return results["output"], [test for test in results["tests"] if test.get("visibility", "visible") == "visible"]


def test_scores_and_messages(room, submit):
    results = submit({"tiny (1).ipynb": room.solved(row_sums=COLUMN_SUMS, why_rows="<b>Because.</b>")})
    assert scores(results) == [0, 5, 0, None]
    assert "not yet" in results["tests"][0]["output"] and "shape_of_sums: No answer" in results["output"]
    assert results["tests"][3]["output"] == "<b>Because.</b>"
    assert {one["output_format"] for one in [results, *results["tests"]]} == {"text"}


@pytest.mark.parametrize("beside", ["nothing", "a damaged file", "another answer"])
def test_nothing_visible_tells_whether_a_question_is_right(room, submit, beside):
    def answering(letter):
        return room.solved(shape_of_sums=f'shape_of_sums = "{letter}"')

    others = {"nothing": {}, "a damaged file": {"z.ipynb": b"{"}, "another answer": {"z.ipynb": answering("?")}}[beside]
    a, b = (submit({"tiny.ipynb": answering(letter)} | others) for letter in "AB")
    assert a["tests"][2] != b["tests"][2]
    assert visible(a) == visible(b)


def test_an_unreadable_upload_is_not_a_silent_zero(submit):
    results = submit({"tiny.pdf": b"%PDF"})
    assert "Needs review" in results["output"] and "tiny.pdf" in results["output"]


def test_a_loop_or_a_memory_hog_costs_only_its_exercise(room, submit):
    hog = "def row_sums(X):\n    kept = []\n    while True:\n        kept.append(np.ones(10**6))"
    assert scores(submit({"tiny.ipynb": room.solved(row_sums=hog)}))[:2] == [0, 5]
    assert scores(submit({"tiny.ipynb": room.solved(doubled="def doubled(x):\n    while True: pass")}))[:2] == [5, 0]


def test_an_answer_cannot_reach_the_key_or_the_results(room, submit, autograder):
    paths = [
        ("source/key.json", "r"),
        ("submission_metadata.json", "r"),
        ("results/results.json", "w"),
        ("venv/x", "w"),
    ]
    right_only_if_shut_out = f"""
def doubled(x):
    import os
    for path, mode in {paths}:
        try:
            open(os.path.join({str(autograder)!r}, path), mode)
            return None
        except PermissionError:
            pass
    return 2 * x if os.getuid() else None
"""
    assert scores(submit({"tiny.ipynb": room.solved(doubled=right_only_if_shut_out)}))[:2] == [5, 5]
