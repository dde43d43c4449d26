"""One example in a ScoreExplorer: its scores as bars, and the working that leads to its loss."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from hingelab import losses
from hingelab.arrays import Floats
from hingelab.widgets.kit import Node, Plot, element, ui

HINGE_VIEWS, SOFTMAX_VIEWS = ("svm", "variants", "both"), ("softmax", "temperature", "both")
LARGEST_SCORE = 1e4


def variants(scores: Floats, y: np.ndarray) -> dict[str, Floats]:
    """Each example's SVM loss with one detail of the definition changed."""
    usual = losses.svm_losses(scores, y)
    return {
        "With the true class": usual + 1,  # whose own term is always max(0, 0 + 1)
        "Mean of the terms": usual / (scores.shape[1] - 1),
        "Squared hinge loss": losses.squared_svm_losses(scores, y),
    }


def smooth_max(scores: Floats, temperature: float | Floats) -> Floats:
    """T log sum exp(scores / T), for one row of scores and each temperature T."""
    return temperature * losses.log_sum_exp(scores / np.asarray(temperature)[..., None])


@dataclass(frozen=True)
class Card:
    index: int
    title: str
    scores: Floats  # (C,)
    true: int
    classes: tuple[str, ...]
    view: str
    temperature: float
    probabilities: Floats  # (C,), at this temperature
    smooth_max: float
    on: Callable[[int, float], object]  # gets a class and its new score

    def draw(self, limits: tuple[float, float]) -> Node:
        chart = self._chart(limits)
        working = ui.column(self._table(), self._results(), width=216)
        if len(self.classes) > 3:
            return ui.row(chart, working)
        return element("div", chart, working, class_="hl-column", style="width:222px")

    @cached_property
    def _batch(self) -> tuple[Floats, np.ndarray]:
        return self.scores[None] / self.temperature, np.array([self.true])

    @cached_property
    def _terms(self) -> Floats:
        return losses.margins(*self._batch)[0]

    def _chart(self, limits: tuple[float, float]) -> Plot:
        count, lead = len(self.classes), float(self.scores[self.true])
        names = {float(j): ui.shortened(name, 8) if count <= 5 else str(j) for j, name in enumerate(self.classes)}
        size = (176, 200) if count <= 3 else (330, 260)
        plot = Plot(f"Scores of {self.title}", (-0.55, count - 0.45), limits, size, title=self.title, xticks=names)
        for j, score in enumerate(self.scores):
            plot.rectangle((j - 0.3, j + 0.3), (0, score), j, 0.8)
        plot.hline(0)
        if self.view in HINGE_VIEWS:
            plot.rectangle((-1, count), (lead - 1, lead), "muted", 0.15)
            plot.hline(lead - 1, "ink", dash="4 3")
            for j in np.flatnonzero(self._terms).tolist():
                plot.arrow((j + 0.39, lead - 1), (j + 0.39, self.scores[j]), "ink", 1.6)
        if self.view == "temperature":
            plot.hline(self.scores.max(), "ink", dash="4 3")
            plot.hline(self.smooth_max, "accent", width=2)
        plot.label(self.true, max(lead, 0), "true", shift=(0, -19 if lead > -0.05 * np.ptp(limits) else -10), bold=True)
        step = 0.1 * 10 ** max(0, int(np.log10(np.ptp(limits) / 4)))
        for j, name in enumerate(self.classes):
            at = (j, self.scores[j])
            plot.handle(
                f"{name} bar of {self.title}", at, partial(self.on, j), j, along="y", step=step, shape=j, radius=5
            )
        return plot

    def _table(self) -> Node:
        letters = 4 if self.view in ("softmax", "both") else 7  # these views have a fourth column
        columns: dict[str, list[Node | str]] = {
            "class": [ui.swatch(j, ui.shortened(name, letters)) for j, name in enumerate(self.classes)],
            "score": [
                ui.number(f"scores[{self.index},{j}]", score, partial(self.on, j), limit=LARGEST_SCORE)
                for j, score in enumerate(self.scores)
            ],
        }
        if self.view in HINGE_VIEWS:
            columns["hinge"] = [ui.hinge_figure(term, 2) for term in self._terms.tolist()]
            columns["hinge"][self.true] = "–"
        if self.view == "softmax":
            columns["exp"] = [_exp(score) for score in self.scores]
        if self.view in SOFTMAX_VIEWS:
            columns["p"] = [ui.meter(p, j) for j, p in enumerate(self.probabilities)]
        return ui.table(f"Working for {self.title}", list(columns), zip(*columns.values(), strict=True), even=True)

    def _results(self) -> Node:
        results: dict[str, float | str] = {}
        working = []
        if self.view in HINGE_VIEWS:
            results["SVM"] = ui.hinge_figure(self._terms.sum())
        if self.view == "svm" and len(self.classes) <= 3:
            lead = _operand(self.scores[self.true])
            rivals = np.delete(self.scores, self.true)
            working = ["\n+ ".join(f"max(0, {_numeral(score)} − {lead} + 1)" for score in rivals.tolist())]
        if self.view == "variants":
            for name, each in variants(*self._batch).items():
                results[name.removesuffix(" loss")] = ui.hinge_figure(each[0])
        if self.view == "temperature":
            results |= {"Max": self.scores.max(), "Smooth max": self.smooth_max}
        elif self.view in SOFTMAX_VIEWS:
            results["−log p(true)" if self.view == "softmax" else "Softmax"] = ui.positive_figure(
                losses.softmax_losses(*self._batch)[0]
            )
        lines = [ui.result(f"{name} of {self.title}", name, value) for name, value in results.items()]
        return element("div", *map(ui.note, working), *lines, class_="hl-column hl-tight")


def _exp(score: float) -> str:
    """exp(score) in a few characters, even where a float cannot hold it."""
    if -4.6 < score < 6.9:
        return f"{np.exp(score):.2f}"
    power, fraction = divmod(score / np.log(10), 1)
    return f"{10**fraction:.1f}e{power:.0f}"


def _numeral(value: float) -> str:
    return f"{round(value, 2):zg}".replace("-", "−")


def _operand(value: float) -> str:
    text = _numeral(value)
    return f"({text})" if text.startswith("−") else text
