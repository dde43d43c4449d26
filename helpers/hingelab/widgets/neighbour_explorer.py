"""Pick a real image, disturb it, and see which training images lie nearest."""

import numpy as np

from hingelab import datasets, knn
from hingelab.arrays import Floats, Indices, Pixels
from hingelab.teaching import alterations, local
from hingelab.widgets.kit import Explorer, Node, tiles, ui
from hingelab.widgets.knn_inputs import METRICS, Function, dataset_or_default, distance_functions

MEMORY = 2000  # training images searched
PAGE = 12  # queries on offer at once
MOST_K = 7


class NeighbourExplorer(Explorer):
    """Pick a test image, shift or dim it, and see its nearest neighbours among the first 2,000 training images.

    Where you pass no function of your own, the library's runs.

    Parameters
    ----------
    data : Dataset, optional
        What `hingelab.datasets.load` returns. By default, the images that come with hingelab.
    l1_distances, l2_distances : callable, optional
        Your `f(A, B)`, which gives the (M, N) distances between the rows of A and those of B.
    knn_predict : callable, optional
        Your `knn_predict(distances, labels, k)`, which gives the (M,) predicted labels.

    Attributes
    ----------
    query : ndarray of shape (D,)
        The chosen image, shifted and dimmed.
    neighbours : ndarray of shape (k,)
        The indices of the training images on show, nearest first.
    """

    def __init__(
        self,
        data: datasets.Dataset | None = None,
        *,
        l1_distances: Function | None = None,
        l2_distances: Function | None = None,
        knn_predict: Function | None = None,
    ) -> None:
        self.data = dataset_or_default(data, "NeighbourExplorer")
        super().__init__()
        self.X, self.y = self.data.X_train[:MEMORY], self.data.y_train[:MEMORY]
        self.index, self.k, self.metric, self.shift, self.brightness = 0, min(5, len(self.y)), "l2", 0, 100
        self._distances = distance_functions(self, l1_distances, l2_distances)
        self._vote = self.learner("knn_predict", knn_predict, knn.vote)

    @property
    def query(self) -> Pixels:
        """The chosen test image as a row, shifted and dimmed."""
        image = alterations.shifted(self.data.images(self.data.X_test[self.index]), self.shift)
        return (image * (self.brightness / 100)).round().astype(np.uint8).ravel()

    @property
    def neighbours(self) -> Indices:
        """The indices of the training images on show, nearest first."""
        return self._search()[1]

    def _search(self) -> tuple[Floats, Indices]:
        distances = self._distances[self.metric](self.query[None], self.X)
        return distances, local.nearest(distances, self.k)[0]

    def draw(self) -> Node:
        query, true = self.query, self.data.y_test[self.index]
        distances, found = self._search()
        predicted = int(self._vote(distances, self.y, self.k)[0])
        right = self._vote.right(lambda votes: f"{self._name(votes[0])} wins the vote")
        labels, verdict = self.y[found], "✓ right" if predicted == true else "✗ wrong"
        captions = [
            f"{self._name(label, 12)}\n{'✓' if label == true else '✗'} {distance:.0f}"
            for label, distance in zip(labels, distances[0, found], strict=True)
        ]
        frames = ["good" if label == true else "bad" for label in labels]
        images = self.data.images(self.X[found])
        return ui.column(
            self.keep("queries", self.index, self._queries),
            ui.toolbar(
                ui.button("More images", self._next_page),
                ui.slider("k", self.k, 1, min(MOST_K, len(self.y)), self.setter("k"), step=1),
                ui.choice("Metric", self.metric, METRICS, self.setter("metric")),
            ),
            ui.toolbar(
                ui.slider("Shift (pixels)", self.shift, -6, 6, self.setter("shift"), step=1),
                ui.slider("Brightness (%)", self.brightness, 10, 100, self.setter("brightness"), step=5),
            ),
            ui.row(
                tiles("Query", [self.data.images(query)], [self._name(true, 12)], size=76, title="Query"),
                tiles("Neighbours", images, captions, size=76, title="Nearest", frames=frames),
            ),
            ui.row(
                ui.readout("True class", self._name(true)),
                ui.readout("Prediction", self._name(predicted), remark=verdict, right=right, main=True),
                ui.readout("Nearest distance", distances[0, found[0]], 0),
            ),
            self.function_notes(self._distances[self.metric], self._vote),
            ui.note(
                f"Click a test image. Its neighbours among {len(self.y):,} training images appear nearest first, with "
                "their distances; ✓ marks those of its own class."
            ),
        )

    def _queries(self) -> Node:
        first = self.index - self.index % PAGE
        images = self.data.images(self.data.X_test[first : first + PAGE])

        def pick(place: int) -> None:
            self.index = first + place

        return tiles("Test image", images, size=49, columns=PAGE, on=pick, chosen=self.index - first)

    def _next_page(self) -> None:
        first = self.index - self.index % PAGE + PAGE
        self.index = first if first < len(self.data.y_test) else 0

    def _name(self, label: int, width: int = 24) -> str:
        # A learner's vote may return a number that is no class.
        name = self.data.classes[label] if 0 <= label < len(self.data.classes) else f"no class: {label}"
        return ui.shortened(name, width)
