# %% [markdown]
r"""
# From two classes to many, and gradients

The SVM and softmax losses judge all the classes at once. There is a simpler way: give each class a yes-or-no
classifier of its own. You try that first, and find out where it falls short.

Then comes the main question. A loss says how bad the weights are, but not how to improve them. For that we need its
**gradient**: for each weight, how fast the loss changes as that weight grows. You derive the gradients of the softmax
and SVM losses, with no more calculus than the chain rule, and let the computer check your algebra.
"""

# %% role="setup"
import numpy as np

import hingelab

lesson = hingelab.Lesson("06_gradients")

# %% role="dataset"
DATASET = "fashion-mnist-small"  # or "cifar10", after `hingelab data cifar10`

# %% role="authoring"
from hingelab.authoring.spec import About, Choice, Choices, Number, no, yes

about = About(
    minutes=75,
    needs=["04_svm_loss", "05_softmax_loss"],
    objectives=[
        "build a classifier for many classes out of two-class ones, and say when that goes wrong;",
        "derive the gradients of the softmax and SVM losses, using indicator functions;",
        "check a gradient numerically, and tell a bug from a kink;",
        "convert formulas from the other common layout of W.",
    ],
)

# %% [markdown]
r"""
As always, `X` is $(N, D)$, with one row $x_i$ for each example; `W` is $(C, D)$, with one row $w_c$ for each class; and
`b` is $(C,)$. The score of example $i$ for class $c$ is $s_{ic} = w_c \cdot x_i + b_c$, and its true class is $y_i$.

## One against all the rest

With only two classes, one score $s$ is enough. Label the classes $t = +1$ and $t = -1$, and predict by the sign of $s$.
The prediction is right exactly when the product $ts$ is positive.

**Logistic regression** turns that score into a probability with the **sigmoid**, $\sigma(s) = 1 / (1 + e^{-s})$. This
is just softmax for the two scores $s$ and 0: it rises from 0 to 1, and is $1/2$ at $s = 0$. Class $+1$ gets
$\sigma(s)$, and class $-1$ gets what is left, $1 - \sigma(s) = \sigma(-s)$. So the true class always gets
$\sigma(ts)$, and the loss is minus its log:

$$-\log \sigma(ts) = \log\left(1 + e^{-ts}\right).$$

This is near 0 when $ts$ is large, is $\log 2 \approx 0.69$ at $s = 0$, and grows like $|s|$ when the sign is wrong.

For $C$ classes, **one-vs-all** trains $C$ such classifiers. Classifier $c$ answers one question: "class $c$, or
anything else?" Its label $t_{ic}$ is $+1$ if $y_i = c$ and $-1$ otherwise. To predict, we take the highest score. The
loss of an example adds up all $C$ answers, and the loss of a data set is the mean:

$$L_i = \sum_{c} \log\left(1 + e^{-t_{ic}\, s_{ic}}\right), \qquad L = \frac{1}{N} \sum_i L_i .$$

For the scores `[2, -1, 0]` and true class 0, the labels are $+1, -1, -1$, and
$L_i = \log(1 + e^{-2}) + \log(1 + e^{-1}) + \log(1 + e^{0}) = 0.127 + 0.313 + 0.693 = 1.133$.

### Exercise: the one-vs-all loss

Write `one_vs_all_loss(scores, y)`, which returns $L$. It must be right for scores of $\pm 1000$, where `np.exp`
overflows. `np.logaddexp(u, v)` computes $\log(e^u + e^v)$ safely, entry by entry.
"""


# %% answer="one_vs_all_loss" points=2
def one_vs_all_loss(scores, y):
    """The mean one-vs-all loss of scores, (N, C), with true classes y, (N,)."""
    ### BEGIN SOLUTION
    signs = -np.ones(scores.shape)
    signs[np.arange(len(y)), y] = 1
    return np.logaddexp(0, -signs * scores).sum(axis=1).mean()
    ### END SOLUTION


# %% [markdown]
r"""
### Three classes in a row

Each term of that loss holds only one score, so the $C$ classifiers are trained without ever meeting. Yet we predict by
comparing their scores. The softmax loss of lesson 05 trains the comparison itself. Does that matter?

Take one feature $x$, and three equally common, bell-shaped classes along it: think of small, medium and large shirts,
told apart by width. A class's **recall** is the share of its examples that are predicted correctly.
"""

# %% predict="middle_class"
middle_class = Choice(
    "Neighbouring classes overlap: their centres are 2 standard deviations apart. Both methods are trained to their "
    "lowest loss. How does the recall of the middle class compare?",
    no(
        "It is the same: both are linear classifiers.",
        "They choose from the same classifiers, but by different losses.",
    ),
    no(
        "One-vs-all never predicts the middle class.",
        "It still does, wherever both other scores are lower.",
    ),
    yes(
        "It is clearly lower with one-vs-all.", "About 0.52, against 0.68 for softmax."
    ),
    no(
        "It is clearly lower with softmax.",
        "Softmax puts each boundary half-way between two centres, where it belongs.",
    ),
)

# %% [markdown]
r"""
One-vs-all is on the left, and softmax on the right.

1. Compare the two **middle recalls**, and the middle class's probability curves in the lower pictures.
2. Drag the probe, the ring at the foot of a lower picture. What do the three probabilities add up to?
3. Move **Spacing** through its range. Where do the two recalls come closest?
"""

# %%
# Demo
loss = lesson.yours("one_vs_all_loss")  # the widget runs yours, right or wrong
hingelab.widgets.OneVsAllExplorer(spacing=2, one_vs_all_loss=loss)

# %%
lesson.reveal("middle_class")

# %% [markdown]
r"""
The middle classifier has been given an impossible job. "Anything else" lies on both sides of it, and a linear score
cannot be high in the middle and low at both ends. The best it can do is to ignore $x$ and give its class's share of the
data, $1/3$, everywhere. It then loses as soon as a neighbour's probability passes $1/3$, which happens before the
half-way point. **One-vs-all squeezes the middle class.** Nor does anything make its three answers add up to 1.

Softmax needs the middle score only to beat the other two, so it can lower *those* in the middle instead. When the
classes are far apart, few examples lie near the boundaries, and both methods do well.
"""


# %% question="middle_width"
def middle_width(rng):
    slope, middle, gap = (
        float(rng.choice([2, 2.5, 4, 5])),
        -rng.integers(4, 10) / 10,
        rng.integers(11, 36) / 10,
    )
    outer = gap - middle
    return Number(
        f"One-vs-all has learnt the scores s₀ = −{slope:g}x − {outer:.1f}, s₁ = −{-middle:.1f} and "
        f"s₂ = {slope:g}x − {outer:.1f}. How wide is the interval of x in which it predicts class 1?",
        2 * gap / slope,
        f"Class 1 wins while both other scores are below {middle:.1f}, which is for x within {gap / slope:.3g} of 0. "
        "Its own classifier says no everywhere; it wins where the others say no more firmly.",
        wrong=[
            (
                0,
                "Its score is always negative, but the prediction is the highest score, whatever its sign.",
            ),
            (gap / slope, "That is where one boundary lies. There is another."),
            (
                2 * outer / slope,
                "That is where the other two scores are below 0. What must they be below?",
            ),
        ],
        hints=["Find the x at which s₂ equals s₁, and the x at which s₀ does."],
    )


# %% [markdown]
r"""
## A gradient is a table of slopes

Hold every weight still except one, and the loss is an ordinary function of one number. Its slope is the **partial
derivative** $\partial L / \partial W_{cd}$. The gradient holds one such slope for each weight, so it has the weights'
own shape: we call it `dW`, $(C, D)$, and `db`, $(C,)$. A positive slope says that raising that weight raises the loss.

Here are 60 points in the plane and a classifier for them. Under each weight is its slope, marked ∂.

1. Drag the top left number, `W[0,0]`. The small chart shows the softmax loss as that weight alone changes, and its
   dashed tangent is the slope. Find the place where the slope is 0.
2. Press **Reset**, and then **Step** a few times. Each step lowers the weights whose slope is positive, and raises
   those whose slope is negative. What does the loss do?

Lesson 08 makes a training method of those steps. Leave **lam** at 0 until lesson 07.
"""

# %%
# Demo
hingelab.widgets.WeightExplorer("overlapping", loss="softmax")

# %% [markdown]
r"""
### Measuring a slope

You can find a slope with no calculus at all. Nudge the weight by a small $h$ each way, and divide the rise by the run:

$$\text{slope of } f \text{ at } w \;\approx\; \frac{f(w + h) - f(w - h)}{2h}.$$

This is the **centred difference**. For $f(w) = w^3$ at $w = 2$, where the true slope is 12, $h = 0.1$ gives
$(9.261 - 6.859) / 0.2 = 12.01$. Nudging one way only gives $(9.261 - 8) / 0.1 = 12.61$: with both sides, the errors
from the curve's bend nearly cancel.

### Exercise: a numeric gradient

Write `numeric_gradient(f, W, h)`. The function `f` takes an array shaped like `W` and returns a number. Return an array
of floats, shaped like `W`, that holds the centred difference along each entry while all the others keep their values.

`W` may be a vector or a matrix, may hold integers, and must be left unchanged. Loops are fine here:
`for index in np.ndindex(W.shape)` visits every position, and `W[index]` is the entry there.
"""


# %% answer="numeric_gradient" points=3
def numeric_gradient(f, W, h):
    """The centred difference of f, with step h, along each entry of W."""
    ### BEGIN SOLUTION
    slopes = np.zeros(W.shape)
    for index in np.ndindex(W.shape):
        nudge = np.zeros(W.shape)
        nudge[index] = h
        slopes[index] = (f(W + nudge) - f(W - nudge)) / (2 * h)
    return slopes
    ### END SOLUTION


# %% [markdown]
r"""
Here it measures `dW` for the softmax loss on the same 60 points, at random weights.
"""

# %%
# Demo
measure = lesson.yours("numeric_gradient")
X, y = hingelab.toy.load("overlapping")
rng = np.random.default_rng(0)
W, b = rng.normal(size=(3, 2)), rng.normal(size=3)


def softmax_at(W):
    return hingelab.losses.softmax_loss(X @ W.T + b, y)


measured = measure(softmax_at, W, 1e-5)
print(measured.round(4))

# %% [markdown]
r"""
Six weights, six slopes, and twelve evaluations of the loss. A classifier for CIFAR-10 has 30,720 weights, so one
gradient would take 61,440 passes over the data. We need a formula, and will keep the numeric gradient for checking it.

## From scores to weights

A weight affects the loss only by way of a score: the weight moves the score, and the score moves the loss. So we can
split the work in two.

Suppose that we knew how each example's loss responds to each of its **scores**. Call these slopes
$G_{ic} = \partial L_i / \partial s_{ic}$. They form an $(N, C)$ array `G`, which we will find later for each loss. This
section turns `G` into `dW` and `db`, and that part is the same for every loss.

Write out one score: $s_{ic} = W_{c0}\, x_{i0} + W_{c1}\, x_{i1} + \dots + b_c$. Raise $W_{cd}$ by a little, $h$. Then
$s_{ic}$ rises by $h\, x_{id}$, and no other class's score moves. Each unit of that score costs $G_{ic}$, so $L_i$ rises
by about $G_{ic}\, h\, x_{id}$. Multiplying slopes along the way like this is the **chain rule**:

$$\frac{\partial L_i}{\partial W_{cd}} = G_{ic}\; x_{id}, \qquad \frac{\partial L_i}{\partial b_c} = G_{ic} \cdot 1 .$$

The slope of a mean is the mean of the slopes, so for the whole data set

$$\frac{\partial L}{\partial W_{cd}} = \frac{1}{N} \sum_i G_{ic}\; x_{id}, \qquad
\frac{\partial L}{\partial b_c} = \frac{1}{N} \sum_i G_{ic} .$$

In words: **row $c$ of `dW` is an average of the examples, each multiplied by its own slope for class $c$.** With the
one example $x = [2, 1]$ and slopes $G = [-0.5,\ 0.2,\ 0.3]$, the rows of `dW` are $[-1, -0.5]$, $[0.4, 0.2]$ and
$[0.6, 0.3]$.

### Exercise: dW and db from G

Write `weight_gradient(X, G)`, which returns the pair `dW, db`. You need no loop: a sum of products over a shared index,
here $i$, is a matrix product.
"""


# %% answer="weight_gradient" points=2
def weight_gradient(X, G):
    """dW, (C, D), and db, (C,), from X, (N, D), and the slopes G, (N, C)."""
    ### BEGIN SOLUTION
    return G.T @ X / len(X), G.mean(axis=0)
    ### END SOLUTION


# %% [markdown]
r"""
## Indicator functions

Both losses treat the true class differently from the rest, so their slopes come in cases. An **indicator function**
folds the cases into one formula:

$$\mathbf{1}[\text{statement}] =
\begin{cases} 1 & \text{if the statement is true,} \\ 0 & \text{if it is false.} \end{cases}$$

It has three uses here.

- **It switches a term on or off.** "Subtract 1, but only for the true class" is $-\mathbf{1}[c = y]$.
- **It counts.** $\sum_j \mathbf{1}[s_j > 0]$ is the number of positive scores.
- **It is a slope.** The score $s_j$ changes with $s_c$ if they are the same score, and otherwise not at all:
  $\partial s_j / \partial s_c = \mathbf{1}[c = j]$.

In NumPy a comparison is an indicator already, since `True` counts as 1 in a sum or a product. But an array of booleans
can hold nothing else, so convert it with `.astype(float)` before you negate it or store a count in it.

### Exercise: a table of indicators

Write `indicators(y, C)`, the $(N, C)$ array of floats whose entry $(i, c)$ is $\mathbf{1}[c = y_i]$. Its rows are the
**one-hot** vectors of lesson 05. For `y = [2, 0]` and `C = 3` it is `[[0, 0, 1], [1, 0, 0]]`.
"""


# %% answer="indicators" points=1
def indicators(y, C):
    """Floats, (N, C): 1 in each example's true column, and 0 elsewhere."""
    ### BEGIN SOLUTION
    return (y[:, None] == np.arange(C)).astype(float)
    ### END SOLUTION


# %% [markdown]
r"""
## The softmax gradient

Now we find `G`, one row at a time. Take one example, and write $s_c$ for its scores, $y$ for its true class and $G_c$
for its slopes. Softmax gives class $c$ the probability $p_c = e^{s_c} / Z$, where $Z = \sum_j e^{s_j}$, and the loss is
$L_i = -\log p_y$.
"""

# %% predict="which_rival"
which_rival = Choice(
    "An example of class 0 gets the probabilities `[0.7, 0.25, 0.05]`, so it is classified correctly. Which of its "
    "scores would change its softmax loss, if you nudged them?",
    no("None: it is right already.", "Its loss is -log 0.7, which can still fall."),
    no(
        "Only the true class's.",
        "Lowering a rival's score raises the true class's probability too.",
    ),
    no(
        "All three, and the two rivals' equally.",
        "A rival with little probability has little to give up.",
    ),
    yes(
        "All three, and class 1's more than class 2's.",
        "Five times more: the slopes are -0.3, 0.25 and 0.05.",
    ),
)

# %% [markdown]
r"""
**Split the loss.** The log of a ratio is a difference of logs, and $\log e^{s_y} = s_y$:

$$L_i = -\log \frac{e^{s_y}}{Z} = -s_y + \log Z .$$

**Differentiate the first part** with respect to any one score $s_c$. This is the indicator as a slope:

$$\frac{\partial}{\partial s_c} (-s_y) = -\mathbf{1}[c = y].$$

**Differentiate the second part.** The slope of $\log Z$ along $Z$ is $1/Z$, and the chain rule multiplies that by the
slope of $Z$ along $s_c$. Of all the terms in $Z = e^{s_0} + e^{s_1} + \dots$, only $e^{s_c}$ moves with $s_c$, and an
exponential is its own slope:

$$\frac{\partial}{\partial s_c} \log Z = \frac{1}{Z} \cdot \frac{\partial Z}{\partial s_c} =
\frac{1}{Z} \cdot e^{s_c} = p_c .$$

**Add the two parts.**

$$\boxed{\;G_c = p_c - \mathbf{1}[c = y]\;}$$

The slope is **the probability that the class got, minus the probability that it should have got.** Let us check that by
nudging the scores of the example in the prediction.
"""

# %%
# Demo
one_example = np.log([[0.7, 0.25, 0.05]])  # scores whose softmax is 0.7, 0.25, 0.05
slopes = measure(lambda s: hingelab.losses.softmax_loss(s, [0]), one_example, 1e-5)
print("measured slopes:", slopes.round(4))

# %%
lesson.reveal("which_rival")

# %% [markdown]
r"""
They are $0.7 - 1$, $0.25$ and $0.05$, as the formula says. Each, times the example $x$, gives a row of `dW`. So a step
against the gradient adds some of $x$ to the true class's row of $W$, and subtracts some from every other row, most of
all from the strongest rival's.
"""


# %% question="softmax_slope"
def softmax_slope(rng):
    true, rival = rng.integers(10, 41) / 100, rng.integers(20, 46) / 100
    first, second = int(rng.integers(2, 5)), int(rng.integers(5, 10))
    return Number(
        f"A data set has one example, x = `[{first}, {second}]`, of class 2. Softmax gives it the probabilities "
        f"`[{1 - true - rival:.2f}, {rival:.2f}, {true:.2f}]`. What is `dW[2, 1]`?",
        (true - 1) * second,
        f"Class 2 is the true class, so its slope is {true:.2f} - 1. Multiply by feature 1, which is {second}.",
        wrong=[
            (true * second, "Class 2 is the true class. Where is its indicator?"),
            (
                (1 - true) * second,
                "Check the sign: would raising this weight raise the loss, or lower it?",
            ),
            (
                true - 1,
                "That is the slope along the score. How fast does this weight move the score?",
            ),
            ((true - 1) * first, "Features count from 0."),
        ],
        hints=[
            "Row 2 of `dW` belongs to class 2, and column 1 to feature 1.",
            "Find G for class 2. Then multiply by the feature that this weight multiplies.",
        ],
    )


# %% [markdown]
r"""
### Exercise: the softmax gradient

Write `softmax_gradient(X, y, W, b)`, which returns `dW, db` for the mean softmax loss. Compute the scores, the
probabilities and `G`; you may call `indicators` and `weight_gradient`. (The check substitutes correct versions of
those, so one mistake never costs you twice.)

It must work for scores of $\pm 1000$, so subtract each row's largest score before you exponentiate. (Your `softmax`
from lesson 05 is not defined in this notebook, but you may paste it in.) The second check is for having no Python loop
over the examples.
"""


# %% answer="softmax_gradient" points=3 extra_points=1
def softmax_gradient(X, y, W, b):
    """dW, (C, D), and db, (C,), of the mean softmax loss."""
    ### BEGIN SOLUTION
    scores = X @ W.T + b
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    p = powers / powers.sum(axis=1, keepdims=True)
    return weight_gradient(X, p - indicators(y, len(W)))
    ### END SOLUTION


# %% [markdown]
r"""
### Checking it

A **gradient check** compares the formula with the numeric gradient. Their **relative error** is the size of their
difference over the sum of their sizes, where a size is the root of the sum of squares, `np.linalg.norm`. It lies
between 0 and 1, whatever the scale of the loss. With $h = 10^{-5}$, an error below about $10^{-6}$ is only rounding,
and one above $10^{-3}$ needs explaining.
"""


# %%
# Demo
def relative_error(one, other):
    return np.linalg.norm(one - other) / (np.linalg.norm(one) + np.linalg.norm(other))


softmax_slopes = lesson.yours("softmax_gradient")
dW, db = softmax_slopes(X, y, W, b)

measured_db = measure(lambda b: hingelab.losses.softmax_loss(X @ W.T + b, y), b, 1e-5)

print(f"dW: {relative_error(dW, measured):.0e}")
print(f"db: {relative_error(db, measured_db):.0e}")
print(f"dW with a bug, a sum for the mean: {relative_error(dW * len(X), measured):.2f}")

# %% [markdown]
r"""
The formula agrees with the measurement to many digits, and a bug stands out at once.

On images, each row of `dW` has one entry for each pixel, so we can look at it. Here is `-dW`, the downhill direction,
at $W = 0$. We first centre the images, by subtracting their average from each.
"""

# %%
# Demo
data = hingelab.datasets.load(DATASET)
images, labels = data.X_train[:2000] / 255, data.y_train[:2000]
images -= images.mean(axis=0)
C, D = len(data.classes), images.shape[1]

image_dW, _ = softmax_slopes(images, labels, np.zeros((C, D)), np.zeros(C))
hingelab.plots.images.templates(-image_dW, data.classes, data.image_shape)

# %% [markdown]
r"""
One gradient already holds a ghost of each class. For grey images, red marks the pixels where the class is brighter than
the average image, and blue where it is darker.

The formula says why. At $W = 0$ every probability is $1/C$, so row $c$ of `-dW` is the mean of
$(\mathbf{1}[c = y_i] - 1/C)\, x_i$. The centred images average to 0, which removes the $1/C$, and the indicator keeps
only the images of class $c$. What is left is a multiple of **the class's average centred image**.

## The SVM subgradient

`weight_gradient` serves any loss, so we need only a new `G`. Recall the loss of one example:

$$L_i = \sum_{j \ne y} \max(0,\; m_j), \qquad m_j = s_j - s_y + 1 .$$

Call a rival $j$ a **violator** if $m_j > 0$, that is, if the true class fails to lead it by the margin.

**Differentiate one hinge.** $\max(0, m)$ has slope 1 where $m > 0$, and slope 0 where $m < 0$. That is the indicator
$\mathbf{1}[m > 0]$.

**Differentiate what is inside it.** $m_j$ rises with the rival's score and falls with the true class's:

$$\frac{\partial m_j}{\partial s_c} = \mathbf{1}[c = j] - \mathbf{1}[c = y].$$

**Multiply the two, and add over the rivals.**

$$G_c = \sum_{j \ne y} \mathbf{1}[m_j > 0]\; \bigl(\mathbf{1}[c = j] - \mathbf{1}[c = y]\bigr).$$

**Read off the two cases.** If $c$ is a rival, the bracket is 1 in its own term and 0 in the others. If $c$ is the true
class, the bracket is $-1$ in *every* term:

$$\boxed{\;G_c = \mathbf{1}[m_c > 0] \quad \text{for } c \ne y, \qquad
G_y = -\sum_{j \ne y} \mathbf{1}[m_j > 0]\;}$$

**Each violator gets $+1$, and the true class gets $-1$ for each violator.** For the scores `[3, 4, 2.5, 0]` with true
class 0, the rivals have $m = 2$, $0.5$ and $-2$. Two are violators, so the row of `G` is `[-2, 1, 1, 0]`. How badly
they violate makes no difference.

One point is left: at $m = 0$ the hinge has a **kink**, and no single slope. Any line through the kink with a slope from
0 to 1 stays on or below the hinge, as a tangent would. Such a slope is a **subgradient**, and any of them will serve.
Our strict $>$ chooses 0.
"""


# %% question="svm_slope"
def svm_slope(rng):
    true, feature, close = (
        rng.integers(20, 50) / 10,
        int(rng.integers(5, 10)),
        int(rng.integers(1, 4)),
    )
    gaps = [
        *rng.integers(3, 20, 1),
        *-rng.integers(2, 9, close),
        *-rng.integers(13, 40, 4 - close),
    ]
    row = ", ".join(f"{true + gap / 10:.1f}" for gap in [0, *rng.permutation(gaps)])
    return Number(
        f"A data set has one example, with the single feature x = {feature}. Its scores are `[{row}]` and its true "
        "class is 0. What is `dW[0, 0]` for the SVM loss?",
        -(close + 1) * feature,
        f"There are {close + 1} rivals above {true - 1:.1f}, so class 0 has slope -{close + 1}. The chain rule "
        f"multiplies that by x, which is {feature}.",
        wrong=[
            (
                -feature,
                "That counts one violator. A rival need not be ahead to violate the margin, and each counts.",
            ),
            (
                (close + 1) * feature,
                "Check the sign: would raising this weight raise the loss, or lower it?",
            ),
            (
                -(close + 1),
                "That is the slope along the score. How fast does this weight move the score?",
            ),
            (
                -(close + 2) * feature,
                "That is one violator too many. The true class is not its own rival.",
            ),
        ],
        hints=[
            "Count the rivals that the true class fails to lead by 1.",
            "Find G for class 0. Then multiply by the feature that this weight multiplies.",
        ],
    )


# %% [markdown]
r"""
### Exercise: the SVM gradient

Write `svm_gradient(X, y, W, b)`, which returns `dW, db` for the mean SVM loss with margin 1. A rival that is exactly at
its kink is not a violator. You may call your earlier functions. Again, the
second check is for having no Python loop over the examples.
"""


# %% answer="svm_gradient" points=3 extra_points=1
def svm_gradient(X, y, W, b):
    """dW, (C, D), and db, (C,), of the mean SVM loss."""
    ### BEGIN SOLUTION
    scores = X @ W.T + b
    rows = np.arange(len(y))
    G = np.where(scores - scores[rows, y][:, None] + 1 > 0, 1.0, 0.0)
    G[rows, y] = 0  # the true class is not its own rival
    G[rows, y] = -G.sum(axis=1)
    return weight_gradient(X, G)
    ### END SOLUTION


# %% [markdown]
r"""
Here is the SVM loss on points that can be separated.

1. Drag a weight slowly, and watch its ∂. It changes in jumps, as one rival after another starts or stops violating. The
   curve looks smooth, but it is made of many short straight pieces.
2. Press **Run**, which keeps stepping, and wait. Then set **Minimise** to *Softmax* and run again. Which run ends by
   itself, and which must you stop?
"""

# %%
# Demo
hingelab.widgets.WeightExplorer("separable", loss="svm")

# %% question="both_gradients"
both_gradients = Choices(
    "Take one example's row of `G`. Which statements are always true? (Ignore rounding.)",
    yes(
        "Under either loss, the row adds up to 0.",
        "Raising all the scores together changes neither loss.",
    ),
    no(
        "Under the SVM loss, it is all 0 once the example is classified correctly.",
        "A lead of 0.5 wins, and violates.",
    ),
    yes(
        "Under the softmax loss, it is never all 0.",
        "Every rival keeps some probability, so softmax never rests.",
    ),
    no(
        "Under the SVM loss, a worse violator gets a larger slope.",
        "Every violator gets exactly 1.",
    ),
    yes(
        "Under the softmax loss, each entry lies between -1 and 1.",
        "It is a probability, less 0 or 1.",
    ),
    points=2,
    hints=["Try each statement on the two boxed formulas."],
)

# %% [markdown]
r"""
Those rows of `G` explain the two runs. Once no rival violates, every SVM slope is 0 and the weights stand still. The
softmax slopes shrink without vanishing, so its weights grow for as long as you let them.

### Checking near a kink
"""

# %% predict="near_a_kink"
near_a_kink = Choice(
    "A rival has m = 0.000002, so it is only just a violator, and the formula gives its score the slope 1. What does "
    "the centred difference give, with h = 0.00001?",
    no(
        "1",
        "It would if both nudges stayed on the hinge's slope. The nudge down goes past the kink.",
    ),
    yes(
        "Something between 0 and 1.",
        "The rise is 0.000012 over a run of 0.00002, which gives 0.6.",
    ),
    no("0", "The nudge up does raise the loss."),
    no(
        "A huge number.",
        "The hinge bends, but it does not jump, and it is nowhere steeper than 1.",
    ),
)

# %%
# Demo
svm_slopes = lesson.yours("svm_gradient")


def both_ways(X, y, W, b, h):
    formula, _ = svm_slopes(X, y, W, b)
    return formula, measure(lambda W: hingelab.losses.svm_loss(X @ W.T + b, y), W, h)


error = relative_error(*both_ways(X, y, W, b, 1e-5))
print(f"The 60 points, at the random weights: relative error {error:.0e}")

print("One example, x = 1, whose rival has m = 0.000002:")
edge_W = np.array([[1.0], [0.000002]])
for h in (1e-5, 1e-7):
    formula, numeric = both_ways(np.ones((1, 1)), np.array([0]), edge_W, np.zeros(2), h)
    print(f"  h = {h:.0e}: formula {formula[1, 0]:.3f}, numeric {numeric[1, 0]:.3f}")

# %%
lesson.reveal("near_a_kink")

# %% [markdown]
r"""
Away from kinks, the check passes. Near one, the two nudges land on different pieces of the hinge, and the numeric
gradient blends their slopes. Here it is the *measurement* that is off. The mismatch goes away with a smaller $h$, or at
other random weights; a bug stays. Do not shrink $h$ without limit, though: far below $10^{-7}$, the two losses differ
only in their last digits, and rounding takes over.
"""


# %% question="kink_slope"
def kink_slope(rng):
    m, h = (
        int(rng.choice([-4, -3, -2, 2, 3, 4])) / 100,
        float(rng.choice([0.05, 0.1, 0.125])),
    )
    return Number(
        f"What slope does the centred difference, with h = {h:g}, give for max(0, m) at m = {m:g}?",
        (m + h) / (2 * h),
        f"The nudge up gives {m + h:.3g} and the nudge down gives 0, over a run of {2 * h:g}.",
        wrong=[
            (
                float(m > 0),
                "That is the true slope. Do both nudges stay on the same side of the kink?",
            ),
            ((m + h) / h, "How far apart are the two points that you compare?"),
            (
                0.5,
                "That is the result exactly at the kink. This m is a little to one side.",
            ),
        ],
        hints=["Work out max(0, m + h) and max(0, m - h)."],
    )


# %% [markdown] written="bug_or_kink" points=2
r"""
Two friends check their SVM gradients on 200 examples. The first finds that a few entries are off by about 1%, and the
rest agree to eight digits. The second finds that every entry of the formula is 200 times the numeric one. In three or
four sentences, say what you suspect in each case, and how you would confirm it.

=== MODEL ANSWER ===

The first has probably met a kink: some hinge term is so close to 0 that a nudge crosses it, which spoils the numeric
gradient for a few weights only. I would repeat the check with a smaller h or other random weights, and expect those
mismatches to vanish. The second has a bug: 200 is the number of examples, so the loss is averaged but the gradient is
summed. With 50 examples the factor should become 50, and dividing by N should cure it.
"""

# %% [markdown]
r"""
## The other convention

You will meet these gradients again, looking different. Many books, and the University of British Columbia's course
CPSC 340, store the same classifier the other way round, and add up the loss where we average it.

| | here | there |
|---|---|---|
| examples, features, classes | $N$, $D$, $C$ | $n$, $d$, $k$ |
| weights | $(C, D)$: a **row** for each class | $d \times k$: a **column** for each class |
| bias | a separate `b` | a feature that is always 1 |
| prediction | `(X @ W.T + b).argmax(axis=1)` | `(X @ W).argmax(axis=1)` |
| loss | the mean, $\frac{1}{N} \sum_i L_i$ | the sum, $\sum_i L_i$ |

To convert their weights, transpose. To convert their loss, divide by $N$. Their gradient needs both: it is laid out
like their weights, and a loss that is $N$ times larger is $N$ times steeper. The best weights are the same either way.
"""

# %%
# Demo
their_X = np.column_stack([images, np.ones(len(images))])
their_W = rng.normal(size=(D + 1, C))  # the last row multiplies the 1s: it is the bias

our_W, our_b = their_W[:-1].T, their_W[-1]
print("their W:", their_W.shape, "  our W:", our_W.shape, "  our b:", our_b.shape)
print("same scores:", np.allclose(their_X @ their_W, images @ our_W.T + our_b))

# %% question="other_convention"
other_convention = Choice(
    "A program in the other convention, with 50 examples, says that its loss has slope 10 along its weight `W[4, 2]`. "
    "What does that say about our loss?",
    no(
        "Its slope along our `W[4, 2]` is 0.2.",
        "Their first index is the feature. What is ours?",
    ),
    no(
        "Its slope along our `W[2, 4]` is 10.",
        "That is the right weight. Are the two losses equally large?",
    ),
    no(
        "Its slope along our `W[2, 4]` is 500.",
        "That is the right weight. Is a mean larger or smaller than a sum?",
    ),
    yes(
        "Its slope along our `W[2, 4]` is 0.2.",
        "The weight joins feature 4 to class 2, and our loss is theirs / 50.",
    ),
    hints=[
        "Two things differ: which index names the class, and how large the loss is."
    ],
)

# %% [markdown]
r"""
## Summary

- **One-vs-all** trains a yes-or-no classifier for each class. Their scores are never trained against each other, and
  where classes overlap, one that lies between others is squeezed.
- A **gradient** has one slope for each weight. Find the slopes $G$ along the scores; then row $c$ of `dW` is the mean
  of $G_{ic}\, x_i$, and `db` is the mean of the rows of $G$.

| Loss | $G$ for a rival $c$ | $G$ for the true class | All 0 when |
|---|---|---|---|
| Softmax | $p_c$ | $p_y - 1$ | never |
| SVM | 1 if it violates the margin, else 0 | minus the number of violators | every lead is at least 1 |

- **Check** each gradient against centred differences on a small problem. A mismatch that goes away with a smaller $h$
  or other weights is a kink. One that stays is a bug.
- In the other convention, transpose $W$, and divide the loss and its gradient by $N$.

The next lesson adds a second term to the loss, which says what kind of weights we would prefer.
"""
