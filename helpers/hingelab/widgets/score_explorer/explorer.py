"""The ScoreExplorer's layout, and what each of its controls does."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hingelab import losses
from hingelab.arrays import Floats, as_class_numbers, as_floats, as_matrix, one_of
from hingelab.errors import UserError
from hingelab.widgets.kit import Explorer, Node, Plot, ui
from hingelab.widgets.score_explorer.cards import HINGE_VIEWS, LARGEST_SCORE, SOFTMAX_VIEWS, Card, smooth_max, variants

CLASSES = ("cat", "car", "frog")
SCORES = ((3.2, 5.1, -1.7), (1.3, 4.9, 2.0), (2.2, 2.5, -3.1))
TEMPERATURES = (0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 7, 10)
MOST = 10  # examples, and classes
MEANS = {"SVM loss": "svm_loss", "Softmax loss": "softmax_loss", "Squared hinge loss": "squared_svm_loss"}
_LEAST_GAP = 0.001

_HINGE = "The dashed line lies 1 below the true class's score. A wrong class pays for each unit above it (arrows)."
GUIDES = {
    "svm": _HINGE,
    "variants": _HINGE,
    "softmax": "Each probability p is exp(score) divided by the sum of the exp column.",
    "temperature": "The solid line is the smooth max, T log Σ exp(score / T), and the dashed line is the max.",
    "both": f"{_HINGE} p is the softmax probability.",
}


class ScoreExplorer(Explorer):
    """Drag class scores as bars, and see how each loss is worked out from them.

    Parameters
    ----------
    view : {"both", "svm", "variants", "softmax", "temperature"}, default "both"
        What to show. "both" has the SVM and softmax losses, and "variants" has three other forms of the SVM loss.
    scores : array of shape (N, C) or (C,), optional
        Up to 10 rows of 2 to 10 scores. By default, the example with a cat, a car and a frog.
    y : array of shape (N,) or int, optional
        The true class of each row. It is required with `scores`.
    classes : sequence of str, optional
        A name for each class.
    svm_loss, softmax_loss, squared_svm_loss : callable, optional
        Your `f(scores, y)`, which gives the mean loss shown below the bars. By default the library's runs.
    softmax : callable, optional
        Your `softmax(scores)`, which gives the probabilities in the column p.
    log_sum_exp : callable, optional
        Your `log_sum_exp(scores)`, which gives the smooth max in the view "temperature".

    Attributes
    ----------
    scores : ndarray of shape (N, C)
        The scores as they are now.
    """

    def __init__(
        self,
        view: str = "both",
        *,
        scores: ArrayLike | None = None,
        y: ArrayLike | None = None,
        classes: Sequence[str] | None = None,
        svm_loss: Callable[..., float] | None = None,
        softmax_loss: Callable[..., float] | None = None,
        squared_svm_loss: Callable[..., float] | None = None,
        softmax: Callable[..., Floats] | None = None,
        log_sum_exp: Callable[..., Floats] | None = None,
    ) -> None:
        self.view = one_of("view", view, GUIDES)
        self._start = as_matrix(np.atleast_2d(as_floats(SCORES if scores is None else scores, "scores")), "scores")
        examples, count = self._start.shape
        if examples > MOST or not 2 <= count <= MOST:
            raise UserError(f"scores may have up to {MOST} rows of 2 to {MOST} classes, not {examples} of {count}.")
        if y is None and scores is not None:
            raise UserError("Give y with scores: the number of the true class for each row.")
        self.y = as_class_numbers(np.arange(3) if y is None else np.atleast_1d(y), "y", examples, count)
        usual = CLASSES if count == len(CLASSES) else range(count)
        self.classes = tuple(map(str, usual if classes is None else classes))
        if len(self.classes) != count or len(set(self.classes)) != count:
            raise UserError(f"classes must hold {count} different names, one for each column of scores.")
        super().__init__()
        self._titles = [f"{self.classes[true]} photo" for true in self.y]
        if len(set(self._titles)) < examples or self.classes[0] == "0":
            self._titles = [f"example {i}" for i in range(examples)]
        given = {
            "svm_loss": (svm_loss, HINGE_VIEWS),
            "squared_svm_loss": (squared_svm_loss, ["variants"]),
            "softmax": (softmax, SOFTMAX_VIEWS),
            "log_sum_exp": (log_sum_exp, ["temperature"]),
            "softmax_loss": (softmax_loss, SOFTMAX_VIEWS),
        }
        self._in_view = {
            name: self.learner(name, theirs, getattr(losses, name))
            for name, (theirs, views) in given.items()
            if view in views
        }
        self._random = np.random.default_rng(0)
        self.scores: Floats = self._start.astype(float)
        self.temperature: float = 1.0
        self._limits = _limits(self.scores)

    def draw(self) -> Node:
        with_slider = self.view == "temperature"
        cooled = self.scores / self.temperature
        probabilities = self._in_view.get("softmax", np.zeros_like)(cooled)
        lines = self.temperature * self._in_view["log_sum_exp"](cooled) if with_slider else np.zeros(len(cooled))
        if self.dragging in (None, "Temperature"):
            self._limits = _limits(np.append(self.scores, lines.clip(-10 * LARGEST_SCORE, 10 * LARGEST_SCORE)))
        cards = [self._card(i, probabilities[i], float(lines[i])) for i in range(len(self.y))]
        arrange = ui.row if len(self.classes) <= 3 else ui.column
        return ui.column(
            ui.ladder("Temperature", self.temperature, TEMPERATURES, self.setter("temperature"))
            if with_slider
            else None,
            arrange(*(card.draw(self._limits) for card in cards)),
            ui.row(self._gap_chart(lines), ui.column(self._means(), width=180)) if with_slider else self._means(),
            ui.toolbar(
                ui.button("Add 1 to all", lambda: self._set_scores(self.scores + 1)),
                ui.button("Double", lambda: self._set_scores(self.scores * 2)),
                ui.button("Halve", lambda: self._set_scores(self.scores / 2)),
                ui.button("All near 0", lambda: self._set_scores(self._random.normal(0, 1e-4, self.scores.shape))),
                ui.button("Reset", self._reset),
            ),
            ui.note(f"Drag the end of a bar, or drag or type a score. {GUIDES[self.view]}"),
        )

    def _card(self, i: int, probabilities: Floats, line: float) -> Card:
        example = i, self._titles[i], self.scores[i], int(self.y[i]), self.classes
        return Card(*example, self.view, self.temperature, probabilities, line, partial(self._set_score, i))

    def _means(self) -> Node:
        names = ["SVM loss"] if self.view in HINGE_VIEWS else []
        if self.view in SOFTMAX_VIEWS:
            names.append("Softmax loss")
        others = variants(self.scores, self.y) if self.view == "variants" else {}
        remark = f"(mean of {len(self.y)})" if len(self.y) > 1 and not others else ""

        def readout(name: str) -> Node:
            if name not in MEANS:
                return ui.readout(name, ui.hinge_figure(others[name].mean()))
            function, show = self._in_view[MEANS[name]], ui.positive_figure if "Soft" in name else ui.hinge_figure
            value = function(self.scores / self.temperature, self.y)
            text = "–" if function.problem else show(value)
            return ui.readout(name, text, remark=remark, right=function.right(show), main=name in names)

        return ui.row(*map(readout, [*names, *others]))

    def _gap_chart(self, lines: Floats) -> Node:
        """Plots the smooth max minus the max against temperature, with a dot for each of the smooth maxima `lines`.

        Logarithmic axes keep the curves apart.
        """
        every = np.geomspace(TEMPERATURES[0] / 1.2, TEMPERATURES[-1] * 1.2, 60)
        heights = (np.log10(_LEAST_GAP) - 0.25, 1.6)
        ticks = {-3.0: "≈ 0", -2.0: "0.01", -1.0: "0.1", 0.0: "1", 1.0: "10"}
        labels: dict[str, Any] = {"xlabel": "temperature T", "ylabel": "smooth max − max", "yticks": ticks}
        plot = Plot("Gap", (every[0], every[-1]), heights, (396, 140), xlog=True, **labels)
        plot.vline(self.temperature, "faint")
        keys = []
        for i, (title, row) in enumerate(zip(self._titles, self.scores, strict=True)):
            plot.line(every, _log_gap(row, smooth_max(row, every)), i, width=1.5)
            plot.points([self.temperature, float(_log_gap(row, lines[i]))], i)
            keys.append(ui.swatch(i, title))
        return ui.column(plot, ui.legend(*keys))

    def _set_score(self, example: int, label: int, value: float) -> None:
        self.scores[example, label] = value

    def _set_scores(self, scores: Floats) -> None:
        if np.abs(scores).max() <= max(LARGEST_SCORE, np.abs(self.scores).max()):
            self.scores = scores

    def _reset(self) -> None:
        self.scores = self._start.astype(float)
        self.temperature = 1.0


def _log_gap(scores: Floats, smooth: float | Floats) -> Floats:
    return np.log10(np.maximum(smooth - scores.max(), _LEAST_GAP))


def _limits(scores: Floats) -> tuple[float, float]:
    """The usual range, widened in large steps so that the axis seldom moves, and always with room to drag further."""
    low, high = -5.0, 8.0
    while scores.min() < 0.9 * low:
        low *= 1.5
    while scores.max() > high - 0.15 * (high - low):
        high *= 1.5
    return low, high
