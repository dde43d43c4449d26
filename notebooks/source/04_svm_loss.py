# %% [markdown]
r"""
# The SVM loss

A linear classifier turns an image into one score for each class, and the weights $W$ decide the scores. To *search*
for good weights we need one number that says how bad the current ones are. Such a number is called a **loss**.

Counting mistakes is the obvious choice, and a poor guide. Nudge $W$ and the count almost never moves, so it cannot
tell you whether the nudge helped. It also treats a narrow miss and a wild one alike. In this lesson you build a loss
that does better, the multiclass **support vector machine (SVM) loss**, and then put seven questions to it.
(The name comes from the method that made this loss famous. You need to know nothing else about that method.)
"""

# %% role="setup"
import numpy as np

import hingelab

lesson = hingelab.Lesson("04_svm_loss")

# %% role="dataset"
DATASET = "fashion-mnist-small"  # or "cifar10", after `hingelab data cifar10`

# %% role="authoring"
from hingelab.authoring.spec import About, Choice, Choices, Number, no, yes

about = About(
    minutes=75,
    needs=["03_linear_classifier"],
    objectives=[
        "compute the multiclass SVM loss by hand and in NumPy;",
        "say how it responds when a score moves, and use its starting value to catch bugs;",
        "tell which changes to its formula alter the best weights, and which do not;",
        "show that weights with zero loss are never unique.",
    ],
)

# %% [markdown]
r"""
## Three photos

Here are the scores that some classifier gave to three photos: a cat, a car and a frog. As always, `scores` has one
row for each of the $N$ examples and one column for each of the $C$ classes, so its shape is $(N, C)$. The array `y`,
of shape $(N,)$, holds each example's true class.

| photo | score for *cat* (0) | score for *car* (1) | score for *frog* (2) |
|---|---:|---:|---:|
| the cat | **3.2** | 5.1 | −1.7 |
| the car | 1.3 | **4.9** | 2.0 |
| the frog | 2.2 | 2.5 | **−3.1** |

The true class's score is in bold. The classifier predicts the class with the highest score.
"""

# %%
# Demo
scores = np.array([[3.2, 5.1, -1.7], [1.3, 4.9, 2.0], [2.2, 2.5, -3.1]])
y = np.array([0, 1, 2])

print("predicted:", scores.argmax(axis=1), " true:", y)

# %% [markdown]
r"""
The classifier calls all three a car, so it is wrong twice. But the two errors differ. On the cat photo the true class
comes second, 1.9 behind. On the frog photo it comes last, more than 5 behind both rivals. A good loss should charge
more for the frog.

## The hinge

Take one example, whose true class is $y$. Write $s_y$ for that class's score, and $s_j$ for the score of a wrong class
$j$, a **rival**. Call $s_y - s_j$ the true class's **lead** over that rival. A negative lead means that it is losing.

The SVM is not content with a bare win, which the slightest change to the image could undo. It asks for a lead of at
least 1, the **margin**, and charges for the shortfall, $1 - \text{lead}$. A lead beyond the margin earns no refund, so
the charge stops at 0:

$$\text{charge} = \max(0,\; 1 - \text{lead}) = \max(0,\; s_j - s_y + 1).$$

A lead of 3 costs nothing, a narrow win by 0.2 costs 0.8, and losing by 2 costs 3. The charge is called a **hinge
term**, because its graph is two straight pieces joined like a hinge.
"""

# %%
# Demo
lead = np.linspace(-3, 3, 601)
hingelab.plots.charts.curves(
    lead,
    {"hinge term": np.maximum(0, 1 - lead), "counting mistakes": lead <= 0},
    xlabel="lead of the true class, $s_y - s_j$",
    ylabel="charge",
    alt="The hinge slopes down to 0 at a lead of 1. The count steps down at 0.",
)

# %% [markdown]
r"""
The dashed line counts mistakes: 1 if the rival wins, and 0 if not. It is flat on both sides of its step, so it cannot
tell you which way is better. The hinge slopes wherever the lead is too small: every bit of progress lowers it.

Now number the examples: $s_{ij}$ is `scores[i, j]` and $y_i$ is `y[i]`, so $s_{i y_i}$ is example $i$'s score for its
true class. The example's loss $L_i$ is the sum of its hinge terms, one for each rival. The loss $L$ of a data set is
the mean over its examples:

$$L_i = \sum_{j \ne y_i} \max(0,\; s_{ij} - s_{i y_i} + 1), \qquad L = \frac{1}{N} \sum_i L_i .$$

By hand, for the three photos:

| photo | first rival | second rival | $L_i$ |
|---|---|---|---:|
| the cat | $\max(0,\ 5.1 - 3.2 + 1) = 2.9$ | $\max(0,\ {-1.7} - 3.2 + 1) = 0$ | 2.9 |
| the car | $\max(0,\ 1.3 - 4.9 + 1) = 0$ | $\max(0,\ 2.0 - 4.9 + 1) = 0$ | 0 |
| the frog | $\max(0,\ 2.2 + 3.1 + 1) = 6.3$ | $\max(0,\ 2.5 + 3.1 + 1) = 6.6$ | 12.9 |

So $L = (2.9 + 0 + 12.9) / 3 \approx 5.27$, and the frog does cost the most. Now try one yourself.
"""


# %% question="loss_by_hand"
def loss_by_hand(rng):
    true = rng.integers(10, 40) / 10
    above, near, far = (
        true + rng.integers(3, 25) / 10,
        true - rng.integers(2, 8) / 10,
        true - rng.integers(15, 35) / 10,
    )
    big, small = above - true + 1, near - true + 1
    return Number(
        f"An image has the four scores `[{near:.1f}, {true:.1f}, {far:.1f}, {above:.1f}]`, and its true class is 1 "
        "(counting from 0). What is its SVM loss?",
        big + small,
        f"Class 0 trails by less than the margin and costs {small:.1f}. Class 2 trails by more and costs 0. "
        f"Class 3 is ahead and costs {big:.1f}.",
        wrong=[
            (
                big,
                "That is the term of one rival. Another is behind the true class, but is it behind by enough?",
            ),
            (
                big + small + 1,
                "That is 1 too many. Does the true class get a term of its own?",
            ),
            (big - 1, "That is how far the best rival is ahead. Where is the margin?"),
            (
                big + small + far - true + 1,
                "One of your terms is negative. What does the max do to it?",
            ),
        ],
        hints=[
            "There are three wrong classes, so write down three terms.",
            "Each is max(0, wrong - true + 1).",
        ],
    )


# %% [markdown]
r"""
## The loss in NumPy

Every term needs its row's true score. Index an array with a list of rows and a list of columns, and NumPy pairs them
up. Here that picks the entries $(0, y_0)$, $(1, y_1)$ and $(2, y_2)$, the bold numbers of the first table:
"""

# %%
# Demo
print(scores[np.arange(3), y])

# %% [markdown]
r"""
### Exercise: the hinge terms

Write `margins(scores, y)`, which says by how much each margin is missed. It returns an $(N, C)$ array of
floats whose entry $(i, j)$ is the hinge term $\max(0,\ s_{ij} - s_{i y_i} + 1)$, with 0 in the true class's place. For
the cat photo, the row is `[0, 2.9, 0]`.

A loop is a fine way to start, and earns the first check. The second check is for doing it with no Python loop over
the examples. There you will want `np.maximum`, which compares entry by entry; `np.max` finds an array's largest entry.
"""


# %% answer="margins" points=2 extra_points=1
def margins(scores, y):
    """The hinge terms, (N, C), of scores, (N, C), with true classes y, (N,)."""
    ### BEGIN SOLUTION
    rows = np.arange(len(y))
    true_scores = scores[rows, y][:, None]
    terms = np.maximum(0, scores - true_scores + 1)
    terms[rows, y] = 0
    return terms
    ### END SOLUTION


# %% [markdown]
r"""
### Exercise: the SVM loss

Write `svm_loss(scores, y)`, which returns $L$ as one number. You may call `margins`. (When an
exercise uses an earlier one, its check substitutes a correct version, so one mistake never costs you twice.)
"""


# %% answer="svm_loss" points=2
def svm_loss(scores, y):
    """The mean SVM loss of scores, (N, C), with true classes y, (N,)."""
    ### BEGIN SOLUTION
    return margins(scores, y).sum(axis=1).mean()
    ### END SOLUTION


# %% [markdown]
r"""
`lesson.yours` runs your function once it passes, and hingelab's until then. From here on, under the name `loss`, it
drives the numbers and the pictures. The widgets run yours even while it is wrong, and show the right value beside it.
"""

# %%
# Demo
loss = lesson.yours("svm_loss")
print(f"The loss of the three photos is {loss(scores, y):.2f}.")

# %% [markdown]
r"""
## Seven questions

You understand a formula when you can say what it will do before you run it. Each section asks for a prediction, lets
you test it, and ends with a scored question on new numbers.

### 1. What if a score moves a little?
"""

# %% predict="car_slips"
car_slips = Choice(
    "The car photo scores 4.9 for *car* and 2.0 for the runner-up. The 4.9 slips to 4.5. What does the loss do?",
    no(
        "It rises by 0.4.",
        "It would if one hinge term were on its slope, but both are on the flat part.",
    ),
    no(
        "It rises by 0.8.",
        "It would if both hinge terms were on their slopes, but both are on the flat part.",
    ),
    yes(
        "It stays the same.",
        "The lead shrinks from 2.9 to 2.5, which is still beyond the margin.",
    ),
    no("It falls.", "Lowering the true class's score can never lower the loss."),
)

# %% [markdown]
r"""
Each panel below is one photo, with a bar for each score. The dashed line lies one margin below the true class's score.
A rival that pokes above it is charged, and an arrow shows the hinge term.

In the middle panel, drag the *car* bar down to 4.5, and then keep going. At what score does that photo's loss first
move? Where does it start to climb twice as fast? Then press **Add 1 to all**. Does any loss change?
"""

# %%
# Demo
hingelab.widgets.ScoreExplorer("svm", svm_loss=loss)

# %%
lesson.reveal("car_slips")

# %% [markdown]
r"""
Nothing happens until the score falls below 3.0, one margin above the 2.0 for *frog*. Below 2.3 the term for *cat*
wakes up too, and the slope doubles. **Once an example is right by the margin, the SVM loss ignores it.**

Adding 1 to all the scores changes nothing, because it changes no lead. The loss sees only the leads.
"""


# %% question="room_to_fall"
def room_to_fall(rng):
    low = rng.integers(-20, 5) / 10
    high = low + rng.integers(12, 30) / 10
    true = high + rng.integers(14, 45) / 10
    return Number(
        f"An image has scores `[{high:.1f}, {low:.1f}, {true:.1f}]` and true class 2. By how much can the true class's "
        "score fall while the loss stays at 0?",
        true - high - 1,
        f"It must stay 1 above the strongest rival, so it can fall from {true:.1f} to {high + 1:.1f}.",
        wrong=[
            (
                true - high,
                "After that fall the prediction is about to change. The loss moves sooner.",
            ),
            (
                true - low - 1,
                "That uses the weaker rival. Which rival's term wakes up first?",
            ),
            (high + 1, "That is the score that it can fall to. How far down is that?"),
        ],
        hints=[
            "The loss is 0 for as long as every lead is at least 1. Which lead is the smallest?"
        ],
    )


# %% [markdown]
r"""
### 2. How small and how large can the loss be?
"""

# %% predict="loss_range"
loss_range = Choice(
    "With three classes, which values can one example's loss take?",
    no("From 0 to 2.", "Two is the number of terms, but a term is not capped at 1."),
    yes(
        "From 0 upwards, without limit.",
        "No term is negative, and a term grows for as long as its rival's score does.",
    ),
    no("Any value above 0, but never 0 itself.", "The car photo's loss is exactly 0."),
    no("Any value, negative ones too.", "The max keeps each term at 0 or above."),
)

# %% [markdown]
r"""
Try for the extremes in the widget of section 1. Bars have only so much room, so here we also sweep the frog photo's
true score over a wider range, keeping its rivals at 2.2 and 2.5.
"""

# %%
# Demo
frog_scores = np.linspace(-20, 20, 81)
frog_losses = [
    loss(np.array([[2.2, 2.5, score]]), np.array([2])) for score in frog_scores
]
hingelab.plots.charts.curves(
    frog_scores,
    {"SVM loss": frog_losses},
    xlabel="score of the true class",
    ylabel="loss of the frog photo",
    alt="The loss falls steadily, reaches 0 at a score of 3.5, and stays there.",
)

# %%
lesson.reveal("loss_range")

# %% [markdown]
r"""
On the right the loss *reaches* 0, at a score of 3.5, and stays there. On the left it climbs for ever, by 2 for each
unit, because both hinge terms grow.
"""

# %% question="what_loss_tells"
what_loss_tells = Choices(
    "One example, with five classes. Which statements about its SVM loss are always true?",
    yes(
        "If the loss is 0, the example is classified correctly.",
        "A loss of 0 means a lead of at least 1 over every rival.",
    ),
    no(
        "If the example is classified correctly, the loss is 0.",
        "A lead of 0.3 wins, and still costs 0.7.",
    ),
    no(
        "The loss is at most 4.",
        "There are four terms, but each can be as large as you like.",
    ),
    yes(
        "If some wrong class scores highest, the loss is at least 1.",
        "That rival's term alone is 1 plus its advantage.",
    ),
    hints=[
        "Look at the hinge between a lead of 0 and a lead of 1, and then to the left of 0."
    ],
)

# %% [markdown]
r"""
### 3. What is the loss before any training?

Training usually starts from tiny random weights, so at first every score is close to 0.
"""

# %% predict="first_loss"
first_loss = Choice(
    "With ten classes and all scores close to 0, roughly what is the loss?",
    no("0", "Equal scores mean leads of 0, and the SVM asks for leads of 1."),
    no("1", "That is one term. Each wrong class has one."),
    yes("9", "Each of the nine wrong classes costs max(0, 0 - 0 + 1) = 1."),
    no("10", "The true class has no term."),
)

# %% [markdown]
r"""
Press **All near 0** in the widget of section 1 to see it for three classes. Then try it on real images. `X` is
$(N, D)$, with one row of $D$ pixels, scaled to lie between 0 and 1, for each image. `W` is $(C, D)$, with one row of
weights for each class. With biases of 0, the scores are `X @ W.T`.
"""

# %%
# Demo
data = hingelab.datasets.load(DATASET)
X, labels = data.X_train[:500] / 255, data.y_train[:500]
C, D = len(data.classes), X.shape[1]

W = np.random.default_rng(0).normal(scale=1e-4, size=(C, D))
print(f"{C} classes; loss at the start: {loss(X @ W.T, labels):.3f}")

# %%
lesson.reveal("first_loss")

# %% [markdown]
r"""
Each of the $C - 1$ rivals costs about $\max(0,\ 0 - 0 + 1) = 1$, so the loss is about $C - 1$, whatever the images
show. That makes it a free **debugging check**: before you train anything, look at the first loss. If it is not about
$C - 1$, there is a bug or the weights are not small.
"""


# %% question="starting_loss"
def starting_loss(rng):
    classes, images = int(rng.integers(12, 90)), 100 * int(rng.integers(2, 9))
    return Number(
        f"You start training on {images} images from {classes} classes, with tiny random weights. To the nearest "
        "whole number, what SVM loss should you see?",
        classes - 1,
        f"Each image has {classes - 1} wrong classes at about 1 each, and a mean over images keeps that value.",
        wrong=[
            (classes, "How many of the classes are wrong for one image?"),
            (
                images * (classes - 1),
                "That is the sum over the images. Our loss is their mean.",
            ),
        ],
        tolerance=0.4,
        hints=[
            "Work out one hinge term when all the scores are 0. How many such terms has one image?"
        ],
    )


# %% [markdown]
r"""
### 4. What if the sum includes the true class?

This section and the next two each change the formula. What matters is not whether the number changes, but whether the
changed loss *prefers different weights*. If two losses rank all weights in the same order, they agree on which are
the best.
"""

# %% predict="true_class_term"
true_class_term = Choice(
    "We forget to skip `j = y`, and sum over all the classes. What happens to an example's loss?",
    no(
        "Nothing changes.",
        "The true class's lead over itself is 0, which is short of the margin.",
    ),
    no(
        "It rises by the true class's score.",
        "That score is subtracted from itself, and cancels.",
    ),
    no(
        "It rises only for wrongly classified examples.",
        "The extra term does not depend on the scores at all.",
    ),
    yes("It rises by exactly 1.", "The extra term is max(0, s - s + 1) = 1."),
)

# %% [markdown]
r"""
This widget shows the SVM loss beside three variants. For now, drag any bars and compare *SVM* with *With the true
class*. Can you change the gap between them?
"""

# %%
# Demo
squared_loss = lesson.yours("squared_svm_loss")  # an exercise further down
hingelab.widgets.ScoreExplorer("variants", svm_loss=loss, squared_svm_loss=squared_loss)

# %%
lesson.reveal("true_class_term")

# %% [markdown]
r"""
The gap is always 1. Adding a constant to every loss changes no ranking, so the best weights are the same. We skip the
true class only so that a perfect classifier has a loss of 0.
"""

# %% question="find_the_bug"
find_the_bug = Choice(
    "A classmate's SVM loss, on 200 images from 7 classes, starts at 7.00 with tiny weights. Training takes it to "
    "1.00, with every image classified correctly, and no further. What is the likeliest cause?",
    no("The margin was left out.", "Then the loss would start near 0."),
    no(
        "The examples' losses are summed, not averaged.",
        "Then it would start at 200 × 6 = 1200.",
    ),
    yes(
        "The true class is included in the sum.",
        "Both numbers are 1 too large: 7 for 6, and 1 for 0.",
    ),
    no(
        "The max with 0 was left out.",
        "Then it would start at 6, and training would drive it below 0.",
    ),
    hints=["What should the first loss be, and what is the least possible loss?"],
)

# %% [markdown]
r"""
### 5. What if we average the terms instead of adding them?
"""

# %% predict="mean_of_terms"
mean_of_terms = Choice(
    "We take the mean of each example's hinge terms in place of their sum. Which weights now have the least loss?",
    yes(
        "The same ones as before.",
        "Every loss is divided by the same number, C - 1, so their order is unchanged.",
    ),
    no(
        "Ones that care less about the strongest rival.",
        "All rivals are scaled alike, so none gains or loses weight.",
    ),
    no(
        "Smaller ones.",
        "The loss shrinks. The scores, and the margin that they must clear, do not.",
    ),
)

# %% [markdown]
r"""
In the widget of section 4, compare *SVM* with *Mean of the terms* as you drag. Then let us rank some actual weights:
five random matrices, numbered 0 to 4 and judged on the real images by both losses.
"""

# %%
# Demo
hinge_terms = lesson.yours("margins")
candidates = np.random.default_rng(1).normal(scale=0.05, size=(5, C, D))

summed, averaged = np.zeros(5), np.zeros(5)
for i, candidate in enumerate(candidates):
    terms = hinge_terms(X @ candidate.T, labels)
    summed[i] = terms.sum(axis=1).mean()
    averaged[i] = (terms.sum(axis=1) / (C - 1)).mean()

print("sum of terms: ", summed.round(2), " best to worst:", summed.argsort())
print("mean of terms:", averaged.round(2), " best to worst:", averaged.argsort())

# %%
lesson.reveal("mean_of_terms")

# %% [markdown]
r"""
Different numbers, same order: dividing every loss by $C - 1$ is only a change of units. (It starts to matter in lesson
07, which adds a penalty to the loss, so that the two must be weighed against each other.)
"""


# %% question="convert_loss"
def convert_loss(rng):
    classes, reported = int(rng.integers(4, 12)), rng.integers(35, 95) / 100
    return Number(
        f"Another library averages each example's hinge terms over its wrong classes. On a problem with {classes} "
        f"classes it reports a loss of {reported:.2f}. What is our SVM loss for the same scores?",
        reported * (classes - 1),
        f"Each example has {classes - 1} terms, so their sum is {classes - 1} times their mean.",
        wrong=[
            (reported * classes, "How many terms does one example have?"),
            (reported, "The two losses rank weights alike, but their values differ."),
            (
                reported / (classes - 1),
                "Is a sum of these terms larger or smaller than their mean?",
            ),
        ],
        hints=["A mean is a sum divided by the number of terms."],
    )


# %% [markdown]
r"""
### 6. What if we square each term?

The **squared hinge** loss squares each term before adding:

$$L_i = \sum_{j \ne y_i} \max(0,\; s_{ij} - s_{i y_i} + 1)^2 .$$

For the frog photo that is $6.3^2 + 6.6^2 = 83.25$.
"""

# %% predict="squaring"
squaring = Choice(
    "Can the squared hinge prefer different weights from the plain hinge?",
    no(
        "It cannot, as squaring keeps positive numbers in order.",
        "That holds for one term. It fails for a sum of several.",
    ),
    yes(
        "It can reverse which of two classifiers is better.",
        "It charges more for one large term than for several small ones.",
    ),
    no("Only if the plain loss is 0.", "There the two agree: both are 0."),
)

# %% [markdown]
r"""
In the widget of section 4, compare *SVM* with *Squared hinge*. Which is larger for a term of 3? For a term of 0.5?
To settle the prediction we need the function itself.

### Exercise: the squared hinge

Write `squared_svm_loss(scores, y)`, the mean over the examples of the squared hinge's $L_i$.
"""


# %% answer="squared_svm_loss" points=2
def squared_svm_loss(scores, y):
    """The mean squared hinge loss of scores, (N, C), with true classes y, (N,)."""
    ### BEGIN SOLUTION
    return (margins(scores, y) ** 2).sum(axis=1).mean()
    ### END SOLUTION


# %% [markdown]
r"""
Here are two classifiers' scores for four images. There are two classes, and all four images are of class 0. *Steady*
gets every image slightly wrong: its hinge terms are 1.5, 1.5, 1.5 and 1.5. *Erratic* gets three right by the margin,
and one badly wrong: its terms are 0, 0, 0 and 4.
"""

# %%
# Demo
steady = np.array([[0, 0.5], [0, 0.5], [0, 0.5], [0, 0.5]])
erratic = np.array([[2, 0.0], [2, 0.0], [2, 0.0], [0, 3.0]])
truth = np.zeros(4, dtype=int)

for name, table in [("steady", steady), ("erratic", erratic)]:
    plain, squared = loss(table, truth), squared_loss(table, truth)
    print(f"{name:8} hinge {plain:.2f}   squared hinge {squared:.2f}")

# %%
lesson.reveal("squaring")

# %% [markdown]
r"""
Lower is better, so the hinge prefers *erratic*, and the squared hinge prefers *steady*. This change is real: **a loss
states which errors you mind most.** The squared hinge dreads large errors, which also means that one wrongly labelled
image can outweigh many good ones.
"""

# %% question="who_wins"
who_wins = Choice(
    "Four examples have one hinge term each. Classifier P's terms are `[5, 0, 0, 0]`, and classifier Q's are "
    "`[2, 2, 2, 0]`. Which has the lower loss?",
    yes(
        "P under the hinge, Q under the squared hinge.",
        "The totals are 5 against 6, and then 25 against 12.",
    ),
    no(
        "Q under the hinge, P under the squared hinge.",
        "Squaring hurts the classifier with the one large term most.",
    ),
    no(
        "P under both.",
        "Did you square each term before adding, or square the totals?",
    ),
    no(
        "Q under both.",
        "A loss adds up all the terms, and not just the largest.",
    ),
    hints=[
        "Work out four totals: each classifier's terms as they are, and with each one squared."
    ],
)

# %% [markdown]
r"""
### 7. If some weights have zero loss, are they the only ones?

First find such weights. So far you have moved scores by hand, but a classifier can only move its weights $W$ and its
biases $b$, one for each class. Those move the scores of *all* the examples at once: `scores = X @ W.T + b`.

Below, each example is a point in the plane, so $D = 2$, and there are $C = 3$ classes. The colour of a region is the
class predicted there. Each arrow is a row of $W$, and points the way in which its class's score grows.

**Drag the arrows' tips until the SVM loss is 0.** Getting every point into its own region is not enough: the points
must also leave the faint bands along the boundaries, where the lead is less than 1. The table shows what each point
costs, and the small graph shows how the loss would change if you moved one weight alone.
"""

# %%
# Demo
hingelab.widgets.WeightExplorer("separable", face="svm", goal="zero_svm", svm_loss=loss)

# %% [markdown]
r"""
### Exercise: weights with zero loss

Make `zero_loss_weights()` return a `W` of shape $(3, 2)$ and a `b` of shape $(3,)$ whose SVM loss is 0
on the *separable* points, in their original places. Click the `return` line at the bottom of the widget, copy it,
and paste it in place of `raise NotImplementedError()`. Its first array is `W`, and its second is `b`. A widget's state
is not saved with the notebook, but your code is.
"""


# %% answer="zero_loss_weights" points=2
def zero_loss_weights():
    """A pair W, b with zero SVM loss on the widget's points."""
    ### BEGIN SOLUTION
    W = np.array([[-1.5, 1.0], [1.5, 1.0], [0.0, -1.7]])
    b = np.array([0.0, 0.0, 0.0])
    return W, b
    ### END SOLUTION


# %% predict="doubling"
doubling = Choice(
    "Some `W` and `b` have zero loss. You double every number in both. What happens?",
    no(
        "The boundaries move, so the loss may rise.",
        "A boundary is where two scores are equal, and their doubles are equal too.",
    ),
    no(
        "The boundaries stay, and the loss rises.",
        "Each lead doubles, and it was already at least 1.",
    ),
    yes(
        "The boundaries stay, and the loss stays at 0.",
        "Each score doubles, so a lead of at least 1 becomes at least 2.",
    ),
)

# %% [markdown]
r"""
With the widget at zero loss, press **Double W and b** and watch the boundaries and the bands. Then press **Halve W and
b** until the loss comes back.
"""

# %%
lesson.reveal("doubling")

# %% [markdown]
r"""
The boundaries never move; only the bands narrow and widen. Multiplying $W$ and $b$ by a number $\alpha$ multiplies
every score, and so every lead, by $\alpha$. If the leads were all at least 1, they still are for any $\alpha \ge 1$:
**weights with zero loss are never unique.**

This is also why the margin can simply be 1. Weights that meet a margin of 1 meet a margin of 5 once you multiply them
by 5, and they draw the same boundaries.

The biases have to be scaled along with $W$. Take a single feature $x$, with a point of class 0 at $x = 1$ and a point
of class 1 at $x = 3$. The scores $s_0 = 0$ and $s_1 = x - 2$ tie at $x = 2$, and give each point a lead of 1.
"""

# %%
# Demo
line_X, line_y = np.array([[1.0], [3.0]]), np.array([0, 1])
line_W, line_b = np.array([[0.0], [1.0]]), np.array([0.0, -2.0])

print("W, b:  ", loss(line_X @ line_W.T + line_b, line_y))
print("2W, 2b:", loss(line_X @ (2 * line_W).T + 2 * line_b, line_y))
print("2W, b: ", loss(line_X @ (2 * line_W).T + line_b, line_y))

# %% [markdown]
r"""
Doubling $W$ alone gives $s_1 = 2x - 2$. That moves the boundary to $x = 1$, right onto a point, and the loss rises.

### Exercise: the least scale

Write `least_scale(scores, y)`, the smallest $\alpha > 0$ for which `alpha * scores` has zero SVM loss.
It is one number for the whole table, and it may be below 1. Work it out from the leads: no search is needed. You may
assume that in every row the true class's score is strictly the highest.

For the single row `[3.0, 1.0, 2.5]` with true class 0, the answer is 2: doubling gives `[6, 2, 5]`, where the true
class only just leads both rivals by the margin.
"""


# %% answer="least_scale" points=2
def least_scale(scores, y):
    """The smallest factor, perhaps below 1, that takes scores to zero SVM loss."""
    ### BEGIN SOLUTION
    rows = np.arange(len(y))
    leads = scores[rows, y][:, None] - scores
    leads[rows, y] = np.inf  # the true class is not its own rival
    return 1 / leads.min()
    ### END SOLUTION


# %% question="still_zero"
still_zero = Choices(
    "A classifier `W`, `b` has zero SVM loss on a data set. Which changes are certain to keep it at zero?",
    no("Multiplying W and b by 0.9.", "A lead of exactly 1 would shrink to 0.9."),
    yes("Multiplying W and b by 7.", "Every lead grows sevenfold."),
    yes(
        "Adding 5 to every entry of b.",
        "All of an example's scores rise by 5, so no lead changes.",
    ),
    no(
        "Multiplying W by 3 and leaving b.",
        "That moves the boundaries, perhaps past a point.",
    ),
    yes(
        "Adding one and the same vector to every row of W.",
        "All of an example's scores change by the same amount, so no lead does.",
    ),
    points=2,
    hints=[
        "The loss depends on the leads alone. Work out what each change does to a difference of two scores."
    ],
)

# %% [markdown] written="which_weights" points=2
r"""
Two classifiers both have zero SVM loss on the training set, but their boundaries lie in different places. Can the SVM
loss tell you which will do better on new images? In two or three sentences, say why, and name something else that you
could use to choose.

=== MODEL ANSWER ===

No. The loss sees only the training examples, and ignores each one once it is right by the margin, so it rates the two
as equally perfect even if one boundary passes much closer to the data. I could compare them on a validation set, or
prefer the one that reaches zero loss with the smaller weights, because its margin bands are wider and a small change
to an image is less likely to flip its prediction.
"""

# %% [markdown]
r"""
## Summary

The SVM loss asks the true class to lead every rival by a margin of 1, adds up the shortfalls, and averages over the
examples.

| Question | Answer |
|---|---|
| 1. A score moves a little | Nothing happens, if the example's leads stay beyond the margin. |
| 2. Least and greatest loss | 0, which is reached; no upper limit. |
| 3. All scores near 0 | $C - 1$. Check this before every training run. |
| 4. True class included | The loss rises by 1; the best weights are the same. |
| 5. Mean of the terms | The loss is divided by $C - 1$; the best weights are the same. |
| 6. Squared terms | A different loss, which minds large errors more. |
| 7. Are zero-loss weights unique? | No: scale $W$ and $b$ up together. Lesson 07 adds a way to choose. |

The SVM loss looks only at leads, and rests once they are safe. The next lesson turns scores into probabilities, and
gets a loss that never rests.
"""
