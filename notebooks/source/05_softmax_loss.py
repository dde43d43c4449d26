# %% [markdown]
r"""
# The softmax loss

A classifier gives a photo a score of 3.2 for *cat*. Is that a lot? A bare score has no unit, and means nothing until
you see its rivals. "There is a 13% chance that this is a cat" is an answer you could act on.

In this lesson you turn scores into probabilities, and judge a classifier by the probability that it gives to the
truth. The result is the **softmax loss**, also called the cross-entropy loss, which trains most of today's
classifiers and language models. You will also meet the two ways in which the obvious code for it breaks.
"""

# %% role="setup"
import numpy as np

import hingelab

lesson = hingelab.Lesson("05_softmax_loss")

# %% role="dataset"
DATASET = "fashion-mnist-small"  # or "cifar10", after `hingelab data cifar10`

# %% role="authoring"
from hingelab.authoring.spec import About, Choice, Choices, Number, no, yes

about = About(
    minutes=75,
    needs=["04_svm_loss"],
    objectives=[
        "turn scores into probabilities, with code that survives scores of ±1000;",
        "derive the softmax loss from likelihood, and relate it to cross-entropy and KL divergence;",
        "read log-sum-exp as a smooth maximum;",
        "say where the softmax and SVM losses disagree, and check a loss by its starting value.",
    ],
)

# %% [markdown]
r"""
## From scores to probabilities

As before, `scores` has shape $(N, C)$, with one row for each example and one column for each class, and `y`, of shape
$(N,)$, holds the true classes. Here again are the scores of the cat photo, the car photo and the frog photo, for the
classes *cat* (0), *car* (1) and *frog* (2).
"""

# %%
# Demo
scores = np.array([[3.2, 5.1, -1.7], [1.3, 4.9, 2.0], [2.2, 2.5, -3.1]])
y = np.array([0, 1, 2])

# %% [markdown]
r"""
Probabilities must be positive and add up to 1, and a higher score should get a higher probability. Dividing the scores
by their sum will not do, because scores can be negative. So first **exponentiate**, which makes every score positive
and keeps their order. Then **normalise**: divide by the total. For one example with scores $s_0, \dots, s_{C-1}$, the
probability of class $k$ is

$$p_k = \frac{e^{s_k}}{\sum_j e^{s_j}} .$$

The sum runs over all $C$ classes, $k$ included. This is the **softmax** function. For the cat photo:
"""

# %%
# Demo
powers = np.exp(scores[0])
print("scores:       ", scores[0])
print("exponentiated:", powers.round(2))
print("normalised:   ", (powers / powers.sum()).round(3))

# %% [markdown]
r"""
The classifier gives *cat* 13% and *car* 87%. Notice how the exponential stretches things: *car* leads *cat* by 1.9,
and so is $e^{1.9} \approx 6.7$ times as probable.
"""


# %% question="probability_by_hand"
def probability_by_hand(rng):
    row = rng.permutation(np.arange(4, 26, 3))[:3] / 10
    p = np.exp(row) / np.exp(row).sum()
    k = int(row.argmax())
    slips = [
        (
            np.exp(row[k]),
            "That is the exponential alone. A probability cannot exceed 1.",
        ),
        (
            row[k] / row.sum(),
            "That is the score's share of the scores. Exponentiate them first.",
        ),
    ]
    return Number(
        f"An image has scores `{row.tolist()}`. What probability does softmax give to class {k} (counting from 0)? "
        "You may type an expression with `np.exp`.",
        p[k],
        f"The exponentials are {', '.join(f'{power:.2f}' for power in np.exp(row))}. "
        f"Class {k} has {np.exp(row[k]):.2f} of their total, {np.exp(row).sum():.2f}.",
        wrong=[slip for slip in slips if abs(slip[0] - p[k]) > 0.015],
        tolerance=0.005,
        hints=[
            "Exponentiate all three scores, and divide the one you want by the sum of all three."
        ],
    )


# %% predict="add_to_all"
add_to_all = Choice(
    "You add 1 to all three of the cat photo's scores. What happens to the probabilities?",
    no("They all rise.", "They add up to 1, so they cannot all rise."),
    no(
        "They move closer together.",
        "Only the differences between scores matter, and those are unchanged.",
    ),
    no(
        "The largest one grows.",
        "That happens when you multiply the scores, not when you add to them.",
    ),
    yes(
        "Nothing happens.",
        "Every exponential is multiplied by e, and so is their total.",
    ),
)

# %% [markdown]
r"""
Drag a bar and watch the column *p* under it: what one class gains, the others lose. Then press **Add 1 to all**, and
compare that with what **Double** and **Halve** do. (Ignore the loss for now. It is the subject of the next section.)
The widget runs hingelab's functions until you write your own, further down.
"""

# %%
# Demo
to_probabilities, loss = lesson.yours("softmax"), lesson.yours("softmax_loss")
hingelab.widgets.ScoreExplorer("softmax", softmax=to_probabilities, softmax_loss=loss)

# %%
lesson.reveal("add_to_all")

# %% [markdown]
r"""
Adding the same number to every score in a row, or subtracting it, is called a **shift**. Shifting by any $m$ changes
nothing, because the factor that it brings cancels:

$$\frac{e^{s_k - m}}{\sum_j e^{s_j - m}} = \frac{e^{-m} \, e^{s_k}}{e^{-m} \sum_j e^{s_j}} = p_k .$$

So **only the differences between scores matter**. Scaling is another story: doubling the scores doubles their
differences, and makes the classifier more sure of its favourite, right or wrong.
"""

# %% question="same_probabilities"
same_probabilities = Choices(
    "Which of these rows give the same probabilities as `[1, 3, 4]`?",
    yes("`[0, 2, 3]`", "This is the row minus 1."),
    no("`[2, 6, 8]`", "This is the row doubled, so its differences are doubled."),
    no(
        "`[0.125, 0.375, 0.5]`",
        "This is the row divided by its sum, which shrinks its differences.",
    ),
    yes("`[-103, -101, -100]`", "This is the row minus 104."),
    hints=["Write down the differences between neighbouring scores in each row."],
)

# %% [markdown]
r"""
### The first trap: overflow

By that argument, `[1000, 999, 998]` has the same probabilities as `[2, 1, 0]`. The computer disagrees:
"""

# %%
# Demo
with np.errstate(all="ignore"):  # silences NumPy's warnings
    for row in ([2, 1, 0], [1000, 999, 998], [-998, -999, -1000]):
        powers = np.exp(row)
        print(row, "->", powers.round(2), "->", (powers / powers.sum()).round(3))

# %% [markdown]
r"""
A float holds nothing above about $e^{709}$, so $e^{1000}$ **overflows** to `inf`. At the other end $e^{-1000}$
**underflows** to 0. Then `inf / inf` and `0 / 0` are both `nan`, "not a number", which spreads to all that it touches.

The cure is a shift. Subtract **the row's own largest score**, which turns all three rows above into `[0, -1, -2]`. Then
the largest exponential is $e^0 = 1$: nothing overflows, and the total is at least 1.

### Exercise: softmax

Write `softmax(scores)`, which turns each row of an $(N, C)$ array into probabilities. It must work when
one row is near 1000 and another near −1000. The second check is for using no Python loop over the rows.

As soon as you run your function, right or wrong, it fills the column *p* in the widget above. Type 1000 as a score
there, and see whether it copes.
"""


# %% answer="softmax" points=2 extra_points=1
def softmax(scores):
    """The probabilities, (N, C), for scores, (N, C). Each row adds up to 1."""
    ### BEGIN SOLUTION
    shifted = scores - scores.max(axis=1, keepdims=True)
    exponentials = np.exp(shifted)
    return exponentials / exponentials.sum(axis=1, keepdims=True)
    ### END SOLUTION


# %% [markdown]
r"""
## The loss

Suppose that we take the classifier's probabilities seriously. How probable does it find *the labels that we actually
saw*? It gives 0.130 to the cat photo being a cat, 0.924 to the car being a car, and 0.002 to the frog being a frog. If
the examples are independent, the probability of all three labels together is the product, a mere 0.00025 or so.

That product is called the **likelihood**. Write $p_{ij}$ for the probability that the classifier gives to class $j$ on
example $i$, so that $p_{i y_i}$ is the one that it gives to the true class. With $\prod$ for a product,

$$\text{likelihood} = \prod_i p_{i y_i} .$$

Good weights make the likelihood large. Three steps turn that into a loss, and none changes which weights are best:

1. Take the log, which keeps the order and turns the product into a sum: $\sum_i \log p_{i y_i}$. (The product of
   thousands of probabilities would underflow.) Here and everywhere, $\log$ is the natural logarithm, `np.log`.
2. Change the sign, so that smaller is better. This is the **negative log likelihood**.
3. Divide by $N$, so that the value does not grow with the size of the data set.

The result is the **softmax loss** $L$, the mean of one loss $L_i$ for each example:

$$L = \frac{1}{N} \sum_i L_i, \qquad L_i = -\log p_{i y_i} .$$
"""

# %%
# Demo
p = np.linspace(0.005, 1, 400)
hingelab.plots.charts.curves(
    p,
    {"loss": -np.log(p)},
    xlabel="probability given to the true class",
    ylabel="loss, $-\\log p$",
    alt="Minus log p is 0 at p = 1, and climbs ever more steeply as p nears 0.",
)

# %% [markdown]
r"""
Read the loss as *surprise*. If the classifier was sure of the true class, the surprise is 0. Each halving of that
probability adds the same amount, $\log 2 \approx 0.69$. Being confidently wrong is very expensive.

For the three photos:
"""

# %%
# Demo
probabilities = to_probabilities(scores)
of_the_truth = probabilities[np.arange(3), y]
surprise = -np.log(of_the_truth)

print("probability of the true class:", of_the_truth.round(4))
print("loss of each photo:           ", surprise.round(4))
print(f"mean loss: {surprise.mean():.4f}")

# %% [markdown]
r"""
The frog photo, which got 0.2% for *frog*, costs the most. The car photo is classified correctly and still costs a
little, because 92% is not 100%.
"""


# %% question="loss_from_probabilities"
def loss_from_probabilities(rng):
    first, second = rng.integers(55, 85) / 100, rng.integers(4, 20) / 100
    total = -np.log(first) - np.log(second)
    return Number(
        f"A data set has two images. A classifier gives the first image's true class a probability of {first:.2f}, "
        f"and the second's {second:.2f}. What is its softmax loss on the data set?",
        total / 2,
        f"The two losses are {-np.log(first):.3f} and {-np.log(second):.3f}, and the data set's is their mean.",
        wrong=[
            (
                total,
                "That is the sum of the two losses. The loss of a data set is their mean.",
            ),
            (
                -total / 2,
                "The log of a probability is negative. Which step of the three is missing?",
            ),
            (
                total / 2 / np.log(10),
                "That uses logs to base 10. We use the natural log.",
            ),
            (
                -np.log((first + second) / 2),
                "You averaged the probabilities. Take each one's log first.",
            ),
        ],
        hints=[
            "Find each image's own loss first. You may type an expression with `np.log`."
        ],
    )


# %% [markdown]
r"""
### The second trap: the log of 0

It is tempting to compute the probabilities and then take their log. But try the scores `[0, 1000]` with true class 0.
Its probability is about $e^{-1000}$, which underflows to 0 even after the shift, so the loss comes out as `inf`. Yet
the true loss is a perfectly ordinary number, about 1000. Adding a tiny constant inside the log is no cure: with
$10^{-12}$, no loss can exceed $-\log 10^{-12} \approx 28$, however bad the mistake.

Instead, take the log on paper, before any number is rounded. Use $-\log (a / b) = \log b - \log a$, and then
$\log e^s = s$:

$$L_i = -\log \frac{e^{s_{i y_i}}}{\sum_j e^{s_{ij}}} = \Big( \log \sum_j e^{s_{ij}} \Big) - s_{i y_i} .$$

No probability is left to underflow. The part in brackets is common enough to have a name, **log-sum-exp**.
"""

# %% predict="lse_size"
lse_size = Choice(
    "Roughly what is the log-sum-exp of `[1, 2, 10]`?",
    no(
        "4.3, the mean of the scores",
        "The exponential makes the largest score drown out the rest.",
    ),
    yes(
        "10, the largest score",
        "e¹⁰ is over 22,000, beside which e¹ + e² ≈ 10 hardly counts.",
    ),
    no(
        "13, the sum of the scores",
        "The log of a product is a sum, but this is the log of a sum.",
    ),
)

# %%
# Demo
for row in ([1, 2, 10], [1, 9, 10], [10, 10, 10]):
    print(f"{row!s:13} log-sum-exp {np.log(np.exp(row).sum()):.4f}")

# %%
lesson.reveal("lse_size")

# %% [markdown]
r"""
Log-sum-exp is a **smooth maximum**: it is close to the largest score, and rises a little above it as other scores
come near. To see why, pull the largest score $m$ out of the sum:

$$\log \sum_j e^{s_j} = \log \Big( e^m \sum_j e^{s_j - m} \Big) = m + \log \sum_j e^{s_j - m} .$$

The last sum has one term equal to 1 and none larger, so it lies between 1 and $C$, and its log between 0 and $\log C$.
Log-sum-exp therefore exceeds the max by at most $\log C$, which happens when all scores tie. The right-hand side is
also safe to compute, since it exponentiates only shifted scores.

So an example's softmax loss is *the smooth maximum of its scores, minus its true score*.
"""


# %% question="smooth_max_of_a_tie"
def smooth_max_of_a_tie(rng):
    count, top = int(rng.integers(3, 9)), int(rng.integers(810, 990))
    return Number(
        f"A row has {count} scores equal to {top}, and one more score of 0. What is its log-sum-exp? "
        f"(`np.exp({top})` overflows, so use the identity above.)",
        top + np.log(count),
        f"After the shift by {top}, the sum is {count} ones and a term too small to count, so we add log {count}.",
        wrong=[
            (
                top,
                "That is the max. Ties are where the smooth max differs from it most.",
            ),
            (np.log(count), "The shift has to be added back."),
            (
                top + np.log(count + 1),
                f"After the shift, the score of 0 becomes -{top}. What is its exponential?",
            ),
        ],
        hints=[
            "Subtract the largest score from every score. What are the exponentials of the results?"
        ],
    )


# %% [markdown]
r"""
### Exercise: log-sum-exp

Write `log_sum_exp(scores)`, which returns one number for each row: shape $(N,)$. Like `softmax`, it
must work when one row is near 1000 and another near −1000.
"""


# %% answer="log_sum_exp" points=2
def log_sum_exp(scores):
    """log(sum(exp(row))) for each row of scores, (N, C). The result is (N,)."""
    ### BEGIN SOLUTION
    largest = scores.max(axis=1)
    return largest + np.log(np.exp(scores - largest[:, None]).sum(axis=1))
    ### END SOLUTION


# %% [markdown]
r"""
### Exercise: the softmax loss

Write `softmax_loss(scores, y)`, which returns $L$, the mean of the examples' losses, as one number. It
must stay right when the true class trails by 1000 or more. You may call your earlier functions.
"""


# %% answer="softmax_loss" points=3
def softmax_loss(scores, y):
    """The mean softmax loss of scores, (N, C), with true classes y, (N,)."""
    ### BEGIN SOLUTION
    true_scores = scores[np.arange(len(y)), y]
    return (log_sum_exp(scores) - true_scores).mean()
    ### END SOLUTION


# %% [markdown]
r"""
### Temperature: how soft is the max?

Doubling the scores made the classifier more sure, and halving them less. The usual dial for this is the **temperature**
$T > 0$, by which every score is divided. The smooth max is then multiplied by $T$, to bring it back to the scale of the
scores:

$$p_k = \frac{e^{s_k / T}}{\sum_j e^{s_j / T}}, \qquad \text{smooth max} = T \log \sum_j e^{s_j / T} .$$

At $T = 1$ these are plain softmax and log-sum-exp. In each panel below, the solid line is the smooth max and the dashed
line is the max; the graph plots the gap between them against $T$, on logarithmic axes. Why does the frog photo start
with the widest gap? Slide **Temperature** to each end, and watch the gap and the column *p*. Your `softmax` gives
that column, and your `log_sum_exp` gives the solid lines and the graph's dots, which should lie on its curves.
"""

# %%
# Demo
smooth_max = lesson.yours("log_sum_exp")
hingelab.widgets.ScoreExplorer(
    "temperature", softmax=to_probabilities, log_sum_exp=smooth_max, softmax_loss=loss
)

# %% [markdown]
r"""
The frog photo's gap is widest because its top two scores nearly tie. The gap is at most $T \log C$, so as $T$ falls
the smooth max closes in on the max, and all the probability goes to the winner. That explains the name: softmax is a
soft way of picking the largest score. As $T$ rises, the probabilities even out. The winner never changes.

From here on, $T = 1$.

## One loss, three names

We reached the loss as a negative log likelihood. Libraries and papers also call it a *cross-entropy* or a *KL
divergence*. Both compare two lists of probabilities for one example: the classifier's **prediction** $p$, and a
**target** $t$, which is what we wish it had said.

Take a blurry photo that half of all people label *cat* and half *car*, so $t = (0.5,\ 0.5,\ 0)$. Suppose that the
classifier says $p = (0.25,\ 0.5,\ 0.25)$. Ask a random person for the label. With probability $t_k$ they say class $k$,
and the classifier's surprise is then $-\log p_k$. Its mean surprise is the **cross-entropy**:

$$H(t, p) = -\sum_k t_k \log p_k = -0.5 \log 0.25 - 0.5 \log 0.5 \approx 1.040 .$$

A class with $t_k = 0$ never comes up, so its term counts as 0 whatever is inside the log; for short, $0 \log 0 = 0$.

Even the perfect prediction, $p = t$, cannot know what the next person will say. The surprise that remains is the
**entropy** of $t$:

$$H(t) = -\sum_k t_k \log t_k = -0.5 \log 0.5 - 0.5 \log 0.5 \approx 0.693 .$$

The difference, here 0.347, is the prediction's own fault. It is the **Kullback–Leibler (KL) divergence**, which is 0
when $p = t$ and positive otherwise:

$$\mathrm{KL}(t \,\|\, p) = H(t, p) - H(t) = \sum_k t_k (\log t_k - \log p_k) = \sum_k t_k \log \frac{t_k}{p_k} .$$

### Exercise: KL divergence

Write `kl_divergence(t, p)` for two $(N, C)$ arrays whose rows are probabilities. Return one divergence
for each row: shape $(N,)$. Wherever `t` is 0 the term is 0, even if `p` is 0 there too. You may assume that `p` is
positive wherever `t` is, though it may be tiny.
"""


# %% answer="kl_divergence" points=2
def kl_divergence(t, p):
    """KL(t || p) for each row of t and p, both (N, C). The result is (N,)."""
    ### BEGIN SOLUTION
    occurs = t > 0
    terms = np.zeros(t.shape)
    terms[occurs] = t[occurs] * np.log(t[occurs] / p[occurs])
    return terms.sum(axis=1)
    ### END SOLUTION


# %% [markdown]
r"""
An ordinary label is a target with no doubt in it: 1 for the true class $y$ and 0 for the rest, called **one-hot**. Put
that into the formulas. Only one term of the cross-entropy survives, $-1 \cdot \log p_y$. The entropy is
$-1 \cdot \log 1 = 0$. So for a one-hot target

$$\mathrm{KL}(t \,\|\, p) = H(t, p) = -\log p_y .$$

The KL divergence, the cross-entropy and the negative log likelihood are then one number. Check it on the photos:
"""

# %%
# Demo
divergence = lesson.yours("kl_divergence")
one_hot = np.eye(3)[y]  # row k of the identity matrix is the target for class k
cross_entropies = -(one_hot * np.log(probabilities)).sum(axis=1)

print(f"softmax loss:  {loss(scores, y):.4f}")
print(f"cross-entropy: {cross_entropies.mean():.4f}")
print(f"KL divergence: {divergence(one_hot, probabilities).mean():.4f}")

# %% question="soft_targets"
soft_targets = Choice(
    "A photo's target is `t = [0.7, 0.3]`. You try every prediction `p`, and work out its cross-entropy and its "
    "KL divergence. How do the two compare?",
    no(
        "They are always equal, and so are least at the same `p`.",
        "Their values are equal only when the entropy of t is 0.",
    ),
    yes(
        "They differ by a constant, and are least at the same `p`.",
        "They differ by the entropy of t, which no prediction can change. Both are least at p = t.",
    ),
    no(
        "The cross-entropy is least at `[1, 0]`, and the KL divergence at `t`.",
        "Predicting 0 for a class that occurs 30% of the time makes both infinite.",
    ),
    hints=["Write one in terms of the other. Which part depends on p?"],
)

# %% [markdown]
r"""
## Questions for the new loss

We put seven questions to the SVM loss. Three of them are worth asking again.

### How small and how large can it be?
"""

# %% predict="softmax_range"
softmax_range = Choice(
    "With finite scores and at least two classes, which values can one example's softmax loss take?",
    no("From 0 to 1.", "That is the range of the probability, not of minus its log."),
    no(
        "From 0 upwards, with 0 included.",
        "A loss of 0 needs a probability of 0 for every rival, and no exponential is 0.",
    ),
    yes(
        "Any value above 0, but never 0.",
        "Every rival keeps some probability, however little.",
    ),
    no(
        "From 0 to log C.",
        "Nothing caps the loss: a confident mistake can cost any amount.",
    ),
)

# %% [markdown]
r"""
With two classes, the softmax loss and the SVM loss both depend only on the **lead**: the true class's score minus its
rival's. So one picture can compare them.
"""

# %%
# Demo
leads = np.linspace(-4, 6, 101)
tables = [np.array([[lead, 0.0]]) for lead in leads]
hingelab.plots.charts.curves(
    leads,
    {
        "softmax loss": [loss(table, np.array([0])) for table in tables],
        "SVM loss": [hingelab.losses.svm_loss(table, [0]) for table in tables],
    },
    xlabel="lead of the true class",
    ylabel="loss",
    alt="The SVM loss hits 0 at a lead of 1. The softmax loss curves towards 0.",
)
for lead in (1, 5, 10):
    value = loss(np.array([[lead, 0.0]]), np.array([0]))
    print(f"lead {lead:2}: softmax loss {value:.6f}")

# %%
lesson.reveal("softmax_range")

# %% [markdown]
r"""
On the left the two become parallel: both grow without limit, by 1 for each unit of lead that is lost. On the right
the hinge lands on 0 and stays. The softmax loss only seems to: as the printed values show, it approaches 0 and **never
arrives**. (A computer will round it to 0 in the end.)
"""

# %% question="what_softmax_tells"
what_softmax_tells = Choices(
    "One example, with ten classes and finite scores. Which statements about its softmax loss are always true?",
    yes(
        "Raising the true class's score, and no other, lowers the loss.",
        "The true class's share of the total grows, however large it was.",
    ),
    no(
        "If the example is classified correctly, the loss is below 1.",
        "The winner of ten may have only 11%, which costs 2.2.",
    ),
    yes(
        "If the loss is below log 2, the example is classified correctly.",
        "The true class then has over half of the probability, so no rival can match it.",
    ),
    no(
        "Lowering the weakest rival's score leaves the loss unchanged.",
        "Every rival's exponential is part of the total, however small it is.",
    ),
    points=2,
    hints=["Turn each loss into a probability: p = exp(-loss)."],
)

# %% [markdown]
r"""
### What is it before any training?

We give some real images, `X`, to a classifier with tiny random weights, `W`.
"""

# %% predict="first_softmax_loss"
first_softmax_loss = Choice(
    "There are ten classes, and all scores are close to 0. Roughly what is the softmax loss?",
    no("0.1", "That is the probability of each class. The loss is minus its log."),
    no("1", "That would be right with logs to base 10."),
    yes("2.3", "Each class gets 1/10, and -log(1/10) = log 10."),
    no("9", "That is the SVM loss."),
)

# %%
# Demo
data = hingelab.datasets.load(DATASET)
X, labels = data.X_train[:500] / 255, data.y_train[:500]
C, D = len(data.classes), X.shape[1]

W = np.random.default_rng(0).normal(scale=1e-4, size=(C, D))
print(f"{C} classes; loss at the start: {loss(X @ W.T, labels):.3f}")

# %%
lesson.reveal("first_softmax_loss")

# %% [markdown]
r"""
Equal scores give each class a probability of $1/C$, so the first loss should be $-\log (1/C) = \log C$. As with the
SVM's $C - 1$, check it before every training run. It is a yardstick too: a classifier whose loss is above $\log C$
would do better to ignore the image and call every class equally likely.
"""


# %% question="classes_from_loss"
def classes_from_loss(rng):
    classes = int(rng.integers(12, 60))
    return Number(
        f"A training log shows a first softmax loss of {np.log(classes):.3f}, from tiny random weights. If the code is "
        "right, how many classes are there?",
        classes,
        f"The first loss is log C, so C = exp({np.log(classes):.3f}).",
        wrong=[
            (
                np.log(classes) + 1,
                "That is the SVM's rule, C - 1. What is the softmax loss of an even guess?",
            )
        ],
        tolerance=0.4,
        hints=["Which function undoes the natural log?"],
    )


# %% [markdown]
r"""
And after training? We borrow a trained linear classifier (lesson 08 shows how to train one), and rank images that it
has not seen by their loss. Here are six, evenly spaced from the best to the worst.
"""

# %%
# Demo
model = hingelab.linear.train(data.X_train[:5000], data.y_train[:5000], loss="softmax")
images, truth = data.X_test[:500], data.y_test[:500]
test_scores = images @ model.W.T + model.b
each = hingelab.losses.softmax_losses(test_scores, truth)  # one loss for each image
names, guesses = data.classes, test_scores.argmax(axis=1)

shown = each.argsort()[np.linspace(0, len(each) - 1, 6).astype(int)]
captions = [
    f"{names[truth[i]]}\nsays {names[guesses[i]]}\nloss {each[i]:.2g}" for i in shown
]
hingelab.plots.images.grid(data.images(images[shown]), captions)
print(f"before training: {np.log(C):.2f}")
print(f"after training:  {each.mean():.2f} on average, {each.max():.2f} at worst")

# %% [markdown]
r"""
Each caption gives the true class, the classifier's answer and the loss. On the left it is right and sure, and pays
next to nothing. On the right it gave the true class little chance, and that one image costs several times the mean.

### What if the scores move a little?
"""

# %% predict="three_winners"
three_winners = Choice(
    "Three images, all of class 0, have the scores `[10, -2, 3]`, `[10, 9, 9]` and `[10, -100, -100]`. Which loss "
    "tells them apart?",
    yes(
        "Only the softmax loss.",
        "Every lead is at least 1, so the SVM loss is 0 for all three.",
    ),
    no(
        "Only the SVM loss.",
        "The SVM loss ignores an example once each lead reaches 1.",
    ),
    no(
        "Both.",
        "The SVM loss ignores an example once each lead reaches 1, as they all do here.",
    ),
    no(
        "Neither.",
        "In the second image the rivals hold 42% of the probability, and the softmax loss sees that.",
    ),
)

# %%
# Demo
for row in ([10, -2, 3], [10, 9, 9], [10, -100, -100]):
    table, first = np.array([row], dtype=float), np.array([0])
    hinge = hingelab.losses.svm_loss(table, first)
    print(f"{row!s:18} SVM {hinge:.4f}   softmax {loss(table, first):.4f}")

# %%
lesson.reveal("three_winners")

# %% [markdown]
r"""
The SVM loss is equally content with all three. The softmax loss ranks them, and is not quite content with any: even the
last row's 0.0000 is really about $3 \times 10^{-48}$.

Try it on the car photo, in the middle panel below. Nudge any of its bars, and see which of the rows *SVM* and *Softmax*
notices.
"""

# %%
# Demo
hingelab.widgets.ScoreExplorer("both", softmax=to_probabilities, softmax_loss=loss)

# %% [markdown]
r"""
## Drag W, with both losses

For an example that is right by the margin, small nudges move only the softmax loss. What does that do to the weights?
As in lesson 04, each point below is an example, each arrow is a row of $W$, and `scores = X @ W.T + b`.

1. Drag the arrows until the **SVM loss** is 0. Is the softmax loss 0?
2. Set **Goal** to *Lower the softmax loss without moving a boundary*. Which button does that? How low can you go?
3. Set **Goal** to *None* and **Data** to *overlapping*, where some points will always be wrong. Get as many right as
   you can, and then press that button again and again. Does it still help?
"""

# %%
# Demo
hingelab.widgets.WeightExplorer(
    "separable", face="losses", goal="zero_svm", softmax_loss=loss
)

# %% [markdown]
r"""
Doubling $W$ and $b$ doubles every score. That leaves the boundaries alone, and makes every prediction more confident.
If all points are classified correctly, it always lowers the softmax loss, even once the widget has rounded it to 0. So
on separable data **the softmax loss has no best weights**: it asks for larger ones for ever. Lesson 07 puts a stop to
that.

On the overlapping data the classifier also grows more sure of its mistakes, and the loss soon turns upwards. Notice
what this says about a probability such as 95%. It is the classifier's own claim, and the same boundaries can come with
a timid claim or a reckless one.
"""

# %% question="scale_up"
scale_up = Choice(
    "A classifier gets 999 of 1,000 training images right, with no ties, and one wrong. You multiply `W` and `b` by "
    "an ever larger number. What happens in the end?",
    yes(
        "The accuracy stays the same, and the softmax loss grows without limit.",
        "The wrong image's loss grows in proportion to the scale, and the rest cannot fall below 0.",
    ),
    no(
        "The accuracy stays the same, and the softmax loss approaches 0.",
        "999 of the losses do. Follow the other one.",
    ),
    no(
        "The accuracy rises to 100%, and the softmax loss approaches 0.",
        "Scaling never changes which score is the highest.",
    ),
    no(
        "The accuracy and the softmax loss both stay the same.",
        "Shifting the scores changes no probability. Scaling them does.",
    ),
    hints=[
        "Follow a right image and the wrong one along the softmax loss's curve. What does scaling do to their leads?"
    ],
)

# %% [markdown] written="choose_a_loss" points=2
r"""
A hospital wants a classifier that passes an X-ray to a doctor whenever it is less than 95% sure. In two or three
sentences: which of the two losses would you train with, and why? What would you check before trusting its "95%"?

=== MODEL ANSWER ===

The softmax loss, because it trains the scores to give probabilities, while SVM scores are only pushed a margin apart
and have no such meaning. But the probabilities depend on the size of the weights, and training can inflate those
until the classifier is overconfident. So I would check on held-out X-rays that, of the cases where it claims about
95%, about 95% really are right.
"""

# %% [markdown]
r"""
## Summary

Exponentiate, normalise, and take $-\log$ of the true class's probability. For one-hot targets the result is at once
the negative log likelihood, the cross-entropy and the KL divergence. Compute it as log-sum-exp minus the true score,
with each row shifted by its own maximum. Shifting the scores changes no probability; scaling them, as a temperature
does, changes how sure the classifier is.

| | SVM loss | Softmax loss |
|---|---|---|
| Asks for | a lead of 1 over every rival | all of the probability |
| Least value | 0, reached | 0, never reached |
| Greatest value | no limit | no limit |
| All scores near 0 | $C - 1$ | $\log C$ |
| Adding a number to all scores | no change | no change |
| An example that is safely right | is ignored | still costs a little |

You have lowered both losses by dragging six weights and three biases. A classifier for images has thousands. The next
lesson computes, for all of them at once, which way to drag.
"""
