"""`hingelab grade` against stock nbgrader on a real lesson. Both are timed as whole commands, from a cold start."""

import json
import os
import random
import re
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbclient
import nbformat
import psutil

from benchmarks.stock import make_stock
from benchmarks.timing import duration, ratio, table
from hingelab.authoring import course as authoring
from hingelab.course.assignment import Assignment
from hingelab.course.opening import open_course
from hingelab.package import sample

LESSON = "04_svm_loss"
CLASS, LARGE_CLASS, STOCK_SAMPLE = 250, 1000, 10


SCRATCH = [
    "A = np.arange({n}).reshape(1, -1)\nprint(A.shape, A.max(axis=1))",
    "scores = np.array([[3.2, 5.1, -1.7], [1.3, 4.9, {n}.0]])\ny = np.array([0, 1])\nmargins(scores, y)",
    "def helper(x):\n    return np.maximum(0, x + {n})\n\nhelper(np.linspace(-99, 99, 5))",
    "for i in range({n}):\n    print(i, np.random.rand())",
    "print(scores - {n})",
    "np.maximum?\n# try {n} next",
    "print(not_defined_yet, {n})",
    "import matplotlib.pyplot as plt\nplt.plot(np.maximum(0, 1 - np.arange(-{n}, 9)))\nplt.show()",
]


def make_messy(notebook: dict[str, Any], rng: random.Random) -> None:
    """Adds one to four scratch cells, changes a number in one or two demonstrations, and makes the predictions."""
    cells = notebook["cells"]
    unlabelled = [cell for cell in cells if cell["cell_type"] == "code" and "nbgrader" not in cell["metadata"]]
    for cell in unlabelled:
        cell["source"] = re.sub(r'^(\w+) = ""', r'\1 = "A"', "".join(cell["source"]))
    number = re.compile(r"(?<=[\[ (])\d+\.\d+|(?<=:)500|(?<=rng\()\d")
    for cell in rng.sample(
        [cell for cell in unlabelled[1:] if number.search(cell["source"]) and "None" not in cell["source"]],
        rng.randint(1, 2),
    ):
        cell["source"] = number.sub(
            lambda found: f"{found[0]}{rng.randrange(10)}" if found[0] != "500" else f"{rng.randrange(100, 900)}",
            cell["source"],
            count=1,
        )
    for index in range(rng.randint(1, 4)):
        source = rng.choice(SCRATCH).format(n=rng.randint(2, 40))
        scratch = {
            "cell_type": "code",
            "id": f"scratch-{index}",
            "metadata": {},
            "outputs": [],
            "execution_count": None,
        }
        cells.insert(rng.randrange(8, len(cells)), scratch | {"source": source})


def hand_in(root: Path, lesson: str, students: int, outputs: dict[str, Any] | None = None) -> None:
    """Different, messy notebooks, with known mistakes and some blanks. `outputs`, by cell id, are saved in each."""
    with open_course(root) as course:
        assignment = Assignment(course, lesson)
        for number, content in enumerate(sample.notebooks(assignment, students)):
            notebook = json.loads(content)
            for cell in notebook["cells"]:
                if outputs and cell["id"] in outputs:
                    cell["outputs"] = outputs[cell["id"]]
            make_messy(notebook, random.Random(number))
            folder = assignment.submitted(f"student{number:04}")
            folder.mkdir(parents=True)
            (folder / f"{lesson}.ipynb").write_text(json.dumps(notebook, indent=1), encoding="utf-8")
            (folder / "timestamp.txt").write_text("2026-03-02 09:00:00.000000 UTC", encoding="utf-8")


def outputs_of_a_run(root: Path) -> dict[str, Any]:
    """Students save their plots with their notebook, and a grader has to read past them."""
    folder = root / "source" / LESSON
    notebook = nbclient.execute(nbformat.read(folder / f"{LESSON}.ipynb", 4), cwd=str(folder))
    return {cell.id: cell.outputs for cell in notebook.cells if cell.cell_type == "code" and "_check" not in cell.id}


def run(root: Path, *arguments: str) -> tuple[float, float]:
    """The seconds that a command takes, and the most megabytes that its main process holds."""
    start, peak = time.perf_counter(), 0
    with psutil.Popen(
        [sys.executable, "-m", *arguments], cwd=root, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
    if process.returncode:
        raise RuntimeError(f"{' '.join(arguments)} failed")
    return time.perf_counter() - start, peak / 1e6


def scores(root: Path) -> dict[tuple[str, str], float | None]:
    with open_course(root) as course:
        notebooks = course.gradebook.notebook_submissions(LESSON, LESSON)
        return {(each.student.id, grade.name): grade.auto_score for each in notebooks for grade in each.grades}


def main() -> None:
    with TemporaryDirectory() as folder:
        empty = Path(folder, "empty")
        authoring.create(empty, [LESSON], seed=0)
        outputs = outputs_of_a_run(empty)
        roots = {size: Path(folder, str(size)) for size in (1, STOCK_SAMPLE, CLASS, LARGE_CLASS)}
        for size, root in roots.items():
            hand_in(shutil.copytree(empty, root), LESSON, size, outputs)

        # Stock's start-up is paid once, so it must not be multiplied with the sample.
        one, several = (run(make_stock(roots[size]), "nbgrader", "autograde", LESSON)[0] for size in (1, STOCK_SAMPLE))
        stock = one + (several - one) / (STOCK_SAMPLE - 1) * (CLASS - 1)
        first, second, large = (run(roots[size], "hingelab", "grade") for size in (CLASS, CLASS, LARGE_CLASS))
        theirs, ours = scores(roots[STOCK_SAMPLE]), scores(roots[CLASS])
        kilobytes = next(roots[1].glob("submitted/*/*/*.ipynb")).stat().st_size / 1000

    rows = [
        (
            f"`nbgrader autograde`, {CLASS} submissions (from 1 and {STOCK_SAMPLE}), no feedback",
            duration(stock),
            "",
            "",
        ),
        (f"`hingelab grade`, {CLASS} submissions", duration(first[0]), ratio(stock, first[0]), f"{first[1]:.0f} MB"),
        ("the same again, nothing changed", duration(second[0]), "", f"{second[1]:.0f} MB"),
        (f"`hingelab grade`, {LARGE_CLASS:,} submissions", duration(large[0]), "", f"{large[1]:.0f} MB"),
    ]
    print(table(["Command", "Time", "Against stock", "Grader's peak memory"], rows))
    equal = sum(ours[cell] == score for cell, score in theirs.items())
    print(f"\nLesson {LESSON}, {kilobytes:.0f} kB a notebook, {os.cpu_count()} cores, sandbox on.", end=" ")
    print(f"Scores equal stock's in {equal} of {len(theirs)} cells.")


if __name__ == "__main__":
    main()
