"""What every widget gets from the kit, tried on WeightExplorer."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser
IMPORT = "import gc, numpy as np\nfrom hingelab import losses\nfrom hingelab.widgets import WeightExplorer"
ALIVE = "(gc.collect(), sum(isinstance(each, WeightExplorer) for each in gc.get_objects()))[1]"
# Holds each outgoing message until `release()`, or for `delay` ms once that is set.
SLOW_NETWORK = """() => {
    const send = WebSocket.prototype.send;
    Object.assign(window, { held: [], sent: 0, release: () => held.splice(0).forEach((go) => go()) });
    WebSocket.prototype.send = function (data) {
        sent++;
        const go = () => send.call(this, data);
        window.delay ? setTimeout(go, delay) : held.push(go);
    };
}"""

# Freezes the page past anywidget's time limit while the next widget loads.
STALL_ONCE = """() => {
    const create = URL.createObjectURL;
    URL.createObjectURL = (blob) => {
        for (const end = performance.now() + 2300; performance.now() < end; );
        return (URL.createObjectURL = create)(blob);
    };
}"""


def test_on_a_slow_network_the_handle_tracks_the_pointer_and_no_backlog_builds(notebook):
    nb = notebook(IMPORT, "w = WeightExplorer()\nw")
    widget, mouse = nb.widget(), nb.page.mouse
    x, y = widget.centre("Arrow 0")
    nb.page.evaluate(SLOW_NETWORK)
    mouse.move(x, y)
    mouse.down()
    mouse.move(x + 48, y + 24, steps=30)
    assert widget.centre("Arrow 0") == pytest.approx((x + 48, y + 24), abs=1)
    assert (nb.page.evaluate("sent"), widget.number("W[0,0]")) == (1, -0.2)

    nb.page.evaluate("window.delay = 100; release()")
    expect(widget["W[0,0]"]).to_have_value("0.80")
    assert nb.page.evaluate("sent") == 2
    for step in range(1, 13):  # answers to older positions must not pull it back
        mouse.move(x + 48 - 8 * step, y + 24)
        assert widget.centre("Arrow 0") == pytest.approx((x + 48 - 8 * step, y + 24), abs=1)
    mouse.up()
    widget.settle()
    assert nb.python("w.W[0]") == [-1.2, 0.8]


def test_copies_are_independent_under_touch_in_the_dark_at_high_dpi(notebook):
    cells = IMPORT, "a = WeightExplorer(face='svm')\na", "b = WeightExplorer()\nb"
    nb = notebook(*cells, dark=True, has_touch=True, device_scale_factor=2)
    second, first = nb.widget(1), nb.widget(0)
    x, y = first.centre("Arrow 0")
    screen = nb.page.context.new_cdp_session(nb.page)
    for kind, points in [("Start", [0]), ("Move", [24]), ("Move", [48]), ("End", [])]:
        touches = [{"x": x, "y": y + dy} for dy in points]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})
    expect(first["W[0,1]"]).to_have_value("0.30")
    assert (second.number("W[0,1]"), nb.python("b.W[0, 1]")) == (1.3, 1.3)
    assert first["SVM loss"].evaluate("node => getComputedStyle(node).color") == "rgb(255, 255, 255)"
    assert second.root.evaluate("node => node.scrollWidth <= node.clientWidth")
    assert second["Weights"].bounding_box()["x"] > second["Plane"].bounding_box()["x"] + 300, "side by side at 900 px"


def test_controls_stay_in_place_as_the_numbers_beside_them_grow(notebook):
    nb = notebook("from hingelab import widgets\nwidgets.ScoreExplorer('softmax')", "widgets.TrainingExplorer()")
    places = "root => [...root.querySelectorAll('input')].map(node => node.getBoundingClientRect().x)"
    for index, name, keys in [(0, "cat bar of cat photo", ["Shift+ArrowUp"] * 3), (1, "Learning rate", ["Home"])]:
        widget = nb.widget(index)
        before = widget.root.evaluate(places)
        widget.press(name, *keys)
        assert widget.root.evaluate(places) == before


def test_a_huge_loss_does_not_push_the_matrix_down(notebook):
    widget = notebook(IMPORT, "WeightExplorer(lam=0.1)").widget()
    height = widget["Weights"].bounding_box()["y"] - widget["Plane"].bounding_box()["y"]
    for value in (30, 300, 3000):
        widget.fill("W[0,0]", value)
        assert widget["Weights"].bounding_box()["y"] - widget["Plane"].bounding_box()["y"] == height


def test_a_faulty_function_is_shown_in_place_and_the_widget_lives(notebook):
    faulty = """def svm_loss(scores, y):
    if scores.max() > 30:
        while True: pass
    if scores.max() > 10:
        raise ValueError("<b>too big</b>")
    return 2 * losses.svm_loss(scores, y)"""
    nb = notebook(IMPORT, faulty, "w = WeightExplorer(svm_loss=svm_loss)\nw")
    widget = nb.widget()
    doubled = pytest.approx(2 * nb.python("losses.svm_loss(w.X @ w.W.T, w.y)"), abs=6e-4)
    assert widget.number("SVM loss") == doubled
    widget.fill("b[0]", 20)
    expect(widget.root.get_by_role("alert")).to_contain_text("Your svm_loss raised ValueError: <b>too big</b>")
    widget.fill("b[0]", 0)
    assert widget.number("SVM loss") == doubled
    widget.fill("b[0]", 50)
    expect(widget.root.get_by_role("alert")).to_contain_text("was stopped")
    widget.click("Halve W and b")
    assert widget.number("b[0]") == 25


def test_rerun_reload_save_and_restart(notebook):
    nb = notebook(IMPORT, "w = WeightExplorer()\ndisplay(w)")
    picture = nb.page.locator(".hl-picture")
    nb.widget()
    nb.page.evaluate(STALL_ONCE)
    nb.run_cell(1)
    nb.widget().press("W[0,1]", "ArrowUp")
    assert (nb.page.locator(".hl").count(), nb.python(ALIVE)) == (1, 1)
    expect(picture).to_be_hidden()
    assert nb.save().stat().st_size < 40_000

    nb.load()
    widget = nb.widget()
    widget.press("W[0,1]", "ArrowUp")
    assert widget.number("W[0,1]") == 1.5

    nb.run_cell(1)
    assert nb.widget().number("W[0,1]") == 1.5

    nb.restart()
    expect(widget.root).to_contain_text("no live kernel")
    nb.save()
    assert nb.errors == []

    nb.load()
    expect(nb.page.get_by_text("model not found")).to_be_attached()
    expect(nb.page.get_by_text("model not found")).to_be_hidden()
    expect(picture).to_be_visible()
    expect(picture).to_contain_text("no kernel")
    assert picture.locator("img").evaluate("image => image.naturalWidth") > 600
    # ipywidgets itself logs this for any saved widget whose kernel has gone.
    nb.errors[:] = [error for error in nb.errors if "widget model not found" not in error]
    nb.run_all()
    assert nb.widget().number("W[0,1]") == 1.3
