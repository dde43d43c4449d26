"""Prior, likelihood and posterior for a straight line through points that can be dragged."""

from collections.abc import Callable
from functools import partial

import numpy as np

from hingelab.arrays import Floats, as_amount
from hingelab.errors import UserError
from hingelab.teaching import regularization
from hingelab.widgets.kit import Explorer, Node, Plot, element, ui

LAMS = (0.01, 0.03, 0.1, 0.3, 0.5, 1, 2, 3, 5, 10, 30, 100)
# Scattered about y = 1.5 x + 1. The first few lie close together, which leaves the prior something to do.
POINTS = (
    *((0.5, 2.9), (1.0, 2.2), (-0.4, -0.6), (1.8, 4.3), (-1.6, -0.8), (-2.4, -3.2), (2.5, 4.2), (-1.0, 0.4)),
    *((0.1, 0.6), (-2.0, -1.5), (1.4, 2.4), (-2.8, -2.6), (2.1, 4.9), (-0.7, -0.9), (2.8, 5.3), (-1.3, -1.7)),
)
REACH = 4  # of each weight's axis
_ACROSS = np.linspace(-3, 3, 31)
_ANGLES = np.linspace(0, 2 * np.pi, 49)
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
PRIOR, LIKELIHOOD, POSTERIOR = 0, 1, 2  # as class numbers, which give each a colour and a marker shape


class PosteriorExplorer(Explorer):
    """Drag data points, and see the prior, likelihood and posterior of a straight line through them.

    The line is y = w[0] x + w[1]. The noise has variance 1, and the prior on each weight has variance 1 / lam.

    Parameters
    ----------
    lam : float, default 1.0
        The strength of the prior, from 0.01 to 100.
    ridge_map : callable, optional
        Your `ridge_map(X, y, lam)`, which gives w. It places the MAP line and marker. The contours are always the
        library's, so a wrong answer misses their centre.

    Attributes
    ----------
    X : ndarray of shape (N, 2)
        Each point's x, and a 1.
    y : ndarray of shape (N,)
        Each point's y.
    lam : float
        The slider's value.
    """

    def __init__(self, lam: float = 1.0, *, ridge_map: Callable[..., Floats] | None = None) -> None:
        if not LAMS[0] <= as_amount(lam, "lam") <= LAMS[-1]:
            raise UserError(f"lam must be from {LAMS[0]} to {LAMS[-1]}, not {lam}.")
        super().__init__()
        self._ridge_map = self.learner("ridge_map", ridge_map, regularization.ridge_map)
        self._given_lam = float(lam)
        self._reset()

    @property
    def X(self) -> Floats:
        """(N, 2): each point's x, and a 1."""
        return np.column_stack([self._points[: self.count, 0], np.ones(self.count)])

    @property
    def y(self) -> Floats:
        return self._points[: self.count, 1].copy()

    def draw(self) -> Node:
        X, y = self.X, self.y
        prior, likelihood = self.lam * np.eye(2), X.T @ X  # precisions, which multiplying two Gaussians adds
        fitted, peak = (regularization.ridge_map(X, y, lam) for lam in (0, self.lam))
        answer = self._ridge_map(X, y, self.lam)
        unique = np.ptp(X[:, 0]) > 0
        peaks = {PRIOR: np.zeros(2)} | ({LIKELIHOOD: fitted} if unique else {})
        if not self._ridge_map.problem:
            peaks[POSTERIOR] = answer
        panels = [
            _contours("Prior", PRIOR, np.zeros(2), prior, peaks),
            _contours("× Likelihood", LIKELIHOOD, fitted, likelihood, peaks),
            _contours("∝ Posterior", POSTERIOR, peak, prior + likelihood, peaks),
        ]
        return ui.column(
            ui.row(self._data(peaks, peak, prior + likelihood), self._controls(peaks)),
            ui.row(*panels),
            ui.note(
                "Each point of a square stands for a line. Contours lie 1, 2 and 3 standard deviations from the peak. "
                "The band around the MAP line is 2 standard deviations of the posterior."
            ),
            None if unique else ui.note("With only one x, many lines fit equally well: the likelihood is a stripe."),
        )

    def _data(self, peaks: dict[int, Floats], peak: Floats, precision: Floats) -> Plot:
        plot = Plot("Data", (-3, 3), (-6, 6), (320, 220), xlabel="x", ylabel="y")
        features = np.column_stack([_ACROSS, np.ones_like(_ACROSS)])
        spread = 2 * np.sqrt((features @ np.linalg.inv(precision) * features).sum(axis=1))
        plot.band(_ACROSS, features @ peak - spread, features @ peak + spread, POSTERIOR, 0.12)
        for which, w in peaks.items():
            plot.line(_ACROSS, features @ w, which, dash={PRIOR: "2 4", LIKELIHOOD: "7 4"}.get(which))
        for index, point in enumerate(self._points[: self.count]):
            plot.handle(f"Point {index}", point, partial(self._points.__setitem__, index), radius=5.5)
        return plot

    def _controls(self, peaks: dict[int, Floats]) -> Node:
        def line(which: int, name: str, dash: str | None) -> list[Node | str]:
            numbers = [ui.figure(weight) for weight in peaks[which]] if which in peaks else ["–", "–"]
            outputs = [ui.output(f"{name} w[{d}]", number) for d, number in enumerate(numbers)]
            return [element("span", ui.line_swatch(which, "", dash), ui.swatch(which, name)), *outputs]

        rows = [line(PRIOR, "Prior", "2 4"), line(LIKELIHOOD, "Least squares", "7 4"), line(POSTERIOR, "MAP", None)]
        return ui.column(
            ui.ladder("lam", self.lam, LAMS, self.setter("lam")),
            ui.slider("Points", self.count, 1, len(POINTS), self.setter("count"), step=1),
            ui.table("Peaks", ["peak", "slope w₀", "intercept w₁"], rows),
            ui.toolbar(ui.button("Reset", self._reset)),
            width=270,
        )

    def _reset(self) -> None:
        self.lam, self.count, self._points = self._given_lam, 3, np.array(POINTS)


def _contours(title: str, which: int, centre: Floats, precision: Floats, peaks: dict[int, Floats]) -> Plot:
    """Plots a Gaussian's contours and its peak. The posterior's plot also marks the other two peaks."""
    limits, ticks = (-REACH, REACH), (-4, -2, 0, 2, 4)
    ylabel = "intercept w₁" if which == PRIOR else ""
    plot = Plot(
        title, limits, limits, (170, 170), title=title, xlabel="slope w₀", ylabel=ylabel, xticks=ticks, yticks=ticks
    )
    eigenvalues, directions = np.linalg.eigh(precision)
    # A direction in which the data say nothing gets an axis so long that the ellipse shows as two parallel lines.
    ellipse = (_CIRCLE / np.sqrt(np.maximum(eigenvalues, 1e-4))) @ directions.T
    for deviations in (3, 2, 1):
        plot.polygons([centre + deviations * ellipse], which, 0.14)
    plot.segments([centre + deviations * ellipse for deviations in (1, 2, 3)], which, width=1.25)
    shown = [each for each in peaks if which in (each, POSTERIOR)]
    plot.points(np.reshape([peaks[each] for each in shown], (-1, 2)), np.array(shown, int), radius=4.5)
    return plot
