"""Images: one, a labelled grid, and the rows of W as templates.

Each takes images, or flat rows together with `shape=data.image_shape`. Integers are pixels from 0 to 255. Floats are
read the same way, unless all lie between 0 and 1; if some are negative, zero is drawn in the middle of the scale.
"""

import math
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hingelab.arrays import Floats, Labels, Numbers, as_images, as_numbers
from hingelab.errors import UserError
from hingelab.plots import style

Shape = tuple[int, ...]
Names = Sequence[object] | Labels
IMAGE_WIDTH = 0.92  # as a fraction of its column
MAX_IMAGES = 200  # in one grid


def one(image: ArrayLike, title: str = "", *, shape: Shape | None = None, alt: str = "") -> None:
    """Show a single image.

    Parameters
    ----------
    image : array-like of shape (height, width), (height, width, 3) or (D,)
        A grey image, a colour image, or a flat row.
    title : str, optional
        Text above the picture.
    shape : tuple of int, optional
        The shape of one image, such as `data.image_shape`. Give it only with flat rows.
    alt : str, optional
        A description for screen readers. By default one is made from the other arguments.

    Returns
    -------
    None
        The picture appears under the running cell.

    Examples
    --------
    >>> from hingelab import datasets, plots
    >>> data = datasets.load()
    >>> plots.images.one(data.X_train[0], "a boot", shape=data.image_shape)
    An image: a boot.
    """
    pixels = as_images(image, shape) if shape else as_numbers(image, "image")
    grid(pixels[None], [title], alt=alt or f"An image: {title or 'untitled'}.")


def grid(
    images: ArrayLike,
    labels: Names | None = None,
    *,
    shape: Shape | None = None,
    columns: int = 10,
    row_labels: Names | None = None,
    title: str = "",
    alt: str = "",
) -> None:
    """Show up to 200 images in a grid, filled row by row.

    Parameters
    ----------
    images : array-like of shape (N, height, width), (N, height, width, 3) or (N, D)
        Grey images, colour images, or flat rows.
    labels : sequence of length N, optional
        Text above each image.
    shape : tuple of int, optional
        The shape of one image, such as `data.image_shape`. Give it only with flat rows.
    columns : int, default=10
        The number of images in a row of the grid.
    row_labels : sequence, optional
        Text to the left of each row of the grid.
    title : str, optional
        Text above the picture.
    alt : str, optional
        A description for screen readers. By default one is made from the other arguments.

    Returns
    -------
    None
        The picture appears under the running cell.

    Examples
    --------
    >>> from hingelab import datasets, plots
    >>> data = datasets.load()
    >>> plots.images.grid(data.X_train[:3], data.y_train[:3], shape=data.image_shape)
    A grid of images: 3 images. Labelled 9, 0, 0.
    """
    stack = _stack(images, shape)
    if labels is not None and len(labels) != len(stack):
        raise UserError(f"There are {len(stack)} images but {len(labels)} labels; give one label for each image.")
    listed = "" if labels is None else f" Labelled {', '.join(map(str, labels))}."
    alt = alt or f"{title or 'A grid of images'}: {len(stack)} images.{listed}"
    _show_grid(_colours(stack), labels, min(columns, len(stack)), row_labels, title, alt)


def templates(W: ArrayLike, classes: Names, shape: Shape, *, title: str = "", alt: str = "") -> None:
    """Show each row of W as an image, scaled by its own largest weight.

    For grey images, red weights raise the class's score and blue ones lower it. For colour images, mid-grey is zero.

    Parameters
    ----------
    W : array-like of shape (C, D)
        The weights, one row for each class.
    classes : sequence of length C
        The names of the classes.
    shape : tuple of int
        The shape of one image, such as `data.image_shape`.
    title : str, optional
        Text above the picture.
    alt : str, optional
        A description for screen readers. By default one is made from the other arguments.

    Returns
    -------
    None
        The picture appears under the running cell.

    Examples
    --------
    >>> from hingelab import plots
    >>> W = [[1, -1, 1, -1], [1, 1, -1, -1]]
    >>> plots.images.templates(W, ["left", "top"], shape=(2, 2))
    The rows of W as images, one template for each of left, top.
    """
    weights = _stack(W, shape)
    if len(classes) != len(weights):
        raise UserError(f"W has {len(weights)} rows but there are {len(classes)} classes; name each row.")
    alt = alt or f"The rows of W as images, one template for each of {', '.join(map(str, classes))}."
    columns = min(len(weights), 5 if len(weights) <= 10 else 10)
    _show_grid(np.concatenate([_signed_colours(row[None]) for row in weights]), classes, columns, None, title, alt)


def draw(ax: Any, image: ArrayLike, title: str = "") -> None:
    """Draw one image on one panel of a larger figure.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        The panel to draw on.
    image : array-like of shape (height, width) or (height, width, 3)
        A grey or colour image.
    title : str, optional
        Text above the picture.

    Returns
    -------
    None
        The drawing appears when its figure is shown.

    Examples
    --------
    >>> from hingelab import datasets, plots
    >>> data = datasets.load()
    >>> with plots.style.figure("Two images.", columns=2) as (left, right):
    ...     plots.images.draw(left, data.images(data.X_train[0]))
    ...     plots.images.draw(right, data.images(data.X_train[1]))
    Two images.
    """
    ax.imshow(_colours(_stack(np.asarray(image)[None], None))[0])
    ax.set_title(style.literal(title), size=9)
    ax.axis("off")


def _show_grid(
    stack: Floats, labels: Names | None, columns: int, row_labels: Names | None, title: str, alt: str
) -> None:
    """Lay out RGB images. One set of axes, in units of one column, draws many times faster than one for each image."""
    margin = 0.2 if row_labels is None else 1.15  # inches, for both sides together
    inches = min(1.6 if len(stack) > 1 else 2.4, (8 - margin) / columns)  # of one column
    captions = [] if labels is None else [_wrapped(label, int(15 * inches)) for label in labels]
    gap = 1 - IMAGE_WIDTH + 0.17 / inches * max((text.count("\n") + 1 for text in captions if text), default=0)
    depth = math.ceil(len(stack) / columns) * (IMAGE_WIDTH + gap)
    width = min(8, max(margin + inches * columns, 0.09 * len(title)))
    height = 0.15 + 0.3 * bool(title) + inches * depth

    with style.figure(alt, size=(width, height)) as ax:
        ax.figure.set_layout_engine("none")
        ax.figure.suptitle(style.literal(title), y=1 - 0.1 / height)
        ax.set_position([(margin - 0.1) / width, 0.1 / height, 1 - margin / width, inches * depth / height])
        ax.set(xlim=(0, columns), ylim=(depth, 0))
        ax.axis("off")
        tall, wide = IMAGE_WIDTH / 2 * np.array(stack.shape[1:3]) / max(stack.shape[1:3])
        for i, image in enumerate(stack):
            x, y = i % columns + 0.5, (i // columns + 1) * (IMAGE_WIDTH + gap) - IMAGE_WIDTH / 2
            ax.imshow(image, extent=(x - wide, x + wide, y + tall, y - tall))
            if captions:
                ax.text(x, y - tall - 0.02, captions[i], ha="center", va="bottom", size=8.5)
        for row, label in enumerate(() if row_labels is None else row_labels):
            ax.text(
                -0.05,
                (row + 1) * (IMAGE_WIDTH + gap) - IMAGE_WIDTH / 2,
                _wrapped(label, 13),
                ha="right",
                va="center",
                size=9,
            )


def _wrapped(label: object, characters: int) -> str:
    return style.literal("\n".join(textwrap.fill(line, max(4, characters)) for line in str(label).split("\n")))


def _stack(images: ArrayLike, shape: Shape | None) -> Numbers:
    stack = as_images(images, shape) if shape else as_numbers(images, "images")
    if stack.ndim != 3 and stack.shape[3:] != (3,):
        raise UserError(f"Shape {stack.shape} is not a stack of images; for flat rows, pass shape=data.image_shape.")
    if not 0 < len(stack) <= MAX_IMAGES:
        raise UserError(f"A grid shows 1 to {MAX_IMAGES} images, not {len(stack)}; pass a slice such as images[:20].")
    return stack


def _colours(stack: Numbers) -> Floats:
    """Images as RGB from 0 to 1, all on one scale."""
    if stack.min() < 0:
        return _signed_colours(stack)
    white = 1.0 if stack.dtype.kind == "f" and stack.max() <= 1 else max(255.0, float(stack.max()))
    return (stack if stack.ndim == 4 else np.stack([stack] * 3, axis=-1)) / white


def _signed_colours(stack: Numbers) -> Floats:
    return style.signed(stack, np.abs(stack.astype(float)).max())
