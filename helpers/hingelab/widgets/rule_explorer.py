"""A one-line rule for telling two classes apart, tuned by hand or by random search."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hingelab import metrics
from hingelab.arrays import Floats, Numbers, as_numbers
from hingelab.errors import UserError
from hingelab.teaching import rules
from hingelab.widgets.kit import Explorer, Node, Plot, tiles, ui

COUNTS = (4, 8, 16, 32, 64, 128, 256)  # training images; each is a dot, and more would hide one another
MOST_HELD_OUT = 1000
LARGEST_WINDOW, SIDE = 12, 140  # in pixels of the image, and of the page
TRIES, MOST_TRIES = 5, 2000  # windows in one tick, and in one search
SAMPLES = 12
Examples = tuple[ArrayLike, ArrayLike]


class RuleExplorer(Explorer):
    """Tune the rule "if this window is brighter than a threshold, say this class", by hand or by random search.

    Parameters
    ----------
    train, validation : tuple of (images, y)
        Images of shape (N, H, W) or (N, H, W, 3), and their (N,) labels, each -1 or +1.
    names : tuple of two str, default ("-1", "+1")
        The names of class -1 and of class +1.
    accuracy : callable, optional
        Your `accuracy(predicted, y)`, which gives the share that is right. By default the library's runs.

    Attributes
    ----------
    rule : hingelab.teaching.rules.Rule
        The rule on show.
    """

    rule: rules.Rule

    def __init__(
        self,
        train: Examples,
        validation: Examples,
        names: tuple[str, str] = ("-1", "+1"),
        accuracy: Callable[..., float] | None = None,
    ) -> None:
        self._train = _checked_examples(train, COUNTS[-1])
        self._validation = _checked_examples(validation, MOST_HELD_OUT)
        if self._train[0].shape[1:] != self._validation[0].shape[1:] or len(names) != 2:
            raise UserError("Give training and validation images of one size, and two class names.")
        super().__init__()
        self._accuracy = self.learner("accuracy", accuracy, metrics.accuracy)
        self._names = {-1: str(names[0]), 1: str(names[1])}
        self._height, self._width = self._train[0].shape[1:3]
        self._counts = sorted({min(count, len(self._train[1])) for count in COUNTS})
        self._random = np.random.default_rng(0)
        self._jitter = self._random.uniform(-0.32, 0.32, COUNTS[-1])
        self.revealed = False
        self._set_count(min(64, self._counts[-1]))
        self._reset()

    def draw(self) -> Node:
        rule, (images, y) = self.rule, self._seen
        predicted = rule.predict(images)
        held_out = ui.readout("Validation accuracy", "hidden")
        if self.revealed:
            held_out = self._readout("Validation accuracy", rule.predict(self._validation[0]), self._validation[1])
        largest = min(LARGEST_WINDOW, self._height, self._width)
        sides = {sign: f"{name} ({sign:+})" for sign, name in self._names.items()}
        return ui.column(
            ui.row(self._average(-1), self._average(1), self._brightness_plot(predicted != y)),
            ui.toolbar(
                ui.slider("Window size", rule.size, 1, largest, self._resize, step=1),
                ui.choice("Brighter means", rule.sign, sides, partial(self._edit, "sign")),
            ),
            ui.row(
                self._readout("Training accuracy", predicted, y, main=True),
                held_out,
                ui.readout("Windows searched", str(self.tried)),
            ),
            ui.toolbar(
                self.run_button("Search"),
                ui.button("Reset", self._reset),
                ui.toggle("Show validation accuracy", self.revealed, self.setter("revealed")),
                ui.ladder("Training images", self.count, self._counts, self._set_count),
            ),
            self._samples(predicted),
            ui.code("Rule", self._rule_as_code()),
            ui.note("Drag the window's corner or the threshold. Each dot is a training image; ringed ones are wrong."),
        )

    def tick(self) -> None:
        """Try a few windows at random, each with its best threshold, and keep any that beats the present rule."""
        images, y = self._seen
        size = self.rule.size
        corners = self._random.integers([self._height - size + 1, self._width - size + 1], size=(TRIES, 2)).tolist()
        windows = [replace(self.rule, top=top, left=left) for top, left in corners]
        cut = rules.best_cut(np.column_stack([window.brightness(images) for window in windows]), y)
        if cut.accuracy > metrics.accuracy(self.rule.predict(images), y) + 1e-9:
            self.rule = replace(windows[cut.column], threshold=cut.threshold, sign=cut.sign)
        self.tried += TRIES
        self.running = self.tried % MOST_TRIES != 0 and bool((self.rule.predict(images) != y).any())

    def _readout(self, name: str, predicted: Numbers, y: Numbers, main: bool = False) -> Node:
        share = self._accuracy(predicted, y)
        text = "–" if self._accuracy.problem else f"{share:.1%}"
        return ui.readout(name, text, right=self._accuracy.right("{:.1%}".format), main=main)

    def _rule_as_code(self) -> str:
        rule = self.rule
        window = f"image[{rule.top}:{rule.top + rule.size}, {rule.left}:{rule.left + rule.size}]"
        above, below = self._names[rule.sign], self._names[-rule.sign]
        return f"{above!r} if {window}.mean() > {rule.threshold:.6g} else {below!r}"

    def _short(self, sign: int) -> str:
        return ui.shortened(self._names[sign], 12)

    def _average(self, sign: int) -> Plot:
        rule, title = self.rule, f"average {self._short(sign)}"
        # The height is minus the row, so that the up key goes up.
        size = (SIDE, SIDE * self._height // self._width)
        plot = Plot(f"Average of {sign:+}", (0, self._width), (-self._height, 0), size, title=title, axes=False)
        plot.image(self._averages[sign])
        window = (rule.left, rule.left + rule.size), (-rule.top, -rule.top - rule.size)
        plot.outline(*window, "black", width=3.5)
        plot.outline(*window, "white", width=1.5)
        plot.handle(f"Window on {sign:+}", (rule.left, -rule.top), self._move_window, "accent", step=1, radius=5)
        return plot

    def _brightness_plot(self, wrong: Numbers) -> Plot:
        rule, (images, y) = self.rule, self._seen
        ticks = {0.0: "−1", 1.0: "+1"}
        title = f"← says {self._short(-rule.sign)}  |  says {self._short(rule.sign)} →"
        xlabel = "mean brightness in the window"
        plot = Plot("Brightness", (-8, 263), (-0.5, 1.5), (320, 110), title=title, xlabel=xlabel, yticks=ticks)
        for sign, edge in ((-rule.sign, -8), (rule.sign, 263)):
            plot.rectangle((edge, rule.threshold), (-0.5, 1.5), int(sign > 0), 0.15)
        dots = np.column_stack([rule.brightness(images), (y > 0) + self._jitter[: len(y)]])
        radius = 4 if len(y) <= 64 else 2.5
        plot.points(dots, (y > 0).astype(int), radius=radius)
        plot.rings(dots[wrong], radius=radius + 3, width=1)
        plot.vline(rule.threshold, "ink", width=2)
        plot.handle("Threshold", (rule.threshold, 0.5), partial(self._edit, "threshold"), "accent", along="x", step=5)
        return plot

    def _samples(self, predicted: Numbers) -> Plot:
        images, y = (part[:SAMPLES] for part in self._seen)
        verdicts = ["✓" if right else "✗" for right in predicted[: len(y)] == y]
        return tiles(
            "Training images shown", images, verdicts, size=48, columns=SAMPLES, frames=(y > 0).astype(int).tolist()
        )

    def _edit(self, field: str, value: Any) -> None:
        self.rule = replace(self.rule, **{field: value})

    def _place(self, top: float, left: float, size: int) -> None:
        top, left = min(max(round(top), 0), self._height - size), min(max(round(left), 0), self._width - size)
        self.rule = replace(self.rule, top=top, left=left, size=size)

    def _move_window(self, corner: Floats) -> None:
        self._place(-corner[1], corner[0], self.rule.size)

    def _resize(self, size: int) -> None:
        self._place(self.rule.top, self.rule.left, size)

    def _set_count(self, count: float) -> None:
        self.count, self.tried = int(count), 0
        images, y = self._seen = (self._train[0][: self.count], self._train[1][: self.count])
        self._averages = {sign: images[y == sign].sum(axis=0) / max(1, (y == sign).sum()) for sign in (-1, 1)}

    def _reset(self) -> None:
        size = min(4, self._height, self._width)
        self.rule = rules.Rule((self._height - size) // 4, (self._width - size) // 2, size, 128.0, 1)
        self.running, self.tried = False, 0


def _checked_examples(pair: Examples, most: int) -> tuple[Numbers, Numbers]:
    if not isinstance(pair, tuple | list) or len(pair) != 2 or np.ndim(pair[0]) not in (3, 4):
        raise UserError("Give a pair (images, y) whose images are not flattened; data.images(X) restores them.")
    images = as_numbers(pair[0], "images")
    return images[:most], rules.as_signs(pair[1], len(images))[:most]
