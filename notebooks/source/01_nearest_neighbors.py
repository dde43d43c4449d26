# %% [markdown]
r"""
# Nearest neighbours

Here is the simplest way to label a new image: look through the labelled images that you already have, find the one
most like it, and copy its label. This is the **nearest-neighbour classifier**. You can write it in a few lines, it
works surprisingly often, and the ways in which it fails explain why the rest of this course is needed.
"""

# %% role="setup"
import numpy as np

import hingelab

lesson = hingelab.Lesson("01_nearest_neighbors")

# %% role="dataset"
DATASET = "fashion-mnist-small"  # or "cifar10", after `hingelab data cifar10`

# %% role="authoring"
from hingelab.authoring.spec import About, Choice, Choices, Number, no, yes

about = About(
    minutes=75,
    objectives=[
        "compute L1 and L2 distances between images, with loops and with one matrix product;",
        "write a k-nearest-neighbour classifier and run it on real images;",
        "say what the metric, the number of neighbours, the weighting and the local fit each change;",
        "show that distance between pixels is a poor guide to likeness.",
    ],
)

# %% [markdown]
r"""
## Train is memorise, predict is search

First, a look at the images that we will label.
"""

# %%
# Demo
data = hingelab.datasets.load(DATASET)
print(data)
print("X_train:", data.X_train.shape, data.X_train.dtype)
print("y_train:", data.y_train.shape)

names = [data.classes[label] for label in data.y_train[:10]]
hingelab.plots.images.grid(data.X_train[:10], names, shape=data.image_shape)

# %% [markdown]
r"""
Each image has been flattened into a row of $D$ pixel values, whole numbers from 0 to 255. The $N$ **training** images
are the rows of `X_train`, of shape $(N, D)$. Their **labels** are in `y_train`, of shape $(N,)$: class numbers, counted
from 0. The **test** images in `X_test` are kept apart, to see how a classifier does on images that it has never met.

A classifier has two steps, and for nearest neighbours the first could not be easier.

1. **Train:** store `X_train` and `y_train`. That is all.
2. **Predict:** given a new image, the **query**, search the store for the images nearest to it, and use their labels.

Any learner that works like this is called **memory-based**. To build one you make four choices, and they are the plan
of this lesson.

| Choice | The question | What we try |
|---|---|---|
| 1. Metric | What does "near" mean? | L1, L2 |
| 2. Number of neighbours | How many do we ask? | one, $k$ |
| 3. Weighting | Does a nearer one count for more? | equal, 1 / distance |
| 4. Local fit | How do their answers become ours? | a vote, a mean, a line |

## Choice 1: the metric

A row of $D$ numbers is a point in $D$-dimensional space, and a **metric** is a rule for the distance between two such
points, $a$ and $b$. The two usual ones start from the differences $a_p - b_p$, one for each pixel $p$:

$$\text{L1: } \sum_p |a_p - b_p| \qquad\qquad \text{L2: } \sqrt{\sum_p (a_p - b_p)^2}$$

An image of just two pixels is a point in the plane, with the pixels' values as its coordinates $x_0$ and $x_1$, so we
can draw both.
"""

# %%
# Demo
hingelab.plots.neighbours.metrics(a=[1, 1], b=[5, 4])

# %% [markdown]
r"""
On the left, the differences are 4 and 3. L1 walks along the grid, $4 + 3 = 7$. L2 goes as the crow flies,
$\sqrt{16 + 9} = 5$. On the right are all the points at distance 1 from the origin: a diamond for L1, and a circle
for L2.

> **How questions work.** Replace `None` with your number, **run that cell**, and then run the check below it. You may
> try as often as you like. (If this notebook came from your instructor, a question's check only confirms that your
> answer can be read. The verdict comes with your feedback.)
"""


# %% question="l1_by_hand"
def l1_by_hand(rng):
    a = rng.integers(30, 90, 4)
    gaps = rng.choice(np.arange(3, 25), 4, replace=False) * [1, -1, 1, -1]
    return Number(
        f"Two tiny images have the pixels `{a.tolist()}` and `{(a - gaps).tolist()}`. What is their L1 distance?",
        np.abs(gaps).sum(),
        f"The differences are {gaps.tolist()}. Drop the signs and add.",
        wrong=[
            (
                abs(gaps.sum()),
                "Your positive and negative differences cancel. Drop the signs before you add.",
            ),
            (np.sqrt((gaps**2).sum()), "That is the L2 distance. L1 has no squares."),
            (np.abs(gaps).mean(), "That is the mean difference. L1 is the sum."),
        ],
        hints=[
            "Subtract pixel by pixel, to get four differences.",
            "Make each one positive, then add them up.",
        ],
    )


# %% [markdown]
r"""
One trap before you code it. Pixels are stored as `uint8`, a type that holds only 0 to 255, and arithmetic that leaves
this range wraps around without a warning.
"""

# %%
# Demo
dark, light = np.array([10], dtype=np.uint8), np.array([250], dtype=np.uint8)

print("10 - 250 as uint8: ", dark - light)
print("10 - 250 as floats:", dark.astype(float) - light.astype(float))

# %% [markdown]
r"""
Nearly black and nearly white would count as close neighbours. So convert to floats *before* any arithmetic.

### Exercise: L1 distances

We need the distance from each of $M$ queries, the rows of `A`, to each of $N$ stored images, the rows of `B`.

Write `l1_distances(A, B)`. `A` has shape $(M, D)$ and `B` has shape $(N, D)$. Return an $(M, N)$ array of floats whose
entry $(i, j)$ is the L1 distance from `A[i]` to `B[j]`. The inputs may be floats or `uint8` pixels.

Use a loop or two over the rows. The first check is for right answers, and the second for not building an $(M, N, D)$
array of all the differences at once. (For 500 queries and 5,000 small colour photos, that array would take 61 GB.)

> **How exercises work.** Replace the lines `# YOUR CODE HERE` and `raise NotImplementedError()` with your code, run the
> cell, and then run the check. After each edit, run both again. If you are stuck, open the hints one at a time.
"""


# %% answer="l1_distances" points=2 extra_points=1
def l1_distances(A, B):
    """The (M, N) L1 distances from the rows of A, (M, D), to those of B, (N, D)."""
    ### BEGIN SOLUTION
    B = B.astype(float)  # a difference is a float as soon as one side is
    distances = np.empty((len(A), len(B)))
    for i in range(len(A)):
        distances[i] = np.abs(B - A[i]).sum(axis=1)
    return distances
    ### END SOLUTION


# %% [markdown]
r"""
### L2 with no loop

Python loops are slow, and matrix products are very fast. For L2 there is a way to trade one for the other. Multiply
out the square, and split the sum in three:

$$\sum_p (a_p - b_p)^2 \;=\; \sum_p a_p^2 + \sum_p b_p^2 - 2 \sum_p a_p b_p \;=\; \|a\|^2 + \|b\|^2 - 2\, a \cdot b$$

Here $\|a\|^2$ is short for the sum of $a$'s squares, and $a \cdot b$ is the dot product. For $a = (1, 1)$ and
$b = (5, 4)$ we get $2 + 41 - 2 \times 9 = 25$, whose root is 5, as before.

Now do it for all pairs at once. Each of the three terms becomes one array.

| Term | Depends on | Shape |
|---|---|---|
| $\lVert a \rVert^2$ | the row of `A` only | $(M, 1)$, a column |
| $\lVert b \rVert^2$ | the row of `B` only | $(N,)$, a row |
| $a \cdot b$ | both: entry $(i, j)$ of `A @ B.T` is the dot product of `A[i]` and `B[j]` | $(M, N)$ |

The shapes differ, but NumPy can add them all the same. It repeats a column across and a row down, which is called
**broadcasting**.
"""

# %%
# Demo
column = np.array([10, 20])[:, None]  # [:, None] turns shape (2,) into (2, 1)
print(column + np.array([1, 2, 3]))  # (2, 1) + (3,) gives (2, 3): every pair's sum

# %% [markdown]
r"""
One catch: when $a$ and $b$ are almost equal, rounding can leave the total a hair below 0, and the root of that is NaN
("not a number"). Treat such a total as 0.

### Exercise: L2 distances

Write `l2_distances(A, B)`, with the same shapes and types as before. Any right method earns the
first check. The second is for using no Python loop and no $(M, N, D)$ array.
"""


# %% answer="l2_distances" points=2 extra_points=1
def l2_distances(A, B):
    """The (M, N) L2 distances from the rows of A, (M, D), to those of B, (N, D)."""
    ### BEGIN SOLUTION
    A, B = A.astype(float), B.astype(float)
    squares = (A**2).sum(axis=1)[:, None] + (B**2).sum(axis=1) - 2 * (A @ B.T)
    return np.sqrt(np.maximum(squares, 0))
    ### END SOLUTION


# %% [markdown]
r"""
Was it worth it? We race yours against a version with two loops (over the rows of `A` and of `B`) and a version with
one. `lesson.yours` runs your function once it passes, and hingelab's until then, so you can always read on. (The
widgets further down run yours even while it is wrong, and tell you the right value too.)
"""

# %%
# Demo
from timeit import timeit

from hingelab.teaching.loops import one_loop, two_loops

l2 = lesson.yours("l2_distances")
A, B = data.X_test[:50], data.X_train[:500]

methods = {"two loops": two_loops, "one loop": one_loop, "matrix product": l2}
for name, method in methods.items():
    total = method(A, B).sum()
    seconds = timeit("method(A, B)", number=1, globals=globals())
    print(f"{name:15} {1000 * seconds:6.1f} ms   sum of the distances {total:,.0f}")

# %% [markdown]
r"""
The distances agree, and the matrix product is far ahead. It does about as much arithmetic as the loops, but in compiled
code that is tuned to your processor. (One loop need not beat two: it spends its time on large temporary arrays.)

### Does the choice of metric matter?

> **How predictions work.** Type a letter between the quotes, like `"A"`, and run the cell. A guess costs nothing, and
> you will remember the result better for having made one. After the experiment, `lesson.reveal` compares the two.
"""

# %% predict="rotating"
rotating = Choice(
    "You rotate the training points and the query together. Can the query's nearest neighbour change?",
    no(
        "No, under either metric.",
        "The cloud keeps its shape, but one of the metrics also depends on the axes.",
    ),
    yes(
        "Under L1 it can, and under L2 it cannot.",
        "L1 measures along the axes, which stay put while the points turn.",
    ),
    no(
        "Under L2 it can, and under L1 it cannot.",
        "L2 is what a ruler measures, and a ruler can be turned.",
    ),
    no(
        "Yes, under both.",
        "The coordinates all change, but the straight-line distances do not.",
    ),
)

# %% [markdown]
r"""
Below, each example has $D = 2$ numbers, so it is a point in the plane, and its marker shows its class. The shading
shows the **decision regions**: what the classifier would answer at each place. The hollow ring is the query, and the
dashed outline joins all the places that are as far from it as its nearest neighbour. (Leave **k** and **Weights** for
later.)

1. Press **Rotate 15°** a few times. Watch the **Prediction**, the distance below it, and the shapes of the regions.
2. Switch the **Metric** to L2, and rotate again.
3. Drag the query across a border, and watch its nearest neighbour change.
"""

# %%
# Demo
l1 = lesson.yours("l1_distances")
hingelab.widgets.KnnExplorer(metric="l1", points=20, l1_distances=l1, l2_distances=l2)

# %%
lesson.reveal("rotating")

# %% [markdown]
r"""
Under L2 the whole picture turns as one piece. Under L1 the regions change shape, because the diamond does not turn
with the points. **L1 depends on the axes, and L2 does not.** So L1 is a natural choice when each coordinate has a
meaning of its own, such as age or height, and L2 when no direction is special.
"""


# %% question="after_rotation"
def after_rotation(rng):
    x, y, length = [(3, 4, 5), (5, 12, 13), (8, 15, 17), (7, 24, 25), (20, 21, 29)][
        rng.integers(5)
    ]
    scale = int(rng.integers(2, 5))
    x, y, length = scale * x, scale * y, scale * length
    return Number(
        f"The point ({x}, {y}) is at L1 distance {x + y} from the origin. You rotate it about the origin until it lies "
        "on the horizontal axis. What is its L1 distance from the origin now?",
        length,
        f"Rotation keeps its L2 distance, {length}, and on an axis the L1 distance equals the L2.",
        wrong=[
            (
                x + y,
                "That is the L1 distance before. Does a rotation keep L1 distances?",
            ),
            (
                x,
                "That is where it would land if it dropped straight onto the axis. It moves along a circle.",
            ),
        ],
        hints=[
            "Which of the two distances does the rotation keep?",
            "Use that to find the point's new coordinates.",
        ],
    )


# %% [markdown]
r"""
## Choice 2: the number of neighbours

From here on we work from a table `distances` of shape $(M, N)$, with a row for each query and a column for each
training example. It no longer matters which metric made it.

To find the nearest examples we need the *positions* of the smallest distances, and `np.argsort` gives the positions in
the order that would sort an array. When two distances are equal, our rule is that the lower index comes first.
`kind="stable"` promises that; without it, the order of ties varies from one computer to another.
"""

# %%
# Demo
row = np.array([7.0, 2.0, 9.0, 2.0, 4.0])
print("sorted:   ", np.sort(row))
print("positions:", np.argsort(row, kind="stable"))

# %% [markdown]
r"""
### Exercise: search

Write `nearest(distances, k)`. It returns an $(M, k)$ array of integers: for each query, the indices of its $k$ nearest
training examples, nearest first, and lower index first among equals (so pass `kind="stable"`).
"""


# %% answer="nearest" points=1
def nearest(distances, k):
    """The (M, k) indices of each query's k nearest, from distances, (M, N)."""
    ### BEGIN SOLUTION
    return np.argsort(distances, axis=1, kind="stable")[:, :k]
    ### END SOLUTION


# %% [markdown]
r"""
One neighbour can be a fluke, or wrongly labelled. The **$k$-nearest-neighbour classifier**, kNN, asks the $k$ nearest
and lets them vote. If votes are equal, our rule is that the smaller label wins.

| distance | 0.5 | 1.0 | 2.0 | 4.0 | 5.0 |
|---|---:|---:|---:|---:|---:|
| **label** | 2 | 0 | 1 | 1 | 1 |

With these neighbours, $k = 1$ answers 2. At $k = 3$ there is one vote each, so the answer is 0. At $k = 5$ it is 1.

### Exercise: vote

Write `knn_predict(distances, labels, k)`. `labels`, of shape $(N,)$, holds the training labels, which are integers of 0
or more. Return the $(M,)$ predicted labels.

Call `nearest` once, on the whole table, and then loop over the queries. `np.bincount` counts one query's votes:
`np.bincount([2, 0, 2])` is `[1, 0, 2]`, the number of 0s, 1s and 2s. (Whenever an exercise uses an earlier one, its
check substitutes a correct version, so one mistake never costs you twice.)
"""


# %% answer="knn_predict" points=3
def knn_predict(distances, labels, k):
    """The (M,) commonest labels among the k nearest, from distances, (M, N)."""
    ### BEGIN SOLUTION
    votes = labels[nearest(distances, k)]
    # argmax takes the first of equal counts, which is the smaller label.
    return np.array([np.bincount(row).argmax() for row in votes])
    ### END SOLUTION


# %% predict="growing_k"
growing_k = Choice(
    "At k = 1, a stray point deep inside another class has a little island of its own. What happens to it at k = 7?",
    no(
        "It grows.",
        "The stray point is among the neighbours of more places, but it has only one vote in seven.",
    ),
    no(
        "It stays as it is.",
        "Even a query right on top of the stray point now hears from six others.",
    ),
    yes("It disappears.", "The stray point is outvoted by the points around it."),
)

# %% [markdown]
r"""
Drag one point deep into another class, and then raise **k**. Try 300 points and 5 classes too. Tick **Leave ties
blank** to clear the shading wherever the vote is tied.
"""

# %%
# Demo
vote = lesson.yours("knn_predict")
hingelab.widgets.KnnExplorer(
    k=1, points=60, l1_distances=l1, l2_distances=l2, knn_predict=vote
)

# %%
lesson.reveal("growing_k")

# %% [markdown]
r"""
**A small $k$ follows every point, noise included. A large $k$ smooths the borders, and real detail goes with the
noise.** The next lesson is about finding the $k$ in between.
"""

# %% question="all_vote"
all_vote = Choice(
    "A training set has 20 examples of class 0, 45 of class 1 and 35 of class 2. What does kNN predict with k = 100?",
    no(
        "The class of the nearest example.",
        "The nearest example has one vote, like each of the other 99.",
    ),
    no(
        "Class 0, by the rule for ties.",
        "That rule is for equal votes. Count the votes here.",
    ),
    no(
        "It depends on the metric.",
        "The metric decides who is among the k nearest. Who is left out here?",
    ),
    yes(
        "Class 1, for every query.",
        "Every example votes, wherever the query is, and class 1 has the most.",
    ),
    hints=[
        "How many training examples are there in all? Which of them are among the 100 nearest?"
    ],
)

# %% [markdown]
r"""
## On real images

You now have a whole classifier. We give it up to 2,000 training images and 200 test images, and measure its
**accuracy**: the fraction of the test images that it labels correctly.
"""

# %%
# Demo
X, y = data.X_train[:2000], data.y_train[:2000]
queries, truth = data.X_test[:200], data.y_test[:200]

table = l2(queries, X)
for k in (1, 5):
    print(f"k = {k}:    {np.mean(vote(table, y, k) == truth):.1%}")
print(f"guessing: {1 / len(data.classes):.1%}")

# %% [markdown]
r"""
That is well above guessing, from a program that knows nothing about images. (Do not pick $k$ from these two scores.
A few images either way would swap them, and the next lesson shows a sound method.) To see how it decides, put each
query beside its neighbours.
"""

# %%
# Demo
search = lesson.yours("nearest")
shown = np.unique(truth, return_index=True)[1][:7]  # one query from each of 7 classes
found = search(table[shown], 7)
hingelab.plots.neighbours.beside(data, queries[shown], truth[shown], found)

# %% [markdown]
r"""
Look at the neighbours marked ✗. They resemble the query in outline and in brightness, yet they are other things. Pixel
distance compares *where the light and dark patches are*, which is only loosely tied to what the picture shows.
"""

# %% predict="three_changes"
three_changes = Choice(
    "Of three copies of an image, one is shifted by two pixels, one is plainly darker, and one has a patch blacked "
    "out. Which must be nearest to the original in L2 distance?",
    no(
        "The shifted one.",
        "It looks the same to us, but every edge now falls on other pixels.",
    ),
    no("The darker one.", "Its shapes stay in place, but every bright pixel changes."),
    no(
        "The one with the patch.",
        "Only some of its pixels change, but those change a lot.",
    ),
    yes(
        "None: all three can be equally far.",
        "Very different changes can add up to the same total.",
    ),
)

# %%
# Demo
from hingelab.teaching.alterations import three_copies

original = data.images(X[0])
copies = {"original": original} | three_copies(original, pixels=2)

gaps = l2(X[:1], np.array([copy.ravel() for copy in copies.values()]))[0]
captions = [f"{name}\ndistance {gaps[i]:,.0f}" for i, name in enumerate(copies)]
hingelab.plots.images.grid(list(copies.values()), captions)

# %%
lesson.reveal("three_changes")

# %% [markdown]
r"""
We chose the darkness and the size of the patch to match the shift, and this is how much it took. To L2, a shift that
you can barely see is as serious as either. **Distance between pixels is not likeness.**

What does that cost the classifier? We show it the same test images with the lights turned down.
"""

# %%
# Demo
for brightness in (1, 0.5):
    predicted = vote(l2(brightness * queries, X), y, 5)
    print(f"brightness {brightness:4.0%}: accuracy {np.mean(predicted == truth):.1%}")

# %% [markdown]
r"""
The objects are the same, and many that it had right are now wrong. To see why, pick an image below that it gets right,
and move **Brightness** or **Shift** until the prediction changes. (Some images hold out, so try several.) What do the
new neighbours have in common with the query? Would you have been fooled?
"""

# %%
# Demo
hingelab.widgets.NeighbourExplorer(
    data, l1_distances=l1, l2_distances=l2, knn_predict=vote
)

# %% question="harmless_changes"
harmless_changes = Choices(
    "Which changes are sure to leave every prediction of kNN with L2 as it was? Ignore rounding and the limit of 255.",
    yes(
        "Adding 20 to every pixel of every image, training and test.",
        "The 20 cancels in each difference.",
    ),
    no(
        "Adding 20 to every pixel of the test images only.",
        "The queries move and the training images stay behind.",
    ),
    no(
        "Doubling the pixel values in the top half of every image, training and test.",
        "Differences in the top half now count for more than those in the bottom half.",
    ),
    yes(
        "Scrambling the pixels of all the images, training and test, in one and the same order.",
        "The same differences are added in another order. kNN has no idea which pixels lie side by side.",
    ),
    yes(
        "Doubling every pixel value of every image, training and test.",
        "All distances double, so their order is kept.",
    ),
    points=2,
    hints=[
        "Only the order of the distances matters. What does each change do to the differences between two images?"
    ],
)

# %% [markdown]
r"""
## Choice 3: the weighting

In a plain vote, the $k$-th neighbour counts as much as the first, however far away it is. In a **weighted vote**, a
neighbour at distance $d$ adds $1 / d$ to its class's total, and the largest total wins. Take our five neighbours again:

| distance | 0.5 | 1.0 | 2.0 | 4.0 | 5.0 |
|---|---:|---:|---:|---:|---:|
| **label** | 2 | 0 | 1 | 1 | 1 |
| **weight** | 2 | 1 | 0.5 | 0.25 | 0.2 |

Class 1 has three of the five votes, but they weigh only 0.95 together. Class 2 wins with 2. (Other weights that fall
with distance are used too, such as the bell curve $e^{-d^2}$.)

### Exercise: a weighted vote

Write `weighted_vote(distances, labels, k)`, with the same shapes and rules for ties as `knn_predict`. You may assume
that no distance is 0. Given `weights`, `np.bincount` adds them up in place of counting:
`np.bincount([2, 0, 2], weights=[0.5, 4, 1])` is `[4, 0, 1.5]`.
"""


# %% answer="weighted_vote" points=2
def weighted_vote(distances, labels, k):
    """The (M,) labels with the largest total 1 / distance among the k nearest."""
    ### BEGIN SOLUTION
    predicted = []
    for i, found in enumerate(nearest(distances, k)):
        totals = np.bincount(labels[found], weights=1 / distances[i, found])
        predicted.append(totals.argmax())
    return np.array(predicted)
    ### END SOLUTION


# %% [markdown]
r"""
1. Drag a point deep into another class, and then drag the query right up to it. Watch the **weight** column.
2. Tick **Leave ties blank**, and switch **Weights** to *equal* and back.
"""

# %%
# Demo
weighted = lesson.yours("weighted_vote")
hingelab.widgets.KnnExplorer(
    k=7,
    weighted=True,
    points=60,
    l1_distances=l1,
    l2_distances=l2,
    knn_predict=vote,
    weighted_vote=weighted,
)

# %% [markdown]
r"""
Close enough to any point, its $1 / d$ outweighs all the rest, and totals of weights hardly ever tie.
So weighting lets you ask many neighbours without drowning out the nearest.
"""


# %% question="outweigh"
def outweigh(rng):
    near, far = rng.choice([2, 4, 5, 8, 10], 2, replace=False).tolist()
    near, far = 3 * min(near, far), 3 * max(near, far)
    total = 1 / near + 1 / far
    return Number(
        f"In a weighted vote with k = 3, two neighbours are of class 0, at distances {near} and {far}. The third is of "
        "class 1. At what distance would it exactly tie with them?",
        1 / total,
        f"Class 0 has 1/{near} + 1/{far} = {total:.4f}. One neighbour has that weight at distance {1 / total:.2f}.",
        wrong=[
            (
                total,
                "That is the weight that it needs. At what distance does it have that weight?",
            ),
            (
                near,
                "There it would match the nearer of the two. It has to match both together.",
            ),
            (near + far, "You add their distances. It is their weights that add up."),
            (
                (near + far) / 2,
                "That is their mean distance. It is their weights that add up.",
            ),
        ],
        tolerance=0.05,
        hints=[
            "First find the total weight of class 0.",
            "Then solve 1 / d = that total.",
        ],
    )


# %% [markdown]
r"""
## Choice 4: the local fit

A vote suits labels, which are names. Suppose instead that each example carries a *number*, its **value**, such as the
price of the thing in the photo. Predicting a number is called **regression**, and the same search serves. Only the
last step changes, and the simplest choice is the mean of the neighbours' values.

### Exercise: a local mean

Write `local_mean(distances, values, k)`. `values` has shape $(N,)$. Return the $(M,)$ means of the values of each
query's $k$ nearest, with equal weights.
"""


# %% answer="local_mean" points=1
def local_mean(distances, values, k):
    """The (M,) mean values of the k nearest, from distances, (M, N)."""
    ### BEGIN SOLUTION
    return values[nearest(distances, k)].mean(axis=1)
    ### END SOLUTION


# %% [markdown]
r"""
A mean treats the neighbourhood as flat. We can allow it a slope by fitting a straight line through the neighbours, and
reading off its height at the query. We do this for examples that are a single number $x$, so that $D = 1$.

Write $x_i$ and $v_i$ for the $k$ neighbours' positions and values, and $\bar x$ and $\bar v$ for their means. We take
the **least-squares line**, whose vertical misses have the smallest sum of squares. It is a standard result that this
line passes through $(\bar x, \bar v)$, with the slope below. So at a query $q$

$$\text{prediction} = \bar v + \text{slope} \times (q - \bar x), \qquad
\text{slope} = \frac{\sum_i (x_i - \bar x)(v_i - \bar v)}{\sum_i (x_i - \bar x)^2}.$$

That is the local mean, plus a correction for how far the query lies from its neighbours' centre. Take two neighbours,
at $x = 1$ and $3$, with the values $2$ and $8$. Then $\bar x = 2$ and $\bar v = 5$, and at $q = 4$

$$\text{slope} = \frac{(-1)(-3) + (1)(3)}{(-1)^2 + 1^2} = 3, \qquad \text{prediction} = 5 + 3 \times (4 - 2) = 11.$$

### Exercise: a local line

Write `local_line(x, values, query, k)`. `x` and `values` have shape $(N,)$, and `query` is one number. Find the $k$
examples with the smallest $|x_i - q|$, and return the prediction, as one number. You may assume that $k \ge 2$ and that
no two examples are equally far from the query.
"""


# %% answer="local_line" points=2
def local_line(x, values, query, k):
    """The height at query of the best line through its k nearest examples."""
    ### BEGIN SOLUTION
    found = np.argsort(np.abs(x - query))[:k]
    near, heights = x[found], values[found]
    offsets = near - near.mean()
    # The offsets add up to 0, so subtracting the mean height would change nothing.
    slope = (offsets * heights).sum() / (offsets**2).sum()
    return heights.mean() + slope * (query - near.mean())
    ### END SOLUTION


# %% [markdown]
r"""
Here are both fits on 60 noisy samples of a curve that we know, with $k = 12$.
"""

# %%
# Demo
mean_fit, line_fit = lesson.yours("local_mean"), lesson.yours("local_line")


def curve(x):
    return x + 1.5 * np.sin(x)


rng = np.random.default_rng(0)
x = rng.uniform(-7, 7, 60)
values = curve(x) + rng.normal(0, 0.4, 60)
places = np.linspace(-7.5, 7.5, 301)

fitted = {
    "local mean": mean_fit(np.abs(places[:, None] - x), values, 12),
    "local line": np.array([line_fit(x, values, place, 12) for place in places]),
}
hingelab.plots.neighbours.fits(x, values, curve, places, fitted)

# %% [markdown]
r"""
In the middle, both follow the curve. At the two ends the mean goes flat and misses it, because all its neighbours lie
on one side, and moving further out no longer changes them. The line carries the local trend on to the ends.
"""

# %% question="beyond_the_data"
beyond_the_data = Choice(
    "The examples are x = 1, 2, …, 10, each with the value 3x. With k = 3, what do the two fits predict at x = 20?",
    no(
        "The mean gives 30, and the line 60.",
        "30 is the value of the nearest example alone. The mean is over three.",
    ),
    yes(
        "The mean gives 27, and the line 60.",
        "The neighbours have values 24, 27 and 30, and lie on the line 3x.",
    ),
    no(
        "The mean gives 27, and the line 30.",
        "The line does not stop at the last example.",
    ),
    no(
        "Both give 60, the true value.",
        "Can a mean be larger than all the values that went into it?",
    ),
    hints=["Which three examples are nearest to 20, and what are their values?"],
)

# %% [markdown] written="phone_photos" points=2
r"""
A shop trains kNN on its catalogue photos, in which every item is centred and evenly lit, and gets 90% on other
catalogue photos. It now wants to label customers' phone photos of the same items. In two or three sentences, say what
you expect and why, and whether a different k would cure it.

=== MODEL ANSWER ===

I expect a much lower accuracy. Phone photos differ in position, lighting and background, and each of those moves an
image a long way in pixel distance, so its nearest catalogue photos will be those with a similar layout of light and
dark, whatever they show. A different k only changes how many of these poor neighbours vote: the fault is in the metric,
so the shop needs a better measure of likeness, or training photos like the ones that customers take.
"""

# %% [markdown]
r"""
## Summary

A memory-based learner trains by storing its examples, and predicts by searching them.

| Choice | What you found |
|---|---|
| Metric | L1 depends on the axes and L2 does not. L2 can be one matrix product. On pixels, neither measures likeness. |
| Number of neighbours | A small $k$ follows the noise, and a large $k$ blurs the detail. |
| Weighting | $1 / d$ lets near neighbours outvote far ones, and makes ties rare. |
| Local fit | Vote for a label. For a number, take a mean, or fit a line to follow the trend. |

The training data made none of these choices for us. The next lesson shows how to make them without fooling yourself.

The last cell checks all your answers again and adds up your points. Save the notebook (Ctrl+S, or ⌘S on a Mac) to keep
your work.
"""
