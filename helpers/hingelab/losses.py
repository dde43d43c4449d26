"""Losses as functions of the scores, which are (N, C), and the true classes y, which are (N,).

`*_losses` gives one loss for each example and `*_loss` their mean. All stay finite at scores of ±1000.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from hingelab.arrays import Floats, Indices, as_amount, as_class_numbers, as_floats, as_matrix, one_of
from hingelab.errors import UserError


def true_scores(scores: ArrayLike, y: ArrayLike) -> Floats:
    """Pick out each example's score for its true class.

    Parameters
    ----------
    scores : array-like of shape (N, C)
        One row for each example, and one column for each class.
    y : array-like of shape (N,)
        Each example's true class, from 0 to C - 1.

    Returns
    -------
    ndarray of shape (N,)
        Entry i is `scores[i, y[i]]`.

    Examples
    --------
    >>> from hingelab import losses
    >>> scores = [[3.0, 1.0, 2.5], [1.0, 2.0, 0.0]]
    >>> losses.true_scores(scores, [2, 0])
    array([2.5, 1. ])
    """
    scores, y = _checked(scores, y)
    return np.take_along_axis(scores, y[:, None], axis=1)[:, 0]


def margins(scores: ArrayLike, y: ArrayLike, delta: float = 1.0) -> Floats:
    """Compute the hinge terms: how far the true class's lead over each wrong class falls short of `delta`.

    Parameters
    ----------
    scores : array-like of shape (N, C)
        One row for each example, and one column for each class.
    y : array-like of shape (N,)
        Each example's true class, from 0 to C - 1.
    delta : float, default=1.0
        The margin: how far the true class's score must lead every other score.

    Returns
    -------
    ndarray of shape (N, C)
        Entry (i, j) is `max(0, scores[i, j] - scores[i, y[i]] + delta)`, and 0 in the true class's column.

    Examples
    --------
    >>> from hingelab import losses
    >>> scores = [[3.0, 1.0, 2.5], [1.0, 2.0, 0.0]]
    >>> losses.margins(scores, [0, 0])
    array([[0. , 0. , 0.5],
           [0. , 2. , 0. ]])
    """
    scores, y = _checked(scores, y)
    true = np.arange(len(y)), y
    terms = np.maximum(0, scores - scores[true][:, None] + as_amount(delta, "delta"))
    terms[true] = 0
    return terms


def svm_losses(scores: ArrayLike, y: ArrayLike, delta: float = 1.0) -> Floats:
    """Compute the multiclass SVM (hinge) loss of each example.

    An example with scores s and true class y has the loss `max(0, s[j] - s[y] + delta)`, summed over the wrong classes
    j. It is 0 once the true class leads all the others by `delta`.

    Parameters
    ----------
    scores : array-like of shape (N, C)
        One row for each example, and one column for each class.
    y : array-like of shape (N,)
        Each example's true class, from 0 to C - 1.
    delta : float, default=1.0
        The margin: how far the true class's score must lead every other score.

    Returns
    -------
    ndarray of shape (N,)
        One loss for each example. `svm_loss` gives their mean.

    Examples
    --------
    >>> from hingelab import losses
    >>> scores = [[3.0, 1.0, 2.5], [1.0, 2.0, 0.0]]
    >>> losses.svm_losses(scores, [0, 0])
    array([0.5, 2. ])
    """
    return margins(scores, y, delta).sum(axis=1)


def squared_svm_losses(scores: ArrayLike, y: ArrayLike, delta: float = 1.0) -> Floats:
    """Compute the squared hinge loss of each example.

    An example with scores s and true class y has the loss `max(0, s[j] - s[y] + delta) ** 2`, summed over the wrong
    classes j. Squaring makes one large mistake cost more than several small ones.

    Parameters
    ----------
    scores : array-like of shape (N, C)
        One row for each example, and one column for each class.
    y : array-like of shape (N,)
        Each example's true class, from 0 to C - 1.
    delta : float, default=1.0
        The margin: how far the true class's score must lead every other score.

    Returns
    -------
    ndarray of shape (N,)
        One loss for each example. `squared_svm_loss` gives their mean.

    Examples
    --------
    >>> from hingelab import losses
    >>> scores = [[3.0, 1.0, 2.5], [1.0, 2.0, 0.0]]
    >>> losses.squared_svm_losses(scores, [0, 0])
    array([0.25, 4.  ])
    """
    return (margins(scores, y, delta) ** 2).sum(axis=1)


def softmax_losses(scores: ArrayLike, y: ArrayLike) -> Floats:
    """Compute the softmax (cross-entropy) loss of each example.

    An example with scores s and true class y has the loss `log(sum(exp(s))) - s[y]`. That is minus the log of the
    probability that `softmax` gives the true class. Equal scores give log(C).

    Parameters
    ----------
    scores : array-like of shape (N, C)
        One row for each example, and one column for each class.
    y : array-like of shape (N,)
        Each example's true class, from 0 to C - 1.

    Returns
    -------
    ndarray of shape (N,)
        One loss for each example. `softmax_loss` gives their mean.

    Examples
    --------
    >>> from hingelab import losses
    >>> scores = [[0.0, 0.0], [2.0, 0.0]]
    >>> losses.softmax_losses(scores, [0, 0]).round(3)
    array([0.693, 0.127])
    """
    scores, y = _checked(scores, y)
    return log_sum_exp(scores - scores[np.arange(len(y)), y, None])


def one_vs_all_losses(scores: ArrayLike, y: ArrayLike) -> Floats:
    """Compute the one-vs-all logistic loss of each example.

    An example with scores s and true class y has the loss `log(1 + exp(-t[j] * s[j]))`, summed over all classes j. Here
    t[j] is +1 for the true class and -1 for the others, so each score answers its own yes-or-no question.

    Parameters
    ----------
    scores : array-like of shape (N, C)
        One row for each example, and one column for each class.
    y : array-like of shape (N,)
        Each example's true class, from 0 to C - 1.

    Returns
    -------
    ndarray of shape (N,)
        One loss for each example. `one_vs_all_loss` gives their mean.

    Examples
    --------
    >>> from hingelab import losses
    >>> scores = [[0.0, 0.0], [2.0, -2.0]]
    >>> losses.one_vs_all_losses(scores, [0, 0]).round(3)
    array([1.386, 0.254])
    """
    scores, y = _checked(scores, y)
    return _softplus(-_signs(scores, y) * scores).sum(axis=1)


def svm_loss(scores: ArrayLike, y: ArrayLike, delta: float = 1.0) -> float:
    """Compute the multiclass SVM (hinge) loss, averaged over the examples.

    An example with scores s and true class y has the loss `max(0, s[j] - s[y] + delta)`, summed over the wrong classes
    j. It is 0 once the true class leads all the others by `delta`.

    Parameters
    ----------
    scores : array-like of shape (N, C)
        One row for each example, and one column for each class.
    y : array-like of shape (N,)
        Each example's true class, from 0 to C - 1.
    delta : float, default=1.0
        The margin: how far the true class's score must lead every other score.

    Returns
    -------
    float
        The mean of the N losses. `svm_losses` gives them one by one.

    Examples
    --------
    >>> from hingelab import losses
    >>> scores = [[3.0, 1.0, 2.5], [1.0, 2.0, 0.0]]
    >>> losses.svm_loss(scores, [0, 0])
    1.25
    """
    return float(svm_losses(scores, y, delta).mean())


def squared_svm_loss(scores: ArrayLike, y: ArrayLike, delta: float = 1.0) -> float:
    """Compute the squared hinge loss, averaged over the examples.

    An example with scores s and true class y has the loss `max(0, s[j] - s[y] + delta) ** 2`, summed over the wrong
    classes j. Squaring makes one large mistake cost more than several small ones.

    Parameters
    ----------
    scores : array-like of shape (N, C)
        One row for each example, and one column for each class.
    y : array-like of shape (N,)
        Each example's true class, from 0 to C - 1.
    delta : float, default=1.0
        The margin: how far the true class's score must lead every other score.

    Returns
    -------
    float
        The mean of the N losses. `squared_svm_losses` gives them one by one.

    Examples
    --------
    >>> from hingelab import losses
    >>> scores = [[3.0, 1.0, 2.5], [1.0, 2.0, 0.0]]
    >>> losses.squared_svm_loss(scores, [0, 0])
    2.125
    """
    return float(squared_svm_losses(scores, y, delta).mean())


def softmax_loss(scores: ArrayLike, y: ArrayLike) -> float:
    """Compute the softmax (cross-entropy) loss, averaged over the examples.

    An example with scores s and true class y has the loss `log(sum(exp(s))) - s[y]`. That is minus the log of the
    probability that `softmax` gives the true class. Equal scores give log(C).

    Parameters
    ----------
    scores : array-like of shape (N, C)
        One row for each example, and one column for each class.
    y : array-like of shape (N,)
        Each example's true class, from 0 to C - 1.

    Returns
    -------
    float
        The mean of the N losses. `softmax_losses` gives them one by one.

    Examples
    --------
    >>> from hingelab import losses
    >>> scores = [[0.0, 0.0], [2.0, 0.0]]
    >>> round(losses.softmax_loss(scores, [0, 0]), 2)
    0.41
    """
    return float(softmax_losses(scores, y).mean())


def one_vs_all_loss(scores: ArrayLike, y: ArrayLike) -> float:
    """Compute the one-vs-all logistic loss, averaged over the examples.

    An example with scores s and true class y has the loss `log(1 + exp(-t[j] * s[j]))`, summed over all classes j. Here
    t[j] is +1 for the true class and -1 for the others, so each score answers its own yes-or-no question.

    Parameters
    ----------
    scores : array-like of shape (N, C)
        One row for each example, and one column for each class.
    y : array-like of shape (N,)
        Each example's true class, from 0 to C - 1.

    Returns
    -------
    float
        The mean of the N losses. `one_vs_all_losses` gives them one by one.

    Examples
    --------
    >>> from hingelab import losses
    >>> scores = [[0.0, 0.0], [2.0, -2.0]]
    >>> round(losses.one_vs_all_loss(scores, [0, 0]), 2)
    0.82
    """
    return float(one_vs_all_losses(scores, y).mean())


def softmax(scores: ArrayLike) -> Floats:
    """Turn each row of scores s into probabilities: `exp(s) / sum(exp(s))`.

    The row's largest score is subtracted first. That leaves the result as it is, and keeps `exp` from overflowing.

    Parameters
    ----------
    scores : array-like of shape (N, C) or (C,)
        One row of scores for each example, or a single row.

    Returns
    -------
    ndarray of the same shape
        Numbers from 0 to 1. Each row sums to 1.

    Examples
    --------
    >>> from hingelab import losses
    >>> losses.softmax([[0.0, 1.0], [1000.0, 1000.0]]).round(2)
    array([[0.27, 0.73],
           [0.5 , 0.5 ]])
    """
    scores = _rows(scores)
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def sigmoid(z: ArrayLike) -> Floats:
    """Turn each number z into a probability: `1 / (1 + exp(-z))`, computed in a form that cannot overflow.

    Parameters
    ----------
    z : array-like of any shape
        Scores.

    Returns
    -------
    ndarray of the same shape
        Numbers from 0 to 1.

    Examples
    --------
    >>> from hingelab import losses
    >>> losses.sigmoid([-1000.0, 0.0, 2.0]).round(2)
    array([0.  , 0.5 , 0.88])
    """
    return (1 + np.tanh(np.divide(z, 2))) / 2


def log_sum_exp(scores: ArrayLike) -> Floats:
    """Compute `log(sum(exp(s)))` for each row of scores s, without overflow.

    It is a smooth maximum: at least the row's largest score, and at most log(C) above it.

    Parameters
    ----------
    scores : array-like of shape (N, C) or (C,)
        One row of scores for each example, or a single row.

    Returns
    -------
    ndarray of shape (N,)
        One number for each row. A single row gives a single number.

    Examples
    --------
    >>> from hingelab import losses
    >>> losses.log_sum_exp([[0.0, 0.0], [1000.0, 0.0]]).round(2).tolist()
    [0.69, 1000.0]
    """
    scores = _rows(scores)
    top = scores.max(axis=-1)
    return top + np.log(np.exp(scores - top[..., None]).sum(axis=-1))


def kl_divergence(t: ArrayLike, p: ArrayLike) -> Floats:
    """Compute the Kullback-Leibler divergence, `sum(t * log(t / p))`, for each row.

    A term with t = 0 counts as 0. A term with p = 0 and t > 0 is infinite.

    Parameters
    ----------
    t : array-like of shape (N, C)
        The target probabilities.
    p : array-like of shape (N, C)
        The predicted probabilities.

    Returns
    -------
    ndarray of shape (N,)
        0 where the two rows are equal, and larger the more they differ.

    Examples
    --------
    >>> from hingelab import losses
    >>> losses.kl_divergence([[0.5, 0.5], [1, 0]], [[0.5, 0.5], [0.5, 0.5]]).round(3)
    array([0.   , 0.693])
    """
    t, p = as_floats(t, "t"), as_floats(p, "p")
    if t.shape != p.shape or (t < 0).any() or (p < 0).any():
        raise UserError(f"t and p must be probabilities of one shape, none negative; got {t.shape} and {p.shape}.")
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(t > 0, t * (np.log(t) - np.log(p)), 0).sum(axis=-1)


def _svm_gradient(scores: ArrayLike, y: ArrayLike, delta: float = 1.0) -> Floats:
    # At a kink, where a term is exactly 0, this takes the flat side.
    return _fill_true_column(np.sign(margins(scores, y, delta)), y)


def _squared_svm_gradient(scores: ArrayLike, y: ArrayLike, delta: float = 1.0) -> Floats:
    return _fill_true_column(2 * margins(scores, y, delta), y)


def _softmax_gradient(scores: ArrayLike, y: ArrayLike, delta: float = 1.0) -> Floats:
    scores, y = _checked(scores, y)
    slopes = softmax(scores)
    slopes[np.arange(len(y)), y] -= 1
    return slopes


def _one_vs_all_gradient(scores: ArrayLike, y: ArrayLike, delta: float = 1.0) -> Floats:
    scores, y = _checked(scores, y)
    signs = _signs(scores, y)
    return -signs * np.exp(-_softplus(signs * scores))


def _fill_true_column(slopes: Floats, y: ArrayLike) -> Floats:
    """Set the true class's slope to minus the sum of the others, since every hinge term subtracts the true score."""
    slopes[np.arange(len(slopes)), np.asarray(y)] = -slopes.sum(axis=1)
    return slopes


def _softplus(z: Floats) -> Floats:
    """log(1 + exp(z)) without overflow, several times faster than np.logaddexp."""
    return np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z)))


def _signs(scores: Floats, y: Indices) -> Floats:
    signs = np.full_like(scores, -1)
    signs[np.arange(len(y)), y] = 1
    return signs


def _rows(scores: ArrayLike) -> Floats:
    rows = as_floats(scores, "scores")
    if rows.shape[-1:] == (0,):
        raise UserError(f"scores has shape {rows.shape} but needs at least one class.")
    return rows


def _checked(scores: ArrayLike, y: ArrayLike) -> tuple[Floats, Indices]:
    matrix = as_floats(as_matrix(scores, "scores"), "scores")
    return matrix, as_class_numbers(y, "y", *matrix.shape)


@dataclass(frozen=True)
class Loss:
    """A loss and its gradient. `LOSSES` holds one for each name.

    Both functions take `(scores, y, delta=1.0)`. A loss that has no margin ignores `delta`.

    Attributes
    ----------
    title : str
        The name to show in a plot.
    losses : callable
        Gives each example's loss, of shape (N,).
    gradient : callable
        Gives an array of shape (N, C). Row i is the gradient of example i's loss with respect to its scores, and is not
        divided by N.

    Examples
    --------
    >>> from hingelab import losses
    >>> losses.LOSSES["svm"].gradient([[3.0, 1.0, 2.5]], [0])
    array([[-1.,  0.,  1.]])
    """

    title: str
    losses: Callable[..., Floats]
    gradient: Callable[..., Floats]


LOSSES = {
    "svm": Loss("SVM", svm_losses, _svm_gradient),
    "squared_svm": Loss("Squared hinge", squared_svm_losses, _squared_svm_gradient),
    "softmax": Loss("Softmax", lambda scores, y, delta=1.0: softmax_losses(scores, y), _softmax_gradient),
    "one_vs_all": Loss("One-vs-all", lambda scores, y, delta=1.0: one_vs_all_losses(scores, y), _one_vs_all_gradient),
}


def named(loss: str) -> Loss:
    """The entry of `LOSSES` called `loss`."""
    return LOSSES[one_of("loss", loss, LOSSES)]
