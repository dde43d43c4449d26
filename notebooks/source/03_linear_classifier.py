# %% [markdown]
r"""
# The linear classifier

A nearest-neighbour classifier copies the label of the most similar training image, so it carries the whole training set
around, and searches it for every prediction. This lesson takes the opposite approach: boil the training set down to one
matrix of numbers, $W$, and throw the images away.

You will look at that matrix in three ways: as **numbers** to multiply, as **templates** to match, and as **arrows**
that divide up space. Each view answers a question that the others make hard. Here $W$ is either given to you or set by
hand; how to find a good one is the subject of the lessons that follow.
"""

# %% role="setup"
import numpy as np

import hingelab

lesson = hingelab.Lesson("03_linear_classifier")

# %% role="dataset"
DATASET = "fashion-mnist-small"  # or "cifar10", after `hingelab data cifar10`

# %% role="authoring"
from hingelab.authoring.spec import About, Choice, Choices, Number, no, yes

about = About(
    minutes=75,
    needs=["00_learning_from_data"],
    objectives=[
        "compute a linear classifier's scores and predictions, and count its parameters;",
        "read a row of W as a template, and say what one template cannot hold;",
        "find the boundary between two classes, and a point's distance from it;",
        "recognise data that no linear classifier can fit, and rescue it with new features.",
    ],
)

# %% [markdown]
r"""
## Parameters in place of memories

Flatten an image into a vector $x$ of $D$ numbers. A **linear classifier** gives it one **score** for each of the $C$
classes, and predicts the class whose score is highest:

$$s = Wx + b .$$

The **weights** $W$ form a $(C, D)$ matrix, and the **biases** $b$ a vector of $C$ numbers. Together they are the
classifier's **parameters**: all that it keeps from training. A model with a fixed number of them is called
**parametric**. A colour image of $32 \times 32$ pixels has three numbers in each, so $D = 3072$, and ten classes take
$10 \times 3072 + 10 = 30{,}730$ parameters. Compare that with remembering the data:
"""

# %%
# Demo
data = hingelab.datasets.load(DATASET)
N, D = data.X_train.shape
C = len(data.classes)

print(data)
print(f"Nearest neighbours keeps {N * D:,} pixel values.")
print(f"A linear classifier keeps {C * D + C:,} parameters.")

# %% [markdown]
r"""
With ten times the training images, the first number would be ten times larger, and the second would not change. The
work moves from prediction to training, which is done only once.

So simple a model is worth knowing well, because it is the last layer of most neural networks that classify. Take a
network that answers questions about photos. Its many layers turn the photo and the question into a vector of
**features**, numbers that describe the input. A linear classifier then scores a fixed list of possible answers.
"""

# %%
# Demo
hingelab.plots.views.last_layer()

# %% [markdown]
r"""
In this lesson the features are the raw pixels, but everything you learn holds for the orange box too.
"""


# %% question="count_parameters"
def count_parameters(rng):
    side, classes = int(rng.choice([8, 12, 16, 20, 24, 40])), int(rng.integers(4, 10))
    images, d = 1000 * int(rng.integers(2, 9)), side * side * 3
    return Number(
        f"A linear classifier is trained on {images} colour images of {side} × {side} pixels, with three channels, "
        f"in {classes} classes. How many parameters does it have?",
        classes * d + classes,
        f"D is {side} × {side} × 3 = {d}. W has {classes} × {d} entries, and b has {classes}. The number of images "
        "plays no part.",
        wrong=[
            (classes * d, "That counts the weights. What else is learned?"),
            (classes * d + 1, "Is there one bias in all, or one for each score?"),
            (
                classes * side * side + classes,
                "How many numbers does one colour pixel hold?",
            ),
            (images * d, "That is what nearest neighbours would keep."),
        ],
        tolerance=0,
        hints=["Work out D first, then the shapes of W and b."],
    )


# %% [markdown]
r"""
## First view: numbers

Take an image of just four pixels, and three classes: *cat* (0), *dog* (1) and *ship* (2).

$$
\underbrace{\begin{bmatrix} 0.2 & -0.5 & 0.1 & 2.0 \\ 1.5 & 1.3 & 2.1 & 0 \\ 0 & 0.25 & 0.2 & -0.3 \end{bmatrix}}_{W}
\underbrace{\begin{bmatrix} 56 \\ 231 \\ 24 \\ 2 \end{bmatrix}}_{x}
+ \underbrace{\begin{bmatrix} 1.1 \\ 3.2 \\ -1.2 \end{bmatrix}}_{b}
= \underbrace{\begin{bmatrix} -96.8 \\ 437.9 \\ 60.75 \end{bmatrix}}_{s}
$$

Each class has a row of $W$ to itself. Write $w_j$ for row $j$. The score of class $j$ is a dot product plus a bias,
$s_j = w_j \cdot x + b_j$. For *cat*:

$$s_0 = 0.2 \times 56 - 0.5 \times 231 + 0.1 \times 24 + 2.0 \times 2 + 1.1 = -96.8 .$$

A positive weight says "brightness here is evidence for my class", a negative one says the opposite, and a zero ignores
the pixel. The bias is a head start that does not depend on the image. This $W$ says *dog*, by a long way.
"""


# %% question="score_by_hand"
def score_by_hand(rng):
    x = rng.permutation([10, 20, 40, 50])
    dot, bias = 1.5 * x[0] + 1.3 * x[1] + 2.1 * x[2], 3.2
    return Number(
        f"With the same `W` and `b`, what is the score for dog of the image `x = {x.tolist()}`?",
        dot + bias,
        f"Row 1 gives 1.5 × {x[0]} + 1.3 × {x[1]} + 2.1 × {x[2]} + 0 × {x[3]} = {dot:g}, and the bias adds 3.2.",
        wrong=[
            (dot, "That is the dot product. One term of the score is missing."),
            (
                x @ [0.2, -0.5, 0.1, 2.0] + 1.1,
                "That is the score for cat. Classes count from 0.",
            ),
        ],
        hints=[
            "Dog is class 1, so you need the middle row of W and the middle entry of b."
        ],
    )


# %% [markdown]
r"""
### Exercise: scores for many images

In code we score many images at once. `X` holds one image in each **row**, so its shape is $(N, D)$. The formula has
$x$ as a *column*, so `W @ X` does not fit: a matrix product needs shapes $(p, q)$ and $(q, r)$, and gives $(p, r)$.

Write `linear_scores(X, W, b)`. It returns an $(N, C)$ array whose entry $(i, j)$ is the score of image $i$ for class
$j$. A loop earns the first check. The second is for doing it with no Python loop over the images: `A @ B` multiplies
matrices, and `A.T` is the transpose.
"""


# %% answer="linear_scores" points=2 extra_points=1
def linear_scores(X, W, b):
    """The scores, (N, C), of X, (N, D), under weights W, (C, D), and b, (C,)."""
    ### BEGIN SOLUTION
    return X @ W.T + b
    ### END SOLUTION


# %% [markdown]
r"""
`lesson.yours` runs your function once it passes, and hingelab's until then. From here on, it drives the numbers.
The widgets run yours even while it is wrong, and tell you the right value too.
"""

# %%
# Demo
score = lesson.yours("linear_scores")

tiny_W = np.array([[0.2, -0.5, 0.1, 2.0], [1.5, 1.3, 2.1, 0.0], [0.0, 0.25, 0.2, -0.3]])
tiny_b = np.array([1.1, 3.2, -1.2])
tiny_X = np.array([[56, 231, 24, 2]])

print(score(tiny_X, tiny_W, tiny_b))

# %% [markdown]
r"""
### Exercise: predictions

Write `linear_predict(X, W, b)`, which returns the $N$ predicted class numbers. If scores tie, the smaller class number
wins. Recall that `argmax` gives the position of the first highest entry.

You may call `linear_scores`: the check substitutes a correct version, so one mistake never costs you twice.
"""


# %% answer="linear_predict" points=1
def linear_predict(X, W, b):
    """The class with the highest score, (N,), for each row of X."""
    ### BEGIN SOLUTION
    return linear_scores(X, W, b).argmax(axis=1)
    ### END SOLUTION


# %% [markdown]
r"""
### The bias trick

A bias behaves exactly like the weight of an extra pixel that is always 1:

$$w_j \cdot x + b_j = \begin{bmatrix} w_j & b_j \end{bmatrix} \cdot \begin{bmatrix} x & 1 \end{bmatrix}.$$

For *cat* above, that is $[0.2, -0.5, 0.1, 2.0, \mathbf{1.1}] \cdot [56, 231, 24, 2, \mathbf{1}]$. So $b$ can be folded
into $W$, which is why many books write just $Wx$. We keep $b$ apart in these lessons, but you should recognise both.

### Exercise: fold in the bias

Write `bias_trick(X, W, b)`. It returns the pair `X1, W1`, each with one new **last** column as above, so
that they give the same scores with no bias at all. `np.column_stack([A, v])` puts a vector `v` to the right of a matrix
`A`, and `np.ones(n)` is a vector of $n$ ones.
"""


# %% answer="bias_trick" points=2
def bias_trick(X, W, b):
    """The pair X1, (N, D + 1), and W1, (C, D + 1), which need no separate bias."""
    ### BEGIN SOLUTION
    X1 = np.column_stack([X, np.ones(len(X))])
    W1 = np.column_stack([W, b])
    return X1, W1
    ### END SOLUTION


# %% [markdown]
r"""
## Second view: templates

Now for real images. The next cell finds a good $W$ and $b$ for a few thousand of them. Treat `train`, with its
settings `lam` and `epochs`, as a closed box for today; you will build it in lessons 04 to 08.
"""

# %%
# Demo
X_train, y_train = data.X_train[:3000], data.y_train[:3000]
X_test, y_test = data.X_test[:500], data.y_test[:500]
model = hingelab.linear.train(X_train, y_train, lam=0.1, epochs=10)

predict = lesson.yours("linear_predict")
test_accuracy = np.mean(predict(X_test, model.W, model.b) == y_test)
print(f"W has shape {model.W.shape}.")
print(f"Test accuracy: {test_accuracy:.0%}. Guessing would get {1 / C:.0%}.")

# %% [markdown]
r"""
A row of $W$ has one weight for each number in the image. So we can undo the flattening and *look* at it.
"""

# %% predict="row_looks"
row_looks = Choice(
    "What will a row of the trained `W` look like, as an image?",
    no(
        "One of its class's training images.",
        "A row has to suit all the images of its class, so it copies none.",
    ),
    no(
        "Random speckle, with no visible pattern.",
        "Neighbouring pixels give similar evidence, so they get similar weights.",
    ),
    yes(
        "A blurry impression of its class.",
        "It is high where the class tends to be brighter than the others.",
    ),
)

# %% [markdown]
r"""
### Exercise: rows as images

Write `rows_to_images(W, shape)`. It returns $C$ images, one for each row. The tuple `shape` is that of
one image: `(height, width)` for grey, or `(height, width, 3)` for colour. The images were flattened with a plain
`reshape`. A star unpacks a tuple: if `shape` is `(2, 3)`, then `(5, *shape)` is `(5, 2, 3)`.

The weights are tiny, so first divide each row by its own largest **absolute** value, which puts it between −1 and 1. No
row is all zeros. For example, the row `[1, -4, 2, 0]` with shape `(2, 2)` becomes `[[0.25, -1], [0.5, 0]]`.
"""


# %% answer="rows_to_images" points=2
def rows_to_images(W, shape):
    """Each row of W, (C, D), scaled to lie in [-1, 1], as an image: (C, *shape)."""
    ### BEGIN SOLUTION
    largest = np.abs(W).max(axis=1, keepdims=True)
    return (W / largest).reshape(len(W), *shape)
    ### END SOLUTION


# %%
# Demo
as_images = lesson.yours("rows_to_images")
hingelab.plots.images.grid(
    as_images(model.W, data.image_shape), data.classes, columns=5, title="The rows of W"
)

# %%
lesson.reveal("row_looks")

# %% [markdown]
r"""
Red marks a positive weight, blue a negative one, and white zero. (With a colour data set, mid-grey is zero, and a tint
shows the colour that the class likes there.)

Each row is a **template**: a ghost of its class, blended from many examples. It is not quite the class's average,
because it also has to *reject* the other classes, and so it leans on the places where they differ. Scoring is template
matching: lay the template over the image, multiply pixel by pixel, and add up.

The widget does just that. Red products raise the score, and blue ones lower it.

1. Press **Add up**, and watch where the sum gains and loses.
2. Under **all the scores**, click the bar of the class that comes second. Where does its template disagree with the
   image?
3. Set **Pointer** to *paint white*, and click on that template's most positive parts. The paint lands on the image.
   Go on until **Predicted** changes.
"""

# %%
# Demo
hingelab.widgets.TemplateExplorer(data, model.W, model.b, linear_scores=score)

# %% [markdown]
r"""
A few dabs can change the classifier's mind while you still see the same object. It knows nothing about shapes or parts:
each pixel casts its own vote, whatever its neighbours are doing.
"""


# %% question="repaint"
def repaint(rng):
    up, down = rng.integers(2, 6) / 100, rng.integers(6, 10) / 100
    start, first, second = (
        rng.integers(11, 40) / 10,
        10 * rng.integers(2, 6),
        10 * rng.integers(6, 10),
    )
    return Number(
        f"An image scores {start} for some class. You make one pixel {first} brighter, where that class's weight is "
        f"{up}, and another pixel {second} darker, where its weight is −{down}. What is the new score?",
        start + up * first + down * second,
        f"The products change by {up} × {first} and by (−{down}) × (−{second}). Both changes raise the score.",
        wrong=[
            (
                start + up * first - down * second,
                "The second pixel gets darker, and its weight is negative too.",
            ),
            (up * first + down * second, "That is the change. What is the new score?"),
        ],
        hints=[
            "Only two products in the sum change. Each changes by its weight times the change in its pixel."
        ],
    )


# %% [markdown]
r"""
### Classes with two looks

Real classes have several looks: a horse may face left or right, and a shirt may be light or dark. Let us give every
class two looks, by turning every second image into its negative, both for training and for testing.
"""


# %%
# Demo
def half_negative(X):
    mixed = X.copy()
    mixed[::2] = 255 - mixed[::2]
    return mixed


mixed_train, mixed_test = half_negative(X_train), half_negative(X_test)
hingelab.plots.images.grid(
    mixed_train[y_train == 0][:10],
    shape=data.image_shape,
    title=f"Class 0: {data.classes[0]}",
)

# %% predict="negatives"
negatives = Choice(
    "You can still recognise these. We train a new linear classifier on the mixed images. How accurate will it be?",
    no(
        "About as accurate as before.",
        "That would take two templates for each class, one for each look.",
    ),
    yes(
        "Far less accurate than before.",
        "What matches an image well matches its negative badly.",
    ),
    no(
        "More accurate, thanks to the variety.",
        "Variety helps only a model that has room to hold it.",
    ),
)

# %%
# Demo
for name, train, test in [
    ("original", X_train, X_test),
    ("half negative", mixed_train, mixed_test),
]:
    fitted = hingelab.linear.train(train, y_train, lam=0.1, epochs=10)
    by_template = np.mean(predict(test, fitted.W, fitted.b) == y_test)
    by_memory = np.mean(hingelab.knn.predict(train, y_train, test, k=1) == y_test)
    print(f"{name:14} linear {by_template:.0%}   nearest neighbour {by_memory:.0%}")

# %%
lesson.reveal("negatives")

# %% [markdown]
r"""
Nearest neighbours keeps most of its accuracy, because it remembers examples of both looks. The linear classifier
collapses. A weight cannot be positive for the light version and negative for the dark one, and **each class has only
one template**.

No amount of training can mend this, because the cause is in the formula. If you blend two images $x$ and $x'$, their
scores blend in the same way:

$$W \, \frac{x + x'}{2} + b = \frac{(Wx + b) + (Wx' + b)}{2}.$$

Every image blends with its negative into the same flat grey. So a class's scores for an image and for its negative
always have the same average: the higher one is, the lower the other must be.
"""

# %% question="blend"
blend = Choice(
    "A linear classifier predicts class 4 for two very different images, with no ties. You average them, pixel by "
    "pixel. What does it predict for the result?",
    no(
        "Some other class, since the blend resembles neither.",
        "It judges by scores alone. What are the blend's scores?",
    ),
    no(
        "It depends on the biases.",
        "The biases are the same in both images' scores, and in the blend's.",
    ),
    no(
        "It depends on how far apart the images are.",
        "The formula above holds for any two images, near or far.",
    ),
    yes(
        "Class 4, whatever the weights are.",
        "Class 4 beats each rival on both images, so it does on average. Every image and its negative average to the "
        "same flat grey, so only one class can ever win both an image and its negative.",
    ),
    hints=[
        "Compare class 4 with one rival. Its lead is positive on both images. What is its lead on the blend?"
    ],
)

# %% [markdown]
r"""
## Third view: arrows

An image is a list of $D$ numbers, so it is also a **point** in a space of $D$ dimensions. With $D = 2$ we can draw it:
the two pixels $x_0$ and $x_1$ are its coordinates. (Take care: $x_0$ is one number, but $w_0$ is a whole row of $W$.)
Here are two classes' scores at every point of that plane.
"""

# %%
# Demo
plane_W, plane_b = np.array([[2.0, 1.0], [0.5, -1.0]]), np.array([-1.0, 1.5])
hingelab.plots.views.ramps(plane_W, plane_b)

# %% [markdown]
r"""
Read the first two panels like a map, on which each line joins points of equal score. The score $s_j$ is an even ramp,
and the row $w_j$ is an **arrow** that points straight uphill. The longer the arrow, the steeper the ramp, and the
closer the lines. The third panel shows each class's **region**, where its ramp is the highest.

Two classes $j$ and $k$ tie where

$$s_j - s_k = (w_j - w_k) \cdot x + (b_j - b_k) = 0 .$$

This **boundary** is a line when $D = 2$, a plane when $D = 3$, and in general a **hyperplane**. Write $n = w_j - w_k$.
A step $v$ changes $s_j - s_k$ by $n \cdot v$, and two kinds of step matter:

- **At right angles to $n$**, the dot product is 0, so a tie stays a tie. The boundary therefore runs at right angles to
  $n$, which is called its **normal**.
- **Along $n$**, a step of length 1 is $v = n / \lVert n \rVert$, where $\lVert n \rVert$ is the length of $n$. It adds
  $n \cdot n / \lVert n \rVert = \lVert n \rVert$.

So at a distance $d$ from the boundary, one score leads by $d \, \lVert n \rVert$. Turn that round, and the scores tell
you the distance:

$$\text{signed distance} = \frac{s_j - s_k}{\lVert w_j - w_k \rVert}.$$

It is positive on $j$'s side. In the picture, $w_0 = (2, 1)$, $w_1 = (0.5, -1)$ and $b = (-1, 1.5)$. The normal is
$(1.5, 2)$, of length $\sqrt{1.5^2 + 2^2} = 2.5$. The point $(4, 2)$ scores $9$ and $1.5$, so it lies $7.5 / 2.5 = 3$
from the boundary, on class 0's side.

### Exercise: distance to a boundary

Write `signed_distance(X, W, b, j, k)` for all the rows of `X`, in any number of dimensions. Rows $j$ and
$k$ of `W` always differ. `np.linalg.norm(v)` is the length of a vector, and `A[:, j]` is column $j$ of a matrix.
"""


# %% answer="signed_distance" points=2
def signed_distance(X, W, b, j, k):
    """Each row's distance, (N,), from where j and k tie; positive on j's side."""
    ### BEGIN SOLUTION
    scores = linear_scores(X, W, b)
    return (scores[:, j] - scores[:, k]) / np.linalg.norm(W[j] - W[k])
    ### END SOLUTION


# %%
# Demo
distance = lesson.yours("signed_distance")
points = np.array([[4.0, 2.0], [-1.0, 4.0], [-2.0, -1.0], [2.0, -2.0]])

hingelab.plots.views.boundary(
    plane_W, plane_b, points, distance(points, plane_W, plane_b, 0, 1)
)

# %% [markdown]
r"""
This is the worked example, with the point $(4, 2)$ at $+3$. The normal stands at right angles to the boundary and
points into class 0's region, where the distances are positive.

## One W, three views

The widget below shows one classifier in all three ways. Its images have just two pixels, left and right, so each image
is a point in the plane. Eight tiny images are drawn at their own points, and the ring marked $x$ is the image being
scored. Here pixels and weights both run from −1 (black) to +1 (white), so that a template can be drawn like any image.
"""

# %% predict="more_bias"
more_bias = Choice(
    "You raise the bias of class 0. What happens to the boundaries of its region?",
    yes(
        "They slide outwards without turning.",
        "The normals depend on W alone. The bias only sets where the tie falls.",
    ),
    no(
        "They turn about the origin.",
        "Turning takes a change in a normal, and the normals come from W.",
    ),
    no(
        "Nothing, since no arrow moves.",
        "No arrow moves, but class 0 now wins points that it narrowly lost.",
    ),
)

# %% [markdown]
r"""
1. Test your prediction: under **W as numbers**, drag class 0's **b** to the right, or type 0.5. Then press **Reset**.
2. Drag the tip of the arrow $w_0$ onto one of the eight tiny images. What does template 0 look like now?
3. Under **W as templates**, drag class 2's two purple handles up or down until it is predicted for $x$. Watch its arrow
   and its numbers.
"""

# %%
# Demo
hingelab.widgets.ThreeViewsExplorer(linear_scores=score)

# %%
lesson.reveal("more_bias")

# %% [markdown]
r"""
A template *is* the image at the tip of its arrow, and matching it means lying far out in that direction. The weights
turn the boundaries, and the biases slide them. Whatever you do, each region stays one piece with straight sides and no
dents. Such a shape is called **convex**: if it holds two points, it holds the straight path between them. That is the
blending of two images again, seen as geometry.
"""


# %% question="bias_to_tie"
def bias_to_tie(rng):
    a, c = [(3, 4), (4, 3), (6, 8), (8, 6), (5, 12)][rng.integers(5)]
    u, v, far = (
        int(rng.integers(1, 4)),
        -int(rng.integers(1, 4)),
        rng.integers(3, 10) / 2,
    )
    length = np.hypot(a, c)
    return Number(
        f"Two classes have rows `{[u + a, v + c]}` and `{[u, v]}`. A point lies at a distance of {far:g} from their "
        "boundary, on the second class's side. By how much must the first class's bias rise to bring the boundary to "
        "the point?",
        far * length,
        f"The normal is ({a}, {c}), of length {length:g}. The first class trails by {far:g} × {length:g}, and its bias "
        "must make that up.",
        wrong=[
            (far, "That is a distance. How much score is one unit of distance worth?"),
            (
                far / length,
                "A longer normal means a steeper ramp. Does that take more bias, or less?",
            ),
            (far * length**2, "You used the normal's squared length."),
        ],
        hints=[
            "Use the formula for the signed distance to find the gap between the two scores."
        ],
    )


# %% [markdown]
r"""
## Three hard cases

How much can straight boundaries do? In each of these data sets class 1 follows a simple rule. It fills two opposite
**quadrants**; or the **ring** $1 \le \lVert x \rVert \le 2$; or three separate clusters, called **modes**.
"""

# %%
# Demo
hingelab.plots.views.hard_cases(["quadrants", "ring", "modes"])

# %% predict="best_line"
best_line = Choice(
    "What is the best accuracy that any `W` and `b` can reach on the quadrants?",
    no(
        "About 50%",
        "A line through the origin gets about that, but the biases can move it.",
    ),
    yes(
        "About 75%",
        "A line can cut off one quadrant of class 1. It must then give up the opposite one.",
    ),
    no(
        "About 90%",
        "That would need most of both quadrants of class 1 on one side, and little of class 0.",
    ),
    no(
        "100%",
        "With two classes there is one straight boundary, and each class gets one side.",
    ),
)

# %% [markdown]
r"""
Try it. The solid line is the boundary, and the arrows' tips turn it. Each dashed line is where one class's score is 0;
its hollow handle changes that class's bias. Get the accuracy as high as you can, and stop when you cannot improve it:
the widget's **Goal** may be out of reach. Then choose *ring* and *modes* from the **Data** menu.
"""

# %%
# Demo
hingelab.widgets.WeightExplorer("quadrants", face="accuracy", goal="separate")

# %%
lesson.reveal("best_line")

# %% [markdown]
r"""
Did you miss a better line? The next cell tries normals all round the circle, each with the best possible bias.
"""

# %%
# Demo
angles = np.radians(np.arange(0, 360, 0.25))
normals = np.column_stack([np.cos(angles), np.sin(angles)])

for name in ["quadrants", "ring", "modes"]:
    X, y = hingelab.toy.load(name)
    best = hingelab.teaching.rules.best_cut(X @ normals.T, np.where(y == 1, 1, -1))
    print(f"{name:10} the best line found gets {best.accuracy:.0%}")

# %% [markdown]
r"""
No line comes close. In each case, points of class 0 lie *between* points of class 1, so a convex region that holds all
of class 1 holds some of class 0 too. More data or a cleverer search would not help: this is modelling error.

### A change of features

The classifier has to be linear in its input, but *we* choose the input. In the quadrants, class 1 is where $x_0$ and
$x_1$ have the same sign, that is, where $x_0 x_1 > 0$. So hand the classifier that product as a feature. For the ring,
use the distance from its middle circle; for the modes, the distance to the nearest cluster's centre. Both are small
just where class 1 is. Below we keep $x_0$, so that there is still a plane to draw, and replace $x_1$ with the feature.
"""


# %%
# Demo
def product(X):
    return np.column_stack([X[:, 0], X[:, 0] * X[:, 1]])


def off_the_ring(X):  # how far a point is from the circle of radius 1.5
    return np.column_stack([X[:, 0], np.abs(np.linalg.norm(X, axis=1) - 1.5)])


def to_nearest_mode(X):  # the least of a point's distances to the three centres
    centres = np.array([[-1.7, 1.1], [1.8, 1.0], [0.0, -1.9]])
    return np.column_stack(
        [X[:, 0], np.linalg.norm(X[:, None] - centres, axis=2).min(axis=1)]
    )


# Features, W and b. Class 0 always scores 0, so class 1 wins where its score is > 0.
rescued = {
    "quadrants": (product, np.array([[0, 0], [0, 1]]), np.array([0, 0])),
    "ring": (off_the_ring, np.array([[0, 0], [0, -1]]), np.array([0, 0.5])),
    "modes": (to_nearest_mode, np.array([[0, 0], [0, -1]]), np.array([0, 0.8])),
}
for name, (features, W, b) in rescued.items():
    X, y = hingelab.toy.load(name)
    print(f"{name:10} {np.mean(predict(features(X), W, b) == y):.0%}")

hingelab.plots.views.new_features(rescued)

# %% [markdown]
r"""
The top row is what the classifier sees, and one straight line now does the job. The bottom row shows the same decisions
in the original plane, where the boundaries bend and break into pieces.

We cheated a little: we knew each rule, and built it into the feature. Nobody knows such a feature for *cat*. That is
the job of the many layers in a neural network, which **learn** features that make the last, linear step easy.

### Exercise: weights for the ring

Solve the ring with features that do not know where it is, so that the weights must do the work. Let
$r = \lVert x \rVert$ be a point's distance from the origin. With the two features $(r, r^2)$, class $j$ scores

$$s_j = W_{j,0} \, r + W_{j,1} \, r^2 + b_j .$$

Work out on paper a `W` of shape (2, 2) and a `b` of shape (2,) for which class 1 wins when $1 < r < 2$, and class 0
elsewhere. Make `ring_weights()` return them. As above, class 0 may always score 0. No point lies within 0.1 of an edge.
"""


# %% answer="ring_weights" points=2
def ring_weights():
    """A pair W, b for the features (r, r**2) that says 1 on the ring, else 0."""
    ### BEGIN SOLUTION
    # Class 0 scores 0, and class 1 scores (r - 1)(2 - r) = 3r - r**2 - 2.
    W = np.array([[0.0, 0.0], [3.0, -1.0]])
    b = np.array([0.0, -2.0])
    return W, b
    ### END SOLUTION


# %% question="line_will_do"
line_will_do = Choices(
    "Points fill the plane, and class 1 is given by a rule. In which cases can a linear classifier with the stated "
    "features match the rule exactly?",
    yes(
        "x₁ > 2x₀ + 1, with the features (x₀, x₁).",
        "The boundary is already a straight line.",
    ),
    no(
        "|x₀| > 1, with the features (x₀, x₁).",
        "Class 1 has two pieces, with class 0 between them.",
    ),
    yes(
        "|x₀| > 1, with the features (x₀², x₁).",
        "The rule is x₀² > 1, a threshold on the first feature.",
    ),
    yes(
        "x₀² + x₁² < 4, with the features (x₀², x₁²).",
        "The score 4 − x₀² − x₁² is linear in these features.",
    ),
    no(
        "x₀x₁ > 0, with the features (x₀², x₁²).",
        "Squaring loses the signs: (1, 1) and (1, −1) get the same features, but differ in class.",
    ),
    points=2,
    hints=[
        "Try to write each rule as: a weight times one feature, plus a weight times the other, plus a bias > 0."
    ],
)

# %% [markdown]
r"""
## Is this W good?

One question remains. Here are the scores that some $W$ gave to three photos, for the ten classes of the photo
collection CIFAR-10. Each photo's true class is in bold.

| photo | airplane | auto&shy;mobile | bird | cat | deer | dog | frog | horse | ship | truck |
|---|---:|---:|---:|---:|---:|---:|---:|---:|---:|---:|
| a cat | −3.45 | −8.87 | 0.09 | **2.90** | 4.48 | 8.02 | 3.78 | 1.06 | −0.36 | −0.72 |
| an automobile | −0.51 | **6.04** | 5.31 | −4.22 | −4.19 | 3.58 | 4.49 | −4.37 | −2.09 | −2.93 |
| a frog | 3.42 | 4.64 | 2.65 | 5.10 | 2.64 | 5.55 | **−4.34** | −1.50 | −4.79 | 6.14 |
"""

# %% question="read_the_table"
read_the_table = Choices(
    "Which of these are true of the table?",
    no(
        "The cat photo is classified correctly, since its score is positive.",
        "A score counts only against its rivals.",
    ),
    yes(
        "Exactly one photo is classified correctly.",
        "The predictions are dog, automobile and truck.",
    ),
    no(
        "Adding 10 to every bias would correct the frog photo.",
        "All its scores would rise by 10, in the same order.",
    ),
    yes(
        "Adding 1 to the bias of bird would lower the accuracy.",
        "Bird would score 6.31 on the automobile photo, and overtake 6.04.",
    ),
    hints=["Find the highest score in each row, and then the runner-up."],
)

# %% [markdown] written="beyond_accuracy" points=2
r"""
We want to improve this W by many small changes, keeping those that help. In two or three sentences, use the table to
explain why accuracy would be a poor guide, and say what a better measure should take into account.

=== MODEL ANSWER ===

Accuracy sees only which score is highest, so a small change to W almost never moves it: the frog's score could rise by
ten points and the photo would still count as simply wrong. It also rates the frog, which comes ninth, no worse than the
cat, which comes fourth, and it misses that the automobile wins by only 0.73. A better measure would change gradually
with how far the true class's score is above or below its rivals.
"""

# %% [markdown]
r"""
## Summary

A linear classifier keeps $C \times D + C$ parameters and no training images. Its scores are $Wx + b$, and the highest
wins.

| View | A row $w_j$ is | The bias $b_j$ is | It shows |
|---|---|---|---|
| Numbers | one weight for each pixel | the weight of a pixel that is always 1 | how to compute the scores |
| Templates | an image to match | a head start | that a class gets only one look |
| Arrows | the way that $s_j$ rises | a shift of the boundaries | convex regions, with normals $w_j - w_k$ |

When no straight boundary will do, change the features. To choose $W$ we still need one number that says how bad it is,
and the next lesson builds it.
"""
