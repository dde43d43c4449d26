"""The four kinds of error, against the size of the sample, the model class and the number of training steps."""

from itertools import product
from typing import Any

import numpy as np

from hingelab.arrays import one_of
from hingelab.teaching import decomposition
from hingelab.widgets.kit import Explorer, Node, Plot, element, ui

CONTROLS = {
    "size": ("Examples", decomposition.SIZES),
    "degree": ("Degree", decomposition.DEGREES),
    "steps": ("Steps", decomposition.STEPS),
}
COLOURS = (3, 4, 6, 9)  # of the four kinds: none is a class's colour in the plane
DASHES = ("1 3", "6 3", "8 3 2 3", None)
RULES = ("the best rule", "best of this degree", "trained to the end", "as stopped")
CROWD = 160  # from this many points on, smaller markers leave the boundaries visible


class ErrorExplorer(Explorer):
    """Split a classifier's error rate into its four kinds, and see how each depends on three settings.

    The problem is that of `hingelab.teaching.decomposition`, whose `SIZES`, `DEGREES` and `STEPS` list the choices.

    Parameters
    ----------
    size : int, default 20
        The number of training examples.
    degree : int, default 1
        The degree of the polynomial boundary.
    steps : int, default 4
        The number of training steps.

    Attributes
    ----------
    measurement : Measurement
        The numbers on show. Its `parts` are the four kinds of error.
    """

    def __init__(self, size: int = 20, degree: int = 1, steps: int = 4) -> None:
        chosen = {"size": size, "degree": degree, "steps": steps}
        self.setting = {name: one_of(name, value, CONTROLS[name][1]) for name, value in chosen.items()}
        for pair in product(decomposition.SIZES, decomposition.DEGREES):
            decomposition.measure(*pair, steps)  # now, so that no slider waits for training
        super().__init__()

    @property
    def measurement(self) -> decomposition.Measurement:
        return decomposition.measure(**self.setting)

    def draw(self) -> Node:
        return ui.column(
            ui.row(self._plane(), ui.column(*map(self._slider, CONTROLS), self._table(), width=300)),
            ui.toolbar(
                ui.line_swatch("ink", RULES[0], DASHES[0]),
                ui.line_swatch(COLOURS[1], RULES[1], DASHES[1]),
                ui.line_swatch("ink", "from these points"),
                ui.line_swatch("muted", "from other samples", width=0.7),
            ),
            ui.row(*map(self._chart, CONTROLS)),
            ui.note(
                f"Means over {decomposition.SAMPLES} samples, in per cent. "
                "Each chart varies one setting and keeps the other two."
            ),
        )

    def _slider(self, name: str) -> Node:
        title, values = CONTROLS[name]
        return ui.ladder(title, self.setting[name], values, lambda value: self.setting.update({name: value}))

    def _table(self) -> Node:
        levels = (100 * self.measurement.levels).round(1)  # first, so that the column on show adds up
        rows: list[list[Node | str]] = [
            [_key(i, kind), RULES[i], ui.output(f"{kind.capitalize()} error", part, 1), ui.figure(levels[i], 1)]
            for i, (kind, part) in enumerate(zip(decomposition.KINDS, np.diff(levels, prepend=0), strict=True))
        ]
        total = ui.readout("Error rate", levels[-1], 1, remark="%", main=True)
        return ui.column(ui.table("The four kinds of error", ["kind", "rule", "adds", "total"], rows), total)

    def _plane(self) -> Node:
        ticks = (-1, 0, 1)
        plot = Plot("The problem", (-1, 1), (-1, 1), (250, 230), xlabel="x₀", ylabel="x₁", xticks=ticks, yticks=ticks)
        x0 = np.linspace(-1, 1, 49)
        first, *others = (np.column_stack([x0, decomposition.boundary(w, x0)]) for w in self.measurement.trained)
        plot.segments(others, "muted", width=1, opacity=0.3)
        plot.points(*decomposition.sample(self.setting["size"]), radius=3.5 if self.setting["size"] < CROWD else 2.2)
        plot.line(x0, decomposition.wave(x0), "ink", dash=DASHES[0], width=2.5)
        plot.line(x0, decomposition.boundary(self.measurement.best_in_class, x0), COLOURS[1], dash=DASHES[1])
        plot.segments([first], "ink")
        return plot

    def _chart(self, name: str) -> Node:
        title, values = CONTROLS[name]
        levels = 100 * np.array([decomposition.measure(**self.setting | {name: value}).levels for value in values]).T
        at, here = np.arange(len(values)), values.index(self.setting[name])
        ticks = {float(i): str(values[i]) for i in range(0, len(values), 1 if name == "degree" else 2)}
        span = (-0.3, len(values) - 0.7)
        labels: dict[str, Any] = {"xlabel": title.lower(), "ylabel": "error rate, %" if name == "size" else ""}
        plot = Plot(f"Error against {title.lower()}", span, (0, 32), (168, 160), xticks=ticks, **labels)
        for low, high, colour in zip([0, *levels[:-1]], levels, COLOURS, strict=True):
            plot.band(at, low, np.maximum(low, high), colour, 0.5)
        for level, dash in zip(levels, DASHES, strict=True):
            plot.line(at, level, "ink", dash=dash, width=1.2 if dash else 2)
        plot.vline(here, "ink")
        plot.rings([[here, levels[-1, here]]], radius=4)
        return plot


def _key(index: int, kind: str) -> Node:
    """A piece of the kind's band, under the line that bounds it."""
    piece = Plot(f"Key for {kind}", (0, 1), (0, 1), (22, 12), axes=False)
    piece.rectangle((0, 1), (0, 0.9), COLOURS[index], 0.5)
    piece.hline(0.9, "ink", dash=DASHES[index], width=1.5)
    return element("span", piece, kind, class_="hl-key")
