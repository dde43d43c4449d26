"""Cases, hints and known mistakes for the exercises in 08_training.py."""

import numpy as np

from hingelab.authoring.spec import (
    Code,
    Exercise,
)

from lesson import (
    confusion_matrix,
    expected_error,
    gradient_descent,
    local_search,
    minibatches,
    momentum_step,
)

# %% check="local_search"
ex = Exercise(
    local_search,
    library="hingelab.optimise.local_search",
    hints=[
        "Keep two things up to date as you loop: the best weights so far, and their loss.",
        "Build each trial as a new array. Then a rejected nudge needs no undoing, and the caller's `w` is safe.",
    ],
)
ex.example(
    loss=Code("lambda w: ((w - 3) ** 2).sum()"), w=[0.0], nudges=[[1.0], [-2.0], [1.5]]
)
ex.example(loss=Code("lambda w: ((w - 3) ** 2).sum()"), w=[0.0], nudges=[[2.0], [-1.0]])
ex.example(loss=Code("lambda w: (w**2).sum()"), w=[1.0], nudges=[[-2.0]])
ex.example(loss=Code("lambda w: (w**2).sum()"), w=[1.0], nudges=[[2.0]])
ex.example(loss=Code("lambda w: (w**2).sum()"), w=[3.0], nudges=[[-1.0], [-1.0]])


@ex.cases
def _(rng):
    # Quarters add and square exactly, so a tie is a tie in any style.
    for shape, tries in [((2,), 6), ((3,), 9), ((2, 3), 7)]:
        loss = Code(f"lambda w: ((w - {rng.integers(1, 4)}) ** 2).sum() - 20")
        yield {
            "loss": loss,
            "w": rng.integers(-8, 8, shape) / 4,
            "nudges": rng.integers(-6, 7, (tries, *shape)) / 4,
        }


@ex.mistake(
    "random search",
    "Each of your trials starts from the first `w`. It should start from the best so far.",
)
def _(loss, w, nudges):
    return min([w, *(w + nudges)], key=loss)


@ex.mistake(
    "best loss not updated",
    "You compare each trial with the loss at the start. The bar should move too.",
)
def _(loss, w, nudges):
    first = loss(w)
    for nudge in nudges:
        w = w + nudge if loss(w + nudge) < first else w
    return w


@ex.mistake(
    "every nudge kept",
    "Nudges that raise the loss stay in your weights. They should leave no trace.",
)
def _(loss, w, nudges):
    return w + nudges.sum(axis=0)


@ex.mistake("climbs", "You keep the nudges that raise the loss. Lower is better.")
def _(loss, w, nudges):
    for nudge in nudges:
        w = max(w, w + nudge, key=loss)
    return w


@ex.mistake(
    "ties kept",
    "You keep a nudge that leaves the loss as it was. It must be strictly lower.",
)
def _(loss, w, nudges):
    for nudge in nudges:
        w = min(w + nudge, w, key=loss)
    return w


@ex.mistake(
    "start not measured",
    "You keep the first nudge whatever it does. It has to beat the starting loss.",
)
def _(loss, w, nudges):
    w = w + nudges[0]
    for nudge in nudges[1:]:
        w = min(w, w + nudge, key=loss)
    return w


@ex.mistake(
    "loss returned", "This is the lowest loss. Return the weights that reach it."
)
def _(loss, w, nudges):
    for nudge in nudges:
        w = min(w, w + nudge, key=loss)
    return loss(w)


@ex.mistake(
    "first nudge only",
    "You get no further than the first nudge. Does a `return` or a `break` end your loop early?",
)
def _(loss, w, nudges):
    return min(w, w + nudges[0], key=loss)


@ex.mistake(
    "stops at a bad nudge",
    "You stop at the first nudge that fails. Skip it, and go on to the next.",
)
def _(loss, w, nudges):
    for nudge in nudges:
        if loss(w + nudge) >= loss(w):
            break
        w = w + nudge
    return w


@ex.also_right
def _(f, start, moves):
    for move in moves:
        start = min(start, start + move, key=f)
    return start.tolist()


@ex.also_right
def _(loss, w, nudges):
    best = w.astype(np.float32)
    for k in range(len(nudges)):
        if loss(best + nudges[k]) < loss(best):
            best += nudges[k]
    return best


# %% check="gradient_descent"
ex = Exercise(
    gradient_descent,
    library="hingelab.optimise.gradient_descent",
    hints=[
        "Loop `steps` times. Each time, ask for the gradient at the weights that you have now.",
        "`-=` changes an array in place, and the caller would see that. Make a new array, or copy `w` first.",
    ],
)
ex.example(gradient=Code("lambda w: 2 * (w - 3)"), w=[0.0], learning_rate=0.25, steps=1)
ex.example(gradient=Code("lambda w: 2 * (w - 3)"), w=[0.0], learning_rate=0.25, steps=2)
ex.example(gradient=Code("lambda w: 2 * w"), w=[1.0, -2.0], learning_rate=0.1, steps=0)


@ex.cases
def _(rng):
    for shape, steps, formula in [
        ((3,), 4, "2 * w - {}"),
        ((2, 3), 5, "np.tanh(w) + {}"),
        ((4, 1), 3, "w * {}"),
    ]:
        yield {
            "gradient": Code("lambda w: " + formula.format(rng.integers(2, 5))),
            "w": rng.normal(0, 2, shape).round(1),
            "learning_rate": int(rng.integers(5, 20)) / 100,
            "steps": steps,
        }


@ex.mistake("uphill", "Your steps follow the gradient, and the gradient points uphill.")
def _(gradient, w, learning_rate, steps):
    for _ in range(steps):
        w = w + learning_rate * gradient(w)
    return w


@ex.mistake(
    "stale gradient",
    "All your steps use the gradient at the start. It changes as the weights move.",
)
def _(gradient, w, learning_rate, steps):
    return w - steps * learning_rate * gradient(w)


@ex.mistake(
    "rate omitted",
    "Your steps are as long as the gradient itself. Where is the learning rate?",
)
def _(gradient, w, learning_rate, steps):
    for _ in range(steps):
        w = w - gradient(w)
    return w


@ex.mistake(
    "one step only",
    "You get no further than one step. Does each step start where the last one ended?",
)
def _(gradient, w, learning_rate, steps):
    return w - learning_rate * gradient(w) * min(steps, 1)


@ex.mistake(
    "a step too few",
    "You take one step fewer than `steps`. Check where your loop starts and ends.",
)
def _(gradient, w, learning_rate, steps):
    for _ in range(1, steps):
        w = w - learning_rate * gradient(w)
    return w


@ex.mistake(
    "a step too many",
    "You take one step more than `steps`. Check where your loop starts and ends.",
)
def _(gradient, w, learning_rate, steps):
    for _ in range(steps + 1):
        w = w - learning_rate * gradient(w)
    return w


@ex.mistake(
    "the example's gradient",
    "You use 2(w - 3), the gradient of the worked example. Call the `gradient` that you are given.",
)
def _(gradient, w, learning_rate, steps):
    for _ in range(steps):
        w = w - learning_rate * 2 * (w - 3)
    return w


@ex.also_right
def _(slope, start, eta, count):
    weights = start.astype(np.float32)
    while count > 0:
        weights -= slope(weights) * eta
        count -= 1
    return weights


@ex.also_right
def _(gradient, w, learning_rate, steps):
    path = [w]
    for step in range(steps):
        path.append(path[step] + -learning_rate * gradient(path[step]))
    return path[-1].tolist()


# %% check="minibatches"
ex = Exercise(
    minibatches,
    library="hingelab.optimise.minibatches",
    shortcuts=["sklearn.utils.gen_batches"],
    integers=True,
    hints=[
        "At which positions do the pieces start? `range` takes a third argument, the stride.",
        "A slice that runs past the end of an array just stops there, so the last piece needs no special care.",
    ],
)
ex.example(order=[3, 0, 4, 1, 2], batch_size=2)
ex.example(order=[2, 3, 1, 0], batch_size=2)
ex.example(order=[1, 0], batch_size=5)


@ex.cases
def _(rng):
    for n, size in [(1, 1), (3, 1), (7, 3), (9, 4), (12, 4)]:
        yield {"order": rng.permutation(n), "batch_size": size}


@ex.mistake(
    "remainder dropped",
    "The examples after the last full minibatch are missing. They need a turn too.",
)
def _(order, batch_size):
    return [
        order[k * batch_size : (k + 1) * batch_size]
        for k in range(len(order) // batch_size)
    ]


@ex.mistake(
    "empty last piece",
    "When the batch size divides N exactly, you add an empty piece at the end.",
)
def _(order, batch_size):
    return [
        order[k * batch_size : (k + 1) * batch_size]
        for k in range(len(order) // batch_size + 1)
    ]


@ex.mistake(
    "shuffle lost",
    "Your pieces count up from 0, so the shuffle is lost. Take the entries of `order`.",
)
def _(order, batch_size):
    return np.split(np.arange(len(order)), range(batch_size, len(order), batch_size))


@ex.mistake(
    "size taken for count",
    "You make `batch_size` pieces. It is the length of a piece, not their number.",
)
def _(order, batch_size):
    return np.array_split(order, batch_size)


@ex.mistake(
    "evened out",
    "You even out the lengths. Here every piece but the last has exactly `batch_size` entries.",
)
def _(order, batch_size):
    return np.array_split(order, -(-len(order) // batch_size))


@ex.mistake(
    "end fixed",
    "Every slice of yours ends at `batch_size`. A slice takes a start and an end, not a start and a length.",
)
def _(order, batch_size):
    return [order[start:batch_size] for start in range(0, len(order), batch_size)]


@ex.mistake(
    "pieces overlap",
    "Your pieces start one place apart, so they overlap. Each should start where the last one ended.",
)
def _(order, batch_size):
    return [order[k : k + batch_size] for k in range(-(-len(order) // batch_size))]


@ex.also_right
def _(order, batch_size):
    return np.split(order, np.arange(batch_size, len(order), batch_size))


@ex.also_right
def _(indices, size):
    pieces = []
    for position, index in enumerate(indices):
        if position % size == 0:
            pieces.append([])
        pieces[-1].append(int(index))
    return pieces


# %% check="momentum_step"
ex = Exercise(
    momentum_step,
    returns=["w", "velocity"],
    library="hingelab.optimise.momentum_step",
    hints=[
        "Work out the new velocity first. The weights move by that, not by the old one.",
        "With a momentum of 0, your function should take a plain step of gradient descent.",
    ],
)
ex.example(w=[1.0], velocity=[-0.5], gradient=[2.0], learning_rate=0.1, momentum=0.9)
ex.example(
    w=[1.0, 4.0],
    velocity=[3.0, 3.0],
    gradient=[2.0, -4.0],
    learning_rate=0.25,
    momentum=0.0,
)


@ex.cases
def _(rng):
    for shape, momentum in [((3,), 0.5), ((2, 3), 0.9), ((1, 4), 0.8)]:
        w, velocity, gradient = rng.normal(0, 2, (3, *shape)).round(1)
        eta = int(rng.integers(5, 40)) / 100
        yield {
            "w": w,
            "velocity": velocity,
            "gradient": gradient,
            "learning_rate": eta,
            "momentum": momentum,
        }


@ex.mistake(
    "old velocity", "Your weights move by the old velocity. Update the velocity first."
)
def _(w, velocity, gradient, learning_rate, momentum):
    return w + velocity, momentum * velocity - learning_rate * gradient


@ex.mistake("uphill", "The gradient pushes your velocity uphill. Check its sign.")
def _(w, velocity, gradient, learning_rate, momentum):
    v = momentum * velocity + learning_rate * gradient
    return w + v, v


@ex.mistake(
    "velocity subtracted",
    "Your velocity already points downhill, but the weights move against it.",
)
def _(w, velocity, gradient, learning_rate, momentum):
    v = momentum * velocity - learning_rate * gradient
    return w - v, v


@ex.mistake(
    "no friction",
    "You keep all of the old velocity, so it never dies away. Where is `momentum`?",
)
def _(w, velocity, gradient, learning_rate, momentum):
    v = velocity - learning_rate * gradient
    return w + v, v


@ex.mistake(
    "velocity not updated", "The weights are right, but you hand back the old velocity."
)
def _(w, velocity, gradient, learning_rate, momentum):
    return w + momentum * velocity - learning_rate * gradient, velocity


@ex.mistake(
    "another convention",
    "Some libraries add up raw gradients and apply the rate afterwards. Here the rate goes into the velocity.",
)
def _(w, velocity, gradient, learning_rate, momentum):
    v = momentum * velocity + gradient
    return w - learning_rate * v, v


@ex.mistake(
    "pair swapped",
    "Both arrays are right, but the weights come first and the velocity second.",
)
def _(w, velocity, gradient, learning_rate, momentum):
    v = momentum * velocity - learning_rate * gradient
    return v, w + v


@ex.mistake(
    "rate applied twice",
    "Your velocity is right, and holds the learning rate already. The weights move by all of it.",
)
def _(w, velocity, gradient, learning_rate, momentum):
    v = momentum * velocity - learning_rate * gradient
    return w + learning_rate * v, v


@ex.also_right
def _(w, v, g, eta, mu):
    w, v = w.copy(), v.copy()
    v *= mu
    v -= eta * g
    w += v
    return [w, v]


@ex.also_right
def _(w, velocity, gradient, learning_rate, momentum):
    moved = w - learning_rate * gradient + momentum * velocity
    return moved.astype(np.float32), (moved - w).tolist()


# %% check="confusion_matrix"
ex = Exercise(
    confusion_matrix,
    library="hingelab.metrics.confusion_matrix",
    shortcuts=["sklearn.metrics.confusion_matrix", "scipy.stats.contingency.crosstab"],
    hints=[
        "Start from a table of zeros. Each example adds 1 to exactly one entry.",
        "An example's true class picks the row, and its prediction picks the column.",
    ],
)
ex.example(predicted=[0, 1, 1, 1], y=[0, 0, 0, 1], C=2)
ex.example(predicted=[1], y=[0], C=3)
# A count above 255, which an array of int8 or uint8 cannot hold.
ex.example(predicted=[1] * 260 + [0], y=[1] * 261, C=2)
ex.equivalent("counts = np.zeros((C, C))", "Counts held as floats are the same counts.")


@ex.cases
def _(rng):
    for n, c, used in [(7, 3, 3), (12, 4, 4), (6, 5, 3)]:
        yield {
            "predicted": rng.integers(used, size=n),
            "y": rng.integers(used, size=n),
            "C": c,
        }


@ex.mistake(
    "counts in a small dtype",
    "Your counts are right until they grow large, and then wrap around. How much can your table's dtype hold?",
)
def _(predicted, y, C):
    counts = np.zeros((C, C), np.uint8)
    np.add.at(counts, (y, predicted), 1)
    return counts


@ex.mistake(
    "transposed", "Your rows are the predictions. Here a row belongs to a true class."
)
def _(predicted, y, C):
    return np.eye(C)[predicted].T @ np.eye(C)[y]


@ex.mistake(
    "repeats counted once",
    "None of your counts passes 1. With arrays as indices, `+=` adds only once to an entry that is named twice.",
)
def _(predicted, y, C):
    counts = np.zeros((C, C))
    counts[y, predicted] += 1
    return counts


@ex.mistake(
    "size from the labels",
    "You take the size from the labels that occur. An absent class still has a row.",
)
def _(predicted, y, C):
    one_hot = np.eye(max(y.max(), predicted.max()) + 1)
    return one_hot[y].T @ one_hot[predicted]


@ex.mistake(
    "only the right answers",
    "You count only the right answers. The mistakes belong off the diagonal.",
)
def _(predicted, y, C):
    return np.diag(np.bincount(y[y == predicted], minlength=C))


@ex.mistake(
    "every pair counted",
    "You pair every label with every prediction. Each example has just one of each.",
)
def _(predicted, y, C):
    return np.outer(np.bincount(y, minlength=C), np.bincount(predicted, minlength=C))


@ex.also_right
def _(predicted, y, C):
    return np.eye(C)[y].T @ np.eye(C)[predicted]


@ex.also_right
def _(guesses, truth, classes):
    return [
        [int(np.sum((truth == i) & (guesses == j))) for j in range(classes)]
        for i in range(classes)
    ]


# %% check="expected_error"
ex = Exercise(
    expected_error,
    library="hingelab.teaching.decomposition.expected_error",
    hints=[
        "At one point, the chance of being right is one entry of that point's row. Which one?",
        "Pick that entry from each row, as you picked true scores for the losses. Being wrong is everything else.",
    ],
)
ex.example(predicted=[0, 1], p=[[0.8, 0.2], [0.6, 0.4]])
ex.example(predicted=[2], p=[[0.5, 0.3, 0.2]])


@ex.cases
def _(rng):
    for n, c in [(5, 2), (3, 4), (6, 3)]:
        yield {
            "predicted": rng.integers(c, size=n),
            "p": rng.multinomial(20, rng.dirichlet([2] * c), size=n) / 20,
        }


@ex.mistake("accuracy for error", "This is the chance of being right.")
def _(predicted, p):
    return p[np.arange(len(p)), predicted].mean()


@ex.mistake(
    "the best rule's error",
    "This is the error of always picking the likeliest class. Use `predicted`.",
)
def _(predicted, p):
    return 1 - p.max(axis=1).mean()


@ex.mistake(
    "likeliest class taken as certain",
    "You count disagreements with the likeliest class. But the label is not always the likeliest class.",
)
def _(predicted, p):
    return np.mean(predicted != p.argmax(axis=1))


@ex.mistake(
    "sum for mean", "You add up the points' chances. An error rate is their mean."
)
def _(predicted, p):
    return (1 - p[np.arange(len(p)), predicted]).sum()


@ex.mistake(
    "whole columns picked",
    "You pick every prediction's column in every row. Each row has one prediction.",
)
def _(predicted, p):
    return 1 - p[:, predicted].mean()


@ex.mistake(
    "two classes assumed",
    "This is right for two classes only. With more, all the other classes count as wrong.",
)
def _(predicted, p):
    return p[np.arange(len(p)), 1 - predicted].mean()


@ex.also_right
def _(predicted, p):
    return sum(
        np.delete(row, guess).sum() for row, guess in zip(p, predicted, strict=True)
    ) / len(p)


@ex.also_right
def _(guesses, chances):
    return np.float32(
        np.einsum("nc,nc", chances, 1 - np.eye(chances.shape[1])[guesses])
        / len(guesses)
    )
