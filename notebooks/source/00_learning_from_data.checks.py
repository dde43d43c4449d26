"""Cases, hints and known mistakes for the exercises in 00_learning_from_data.py."""

import numpy as np

from hingelab.authoring.spec import Exercise

from lesson import (
    accuracy,
    best_threshold,
    encode_labels,
    flatten,
    pixel_gaps,
    true_scores,
)

# %% check="accuracy"
ex = Exercise(
    accuracy,
    library="hingelab.metrics.accuracy",
    hints=[
        "Comparing the two arrays gives True for each right prediction. What share of the entries are True?",
        "Divide the number of right predictions by the number of predictions. `len(y)` is the second of those.",
    ],
)
ex.example(predicted=[2, 0, 1, 1], y=[2, 0, 0, 1])


@ex.cases
def _(rng):
    for n, labels in [
        (5, [0, 1, 2]),
        (7, [-1, 1]),
        (6, ["cat", "dog", "ship"]),
        (11, [3, 5, 8, 9]),
    ]:
        y = rng.choice(labels, n)
        yield {
            "predicted": np.where(rng.random(n) < 0.4, y, rng.choice(labels, n)),
            "y": y,
        }
    yield {"predicted": np.array([4]), "y": np.array([4])}


@ex.mistake(
    "count, not fraction",
    "You count the right predictions. Accuracy is their share of all the predictions.",
)
def _(predicted, y):
    return (predicted == y).sum()


@ex.mistake("percentage", "This is a percentage. Return a fraction from 0 to 1.")
def _(predicted, y):
    return 100 * (predicted == y).mean()


@ex.mistake("error for accuracy", "This is the fraction of predictions that are wrong.")
def _(predicted, y):
    return (predicted != y).mean()


@ex.mistake(
    "not averaged", "This says which predictions are right. Turn it into one number."
)
def _(predicted, y):
    return predicted == y


@ex.mistake(
    "all or nothing",
    "Yours is 1 if every prediction is right, and 0 otherwise. `//` and `all` both do that.",
)
def _(predicted, y):
    return (predicted == y).sum() // len(y)


@ex.mistake(
    "divided, not counted", "You divide each True or False by N, but never add them up."
)
def _(predicted, y):
    return (predicted == y) / len(y)


@ex.mistake(
    "length fixed at 4", "You always divide by 4. The arrays can have any length."
)
def _(predicted, y):
    return (predicted == y).sum() / 4


@ex.mistake("rounded", "You round the fraction. Return it as it is.")
def _(predicted, y):
    return round((predicted == y).mean(), 2)


@ex.also_right
def _(predicted, y):
    right = 0
    for guess, truth in zip(predicted, y, strict=True):
        if guess == truth:
            right += 1
    return right / len(y)


@ex.also_right
def _(a, b):
    return np.float32(1 - np.count_nonzero(a != b) / a.size)


# %% check="flatten"
ex = Exercise(
    flatten,
    library="hingelab.teaching.pixels.flatten",
    hints=[
        "The result has two axes, and the first keeps its length.",
        "`len(images)` is N. Let `reshape` work out D, and the same line serves for grey and for colour.",
    ],
)
ex.example(images=[[[1, 2], [3, 4]]])
ex.example(images=[[[1, 2, 3]], [[4, 5, 6]]])
ex.equivalent(
    "return images.reshape(len(images), -2)",
    "NumPy works out any negative length, as it does -1.",
)


@ex.cases
def _(rng):
    for shape in [(3, 2, 4), (1, 2, 2, 3), (2, 1, 4, 3), (4, 3, 2, 3)]:
        yield {"images": rng.integers(0, 256, shape).astype(np.uint8)}


@ex.mistake(
    "one long vector",
    "All the images run together in one vector. Each needs a row of its own.",
)
def _(images):
    return images.ravel()


@ex.mistake("lengths swapped", "Your result has N columns. It should have N rows.")
def _(images):
    return images.reshape(-1, len(images))


@ex.mistake(
    "grey only",
    "Your rows are height × width long. In a colour image, each pixel holds three numbers.",
)
def _(images):
    return images.reshape(-1, images.shape[1] * images.shape[2])


@ex.mistake(
    "column by column",
    "You read each image down its columns. Reading order goes along the rows.",
)
def _(images):
    return images.reshape(len(images), -1, order="F")


@ex.mistake(
    "unchanged",
    "The images come back as they were. `reshape` leaves its array alone, and returns the new one.",
)
def _(images):
    return images


@ex.also_right
def _(images):
    return [image.flatten().tolist() for image in images]


@ex.also_right
def _(stack):
    return np.reshape(stack, (-1, np.prod(stack.shape[1:]))).astype(float)


# %% check="pixel_gaps"
ex = Exercise(
    pixel_gaps,
    library="hingelab.teaching.pixels.pixel_gaps",
    shortcuts=["scipy.spatial.distance.cdist"],
    hints=[
        "Shapes (N, D) and (D,) broadcast as they are. Convert to float before you subtract.",
        "`np.abs` works entry by entry. Then average so that the axis of length D disappears.",
    ],
)
ex.example(X=np.array([[10, 200]], np.uint8), x=np.array([20, 100], np.uint8))
ex.example(X=[[1.0, 2.0, 6.0], [4.0, 0.0, 1.5]], x=[1.0, 1.0, 1.0])
ex.vectorised(tile={"X": (30, 1)})


@ex.cases
def _(rng):
    for n, d in [(1, 5), (3, 3), (4, 2), (5, 7)]:
        yield {
            "X": rng.integers(0, 256, (n, d)).astype(np.uint8),
            "x": rng.integers(0, 256, d).astype(np.uint8),
        }


@ex.mistake(
    "uint8 wraps around",
    "Your subtraction happens in `uint8`, so it wraps around. Convert first, and use the copy that `astype` returns.",
)
def _(X, x):
    return np.abs(X - x).mean(axis=1)


@ex.mistake(
    "no absolute value",
    "Brighter and darker pixels cancel out in yours. Each difference should count as positive.",
)
def _(X, x):
    return (X.astype(float) - x).mean(axis=1)


@ex.mistake(
    "absolute value too late",
    "You take the absolute value after averaging, when differences have cancelled.",
)
def _(X, x):
    return np.abs((X.astype(float) - x).mean(axis=1))


@ex.mistake(
    "wrong axis",
    "You average over the images, which leaves one number for each pixel. Which axis should go?",
)
def _(X, x):
    return np.abs(X.astype(float) - x).mean(axis=0)


@ex.mistake(
    "no axis", "You average everything into one number. Each row needs its own."
)
def _(X, x):
    return np.abs(X.astype(float) - x).mean()


@ex.mistake("sum for mean", "You add up the differences. The gap is their mean.")
def _(X, x):
    return np.abs(X.astype(float) - x).sum(axis=1)


@ex.mistake(
    "divided by N", "You divide by the number of images. The mean is over the D pixels."
)
def _(X, x):
    return np.abs(X.astype(float) - x).sum(axis=1) / len(X)


@ex.mistake(
    "length fixed at 2",
    "You always divide by 2. An image can have any number of pixels.",
)
def _(X, x):
    return np.abs(X.astype(float) - x).sum(axis=1) / 2


@ex.mistake(
    "whole numbers",
    "Converting to `int` stops the wrapping, but cuts the fractions off floats.",
)
def _(X, x):
    return np.abs(X.astype(int) - x.astype(int)).mean(axis=1)


@ex.mistake(
    "x as a column",
    "You turn `x` into a column. It has one number for each pixel, so it already lines up with a row.",
)
def _(X, x):
    return np.abs(X.astype(float) - x[:, None]).mean(axis=1)


@ex.also_right
def _(X, x):
    return [
        sum(abs(float(a) - float(b)) for a, b in zip(row, x, strict=True)) / len(x)
        for row in X
    ]


@ex.also_right
def _(X, x):
    return (np.maximum(X, x) - np.minimum(X, x)).mean(axis=-1, dtype=np.float32)


# %% check="encode_labels"
ex = Exercise(
    encode_labels,
    returns=["classes", "y"],
    shortcuts=[
        "sklearn.preprocessing.LabelEncoder.fit_transform",
        "sklearn.preprocessing.LabelEncoder.transform",
    ],
    hints=[
        "In plain Python, `set` drops repeats, `sorted` makes an ordered list, and a list's `index` finds a position.",
        "`np.unique` can do both jobs at once. Read what each of its `return_...` options gives.",
    ],
)
ex.example(labels=["dog", "cat", "dog"])
ex.example(labels=[7, 3, 7, 10])


@ex.cases
def _(rng):
    names = ["ant", "bag", "cat", "deer", "frog", "horse", "ship"]
    for n, pool in [
        (1, names),
        (5, names[:3]),
        (8, names),
        (7, [-1, 1]),
        (9, [2, 5, 11, 30]),
    ]:
        yield {"labels": rng.choice(pool, n)}


@ex.mistake(
    "order of appearance",
    "Your classes are in the order in which they first appear. They should be sorted.",
)
def _(labels):
    classes = list(dict.fromkeys(labels))
    return np.array(classes), np.array([classes.index(label) for label in labels])


@ex.mistake("counting from 1", "Your positions start at 1. Classes count from 0.")
def _(labels):
    return np.unique(labels), np.searchsorted(np.unique(labels), labels) + 1


@ex.mistake(
    "first places",
    "You give where each class first appears. We need one position for each example.",
)
def _(labels):
    return np.unique(labels, return_index=True)


@ex.mistake(
    "counts",
    "You give how often each class appears. We need one position for each example.",
)
def _(labels):
    return np.unique(labels, return_counts=True)


@ex.mistake(
    "pair swapped", "You return the positions first. The order is `classes, y`."
)
def _(labels):
    return np.searchsorted(np.unique(labels), labels), np.unique(labels)


@ex.mistake("repeats kept", "Your classes hold repeats. Each should appear once.")
def _(labels):
    classes = sorted(labels)
    return classes, [classes.index(label) for label in labels]


@ex.also_right
def _(labels):
    classes = sorted(set(labels))
    return classes, [classes.index(label) for label in labels]


@ex.also_right
def _(labels):
    names = np.unique(labels)
    return [names, (labels[:, None] == names).argmax(axis=1)]


# %% check="true_scores"
ex = Exercise(
    true_scores,
    library="hingelab.losses.true_scores",
    hints=[
        "Index with two arrays of length N: one of rows, and one of columns.",
        "The columns are `y`. The rows are simply all of them, in order, but as an array: `:` does not pair up.",
    ],
)
ex.example(scores=[[5.0, 1.0, 2.0], [0.0, 3.0, 9.0]], y=[2, 1])
ex.example(scores=[[1.5, 2.0], [3.0, 4.0]], y=[1, 0])
ex.vectorised(tile={"scores": (20, 1), "y": (20,)})


@ex.cases
def _(rng):
    for n, c in [(1, 5), (3, 3), (5, 2), (4, 4), (4, 6)]:
        yield {
            "scores": rng.normal(0, 3, (n, c)).round(1),
            "y": rng.integers(c, size=n),
        }


@ex.mistake(
    "whole columns",
    "You take every label's column from every row. Row i needs only its own label's entry.",
)
def _(scores, y):
    return scores[:, y]


@ex.mistake("whole rows", "You use the labels to pick rows. A label is a column.")
def _(scores, y):
    return scores[y]


@ex.mistake(
    "rows and columns swapped",
    "Your two indices are the wrong way round. The row comes first.",
)
def _(scores, y):
    return scores[y, np.arange(len(y))]


@ex.mistake(
    "highest score",
    "You take each row's highest score. The true class is not always the winner.",
)
def _(scores, y):
    return scores.max(axis=1)


@ex.mistake(
    "a column",
    "The numbers are right, but they form a column of shape (N, 1). Return shape (N,).",
)
def _(scores, y):
    return np.take_along_axis(scores, y[:, None], axis=1)


@ex.also_right
def _(scores, y):
    return [row[label] for row, label in zip(scores, y, strict=True)]


@ex.also_right
def _(scores, y):
    return (scores * np.eye(scores.shape[1])[y]).sum(axis=1)


# %% check="best_threshold"
ex = Exercise(
    best_threshold,
    library="hingelab.teaching.rules.best_threshold",
    hints=[
        "For each candidate in turn, make the N predictions and work out their accuracy.",
        "`np.argmax` gives the position of the first highest entry of a list. Return the candidate at that position.",
    ],
)
ex.example(values=[10, 40, 90], y=[-1, -1, 1], candidates=[0, 20, 50])
ex.example(values=[10, 40], y=[-1, 1], candidates=[40, 10])
ex.example(values=[10, 40], y=[-1, 1], candidates=[5, 30, 20, 35])
ex.example(values=[10, 40, 90], y=[-1, 1, 1], candidates=[50, 20, 0])
ex.example(values=[10, 40, 90], y=[1, 1, 1], candidates=[50, 5, 20, 95])
ex.example(values=[10], y=[1], candidates=[30, 5])


@ex.cases
def _(rng):
    for n, count in [(5, 4), (8, 6), (9, 5), (12, 7)]:
        y = rng.choice([-1, 1], n)
        values = rng.normal(120 + 30 * y, 35).round(1)
        yield {
            "values": values,
            "y": y,
            "candidates": rng.permutation(np.arange(60, 200, 10))[:count] + 0.25,
        }


@ex.mistake(
    "position for threshold",
    "This is the best candidate's position. Return the candidate itself.",
)
def _(values, y, candidates):
    return np.argmax([accuracy(np.where(values > t, 1, -1), y) for t in candidates])


@ex.mistake(
    "accuracy for threshold",
    "This is the best accuracy. Return the threshold that reaches it.",
)
def _(values, y, candidates):
    return max(accuracy(np.where(values > t, 1, -1), y) for t in candidates)


@ex.mistake(
    "worst candidate",
    "You pick the least accurate candidate. Is your rule, or your comparison, reversed?",
)
def _(values, y, candidates):
    return min(candidates, key=lambda t: accuracy(np.where(values > t, 1, -1), y))


@ex.mistake(
    "not strictly above",
    "A value equal to the threshold gets +1 in yours. It should get −1.",
)
def _(values, y, candidates):
    return max(candidates, key=lambda t: accuracy(np.where(values >= t, 1, -1), y))


@ex.mistake(
    "last of the ties",
    "When candidates tie, you keep the last. Only a better one should replace the best so far.",
)
def _(values, y, candidates):
    return max(candidates[::-1], key=lambda t: accuracy(np.where(values > t, 1, -1), y))


@ex.mistake(
    "True and False as labels",
    "Your predictions are 1 and 0, or True and False, so they never equal −1.",
)
def _(values, y, candidates):
    return max(candidates, key=lambda t: np.mean((values > t) == y))


@ex.mistake(
    "largest of the ties",
    "When candidates tie, you keep the largest. Keep the one that comes first in the array.",
)
def _(values, y, candidates):
    return max((accuracy(np.where(values > t, 1, -1), y), t) for t in candidates)[1]


@ex.mistake(
    "always the first",
    "You always return the first candidate. Is your `return` inside the loop?",
)
def _(values, y, candidates):
    return candidates[0]


@ex.mistake(
    "always the last",
    "You always return the last candidate. After a loop, its variable holds the last value, not the best.",
)
def _(values, y, candidates):
    return candidates[-1]


@ex.mistake(
    "best accuracy never updated",
    "You return the last candidate that gets anything right. When one wins, remember its accuracy too.",
)
def _(values, y, candidates):
    return [t for t in candidates if accuracy(np.where(values > t, 1, -1), y) > 0][-1]


@ex.also_right
def _(values, y, candidates):
    best, fewest = None, len(y) + 1
    for t in candidates:
        wrong = sum(
            (1 if value > t else -1) != label
            for value, label in zip(values, y, strict=True)
        )
        if wrong < fewest:
            best, fewest = t, wrong
    return best


@ex.also_right
def _(values, y, candidates):
    highest = 0
    for t in candidates:
        if accuracy(np.where(values > t, 1, -1), y) > highest:
            highest, best = accuracy(np.where(values > t, 1, -1), y), t
    return best


@ex.also_right
def _(values, y, candidates):
    return float(candidates[((values[:, None] > candidates).T @ y).argmax()])
