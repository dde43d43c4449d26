"""Scores, the full loss and its gradient, for a given W and b."""

import numpy as np
from numpy.typing import ArrayLike

from hingelab import losses
from hingelab.arrays import Floats, Indices, as_amount, as_floats, as_matrix
from hingelab.errors import UserError
from hingelab.parallel import slices

Gradient = tuple[Floats, Floats]  # dW, (C, D), and db, (C,)


def scores(X: ArrayLike, W: ArrayLike, b: ArrayLike) -> Floats:
    """Compute each example's score for each class: `X @ W.T + b`.

    Parameters
    ----------
    X : array-like of shape (N, D)
        The examples, one in each row.
    W : array-like of shape (C, D)
        The weights, one row for each class.
    b : array-like of shape (C,)
        The biases, one for each class.

    Returns
    -------
    ndarray of shape (N, C)
        Entry (i, j) is example i's score for class j.

    Examples
    --------
    >>> from hingelab import linear
    >>> X, W, b = [[1, 2]], [[1, 0], [0, 1]], [0.5, 0]
    >>> linear.scores(X, W, b)
    array([[1.5, 2. ]])
    """
    W, b = as_floats(as_matrix(W, "W"), "W"), as_floats(b, "b")
    X = as_matrix(X, "X", columns=W.shape[1])
    if b.shape != (len(W),):
        raise UserError(f"b has shape {b.shape} but needs shape ({len(W)},), one bias for each row of W.")
    result = np.empty((len(X), len(W)), np.result_type(X, W, b))
    # A few rows at a time, because the product first converts its pixels to floats: 1.2 GB for all of CIFAR-10.
    for rows in slices(len(X), 2**18 // X.shape[1]):
        result[rows] = X[rows].astype(result.dtype, copy=False) @ W.T + b
    return result


def classify(X: ArrayLike, W: ArrayLike, b: ArrayLike) -> Indices:
    """Predict the class with the highest score for each example.

    Parameters
    ----------
    X : array-like of shape (N, D)
        The examples, one in each row.
    W : array-like of shape (C, D)
        The weights, one row for each class.
    b : array-like of shape (C,)
        The biases, one for each class.

    Returns
    -------
    ndarray of shape (N,)
        Class numbers from 0 to C - 1. A tie goes to the smaller number.

    Examples
    --------
    >>> from hingelab import linear
    >>> X, W, b = [[1, 2]], [[1, 0], [0, 1]], [0.5, 0]
    >>> linear.classify(X, W, b)  # the scores are 1.5 and 2
    array([1])
    """
    return scores(X, W, b).argmax(axis=1)


def objective(
    X: ArrayLike, y: ArrayLike, W: ArrayLike, b: ArrayLike, loss: str = "softmax", lam: float = 0.0, delta: float = 1.0
) -> float:
    """Compute what training minimises: the mean data loss plus the penalty `lam * (W**2).sum()`.

    Parameters
    ----------
    X : array-like of shape (N, D)
        The examples, one in each row.
    y : array-like of shape (N,)
        Each example's true class, from 0 to C - 1.
    W : array-like of shape (C, D)
        The weights, one row for each class.
    b : array-like of shape (C,)
        The biases, one for each class.
    loss : {"softmax", "svm", "squared_svm", "one_vs_all"}, default="softmax"
        The data loss. `hingelab.losses` defines each.
    lam : float, default=0.0
        The strength of the penalty on W. The bias has no penalty.
    delta : float, default=1.0
        The margin of the two SVM losses. The other losses ignore it.

    Returns
    -------
    float
        The data loss plus the penalty.

    Examples
    --------
    >>> from hingelab import linear
    >>> X, W, b = [[1, 2]], [[1, 0], [0, 1]], [0.5, 0]
    >>> linear.objective(X, [0], W, b, loss="svm")
    1.5
    >>> linear.objective(X, [0], W, b, loss="svm", lam=0.5)
    2.5
    """
    data_loss = losses.named(loss).losses(scores(X, W, b), y, delta).mean()
    return float(data_loss + as_amount(lam, "lam") * (as_floats(W, "W") ** 2).sum())


def gradient(
    X: ArrayLike, y: ArrayLike, W: ArrayLike, b: ArrayLike, loss: str = "softmax", lam: float = 0.0, delta: float = 1.0
) -> Gradient:
    """Compute the gradient of `objective`, which is the mean data loss plus the penalty.

    Parameters
    ----------
    X : array-like of shape (N, D)
        The examples, one in each row.
    y : array-like of shape (N,)
        Each example's true class, from 0 to C - 1.
    W : array-like of shape (C, D)
        The weights, one row for each class.
    b : array-like of shape (C,)
        The biases, one for each class.
    loss : {"softmax", "svm", "squared_svm", "one_vs_all"}, default="softmax"
        The data loss. `hingelab.losses` defines each.
    lam : float, default=0.0
        The strength of the penalty on W. The bias has no penalty.
    delta : float, default=1.0
        The margin of the two SVM losses. The other losses ignore it.

    Returns
    -------
    dW : ndarray of shape (C, D)
        The gradient with respect to W.
    db : ndarray of shape (C,)
        The gradient with respect to b.

    Examples
    --------
    >>> from hingelab import linear
    >>> X, W, b = [[1, 2]], [[1, 0], [0, 1]], [0.5, 0]
    >>> dW, db = linear.gradient(X, [0], W, b, loss="svm", lam=0.5)
    >>> dW
    array([[ 0., -2.],
           [ 1.,  3.]])
    >>> db
    array([-1.,  1.])
    """
    slopes = losses.named(loss).gradient(scores(X, W, b), y, delta)
    return chain_rule(slopes, as_floats(X, "X"), as_floats(W, "W"), as_amount(lam, "lam"))


def softmax_gradient(X: ArrayLike, y: ArrayLike, W: ArrayLike, b: ArrayLike) -> Gradient:
    """Compute the gradient of the mean softmax loss, with no penalty.

    Parameters
    ----------
    X : array-like of shape (N, D)
        The examples, one in each row.
    y : array-like of shape (N,)
        Each example's true class, from 0 to C - 1.
    W : array-like of shape (C, D)
        The weights, one row for each class.
    b : array-like of shape (C,)
        The biases, one for each class.

    Returns
    -------
    dW : ndarray of shape (C, D)
        The gradient with respect to W.
    db : ndarray of shape (C,)
        The gradient with respect to b.

    Examples
    --------
    >>> from hingelab import linear
    >>> X, W, b = [[1, 2]], [[0, 0], [0, 0]], [0, 0]
    >>> dW, db = linear.softmax_gradient(X, [0], W, b)
    >>> dW
    array([[-0.5, -1. ],
           [ 0.5,  1. ]])
    >>> db
    array([-0.5,  0.5])
    """
    return gradient(X, y, W, b, "softmax")


def svm_gradient(X: ArrayLike, y: ArrayLike, W: ArrayLike, b: ArrayLike) -> Gradient:
    """Compute the gradient of the mean SVM loss, with a margin of 1 and no penalty.

    A hinge term that is exactly at its kink adds nothing.

    Parameters
    ----------
    X : array-like of shape (N, D)
        The examples, one in each row.
    y : array-like of shape (N,)
        Each example's true class, from 0 to C - 1.
    W : array-like of shape (C, D)
        The weights, one row for each class.
    b : array-like of shape (C,)
        The biases, one for each class.

    Returns
    -------
    dW : ndarray of shape (C, D)
        The gradient with respect to W.
    db : ndarray of shape (C,)
        The gradient with respect to b.

    Examples
    --------
    >>> from hingelab import linear
    >>> X, W, b = [[1, 2]], [[0, 0], [0, 0]], [0, 0]
    >>> dW, db = linear.svm_gradient(X, [0], W, b)
    >>> dW
    array([[-1., -2.],
           [ 1.,  2.]])
    >>> db
    array([-1.,  1.])
    """
    return gradient(X, y, W, b, "svm")


def chain_rule(slopes: Floats, X: Floats, W: Floats, lam: float) -> Gradient:
    """Turn each example's gradient with respect to its scores, (N, C), into `(dW, db)` of the full loss."""
    shares = slopes / len(X)
    return shares.T @ X + 2 * lam * W, shares.sum(axis=0)
