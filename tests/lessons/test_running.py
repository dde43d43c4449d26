"""Every lesson runs from top to bottom in a real kernel: untouched, solved, and solved on CIFAR-10."""

import nbformat
import pytest
from nbclient import NotebookClient

from hingelab import content
from hingelab.authoring import study
from hingelab.checks import demos
from tests.lessons.catalogue import LESSONS, data, read

pytestmark = pytest.mark.slow

each = pytest.mark.parametrize("lesson", LESSONS)


def run_all(text, folder):
    """The outputs of each code cell, by id. An exception or a warning fails the test."""
    notebook = nbformat.reads(text, as_version=4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": str(folder)}}).execute()
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for cell in cells:
        assert not [output.text for output in cell.outputs if output.get("name") == "stderr"], cell.source
        if "hingelab.widgets." in cell.source:
            assert any("application/vnd.jupyter.widget-view+json" in output.get("data", {}) for output in cell.outputs)
    assert len(nbformat.writes(notebook)) < 6e6
    assert not list(folder.iterdir())
    return {cell.id: "".join(output.get("data", {}).get("text/plain", "") for output in cell.outputs) for cell in cells}


def states(shown):
    return {text.partition(": ")[2].partition(".")[0] for cell_id, text in shown.items() if "_check" in cell_id}


@each
def test_untouched(lesson, tmp_path):
    shown = run_all((content.NOTEBOOKS / f"{lesson}.ipynb").read_text("utf-8"), tmp_path)
    assert states(shown) == {"not tried"}
    assert f"{data(lesson).title}. Points: 0 of" in shown["score"]


@each
def test_solved(lesson, tmp_path):
    shown = run_all(study.worked(lesson).decode(), tmp_path)
    assert states(shown) == {"right"}
    assert "Nothing is left to do" in shown["score"]
    assert not any("Using hingelab's" in text or "Make your prediction" in text for text in shown.values())


@each
def test_the_lesson_and_the_learner_never_overwrite_each_others_names(lesson, tmp_path):
    """The learner takes every name that the lesson's cells set, and takes them again after each of those cells."""
    notebook = nbformat.reads(study.worked(lesson).decode(), as_version=4)
    shown = [cell.text for cell in read(lesson).cells if cell.kind == "code"]
    names = sorted(set().union(*map(demos.names_set_by, shown)) - {"_"})
    take = " = ".join([*names, '"mine"'])
    cells = []
    for cell in notebook.cells:
        cells.append(cell)
        if cell.id == "setup":
            cells.append(nbformat.v4.new_code_cell(take))
        elif cell.source in shown:
            cells.append(nbformat.v4.new_code_cell(f"assert [{', '.join(names)}] == ['mine'] * {len(names)}\n{take}"))
    notebook.cells = cells
    assert states(run_all(nbformat.writes(notebook), tmp_path)) == {"right"}


@pytest.mark.cifar10
@each
def test_solved_on_cifar10(lesson, tmp_path, cifar10_cache, monkeypatch):
    monkeypatch.setenv("HINGELAB_DATA", str(cifar10_cache))
    text = study.worked(lesson).decode()
    changed = text.replace(r"DATASET = \"fashion-mnist-small\"", r"DATASET = \"cifar10\"")
    assert changed != text
    assert states(run_all(changed, tmp_path)) == {"right"}
