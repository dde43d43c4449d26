"""Small data sets in the plane, for pictures and widgets. All lie within 3.3 of the origin in each coordinate."""

from collections.abc import Callable

import numpy as np

from hingelab.arrays import Floats, Indices, as_count, one_of

Maker = Callable[[Indices, np.random.Generator], Floats]
_CORNERS = np.array([[-1.7, 1.1], [1.8, 1.0], [0.0, -1.9]])


def _polar(radii: Floats, angles: Floats) -> Floats:
    return radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])


def _spread(n: int, rng: np.random.Generator) -> Floats:
    """n random numbers in [0, 1), one from each of n equal slices, so that even a few leave no large gap."""
    return (rng.permutation(n) + rng.uniform(size=n)) / max(n, 1)


def _clusters(corner: Indices, radius: float, rng: np.random.Generator) -> Floats:
    """Each point in a disc around its corner, set like a sunflower's seeds so that none hides another."""
    X = _CORNERS[corner]
    for each in range(len(_CORNERS)):
        seeds = np.arange((corner == each).sum())
        radii = radius * np.sqrt((seeds + rng.uniform(0.3, 0.9, len(seeds))) / max(1, len(seeds)))
        X[corner == each] += _polar(radii, 2.4 * seeds + rng.uniform(0, 2 * np.pi) + rng.normal(0, 0.15, len(seeds)))
    return X


def _separable(y: Indices, rng: np.random.Generator) -> Floats:
    return _clusters(y, 1.15, rng)


def _overlapping(y: Indices, rng: np.random.Generator) -> Floats:
    return (0.65 * _CORNERS[y] + rng.normal(scale=0.9, size=(len(y), 2))).clip(-3.3, 3.3)


def _quadrants(y: Indices, rng: np.random.Generator) -> Floats:
    side = np.where(np.arange(len(y)) % 4 < 2, 1, -1)
    return rng.uniform(0.25, 2.8, size=(len(y), 2)) * np.column_stack([side, np.where(y == 1, side, -side)])


def _ring(y: Indices, rng: np.random.Generator) -> Floats:
    inside = np.arange(len(y)) % 6 == 0
    part = np.where(y == 1, 1, np.where(inside, 0, 2))
    X = np.empty((len(y), 2))
    for index, (near, far) in enumerate([(0.1, 0.8), (1.15, 1.85), (2.25, 3.0)]):
        n = int((part == index).sum())
        X[part == index] = _polar(rng.uniform(near, far, n), 2 * np.pi * _spread(n, rng))
    return X


def _modes(y: Indices, rng: np.random.Generator) -> Floats:
    X = np.empty((len(y), 2))
    X[y == 1] = _clusters(np.arange((y == 1).sum()) % 3, 0.6, rng)
    candidates = rng.uniform(-3, 3, size=(10 * len(y) + 100, 2))
    clear = np.linalg.norm(candidates[:, None] - _CORNERS, axis=2).min(axis=1) > 1
    X[y == 0] = candidates[clear][: (y == 0).sum()]
    return X


# name: (how to place the points, classes, usual number of points)
_SETS: dict[str, tuple[Maker, int, int]] = {
    "separable": (_separable, 3, 18),
    "overlapping": (_overlapping, 3, 60),
    "quadrants": (_quadrants, 2, 60),
    "ring": (_ring, 2, 72),
    "modes": (_modes, 2, 72),
}
NAMES = tuple(_SETS)


def load(name: str, n: int | None = None, seed: int = 0) -> tuple[Floats, Indices]:
    """Make a small data set of points in the plane.

    - "separable": three classes that lines can separate.
    - "overlapping": three classes that lines cannot separate.
    - "quadrants": class 1 where both coordinates have the same sign, and class 0 elsewhere.
    - "ring": class 1 where 1 <= |x| <= 2, and class 0 inside and outside that ring.
    - "modes": class 1 in three small clusters, and class 0 around them.

    Parameters
    ----------
    name : str
        One of the names above.
    n : int, optional
        The number of points. The default depends on the data set, and is from 18 to 72.
    seed : int, default=0
        The same seed gives the same points.

    Returns
    -------
    X : ndarray of shape (n, 2)
        The points, rounded to two decimals.
    y : ndarray of shape (n,)
        Their classes, which take turns: 0, 1, 2, 0, 1, 2 and so on.

    Examples
    --------
    >>> from hingelab import toy
    >>> X, y = toy.load("separable", n=6)
    >>> X.shape, y
    ((6, 2), array([0, 1, 2, 0, 1, 2]))
    """
    make, classes, usual = _SETS[one_of("data set", name, NAMES)]
    y = np.arange(usual if n is None else as_count(n, "n", least=classes)) % classes
    return make(y, np.random.default_rng(seed)).round(2), y
