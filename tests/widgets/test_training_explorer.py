from dataclasses import replace

import numpy as np
import pytest

from hingelab import datasets, linear
from hingelab.errors import UserError
from hingelab.widgets import TrainingExplorer

DATA = datasets.load()


def finish(widget):
    widget.act("Start")
    while widget.running:
        widget.tick()
    return widget


def text(widget):
    return widget.find("TrainingExplorer").text


def test_a_run_ends_on_the_model_that_train_gives_for_the_chosen_settings():
    widget = TrainingExplorer(DATA)
    for name, value in [("Loss", "SVM"), ("Learning rate", 3), ("Batch size", 5), ("lam", 3), ("Momentum", 1)]:
        widget.act(name, value)
    settings = {"learning_rate": 3e-4, "batch_size": 256, "lam": 0.1, "momentum": 0.5, "epochs": 5}
    model = linear.train(DATA.X_train[:5000], DATA.y_train[:5000], "svm", **settings)
    np.testing.assert_allclose(finish(widget).model.W, model.W, atol=1e-8)
    right = (DATA.X_train[-500:] @ model.W.T + model.b).argmax(axis=1) == DATA.y_train[-500:]
    assert widget.find("Validation accuracy").text == f"{100 * right.mean():.1f}"
    assert widget.find("Steps").text == "100"


def test_stop_keeps_the_place_and_a_change_starts_afresh_beside_the_old_curve():
    widget = TrainingExplorer(DATA)
    widget.act("One step")
    assert widget.find("Minibatch loss").text == f"{np.log(10):.3f}"
    widget.act("Start")
    widget.tick()
    widget.act("Stop")
    assert (widget.running, widget.find("Steps").text) == (False, "2")
    widget.act("lam", 0)
    assert widget.model is None and "the run before" in text(widget)
    widget.act("Reset")
    assert "the run before" not in text(widget)


def test_the_learners_step_moves_the_weights():
    def doubled(w, velocity, gradient, learning_rate, momentum):
        velocity = momentum * velocity - 2 * learning_rate * gradient
        return w + velocity, velocity

    theirs, library = TrainingExplorer(DATA, momentum_step=doubled), TrainingExplorer(DATA, learning_rate=0.002)
    for widget in [theirs, library] * 5:
        widget.act("One step")
    np.testing.assert_allclose(theirs.model.W, library.model.W, atol=1e-9)
    assert "Running your momentum_step" in text(theirs)


def test_a_step_that_fails_on_W_alone_is_reported_and_training_goes_on():
    widget = TrainingExplorer(DATA, momentum_step=lambda w, v, *_: (w.T, v))
    widget.act("One step")
    assert "Your momentum_step returned shape (784, 10)" in text(widget)
    assert widget.model.W.any()


@pytest.mark.parametrize("loss", ["softmax", "squared_svm"])
def test_a_diverging_run_says_so_and_can_start_again(loss):
    widget = finish(TrainingExplorer(DATA, loss, learning_rate=3, lam=10))
    assert "Training diverged" in text(widget) and widget.find("Minibatch loss").text == "diverged"
    widget.act("Learning rate", 0)
    widget.act("One step")
    assert "diverged" not in text(widget) and widget.find("Steps").text == "1"
    assert widget.find("Loss curve").y.high == pytest.approx(1.05 * widget.run.loss[0])


def test_a_tiny_colour_set_whose_last_class_falls_among_the_validation_images():
    X = np.random.default_rng(0).integers(256, size=(3, 48), dtype=np.uint8)
    tiny = replace(
        DATA, X_train=X, y_train=np.arange(3), classes=["<b>", "é", "a long class name"], image_shape=(4, 4, 3)
    )
    widget = finish(TrainingExplorer(tiny))
    assert widget.find("Validation accuracy").text == "0.0"
    assert "<b>éa long cl…" in widget.find("Templates").text


def test_two_training_images_of_two_classes_leave_none_to_validate_on():
    with pytest.raises(UserError, match="too few"):
        TrainingExplorer(replace(DATA, X_train=DATA.X_train[:2], y_train=np.arange(2)))


@pytest.mark.parametrize("bad", [{"loss": "hinge"}, {"batch_size": 0}, {"lam": -1}, {"momentum": 1}])
def test_bad_settings_are_refused_at_once(bad):
    with pytest.raises(UserError, match=next(iter(bad))):
        TrainingExplorer(DATA, **bad)


def test_a_run_comes_back_with_its_settings_and_ends_when_the_function_is_edited():
    notebook, code = {}, "def momentum_step(w, v, g, rate, momentum): return w - rate * g, "
    exec(code + "v", notebook)
    widget = TrainingExplorer(DATA, momentum_step=notebook["momentum_step"])
    widget.act("One step")
    run = widget.run
    widget.act("Batch size", 3)
    assert widget.model is None
    widget.act("Batch size", 4)
    assert widget.run is run and "the run before" not in text(widget)

    exec(code + "0 * v", notebook)
    assert "used your earlier momentum_step" in text(widget) and widget.model is run.model
    widget.act("Start")
    assert widget.run.taken == 0 and "the run before" in text(widget)
