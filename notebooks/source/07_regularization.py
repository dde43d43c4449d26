# %% [markdown]
r"""
# Regularisation and MAP estimation

Lesson 04 ended with a loose end. If some weights have zero SVM loss, then so do twice those weights, and endlessly many
others. The training data cannot choose among them, yet they will not all do equally well on new images.

**Regularisation** chooses, by adding a preference of our own to the loss. In this lesson you add one, see what it does
to real templates, and then find that it is less arbitrary than it looks: it is what probability theory tells you to do,
if you believe that weights tend to be small.
"""

# %% role="setup"
import numpy as np

import hingelab

lesson = hingelab.Lesson("07_regularization")

# %% role="dataset"
DATASET = "fashion-mnist-small"  # or "cifar10", after `hingelab data cifar10`

# %% role="authoring"
from hingelab.authoring.spec import About, Choice, Choices, Number, no, yes

about = About(
    minutes=75,
    needs=["02_cross_validation", "04_svm_loss", "06_gradients"],
    objectives=[
        "add a penalty to a loss and to its gradient, and say how the L2 and L1 penalties differ;",
        "choose the penalty's strength on validation data;",
        "derive L2-regularised least squares as the most probable weights under a Gaussian prior;",
        "turn a noise variance and a prior variance into lam, for a summed loss and for a mean.",
    ],
)

# %% [markdown]
r"""
## The full loss

As always, `W` is $(C, D)$, `b` is $(C,)$, and $L_i$ is the loss of example $i$, SVM or softmax. From now on we call the
mean of those the **data loss**, and minimise the **full loss**:

$$L = \underbrace{\frac{1}{N} \sum_i L_i}_{\text{data loss}} \;+\; \underbrace{\lambda\, R(W)}_{\text{penalty}},
\qquad R(W) = \sum_{c,\, d} W_{cd}^2 .$$

The data loss says "fit the examples", and the penalty adds "with small weights". This $R$, the sum of squares, makes it
the **L2 penalty**. The number $\lambda \ge 0$ (lambda) sets its strength; in code it is `lam`, because Python has taken
`lambda`.

Why small? A weight says how far a score moves when a pixel changes, so with large weights a speck of noise can swing
the prediction. Of two classifiers that fit equally well, the one with smaller weights is harder to upset. The bias
multiplies no pixel, so it is left out of the penalty.

For two examples with losses 1 and 3, `W = [[1, -2], [0, 3]]` and $\lambda = 0.5$, the full loss is
$2 + 0.5 \cdot (1 + 4 + 0 + 9) = 9$.

### Exercise: the full loss

Write `full_loss(losses, W, b, lam)`, which returns $L$. The array `losses`, of shape $(N,)$, holds the $L_i$, already
computed. You may not need every argument.
"""


# %% answer="full_loss" points=2
def full_loss(losses, W, b, lam):
    """The data loss plus the L2 penalty, as one number."""
    ### BEGIN SOLUTION
    return losses.mean() + lam * (W**2).sum()
    ### END SOLUTION


# %% [markdown]
r"""
### Choosing among perfect classifiers

The true class's **lead** over a rival is its score minus the rival's. The SVM loss is 0 when every lead is at least 1.
Take weights that do this with room to spare, and scale $W$ and $b$ together by a factor $\alpha$.
"""

# %% predict="best_scale"
best_scale = Choice(
    "With a small penalty, which factor gives the lowest full loss?",
    no(
        "The larger, the better.",
        "Once the data loss is 0, growing only adds to the penalty.",
    ),
    yes(
        "About the smallest that keeps the data loss at 0.",
        "Shrinking is free until the margins begin to fail.",
    ),
    no(
        "0, which makes the penalty vanish.",
        "Then all scores are equal, and the data loss is C - 1.",
    ),
    no(
        "All factors above 1 tie.", "They tie on the data loss, but not on the penalty."
    ),
)

# %%
# Demo
total = lesson.yours("full_loss")  # yours once it passes, and hingelab's until then
X, y = hingelab.toy.load("separable")
X = X @ np.array([[0.8, 0.6], [-0.6, 0.8]])  # lesson 04's points, turned a little
W, b = np.array([[-1.8, -0.1], [0.6, 1.7], [1.0, -1.4]]), np.zeros(3)


def scaled_loss(alpha, lam):
    each = hingelab.losses.svm_losses(alpha * (X @ W.T + b), y)
    return total(each, alpha * W, alpha * b, lam)


factors = np.linspace(0, 2, 201)
hingelab.plots.charts.curves(
    factors,
    {
        "full loss, lam = 0.03": [scaled_loss(alpha, 0.03) for alpha in factors],
        "data loss": [scaled_loss(alpha, 0.0) for alpha in factors],
    },
    xlabel=r"factor $\alpha$",
    ylabel="loss",
)

# %%
lesson.reveal("best_scale")

# %% [markdown]
r"""
Both losses fall at first. Once the data loss reaches 0 it stays there, and has no opinion. The full loss turns up
again, so it has one lowest point, near the place where the flat part begins.

The penalty chooses directions as well as sizes. Recall the faint bands along the boundaries, where the lead is less
than 1. Smaller weights widen them, so the smallest weights with zero loss are those whose boundaries leave the most
room around the points.

1. Press **Halve W and b**, and drag the arrows. How low can you get the **Penalty**, with the SVM loss still 0?
2. Press **Run**, which keeps stepping against the gradient of the full loss. Does it find a lower **Total** than you
   did? Press **Stop** when it only trembles.
3. Raise **lam** to 1, and run again. What happens to the arrows, the bands and the SVM loss?
"""

# %%
# Demo
hingelab.widgets.WeightExplorer((X, y), W=W, b=b, lam=0.03, goal="shrink")

# %% [markdown]
r"""
A large $\lambda$ does more than break ties. The arrows shrink until the bands swallow many of the points: it accepts a
higher data loss in return for smaller weights.

One freedom is left. Add the same number to every entry of $b$, and all of an example's scores rise together. No lead
and no probability changes, and the penalty never looks at $b$. So the penalty settles $W$, but **the bias can still
shift**. That is harmless, as no prediction changes either.
"""

# %% question="what_changes"
what_changes = Choices(
    "A classifier has zero SVM loss, every lead is at least 3, and lam is above 0. Which changes are certain to lower "
    "its full loss?",
    yes(
        "Halving W and b.",
        "Every lead is still at least 1.5, and the penalty falls to a quarter.",
    ),
    no(
        "Doubling W and b.",
        "The data loss cannot fall below 0, and the penalty grows fourfold.",
    ),
    no(
        "Subtracting 1 from every entry of b.",
        "No lead changes and the bias is not penalised, so the loss stays.",
    ),
    yes(
        "Multiplying W and b by 0.9.",
        "Every lead is still at least 2.7, and the penalty falls.",
    ),
    no("Setting W to 0.", "The penalty vanishes, but the data loss may rise by more."),
    hints=[
        "For each change, ask what happens to the smallest lead, and what happens to the sum of squares."
    ],
)

# %% [markdown]
r"""
### Exercise: the gradient of the full loss

The slope of a sum is the sum of the slopes. Lesson 06 found `dW` and `db`, the slopes of the data loss along each
weight and each bias. What is left is the slope of the penalty, and that is yours to find: in
$\lambda\,(W_{00}^2 + W_{01}^2 + \dots)$, only one term moves when $W_{cd}$ does.

Write `full_gradient(dW, db, W, b, lam)`. It is given the data loss's `dW` and `db`, and returns the same pair for the
full loss. Leave the arrays that you are given unchanged.
"""


# %% answer="full_gradient" points=2
def full_gradient(dW, db, W, b, lam):
    """The full loss's gradients along W and b, from the data loss's, dW and db."""
    ### BEGIN SOLUTION
    return dW + 2 * lam * W, db
    ### END SOLUTION


# %% [markdown]
r"""
To see the penalty's pull by itself, pretend that the data loss is flat, and take a few steps against the gradient.
"""

# %%
# Demo
slopes = lesson.yours("full_gradient")
shrinking = np.array([[4.0, -1.0, 0.1]])
for step in range(4):
    print(f"step {step}: {shrinking[0].round(3)}")
    pull, _ = slopes(np.zeros((1, 3)), np.zeros(1), shrinking, np.zeros(1), 1.0)
    shrinking = shrinking - 0.1 * pull

# %% [markdown]
r"""
Each step takes the same *fraction* off every weight, which is why the L2 penalty is also called **weight decay**. It
pulls hard on a large weight, and hardly at all on a small one.

## L2 against L1

The **L1 penalty**, $R(W) = \sum |W_{cd}|$, has other tastes. Suppose that four pixels always have the same value. Then
these two rows of weights give the same score, and so the same data loss:

| weights | L2 penalty | L1 penalty |
|---|---:|---:|
| `[1, 0, 0, 0]` | 1 | 1 |
| `[0.25, 0.25, 0.25, 0.25]` | 0.25 | 1 |

L2 prefers to **spread** the weight, so that no one pixel matters much. L1 does not mind either way.

Now take a single weight $w$ that the data would like to be $a$, with the data loss $(w - a)^2$. We try many values of
$w$, and keep the one with the lowest full loss.
"""

# %% predict="reaching_zero"
reaching_zero = Choice(
    "The data would like w = 1. As lam grows, both penalties pull the best w towards 0. Which gets it to exactly 0?",
    yes(
        "Only L1.",
        "Its pull is as strong near 0 as anywhere, so it can overpower the data's.",
    ),
    no("Only L2.", "L2's pull fades as the weight nears 0, while the data's does not."),
    no("Both.", "One of the two pulls fades away as the weight nears 0."),
    no("Neither.", "One of the two pulls does not fade as the weight nears 0."),
)

# %%
# Demo
candidates, strengths = np.linspace(-2, 2, 4001), np.linspace(0, 5, 101)


def best_weight(lam, R):
    return candidates[np.argmin((candidates - 1) ** 2 + lam * R(candidates))]


hingelab.plots.charts.curves(
    strengths,
    {
        "L2": [best_weight(lam, np.square) for lam in strengths],
        "L1": [best_weight(lam, np.abs) for lam in strengths],
    },
    xlabel="lam",
    ylabel="best weight",
)

# %%
lesson.reveal("reaching_zero")

# %% [markdown]
r"""
Under L2 the weight only approaches 0. Under L1 it arrives, at $\lambda = 2$. To see why, take a positive $a$, and find
the $w$ at which the slope of the full loss is 0:

| | full loss | its slope, for $w > 0$ | best $w$ |
|---|---|---|---|
| L2 | $(w - a)^2 + \lambda w^2$ | $2(w - a) + 2 \lambda w$ | $a / (1 + \lambda)$ |
| L1 | $(w - a)^2 + \lambda \lvert w \rvert$ | $2(w - a) + \lambda$ | $a - \lambda/2$ |

If $a - \lambda/2$ is negative, the L1 loss rises on both sides of its kink at $w = 0$, and the best $w$ is 0. So L2
divides, and L1 subtracts until nothing is left. L1 makes weights **sparse**: those that the data wants only weakly
become exactly 0, and their features are dropped. From here on we stay with L2.
"""


# %% question="zeros_left"
def zeros_left(rng):
    cut, dropped = int(rng.integers(2, 6)), int(rng.integers(1, 5))
    small = rng.choice(np.arange(1, 5 * cut), dropped, replace=False)
    large = [
        rng.integers(5 * cut + 1, 10 * cut),
        *rng.integers(10 * cut + 1, 90, 5 - dropped),
    ]
    wanted = rng.permutation([*small, *large]) / 10
    return Number(
        f"Six weights each have their own data loss (w - a)², with a = `{wanted.tolist()}`. The six losses are added, "
        f"with an L1 penalty of lam = {cut}. How many of the best weights are exactly 0?",
        dropped,
        f"L1 takes {cut / 2:g} off each weight and stops at 0, so those with a below {cut / 2:g} vanish.",
        wrong=[
            (0, "That is true of L2, which only divides."),
            (dropped + 1, "Does L1 take all of lam off each weight?"),
        ],
        hints=["Each weight can be treated by itself. Use the table above."],
        tolerance=0,
    )


# %% [markdown]
r"""
## Choosing lam on real images

With few images and many weights, a classifier can fit accidents of its training set: it **overfits**. We train a
softmax classifier on at most 500 images, once for each $\lambda$, and hold other images back for validation.
(`hingelab.linear.train` rescales the pixels and minimises the full loss. Lesson 08 shows how, and what `epochs` are.)
"""

# %% predict="training_choice"
training_choice = Choice(
    "If you chose lam by accuracy on the training images, which would you end up with?",
    no(
        "One of the largest.",
        "A strong penalty keeps the weights from fitting the training images.",
    ),
    no(
        "The one that is best on new images.",
        "The training images cannot show overfitting: they are what is overfitted.",
    ),
    yes(
        "One of the smallest.",
        "The penalty pulls the weights away from the best fit to the training images.",
    ),
)

# %%
# Demo
data = hingelab.datasets.load(DATASET)
n = min(500, len(data.X_train) * 2 // 3)
X_fit, y_fit = data.X_train[:n], data.y_train[:n]
X_val, y_val = data.X_train[n : n + 3000], data.y_train[n : n + 3000]

lams = [0.001, 0.01, 0.1, 1, 10, 100]
models = [hingelab.linear.train(X_fit, y_fit, lam=lam, epochs=100) for lam in lams]
on_training = [np.mean(model.predict(X_fit) == y_fit) for model in models]
on_validation = [np.mean(model.predict(X_val) == y_val) for model in models]

hingelab.plots.charts.curves(
    lams,
    {"training": on_training, "validation": on_validation},
    xlabel="lam",
    ylabel="accuracy",
    xscale="log",
)
for name, accuracies in [("training", on_training), ("validation", on_validation)]:
    print(f"Best on {name}: lam = {lams[np.argmax(accuracies)]}, {max(accuracies):.1%}")

# %%
lesson.reveal("training_choice")

# %% [markdown]
r"""
On the left, training accuracy is above validation accuracy: that gap is overfitting. A moderate penalty gives up
training accuracy at little or no cost on validation, and often with a small gain. On the right the gap closes, but only
because both fall: the penalty drowns out the data, and the classifier **underfits**. So $\lambda$ is a hyperparameter,
like $k$ in lesson 02. Try values a factor of 10 apart, and **choose on validation data**.

Here are the rows of $W$ as templates, for a weak, a middling and a strong penalty.
"""

# %%
# Demo
for lam, model in zip(lams, models, strict=True):
    if lam in (0.001, 1, 100):
        names = [data.classes[label] for label in model.classes]
        size = np.linalg.norm(model.W) / np.linalg.norm(models[0].W)
        title = f"lam = {lam}: relative size of the weights {size:.1%}"
        hingelab.plots.images.templates(model.W, names, data.image_shape, title=title)

# %% [markdown]
r"""
Each picture is scaled to its own largest weight, so the shrinking shows only in the titles. What you can see is the
change of character. A weak penalty leaves speckle, where single pixels have been tuned to fit single images. A strong
one spreads the weight over pixels that vary together, and leaves something like the class's average image. The
smoothest templates need not be the most accurate.
"""

# %% question="next_lam"
next_lam = Choice(
    "With lam = 0.1, 1 and 10, you get training accuracies of 71%, 62% and 48%, and validation accuracies of 69%, 61% "
    "and 48%. What should you do next?",
    yes(
        "Try lam = 0.01 and 0.001.",
        "The best value is at the edge of your range, and there is little overfitting yet.",
    ),
    no(
        "Try lam = 100 and 1000.",
        "Validation accuracy is already falling in that direction.",
    ),
    no(
        "Keep lam = 10, since it has no gap.",
        "The aim is high validation accuracy. A small gap is worth nothing itself.",
    ),
    no(
        "Compare the three on the test set.",
        "The test set is for one final measurement, not for choosing.",
    ),
    hints=["Sketch the two curves. Which part of the chart above do they look like?"],
)

# %% [markdown]
r"""
## Where the penalty comes from

Why squares, and what does $\lambda$ mean? There is an exact answer. It is easiest to see in **regression**, where the
target $y_i$ is a real number and we predict it by $w \cdot x_i$. So for the rest of the lesson `y` holds real numbers,
$(N,)$, and there is a single weight vector `w`, $(D,)$, with no separate bias.

### The Gaussian density

We write $z \sim \mathcal{N}(\mu, \sigma^2)$ to say that $z$ is drawn from the bell curve with mean $\mu$ and variance
$\sigma^2$. (Its standard deviation, the bell's width, is $\sigma$.) Its **density** says how likely the values near
each $z$ are:

$$p(z) = \frac{1}{\sqrt{2 \pi \sigma^2}}\; \exp\left(-\frac{(z - \mu)^2}{2 \sigma^2}\right).$$

The factor in front only makes the area under the curve 1.

### Exercise: its logarithm

Write `gaussian_log_density(z, mean, variance)`, the natural log of $p(z)$ for each entry of the array `z`. The other
two arguments are numbers. It must be right far from the mean too, where $p(z)$ itself rounds to 0, so take the log on
paper first. At `z = [0]`, with mean 0 and variance 1, it is $-0.919$.
"""


# %% answer="gaussian_log_density" points=2
def gaussian_log_density(z, mean, variance):
    """log p(z) for each entry of z, under a Gaussian with this mean and variance."""
    ### BEGIN SOLUTION
    return -((z - mean) ** 2) / (2 * variance) - np.log(2 * np.pi * variance) / 2
    ### END SOLUTION


# %%
# Demo
log_density = lesson.yours("gaussian_log_density")
z = np.linspace(-4, 4, 161)
logs = {f"variance {v}": log_density(z, 0.0, v) for v in (0.25, 1, 4)}
hingelab.plots.gaussians.bells_and_bowls(z, logs)

# %% [markdown]
r"""
**Minus the log of a bell is a parabola**, and the narrower the bell, the steeper the parabola. Every square in the rest
of this lesson comes from that.

### Prior, likelihood and posterior

Imagine that the data came about in two stages.

1. The weights were drawn first, each by itself: $w_d \sim \mathcal{N}(0, 1)$. This gives the **prior**, $p(w)$: what we
   believe before we see any data. It says that small weights are more common. (Books write it for the whole vector as
   $w \sim \mathcal{N}(0, I)$, with the identity matrix $I$.)
2. Each target is the prediction plus its own independent noise: $y_i \sim \mathcal{N}(w \cdot x_i,\ 1)$. This gives the
   **likelihood**, $p(y \mid w)$, read "$y$ given $w$": how well some weights explain the targets. The inputs $X$ are
   fixed throughout.

We have seen $y$ and want $w$, which is the other way round. **Bayes' rule** turns it over, and gives the **posterior**:
what we should believe after seeing the data.

$$p(w \mid y) = \frac{p(y \mid w)\; p(w)}{p(y)}$$

The weights at its peak are the **maximum a posteriori (MAP)** estimate. Try it with one weight and one example, $x = 1$
and $y = 2$. The prior is the bell's height at $w$, and the likelihood is its height at the error, $2 - w$:

| $w$ | prior, $p(w)$ | likelihood, $p(y \mid w)$ | their product |
|---:|---:|---:|---:|
| 0 | **0.399** | 0.054 | 0.022 |
| 1 | 0.242 | 0.242 | **0.059** |
| 2 | 0.054 | **0.399** | 0.022 |

The prior likes $w = 0$ best, and the likelihood likes $w = 2$, which fits the example exactly. The posterior is
proportional to their product, and peaks between them.

### From the posterior to a loss

Five steps turn the search for that peak into something familiar.

**1. Drop the denominator.** $p(y)$ is the same for every $w$, so it cannot move the peak. We maximise
$p(y \mid w)\; p(w)$.

**2. Use independence.** The densities of independent draws multiply. With $\prod$ for a product, as $\sum$ is for a
sum:

$$p(y \mid w)\; p(w) = \prod_i p(y_i \mid w) \;\cdot\; \prod_d p(w_d).$$

**3. Take minus the log.** The log keeps numbers in order and turns products into sums. The minus turns the highest
point into the lowest, so now we *minimise*

$$\sum_i -\log p(y_i \mid w) \;+\; \sum_d -\log p(w_d).$$

**4. Put in the Gaussians.** Each is a parabola plus a constant. The first has mean $w \cdot x_i$, and the second mean
0:

$$-\log p(y_i \mid w) = \tfrac{1}{2} (w \cdot x_i - y_i)^2 + \text{constant}, \qquad
-\log p(w_d) = \tfrac{1}{2} w_d^2 + \text{constant}.$$

**5. Drop the constants**, which hold no $w$, and add up the rest. The errors $w \cdot x_i - y_i$ are the entries of the
vector $Xw - y$. Writing $\lVert v \rVert^2$ for the sum of the squares of a vector's entries, we are left with the
**negative log posterior**:

$$\boxed{\;\tfrac{1}{2} \lVert Xw - y \rVert^2 + \tfrac{1}{2} \lVert w \rVert^2\;}$$

That is a data loss plus an L2 penalty. **The likelihood has become the data loss, and the prior the penalty.** Without
the prior we would have plain **least squares**, the peak of the likelihood alone. For the one example above, the boxed
formula is $\tfrac{1}{2} (w - 2)^2 + \tfrac{1}{2} w^2$, which is indeed lowest at $w = 1$.

### What lam means

Now give the noise any variance $\sigma^2$, and the prior any variance $\tau^2$ (tau). Only step 4 changes: each
square is divided by its own variance. The negative log posterior becomes

$$\frac{\lVert Xw - y \rVert^2}{2 \sigma^2} + \frac{\lVert w \rVert^2}{2 \tau^2}.$$

Multiplying by $2 \sigma^2$ does not move the minimum, and leaves

$$\lVert Xw - y \rVert^2 + \lambda \lVert w \rVert^2, \qquad
\boxed{\;\lambda = \frac{\sigma^2}{\tau^2} = \frac{\text{noise variance}}{\text{prior variance}}\;}$$

So regularise more when the data are noisy, or when you are sure that the weights are small.

This data loss is a **sum** over the examples, while our full loss uses the **mean**. To convert, divide everything by
$N$:

$$\frac{1}{N} \lVert Xw - y \rVert^2 + \frac{\lambda}{N} \lVert w \rVert^2 .$$

So beside a mean loss, the same beliefs call for $\lambda / N$. Without a penalty, the choice of sum or mean never
moved the best weights. With one, it does, unless you convert $\lambda$ too.
"""


# %% question="lam_for_mean"
def lam_for_mean(rng):
    noise, prior, n = (
        int(rng.choice([3, 4, 6, 8])),
        float(rng.choice([0.1, 0.2, 0.5])),
        int(rng.choice([10, 20, 25])),
    )
    lam = noise**2 / prior**2
    return Number(
        f"The noise has standard deviation {noise}, and the prior on each weight has standard deviation {prior:g}. You "
        f"minimise the *mean* squared error over {n} examples, plus lam × ‖w‖². Which lam gives the MAP estimate?",
        lam / n,
        f"The variances are {noise**2} and {prior**2:.2g}, so a sum needs {lam:.0f}, and a mean 1/{n} of that.",
        wrong=[
            (lam, "That is right for the summed loss. This one is a mean."),
            (
                noise / prior / n,
                "You were given standard deviations. What does the formula need?",
            ),
            (
                lam * n,
                "A mean is smaller than a sum. To keep the balance, must the penalty grow or shrink?",
            ),
        ],
        hints=[
            "Square the standard deviations first.",
            "Find lam for the summed loss, and then convert it.",
        ],
    )


# %% [markdown]
r"""
### Exercise: the negative log posterior

Write `negative_log_posterior(w, X, y, noise_variance, prior_variance)`, which returns the number
$\lVert Xw - y \rVert^2 / (2 \sigma^2) + \lVert w \rVert^2 / (2 \tau^2)$. The last two arguments are $\sigma^2$ and
$\tau^2$.
"""


# %% answer="negative_log_posterior" points=2
def negative_log_posterior(w, X, y, noise_variance, prior_variance):
    """-log p(w | y) without its constants, for w, (D,), X, (N, D), and y, (N,)."""
    ### BEGIN SOLUTION
    misfit = ((X @ w - y) ** 2).sum() / (2 * noise_variance)
    return misfit + (w**2).sum() / (2 * prior_variance)
    ### END SOLUTION


# %% [markdown]
r"""
### Finding the peak

Minimising $\lVert Xw - y \rVert^2 + \lambda \lVert w \rVert^2$ is called **ridge regression**, and it needs no search.
The function is a bowl, so its minimum is the one place where every slope is 0.

Example $i$ contributes $(w \cdot x_i - y_i)^2$. By the chain rule, its slope along $w_d$ is twice the error, times
$x_{id}$. Add over the examples, add the penalty's slope, and ask for 0:

$$2 \sum_i x_{id}\, (w \cdot x_i - y_i) + 2 \lambda w_d = 0 \qquad \text{for each } d.$$

The sum is column $d$ of $X$ dotted with the vector of errors, $Xw - y$. The columns of $X$ are the rows of its
transpose $X^\top$, which is `X.T`. So, halved, all $D$ equations together read

$$X^\top (Xw - y) + \lambda w = 0 .$$

Move $X^\top y$ to the right, and write $\lambda w$ as $\lambda I w$, where $I$ is the $D \times D$ identity matrix:

$$\boxed{\;(X^\top X + \lambda I)\, w = X^\top y\;}$$

With one feature, these are plain numbers. Take two examples, with $x = 1$ and 2, and the targets 2 and 4. Then
$X^\top X = 1 + 4$ and $X^\top y = 2 + 8$, so $(5 + \lambda)\, w = 10$. Least squares, $\lambda = 0$, gives $w = 2$, and
$\lambda = 5$ shrinks that to 1.

### Exercise: the MAP estimate

Write `ridge_map(X, y, lam)`, which returns that $w$, of shape $(D,)$. `np.linalg.solve(A, v)` finds the $w$ with
$Aw = v$. You may assume that there is exactly one, which is always so when $\lambda > 0$, even with fewer examples than
features.
"""


# %% answer="ridge_map" points=3
def ridge_map(X, y, lam):
    """The w, (D,), that minimises |Xw - y|² + lam |w|², for X, (N, D), and y, (N,)."""
    ### BEGIN SOLUTION
    return np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)
    ### END SOLUTION


# %% [markdown]
r"""
If the derivation is right, the weights from `ridge_map` must be the most probable of all. Let us test that, on data
drawn from the prior and the noise, against two thousand rival weight vectors close by.
"""

# %%
# Demo
solve, surprise = lesson.yours("ridge_map"), lesson.yours("negative_log_posterior")
rng = np.random.default_rng(0)
noise_variance, prior_variance = 4.0, 0.5

true_w = rng.normal(0, prior_variance**0.5, size=3)
inputs = rng.normal(size=(10, 3))
targets = rng.normal(inputs @ true_w, noise_variance**0.5)
story = inputs, targets, noise_variance, prior_variance

w_map = solve(inputs, targets, noise_variance / prior_variance)
rivals = w_map + rng.normal(0, 0.3, size=(2000, 3))
print("negative log posterior")
print(f"  at the MAP estimate: {surprise(w_map, *story):.4f}")
print(f"  at the best rival:   {min(surprise(w, *story) for w in rivals):.4f}")
print(f"  at least squares:    {surprise(solve(inputs, targets, 0.0), *story):.4f}")

# %% [markdown]
r"""
No rival gets lower. Least squares fits these ten targets more closely, but it needs weights that the prior finds
unlikely.

### Seeing the prior, the likelihood and the posterior

With two weights we can draw the whole argument. Fit a line, $y = w_0 x + w_1$, by giving each example the features
$[x, 1]$. (Here the intercept $w_1$ is a weight like any other, so it has a prior too.) The noise variance is 1, which
makes the prior variance $1/\lambda$. Each line is then one point $(w_0, w_1)$, and each density is a hill over the
plane of those points. We draw its contours, as a map does.
"""

# %% predict="more_data"
more_data = Choice(
    "You keep the prior as it is, and collect more and more points. Where does the MAP estimate go?",
    no(
        "Towards 0.",
        "The prior pulls that way, but its pull does not grow with the data.",
    ),
    no(
        "It stays half-way between 0 and least squares.",
        "The balance shifts: only one side gains terms.",
    ),
    yes(
        "Towards least squares.",
        "Each point adds a term to the likelihood's side, and the prior gains none.",
    ),
)

# %% [markdown]
r"""
The top picture shows the points and the fitted lines. The three squares show the hills, with a marker on each peak.
Their titles spell out Bayes' rule: ∝ means "is proportional to".

1. Move **lam** from end to end. In the *Posterior* square, between which two markers does the MAP triangle travel?
2. Press **Reset**, and set **Points** to 1. Why is the likelihood a stripe, and why does the posterior still have a
   peak?
3. Set **Points** to 2. Drag the two close together, and then move one up and down. Which line swings more?
4. Press **Reset**, and raise **Points** to 16.
"""

# %%
# Demo
hingelab.widgets.PosteriorExplorer(lam=1, ridge_map=solve)

# %%
lesson.reveal("more_data")

# %% [markdown]
r"""
The posterior is a compromise. In a direction where the likelihood is narrow, the data decide. In a direction where it
is wide, or a stripe of equally good lines, the prior decides, just as the penalty chose among the classifiers of zero
loss. More points narrow the likelihood, and **the data outvote the prior**.
"""


# %% question="shrunk_weight"
def shrunk_weight(rng):
    n, lam, target = (
        int(rng.choice([6, 12, 16, 36])),
        int(rng.choice([2, 3, 4, 8])),
        int(rng.integers(5, 13)),
    )
    return Number(
        f"There is one feature. All {n} examples have x = 1 and y = {target}, so least squares gives w = {target}. "
        f"The noise variance is {lam} and the prior variance is 1. What is the MAP estimate, to two decimals?",
        n * target / (n + lam),
        f"Here lam is {lam}, so ({n} + {lam}) w = {n * target}. The prior acts like {lam} more examples that say 0.",
        wrong=[
            (
                target / (1 + lam),
                f"That is the estimate from one example. All {n} add to the likelihood.",
            ),
            (
                n * target / (n + 1 / lam),
                "Your lam is upside down. Should noisier data mean more shrinking, or less?",
            ),
            (target, "That is least squares. Where is the prior?"),
        ],
        hints=[
            "Find lam from the two variances.",
            "With one feature, XᵀX is the sum of x², and Xᵀy the sum of x × y.",
        ],
    )


# %% question="which_belief"
which_belief = Choices(
    "You minimise the summed squared error plus lam × ‖w‖², and want the MAP estimate. "
    "Which changes call for a larger lam?",
    no(
        "You collect twice as many examples.",
        "The summed loss grows by itself, and lam depends only on the variances.",
    ),
    yes(
        "You learn that the targets are noisier than you thought.",
        "The noise variance is the top of the ratio.",
    ),
    no(
        "You come to think that large weights are quite likely.",
        "That is a wider prior, which lowers lam.",
    ),
    yes(
        "You halve the prior's standard deviation.",
        "Its variance falls to a quarter, so lam grows fourfold.",
    ),
    no(
        "You double both variances.",
        "The posterior widens, but the ratio and the peak stay.",
    ),
    points=2,
    hints=[
        "For each change, ask what happens to the top and to the bottom of the ratio that gives lam."
    ],
)

# %% [markdown] written="why_worse_fit" points=2
r"""
A colleague objects: "The penalty can only make the fit to the training data worse, so it can only make the model
worse." Reply in three or four sentences. Say what is right in this, what is wrong, and what the penalty stands for.

=== MODEL ANSWER ===

The first half is right: the weights with the lowest data loss are those found with no penalty. But we care about new
examples, and with little data the closest fit also fits the noise, so giving up some of it can do better on them. The
penalty is the negative log of a Gaussian prior: it stands for the belief that weights are small unless the data show
otherwise. Too much of it does make the model worse, which is why lam is chosen on validation data.
"""

# %% [markdown]
r"""
## Summary

- The **full loss** is the data loss plus $\lambda \sum W_{cd}^2$. It chooses among weights that fit equally well, and
  leaves the bias free.
- **L2** shrinks weights by a fraction and spreads them out. **L1** sets the weakest to exactly 0.
- Too small a $\lambda$ overfits, and too large a one underfits. Choose it on validation data.
- Minimising a regularised loss is **MAP estimation**:

| Probability | Minus its log |
|---|---|
| likelihood, with Gaussian noise | the squared error |
| prior, Gaussian around 0 | the L2 penalty |
| posterior | the full loss |

- For the summed squared error, $\lambda$ is the noise variance over the prior variance. For the mean, it is $1/N$ of
  that.

The same holds for classifiers: the softmax loss is minus a log likelihood, so softmax with an L2 penalty is MAP
estimation too. But no formula gives its peak. The next lesson searches for it.
"""
