"""Cases, hints and known mistakes for the exercises in 07_regularization.py."""

import numpy as np

from hingelab.authoring.spec import Exercise

from lesson import (
    full_gradient,
    full_loss,
    gaussian_log_density,
    negative_log_posterior,
    ridge_map,
)


def draw(rng, *shape):
    return rng.normal(size=shape).round(1)


# %% check="full_loss"
ex = Exercise(
    full_loss,
    library="hingelab.teaching.regularization.full_loss",
    hints=[
        "Compute the two parts separately, then add them.",
        "One part is a mean, and the other a sum of squares.",
    ],
)
ex.example(losses=[1.0, 3.0], W=[[1.0, -2.0], [0.0, 3.0]], b=[1.0, 2.0], lam=0.5)
ex.example(losses=[0.0], W=[[3.0], [-4.0]], b=[0.0, 1.0], lam=2.0)


@ex.cases
def _(rng):
    for n, c, d, lam in [
        (1, 3, 2, 0.1),
        (4, 2, 3, 10.0),
        (3, 3, 3, 0.7),
        (5, 4, 2, 0.0),
        (2, 3, 5, 3.0),
    ]:
        yield {
            "losses": abs(draw(rng, n)),
            "W": draw(rng, c, d),
            "b": draw(rng, c),
            "lam": lam,
        }


@ex.mistake("penalty omitted", "This is the data loss alone. Where is the penalty?")
def _(losses, W, b, lam):
    return losses.mean()


@ex.mistake("lam omitted", "Your penalty does not change with lam.")
def _(losses, W, b, lam):
    return losses.mean() + (W**2).sum()


@ex.mistake(
    "lam / 2",
    "Your penalty is half of ours. Some books put a half in front of it; we do not.",
)
def _(losses, W, b, lam):
    return losses.mean() + lam / 2 * (W**2).sum()


@ex.mistake(
    "norm not squared",
    "You use the length of W. The penalty is the sum of squares, with no square root.",
)
def _(losses, W, b, lam):
    return losses.mean() + lam * np.linalg.norm(W)


@ex.mistake(
    "sum squared",
    "You add the weights and then square. Square each one first, or they can cancel.",
)
def _(losses, W, b, lam):
    return losses.mean() + lam * W.sum() ** 2


@ex.mistake(
    "penalty divided by N",
    "You divide the penalty by N too. Only the data loss is a mean.",
)
def _(losses, W, b, lam):
    return (losses.sum() + lam * (W**2).sum()) / len(losses)


@ex.mistake(
    "mean of the squares", "You average the squared weights. The penalty adds them up."
)
def _(losses, W, b, lam):
    return losses.mean() + lam * (W**2).mean()


@ex.mistake(
    "bias penalised", "You charge for the bias as well. The penalty is on W alone."
)
def _(losses, W, b, lam):
    return losses.mean() + lam * ((W**2).sum() + b @ b)


@ex.mistake(
    "sum for mean", "You add up the examples' losses. The data loss is their mean."
)
def _(losses, W, b, lam):
    return losses.sum() + lam * (W**2).sum()


@ex.mistake(
    "columns left unsummed",
    "You get one number for each column of W. Python's own `sum` adds along the first axis only.",
)
def _(losses, W, b, lam):
    return losses.mean() + lam * sum(W**2)


@ex.also_right
def _(losses, W, b, lam):
    return sum(losses) / len(losses) + sum(
        lam * weight * weight for row in W for weight in row
    )


@ex.also_right
def _(each, weights, bias, strength):
    return np.float32(np.average(each) + strength * np.linalg.norm(weights) ** 2)


# %% check="full_gradient"
ex = Exercise(
    full_gradient,
    returns=["dW", "db"],
    library="hingelab.teaching.regularization.full_gradient",
    hints=[
        "What is the slope of lam × w² along w? Each weight gets its own.",
        "Does the penalty change when a bias does?",
        "`+=` changes the caller's array. A plain `+` makes a new one.",
    ],
)
ex.example(dW=[[0.0], [1.0]], db=[0.5, -0.5], W=[[3.0], [-4.0]], b=[1.0, 2.0], lam=0.25)


@ex.cases
def _(rng):
    for c, d, lam in [(2, 3, 0.1), (3, 2, 10.0), (3, 3, 0.7), (4, 1, 0.0), (2, 5, 3.0)]:
        yield {
            "dW": draw(rng, c, d),
            "db": draw(rng, c),
            "W": draw(rng, c, d),
            "b": draw(rng, c),
            "lam": lam,
        }


@ex.mistake(
    "penalty omitted",
    "This is the data loss's gradient alone. The penalty has a slope too.",
)
def _(dW, db, W, b, lam):
    return dW, db


@ex.mistake(
    "factor 2 lost",
    "The penalty's part is half of what it should be. What is the slope of w²?",
)
def _(dW, db, W, b, lam):
    return dW + lam * W, db


@ex.mistake(
    "penalty added",
    "You add the penalty's value, one number, to every entry. Each weight needs its own slope.",
)
def _(dW, db, W, b, lam):
    return dW + lam * (W**2).sum(), db


@ex.mistake(
    "slopes summed",
    "You add the same number to every entry. Each weight's slope depends on that weight alone.",
)
def _(dW, db, W, b, lam):
    return dW + 2 * lam * W.sum(), db


@ex.mistake(
    "bias penalised",
    "`dW` is right. The bias is not in the penalty, so the penalty has no slope along it.",
)
def _(dW, db, W, b, lam):
    return dW + 2 * lam * W, db + 2 * lam * b


@ex.mistake(
    "sign flipped",
    "The penalty's part points downhill in yours. The gradient points uphill.",
)
def _(dW, db, W, b, lam):
    return dW - 2 * lam * W, db


@ex.mistake(
    "changed in place",
    "The values are right, but you change the caller's `dW`, as `+=` does. Make a new array.",
)
def _(dW, db, W, b, lam):
    dW += 2 * lam * W
    return dW, db


@ex.mistake(
    "weight left out", "You add 2 lam to every entry. The slope of w² depends on w."
)
def _(dW, db, W, b, lam):
    return dW + 2 * lam, db


@ex.mistake(
    "dW for W",
    "Your penalty's slope is built from `dW`. The penalty is on the weights, not on their slopes.",
)
def _(dW, db, W, b, lam):
    return dW + 2 * lam * dW, db


@ex.mistake(
    "data loss left out",
    "This is the penalty's gradient alone. The data loss's must be added to it.",
)
def _(dW, db, W, b, lam):
    return 2 * lam * W, np.zeros(len(b))


@ex.mistake(
    "db dropped",
    "`dW` is right. The penalty has no slope along the bias, but the data loss still has.",
)
def _(dW, db, W, b, lam):
    return dW + 2 * lam * W, np.zeros(len(b))


@ex.also_right
def _(dW, db, W, b, lam):
    result = dW.copy()
    for c, d in np.ndindex(W.shape):
        result[c, d] += lam * 2 * W[c, d]
    return result, db.copy()


@ex.also_right
def _(dW, db, W, b, lam):
    return [np.float32(lam * (W + W) + dW), list(db)]


# %% check="gaussian_log_density"
ex = Exercise(
    gaussian_log_density,
    library="hingelab.teaching.regularization.gaussian_log_density",
    shortcuts=["scipy.stats.norm.logpdf", "scipy.stats.norm.pdf"],
    hints=[
        "The log of a product is the sum of the logs, and log undoes exp.",
        "The log of 1 / √u is minus half the log of u.",
        "`variance` is σ² already.",
    ],
)
ex.example(z=[0.0], mean=0.0, variance=1.0)
ex.example(z=[1.0, 3.0], mean=1.0, variance=4.0)
ex.example(z=[-1.0, 0.0, 100.0], mean=0.0, variance=1.0)


@ex.cases
def _(rng):
    for n, variance in [(1, 0.25), (4, 9.0), (3, 0.5), (5, 2.0), (2, 0.0001)]:
        yield {
            "z": draw(rng, n),
            "mean": round(rng.uniform(-3, 3), 1),
            "variance": variance,
        }


@ex.mistake(
    "log taken last",
    "Far from the mean the density rounds to 0, and its log is lost. Simplify on paper first.",
)
def _(z, mean, variance):
    return np.log(
        np.exp(-((z - mean) ** 2) / (2 * variance)) / np.sqrt(2 * np.pi * variance)
    )


@ex.mistake("no log", "This is the density itself. The exercise asks for its log.")
def _(z, mean, variance):
    return np.exp(-((z - mean) ** 2) / (2 * variance)) / np.sqrt(2 * np.pi * variance)


@ex.mistake(
    "variance squared", "You treat `variance` as σ, and square it. It is σ² already."
)
def _(z, mean, variance):
    return -((z - mean) ** 2) / (2 * variance**2) - np.log(2 * np.pi * variance**2) / 2


@ex.mistake(
    "constant dropped",
    "This is the log of the exponential alone. The factor in front has a log too.",
)
def _(z, mean, variance):
    return -((z - mean) ** 2) / (2 * variance)


@ex.mistake(
    "square root lost",
    "The log of the factor in front is twice too large. What does a square root do to a log?",
)
def _(z, mean, variance):
    return -((z - mean) ** 2) / (2 * variance) - np.log(2 * np.pi * variance)


@ex.mistake(
    "multiplied by the variance",
    "You divide by 2 and then multiply by the variance. Are brackets missing?",
)
def _(z, mean, variance):
    return -((z - mean) ** 2) / 2 * variance - np.log(2 * np.pi * variance) / 2


@ex.mistake(
    "sign flipped", "This is minus the log density: it should be highest at the mean."
)
def _(z, mean, variance):
    return (z - mean) ** 2 / (2 * variance) + np.log(2 * np.pi * variance) / 2


@ex.mistake(
    "logs multiplied",
    "You multiply the logs of the two factors. The log of a product is a sum.",
)
def _(z, mean, variance):
    return ((z - mean) ** 2) / (2 * variance) * np.log(2 * np.pi * variance) / 2


@ex.mistake(
    "factor not logged",
    "You add the factor in front as it is. It needs its log taken too.",
)
def _(z, mean, variance):
    return -((z - mean) ** 2) / (2 * variance) + 1 / np.sqrt(2 * np.pi * variance)


@ex.mistake(
    "factor's sign",
    "The log of the factor in front has the wrong sign. The square root is below the line.",
)
def _(z, mean, variance):
    return -((z - mean) ** 2) / (2 * variance) + np.log(2 * np.pi * variance) / 2


@ex.also_right
def _(z, mean, variance):
    sigma = variance**0.5
    return [
        -0.5 * ((value - mean) / sigma) ** 2 - np.log(sigma * np.sqrt(2 * np.pi))
        for value in z
    ]


@ex.also_right
def _(x, mu, var):
    return np.float32(
        -0.5 * (np.log(2 * np.pi) + np.log(var) + np.square(x - mu) / var)
    )


# %% check="negative_log_posterior"
ex = Exercise(
    negative_log_posterior,
    library="hingelab.teaching.regularization.negative_log_posterior",
    hints=[
        "`X @ w` holds all N predictions.",
        "There are two sums of squares: the errors, which belong with the noise, and the weights, with the prior.",
    ],
)
ex.example(w=[2.0], X=[[1.0]], y=[5.0], noise_variance=1.0, prior_variance=1.0)
ex.example(
    w=[2.0], X=[[1.0], [3.0]], y=[0.0, 2.0], noise_variance=2.0, prior_variance=0.5
)


@ex.cases
def _(rng):
    for n, d, noise, prior in [
        (1, 3, 0.5, 2.0),
        (4, 2, 4.0, 0.1),
        (3, 3, 0.25, 9.0),
        (2, 5, 3.0, 1.5),
    ]:
        arrays = {"w": draw(rng, d), "X": draw(rng, n, d), "y": draw(rng, n)}
        yield arrays | {"noise_variance": noise, "prior_variance": prior}


@ex.mistake(
    "prior omitted", "This is the likelihood's part alone. Where is the prior's?"
)
def _(w, X, y, noise_variance, prior_variance):
    return ((X @ w - y) ** 2).sum() / (2 * noise_variance)


@ex.mistake(
    "halves lost",
    "Yours is twice too large. Each Gaussian's exponent has a 2 below the line.",
)
def _(w, X, y, noise_variance, prior_variance):
    return ((X @ w - y) ** 2).sum() / noise_variance + w @ w / prior_variance


@ex.mistake(
    "variances swapped",
    "Each sum is divided by the other's variance. Which one measures the noise?",
)
def _(w, X, y, noise_variance, prior_variance):
    return ((X @ w - y) ** 2).sum() / (2 * prior_variance) + w @ w / (
        2 * noise_variance
    )


@ex.mistake(
    "variances squared", "You square the variances. They are σ² and τ² already."
)
def _(w, X, y, noise_variance, prior_variance):
    return ((X @ w - y) ** 2).sum() / (2 * noise_variance**2) + w @ w / (
        2 * prior_variance**2
    )


@ex.mistake(
    "multiplied by the variances",
    "You divide by 2 and then multiply by each variance. Are brackets missing?",
)
def _(w, X, y, noise_variance, prior_variance):
    return ((X @ w - y) ** 2).sum() / 2 * noise_variance + w @ w / 2 * prior_variance


@ex.mistake(
    "mean for sum",
    "You average over the examples. Their densities multiply, so their logs add up.",
)
def _(w, X, y, noise_variance, prior_variance):
    return ((X @ w - y) ** 2).mean() / (2 * noise_variance) + w @ w / (
        2 * prior_variance
    )


@ex.mistake(
    "norms not squared",
    "You use the lengths of the two vectors. The formula has their squares.",
)
def _(w, X, y, noise_variance, prior_variance):
    return np.linalg.norm(X @ w - y) / (2 * noise_variance) + np.linalg.norm(w) / (
        2 * prior_variance
    )


@ex.mistake(
    "constants kept",
    "Yours keeps the Gaussians' constants. It has the right minimum, but we drop them here.",
)
def _(w, X, y, noise_variance, prior_variance):
    return (
        -gaussian_log_density(y - X @ w, 0, noise_variance).sum()
        - gaussian_log_density(w, 0, prior_variance).sum()
    )


@ex.mistake(
    "rescaled",
    "This is the form with lam. It has the right minimum, but is 2σ² times what was asked for.",
)
def _(w, X, y, noise_variance, prior_variance):
    return ((X @ w - y) ** 2).sum() + noise_variance / prior_variance * w @ w


@ex.mistake(
    "sums squared",
    "You add up the entries and then square. Square each one first, or they can cancel.",
)
def _(w, X, y, noise_variance, prior_variance):
    misfit = (X @ w - y).sum() ** 2 / (2 * noise_variance)
    return misfit + w.sum() ** 2 / (2 * prior_variance)


@ex.also_right
def _(w, X, y, noise_variance, prior_variance):
    result = sum(weight**2 for weight in w) / prior_variance
    for x, target in zip(X, y, strict=True):
        result += (target - np.dot(w, x)) ** 2 / noise_variance
    return result / 2


@ex.also_right
def _(w, X, y, s2, t2):
    return np.float32(
        0.5 * np.linalg.norm(y - X.dot(w)) ** 2 / s2 + 0.5 * np.inner(w, w) / t2
    )


# %% check="ridge_map"
ex = Exercise(
    ridge_map,
    library="hingelab.teaching.regularization.ridge_map",
    hints=[
        "Build the (D, D) matrix on the left of the boxed equation, and the (D,) vector on its right.",
        "`np.eye(D)` is the identity matrix. Adding a bare number to a matrix adds it to every entry.",
    ],
)
ex.example(X=[[1.0], [2.0]], y=[2.0, 4.0], lam=5.0)
ex.example(X=[[1.0, 0.0], [0.0, 2.0]], y=[4.0, 5.0], lam=1.0)
ex.example(X=[[1.0, 0.0], [1.0, 1.0], [1.0, 2.0]], y=[1.0, 3.0, 5.0], lam=0.0)


@ex.cases
def _(rng):
    for n, d, lam in [(1, 2, 0.5), (5, 2, 10.0), (3, 3, 2.0), (2, 3, 0.7), (6, 4, 3.0)]:
        yield {"X": draw(rng, n, d), "y": (3 * draw(rng, n)).round(1), "lam": lam}


@ex.mistake(
    "penalty omitted",
    "This is plain least squares: your result does not change with lam.",
)
def _(X, y, lam):
    return np.linalg.lstsq(X, y, rcond=None)[0]


@ex.mistake(
    "lam added everywhere",
    "You add lam to every entry of the matrix. It belongs on the diagonal only.",
)
def _(X, y, lam):
    return np.linalg.solve(X.T @ X + lam, X.T @ y)


@ex.mistake(
    "lam doubled",
    "Your penalty is twice too strong. Both slopes had a factor 2, and it cancelled.",
)
def _(X, y, lam):
    return np.linalg.solve(X.T @ X + 2 * lam * np.eye(X.shape[1]), X.T @ y)


@ex.mistake(
    "lam / 2",
    "Your penalty is half as strong as it should be. Both slopes had a factor 2, and it cancelled.",
)
def _(X, y, lam):
    return np.linalg.solve(X.T @ X + lam / 2 * np.eye(X.shape[1]), X.T @ y)


@ex.mistake(
    "mean for sum",
    "This minimises the mean squared error plus the penalty. Here the errors are summed.",
)
def _(X, y, lam):
    return np.linalg.solve(X.T @ X + len(X) * lam * np.eye(X.shape[1]), X.T @ y)


@ex.mistake(
    "lam divided by N",
    "You divide lam by N. That is for a mean loss, and here the errors are summed.",
)
def _(X, y, lam):
    return np.linalg.solve(X.T @ X + lam / len(X) * np.eye(X.shape[1]), X.T @ y)


@ex.mistake(
    "identity of size N",
    "Your identity matrix is N by N. It must match a matrix with a row for each feature.",
)
def _(X, y, lam):
    return np.linalg.solve(X.T @ X + lam * np.eye(len(X)), X.T @ y)


@ex.mistake(
    "divided by a matrix",
    "`/` divides entry by entry, which does not undo a matrix product. Solve the equations instead.",
)
def _(X, y, lam):
    return X.T @ y / (X.T @ X + lam * np.eye(X.shape[1]))


@ex.mistake(
    "multiplied by the matrix",
    "You multiply the right side by the matrix. It is w that the matrix multiplies, so solve for w.",
)
def _(X, y, lam):
    return (X.T @ X + lam * np.eye(X.shape[1])) @ X.T @ y


@ex.also_right
def _(X, y, lam):
    D = X.shape[1]
    return np.linalg.lstsq(
        np.vstack([X, np.sqrt(lam) * np.eye(D)]), np.append(y, np.zeros(D)), rcond=None
    )[0]


@ex.also_right
def _(X, y, lam):
    A = np.einsum("nd,ne->de", X, X)
    for d in range(len(A)):
        A[d, d] += lam
    return list(np.float32(np.linalg.inv(A) @ (y @ X)))
