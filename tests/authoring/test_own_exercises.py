"""An author's exercises, which have no `library`: they are independent, and may take and return dicts."""

import os
import shutil

import msgspec
import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

from hingelab import content
from hingelab.authoring import checkdata, course, source, study
from hingelab.checks import judge, records, render, runner
from hingelab.course.opening import open_course
from tests.authoring.example import NET
from tests.commands import edit, hingelab

pytestmark = pytest.mark.slow

SECRET = "np.greater"
WRONG = "def relu(z, floor=0.0):\n    return z"
RIGHT = "def relu(z, floor=0.0):\n    return np.maximum(z, floor)"
EARLIER = [WRONG, "def relu(z):\n    raise NotImplementedError()", "", RIGHT]
LAYERS = {
    "as the solution": "relu(X @ W.T)",
    "by keyword": "relu(floor=0, z=np.einsum('nd,cd->nc', X, W))",
    "transposed": "relu(W @ X.T).T",
    "row by row": "np.array([relu(W @ x) for x in X])",
    "column by column": "np.array([relu(X @ w) for w in W]).T",
    "on scalars": "np.array([[relu(float(w @ x)) for w in W] for x in X])",
}
UNFORESEEN = "relu(3 * X @ W.T) / 3"


def forward(layer):
    return f"def forward(X, params):\n    for W in params['W1'], params['W2']:\n        X = {layer}\n    return X"


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    course.create(root, ["04"], seed=3)
    (root / "lessons" / "net.py").write_text(NET, "utf-8")
    hingelab("build", "net", cwd=root)
    return root


@pytest.fixture(scope="module")
def editions(root):
    return {
        "study": checkdata.derive(source.read(root / "lessons" / "net.py")),
        "course": records.load(content.checks_file(root / "release" / "net", "net")),
        "key": records.load(content.key_file(root, "net")),
    }


def verdicts(data, name, code, parts=("all",)):
    namespace, item = {"np": np}, next(item for item in data.items if item.name == name)
    exec(code, namespace)
    seen, *more = (runner.observe(runner.task_for(data, item, part), namespace) for part in parts)
    seen.outcomes += [outcome for other in more for outcome in other.outcomes]
    return judge.verdicts(item, seen)


@pytest.mark.parametrize("layer", LAYERS.values(), ids=LAYERS)
@pytest.mark.parametrize("edition", ["study", "course", "key"])
def test_an_earlier_answer_changes_no_verdict(editions, edition, layer):
    for earlier in EARLIER:
        assert verdicts(editions[edition], "forward", f"{earlier}\n{forward(layer)}")[0].state == "right"
        assert verdicts(editions[edition], "forward", f"{earlier}\n{forward(layer + ' * 2')}")[0].state == "wrong"
        vectorised = verdicts(editions[edition], "forward", f"{earlier}\n{forward(LAYERS['as the solution'])}")[1]
        assert vectorised.state == "right"


@pytest.mark.parametrize("earlier", EARLIER[:3])
def test_on_an_unforeseen_call_the_notebook_says_what_it_ran_and_the_grade_is_right(editions, earlier):
    code = f"{earlier}\n{forward(UNFORESEEN)}"
    assert "your own `relu`" in verdicts(editions["course"], "forward", code)[0].advice
    assert verdicts(editions["course"], "forward", f"{RIGHT}\n{forward(UNFORESEEN)}")[0].state == "right"
    for parts in (["all"], ["visible", "hidden"]):
        assert verdicts(editions["key"], "forward", code, parts)[0].state == "right"


def test_no_solution_reaches_a_release_or_a_task_whose_texts_are_shown(root, editions):
    assert not any(SECRET in path.read_text("utf-8") for path in (root / "release" / "net").rglob("*.*"))
    for public, private in zip(editions["course"].automatic, editions["key"].automatic, strict=True):
        task = runner.task_for(editions["key"], private, "visible")
        assert task == runner.task_for(editions["course"], public, "visible")
        assert SECRET.encode() not in msgspec.json.encode(task)


def test_grade_gives_a_right_answer_its_points_whatever_the_earlier_one(root, tmp_path):
    root = shutil.copytree(root, tmp_path / "course")
    work = {
        "wrong": {"relu": WRONG, "forward": forward(LAYERS["as the solution"])},
        "unwritten": {"forward": forward(LAYERS["as the solution"])},
        "rows": {"relu": WRONG, "forward": forward(LAYERS["row by row"])},
        "unforeseen": {"relu": WRONG, "forward": forward(UNFORESEEN)},
        "unforeseen_unwritten": {"forward": forward(UNFORESEEN)},
        "blank": {},
    }
    for student, cells in work.items():
        edit(shutil.copytree(root / "release" / "net", root / "submitted" / student / "net") / "net.ipynb", **cells)
    for _ in range(2):
        hingelab("grade", "net", *["--no-sandbox"] * (os.name == "nt"), cwd=root)
        with open_course(root) as opened:
            scores = {one.student.id: one.score for one in opened.gradebook.assignment_submissions("net")}
        assert scores == dict.fromkeys(work, 6) | {"rows": 2, "blank": 0}


def run_all(folder, **cells):
    """All that the notebook shows in a real kernel, which raises if Run All stops."""
    edit(folder / "net.ipynb", **cells)
    notebook = nbformat.read(folder / "net.ipynb", 4)
    NotebookClient(notebook, timeout=60, resources={"metadata": {"path": str(folder)}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not [output for output in outputs if output.output_type == "error"]
    return "\n".join(output.get("text") or output.data["text/plain"] for output in outputs)


def test_in_a_course_a_demonstration_waits_for_its_exercises(root, tmp_path):
    folder = shutil.copytree(root / "release" / "net", tmp_path / "net")
    shown = run_all(folder, forward=forward(LAYERS["as the solution"]))
    assert shown.count("This cell needs your `relu`") == 4 and "Points: 6 of" in shown
    shown = run_all(folder, relu=RIGHT)
    assert "total 0.5" in shown and "scores [[1.5]]" in shown and "needs your" not in shown
    with pytest.raises(Exception, match="misspelt"):
        run_all(folder, relu=WRONG, layers="misspelt")


def test_in_self_study_the_solution_stands_in_but_earns_nothing(tmp_path):
    (tmp_path / "source").mkdir()
    (tmp_path / "source" / "net.py").write_text(NET, "utf-8")
    list(study.build(tmp_path))
    shown = run_all(tmp_path, forward=forward("bend(X @ W.T)"), layers='relu = lesson.yours("relu")')
    assert "total 0.5" in shown and "scores [[1.5]]" in shown and "Points: 6 of" in shown


@pytest.mark.parametrize(
    ("result", "said"),
    [
        ("loss, {'d': {'W2': (2 * W2).tolist(), 'W1': 2 * W1}}", "penalty: right"),
        ("loss, {'d': {'W2': W2, 'W1': W1}}", "slope of a square"),
        ("loss, {'d': {'W1': 2 * W1, 'W2': -2 * W2}}", "Your `grads['d']['W2']` has the right size but the wrong sign"),
        ("loss, {'d': {'W1': 2 * W1}}", "Your `grads['d']` lacks the key `'W2'`"),
        ("loss, {'d': {'W1': 2 * W1, 'W2': 2 * W2}, 'b': 0}", "Your `grads` should not have the key `'b'`"),
        ("loss, [2 * W1, 2 * W2]", "Your `grads` should be a dict"),
        ("{'loss': loss}, {}", "Your `loss` should consist of numbers"),
        ("params.clear() or loss, {'d': {'W1': 2 * W1, 'W2': 2 * W2}}", "changed its argument `params`"),
    ],
)
def test_dicts_of_arrays_are_compared_and_explained(editions, result, said):
    head = "def penalty(X, params):\n    W1, W2 = params.values()\n    loss = (W1**2).sum() + (W2**2).sum()"
    assert said in render.text(verdicts(editions["course"], "penalty", f"{head}\n    return {result}")[0])


def test_a_goal_may_judge_a_dict(tmp_path):
    goal = '@ex.goal\ndef _(result, X, params):\n    return "Too small." * bool(result[1]["d"]["W1"].std() == 0)\n\n'
    text = NET[: NET.index('@ex.mistake("no 2"')] + goal
    (tmp_path / "net.py").write_text(text, "utf-8")
    data = checkdata.derive(source.read(tmp_path / "net.py"))
    for grads, said in [("{'W1': [1, 2]}", "meets the goal"), ("{'W1': [1, 1]}", "Too small"), ("{}", "the form")]:
        assert said in verdicts(data, "penalty", f"def penalty(X, params):\n    return 0, {{'d': {grads}}}")[0].seen
