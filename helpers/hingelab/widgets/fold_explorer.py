"""Cross-validation of k on real images: the folds, and accuracy against k with its spread."""

from functools import partial

import numpy as np

from hingelab import datasets, knn
from hingelab.arrays import Floats, Indices
from hingelab.errors import UserError
from hingelab.teaching.tuning import best_k
from hingelab.widgets.kit import Explorer, Node, Plot, ui
from hingelab.widgets.knn_inputs import Function, dataset_or_default

KS = (1, 2, 3, 5, 8, 12, 20, 30, 50)
SIZES = (100, 200, 300, 400, 500)
MOST_FOLDS = 10
HEIGHT = 270


class FoldExplorer(Explorer):
    """Cross-validate kNN on up to 500 training images, and see the folds and the accuracy for each k.

    Parameters
    ----------
    data : Dataset, optional
        What `hingelab.datasets.load` returns. By default, the images that come with hingelab.
    cross_validate : callable, optional
        Your `cross_validate(distances, labels, ks, folds)`, from lesson 02. By default the library's runs.

    Attributes
    ----------
    accuracies : ndarray of shape (len(ks), folds)
        The validation accuracy for each k and fold.
    ks : list of int
        The values of k that are tried.
    folds : int
        The number of folds.
    order : ndarray of shape (N,)
        The images' indices, in the order in which they are dealt into folds.
    """

    order: Indices
    accuracies: Floats

    def __init__(self, data: datasets.Dataset | None = None, *, cross_validate: Function | None = None) -> None:
        data = dataset_or_default(data, "FoldExplorer")
        if len(data.y_train) < 2:
            raise UserError("Cross-validation needs at least two training images; add more.")
        super().__init__()
        X, self._y = data.X_train[: SIZES[-1]], data.y_train[: SIZES[-1]]
        self._table = knn.l2_distances(X, X)
        self._sizes = sorted({min(size, len(X)) for size in SIZES})
        self._cross_validate = self.learner("cross_validate", cross_validate, knn.cross_validate_distances)
        self.ks = [k for k in KS if k <= self._sizes[0] // 2]
        self.k, self.folds, self.size = self.ks[len(self.ks) // 3], min(5, len(X)), len(X)
        self.by_class, self._shuffles = False, 0
        self._score()

    def draw(self) -> Node:
        self._score()
        row = self.accuracies[self.ks.index(self.k)]
        right = self._cross_validate.right(lambda expected: ui.figure(expected[self.ks.index(self.k)].mean(), 3))
        return ui.column(
            ui.toolbar(
                ui.ladder("k", self.k, self.ks, self.setter("k")),
                ui.slider("Folds", self.folds, 2, min(MOST_FOLDS, self._sizes[0]), self.setter("folds"), step=1),
                ui.ladder("Images", self.size, self._sizes, self.setter("size")),
            ),
            ui.row(self._rounds(row), self._curve()),
            ui.row(
                ui.readout("Mean accuracy", row.mean(), remark=f"at k = {self.k}", right=right, main=True),
                ui.readout("Standard deviation", row.std(), remark="of the folds"),
                ui.readout("Best k", str(best_k(self.accuracies, self.ks))),
            ),
            ui.toolbar(
                ui.button("Shuffle", self._shuffle),
                ui.toggle("Sort by class", self.by_class, self.setter("by_class")),
            ),
            ui.note(
                "Left: each round validates on the solid block and trains on the pale ones. Right: a dot for each "
                "fold, the line through their mean, and a band of one standard deviation on each side."
            ),
        )

    def _score(self) -> None:
        setting = (self.size, self.folds, self.by_class, self._shuffles)
        self.order, self.accuracies = self.keep("scores", setting, self._validate)

    def _validate(self) -> tuple[Indices, Floats]:
        order = np.random.default_rng(self._shuffles).permutation(self.size)
        if self.by_class:
            order = order[np.argsort(self._y[order], kind="stable")]
        table = self._table[order][:, order]
        return order, self._cross_validate(table, self._y[order], np.array(self.ks), self.folds)

    def _rounds(self, accuracies: Floats) -> Plot:
        names = {float(i): str(i) for i in range(self.folds)}
        plot = Plot(
            "Rounds",
            (0, 1.24 * self.size),
            (self.folds - 0.5, -0.5),
            (240, HEIGHT),
            title=f"Each round's accuracy at k = {self.k}",
            xlabel="image",
            ylabel="round",
            xticks=[0, self.size // 2, self.size],
            yticks=names,
        )
        gap = self.size / 300
        spans = [(part[0] + gap, part[-1] + 1 - gap) for part in knn.make_folds(self.size, self.folds)]
        for turn, accuracy in enumerate(accuracies):
            top, bottom = turn - 0.36, turn + 0.36
            blocks = [[(left, top), (right, top), (right, bottom), (left, bottom)] for left, right in spans]
            plot.polygons([blocks.pop(turn)], "accent", 1)
            plot.polygons(blocks, "muted", 0.25)
            plot.label(1.12 * self.size, turn, ui.figure(accuracy, 2))
        return plot

    def _curve(self) -> Plot:
        means, spread = self.accuracies.mean(axis=1), self.accuracies.std(axis=1)
        # An axis that followed the dots would make every band look equally wide.
        low, high = -0.02, 0.52 if self.accuracies.max() <= 0.5 else 1.02
        places = np.arange(len(self.ks))
        plot = Plot(
            "Accuracy against k",
            (-0.5, len(self.ks) - 0.5),
            (low, high),
            (300, HEIGHT),
            title="Accuracy against k",
            xlabel="k",
            ylabel="validation accuracy",
            xticks={float(place): str(k) for place, k in enumerate(self.ks)},
        )
        plot.band(places, means - spread, means + spread, "accent", 0.18)
        dots = np.column_stack([places.repeat(self.folds), self.accuracies.ravel()])
        plot.points(dots, radius=2.5, colour="muted", opacity=0.7)
        plot.line(places, means, "accent", width=2.5)
        for place, k in enumerate(self.ks):
            choose = partial(setattr, self, "k", k)
            plot.target(f"k = {k}", (place - 0.4, place + 0.4), (low, high), choose, chosen=k == self.k)
        return plot

    def _shuffle(self) -> None:
        self._shuffles += 1
        self.by_class = False
