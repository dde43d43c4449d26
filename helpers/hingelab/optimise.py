"""Ways to lower a loss that is given as a function of the weights, which may have any shape."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from hingelab.arrays import Floats, Indices, as_amount, as_count, as_floats
from hingelab.errors import UserError
from hingelab.parallel import slices


def local_search(loss: Callable[[Floats], float], w: ArrayLike, nudges: ArrayLike) -> Floats:
    """Add each nudge to the weights in turn, and keep it only if it strictly lowers the loss.

    Parameters
    ----------
    loss : callable
        Takes weights and returns a float.
    w : array-like of any shape
        The weights to start from.
    nudges : array-like of shape (T, *w.shape)
        The T changes to try.

    Returns
    -------
    ndarray of the shape of w
        The best weights found.

    Examples
    --------
    >>> from hingelab import optimise
    >>> optimise.local_search(lambda w: (w**2).sum(), [2.0], nudges=[[1.0], [-1.5]])
    array([0.5])
    """
    best = as_floats(w, "w").copy()
    lowest = loss(best)
    for nudge in as_floats(nudges, "nudges"):
        trial = best + _shaped_like(best, nudge, "Each nudge")
        value = loss(trial)
        if value < lowest:
            best, lowest = trial, value
    return best


def gradient_descent(gradient: Callable[[Floats], Floats], w: ArrayLike, learning_rate: float, steps: int) -> Floats:
    """Repeat the step `w = w - learning_rate * gradient(w)`.

    Parameters
    ----------
    gradient : callable
        Takes weights and returns the loss's gradient there, in the same shape.
    w : array-like of any shape
        The weights to start from.
    learning_rate : float
        The number that the gradient is multiplied by in a step.
    steps : int
        How many steps to take.

    Returns
    -------
    ndarray of the shape of w
        The weights after the last step.

    Raises
    ------
    UserError
        If the weights overflow, because the learning rate is too large.

    Examples
    --------
    >>> from hingelab import optimise
    >>> optimise.gradient_descent(lambda w: 2 * w, [8.0], learning_rate=0.25, steps=3)
    array([1.])
    """
    weights, rate = as_floats(w, "w").copy(), as_amount(learning_rate, "learning_rate")
    for _ in range(as_count(steps, "steps", least=0)):
        with np.errstate(all="ignore"):  # a run that overflows is reported once
            weights = weights - rate * _shaped_like(weights, gradient(weights), "The gradient")
        if not np.isfinite(weights).all():
            raise UserError(f"The descent diverged; try a learning_rate well below {rate:.3g}.")
    return weights


def minibatches(order: ArrayLike, batch_size: int) -> list[Indices]:
    """Cut a list of indices into consecutive minibatches.

    Parameters
    ----------
    order : array-like of shape (N,)
        The indices of the examples, usually shuffled.
    batch_size : int
        The number of indices in a minibatch.

    Returns
    -------
    list of ndarray
        Each has shape (batch_size,), except that the last holds whatever is left.

    Examples
    --------
    >>> from hingelab import optimise
    >>> optimise.minibatches([4, 0, 3, 1, 2], batch_size=2)
    [array([4, 0]), array([3, 1]), array([2])]
    """
    indices = np.array(order)
    if indices.ndim == 0:
        raise UserError(f"order must be an array of indices, such as np.arange(N), not {order!r}.")
    return [indices[piece] for piece in slices(len(indices), as_count(batch_size, "batch_size"))]


def momentum_step(
    w: ArrayLike, velocity: ArrayLike, gradient: ArrayLike, learning_rate: float, momentum: float
) -> tuple[Floats, Floats]:
    """Take one step of gradient descent with momentum.

    Parameters
    ----------
    w : array-like of any shape
        The weights.
    velocity : array-like of the shape of w
        The previous step. Use zeros for the first.
    gradient : array-like of the shape of w
        The loss's gradient at w.
    learning_rate : float
        The number that the gradient is multiplied by in a step.
    momentum : float
        The fraction of the previous step that carries over. 0 gives plain gradient descent.

    Returns
    -------
    w : ndarray of the shape of w
        The old weights plus the new velocity.
    velocity : ndarray of the shape of w
        `momentum * velocity - learning_rate * gradient`.

    Examples
    --------
    >>> from hingelab import optimise
    >>> optimise.momentum_step([5.0], [-1.0], [10.0], learning_rate=0.1, momentum=0.5)
    (array([3.5]), array([-1.5]))
    """
    velocity, gradient = _shaped_like(w, velocity, "The velocity"), _shaped_like(w, gradient, "The gradient")
    step = momentum * velocity - learning_rate * gradient
    return np.add(w, step), step


def _shaped_like(w: ArrayLike, values: ArrayLike, name: str) -> Floats:
    """Check that `values` has the shape of w. Broadcasting would hide a mistake, and reshape the weights."""
    if np.shape(values) != np.shape(w):
        raise UserError(f"{name} has shape {np.shape(values)} but needs the shape of w, {np.shape(w)}.")
    return np.asarray(values)
