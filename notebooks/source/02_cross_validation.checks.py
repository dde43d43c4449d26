"""Cases, hints and known mistakes for the exercises in 02_cross_validation.py."""

import numpy as np

from hingelab.authoring.spec import Exercise

from lesson import (
    best_k,
    contrast,
    cross_validate,
    holdout_accuracy,
    knn_predict,
    make_folds,
    standardise,
)

GIVEN = {"knn_predict": "hingelab.knn.vote"}


def labelled_table(rng, n):
    """Symmetric distances, no two pairs alike, that tend to be smaller within a class; and the labels."""
    labels = rng.permutation(np.resize([0, 2, 5], n))
    above = np.triu_indices(n, 1)
    closeness = rng.normal(size=(n, n)) - (labels[:, None] == labels)
    distances = np.zeros((n, n))
    distances[above] = closeness[above].argsort().argsort() + 1
    return {"distances": distances + distances.T, "labels": labels}


def on_a_line(*places):
    return np.abs(np.subtract.outer(places, places)).astype(float)


# %% check="holdout_accuracy"
ex = Exercise(
    holdout_accuracy,
    library="hingelab.teaching.tuning.holdout_accuracy",
    given=GIVEN,
    hints=[
        "First make the array of training indices: all from 0 to N − 1 that are not held out.",
        "`knn_predict` needs the block with held-out rows and training columns, and the labels of those columns.",
        "Compare its predictions with the held-out labels. The mean of an array of True and False is a fraction.",
    ],
)
ex.example(distances=on_a_line(0, 1, 3), labels=[0, 1, 1], held_out=[0], k=1)
ex.example(distances=on_a_line(0, 4, 6), labels=[0, 1, 1], held_out=[2], k=1)
ex.example(distances=on_a_line(0, 1, 4, 6), labels=[1, 0, 1, 0], held_out=[0, 2], k=1)


@ex.cases
def _(rng):
    for n, held, k in [
        (6, 2, 1),
        (7, 3, 3),
        (9, 4, 1),
        (10, 5, 3),
        (11, 6, 2),
        (12, 7, 4),
    ]:
        yield labelled_table(rng, n) | {
            "held_out": rng.choice(n, held, replace=False),
            "k": k,
        }


LEFT_IN = "The held-out examples are still in your training set, so each one finds itself. Leave their columns out."
SUBSET = "Your columns are a subset of the examples, but your labels are all of them, so the two no longer line up."
ERROR = "This is the fraction that is wrong. Accuracy is the fraction that is right."


@ex.mistake("held-out examples left in", LEFT_IN)
def _(distances, labels, held_out, k):
    return np.mean(knn_predict(distances[held_out], labels, k) == labels[held_out])


@ex.mistake(
    "only itself left out",
    "Each example is kept from itself, but can still find the other held-out ones.",
)
def _(distances, labels, held_out, k):
    return np.mean(
        knn_predict((distances + 1e9 * np.eye(len(labels)))[held_out], labels, k)
        == labels[held_out]
    )


@ex.mistake("labels of the whole set", SUBSET)
def _(distances, labels, held_out, k):
    block = np.delete(distances[held_out], held_out, axis=1)
    return np.mean(knn_predict(block, labels[: block.shape[1]], k) == labels[held_out])


@ex.mistake(
    "training accuracy",
    "You classify the training examples. The queries should be the held-out ones.",
)
def _(distances, labels, held_out, k):
    rest = np.delete(np.arange(len(labels)), held_out)
    return np.mean(
        knn_predict(distances[rest][:, rest], labels[rest], k) == labels[rest]
    )


@ex.mistake("error for accuracy", ERROR)
def _(distances, labels, held_out, k):
    block = np.delete(distances[held_out], held_out, axis=1)
    return np.mean(
        knn_predict(block, np.delete(labels, held_out), k) != labels[held_out]
    )


@ex.mistake(
    "count for fraction",
    "This is the number of right predictions. Accuracy is a fraction.",
)
def _(distances, labels, held_out, k):
    block = np.delete(distances[held_out], held_out, axis=1)
    return np.sum(
        knn_predict(block, np.delete(labels, held_out), k) == labels[held_out]
    )


@ex.mistake("k ignored", "Yours always asks one neighbour. Pass k on.")
def _(distances, labels, held_out, k):
    block = np.delete(distances[held_out], held_out, axis=1)
    return np.mean(
        knn_predict(block, np.delete(labels, held_out), 1) == labels[held_out]
    )


@ex.mistake(
    "divided by N",
    "You divide by the number of all the examples. Only the held-out ones were classified.",
)
def _(distances, labels, held_out, k):
    block = np.delete(distances[held_out], held_out, axis=1)
    right = knn_predict(block, np.delete(labels, held_out), k) == labels[held_out]
    return right.sum() / len(labels)


@ex.mistake(
    "indices inverted",
    "`~` flips an array of True and False. `held_out` holds indices, which it only turns into negative ones.",
)
def _(distances, labels, held_out, k):
    block = distances[np.ix_(held_out, ~held_out)]
    return np.mean(knn_predict(block, labels[~held_out], k) == labels[held_out])


@ex.also_right
def _(distances, labels, held_out, k):
    right = 0
    for i in held_out:
        others = sorted(
            (j for j in range(len(labels)) if j not in held_out),
            key=distances[i].__getitem__,
        )
        right += np.bincount(labels[others[:k]]).argmax() == labels[i]
    return right / len(held_out)


@ex.also_right
def _(distances, labels, held_out, k):
    block = distances[held_out]
    block[:, held_out] = np.inf
    return float((knn_predict(block, labels, k) == labels[held_out]).mean())


# %% check="make_folds"
ex = Exercise(
    make_folds,
    library="hingelab.knn.make_folds",
    integers=True,
    hints=[
        "Every fold has at least `n // folds` indices, and `n % folds` are left over. Which folds get those?",
        "Keep track of where the next fold starts. `np.arange(start, stop)` makes its indices.",
    ],
)
ex.example(n=4, folds=2)
ex.example(n=5, folds=2)
ex.example(n=5, folds=3)
ex.example(n=3, folds=3)


@ex.cases
def _(rng):
    for folds in (3, 4, 5, 7):
        yield {
            "n": int(folds * rng.integers(1, 5) + rng.integers(1, folds)),
            "folds": folds,
        }


@ex.mistake(
    "remainder dropped",
    "When n does not divide evenly, your last indices are in no fold at all.",
)
def _(n, folds):
    return list(np.arange(n - n % folds).reshape(folds, -1))


@ex.mistake(
    "remainder in the last fold",
    "Your last fold takes all that is left over. The first folds take one each.",
)
def _(n, folds):
    return np.split(np.arange(n), n // folds * np.arange(1, folds))


@ex.mistake(
    "remainder in the first fold",
    "Your first fold takes all that is left over. It should take just one.",
)
def _(n, folds):
    return np.split(np.arange(n), n // folds * np.arange(1, folds) + n % folds)


@ex.mistake("last folds longer", "Your longer folds come last. They should come first.")
def _(n, folds):
    return [n - 1 - part[::-1] for part in np.array_split(np.arange(n), folds)[::-1]]


@ex.mistake(
    "dealt like cards",
    "You deal the indices out in turn. Each fold should be one unbroken run.",
)
def _(n, folds):
    return [np.arange(first, n, folds) for first in range(folds)]


@ex.mistake(
    "folds overlap",
    "After a longer fold, your next one starts too early, so an index is used twice.",
)
def _(n, folds):
    return [
        i * (n // folds) + np.arange(n // folds + (i < n % folds)) for i in range(folds)
    ]


@ex.mistake(
    "size rounded up",
    "You round the size of every fold up, which leaves too few for the end. Only the first `n % folds` are longer.",
)
def _(n, folds):
    size = -(-n // folds)
    return [np.arange(start, min(n, start + size)) for start in range(0, n, size)]


@ex.also_right
def _(n, folds):
    return np.array_split(np.arange(n), folds)


@ex.also_right
def _(n, folds):
    size, extra = divmod(n, folds)
    return [
        list(range(i * size + min(i, extra), (i + 1) * size + min(i + 1, extra)))
        for i in range(folds)
    ]


# %% check="cross_validate"
ex = Exercise(
    cross_validate,
    library="hingelab.knn.cross_validate_distances",
    given=GIVEN,
    hints=[
        "Make the folds once. Each of them is a `held_out` array.",
        "Use two loops, over the folds and over the candidates, and store one accuracy for each pair.",
    ],
)
ex.example(distances=on_a_line(0, 7, 1, 3), labels=[0, 1, 0, 1], ks=[1], folds=2)
ex.example(
    distances=on_a_line(0, 7, 1, 3, 12), labels=[0, 1, 1, 0, 1], ks=[1, 2], folds=2
)


@ex.cases
def _(rng):
    for n, candidates, folds in [
        (7, [1, 3], 3),
        (9, [3], 2),
        (10, [4, 1, 3], 4),
        (11, [1, 2, 5], 3),
        (13, [5, 1], 5),
    ]:
        yield labelled_table(rng, n) | {"ks": np.array(candidates), "folds": folds}


@ex.mistake("validation fold left in", LEFT_IN)
def _(distances, labels, ks, folds):
    parts = make_folds(len(labels), folds)
    return [
        [
            np.mean(knn_predict(distances[part], labels, k) == labels[part])
            for part in parts
        ]
        for k in ks
    ]


@ex.mistake(
    "k fixed at 1", "Every row of yours is the result for k = 1. Use the loop's own k."
)
def _(distances, labels, ks, folds):
    return [
        [
            holdout_accuracy(distances, labels, part, 1)
            for part in make_folds(len(labels), folds)
        ]
        for _ in ks
    ]


@ex.mistake(
    "k fixed at 3", "Every row of yours is the result for k = 3. Use the loop's own k."
)
def _(distances, labels, ks, folds):
    parts = make_folds(len(labels), folds)
    return [[holdout_accuracy(distances, labels, part, 3) for part in parts]] * len(ks)


@ex.mistake(
    "k fixed at 5", "Every row of yours is the result for k = 5. Use the loop's own k."
)
def _(distances, labels, ks, folds):
    parts = make_folds(len(labels), folds)
    return [[holdout_accuracy(distances, labels, part, 5) for part in parts]] * len(ks)


@ex.mistake(
    "first k only",
    "Every row of yours is the result for the first candidate. Use the loop's own k.",
)
def _(distances, labels, ks, folds):
    return [
        [
            holdout_accuracy(distances, labels, part, ks[0])
            for part in make_folds(len(labels), folds)
        ]
        for _ in ks
    ]


@ex.mistake(
    "position for k",
    "You use a candidate's position in `ks` to set k. Use the candidate itself.",
)
def _(distances, labels, ks, folds):
    parts = make_folds(len(labels), folds)
    return [
        [holdout_accuracy(distances, labels, part, i + 1) for part in parts]
        for i in range(len(ks))
    ]


@ex.mistake(
    "remainder dropped",
    "Your folds are all the same size, so the last examples are never validated.",
)
def _(distances, labels, ks, folds):
    parts = make_folds(len(labels) // folds * folds, folds)
    return [
        [holdout_accuracy(distances, labels, part, k) for part in parts] for k in ks
    ]


@ex.mistake(
    "training accuracy",
    "You classify each round's training examples. The queries should be the held-out fold.",
)
def _(distances, labels, ks, folds):
    rests = [
        np.delete(np.arange(len(labels)), part)
        for part in make_folds(len(labels), folds)
    ]
    return [
        [
            np.mean(knn_predict(distances[r][:, r], labels[r], k) == labels[r])
            for r in rests
        ]
        for k in ks
    ]


@ex.mistake("labels of the whole set", SUBSET)
def _(distances, labels, ks, folds):
    splits = [
        (np.delete(distances[part], part, axis=1), labels[part])
        for part in make_folds(len(labels), folds)
    ]
    return [
        [
            np.mean(knn_predict(d, labels[: d.shape[1]], k) == truth)
            for d, truth in splits
        ]
        for k in ks
    ]


@ex.mistake("error for accuracy", ERROR)
def _(distances, labels, ks, folds):
    return [
        [
            1 - holdout_accuracy(distances, labels, part, k)
            for part in make_folds(len(labels), folds)
        ]
        for k in ks
    ]


@ex.mistake(
    "folds averaged",
    "You average over the folds already. Keep each one's accuracy, to see how they vary.",
)
def _(distances, labels, ks, folds):
    parts = make_folds(len(labels), folds)
    return [
        np.mean([holdout_accuracy(distances, labels, part, k) for part in parts])
        for k in ks
    ]


@ex.mistake(
    "fold's number held out",
    "You hold out the single example number j. Hold out all the indices in fold j.",
)
def _(distances, labels, ks, folds):
    return [
        [holdout_accuracy(distances, labels, [j], k) for j in range(folds)] for k in ks
    ]


@ex.mistake(
    "last k only",
    "Every row of yours is the last candidate's. Do you overwrite them all, or repeat one list with `[row] * n`?",
)
def _(distances, labels, ks, folds):
    parts = make_folds(len(labels), folds)
    return [
        [holdout_accuracy(distances, labels, part, ks[-1]) for part in parts]
    ] * len(ks)


@ex.also_right
def _(distances, labels, ks, folds):
    result = np.zeros((len(ks), folds))
    for j, part in enumerate(np.array_split(np.arange(len(labels)), folds)):
        train = np.setdiff1d(np.arange(len(labels)), part)
        for i, k in enumerate(ks):
            result[i, j] = (
                knn_predict(distances[part][:, train], labels[train], k) == labels[part]
            ).mean()
    return result


@ex.also_right
def _(distances, labels, ks, folds):
    columns = []
    for part in make_folds(len(labels), folds):
        ranked = np.delete(labels, part)[
            np.delete(distances[part], part, axis=1).argsort()
        ]
        columns.append(
            [
                np.mean(
                    [np.bincount(row[:k]).argmax() for row in ranked] == labels[part]
                )
                for k in ks
            ]
        )
    return np.transpose(columns)


ex.equivalent("accuracies = np.ones((len(ks), folds))", "Every entry is overwritten.")

# %% check="best_k"
ex = Exercise(
    best_k,
    library="hingelab.teaching.tuning.best_k",
    hints=[
        "First get one mean for each candidate.",
        "`argmax` gives a position. What is at that position in `ks`?",
    ],
)
ex.example(accuracies=[[0.9, 0.3], [0.7, 0.8]], ks=[3, 5])
ex.example(accuracies=[[0.25, 0.5], [0.5, 0.75], [0.75, 0.5]], ks=[1, 7, 3])
ex.example(accuracies=[[0.5, 0.75], [0.75, 0.5], [0.25, 0.5]], ks=[2, 6, 9])
ex.example(accuracies=[[0.6, 0.6, 0.6], [0.5, 0.5, 0.9]], ks=[1, 4])


@ex.cases
def _(rng):
    for candidates, folds in [(1, 8), (3, 5), (4, 4), (5, 3), (6, 2)]:
        accuracies = np.zeros((2, 1))
        while len(set(accuracies.sum(axis=1))) < len(
            accuracies
        ):  # rounding must not pick the winner
            accuracies = rng.integers(30, 95, (candidates, folds))
        yield {
            "accuracies": accuracies / 100,
            "ks": np.sort(rng.choice(np.arange(7, 60), candidates, replace=False)),
        }


@ex.mistake(
    "position for k",
    "This is the winner's position in `ks`. Return the candidate itself.",
)
def _(accuracies, ks):
    return accuracies.mean(axis=1).argmax()


@ex.mistake(
    "accuracy for k", "This is the best mean accuracy. Return the k that reached it."
)
def _(accuracies, ks):
    return accuracies.mean(axis=1).max()


@ex.mistake(
    "luckiest fold",
    "You pick the k with the best single fold, which rewards luck. Compare the means.",
)
def _(accuracies, ks):
    return ks[accuracies.max(axis=1).argmax()]


@ex.mistake(
    "wrong axis",
    "You average over the candidates, which finds the easiest fold. Average over the folds.",
)
def _(accuracies, ks):
    return ks[accuracies.mean(axis=0).argmax()]


@ex.mistake(
    "worst k", "You pick the lowest mean. These are accuracies, so higher is better."
)
def _(accuracies, ks):
    return ks[accuracies.mean(axis=1).argmin()]


@ex.mistake(
    "last of equals",
    "Of equal candidates you keep the last. The exercise asks for the first.",
)
def _(accuracies, ks):
    return ks[::-1][accuracies.mean(axis=1)[::-1].argmax()]


@ex.mistake(
    "largest of equals",
    "Of equal candidates you keep the largest. The exercise asks for the first in `ks`.",
)
def _(accuracies, ks):
    return max(zip(accuracies.mean(axis=1), ks, strict=True))[1]


@ex.mistake(
    "smallest of equals",
    "Of equal candidates you keep the smallest. The exercise asks for the first in `ks`.",
)
def _(accuracies, ks):
    return min(zip(-accuracies.mean(axis=1), ks, strict=True))[1]


@ex.mistake(
    "no axis",
    "You always return the first candidate. Without an axis, `mean` gives one number for the whole table.",
)
def _(accuracies, ks):
    return ks[accuracies.mean().argmax()]


@ex.also_right
def _(accuracies, ks):
    return max(zip(ks, accuracies, strict=True), key=lambda pair: sum(pair[1]))[0]


@ex.also_right
def _(accuracies, ks):
    means = [float(np.mean(row)) for row in accuracies]
    return int(ks[means.index(max(means))])


ex.equivalent(
    "return ks[accuracies.sum(axis=1).argmax()]",
    "Every row has the same number of folds.",
)

# %% check="standardise"
ex = Exercise(
    standardise,
    returns=["X_train", "X_other"],
    library="hingelab.teaching.tuning.standardise",
    shortcuts=["sklearn.preprocessing.scale", "scipy.stats.zscore", "scipy.stats.zmap"],
    hints=[
        "You need D means and D standard deviations. Which axis should disappear, and from which array?",
        "Replace any standard deviation of 0 before you divide. Then treat both arrays in exactly the same way.",
    ],
)
ex.example(X_train=[[1.0], [5.0]], X_other=[[9.0]])
ex.example(X_train=[[2.0, 0.0], [2.0, 0.5]], X_other=[[5.0, 1.0]])


@ex.cases
def _(rng):
    for n, m, d in [(4, 2, 3), (3, 5, 2), (5, 3, 4), (4, 4, 4)]:
        # Distinct quarters, so that no column is constant and no mean rounds badly in float32.
        columns = [
            rng.choice(np.arange(-20, 40), n + m, replace=False) / 4 for _ in range(d)
        ]
        both = np.column_stack(columns)
        yield {"X_train": both[:n], "X_other": both[n:]}


@ex.mistake(
    "fitted before the split",
    "Your statistics come from both sets together. That is the leak.",
)
def _(X_train, X_other):
    both = np.vstack([X_train, X_other])
    scale = np.where(both.std(axis=0) == 0, 1, both.std(axis=0))
    return [(part - both.mean(axis=0)) / scale for part in (X_train, X_other)]


@ex.mistake(
    "each set by itself",
    "You scale `X_other` by its own statistics, so equal examples no longer match.",
)
def _(X_train, X_other):
    return [
        (part - part.mean(0)) / np.where(part.std(0) == 0, 1, part.std(0))
        for part in (X_train, X_other)
    ]


@ex.mistake(
    "one mean for all features",
    "You use one mean and one deviation for everything. Each column has its own.",
)
def _(X_train, X_other):
    return [(part - X_train.mean()) / X_train.std() for part in (X_train, X_other)]


@ex.mistake(
    "division by 0",
    "A column that is constant in `X_train` has a deviation of 0, and you divide by it.",
)
def _(X_train, X_other):
    return [
        (part - X_train.mean(axis=0)) / X_train.std(axis=0)
        for part in (X_train, X_other)
    ]


@ex.mistake(
    "variance for deviation",
    "You divide by the variance, which is the square of the standard deviation.",
)
def _(X_train, X_other):
    scale = np.where(X_train.var(axis=0) == 0, 1, X_train.var(axis=0))
    return [(part - X_train.mean(axis=0)) / scale for part in (X_train, X_other)]


@ex.mistake(
    "statistics taken after scaling",
    "`X_other` comes back unchanged. Did you take the statistics from `X_train` after you had standardised it?",
)
def _(X_train, X_other):
    return (X_train - X_train.mean(axis=0)) / np.where(
        X_train.std(axis=0) == 0, 1, X_train.std(axis=0)
    ), X_other


@ex.mistake(
    "small constant added",
    "You divide a constant column by a tiny number, so any other value there becomes huge. Use 1 for its deviation.",
)
def _(X_train, X_other):
    scale = X_train.std(axis=0) + 1e-8
    return [(part - X_train.mean(axis=0)) / scale for part in (X_train, X_other)]


@ex.mistake(
    "small deviations replaced",
    "You replace other deviations by 1 as well. Replace only those that are 0.",
)
def _(X_train, X_other):
    scale = np.maximum(X_train.std(axis=0), 1)
    return [(part - X_train.mean(axis=0)) / scale for part in (X_train, X_other)]


@ex.mistake(
    "brackets missing",
    "You divide only the mean by the deviation. Subtract first, and then divide.",
)
def _(X_train, X_other):
    scale = np.where(X_train.std(axis=0) == 0, 1, X_train.std(axis=0))
    return [part - X_train.mean(axis=0) / scale for part in (X_train, X_other)]


@ex.also_right
def _(X_train, X_other):
    train, other = X_train.copy(), X_other.copy()
    for j, column in enumerate(X_train.T):
        for part in (train, other):
            part[:, j] = (part[:, j] - column.mean()) / (column.std() or 1)
    return train, other


@ex.also_right
def _(X_train, X_other):
    centre = X_train.mean(axis=0, keepdims=True, dtype=np.float32)
    spread = np.sqrt(((X_train - centre) ** 2).mean(axis=0))
    return [
        (part - centre) / np.where(spread > 1e-12, spread, 1)
        for part in (X_train, X_other)
    ]


# %% check="contrast"
ex = Exercise(
    contrast,
    library="hingelab.teaching.concentration.contrast",
    hints=[
        "Each query is a row, with a smallest and a largest distance of its own.",
        "Work out the M ratios first, and average them last.",
    ],
)
ex.example(distances=[[4.0, 1.0, 10.0]])
ex.example(distances=[[1.0, 2.0], [10.0, 9.0]])


@ex.cases
def _(rng):
    for shape in [(5, 1), (3, 4), (4, 3), (3, 3), (2, 6)]:
        yield {"distances": rng.uniform(0.5, 9, shape).round(1)}


@ex.mistake(
    "whole table",
    "You take the extremes of the whole table. Each query has its own nearest and farthest.",
)
def _(distances):
    return 1 - distances.min() / distances.max()


@ex.mistake(
    "wrong axis", "You compare down the columns. A query's distances are one row."
)
def _(distances):
    return np.mean(1 - distances.min(axis=0) / distances.max(axis=0))


@ex.mistake(
    "divided by the nearest",
    "You divide by the nearest distance. Our contrast divides by the farthest.",
)
def _(distances):
    return np.mean(distances.max(axis=1) / distances.min(axis=1) - 1)


@ex.mistake(
    "averaged too early",
    "You average the distances and then divide. Find each query's ratio first.",
)
def _(distances):
    return 1 - distances.min(axis=1).mean() / distances.max(axis=1).mean()


@ex.mistake(
    "one for each query", "These are the queries' own contrasts. One step is left."
)
def _(distances):
    return 1 - distances.min(axis=1) / distances.max(axis=1)


@ex.mistake(
    "brackets missing",
    "You divide only the nearest distance by the farthest. Subtract first, and then divide.",
)
def _(distances):
    farthest = distances.max(axis=1)
    return np.mean(farthest - distances.min(axis=1) / farthest)


@ex.also_right
def _(distances):
    return sum(1 - min(row) / max(row) for row in distances) / len(distances)


@ex.also_right
def _(distances):
    ranked = np.sort(distances).astype(np.float32)
    return 1 - (ranked[:, 0] / ranked[:, -1]).mean()
