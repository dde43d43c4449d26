"""Marks on a plot, placed in the data's own coordinates. Later marks cover earlier ones, and handles cover all."""

import math
from collections.abc import Iterable
from typing import Any, Literal

import contourpy
import numpy as np
from numpy.typing import ArrayLike

from hingelab.arrays import Floats
from hingelab.widgets.kit.appearance import Colour, paint, png, symbol
from hingelab.widgets.kit.frame import Frame, Range
from hingelab.widgets.kit.tree import element


class Plot(Frame):
    """A plane or a chart. A colour is a class number, a name in `marks.THEMED` or a CSS colour."""

    def line(self, x: ArrayLike, y: ArrayLike, colour: Colour = "ink", **pen: Any) -> None:
        """A curve. `pen` takes `width`, `dash` (such as "5 3") and `opacity`, here and in every other line."""
        self.segments([np.column_stack([np.asarray(x), np.asarray(y)])], colour, **pen)

    def segments(
        self,
        lines: Iterable[ArrayLike],
        colour: Colour = "ink",
        *,
        width: float = 2,
        dash: str | None = None,
        opacity: float | None = None,
    ) -> None:
        """Many lines, each a list of (x, y)."""
        path = "".join(map(self._path, lines))
        pen: dict[str, Any] = {"stroke_width": width, "stroke_dasharray": dash, "stroke_opacity": opacity}
        self._add("path", d=path, fill="none", stroke=paint(colour), **pen)

    def hline(self, y: float, colour: Colour = "muted", **pen: Any) -> None:
        self.line([self.x.low, self.x.high], [y, y], colour, **{"width": 1} | pen)

    def vline(self, x: float, colour: Colour = "muted", **pen: Any) -> None:
        self.line([x, x], [self.y.low, self.y.high], colour, **{"width": 1} | pen)

    def arrow(
        self, start: ArrayLike, end: ArrayLike, colour: Colour = "ink", width: float = 2.5, gap: float = 0
    ) -> None:
        """An arrow that stops `gap` pixels short of `end`, to leave room for a handle."""
        tail, tip = (complex(*point) for point in self._pixels(np.array([start, end])))
        length = abs(tip - tail) - gap
        if not length > 1:
            self._add("g")
            return
        ahead, head, half = (tip - tail) / abs(tip - tail), min(length, 4 + 2.6 * width), width / 2
        side = [half * 1j, length - head + half * 1j, length - head + (half + 0.35 * head) * 1j]
        outline = [tail + ahead * z for z in [*side, length, *(z.conjugate() for z in reversed(side))]]
        self._add("path", d="M" + " ".join(f"{z.real:.1f} {z.imag:.1f}" for z in outline) + "z", fill=paint(colour))

    def polygons(self, outlines: Iterable[ArrayLike], colour: Colour, opacity: float = 0.2) -> None:
        """Filled shapes, each a list of (x, y). One inside another is a hole."""
        path = "".join(f"{outline}z" for outline in map(self._path, outlines) if outline)
        self._add("path", d=path, fill=paint(colour), fill_opacity=opacity, fill_rule="evenodd")

    def band(self, x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: Colour, opacity: float = 0.2) -> None:
        """The area between two curves."""
        x, low, high = np.broadcast_arrays(x, low, high)
        self.polygons([np.column_stack([np.r_[x, x[::-1]], np.r_[low, high[::-1]]])], colour, opacity)

    def rectangle(self, x: Range, y: Range, colour: Colour, opacity: float = 1) -> None:
        self._add("rect", fill=paint(colour), fill_opacity=opacity, **self.box(x, y))

    def outline(self, x: Range, y: Range, colour: Colour, **pen: Any) -> None:
        """The edge of a rectangle."""
        self.line([x[0], x[1], x[1], x[0], x[0]], [y[0], y[0], y[1], y[1], y[0]], colour, **pen)

    def points(
        self,
        X: ArrayLike,
        labels: ArrayLike = 0,
        *,
        radius: float = 4,
        colour: Colour | None = None,
        opacity: float = 1,
    ) -> None:
        """Class markers at the rows of X, which is (N, 2). `colour` replaces the classes' own."""
        rows = np.reshape(X, (-1, 2))
        classes = np.broadcast_to(labels, len(rows))
        for label in np.unique(classes).tolist():
            path = self._stamps(rows[classes == label], symbol(label, radius))
            self._add(
                "path", d=path, fill=paint(label if colour is None else colour), opacity=opacity, class_="hl-point"
            )

    def rings(
        self, X: ArrayLike, colour: Colour = "ink", *, radius: float = 9, width: float = 1.5, shape: int = 0
    ) -> None:
        """A circle, or the marker of class `shape`, around each row of X, to single it out."""
        path = self._stamps(X, symbol(shape, radius))
        self._add("path", d=path, fill="none", stroke=paint(colour), stroke_width=width)

    def label(
        self,
        x: float,
        y: float,
        text: str,
        colour: Colour = "ink",
        *,
        anchor: Literal["start", "middle", "end"] = "middle",
        shift: tuple[float, float] = (0, 0),
        bold: bool = False,
    ) -> None:
        """Text centred on height `y`, then moved by `shift` pixels right and down. It stops at the plot's edge."""
        room = 4.0 * len(text) if anchor == "middle" else 0  # about half the text's width
        left = round(min(max(float(self.x(x)) + shift[0], self.x.start + room), self.x.end - room), 1)
        top = round(min(max(float(self.y(y)) + shift[1], self.y.end + 7), self.y.start - 7) + 4, 1)
        look = {"style": f"fill:{paint(colour)}", "font_weight": 600 if bold else None, "class_": "hl-label"}
        self._add("text", text, x=left, y=top, text_anchor=anchor, **look)

    def image(
        self, pixels: ArrayLike, x: Range | None = None, y: Range | None = None, limit: float | None = None
    ) -> None:
        """An image, first row on top, over the whole plot unless placed. See `appearance.png` for `limit`."""
        area = self.box(x, y) if x and y else self.area
        self._add("image", href=png(pixels, limit), preserveAspectRatio="none", **area)

    def grid(self, n: int = 64) -> Floats:
        """n x n points that cover the plot, as (n * n, 2): where `regions` wants its values."""
        return np.stack(np.meshgrid(*self._grid_lines(n)), axis=-1).reshape(-1, 2)

    def regions(self, values: ArrayLike, opacity: float = 0.2) -> None:
        """Colour the plane by class, from labels (n * n,) at `grid(n)`, or scores (n * n, C) for smoother edges."""
        scores = np.asarray(values)
        if scores.ndim == 1:
            scores = scores[:, None] == np.arange(max(2, scores.max() + 1))
        rows = np.ascontiguousarray(scores.T, dtype=float)
        for label, own in enumerate(rows):
            # The tilt sends a tie to the smaller label, as argmax does.
            rivals = np.delete(rows - 1e-9 * (np.arange(len(rows)) > label)[:, None], label, axis=0)
            shapes = zip(*self._tracer(own - rivals.max(axis=0)).filled(0, np.inf), strict=True)
            outlines = [part for corners, starts in shapes for part in np.split(corners, starts[1:-1])]
            self.polygons(outlines, label, opacity)

    def _grid_lines(self, n: int) -> tuple[Floats, Floats]:
        return np.linspace(self.x.low, self.x.high, n), np.linspace(self.y.low, self.y.high, n)

    def _tracer(self, values: Floats) -> Any:
        n = round(values.size**0.5)
        x, y = self._grid_lines(n)
        return contourpy.contour_generator(x, y, values.reshape(n, n), fill_type="OuterOffset")

    def _pixels(self, points: ArrayLike) -> Floats:
        pixels = np.array(points, dtype=float).reshape(-1, 2)
        pixels[:, 0], pixels[:, 1] = self.x(pixels[:, 0]), self.y(pixels[:, 1])
        return pixels

    def _drawable(self, points: ArrayLike) -> Floats:
        """The pixels of those points that are not NaN."""
        pixels = self._pixels(points)
        return pixels[~np.isnan(pixels).any(axis=1)] if math.isnan(pixels.sum()) else pixels

    def _path(self, points: ArrayLike) -> str:
        numbers = self._drawable(points).ravel().tolist()
        return ("M" + "%.1f " * len(numbers)) % tuple(numbers) if numbers else ""

    def _stamps(self, points: ArrayLike, shape: str) -> str:
        return "".join(f"M{x:.1f} {y:.1f}{shape}" for x, y in self._drawable(points).tolist())

    def _add(self, tag: str, *children: str, **attrs: Any) -> None:
        self.marks.children.append(element(tag, *children, **attrs))
