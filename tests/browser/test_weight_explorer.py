import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.special import logsumexp

pytestmark = pytest.mark.browser
IMPORT = "import numpy as np\nfrom hingelab.widgets import WeightExplorer"


def assert_losses_are_right(nb, widget, name="w"):
    X, y, W, b = map(np.array, nb.python(f"[{name}.X, {name}.y, {name}.W, {name}.b]"))
    scores = X @ W.T + b
    true = scores[np.arange(len(y)), y]
    hinge = np.maximum(0, scores - true[:, None] + 1).sum(axis=1) - 1
    assert widget.number("SVM loss") == pytest.approx(hinge.mean(), abs=6e-4)
    assert widget.number("Softmax loss") == pytest.approx((logsumexp(scores, axis=1) - true).mean(), abs=6e-4)


def test_a_drag_changes_both_losses_to_the_right_values(notebook):
    nb = notebook(IMPORT, "w = WeightExplorer()\nw")
    widget = nb.widget()
    before = widget.number("SVM loss"), widget.number("Softmax loss")
    widget.drag("Arrow 0", -48, 24)  # 48 pixels to the unit
    assert nb.python("w.W[0]") == [-1.2, 0.8]
    assert widget.number("W[0,0]") == -1.2
    assert widget.number("SVM loss") != before[0] and widget.number("Softmax loss") != before[1]
    assert_losses_are_right(nb, widget)

    widget.drag("W[0,1]", 30, 0)
    widget.press("W[0,1]", "ArrowUp", "ArrowRight", "ArrowRight", "ArrowDown", "Shift+ArrowLeft")
    widget.fill("b[2]", "-0,25")
    widget.fill("b[1]", "nonsense")
    assert nb.python("[w.W[0], w.b]") == [[-1.2, 0.3], [0, 0, -0.25]]
    assert widget.number("b[1]") == 0
    assert_losses_are_right(nb, widget)

    widget.drag("Line 1", -20, 0)
    assert nb.python("w.b[1]") == pytest.approx(1.2 * 20 / 48, abs=0.03)
    point = np.array(nb.python("w.X[7]"))
    widget.drag("Point 7", 24, 48)
    assert nb.python("w.X[7]") == pytest.approx(point + [0.5, -1])
    expect(widget["Example 7"]).to_have_attribute("aria-current", "true")
    assert_losses_are_right(nb, widget)

    widget["Example 8"].hover()
    expect(widget["Point 8"]).to_have_attribute("data-lit", "")
    widget.click("Undo")
    assert nb.python("w.X[7]") == point.tolist()
    widget.press("Point 0", "PageDown")
    expect(widget["Point 1"]).to_be_focused()
    nb.page.keyboard.type("dd")  # JupyterLab's command to delete the cell
    assert nb.page.locator(".jp-Cell").count() == 2


def test_a_run_reaches_the_goal_and_leaves_the_kernel_free(notebook):
    nb = notebook(IMPORT, "w = WeightExplorer(goal='zero_svm')\nw")
    widget = nb.widget()
    widget.fill("Step size", 6)
    widget.click("Run")
    expect(widget.root).to_contain_text("Reached")
    expect(widget["Run"]).to_be_visible()
    assert widget.number("SVM loss") == 0

    widget.choose("Minimise", "Softmax")
    widget["Run"].click()
    first = nb.python("w.W")
    expect(widget["Code to paste"]).not_to_contain_text(str(first))
    assert nb.python("w.running")
    widget.click("Stop")
    assert widget["Code to paste"].inner_text() == nb.python("w.code")
    assert_losses_are_right(nb, widget)


def test_typing_slips_and_large_numbers_in_a_narrow_pane(notebook):
    nb = notebook(IMPORT, "w = WeightExplorer(goal='lower_softmax')\nw")
    widget = nb.widget()
    widget.fill("b[0]", "1,000")
    widget["b[0]"].fill("7")
    widget.press("b[0]", "Escape", "Tab")
    assert widget.number("b[0]") == nb.python("w.b[0]") == 1000

    widget.click("Undo")
    points = nb.python("w.X")
    widget.drag("Point 7", 2, 1)
    assert nb.python("w.X") == points
    expect(widget["Example 7"]).to_have_attribute("aria-current", "true")

    overflowing = "nodes => nodes.filter(node => node.scrollWidth > node.clientWidth + 1).length"
    for _ in range(12):
        widget.click("Double W and b")
        assert widget["Examples"].locator("td").evaluate_all(overflowing) == 0
    nb.page.set_viewport_size({"width": 480, "height": 1100})
    menu, whole = widget["Goal"].bounding_box(), widget.root.bounding_box()
    assert menu["x"] + menu["width"] <= whole["x"] + whole["width"]
