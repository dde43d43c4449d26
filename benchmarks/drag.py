"""From a mouse movement to the new loss on the page: WeightExplorer against `interact` with matplotlib.

Both run in the same JupyterLab and browser. The clock starts at the browser's time stamp for the movement, and stops
when the page holds a picture and a loss that reflect it. In a paced drag each movement follows the last answer, which
spares `interact` its backlog. In a free drag the mouse moves 60 times a second whether or not answers have come.
"""

import time

import numpy as np

from benchmarks.timing import table
from tests.browser.lab import Notebook, lab_and_browser

MOVES = 120
SLIP = 4  # pixels; a widget takes a shorter first movement of a point for a click
SETUP = """
import hingelab, ipywidgets, numpy as np, matplotlib.pyplot as plt
from hingelab import linear, losses, toy
from hingelab.widgets import KnnExplorer, ScoreExplorer, WeightExplorer
def svm_loss(scores, y):
    return (np.maximum(0, scores - scores[np.arange(len(y)), y, None] + 1).sum(axis=1) - 1).mean()
"""
PEER = """
X, y = toy.load("overlapping", 300)
grid = np.stack(np.meshgrid(*[np.linspace(-3.5, 3.5, 128)] * 2), axis=-1).reshape(-1, 2)
@ipywidgets.interact(w=(-3, 3, 0.01))
def show(w=0):
    W, b = np.array([[w, 1.3], [1.2, -0.4], [-1.0, -0.8]]), np.zeros(3)
    plt.figure(figsize=(4, 4))
    plt.imshow(linear.classify(grid, W, b).reshape(128, 128), extent=(-3.5, 3.5) * 2, origin="lower", alpha=0.3)
    plt.scatter(*X.T, c=y, s=12)
    plt.title(f"w = {w:.2f}, SVM loss {losses.svm_loss(linear.scores(X, W, b), y):.3f}")
    plt.show()
"""
MANY = 'toy.load("overlapping", 300)'
# title: (cell, the handle to drag, the number that Python redraws along with the loss)
OURS = {
    "WeightExplorer": ("WeightExplorer()", "Arrow 0", "W[0,1]"),
    "WeightExplorer, 300 points": (f"WeightExplorer({MANY})", "Arrow 0", "W[0,1]"),
    "The same, learner's loss": (f"WeightExplorer({MANY}, svm_loss=svm_loss)", "Arrow 0", "W[0,1]"),
    "ScoreExplorer": ("ScoreExplorer()", "car bar of cat photo", "scores[0,1]"),
    "KnnExplorer, 300 points": ("KnnExplorer(5, points=300)", "Point 299", "Point 299"),
}

# Notes when each movement happened, and when `attribute` changed or an image arrived under `node`.
RECORD = """(node, attribute) => {
    window.recording?.abort();
    const { signal } = (window.recording = new AbortController());
    Object.assign(window, { moves: [], answers: [] });
    const moved = (event) => event.buttons && moves.push(event.timeStamp);
    addEventListener("pointerrawupdate", moved, { capture: true, signal });
    const read = () => (attribute ? node.getAttribute(attribute) : node.querySelector("img")?.src);
    let last = read();
    const observer = new MutationObserver(() => {
        if (!read() || read() === last) return;
        answers.push([performance.now(), Number((last = read()))]);
        window.answered?.();
    });
    observer.observe(node, { attributes: true, childList: true, subtree: true });
    signal.onabort = () => observer.disconnect();
}"""
AWAIT = "n => new Promise(done => (window.answered = () => answers.length >= n && done())())"


def paced(nb: Notebook, points: list[tuple[float, float]]) -> np.ndarray:
    """Milliseconds for each movement, each made once the one before has been answered."""
    for count, point in enumerate(points, 1):
        nb.page.mouse.move(*point)
        nb.page.evaluate(AWAIT, count)
    moves, answers = nb.page.evaluate("[moves, answers.map(([time]) => time)]")
    return np.array(answers[: len(moves)]) - moves


def free(nb: Notebook, points: list[tuple[float, float]], units: np.ndarray) -> np.ndarray:
    """Milliseconds until the page shows each movement or a later one. `units` is the falling value that each gives."""
    start = time.perf_counter()
    for count, point in enumerate(points):
        time.sleep(max(0, start + count / 60 - time.perf_counter()))
        nb.page.mouse.move(*point)
    nb.page.wait_for_function("last => answers.at(-1)?.[1] === last", arg=float(units[-1]))
    moves, answers = nb.page.evaluate("[moves, answers]")
    return np.array([next(at for at, shown in answers if shown <= unit) for unit in units]) - moves


def time_ours(nb: Notebook, handle: str, number: str) -> tuple[np.ndarray, np.ndarray]:
    widget = nb.widget()
    x, y = widget.centre(handle)
    # A handle's own number is its x. Either way the number falls as the drag goes on.
    points = [(x - pixel, y) if handle == number else (x, y + pixel) for pixel in range(SLIP, SLIP + MOVES)]

    def grab() -> None:
        nb.page.mouse.move(x, y)
        nb.page.mouse.down()
        widget.settle()
        widget[number].evaluate(RECORD, "aria-valuenow")

    grab()
    one_by_one = paced(nb, points)
    units = np.array(nb.page.evaluate("answers.map(([, shown]) => shown)"))
    nb.page.mouse.move(x, y)
    nb.page.mouse.up()
    grab()
    freely = free(nb, points, units)
    nb.page.mouse.up()
    return one_by_one, freely


def time_peer(nb: Notebook) -> np.ndarray:
    nb.page.locator(".widget-interact img").wait_for()
    handle = nb.page.locator(".widget-interact .noUi-handle")
    handle.hover()
    box = handle.bounding_box()
    nb.page.mouse.down()
    nb.page.locator(".widget-interact").evaluate(RECORD)
    times = paced(nb, [(box["x"] + box["width"] / 2 + 2 * i, box["y"] + box["height"] / 2) for i in range(1, 31)])
    nb.page.mouse.up()
    return times


def main() -> None:
    with lab_and_browser() as (lab, browser):
        with lab.open(browser, lab.write(SETUP, PEER)) as nb:
            nb.run_all()
            peer = time_peer(nb)
        rows = [["`interact` + matplotlib, 300 points", _summary(peer), "1", ""]]
        for title, (cell, handle, number) in OURS.items():
            with lab.open(browser, lab.write(SETUP, cell)) as nb:
                nb.run_all()
                one_by_one, freely = time_ours(nb, handle, number)
            ratio = np.median(peer) / np.median(one_by_one)
            rows.append([title, _summary(one_by_one), f"{ratio:.1f}", _summary(freely)])
    print(table(["Drag", "Paced: median, p95 (ms)", "Times faster", "Free: median, p95 (ms)"], rows))


def _summary(times: np.ndarray) -> str:
    return f"{np.median(times):.1f}, {np.percentile(times, 95):.1f}"


if __name__ == "__main__":
    main()
