"""init, progress, reset and update."""

import re
import shutil

import nbformat
import pytest
from click.testing import CliRunner

from hingelab import content
from hingelab.authoring import study
from hingelab.cli import main
from hingelab.workspace import progress, start_page
from tests.authoring.example import NAME, TEXT
from tests.commands import edit, sources
from tests.lessons.catalogue import LESSONS

RIGHT = "def centre(X):\n    return X - row_means(X)"
HELPER = "def row_means(X):\n    return X.mean(axis=1)[:, None]"


def hingelab(*arguments, ok=True):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert (result.exit_code == 0) == ok, result.output
    return result.output


@pytest.fixture
def release(tmp_path, monkeypatch):
    """`release(text)` installs that as the only lesson."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(content, "NOTEBOOKS", tmp_path / "installed")
    (tmp_path / "installed" / "source").mkdir(parents=True)

    def install(text):
        (tmp_path / "installed" / "source" / f"{NAME}.py").write_text(text, "utf-8")
        list(study.build(tmp_path / "installed"))

    return install


@pytest.fixture
def mine(release, tmp_path):
    """The learner's notebook, with a helper cell, a right exercise and a wrong choice."""
    release(TEXT)
    hingelab("init", "work")
    path = tmp_path / "work" / f"{NAME}.ipynb"
    edit(path, centre=RIGHT, what_remains='what_remains = "a"')
    notebook = nbformat.read(path, 4)
    notebook.cells.insert(3, nbformat.v4.new_code_cell(HELPER))
    nbformat.write(notebook, path)
    return path


def test_init_adds_only_what_is_missing(tmp_path):
    hingelab("init", tmp_path)
    assert sorted(path.stem for path in tmp_path.glob("*.ipynb")) == [*LESSONS, "start"]
    edit(tmp_path / "04_svm_loss.ipynb", svm_loss="my work")
    (tmp_path / "05_softmax_loss.ipynb").unlink()
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    assert ": 1." in hingelab("init", tmp_path, "--solutions")
    assert {path: path.read_bytes() for path in before} == before
    assert "NotImplementedError" not in sources(tmp_path / "05_softmax_loss.ipynb")["softmax"]


def test_the_worked_edition_is_done(tmp_path):
    hingelab("init", tmp_path, "--solutions")
    assert [(one.name, one.state) for one in progress.of_folder(tmp_path)] == [(n, "done") for n in LESSONS]


def test_progress_scores_the_saved_notebook_and_says_what_is_next(mine):
    assert "in progress  2 of 4" in hingelab("progress")
    assert f"Next: `new_mean` in {NAME}.ipynb." in hingelab("progress", "work")
    mine.write_text("{")
    assert "cut short" in hingelab("progress")
    assert "no lessons in" in hingelab("progress", "elsewhere", ok=False)


def test_progress_agrees_with_the_notebook_on_an_answer_that_uses_yours(tmp_path):
    hingelab("init", tmp_path)
    answer = 'def svm_loss(scores, y):\n    return lesson.yours("margins")(scores, y).sum(axis=1).mean()'
    edit(tmp_path / "04_svm_loss.ipynb", svm_loss=answer)
    assert "in progress  2 of" in hingelab("progress", tmp_path)


def test_progress_runs_the_notebook_with_the_files_beside_it_and_leaves_them_alone(mine):
    mine.with_name("my_code.py").write_text("def means(X): return X.mean(axis=1)[:, None]")
    notes = mine.with_name("notes.txt")
    notes.write_text("mine")
    tidy = f"import os\nos.remove('notes.txt')\nopen({str(notes)!r}, 'w')"
    edit(mine, centre=f"import my_code\ndef centre(X):\n    return X - my_code.means(X)\n{tidy}")
    for _ in range(2):
        assert "2 of 4" in hingelab("progress")
    assert notes.read_text() == "mine"


def test_progress_survives_an_answer_that_kills_its_process(mine):
    edit(mine, centre="def centre(X):\n    import os\n    os._exit(1)", what_remains='what_remains = "b"')
    assert "1 of 4" in hingelab("progress")


def test_the_start_page_shows_progress_and_keeps_the_learners_notes(mine):
    page = mine.with_name(start_page.NAME)
    edit(page, tips="my notes")
    start_page.refresh(mine.parent)
    nbformat.validate(notebook := nbformat.read(page, 4))
    assert f"({NAME}.ipynb) | in progress | 2 of 4" in notebook.cells[1].outputs[0].data["text/markdown"]
    assert sources(page)["tips"] == "my notes"


def test_reset_keeps_every_old_copy(mine):
    work = mine.read_bytes()
    said = hingelab("reset", "9") + hingelab("reset", mine)
    kept = {path.read_bytes(): path.name for path in (mine.parent / "kept").iterdir()}
    assert len(kept) == 2 and kept[work] in said
    assert mine.read_bytes() == (content.NOTEBOOKS / mine.name).read_bytes()
    assert NAME in hingelab("reset", "nonsense", ok=False)
    assert "holds the originals" in hingelab("reset", "09", "--dir", content.NOTEBOOKS, ok=False)


@pytest.mark.parametrize("stripped", [False, True])
def test_update_carries_answers_and_own_cells_into_the_new_edition(mine, release, stripped):
    if stripped:
        notebook = nbformat.read(mine, 4)
        for number, cell in enumerate(notebook.cells):
            cell.metadata, cell.id = {}, f"cell{number}"
        nbformat.write(notebook, mine)
    assert "up to date" in hingelab("update")
    release(TEXT.replace("A brighter", "A lighter").replace("Adding 20", "Adding 30").replace("points=2", "points=3"))
    hingelab("init", "work")
    assert "2 of 4" in hingelab("progress") and "newer edition" in hingelab("progress")
    work = mine.read_bytes()

    assert "look at them again: what_remains" in hingelab("update")
    nbformat.validate(nbformat.read(mine, 4))
    cells = sources(mine)
    assert (cells["centre"], cells["what_remains"]) == (RIGHT, 'what_remains = "a"')
    assert list(cells.values()).index(HELPER) < list(cells).index("centre")
    assert "A lighter" in "".join(cells.values())
    assert stripped or len(cells) == len(sources(content.NOTEBOOKS / mine.name)) + 1
    assert "3 of 5" in hingelab("progress") and "newer edition" not in hingelab("progress")
    assert [path.read_bytes() for path in (mine.parent / "kept").iterdir()] == [work]


def test_update_keeps_pasted_pictures_and_lines_added_to_locked_cells(mine):
    notebook, pictures = nbformat.read(mine, 4), {"sketch.png": {"image/png": "AAAA"}}
    notebook.cells.append(nbformat.v4.new_markdown_cell("![](attachment:sketch.png)", attachments=pictures))
    notebook.cells[0].update(source="![](attachment:sketch.png)", attachments=pictures)
    nbformat.write(notebook, mine)
    edit(mine, setup=sources(mine)["setup"] + "\nimport math")
    for _ in range(2):
        hingelab("update", "09")
        nbformat.validate(notebook := nbformat.read(mine, 4))
        assert notebook.cells[0].attachments == notebook.cells[-1].attachments == pictures
        assert [cell.source for cell in notebook.cells if "math" in cell.source] == ["import math"]


def test_update_keeps_a_cell_below_the_demonstration_that_it_uses(release, tmp_path):
    demo = '# %%\n# Demo\nshown = 1\n\n# %% answer="centre"'
    release(re.sub(r'# %% answer="centre"', demo, TEXT))
    hingelab("init", "work")
    path = tmp_path / "work" / f"{NAME}.ipynb"
    notebook = nbformat.read(path, 4)
    notebook.cells.insert(list(sources(path)).index("centre"), nbformat.v4.new_code_cell("print(shown)"))
    nbformat.write(notebook, path)
    release(re.sub(r'# %% answer="centre"', demo.replace("1", "2"), TEXT))
    hingelab("update")
    cells = list(sources(path).values())
    assert cells[cells.index("print(shown)") - 1] == "# Demo\nshown = 2"


def test_update_names_an_exercise_whose_parameters_changed(mine, release):
    release(re.sub(r"\bX\b", "rows", TEXT))
    assert "look at them again: centre" in hingelab("update")


def test_a_damaged_check_file_costs_only_its_own_lesson(tmp_path):
    hingelab("init", tmp_path)
    content.checks_file(tmp_path, "01_nearest_neighbors").write_text("{")
    said = hingelab("progress", tmp_path)
    assert said.count("not started") == len(LESSONS) - 1 and "01_nearest_neighbors.json is damaged" in said


def test_a_blank_written_answer_is_not_done(tmp_path):
    hingelab("init", tmp_path / "worked", "--solutions")
    hingelab("init", tmp_path / "work")
    notebook = shutil.copy(tmp_path / "worked" / "04_svm_loss.ipynb", tmp_path / "work")
    edit(notebook, which_weights="YOUR ANSWER HERE")
    assert "in progress  20 of 20  which_weights" in hingelab("progress", tmp_path / "work")


def test_lost_check_data_comes_back(mine):
    shutil.rmtree(mine.parent / "checks")
    hingelab("init", "work")
    assert "2 of 4" in hingelab("progress")
