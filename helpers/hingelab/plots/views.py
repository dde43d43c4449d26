"""Pictures of linear classifiers: their place in a network, ramps, a boundary's normal, and a change of features."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from hingelab import linear, toy
from hingelab.arrays import Floats
from hingelab.plots import charts, style

Feature = Callable[[Floats], Floats]
_WHITE_BOX = {"facecolor": "white", "linewidth": 0, "pad": 0.5}


def last_layer() -> None:
    """A network that answers questions about images, with a linear classifier at its end."""
    alt = "Networks turn a photo and a question into features, from which a linear classifier scores each answer."
    with style.figure(alt, size=(7.6, 1.9)) as ax:
        ax.set(xlim=(0, 10), ylim=(-1, 1))
        ax.axis("off")
        boxes = [
            _box(ax, 0.9, 0.55, "a photo"),
            _box(ax, 0.9, -0.55, "“What is the\ncat sitting on?”"),
            _box(ax, 3.1, 0.55, "many layers", 3),
            _box(ax, 3.1, -0.55, "many layers", 3),
            _box(ax, 5.1, 0, "features $x$\n$D$ numbers"),
            _box(ax, 7.1, 0, "linear classifier\n$Wx + b$", 1),
            _box(ax, 9.2, 0, "sofa: 6.1\nmat: 2.4\nyes: −3.0\n…"),
        ]
        for start, end in [(0, 2), (1, 3), (2, 4), (3, 4), (4, 5), (5, 6)]:
            tail, head = boxes[start], boxes[end]
            ends = {"patchA": tail.get_bbox_patch(), "patchB": head.get_bbox_patch()}
            ax.annotate("", head.get_position(), tail.get_position(), arrowprops={"arrowstyle": "->", **ends})


def _box(ax: Any, x: float, y: float, text: str, colour: int | None = None) -> Any:
    fill = "white" if colour is None else (style.colour(colour), 0.35)
    frame = {"boxstyle": "round,pad=0.45", "facecolor": fill, "edgecolor": style.MUTED}
    return ax.text(x, y, text, ha="center", va="center", size=9, bbox=frame)


def ramps(W: Floats, b: Floats) -> None:
    """Two classes' scores over the plane as contour maps, each with its row of W, and then the regions."""
    alt = "Each score has parallel contour lines, and its arrow points across them, uphill. The higher score wins."
    ticks = np.linspace(-4, 6, 41)
    grid = np.stack(np.meshgrid(ticks, ticks), axis=-1)
    heights = linear.scores(grid.reshape(-1, 2), W, b).T.reshape(2, len(ticks), len(ticks))
    with style.figure(alt, 1, 3, size=(7.8, 2.9)) as axes:
        for j, ax in enumerate(axes[:2]):
            levels, look = np.arange(-12, 18, 3), {"linestyles": "-", "linewidths": 1.25}
            lines = ax.contour(ticks, ticks, heights[j], levels, colors=[style.colour(j)], **look)
            # The numbers stand in a row beside the arrow, where it hides none of them.
            along_arrow = np.outer(levels - b[j], W[j]) / (W[j] @ W[j])
            sideways = 2.5 * np.array([-W[j, 1], W[j, 0]]) / np.hypot(*W[j])
            places = along_arrow + sideways
            ax.clabel(lines, fontsize=9, colors=style.INK, manual=places[np.abs(places - 1).max(axis=1) < 4.6])
            ax.annotate("", W[j], (0, 0), arrowprops={"arrowstyle": "-|>", "linewidth": 2, "shrinkA": 0, "shrinkB": 0})
            ax.annotate(f"$w_{j}$", W[j], (3, -6), textcoords="offset points", bbox=_WHITE_BOX)
            ax.set_title(f"the score $s_{j}$")
        lead = heights[0] - heights[1]
        axes[2].contourf(ticks, ticks, lead, [-np.inf, 0, np.inf], colors=[style.colour(1), style.colour(0)], alpha=0.3)
        axes[2].contour(ticks, ticks, lead, [0], colors=style.INK)
        for j, side in enumerate([lead > 0, lead < 0]):
            axes[2].text(*grid[side].mean(axis=0), f"class {j}", ha="center")
        axes[2].set_title("which is higher")
        for ax in axes:
            ax.set(xlabel="$x_0$", ylabel="$x_1$", xticks=range(-4, 7, 2), aspect="equal")


def boundary(W: Floats, b: Floats, X: Floats, distances: Floats) -> None:
    """Two classes' boundary and its normal, with each row of X joined to it and marked with its signed distance."""
    normal = W[0] - W[1]
    unit = normal / np.linalg.norm(normal)
    foot = -(b[0] - b[1]) * normal / (normal @ normal)
    alt = "A straight boundary between two regions, its normal arrow, and points marked with their distance from it."
    with style.figure(alt, size=(5.6, 4.4)) as ax:
        predict = partial(linear.classify, W=W, b=b)
        charts.draw_points(ax, X, predict(X), ["class 0", "class 1"], predict=predict, xlim=(-4, 6), ylim=(-4, 6))
        ax.axline(foot, foot + np.array([-unit[1], unit[0]]), color=style.INK, linewidth=1.5)
        ax.annotate("", foot + normal, foot, arrowprops={"arrowstyle": "-|>", "linewidth": 2, "shrinkA": 0})
        ax.annotate("$w_0 - w_1$", foot + normal, (4, 2), textcoords="offset points")
        for point, distance in zip(X, distances, strict=True):
            ax.plot(*np.column_stack([point, point - distance * unit]), ":", color=style.INK, linewidth=1.2)
            ax.annotate(f"{distance:+.1f}".replace("-", "−"), point, (7, -12), textcoords="offset points")
        charts.legend_beside(ax)


def hard_cases(names: list[str]) -> None:
    """Toy data sets side by side."""
    with style.figure(f"Two classes of points in each of: {', '.join(names)}.", 1, len(names), size=(7.8, 2.8)) as axes:
        for ax, name in zip(axes, names, strict=True):
            charts.draw_points(ax, *toy.load(name), title=name, xlim=(-3.4, 3.4), ylim=(-3.4, 3.4))
        charts.legend_beside(axes[-1], "class")


def new_features(cases: Mapping[str, tuple[Feature, Floats, Floats]]) -> None:
    """For each toy data set's (features, W, b): the regions among its two new features, and in the original plane."""
    alt = (
        "Above, a straight line separates each data set's new features. Below, the same regions in the original plane."
    )
    with style.figure(alt, 2, len(cases), size=(7.8, 5.2)) as axes:
        for (above, below), (name, (features, W, b)) in zip(axes.T, cases.items(), strict=True):
            X, y = toy.load(name)
            new, plane = features(X), {"xlim": (-3.4, 3.4), "ylim": (-3.4, 3.4)}
            pad = 0.1 * np.ptp(new[:, 1])
            view = plane | {"ylim": (new[:, 1].min() - pad, new[:, 1].max() + pad), "aspect": "auto"}
            straight, curved = _predictors(features, W, b)
            charts.draw_points(above, new, y, predict=straight, title=name, ylabel="new feature", **view)
            charts.draw_points(below, X, y, predict=curved, **plane)


def _predictors(features: Feature, W: Floats, b: Floats) -> tuple[charts.Predictor, charts.Predictor]:
    return lambda new: linear.classify(new, W, b), lambda X: linear.classify(features(X), W, b)
