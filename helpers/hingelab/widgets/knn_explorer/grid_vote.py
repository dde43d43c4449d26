"""The vote at every point of a grid, arranged so that moving one training point costs one pass over the grid."""

from dataclasses import dataclass

import numpy as np

from hingelab.arrays import Floats, Indices
from hingelab.knn import neighbours
from hingelab.teaching import local

MOST_K = 25


def vote_weights(distances: Floats, weighted: bool) -> Floats:
    return local.weights(distances) if weighted else np.ones_like(distances)


def _lengths(across: Floats, up: Floats, metric: str) -> Floats:
    return np.abs(across) + np.abs(up) if metric == "l1" else np.sqrt(across**2 + up**2)


@dataclass(frozen=True)
class VoteRule:
    k: int
    metric: str
    weighted: bool
    classes: int


class GridVote:
    """Counts the votes at every grid point while one training point moves.

    The first k - 1 neighbours among the other points always vote, so they are counted once. The last vote goes to
    their k-th or to the moving point, whichever is nearer.
    """

    def __init__(self, grid: Floats, X: Floats, y: Indices, moving: int, rule: VoteRule) -> None:
        self.grid, self.moving, self.rule, self.label = grid, moving, rule, y[moving]
        # Sent far away, the moving point ranks last and the others keep their indices.
        still = X.copy()
        still[moving] = 1e9
        found = neighbours(still, grid, rule.k, rule.metric)
        distances = _lengths(still[found, 0] - grid[:, :1], still[found, 1] - grid[:, 1:], rule.metric)
        self.settled = local.tally(y[found[:, :-1]], vote_weights(distances[:, :-1], rule.weighted), rule.classes)
        self.last_distance, self.last_label = distances[:, -1].copy(), y[found[:, -1]]
        self.wins_ties = moving < found[:, -1]

    def totals(self, point: Floats) -> Floats:
        """Each class's total, (grid points, classes), with the moving point at `point`."""
        distance = _lengths(point[0] - self.grid[:, 0], point[1] - self.grid[:, 1], self.rule.metric)
        closer = (distance < self.last_distance) | ((distance == self.last_distance) & self.wins_ties)
        totals = self.settled.copy()
        weight = vote_weights(np.minimum(distance, self.last_distance), self.rule.weighted)
        totals[np.arange(len(totals)), np.where(closer, self.label, self.last_label)] += weight
        return totals


def region_scores(totals: Floats, blank_ties: bool) -> Floats:
    """Turns a square grid's vote totals into scores for `Plot.regions`: one for each class, and a last for "tied".

    The winner gets 1 and the others 0. The scores are then blurred by one cell, so that a slanting boundary is drawn
    straight and not as stairs.
    """
    by_class = np.ascontiguousarray(totals.T)
    leading = by_class == by_class.max(axis=0)
    so_far = leading.cumsum(axis=0, dtype=np.int8)
    tied = (so_far[-1] > 1) & blank_ties
    side = round(len(totals) ** 0.5)
    marks = np.vstack([leading & (so_far == 1) & ~tied, tied]).astype(np.int8).reshape(-1, side, side)
    marks = np.pad(marks, [(0, 0), (1, 1), (1, 1)], mode="edge")
    marks = marks[:, :-2] + 2 * marks[:, 1:-1] + marks[:, 2:]
    marks = marks[..., :-2] + 2 * marks[..., 1:-1] + marks[..., 2:]
    return marks.reshape(len(marks), -1).T / 16
