"""Images and heat maps in rows, each with a caption."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from hingelab.widgets.kit.appearance import Colour
from hingelab.widgets.kit.plot import Plot

GAP, CAPTION = 6, 17  # pixels


def tiles(
    name: str,
    images: Any,
    captions: Sequence[str] = (),
    *,
    size: int = 56,
    columns: int = 10,
    title: str = "",
    limit: float | None = None,
    frames: Sequence[Colour | None] = (),
    on: Callable[[int], object] | None = None,
    chosen: int | None = None,
) -> Plot:
    """Square tiles of `size` pixels. A caption may have several lines. See `appearance.png` for `limit`.

    With `on`, tile i is a button called "<name> i", and `on` gets i.
    """
    lines = max((caption.count("\n") + 1 for caption in captions), default=0)
    across, down = size + GAP, size + GAP + CAPTION * lines
    width, height = across * min(columns, max(1, len(images))), down * max(1, math.ceil(len(images) / columns))
    plot = Plot(name, (0, width), (height, 0), (width, height), title=title, axes=False)
    for i, image in enumerate(images):
        left, top = i % columns * across + GAP / 2, i // columns * down + GAP / 2
        x, y = (left, left + size), (top, top + size)
        if len(frames) and (frame := frames[i]) is not None:
            plot.rectangle((x[0] - 2.5, x[1] + 2.5), (y[0] - 2.5, y[1] + 2.5), frame)
        plot.image(image, x, y, limit)
        for row, line in enumerate(captions[i].split("\n") if lines else ()):
            plot.label(left + size / 2, y[1] + 11 + 14 * row, line)
        if on:
            plot.target(f"{name} {i}", x, y, partial(on, i), chosen=i == chosen)
    return plot
