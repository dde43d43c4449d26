"""Minibatch gradient descent with momentum."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hingelab import losses
from hingelab.arrays import Floats, Indices, Labels, Numbers, as_amount, as_count, as_labels, as_matrix, encode
from hingelab.errors import UserError
from hingelab.linear.classifier import chain_rule, classify, scores
from hingelab.optimise import momentum_step
from hingelab.parallel import one_core, slices

EPOCHS = 4  # on CIFAR-10, twice as many add only about 0.2 points of cross-validated accuracy
FEWEST_STEPS = 1000  # a small data set needs more epochs to take as many steps
# Each loss's default lam / D and learning rate * D, which benchmarks/defaults.py compares with other values.
DEFAULTS = {"softmax": (1e-5, 12), "svm": (3e-5, 0.5), "squared_svm": (1e-5, 0.1), "one_vs_all": (1e-5, 6)}

Update = Callable[[Floats, Floats, Floats, float, float], tuple[Floats, Floats]]


class Diverged(UserError):
    """Raised when training's steps are so large that the loss grows.

    Examples
    --------
    >>> from hingelab import linear
    >>> try:
    ...     linear.train([[0], [1], [2]], [0, 1, 0], learning_rate=1e6)
    ... except linear.Diverged:
    ...     print("Try a smaller learning rate.")
    Try a smaller learning rate.
    """


@dataclass
class History:
    """The record of a training run. Each step is measured on its own minibatch, just before the update.

    Attributes
    ----------
    planned_steps : int
        The number of steps in the whole run.
    epoch : list of float
        The number of passes over the data before each step.
    loss : list of float
        The data loss plus the penalty.
    accuracy : list of float
        The fraction of the minibatch that was classified correctly.

    Examples
    --------
    >>> from hingelab import linear
    >>> linear.train([[0], [1], [8], [9]], [0, 0, 1, 1], epochs=2, batch_size=2).history.epoch
    [0.0, 0.5, 1.0, 1.5]
    """

    planned_steps: int
    epoch: list[float] = field(default_factory=list)
    loss: list[float] = field(default_factory=list)
    accuracy: list[float] = field(default_factory=list)


@dataclass(frozen=True, repr=False, eq=False)
class Model:
    """A trained linear classifier, as `train` returns it.

    Attributes
    ----------
    W : ndarray of shape (C, D)
        The weights, which apply to rows as they were given, with no scaling. Row i scores `classes[i]`.
    b : ndarray of shape (C,)
        The biases.
    classes : ndarray of shape (C,)
        The distinct labels, sorted.
    history : History
        The lists `epoch`, `loss` and `accuracy`, with one entry for each step.

    Examples
    --------
    >>> from hingelab import linear
    >>> X, y = [[0], [1], [8], [9]], ["cat", "cat", "dog", "dog"]
    >>> model = linear.train(X, y)
    >>> model.W.shape, model.classes.tolist()
    ((2, 1), ['cat', 'dog'])
    """

    W: Floats
    b: Floats
    classes: Labels
    history: History

    def scores(self, X: ArrayLike) -> Floats:
        """Compute each example's score for each class.

        Parameters
        ----------
        X : array-like of shape (N, D)
            The examples, one in each row.

        Returns
        -------
        ndarray of shape (N, C)
            Column j holds the scores for `classes[j]`.

        Examples
        --------
        >>> from hingelab import linear
        >>> model = linear.train([[0], [9]], ["cat", "dog"])
        >>> model.scores([[1], [2], [8]]).shape
        (3, 2)
        """
        return scores(X, self.W, self.b)

    def predict(self, X: ArrayLike) -> Labels:
        """Predict the label with the highest score for each example.

        Parameters
        ----------
        X : array-like of shape (N, D)
            The examples, one in each row.

        Returns
        -------
        ndarray of shape (N,)
            Labels from `classes`.

        Examples
        --------
        >>> from hingelab import linear
        >>> model = linear.train([[0], [9]], ["cat", "dog"])
        >>> model.predict([[1], [8]]).tolist()
        ['cat', 'dog']
        """
        return self.classes[classify(X, self.W, self.b)]

    def __repr__(self) -> str:
        return f"A linear classifier of {self.W.shape[1]:,} features into {len(self.classes)} classes"


def train(X: ArrayLike, y: ArrayLike, loss: str = "softmax", **settings: Any) -> Model:
    """Fit a linear classifier by minibatch gradient descent with momentum.

    Parameters
    ----------
    X : array-like of shape (N, D)
        The training examples, one in each row. Raw pixels need no scaling.
    y : array-like of shape (N,)
        Their labels: all numbers or all strings.
    loss : {"softmax", "svm", "squared_svm", "one_vs_all"}, default="softmax"
        The data loss. `hingelab.losses` defines each.
    **settings
        Any of `lam`, `learning_rate`, `epochs`, `batch_size`, `momentum`, `seed` and `update`. `steps` describes them.

    Returns
    -------
    Model
        The classifier. It has `predict(X)`, `scores(X)`, `W` of shape (C, D), `b` of shape (C,), `classes` and
        `history`.

    Raises
    ------
    Diverged
        If the loss grows, because the learning rate is too large.

    Examples
    --------
    >>> from hingelab import linear
    >>> X, y = [[0], [1], [8], [9]], ["cat", "cat", "dog", "dog"]
    >>> model = linear.train(X, y, loss="svm")
    >>> model.predict([[2], [7]]).tolist()
    ['cat', 'dog']
    """
    # Each product is too small to gain from threads, and on a busy machine it would wait for the slowest.
    with one_core():
        for model in steps(X, y, loss, **settings):
            latest = model
    return latest


def steps(
    X: ArrayLike,
    y: ArrayLike,
    loss: str = "softmax",
    *,
    lam: float | None = None,
    learning_rate: float | None = None,
    epochs: int | None = None,
    batch_size: int = 128,
    momentum: float = 0.9,
    seed: int = 0,
    update: Update = momentum_step,
) -> Iterator[Model]:
    """Train as `train` does, but one minibatch at a time, and give the model after each step.

    Training starts from W = 0. It centres each feature and divides all of them by one standard deviation, so `lam` and
    `learning_rate` mean the same for pixels from 0 to 255 as from 0 to 1.

    Parameters
    ----------
    X : array-like of shape (N, D)
        The training examples, one in each row. Raw pixels need no scaling.
    y : array-like of shape (N,)
        Their labels: all numbers or all strings.
    loss : {"softmax", "svm", "squared_svm", "one_vs_all"}, default="softmax"
        The data loss. `hingelab.losses` defines each.
    lam : float, optional
        The strength of the penalty `lam * (W**2).sum()`. The default depends on the loss, and grows with D.
    learning_rate : float, optional
        The rate of the first step. It falls in a straight line to 0 over the run. The default depends on the loss, and
        shrinks as D grows.
    epochs : int, optional
        The number of passes over the data. The default is 4, or enough to make 1,000 steps if that is more.
    batch_size : int, default=128
        The largest number of examples in a minibatch.
    momentum : float, default=0.9
        The fraction of each step that carries over to the next, below 1.
    seed : int, default=0
        Decides how the examples are shuffled.
    update : callable, default=optimise.momentum_step
        Takes `(w, velocity, gradient, learning_rate, momentum)` and returns the new `(w, velocity)`.

    Returns
    -------
    iterator of Model
        One model for each step. They share one `history`, which keeps growing.

    Raises
    ------
    Diverged
        If the loss grows, because the learning rate is too large.

    Examples
    --------
    >>> from hingelab import linear
    >>> X, y = [[0], [1], [8], [9]], ["cat", "cat", "dog", "dog"]
    >>> for model in linear.steps(X, y, epochs=3):
    ...     print(round(model.history.loss[-1], 2))
    0.69
    0.53
    0.34
    """
    X = as_matrix(X, "X")
    classes, y = encode(as_labels(y, "y", len(X)))
    if len(classes) < 2:
        raise UserError(f"y holds only the class {classes.tolist()[0]!r}; give examples of at least two classes.")
    chosen = losses.named(loss)
    batches = math.ceil(len(X) / as_count(batch_size, "batch_size"))
    if as_amount(momentum, "momentum") >= 1:
        raise UserError(f"momentum must be below 1, not {momentum}; 0.9 is usual.")
    default_lam, rate = DEFAULTS[loss]
    # A small minibatch is noisier, and every feature adds to a step's effect on the scores: both call for less.
    rate *= min(1, batch_size / 128) / max(X.shape[1], 32)
    lam = as_amount(default_lam * X.shape[1] if lam is None else lam, "lam")
    rate = min(rate, 0.25 / lam) if lam else rate  # or a strong penalty's own pull would overshoot zero
    default_epochs = max(EPOCHS, math.ceil(FEWEST_STEPS / batches))
    plan = _Plan(
        loss=chosen,
        lam=lam,
        learning_rate=as_amount(rate if learning_rate is None else learning_rate, "learning_rate"),
        epochs=as_count(default_epochs if epochs is None else epochs, "epochs"),
        batches=batches,
        momentum=float(momentum),
        seed=as_count(seed, "seed", least=0),
        update=update,
    )
    return _descend(X, y, classes, plan)


@dataclass(frozen=True)
class _Plan:
    loss: losses.Loss
    lam: float
    learning_rate: float
    epochs: int
    batches: int  # in an epoch
    momentum: float
    seed: int
    update: Update

    def minibatches(self, examples: int) -> Iterator[Indices]:
        rng = np.random.default_rng(self.seed)
        for _ in range(self.epochs):
            yield from np.array_split(rng.permutation(examples), self.batches)


def _descend(X: Numbers, y: Indices, classes: Labels, plan: _Plan) -> Iterator[Model]:
    mean, spread = _centre_and_spread(X)
    W, b = np.zeros((len(classes), X.shape[1]), mean.dtype), np.zeros(len(classes), mean.dtype)
    W_velocity, b_velocity = np.zeros_like(W), np.zeros_like(b)
    history = History(planned_steps=plan.epochs * plan.batches)

    for step, batch in enumerate(plan.minibatches(len(X))):
        rows, labels = X[batch].astype(mean.dtype, copy=False), y[batch]
        rows -= mean
        rows *= 1 / spread
        with np.errstate(all="ignore"):  # a run that overflows is reported once, as diverging
            batch_scores = rows @ W.T + b
            _require_finite(batch_scores, plan)
            history.epoch.append(step / plan.batches)
            history.loss.append(float(plan.loss.losses(batch_scores, labels).mean() + plan.lam * np.vdot(W, W)))
            history.accuracy.append(float(np.mean(batch_scores.argmax(axis=1) == labels)))
            _require_descent(history, plan)

            dW, db = chain_rule(plan.loss.gradient(batch_scores, labels), rows, W, plan.lam)
            rate = plan.learning_rate * (1 - step / history.planned_steps)
            W, W_velocity = plan.update(W, W_velocity, dW, rate, plan.momentum)
            b, b_velocity = plan.update(b, b_velocity, db, rate, plan.momentum)

            # The same classifier for raw rows: W (x - mean) / spread + b.
            raw_W = np.divide(W, spread, dtype=np.float64)
            raw_b = b - raw_W @ mean
            _require_finite(raw_b, plan)
        yield Model(raw_W, raw_b, classes, history)


def _centre_and_spread(X: Numbers) -> tuple[Floats, float]:
    """Each feature's mean, in the precision that training will use, and one standard deviation for all of them."""
    precision = np.result_type(X, np.float32)
    parts = slices(len(X), 2**17 // X.shape[1])
    origin = X[0].astype(precision)  # summing offsets from one row keeps the digits of data far from zero
    offsets = np.zeros(X.shape[1])
    for rows in parts:
        offsets += (X[rows] - origin).sum(axis=0)
    mean = (origin + offsets / len(X)).astype(precision)
    squares = 0.0
    for rows in parts:
        centred = X[rows] - mean
        squares += float(np.vdot(centred, centred))
    if not math.isfinite(squares):
        raise UserError("X holds values so large that their squares overflow; scale the features down.")
    return mean, math.sqrt(squares / X.size) or 1.0


def _require_finite(values: Floats, plan: _Plan) -> None:
    if not np.isfinite(values).all():
        raise _diverged("the weights overflowed", plan)


def _require_descent(history: History, plan: _Plan) -> None:
    """Stop a run whose loss explodes, or that ends far worse than the W = 0 that it began with."""
    first, latest, limit = history.loss[0], history.loss[-1], 1000
    if len(history.loss) == history.planned_steps:
        tenth = math.ceil(len(history.loss) / 10)
        latest, limit = float(np.mean(history.loss[-tenth:])), 3
    if not latest <= limit * first:
        raise _diverged(f"the loss rose from {first:.3g} to {latest:.3g}", plan)


def _diverged(symptom: str, plan: _Plan) -> Diverged:
    return Diverged(f"Training diverged: {symptom}; try a learning_rate well below {plan.learning_rate:.3g}.")
