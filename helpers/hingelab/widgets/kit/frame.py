"""The frame of a plot: its size, axes and labels, and the handles that sit on it."""

from collections.abc import Callable
from functools import lru_cache, partial
from itertools import count
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from hingelab.widgets.kit.appearance import Colour, paint, symbol
from hingelab.widgets.kit.axes import Axis, Ticks
from hingelab.widgets.kit.tree import Handler, Node, element

Range = tuple[float, float]


class Frame(Node):
    """An <svg> with axes. `size` is that of the data area in pixels; ticks and labels add to it."""

    def __init__(
        self,
        name: str,
        x: Range,
        y: Range,
        size: tuple[int, int] = (300, 220),
        *,
        title: str = "",
        xlabel: str = "",
        ylabel: str = "",
        xticks: Ticks = None,
        yticks: Ticks = None,
        xlog: bool = False,
        axes: bool = True,
    ) -> None:
        left = above = beside = below = 2  # the margins around the data area
        if axes:
            left, above, beside, below = (50 if ylabel else 36), 8, 10, (35 if xlabel else 20)
        top = 22 if title else above
        right, bottom = left + size[0], top + size[1]
        width, height = right + beside, bottom + below
        self.x = Axis(float(x[0]), float(x[1]), left, right, xlog)
        self.y = Axis(float(y[0]), float(y[1]), bottom, top)
        self.area: dict[str, Any] = {"x": left, "y": top, "width": size[0], "height": size[1]}
        self.marks = self._layer()
        self.handles = element("g")
        ticks = (self.x.ticks(xticks, 46), self.y.ticks(yticks, 30)) if axes else ({}, {})
        background = _axes_and_labels(self.x, self.y, *(tuple(t.items()) for t in ticks), title, xlabel, ylabel, axes)
        attrs = {
            "class": "hl-plot",
            "viewBox": f"0 0 {width} {height}",
            "width": width,
            "height": height,
            "role": "group",
            "aria-label": name,
            "data-frame": [self.x.low, self.x.high, left, right, self.y.low, self.y.high, bottom, top],
        }
        super().__init__("svg", attrs, [background, self.marks, self.handles])

    def new_layer(self) -> None:
        """Put the marks that follow above the handles so far. They let the pointer through."""
        self.marks = self._layer()
        self.handles.children.append(self.marks)

    def _layer(self) -> Node:
        # A nested <svg> clips its content without the page-wide id that a clipPath needs.
        return element("svg", viewBox=" ".join(map(str, self.area.values())), aria_hidden="true", **self.area)

    def handle(
        self,
        name: str,
        at: ArrayLike,
        on: Handler,
        colour: Colour = "ink",
        *,
        along: Literal["xy", "x", "y"] = "xy",
        step: float = 0.1,
        shape: int | None = 0,
        radius: float = 7,
        hollow: bool = False,
    ) -> None:
        """A point to drag. `on` gets (x, y), or one number `along` one axis. A key moves it by `step`.

        The pointer moves it in tenths of a step. A handle that lies outside the plot waits at the edge.
        `shape` is a class number, or None for a bare halo around something already drawn.
        """
        if self.x.log:
            raise ValueError("Handles need a linear axis: plot the logarithm, and label it with xticks.")
        x, y = np.asarray(at, dtype=float).tolist()
        fill, stroke = ("paper", colour) if hollow else (colour, "paper")
        if shape is None:
            body = element("circle", r=radius + 4, fill=paint(colour), fill_opacity=0.25)
        else:
            body = element("path", d=symbol(shape, radius), fill=paint(fill), stroke=paint(stroke), stroke_width=2)
        ring = element("circle", r=radius + 4, class_="hl-ring", stroke=paint(colour))
        reach = element("circle", r=radius + 8, class_="hl-reach")
        receive = (lambda value: on(np.array(value, dtype=float))) if along == "xy" else on
        attrs = _drag_attributes(name, x, y, along, step) | {"transform": f"translate({_place(self.x, self.y, x, y)})"}
        self.handles.children.append(Node("g", attrs, [reach, ring, body], receive))

    def movable_points(
        self,
        name: str,
        X: ArrayLike,
        labels: ArrayLike,
        on: Callable[[int, Any], object],
        *,
        radius: float = 5,
        step: float = 0.1,
    ) -> None:
        """Class markers to drag, called "<name> 0", "<name> 1" and so on. `on` gets an index and (x, y).

        They share one tab stop; Page Up and Page Down go from one to the next.
        """
        point = _point_maker(self.x, self.y, name, radius, step)
        looks = map(point, count(), *np.asarray(X).reshape(-1, 2).T.tolist(), np.asarray(labels).tolist())
        nodes: list[Node | str] = [Node("path", attrs, [], partial(on, i)) for i, attrs in enumerate(looks)]
        self.handles.children.append(Node("g", {"class": "hl-points"}, nodes))

    def target(self, name: str, x: Range, y: Range, on: Callable[[], object], *, chosen: bool = False) -> None:
        """A rectangle to click, such as an image or a bar. It is outlined while `chosen`."""
        attrs = {"role": "button", "aria_pressed": str(bool(chosen)).lower(), "class_": "hl-target", **self.box(x, y)}
        self.handles.children.append(
            element("rect", on=lambda _: on(), aria_label=name, tabindex=0, data_input="press", **attrs)
        )

    def surface(self, name: str, at: ArrayLike, on: Handler, *, step: float = 0.1) -> None:
        """Makes the whole plot take the pointer, to paint or to pick. `on` gets (x, y); keys move on from `at`."""
        x, y = np.asarray(at, dtype=float).tolist()
        attrs = _drag_attributes(name, x, y, "xy", step) | self.area | {"class": "hl-surface"}
        self.handles.children.insert(0, Node("rect", attrs, [], lambda value: on(np.array(value, dtype=float))))

    def box(self, x: Range, y: Range) -> dict[str, Any]:
        """A rectangle's SVG attributes."""
        left, right = sorted(self.x(x).round(2).tolist())
        top, bottom = sorted(self.y(y).round(2).tolist())
        return {"x": left, "y": top, "width": round(right - left, 2), "height": round(bottom - top, 2)}


def _place(across: Axis, up: Axis, x: float, y: float) -> str:
    """The pixels of (x, y), or of the nearest point of the plot."""
    return f"{min(max(across(x), across.start), across.end):.1f} {min(max(up(y), up.end), up.start):.1f}"


def _drag_attributes(name: str, x: float, y: float, along: str, step: float) -> dict[str, Any]:
    """The attributes that let the page drag an element, or move it with the arrow keys."""
    return {
        "class": f"hl-handle hl-{along}",
        "tabindex": 0,
        "role": "slider",
        "aria-label": name,
        "aria-valuenow": y if along == "y" else x,
        "aria-valuetext": {"x": f"{x:.2f}", "y": f"{y:.2f}", "xy": f"{x:.2f}, {y:.2f}"}[along],
        "data-input": "drag",
        "data-along": along,
        "data-step": step,
        "data-value": [x, y],
    }


@lru_cache(maxsize=8)
def _point_maker(across: Axis, up: Axis, name: str, radius: float, step: float) -> Callable[..., dict[str, Any]]:
    """A cached function that gives the SVG attributes of one movable point."""

    @lru_cache(maxsize=2048)  # in a drag, at most one of hundreds of points is new
    def point(index: int, x: float, y: float, label: int) -> dict[str, Any]:
        # Placed by its path: hundreds of transforms would slow every frame that the browser paints.
        outline = f"M{_place(across, up, x, y)}{symbol(label, radius)}"
        look = {"d": outline, "fill": paint(label), "class": "hl-handle hl-point"}
        links = {"tabindex": -1 if index else 0, "data-link": f"{name} {index}"}
        return _drag_attributes(f"{name} {index}", x, y, "xy", step) | look | links

    return point


@lru_cache(maxsize=64)
def _axes_and_labels(
    x: Axis, y: Axis, xticks: Any, yticks: Any, title: str, xlabel: str, ylabel: str, axes: bool
) -> Node:
    left, right, bottom, top = x.start, x.end, y.start, y.end
    across = [(round(float(x(value)), 1), label) for value, label in xticks]
    up = [(round(float(y(value)), 1), label) for value, label in yticks]
    grid = "".join(f"M{at} {top}V{bottom}" for at, _ in across) + "".join(f"M{left} {at}H{right}" for at, _ in up)
    middle = (left + right) / 2
    return element(
        "g",
        element("path", d=grid, class_="hl-grid") if grid else None,
        element("path", d=f"M{left} {top}V{bottom}H{right}V{top}z", class_="hl-border") if axes else None,
        *(element("text", label, x=at, y=bottom + 14, text_anchor="middle", class_="hl-tick") for at, label in across),
        *(element("text", label, x=left - 5, y=at + 4, text_anchor="end", class_="hl-tick") for at, label in up),
        element("text", title, x=middle, y=14, text_anchor="middle", class_="hl-title"),
        element("text", xlabel, x=middle, y=bottom + 30, text_anchor="middle"),
        element("text", ylabel, transform=f"translate(12 {(top + bottom) / 2})rotate(-90)", text_anchor="middle"),
        aria_hidden="true",
    )
