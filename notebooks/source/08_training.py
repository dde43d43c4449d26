# %% [markdown]
r"""
# Training: finding the best W

You can score a classifier: the loss says how bad its weights are. You can also compute the gradient, which says how
the loss responds to each weight. What is left is the search itself, which we call **training**.

In this lesson you build that search piece by piece, and watch it turn a matrix of zeros into a classifier. Then you
ask why the result still makes mistakes, and what would help. At the end you can train on photos of your own.
"""

# %% role="setup"
import time

import numpy as np

import hingelab

lesson = hingelab.Lesson("08_training")

# %% role="dataset"
DATASET = "fashion-mnist-small"  # or "cifar10", after `hingelab data cifar10`

# %% role="authoring"
from hingelab.authoring.spec import About, Choice, Choices, Number, no, yes

about = About(
    minutes=75,
    needs=["01_nearest_neighbors", "06_gradients", "07_regularization"],
    objectives=[
        "write local search, gradient descent, minibatches and momentum;",
        "choose a learning rate and a batch size by reading a loss curve;",
        "read a confusion matrix, and weigh a linear classifier against kNN;",
        "split an error rate into noise, modelling, estimation and optimisation error, and say what lowers each;",
        "train and test a classifier on your own images.",
    ],
)

# %% [markdown]
r"""
## Three ways to search

We take up to 5,000 images to train on ($N$ of them, each with $D$ features and one of $C$ classes), and keep some
others for **validation**: for comparing classifiers on images that they have not seen. We subtract the mean training
image and divide by the pixels' standard deviation, so that the features lie around 0 with a spread of 1.
"""

# %%
# Demo
data = hingelab.datasets.load(DATASET)
pixels, labels = data.X_train[:6000], data.y_train[:6000]
N, D, C = len(labels) * 5 // 6, pixels.shape[1], len(data.classes)

centred = pixels - pixels[:N].mean(axis=0, dtype=np.float32)
X, X_val = np.split(centred / centred[:N].std(), [N])
y, y_val = np.split(labels, [N])
print(f"{N:,} training and {len(y_val):,} validation images")
print(f"D = {D:,} features, C = {C} classes")

# %% [markdown]
r"""
For now we leave out the bias and the penalty, and use at most 1,000 of the images. The softmax loss then depends on
$W$, of shape $(C, D)$, alone. Picture it as a landscape with one direction for each weight, in which we look for the
lowest point.
"""

# %%
# Demo
W_zero = np.zeros((C, D), dtype=np.float32)


def loss_at(W):
    return hingelab.losses.softmax_loss(X[:1000] @ W.T, y[:1000])


def report(name, W):
    accuracy = np.mean((X_val @ W.T).argmax(axis=1) == y_val)
    print(f"{name:32} loss {loss_at(W):.3f}   validation accuracy {accuracy:.1%}")


report("all zeros", W_zero)

# %% [markdown]
r"""
With zero weights every class gets probability $1/C$, so the loss is $\log C$. That is the mark to beat.

The simplest idea is **random search**: make up many small matrices, and keep the one with the lowest loss.
"""

# %%
# Demo
rng = np.random.default_rng(0)
guesses = rng.standard_normal((200, C, D), dtype=np.float32) * (0.1 / D**0.5)
report("random search, 200 tries", min(guesses, key=loss_at))

# %% [markdown]
r"""
That is some progress, but no try learns anything from the tries before it. **Local search** does: it adds a small
random *nudge* to the best weights so far, and keeps the result only if the loss fell.

Take one weight, the loss $(w - 3)^2$, the start $w = 0$ and the nudges $1, -2, 1.5$. The first leads to 1, and the
loss falls from 9 to 4: keep it. The second leads to $-1$, where the loss is 16: stay at 1. The third leads to 2.5,
where it is 0.25: keep it.

### Exercise: local search

Write `local_search(loss, w, nudges)`. Here `loss` is a function, `w` is a float array of any shape, and each
`nudges[k]` has that shape too. Try the nudges in order, keep each one that makes the loss *strictly* lower, and return
the final weights.
"""


# %% answer="local_search" points=2
def local_search(loss, w, nudges):
    """The weights after trying each nudge, and keeping those that lower loss(w)."""
    ### BEGIN SOLUTION
    lowest = loss(w)
    for nudge in nudges:
        trial = w + nudge
        value = loss(trial)
        if value < lowest:
            w, lowest = trial, value
    return w
    ### END SOLUTION


# %% [markdown]
r"""
### Following the slope

The third way uses the gradient. Lesson 06 called it `dW`; in formulas it is written $\nabla L(w)$. It holds one slope
for each weight, and as a direction it points where the loss rises fastest. **Gradient descent** steps the other way,
again and again:

$$w \leftarrow w - \eta \, \nabla L(w).$$

The arrow means "becomes", and the number $\eta$ (eta) is the **learning rate**.
For $L = (w - 3)^2$ the gradient is $2(w - 3)$. With $\eta = 0.25$,
the first step goes from 0 to $0 - 0.25 \cdot (-6) = 1.5$, and the second to $1.5 - 0.25 \cdot (-3) = 2.25$. The steps
shorten by themselves as the ground levels out.

### Exercise: gradient descent

Write `gradient_descent(gradient, w, learning_rate, steps)`, which returns the weights after `steps` steps. The
function `gradient` gives the gradient at any weights that you pass to it. `steps` may be 0.
"""


# %% answer="gradient_descent" points=2
def gradient_descent(gradient, w, learning_rate, steps):
    """The weights after so many steps from w, a float array of any shape."""
    ### BEGIN SOLUTION
    for _ in range(steps):
        w = w - learning_rate * gradient(w)
    return w
    ### END SOLUTION


# %% predict="race"
race = Choice(
    "On the images, local search gets 200 nudges and gradient descent gets only 10 steps. Which ends with the lower "
    "loss?",
    no(
        "Local search, as it has twenty times as many tries.",
        "A random direction is almost level, so a try gains little.",
    ),
    no(
        "Neither: both reach the lowest point.",
        "With thousands of weights, neither is near it yet.",
    ),
    yes(
        "Gradient descent.",
        "Each step moves every weight the right way, and by a fitting amount.",
    ),
)

# %% [markdown]
r"""
The nudges are the same 200 random matrices as before. (`lesson.yours` runs your function once it passes, and
hingelab's until then.)
"""

# %%
# Demo
search, descend = lesson.yours("local_search"), lesson.yours("gradient_descent")
rate = 8 / D  # with more pixels, a step moves the scores further: so step less
no_bias = np.zeros(C, dtype=np.float32)


def gradient_at(W, rows=slice(1000)):
    dW, _ = hingelab.linear.softmax_gradient(X[rows], y[rows], W, no_bias)
    return dW


report("local search, 200 tries", search(loss_at, W_zero, guesses))
report("gradient descent, 10 steps", descend(gradient_at, W_zero, rate, 10))

# %%
lesson.reveal("race")

# %% [markdown]
r"""
Local search beats random search with the very same matrices, and ten steps of gradient descent beat both. With
thousands of weights, a random nudge moves about half of them the wrong way, so it gains very little. The gradient costs
only about two evaluations of the loss, and gives the slope along **every weight at once**.

Could descent get stuck in a hollow that is not the lowest? Not here. For a linear classifier our losses are
**convex**: the landscape is one bowl.
"""


# %% question="two_steps"
def two_steps(rng):
    centre, start, eta = (
        rng.integers(2, 6),
        -rng.integers(1, 6),
        rng.choice([0.1, 0.2, 0.3, 0.4]),
    )
    gap, shrink = start - centre, 1 - 2 * eta
    return Number(
        f"The loss is (w − {centre})². Gradient descent starts at w = {start} with a learning rate of {eta}. "
        "What is w after two steps?",
        centre + gap * shrink**2,
        f"The gradient is {2 * gap} at the start, so the first step reaches {centre + gap * shrink:.2f}. There the "
        f"gradient is {2 * gap * shrink:.2f}.",
        wrong=[
            (centre + gap * shrink, "That is w after one step."),
            (
                start - 4 * eta * gap,
                "You used the first gradient twice. It changes when w does.",
            ),
            (
                centre + gap * (1 + 2 * eta) ** 2,
                "You went uphill. A step subtracts the gradient.",
            ),
        ],
        hints=[
            f"The gradient is 2(w − {centre}). Work it out afresh before each step."
        ],
    )


# %% [markdown]
r"""
## The learning rate

The gradient describes the ground under your feet, and says nothing of how far that slope goes on. To see what the
length of a step does, take the simplest bowl, $L = w^2$, whose gradient is $2w$.
"""

# %% predict="long_steps"
long_steps = Choice(
    "On the loss w², starting from w = 1, you take steps with a learning rate of 1.05. What happens?",
    no(
        "w reaches 0 sooner than with a small rate.",
        "The first step already carries it past 0, to −1.1.",
    ),
    yes(
        "w swings from side to side, ever wider.",
        "Each step lands higher up the far side, where it is steeper.",
    ),
    no(
        "w swings from side to side, and settles at 0.",
        "That happens for rates between 0.5 and 1.",
    ),
    no(
        "w runs off to the right without turning.", "Every step does set off towards 0."
    ),
)

# %%
# Demo
paths, start = {}, np.array([1.0])
for eta in (0.03, 0.3, 0.9, 1.05):
    paths[eta] = [descend(lambda w: 2 * w, start, eta, steps) for steps in range(8)]

hingelab.plots.training.bowl(paths)

# %%
lesson.reveal("long_steps")

# %% [markdown]
r"""
From left to right: the steps creep, arrive, overshoot but settle, and **diverge**. One line explains all four. A step
takes $w$ to

$$w - \eta \cdot 2w = (1 - 2\eta)\, w,$$

so it multiplies $w$ by $1 - 2\eta$. The weight shrinks only if that factor lies between $-1$ and 1, which means
$0 < \eta < 1$. The steeper the bowl, the smaller the rate must be. A real loss is steep in some directions and shallow
in others, and the one rate has to be safe in the steepest.
"""


# %% question="rate_limit"
def rate_limit(rng):
    steepness = rng.choice([1.25, 2.5, 4, 5, 8, 10])
    return Number(
        f"The loss is {steepness:g}·w². Above what learning rate does gradient descent diverge?",
        1 / steepness,
        f"A step multiplies w by 1 − {2 * steepness:g}η, which falls below −1 when η passes 1/{steepness:g}.",
        wrong=[
            (
                0.5 / steepness,
                "That rate lands on 0 in one step. A somewhat larger one overshoots, but still settles.",
            ),
            (
                2 / steepness,
                "Check the gradient: differentiating the square brings down a factor.",
            ),
            (1, "That is the limit for w². This bowl is steeper."),
        ],
        hints=["Write one step as w times a factor. For which rate is that factor −1?"],
        tolerance=0.002,
    )


# %% [markdown]
r"""
## Minibatches

The loss is a mean over the examples, so its gradient is the mean of their gradients. As with an opinion poll, a small
random sample estimates that mean quite well. So we can take each step on a **minibatch** of a few dozen examples.
This is **stochastic gradient descent**, or SGD.

To give every example its turn, shuffle the indices and cut them into minibatches. One pass through them all is an
**epoch**, and each epoch gets a fresh shuffle.

### Exercise: one epoch's minibatches

Write `minibatches(order, batch_size)`. The array `order` holds indices that are already shuffled. Return a list of
consecutive pieces of it, each of length `batch_size`, except that the last may be shorter. No piece is empty. For
`order = [3, 0, 4, 1, 2]` and a batch size of 2, the pieces are `[3, 0]`, `[4, 1]` and `[2]`.
"""


# %% answer="minibatches" points=1
def minibatches(order, batch_size):
    """A list of arrays: order, (N,), cut into consecutive pieces of batch_size."""
    ### BEGIN SOLUTION
    starts = range(0, len(order), batch_size)
    return [order[start : start + batch_size] for start in starts]
    ### END SOLUTION


# %% predict="one_epoch"
one_epoch = Choice(
    "You have time for one epoch, at a fixed learning rate. Which gets the loss lower: one step on all the images, or "
    "a hundred steps on a hundredth of them each?",
    yes(
        "The hundred steps.",
        "A rough direction is good enough, and each step starts where the last one ended.",
    ),
    no(
        "The one step, as its gradient is exact.",
        "It is exact, but it is only one short step.",
    ),
    no(
        "They tie, as they see the same images.",
        "They do about the same arithmetic, but one moves a hundred times.",
    ),
)

# %%
# Demo
cut = lesson.yours("minibatches")
order = np.random.default_rng(1).permutation(N)

for batch_size in (N, max(2, N // 10), max(1, N // 100)):
    W, batches = W_zero, cut(order, batch_size)
    for rows in batches:
        W = W - rate * gradient_at(W, rows)
    report(f"batch size {batch_size:4}, steps {len(batches):3}", W)

# %%
lesson.reveal("one_epoch")

# %% [markdown]
r"""
Each run used every training image once, and the one with the most steps got furthest.
**Many rough steps beat one exact step.**
The gain has a limit: very small minibatches give noisy directions, and lose the speed of a large matrix product. Sizes
from 32 to 256 are usual.
"""


# %% question="count_steps"
def count_steps(rng):
    size, full, epochs = (
        rng.choice([32, 64, 128]),
        rng.integers(11, 30),
        rng.integers(3, 9),
    )
    examples = size * full + rng.integers(5, 15)
    return Number(
        f"You train on {examples} images for {epochs} epochs with a batch size of {size}, cutting each epoch as "
        "`minibatches` does. How many times are the weights updated?",
        (full + 1) * epochs,
        f"An epoch has {full} full minibatches and a short one, and each gives one update.",
        wrong=[
            (
                full * epochs,
                "What happens to the images that are left over in each epoch?",
            ),
            (full + 1, "That is one epoch."),
            (
                examples * epochs,
                "That counts images. A whole minibatch gives one update.",
            ),
        ],
        hints=["Count the minibatches in one epoch first. A short one counts too."],
        tolerance=0,
    )


# %% [markdown]
r"""
## Momentum

Two troubles remain. Minibatch gradients jitter, and a rate that is safe in the steep directions crawls along the
shallow ones. **Momentum** eases both. Like a rolling ball, the weights get a **velocity** $v$, which starts at 0 and
keeps a share $\mu$ (mu, usually 0.9) of itself from one step to the next:

$$v \leftarrow \mu\, v - \eta\, \nabla L(w), \qquad \text{and then} \qquad w \leftarrow w + v.$$

Pushes that disagree cancel, and pushes that agree add up. With $w = 1$, $v = -0.5$, a gradient of 2, $\eta = 0.1$ and
$\mu = 0.9$, the new velocity is $-0.45 - 0.2 = -0.65$ and the new weight is $0.35$.

### Exercise: one step with momentum

Write `momentum_step(w, velocity, gradient, learning_rate, momentum)`, which returns the pair (new weights, new
velocity). This time `gradient` is an array that has already been computed, and `momentum` is $\mu$.
"""


# %% answer="momentum_step" points=2
def momentum_step(w, velocity, gradient, learning_rate, momentum):
    """The new w and velocity. The first three are float arrays of one shape."""
    ### BEGIN SOLUTION
    new_velocity = momentum * velocity - learning_rate * gradient
    return w + new_velocity, new_velocity
    ### END SOLUTION


# %% [markdown]
r"""
## The training loop

Now put the pieces together: shuffle, cut, take a gradient, step. Here is the whole loop, run for two epochs at a
cautious rate, first without momentum and then with it.
"""

# %%
# Demo
step = lesson.yours("momentum_step")

for momentum in (0.0, 0.9):
    W, velocity = W_zero, np.zeros_like(W_zero)
    shuffler = np.random.default_rng(2)
    for _ in range(2):
        for rows in cut(shuffler.permutation(N), 128):
            W, velocity = step(W, velocity, gradient_at(W, rows), rate / 10, momentum)
    report(f"two epochs, momentum {momentum}", W)

# %% [markdown]
r"""
With the same rate and the same minibatches, momentum gets much further. A steady push builds up a velocity of
$1 + 0.9 + 0.9^2 + \dots = 10$ plain steps, so a momentum of 0.9 is worth about ten times the rate.

`hingelab.linear.train` is this loop with a few additions. It scales the pixels for you, trains $b$ along with $W$, and
adds lesson 07's penalty, `lam * (W**2).sum()`. It also lowers the learning rate steadily to 0, so that the jitter dies
down at the end.

### Watch it learn

The widget below runs that fuller loop with your `momentum_step`. It plots the loss on each minibatch, and draws each
row of $W$ as an image: the class's **template**. For grey images, red weights raise the class's score and blue ones
lower it. For colour images, a template shows the colours that raise it.
"""

# %% predict="small_batches"
small_batches = Choice(
    "You cut the batch size from 128 to 8, and leave the rest alone. How does the curve of minibatch losses change?",
    no(
        "It gets smoother, as there are more steps.",
        "There are more steps, but each point is a mean of fewer losses.",
    ),
    no(
        "It stays the same, as the images are the same.",
        "Each point on it is measured on one minibatch only.",
    ),
    yes(
        "It gets far more jagged.",
        "A mean of 8 losses varies about four times as much as a mean of 128.",
    ),
)

# %% [markdown]
r"""
Press **One step**, and look at the templates. Then press **Start**. For each experiment below, change the setting and
press **Start** again; the run before stays as a dashed line. Going back to a setting brings back its run.

1. Set **Batch size** to 8, to test your prediction, and then back to 128.
2. Set **Learning rate** to 1e-05 (that is, $10^{-5}$), then to 3, then to 0.01. Can you find a better one?
3. At a rate of 0.003, compare **lam** = 10 with **lam** = 0. Watch the templates as well as the accuracy.
4. With **lam** still at 0, set **Momentum** to 0. Which rate brings back the curve that you had?
5. Try the other losses. Each starts from a different value, and likes a different rate.
"""

# %%
# Demo
hingelab.widgets.TrainingExplorer(data, momentum_step=step)

# %%
lesson.reveal("small_batches")

# %% [markdown]
r"""
After one step, each template is little more than an average of its class's images in the first minibatch. That already
beats guessing, although the loss is still near $\log C$: accuracy asks only which score is highest, however tiny the
weights. Later steps work on the images that are still wrong, and add the details that tell similar classes apart. A
large `lam` keeps the templates smooth, and close to the class averages.

At a rate of 3 the loss shoots up, and comes only part of the way back as the rate falls towards 0.

The loss curve is the first thing to look at in any training run:

| The loss | Likely cause | Try |
|---|---|---|
| falls slowly, and is still falling at the end | steps too short, or too few | a higher rate, or more epochs |
| shoots above its starting value | steps too long | a tenth of the rate |
| is jagged around a falling trend | small minibatches | nothing, if validation accuracy rises |
| is low, but validation accuracy lags far behind training | overfitting | a larger `lam`, or more images |
"""

# %% question="read_the_curve"
read_the_curve = Choice(
    "A softmax classifier for 10 classes reports these mean losses over its first five epochs, from W = 0: "
    "2.30, 2.29, 2.28, 2.27, 2.26. What would you try first?",
    no(
        "A tenth of the learning rate.",
        "Nothing here overshoots: the loss falls in every epoch.",
    ),
    no(
        "A larger `lam`.",
        "A penalty fights overfitting, and this classifier has hardly fitted anything.",
    ),
    no(
        "Nothing: training has converged.",
        "The loss falls as fast at the end as at the start, and is still near log 10.",
    ),
    yes(
        "Ten times the learning rate.",
        "A slow, straight descent from log 10 means that the steps are too short.",
    ),
    hints=[
        "What loss do zero weights have with 10 classes? How far has this run got from there?"
    ],
)

# %% [markdown]
r"""
## Three losses, one kind of classifier

The SVM loss wants the true class to lead by a margin. Softmax wants it to have a high probability. One-vs-all trains a
separate yes-or-no classifier for each class. Here is each one, trained at hingelab's default settings.
"""

# %%
# Demo
models = {}
for key in ("svm", "softmax", "one_vs_all"):
    models[key] = hingelab.linear.train(pixels[:N], y, loss=key)
    right = models[key].predict(pixels) == labels
    seen, unseen = right[:N].mean(), right[N:].mean()
    print(f"{key:11} training accuracy {seen:.1%}, validation accuracy {unseen:.1%}")

hingelab.plots.training.templates_by_loss(models, data)

# %% [markdown]
r"""
The validation accuracies lie close together, and the templates in each column look alike. All three losses choose
from the same classifiers, one template for each class, and that limits them more than the choice of loss
does.

## Which mistakes?

Accuracy counts the mistakes. A **confusion matrix** sorts them: its entry $(i, j)$ counts the examples of true class
$i$ that were predicted to be class $j$. With `y = [0, 0, 0, 1]` and `predicted = [0, 1, 1, 1]`:

| | predicted 0 | predicted 1 |
|---|---:|---:|
| **true 0** | 1 | 2 |
| **true 1** | 0 | 1 |

Right answers lie on the diagonal. The share of a class's examples that are found is its **recall**: here $1/3$ for
class 0, and 1 for class 1.

### Exercise: the confusion matrix

Write `confusion_matrix(predicted, y, C)`, which returns the $(C, C)$ counts. Both arrays hold class numbers from 0 to
$C - 1$, and some classes may not occur. A loop is fine.
"""


# %% answer="confusion_matrix" points=2
def confusion_matrix(predicted, y, C):
    """Counts, (C, C), by true class and prediction. predicted and y are (N,)."""
    ### BEGIN SOLUTION
    counts = np.zeros((C, C), dtype=int)
    for i in range(len(y)):
        counts[y[i], predicted[i]] += 1
    return counts
    ### END SOLUTION


# %%
# Demo
confusion = lesson.yours("confusion_matrix")
table = confusion(models["softmax"].predict(pixels[N:]), y_val, C)
hingelab.plots.training.confusion(table, data.classes)

# %% [markdown]
r"""
Each cell is shaded by its share of its row, so the palest cell on the diagonal marks the class with the lowest recall.
Find it, and read along its row: what is that class taken for? Then compare their templates above. Mistakes gather among
classes that share an outline or a background, because a template can only ask which pixels are bright.
"""


# %% question="find_recall"
def find_recall(rng):
    counts = [
        [rng.integers(30, 50), rng.integers(15, 25), 2],
        [3, rng.integers(12, 30), rng.integers(4, 10)],
        [1, 9, 40],
    ]
    counts = np.array(counts)
    hits, row, column = counts[1, 1], counts[1].sum(), counts[:, 1].sum()
    return Number(
        f"A confusion matrix, laid out as above, is `{counts.tolist()}`. What is the recall of class 1, from 0 to 1?",
        hits / row,
        f"Row 1 holds the {row} examples of class 1, and {hits} of them were found.",
        wrong=[
            (
                hits / column,
                "You divided by the predictions of class 1. Recall is a share of its true examples.",
            ),
            (
                hits / counts.sum(),
                "You divided by all the examples. Only those of class 1 count.",
            ),
        ],
        hints=[
            "Each inner list is one true class. How many examples has class 1, and how many were found?"
        ],
    )


# %% [markdown]
r"""
## Linear against nearest neighbours

The course began with kNN, which keeps every training image and lets the nearest few (here 5) vote. With no more
choices to make, we can now compare the two on the test set, once.
"""

# %% predict="slower"
slower = Choice(
    "You give both classifiers ten times as many training images. Which then takes longer to classify one new image?",
    no("Both.", "W has one row for each class, however many images shaped it."),
    yes(
        "Only kNN.",
        "It compares the image with every stored one. The linear classifier still has C templates.",
    ),
    no(
        "Only the linear classifier.",
        "Its training takes longer, but its predictions do not.",
    ),
    no("Neither.", "kNN has ten times as many distances to compute."),
)


# %%
# Demo
def timed(function, *arguments, **settings):
    began = time.perf_counter()
    result = function(*arguments, **settings)
    return result, f"{1000 * (time.perf_counter() - began):9.1f} ms"


def print_row(name, predicted, training, predicting, stored):
    accuracy = np.mean(predicted == y_test)
    print(f"{name:20}{accuracy:8.1%}{training:>12}{predicting}{stored / 1000:9,.0f} kB")


X_test, y_test = data.X_test[:1000], data.y_test[:1000]
print(" " * 20 + "accuracy    training  predicting      stored")
for n in (max(N // 10, min(N, 50)), N):
    voted, voting = timed(hingelab.knn.predict, pixels[:n], y[:n], X_test, min(n, 5))
    print_row(f"kNN, {n} images", voted, "none", voting, pixels[:n].nbytes)

    model, fitting = timed(hingelab.linear.train, pixels[:n], y[:n], epochs=25)
    scored, scoring = timed(model.predict, X_test)
    stored = model.W.nbytes + model.b.nbytes
    print_row(f"linear, {n} images", scored, fitting, scoring, stored)

# %%
lesson.reveal("slower")

# %% [markdown]
r"""
kNN trains in no time and pays at every prediction, in time and memory that grow with the training set. The linear
classifier pays once, and can then throw the images away. Which is more accurate depends on the images: kNN keeps up
on centred objects against a plain ground, and falls well behind on cluttered photos. (Timings of a few
milliseconds wobble from run to run, so run the cell again if one surprises you.)
"""


# %% question="numbers_kept"
def numbers_kept(rng):
    side, classes, images = (
        rng.choice([5, 6, 8]),
        rng.integers(3, 8),
        1000 * rng.integers(2, 9),
    )
    features = side * side
    return Number(
        f"You train a linear classifier on {images} grey images of {side} × {side} pixels, in {classes} classes. Then "
        "you train it again on ten times as many. How many numbers must it now store to make predictions?",
        classes * (features + 1),
        f"W holds {classes} × {features} numbers and b holds {classes}, however many images there were.",
        wrong=[
            (classes * features, "That is W alone."),
            (10 * images * features, "That is what kNN would store."),
            (10 * classes * (features + 1), "Do the shapes of W and b depend on N?"),
        ],
        hints=["Predicting needs W and b, and nothing else. What are their shapes?"],
        tolerance=0,
    )


# %% [markdown]
r"""
## Where does the error come from?

A trained classifier still makes mistakes. Should you collect more images, train for longer or find a better model?
Each cures a different kind of error, as lesson 00 sketched. On photos we cannot measure the kinds apart, because
nobody knows the best possible rule. So we make up a problem where we do.

Points fall evenly in a square. Each label is drawn at random: well above a wave it is almost surely 1, well below
it is almost surely 0, and on the wave it is a coin toss.
"""

# %%
# Demo
problem = hingelab.teaching.decomposition
hingelab.plots.training.wave_problem(*problem.sample(320))

# %% [markdown]
r"""
The best rule predicts the likelier class, so its boundary is the wave. Even so, some points lie on the wrong side.

Since we know each class's true probability at every point, we need no test labels. If a rule predicts a class whose
probability is 0.8, it is wrong there with probability 0.2. The mean of that over the square is its error rate on new
points.

### Exercise: the true error rate

Write `expected_error(predicted, p)`. Row $i$ of `p`, of shape $(N, C)$, holds the true class probabilities at point
$i$, and `predicted[i]` is the class that a rule picks there. Return the mean probability of being wrong. For
`p = [[0.8, 0.2], [0.6, 0.4]]` and `predicted = [0, 1]`, that is $(0.2 + 0.6) / 2 = 0.4$.
"""


# %% answer="expected_error" points=2
def expected_error(predicted, p):
    """The mean chance that predicted, (N,), is wrong under probabilities p, (N, C)."""
    ### BEGIN SOLUTION
    return 1 - p[np.arange(len(predicted)), predicted].mean()
    ### END SOLUTION


# %%
# Demo
error_of = lesson.yours("expected_error")
points = problem.everywhere()  # a fine grid over the square
p = problem.probabilities(points)

print(f"the best rule:          {error_of(p.argmax(axis=1), p):.1%}")
print(f"a flat line at x1 = 0:  {error_of(np.where(points[:, 1] > 0, 1, 0), p):.1%}")

# %% [markdown]
r"""
No classifier can beat the first figure. Ours will be softmax classifiers with the features $x_1$ and
$x_0, x_0^2, x_0^3, \dots$, up to a highest power called the **degree**. The boundary is then a polynomial: a line at
degree 1, a cubic at degree 3. The degree sets the **hypothesis class**, the set of rules that training can choose from.

Here are four rules, from the ideal to the real. Each adds one kind of error to the one before:

| Rule | What it adds | Because |
|---|---|---|
| the best of all rules | **noise** | the features do not settle the label |
| the best of our degree, given unlimited data | **modelling error** | the hypothesis class lacks the best rule |
| trained to the end on our $N$ examples | **estimation error** | a few examples mislead |
| trained on them until we stopped | **optimisation error** | the search fell short |

If their error rates are 9%, 15%, 19% and 20%, then the four kinds are 9, 6, 4 and 1 percentage points. They always add
up to the last rate, that of the classifier that we really have.
"""

# %% predict="richer_class"
richer_class = Choice(
    "With only 20 examples and plenty of steps, you raise the degree from 3 to 9. What happens to the error rate on "
    "new points?",
    no(
        "It falls, as degree 9 can follow the wave more closely.",
        "It can, but 20 examples do not show it where to go.",
    ),
    no(
        "It stays, as degree 9 can still draw every cubic.",
        "It can, but training picks what fits the 20 examples.",
    ),
    yes(
        "It rises.",
        "Modelling error falls a little, and estimation error rises by more.",
    ),
)

# %% [markdown]
r"""
One training set could be lucky, so the widget draws 20 of them, which it calls *samples*, and averages their error
rates. The thick boundary comes from the points shown, and the thin grey ones from the other samples. The three charts
stack the four kinds as bands, so the solid line is their total. Try these in order:

1. Raise **Steps** to 256. Which kind of error vanishes?
2. Keep 20 examples, and move **Degree** from 1 to 3 to 9. Watch the grey boundaries, and the **Error rate**.
3. Raise **Examples** to 640, at degree 9 and then at degree 1. Which kind will more data not shrink?
4. Get the error rate as close to the noise as you can.
"""

# %%
# Demo
hingelab.widgets.ErrorExplorer()

# %%
lesson.reveal("richer_class")

# %% [markdown]
r"""
More steps remove optimisation error, and more examples remove estimation error. Neither touches modelling error: no
amount of data bends a line. A higher degree lowers it, but lets each sample pull the boundary its own way, so **the
best hypothesis class depends on how much data you have**. Noise stays, unless you measure better features.

At degree 9, with 80 examples and 32 steps, the optimisation error is slightly *negative*. Training lowers the loss
on the sample, not the error on new points, and its last steps go to fitting the sample's accidents. Stopping early
can act like a penalty.
"""


# %% question="more_data"
def more_data(rng):
    noise, modelling = rng.integers(2, 6), rng.integers(5, 10)
    factor = rng.choice([3, 4, 5])
    left = rng.integers(2, 5)
    best, estimation = noise + modelling, factor * left
    return Number(
        f"The best of all rules has an error rate of {noise}%, and the best in your "
        f"hypothesis class {best}%. Yours, trained to the end, has {best + estimation}%. Suppose "
        "that estimation error is proportional to 1/N. What error rate, in per cent, "
        f"do you expect after training to the end on {factor} times as many examples?",
        best + left,
        f"Estimation error falls from {estimation} points to {left}. Noise ({noise}) "
        f"and modelling error ({modelling}) stay.",
        wrong=[
            ((best + estimation) / factor, "More data shrinks only one kind of error."),
            (
                noise + (modelling + estimation) / factor,
                "Can more data improve the best rule in the class?",
            ),
            (left, "That is the new estimation error. What else is in the total?"),
            ((best + left) / 100, "Give it in per cent: 50 for a half, not 0.5."),
        ],
        hints=[
            "Split the error rate into its kinds, change one, and add them up again."
        ],
    )


# %% question="what_helps"
what_helps = Choices(
    "A linear classifier trained on a million photos is wrong on 58% of them, and on 59% of new ones. Its loss has "
    "long stopped falling, with a tiny `lam`. People get 5% of these photos wrong. Which statements does this support?",
    no(
        "Most of the error is noise.",
        "People see the same pixels and miss 5%, so the noise is at most that.",
    ),
    yes(
        "Another million photos would change little.",
        "Training and new photos score alike: estimation error is small.",
    ),
    no(
        "Ten times the epochs would help a lot.",
        "The loss is convex and has stopped falling, so the search is done.",
    ),
    yes(
        "A richer hypothesis class is the best hope.",
        "The other three kinds are small, which leaves modelling error.",
    ),
    points=2,
    hints=[
        "Each fact puts a limit on one of the four kinds of error. Which kind is left?"
    ],
)

# %% [markdown] written="thirty_photos" points=2
r"""
A friend trains a linear classifier on 30 photos of each of three kinds of bird. It gets every training photo right,
but only half of the test photos. They plan to train for ten times as long. In two or three sentences, say which kind
of error the evidence points to, whether their plan will help, and what you would try.

=== MODEL ANSWER ===

The wide gap between training and test accuracy points to estimation error: thousands of weights can fit the accidents
of 90 photos. Training for longer only lowers optimisation error, and the training photos are all right already, so it
will not help. I would collect more photos, or rein the model in with a larger lam or smaller images, chosen on
validation data. Modelling error may be large too, but that will only show once the gap has closed.
"""

# %% [markdown]
r"""
## Your own images

Nothing in this last part is scored. Make a folder with one subfolder for each class, with a few dozen images or more
in each:

```
my_photos/
    cups/      IMG_0012.jpg  IMG_0013.jpg  ...
    keys/      front.png  ...
    shoes/     ...
```

Put its path between the quotes below, and run the cells. hingelab crops each image to a square, shrinks it to
$32 \times 32$, and holds out a fifth of each class for testing. It only reads your files. With no folder, the cells
use up to 200 of the lesson's images, to show what so small a collection can do.
"""

# %%
# Demo
FOLDER = r""  # such as r"~/Pictures/my_photos" or r"C:\Users\me\Pictures\my_photos"

own = hingelab.datasets.load(FOLDER) if FOLDER else data
keep = slice(None if FOLDER else 200)
own_X, own_y = own.X_train[keep], own.y_train[keep]
new_X, new_y = own.X_test[keep], own.y_test[keep]
print(f"{len(own_y)} training and {len(new_y)} test images")

names = np.array(own.classes)
hingelab.plots.images.grid(own.images(own_X[:10]), names[own_y[:10]])

# %% [markdown]
r"""
That is all that the classifier sees. If you cannot tell the classes apart at this size, it will struggle too.
"""

# %%
# Demo
own_model = hingelab.linear.train(own_X, own_y)
own_predicted = own_model.predict(new_X)

for name, right in [
    ("linear, on its training images", own_model.predict(own_X) == own_y),
    ("linear, on the test images", own_predicted == new_y),
    ("nearest neighbour", hingelab.knn.predict(own_X, own_y, new_X, k=1) == new_y),
    ("always the commonest class", np.bincount(own_y).argmax() == new_y),
]:
    print(f"{name:32}{right.mean():5.0%}")

shown = names[own_model.classes[:20]]
hingelab.plots.images.templates(own_model.W[:20], shown, own.image_shape)
hingelab.plots.training.confusion(confusion(own_predicted, new_y, len(names)), names)

# %% [markdown]
r"""
Read the results with three questions in mind.

- **Did it learn anything?** It has to beat always naming the commonest class. With 25 test images, luck alone can
  move an accuracy by ten points or more.
- **How wide is the gap from training to test?** With few images, expect nearly 100% on the training set and often
  much less on the test set. That is estimation error.
- **What do the templates show?** If you took all the cups on one table, the template may be of the table. Test it
  with a cup somewhere else.

To watch it train, and to choose `lam` on validation images, run `hingelab.widgets.TrainingExplorer(own)` in a new cell.
"""

# %% [markdown]
r"""
## Summary

- **Gradient descent** repeats $w \leftarrow w - \eta \nabla L(w)$. It beats random and local search because one
  gradient gives the slope along every weight.
- Too small a **learning rate** creeps, and too large a one diverges. The loss curve tells you which you have.
- **Minibatches** buy many rough steps for the price of one exact step, and **momentum** smooths them.
- A **confusion matrix** shows which classes are taken for which.
- kNN pays at every prediction. A linear classifier pays once, in training.

| Kind of error | What lowers it |
|---|---|
| noise | more telling features, or cleaner labels |
| modelling | a richer hypothesis class |
| estimation | more examples, a simpler hypothesis class, or a penalty |
| optimisation | more steps, or a better learning rate |

With plenty of photos, what holds a linear classifier back is modelling error: one template cannot cover every way that
a cat can look. Neural networks are a richer hypothesis class, and they are trained with the loss, the gradients and the
loop that you have just built.
"""
