import sys

import numpy as np
import pytest

from hingelab import losses
from hingelab.checks.yours import Current
from hingelab.errors import UserError
from hingelab.widgets.kit import learner_function
from hingelab.widgets.kit.learner_function import LearnerFunction


def unwritten(x):
    raise NotImplementedError


def broken(x):
    return x[0] + x[7]


def spins_and_swallows(x):
    while True:
        try:
            sum(range(1000))
        except Exception:
            continue


@pytest.mark.parametrize(
    ("theirs", "said"),
    [
        (unwritten, "not written yet"),
        (broken, "raised IndexError"),
        (broken, "return x[0] + x[7]"),
        (lambda x: None, "returned None"),
        (lambda x: "3", "real numbers"),
        (lambda x: x, "returned shape (2,), but a single number is needed"),
        (lambda x: np.log(-x[0]), "NaN"),
        (lambda x: x[0] / 0, "infinity"),
        (lambda: 1, "TypeError"),
        (lambda x: sys.exit(), "SystemExit"),
    ],
)
def test_the_library_stands_in_and_the_cause_is_named(theirs, said):
    function = LearnerFunction("total", theirs, np.sum)
    assert function(np.array([1.0, 2.0])) == 3
    assert said in function.status


def test_an_endless_loop_is_stopped_once_and_not_run_again(monkeypatch):
    monkeypatch.setattr(learner_function, "SECONDS", 0.05)
    calls = []
    function = LearnerFunction("total", lambda x: spins_and_swallows(calls.append(x)), np.sum)
    assert [function(np.ones(2)), function(np.ones(3))] == [2, 3]
    assert len(calls) == 1 and "was stopped" in function.status


def test_their_result_is_used_and_their_writes_are_not():
    def theirs(x):
        x *= 10
        return [x, x.sum()]

    function, x = LearnerFunction("pair", theirs, lambda x: (x, x.sum())), np.ones(2)
    array, total = function(x)
    assert (array.tolist(), total, x.tolist()) == ([10, 10], 20, [1, 1])


def test_a_later_success_in_the_same_drawing_does_not_hide_a_failure():
    function = LearnerFunction("total", broken, np.sum)
    function(np.ones(2)), function(np.ones(8))
    assert "IndexError" in function.problem


def test_a_result_passed_in_place_of_the_function_is_refused():
    with pytest.raises(UserError, match="without calling it"):
        LearnerFunction("total", 3.0, np.sum)


def test_the_librarys_function_is_not_called_theirs():
    assert LearnerFunction("loss", losses.svm_loss, losses.svm_loss).status == "Running the library's loss."
    assert LearnerFunction("loss", losses.squared_svm_loss, losses.svm_loss).status == "Running the library's loss."
    assert LearnerFunction("loss", lambda scores, y: 0, losses.svm_loss).status == "Running your loss."


def test_the_line_is_found_in_a_helper_from_another_cell():
    cell = {}
    exec("def total(x): return broken(x)", globals(), cell)
    function = LearnerFunction("total", cell["total"], np.sum)
    function(np.ones(2))
    assert "return x[0] + x[7]" in function.status


@pytest.mark.parametrize(
    ("theirs", "library", "said"),
    [
        (lambda x: 42, np.sum, "Here it gives 42 where the right value is 3."),
        (lambda x: x * [1, 5], np.abs, "10 at [1] where the right value is 2."),
        (lambda x: (x, 0), lambda x: (x, 1.0), "0 where the right value is 1, in result 2 of 2."),
        (lambda x: 3.0004, np.sum, "3.0004 where the right value is 3."),
    ],
)
def test_a_wrong_result_is_shown_beside_the_right_one(theirs, library, said):
    function = LearnerFunction("f", theirs, library)
    function(np.array([1.0, 2.0]))
    assert said in function.status and function.faulty


def test_single_precision_is_not_called_wrong():
    function = LearnerFunction("total", lambda x: x.astype(np.float32).sum(), np.sum)
    function(np.full(1000, 0.1))
    assert function.status == "Running your total."


@pytest.mark.parametrize("through_yours", [True, False])
def test_edits_to_the_function_and_its_helpers_are_followed(through_yours):
    notebook, x = {}, np.ones(2)
    code = "def part(x): raise NotImplementedError\ndef total(x): return part(x).sum()"
    exec(code, notebook)
    given = Current("total", notebook, None) if through_yours else notebook["total"]
    function = LearnerFunction("total", given, np.sum)
    assert function(x) == 2 and "Your part is not written yet" in function.status
    exec(code, notebook)
    assert not function.outdated

    exec("def part(x): return 3 * x", notebook)
    assert function.look_up() and function(x) == 6 and "It calls your part." in function.status
    exec("def total(x): return x.sum()", notebook)
    assert function.look_up() and function(x) == 2 and function.status == "Running your total."
