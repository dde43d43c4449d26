import numpy as np
import pytest

from hingelab.errors import UserError
from hingelab.widgets import ScoreExplorer

VIEWS = ("svm", "variants", "softmax", "temperature", "both")


def read(widget, name):
    return [float(widget.find(f"{name} of {photo} photo").text) for photo in ("cat", "car", "frog")]


def test_it_starts_on_the_worked_example():
    both, variants = ScoreExplorer(), ScoreExplorer("variants")
    assert read(both, "SVM") == [2.9, 0, 12.9]
    assert read(both, "Softmax") == pytest.approx([2.0404, 0.0791, 6.1565], abs=6e-4)
    assert read(variants, "Squared hinge") == [8.41, 0, 83.25]
    assert read(variants, "With the true class") == [3.9, 1, 13.9]
    assert read(variants, "Mean of the terms") == [1.45, 0, 6.45]
    working = ScoreExplorer("softmax").find("Working for cat photo").text
    assert all(number in working for number in ("24.53", "164.02", "0.18", "0.130", "0.869", "0.001"))


def test_the_buttons_answer_the_questions():
    w = ScoreExplorer()
    w.act("Add 1 to all")
    assert (w.find("SVM loss").text, w.find("Softmax loss").text) == ("5.267", "2.759")
    w.act("All near 0")
    assert float(w.find("SVM loss").text) == 2
    assert float(w.find("Softmax loss").text) == pytest.approx(np.log(3), abs=1e-3)
    w.act("Reset")
    w.act("Double")
    assert read(w, "SVM") == [4.8, 0, 23.8]


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("scores", [[1000, -1000, 0], np.arange(20).reshape(2, 10), [[10, 9]]])
def test_every_view_draws_other_scores_without_overflow(view, scores):
    with np.errstate(over="raise", invalid="raise"):
        text = ScoreExplorer(view, scores=scores, y=[1] * len(np.atleast_2d(scores))).find("ScoreExplorer").text
    assert "nan" not in text and "inf" not in text


def test_it_runs_the_learners_functions():
    w = ScoreExplorer(svm_loss=lambda scores, y: 7.0, softmax_loss=lambda scores, y: np.nan)
    assert (w.find("SVM loss").text, w.find("Softmax loss").text) == ("7.000", "–")
    assert "Your softmax_loss returned NaN" in w.find("ScoreExplorer").text


@pytest.mark.parametrize(
    "arguments",
    [{"view": "hinge"}, {"scores": [1, 2]}, {"y": [0, 1, 3]}, {"classes": "ab"}, {"scores": np.ones((11, 2)), "y": 0}],
)
def test_bad_arguments_get_one_sentence(arguments):
    with pytest.raises(UserError):
        ScoreExplorer(**arguments)


def test_the_smooth_max_stays_in_view_at_the_highest_temperature():
    w = ScoreExplorer("temperature")
    w.act("Temperature", -1)
    for photo, value in zip(("cat", "car", "frog"), read(w, "Smooth max"), strict=True):
        assert 10 < value < w.find(f"Scores of {photo} photo").y.high
    assert max(np.subtract(read(w, "Smooth max"), read(w, "Max"))) < 10 ** w.find("Gap").y.high


def test_the_three_gaps_can_be_told_apart():
    marks = [node for node in ScoreExplorer("temperature").find("Gap").walk() if node.attrs.get("class") == "hl-point"]
    cat, car, frog = (float(mark.attrs["d"].split("m")[0].split()[1]) for mark in marks)
    assert frog + 6 < cat < car - 6  # pixels from the top


def test_all_photos_share_one_axis():
    w = ScoreExplorer()
    w.act("Double")
    assert len({w.find(f"Scores of {photo} photo").y for photo in ("cat", "car", "frog")}) == 1


def test_the_softmax_loss_never_shows_as_zero():
    w = ScoreExplorer(scores=[10, -100, -100], y=0)
    assert w.find("Softmax loss").text == w.find("Softmax of cat photo").text == "<1e-15"


def test_the_learners_softmax_and_log_sum_exp_are_drawn_even_when_wrong():
    w = ScoreExplorer("temperature", softmax=lambda s: np.full(s.shape, 0.25), log_sum_exp=lambda s: s.max(axis=1) + 2)
    w.act("Temperature", 11)
    assert read(w, "Smooth max") == pytest.approx([9.1, 8.9, 6.5])  # T = 2
    assert w.find("Working for cat photo").text.count("0.250") == 3
    assert w.find("ScoreExplorer").text.count("where the right value is") == 2


def test_a_tiny_hinge_loss_does_not_read_zero():
    w = ScoreExplorer("svm", scores=[1, 0.0001], y=0)
    assert w.find("SVM loss").text == w.find("SVM of example 0").text == "1.0e-04"
