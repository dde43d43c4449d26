from collections import Counter

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import log_softmax

from hingelab import toy
from hingelab.errors import UserError
from hingelab.widgets import WeightExplorer

SOLVED = [[-1.7, 1.1], [1.8, 1.0], [0.0, -1.9]]


def oracle(weights, X, y, loss, delta=1.0, lam=0.0):
    weights = np.reshape(weights, (-1, 3))
    total = 0
    for scores, true in zip(X @ weights[:, :2].T + weights[:, 2], y, strict=True):
        hinges = np.maximum(0, np.delete(scores, true) - scores[true] + delta)
        signs = np.where(np.arange(len(scores)) == true, 1, -1)
        total += {
            "svm": hinges.sum(),
            "squared_svm": (hinges**2).sum(),
            "softmax": -log_softmax(scores)[true],
            "one_vs_all": np.logaddexp(0, -signs * scores).sum(),
        }[loss]
    return total / len(y) + lam * (weights[:, :2] ** 2).sum()


@pytest.mark.parametrize("loss", ["svm", "squared_svm", "softmax", "one_vs_all"])
def test_the_readout_the_curve_and_a_step_follow_the_chosen_loss(loss):
    w = WeightExplorer("overlapping", loss=loss, lam=0.1, b=[0.1234, 0, -0.4321])
    w.act("Margin", 1.7)
    start, setting = w.state.weights, (w.X, w.y, loss, 1.7, 0.1)
    assert float(w.find("SVM loss").text) == pytest.approx(oracle(start, w.X, w.y, "svm", 1.7), abs=6e-4)
    assert float(w.find("Total").text) == pytest.approx(oracle(start, *setting), abs=6e-4)
    for entry in [(1, 0), (2, 2)]:
        moved = start.copy()
        moved[entry] = 2.5
        assert w.state.loss_along(entry, np.array([0, 2.5]), loss)[1] == pytest.approx(oracle(moved, *setting))
    w.act("Step")
    slopes = approx_fprime(start.ravel(), oracle, 1e-7, *setting).reshape(3, 3)
    assert w.state.weights == pytest.approx(start - 0.1 * slopes, abs=1e-5)


def test_the_goals_in_turn():
    w = WeightExplorer(goal="zero_svm")

    def reached():
        return "Reached" in w.find("WeightExplorer").text

    assert not reached()
    for label, row in enumerate(SOLVED):
        w.act(f"Arrow {label}", row)
    assert reached() and oracle(w.state.weights, w.X, w.y, "svm") == 0
    w.act("Point 0", [-2, 2])
    assert not reached(), "moving the data is no solution"
    w.act("Undo")

    w.act("Goal", "lower_softmax")
    assert not reached()
    w.act("Double W and b")
    assert reached()
    w.act("b[0]", 1)
    assert not reached()
    w.act("Undo")

    w.act("Goal", "shrink")
    assert not reached()
    w.act("Halve W and b")
    assert reached()
    for _ in range(3):
        w.act("Halve W and b")
    assert not reached()


def test_the_pasted_code_is_exactly_the_state_even_after_steps():
    w = WeightExplorer(loss="softmax")
    w.act("Step")
    scope = {"np": np}
    exec(f"def answer():\n    {w.find('Code to paste').text}", scope)
    W, b = scope["answer"]()
    assert np.array_equal(W, w.W) and np.array_equal(b, w.b)


def test_a_loss_reads_zero_only_if_it_is_zero():
    w = WeightExplorer(W=[[-1.5, 1], [1.5, 1], [0, -0.72]], face="svm")
    w.act("Worst")
    assert w.find("SVM loss").text == "8.9e-05" and "e-03" in w.find("Examples").text
    assert WeightExplorer(W=SOLVED).find("SVM loss").text == "0.000"


@pytest.mark.parametrize("theirs", [lambda scores, y: 0.0, lambda scores, y: 42.0, lambda scores, y: None])
def test_no_goal_is_reached_with_a_wrong_loss(theirs):
    w = WeightExplorer(goal="zero_svm", svm_loss=theirs)
    assert "Reached" not in w.find("WeightExplorer").text
    for label, tip in enumerate(SOLVED):
        w.act(f"Arrow {label}", tip)
    assert "Not yet. These weights will do, but your svm_loss" in w.find("WeightExplorer").text


def test_points_can_be_put_back_without_losing_the_weights():
    w = WeightExplorer(goal="zero_svm")
    w.act("Point 3", w.X[3] + 0.02)
    for label, tip in enumerate(SOLVED):
        w.act(f"Arrow {label}", tip)
    assert "Reached" not in w.find("WeightExplorer").text
    w.act("Put points back")
    assert "Reached" in w.find("WeightExplorer").text and w.W.tolist() == SOLVED


def test_a_diverging_run_stops_and_one_undo_takes_it_all_back():
    w = WeightExplorer("overlapping", loss="squared_svm", lam=1)
    start = w.W
    w.act("Step size", 8)
    w.act("Run")
    for _ in range(50):
        if w.running:
            w.tick()
    assert not w.running and "diverge" in w.find("WeightExplorer").text
    w.act("Undo")
    assert np.array_equal(w.W, start)


@pytest.mark.parametrize("face", ["accuracy", "svm", "losses", "full"])
def test_any_sequence_of_input_keeps_it_drawable_and_can_be_undone(face):
    rng = np.random.default_rng(0)
    X, y = toy.load("separable", 7)
    w = WeightExplorer((50 * X, np.array(["<ant>", "bee", "cow"])[y]), face=face, W=np.zeros((3, 2)))
    start = w.state
    for _ in range(80):
        nodes = list(w.find("WeightExplorer").walk())
        assert Counter(node.name for node in nodes if node.name).most_common(1)[0][1] == 1
        node = rng.choice([node for node in nodes if node.on and (node.name[:5] != "Point" or node.name[6:] == "1")])
        kind = node.attrs["data-input"]
        values = {
            "drag": [[0, 0], rng.uniform(-3, 3, 2)],
            "scrub": [0, rng.normal(), -1e4],
            "slide": [node.attrs.get("min"), node.attrs.get("max")],
            "choose": [option.text for option in node.children if kind == "choose"],
            "press": [None],
        }[kind]
        w.act(node.name, values[rng.integers(len(values))])
    while "aria-disabled" not in w.find("Undo").attrs:
        w.act("Undo")
    assert w.state is start


def test_simple_faces_hide_what_has_not_been_taught():
    assert "loss" not in WeightExplorer(face="accuracy").find("WeightExplorer").text.lower()
    text = WeightExplorer(face="svm").find("WeightExplorer").text.lower()
    assert "svm loss" in text and not any(word in text for word in ("softmax", "lam", "∂", "step"))


def test_the_callers_arrays_are_left_alone():
    (X, y), W = toy.load("separable"), np.array(SOLVED)
    w = WeightExplorer((X, y), W=W)
    w.act("Point 0", [0, 0])
    w.act("W[0,0]", 0)
    w.W[1] = 9
    assert np.array_equal(X, toy.load("separable")[0]) and W.tolist() == SOLVED and w.W[1].tolist() == SOLVED[1]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"data": "rings"}, "choose from"),
        ({"data": np.zeros((5, 2))}, "a pair"),
        ({"data": (np.zeros((5, 3)), np.arange(5))}, "2 columns"),
        ({"data": (np.zeros((5, 2)), [0, 1])}, "one label for each"),
        ({"data": (np.zeros((2001, 2)), np.arange(2001) % 2)}, "up to 2000"),
        ({"W": np.zeros((2, 3))}, r"shape \(3, 2\)"),
        ({"b": [0, np.nan, 0]}, "NaN"),
        ({"loss": "hinge"}, "choose from"),
        ({"goal": "zero_svm", "face": "accuracy"}, "'separate'"),
    ],
)
def test_bad_arguments_get_one_sentence(arguments, said):
    with pytest.raises(UserError, match=said):
        WeightExplorer(**arguments)


def test_the_softmax_loss_never_shows_as_zero():
    w = WeightExplorer(W=SOLVED, loss="softmax", goal="lower_softmax")
    for _ in range(9):
        w.act("Double W and b")
        for name in ("Softmax loss", "Data loss", "Total"):
            assert float(w.find(name).text.lstrip("<")) > 0
    assert "to <1e-15" in w.find("WeightExplorer").text
