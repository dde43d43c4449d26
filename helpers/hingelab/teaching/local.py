"""Ways to use a query's neighbours besides a plain vote: a weighted vote, their mean, or a line fitted to them."""

import numpy as np
from numpy.typing import ArrayLike

from hingelab.arrays import Floats, Indices, Labels, as_floats, as_labels, as_matrix, encode
from hingelab.knn.search import as_k
from hingelab.knn.selection import smallest

SMALLEST_DISTANCE = 1e-12  # stands in for a distance of 0, whose weight would be infinite


def nearest(distances: ArrayLike, k: int) -> Indices:
    """The columns of the k smallest distances in each row of an (M, N) table, nearest first: (M, k)."""
    table = as_matrix(distances, "distances", allow_infinity=True)
    return smallest(table, as_k(k, table.shape[1]))


def weights(distances: Floats) -> Floats:
    """Each neighbour's weight in a weighted vote: 1 / distance."""
    return 1 / np.maximum(distances, SMALLEST_DISTANCE)


def tally(votes: Indices, vote_weights: Floats, classes: int) -> Floats:
    """Add up each class's votes, (M, classes), from the neighbours' class numbers and weights, both (M, k)."""
    bins = votes + classes * np.arange(len(votes))[:, None]
    totals = np.bincount(bins.ravel(), vote_weights.ravel(), classes * len(votes))
    return totals.astype(float, copy=False).reshape(-1, classes)


def weighted_vote(distances: ArrayLike, labels: ArrayLike, k: int) -> Labels:
    """The label with the greatest total of 1 / distance among each query's k nearest: (M,)."""
    found = nearest(distances, k)
    classes, y = encode(as_labels(labels, "labels", np.shape(distances)[1]))
    vote_weights = weights(np.take_along_axis(np.asarray(distances), found, axis=1))
    return classes[tally(y[found], vote_weights, len(classes)).argmax(axis=1)]


def local_mean(distances: ArrayLike, values: ArrayLike, k: int) -> Floats:
    """The mean value of each query's k nearest: (M,)."""
    found = nearest(distances, k)
    return as_floats(as_labels(values, "values", np.shape(distances)[1]), "values")[found].mean(axis=1)


def local_line(x: ArrayLike, values: ArrayLike, query: float, k: int) -> float:
    """The height at `query` of the least-squares line through the k points (x, values) whose x is nearest to it."""
    offsets = as_floats(x, "x") - query
    found = nearest(np.abs(offsets)[None], k)[0]
    heights = as_floats(as_labels(values, "values", len(offsets)), "values")[found]
    centre = offsets[found].mean()
    # Centred, so that neighbours which share one x give a level line.
    (slope,), *_ = np.linalg.lstsq((offsets[found] - centre)[:, None], heights - heights.mean())
    return float(heights.mean() - slope * centre)
