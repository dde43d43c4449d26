# %% [markdown]
r"""
# Learning from data

You can write a program that sorts a list, because you know the steps. Now try to write the steps for recognising a cat.
You do it at a glance, and have no idea how.

So we take another route: collect images whose answers we know, and let the computer *search* for a rule that fits
them. A rule that sorts images into **classes**, such as *cat* and *dog*, is called a **classifier**. The first half of
this lesson teaches the NumPy that the whole course uses. In the second half, you make a very small classifier learn.
"""

# %% role="setup"
import numpy as np

import hingelab

lesson = hingelab.Lesson("00_learning_from_data")

# %% role="dataset"
DATASET = "fashion-mnist-small"  # or "cifar10", after `hingelab data cifar10`

# %% role="authoring"
from hingelab.authoring.spec import About, Choice, Choices, Number, no, yes

about = About(
    minutes=75,
    objectives=[
        "handle images as NumPy arrays: reshape them, index them and do arithmetic on them without loops;",
        "describe learning as a search, among many rules, for one that fits the examples;",
        "say what the training, validation and test sets are each for;",
        "name the four sources of a classifier's errors.",
    ],
)

# %% [markdown]
r"""
## How these lessons work

Click the code cell above that begins `import numpy`, and press **Shift+Enter**. That runs it and moves on. Keep going
until you are back here. You will meet four kinds of task:

| Task | What you do | Scored? |
|---|---|---|
| **Exercise** | Complete a function, run its cell, then run the check below it. | yes |
| **Question** | Type a letter or a number, run that cell, then run the check. | yes |
| **Predict** | Type your guess and run the cell. A later cell compares it with what happened. | no |
| **In your own words** | Write a few sentences. | by a teacher, or by you against a model answer |

The other code cells are demonstrations. Run them and look at what comes out; you need not follow every line. To try
something of your own, add a cell with the **+** in the toolbar.

Checks cost nothing, so run them as often as you like. (If a teacher gave you this notebook, a question's check only
confirms that your answer can be read, and the verdict comes with your feedback.) Your answers are whatever is typed in
the cells: **Ctrl+S** (**⌘S** on a Mac) saves them. When you come back another day, choose **Run ▸ Run All Cells** to
pick up where you were.

### Exercise: accuracy

An image's **label** is the name or number of its class. A classifier predicts labels, and its **accuracy** is the
fraction that it gets right. If it predicts `[2, 0, 1, 1]` and the truth is `[2, 0, 0, 1]`, that is 3/4 = 0.75.

A NumPy **array** is like a list, but `>`, `==`, `+` and the like act on every entry at once. In arithmetic,
`True` counts as 1 and `False` as 0:
"""

# %%
# Demo
big = np.array([3, 8, 1, 9]) > 5
print(big, big.sum())

# %% [markdown]
r"""
Write `accuracy(predicted, y)`, where `y` holds the true labels. In every exercise, what looks like a list
arrives as a NumPy array. The `(N,)` in the function's description means an array of $N$ entries, for any $N$. `N` is
not a variable: if you need it, use `len(y)`.

Take this one in three steps, to see what a check can tell you.

1. Run the next two cells as they are. The check says **not tried**.
2. Replace the line `raise NotImplementedError()` with `return (predicted == y).sum()`, which is wrong on purpose. Run
   both cells again. The check says **not yet**, shows an input on which it fails, and names the likely cause.
3. Click **Hint 1** in that message. Then mend the function, and run both cells until the check says **right**.

After every edit, run the function's own cell first: a check sees the version that you last *ran*.
"""


# %% answer="accuracy" points=1
def accuracy(predicted, y):
    """The fraction of predicted, (N,), that equals the true labels y, (N,)."""
    ### BEGIN SOLUTION
    return (predicted == y).mean()
    ### END SOLUTION


# %% [markdown]
r"""
Every exercise works like that. If one defeats you, move on: nothing later depends on your getting it right. When you
study on your own, `lesson.solution("accuracy")` in a new cell shows a worked solution, and likewise for any other task.

## An image is an array

Here is the data: unless you changed `DATASET`, small grey photos of clothes. An image with its label is an **example**.
`data.X_train` holds the images to learn from, and `data.y_train` their labels. `[:10]` takes the first ten.
"""

# %%
# Demo
data = hingelab.datasets.load(DATASET)
images = data.images(data.X_train[:10])

print(data)
hingelab.plots.images.grid(images, [data.classes[label] for label in data.y_train[:10]])

# %%
# Demo
image = images[0]
print("shape:", image.shape, " type:", image.dtype)
hingelab.plots.learning.close_up(image, top=8, left=8)

# %% [markdown]
r"""
The computer gets only the numbers, one for each **pixel**: 0 for black, up to 255 for white. (The type `uint8` hides a
trap, which we come to soon.) An array's **shape** lists its length along each direction, or **axis**. A grey image has
the shape (height, width): axis 0 runs down, and axis 1 across. A colour image has (height, width, 3), with a red, a
green and a blue **channel** for each pixel.

Give one index for each axis, counting from 0. As in a list, `8:12` means 8 to 11, and `:` alone means all. So
`image[:, 13]` is the whole of column 13. Find these in the grid above:
"""

# %%
# Demo
print("row 12, column 13:      ", image[12, 13].tolist())
print("row 15, columns 8 to 11:", image[15, 8:12].tolist())

# %% [markdown]
r"""
### Flattening

Our classifiers ignore the grid, and treat an image as one long row of $D$ numbers. For 28 × 28 grey pixels, $D = 784$.
A set of $N$ images is then a matrix `X` of shape $(N, D)$, with **one row for each example**. That is how
`data.X_train` is stored; `data.images` turned its rows back into pictures.

`reshape` returns the same numbers in a new shape, in **reading order**: along the first row, then along the next. It
works out any one length that you give as `-1`:
"""

# %%
# Demo
A = np.array([[1, 2, 3], [4, 5, 6]])
print(A, "has shape", A.shape)
print(A.reshape(3, -1), "has shape", A.reshape(3, -1).shape)

# %% [markdown]
r"""
### Exercise: images as rows

Write `flatten(images)`. It takes $N$ images of any one size, stacked along axis 0, and returns the
$(N, D)$ matrix whose row $i$ holds the numbers of image $i$ in reading order. For example, five grey images of 2 × 4
pixels go from shape (5, 2, 4) to (5, 8), and five colour ones from (5, 2, 4, 3) to (5, 24).
"""


# %% answer="flatten" points=1
def flatten(images):
    """Images, (N, height, width) or (N, height, width, 3), as rows: (N, D)."""
    ### BEGIN SOLUTION
    return images.reshape(len(images), -1)
    ### END SOLUTION


# %% [markdown]
r"""
Demonstrations use your code. Below, `lesson.yours("flatten")` gives your function if it passes its check, and a
built-in one if not, so you can always read on. A note under the cell says which it was. Name your own variables and
helpers as you like: a cell marked `# Demo` keeps its own set of names, and never overwrites one of yours.
"""

# %%
# Demo
as_rows = lesson.yours("flatten")
print(images.shape, "becomes", as_rows(images).shape)

# %% [markdown]
r"""
### Axes and broadcasting

Two ideas replace most loops. First, `sum`, `mean` and `max` take an `axis`. They work along it, and **that axis
disappears** from the shape: (2, 3) becomes (3,) with `axis=0`, and (2,) with `axis=1`. With no `axis`, you get a single
number. `argmax` is like `max`, but gives the *position* of the highest entry, or of the first if several tie.
"""

# %%
# Demo
print(A)
print("axis=0 gives one number for each column:", A.sum(axis=0))
print("axis=1 gives one number for each row:   ", A.sum(axis=1))
print("where each row is highest:              ", A.argmax(axis=1))

# %% [markdown]
r"""
Second, **broadcasting** lets you add, subtract or compare arrays of different shapes. NumPy compares the two shapes
*from the right*, last length with last length. Where one array has length 1, or has run out of axes, it is repeated to
fit the other. Any other mismatch is an error.

| `A` plus | Shapes | What happens |
|---|---|---|
| `[10, 20, 30]` | (2, 3) and (3,) | The three numbers are added to every row. |
| `[100, 200]` | (2, 3) and (2,) | An error: the last lengths, 3 and 2, differ. |
| `[[100], [200]]` | (2, 3) and (2, 1) | This column is added to every column. |

So to give each *row* its own number, first turn the numbers into a column. `[:, None]` does that: `:` keeps the
axis that is there, and `None` adds one of length 1, so (2,) becomes (2, 1).
"""

# %%
# Demo
print(A + np.array([10, 20, 30]), "has the same numbers added to each row")
print(A + np.array([100, 200])[:, None], "has one number added to each row")

# %% question="centre_rows"
centre_rows = Choice(
    "`X` holds 50 images, and has shape (50, 784). Which expression subtracts from each image its own mean brightness?",
    no(
        "`X - X.mean(axis=0)`",
        "That runs, but it averages over the images: it subtracts the average image.",
    ),
    no(
        "`X - X.mean(axis=1)`",
        "Those are the right 50 means, but lined up from the right, 50 meets 784: an error.",
    ),
    yes(
        "`X - X.mean(axis=1)[:, None]`",
        "The means form a (50, 1) column, which is repeated along each row.",
    ),
    no(
        "`X - X.mean(axis=0)[:, None]`",
        "That is a (784, 1) column, and 784 does not match the 50 rows.",
    ),
    hints=[
        "You need one mean for each of the 50 images. Which axis must disappear?",
        "Then line up the shapes.",
    ],
)

# %% [markdown]
r"""
### A trap

Pixels are stored as `uint8`: whole numbers from 0 to 255, one byte each. Here is your first prediction. Type a letter
between the quotes, run the cell, and only then run the two cells after it. A wrong guess costs nothing, and makes the
answer stick.
"""

# %% predict="below_zero"
below_zero = Choice(
    "Two `uint8` arrays hold the pixels 10 and 20. What does NumPy give for the first minus the second?",
    no(
        "−10",
        "A `uint8` cannot hold a negative number, and the result keeps that type.",
    ),
    no("0", "Some image libraries stop at 0, but NumPy does not."),
    no(
        "An error",
        "That would be kinder. Arrays give no error, and not even a warning.",
    ),
    yes("246", "Counting down past 0 wraps round to 255, so −10 becomes 256 − 10."),
)

# %%
# Demo
dark, light = np.array([10], dtype=np.uint8), np.array([20], dtype=np.uint8)
print("as uint8: ", dark - light)
print("as floats:", dark.astype(float) - light)

# %%
lesson.reveal("below_zero")

# %% [markdown]
r"""
`uint8` arithmetic **wraps around** like a clock with 256 hours, in both directions and in silence. Two nearly equal
pixels can seem as different as black and white. **Convert to float before you do arithmetic on pixels.**
`dark.astype(float)` returns a converted copy, and leaves `dark` as it was.
"""


# %% question="wrap_around"
def wrap_around(rng):
    first, second = int(rng.integers(150, 220)), int(rng.integers(120, 149))
    total = first + second - 256
    return Number(
        f"To blend two `uint8` images, someone writes `(a + b) / 2`. At one pixel, `a` is {first} and `b` is {second}. "
        "What value do they get there?",
        total / 2,
        f"The sum {first + second} wraps round to {total} before it is halved, so the blend is darker than both.",
        wrong=[
            (
                (first + second) / 2,
                "That is what they wanted. Can a `uint8` hold the sum?",
            ),
            (total, "That is the sum, after it wraps. One step remains."),
            (127.5, "The sum does not stop at 255. It wraps around."),
            (
                (total + 1) / 2,
                "Nearly. From 0 to 255 there are 256 values, so that is how much one wrap takes off.",
            ),
        ],
        hints=[
            "The sum is worked out first, as a `uint8`. The division then gives a float."
        ],
    )


# %% [markdown]
r"""
### Exercise: pixel gaps

This one uses an axis, broadcasting and floats. Write `pixel_gaps(X, x)`, which says how different each
row of `X` is from the single flattened image `x`: the mean, over the pixels, of the absolute difference (`np.abs`).
For the row `[10, 200]` and `x = [20, 100]`, that is $(10 + 100) / 2 = 55$. The arguments may be floats or `uint8`.

There are two checks. Any right answer passes the first. The second is for **vectorised** code, which works on whole
arrays, with no Python loop over the rows.
"""


# %% answer="pixel_gaps" points=2 extra_points=1
def pixel_gaps(X, x):
    """The mean absolute difference, (N,), of each row of X, (N, D), from x, (D,)."""
    ### BEGIN SOLUTION
    return np.abs(X.astype(float) - x).mean(axis=1)
    ### END SOLUTION


# %% [markdown]
r"""
## Why not write the rule by hand?

With `pixel_gaps` we can try an obvious rule: "keep one picture of the object, and accept any image whose pixels are
close to it". Below, one image is changed in ways that leave the object the same. Last comes the closest image that
we can find from a *different* class. Each is marked with its gap from the original.
"""

# %%
# Demo
gaps = lesson.yours("pixel_gaps")

# Among images of other classes, the one with the smallest gap.
others = np.flatnonzero(data.y_train != data.y_train[0])[:3000]
closest = others[gaps(data.X_train[others], data.X_train[0]).argmin()]
impostor = data.images(data.X_train[closest])

stack = np.array([image, np.fliplr(image), image // 3, np.rot90(image), impostor])
own, other = data.classes[data.y_train[0]], data.classes[data.y_train[closest]]
titles = [own, "mirrored", "dimmed", "turned", other]
stack_gaps = gaps(as_rows(stack), data.X_train[0])
hingelab.plots.images.grid(
    stack, [f"{titles[i]}: gap {gap:.0f}" for i, gap in enumerate(stack_gaps)]
)

# %% [markdown]
r"""
Compare the gaps. Mirroring, dimming or turning an object can change its numbers as much as swapping it for something
else, or more. A real cat also stretches, curls up, hides behind the sofa and comes in many colours. You could patch the
rule for each of these, but the patches never end, and for *dog* you would start again.

Learning replaces all that with one method that works for any classes: show the computer examples.

## Labels

People label images with words, but code is simpler with the numbers $0, \dots, C - 1$, where $C$ is the number of
classes. So we keep a list of the names, such as `data.classes`, and store each label as a position in that list.

### Exercise: labels as numbers

Write `encode_labels(labels)`. It returns a pair: the distinct labels in sorted order, and each example's
position among them. For `["dog", "cat", "dog"]`, that is `["cat", "dog"]` and `[1, 0, 1]`. The labels may also be
integers, such as `[7, 3, 7]`. Return two things with `return classes, y`; lists are fine. Plain Python will do
(`set`, `sorted` and a list's `index`), or run `help(np.unique)` in a new cell.
"""


# %% answer="encode_labels" points=2
def encode_labels(labels):
    """The sorted distinct labels, (C,), and each label's position in them, (N,)."""
    ### BEGIN SOLUTION
    classes, y = np.unique(labels, return_inverse=True)
    return classes, y
    ### END SOLUTION


# %% [markdown]
r"""
Numbers pay off because they can **index** arrays. You can put a whole array between the square brackets, in three ways:
"""

# %%
# Demo
names, labels = np.array(["cat", "dog"]), np.array([1, 0, 1])
ages = np.array([7, 4, 12])

# An array of positions picks those entries.
print(names[labels])

# An array of True and False keeps the entries where it is True.
print(labels == 1, "keeps", ages[labels == 1])

# Two arrays of positions are paired up: the rows, then the columns.
print(A[[0, 1, 1], [2, 0, 1]], "is A[0, 2], A[1, 0] and A[1, 1]")

# %% [markdown]
r"""
Later, a classifier will give each example a **score** for every class, in a table of shape $(N, C)$. The higher the
score, the more it favours that class. We will keep asking how each example's *true* class scored.

### Exercise: the true class's score

Write `true_scores(scores, y)`, which picks entry `y[i]` from each row `i`. For `[[5, 1, 2], [0, 3, 9]]`
and `y = [2, 1]`, the result is `[2, 3]`. For the second check, use no loop; `np.arange(n)` gives `[0, 1, ..., n - 1]`.
"""


# %% answer="true_scores" points=1 extra_points=1
def true_scores(scores, y):
    """From each row of scores, (N, C), the entry of its true class in y: (N,)."""
    ### BEGIN SOLUTION
    return scores[np.arange(len(y)), y]
    ### END SOLUTION


# %% [markdown]
r"""
## Learning is search

That was the NumPy half, and this is a good place for a break. Now to learn something.

Keep just two classes. We label them $-1$ and $+1$, in place of 0 and 1, so that a rule can answer with the sign of a
number. We learn from one half of their images, the **training set**. The other half, the **validation set**, stays
aside so that we can try the result on images that are new to it.
"""

# %%
# Demo
chosen = np.flatnonzero(data.y_train < 2)[:2000]  # positions of classes 0 and 1
pair_images = data.images(data.X_train[chosen])
pair_y = np.where(data.y_train[chosen] == 1, 1, -1)  # +1 for class 1, else -1

train_images, train_y = pair_images[::2], pair_y[::2]  # every second example
val_images, val_y = pair_images[1::2], pair_y[1::2]  # the ones in between

print(f"-1 is {data.classes[0]}, and +1 is {data.classes[1]}.")
print(f"{len(train_y)} training images and {len(val_y)} validation images.")

# %% [markdown]
r"""
Our rules will be very simple. Each looks at one small square of the image, its **window**, and takes the mean
brightness there. It says one class if that is above some number, its **threshold**, and the other class if not. Which
window, and which threshold? That is a learning problem, and it has the same parts as every other in this course.

| Part | What it is | Here |
|---|---|---|
| **input** $x$, **label** $y$ | what we are given, and what we want | an image; $-1$ or $+1$ |
| **target** $f$ | the best possible rule from $x$ to $y$; unknown | roughly, what a careful person would say |
| **hypothesis class** | all the rules that we are willing to consider | every window, with every threshold |
| **loss** | a number that says how badly a rule does on the examples | the fraction that it gets wrong |
| **search** | a way to find a rule in the class with low loss | you, at first |

Mind the two meanings of *class*: a class of images, and a hypothesis class, which is a set of rules.

Run the next cell, and find a good rule. On the left is the average image of each class. On the right, each dot is one
of 64 training images, placed by its brightness in the window. The dots that the rule gets wrong are ringed.

1. Drag the window, by its purple corner, to a place where the two average images differ. The upper and lower dots
   should move apart.
2. Drag the threshold, the upright line, between them. If most dots are ringed, switch **Brighter means**.
3. When you can do no better, press **Search**. The computer tries windows of your size at random, each with its best
   threshold, and keeps any that beats the rule so far. It stops by itself, or when you press **Stop**.
4. Last, tick **Show validation accuracy** to see how the rule does on images that neither of you has seen.
"""

# %%
# Demo
measure = lesson.yours("accuracy")
hingelab.widgets.RuleExplorer(
    (train_images, train_y), (val_images, val_y), data.classes[:2], accuracy=measure
)

# %% [markdown]
r"""
The search may surprise you: with a threshold near 0, for instance, it is asking "is there anything here at all?" It
knows nothing about what the pictures show. It tries rules and keeps the one with the lowest loss, which here means the
highest training accuracy, and **that is all that learning is**. The rest of the course is about richer hypothesis
classes, more helpful losses and smarter searches.

### Exercise: the best threshold

Write the heart of that search, `best_threshold(values, y, candidates)`. `values` holds the window's
brightness in each image, `y` the labels, and `candidates` the thresholds to try. A threshold $t$ gives the rule "$+1$
if the value is strictly above $t$, otherwise $-1$". Return the candidate whose rule is the most accurate; if several
tie, the earliest in the array. Some candidate always gets at least one image right.

A loop is fine, and you may call `accuracy`. `np.where(condition, 1, -1)` gives 1 wherever an array is `True`, and −1
elsewhere. For `values = [10, 40, 90]` and `y = [-1, -1, 1]`:

| Candidate | Predictions | Accuracy |
|---|---|---|
| 0 | `[1, 1, 1]` | 1/3 |
| 20 | `[-1, 1, 1]` | 2/3 |
| 50, the answer | `[-1, -1, 1]` | 3/3 |
"""


# %% answer="best_threshold" points=2
def best_threshold(values, y, candidates):
    """The first candidate t that makes "+1 if value > t, else -1" most accurate."""
    ### BEGIN SOLUTION
    accuracies = [accuracy(np.where(values > t, 1, -1), y) for t in candidates]
    return candidates[np.argmax(accuracies)]
    ### END SOLUTION


# %% [markdown]
r"""
Here is your search at work, on a large window chosen for you. The curve is the loss of every candidate.
"""

# %%
# Demo
search = lesson.yours("best_threshold")
window = hingelab.teaching.rules.best_rule(train_images, train_y, size=16)
values = window.brightness(train_images)
brighter = window.sign * train_y  # relabelled, so that +1 is the brighter class

candidates = np.arange(0, 256, 2)
loss = [1 - measure(np.where(values > t, 1, -1), brighter) for t in candidates]
found = search(values, brighter, candidates)
hingelab.plots.charts.curves(
    candidates,
    {"loss": loss},
    xlabel="threshold",
    ylabel="fraction wrong",
    title=f"The search picks the threshold {found:g}",
    ylim=(0, None),
)

# %% [markdown]
r"""
At the far ends the rule gives nearly every image the same label, so it is wrong about one whole class. In between lies
a valley, and learning means finding its lowest point.

### A larger hypothesis class

One window wastes most of the image. A natural next step gives *every* pixel $x_d$ a **weight** $w_d$, adds up the
evidence along with a constant $b$, and says $+1$ if the total is positive, or $-1$ if not:

$$h(x) = \operatorname{sign}(w \cdot x + b), \qquad w \cdot x = \sum_{d} w_d \, x_d .$$

Each choice of $w$ and $b$ is one rule $h$. This is the **linear classifier**, the subject of lesson 03.

The window rules are among these. For an image of three pixels, the weights (0.5, 0.5, 0) with $b = -100$ ask whether
the first two average more than 100. For the image (90, 150, 30) the total is 45 + 75 + 0 − 100 = 20, so $h$ says $+1$.
"""


# %% question="loss_of_a_rule"
def loss_of_a_rule(rng):
    w, b, wrong = np.array([2, -1]), -int(rng.choice([3, 5])), int(rng.integers(1, 5))
    X = np.column_stack(
        [rng.permutation(7)[:5], 2 * rng.integers(0, 4, 5)]
    )  # the totals are odd, so never 0
    says = np.sign(X @ w + b)
    y = says * rng.permutation([-1] * wrong + [1] * (5 - wrong))
    examples = ", ".join(f"`{tuple(x)}`" for x in X.tolist())
    return Number(
        f"Take the rule sign(w · x + b) with `w = (2, -1)` and `b = {b}`. The five inputs {examples} have the labels "
        f"`{y.tolist()}`. What is the rule's loss, the fraction that it gets wrong?",
        wrong / 5,
        f"The totals are {(X @ w + b).tolist()}, and their signs differ from the labels in {wrong} of the 5 places.",
        wrong=[
            (1 - wrong / 5, "That is the fraction that it gets right."),
            (wrong, "That is a count, not a fraction."),
            (20 * wrong, "That is a percentage. Give a fraction from 0 to 1."),
        ],
        hints=[
            "Work out the total for each input, and compare its sign with the label."
        ],
    )


# %% [markdown]
r"""
## Doing well on new images

We already know the labels of the training images. What we want is a rule that **generalises**: one that is right about
images it has never seen. Does a low training loss promise that?
"""

# %% predict="few_images"
few_images = Choice(
    "We find the best window rule for just 8 training images, and then the best for hundreds. Compared with "
    "the second rule, how does the first do?",
    no(
        "Worse on its training images, and worse on new ones.",
        "Eight images are easier to fit than hundreds.",
    ),
    yes(
        "Better on its training images, but worse on new ones.",
        "Among so many rules, one suits eight images by luck.",
    ),
    no(
        "Better on its training images, and better on new ones.",
        "Luck on eight images does not carry over.",
    ),
    no(
        "About the same on both, since the rules on offer are the same.",
        "The rules are the same, but the evidence is not.",
    ),
)

# %% [markdown]
r"""
In the widget above, slide **Training images** down to 8, and tick **Show validation accuracy**. Press **Reset** and
then **Search**, and compare the two accuracies. Do it a few times. The next cell repeats that experiment with more and
more images, ten times each, and plots the averages.
"""

# %%
# Demo
rng = np.random.default_rng(0)


def experiment(count):
    """The training and validation accuracy of the best rule on some random images."""
    few = rng.permutation(len(train_y))[:count]
    rule = hingelab.teaching.rules.best_rule(train_images[few], train_y[few])
    on_training = measure(rule.predict(train_images[few]), train_y[few])
    return on_training, measure(rule.predict(val_images), val_y)


counts = np.unique(np.minimum([4, 8, 16, 32, 64, 128, 256, 512], len(train_y)))
means = np.mean([[experiment(n) for n in counts] for repeat in range(10)], axis=0)
hingelab.plots.learning.learning_curves(counts, means[:, 0], means[:, 1])

# %%
lesson.reveal("few_images")

# %% [markdown]
r"""
With a handful of images the search finds a rule that looks excellent, and is not. Among hundreds of windows, some fit
by accident. This is **overfitting**. With more images accidents get rarer, and the two curves close in on each other.

The moral is general: **a rule looks better than it is on the images that were used to choose it.** If you use the
validation set to choose, say, the window's size, then the winner's validation accuracy is a little flattering too. So
we keep a third set, the **test set**, which chooses nothing.

| Set | Used to | How often |
|---|---|---|
| **training** | search for the rule | all the time |
| **validation** | compare settings and hypothesis classes | for each choice |
| **test** | report how good the final rule is | once, at the very end |

Here is the whole procedure, with the test images that we have not touched so far:
"""

# %%
# Demo
trained, validated = [], []
for size in [1, 2, 4, 8, 16]:
    trained.append(hingelab.teaching.rules.best_rule(train_images, train_y, size))
    validated.append(measure(trained[-1].predict(val_images), val_y))
    print(f"window size {size:2}: validation accuracy {validated[-1]:.1%}")
final = trained[np.argmax(validated)]

test_images = data.images(data.X_test[data.y_test < 2])
test_y = np.where(data.y_test[data.y_test < 2] == 1, 1, -1)
tested = measure(final.predict(test_images), test_y)
print(f"We choose size {final.size}. Its test accuracy is {tested:.1%}.")

# %% [markdown]
r"""
The last number is the one to report. It may fall a few points above or below the validation accuracy by chance, but
nothing was chosen to make it look good.
"""

# %% question="which_to_report"
which_to_report = Choice(
    "Three rules were trained. Their training, validation and test accuracies are 99%, 78% and 80% for P; 88%, 85% and "
    "83% for Q; and 86%, 82% and 84% for R. Following the procedure above, what do you choose and report?",
    no("P, and report 80%.", "P wins only on the images that it was fitted to."),
    no(
        "Q, and report 85%.",
        "An accuracy that was used to choose is flattering, so it is not the one to report.",
    ),
    no(
        "R, and report 84%.",
        "That chooses by the test set, which then no longer gives a fair figure.",
    ),
    yes(
        "Q, and report 83%.",
        "Validation chooses Q. The test set then measures it; P and R need never be tested.",
    ),
    hints=[
        "There are two steps, choosing and reporting, and each has a set of its own."
    ],
)

# %% [markdown]
r"""
## Where the errors come from

Our final rule still makes mistakes. To do better we need to know why, and there are four possible reasons.
"""

# %%
# Demo
hingelab.plots.learning.error_sources()

# %% [markdown]
r"""
Read the sketch from left to right. After the first, each dot is a rule, and we count its mistakes on *new* images. Each
arrow is the extra mistakes from one dot to the next: if the target gets 1 image in 100 wrong, and the best rule in the
class gets 9, then the modelling error is 8. Each source has its own cure.

| Source | Cause | Cure |
|---|---|---|
| **Noise** | Some images are ambiguous or wrongly labelled, so even the target errs. | better inputs or labels |
| **Modelling error** | No rule in the class is as good as the target. One window cannot see a shape. | a richer class |
| **Estimation error** | What is best in training is not best on new images. | more data, or a smaller class |
| **Optimisation error** | The search stops before it finds the best rule on the training set. | a better search |

You have met them already. Tuning by hand probably left some optimisation error. Eight images left estimation error.
And the level that the two curves approach, short of 100%, is modelling error plus noise. The cures pull against each
other: a richer class has less modelling error, but offers more ways to fit by accident. Lesson 08 measures all four.
"""


# %% question="estimation_error"
def estimation_error(rng):
    noise, modelling, estimation, optimisation = rng.permutation([2, 3, 5, 8, 11])[
        :4
    ].tolist()
    target, in_class, on_training, found = np.cumsum(
        [noise, modelling, estimation, optimisation]
    ).tolist()
    return Number(
        f"Out of every 100 new images, the rule that our search found gets {found} wrong. The best rule in its class "
        f"would get {in_class} wrong, the target {target}, and the rule with the lowest training loss {on_training}. "
        "How many of our mistakes, per 100 images, are estimation error?",
        estimation,
        f"It is the step from the best rule in the class to the best on the training set: {on_training} − {in_class}.",
        wrong=[
            (
                modelling,
                "That is the modelling error: the cost of the class, however much data there is.",
            ),
            (
                optimisation,
                "That is the optimisation error: the cost of an imperfect search.",
            ),
            (noise, "That is the noise: the mistakes that even the target makes."),
            (
                on_training,
                "That is one rule's whole error. Each source is a difference between two rules.",
            ),
        ],
        tolerance=0,
        hints=[
            "Write the four numbers under the points of the sketch. Which two does the estimation arrow join?"
        ],
    )


# %% question="what_helps"
what_helps = Choices(
    "A search that tries every window rule, on 50,000 images of cats and dogs, reaches 61% on the training set and "
    "60% on the validation set. People get 99% on the same images. Which of these are true?",
    no(
        "Twice as many images would help a lot.",
        "More data closes the gap between the two accuracies, which is tiny.",
    ),
    yes(
        "A richer hypothesis class could help a lot.",
        "No window rule fits even the training images.",
    ),
    no(
        "A longer search would help a lot.",
        "The search has already tried every rule in the class.",
    ),
    yes(
        "Noise explains few of the mistakes.",
        "People get 99%, so the images do hold the answer.",
    ),
    points=2,
    hints=[
        "Take the four sources in turn. Which fact in the question tells you how large each one is?"
    ],
)

# %% [markdown] written="perfect_score" points=2
r"""
A friend's program stores every training image with its label. Given an image, it looks for an exact copy and returns
that label; if there is none, it guesses. Your friend reports 100% accuracy. In two or three sentences, say how they
probably measured that, what you expect on new images, and how they should measure it.

=== MODEL ANSWER ===

They measured it on the training images, each of which finds its own copy. A new image will almost never match a stored
one pixel for pixel, so the program will do no better than guessing: it has memorised and does not generalise. They
should measure accuracy on a test set that played no part in building the program or in choosing its settings.
"""

# %% [markdown]
r"""
## Summary

To learn is to **search** a **hypothesis class** for a rule with low **loss** on examples, in the hope that it is close
to the unknown **target**. Search on the training set, choose on the validation set, and report on the test set. What
error remains comes from noise, modelling, estimation and optimisation.

| To do this | Remember |
|---|---|
| Lay out data | `X` is (N, D), with one row for each example; `y` is (N,). |
| Sum, average or find the highest | The axis that you name disappears. |
| Combine shapes | They line up from the right; `[:, None]` makes a column. |
| Pick one entry from each row | Index with two arrays, one of rows and one of columns. |
| Do arithmetic on pixels | Convert `uint8` to float first. |

The cell below checks all your answers again and adds up the points. In the next lesson, your friend's program gets one
small repair, the *nearest* copy in place of an exact one, and becomes a real classifier.
"""
