"""`lesson`, as a notebook uses it."""

import numpy as np
import pytest

import hingelab
from hingelab import content
from hingelab.authoring import checkdata
from hingelab.checks import lesson as lesson_module
from hingelab.checks import records
from hingelab.errors import UserError
from hingelab.safe_writing import write_whole
from tests.lessons.catalogue import data, item

NAME = "04_svm_loss"


@pytest.fixture
def notebook(tmp_path, monkeypatch):
    """`notebook(code)` runs a cell and returns the text that it displayed."""
    monkeypatch.chdir(tmp_path)
    shown, namespace = [], {"np": np, "hingelab": hingelab}
    monkeypatch.setattr(lesson_module, "display", lambda bundle, raw: shown.append(bundle["text/plain"]))

    def run(code):
        shown.clear()
        exec(code, namespace)
        return "\n".join(shown)

    run(f'lesson = hingelab.Lesson("{NAME}")')
    return run


def test_hint_takes_every_name_that_the_lesson_shows(notebook):
    assert "Hint 1 of" in notebook('lesson.hint("margins, vectorised")')
    assert "never scored" in notebook('lesson.hint("car_slips")')
    assert "lesson.solution" in notebook('lesson.hint("which_weights")')


def test_hints_come_one_at_a_time_and_then_offer_the_solution(notebook):
    first, second = item(NAME, "svm_loss").hints
    assert first not in notebook('lesson.check("svm_loss")')
    once, twice = notebook('lesson.hint("svm_loss")'), notebook('lesson.hint("svm_loss")')
    assert first in once and second not in once
    assert second in twice and 'lesson.solution("svm_loss")' in twice


def test_self_study_reveals_solutions_and_model_answers(notebook):
    assert notebook('lesson.solution("svm_loss")') == item(NAME, "svm_loss").solution
    assert notebook('lesson.solution("which_weights")') == item(NAME, "which_weights").model
    assert "C. The true class is included in the sum — yes." in notebook('lesson.solution("find_the_bug")')


def test_a_course_reveals_neither_solutions_nor_verdicts(notebook, tmp_path):
    notebook(f'lesson = hingelab.Lesson("{NAME}", course=True)')
    with pytest.raises(UserError, match="beside the folder `checks`"):
        notebook('lesson.check("svm_loss")')
    write_whole(content.checks_file(tmp_path, NAME), records.dump(checkdata.released(data(NAME, 1))))
    assert "your instructor decides" in notebook('lesson.solution("svm_loss")')
    told = {notebook(f'who_wins = "{letter}"\nlesson.check("who_wins")').replace(letter, "?") for letter in "ABCD"}
    assert len(told) == 1
    assert "0 of 20, and up to 1 more" in notebook("lesson.score()")


def test_yours_is_the_librarys_until_it_passes_and_does_not_depend_on_earlier_answers(notebook):
    assert "hingelab's" in notebook('f = lesson.yours("svm_loss")\nassert f(np.zeros((1, 3)), [0]) == 2')
    notebook("margins = lambda scores, y: None\n" + item(NAME, "svm_loss").solution)
    assert "your `svm_loss`" in notebook("assert f(np.zeros((2, 5)), np.array([0, 1])) == 4 and margins(0, 0) is None")
    notebook("def svm_loss(scores, y): return 42.0")
    assert "hingelab's" in notebook("assert f(np.zeros((1, 3)), [0]) == 2")


def test_a_demonstration_goes_on_if_an_answer_that_passes_raises_there(notebook):
    notebook("def svm_loss(scores, y):\n    assert len(y) != 777\n    return margins(scores, y).sum(axis=1).mean()")
    shown = notebook('assert lesson.yours("svm_loss")(np.zeros((777, 3)), np.zeros(777, int)) == 2')
    assert "Yours passes its check, but here it raised AssertionError" in shown


@pytest.mark.parametrize(
    "head", ["hinge = margins\ndef svm_loss(scores, y):", "def svm_loss(scores, y, hinge=margins):"]
)
def test_yours_runs_an_answer_as_its_check_did(notebook, head):
    notebook(f"def margins(scores, y):\n    return scores\n{head}\n    return hinge(scores, y).sum(axis=1).mean()")
    assert "your `svm_loss`" in notebook('assert lesson.yours("svm_loss")(np.zeros((2, 5)), np.array([0, 1])) == 4')


def test_a_prediction_is_explained_only_once_made(notebook):
    assert "yes" not in notebook('lesson.reveal("car_slips")')
    assert "turns out otherwise" in notebook('car_slips = "a"\nlesson.reveal("car_slips")')
    assert "Points: 0 of 20" in notebook("lesson.score()")


def test_an_answer_read_from_a_live_widget_is_refused(notebook):
    notebook("w = hingelab.widgets.WeightExplorer()\nzero_loss_weights = lambda: (w.W, w.b)")
    assert "Paste the numbers" in notebook('lesson.check("zero_loss_weights")')


def test_an_unknown_name_lists_the_tasks(notebook):
    with pytest.raises(UserError, match="margins, svm_loss"):
        notebook('lesson.hint("svm")')


def test_yours_takes_keywords(notebook):
    notebook(item(NAME, "svm_loss").solution + '\nassert lesson.yours("svm_loss")(np.zeros((1, 3)), y=[0]) == 2')


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ('return lesson.yours("svm_loss")(scores, y)', "ready-made"),
        ('return lesson.yours("margins")(scores, y).sum(axis=1).mean()', "svm_loss: right"),
        ('lesson.check("svm_loss")', "move this line out of your function"),
    ],
)
def test_an_answer_that_uses_the_lesson_does_not_check_itself_for_ever(notebook, line, said):
    assert said in notebook(f'def svm_loss(scores, y):\n    {line}\nlesson.check("svm_loss")')
