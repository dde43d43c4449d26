"""Cases, hints and known mistakes for the exercises in 06_gradients.py."""

import numpy as np

from hingelab.authoring.spec import (
    Code,
    Exercise,
)

from lesson import (
    indicators,
    numeric_gradient,
    one_vs_all_loss,
    softmax_gradient,
    svm_gradient,
    weight_gradient,
)


def classifier_cases(rng):
    """N, D and C in every order, N = 1, and all three equal. No hinge term is near its kink."""
    for n, d, c in [(1, 2, 4), (2, 4, 3), (5, 3, 2), (3, 3, 3), (6, 2, 5), (4, 5, 6)]:
        while True:
            X, W, b = (rng.normal(size=shape).round(1) for shape in [(n, d), (c, d), c])
            y = rng.integers(c, size=n)
            scores = X @ W.T + b
            if np.abs(scores - scores[np.arange(n), y][:, None] + 1).min() > 0.005:
                break
        yield {"X": X, "y": y, "W": W, "b": b}


# %% check="one_vs_all_loss"
ex = Exercise(
    one_vs_all_loss,
    library="hingelab.losses.one_vs_all_loss",
    hints=[
        "First build the (N, C) array of labels t: +1 in each row's true column, and -1 everywhere else.",
        "The 1 inside the log is e to the power 0. So what are the two arguments of `np.logaddexp`?",
        "Add up each row, then average the rows.",
    ],
)
ex.example(scores=[[2.0, -1.0, 0.0]], y=[0])
ex.example(scores=[[1.0, 3.0], [0.5, 0.0]], y=[0, 0])
ex.example(scores=[[1000.0, -1000.0, 0.0], [-1000.0, 1.0, 1000.0]], y=[1, 2])


@ex.cases
def _(rng):
    for n, c, spread in [(1, 4, 2), (5, 3, 2), (4, 4, 1), (3, 6, 3), (2, 5, 900)]:
        yield {
            "scores": rng.normal(0, spread, (n, c)).round(1),
            "y": rng.integers(c, size=n),
        }


@ex.mistake(
    "overflow",
    "This is right for small scores, but e to the power 1000 overflows before the log can undo it.",
)
def _(scores, y):
    return (
        np.log(1 + np.exp((1 - 2 * np.eye(scores.shape[1])[y]) * scores))
        .sum(axis=1)
        .mean()
    )


@ex.mistake(
    "sign flipped",
    "Your loss grows as the answers get more right. Look at the sign in the exponent.",
)
def _(scores, y):
    return (
        np.logaddexp(0, (2 * np.eye(scores.shape[1])[y] - 1) * scores)
        .sum(axis=1)
        .mean()
    )


@ex.mistake(
    "labels 0 and 1",
    "The wrong classes have label 0 in yours, so their scores are ignored. They need -1.",
)
def _(scores, y):
    return np.logaddexp(0, -np.eye(scores.shape[1])[y] * scores).sum(axis=1).mean()


@ex.mistake(
    "true class only",
    "Only the true class's classifier is charged in yours. The others must each say no.",
)
def _(scores, y):
    return np.logaddexp(0, -scores[np.arange(len(y)), y]).mean()


@ex.mistake(
    "sum for mean",
    "You add up the examples' losses. The loss of a data set is their mean.",
)
def _(scores, y):
    return np.logaddexp(0, (1 - 2 * np.eye(scores.shape[1])[y]) * scores).sum()


@ex.mistake(
    "mean over classes too",
    "You average over the classes as well. Within one example, the terms add up.",
)
def _(scores, y):
    return np.logaddexp(0, (1 - 2 * np.eye(scores.shape[1])[y]) * scores).mean()


@ex.mistake(
    "whole columns marked",
    "A class is marked as true in every row of yours. Each row has its own true class.",
)
def _(scores, y):
    return (
        np.logaddexp(
            0, np.where(np.isin(np.arange(scores.shape[1]), y), -scores, scores)
        )
        .sum(axis=1)
        .mean()
    )


@ex.mistake(
    "e to the power 1",
    "Your terms are log(e + …), not log(1 + …). `np.logaddexp` exponentiates both of its arguments.",
)
def _(scores, y):
    return (
        np.logaddexp(1, (1 - 2 * np.eye(scores.shape[1])[y]) * scores)
        .sum(axis=1)
        .mean()
    )


@ex.mistake(
    "log taken twice", "You take the log twice. `np.logaddexp` has taken it already."
)
def _(scores, y):
    return (
        np.log(np.logaddexp(0, (1 - 2 * np.eye(scores.shape[1])[y]) * scores))
        .sum(axis=1)
        .mean()
    )


@ex.mistake(
    "class numbers for labels",
    "You multiply the scores by the class numbers in y. Each label t is +1 or -1.",
)
def _(scores, y):
    return np.logaddexp(0, -y[:, None] * scores).sum(axis=1).mean()


@ex.also_right
def _(scores, y):
    total = 0.0
    for row, label in zip(scores, y, strict=True):
        for c, score in enumerate(row):
            z = -score if c == label else score
            total += max(z, 0) + np.log1p(np.exp(-abs(z)))
    return total / len(y)


@ex.also_right
def _(s, labels):
    return np.float32(
        (np.logaddexp(s, 0).sum() - s[np.arange(len(s)), labels].sum()) / len(s)
    )


# %% check="numeric_gradient"
ex = Exercise(
    numeric_gradient,
    library="hingelab.teaching.gradients.numeric_gradient",
    shortcuts=["scipy.optimize.approx_fprime", "scipy.differentiate.jacobian"],
    hints=[
        "For each position you call `f` twice, each time on a whole array that differs from `W` in that one entry.",
        "Make a fresh array for each call, so that there is nothing to put back afterwards.",
        "A copy of an integer array holds integers too, and cuts 2.1 down to 2. `np.zeros(W.shape)` holds floats.",
    ],
)
ex.example(f=Code("lambda w: w[0] ** 3"), W=[2.0], h=0.1)
ex.example(f=Code("lambda w: w[0] * w[1]"), W=[3.0, 5.0], h=0.25)
ex.example(f=Code("lambda w: (w ** 2).sum() / 8"), W=[1, 2, -3], h=0.1)
ex.equivalent("slopes = np.ones(W.shape)", "Every entry is overwritten.")


@ex.cases
def _(rng):
    for source, shape, h in [
        ("lambda w: (w ** 3).sum()", (3,), 0.2),
        ("lambda W: np.sin(W[0] @ W[1])", (2, 3), 0.1),
        ("lambda W: np.log(np.exp(W).sum())", (3, 2), 0.5),
        ("lambda W: W[0, 1] ** 3 * W.sum()", (2, 2), 0.25),
    ]:
        yield {"f": Code(source), "W": rng.uniform(-1.5, 1.5, shape).round(1), "h": h}
    yield {
        "f": Code("lambda W: np.sqrt((W ** 2).sum())"),
        "W": rng.integers(1, 5, (1, 4)),
        "h": 0.3,
    }


@ex.mistake(
    "one-sided difference",
    "You nudge one way only. The centred difference compares a nudge up with one down.",
)
def _(f, W, h):
    return np.reshape(
        [(f(W + h * e.reshape(W.shape)) - f(W)) / h for e in np.eye(W.size)], W.shape
    )


@ex.mistake(
    "divided by h",
    "Your slopes are twice too large. How far apart are the two points that you compare?",
)
def _(f, W, h):
    return np.reshape(
        [(f(W + e) - f(W - e)) / h for e in h * np.eye(W.size).reshape(-1, *W.shape)],
        W.shape,
    )


@ex.mistake(
    "multiplied by h",
    "You divide by 2 and then multiply by h. The whole run needs brackets round it.",
)
def _(f, W, h):
    return np.reshape(
        [
            (f(W + e) - f(W - e)) / 2 * h
            for e in h * np.eye(W.size).reshape(-1, *W.shape)
        ],
        W.shape,
    )


@ex.mistake(
    "entry not restored",
    "Each entry stays nudged while you measure the later ones. Put it back first.",
)
def _(f, W, h):
    W, slopes = W.astype(float), np.zeros(W.shape)
    for index in np.ndindex(W.shape):
        W[index] += h
        above = f(W)
        W[index] -= 2 * h
        slopes[index] = (above - f(W)) / (2 * h)
    return slopes


@ex.mistake(
    "integer nudge",
    "This fails when W holds integers: storing 2.1 in an integer array, or its copy, gives 2.",
)
def _(f, W, h):
    slopes = np.zeros(W.shape)
    for index in np.ndindex(W.shape):
        up, down = W.copy(), W.copy()
        up[index] += h
        down[index] -= h
        slopes[index] = (f(up) - f(down)) / (2 * h)
    return slopes


@ex.mistake(
    "integer result",
    "When W holds integers, so does your result, and the slopes lose their fractions.",
)
def _(f, W, h):
    slopes = [
        (f(W + e) - f(W - e)) / (2 * h)
        for e in h * np.eye(W.size).reshape(-1, *W.shape)
    ]
    return np.reshape(slopes, W.shape).astype(W.dtype)


@ex.mistake(
    "integers throughout",
    "This fails when W holds integers: arrays made like it cannot hold fractions.",
)
def _(f, W, h):
    slopes = np.zeros_like(W)
    for index in np.ndindex(W.shape):
        up, down = W.copy(), W.copy()
        up[index] += h
        down[index] -= h
        slopes[index] = (f(up) - f(down)) / (2 * h)
    return slopes


@ex.mistake(
    "all entries at once",
    "You nudge every entry together. Each slope needs its own entry nudged alone.",
)
def _(f, W, h):
    return np.full(W.shape, (f(W + h) - f(W - h)) / (2 * h))


@ex.mistake(
    "nudged back to the start",
    "Your two points are w + h and w itself. After a nudge up, going down by h only gets you back.",
)
def _(f, W, h):
    nudges = h * np.eye(W.size).reshape(-1, *W.shape)
    return np.reshape([(f(W + e) - f(W)) / (2 * h) for e in nudges], W.shape)


@ex.mistake(
    "nudges pile up",
    "Your nudge still holds the earlier entries' h. Each slope needs its own entry nudged alone.",
)
def _(f, W, h):
    nudges = h * np.tri(W.size).reshape(-1, *W.shape)
    return np.reshape([(f(W + e) - f(W - e)) / (2 * h) for e in nudges], W.shape)


@ex.mistake(
    "all zeros",
    "Either your slopes are never stored, or your two nudged arrays are one and the same: `=` makes no copy.",
)
def _(f, W, h):
    return np.zeros(W.shape)


@ex.also_right
def _(f, W, h):
    W = np.array(W, dtype=float)
    flat, slopes = W.ravel(), []
    for i, value in enumerate(flat.tolist()):
        flat[i] = value + h
        above = f(W)
        flat[i] = value - h
        slopes.append((above - f(W)) / (2 * h))
        flat[i] = value
    return np.reshape(slopes, W.shape)


@ex.also_right
def _(function, at, step):
    nudges = step * np.eye(at.size).reshape(-1, *at.shape)
    return (
        np.float32([function(at + e) - function(at - e) for e in nudges]).reshape(
            at.shape
        )
        / step
        / 2
    )


# %% check="weight_gradient"
ex = Exercise(
    weight_gradient,
    returns=["dW", "db"],
    library="hingelab.teaching.gradients.weight_gradient",
    hints=[
        "You have (N, D) and (N, C), and want (C, D). The index that is summed away is the one of size N.",
        "A matrix product sums over the columns of its left side and the rows of its right. Which needs transposing?",
        "Both results are means over the examples.",
    ],
)
ex.example(X=[[2.0, 1.0]], G=[[-0.5, 0.2, 0.3]])
ex.example(X=[[1.0], [3.0]], G=[[1.0, 0.0, -2.0], [1.0, 4.0, 0.0]])


@ex.cases
def _(rng):
    for n, d, c in [(1, 3, 2), (2, 4, 3), (5, 3, 2), (3, 3, 3), (4, 2, 5)]:
        yield {
            "X": rng.normal(size=(n, d)).round(1),
            "G": rng.normal(size=(n, c)).round(1),
        }


@ex.mistake(
    "sum for mean",
    "You add over the examples. The loss is their mean, so its gradient is a mean too.",
)
def _(X, G):
    return G.T @ X, G.sum(axis=0)


@ex.mistake(
    "db summed", "`dW` is right. `db` adds over the examples, where it should average."
)
def _(X, G):
    return G.T @ X / len(X), G.sum(axis=0)


@ex.mistake(
    "dW summed", "`db` is right. `dW` adds over the examples, where it should average."
)
def _(X, G):
    return G.T @ X, G.mean(axis=0)


@ex.mistake(
    "the other convention",
    "Your `dW` has a column for each class. Like our W, it needs a row for each.",
)
def _(X, G):
    return X.T @ G / len(X), G.mean(axis=0)


@ex.mistake(
    "db along the wrong axis",
    "Your `db` has one entry for each example. There is one bias for each class.",
)
def _(X, G):
    return G.T @ X / len(X), G.mean(axis=1)


@ex.mistake(
    "divided by C",
    "You divide by the number of classes. The mean is over the examples.",
)
def _(X, G):
    return G.T @ X / G.shape[1], G.mean(axis=0)


@ex.also_right
def _(X, G):
    dW, db = np.zeros((G.shape[1], X.shape[1])), np.zeros(G.shape[1])
    for x, slopes in zip(X, G, strict=True):
        dW += np.outer(slopes, x)
        db += slopes
    return dW / len(X), db / len(X)


@ex.also_right
def _(X, G):
    both = np.einsum("nc,nd->cd", G, np.column_stack([X, np.ones(len(X))])).astype(
        np.float32
    ) / len(G)
    return [both[:, :-1], both[:, -1].tolist()]


# %% check="indicators"
ex = Exercise(
    indicators,
    library="hingelab.teaching.gradients.indicators",
    shortcuts=["sklearn.preprocessing.label_binarize"],
    hints=[
        "One way: start from zeros, and set one entry in each row.",
        "Another: compare a column of labels, (N, 1), with a row of all the class numbers, (C,).",
    ],
)
ex.example(y=[2, 0], C=3)
ex.example(y=[1], C=4)
ex.equivalent("return y[:, None] == np.arange(C)", "True and False are 1 and 0.")


@ex.cases
def _(rng):
    for n, c in [(5, 2), (3, 3), (4, 7), (6, 4)]:
        yield {"y": rng.integers(c, size=n), "C": c}


@ex.mistake(
    "transposed", "Yours has a row for each class. It needs a row for each example."
)
def _(y, C):
    return np.eye(C)[y].T


@ex.mistake(
    "whole columns set",
    "You set a class's column in every row. Each row has just one 1.",
)
def _(y, C):
    return np.tile(np.isin(np.arange(C), y), (len(y), 1))


@ex.mistake(
    "C taken from y",
    "You count the classes from the labels, but the last class may have no example here.",
)
def _(y, C):
    return np.eye(y.max() + 1)[y]


@ex.mistake(
    "labels ±1",
    "These are one-vs-all's labels. An indicator is 0 where its statement is false.",
)
def _(y, C):
    return 2 * np.eye(C)[y] - 1


@ex.also_right
def _(y, C):
    return [[int(c == label) for c in range(C)] for label in y]


@ex.also_right
def _(labels, classes):
    return np.eye(classes, dtype=np.float32)[labels]


# %% check="softmax_gradient"
ex = Exercise(
    softmax_gradient,
    returns=["dW", "db"],
    library="hingelab.linear.softmax_gradient",
    hints=[
        "The scores, the probabilities, the indicators and G all have shape (N, C).",
        "Take each row's maximum, and each row's sum, with `keepdims=True`, so that they broadcast along the row.",
        "`weight_gradient` already averages over the examples.",
    ],
)
ex.example(X=[[2.0]], y=[0], W=[[0.0], [0.0]], b=[0.0, 0.0])
ex.example(X=[[1.0], [-2.0]], y=[0, 2], W=[[1.0], [0.0], [0.5]], b=[0.0, 1.0, 0.0])
ex.example(
    X=[[1.0], [-1.0]], y=[1, 0], W=[[1000.0], [999.0], [1001.0]], b=[0.0, 0.0, 0.0]
)
ex.example(X=[[1.0], [2.0]], y=[1, 0], W=[[500.0], [0.0], [-500.0]], b=[0.0, 0.0, 0.0])
ex.cases(classifier_cases)
ex.vectorised(tile={"X": (20, 1), "y": (20,)})


@ex.mistake(
    "indicator not subtracted",
    "Your G is just the probabilities. What sets the true class apart?",
)
def _(X, y, W, b):
    scores = X @ W.T + b
    return weight_gradient(
        X, np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True))
    )


@ex.mistake(
    "sign flipped",
    "This points downhill. The gradient is the slope itself, which points uphill.",
)
def _(X, y, W, b):
    scores = X @ W.T + b
    return weight_gradient(
        X,
        np.eye(len(W))[y]
        - np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)),
    )


@ex.mistake(
    "gradient summed",
    "This is the gradient of the summed loss, N times too large. Our loss is the mean.",
)
def _(X, y, W, b):
    scores = X @ W.T + b
    G = (
        np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True))
        - np.eye(len(W))[y]
    )
    return weight_gradient(X, G * len(X))


@ex.mistake(
    "averaged twice", "You divide by N twice. `weight_gradient` takes the mean already."
)
def _(X, y, W, b):
    scores = X @ W.T + b
    G = (
        np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True))
        - np.eye(len(W))[y]
    )
    return weight_gradient(X, G / len(X))


@ex.mistake(
    "the other convention",
    "Your `dW` has a column for each class. Like our W, it needs a row for each.",
)
def _(X, y, W, b):
    scores = X @ W.T + b
    dW, db = weight_gradient(
        X,
        np.exp(scores - np.logaddexp.reduce(scores, axis=1)[:, None])
        - np.eye(len(W))[y],
    )
    return dW.T, db


@ex.mistake(
    "bias omitted",
    "Your scores leave out b, so the probabilities are those of another classifier.",
)
def _(X, y, W, b):
    scores = X @ W.T
    return weight_gradient(
        X,
        np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True))
        - np.eye(len(W))[y],
    )


@ex.mistake(
    "no shift",
    "This is right for small scores, but large ones overflow. Shift each row first.",
)
def _(X, y, W, b):
    powers = np.exp(X @ W.T + b)
    G = powers / powers.sum(axis=1, keepdims=True) - np.eye(len(W))[y]
    return G.T @ X / len(X), G.mean(axis=0)


@ex.mistake(
    "global shift",
    "You shift by the largest score of all, so a row far below it becomes 0 / 0.",
)
def _(X, y, W, b):
    scores = X @ W.T + b
    powers = np.exp(scores - scores.max())
    G = powers / powers.sum(axis=1, keepdims=True) - np.eye(len(W))[y]
    return G.T @ X / len(X), G.mean(axis=0)


@ex.mistake(
    "normalised down the columns",
    "Your probabilities add up to 1 over the examples. Each row should.",
)
def _(X, y, W, b):
    scores = X @ W.T + b
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    G = powers / powers.sum(axis=0) - np.eye(len(W))[y]
    return G.T @ X / len(X), G.mean(axis=0)


@ex.mistake(
    "scores for probabilities",
    "You subtract the indicators from the scores. G starts from the probabilities.",
)
def _(X, y, W, b):
    return weight_gradient(X, X @ W.T + b - np.eye(len(W))[y])


@ex.mistake(
    "1 subtracted everywhere",
    "You subtract 1 from every probability. Only the true class's loses 1.",
)
def _(X, y, W, b):
    scores = X @ W.T + b
    p = np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True))
    return weight_gradient(X, p - 1)


@ex.mistake(
    "whole columns lowered",
    "You subtract 1 from whole columns. Each row has its own true class.",
)
def _(X, y, W, b):
    scores = X @ W.T + b
    p = np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True))
    p[:, y] -= 1
    return weight_gradient(X, p)


@ex.mistake(
    "normalised over the whole matrix",
    "Your probabilities add up to 1 over the whole array. Each row should.",
)
def _(X, y, W, b):
    scores = X @ W.T + b
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return weight_gradient(X, powers / powers.sum() - np.eye(len(W))[y])


@ex.also_right
def _(X, y, W, b):
    dW, db = np.zeros_like(W), np.zeros_like(b)
    for x, label in zip(X, y, strict=True):
        s = W @ x + b
        p = np.exp(s - max(s)) / np.exp(s - max(s)).sum()
        for c in range(len(W)):
            dW[c] += (p[c] - (c == label)) * x
            db[c] += p[c] - (c == label)
    return dW / len(X), db / len(X)


@ex.also_right
def _(X, y, W, b):
    scores = np.einsum("nd,cd->cn", X, W) + b[:, None]
    G = np.exp(scores - np.logaddexp.reduce(scores)).astype(np.float32)
    G[y, np.arange(len(y))] -= 1
    return [G @ X / len(y), G.mean(axis=1)]


# %% check="svm_gradient"
ex = Exercise(
    svm_gradient,
    returns=["dW", "db"],
    library="hingelab.linear.svm_gradient",
    hints=[
        "Start with an (N, C) array that is 1 for each violator and 0 elsewhere. What is m in the true class's column?",
        "An array of booleans cannot hold -2. Turn it into numbers before you fill in the true class.",
        "Each row of G adds up to 0. That tells you the true class's entry.",
    ],
)
ex.example(X=[[2.0]], y=[0], W=[[1.5], [2.0], [1.25], [0.0]], b=[0.0, 0.0, 0.0, 0.0])
ex.example(X=[[1.0], [3.0]], y=[0, 1], W=[[0.0], [0.5]], b=[0.25, 0.0])
ex.example(
    X=[[1.0, 2.0]], y=[0], W=[[1.0, 0.0], [0.0, 0.0], [0.0, 1.0]], b=[0.0, 0.0, 0.0]
)
ex.cases(classifier_cases)
ex.vectorised(tile={"X": (20, 1), "y": (20,)})


@ex.mistake(
    "true class updated once",
    "The true class gets -1 however many violators there are. It gets -1 for each.",
)
def _(X, y, W, b):
    scores, true = X @ W.T + b, np.eye(len(W))[y]
    G = (scores - scores[true == 1][:, None] + 1 > 0) * (1 - true)
    return weight_gradient(X, G - true * G.any(axis=1, keepdims=True))


@ex.mistake(
    "true class always -1",
    "The true class always gets -1 in yours. It depends on the number of violators.",
)
def _(X, y, W, b):
    scores, true = X @ W.T + b, np.eye(len(W))[y]
    return weight_gradient(
        X, (scores - scores[true == 1][:, None] + 1 > 0) * (1 - true) - true
    )


@ex.mistake(
    "true class left out",
    "The rivals' slopes are right, but the true class has none. Its score is in every term.",
)
def _(X, y, W, b):
    scores, true = X @ W.T + b, np.eye(len(W))[y]
    return weight_gradient(
        X, (scores - scores[true == 1][:, None] + 1 > 0) * (1 - true)
    )


@ex.mistake(
    "true class a violator",
    "You count one violator too many. What is m for the true class against itself?",
)
def _(X, y, W, b):
    scores, true = X @ W.T + b, np.eye(len(W))[y]
    G = scores - scores[true == 1][:, None] + 1 > 0
    return weight_gradient(X, G * (1 - true) - true * G.sum(axis=1, keepdims=True))


@ex.mistake(
    "G holds booleans",
    "The true class gets +1 in yours. A negative count stored among booleans becomes True.",
)
def _(X, y, W, b):
    scores, true = X @ W.T + b, np.eye(len(W))[y]
    G = (scores - scores[true == 1][:, None] + 1 > 0) * (1 - true)
    return weight_gradient(X, G + true * G.any(axis=1, keepdims=True))


@ex.mistake(
    "terms for slopes",
    "You use the hinge terms themselves. A hinge's slope is 1, however large the term.",
)
def _(X, y, W, b):
    scores, true = X @ W.T + b, np.eye(len(W))[y]
    G = np.maximum(0, scores - scores[true == 1][:, None] + 1) * (1 - true)
    return weight_gradient(X, G - true * G.sum(axis=1, keepdims=True))


@ex.mistake(
    "margin omitted",
    "Only rivals that are ahead count in yours. One that trails by less than 1 violates too.",
)
def _(X, y, W, b):
    scores, true = X @ W.T + b, np.eye(len(W))[y]
    G = scores > scores[true == 1][:, None]
    return weight_gradient(X, G - true * G.sum(axis=1, keepdims=True))


@ex.mistake(
    "kink counted",
    "A rival with m exactly 0 counts in yours. That is a subgradient too, but we chose slope 0.",
)
def _(X, y, W, b):
    scores, true = X @ W.T + b, np.eye(len(W))[y]
    G = scores - scores[true == 1][:, None] + 1 >= 0
    return weight_gradient(X, G - true * G.sum(axis=1, keepdims=True))


@ex.mistake(
    "gradient summed",
    "This is the gradient of the summed loss, N times too large. Our loss is the mean.",
)
def _(X, y, W, b):
    scores, true = X @ W.T + b, np.eye(len(W))[y]
    G = scores - scores[true == 1][:, None] + 1 > 0
    return weight_gradient(X, len(X) * (G - true * G.sum(axis=1, keepdims=True)))


@ex.mistake(
    "averaged twice", "You divide by N twice. `weight_gradient` takes the mean already."
)
def _(X, y, W, b):
    scores, true = X @ W.T + b, np.eye(len(W))[y]
    G = scores - scores[true == 1][:, None] + 1 > 0
    return weight_gradient(X, (G - true * G.sum(axis=1, keepdims=True)) / len(X))


@ex.mistake(
    "sign flipped",
    "This points downhill. The gradient is the slope itself, which points uphill.",
)
def _(X, y, W, b):
    scores, true = X @ W.T + b, np.eye(len(W))[y]
    G = scores - scores[true == 1][:, None] + 1 > 0
    return weight_gradient(X, true * G.sum(axis=1, keepdims=True) - G)


@ex.mistake(
    "bias omitted",
    "Your scores leave out b, so you find the violators of another classifier.",
)
def _(X, y, W, b):
    scores, true = X @ W.T, np.eye(len(W))[y]
    G = scores - scores[true == 1][:, None] + 1 > 0
    return weight_gradient(X, G - true * G.sum(axis=1, keepdims=True))


@ex.mistake(
    "true class's sign",
    "The true class gets +1 for each violator in yours. Does raising its score raise the loss?",
)
def _(X, y, W, b):
    scores, true = X @ W.T + b, np.eye(len(W))[y]
    G = (scores - scores[true == 1][:, None] + 1 > 0) * (1 - true)
    return weight_gradient(X, G + true * G.sum(axis=1, keepdims=True))


@ex.mistake(
    "violators of all examples",
    "Each true class is charged for the violators of every example. Count along each row.",
)
def _(X, y, W, b):
    scores, true = X @ W.T + b, np.eye(len(W))[y]
    G = (scores - scores[true == 1][:, None] + 1 > 0) * (1 - true)
    return weight_gradient(X, G - true * G.sum())


@ex.mistake(
    "m back to front",
    "Your m is the true score minus the rival's, plus 1. It should grow with the rival's score.",
)
def _(X, y, W, b):
    scores, true = X @ W.T + b, np.eye(len(W))[y]
    G = (scores[true == 1][:, None] - scores + 1 > 0) * (1 - true)
    return weight_gradient(X, G - true * G.sum(axis=1, keepdims=True))


@ex.also_right
def _(X, y, W, b):
    dW, db = np.zeros_like(W), np.zeros_like(b)
    for x, label in zip(X, y, strict=True):
        s = W @ x + b
        for j in range(len(W)):
            if j != label and s[label] - s[j] < 1:
                dW[j] += x
                dW[label] -= x
                db[j] += 1
                db[label] -= 1
    return dW / len(X), db / len(X)


@ex.also_right
def _(X, y, W, b):
    scores, true = (X @ W.T + b).astype(np.float32), indicators(y, len(W))
    violators = scores + 1 > (scores * true).sum(axis=1, keepdims=True)
    return list(
        weight_gradient(X, violators - true * violators.sum(axis=1, keepdims=True))
    )
