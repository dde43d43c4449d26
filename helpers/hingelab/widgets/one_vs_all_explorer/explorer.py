"""The OneVsAllExplorer's layout."""

from collections.abc import Callable

import numpy as np

from hingelab import losses
from hingelab.arrays import Floats, as_amount
from hingelab.errors import UserError
from hingelab.teaching.regularization import gaussian_log_density
from hingelab.widgets.kit import Explorer, Node, Plot, ui
from hingelab.widgets.one_vs_all_explorer import three_classes

CLOSEST, FARTHEST = 0.5, 4.0
REACH, WIDTH = 6, 270  # of each plot, in standard deviations from 0 and in pixels
_LINE = np.linspace(-REACH, REACH, 129)
_DASHES = ("6 3", None, "2 3")


class OneVsAllExplorer(Explorer):
    """Compare the best one-vs-all classifier with the best softmax classifier, on three classes in a row.

    Parameters
    ----------
    spacing : float, default 2.0
        The distance between neighbouring classes in standard deviations, from 0.5 to 4.
    one_vs_all_loss : callable, optional
        Your `one_vs_all_loss(scores, y)`, which gives the mean loss. By default the library's runs.

    Attributes
    ----------
    spacing : float
        The distance as it is now.
    """

    def __init__(self, spacing: float = 2.0, *, one_vs_all_loss: Callable[..., float] | None = None) -> None:
        if not CLOSEST <= as_amount(spacing, "spacing") <= FARTHEST:
            raise UserError(f"spacing must be from {CLOSEST} to {FARTHEST:g} standard deviations, not {spacing}.")
        super().__init__()
        self.spacing, self.probe = float(spacing), 0.0
        self._one_vs_all_loss = self.learner("one_vs_all_loss", one_vs_all_loss, losses.one_vs_all_loss)

    def draw(self) -> Node:
        return ui.column(
            ui.toolbar(
                ui.slider("Spacing", self.spacing, CLOSEST, FARTHEST, self._set_spacing, step=0.1),
                *map(ui.swatch, range(3), ["class 0", "class 1 (middle)", "class 2"]),
            ),
            ui.row(self._side("one_vs_all"), self._side("softmax")),
            ui.note(
                "Above: each class's bell, over the predicted regions. The filled part of the middle "
                "bell is its recall. Below: the probability given to each class. Drag class 2's peak, or the probe. "
                "The two losses measure different things, so their sizes cannot be compared."
            ),
        )

    def _side(self, loss: str) -> Node:
        title, fit = losses.named(loss).title, three_classes.fit(self.spacing, loss)
        x, y = three_classes.examples(self.spacing)
        mean_loss = self._one_vs_all_loss if loss == "one_vs_all" else losses.softmax_loss
        value = mean_loss(fit.scores(x), y)
        failed = loss == "one_vs_all" and self._one_vs_all_loss.problem
        at_probe = three_classes.probabilities(fit.scores(self.probe), loss)[0]
        return ui.column(
            self._bells(title, fit),
            self._probabilities(title, three_classes.probabilities(fit.scores(_LINE), loss), at_probe),
            ui.readout(f"{title} middle recall", fit.recalls[1], 2, main=True),
            ui.result(f"{title} accuracy", "Accuracy on all three", fit.recalls.mean(), 2),
            ui.result(f"{title} total", "Probabilities at the probe add to", at_probe.sum(), 2),
            None if failed else ui.result(f"{title} loss", f"{title} loss", value),
            width=WIDTH + 60,
        )

    def _bells(self, title: str, fit: three_classes.Fit) -> Plot:
        plot = Plot(f"{title} regions", (-REACH, REACH), (0, 0.5), (WIDTH, 110), title=title, ylabel="density")
        edges = (-REACH, -fit.boundary, fit.boundary, REACH)
        kept = np.linspace(-fit.boundary, fit.boundary, 41)
        for label in range(3):
            plot.rectangle((edges[label], edges[label + 1]), (0, 0.5), label, 0.13)
        plot.band(kept, 0, _bell(kept, 0), 1, 0.65)
        for edge in edges[1:3]:
            plot.vline(edge, "ink")
        for label, centre in enumerate((-self.spacing, 0, self.spacing)):
            plot.line(_LINE, _bell(_LINE, centre), label, dash=_DASHES[label])
        peak = float(_bell(np.zeros(1), 0)[0])
        plot.points([[-self.spacing, peak], [0, peak]], [0, 1])
        plot.handle(f"{title} class 2", (self.spacing, peak), self._set_spacing, 2, along="x", shape=2, radius=6)
        return plot

    def _probabilities(self, title: str, curves: Floats, at_probe: Floats) -> Plot:
        size = (WIDTH, 130)
        plot = Plot(f"{title} probabilities", (-REACH, REACH), (-0.16, 1.06), size, xlabel="x", ylabel="probability")
        plot.vline(self.probe, "muted")
        for label in range(3):
            plot.line(_LINE, curves[:, label], label, dash=_DASHES[label])
        plot.points([[self.probe, p] for p in at_probe], [0, 1, 2])
        plot.handle(f"{title} probe", (self.probe, -0.09), self.setter("probe"), along="x", radius=5, hollow=True)
        return plot

    def _set_spacing(self, spacing: float) -> None:
        self.spacing = round(min(max(spacing, CLOSEST), FARTHEST), 1)


def _bell(x: Floats, centre: float) -> Floats:
    return np.exp(gaussian_log_density(x, centre, 1))
