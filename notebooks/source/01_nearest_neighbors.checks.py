"""Cases, hints and known mistakes for the exercises in 01_nearest_neighbors.py."""

import numpy as np

from hingelab.authoring.spec import Exercise

from lesson import (
    knn_predict,
    l1_distances,
    l2_distances,
    local_line,
    local_mean,
    nearest,
    weighted_vote,
)


def row_pairs(rng):
    """Floats, integers and pixels, with M, N and D different. Repeated rows are whole numbers, which never round."""
    for m, n, d in [(1, 3, 2), (3, 1, 4), (2, 4, 3), (3, 3, 5)]:
        yield {
            "A": rng.normal(0, 3, (m, d)).round(1),
            "B": rng.normal(0, 3, (n, d)).round(1),
        }
    yield {"A": rng.integers(-9, 10, (3, 4)), "B": rng.integers(-9, 10, (2, 4))}
    for m, n, d in [(2, 3, 4), (4, 7, 6)]:
        A, B = (
            rng.integers(256, size=(m, d), dtype=np.uint8),
            rng.integers(256, size=(n, d), dtype=np.uint8),
        )
        A[0, :2], B[0, :2], B[-1] = (0, 255), (255, 1), A[-1]
        yield {"A": A, "B": B}


def untied(rng, m, n):
    """An (m, n) table of positive distances, all different within a row."""
    return (
        np.array([rng.choice(np.arange(1, 100), n, replace=False) for _ in range(m)])
        / 10
    )


# %% check="l1_distances"
ex = Exercise(
    l1_distances,
    library="hingelab.knn.l1_distances",
    shortcuts=[
        "scipy.spatial.distance.cdist",
        "scipy.spatial.distance.cityblock",
        "scipy.spatial.distance_matrix",
    ],
    hints=[
        "Convert both arrays to floats, make an (M, N) array of zeros, and fill it in a loop over the rows of `A`.",
        "Subtracting one row, of shape (D,), from all of `B` gives an (N, D) array: the differences to every row.",
        "Take absolute values with `np.abs`, and add along the axis that has length D. That is one row of the result.",
    ],
)
ex.example(A=[[1.0, 1.0]], B=[[5.0, -2.0]])
ex.example(A=np.array([[10, 200]], np.uint8), B=np.array([[250, 190]], np.uint8))
ex.cases(row_pairs)
ex.memory(tile={"A": (10, 100), "B": (6, 100)}, megabytes=3)

WRAPS = "Your differences wrap around, as `uint8` does below 0. Convert to floats before you subtract, not after."


@ex.mistake("uint8 wraps in A - B", WRAPS)
def _(A, B):
    return np.abs(A[:, None] - B).sum(axis=2)


@ex.mistake("uint8 wraps in B - A", WRAPS)
def _(A, B):
    return np.abs(B - A[:, None]).sum(axis=2)


@ex.mistake(
    "no absolute value",
    "Positive and negative differences cancel in yours. Each must count as positive.",
)
def _(A, B):
    return (A[:, None] - B.astype(float)).sum(axis=2)


@ex.mistake(
    "absolute value of the sum",
    "You drop the sign after adding, when differences have already cancelled.",
)
def _(A, B):
    return np.abs((A[:, None] - B.astype(float)).sum(axis=2))


@ex.mistake("L2 for L1", "These are L2 distances. L1 has no squares and no root.")
def _(A, B):
    return np.linalg.norm(A[:, None] - B.astype(float), axis=2)


@ex.mistake("mean for sum", "You average the differences. L1 adds them up.")
def _(A, B):
    return np.abs(A[:, None] - B.astype(float)).mean(axis=2)


@ex.mistake(
    "wrong axis", "You add over the rows of `B`. The sum runs over the D pixels."
)
def _(A, B):
    return np.abs(A[:, None] - B.astype(float)).sum(axis=1)


@ex.mistake(
    "no axis",
    "Each row of yours repeats one grand total. Tell the sum which axis to run along.",
)
def _(A, B):
    return np.abs(A[:, None] - B.astype(float)).sum(axis=(1, 2))[:, None] * np.ones(
        len(B)
    )


@ex.mistake(
    "inputs made integers",
    "You convert the inputs to integers, which cuts off their fractions. Use floats.",
)
def _(A, B):
    return np.abs(A.astype(int)[:, None] - B.astype(int)).sum(axis=2)


@ex.mistake(
    "rows paired off",
    "You compare each row of `A` with just one row of `B`. It needs a distance to every one.",
)
def _(A, B):
    return np.abs(A - B.astype(float)).sum(axis=1)


@ex.mistake(
    "return inside the loop",
    "Only your first row is filled in. Is `return` indented so that it sits inside the loop?",
)
def _(A, B):
    distances = np.zeros((len(A), len(B)))
    distances[0] = np.abs(A[0] - B.astype(float)).sum(axis=1)
    return distances


@ex.also_right
def _(A, B):
    return [
        [sum(abs(float(p) - float(q)) for p, q in zip(a, b, strict=True)) for b in B]
        for a in A
    ]


@ex.also_right
def _(queries, stored):
    return np.linalg.norm(
        queries.astype(np.float32)[:, None] - stored.astype(np.float32), ord=1, axis=-1
    )


# %% check="l2_distances"
ex = Exercise(
    l2_distances,
    tolerance=1e-3,
    library="hingelab.knn.l2_distances",
    shortcuts=[
        "scipy.spatial.distance.cdist",
        "scipy.spatial.distance.euclidean",
        "scipy.spatial.distance_matrix",
    ],
    hints=[
        "Convert both arrays to floats, then make the table's three terms one at a time, and print their shapes.",
        "`v[:, None]` turns an array of shape (M,) into a column of shape (M, 1).",
        "Before you take the root, raise anything negative to 0 with `np.maximum`.",
    ],
)
ex.example(A=[[1.0, 1.0]], B=[[5.0, 4.0]])
ex.example(A=np.array([[10, 200]], np.uint8), B=np.array([[250, 130]], np.uint8))
# With one feature the rounding is the same on every machine, and falls below 0 in any order of adding.
ex.example(A=[[0.6]], B=[[0.600000001], [2.0], [5.0], [-1.0]])
ex.cases(row_pairs)
ex.vectorised(tile={"A": (30, 40), "B": (30, 40)}, megabytes=5)


@ex.mistake("uint8 wraps in A - B", WRAPS)
def _(A, B):
    return np.linalg.norm(A[:, None] - B, axis=2)


@ex.mistake("uint8 wraps in B - A", WRAPS)
def _(A, B):
    return np.linalg.norm(B - A[:, None], axis=2)


@ex.mistake(
    "uint8 squares wrap",
    "Your squares wrap around, as `uint8` does above 255. Convert to floats first.",
)
def _(A, B):
    return np.sqrt(((A[:, None] - B) ** 2).sum(axis=2))


@ex.mistake(
    "uint8 products wrap",
    "Your squares and products wrap around, as `uint8` does. Convert to floats first.",
)
def _(A, B):
    return np.sqrt(
        np.maximum((A**2).sum(axis=1)[:, None] + (B**2).sum(axis=1) - 2 * (A @ B.T), 0)
    )


@ex.mistake(
    "no square root", "These are the squares of the distances. One step is left."
)
def _(A, B):
    return ((A[:, None] - B.astype(float)) ** 2).sum(axis=2)


@ex.mistake(
    "negative under the root",
    "For two rows that are almost equal, rounding leaves a tiny negative number under your root. What should it be?",
)
def _(A, B):
    A, B = A.astype(float), B.astype(float)
    return np.sqrt((A**2).sum(axis=1)[:, None] + (B**2).sum(axis=1) - 2 * (A @ B.T))


@ex.mistake(
    "L1 for L2",
    "These are L1 distances. L2 takes one root, after the squares have been added up.",
)
def _(A, B):
    return np.abs(A[:, None] - B.astype(float)).sum(axis=2)


@ex.mistake(
    "factor 2 lost",
    "Multiply out (a − b)² again. How many times does the product ab appear?",
)
def _(A, B):
    A, B = A.astype(float), B.astype(float)
    return np.sqrt((A**2).sum(axis=1)[:, None] + (B**2).sum(axis=1) - A @ B.T)


@ex.mistake(
    "product added",
    "Yours is the length of a + b. Which sign does the dot product have in (a − b)²?",
)
def _(A, B):
    return np.linalg.norm(A[:, None] + B.astype(float), axis=2)


@ex.mistake(
    "wrong axis", "You add over the rows of `B`. The sum runs over the D pixels."
)
def _(A, B):
    return np.linalg.norm(A[:, None] - B.astype(float), axis=1)


@ex.mistake(
    "no column",
    "The squared lengths of `A` are spread along the rows in yours. They must form a column.",
)
def _(A, B):
    A, B = A.astype(float), B.astype(float)
    return np.sqrt(
        np.maximum((A**2).sum(axis=1) + (B**2).sum(axis=1) - 2 * (A @ B.T), 0)
    )


@ex.mistake(
    "inputs made integers",
    "You convert the inputs to integers, which cuts off their fractions. Use floats.",
)
def _(A, B):
    return np.linalg.norm(A.astype(int)[:, None] - B.astype(int), axis=2)


@ex.mistake(
    "max for maximum",
    "`np.max(x, 0)` finds the largest entry along axis 0. To compare each entry with 0, NumPy has `np.maximum`.",
)
def _(A, B):
    return np.linalg.norm(A[:, None] - B.astype(float), axis=2).max(axis=0)


@ex.mistake(
    "sum squared",
    "You add up a row and then square the total. Square each entry first.",
)
def _(A, B):
    A, B = A.astype(float), B.astype(float)
    squares = A.sum(axis=1)[:, None] ** 2 + B.sum(axis=1) ** 2 - 2 * (A @ B.T)
    return np.sqrt(np.maximum(squares, 0))


@ex.mistake(
    "no axis",
    "You add up the squares of a whole array. Each row needs its own sum, so give the sum an axis.",
)
def _(A, B):
    A, B = A.astype(float), B.astype(float)
    return np.sqrt(np.maximum((A**2).sum() + (B**2).sum() - 2 * (A @ B.T), 0))


@ex.mistake(
    "lengths not squared",
    "You use the rows' lengths, where the formula has their squares.",
)
def _(A, B):
    A, B = A.astype(float), B.astype(float)
    lengths = np.linalg.norm(A, axis=1)[:, None] + np.linalg.norm(B, axis=1)
    return np.sqrt(np.maximum(lengths - 2 * (A @ B.T), 0))


@ex.also_right
def _(A, B):
    return [
        [
            sum((float(p) - float(q)) ** 2 for p, q in zip(a, b, strict=True)) ** 0.5
            for b in B
        ]
        for a in A
    ]


@ex.also_right
def _(A, B):
    A, B = np.float32(A), np.float32(B)
    return (
        np.abs(
            np.add.outer(np.einsum("md,md->m", A, A), np.einsum("nd,nd->n", B, B))
            - 2 * A.dot(B.T)
        )
        ** 0.5
    )


# %% check="nearest"
ex = Exercise(
    nearest,
    library="hingelab.teaching.local.nearest",
    integers=True,
    hints=[
        'If you fail only where distances are equal, your sort needs `kind="stable"`.',
        "`np.argsort` takes an `axis`. Sort within each row, then keep the first k columns.",
    ],
)
ex.example(distances=[[7.0, 2.0, 4.0]], k=2)
ex.example(distances=[[2.0, 1.0, 1.0]], k=1)


@ex.cases
def _(rng):
    for m, n, k in [(1, 4, 1), (3, 5, 2), (4, 3, 3), (2, 7, 4)]:
        yield {"distances": untied(rng, m, n), "k": k}
    # Long enough that no processor's unstable sort keeps the ties in order.
    yield {"distances": rng.integers(1, 4, (1, 24)).astype(float), "k": 20}


FARTHEST = (
    "You take the farthest examples. Does `np.argsort` put the smallest first, or last?"
)


@ex.mistake("farthest first", FARTHEST)
def _(distances, k):
    return np.argsort(distances, kind="stable")[:, ::-1][:, :k]


@ex.mistake("last k", FARTHEST)
def _(distances, k):
    return np.argsort(distances, kind="stable")[:, -k:]


@ex.mistake(
    "distances for indices",
    "These are the smallest distances themselves. We need to know whose they are.",
)
def _(distances, k):
    return np.sort(distances)[:, :k]


@ex.mistake(
    "nearest skipped", "You leave out the very nearest example. Slices count from 0."
)
def _(distances, k):
    return np.argsort(distances, kind="stable")[:, 1 : k + 1]


@ex.mistake(
    "rows sliced",
    "You keep the first k queries. Keep every query, and the first k columns.",
)
def _(distances, k):
    return np.argsort(distances, kind="stable")[:k]


@ex.mistake(
    "wrong axis",
    "You sort down the columns, which ranks the queries. Sort within each row.",
)
def _(distances, k):
    return np.argsort(distances, axis=0, kind="stable")[:, :k]


@ex.mistake(
    "higher index first",
    "Among equal distances you put the higher index first. The rule is the lower.",
)
def _(distances, k):
    return np.argsort(-distances, kind="stable")[:, ::-1][:, :k]


@ex.mistake(
    "one column",
    "You keep the single column number k. A slice keeps all the columns before it.",
)
def _(distances, k):
    return np.argsort(distances, kind="stable")[:, k]


@ex.also_right
def _(distances, k):
    return [sorted(range(len(row)), key=row.__getitem__)[:k] for row in distances]


@ex.also_right
def _(table, count):
    return np.array([np.lexsort((np.arange(len(row)), row))[:count] for row in table])


ex.equivalent(
    "return np.argsort(distances, kind='stable')[:, :k]",
    "The last axis is the default.",
)

# %% check="knn_predict"
ex = Exercise(
    knn_predict,
    library="hingelab.knn.vote",
    hints=[
        "Take one query at a time. Indexing `labels` with its row of `nearest` gives the k votes.",
        "In the result of `np.bincount`, a position is a label and an entry is its count. Which do you want?",
        "`argmax` gives the first position of the largest entry, which settles ties the right way.",
    ],
)
ex.example(distances=[[3.0, 1.0, 2.0]], labels=[1, 4, 1], k=1)
ex.example(distances=[[3.0, 1.0, 2.0]], labels=[1, 4, 1], k=3)
ex.example(distances=[[1.0, 2.0, 3.0]], labels=[2, 0, 1], k=2)
ex.example(distances=[[2.0, 1.0, 1.0]], labels=[0, 2, 1], k=1)
ex.example(distances=[[1.0, 2.0, 3.0, 4.0]], labels=[1, 2, 2, 0], k=2)
ex.example(distances=[[4.0, 1.0, 2.0, 3.0]], labels=[5, 120, 37, 120], k=3)


@ex.cases
def _(rng):
    for m, n, k in [(3, 5, 1), (4, 4, 3), (5, 7, 4), (2, 6, 6), (6, 9, 5), (8, 6, 2)]:
        yield {
            "distances": untied(rng, m, n),
            "labels": rng.permutation(np.resize([0, 3, 7], n)),
            "k": k,
        }


@ex.mistake("farthest neighbours", FARTHEST)
def _(distances, labels, k):
    return [np.bincount(votes).argmax() for votes in labels[nearest(-distances, k)]]


@ex.mistake(
    "indices for labels",
    "You count the neighbours' indices. Look up their labels first.",
)
def _(distances, labels, k):
    return nearest(distances, k).min(axis=1)


@ex.mistake(
    "nearest index",
    "This is the index of the nearest example. Look up the labels, and let all k vote.",
)
def _(distances, labels, k):
    return distances.argmin(axis=1)


@ex.mistake(
    "position looked up among the neighbours",
    "You find where the largest count is, and look that place up in the list of neighbours. What is it a place in?",
)
def _(distances, labels, k):
    return [
        votes[np.unique(votes, return_counts=True)[1].argmax()]
        for votes in labels[nearest(distances, k)]
    ]


@ex.mistake(
    "position for label",
    "This is the winner's place among the distinct labels. Return the label itself.",
)
def _(distances, labels, k):
    return [
        np.unique(votes, return_counts=True)[1].argmax()
        for votes in labels[nearest(distances, k)]
    ]


@ex.mistake(
    "count for label", "This is how many votes the winner got. Return who got them."
)
def _(distances, labels, k):
    return [np.bincount(votes).max() for votes in labels[nearest(distances, k)]]


AVERAGED = "You average the labels, but they are only names: halfway between class 0 and class 2 is not class 1."


@ex.mistake("labels averaged", AVERAGED)
def _(distances, labels, k):
    return labels[nearest(distances, k)].mean(axis=1)


@ex.mistake("labels averaged and rounded", AVERAGED)
def _(distances, labels, k):
    return labels[nearest(distances, k)].mean(axis=1).round()


@ex.mistake(
    "k ignored", "Only the very nearest example has a say in yours. All k should vote."
)
def _(distances, labels, k):
    return labels[distances.argmin(axis=1)]


@ex.mistake(
    "one neighbour too few", "You ask k − 1 neighbours. Where does a slice end?"
)
def _(distances, labels, k):
    votes = labels[nearest(distances, max(1, k - 1))]
    return [np.bincount(row).argmax() for row in votes]


@ex.mistake(
    "one neighbour too many",
    "You ask k + 1 neighbours. How many entries does your slice keep?",
)
def _(distances, labels, k):
    return [
        np.bincount(votes).argmax()
        for votes in labels[np.argsort(distances, kind="stable")[:, : k + 1]]
    ]


@ex.mistake(
    "nearest skipped", "You leave out the very nearest example. Slices count from 0."
)
def _(distances, labels, k):
    return [
        np.bincount(votes).argmax()
        for votes in labels[np.argsort(distances, kind="stable")[:, 1 : k + 1]]
    ]


@ex.mistake(
    "ties to the larger label",
    "When votes are equal you pick the larger label. The rule is the smaller.",
)
def _(distances, labels, k):
    return [
        votes.max() - np.bincount(votes)[::-1].argmax()
        for votes in labels[nearest(distances, k)]
    ]


@ex.mistake(
    "ties to the nearer",
    "When votes are equal you pick the label met first. The rule is the smaller label.",
)
def _(distances, labels, k):
    return [
        max(votes, key=votes.count) for votes in labels[nearest(distances, k)].tolist()
    ]


@ex.mistake(
    "higher index first",
    "Among equal distances you prefer the higher index. The rule is the lower.",
)
def _(distances, labels, k):
    return [
        np.bincount(votes).argmax()
        for votes in labels[::-1][nearest(distances[:, ::-1], k)]
    ]


@ex.also_right
def _(distances, labels, k):
    predicted = np.zeros(len(distances))
    for i, row in enumerate(distances):
        votes = [labels[j] for j in sorted(range(len(row)), key=row.__getitem__)[:k]]
        predicted[i] = max(sorted(votes), key=votes.count)
    return predicted


@ex.also_right
def _(distances, labels, k):
    classes = np.unique(labels)
    return classes[
        (labels[nearest(distances, k), None] == classes).sum(axis=1).argmax(axis=1)
    ]


ex.equivalent(
    "return [np.bincount(row).argmax() for row in votes]",
    "A list counts as an array.",
)

# %% check="weighted_vote"
ex = Exercise(
    weighted_vote,
    library="hingelab.teaching.local.weighted_vote",
    hints=[
        "Start from your `knn_predict`. For each query you now need its neighbours' distances as well as their labels.",
        "The indices that pick the neighbours' labels also pick their distances, out of that query's own row.",
    ],
)
ex.example(distances=[[4.0, 1.0, 5.0]], labels=[0, 1, 0], k=3)
ex.example(distances=[[3.0, 2.0, 3.5]], labels=[0, 1, 0], k=3)
ex.example(distances=[[3.0, 2.0, 3.5]], labels=[0, 1, 0], k=2)
ex.example(distances=[[0.1, 0.3, 0.4]], labels=[1, 0, 0], k=3)
ex.example(distances=[[2.0, 2.0, 5.0]], labels=[2, 1, 0], k=2)
ex.example(distances=[[2.0, 3.0, 1.0]], labels=[5, 37, 120], k=3)


@ex.cases
def _(rng):
    for m, n, k in [(3, 4, 1), (4, 4, 3), (5, 7, 4), (2, 6, 6), (8, 9, 5)]:
        labels, rows = rng.permutation(np.resize([0, 3, 7], n)), []
        while len(rows) < m:
            row = untied(rng, 1, n)[0] + 1
            found = row.argsort()[:k]
            second, first = np.sort(np.bincount(labels[found], 1 / row[found], 8))[-2:]
            if first - second > 0.005:  # rounding must not pick the winner
                rows.append(row.round(1))
        yield {"distances": np.array(rows), "labels": labels, "k": k}


@ex.mistake(
    "not weighted",
    "Every neighbour has the same say in yours. Where do the distances come in?",
)
def _(distances, labels, k):
    return knn_predict(distances, labels, k)


@ex.mistake(
    "distance as weight",
    "Far neighbours count for more in yours. The weight should fall with distance.",
)
def _(distances, labels, k):
    return [
        np.bincount(labels[j], distances[i, j]).argmax()
        for i, j in enumerate(nearest(distances, k))
    ]


@ex.mistake(
    "weight squared",
    "Your weights fall with the square of the distance. The exercise asks for 1 / d.",
)
def _(distances, labels, k):
    return [
        np.bincount(labels[j], distances[i, j] ** -2).argmax()
        for i, j in enumerate(nearest(distances, k))
    ]


@ex.mistake(
    "everyone votes",
    "Every training example votes in yours. Only the k nearest should.",
)
def _(distances, labels, k):
    return [np.bincount(labels, 1 / row).argmax() for row in distances]


@ex.mistake(
    "weights not added",
    "The single heaviest neighbour wins in yours. Those of one class add their weights.",
)
def _(distances, labels, k):
    return labels[distances.argmin(axis=1)]


@ex.mistake(
    "weights of other examples",
    "Your weights come from the first k columns, not from the k nearest.",
)
def _(distances, labels, k):
    return [
        np.bincount(labels[j], 1 / distances[i, :k]).argmax()
        for i, j in enumerate(nearest(distances, k))
    ]


@ex.mistake("labels averaged", AVERAGED)
def _(distances, labels, k):
    return [
        np.average(labels[j], weights=1 / distances[i, j])
        for i, j in enumerate(nearest(distances, k))
    ]


@ex.mistake(
    "labels of the whole row",
    "Your weights are the neighbours', but your labels are those of all the examples. Pick both with the same indices.",
)
def _(distances, labels, k):
    return [
        np.bincount(labels, 1 / distances[i, j]).argmax()
        for i, j in enumerate(nearest(distances, k))
    ]


@ex.mistake(
    "weights of the whole row",
    "Your labels are the neighbours', but your weights are the whole row's. Pick both with the same indices.",
)
def _(distances, labels, k):
    return [
        np.bincount(labels[j], 1 / distances[i]).argmax()
        for i, j in enumerate(nearest(distances, k))
    ]


@ex.also_right
def _(distances, labels, k):
    predicted = []
    for row in distances:
        totals = dict.fromkeys(sorted(labels), 0)
        for distance, j in sorted(zip(row, range(len(row)), strict=True))[:k]:
            totals[labels[j]] += 1 / (distance + 1e-8)
        predicted.append(max(totals, key=totals.get))
    return predicted


@ex.also_right
def _(distances, labels, k):
    found = nearest(distances, k)
    weights = 1 / np.take_along_axis(distances, found, axis=1).astype(np.float32)
    return np.einsum(
        "mk,mkc->mc", weights, np.eye(labels.max() + 1)[labels[found]]
    ).argmax(axis=1)


ex.equivalent("return predicted", "A list counts as an array.")
ex.equivalent(
    "totals = np.bincount(labels[found], weights=2 / distances[i, found])",
    "Doubling every weight keeps the winner.",
)

# %% check="local_mean"
ex = Exercise(
    local_mean,
    library="hingelab.teaching.local.local_mean",
    hints=[
        "Indexing `values` with an (M, k) array of indices gives an (M, k) array of values.",
        "You want one mean for each query. Which axis should disappear?",
    ],
)
ex.example(distances=[[3.0, 1.0, 2.0]], values=[10, 20, 25], k=2)


@ex.cases
def _(rng):
    for m, n, k in [(2, 4, 1), (3, 5, 3), (4, 6, 3), (2, 7, 4), (1, 3, 3)]:
        yield {
            "distances": untied(rng, m, n),
            "values": rng.normal(0, 5, n).round(1),
            "k": k,
        }


@ex.mistake(
    "distances averaged",
    "You average the neighbours' distances. It is their values that we want.",
)
def _(distances, values, k):
    return np.sort(distances)[:, :k].mean(axis=1)


@ex.mistake(
    "indices averaged",
    "You average the neighbours' indices. Look up their values first.",
)
def _(distances, values, k):
    return nearest(distances, k).mean(axis=1)


@ex.mistake(
    "wrong axis",
    "You average over the queries. Each query needs the mean over its own neighbours.",
)
def _(distances, values, k):
    return values[nearest(distances, k)].mean(axis=0)


@ex.mistake(
    "one mean for all",
    "You take one mean over all the queries. Each query needs its own.",
)
def _(distances, values, k):
    return values[nearest(distances, k)].mean()


@ex.mistake("sum for mean", "You add up the neighbours' values. One step is left.")
def _(distances, values, k):
    return values[nearest(distances, k)].sum(axis=1)


@ex.mistake(
    "fraction cut off",
    "When the values are integers, your means lose their fractions. Store them as floats.",
)
def _(distances, values, k):
    return values[nearest(distances, k)].mean(axis=1).astype(values.dtype)


@ex.also_right
def _(distances, values, k):
    return [sum(values[j] for j in found) / k for found in nearest(distances, k)]


@ex.also_right
def _(distances, values, k):
    return (distances.argsort().argsort() < k) @ values / k


# %% check="local_line"
ex = Exercise(
    local_line,
    library="hingelab.teaching.local.local_line",
    hints=[
        "First pick out the k neighbours' positions and values. All that follows uses only those two short arrays.",
        "The distances here have shape (N,). Use `np.argsort`, or give `nearest` a table with one row.",
        "Work out the two means, then the slope, then the prediction. Test each on the example above.",
    ],
)
ex.example(x=[1.0, 3.0], values=[2.0, 8.0], query=4.0, k=2)
ex.example(x=[9.0, 1.0, 3.0], values=[0.0, 2.0, 8.0], query=2.5, k=2)


@ex.cases
def _(rng):
    for n, k in [(4, 2), (5, 3), (7, 4), (6, 6), (8, 3)]:
        # Whole-number positions and a query 0.3 past one, so that no two distances are equal.
        x, query = (
            rng.choice(np.arange(-6.0, 9.0), n, replace=False),
            round(rng.integers(-4, 6) + 0.3, 1),
        )
        yield {
            "x": x,
            "values": rng.normal(0, 5, n).round(1),
            "query": float(query),
            "k": k,
        }


@ex.mistake(
    "mean only",
    "This is the local mean, so the correction is missing or comes out as 0. If you compute a slope, what is it?",
)
def _(x, values, query, k):
    return values[np.abs(x - query).argsort()[:k]].mean()


@ex.mistake(
    "one line for all",
    "Your line is fitted to all the examples. Use only the k nearest.",
)
def _(x, values, query, k):
    return np.polyval(np.polyfit(x, values, 1), query)


@ex.mistake(
    "signed distance", "You take the k leftmost examples. A distance is never negative."
)
def _(x, values, query, k):
    found = x.argsort()[:k]
    return np.polyval(np.polyfit(x[found], values[found], 1), query)


@ex.mistake(
    "query not centred",
    "You multiply the slope by the query itself. From where should it be measured?",
)
def _(x, values, query, k):
    found = np.abs(x - query).argsort()[:k]
    return values[found].mean() + np.polyfit(x[found], values[found], 1)[0] * query


@ex.mistake(
    "correction subtracted",
    "Your correction goes the wrong way along the line. Check the order in q − x̄.",
)
def _(x, values, query, k):
    found = np.abs(x - query).argsort()[:k]
    return np.polyval(
        np.polyfit(x[found], values[found], 1), 2 * x[found].mean() - query
    )


@ex.mistake(
    "slope returned",
    "This is the slope. Use it to find the line's height at the query.",
)
def _(x, values, query, k):
    found = np.abs(x - query).argsort()[:k]
    return np.polyfit(x[found], values[found], 1)[0]


@ex.mistake(
    "means of all the examples",
    "Your x̄ and v̄ are the means of all the examples. They should be those of the k neighbours.",
)
def _(x, values, query, k):
    found = np.abs(x - query).argsort()[:k]
    offsets, rises = x[found] - x.mean(), values[found] - values.mean()
    return values.mean() + offsets @ rises / (offsets @ offsets) * (query - x.mean())


@ex.mistake(
    "distances for positions",
    "You fit the line to the neighbours' distances. Those only pick the neighbours; the line needs their positions.",
)
def _(x, values, query, k):
    found = np.abs(x - query).argsort()[:k]
    return np.polyval(np.polyfit(np.abs(x - query)[found], values[found], 1), query)


@ex.mistake(
    "cov over var",
    "Your slope is k / (k − 1) times too steep. `np.cov` divides by k − 1, and `np.var` by k.",
)
def _(x, values, query, k):
    found = np.abs(x - query).argsort()[:k]
    slope = np.cov(x[found], values[found])[0, 1] / x[found].var()
    return values[found].mean() + slope * (query - x[found].mean())


@ex.also_right
def _(x, values, query, k):
    found = nearest(np.abs(x - query)[None], k)[0]
    return np.polyval(np.polyfit(x[found], values[found], 1), query)


@ex.also_right
def _(x, values, query, k):
    points = sorted(
        zip(x, values, strict=True), key=lambda point: abs(point[0] - query)
    )[:k]
    mean_x, mean_v = sum(p for p, _ in points) / k, sum(v for _, v in points) / k
    rise = sum((p - mean_x) * (v - mean_v) for p, v in points)
    return mean_v + rise / sum((p - mean_x) ** 2 for p, _ in points) * (query - mean_x)
