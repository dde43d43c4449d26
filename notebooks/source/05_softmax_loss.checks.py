"""Cases, hints and known mistakes for the exercises in 05_softmax_loss.py."""

import numpy as np

from hingelab.authoring.spec import Exercise

from lesson import kl_divergence, log_sum_exp, softmax, softmax_loss

EXTREMES = [
    [[1000.0, 999.0]],
    [[-1000.0, -1001.0]],
    [[1000.0, -1000.0]],
    [[1000.0, 998.0], [-1000.0, -999.0]],
]


def score_tables(rng):
    """Shapes with N above, below and equal to C; then rows far from 0, far from each other, and widely spread."""
    for n, c in [(1, 4), (2, 3), (4, 4), (5, 2), (3, 6)]:
        yield rng.normal(0, 2, (n, c)).round(1)
    yield rng.integers(-8, 9, (4, 3)) / 4 + np.array([[1000], [0], [-1000], [50]])
    yield (
        rng.permuted(np.tile([1000.0, 0.0, -1000.0, 999.5], (5, 1)), axis=1)
        + rng.integers(-8, 9, (5, 4)) / 4
    )


# %% check="softmax"
ex = Exercise(
    softmax,
    library="hingelab.losses.softmax",
    shortcuts=["scipy.special.softmax", "scipy.special.log_softmax"],
    hints=[
        "There are three steps: shift, exponentiate, normalise. The first and last work row by row.",
        "A reduction with `axis=1` gives one number for each row. `keepdims=True` keeps it as a column, (N, 1).",
    ],
)
ex.example(scores=[[0.0, 0.0]])
ex.example(scores=[[1.0, 2.0]])
ex.example(scores=[[0.0, 0.0], [1.0, 3.0]])
for table in EXTREMES:
    ex.example(scores=table)
ex.cases(lambda rng: ({"scores": table} for table in score_tables(rng)))
ex.vectorised(tile={"scores": (20, 1)})


@ex.mistake(
    "no shift",
    "The exponentials of such scores overflow or vanish. Shift each row first, so that its largest entry is 0.",
)
def _(scores):
    return np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)


@ex.mistake(
    "shift by the global max",
    "One shift serves all your rows, so a low row underflows. Each needs its own.",
)
def _(scores):
    powers = np.exp(scores - scores.max())
    return powers / powers.sum(axis=1, keepdims=True)


@ex.mistake(
    "shift never upwards",
    "You shift high rows down, but never low rows up, and those underflow to 0 / 0.",
)
def _(scores):
    powers = np.exp(scores - np.maximum(0, scores.max(axis=1, keepdims=True)))
    return powers / powers.sum(axis=1, keepdims=True)


@ex.mistake(
    "shift too small",
    "Some of your shifted scores are still large. Which shift leaves none above 0?",
)
def _(scores):
    powers = np.exp(scores - scores.mean(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


@ex.mistake(
    "normalised over the whole matrix",
    "Your whole table adds up to 1. Each row should, by itself.",
)
def _(scores):
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return powers / powers.sum()


@ex.mistake(
    "written for one row",
    "You treat the table as one long row. Both the shift and the sum are for each row.",
)
def _(scores):
    powers = np.exp(scores - scores.max())
    return powers / powers.sum()


@ex.mistake(
    "wrong axis",
    "Your columns add up to 1. An example's probabilities lie along a row.",
)
def _(scores):
    powers = np.exp(scores - scores.max(axis=0))
    return powers / powers.sum(axis=0)


@ex.mistake(
    "sum over the wrong axis",
    "You shift each row, but then divide by the totals of the columns.",
)
def _(scores):
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=0)


@ex.mistake(
    "keepdims missing",
    "The rows' maxima and totals, of shape (N,), are being spread across the columns.",
)
def _(scores):
    powers = np.exp(scores - scores.max(axis=1))
    return powers / powers.sum(axis=1)


@ex.mistake(
    "keepdims missing on the sum",
    "The rows' totals, of shape (N,), are being spread across the columns.",
)
def _(scores):
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1)


@ex.mistake(
    "not normalised",
    "These are the shifted exponentials. What must each row add up to?",
)
def _(scores):
    return np.exp(scores - scores.max(axis=1, keepdims=True))


@ex.mistake(
    "not exponentiated",
    "You divide the scores by their sum without exponentiating them.",
)
def _(scores):
    return scores / scores.sum(axis=1, keepdims=True)


@ex.mistake(
    "shifts in place",
    "Your shift, probably a `-=`, overwrites the caller's scores. Make a new array.",
)
def _(scores):
    scores -= scores.max(axis=1, keepdims=True)
    return np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)


@ex.mistake(
    "only the numerator shifted",
    "You shift the scores in the numerator, but not those in the total. The shift cancels only if it is in both.",
)
def _(scores):
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return powers / np.exp(scores).sum(axis=1, keepdims=True)


@ex.mistake(
    "divided by the max",
    "You divide by the largest score. Scaling changes the probabilities; only a shift leaves them alone.",
)
def _(scores):
    powers = np.exp(scores / scores.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


@ex.also_right
def _(scores):
    return [
        list(np.exp(row - max(row)) / sum(np.exp(row - max(row)))) for row in scores
    ]


@ex.also_right
def _(s):
    s = s.astype(np.float32)
    return 1 / np.exp(s[:, None, :] - s[:, :, None]).sum(axis=2)


# %% check="log_sum_exp"
ex = Exercise(
    log_sum_exp,
    library="hingelab.losses.log_sum_exp",
    shortcuts=["scipy.special.logsumexp"],
    hints=[
        "Find each row's largest score, m. You need it twice.",
        "To subtract m from its row it must have shape (N, 1). To add it back at the end it must have shape (N,).",
    ],
)
ex.example(scores=[[0.0, 0.0]])
ex.example(scores=[[1.0, 3.0]])
ex.example(scores=[[0.0, 0.0], [1.0, 3.0]])
for table in EXTREMES:
    ex.example(scores=table)
ex.cases(lambda rng: ({"scores": table} for table in score_tables(rng)))


@ex.mistake(
    "no shift",
    "The exponentials of such scores overflow or vanish. Exponentiate nothing but shifted scores.",
)
def _(scores):
    return np.log(np.exp(scores).sum(axis=1))


@ex.mistake(
    "shift not added back",
    "The shift cancels in softmax, but not here. What did you take out of each row?",
)
def _(scores):
    return np.log(np.exp(scores - scores.max(axis=1, keepdims=True)).sum(axis=1))


@ex.mistake(
    "shift by the global max",
    "One shift serves all your rows, so a low row underflows. Each needs its own.",
)
def _(scores):
    return scores.max() + np.log(np.exp(scores - scores.max()).sum(axis=1))


@ex.mistake(
    "shift never upwards",
    "You shift high rows down, but never low rows up, and those underflow to log 0.",
)
def _(scores):
    top = np.maximum(0, scores.max(axis=1))
    return top + np.log(np.exp(scores - top[:, None]).sum(axis=1))


@ex.mistake(
    "column plus row",
    "You add maxima of shape (N, 1) to logs of shape (N,), and they broadcast to (N, N).",
)
def _(scores):
    top = scores.max(axis=1, keepdims=True)
    return top + np.log(np.exp(scores - top).sum(axis=1))


@ex.mistake(
    "left as a column",
    "The numbers are right, but they are still a column, of shape (N, 1).",
)
def _(scores):
    top = scores.max(axis=1, keepdims=True)
    return top + np.log(np.exp(scores - top).sum(axis=1, keepdims=True))


@ex.mistake(
    "keepdims missing",
    "The rows' maxima, of shape (N,), are being spread across the columns.",
)
def _(scores):
    return scores.max(axis=1) + np.log(np.exp(scores - scores.max(axis=1)).sum(axis=1))


@ex.mistake(
    "wrong axis", "You combine each column. An example's scores lie along a row."
)
def _(scores):
    return np.logaddexp.reduce(scores, axis=0)


@ex.mistake(
    "log base 10",
    "Your logarithm is to base 10. The natural log is the one that undoes `np.exp`.",
)
def _(scores):
    return scores.max(axis=1) + np.log10(
        np.exp(scores - scores.max(axis=1, keepdims=True)).sum(axis=1)
    )


@ex.mistake(
    "shift added inside the log",
    "You add the largest score back inside the log. It belongs outside.",
)
def _(scores):
    top = scores.max(axis=1)
    powers = np.exp(scores - top[:, None])
    return np.log(powers.sum(axis=1) + top)


@ex.mistake(
    "shift subtracted twice",
    "You subtract the largest score again at the end. Having taken it out, you must put it back.",
)
def _(scores):
    top = scores.max(axis=1)
    powers = np.exp(scores - top[:, None])
    return np.log(powers.sum(axis=1)) - top


@ex.mistake(
    "log before the sum",
    "You take logs before adding, which only undoes the exponentials. The sum comes first.",
)
def _(scores):
    top = scores.max(axis=1)
    powers = np.exp(scores - top[:, None])
    return top + np.log(powers).sum(axis=1)


@ex.mistake(
    "summed over everything",
    "Your sum runs over the whole table. Each row needs its own.",
)
def _(scores):
    top = scores.max(axis=1)
    powers = np.exp(scores - top[:, None])
    return top + np.log(powers.sum())


@ex.mistake("no log", "You add up the exponentials, but never take the log.")
def _(scores):
    top = scores.max(axis=1)
    powers = np.exp(scores - top[:, None])
    return top + powers.sum(axis=1)


@ex.also_right
def _(scores):
    return [
        max(row) + np.log(sum(np.exp(score - max(row)) for score in row))
        for row in scores
    ]


@ex.also_right
def _(scores):
    total = scores[:, 0].astype(np.float32)
    for column in scores.T[1:].astype(np.float32):
        total = np.maximum(total, column) + np.log1p(np.exp(-abs(total - column)))
    return total


# %% check="softmax_loss"
ex = Exercise(
    softmax_loss,
    library="hingelab.losses.softmax_loss",
    hints=[
        "Use the form of the loss that has no probabilities in it.",
        "Each example's loss is its row's log-sum-exp minus one of its scores.",
        "Indexing with an array of row numbers and an array of column numbers picks one entry from each row.",
    ],
)
ex.example(scores=[[0.0, 0.0]], y=[0])
ex.example(scores=[[1.0, 3.0]], y=[0])
ex.example(scores=[[0.0, 1000.0]], y=[0])
ex.example(scores=[[0.0, 0.0], [1.0, 3.0]], y=[1, 0])
for table in EXTREMES:
    ex.example(scores=table, y=[1] * len(table))


@ex.cases
def _(rng):
    for table in score_tables(rng):
        yield {"scores": table, "y": rng.integers(table.shape[1], size=len(table))}


@ex.mistake(
    "log of an underflowed probability",
    "A probability underflowed to 0 before you took its log. Avoid forming it.",
)
def _(scores, y):
    return -np.log(softmax(scores)[np.arange(len(y)), y]).mean()


@ex.mistake(
    "no shift",
    "The exponentials of such scores overflow or vanish. Which of your functions is safe from that?",
)
def _(scores, y):
    return -np.log(
        np.exp(scores)[np.arange(len(y)), y] / np.exp(scores).sum(axis=1)
    ).mean()


@ex.mistake(
    "an epsilon caps the loss",
    "A small constant keeps your log from 0, and so caps the loss. Do without it.",
)
def _(scores, y):
    return -np.log(softmax(scores)[np.arange(len(y)), y] + 1e-12).mean()


@ex.mistake(
    "sign",
    "This is the mean log probability, which is never positive. The loss is its negative.",
)
def _(scores, y):
    return (scores[np.arange(len(y)), y] - log_sum_exp(scores)).mean()


@ex.mistake(
    "sum for mean",
    "You add up the examples' losses. The loss of a data set is their mean.",
)
def _(scores, y):
    return (log_sum_exp(scores) - scores[np.arange(len(y)), y]).sum()


@ex.mistake(
    "log base 10", "Your logarithm is to base 10. The loss uses the natural log."
)
def _(scores, y):
    return (log_sum_exp(scores) - scores[np.arange(len(y)), y]).mean() / np.log(10)


@ex.mistake("log base 2", "Your logarithm is to base 2. The loss uses the natural log.")
def _(scores, y):
    return (log_sum_exp(scores) - scores[np.arange(len(y)), y]).mean() / np.log(2)


@ex.mistake(
    "whole columns picked",
    "You pick whole columns of scores. Each row has just one true score.",
)
def _(scores, y):
    return (log_sum_exp(scores) - scores[:, y]).mean()


@ex.mistake(
    "all classes counted",
    "You average minus the log probability over all classes. Only the true one counts.",
)
def _(scores, y):
    return (log_sum_exp(scores)[:, None] - scores).mean()


@ex.mistake(
    "one loss for each example", "These are the examples' own losses. One step is left."
)
def _(scores, y):
    return log_sum_exp(scores) - scores[np.arange(len(y)), y]


@ex.mistake(
    "shifts in place",
    "Your shift, probably a `-=`, overwrites the caller's scores. Make a new array.",
)
def _(scores, y):
    scores -= scores.max(axis=1, keepdims=True)
    return (np.log(np.exp(scores).sum(axis=1)) - scores[np.arange(len(y)), y]).mean()


@ex.mistake(
    "top score for true score",
    "You subtract each row's largest score. Is that always the true class's?",
)
def _(scores, y):
    return (log_sum_exp(scores) - scores.max(axis=1)).mean()


@ex.mistake(
    "label for true score",
    "You subtract the true class's number, `y[i]`. The formula subtracts that class's score.",
)
def _(scores, y):
    return (log_sum_exp(scores) - y).mean()


@ex.mistake(
    "probability for true score",
    "You subtract the true class's probability. The formula subtracts its score.",
)
def _(scores, y):
    return (log_sum_exp(scores) - softmax(scores)[np.arange(len(y)), y]).mean()


@ex.mistake(
    "true score added",
    "You add the true score, so raising it raises your loss. It should lower it.",
)
def _(scores, y):
    return (log_sum_exp(scores) + scores[np.arange(len(y)), y]).mean()


@ex.mistake(
    "mean before the log",
    "You average the probabilities and then take one log. Each example has a log of its own.",
)
def _(scores, y):
    return -np.log(softmax(scores)[np.arange(len(y)), y].mean())


@ex.also_right
def _(scores, y):
    total = 0.0
    for row, label in zip(scores, y, strict=True):
        row = row - row.max()
        total -= row[label] - np.log(np.exp(row).sum())
    return total / len(y)


@ex.also_right
def _(scores, y):
    log_p = (scores - log_sum_exp(scores)[:, None]).astype(np.float32)
    return -np.einsum("nc,nc", np.eye(scores.shape[1])[y], log_p) / len(y)


# %% check="kl_divergence"
ex = Exercise(
    kl_divergence,
    library="hingelab.losses.kl_divergence",
    shortcuts=["scipy.stats.entropy", "scipy.special.rel_entr", "scipy.special.kl_div"],
    hints=[
        "In floating point, `0 * np.log(0)` is `nan`, so the entries where `t` is 0 need care.",
        "Start from an array of zeros, and use the mask `t > 0` to fill in only the terms that count.",
    ],
)
ex.example(t=[[0.5, 0.5]], p=[[0.25, 0.75]])
ex.example(t=[[1.0, 0.0]], p=[[0.5, 0.5]])
ex.example(t=[[0.5, 0.5, 0.0]], p=[[0.25, 0.75, 0.0]])
ex.example(t=[[0.25, 0.75], [0.0, 1.0]], p=[[0.25, 0.75], [0.8, 0.2]])
ex.example(t=[[1.0, 0.0]], p=[[1e-30, 1.0]])


@ex.cases
def _(rng):
    for n, c in [(1, 4), (3, 2), (3, 3), (2, 5)]:
        t, p = (rng.multinomial(20 - c, np.full(c, 1 / c), size=(2, n)) + 1) / 20
        yield {"t": t, "p": p}
        yield {"t": np.eye(c)[rng.integers(c, size=n)], "p": p}


@ex.mistake(
    "0 log 0",
    "Where `t` is 0, your term is 0 times an infinite log, which is NaN. It should be 0.",
)
def _(t, p):
    return (t * np.log(t / p)).sum(axis=1)


@ex.mistake(
    "0 / 0",
    "You handle a 0 in `t` alone, but not a class to which both `t` and `p` give 0.",
)
def _(t, p):
    return (t * (np.log(np.where(t > 0, t, 1)) - np.log(p))).sum(axis=1)


@ex.mistake(
    "t and p swapped",
    "This is KL(p ‖ t). The terms are weighted by the target, and the order matters.",
)
def _(t, p):
    return np.where(t > 0, p * np.log(p / t), 0).sum(axis=1)


@ex.mistake(
    "ratio upside down",
    "The ratio inside your log is upside down. A divergence is never negative.",
)
def _(t, p):
    return np.where(t > 0, t * np.log(p / t), 0).sum(axis=1)


@ex.mistake(
    "cross-entropy",
    "This is the cross-entropy. It is not 0 when `p` equals `t`: what must be subtracted?",
)
def _(t, p):
    return -np.where(t > 0, t * np.log(p), 0).sum(axis=1)


@ex.mistake(
    "summed over everything",
    "You add up the whole table, but each row has a divergence of its own. (Indexing with a mask loses the rows.)",
)
def _(t, p):
    return np.where(t > 0, t * np.log(t / p), 0).sum()


@ex.mistake("log base 2", "Your logarithm is to base 2. We use the natural log.")
def _(t, p):
    return np.where(t > 0, t * np.log2(t / p), 0).sum(axis=1)


@ex.mistake(
    "an epsilon caps the divergence",
    "A small constant swamps a tiny `p`, and so caps the result. Leave out the terms where `t` is 0 instead.",
)
def _(t, p):
    return (t * np.log((t + 1e-12) / (p + 1e-12))).sum(axis=1)


@ex.mistake(
    "ratio of logs",
    "You divide one log by another. The formula has the log of a ratio.",
)
def _(t, p):
    return np.nansum(t * np.log(t) / np.log(p), axis=1)


@ex.mistake(
    "mean over classes",
    "You average over the classes. The weights in `t` already make the sum a mean.",
)
def _(t, p):
    return np.where(t > 0, t * np.log(t / p), 0).mean(axis=1)


@ex.mistake(
    "NaN removed after the sum",
    "One NaN spoils a row's sum, and you then turn the whole sum into 0. Deal with the term before adding.",
)
def _(t, p):
    return np.nan_to_num((t * np.log(t / p)).sum(axis=1))


@ex.also_right
def _(t, p):
    return np.nansum(t * np.log(t / p), axis=1)


@ex.also_right
def _(targets, predictions):
    return [
        sum(a * (np.log(a) - np.log(b)) for a, b in zip(t, p, strict=True) if a)
        for t, p in zip(targets, predictions, strict=True)
    ]
