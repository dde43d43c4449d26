"""kNN, cross-validation and training on CIFAR-10, beside scikit-learn and faiss. Needs `hingelab data cifar10`.

Every kNN time includes fitting and predicting. scikit-learn takes another route for uint8 than for float32, so both
are timed, with the same arrays for both sides. faiss is given its float32 ready-made.
`--more` times other shapes and dtypes instead, `--whole` runs 1-NN on all of CIFAR-10, and `--training` only trains.
"""

import sys
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from functools import partial

import faiss
import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.neighbors import KNeighborsClassifier
from threadpoolctl import threadpool_info

from benchmarks.timing import Timing, duration, race, ratio, table, timed
from hingelab import datasets, knn, linear
from hingelab.arrays import Labels, Numbers
from hingelab.datasets import Dataset

KS = [1, 3, 5, 8, 10, 12, 15, 20, 50, 100]
HEADER = ["Work", "hingelab", "Peer", "Peer's time", "Speed-up", "Target", "Answers"]
Row = list[str]


def row(work: str, ours: Timing, peer: str, theirs: Timing, target: str, answers: str) -> Row:
    mine, other = ours.seconds, theirs.seconds
    return [work, duration(mine), peer, duration(other), ratio(other, mine), target, answers]


def agreement(ours: Timing, theirs: Timing) -> str:
    return f"{np.sum(ours.result == theirs.result):,} of {ours.result.size:,} equal"


def cross_validation(work: str, X: Numbers, y: Labels) -> Row:
    search = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": KS}, cv=KFold(5), refit=False)

    def peer() -> Numbers:
        results = search.fit(X, y).cv_results_
        return np.column_stack([results[f"split{fold}_test_score"] for fold in range(5)])

    ours, theirs = timed(lambda: knn.cross_validate(X, y, KS), 3), timed(peer)
    return row(work, ours, "GridSearchCV", theirs, "40x", agreement(ours, theirs))


def prediction(work: str, X: Numbers, y: Labels, queries: Numbers, k: int = 5, p: int = 2, target: str = "") -> Row:
    ours, theirs = race(
        [
            lambda: knn.predict(X, y, queries, k, f"l{p}"),
            lambda: KNeighborsClassifier(k, p=p).fit(X, y).predict(queries),
        ]
    )
    return row(work, ours, "scikit-learn", theirs, target, agreement(ours, theirs))


def flat_index(work: str, X: Numbers, queries: Numbers) -> Row:
    X32, queries32 = X.astype(np.float32), queries.astype(np.float32)

    def peer() -> Numbers:
        index = faiss.IndexFlatL2(X.shape[1])
        index.add(X32)
        return index.search(queries32, 5)[1]

    ours, theirs = race([lambda: knn.neighbours(X, queries, 5), peer])
    return row(work, ours, "faiss IndexFlatL2", theirs, "1x", agreement(ours, theirs))


def training(data: Dataset) -> Row:
    scaled = data.X_train.astype(np.float32) / 255
    mean = scaled.mean(axis=0)
    scaled -= mean
    ours = timed(lambda: linear.train(data.X_train, data.y_train), 3)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # it stops at its default of 100 iterations
        theirs = timed(lambda: LogisticRegression(C=0.01).fit(scaled, data.y_train))
    mine = knn.accuracy(ours.result.predict(data.X_test), data.y_test)
    other = theirs.result.score(data.X_test / 255 - mean, data.y_test)
    answers = f"test accuracy {mine:.2%} against {other:.2%}"
    return row("Softmax, 50,000 images", ours, "LogisticRegression(C=0.01)", theirs, "15x, within 0.5 points", answers)


def targets(data: Dataset) -> Iterator[Row]:
    X, y, queries = data.X_train[:10_000], data.y_train[:10_000], data.X_test[:2000]
    for dtype in ("uint8", "float32"):
        yield cross_validation(f"5 folds x 10 values of k, 5,000 images, {dtype}", X[:5000].astype(dtype), y[:5000])
        yield prediction(f"L2 kNN, 2,000 x 10,000, {dtype}", X.astype(dtype), y, queries.astype(dtype), target="3x")
    yield flat_index("L2 neighbours, 2,000 x 10,000", X, queries)
    yield prediction("L1 kNN, 200 x 5,000", X[:5000], y[:5000], queries[:200], p=1, target="4x")
    yield training(data)


def only_training(data: Dataset) -> Iterator[Row]:
    yield training(data)


def other_shapes(data: Dataset) -> Iterator[Row]:
    X, y, queries = data.X_train[:10_000], data.y_train[:10_000], data.X_test[:2000]
    plane = np.random.default_rng(0).normal(size=(128 * 128 + 300, 2))
    yield prediction("L2, 20 x 200", X[:200], y[:200], queries[:20])
    yield prediction("L2, 1 x 10,000", X, y, queries[:1])
    yield prediction("L2, 2,000 x 10,000, k = 500", X, y, queries, k=500)
    yield prediction("L2, 2,000 x 10,000, float64 from 0 to 1", X / 255, y, queries / 255)
    yield prediction("L1, 200 x 5,000, float64 from 0 to 1", X[:5000] / 255, y[:5000], queries[:200] / 255, p=1)
    yield prediction("L2, 16,384 x 300 points in the plane", plane[:300], y[:300], plane[300:])


def whole_set(data: Dataset) -> Iterator[Row]:
    for metric in ("l2", "l1"):
        tracemalloc.start()
        ours = timed(partial(knn.predict, data.X_train, data.y_train, data.X_test, 1, metric))
        peak = tracemalloc.get_traced_memory()[1] + data.X_train.nbytes + data.X_test.nbytes
        tracemalloc.stop()
        answers = f"{knn.accuracy(ours.result, data.y_test):.2%} right; arrays peak at {peak / 1e9:.2f} GB"
        yield [f"{metric.upper()} 1-NN, 10,000 x 50,000", duration(ours.seconds), "", "", "", "under 2 GB", answers]


def main(suite: Callable[[Dataset], Iterator[Row]] = targets) -> None:
    with redirect_stdout(sys.stderr):  # progress bars stay out of the table
        rows = list(suite(datasets.load("cifar10")))
    print(table(HEADER, rows))
    blas = [library for library in threadpool_info() if "architecture" in library]
    print("\nOpenBLAS kernels:", ", ".join(f"{library['architecture']} ({library['version']})" for library in blas))


if __name__ == "__main__":
    suites = {"--more": other_shapes, "--whole": whole_set, "--training": only_training}
    main(suites[sys.argv[1]] if sys.argv[1:] else targets)
