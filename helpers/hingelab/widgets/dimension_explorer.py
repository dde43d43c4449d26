"""What more features do to kNN: the contrast between near and far, and the accuracy."""

import numpy as np

from hingelab import knn
from hingelab.arrays import Floats
from hingelab.teaching import concentration
from hingelab.widgets.kit import Explorer, Node, Plot, ui
from hingelab.widgets.knn_inputs import Function

USEFUL = (1, 2, 3, 5, 10, 20, 50, 100)
IRRELEVANT = (0, 1, 3, 10, 30, 100, 300, 1000)
EXAMPLES = 200  # training points, and as many queries
GAP = 2.0  # between the two classes' means along each useful feature, in standard deviations
K = 5
BINS = np.linspace(0, 2.5, 76)


class DimensionExplorer(Explorer):
    """Add useful and irrelevant features to two classes of points, and see what that does to kNN.

    Parameters
    ----------
    contrast : callable, optional
        Your `contrast(distances)`, from lesson 02. By default the library's runs.

    Attributes
    ----------
    X : ndarray of shape (400, D)
        The points as they are now: 200 to train on, then 200 queries.
    y : ndarray of shape (400,)
        Their classes.
    """

    def __init__(self, contrast: Function | None = None) -> None:
        super().__init__()
        self.useful, self.irrelevant = 2, 0
        self.y = np.arange(2 * EXAMPLES) % 2
        self._contrast = self.learner("contrast", contrast, concentration.contrast)
        rng = np.random.default_rng(0)
        self._signal = rng.normal(GAP * self.y[:, None], size=(len(self.y), USEFUL[-1]))
        self._noise = rng.normal(size=(len(self.y), IRRELEVANT[-1]))
        self._signal_squares = {count: _squares(self._signal[:, :count]) for count in USEFUL}
        self._noise_squares = {count: _squares(self._noise[:, :count]) for count in IRRELEVANT}
        self._same_class = self.y[EXAMPLES:, None] == self.y[:EXAMPLES]
        self._curves: dict[int, Floats] = {}

    @property
    def X(self) -> Floats:
        return np.hstack([self._signal[:, : self.useful], self._noise[:, : self.irrelevant]])

    def draw(self) -> Node:
        distances = self._distances(self.irrelevant)
        if self.useful not in self._curves:
            self._curves[self.useful] = np.array([self._measure(count) for count in IRRELEVANT]).T
        contrasts, accuracies = self._curves[self.useful]
        contrast = self._contrast(distances)
        return ui.column(
            ui.toolbar(
                ui.ladder("Useful features", self.useful, USEFUL, self.setter("useful")),
                ui.ladder("Irrelevant features", self.irrelevant, IRRELEVANT, self.setter("irrelevant")),
            ),
            ui.row(self._histogram(distances), self._chart(contrasts, accuracies)),
            ui.row(
                ui.readout("Dimensions", str(self.useful + self.irrelevant)),
                ui.readout("Contrast", contrast, right=self._contrast.right("{:.3f}".format), main=True),
                ui.readout("Accuracy", accuracies[IRRELEVANT.index(self.irrelevant)], remark=f"at k = {K}", main=True),
            ),
            ui.note(
                f"Two classes, {EXAMPLES} training points and {EXAMPLES} queries. The classes differ on average along "
                "each useful feature; an irrelevant one is the same noise for both."
            ),
        )

    def _distances(self, irrelevant: int) -> Floats:
        return np.sqrt(self._signal_squares[self.useful] + self._noise_squares[irrelevant])

    def _measure(self, irrelevant: int) -> tuple[float, float]:
        distances = self._distances(irrelevant)
        predicted = knn.vote(distances, self.y[:EXAMPLES], K)
        return concentration.contrast(distances), knn.accuracy(predicted, self.y[EXAMPLES:])

    def _histogram(self, distances: Floats) -> Node:
        relative = distances / distances.mean()
        parts = relative[self._same_class], relative[~self._same_class]
        counts = np.array([np.histogram(part, len(BINS) - 1, (BINS[0], BINS[-1]))[0] for part in parts])
        labels = {"title": "Distances from the queries", "xlabel": "distance ÷ mean distance", "ylabel": "how often"}
        plot = Plot("Distances", (0, BINS[-1]), (0, 1.05), (250, 190), yticks=[], **labels)  # type: ignore[arg-type]
        middles, keys = (BINS[1:] + BINS[:-1]) / 2, []
        looks = [("to the same class", 0, None), ("to the other class", 1, "5 3")]
        for heights, (name, colour, dash) in zip(counts / counts.max(), looks, strict=True):
            plot.band(middles, 0, heights, colour, 0.25)
            plot.line(middles, heights, colour, dash=dash)
            keys.append(ui.line_swatch(colour, name, dash))
        return ui.column(plot, ui.legend(*keys))

    def _chart(self, contrasts: Floats, accuracies: Floats) -> Node:
        places, here = np.arange(len(IRRELEVANT)), IRRELEVANT.index(self.irrelevant)
        plot = Plot(
            "Contrast and accuracy",
            (-0.3, len(IRRELEVANT) - 0.7),
            (0, 1.05),
            (290, 190),
            title=f"With {self.useful} useful feature{'s' * (self.useful > 1)}",
            xlabel="irrelevant features",
            xticks={float(place): str(count) for place, count in enumerate(IRRELEVANT)},
        )
        plot.hline(0.5, dash="2 3")
        plot.label(0, 0.5, "guessing", "muted", anchor="start", shift=(6, 9))
        plot.vline(here, "muted")
        keys = []
        for values, name, colour, dash in [
            (accuracies, "accuracy", "accent", None),
            (contrasts, "contrast", "ink", "5 3"),
        ]:
            plot.line(places, values, colour, dash=dash)
            plot.points([here, values[here]], colour=colour, radius=4.5)
            keys.append(ui.line_swatch(colour, name, dash))
        return ui.column(plot, ui.legend(*keys))


def _squares(X: Floats) -> Floats:
    """Squared distances from the queries to the training points. Those of two sets of features add up."""
    return knn.l2_distances(X[EXAMPLES:], X[:EXAMPLES]) ** 2 if X.size else np.zeros((EXAMPLES, EXAMPLES))
