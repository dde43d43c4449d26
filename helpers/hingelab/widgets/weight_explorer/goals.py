"""Things to achieve by dragging. A goal compares the state now with the state when it was set."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from hingelab.widgets.kit import ui
from hingelab.widgets.weight_explorer.state import State

Progress = tuple[bool, str]  # whether the goal is reached, and a remark


@dataclass(frozen=True)
class Goal:
    title: str
    judge: Callable[[State, State], Progress]
    needs: str  # the loss that must be on show, if any


def _count_with_loss(state: State) -> int:
    """How many examples have a hinge loss that is more than rounding."""
    return int((state.losses("svm") > ui.ZERO).sum())


def _separate(now: State, start: State) -> Progress:
    wrong = int((~now.right).sum())
    return (False, f"Ringed points still wrong: {wrong}.") if wrong else (True, "Every point is in its own region.")


def _zero_svm(now: State, start: State) -> Progress:
    if left := _count_with_loss(now):
        return False, f"Points whose true class does not lead by the margin: {left}."
    return True, "Every true class leads by the margin."


def _lower_softmax(now: State, start: State) -> Progress:
    before, after = (state.losses("softmax").mean() for state in (start, now))
    # Boundaries depend only on the differences between classes, and not on their common scale.
    old, new = ((state.weights - state.weights.mean(axis=0)).ravel() for state in (start, now))
    if old @ new < (1 - 1e-4) * np.linalg.norm(old) * np.linalg.norm(new):
        return False, "A boundary has moved. Undo brings it back."
    if after < 0.99 * before:
        return True, f"It fell from {ui.positive_figure(before)} to {ui.positive_figure(after)}, with the same regions."
    return False, f"It was {ui.positive_figure(before)} at the start."


def _shrink(now: State, start: State) -> Progress:
    before, after = ((state.W**2).sum() for state in (start, now))
    sizes = f"The sum of squares of W was {before:.2f} and is {after:.2f}."
    if left := _count_with_loss(now):
        return False, f"{sizes} Points with a loss: {left}."
    return bool(after < 0.99 * before), sizes


GOALS = {
    "separate": Goal("Classify every point correctly", _separate, ""),
    "zero_svm": Goal("Reach zero SVM loss", _zero_svm, "svm"),
    "lower_softmax": Goal("Lower the softmax loss without moving a boundary", _lower_softmax, "softmax"),
    "shrink": Goal("Keep zero SVM loss with a smaller W", _shrink, "svm"),
}
