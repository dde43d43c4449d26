"""Noise, modelling, estimation and optimisation error, measured on a problem whose best rule is known.

Points are uniform in the square from -1 to 1. Class 1 is the likelier above a wave, and class 0 below it. A rule of
degree d is a two-class softmax classifier whose boundary is a polynomial of degree d in the first coordinate.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.polynomial.legendre import legvander
from numpy.typing import ArrayLike

from hingelab import losses
from hingelab.arrays import Floats, Indices, as_matrix
from hingelab.errors import UserError
from hingelab.optimise import momentum_step
from hingelab.parallel import one_core

SIZES = (10, 20, 40, 80, 160, 320, 640)
DEGREES = (0, 1, 3, 5, 7, 9)  # the wave is an odd function, so an even degree adds nothing to the one below it
STEPS = (1, 2, 4, 8, 16, 32, 64, 128, 256)
KINDS = ("noise", "modelling", "estimation", "optimisation")
SAMPLES = 20  # training sets that each measurement averages over
SHARPNESS = 8  # how quickly the labels become certain away from the wave
LEARNING_RATE, MOMENTUM = 1.0, 0.9
LAM = 0.01  # on the summed loss: without it, a sample that can be separated has no best weights


def wave(x0: ArrayLike) -> Floats:
    """The height of the best rule's boundary."""
    return 0.6 * np.sin(4 * np.asarray(x0))


def probabilities(X: Floats) -> Floats:
    """The true probability of each class at each point: (N, 2)."""
    above = losses.sigmoid(SHARPNESS * (X[:, 1] - wave(X[:, 0])))
    return np.column_stack([1 - above, above])


def sample(n: int, seed: int = 0) -> tuple[Floats, Indices]:
    """`X`, (n, 2), and `y`, (n,). With the same seed, a larger sample starts with the smaller one."""
    draws = np.random.default_rng(seed).uniform(size=(n, 3))
    X = 2 * draws[:, :2] - 1
    return X, (draws[:, 2] < probabilities(X)[:, 1]).astype(np.intp)


def everywhere() -> Floats:
    """An even grid over the square, (N, 2), which stands for all the points that could ever be drawn."""
    line = np.linspace(-1, 1, 129)[1::2]
    return np.stack(np.meshgrid(line, line), axis=-1).reshape(-1, 2)


def expected_error(predicted: ArrayLike, p: ArrayLike) -> float:
    """The mean chance that a prediction, (N,), is wrong, when the true class probabilities are `p`, (N, C)."""
    return float(1 - losses.true_scores(as_matrix(p, "p"), predicted).mean())


def features(X: Floats, degree: int) -> Floats:
    """Polynomials in the first coordinate, then the second coordinate. A rule says class 1 where `features @ w > 0`."""
    # Legendre's polynomials give the same boundaries as plain powers, which are too alike for gradient descent.
    return np.concatenate([legvander(X[..., 0], degree), X[..., 1:]], axis=-1)


def boundary(w: Floats, x0: Floats) -> Floats:
    """The height at each `x0` of the boundary of the rule with weights `w`."""
    return -legvander(x0, len(w) - 2) @ w[:-1] / w[-1]


@dataclass(frozen=True, eq=False)
class Measurement:
    """One setting's rules, and the error rates that they have on new points."""

    levels: Floats  # of the best rule; of the class's best; of the fully trained rules; of the rules as stopped
    best_in_class: Floats  # weights
    trained: Floats  # weights as stopped, one row for each sample

    @property
    def parts(self) -> dict[str, float]:
        """The four kinds of error, which add up to the last level."""
        return dict(zip(KINDS, np.diff(self.levels, prepend=0).tolist(), strict=True))


def measure(size: int, degree: int, steps: int) -> Measurement:
    """The errors of rules of this degree, trained for this many steps on samples of this size."""
    for name, value, allowed in [("size", size, SIZES), ("degree", degree, DEGREES), ("steps", steps, STEPS)]:
        if value not in allowed:
            raise UserError(f"{name} must be one of {', '.join(map(str, allowed))}, not {value!r}.")
    return _measurements(int(size), int(degree))[steps]


@cache
def _measurements(size: int, degree: int) -> dict[int, Measurement]:
    X, y = map(np.stack, zip(*(sample(size, seed) for seed in range(SAMPLES)), strict=True))
    rows, p = features(X, degree), _truth()
    with one_core():
        best = _best_in_class(degree)
        levels = [expected_error(p.argmax(axis=1), p), _error(best[None]), _error(_minimum(rows, y))]
        return {steps: Measurement(np.array([*levels, _error(w)]), best, w) for steps, w in _descent(rows, y).items()}


@cache
def _truth() -> Floats:
    return probabilities(everywhere())


@cache
def _features_everywhere(degree: int) -> Floats:
    return features(everywhere(), degree)


@cache
def _best_in_class(degree: int) -> Floats:
    """The weights that training would reach with unlimited data.

    The data is every point of the grid, with its true probability of class 1 in place of a label.
    """
    return _minimum(_features_everywhere(degree)[None], _truth()[None, :, 1])[0]


def _error(weights: Floats) -> float:
    """The mean error rate of several rules, one in each row."""
    says_one = (weights @ _features_everywhere(weights.shape[1] - 2).T > 0).mean(axis=0)
    return float(np.mean(says_one * _truth()[:, 0] + (1 - says_one) * _truth()[:, 1]))


def _gradient(rows: Floats, y: Floats | Indices, w: Floats) -> tuple[Floats, Floats]:
    """The gradient of the mean loss on each sample, (samples, features), and the probabilities of class 1."""
    p = losses.sigmoid((rows @ w[..., None])[..., 0])
    return (((p - y)[:, None] @ rows)[:, 0] + 2 * LAM * w) / rows.shape[1], p


def _descent(rows: Floats, y: Indices) -> dict[int, Floats]:
    """Each sample's weights after each number of steps in STEPS."""
    w: Floats = np.zeros((len(rows), rows.shape[2]))
    velocity, stops = w, {}
    for step in range(1, STEPS[-1] + 1):
        w, velocity = momentum_step(w, velocity, _gradient(rows, y, w)[0], LEARNING_RATE, MOMENTUM)
        if step in STEPS:
            stops[step] = w
    return stops


def _minimum(rows: Floats, y: Floats | Indices) -> Floats:
    """The weights of least loss on each sample, by Newton's method: where descent would end if it never stopped."""
    w = np.zeros((len(rows), rows.shape[2]))
    for _ in range(50):
        gradient, p = _gradient(rows, y, w)
        if np.abs(gradient).max() < 1e-9:
            break
        curvature = (rows.swapaxes(1, 2) * (p * (1 - p))[:, None]) @ rows + 2 * LAM * np.eye(w.shape[1])
        w = w - np.linalg.solve(curvature / rows.shape[1], gradient[..., None])[..., 0]
    return w
