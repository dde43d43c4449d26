"""A real image times a template, pixel by pixel, adding up to the score."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from hingelab import linear
from hingelab.arrays import Floats, as_floats
from hingelab.datasets import Dataset
from hingelab.errors import UserError
from hingelab.teaching.views import rows_to_images
from hingelab.widgets.kit import Explorer, Node, Plot, element, tiles, ui

IMAGES = 12  # test images to choose from
BARS = 10  # classes whose scores are drawn; of more, the highest
SIDE = 196  # of each of the three pictures, in pixels of the page
BRUSHES = {"inspect": None, "paint white": 255, "paint black": 0}


class TemplateExplorer(Explorer):
    """See how an image times a class's template adds up to its score, pixel by pixel, and paint on the image.

    Parameters
    ----------
    data : Dataset
        What `hingelab.datasets.load` returns. Its first test images are on offer.
    W : array of shape (C, D)
        The weights: one template for each class.
    b : array of shape (C,)
        The biases.
    linear_scores : callable, optional
        Your `linear_scores(X, W, b)`, which gives the (N, C) scores. By default the library's runs.

    Attributes
    ----------
    x : ndarray of shape (D,)
        The image on show, with any paint.
    """

    def __init__(
        self, data: Dataset, W: ArrayLike, b: ArrayLike, linear_scores: Callable[..., Floats] | None = None
    ) -> None:
        self.W, self.b = as_floats(W, "W").astype(float), as_floats(b, "b").astype(float)
        needed = (len(data.classes), data.X_test.shape[1])
        if self.W.shape != needed or self.b.shape != needed[:1]:
            shapes = f"not {self.W.shape} and {self.b.shape}"
            raise UserError(f"These images need W of shape {needed} and b of {needed[:1]}, {shapes}.")
        super().__init__()
        self._linear_scores = self.learner("linear_scores", linear_scores, linear.scores)
        self._data, self._templates = data, rows_to_images(self.W, data.image_shape)
        self._height, self._width = data.image_shape[:2]
        self.pixel = (self._height // 2, self._width // 2)  # row and column of the one being inspected
        self.added = self._height * self._width  # how many pixels the sum has reached
        self.brush = "inspect"
        self._choose(0)

    def draw(self) -> Node:
        scores = self._linear_scores(self.x[None], self.W, self.b)[0]
        score = "–" if self._linear_scores.problem else scores[self.label]
        right = self._linear_scores.right(lambda expected: ui.figure(expected[0, self.label]))
        products = (self.x * self.W[self.label]).reshape(self._height * self._width, -1).sum(axis=1)
        totals = np.r_[0, products.cumsum()]
        return ui.column(
            self._gallery,
            ui.toolbar(
                ui.choice("Template", self.label, dict(enumerate(self._data.classes)), self.setter("label")),
                ui.choice("Pointer", self.brush, list(BRUSHES), self.setter("brush")),
                ui.button("Remove paint", self._unpaint),
            ),
            self._pictures(products),
            ui.note(self._pixel_arithmetic(), "plain"),
            ui.row(ui.column(self._running_total(totals), self._sum_controls()), self._bars(scores)),
            ui.row(
                ui.readout("Sum so far", totals[self.added], 2),
                ui.readout("Bias", self.b[self.label], 2),
                ui.readout("Score", score, 2, remark="whole sum + bias", right=right),
                ui.readout("Predicted", self._data.classes[scores.argmax()]),
            ),
        )

    def tick(self) -> None:
        self.added = min(self.added + self._width // 2 + 1, self._height * self._width)
        self.running = self.added < self._height * self._width

    def _pictures(self, products: Floats) -> Node:
        template, name = self._templates[self.label], self._data.classes[self.label]
        image = self._canvas("Image", f"image ({self._data.classes[self._data.y_test[self.index]]})")
        weights, product = self._canvas("Weights", f"template for {name}"), self._canvas("Products", "products")
        image.image(self._data.images(self.x))
        weights.image(template, limit=1)
        reached = np.where(np.arange(len(products)) < self.added, products, 0)
        product.image(reached.reshape(self._height, self._width), limit=np.abs(products).max())
        row, column = self.pixel
        square = (column - 0.7, column + 0.7), (-row - 0.7, -row + 0.7)
        for plot in (image, weights, product):
            plot.outline(*square, "white", width=4)
            plot.outline(*square, "black", width=1.5)
        times, equals = (
            element("b", sign, style="font-size:20px;padding-top:20px", aria_hidden="true") for sign in "×="
        )
        return ui.toolbar(image, times, weights, equals, product)

    def _canvas(self, name: str, title: str) -> Plot:
        # The height is minus the row, so that the up key goes up.
        x, y = (-0.5, self._width - 0.5), (0.5 - self._height, 0.5)
        plot = Plot(name, x, y, (SIDE, SIDE * self._height // self._width), title=title, axes=False)
        plot.surface(f"{name} pixel", (self.pixel[1], -self.pixel[0]), self._point, step=1)
        return plot

    def _pixel_arithmetic(self) -> str:
        values, weights = (self._data.images(row)[self.pixel].ravel() for row in (self.x, self.W[self.label]))
        terms = " + ".join(f"{value} × {weight:z.6f}" for value, weight in zip(values, weights, strict=True))
        return f"Row {self.pixel[0]}, column {self.pixel[1]}:  {terms} = {values @ weights:z.4f}"

    def _running_total(self, totals: Floats) -> Plot:
        low, high = totals.min(), totals.max()
        pad = 0.1 * (high - low) or 1
        x, y = (0, 1.02 * len(totals)), (low - pad, high + pad)
        plot = Plot("Running total", x, y, (270, 118), xlabel="pixels added, row by row", ylabel="sum")
        plot.hline(0)
        plot.line(np.arange(self.added + 1), totals[: self.added + 1], "accent")
        plot.points([self.added, totals[self.added]], colour="accent")
        return plot

    def _sum_controls(self) -> Node:
        return ui.toolbar(
            self.run_button() if self.running else ui.button("Add up", self._start_adding, main=True),
            ui.slider("Pixels added", self.added, 0, self._height * self._width, self.setter("added"), step=1),
        )

    def _bars(self, scores: Floats) -> Plot:
        shown = np.sort(np.argsort(-scores, kind="stable")[:BARS]).tolist()
        reach = np.abs(scores[shown]).max() or 1.0
        plot = Plot(
            "Scores", (-2.3 * reach, 1.6 * reach), (len(shown), 0), (320, 170), title="all the scores", axes=False
        )
        for row, label in enumerate(shown):
            best = label == scores.argmax()
            plot.rectangle((0, scores[label]), (row + 0.15, row + 0.85), label)
            plot.label(-1.05 * reach, row + 0.5, ui.shortened(self._data.classes[label], 12), anchor="end", bold=best)
            plot.label(1.55 * reach, row + 0.5, ui.figure(scores[label]), anchor="end", bold=best)
            choose = partial(setattr, self, "label", label)
            plot.target(f"Class {label}", (plot.x.low, plot.x.high), (row, row + 1), choose, chosen=label == self.label)
        plot.vline(0)
        return plot

    def _choose(self, index: int) -> None:
        self.index, self.label = index, int(self._data.y_test[index])
        images = self._data.images(self._data.X_test[:IMAGES])
        self._gallery = tiles("Test image", images, size=48, columns=IMAGES, on=self._choose, chosen=index)
        self._unpaint()

    def _unpaint(self) -> None:
        self.x = self._data.X_test[self.index].copy()

    def _point(self, at: Floats) -> None:
        row, column = np.clip(np.round([-at[1], at[0]]), 0, [self._height - 1, self._width - 1]).astype(int).tolist()
        self.pixel = (row, column)
        if (level := BRUSHES[self.brush]) is not None:
            self._data.images(self.x)[max(0, row - 1) : row + 2, max(0, column - 1) : column + 2] = level

    def _start_adding(self) -> None:
        self.added, self.running = 0, True
