"""Cases, hints and known mistakes for the exercises in 04_svm_loss.py."""

import numpy as np

import hingelab
from hingelab.authoring.spec import Exercise

from lesson import least_scale, margins, squared_svm_loss, svm_loss, zero_loss_weights


def score_cases(rng):
    """Shapes with N above, below and equal to C; scores that are small, large and far from 0."""
    for n, c, spread, centre in [
        (1, 4, 2, 0),
        (2, 3, 1, 0),
        (5, 3, 2, 0),
        (4, 4, 2, -20),
        (3, 7, 9, 0),
        (6, 5, 1, 3),
    ]:
        yield {
            "scores": rng.normal(centre, spread, (n, c)).round(1),
            "y": rng.integers(c, size=n),
        }


# %% check="margins"
ex = Exercise(
    margins,
    library="hingelab.losses.margins",
    hints=[
        "First get each row's true score, an array of shape (N,).",
        "To subtract it from every entry of its own row, it must be a column, of shape (N, 1).",
        "Once you have applied the formula to every entry, what is left in the true class's place?",
    ],
)
ex.example(scores=[[3.0, 1.0, 2.5]], y=[0])
ex.example(scores=[[1.0, 3.0], [0.5, 0.0]], y=[0, 0])
ex.example(scores=[[2.0, 2.0, 0.5]], y=[1])
ex.cases(score_cases)
ex.vectorised(tile={"scores": (20, 1), "y": (20,)})


@ex.mistake(
    "true class included",
    "The true class is being compared with itself. What does that term come to?",
)
def _(scores, y):
    return np.maximum(0, scores - scores[np.arange(len(y)), y][:, None] + 1)


@ex.mistake(
    "sign flipped",
    "Your terms grow as the true class pulls ahead. Which score is subtracted from which?",
)
def _(scores, y):
    true = np.eye(scores.shape[1], dtype=bool)[y]
    return np.maximum(0, scores[true][:, None] - scores + 1) * ~true


@ex.mistake(
    "margin omitted",
    "A rival that trails by less than 1 costs nothing in yours. Where is the margin?",
)
def _(scores, y):
    return np.maximum(0, scores - scores[np.arange(len(y)), y][:, None])


@ex.mistake(
    "margin subtracted",
    "The margin works in the true class's favour in yours. It should raise the bar.",
)
def _(scores, y):
    return np.maximum(0, scores - scores[np.arange(len(y)), y][:, None] - 1)


@ex.mistake(
    "no clamp",
    "Some of your terms are negative. A lead beyond the margin earns no refund.",
)
def _(scores, y):
    true = np.eye(scores.shape[1], dtype=bool)[y]
    return (scores - scores[true][:, None] + 1) * ~true


@ex.mistake(
    "true scores along the wrong axis",
    "The true scores, of shape (N,), are being spread across the columns. Each belongs to a row.",
)
def _(scores, y):
    true = np.eye(scores.shape[1], dtype=bool)[y]
    return np.maximum(0, scores - scores[true] + 1) * ~true


@ex.mistake(
    "whole columns zeroed",
    "You zero a class's column in every row. Each row has its own true class.",
)
def _(scores, y):
    terms = np.maximum(0, scores - scores[np.arange(len(y)), y][:, None] + 1)
    terms[:, y] = 0
    return terms


@ex.mistake(
    "top score for true score",
    "You measure from each row's largest score. Is that always the true class's?",
)
def _(scores, y):
    return np.maximum(0, scores - scores.max(axis=1, keepdims=True) + 1) * (
        1 - np.eye(scores.shape[1])[y]
    )


@ex.mistake(
    "margin outside the max",
    "You add the 1 after taking the max, so even a distant rival costs 1. It belongs inside.",
)
def _(scores, y):
    true = np.eye(scores.shape[1], dtype=bool)[y]
    return (np.maximum(0, scores - scores[true][:, None]) + 1) * ~true


@ex.mistake(
    "every 1 zeroed",
    "You zero every term that equals 1, but a rival that ties costs 1 too. Find the true class by its position.",
)
def _(scores, y):
    terms = np.maximum(0, scores - scores[np.arange(len(y)), y][:, None] + 1)
    return np.where(terms == 1, 0, terms)


@ex.mistake(
    "whole rows zeroed",
    "You use the classes in `y` as row numbers, and zero whole rows. One entry needs a row and a column.",
)
def _(scores, y):
    terms = np.maximum(0, scores - scores[np.arange(len(y)), y][:, None] + 1)
    terms[y] = 0
    return terms


@ex.mistake(
    "label for true score",
    "You subtract the true class's number, `y[i]`. The formula subtracts that class's score.",
)
def _(scores, y):
    true = np.eye(scores.shape[1], dtype=bool)[y]
    return np.maximum(0, scores - y[:, None] + 1) * ~true


@ex.mistake(
    "diagonal zeroed",
    "You skip column i in row i. That suits the three photos, but the true class of row i is `y[i]`.",
)
def _(scores, y):
    terms = np.maximum(0, scores - scores[np.arange(len(y)), y][:, None] + 1)
    return terms * (1 - np.eye(*scores.shape))


@ex.mistake(
    "first row only",
    "Only your first row is filled in. Is the `return` inside the loop?",
)
def _(scores, y):
    true = np.eye(scores.shape[1], dtype=bool)[y]
    terms = np.maximum(0, scores - scores[np.arange(len(y)), y][:, None] + 1)
    terms[1:] = 0
    return terms * ~true


@ex.also_right
def _(scores, y):
    return [
        [
            0.0 if j == label else max(0.0, score - row[label] + 1)
            for j, score in enumerate(row)
        ]
        for row, label in zip(scores, y, strict=True)
    ]


@ex.also_right
def _(s, labels):
    one_hot = np.eye(s.shape[1], dtype=np.float32)[labels]
    s = s.astype(np.float32)
    return (s + 1 - one_hot - np.einsum("nc,nc->n", s, one_hot)[:, None]).clip(min=0)


# %% check="svm_loss"
ex = Exercise(
    svm_loss,
    library="hingelab.losses.svm_loss",
    hints=[
        "There are two reductions: one over the classes, and one over the examples.",
        "Add up each row of the hinge terms to get the N losses, then average those.",
    ],
)
ex.example(scores=[[3.0, 1.0, 2.5]], y=[0])
ex.example(scores=[[1.0, 3.0], [0.5, 0.0]], y=[0, 0])
ex.example(scores=[[4.0, 1.0, 2.0]], y=[0])
ex.cases(score_cases)


@ex.mistake(
    "true class included",
    "The sum runs over the wrong classes only. What does the true class's term add?",
)
def _(scores, y):
    return margins(scores, y).sum(axis=1).mean() + 1


@ex.mistake(
    "sum for mean",
    "You add up the examples' losses. The loss of a data set is their mean.",
)
def _(scores, y):
    return margins(scores, y).sum()


@ex.mistake(
    "mean over classes too",
    "You average over the classes as well. Within one example, the terms add up.",
)
def _(scores, y):
    return margins(scores, y).mean()


@ex.mistake(
    "divided by C",
    "You average over the classes and add over the examples. It is the other way round.",
)
def _(scores, y):
    return margins(scores, y).sum(axis=0).mean()


@ex.mistake(
    "only the worst class",
    "Only each example's strongest rival counts in yours. Every wrong class has a term.",
)
def _(scores, y):
    return margins(scores, y).max(axis=1).mean()


@ex.mistake(
    "one loss for each example", "These are the examples' own losses. One step is left."
)
def _(scores, y):
    return margins(scores, y).sum(axis=1)


@ex.mistake(
    "sign flipped",
    "Your loss grows as the true class pulls ahead. Which score is subtracted from which?",
)
def _(scores, y):
    return margins(-scores, y).sum(axis=1).mean()


@ex.mistake(
    "margin omitted",
    "A rival that trails by less than 1 costs nothing in yours. Where is the margin?",
)
def _(scores, y):
    return (
        np.maximum(0, scores - scores[np.arange(len(y)), y][:, None]).sum(axis=1).mean()
    )


@ex.mistake(
    "no clamp",
    "Rivals that are far behind lower your loss. A lead beyond the margin earns no refund.",
)
def _(scores, y):
    return (scores - scores[np.arange(len(y)), y][:, None] + 1).sum(axis=1).mean() - 1


@ex.mistake(
    "true scores along the wrong axis",
    "The true scores, of shape (N,), are being spread across the columns. Each belongs to a row.",
)
def _(scores, y):
    true = np.eye(scores.shape[1], dtype=bool)[y]
    return (np.maximum(0, scores - scores[true] + 1) * ~true).sum() / len(y)


@ex.mistake(
    "divided by 3",
    "You always divide by 3, the number of photos. Take N from the arguments.",
)
def _(scores, y):
    return margins(scores, y).sum() / 3


@ex.also_right
def _(scores, y):
    total = 0
    for i in range(len(y)):
        for j in range(scores.shape[1]):
            if j != y[i]:
                total += max(0, scores[i, j] - scores[i, y[i]] + 1)
    return total / len(y)


@ex.also_right
def _(scores, y):
    true = np.take_along_axis(scores, y[:, None], axis=1)
    return np.float32(np.maximum(scores - true + 1, 0).sum() / len(scores) - 1)


# %% check="squared_svm_loss"
ex = Exercise(
    squared_svm_loss,
    library="hingelab.losses.squared_svm_loss",
    hints=[
        "Start from `margins`, not from `svm_loss`.",
        "The order is: clamp at 0, square, add up each row, average.",
    ],
)
ex.example(scores=[[3.0, 1.0, 2.5]], y=[0])
ex.example(scores=[[1.0, 2.0, 3.0]], y=[0])
ex.cases(score_cases)


@ex.mistake(
    "sum squared",
    "You square each example's total. The square belongs on each term, before they are added.",
)
def _(scores, y):
    return (margins(scores, y).sum(axis=1) ** 2).mean()


@ex.mistake(
    "whole loss squared",
    "You square the finished SVM loss. The square belongs on each term.",
)
def _(scores, y):
    return margins(scores, y).sum(axis=1).mean() ** 2


@ex.mistake("not squared", "This is the plain SVM loss: nothing is squared.")
def _(scores, y):
    return margins(scores, y).sum(axis=1).mean()


@ex.mistake(
    "squared before the clamp",
    "Rivals that are far behind cost a lot in yours. Which comes first, max or square?",
)
def _(scores, y):
    return ((scores - scores[np.arange(len(y)), y][:, None] + 1) ** 2).sum(
        axis=1
    ).mean() - 1


@ex.mistake(
    "true class included",
    "The sum runs over the wrong classes only. What does the true class's term add?",
)
def _(scores, y):
    return (margins(scores, y) ** 2).sum(axis=1).mean() + 1


@ex.mistake(
    "sum for mean",
    "You add up the examples' losses. The loss of a data set is their mean.",
)
def _(scores, y):
    return (margins(scores, y) ** 2).sum()


@ex.mistake(
    "mean over classes too",
    "You average over the classes as well. Within one example, the terms add up.",
)
def _(scores, y):
    return (margins(scores, y) ** 2).mean()


@ex.mistake(
    "grand total squared",
    "You add up all the terms and then square. The square belongs on each term.",
)
def _(scores, y):
    return margins(scores, y).sum() ** 2 / len(y)


@ex.mistake(
    "scores squared",
    "You square the scores. The square belongs on the hinge terms that are made from them.",
)
def _(scores, y):
    return margins(scores**2, y).sum(axis=1).mean()


@ex.also_right
def _(scores, y):
    terms = margins(scores, y)
    return np.einsum("nc,nc", terms, terms) / len(y)


@ex.also_right
def _(scores, y):
    losses = []
    for row, label in zip(scores, y, strict=True):
        losses.append(
            sum(max(0, rival - row[label] + 1) ** 2 for rival in np.delete(row, label))
        )
    return sum(losses) / len(losses)


# %% check="zero_loss_weights"
ex = Exercise(
    zero_loss_weights,
    returns=["W", "b"],
    hints=[
        "Point each class's arrow from the middle of the picture towards that class's points.",
        "If every point is in its own region but the loss is not 0, the leads are too small. What makes them larger?",
    ],
)


@ex.goal
def _(result):
    W, b = result
    if W.shape != (3, 2) or b.shape != (3,):
        return f"`W` must have shape (3, 2) and `b` shape (3,); yours have {W.shape} and {b.shape}."
    X, y = hingelab.toy.load("separable")
    scores = X @ W.T + b
    if (loss := hingelab.losses.svm_loss(scores, y)) < 1e-6:
        return None
    if wrong := (scores.argmax(axis=1) != y).sum():
        return f"The loss is {loss:.3g}, with {wrong} of the {len(y)} points in another class's region."
    return f"Every point is classified correctly, but the loss is {loss:.3g}."


@ex.mistake("all zero", "With zero weights all scores are equal, so every lead is 0.")
def _():
    return np.zeros((3, 2)), np.zeros(3)


@ex.also_right
def _():
    return [[-30, 20], [30, 20], [0, -35]], [1, 1, 1]


@ex.also_right
def _():
    X, y = hingelab.toy.load("separable")
    return 2 * np.array([X[y == label].mean(axis=0) for label in range(3)]), np.zeros(3)


# %% check="least_scale"
ex = Exercise(
    least_scale,
    hints=[
        "Scaling the scores by α scales every lead by α. Which lead is the last to reach 1?",
        "Find the smallest lead of a true class over a wrong class, in any row. Leave out its lead over itself.",
    ],
)
ex.example(scores=[[3.0, 1.0, 2.5]], y=[0])
ex.example(scores=[[1.0, 5.0], [6.0, -2.0]], y=[1, 0])
ex.example(scores=[[-3.0, -1.0, -1.25], [2.0, 0.0, 1.0]], y=[1, 0])


@ex.cases
def _(rng):
    for n, c in [(1, 4), (3, 3), (5, 2), (4, 6)]:
        scores, y = rng.normal(0, 3, (n, c)).round(1), rng.integers(c, size=n)
        scores[np.arange(n), y] = scores.max(axis=1) + rng.integers(2, 30, size=n) / 10
        yield {"scores": scores.round(1), "y": y}


@ex.mistake(
    "lead, not factor",
    "This is the smallest lead itself. By what must it be multiplied to reach 1?",
)
def _(scores, y):
    return np.diff(np.sort(scores)[:, -2:]).min()


@ex.mistake(
    "own lead counted",
    "Your result is always infinite. Do you count the true class's lead over itself?",
)
def _(scores, y):
    return 1 / (scores[np.arange(len(y)), y][:, None] - scores).min()


@ex.mistake(
    "easiest example",
    "This satisfies the most comfortable example. Zero loss needs all of them.",
)
def _(scores, y):
    return 1 / np.diff(np.sort(scores)[:, -2:]).max()


@ex.mistake(
    "never below 1",
    "Yours never goes below 1. If every lead is beyond the margin, the scores can shrink.",
)
def _(scores, y):
    return max(1, 1 / np.diff(np.sort(scores)[:, -2:]).min())


@ex.mistake(
    "true score set to 0",
    "You hide the true class by giving it a score of 0, but rivals can score below 0.",
)
def _(scores, y):
    true = np.eye(scores.shape[1], dtype=bool)[y]
    return 1 / (scores[true] - (scores * ~true).max(axis=1)).min()


@ex.mistake(
    "largest lead",
    "This takes the largest lead to 1. Which lead is the last to get there?",
)
def _(scores, y):
    return 1 / np.ptp(scores, axis=1).max()


@ex.mistake(
    "one factor for each example",
    "These are the factors that the rows need separately. One factor must serve them all.",
)
def _(scores, y):
    return 1 / np.diff(np.sort(scores)[:, -2:])[:, 0]


@ex.mistake(
    "mean of the factors",
    "You average the rows' factors, which leaves some row short. Zero loss needs all of them.",
)
def _(scores, y):
    return (1 / np.diff(np.sort(scores)[:, -2:])).mean()


@ex.also_right
def _(scores, y):
    return max(
        1 / (row[label] - rival)
        for row, label in zip(scores, y, strict=True)
        for rival in np.delete(row, label)
    )


@ex.also_right
def _(scores, y):
    ranked = np.sort(scores, axis=1)
    return float((1 / (ranked[:, -1] - ranked[:, -2])).max())
