"""The colours, marker shapes and pixels that widgets draw with, in the forms that SVG takes."""

import base64
import io
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from hingelab.plots import style

Colour = int | str  # a class number, one of THEMED, or any CSS colour
THEMED = ("ink", "muted", "faint", "paper", "accent", "good", "bad")


def paint(colour: Colour) -> str:
    """A colour as CSS."""
    if isinstance(colour, str):
        return f"var(--hl-{colour})" if colour in THEMED else colour
    return f"var(--hl-{colour}, {style.colour(colour)})"


@cache
def symbol(label: int, radius: float) -> str:
    """The outline of a class's marker as a path relative to its centre."""
    shapes = list(style.SHAPES)
    shape = shapes[label % len(shapes)]
    if shape == "circle":
        r = radius
        return f"m{-r} 0a{r} {r} 0 1 0 {2 * r} 0a{r} {r} 0 1 0 {-2 * r} 0z"
    corners = np.array(style.SHAPES[shape]) * [radius, -radius]
    first, *rest = (f"{x:.2f} {y:.2f}" for x, y in np.diff(corners, axis=0, prepend=[[0, 0]]))
    return f"m{first}l{' '.join(rest)}z"


def png(pixels: ArrayLike, limit: float | None = None) -> str:
    """An image as a data URL. It is grey (H, W) or colour (H, W, 3), from 0 to 255.

    With a `limit`, values are signed instead, and coloured by `style.signed`.
    """
    values: Any = np.asarray(pixels)
    if values.ndim == 3 and values.shape[2] == 1:
        values = values[..., 0]
    if limit is not None:
        values = 255 * style.signed(values[None], limit)[0]
    file = io.BytesIO()
    Image.fromarray(np.nan_to_num(values).clip(0, 255).astype(np.uint8)).save(file, "png", compress_level=1)
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode("ascii")
