"""Composed notebooks of every lesson get the score that a real kernel's top-to-bottom run gives them.

HINGELAB_TEST_NOTEBOOKS sets how many are tried for each lesson.
"""

import json
import os
import random
import shutil

import nbclient
import nbformat
import pytest

from hingelab import content
from hingelab.authoring import course, source
from hingelab.checks import records
from hingelab.package import sample
from hingelab.scoring import saved
from hingelab.scoring.sandbox.client import Sandbox
from hingelab.scoring.sandbox.settings import Job, Kernel, RunCell
from hingelab.scoring.score import score
from hingelab.scoring.submissions import Release
from tests.grading.classroom import Notebook
from tests.lessons.catalogue import LESSONS
from tests.scoring import students

pytestmark = pytest.mark.slow

LIST_ARRAYS = (
    "print([k for k, v in globals().items() if isinstance(v, np.ndarray) and k[0] != '_' and v.dtype.kind in 'fiu'])"
)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("composed") / "course"
    course.create(root, seed=3)
    return root


@pytest.fixture(scope="module")
def sandbox(root):
    with Sandbox(Kernel([str(root)])) as sandbox:
        yield sandbox


def run_in_a_kernel(root, lesson, notebook):
    """Each cell's outputs. In this folder and with this variable, a check uses the key and raises unless it passes."""
    folder = root / "autograded" / "student" / lesson
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(root / "release" / lesson, folder)
    document = nbformat.reads(bytes(notebook).decode(), 4)
    client = nbclient.NotebookClient(document, allow_errors=True, resources={"metadata": {"path": str(folder)}})
    client.execute(env=os.environ | {"NBGRADER_EXECUTION": "autograde"})
    return {cell.id: cell.get("outputs") for cell in document.cells}


def arrays_above_each_answer(root, lesson, key):
    notebook = Notebook(root / "release" / lesson / f"{lesson}.ipynb")
    outputs = run_in_a_kernel(root, lesson, notebook.answer(**{item.name: LIST_ARRAYS for item in key.automatic}))
    return {item.name: json.loads(outputs[item.name][0].text.replace("'", '"')) for item in key.automatic}


@pytest.mark.parametrize("lesson", LESSONS)
def test_the_score_is_that_of_a_real_run(root, sandbox, lesson, tmp_path):
    key, written = records.load(content.key_file(root, lesson)), source.read(root / "lessons" / f"{lesson}.py")
    release = root / "release" / lesson / f"{lesson}.ipynb"
    variables = arrays_above_each_answer(root, lesson, key)
    states = set()
    for seed in range(int(os.environ.get("HINGELAB_TEST_NOTEBOOKS", 2))):
        rng = random.Random(f"{lesson} {seed}")
        choices = {item.name: sample.right_and_wrong(item, written) for item in key.automatic}
        answers = {name: (right, rng.choice(wrong or [f"{name} = -1"])) for name, (right, wrong) in choices.items()}
        notebook, unlucky = students.compose(release, answers, variables, rng)
        outputs = run_in_a_kernel(root, lesson, notebook)
        (tmp_path / release.name).write_bytes(bytes(students.damage(notebook, rng)))
        result = score(tmp_path / release.name, key, sandbox, Release.read(release))
        for item in key.automatic:
            for cell in records.graded_cells(item):
                passed = not any(output.output_type == "error" for output in outputs[cell])
                states.add(passed)
                if item.name not in unlucky:
                    assert bool(result.points(cell)) == passed, (seed, cell, result.verdicts[cell], outputs[cell])
            if item.name in unlucky:
                assert result.points(f"{item.name}_check") == item.points, (seed, item.name)
    assert states == {True, False}


@pytest.mark.parametrize("lesson", LESSONS)
def test_every_cell_of_a_lesson_runs_in_the_sandbox(root, sandbox, lesson):
    cells = saved.read(root / "source" / lesson / f"{lesson}.ipynb").cells
    files = {f"checks/{lesson}.json": content.checks_file(root / "release" / lesson, lesson).read_bytes()}
    steps = [RunCell(cell.number, cell.source) for cell in cells if cell.kind == "code"]
    run = sandbox.run(Job(steps, files), 60)
    assert (run.ending, [event.error for event in run.events if event.error]) == ("finished", [])
