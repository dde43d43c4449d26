"""What lesson 06 says of results that its cells do not print."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

from hingelab import datasets, linear, losses
from hingelab.teaching import gradients
from hingelab.widgets import WeightExplorer
from hingelab.widgets.one_vs_all_explorer.three_classes import fit


def test_worked_examples():
    assert losses.one_vs_all_loss([[2, -1, 0]], [0]) == pytest.approx(1.133, abs=5e-4)
    assert gradients.numeric_gradient(lambda w: w[0] ** 3, [2], 0.1) == pytest.approx([12.01])
    dW, _ = gradients.weight_gradient([[2, 1]], [[-0.5, 0.2, 0.3]])
    assert dW.tolist() == [[-1, -0.5], [0.4, 0.2], [0.6, 0.3]]
    assert losses.named("svm").gradient([[3, 4, 2.5, 0]], [0]).tolist() == [[-2, 1, 1, 0]]


def test_one_vs_all_squeezes_the_middle_class_until_the_classes_are_far_apart():
    squeezed, fair = fit(2.0, "one_vs_all"), fit(2.0, "softmax")
    assert (f"{squeezed.recalls[1]:.2f}", f"{fair.recalls[1]:.2f}") == ("0.52", "0.68")
    assert expit(squeezed.scores([-5, 0, 5])[:, 1]) == pytest.approx([1 / 3] * 3)
    assert squeezed.boundary < fair.boundary == pytest.approx(1, abs=0.01)
    assert min(fit(4.0, loss).recalls.min() for loss in ("one_vs_all", "softmax")) > 0.92


def test_a_large_random_sample_gives_the_same_recalls():
    y = np.arange(60_000) % 3
    X = np.random.default_rng(0).normal(2 * (y - 1))[:, None]
    for model, recall in [(OneVsRestClassifier(LogisticRegression()), 0.52), (LogisticRegression(), 0.68)]:
        assert np.mean(model.fit(X, y).predict(X[y == 1]) == 1) == pytest.approx(recall, abs=0.015)


def test_downhill_from_zero_is_a_multiple_of_each_class_mean():
    data = datasets.load("fashion-mnist-small")
    X, y = data.X_train[:300] / 255, data.y_train[:300]
    X -= X.mean(axis=0)
    dW, _ = linear.softmax_gradient(X, y, np.zeros((10, 784)), np.zeros(10))
    assert np.allclose(-dW, [np.mean(y == c) * X[y == c].mean(axis=0) for c in range(10)])


def test_the_svm_run_comes_to_rest_and_the_softmax_run_does_not():
    widget = WeightExplorer("separable", loss="svm")
    for loss, still_running in [("SVM", False), ("Softmax", True)]:
        widget.act("Minimise", loss)
        widget.act("Run")
        for _ in range(600):  # 20 seconds of a run
            widget.tick()
        assert widget.running == still_running
