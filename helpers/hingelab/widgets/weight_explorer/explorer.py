"""The WeightExplorer's layout, and what each of its controls does."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hingelab import losses, toy
from hingelab.arrays import Floats, Indices, as_amount, one_of
from hingelab.errors import UserError
from hingelab.widgets.kit import Explorer, Node, Plot, half_planes, ui
from hingelab.widgets.weight_explorer import panels
from hingelab.widgets.weight_explorer.goals import GOALS
from hingelab.widgets.weight_explorer.state import LARGEST_WEIGHT, REACH, Entry, State, initial_state

# face: the losses that it always shows
FACES = {"accuracy": (), "svm": ("svm",), "losses": ("svm", "softmax"), "full": ("svm", "softmax")}
# In the full face, the table has room for two losses: the one being minimised, and one to compare it with.
COLUMNS = {
    "svm": ("svm", "softmax"),
    "softmax": ("svm", "softmax"),
    "squared_svm": ("svm", "squared_svm"),
    "one_vs_all": ("one_vs_all", "softmax"),
}
LAMS = (0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1)
STEP_SIZES = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10)


class WeightExplorer(Explorer):
    """Drag the weights of a linear classifier in the plane, and see its regions and losses change.

    Parameters
    ----------
    data : str or tuple of (X, y), default "separable"
        "separable", "overlapping", "quadrants", "ring" or "modes". Or your own X of shape (N, 2) and y of shape (N,),
        with up to 2,000 points in 2 to 10 classes.
    loss : {"svm", "squared_svm", "softmax", "one_vs_all"}, default "svm"
        The loss that Step and Run minimise.
    W : array of shape (C, 2), optional
        The weights to start from.
    b : array of shape (C,), optional
        The biases to start from.
    svm_loss, softmax_loss : callable, optional
        Your `f(scores, y)`, which gives the mean loss. By default the library's runs.
    goal : {"separate", "zero_svm", "lower_softmax", "shrink"}, optional
        A challenge to show. `face` must include the loss that it is about.
    face : {"full", "losses", "svm", "accuracy"}, default "full"
        How much to show. "losses" has the SVM and softmax losses. "full" has every loss, and gradient descent.
    lam : float, default 0.0
        The strength of the penalty on W. It needs `face="full"`.

    Attributes
    ----------
    W, b : ndarray
        The weights and biases as they are now.
    X, y : ndarray
        The points as they are now, and their classes.
    code : str
        A line of Python that returns this W and b, to paste into an answer.
    """

    def __init__(
        self,
        data: str | tuple[ArrayLike, ArrayLike] = "separable",
        *,
        loss: str = "svm",
        W: ArrayLike | None = None,
        b: ArrayLike | None = None,
        svm_loss: Callable[..., float] | None = None,
        softmax_loss: Callable[..., float] | None = None,
        goal: str | None = None,
        face: str = "full",
        lam: float = 0.0,
    ) -> None:
        start = replace(initial_state(data, W, b), loss=one_of("loss", loss, losses.LOSSES), lam=as_amount(lam, "lam"))
        self.face = one_of("face", face, FACES)
        if lam and face != "full":
            raise UserError('The penalty appears only in the full face; leave out lam, or pass face="full".')
        self._goals = {key: each for key, each in GOALS.items() if each.needs in ("", *FACES[face])}
        self.goal = one_of("goal", goal, [None, *self._goals])
        super().__init__()
        given = {"svm": (svm_loss, losses.svm_loss), "softmax": (softmax_loss, losses.softmax_loss)}
        self._losses = {loss: self.learner(f"{loss}_loss", *given[loss]) for loss in FACES[face]}
        self.state = self._given = self._start = self._goal_start = self._gesture_start = start
        self.step_size = 0.1
        self._past: deque[tuple[State, State, State]] = deque(maxlen=200)
        self._selected = 0
        self._entry: Entry = (0, 0)
        self._bias_grips: dict[int, float] = {}  # how far along its line each bias handle was left
        self._points: tuple[Floats | None, Node | str] = (None, "")
        self._message = ""
        self._random = np.random.default_rng(0)

    @property
    def W(self) -> Floats:
        return self.state.W.copy()

    @property
    def b(self) -> Floats:
        return self.state.b.copy()

    @property
    def X(self) -> Floats:
        return self.state.X.copy()

    @property
    def y(self) -> Indices:
        return self.state.y.copy()

    @property
    def code(self) -> str:
        """Python that returns the present W and b. It is one line, so it works at whatever indentation it is pasted."""
        return f"return np.array({self.W.tolist()}), np.array({self.b.tolist()})"

    def draw(self) -> Node:
        state, full = self.state, self.face == "full"
        shown = COLUMNS[state.loss] if full else FACES[self.face]
        values = {loss: self._mean(loss) for loss in {*FACES[self.face], *shown}}
        heights = {loss: values[loss] + state.penalty for loss in ([state.loss] if full else shown)}
        goal = self._goal_note()
        table, guide = panels.examples_table(state, shown, self._selected, self._select), ui.note(self._guide())
        beside = ui.column(
            self._readouts(values),
            panels.matrix(state, self._set_entry, gradient=full),
            panels.curve(state, self._entry, heights, tangent=full) if shown else table,
            width=280,
        )
        extra = self._descent(values[state.loss]) if full else ui.column(guide, width=280)
        return ui.column(
            self._menus(),
            goal,
            ui.row(self._plane(), beside),
            self._actions(),
            self.function_notes(),
            ui.row(table, extra) if shown else guide,
            ui.note(self._message, "problem") if self._message else None,
            guide if full else None,
            ui.code("Code to paste", self.code),
        )

    def _mean(self, loss: str) -> float:
        if loss not in self._losses:
            return float(self.state.losses(loss).mean())
        return self._unit(loss) * self._losses[loss](self.state.scores / self._unit(loss), self.state.y)

    def _unit(self, loss: str) -> float:
        """The learner's SVM loss has margin 1. Measuring scores in margins gives the loss for any other."""
        return self.state.delta if loss == "svm" else 1.0

    def _readout(self, loss: str, value: float) -> Node:
        function = self._losses[loss]
        text = "–" if function.problem else panels.loss_text(value, loss)
        right = function.right(lambda expected: panels.loss_text(self._unit(loss) * expected, loss))
        return ui.readout(f"{losses.named(loss).title} loss", text, right=right, main=True)

    def _readouts(self, values: dict[str, float]) -> Node:
        outputs, right = [self._readout(loss, values[loss]) for loss in self._losses], self.state.right
        return ui.row(*outputs, ui.readout("Accuracy", f"{right.mean():.{0 if len(right) < 200 else 1}%}"))

    def _guide(self) -> str:
        sentences = [
            "Drag an arrow's tip (a row of W), the hollow handle on its dashed zero line (b), a number or a point.",
            "Ringed points are classified wrongly, and the boxed one is the table's shaded row.",
            "In the faint bands, the winner leads by less than the margin." if self._has_margin() else "",
            "∂ is the loss's slope, and grey arrows point downhill." if self.face == "full" else "",
        ]
        return " ".join(filter(None, sentences))

    def _has_margin(self) -> bool:
        return self.face != "accuracy" and "svm" in self.state.loss

    def _menus(self) -> Node:
        goals: dict[Any, str] = {None: "None", **{key: goal.title for key, goal in self._goals.items()}}
        return ui.toolbar(
            ui.choice("Data", self.state.data, [self._given.data, *toy.NAMES], self._set_data),
            ui.choice("Goal", self.goal, goals, self._set_goal),
        )

    def _goal_note(self) -> Node | None:
        if self.goal is None:
            return None
        goal = GOALS[self.goal]
        reached, remark = goal.judge(self.state, self._goal_start)
        if self._points_moved():
            reached, remark = False, "It counts only with the points where they began: press Put points back."
        elif self.state.delta != 1:
            reached, remark = False, "It counts only with Margin at 1."
        elif reached and (function := self._losses.get(goal.needs)):
            function.try_on(self._start.scores, self._start.y)  # where the loss is 0, many wrong functions are right
            if function.faulty:
                reached, remark = False, f"These weights will do, but your {function.name} needs mending: see below."
        return ui.note(f"{'✓ Reached.' if reached else 'Not yet.'} {remark}", "good" if reached else "plain")

    def _points_moved(self) -> bool:
        return not np.array_equal(self.state.X, self._start.X)

    def _plane(self) -> Plot:
        state, unit = self.state, self.state.reach / REACH
        plot = panels.plane(state, self._selected, self._has_margin())
        step = 0.1 * 10 ** round(np.log10(unit))
        if self._points[0] is not state.X:  # most drags move no point, and there may be hundreds
            radius = panels.point_radius(state)
            plot.movable_points("Point", state.X, state.y, self._move_point, radius=radius, step=step)
            self._points = (state.X, plot.handles.children.pop())
        plot.handles.children.append(self._points[1])
        plot.new_layer()
        panels.draw_arrows(plot, state, descent=self.face == "full")
        for label, tip in enumerate(panels.tips(state)):
            plot.handle(f"Arrow {label}", tip, partial(self._move_arrow, label), label, step=0.1 * unit, shape=None)
        for label in np.flatnonzero(state.W.any(axis=1)).tolist():
            at = half_planes.point_on_zero_line(state.W[label], state.b[label], self._bias_grips.get(label, 3 * unit))
            move = partial(self._move_line, label)
            plot.handle(f"Line {label}", at, move, label, step=step, radius=4.5, hollow=True)
            plot.label(at[0], at[1], "b" + ui.subscript(label), shift=(0, 17 if at[1] > 0 else -17))
        return plot

    def _actions(self) -> Node:
        return ui.toolbar(
            *([self.run_button(), ui.button("Step", self._step)] if self.face == "full" else []),
            ui.button("Undo", self._undo, disabled=not self._past),
            ui.button("Reset", self._reset),
            ui.button("Randomise", self._randomise),
            ui.button("Double W and b", partial(self._scale, 2)),
            ui.button("Halve W and b", partial(self._scale, 0.5)),
            ui.button("Put points back", self._put_points_back) if self._points_moved() else None,
        )

    def _descent(self, data_loss: float) -> Node:
        state = self.state
        titles = {key: loss.title for key, loss in losses.LOSSES.items()}
        terms: dict[str, str] = {
            "Data loss": panels.loss_text(data_loss, state.loss),
            "Penalty": panels.loss_text(state.penalty),
            "Total": panels.loss_text(data_loss + state.penalty, state.loss),
        }
        return ui.column(
            ui.choice("Minimise", state.loss, titles, self._field("loss")),
            ui.row(*(ui.readout(name, value) for name, value in terms.items())),
            ui.ladder("lam", state.lam, LAMS, self._field("lam")),
            ui.slider("Margin", state.delta, 0.1, 3, self._field("delta"), step=0.1),
            ui.ladder("Step size", self.step_size, STEP_SIZES, self.setter("step_size")),
            width=280,
        )

    def before_gesture(self, name: str) -> None:
        self._gesture_start, self._message = self.state, ""

    def _change(self, state: State) -> None:
        """Move to `state`. The first change of a gesture or a run is the one that Undo returns to."""
        if self.state is self._gesture_start:
            self._past.append((self.state, self._start, self._goal_start))
        self.state = state

    def _field(self, name: str) -> Callable[[Any], None]:
        return lambda value: self._change(replace(self.state, **{name: value}))

    def _set_weights(self, weights: Floats) -> None:
        if np.abs(weights).max() > max(LARGEST_WEIGHT, np.abs(self.state.weights).max()):
            cause = " The steps diverge: Undo, and take a smaller step size." if self.running else ""
            self.running, self._message = False, f"A weight would pass {LARGEST_WEIGHT:,.0f}.{cause}"
        elif not np.array_equal(weights.round(6), self.state.weights):
            self._change(self.state.with_weights(weights))

    def _set_entry(self, entry: Entry, value: float) -> None:
        self._entry, weights = entry, self.state.weights.copy()
        weights[entry] = value
        self._set_weights(weights)

    def _move_arrow(self, label: int, tip: Floats) -> None:
        before = self._gesture_start
        start = panels.tips(before)[label]
        # An arrow too long for the plane is drawn shortened, and keeps that scale while it is held.
        scale = max(np.abs(before.W[label]).max(), REACH) / before.reach
        weights = self.state.weights.copy()
        weights[label, :2] = before.W[label] if np.array_equal(tip, start) else tip * scale
        self._entry = (label, int(np.abs(tip - start).argmax()))
        self._set_weights(weights)

    def _move_line(self, label: int, through: Floats) -> None:
        w = self.state.W[label]
        self._bias_grips[label] = float(w[0] * through[1] - w[1] * through[0]) / float(np.hypot(*w))
        bias, now = -float(w @ through), float(self.state.b[label])
        self._set_entry((label, 2), now if np.isclose(bias, now) else round(bias, 2))

    def _move_point(self, index: int, to: Floats) -> None:
        self._selected, X = index, self.state.X.copy()
        X[index] = to
        if not np.array_equal(X, self.state.X):
            self._change(replace(self.state, X=X))

    def _put_points_back(self) -> None:
        self._change(replace(self.state, X=self._start.X))

    def _select(self, index: int) -> None:
        self._selected = index

    def _step(self) -> None:
        self._set_weights(self.state.weights - self.step_size * self.state.gradient)

    def tick(self) -> None:
        if not self.dragging or self.dragging in ("Step size", "lam", "Margin") or self.dragging.startswith("Point"):
            before = self.state
            self._step()
            if self.state is before and not self.dragging:
                self.running = False

    def _scale(self, factor: float) -> None:
        self._set_weights(factor * self.state.weights)

    def _randomise(self) -> None:
        self._set_weights((self._random.uniform(-2, 2, self.state.weights.shape) * [1, 1, 0.5]).round(1))

    def _reset(self) -> None:
        self._change(replace(self._start, loss=self.state.loss))
        self.running, self._goal_start, self._bias_grips = False, self.state, {}

    def _undo(self) -> None:
        self.state, self._start, self._goal_start = self._past.pop()
        self.running, self._selected = False, min(self._selected, len(self.state.y) - 1)
        self._entry = (min(self._entry[0], len(self.state.W) - 1), self._entry[1])

    def _set_data(self, name: str) -> None:
        start = self._given if name == self._given.data else initial_state(name)
        self._change(replace(start, loss=self.state.loss, lam=self.state.lam, delta=self.state.delta))
        self._start, self._goal_start = start, self.state
        self._selected, self._entry, self._bias_grips = 0, (0, 0), {}

    def _set_goal(self, goal: str | None) -> None:
        self.goal, self._goal_start = goal, self.state
