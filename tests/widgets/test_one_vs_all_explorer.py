import numpy as np
import pytest
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import recall_score
from sklearn.multiclass import OneVsRestClassifier

from hingelab.errors import UserError
from hingelab.widgets import OneVsAllExplorer
from hingelab.widgets.one_vs_all_explorer import three_classes


def shown(widget, name):
    return float(widget.find(name).text)


@pytest.mark.parametrize("spacing", [0.5, 1.3, 2.0, 4.0])
def test_both_fits_match_scikit_learn(spacing):
    x, y = three_classes.examples(spacing)
    widget, softmax = OneVsAllExplorer(spacing), LogisticRegression(C=1e12, tol=1e-10, max_iter=1000)
    for title, loss, model in [
        ("Softmax", "softmax", softmax),
        ("One-vs-all", "one_vs_all", OneVsRestClassifier(softmax)),
    ]:
        model.fit(x[:, None], y)
        assert three_classes.fit(spacing, loss).scores(x) == pytest.approx(
            model.decision_function(x[:, None]), abs=0.02
        )
        recall = recall_score(y, model.predict(x[:, None]), average=None)[1]
        assert shown(widget, f"{title} middle recall") == pytest.approx(recall, abs=0.0051)


def test_at_every_spacing_the_filled_area_is_the_recall():
    for spacing in np.arange(5, 41) / 10:
        for fit in (three_classes.fit(spacing, "softmax"), three_classes.fit(spacing, "one_vs_all")):
            assert 2 * norm.cdf(fit.boundary) - 1 == pytest.approx(fit.recalls[1], abs=0.005)


def test_the_peak_sets_the_spacing_within_its_range():
    widget = OneVsAllExplorer()
    for to, spacing in [(3.14, 3.1), (-2, 0.5), (6, 4)]:
        widget.act("Softmax class 2", to)
        assert widget.spacing == spacing


def test_only_softmax_adds_up_to_one_at_the_probe():
    widget = OneVsAllExplorer()
    assert shown(widget, "One-vs-all total") < 0.6
    widget.act("Softmax probe", 5.5)
    assert (shown(widget, "One-vs-all total"), shown(widget, "Softmax total")) == (1.33, 1)


def test_runs_the_learners_loss_and_outlives_its_failure():
    assert shown(OneVsAllExplorer(one_vs_all_loss=lambda scores, y: 7.0), "One-vs-all loss") == 7
    widget = OneVsAllExplorer(one_vs_all_loss=lambda scores, y: 1 / 0)
    widget.act("Spacing", 3.0)
    assert "ZeroDivisionError" in widget.find("OneVsAllExplorer").text
    assert shown(widget, "Softmax middle recall") == pytest.approx(2 * norm.cdf(1.5) - 1, abs=0.01)


@pytest.mark.parametrize("spacing", [0, 9, "wide", np.nan])
def test_a_bad_spacing_is_explained(spacing):
    with pytest.raises(UserError, match="spacing must be"):
        OneVsAllExplorer(spacing)
