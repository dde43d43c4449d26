"""One W as numbers, as templates and as arrows. The images have two pixels, so that each is a point in the plane."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from hingelab import linear
from hingelab.arrays import Floats
from hingelab.widgets.kit import Explorer, Node, Plot, element, half_planes, ui

LARGEST = 1.0  # pixels, weights and biases run from -1 (black) to +1 (white)
START_W = np.array([[0.6, -0.4], [-0.5, 0.6], [-0.3, -0.6]])
START_X = np.array([0.8, 0.3])
SIDES = ("left", "right")
_SAMPLES = [(across, up) for across in (-1, 0, 1) for up in (-1, 0, 1) if across or up]  # images around the plane


class ThreeViewsExplorer(Explorer):
    """See one W as numbers, as templates and as arrows. Change it in any view, and the other two follow.

    Parameters
    ----------
    linear_scores : callable, optional
        Your `linear_scores(X, W, b)`, which gives the (N, C) scores. By default the library's runs.

    Attributes
    ----------
    W : ndarray of shape (3, 2)
        The weights.
    b : ndarray of shape (3,)
        The biases.
    x : ndarray of shape (2,)
        The image, which has two pixels.
    """

    def __init__(self, linear_scores: Callable[..., Floats] | None = None) -> None:
        super().__init__()
        self._linear_scores = self.learner("linear_scores", linear_scores, linear.scores)
        self._reset()

    def draw(self) -> Node:
        reset = ui.toolbar(ui.button("Reset", self._reset))
        return ui.column(
            ui.row(ui.column(self._numbers(), self._templates(), reset, width=290), self._arrows()),
            ui.row(self._image(), self._sums()),
            ui.note(
                "Drag a number, a template's pixel (up is brighter), an arrow's tip, or the image x. "
                "Pixels and weights run from −1 (black) to +1 (white)."
            ),
        )

    def _numbers(self) -> Node:
        def field(name: str, array: Floats, index: int | tuple[int, int]) -> Node:
            return ui.number(name, array[index], partial(_store, array, index), limit=LARGEST)

        rows = [
            [
                ui.swatch(j, str(j)),
                *(field(f"W[{j},{d}]", self.W, (j, d)) for d in range(2)),
                field(f"b[{j}]", self.b, j),
            ]
            for j in range(len(self.W))
        ]
        return ui.column(_heading("W as numbers"), ui.table("Weights", ["class", "W[:, 0]", "W[:, 1]", "b"], rows))

    def _templates(self) -> Node:
        pictures = [
            ui.column(_two_pixels(f"Template {j}", w), ui.swatch(j, f"class {j}")) for j, w in enumerate(self.W)
        ]
        return ui.column(_heading("W as templates"), ui.row(*pictures))

    def _image(self) -> Node:
        return ui.column(_heading("The image x"), _two_pixels("Image", self.x))

    def _arrows(self) -> Node:
        ticks, limits = [-1, -0.5, 0, 0.5, 1], (-1.2, 1.2)
        labels: dict[str, Any] = {"xlabel": "left pixel, x₀", "ylabel": "right pixel, x₁"}
        plot = Plot("Plane", limits, limits, (300, 300), xticks=ticks, yticks=ticks, **labels)
        half_planes.draw_regions(plot, self.W, self.b)
        for sample in _SAMPLES:
            _paint(plot, np.array(sample), np.array(sample), 0.07)
        for j, w in enumerate(self.W):
            plot.arrow((0, 0), w, j, 3, gap=10)
            outward = 23 * w / (np.hypot(*w) or 1)
            plot.label(w[0], w[1], "w" + ui.subscript(j), shift=(outward[0], -outward[1]), bold=True)
            plot.handle(f"Arrow {j}", w, partial(_store, self.W, j), j, shape=j, radius=5.5)
        plot.label(self.x[0], self.x[1], "x", shift=(18, 0), bold=True)
        plot.handle("Image point", self.x, partial(_store, self.x, slice(None)), hollow=True, radius=6)
        return ui.column(_heading("W as arrows"), plot)

    def _sums(self) -> Node:
        scores = self._linear_scores(self.x[None], self.W, self.b)[0]
        failed = bool(self._linear_scores.problem)

        def line(j: int) -> list[Node | str]:
            products = [f"{ui.figure(w)} × {ui.figure(pixel)}" for w, pixel in zip(self.W[j], self.x, strict=True)]
            output = ui.output(f"Score {j}", "–" if failed else scores[j])
            winner = element("b", "◀ predicted") if j == scores.argmax() and not failed else ""
            return [ui.swatch(j, str(j)), products[0], "+", products[1], "+", ui.figure(self.b[j]), "=", output, winner]

        header = ["class", "weight × left pixel", "", "weight × right pixel", "", "bias", "", "score", ""]
        return ui.table("Scores", header, map(line, range(len(self.W))))

    def _reset(self) -> None:
        self.W, self.b, self.x = START_W.copy(), np.zeros(len(START_W)), START_X.copy()


def _store(array: Floats, index: int | tuple[int, int] | slice, value: float | Floats) -> None:
    array[index] = np.clip(value, -LARGEST, LARGEST).round(2)


def _heading(text: str) -> Node:
    return element("b", text)


def _two_pixels(name: str, pixels: Floats) -> Plot:
    """A two-pixel picture, with a handle on each pixel that changes `pixels` in place."""
    plot = Plot(name, (-1, 1), (-1, 1), (82, 82), axes=False)
    _paint(plot, np.zeros(2), pixels, 1)
    for d, side in enumerate(SIDES):
        plot.handle(
            f"{name} {side} pixel", (d - 0.5, pixels[d]), partial(_store, pixels, d), "accent", along="y", radius=5
        )
    return plot


def _paint(plot: Plot, centre: Floats, pixels: Floats, reach: float) -> None:
    """A square around `centre`, whose halves have the brightness of the two pixels."""
    x, rows = centre[0], (centre[1] - reach, centre[1] + reach)
    for d, value in enumerate(pixels):
        level = round(127.5 * (value + 1))
        plot.rectangle((x + (d - 1) * reach, x + d * reach), rows, f"rgb({level},{level},{level})")
    plot.outline((x - reach, x + reach), rows, "muted", width=1)
