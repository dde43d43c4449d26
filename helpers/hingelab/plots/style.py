"""The look that plots and widgets share, and the one way to make and show a figure.

Importing this module does not import matplotlib.
"""

import base64
import html
import io
import math
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from hingelab.arrays import Floats, Numbers

Outline = tuple[tuple[float, float], ...]

# Petroff's ten colours, chosen to stay apart under colour-vision deficiency (arXiv:2107.02270).
COLOURS = ("#3f90da", "#ffa90e", "#bd1f01", "#94a4a2", "#832db6", "#a96b59", "#e76300", "#b9ac70", "#717581", "#92dadd")
INK = "#222222"  # text, axes and marker outlines
MUTED = "#767676"  # guide lines and remarks
# From ColorBrewer's RdBu.
_BLUE_TO_RED = np.array([[33, 102, 172], [146, 197, 222], [247, 247, 247], [244, 165, 130], [178, 24, 43]]) / 255
_DASHES = ("-", "--", "-.", ":")


def _ring(corners: int, turn: float, *radii: float) -> Outline:
    """Corners spaced evenly around the origin, starting `turn` degrees from the top and cycling through `radii`."""
    polar = [(radii[i % len(radii)], math.radians(90 + turn + 360 * i / corners)) for i in range(corners)]
    return tuple((round(radius * math.cos(angle), 3), round(radius * math.sin(angle), 3)) for radius, angle in polar)


# Class i has shape i, as a polygon of about the area of the unit circle, with y pointing up.
SHAPES: dict[str, Outline] = {
    "circle": _ring(24, 0, 1.0),
    "square": _ring(4, 45, 1.25),
    "triangle": _ring(3, 0, 1.4),
    "diamond": _ring(4, 0, 1.3),
    "triangle down": _ring(3, 180, 1.4),
    "plus": _ring(12, 15, 1.25, 0.5, 1.25),
    "star": _ring(10, 0, 1.45, 0.65),
    "cross": _ring(12, 60, 1.25, 0.5, 1.25),
    "triangle left": _ring(3, 90, 1.4),
    "triangle right": _ring(3, 270, 1.4),
}

DPI = 120  # drawn at 120 and shown at 96 pixels an inch, so the widest figure, 8 inches, takes 768 px
_SETTINGS: dict[Any, Any] = {
    "font.size": 10,
    "axes.titlesize": 11,
    "figure.titlesize": 11,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.edgecolor": MUTED,
    "xtick.minor.size": 0,
    "grid.color": "#e6e6e6",
    "legend.fontsize": 9,
    "legend.edgecolor": "#dddddd",
    "lines.linewidth": 2,
    "image.interpolation": "nearest",
    "text.color": INK,
}


def colour(index: int) -> str:
    """Get the colour that a class or curve has in every plot and widget.

    Parameters
    ----------
    index : int
        The number of the class or curve, from 0.

    Returns
    -------
    str
        A hex colour. The colours repeat after ten.

    Examples
    --------
    >>> from hingelab.plots import style
    >>> style.colour(0)
    '#3f90da'
    """
    return COLOURS[index % len(COLOURS)]


def pen(index: int) -> dict[str, str]:
    """The colour and dashes of curve `index`, so that colour is never the only difference between curves."""
    return {"color": colour(index), "linestyle": _DASHES[index % len(_DASHES)]}


def signed(images: Numbers, limit: float) -> Floats:
    """A stack of signed images as RGB from 0 to 1. Grey ones go from blue at -limit to red at +limit.

    In colour ones, mid-grey is zero.
    """
    levels = 0.5 + 0.5 * images / (limit or 1)
    if images.ndim == 4:
        return levels
    stops = np.linspace(0, 1, len(_BLUE_TO_RED))
    return np.stack([np.interp(levels, stops, channel) for channel in _BLUE_TO_RED.T], axis=-1)


def log_ticks(values: Iterable[int]) -> dict[str, Any]:
    """Keywords for `Axes.set`: a logarithmic x axis with a tick at each of `values`."""
    return {"xscale": "log", "xticks": list(values), "xticklabels": list(map(str, values))}


def marker(index: int) -> Any:
    """Get the marker shape that a class or curve has in every plot and widget.

    After ten classes the shapes repeat, but paired with different colours.

    Parameters
    ----------
    index : int
        The number of the class or curve, from 0.

    Returns
    -------
    matplotlib.path.Path
        A value for matplotlib's `marker=`.

    Examples
    --------
    >>> from hingelab.plots import style
    >>> with style.figure("One point of class 2.") as ax:
    ...     lines = ax.plot(0, 0, color=style.colour(2), marker=style.marker(2))
    One point of class 2.
    """
    from matplotlib.path import Path

    outline = list(SHAPES.values())[(index + index // len(SHAPES)) % len(SHAPES)]
    return Path([*outline, outline[0]], closed=True)


def literal(text: object) -> str:
    """Escape the dollar signs in a user's text, such as a class name, so that it is not drawn as a formula."""
    return str(text).replace("$", r"\$")


@dataclass(frozen=True)
class Picture:
    """A finished figure, which a notebook can display."""

    png: bytes
    alt: str
    width: int  # CSS pixels

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        # JupyterLab ignores the alt text in an image's metadata, so it gets HTML. Exports to PDF need the plain PNG.
        encoded = base64.b64encode(self.png).decode("ascii")
        tag = f'<img alt="{html.escape(self.alt)}" width="{self.width}" src="data:image/png;base64,{encoded}">'
        data = {"text/html": tag, "image/png": encoded, "text/plain": self.alt}
        return data, {"image/png": {"alt": self.alt, "width": self.width}}

    def __repr__(self) -> str:
        return self.alt


def show(picture: Picture) -> None:
    """Display a picture under the running cell."""
    from IPython.display import display

    display(picture)


@contextmanager
def figure(
    alt: str,
    rows: int = 1,
    columns: int = 1,
    *,
    size: tuple[float, float] = (6.4, 3.6),
    **subplots: Any,
) -> Iterator[Any]:
    """Make a figure in the lessons' style for a `with` block, and show it once when the block ends.

    The figure has a white background, so it can be read in any theme. It is made without pyplot, so nothing shows it a
    second time or keeps it in memory.

    Parameters
    ----------
    alt : str
        A description of the picture for screen readers.
    rows, columns : int, default=1
        The number of panels down and across.
    size : tuple of float, default=(6.4, 3.6)
        The width and height in inches. Keep the width to 8 or less.
    **subplots
        Passed to matplotlib's `Figure.subplots`, such as `sharey=True`.

    Yields
    ------
    matplotlib.axes.Axes, or an array of them
        The panels, as `plt.subplots` gives them.

    Examples
    --------
    >>> from hingelab.plots import style
    >>> with style.figure("Accuracy falls as k grows.") as ax:
    ...     lines = ax.plot([1, 3, 5], [0.9, 0.8, 0.7])
    Accuracy falls as k grows.
    """
    import matplotlib.style
    from matplotlib.figure import Figure
    from matplotlib.rcsetup import cycler

    settings = {**_SETTINGS, "axes.prop_cycle": cycler(color=COLOURS)}
    with matplotlib.style.context(settings, after_reset=True):
        drawing = Figure(figsize=size, dpi=DPI, layout="constrained")
        yield drawing.subplots(rows, columns, **subplots)
        picture = Picture(as_png(drawing), alt, width=round(96 * drawing.get_figwidth()))
    show(picture)


def as_png(drawing: Any) -> bytes:
    """Render a matplotlib figure as the bytes of a PNG file."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from PIL import Image

    canvas = FigureCanvasAgg(drawing)
    with warnings.catch_warnings():
        # A class name in a script that the font lacks is drawn as boxes; the alt text still has it.
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        canvas.draw()
    image = Image.frombuffer("RGBA", canvas.get_width_height(), bytes(canvas.buffer_rgba())).convert("RGB")
    file = io.BytesIO()
    image.save(file, "png")
    return file.getvalue()
