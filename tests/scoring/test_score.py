"""Scoring one answer, `f`, against the plain meaning of a notebook: running its cells from the top."""

import contextlib
import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hingelab.checks.records import Case, Exercise, LessonData, Question
from hingelab.scoring.program import Program
from hingelab.scoring.sandbox.client import Sandbox
from hingelab.scoring.sandbox.settings import Kernel, Limits
from hingelab.scoring.saved import Cell
from hingelab.scoring.score import score
from hingelab.scoring.submissions import Release

CHECK = 'lesson.check("f")'
STUB = 'def f():\n    """Doc."""\n    # YOUR CODE HERE\n    raise NotImplementedError()'


def lesson_with(item):
    facts = {"title": "", "revision": "", "minutes": 1, "objectives": [], "needs": []}
    return LessonData(format=1, name="one", edition="key", items=[item], **facts)


def as_json(cell):
    if isinstance(cell, str):
        return {"cell_type": "code", "source": cell}
    outputs = [{"data": {"text/plain": cell.shown}}]
    labels = {"nbgrader": {"grade_id": cell.grade_id}}
    return {"cell_type": cell.kind, "source": cell.source, "metadata": labels, "outputs": outputs}


def cells(*sources):
    return [Cell(number, "code", source) for number, source in enumerate(sources, 1)]


@pytest.fixture(scope="module")
def scored():
    """`scored(cells, expected)` takes `f` for a function if a cell defines it as one, and otherwise for a number."""
    with Sandbox(Kernel(), Limits(seconds=1.5, total_seconds=6)) as sandbox, tempfile.TemporaryDirectory() as folder:

        def run(sources, expected=1, release=(), function=None):
            if function is None:
                function = "def f" in str(sources)
            item = Question("f", "number", 1, "", answer=str(expected), tolerance=1e-9)
            path = Path(folder, "one.ipynb")
            path.write_text(json.dumps({"cells": list(map(as_json, sources))}))
            key = lesson_with(Exercise("f", 1, [Case({}, expected)]) if function else item)
            return score(path, key, sandbox, Release([*cells(*release), Cell(0, "code", CHECK, "f_check")]))

        yield run


def top_to_bottom(sources):
    """What `f` gives at its check, and whether it is a function."""
    names = {"__name__": "__main__"}
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for source in sources[: sources.index(CHECK)]:
            exec(source, names)
    return float(names["f"]() if callable(names["f"]) else names["f"]), callable(names["f"])


AS_RUN = {
    "helper redefined above": ["def h(): return 1", "def f(): return h()", "def h(): return 2", CHECK],
    "helper's name reused below": ["def h(): return 1", "def f(): return h()", CHECK, "def h(): return 2"],
    "demo rebinds a constant": ["k = 1", "def f(): return k", CHECK, "for k in range(9): pass"],
    "demo borrows the function's name": ["def f(): return 1", CHECK, "f = f()"],
    "demo imports over it": ["def f(): return 1", CHECK, "from math import sqrt as f"],
    "demo loops over a question's name": ["f = 3", CHECK, "for f in range(9): pass"],
    "augmented": ["f = 1", "f += 2", CHECK],
    "built up": ["xs = []\nfor i in range(4):\n    xs.append(i)\nxs[0] = 7", "f = sum(xs)", CHECK],
    "changed by NumPy": ["import numpy as np", "m = np.ones((2, 2))\nnp.fill_diagonal(m, 0)", "f = m.sum()", CHECK],
    "changed through an alias": ["a = [[1], [2]]", "b = a\nc = b[0]", "c[0] = 7", "f = a[0][0]", CHECK],
    "changed through a view": [
        "import numpy as np",
        "m = np.ones((2, 2))",
        "v = m.ravel()\nv *= 3",
        "f = m.sum()",
        CHECK,
    ],
    "changed row by row": ["a = [[1], [2]]", "for row in a:\n    row[0] = 7", "f = a[1][0]", CHECK],
    "changed by a helper": ["def zero(a): a[0] = 0", "xs = [5, 6]\nzero(xs)", "f = xs[0]", CHECK],
    "global set by a helper": ["def setup():\n    global k\n    k = 4", "k = 1", "setup()", "f = k", CHECK],
    "own function, then its constant moves": ["k = 1", "def g(): return k", "f = g()", "k = 2", CHECK],
    "default argument": ["k = 1", "def f(k=k): return k", "k = 2", CHECK],
    "star import": ["from math import *", "def f(): return floor(pi)", CHECK],
    "star import over a constant": ["pi = 3", "from math import *", "f = pi", CHECK],
    "decorator": ["def twice(g): return lambda: 2 * g()", "@twice\ndef f(): return 3", CHECK],
    "wrapped afterwards": ["import functools", "def f(k): return k\nf = functools.partial(f, 5)", CHECK],
    "alias": [STUB, "def mine(): return 8\nf = mine", CHECK],
    "lambda": [STUB, "f = lambda: 8", CHECK],
    "class": ["k = 2", "class A:\n    n = k\n    def m(self): return self.n", "def f(): return A().m()", CHECK],
    "conditional": ["k = 1", "if k > 5:\n    k = 9", "f = k", CHECK],
    "try import": ["try:\n    import nothing_here as m\nexcept ImportError:\n    import math as m", "f = m.e", CHECK],
    "two submodules": ["import xml.dom", "import xml.sax", "f = len(xml.dom.__name__ + xml.sax.__name__)", CHECK],
    "comprehension": ["k = 2", "f = sum([k * i for i in range(3)])", "k = 5", CHECK],
    "semicolons and accents": ["é = 'é'; k = 2; f = len(é * k)", CHECK],
    "builtin's name as a constant": ["max = 10", "f = max - 1", CHECK],
    "builtin replaced on purpose": ["import math\nsum = math.prod", "def f(): return sum([2, 5])", CHECK],
    "recursion": ["def f(n=3): return n and n + f(n - 1)", CHECK],
    "main guard": ["if True:\n    def f(): return 4", CHECK],
    "scratch starts as None": ["best = None\nfor i in [1]:\n    if best is None: best = i", "f = best", CHECK],
    "fitted": [
        "class M:\n    w = 0\n    def fit(self, x): self.w = x",
        "m = M()",
        "m.fit(4)",
        "def f(): return m.w",
        CHECK,
    ],
    "changed two calls deep": [
        "def step(w): w[0] += 1",
        "def train(w): step(w=w)",
        "w = [0]",
        "train(w)",
        "f = w[0]",
        CHECK,
    ],
    "seeded": ["import numpy as np", "np.random.seed(1)", "np.random.rand()", "f = np.random.rand()", CHECK],
    "heap": ["import heapq", "s = [3, 1, 2]", "heapq.heapify(s)", "f = s[0]", CHECK],
    "positional out": ["import numpy as np", "t = np.array([-2.0, 1])", "np.maximum(t, 0, t)", "f = t.sum()", CHECK],
    "class variable": [
        "from dataclasses import dataclass\nfrom typing import ClassVar",
        "@dataclass\nclass A:\n    k: ClassVar[int] = 3\n    x: int",
        "def f(): return A(2).x * A.k",
        CHECK,
    ],
    "named in a string": ["k = 3", "globals()['k'] = 4", "f = eval('k')", CHECK],
    "defined in a string": ["exec('def f(): return 6')", CHECK],
    "experiment further down": ["def f(): return 1", CHECK, "def f(): return 2"],
    "in a new folder": [
        "import os\nos.makedirs('a/b')\nopen('a/b/k', 'w').write('7')",
        "f = int(open('a/b/k').read())",
        CHECK,
    ],
    "written to a file": ["open('k.txt', 'w').write('7')", "f = int(open('k.txt').read())", CHECK],
}


@pytest.mark.parametrize("sources", AS_RUN.values(), ids=AS_RUN)
@pytest.mark.parametrize("handed_out", [False, True])
def test_agrees_with_a_run_from_the_top(scored, sources, handed_out):
    """Also when all but the answer's own cell came with the lesson, and so might be skipped."""
    expected, function = top_to_bottom(sources)
    release = sources[: sources.index(CHECK) - 1] if handed_out else []
    result = scored(sources, expected, release, function)
    assert (result.points("f_check"), result.undecided) == (1, {}), result
    assert not [note for note in result.repairs if "Several cells" not in note and "labels" not in note]
    assert scored(sources, expected + 0.5, release, function).points("f_check") == 0


variables, lists = st.sampled_from("abc"), st.sampled_from(["xs", "ys", "zs"])
lines = st.one_of(
    st.builds("{} = {} + {}".format, variables, variables, st.integers(1, 9)),
    st.builds("{} = {}".format, variables, st.integers(1, 9)),
    st.builds("{} += {}".format, variables, variables),
    st.builds("def g(): return {} * 2 + h()".format, variables),
    st.builds("def h(k={}): return {} + k".format, variables, variables),
    st.builds("def h():\n    global {0}\n    {0} += 1\n    return 1".format, variables),
    st.builds("def h(): return {}.append(1) or 1".format, lists),
    st.builds("{} = {}()".format, variables, st.sampled_from("gh")),
    st.builds("{}()".format, st.sampled_from("gh")),
    st.builds("if {} % 2: {} = {}".format, variables, variables, variables),
    st.builds("for i in range(2): {} += i + {}".format, variables, variables),
    st.builds("{}.append({})".format, lists, variables),
    st.builds("{} = {}".format, lists, lists),
    st.builds("{} = [{}]".format, lists, variables),
    st.builds("{} = sum({})".format, variables, lists),
)
START = ["a = 1", "b = 2", "c = 3", "xs = []", "ys = []", "zs = []", "def h(): return a", "def g(): return b"]
ANSWERS = ["f = c", "f = sum(xs)", "f = g()", "def f(): return g() + c", "def f(): return sum(ys)"]


@settings(max_examples=1500, derandomize=True, deadline=None)
@given(st.lists(st.tuples(lines, st.booleans()), max_size=16), st.sampled_from(ANSWERS), st.data())
def test_skipping_handed_out_cells_changes_no_answer(body, definition, data):
    body.insert(data.draw(st.integers(0, len(body))), (definition, False))
    sources = [*START, *(line for line, _ in body), CHECK]
    program = Program(cells(*sources), cells(*START, *(line for line, given in body if given), CHECK))
    plan = program.plan([Question("f", "number", 1, "")])
    assert top_to_bottom([*(code.source for code in plan.code), CHECK]) == top_to_bottom(sources)


def test_only_unchanged_cells_that_nothing_needs_are_skipped():
    release = ["import math", "j = 1", "k = 2\nhingelab.plots.show(k)", "slow(j)", "k = 3", CHECK]
    notebook = cells(*release[:3], "slow(j, 2)", "f = math.e * k", *release[3:], "after()")
    plan = Program(notebook, cells(*release)).plan([Question("f", "number", 1, "")])
    assert [code.source.strip() for code in plan.code[:5]] == [
        "import math",
        "j = 1",
        "k = 2",
        "slow(j, 2)",
        "f = math.e * k",
    ]
    assert not {"slow(j)", "after()"} & {code.source for code in plan.code}


REPAIRED = {
    "duplicate": (["def f(): return 0", CHECK, "def f(): return 1", CHECK], "below its check, in cell 3"),
    "below its check": ([CHECK, "def f(): return 1"], "below its check"),
    "no check": (["f = 0", "f += 1"], "was missing"),
    "leftover stub": (["def f(): return 1", STUB, CHECK], "blank f"),
    "leftover placeholder": (["f = 1", "f = ...", CHECK], "blank f"),
    "broken second try": (["def f(): return 1", "def f(:\n    return 2", CHECK], "Several cells define f"),
    "sum = 3": (["sum = 3", "def f(): return sum([1])", CHECK], "variable called sum"),
    "np = 5": (["import numpy as np", "np = 5", "def f(): return np.sign(4)", CHECK], "variable called np"),
    "setup deleted": (["def f(): return np.sign(4)", CHECK], "own np"),
    "helper below": (["def f(): return h()", CHECK, "k = 1", "def h(): return k"], "h from further down"),
    "constant below": (["f = k", CHECK, "j = 1\nk = j"], "k from further down"),
    "helper below, in Markdown": ([Cell(1, "markdown", "def f():\n    return k"), CHECK, "k = 1"], "k from further"),
    "error above": (["1 / 0\nf = 1", CHECK], "the rest of it was run"),
    "Markdown": ([Cell(1, "markdown", "def f():\n    return 1"), CHECK], "not a code cell"),
    "fenced": ([Cell(1, "markdown", "```python\nf = 1\n```", grade_id="f"), CHECK], "not a code cell"),
}


@pytest.mark.parametrize(("sources", "repair"), REPAIRED.values(), ids=REPAIRED)
def test_accidents_are_repaired_and_listed(scored, sources, repair):
    result = scored(sources)
    assert result.points("f_check") == 1
    assert repair in " ".join(result.repairs)


@pytest.mark.parametrize(
    "sources",
    [
        ["k = 2", "def f(): return k", CHECK, "k = 1"],
        ["w = [1]", "def f(): return w[0]", "w.insert(0, 2)", CHECK, "w.pop(0)"],
        ["def f(): return 1", "def f(): return 2", CHECK],
        ["f = 1", "f = 2", CHECK],
    ],
)
def test_an_answer_that_is_wrong_at_its_check_gains_nothing(scored, sources):
    assert scored(sources).points("f_check") == 0


@pytest.mark.parametrize(
    ("sources", "release"),
    [
        (["def f(): return step()", CHECK, "def step(): return 1", "step = 5"], ["step = 5"]),
        (["def f(): return math.floor(1.5)", CHECK, "import math"], ["import math"]),
    ],
)
def test_what_is_further_down_is_taken_before_the_lesson_goes_on(scored, sources, release):
    assert scored(sources, release=release).points("f_check") == 1


@pytest.mark.parametrize(
    "source", ["%%timeit\ndef f(): return 1", "%%writefile f.py\ndef f(): return 1", "if 0:\n    def f(): return 1"]
)
def test_code_that_never_defines_the_answer_needs_review(scored, source):
    assert scored([source, CHECK]).points("f_check") is None


def test_code_below_a_leftover_raise_is_shown_and_earns_nothing(scored):
    result = scored([f"{STUB}\n    return 1", CHECK])
    assert (result.points("f_check"), result.answers) == (0, {"f": f"{STUB}\n    return 1"})


def test_a_second_guess_at_a_question_is_for_a_person_to_decide(scored):
    assert "also holds a right answer" in scored(["f = 2", CHECK, "f = 1"]).undecided["f_check"]
    assert scored(["f = 2", CHECK, "f = 3"]).points("f_check") == 0


@pytest.mark.parametrize(
    "source",
    [
        "!ls\n%pip install x\ndef f():\n    !pwd\n    return 1",
        "%%time\nf = 1",
        "%time f = 1",
        "%%capture out\nf = 1",
        "%pylab inline\nf = sum([[0], [1]])",
        "%matplotlib widget\n%load_ext autoreload\n%autoreload 2\nf = 1",
        "xs = []\n%timeit -n 100 -r5 xs.append(1)\nf = 1",
        "def g():\n    k = 1\n    %time j = k\n    return k\nf = g()",
        "import os\nf = 1\nos._exit(0)",
        "import os\nos.abort()\nf = 1",
        "kept = []\nwhile True: kept.append(bytearray(10**7))\nf = len(bytearray(10**8)) // 10**8",
        "pip install x\nf = 1",
        "  f = 1",
        ">>> def f():\n...     return 1",
        "files = !ls\nnp.sum?\nf = (7\n  % 6)",
        "import nothing_here, math\nf = math.floor(1.5)",
        "k = 1 / 0\nexit()\ninput()\nf = 1",
        "def f(x: Undefined = 0) -> Missing:\n    return 1\nprint(f(",
        "def f():\n    return 1\nwhile True: pass",
    ],
)
def test_what_surrounds_an_answer_does_not_matter(scored, source):
    assert scored([source, CHECK]).points("f_check") == 1


def test_the_time_limit_is_for_each_statement(scored):
    assert scored(["import time", *["time.sleep(0.7)"] * 3, "f = 1", CHECK]).points("f_check") == 1


def test_an_endless_loop_costs_the_answer_that_needs_it_and_is_named(scored):
    result = scored(
        ["while True: pass\n", "def search():\n    while True: pass", "k = search()", "def f(): return k", CHECK]
    )
    assert result.points("f_check") == 0
    assert "`k = search()` did not finish. It was stopped after 1.5 seconds" in result.verdicts["f_check"].seen


def test_a_notebook_that_uses_up_all_its_time_needs_review(scored):
    assert "more than 6 seconds" in scored([*["while True: pass"] * 9, "f = 1", CHECK]).undecided["f_check"]


@pytest.mark.parametrize(
    "draw",
    [
        "np.random.rand()",
        "np.random.default_rng().random()",
        "np.random.RandomState().rand()",
        "random.random()",
        "random.Random().random()",
        "random.seed() or random.random()",
        "np.random.seed(int(time.time())) or np.random.rand()",
        "np.random.seed(time.time_ns() % 2**32) or np.random.rand()",
        "__import__('uuid').uuid4().int % 10**9",
        "hash('a')",
    ],
)
def test_chance_gives_the_same_result_every_time(scored, draw):
    sources = ["import random, time, numpy as np", f"f = float({draw})", CHECK]
    first, second = (scored(sources).verdicts["f_check"].seen for _ in range(2))
    assert first == second and "You answered" in first


@pytest.mark.parametrize(
    ("answer", "shown", "points"),
    [
        ("def f(): return 2", "f: right. It passes all 1 cases.", None),
        ("def f(): return deleted()", "f: right. It passes all 1 cases.", None),
        (STUB, "f: right. It passes all 1 cases.", None),
        ("def f(): return 2", "f: not yet.", 0),
        ("def f(): return 1", "f: not yet.", 1),
        ("f = 1 + 1", "f: recorded. You answered 1.", None),
        ("f = 1 + 1", "f: recorded. You answered 3.", 0),
        ("#" * 60 + "\nf = 1 + 1", "f: recorded. You answered 1.", None),
        ("f = 2", "f: recorded. You answered 1.", 0),
    ],
)
def test_saved_output_can_ask_for_a_review_but_earns_nothing(scored, answer, shown, points):
    assert scored([answer, Cell(2, "code", CHECK, shown=shown)]).points("f_check") == points


def test_the_release_replaces_a_deleted_helper_but_never_an_answer(scored):
    release = ["import math", "def given(): return math.floor(1.5)", "def f(): return 1"]
    assert scored(["def f(): return given()", CHECK], release=release).points("f_check") == 1
    assert scored(["x = f()", "", CHECK], release=release, function=True).points("f_check") == 0


def test_the_data_set_is_always_the_embedded_one(scored):
    assert scored(['DATASET = "cifar10"', 'f = int(DATASET == "fashion-mnist-small")', CHECK]).points("f_check") == 1


@pytest.mark.parametrize(
    "sources", [[STUB], ["f = ..."], [], [Cell(1, "markdown", "Type it so:\n\nf = 1"), "f = None"]]
)
def test_a_blank_is_not_an_attempt(scored, sources):
    result = scored([*sources, CHECK])
    assert (result.answers, result.verdicts["f_check"].state) == ({}, "untried")


def test_a_syntax_error_is_quoted_and_spoils_only_its_own_answer(scored):
    assert (
        "`return (1 +`" in scored(["def f():\n    return (1 +\ndef g():\n    return 1", CHECK]).verdicts["f_check"].seen
    )
    assert scored(["def g():\n    return (1 +\ndef f():\n    return 1", CHECK]).points("f_check") == 1


@pytest.mark.parametrize(
    "source", ["f = " + "(" * 5000, "f = " + "1+" * 50000 + "1", "f = 2\0", "f = 2\n" * 40000], ids=len
)
def test_absurd_code_is_an_error_not_a_crash(scored, source):
    assert not scored([source, CHECK]).points("f_check")
