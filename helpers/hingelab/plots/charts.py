"""Charts that many lessons use: curves, and labelled points in the plane."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.colors import to_rgb
from numpy.typing import ArrayLike

from hingelab.arrays import Floats, Labels, Numbers, as_labels, as_matrix, encode
from hingelab.errors import UserError
from hingelab.plots import style

RESOLUTION = 240  # cells along each side of a map of decision regions

Predictor = Callable[[Floats], ArrayLike]


def curves(
    x: ArrayLike,
    lines: Mapping[str, ArrayLike],
    *,
    xlabel: str,
    ylabel: str,
    title: str = "",
    alt: str = "",
    spread: Mapping[str, ArrayLike] | None = None,
    **axes: Any,
) -> None:
    """Plot one or more named curves against x.

    Parameters
    ----------
    x : array-like of shape (T,)
        The positions along the horizontal axis.
    lines : dict of str to array-like of shape (T,)
        Each curve's name and its heights.
    xlabel, ylabel : str
        The names of the axes.
    title : str, optional
        Text above the picture.
    alt : str, optional
        A description for screen readers. By default one is made from the other arguments.
    spread : dict of str to array-like of shape (T,), optional
        For any of the curves, how far its error bars reach above and below it.
    **axes
        Passed to matplotlib's `Axes.set`, such as `xscale="log"` or `ylim=(0, 1)`.

    Returns
    -------
    None
        The picture appears under the running cell.

    Examples
    --------
    >>> from hingelab import plots
    >>> plots.charts.curves([1, 3, 5], {"validation": [0.7, 0.8, 0.75]}, xlabel="k", ylabel="accuracy")
    accuracy against k, for validation.
    """
    x = np.asarray(x)
    with style.figure(alt or f"{ylabel} against {xlabel}, for {', '.join(lines)}.") as ax:
        for i, (name, values) in enumerate(lines.items()):
            if np.shape(values) != x.shape:
                raise UserError(f"{name!r} has shape {np.shape(values)} but needs {x.shape}, one value for each x.")
            marker = style.marker(i) if len(x) <= 30 else None
            ax.plot(x, values, label=name, marker=marker, **style.pen(i))
            if spread and name in spread:
                ax.errorbar(x, values, spread[name], fmt="none", color=style.colour(i), capsize=3, linewidth=1)
        ax.set(xlabel=xlabel, ylabel=ylabel, title=title, **axes)
        ax.grid(True)
        if len(lines) > 1:
            ax.legend()


def points(
    X: ArrayLike,
    y: ArrayLike,
    classes: Sequence[object] | None = None,
    *,
    predict: Predictor | None = None,
    title: str = "",
    alt: str = "",
    **axes: Any,
) -> None:
    """Plot points in the plane, with a colour and a marker for each class.

    Parameters
    ----------
    X : array-like of shape (N, 2)
        The points.
    y : array-like of shape (N,)
        Their labels.
    classes : sequence, optional
        The names of the classes, for the legend.
    predict : callable, optional
        Takes points of shape (M, 2) and returns labels of shape (M,). Each part of the plane is shaded by the label
        that it gets.
    title : str, optional
        Text above the picture.
    alt : str, optional
        A description for screen readers. By default one is made from the other arguments.
    **axes
        Passed to matplotlib's `Axes.set`, such as `xscale="log"` or `ylim=(0, 1)`.

    Returns
    -------
    None
        The picture appears under the running cell.

    Examples
    --------
    >>> from hingelab import plots, toy
    >>> X, y = toy.load("ring")
    >>> plots.charts.points(X, y)
    Points in the plane, marked by class.
    """
    regions = ", over the region that the classifier gives to each" if predict else ""
    with style.figure(alt or f"Points in the plane, marked by class{regions}.", size=(5.6, 4.2)) as ax:
        draw_points(ax, X, y, classes, predict=predict, title=title, **axes)
        legend_beside(ax)


def draw_points(
    ax: Any,
    X: ArrayLike,
    y: ArrayLike,
    classes: Sequence[object] | None = None,
    *,
    predict: Predictor | None = None,
    **axes: Any,
) -> None:
    """Draw what `points` shows on one panel of a larger figure, without the legend.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        The panel to draw on.
    X : array-like of shape (N, 2)
        The points.
    y : array-like of shape (N,)
        Their labels.
    classes : sequence, optional
        The names of the classes, for the legend.
    predict : callable, optional
        Takes points of shape (M, 2) and returns labels of shape (M,). Each part of the plane is shaded by the label
        that it gets.
    **axes
        Passed to matplotlib's `Axes.set`, such as `xscale="log"` or `ylim=(0, 1)`.

    Returns
    -------
    None
        The drawing appears when its figure is shown.

    Examples
    --------
    >>> from hingelab import plots, toy
    >>> with plots.style.figure("A ring.") as ax:
    ...     plots.charts.draw_points(ax, *toy.load("ring"))
    A ring.
    """
    X = as_matrix(X, "X", columns=2)
    y = as_labels(y, "y", len(X))
    known = _known_labels(y, classes)
    ax.set(**{"xlabel": "$x_0$", "ylabel": "$x_1$", "aspect": "equal", **_square_around(X), **axes})
    if predict:
        _shade(ax, predict, known)
    for i, label in enumerate(known):
        if (members := X[y == label]).size:
            name = style.literal(label if classes is None else classes[i])
            look = {"color": style.colour(i), "marker": style.marker(i), "edgecolors": style.INK, "linewidths": 0.5}
            ax.scatter(*members.T, s=48 if len(X) <= 150 else 22, label=name, **look)


def legend_beside(ax: Any, title: str | None = None) -> None:
    """A legend to the right of the axes, where it hides no point."""
    ax.legend(title=title, loc="upper left", bbox_to_anchor=(1.02, 1))


def _known_labels(y: Labels, classes: Sequence[object] | None) -> Labels:
    """The label that gets each colour. Class number i keeps colour i even when an earlier class is absent."""
    if y.dtype.kind in "iu" and y.min() >= 0 and y.max() < len(style.COLOURS if classes is None else classes):
        return np.arange(len(style.COLOURS if classes is None else classes))
    present = encode(y)[0]
    if classes is not None and set(present.tolist()) <= set(classes):
        return np.asarray(classes)
    if classes is not None and len(classes) != len(present):
        raise UserError(f"y has {len(present)} different labels but classes names {len(classes)}; name each label.")
    return present


def _square_around(X: Numbers) -> dict[str, tuple[float, float]]:
    low, high = X.min(axis=0).astype(float), X.max(axis=0).astype(float)
    (x, y), reach = (low + high) / 2, 0.56 * (high - low).max() or 1.0
    return {"xlim": (x - reach, x + reach), "ylim": (y - reach, y + reach)}


def _shade(ax: Any, predict: Predictor, known: Labels) -> None:
    left, right, bottom, top = extent = (*ax.get_xlim(), *ax.get_ylim())
    across, up = np.meshgrid(np.linspace(left, right, RESOLUTION), np.linspace(bottom, top, RESOLUTION))
    predicted = as_labels(predict(np.column_stack([across.ravel(), up.ravel()])), "The prediction", across.size)
    shades = np.ones((across.size, 3))
    for i, label in enumerate(known):
        shades[predicted == label] = 0.72 + 0.28 * np.array(to_rgb(style.colour(i)))
    ax.imshow(shades.reshape(*across.shape, 3), extent=extent, origin="lower", aspect=ax.get_aspect(), zorder=0)
