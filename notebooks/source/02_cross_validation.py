# %% [markdown]
r"""
# Cross-validation, and the limits of kNN

The $k$-nearest-neighbour classifier, kNN, labels an image by a vote among the $k$ training images nearest to it. But
which $k$? And which measure of distance? Settings like these, which training does not choose for you, are called
**hyperparameters**.

"Try several and keep the best" is the right idea. The hard part is to judge "best" without fooling yourself. In this
lesson you watch two natural methods fail, build one that works, and then measure what is wrong with kNN itself.
"""

# %% role="setup"
import numpy as np

import hingelab

lesson = hingelab.Lesson("02_cross_validation")
knn_predict = hingelab.knn.vote  # lesson 01's function, which your answers may call

# %% role="dataset"
DATASET = "fashion-mnist-small"  # or "cifar10", after `hingelab data cifar10`

# %% role="authoring"
from hingelab.authoring.spec import About, Choice, Choices, Number, no, yes

about = About(
    minutes=75,
    needs=["01_nearest_neighbors"],
    objectives=[
        "show why neither the training set nor the test set can choose a hyperparameter;",
        "write cross-validation, choose k with it, and read its error bars;",
        "spot preprocessing that leaks;",
        "measure what kNN pays for a large training set, for irrelevant features and for high dimension.",
    ],
)

# %% [markdown]
r"""
## Two ways to fool yourself

We take up to 1,500 training images as the rows of `X`, with their labels in `y`, and measure the L2 distance between
every two of them, once. Every experiment can then pick its rows and columns out of this $(N, N)$ table.

As in lesson 01, `knn_predict(distances, labels, k)` takes a table with a row for each query and a column for each
training example, and the labels of those columns. It returns a label for each query.
"""

# %%
# Demo
data = hingelab.datasets.load(DATASET)
X, y = data.X_train[:1500], data.y_train[:1500]

distances = hingelab.knn.l2_distances(X, X)
ks = np.array([1, 2, 3, 5, 8, 12, 20, 30, 50, 100])
ks = ks[ks <= len(y) // 3]  # a small data set cannot supply that many neighbours
print("distances:", distances.shape, "  candidates for k:", ks)

# %% [markdown]
r"""
### Choosing on the training set

**Accuracy** is the fraction of predictions that are right. The first idea is to keep the $k$ with the best accuracy on
the training images themselves. To test that idea, we train on the first third of `X`, and keep the rest as new images
that the classifier has never met.
"""

# %% predict="on_training"
on_training = Choice(
    "Which k will have the best accuracy on the training images?",
    yes("k = 1.", "Each image finds itself, at distance 0, and copies its own label."),
    no("A middling k.", "That is often best on new images. These are not new."),
    no(
        "The largest k.",
        "The more neighbours vote, the less an image's own label counts.",
    ),
)

# %%
# Demo
third = len(y) // 3
own = distances[:third, :third]  # the queries are the training images themselves
new = distances[third:, :third]  # the queries are the new images

right_on_own = np.array([knn_predict(own, y[:third], k) == y[:third] for k in ks])
right_on_new = np.array([knn_predict(new, y[:third], k) == y[third:] for k in ks])

lines = {
    "training images": right_on_own.mean(axis=1),
    "new images": right_on_new.mean(axis=1),
}
hingelab.plots.tuning.against_k(ks, lines)

# %%
lesson.reveal("on_training")

# %% [markdown]
r"""
On its own training images $k = 1$ is perfect, because each image's nearest neighbour is itself. It would be just as
perfect if the labels were random. On new images it does far worse, and only that curve matters. **Training accuracy
rewards memorising, so it cannot choose.**

### Choosing on the test set

The second idea is to keep the $k$ that does best on the test images, and to report that accuracy. This fails more
quietly, so we stage it many times over. We deal the new images from above into small test sets of about 50. On each,
we pick the best $k$ and note the accuracy that we would report. Then we try that $k$ on all the other new images.
"""

# %% predict="on_test"
on_test = Choice(
    "On average, how will the reported accuracy compare with the accuracy of the same k on the other new images?",
    no(
        "It will be lower.",
        "A small test set can be unlucky, but we pick the k that was luckiest on it.",
    ),
    no(
        "It will be the same.",
        "It would be if k were fixed beforehand. We choose it after seeing the results.",
    ),
    yes(
        "It will be higher.",
        "The winner wins partly by luck, and its luck does not carry over to other images.",
    ),
)

# %%
# Demo
# right_on_new[i, j] says whether ks[i] is right on new image j.
count = len(y) - third
size = min(50, count // 2)

reported, later = [], []
for start in range(0, count, size):
    in_test = np.zeros(count, dtype=bool)
    in_test[start : start + size] = True
    best = right_on_new[:, in_test].mean(axis=1).argmax()  # this test set's winner
    reported.append(right_on_new[best, in_test].mean())
    later.append(right_on_new[best, ~in_test].mean())

print(f"reported, on average over {len(reported)} test sets: {np.mean(reported):.1%}")
print(f"the same choices, on the other images:  {np.mean(later):.1%}")

# %%
lesson.reveal("on_test")

# %% [markdown]
r"""
The reported figure is too high. Every measured accuracy is part merit and part luck, so the largest tends to be a
lucky one, and the luck does not come back on other images. The smaller the test set
and the more candidates you try, the worse it gets. **Once a set has been used to choose, its score is no longer a
fair estimate.**
"""

# %% question="coin_flippers"
coin_flippers = Choice(
    "A thousand classifiers each guess between two classes by tossing a coin. On 20 test images, the best of them gets "
    "85%. What accuracy do you expect from that one on new images?",
    no(
        "About 85%.",
        "That score was picked for being the highest of a thousand. What produced it?",
    ),
    no(
        "Between 60% and 80%.",
        "That would need some merit beneath the luck. Does a coin have any?",
    ),
    yes("About 50%.", "It is still tossing a coin. All of its lead was luck."),
    no("Well below 50%.", "A coin has no memory, so good luck is not paid back."),
    hints=[
        "Has being chosen changed anything about how this classifier makes its guesses?"
    ],
)

# %% [markdown]
r"""
## Validation

The cure is a third set. Hold some of the training images out, as a **validation set**, and choose with those.

| Set | Its job | How often you use it |
|---|---|---|
| training | to be learned from | freely |
| validation | to compare hyperparameters | once for each candidate |
| test | to estimate how the final choice will do | once, at the very end |

With a table of distances, a split is a matter of indexing: the held-out examples are the *rows*, and all the others are
the *columns*. Two NumPy tools help.
"""

# %%
# Demo
table = np.arange(25).reshape(5, 5)
rows = np.array([1, 2])

columns = np.delete(np.arange(5), rows)  # every index but those
print(table)
print("where rows", rows, "cross columns", columns)
print(table[np.ix_(rows, columns)])  # table[rows, columns] would pair them off instead

# %% [markdown]
r"""
### Exercise: score one split

Write `holdout_accuracy(distances, labels, held_out, k)`. `distances` is $(N, N)$, `labels` is $(N,)$, and `held_out` is
an array of indices. Classify those examples with `knn_predict`, using all the *other* examples, in their original
order, as the training set. It needs their columns of `distances`, and their labels alone. Return the accuracy, as one
number from 0 to 1.
"""


# %% answer="holdout_accuracy" points=2
def holdout_accuracy(distances, labels, held_out, k):
    """kNN's accuracy on the examples at held_out, trained on all the others."""
    ### BEGIN SOLUTION
    train = np.delete(np.arange(len(labels)), held_out)
    predicted = knn_predict(distances[np.ix_(held_out, train)], labels[train], k)
    return np.mean(predicted == labels[held_out])
    ### END SOLUTION


# %% [markdown]
r"""
`lesson.yours` runs your function once it passes, and hingelab's until then. Here it scores one and the same $k$
on three different validation sets.
"""

# %%
# Demo
score_split = lesson.yours("holdout_accuracy")
rng = np.random.default_rng(0)

for _ in range(3):
    held_out = rng.choice(len(y), min(100, third), replace=False)
    accuracy = score_split(distances, y, held_out, 1)
    print(f"k = 1, with {len(held_out)} images held out: {accuracy:.1%}")

# %% [markdown]
r"""
The score depends on which images happen to be held out. A larger validation set would be steadier, but would leave
less to train on.

## Folds

**Cross-validation** gets round this by letting every example take a turn. Cut the training set into equal parts, called
**folds**. Hold out each fold in turn, train on the rest, and average the accuracies. With three folds:

| | fold 0 | fold 1 | fold 2 |
|---|:-:|:-:|:-:|
| round 0 | **validate** | train | train |
| round 1 | train | **validate** | train |
| round 2 | train | train | **validate** |

### Exercise: make the folds

Write `make_folds(n, folds)`. It returns a list of `folds` integer arrays, which hold the indices $0$ to $n - 1$ in
order, each once. When $n$ does not divide evenly, the first `n % folds` arrays are one longer than the rest. So
`make_folds(7, 3)` gives `[0, 1, 2]`, `[3, 4]` and `[5, 6]`.
"""


# %% answer="make_folds" points=2
def make_folds(n, folds):
    """0..n-1 as a list of arrays, of which the first n % folds are one longer."""
    ### BEGIN SOLUTION
    parts, start = [], 0
    for fold in range(folds):
        size = n // folds + (fold < n % folds)
        parts.append(np.arange(start, start + size))
        start += size
    return parts
    ### END SOLUTION


# %% [markdown]
r"""
### Exercise: cross-validate

Write `cross_validate(distances, labels, ks, folds)`. `ks` is an array of the candidates for $k$, and `folds` is the
*number* of folds. Return an array of shape `(len(ks), folds)` whose entry $(i, j)$ is the accuracy of `ks[i]` with
fold $j$ held out. Build it from your last two functions. (The check substitutes correct versions of them, so one
mistake never costs you twice.)
"""


# %% answer="cross_validate" points=3
def cross_validate(distances, labels, ks, folds):
    """The (len(ks), folds) accuracies, from distances, (N, N), and labels, (N,)."""
    ### BEGIN SOLUTION
    accuracies = np.zeros((len(ks), folds))
    for j, held_out in enumerate(make_folds(len(labels), folds)):
        for i, k in enumerate(ks):
            accuracies[i, j] = holdout_accuracy(distances, labels, held_out, k)
    return accuracies
    ### END SOLUTION


# %% [markdown]
r"""
The widget runs it on a few hundred of the images. On the right, each dot is one fold's accuracy. The band reaches one
**standard deviation** to each side of their mean: that is the root of their mean squared distance from it, a measure
of spread.

1. Move **k**, and compare the gaps between neighbouring candidates with the width of the band.
2. Press **Shuffle** a few times, which deals the same images into other folds. Does **Best k** stay put?
3. Go down to 100 images, and then up to 10 folds. What happens to the band?
4. Stay at 10 folds, go back to the most images, and tick **Sort by class**. Why does the accuracy collapse?
"""

# %%
# Demo
validate = lesson.yours("cross_validate")
hingelab.widgets.FoldExplorer(data, cross_validate=validate)

# %% [markdown]
r"""
When candidates are close, chance picks the winner. A fold of ten images gives a very noisy score, but the mean still
counts every image once, so its noise depends mainly on how many images there are. Five or ten folds are usual.

Sorted data are a real fault: a fold then holds most of a class, and that round has hardly any of it to train on.
**Shuffle before you cut.** (hingelab's data sets come shuffled.)
"""


# %% question="times_trained_on"
def times_trained_on(rng):
    folds, candidates = (
        int(rng.choice([4, 5, 6, 8, 10])),
        int(rng.choice([3, 7, 9, 11, 12])),
    )
    return Number(
        f"You compare {candidates} values of k by {folds}-fold cross-validation, one run for each value and fold. "
        "In how many of these runs is any one image part of the training set?",
        candidates * (folds - 1),
        f"For each of the {candidates} values it is held out once, and trained on in the other {folds - 1} rounds.",
        wrong=[
            (
                candidates * folds,
                "That is all the runs. In some of them, the image is held out.",
            ),
            (candidates, "That is how often it is held out."),
            (folds - 1, "That is right for one value of k."),
        ],
        tolerance=0,
        hints=[
            "Start with one value of k. In how many rounds is the image's own fold held out?"
        ],
    )


# %% [markdown]
r"""
## Choosing k, and one final test

### Exercise: pick the winner

Write `best_k(accuracies, ks)`, where `ks` is the array of candidates and `accuracies` is what `cross_validate` returns.
Return the candidate with the highest mean accuracy over the folds. If several are equal, return the one that comes
first in `ks`.
"""


# %% answer="best_k" points=1
def best_k(accuracies, ks):
    """The k whose row of accuracies, (len(ks), folds), has the highest mean."""
    ### BEGIN SOLUTION
    return ks[accuracies.mean(axis=1).argmax()]
    ### END SOLUTION


# %% [markdown]
r"""
Now for real, with five folds of all the images in `X`. Each **error bar** reaches one standard deviation of the five
accuracies above and below their mean.
"""

# %%
# Demo
choose = lesson.yours("best_k")
accuracies = validate(distances, y, ks, 5)
chosen = int(choose(accuracies, ks))

hingelab.plots.tuning.folds_against_k(ks, accuracies, chosen)

# %% [markdown]
r"""
The largest candidate smooths too much to win. Near the top, the means differ by less than the error bars, so do not
read much into which one came first: any of those would serve.

Only now do we touch the test set. We train on all of `X`, with no fold held out, and test **once**.
"""

# %%
# Demo
X_test, y_test = data.X_test[:1000], data.y_test[:1000]
predicted = knn_predict(hingelab.knn.l2_distances(X_test, X), y, chosen)

print(f"k = {chosen} in cross-validation: {accuracies[ks == chosen].mean():.1%}")
print(f"k = {chosen} on the test images:  {np.mean(predicted == y_test):.1%}")

# %% [markdown]
r"""
The second number is the one to report, whether you like it or not. If you went back now and tried another $k$, the test
set would have become a validation set.

### Why deep learning seldom cross-validates

Five folds mean training five times for each candidate. That is nothing for kNN, and a great deal for a deep neural
network that takes a week to train. Such networks also have far more data. By the luck of the draw, an accuracy $p$
measured on $n$ images is typically off by
$\sqrt{p(1 - p) / n}$. At $p = 0.8$, that is 4 percentage points for 100 images, and 0.2 for 40,000. With plenty of
data, one validation set is steady enough, so **cross-validation is for when data are scarce and training is cheap.**

## Leaks

Holding examples out is not enough if they have already influenced the classifier in some other way. That is called a
**leak**, and it usually happens in **preprocessing**, the steps that prepare the data.

A **feature** is one of the $D$ numbers that describe an example, such as a pixel. Here is a data set with nothing to
learn: 100 examples of 5,000 random features, with labels that have nothing to do
with them. We keep the 20 features whose means differ most between the two classes, and then cross-validate kNN on
those.
"""

# %% predict="pure_noise"
pure_noise = Choice(
    "Each of the two classes has half of the examples. What accuracy will cross-validation report?",
    no(
        "About 50%.",
        "That is the truth. But the features were chosen with the help of every label, held out or not.",
    ),
    yes(
        "Far above 50%.",
        "We kept the features that happen to fit the labels, the held-out ones included.",
    ),
    no(
        "Far below 50%.",
        "The chosen features agree with the held-out labels, by the very way they were chosen.",
    ),
)

# %%
# Demo
rng = np.random.default_rng(0)
noise, coin = rng.normal(size=(100, 5000)), np.arange(100) % 2


def on_features_chosen_by(rows):
    """Distances between all the examples, on the 20 features that suit `rows`."""
    seen, labels = noise[rows], coin[rows]
    gaps = np.abs(seen[labels == 0].mean(axis=0) - seen[labels == 1].mean(axis=0))
    kept = noise[:, np.argsort(gaps)[-20:]]
    return hingelab.knn.l2_distances(kept, kept)


everyone, leaky, honest = np.arange(100), [], []
for fold in lesson.yours("make_folds")(100, 5):
    train = np.delete(everyone, fold)
    leaky.append(score_split(on_features_chosen_by(everyone), coin, fold, 5))
    honest.append(score_split(on_features_chosen_by(train), coin, fold, 5))

print(f"features chosen once, on all the examples:       {np.mean(leaky):.0%}")
print(f"features chosen in each round, without its fold: {np.mean(honest):.0%}")

# %%
lesson.reveal("pure_noise")

# %% [markdown]
r"""
The first figure finds a pattern in pure noise. Among 5,000 random features, some fit any labels by chance, and we
picked those that fit the held-out labels too. When the fold has no part in the choice, the score falls back to about a
coin toss. **Whatever is learned from data must be learned from the training part alone, afresh in each round.**

The commonest such step is **standardising**: from each feature subtract its mean, and divide by its standard deviation.
kNN needs this when features have different units, or else the one with the largest numbers decides every distance.
The mean and the deviation are learned from data, so they must come from the training part. If a feature has the
training values 1 and 5, its mean is 3 and its standard deviation is 2, so they become −1 and 1. A held-out 9 is given
the same treatment, and becomes $(9 - 3) / 2 = 3$.

### Exercise: standardise without a leak

Write `standardise(X_train, X_other)`, for float arrays of shapes $(N, D)$ and $(M, D)$. Return the pair, in that order,
both standardised with the means and standard deviations (`np.std`) of the columns of `X_train`. Where a column's
standard deviation is 0, as for a corner pixel that is always black, use 1 in its place.
"""


# %% answer="standardise" points=2
def standardise(X_train, X_other):
    """X_train, (N, D), and X_other, (M, D), both scaled by X_train's statistics."""
    ### BEGIN SOLUTION
    mean, deviation = X_train.mean(axis=0), X_train.std(axis=0)
    deviation[deviation == 0] = 1
    return (X_train - mean) / deviation, (X_other - mean) / deviation
    ### END SOLUTION


# %% [markdown]
r"""
Here is why it is worth doing. Two classes differ only in their first feature, whose values are small. The second is
noise, with values about a thousand times larger. We compare kNN's accuracy before and after standardising.
"""

# %%
# Demo
rng = np.random.default_rng(0)
kinds = np.arange(400) % 2
raw = np.column_stack([rng.normal(3 * kinds, 1), rng.normal(0, 1000, 400)])

split = raw[:200], raw[200:]
versions = {"raw": split, "standardised": lesson.yours("standardise")(*split)}
for name, (known, unknown) in versions.items():
    guesses = knn_predict(hingelab.knn.l2_distances(unknown, known), kinds[:200], 5)
    print(f"{name:13} {np.mean(guesses == kinds[200:]):.0%}")

# %% [markdown]
r"""
On the raw numbers kNN sees only the noise. Once both features have the same spread, the useful one is heard.
"""

# %% question="which_leak"
which_leak = Choices(
    "Which of these let information from the held-out images into the classifier?",
    no(
        "Dividing every pixel by 255 before the split.",
        "255 is fixed in advance. Nothing is learned from the data.",
    ),
    yes(
        "Adding a slightly shifted copy of each image, then shuffling and splitting.",
        "A held-out image's near twin will usually be in the training set.",
    ),
    yes(
        "Keeping the 100 pixels that vary most over all the images, then splitting.",
        "No label is used, but the held-out images still help to choose the pixels.",
    ),
    no(
        "Scaling the held-out images by the training images' standard deviations.",
        "Information flows from the training set to the held-out set, which is the allowed direction.",
    ),
    points=2,
    hints=[
        "For each, ask: if the held-out images were different, would the training data come out differently?"
    ],
)

# %% [markdown]
r"""
## What is wrong with kNN

You can now tune kNN honestly. Even so, it is hardly ever used on raw pixels. Lesson 01 gave one reason: distance
between pixels is not likeness. Here are three more.

### 1. It is slow at the wrong time

Training costs nothing, but each prediction compares the query with all $N$ stored examples, in all $D$ features. We
time queries that arrive one by one, as they would in an app.
"""

# %%
# Demo
from hingelab.knn import neighbours  # (stored, queries, k) -> the k nearest's indices
from hingelab.teaching.timing import timed  # a search's results, and its median time

store, queries = data.X_train[:8000], data.X_test[:20]


def ten_nearest(query, among):
    """Of the stored images at the indices `among`, the query's 10 nearest."""
    found = neighbours(store[among], [query], k=min(10, len(among)))
    return among[found[0]]


for size in (len(store) // 4, len(store) // 2, len(store)):
    exact, milliseconds = timed(ten_nearest, queries, np.arange(size))
    megabytes = store[:size].nbytes / 1e6
    print(f"N = {size:5,}: {milliseconds:5.1f} ms a query, {megabytes:4.1f} MB stored")

# %% [markdown]
r"""
Twice the images take twice the memory and twice the arithmetic. (The time can more than double, when they outgrow the
processor's fast memory.) So all the work falls on prediction, which is backwards: we can afford to train slowly, once,
but we want each prediction to be quick.

**Approximate search** buys speed by looking at only some of the examples. One way is to pick a few images as
*landmarks*, give each a *bucket*, and put every image in the bucket of its nearest landmark. A query then opens only
the buckets of its own nearest landmarks. It may miss some of its 10 true neighbours, and the fraction that it does find
is called its **recall**.
"""

# %%
# Demo
landmarks = store[:64]
bucket_of = neighbours(landmarks, store, k=1)[:, 0]  # each image's nearest landmark


def roughly_nearest(query, buckets):
    """The query's 10 nearest, among the images in that many of its nearest buckets."""
    opened = neighbours(landmarks, [query], k=min(buckets, len(landmarks)))
    return ten_nearest(query, np.flatnonzero(np.isin(bucket_of, opened)))


results = {}
for buckets in (1, 2, 4, 8, 16, 32, 64):
    found, milliseconds = timed(roughly_nearest, queries, buckets)
    recall = np.mean([np.isin(exact[i], found[i]) for i in range(len(queries))])
    results[buckets] = milliseconds, recall

hingelab.plots.tuning.recall_against_time(results)

# %% [markdown]
r"""
Opening every bucket is the exact search again. Opening a few finds most of the true neighbours in a fraction of the
time, and finding the last few costs far more. Libraries such as faiss refine this idea to search billions of examples.
"""


# %% question="search_time"
def search_time(rng):
    milliseconds, more = int(rng.choice([4, 6, 8, 12])), int(rng.choice([20, 30, 50]))
    side, percent = int(rng.choice([2, 3, 4])), int(rng.choice([2, 5, 10]))
    exact = milliseconds * more * side**2
    return Number(
        f"An exact search takes {milliseconds} ms a query. You collect {more} times as many images, and make each "
        f"{side} times as wide and {side} times as tall. To cope, you search only {percent}% of them. About how many "
        "milliseconds does a query take now? Count only the comparisons with stored images.",
        exact * percent / 100,
        f"N grows {more}-fold and D {side**2}-fold, which makes {exact} ms, and you do {percent}% of that.",
        wrong=[
            (exact, "That is the exact search. You look at only some of the images."),
            (
                exact * percent / 100 / side,
                "Both sides of the image grow. What happens to the number of pixels?",
            ),
            (
                exact * percent / 100 / side**2,
                "Each comparison also takes longer, as there are more pixels.",
            ),
        ],
        tolerance=0.5,
        hints=[
            "The time is proportional to the number of images searched, times the number of pixels in each."
        ],
    )


# %% [markdown]
r"""
### 2. Every feature has a say

A distance adds up the differences in all the features, whether they bear on the label or not. To see what that does, we
need one more measure. For a query, the **contrast** says how far its nearest neighbour stands out:

$$\text{contrast} = \frac{\text{farthest distance} - \text{nearest distance}}{\text{farthest distance}}.$$

Distances from 1 to 10 give 0.9: the nearest really is near. Distances from 9 to 10 give 0.1: "nearest" means
little.

### Exercise: contrast

Write `contrast(distances)`, for an $(M, N)$ table of positive distances. Find each query's contrast, and return their
mean, as one number.
"""


# %% answer="contrast" points=1
def contrast(distances):
    """The mean of (farthest - nearest) / farthest over the rows of distances."""
    ### BEGIN SOLUTION
    closest, farthest = distances.min(axis=1), distances.max(axis=1)
    return np.mean((farthest - closest) / farthest)
    ### END SOLUTION


# %% predict="adding_noise"
adding_noise = Choice(
    "Two useful features let kNN tell two classes apart about nine times in ten. We keep them, and add 1,000 features "
    "of pure noise. What happens to the accuracy?",
    no(
        "It stays, as no information was removed.",
        "The information is there, but kNN cannot tell where.",
    ),
    no(
        "It rises a little.",
        "More features help only if they differ between the classes.",
    ),
    yes(
        "It falls most of the way to guessing.",
        "The noise makes up nearly all of each distance.",
    ),
)

# %% [markdown]
r"""
The two humps on the left show the distances from the queries to examples of their own class, and to those of the other.
kNN works when the first kind tend to be shorter.

1. Raise **Irrelevant features** step by step, and watch the humps.
2. Leave it at 1000, and raise **Useful features**. Does the accuracy come back? Does the contrast?
"""

# %%
# Demo
measure_contrast = lesson.yours("contrast")
hingelab.widgets.DimensionExplorer(contrast=measure_contrast)

# %%
lesson.reveal("adding_noise")

# %% [markdown]
r"""
The noise buries the gap between "same class" and "other class", and kNN has no way to learn which features to ignore.
In a photo, most of the background is just such noise.
"""


# %% question="drowned_out"
def drowned_out(rng):
    useful, noisy = int(rng.choice([2, 3, 4, 5])), int(rng.choice([20, 30, 45, 60]))
    same, other = 2 * (useful + noisy), 2 * noisy + 6 * useful
    return Number(
        "On average, each feature adds 2 to the squared L2 distance between two examples. A useful feature adds 6 "
        f"instead if their classes differ. With {useful} useful features and {noisy} irrelevant ones, what is the mean "
        "squared distance between classes, divided by that within a class?",
        other / same,
        f"It is {other} / {same}. With no irrelevant features it would be 3; they push it towards 1.",
        wrong=[
            (
                3,
                "That is the ratio for the useful features alone. The others add to both distances.",
            ),
            (same / other, "That is the ratio the other way up."),
            (
                (other + 2 * useful) / same,
                "Between classes, a useful feature adds 6 in place of 2, not on top of it.",
            ),
        ],
        hints=[
            "Add up all the features' contributions twice: for two examples of one class, and of different classes."
        ],
    )


# %% [markdown]
r"""
### 3. In high dimension, everything is about equally far

More useful features brought the accuracy back, but not the contrast: the humps parted, but stayed narrow. A squared
distance is a sum of $D$ terms. If they vary independently, their ups and downs partly cancel, so the sum grows like $D$
while its spread grows only like $\sqrt{D}$. The distances bunch together, and are said to **concentrate**.

The nearest neighbour is then no look-alike, but only a shade nearer than all the rest. That was enough for two simple
clouds of points, but it leaves little margin: a small disturbance can reorder the neighbours. Do real images suffer as
much? We compare ours with images of random pixels.
"""

# %%
# Demo
static = np.random.default_rng(0).integers(256, size=X.shape, dtype=np.uint8)

for name, images in [("random pixels", static), ("real images", X)]:
    between = hingelab.knn.l2_distances(images[:third], images[third:])
    print(f"{name:14} D = {X.shape[1]}, contrast {measure_contrast(between):.2f}")

# %% [markdown]
r"""
Real images keep far more contrast, because their pixels do not vary independently: neighbouring pixels move together.
An image can therefore have true look-alikes, which is what kNN relies on.

But images still vary in many ways, and kNN needs a look-alike for every query. To place an example at every tenth of
the way along a line takes 10 examples. A grid as fine takes 100 in a square, and $10^D$ in $D$ dimensions. This is the
**curse of dimensionality**: collecting more data cannot keep up.
"""


# %% question="neighbourhood_width"
def neighbourhood_width(rng):
    dimensions, percent = (
        int(rng.choice([5, 8, 10, 15, 20, 30])),
        int(rng.choice([1, 2, 5])),
    )
    share = percent / 100
    return Number(
        f"Examples are spread evenly through a cube of side 1 in {dimensions} dimensions. You want a smaller cube "
        f"inside it that holds {percent}% of them, as a neighbourhood. How long must its side be?",
        share ** (1 / dimensions),
        f"A cube of side s has volume s^{dimensions}, so s = {share}^(1/{dimensions}). To hold a few of the examples, "
        "the neighbourhood must span much of the range of every feature.",
        wrong=[
            (
                share,
                "That is right in one dimension. What is the volume of a cube with that side here?",
            ),
            (share**0.5, "That is right for a square. This cube has more dimensions."),
        ],
        hints=[
            "Its share of the examples is its volume. A square of side s has area s², and a cube has volume s³.",
            "In Python, `v ** (1 / d)` is the d-th root of v. You may type a formula as your answer.",
        ],
    )


# %% [markdown] written="fifty_settings" points=2
r"""
A colleague tries 50 settings of k and metric on a test set of 200 images, and reports the best accuracy, 91%. In two or
three sentences, say what is wrong with that number, and what they should do to get one that you would trust.

=== MODEL ANSWER ===

The 91% is probably too high: on 200 images each score is off by a couple of points through luck, and taking the best of
50 picks a lucky one. They should choose the setting by cross-validation on the training images, with any preprocessing
fitted inside each round, and then test that one setting once. As these 200 images have already been used to choose, the
final test should be on new ones.
"""

# %% [markdown]
r"""
## Summary

1. Put the test set aside, and shuffle the rest.
2. Score each candidate on data that it was not trained on: by cross-validation if data are scarce, and on one
   validation set if training is costly. Fit any preprocessing on the training part alone.
3. Keep the best mean, and let the error bars tell you how much that means.
4. Train on everything but the test set, test once, and report that.

This recipe serves every classifier. As for kNN:

| Its fault | What you measured |
|---|---|
| Prediction is slow | Time and memory grow with $N$. Approximate search trades recall for speed. |
| Every feature has a say | Irrelevant features drown the useful ones. |
| High dimension | Distances concentrate, and no data set can fill the space. |

The next lesson turns kNN on its head, with a classifier that works hard in training, learns how much each pixel
matters, and then throws the training set away.
"""
