import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier

from hingelab import knn
from hingelab.errors import UserError
from hingelab.widgets import KnnExplorer
from hingelab.widgets.kit.tree import markup
from hingelab.widgets.knn_explorer.grid_vote import GridVote, VoteRule, region_scores


def oracle(X, y, k, metric, weighted):
    return KNeighborsClassifier(k, metric=metric, weights="distance" if weighted else "uniform").fit(X, y)


@pytest.mark.parametrize("metric", ["l1", "l2"])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("k", [1, 4, 20])
def test_the_vote_on_the_grid_follows_a_moving_point(k, metric, weighted):
    rng = np.random.default_rng(k)
    grid, X, y = rng.normal(size=(100, 2)), rng.normal(size=(20, 2)), np.arange(20) % 4
    votes = GridVote(grid, X, y, 7, VoteRule(k, metric, weighted, 4))
    for X[7] in rng.normal(size=(3, 2)):
        totals = votes.totals(X[7])
        shares = totals / totals.sum(axis=1, keepdims=True)
        assert shares == pytest.approx(oracle(X, y, k, metric, weighted).predict_proba(grid))


@pytest.mark.parametrize("moving", [0, 1])
def test_at_equal_distance_the_lower_index_votes(moving):
    X = np.array([[1.0, 0.0], [-1.0, 0.0]])
    votes = GridVote(np.zeros((1, 2)), X, np.array([1, 0]), moving, VoteRule(1, "l2", False, 2))
    assert votes.totals(X[moving]).tolist() == [[0, 1]]


def test_a_tie_is_shaded_as_the_smaller_label_or_left_blank():
    totals = np.tile([0.0, 2.0, 2.0], (9, 1))
    assert region_scores(totals, blank_ties=False).tolist() == [[0, 1, 0, 0]] * 9
    assert region_scores(totals, blank_ties=True).tolist() == [[0, 0, 0, 1]] * 9


def test_every_control_reaches_the_prediction():
    widget, rng = KnnExplorer(), np.random.default_rng(0)
    for name, value in [("Points", 9), ("Classes", 5), ("k", 6), ("Metric", "L1"), ("Weights", "1 / distance")]:
        widget.act(name, value)
        widget.act("Point 3", rng.normal(size=2))
        widget.act("Query", rng.normal(size=2))
        model = oracle(widget.X, widget.y, widget.k, widget.metric, widget.weighted)
        assert widget.find("Prediction").text == f"class {model.predict([widget.query])[0]}"
        assert widget.find("Distance to neighbour k").text == f"{model.kneighbors([widget.query])[0].max():.2f}"
    assert (len(widget.X), len(set(widget.y)), widget.k, widget.metric, widget.weighted) == (300, 5, 6, "l1", True)


def test_kept_regions_are_those_of_a_fresh_widget():
    widget = KnnExplorer(k=4)
    for name, value in [("Point 5", [2, 2]), ("Point 9", [-1, 0]), ("Rotate 15°", None), ("Point 9", [0, -3])]:
        before = markup(widget.find("The plane").marks)
        widget.act(name, value)
        fresh = KnnExplorer(k=4)
        fresh.X, fresh.query = widget.X.copy(), widget.query
        assert before != markup(widget.find("The plane").marks) == markup(fresh.find("The plane").marks)


def test_rotation_keeps_l2_distances_and_changes_l1_neighbours():
    widget = KnnExplorer()
    before = widget.X.copy()
    widget.act("Rotate 15°")
    assert cdist(widget.X, widget.X) == pytest.approx(cdist(before, before))
    ranks = [cdist(X, X, "cityblock").argsort()[:, 1] for X in (before, widget.X)]
    assert (ranks[0] != ranks[1]).any()


def test_k_follows_the_number_of_points_down():
    widget = KnnExplorer(k=25)
    widget.act("Points", 0)
    assert (widget.k, widget.find("Prediction").text) == (10, "class 0")


def test_it_runs_the_learners_functions_and_outlives_them():
    widget = KnnExplorer(
        l1_distances=lambda A, B: 1 / 0,
        l2_distances=lambda A, B: 100 * knn.l2_distances(A, B),
        knn_predict=lambda distances, labels, k: [17],
    )
    assert widget.find("Prediction").text == "class 17"
    assert widget.find("Distance to neighbour k").text == f"{100 * cdist([widget.query], widget.X).min():.2f}"
    widget.act("Metric", "L1")
    assert "Your l1_distances raised ZeroDivisionError" in widget.find("KnnExplorer").text


@pytest.mark.parametrize("arguments", [{"k": 0}, {"k": 26}, {"points": 301}, {"classes": 6}, {"metric": "cosine"}])
def test_bad_arguments_are_explained(arguments):
    with pytest.raises(UserError):
        KnnExplorer(**arguments)


def test_a_point_under_the_query_has_infinite_weight():
    w = KnnExplorer(3, weighted=True, weighted_vote=lambda d, y, k: ((1 / d) @ np.eye(3)[y]).argmax(axis=1))
    w.act("Query", w.X[1])
    assert "class 1∞1.000" in w.find("Tally").text and w.find("Prediction").text == "class 1"
