"""The L2 penalty, and its reading as a Gaussian prior on the weights of a linear regression."""

import numpy as np
from numpy.typing import ArrayLike

from hingelab.arrays import Floats, as_amount, as_floats, as_matrix
from hingelab.errors import UserError
from hingelab.linear.classifier import Gradient


def full_loss(losses: ArrayLike, W: ArrayLike, b: ArrayLike, lam: float) -> float:
    """The mean of the examples' data losses, (N,), plus the penalty on W. The bias has no penalty."""
    return float(as_floats(losses, "losses").mean() + as_amount(lam, "lam") * (as_floats(W, "W") ** 2).sum())


def full_gradient(dW: ArrayLike, db: ArrayLike, W: ArrayLike, b: ArrayLike, lam: float) -> Gradient:
    """The gradient of `full_loss`, given `(dW, db)` of the mean data loss."""
    dW, W = as_floats(dW, "dW"), as_floats(W, "W")
    if dW.shape != W.shape:
        raise UserError(f"dW has shape {dW.shape} but needs the shape of W, {W.shape}.")
    return dW + 2 * as_amount(lam, "lam") * W, as_floats(db, "db").copy()


def gaussian_log_density(z: ArrayLike, mean: ArrayLike, variance: float) -> Floats:
    """The natural log of the Gaussian density at each entry of z."""
    variance = _as_variance(variance, "variance")
    return -((as_floats(z, "z") - as_floats(mean, "mean")) ** 2) / (2 * variance) - np.log(2 * np.pi * variance) / 2


def negative_log_posterior(
    w: ArrayLike, X: ArrayLike, y: ArrayLike, noise_variance: float, prior_variance: float
) -> float:
    """-log p(w | data) for y ~ N(Xw, noise_variance) and w ~ N(0, prior_variance), less every term that has no w."""
    (X, y), w = _examples(X, y), as_floats(w, "w")
    if w.shape != X.shape[1:]:
        raise UserError(f"w has shape {w.shape} but needs shape {X.shape[1:]}, one weight for each column of X.")
    misfit = ((X @ w - y) ** 2).sum() / _as_variance(noise_variance, "noise_variance")
    return float(misfit + w @ w / _as_variance(prior_variance, "prior_variance")) / 2


def ridge_map(X: ArrayLike, y: ArrayLike, lam: float) -> Floats:
    """The w, (D,), that minimises |Xw - y|² + lam |w|². If lam is 0 and several do, the shortest of them."""
    X, y = _examples(X, y)
    if as_amount(lam, "lam") == 0:
        return np.linalg.lstsq(X, y, rcond=None)[0]
    # The SVD never forms XᵀX, which loses half the digits and, for a few images, is far larger than X.
    left, sizes, right = np.linalg.svd(X, full_matrices=False)
    return right.T @ (sizes / (sizes**2 + lam) * (y @ left))


def _examples(X: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    X, y = as_matrix(X, "X").astype(np.float64), as_floats(y, "y")
    if y.shape != (len(X),):
        raise UserError(f"y has shape {y.shape} but needs shape ({len(X)},), one target for each row of X.")
    return X, y


def _as_variance(value: float, name: str) -> float:
    if as_amount(value, name) == 0:
        raise UserError(f"{name} must be above 0.")
    return float(value)
