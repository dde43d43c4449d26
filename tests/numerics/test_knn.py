"""Speed never changes an answer: every route is compared with the plain algorithm in `knn.plain`."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.model_selection import KFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from threadpoolctl import threadpool_limits

from hingelab import knn
from hingelab.errors import UserError
from hingelab.knn import distance_methods, distances, plain, search, selection, shortlist

KINDS = {
    "pixels": lambda rng, shape: rng.integers(256, size=shape, dtype=np.uint8),
    "black and white": lambda rng, shape: np.uint8(255) * (rng.random(shape) < 0.5),
    "nearly black": lambda rng, shape: (rng.random(shape) < 0.02).astype(np.uint8),
    "whole floats": lambda rng, shape: rng.integers(3, size=shape).astype(np.float32),
    "scaled pixels": lambda rng, shape: rng.integers(3, size=shape) / 255,
    "signed integers": lambda rng, shape: rng.integers(-128, 128, size=shape, dtype=np.int8),
    "large integers": lambda rng, shape: rng.integers(3, size=shape) + 2**40,
    "booleans": lambda rng, shape: rng.random(shape) < 0.5,
    "float16": lambda rng, shape: (100 * rng.normal(size=shape)).astype(np.float16),
    "float32": lambda rng, shape: rng.normal(size=shape).astype(np.float32),
    "far away": lambda rng, shape: rng.normal(size=shape) + 1e9,
    "far away in float32": lambda rng, shape: (rng.normal(size=shape) + 1e6).astype(np.float32),
    "two far clusters": lambda rng, shape: rng.normal(size=shape) + rng.choice([-1e8, 1e8], (shape[0], 1)),
    "mixed scales": lambda rng, shape: rng.normal(size=shape) * 10.0 ** rng.integers(-6, 7, (shape[0], 1)),
    "tiny": lambda rng, shape: rng.normal(size=shape) * 1e-23,
    "huge": lambda rng, shape: rng.normal(size=shape) * 1e30,
    "all equal": lambda rng, shape: np.full(shape, 0.1),
}


def plain_distances(A, B, metric):
    return np.array([plain.distances(B, a, metric) for a in A])


def plain_neighbours(X, queries, metric):
    return np.array([plain.neighbours(X, query, len(X), metric) for query in queries])


def with_duplicates(kind, rows, features):
    rng = np.random.default_rng(features)
    X = KINDS[kind](rng, (rows, features))
    X[rng.integers(rows, size=rows // 4)] = X[rng.integers(rows, size=rows // 4)]
    return X


@pytest.fixture
def many_blocks(monkeypatch):
    """Cut small jobs as large ones are cut, and share them between two threads."""
    for module in (distances, search):
        monkeypatch.setattr(module, "row_blocks", lambda method: distances.slices(len(method.A), 11))
    with threadpool_limits(2):
        yield


@pytest.mark.parametrize("metric", ["l1", "l2"])
@pytest.mark.parametrize("features", [2, 9, 300])
@pytest.mark.parametrize("kind", KINDS)
def test_neighbours_and_distances_equal_the_definition(kind, features, metric, many_blocks):
    both = with_duplicates(kind, 430, features)
    X, queries, before = both[:400], both[400:], both.copy()
    order = plain_neighbours(X, queries, metric)
    for k in (1, 3, 40, 400):
        assert_array_equal(knn.neighbours(X, queries, k, metric), order[:, :k])
    measure, name = (knn.l1_distances, "cityblock") if metric == "l1" else (knn.l2_distances, "euclidean")
    assert_allclose(measure(queries, X), cdist(queries.astype(float), X.astype(float), name), rtol=1e-7)
    assert_array_equal(both, before)


@pytest.mark.parametrize("features", [1024, 1025, 3072, 40_000])
def test_extreme_pixels_are_exact_however_long_the_rows(features):
    X = np.repeat(np.uint8([[0], [0], [255], [255], [1]] * 4), features, axis=1)
    X[1::2, -1] ^= 1
    assert_array_equal(knn.l2_distances(X, X), np.sqrt(plain_distances(X, X, "l2")))
    assert_array_equal(knn.l1_distances(X, X), plain_distances(X, X, "l1"))


def test_pixels_can_be_searched_with_float_queries_in_any_layout():
    X = np.asfortranarray(with_duplicates("pixels", 600, 64))[::2]
    queries = X[:20] * 0.7 - 3
    assert_array_equal(knn.neighbours(X, queries, 2), plain_neighbours(X, queries, "l2")[:, :2])


SMOOTH = {
    "pixels": lambda X: np.clip(128 + 8 * X, 0, 255).astype(np.uint8),
    "floats with no remainder": lambda X: X,
    "far away": lambda X: X + 1e9,
    "two far clusters": lambda X: X + 1e5 * (np.arange(len(X)) % 2)[:, None],
}


@pytest.mark.parametrize("kind", SMOOTH)
def test_the_shortlist_changes_no_answer(kind):
    rng = np.random.default_rng(0)
    hidden = rng.integers(-2, 3, size=(5000, 6))  # a grid, and so full of ties and duplicates
    both = SMOOTH[kind](hidden @ rng.normal(size=(6, 1500)))
    X, queries = both[:4000], both[4000:]
    method = shortlist.if_worthwhile(distance_methods.choose(queries, X, "l2", 5), 5)
    assert np.isinf(method.sort_keys(slice(0, 50))).any() == (kind != "two far clusters")
    found = selection.smallest(method.sort_keys(slice(20, 60)), 5, method, first_row=20)
    assert_array_equal(found, plain_neighbours(X, queries[20:60], "l2")[:, :5])


@pytest.mark.parametrize("levels", [256, 1])
def test_the_shortlist_is_not_tried_on_noise_or_on_constant_rows(levels):
    X = np.random.default_rng(0).integers(levels, size=(4000, 1500), dtype=np.uint8)
    assert shortlist.if_worthwhile(distance_methods.choose(X, X, "l2", 1), 1) is None


@pytest.mark.parametrize("metric", ["l1", "l2"])
@pytest.mark.parametrize("k", [1, 2, 4, 15])
def test_predictions_match_scikit_learn(k, metric):
    rng = np.random.default_rng(k)
    X, y, queries = rng.normal(size=(300, 20)), rng.choice(["frog", "cat", "é"], 300), rng.normal(size=(80, 20))
    expected = KNeighborsClassifier(k, metric=metric).fit(X, y).predict(queries)
    assert_array_equal(knn.predict(X, y, queries, k, metric), expected)
    assert_array_equal(plain.predict(X, y, queries, k, metric), expected)
    assert_array_equal(knn.vote(cdist(queries, X, "minkowski", p=int(metric[1])), y, k), expected)


def test_ties_go_to_the_lower_index_and_then_the_smaller_label():
    assert knn.vote([[1, 1, 1]], [9, -4, -4], 1).tolist() == [9]
    assert knn.vote([[1, 2, 3]], [9, -4, 9], 2).tolist() == [-4]
    assert knn.vote([[np.inf, np.inf, 0], [np.inf] * 3], [7, 1, 8], 2).tolist() == [7, 1]


def test_no_queries_give_no_labels():
    assert knn.predict(np.ones((9, 20)), np.arange(9), np.empty((0, 20))).shape == (0,)
    assert knn.l2_distances(np.ones((3, 20)), np.empty((0, 20))).shape == (3, 0)


@pytest.mark.parametrize("n, folds", [(10, 5), (11, 3), (7, 7), (103, 10)])
def test_folds_match_scikit_learn(n, folds):
    expected = [held_out.tolist() for _, held_out in KFold(folds).split(range(n))]
    assert [fold.tolist() for fold in knn.make_folds(n, folds)] == expected


@pytest.mark.parametrize("whole_table", [0, 10_000])
@pytest.mark.parametrize("n, folds, metric", [(103, 5, "l2"), (103, 3, "l1"), (60, 60, "l2"), (521, 2, "l2")])
@pytest.mark.parametrize("kind", ["nearly black", "scaled pixels", "two far clusters"])
def test_cross_validation_equals_the_definition(kind, n, folds, metric, whole_table, many_blocks, monkeypatch):
    monkeypatch.setattr(search, "MAX_ROWS_FOR_WHOLE_TABLE", whole_table)
    X, y, ks = with_duplicates(kind, n, 30), np.random.default_rng(0).integers(3, size=n), [4, 1, 20, 4]
    expected = []
    for train, held_out in KFold(folds).split(X):
        expected.append([np.mean(plain.predict(X[train], y[train], X[held_out], k, metric) == y[held_out]) for k in ks])
    assert_array_equal(knn.cross_validate(X, y, ks, folds, metric).T, expected)
    assert_array_equal(knn.cross_validate_distances(plain_distances(X, X, metric), y, ks, folds).T, expected)


def test_cross_validation_matches_scikit_learn():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(152, 10)), rng.choice(["a", "b", "c"], 152)
    expected = [cross_val_score(KNeighborsClassifier(k), X, y, cv=KFold(5)) for k in (1, 2, 9)]
    assert_allclose(knn.cross_validate(X, y, [1, 2, 9]), expected)


X, Y = np.arange(12.0).reshape(6, 2), [0, 1, 0, 1, 0, 1]


@pytest.mark.parametrize(
    "call, cause",
    [
        (lambda: knn.predict(X, Y, X, k=7), "k = 7 is more than the 6 training"),
        (lambda: knn.predict(X, Y, X, k=0), "at least 1"),
        (lambda: knn.predict(X, Y, X, k=2.5), "whole number"),
        (lambda: knn.predict(X, Y, X, metric="cosine"), '"l1" or "l2"'),
        (lambda: knn.predict(X, Y[:5], X), "one label for each"),
        (lambda: knn.predict(X, Y, X[0]), "single row"),
        (lambda: knn.predict(X.reshape(6, 1, 2), Y, X), "flatten each image"),
        (lambda: knn.predict(X, Y, X.T), "needs 2 columns"),
        (lambda: knn.predict(X, Y, [[0, np.nan]]), "X_query holds NaN"),
        (lambda: knn.predict(X, Y, [[0, np.inf]]), "X_query holds infinity"),
        (lambda: knn.predict(X, Y, [[0, 1e200]]), "overflows"),
        (lambda: knn.predict(X, Y, [["a", "b"]]), "only numbers"),
        (lambda: knn.predict(X, [np.nan] * 6, X), "missing label"),
        (lambda: knn.predict(X, np.array([1, "a"] * 3, object), X), "mix numbers and strings"),
        (lambda: knn.predict(X[:0], [], X), "empty"),
        (lambda: knn.vote([[np.nan, 1]], [0, 1], 1), "NaN"),
        (lambda: knn.cross_validate(X, list("aabbcc"), [1], 3), "Fold 1 holds every example of class 'a'.*shuffle"),
        (lambda: knn.cross_validate(X, list("ababac"), [1], 3), "'c' has only one example"),
        (lambda: knn.cross_validate(X, Y, [5], 3), "more than the 4 training"),
        (lambda: knn.cross_validate(X, Y, [1], 7), "cannot fill 7 folds"),
        (lambda: knn.cross_validate(X, Y, [1], 1), "at least 2"),
        (lambda: knn.cross_validate(X, Y, 3), "must list"),
        (lambda: knn.cross_validate_distances(X, Y, [1]), "must be square"),
        (lambda: knn.accuracy([[0], [1]], [0, 1]), "one label for each"),
        (lambda: knn.accuracy(["0", "1"], [0, 1]), "strings and the other numbers"),
    ],
)
def test_bad_input_gets_one_sentence(call, cause):
    with pytest.raises(UserError, match=cause) as error:
        call()
    assert ". " not in str(error.value)
