"""The parts of a WeightExplorer's drawing."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from hingelab import losses
from hingelab.widgets.kit import Node, Plot, element, half_planes, ui
from hingelab.widgets.weight_explorer.state import LARGEST_WEIGHT, REACH, Entry, State, entry_name

ROWS = 6  # examples on one page of the table
_SHORT = {"svm": "SVM", "softmax": "Softmax", "squared_svm": "Squared", "one_vs_all": "1-vs-all"}
_PENS = {"svm": ("ink", None), "softmax": ("accent", "5 3")}


def loss_text(value: float, loss: str = "svm", digits: int = 3) -> str:
    """A loss as brief text. It reads 0 only if it is 0, which only a hinge loss can be."""
    if abs(value) >= 10:  # fewer decimals, so that its readout does not push the matrix down
        return ui.brief_figure(value)
    return ui.positive_figure(value) if "svm" not in loss and value <= ui.ZERO else ui.hinge_figure(value, digits)


def plane(state: State, selected: int, margins: bool) -> Plot:
    """The regions, each class's zero line, and a ring on every wrong point, and a box on the selected one."""
    limits = (-state.reach, state.reach)
    plot = Plot("Plane", limits, limits, (336, 336), xlabel="x₀", ylabel="x₁")
    half_planes.draw_regions(plot, state.W, state.b, state.delta if margins else None)
    for label, (w, b) in enumerate(zip(state.W, state.b, strict=True)):
        half_planes.draw_zero_line(plot, w, b, label, opacity=0.85)
    plot.rings(
        state.X[~state.right], "ink" if len(state.X) <= 40 else "muted", radius=point_radius(state) + 4.5, width=1
    )
    plot.rings(state.X[selected], "accent", radius=point_radius(state) + 8, width=2, shape=1)
    return plot


def draw_arrows(plot: Plot, state: State, descent: bool) -> None:
    """Each row of W and, with `descent`, the way that gradient descent would move it."""
    for label, tip in enumerate(tips(state)):
        plot.arrow((0, 0), tip, label, 3.5)
        pull = -state.gradient[label, :2] * state.reach / REACH if descent else 0
        plot.arrow(tip, tip + pull, "muted", 1.5)
        across, up = 23 * tip / (np.hypot(*tip) or 1)
        shortened = np.abs(state.W[label]).max() / REACH
        name = f"w{ui.subscript(label)}" + (f" ÷ {shortened:.3g}" if shortened > 1.005 else "")
        room = 4.0 * len(name)  # half the label's width, in pixels
        if np.abs(tip).max() > 0.8 * state.reach:  # no room beyond the tip, so beside the shaft
            across, up = -1.8 * across + up * (room + 12) / 23, -1.8 * up - across
        plot.label(tip[0], tip[1], name, shift=(across, -up), bold=True)


def point_radius(state: State) -> float:
    return 5.0 if len(state.X) <= 40 else 4.0 if len(state.X) <= 120 else 3.0


def tips(state: State) -> np.ndarray:
    """Where each row of W is drawn: to scale, unless the data needs a wider plane, and never past its edge."""
    longest = np.abs(state.W).max(axis=1, keepdims=True)
    return state.W * state.reach / np.maximum(longest, REACH)


def matrix(state: State, on: Callable[[Entry, float], object], gradient: bool) -> Node:
    """W and b as numbers to drag, each with its slope beneath."""

    def cell(entry: Entry) -> Node:
        field = ui.number(entry_name(entry), state.weights[entry], partial(on, entry), limit=LARGEST_WEIGHT)
        slope = element("small", f"∂ {ui.figure(state.gradient[entry])}") if gradient else None
        return element("div", field, slope, class_="hl-stack")

    rows = [[ui.swatch(i, name), *(cell((i, j)) for j in range(3))] for i, name in enumerate(state.classes)]
    return ui.table("Weights", ["class", "W[:, 0]", "W[:, 1]", "b"], rows)


def curve(state: State, entry: Entry, heights: dict[str, float], tangent: bool) -> Node:
    """Each loss in `heights` along one entry, with a dot at the height reported for the present value."""
    value = float(state.weights[entry])
    reach = 4 * 2 ** max(0, math.ceil(math.log2(max(abs(value), 1) / 4)))
    values = np.union1d(np.linspace(-reach, reach, 65 if len(state.X) <= 40 else 25), [value])
    curves = {loss: state.loss_along(entry, values, loss) for loss in heights}
    top = 2.0 ** math.ceil(math.log2(max(0.5, *(each.max() / 2 for each in curves.values()), *heights.values()) * 1.1))
    xlabel = f"{entry_name(entry)}, all else fixed"
    size = (222, 116 if tangent else 130)  # the full face's slopes make the matrix above it taller
    plot = Plot("Curve", (-reach, reach), (-0.04 * top, top), size, xlabel=xlabel, ylabel="loss")
    plot.vline(value, "faint")
    pens = {loss: _PENS[loss] if len(heights) > 1 else ("accent", None) for loss in heights}
    for loss, (colour, dash) in pens.items():
        plot.line(values, curves[loss], colour, dash=dash)
        if tangent:
            run = np.array([-0.25, 0.25]) * reach
            plot.line(value + run, heights[loss] + state.gradient[entry] * run, "ink", width=1, dash="3 2")
        plot.points([value, heights[loss]], colour=colour)
    keys = [ui.line_swatch(colour, losses.named(loss).title, dash) for loss, (colour, dash) in pens.items()]
    return ui.column(plot, ui.legend(*keys) if len(keys) > 1 else None)


def examples_table(state: State, shown: Sequence[str], selected: int, on: Callable[[int], object]) -> Node:
    """The page of examples that holds the selected one. The winning score is bold, and the true class's underlined."""
    count = len(state.X)
    page = range(selected - selected % ROWS, min(count, selected - selected % ROWS + ROWS))
    each = [state.losses(loss) for loss in shown]

    def line(i: int) -> Node:
        winner = int(state.scores[i].argmax())
        texts = map(ui.brief_figure, state.scores[i].tolist())
        scores = [element("u" if j == state.y[i] else "span", text) for j, text in enumerate(texts)]
        scores[winner] = element("b", scores[winner])
        return ui.table_row(
            [
                ui.swatch(int(state.y[i]), str(i)),
                *scores,
                element("i", "✓" if state.right[i] else "✗"),
                *(loss_text(column[i], loss, 2) for loss, column in zip(shown, each, strict=True)),
            ],
            on=lambda _: on(i),
            aria_label=f"Example {i}",
            aria_current="true" if i == selected else None,
            tabindex=0,
            data_input="press",
            data_link=f"Point {i}",
        )

    header: list[Node | str] = ["point", *(ui.swatch(j, "s" + ui.subscript(j)) for j in range(len(state.classes))), ""]
    worst = int((each[0] if each else ~state.right).argmax())
    return ui.column(
        ui.table("Examples", [*header, *(_SHORT[loss] for loss in shown)], map(line, page), even=True),
        ui.toolbar(
            ui.button("Previous", partial(on, page.start - ROWS), disabled=page.start == 0),
            ui.button("Next", partial(on, page.stop), disabled=page.stop == count),
            ui.button("Worst", partial(on, worst)) if shown else None,
            ui.note("Bold: predicted. Underlined: true."),
        ),
        width=max(396, 110 + 56 * (len(state.classes) + len(shown))),
    )
