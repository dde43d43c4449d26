"""Cases, hints and known mistakes for the exercises in 03_linear_classifier.py."""

import numpy as np

import hingelab
from hingelab.authoring.spec import Exercise

from lesson import (
    bias_trick,
    linear_predict,
    linear_scores,
    ring_weights,
    rows_to_images,
    signed_distance,
)


def classifier_cases(rng):
    """Sizes that all differ, and each pair of sizes equal, where a wrong axis raises no error."""
    for n, d, c in [
        (1, 2, 3),
        (4, 2, 3),
        (3, 4, 3),
        (5, 3, 3),
        (2, 2, 4),
        (3, 3, 3),
        (6, 5, 4),
    ]:
        yield {
            "X": rng.integers(-9, 10, (n, d)),
            "W": rng.normal(0, 1, (c, d)).round(1),
            "b": rng.normal(0, 4, c).round(2),
        }
    pixels = rng.integers(0, 256, (2, 4)).astype(np.uint8)
    yield {
        "X": pixels,
        "W": rng.normal(0, 0.02, (3, 4)).round(3),
        "b": rng.normal(0, 4, 3).round(2),
    }


# %% check="linear_scores"
ex = Exercise(
    linear_scores,
    library="hingelab.linear.scores",
    hints=[
        "Entry (i, j) is the dot product of row i of X with row j of W, plus entry j of b.",
        "A matrix product pairs rows on the left with columns on the right. To get (N, C) from (N, D), what shape must "
        "the right-hand matrix have?",
        "Adding an array of shape (C,) to one of shape (N, C) adds it to every row.",
    ],
)
ex.example(X=[[1, 2]], W=[[1.0, 0.0], [2.0, -0.5], [0.0, 3.0]], b=[0.5, 0.0, -1.0])
ex.cases(classifier_cases)
ex.vectorised(tile={"X": (30, 1)})


@ex.mistake(
    "bias omitted",
    "These are the dot products alone. Each class also has a head start.",
)
def _(X, W, b):
    return X @ W.T


@ex.mistake("bias subtracted", "You take the bias away. It is added to the score.")
def _(X, W, b):
    return X @ W.T - b


@ex.mistake(
    "W not transposed",
    "You pair each image with the columns of W. A class's weights are a row.",
)
def _(X, W, b):
    return X @ W + b


@ex.mistake(
    "W reshaped",
    "Reshaping W keeps its numbers in reading order, which mixes the classes. Transposing does not.",
)
def _(X, W, b):
    return X @ W.reshape(-1, len(W)) + b


@ex.mistake(
    "one column for each image",
    "Your result has a row for each class. It needs a row for each image.",
)
def _(X, W, b):
    return W @ X.T + b[:, None]


@ex.mistake(
    "bias along the wrong axis",
    "Each image gets one bias in yours. Each class should, in every row.",
)
def _(X, W, b):
    return X @ W.T + b[:, None]


@ex.mistake(
    "bias added for each pixel",
    "The bias is added once for every pixel. It belongs outside that sum.",
)
def _(X, W, b):
    return X @ W.T + X.shape[1] * b


@ex.mistake(
    "classes down, biases across",
    "Your product has a row for each class, so the biases line up with the images. It needs a row for each image.",
)
def _(X, W, b):
    return W @ X.T + b


@ex.also_right
def _(X, W, b):
    return [
        [
            sum(float(p) * v for p, v in zip(x, w, strict=True)) + b[j]
            for j, w in enumerate(W)
        ]
        for x in X
    ]


@ex.also_right
def _(images, weights, biases):
    return (
        np.einsum("nd,cd->nc", images.astype(np.float32), weights.astype(np.float32))
        + biases
    )


# %% check="linear_predict"
ex = Exercise(
    linear_predict,
    library="hingelab.linear.classify",
    hints=[
        "You want the position of the highest score, not the score itself.",
        "`argmax` takes an axis. Which axis of the (N, C) scores should disappear?",
    ],
)
ex.example(X=[[1, 2]], W=[[1.0, 0.0], [2.0, -0.5], [0.0, 3.0]], b=[0.5, 0.0, -1.0])
ex.example(X=[[1], [3]], W=[[0.0], [1.0], [-9.0]], b=[2.0, 0.0, 0.0])
ex.example(X=[[2]], W=[[0.0], [1.0], [2.0]], b=[0.0, 1.0, -1.0])


@ex.cases
def _(rng):
    for case in classifier_cases(rng):
        ranked = np.sort(case["X"] @ case["W"].T + case["b"])
        if (
            ranked[:, -1] - ranked[:, -2]
        ).min() > 0.005:  # rounding could break a near tie either way
            yield case


@ex.mistake(
    "argmax over examples",
    "You find the best image for each class. We need the best class for each image.",
)
def _(X, W, b):
    return linear_scores(X, W, b).argmax(axis=0)


@ex.mistake(
    "no axis",
    "This is one position in the whole table of scores. Each row needs its own.",
)
def _(X, W, b):
    return linear_scores(X, W, b).argmax()


@ex.mistake(
    "score for class", "These are the winning scores. Which class does each belong to?"
)
def _(X, W, b):
    return linear_scores(X, W, b).max(axis=1)


@ex.mistake(
    "lowest score",
    "You pick the lowest score. Unlike a distance, a higher score is a better match.",
)
def _(X, W, b):
    return linear_scores(X, W, b).argmin(axis=1)


@ex.mistake(
    "bias omitted", "Your winner is chosen without the biases, which can change it."
)
def _(X, W, b):
    return (X @ W.T).argmax(axis=1)


@ex.mistake(
    "ties to the larger class", "When scores tie, yours picks the larger class number."
)
def _(X, W, b):
    return len(W) - 1 - linear_scores(X, W, b)[:, ::-1].argmax(axis=1)


@ex.also_right
def _(X, W, b):
    return [max(range(len(W)), key=lambda j: W[j] @ x + b[j]) for x in X]


@ex.also_right
def _(X, W, b):
    return np.argmax(W @ X.T + b[:, None], axis=0).astype(float)


# %% check="bias_trick"
ex = Exercise(
    bias_trick,
    returns=["X1", "W1"],
    library="hingelab.teaching.views.bias_trick",
    hints=[
        "Every image gains one pixel, and every class gains one weight.",
        "A new column needs one entry for each row. How many rows has X, and how many has W?",
    ],
)
ex.example(X=[[5, 7]], W=[[1.0, 0.0], [2.0, -0.5], [0.0, 3.0]], b=[0.5, 4.0, -1.0])
ex.cases(classifier_cases)


@ex.mistake("zeros appended", "Your extra pixel is 0, so the bias is multiplied away.")
def _(X, W, b):
    return np.c_[X, np.zeros(len(X))], np.c_[W, b]


@ex.mistake(
    "column first",
    "Your new columns come first. That gives the right scores too, but here they go last.",
)
def _(X, W, b):
    return np.c_[np.ones(len(X)), X], np.c_[b, W]


@ex.mistake("ones in W", "W gains a column of ones in yours, so the biases are lost.")
def _(X, W, b):
    return np.c_[X, np.ones(len(X))], np.c_[W, np.ones(len(W))]


@ex.mistake(
    "row of ones",
    "You add a row to X, which is a new image. Each image needs a new pixel.",
)
def _(X, W, b):
    return np.vstack([X, np.ones(X.shape[1])]), np.c_[W, b]


@ex.mistake(
    "flattened",
    "Your results are flat. Without an axis, `np.append` flattens its arguments.",
)
def _(X, W, b):
    return np.append(X, np.ones(len(X))), np.append(W, b)


@ex.mistake("pair swapped", "You return the weights first. The order is `X1, W1`.")
def _(X, W, b):
    return np.c_[W, b], np.c_[X, np.ones(len(X))]


@ex.mistake(
    "flattened, with one 1",
    "Without an axis, `np.append` flattens its arguments. Each row needs a new entry of its own.",
)
def _(X, W, b):
    return np.append(X, 1), np.append(W, b)


@ex.mistake(
    "last but one",
    "Your new columns are last but one. Inserting at −1 goes before the last column.",
)
def _(X, W, b):
    return np.insert(X, -1, 1, axis=1), np.insert(W, -1, b, axis=1)


@ex.also_right
def _(X, W, b):
    return [[*x, 1] for x in X], [[*w, bias] for w, bias in zip(W, b, strict=True)]


@ex.also_right
def _(X, W, b):
    return np.pad(X, [(0, 0), (0, 1)], constant_values=1), np.hstack([W, b[:, None]])


# %% check="rows_to_images"
ex = Exercise(
    rows_to_images,
    library="hingelab.teaching.views.rows_to_images",
    hints=[
        "Scale while W is still a matrix. You need one divisor for each row, as a column of shape (C, 1).",
        "`keepdims=True` keeps the axis that `max` removes, with length 1.",
        "The new shape is C followed by the entries of `shape`. In a call, `*shape` spreads a tuple out.",
    ],
)
ex.example(W=[[1.0, -4.0, 2.0, 0.0]], shape=(2, 2))
ex.example(W=[[1.0, 2.0], [-10.0, 5.0]], shape=(1, 2))
ex.example(W=[[1.0, 2.0, 3.0, 4.0, 5.0, 10.0]], shape=(1, 2, 3))


@ex.cases
def _(rng):
    for c, shape in [
        (1, (2, 3)),
        (3, (4, 2)),
        (4, (2, 2)),
        (2, (2, 2, 3)),
        (5, (2, 4, 3)),
    ]:
        sizes = rng.integers(1, 9, (c, 1))
        yield {
            "W": (sizes * rng.normal(0, 1, (c, np.prod(shape)))).round(2) + 0.001,
            "shape": shape,
        }


@ex.mistake(
    "not scaled", "The shape is right, but the weights have their original sizes."
)
def _(W, shape):
    return W.reshape(-1, *shape)


@ex.mistake(
    "one scale for all",
    "You divide by the largest weight in all of W. Each row has its own.",
)
def _(W, shape):
    return (W / np.abs(W).max()).reshape(-1, *shape)


@ex.mistake(
    "no absolute value",
    "You divide by each row's highest weight. A negative one may be larger in size.",
)
def _(W, shape):
    return (W / W.max(axis=1, keepdims=True)).reshape(-1, *shape)


@ex.mistake(
    "scaled by column",
    "You scale each pixel across the classes. Each class's row should be scaled as a whole.",
)
def _(W, shape):
    return (W / np.abs(W).max(axis=0)).reshape(-1, *shape)


@ex.mistake(
    "keepdims missing",
    "The divisors, of shape (C,), are being spread across the columns. Each belongs to a row.",
)
def _(W, shape):
    return (W / np.abs(W).max(axis=1)).reshape(-1, *shape)


@ex.mistake(
    "channels first",
    "You read a row as all the red, then the green, then the blue. Here each pixel's three values lie together.",
)
def _(W, shape):
    scaled = W / np.abs(W).max(axis=1, keepdims=True)
    return (
        scaled.reshape(len(W), -1, *shape[:2]).transpose(0, 2, 3, 1).reshape(-1, *shape)
    )


@ex.mistake(
    "signs lost",
    "Your images have no negative values. The absolute value is only for finding the divisor.",
)
def _(W, shape):
    return (np.abs(W) / np.abs(W).max(axis=1, keepdims=True)).reshape(-1, *shape)


@ex.mistake(
    "one image only",
    "You reshape all of W into a single image. The result needs a first axis, with an image for each class.",
)
def _(W, shape):
    return (W / np.abs(W).max(axis=1, keepdims=True)).reshape(shape)


@ex.mistake(
    "grey only",
    "You use only the height and the width. A colour image's shape has a third entry.",
)
def _(W, shape):
    return (W / np.abs(W).max(axis=1, keepdims=True)).reshape(-1, *shape[:2])


@ex.mistake(
    "divisor keeps its sign",
    "Where a row's largest weight is negative, you flip all its signs. The divisor should be positive.",
)
def _(W, shape):
    return np.array([(row / max(row, key=abs)).reshape(shape) for row in W])


@ex.also_right
def _(W, shape):
    return [(row / max(abs(row))).reshape(shape) for row in W]


@ex.also_right
def _(W, shape):
    return np.reshape(
        (W.T / np.maximum(W.max(1), -W.min(1))).T.astype(np.float32), (-1, *shape)
    )


# %% check="signed_distance"
ex = Exercise(
    signed_distance,
    library="hingelab.teaching.views.signed_distance",
    hints=[
        "The top of the fraction is the difference of two columns of the scores.",
        "The bottom is one number: the length of the difference of two rows of W. `np.linalg.norm` gives a length.",
    ],
)
ex.example(X=[[4, 2]], W=[[2.0, 1.0], [0.5, -1.0]], b=[-1.0, 1.5], j=0, k=1)
ex.example(X=[[0], [3]], W=[[1.0], [5.0], [3.0]], b=[0.0, 1.0, -2.0], j=2, k=0)


@ex.cases
def _(rng):
    for case in classifier_cases(rng):
        j, k = rng.permutation(len(case["W"]))[:2].tolist()
        if np.linalg.norm(case["W"][j] - case["W"][k]) > 0.02:
            yield case | {"j": j, "k": k}


@ex.mistake(
    "not divided",
    "This is the gap between the scores. It doubles when W and b do, but a distance would not.",
)
def _(X, W, b, j, k):
    return X @ (W[j] - W[k]) + b[j] - b[k]


@ex.mistake(
    "squared length",
    "You divide by the normal's squared length. A square root is missing.",
)
def _(X, W, b, j, k):
    return (X @ (W[j] - W[k]) + b[j] - b[k]) / ((W[j] - W[k]) ** 2).sum()


@ex.mistake(
    "bias omitted",
    "Your boundary always passes through the origin. The biases shift it.",
)
def _(X, W, b, j, k):
    return X @ (W[j] - W[k]) / np.linalg.norm(W[j] - W[k])


@ex.mistake(
    "sign dropped",
    "Your distances are never negative. The sign should tell which side a point is on.",
)
def _(X, W, b, j, k):
    return np.abs(X @ (W[j] - W[k]) + b[j] - b[k]) / np.linalg.norm(W[j] - W[k])


@ex.mistake(
    "sides swapped",
    "Yours is positive on k's side. It should be positive where j has the higher score.",
)
def _(X, W, b, j, k):
    return (X @ (W[k] - W[j]) + b[k] - b[j]) / np.linalg.norm(W[j] - W[k])


@ex.mistake(
    "length of one row",
    "You divide by the length of row j. The boundary's normal involves both classes.",
)
def _(X, W, b, j, k):
    return (X @ (W[j] - W[k]) + b[j] - b[k]) / np.linalg.norm(W[j])


@ex.mistake(
    "difference of lengths",
    "You subtract the rows' lengths. Subtract the rows first, then take the length.",
)
def _(X, W, b, j, k):
    return (X @ (W[j] - W[k]) + b[j] - b[k]) / (
        np.linalg.norm(W[j]) - np.linalg.norm(W[k])
    )


@ex.mistake(
    "rows of the scores",
    "You subtract two rows of the scores, which are two images. A class's scores are a column.",
)
def _(X, W, b, j, k):
    scores = linear_scores(X, W, b)
    return (scores[j] - scores[k]) / np.linalg.norm(W[j] - W[k])


@ex.mistake(
    "L1 length",
    "You add up the normal's absolute values. Its length is the root of the sum of their squares.",
)
def _(X, W, b, j, k):
    return (X @ (W[j] - W[k]) + b[j] - b[k]) / np.abs(W[j] - W[k]).sum()


@ex.mistake(
    "absolute value for length",
    "You divide by a vector. The double bars mean its length, which is one number.",
)
def _(X, W, b, j, k):
    return (X @ (W[j] - W[k]) + b[j] - b[k]) / np.abs(W[j] - W[k])


@ex.mistake(
    "brackets missing",
    "Only class k's score is divided in yours. The whole difference needs brackets.",
)
def _(X, W, b, j, k):
    scores = linear_scores(X, W, b)
    return scores[:, j] - scores[:, k] / np.linalg.norm(W[j] - W[k])


@ex.mistake(
    "two dimensions only",
    "Your length uses two entries of the normal. It has D of them.",
)
def _(X, W, b, j, k):
    return (X @ (W[j] - W[k]) + b[j] - b[k]) / np.hypot(
        W[j, 0] - W[k, 0], W[j, 1] - W[k, 1]
    )


@ex.mistake(
    "only a bias divided",
    "Only the last bias is divided in yours. The whole difference of scores needs brackets.",
)
def _(X, W, b, j, k):
    return X @ (W[j] - W[k]) + b[j] - b[k] / np.linalg.norm(W[j] - W[k])


@ex.also_right
def _(X, W, b, j, k):
    normal = W[j] - W[k]
    return [(normal @ x + b[j] - b[k]) / sum(normal**2) ** 0.5 for x in X]


@ex.also_right
def _(X, W, b, first, second):
    normal = W[first] - W[second]
    on_boundary = (b[second] - b[first]) * normal / (normal @ normal)
    return (X - on_boundary) @ (normal / np.sqrt(normal @ normal))


# %% check="ring_weights"
ex = Exercise(
    ring_weights,
    returns=["W", "b"],
    hints=[
        "Let class 0 always score 0. Class 1's score is then a quadratic in r, whose three coefficients you choose.",
        "It should be 0 at r = 1 and at r = 2, and positive between them. Write it as a product of two brackets.",
        "Multiply out the brackets. The coefficients of r and r² are a row of W, and the constant is a bias.",
    ],
)


@ex.goal
def _(result):
    W, b = result
    if W.shape != (2, 2) or b.shape != (2,):
        return f"`W` must have shape (2, 2) and `b` shape (2,); yours have {W.shape} and {b.shape}."
    X, y = hingelab.toy.load("ring")
    r = np.linalg.norm(X, axis=1)
    wrong = (np.column_stack([r, r**2]) @ W.T + b).argmax(axis=1) != y
    places = {"in the hole": r < 1, "on the ring": y == 1, "outside the ring": r > 2}
    counts = [
        f"{wrong[here].sum()} of the {here.sum()} {place}"
        for place, here in places.items()
        if wrong[here].any()
    ]
    return (
        f"Some points are classified wrongly: {', '.join(counts)}." if counts else None
    )


@ex.mistake(
    "classes swapped",
    "Your boundaries are right, and the classes are the wrong way round. Check the signs.",
)
def _():
    return np.array([[0.0, 0.0], [-3.0, 1.0]]), np.array([0.0, 2.0])


@ex.mistake(
    "features swapped", "Column 0 of W multiplies r, and column 1 multiplies r²."
)
def _():
    return np.array([[0.0, 0.0], [-1.0, 3.0]]), np.array([0.0, -2.0])


@ex.mistake(
    "bias omitted",
    "Without a bias, both scores are 0 at r = 0. Where did your constant term go?",
)
def _():
    return np.array([[0.0, 0.0], [3.0, -1.0]]), np.zeros(2)


@ex.mistake(
    "W transposed", "Your weights for class 1 run down a column. Each class has a row."
)
def _():
    return np.array([[0.0, 3.0], [0.0, -1.0]]), np.array([0.0, -2.0])


@ex.mistake(
    "sign of the bias",
    "Class 1 wins at r = 0, in the hole. Check the sign of your constant term.",
)
def _():
    return np.array([[0.0, 0.0], [3.0, -1.0]]), np.array([0.0, 2.0])


@ex.mistake(
    "one edge only",
    "With r alone, the scores cross only once. The ring has two edges, so you need r² as well.",
)
def _():
    return np.array([[0.0, 0.0], [1.0, 0.0]]), np.array([0.0, -1.0])


@ex.also_right
def _():
    return [[0, 1], [3, 0]], [2, 0]


@ex.also_right
def _():
    square, linear, constant = -10 * np.poly([0.95, 2.1])
    return np.array([[0, 0], [linear, square]]), np.array([0, constant])
