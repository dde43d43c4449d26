"""The KnnExplorer's layout, and what each of its controls does."""

from functools import partial

import numpy as np

from hingelab import knn
from hingelab.arrays import Floats, Indices, as_count, one_of
from hingelab.errors import UserError
from hingelab.teaching import local
from hingelab.widgets.kit import Explorer, Node, Plot, ui
from hingelab.widgets.knn_explorer.grid_vote import MOST_K, GridVote, VoteRule, region_scores, vote_weights
from hingelab.widgets.knn_inputs import METRICS, Function, distance_functions

REACH, SIDE = 3.5, 380  # half the plane's width, and its width in pixels
FINE, COARSE = 112, 40  # grid points along a side: at rest, and while a slider moves
POINTS = (10, 20, 30, 40, 50, 60, 100, 150, 200, 300)
CLASSES = (2, 3, 4, 5)
WEIGHTINGS = {False: "equal", True: "1 / distance"}
SLIDERS = ("k", "Classes", "Points")


class KnnExplorer(Explorer):
    """Drag a query and the training points in the plane, and see how the k nearest neighbours vote.

    Your functions measure and classify the query. The library's shade the regions, and replace any that you leave out.

    Parameters
    ----------
    k : int, default 1
        The number of neighbours: at most 25, and at most `points`.
    metric : {"l2", "l1"}, default "l2"
        The distance.
    weighted : bool, default False
        Whether a vote counts 1 / distance, and not 1.
    classes : int, default 3
        The number of classes, from 2 to 5.
    points : int, default 30
        The number of training points, from 10 to 300.
    l1_distances, l2_distances : callable, optional
        Your `f(A, B)`, which gives the (M, N) distances between the rows of A and those of B.
    knn_predict, weighted_vote : callable, optional
        Your `f(distances, labels, k)`, which gives the (M,) predicted labels.

    Attributes
    ----------
    X : ndarray of shape (N, 2)
        The training points.
    y : ndarray of shape (N,)
        Their classes.
    query : ndarray of shape (2,)
        The point that is being classified.
    """

    X: Floats
    y: Indices

    def __init__(
        self,
        k: int = 1,
        metric: str = "l2",
        *,
        weighted: bool = False,
        classes: int = 3,
        points: int = 30,
        l1_distances: Function | None = None,
        l2_distances: Function | None = None,
        knn_predict: Function | None = None,
        weighted_vote: Function | None = None,
    ) -> None:
        if not as_count(k, "k") <= min(MOST_K, as_count(points, "points", least=POINTS[0])) or points > POINTS[-1]:
            raise UserError(
                f"Use at most {POINTS[-1]} points, and a k no larger than {MOST_K} or the number of points."
            )
        if classes not in CLASSES:
            raise UserError(f"classes must be from {CLASSES[0]} to {CLASSES[-1]}, not {classes!r}.")
        self.metric = one_of("metric", metric, METRICS)
        super().__init__()
        self.k, self.weighted, self.classes, self.points = k, bool(weighted), classes, points
        self.blank_ties = False
        self.query = np.array([0.4, 0.3])
        self._distances = distance_functions(self, l1_distances, l2_distances)
        self._votes = {
            False: self.learner("knn_predict", knn_predict, knn.vote),
            True: self.learner("weighted_vote", weighted_vote, local.weighted_vote),
        }
        self._seed = 0
        self._scatter()

    def draw(self) -> Node:
        distances = self._distances[self.metric](self.query[None], self.X)
        found = local.nearest(distances, self.k)[0]
        vote = self._votes[self.weighted]
        positive = np.maximum(distances, local.SMALLEST_DISTANCE)  # the exercise promises that no distance is 0
        predicted = int(vote(positive, self.y, self.k)[0])
        right = vote.right(lambda labels: f"class {labels[0]}")
        near = distances[0, found]
        totals = local.tally(self.y[found][None], vote_weights(near, self.weighted), self.classes)[0]
        tied = (totals == totals.max()).sum() > 1
        remark = "(a tie: the smaller label)" if tied else ""
        side = ui.column(
            ui.slider("k", self.k, 1, min(MOST_K, self.points), self.setter("k"), step=1),
            ui.choice("Metric", self.metric, METRICS, self.setter("metric")),
            ui.choice("Weights", self.weighted, WEIGHTINGS, self.setter("weighted")),
            self._tally(totals),
            ui.readout("Prediction", f"class {predicted}", remark=remark, right=right, main=True),
            ui.readout("Distance to neighbour k", near[-1], 2),
            width=220,
        )
        return ui.column(
            ui.row(self._plane(found, near[-1]), side),
            ui.toolbar(
                ui.ladder("Points", self.points, POINTS, partial(self._resize, "points")),
                ui.slider("Classes", self.classes, CLASSES[0], CLASSES[-1], partial(self._resize, "classes"), step=1),
                ui.toggle("Leave ties blank", self.blank_ties, self.setter("blank_ties")),
            ),
            ui.toolbar(
                ui.button("Rotate 15°", self._rotate),
                ui.button("New points", self._new_points),
                ui.button("Reset points", self._scatter),
            ),
            self.function_notes(self._distances[self.metric], vote),
            ui.note(
                "Drag the query (the hollow ring) or any point. The dashed line is as far from the query as "
                "neighbour k. The shading shows what a query would be called at each place."
            ),
        )

    def _plane(self, found: Indices, radius: float) -> Plot:
        plot = _empty_plane()
        plot.marks.children += self._regions()
        corners = np.linspace(0, 2 * np.pi, 5 if self.metric == "l1" else 73)
        plot.line(
            *(self.query + radius * np.column_stack([np.cos(corners), np.sin(corners)])).T, width=1.25, dash="5 3"
        )
        plot.segments([[self.query, point] for point in self.X[found]], width=1, opacity=0.6)
        size = 5.5 if self.points <= 100 else 3.75
        plot.rings(self.X[found], radius=size + 4)
        plot.movable_points("Point", self.X, self.y, self._move, radius=size)
        plot.handle("Query", self.query, self.setter("query"), hollow=True, radius=6)
        return plot

    def _regions(self) -> list[Node | str]:
        rule = VoteRule(self.k, self.metric, self.weighted, self.classes)
        cells = COARSE if self.dragging in SLIDERS else FINE
        still = (rule, cells, self._moving, np.delete(self.X, self._moving, axis=0).tobytes(), self.y.tobytes())

        def count() -> GridVote:
            return GridVote(_empty_plane().grid(cells), self.X, self.y, self._moving, rule)

        def shade() -> list[Node | str]:
            totals = self.keep("votes", still, count).totals(self.X[self._moving])
            plot = _empty_plane()
            plot.regions(region_scores(totals, self.blank_ties), opacity=0.24)
            return plot.marks.children[:-1]  # the last region is that of the ties

        return self.keep("regions", (rule, cells, self.X.tobytes(), self.y.tobytes(), self.blank_ties), shade)

    def _tally(self, totals: Floats) -> Node:
        # A point under the query weighs 1 / 0, for which the vote takes a huge number.
        texts = ["∞" if total > 1e6 else ui.figure(total, 2 if self.weighted else 0) for total in totals]
        shares = totals / totals.sum()
        rows: list[list[Node | str]] = [
            [ui.swatch(c, f"class {c}"), texts[c], ui.meter(shares[c], c)] for c in range(self.classes)
        ]
        return ui.table("Tally", ["", "weight" if self.weighted else "votes", "share"], rows)

    def _move(self, index: int, point: Floats) -> None:
        self.X[index], self._moving = point, index

    def _rotate(self) -> None:
        cos, sin = np.cos(np.radians(15)), np.sin(np.radians(15))
        turn = np.array([[cos, sin], [-sin, cos]])
        self.X, self.query = self.X @ turn, self.query @ turn

    def _resize(self, attribute: str, value: int) -> None:
        if getattr(self, attribute) != value:
            setattr(self, attribute, value)
            self.k = min(self.k, self.points)
            self._scatter()

    def _new_points(self) -> None:
        self._seed += 1
        self._scatter()

    def _scatter(self) -> None:
        """Overlapping clouds around a circle, drawn in towards the middle so that no rotation loses a point."""
        self.y = np.arange(self.points) % self.classes
        angles = np.pi / 2 + 2 * np.pi * self.y / self.classes
        X = np.random.default_rng(self._seed).normal(0, 1.15, (self.points, 2))
        X += 1.7 * np.column_stack([np.cos(angles), np.sin(angles)])
        radii = np.linalg.norm(X, axis=1, keepdims=True)
        self.X = (X / (1 + (radii / (REACH - 0.1)) ** 4) ** 0.25).round(2)
        self._moving = 0


def _empty_plane() -> Plot:
    return Plot("The plane", (-REACH, REACH), (-REACH, REACH), (SIDE, SIDE), xlabel="x₀", ylabel="x₁")
