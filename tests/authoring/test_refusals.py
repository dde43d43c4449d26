"""A build publishes nothing that it cannot grade, or that stops under Run All."""

import pytest

from hingelab.authoring import course, run_all, study
from hingelab.errors import UserError
from tests.authoring.example import NET
from tests.commands import hingelab

CHECK = '# %% check="extra"'
GOAL = "@ex.goal\ndef _(result, x):\n    "


def exercise(body, more="", inputs="x=[1.0, 2.0]", before=""):
    answer = f"def extra(x):\n{before}    ### BEGIN SOLUTION\n    {body}\n    ### END SOLUTION"
    return f'# %% answer="extra"\n{answer}\n\n{CHECK}\nex = Exercise(extra, points=1)\nex.example({inputs})\n{more}'


def cell(code):
    return f"# %%\nfine = 1\n{code}"


REFUSED = {
    "class": (
        '# %% answer="extra"\nclass extra:\n    def __init__(self, x):\n        self.x = x\n\n    def f(self):\n'
        f"        ### BEGIN SOLUTION\n        return 1\n        ### END SOLUTION\n\n{CHECK}\n"
        "ex = Exercise(extra, points=1)\nex.example(x=1)",
        "type extra",
        CHECK,
    ),
    "function": (exercise("return lambda: x"), "type function", CHECK),
    "generator in a dict": (exercise('return 1, {"a": [iter(x)]}'), "cannot compare", CHECK),
    "complex": (exercise("return x * 1j"), "type complex", CHECK),
    "long text": (exercise('return "a" * 400'), "a text of over", CHECK),
    "large": (exercise("return 1, np.ones(30_000)"), "shape (30000,)", CHECK),
    "input": (exercise("return 1", inputs='x={"f": np.exp}'), "an input holds", CHECK),
    "in place": (exercise("x += 1"), "returns nothing", CHECK),
    "empty": (exercise("return x[:0]"), "any result", CHECK),
    "tiny": (exercise("return 1e-7 * x", "ex.example(x=[3.0])"), "all zeros", CHECK),
    "line in a demo": ("# %%\n# Demo\nfine = 1\nprint(draw)", "NameError", "print(draw)"),
    "goal": (exercise("return x", GOAL + "return None"), "any result meets", "@ex.goal"),
    "goal of False": (exercise("return x", GOAL + "return False"), "any result meets", "@ex.goal"),
    "unreached": (
        exercise("return 0", before="    if len(x):\n        return x\n"),
        "would earn",
        '# %% answer="extra"',
    ),
    "question answered below": (cell("layers = 2"), "points for `layers`", "# %%\nfine"),
    "exercise answered below": (cell("def relu(z, floor):\n    return z * (z > 0)"), "would earn", "# %%\nfine"),
    "any number": ('# %% question="q"\nq = Number("?", 1, "", tolerance=np.inf)', "finite", '# %% question="q"'),
    "deleted exercise": (cell('lesson.yours("gone")'), "no task 'gone'", 'lesson.yours("gone")'),
    "stub called": (cell("relu(1.0)"), "untouched notebook, with NotImplementedError", "relu(1.0)"),
    "author's helper shown": (cell("print(draw)"), "NameError", "print(draw)"),
    "author's helper in a solution": (exercise("return x * bool(draw)"), "does not pass in the notebook", CHECK),
    "only once solved": (cell("assert layers is None"), "solved notebook", "assert layers"),
    "input()": (cell("input()"), "Run All stops", "input()"),
    "crash": (cell("import os\nos._exit(0)"), "ends Python", "# %%\nfine"),
}


@pytest.mark.parametrize(("added", "said", "at"), REFUSED.values(), ids=REFUSED)
def test_it_is_refused_with_file_and_line_and_nothing_is_written(tmp_path, added, said, at):
    path, text = tmp_path / "source" / "net.py", f"{NET}\n{added}\n"
    path.parent.mkdir()
    path.write_text(text, "utf-8")
    with pytest.raises(UserError) as error:
        list(study.build(tmp_path))
    line = text[: text.index(at)].count("\n") + 1
    assert str(error.value).startswith(f"{path}:{line}: ") and said in str(error.value)
    assert list(tmp_path.iterdir()) == [path.parent]


@pytest.mark.slow
def test_a_cell_that_never_ends_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(run_all, "SECONDS", 3)
    (tmp_path / "source").mkdir()
    (tmp_path / "source" / "net.py").write_text(f"{NET}\n{cell('while True: pass')}\n", "utf-8")
    with pytest.raises(UserError, match=r"net\.py:\d+: .* over 3 s"):
        list(study.build(tmp_path))


@pytest.mark.slow
def test_a_course_is_tried_with_the_files_that_students_get(tmp_path):
    course.create(tmp_path, ["04"])
    (tmp_path / "lessons" / "net.py").write_text(f"{NET}\n" + cell('open("notes.txt").close()'), "utf-8")
    before = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.*") if path.is_file()}
    for _ in range(2):
        assert "FileNotFoundError" in hingelab("build", cwd=tmp_path, ok=False)
        assert {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.*") if path.is_file()} == before
    (tmp_path / "source" / "net").mkdir()
    (tmp_path / "source" / "net" / "notes.txt").touch()
    assert "Built net" in hingelab("build", "net", cwd=tmp_path)
