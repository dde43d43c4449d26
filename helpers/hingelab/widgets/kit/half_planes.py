"""A linear classifier's regions and lines in the plane, drawn exactly: each region is a convex polygon."""

from typing import Any

import numpy as np

from hingelab.arrays import Floats
from hingelab.widgets.kit.appearance import Colour
from hingelab.widgets.kit.plot import Plot

Polygon = list[tuple[float, float]]


def region(box: Polygon, W: Floats, b: Floats, label: int, lead: float = 0) -> Polygon:
    """The part of `box` where class `label` beats every other by `lead`. A tie goes to the smaller label."""
    polygon = box
    for rival, ((u, v), offset) in enumerate(zip((W[label] - W).tolist(), (b[label] - b).tolist(), strict=True)):
        if rival < label and u == v == offset == 0:
            return []
        if rival != label:
            polygon = _cut(polygon, u, v, offset - lead)
    return polygon


def _cut(polygon: Polygon, u: float, v: float, offset: float) -> Polygon:
    """The part of a convex polygon where u x + v y + offset >= 0."""
    kept = []
    for (x0, y0), (x1, y1) in zip(polygon, polygon[1:] + polygon[:1], strict=True):
        here, there = u * x0 + v * y0 + offset, u * x1 + v * y1 + offset
        if here >= 0:
            kept.append((x0, y0))
        if (here >= 0) != (there >= 0):
            share = here / (here - there)
            kept.append((x0 + share * (x1 - x0), y0 + share * (y1 - y0)))
    return kept


def draw_regions(plot: Plot, W: Floats, b: Floats, margin: float | None = None) -> None:
    """Colour each class's region and draw the boundaries. Where the lead is under `margin`, the colour is paler."""
    (left, right), (low, high) = (_widened(axis.low, axis.high) for axis in (plot.x, plot.y))
    box = [(left, low), (right, low), (right, high), (left, high)]
    regions = [region(box, W, b, label) for label in range(len(W))]
    for label, polygon in enumerate(regions):
        plot.polygons([polygon], label, 0.22 if margin is None else 0.09)
        if margin is not None:
            plot.polygons([region(box, W, b, label, margin)], label, 0.2)
    plot.segments([polygon + polygon[:1] for polygon in regions], "ink", width=1.5)


def draw_zero_line(plot: Plot, w: Floats, b: float, colour: Colour, **pen: Any) -> None:
    """The line on which w . x + b = 0, if there is one."""
    length = float(np.hypot(*w))
    reach = 2 * max(abs(limit) for axis in (plot.x, plot.y) for limit in (axis.low, axis.high))
    lines = [[point_on_zero_line(w, b, side * reach) for side in (-1, 1)]] if abs(b) < reach * length else []
    dashed: dict[str, Any] = {"width": 1.5, "dash": "6 4"}
    plot.segments(lines, colour, **dashed | pen)


def point_on_zero_line(w: Floats, b: float, along: float) -> Floats:
    """The point `along` that line from where it comes nearest the origin. `w` is not zero."""
    length = np.hypot(*w)
    return (-b * w / length + along * np.array([-w[1], w[0]])) / length


def _widened(low: float, high: float) -> tuple[float, float]:
    """An axis's range with a tenth added at each end, so that a region's outer edges lie out of sight."""
    return low - 0.1 * (high - low), high + 0.1 * (high - low)
