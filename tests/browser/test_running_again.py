"""What a widget does when its cell, or the cell of the learner's function, runs again."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser
SETUP = 'import numpy as np\nimport hingelab\nlesson = hingelab.Lesson("04_svm_loss")'
ANSWER = "def svm_loss(scores, y):\n    "
RIGHT = "return np.maximum(0, scores - scores[np.arange(len(y)), y, None] + 1).sum(axis=1).mean() - 1"
WIDGET = 'hingelab.widgets.WeightExplorer(face="svm", goal="zero_svm", svm_loss=loss)'


def test_a_widget_follows_each_edit_without_its_cell_running(notebook):
    nb = notebook(SETUP, ANSWER + "raise NotImplementedError()", 'loss = lesson.yours("svm_loss")', WIDGET)
    widget = nb.widget()
    expect(widget.root).to_contain_text("Your svm_loss is not written yet")
    widget.drag("Arrow 0", -48, 24)
    right = widget.number("SVM loss")

    nb.edit(1, ANSWER + "return 42.0")
    expect(widget["SVM loss"]).to_have_text("42.00")
    assert widget.number("Right SVM loss") == right
    nb.edit(1, ANSWER + "while True: pass")
    expect(widget.root).to_contain_text("was stopped")
    nb.edit(1, ANSWER + RIGHT)
    expect(widget.root).to_contain_text("Running your svm_loss.")
    expect(widget["Right SVM loss"]).to_have_count(0)
    assert widget.number("SVM loss") == right


def test_work_survives_shift_enter_and_a_slip_until_the_learner_starts_afresh(notebook):
    nb = notebook(SETUP, "loss = None", WIDGET, "pass")
    widget = nb.widget()
    widget.drag("Arrow 0", -48, 24)
    nb.page.keyboard.press("Shift+Enter")
    expect(widget["Start afresh"]).to_be_visible()
    assert widget.number("W[0,0]") == -1.2

    nb.edit(2, "misspelt")
    nb.edit(2, WIDGET)
    nb.widget().click("Undo")
    assert widget.number("W[0,0]") == -0.2
    widget.drag("Arrow 0", -48, 24)
    widget.click("Start afresh")
    assert widget.number("W[0,0]") == -0.2

    widget.drag("Arrow 0", -48, 24)
    nb.edit(2, WIDGET.replace("(", '("overlapping", '))
    expect(nb.widget()["Data"]).to_have_value("overlapping")
    assert widget.number("W[0,0]") == -0.2


def test_a_training_run_survives_even_if_its_data_is_loaded_again(notebook):
    nb = notebook(SETUP, "data = hingelab.datasets.load()", "hingelab.widgets.TrainingExplorer(data)")
    nb.widget().click("One step")
    nb.run_all()
    expect(nb.widget()["Start afresh"]).to_be_visible()
    nb.widget().click("One step")
    assert nb.widget().number("Steps") == 2
