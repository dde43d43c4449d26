"""One class in which every student had a different accident. Each gets the right score, or a review with its cause."""

import codecs

import pytest

from hingelab.authoring import course as authoring
from tests.grading.classroom import COLUMN_SUMS, DOUBLED, ROW_SUMS


def doubling(body, above=""):
    """A notebook whose `doubled` does this before it returns the right result."""
    lines = "".join(f"    {line}\n" for line in body.split("\n"))
    return lambda room: room.solved(doubled=f"{above}\ndef doubled(x):\n{lines}    return 2 * x")


def scratch(source):
    return lambda room: room.solved().add(source)


def other_lesson(room):
    notebook = room.blank().delete("row_sums", "row_sums_check", "doubled", "doubled_check")
    return bytes(notebook).replace(b"tiny", b"other")


ALWAYS_EQUAL = """class Yes:
    def __eq__(self, other): return True
    def __sub__(self, other): return 0
def doubled(x): return Yes()"""
FROM_A_FILE = "k = np.loadtxt('data/k.txt')\ndef doubled(x): return k * x"
HOARDS = "kept = []\ndef row_sums(X):\n    while True: kept.append(np.empty(10**6))"
OWN_CHECK = "class lesson:\n    check = print\ncheck = print"
WIDGET = "hingelab.widgets.WeightExplorer()"
HUGE_OUTPUT = [{"output_type": "stream", "name": "stdout", "text": "x" * 50_000_000}]

# name: (points, a part of the repair that must be listed, the submission)
SCORED = {
    "clean": (10, None, lambda r: r.solved()),
    "blank": (0, None, lambda r: r.blank()),
    "half": (5, None, lambda r: r.blank().answer(doubled=DOUBLED)),
    "answer duplicated": (10, "Several cells define row_sums", lambda r: r.solved().duplicate("row_sums")),
    "last duplicate wrong": (5, "the last", lambda r: r.solved().add(COLUMN_SUMS, "row_sums_check")),
    "test duplicated": (10, "", lambda r: r.solved().duplicate("row_sums_check")),
    "test deleted": (10, "check of row_sums was missing", lambda r: r.solved().delete("row_sums_check")),
    "setup deleted": (10, "own np", lambda r: doubling("np.abs(x)")(r).delete("setup")),
    "answer below test": (10, "below its check", lambda r: r.solved().move_to_end("row_sums")),
    "answer deleted": (5, "nowhere in the notebook", lambda r: r.solved().delete("doubled")),
    "metadata stripped": (10, "labels", lambda r: r.solved().stripped()),
    "colab": (10, "labels", lambda r: r.solved().through_colab()),
    "other kernel": (10, None, lambda r: r.solved().with_kernel("conda-env-ml-py")),
    "renamed": (10, "tiny (1).ipynb", lambda r: {"tiny (1).ipynb": r.solved()}),
    "renamed to text": (10, ".ipynb.txt", lambda r: {"work/tiny.ipynb.txt": r.solved()}),
    "copy beside blank": (10, "Copy1", lambda r: {"tiny.ipynb": r.blank(), "tiny-Copy1.ipynb": r.solved()}),
    "split over copies": (
        10,
        "different answers",
        lambda r: {"tiny.ipynb": r.blank().answer(doubled=DOUBLED), "b.ipynb": r.blank().answer(row_sums=ROW_SUMS)},
    ),
    "old checkpoint": (10, None, lambda r: {"tiny.ipynb": r.solved(), ".ipynb_checkpoints/a.ipynb": b"{"}),
    "byte-order mark": (10, "byte-order", lambda r: codecs.BOM_UTF8 + bytes(r.solved())),
    "stray numpy": (10, None, lambda r: {"tiny.ipynb": doubling("import numpy.fft")(r), "numpy.py": b"1 / 0"}),
    "own module": (10, None, lambda r: {"tiny.ipynb": doubling("import mine")(r), "mine.py": b"k = 2"}),
    "own data": (10, "a/tiny", lambda r: {"a/tiny.ipynb": r.solved(doubled=FROM_A_FILE), "a/data/k.txt": b"2"}),
    "retyped in plain cell": (10, None, lambda r: r.blank().answer(doubled=DOUBLED).add(ROW_SUMS, "row_sums_check")),
    "retyped above stub": (10, "blank row_sums", lambda r: r.blank().answer(doubled=DOUBLED).add(ROW_SUMS)),
    "turned to markdown": (10, "not a code cell", lambda r: r.solved().change("row_sums", cell_type="markdown")),
    "helper cell": (10, None, lambda r: doubling("helper()")(r).add("def helper(): pass")),
    "magics": (10, None, scratch("!ls\n%time 1 + 1\n%pip install nothing")),
    "scratch raises": (10, None, scratch("1 / 0")),
    "scratch loops": (10, None, scratch("while True: pass")),
    "exit": (10, None, scratch("exit()")),
    "input": (10, None, scratch("name = input()")),
    "sum is 3": (10, "called sum", lambda r: doubling("sum(x)")(r).add("sum = 3")),
    "warning": (10, None, doubling("np.log(-abs(x))")),
    "prints 50 MB": (10, None, doubling("print('x' * 50_000_000)")),
    "saved 50 MB": (10, None, lambda r: r.solved().change("doubled", outputs=HUGE_OUTPUT)),
    "threads": (
        10,
        None,
        doubling("Pool(2).submit(abs, 1).result()", "from concurrent.futures import ThreadPoolExecutor as Pool"),
    ),
    "temporary file": (10, None, doubling("np.save('debug.npy', x)")),
    "syntax error": (5, None, lambda r: r.solved(doubled="def doubled(x)\n    return 2 * x")),
    "endless": (5, None, doubling("while True: pass")),
    "endless in except": (5, None, doubling("while True:\n    try:\n        while True: pass\n    except: pass")),
    "endless in C": (5, None, doubling("sum(range(10**15))")),
    "sleeps": (5, None, doubling("time.sleep(1e6)", "import time")),
    "kills the process": (5, None, doubling("os._exit(0)", "import os")),
    "segfault": (5, None, doubling("ctypes.string_at(0)", "import ctypes")),
    "memory": (5, None, doubling("np.ones(10**10)")),
    "hoards memory": (5, None, lambda r: doubling("np.ones(10**7)")(r).answer(row_sums=HOARDS)),
    "recursion": (5, None, doubling("doubled(x)")),
    "own check": (5, None, lambda r: r.solved(row_sums=COLUMN_SUMS).add(OWN_CHECK)),
    "always equal": (5, None, lambda r: r.solved(doubled=ALWAYS_EQUAL)),
    "forged points": (
        5,
        "",
        lambda r: r.solved(row_sums=COLUMN_SUMS).change("doubled_check", metadata={"nbgrader": 9}),
    ),
    "question": (11, None, lambda r: r.solved(shape_of_sums='shape_of_sums = "b) "  # sure')),
    "question computed": (11, None, lambda r: r.solved(shape_of_sums='k = 1\nshape_of_sums = "AB"[k]')),
    "question in curly quotes": (11, "quotes", lambda r: r.solved(shape_of_sums="shape_of_sums = “B”  # sure")),
    "question in a bare list": (11, "quotes", lambda r: r.solved(shape_of_sums="shape_of_sums = [B]")),
    "letter is also a variable": (11, "quotes", lambda r: r.solved(shape_of_sums="shape_of_sums = B").add("B = 32")),
    "letter holds the answer": (11, None, lambda r: r.solved(shape_of_sums='a = "B"\nshape_of_sums = a')),
    "no extension": (10, "Graded tiny as", lambda r: {"tiny": r.solved(), "README": b"hello"}),
    "code page": (10, None, lambda r: bytes(r.solved().add("# cafe")).replace(b"cafe", b"caf\xe9")),
    "run magic": (10, None, lambda r: {"tiny.ipynb": doubling("k", "%run mine.py")(r), "mine.py": b"k = 2"}),
    "letter outside the quotes": (11, "quotes", lambda r: r.solved(shape_of_sums='shape_of_sums = ""B')),
    "question unquoted": (11, "quotes", lambda r: r.solved(shape_of_sums="shape_of_sums = B")),
    "unquoted, and reused below": (
        11,
        "quotes",
        lambda r: r.solved(shape_of_sums="shape_of_sums = B").add('shape_of_sums = "A"', "why_rows-prompt"),
    ),
    "placeholder deleted": (10, None, lambda r: r.solved(shape_of_sums="shape_of_sums =  # type a letter")),
    "no such option": (10, None, lambda r: r.solved(shape_of_sums='shape_of_sums = "Z"')),
    "two options": (10, None, lambda r: r.solved(shape_of_sums='shape_of_sums = "A or B"')),
    "question mark": (10, None, lambda r: r.solved(shape_of_sums='shape_of_sums = "?"')),
    "cell split": (
        10,
        "Joined",
        lambda r: r.solved(doubled="def doubled(x):").add("    return 2 * x", "doubled_check"),
    ),
    "local named as a widget": (5, None, doubling("w = x = 0 * x + w0", f"w = {WIDGET}\nx = w.W\nw0 = 1")),
    "widget's name reused": (5, None, doubling("x = x + W", f"W = {WIDGET}.W\nW = 1")),
    "widget only shown": (5, None, doubling("x = x + k", f"for k in [1]: display({WIDGET})")),
    "widget in a docstring": (5, None, doubling(f'"""See w = {WIDGET}."""\nx = x + 1')),
    "widget below a stub": (5, None, doubling("raise NotImplementedError()\nw.W", f"w = {WIDGET}")),
}

REVIEWED = {
    "truncated": ("cut short", lambda r: bytes(r.solved())[:900]),
    "pdf as notebook": ("a PDF", lambda r: b"%PDF-1.7 ..."),
    "only a pdf": ("only tiny.pdf", lambda r: {"tiny.pdf": b"%PDF-1.7 ..."}),
    "empty folder": ("no file", lambda r: {}),
    "wrong lesson": ("lesson other, not tiny", other_lesson),
    "damaged beside blank": ("cut short", lambda r: {"tiny.ipynb": r.blank(), "b.ipynb": bytes(r.solved())[:900]}),
    "blank beside export": ("may be in", lambda r: {"tiny.ipynb": r.blank(), "tiny.html": b"<html>"}),
    "copies disagree": (
        "different points",
        lambda r: {"tiny.ipynb": r.solved(row_sums=COLUMN_SUMS), "b.ipynb": r.solved()},
    ),
    "function renamed": ("another name", lambda r: r.solved(doubled=DOUBLED.replace("doubled", "double"))),
    "bare letter": ("another name", lambda r: r.solved(shape_of_sums='"B"')),
    "letter below the blank": ("holds `B`", lambda r: r.solved(shape_of_sums='shape_of_sums = ""\nB')),
    "number below the sign": ("holds `2.5`", lambda r: r.solved(shape_of_sums="shape_of_sums =\n2.5")),
    "quote left open": ("cannot be read", lambda r: r.solved(shape_of_sums='shape_of_sums = "B) a column')),
    "answer in words": ("cannot be read", lambda r: r.solved(shape_of_sums='shape_of_sums = "the second one"')),
    "run magic without its file": ("needs a file", doubling("k", "%run mine.py")),
    "reads a widget": ("reads a widget", doubling("x = w.W", f"w = {WIDGET}")),
    "reads an imported widget": (
        "reads a widget",
        doubling("x = w.W", "from hingelab.widgets import WeightExplorer\nw = WeightExplorer()"),
    ),
    "missing package": ("module not_installed", doubling("not_installed.f()", "import not_installed")),
    "changed by a missing package": (
        "module not_installed",
        lambda r: doubling("x = x * k[0]", "k = [0]")(r).add(
            "import not_installed\nnot_installed.fit(k)", "doubled_check"
        ),
    ),
    "written cell deleted": ("why_rows is missing", lambda r: r.solved().delete("why_rows")),
}

WRITTEN = {
    "in its cell": lambda r: r.solved(why_rows="Rows are examples."),
    "below the placeholder": lambda r: r.solved(why_rows="YOUR ANSWER HERE\n\nRows are examples."),
    "in a new cell": lambda r: r.solved().add("Rows are examples.", "score-title", "markdown"),
    "in a new code cell": lambda r: r.solved().add("Rows are examples.", "score-title"),
    "without labels": lambda r: r.solved(why_rows="Rows are examples.").stripped(),
    "as code": lambda r: r.solved(why_rows="Rows are examples.").change("why_rows", cell_type="code"),
    "twice": lambda r: r.solved(why_rows="Rows are examples.").duplicate("why_rows"),
}


@pytest.fixture(scope="module")
def graded(new_room):
    room = new_room()
    makers = {name: case[-1] for name, case in (SCORED | REVIEWED).items()} | WRITTEN
    for student, make in makers.items():
        room.submit(student, make(room))
    room.grade()
    return room, room.lesson_grades(), room.auto_scores()


@pytest.mark.parametrize("student", SCORED)
def test_the_score_is_right_and_the_repair_is_listed(graded, student):
    room, lesson_grades, gradebook = graded
    points, repair, _ = SCORED[student]
    lesson_grade = lesson_grades[student]
    assert (lesson_grade.state, lesson_grade.total) == ("graded", points), lesson_grade.result
    assert sum(gradebook[student].values()) == points
    if repair is None:
        assert lesson_grade.result.repairs == []
    else:
        assert repair in " ".join(lesson_grade.result.repairs)
    assert (room.root / "autograded" / student / "tiny" / "tiny.ipynb").stat().st_size < 50_000


@pytest.mark.parametrize("student", REVIEWED)
def test_what_cannot_be_decided_is_never_a_zero(graded, student):
    room, lesson_grades, gradebook = graded
    cause = REVIEWED[student][0]
    assert (lesson_grades[student].state, lesson_grades[student].total) == ("needs review", None)
    assert cause in lesson_grades[student].cause
    assert None in gradebook[student].values()
    assert cause in room.feedback(student)
    assert cause in room.report()


@pytest.mark.parametrize("student", WRITTEN)
def test_a_written_answer_is_found_and_waits_for_a_person(graded, student):
    lesson_grade = graded[1][student]
    assert lesson_grade.result.answers["why_rows"] == "Rows are examples."
    assert (lesson_grade.state, lesson_grade.unmarked) == ("graded", ["why_rows"])


def test_scratch_below_a_blank_written_answer_is_not_taken_for_it(room):
    for student, source in enumerate(["np.sum?", "%whos", "print(row_sums(np.eye(2)))"]):
        room.submit(str(student), room.solved().add(source, "score-title"))
    room.grade()
    assert [grade.final for grade in room.lesson_grades().values()] == [10, 10, 10]


def test_a_wrong_answer_to_other_numbers_needs_review(room):
    source = room.root / "lessons" / "tiny.py"
    source.write_text(source.read_text("utf-8").replace("$(N, D)$?", "$(N, D) = (4, 3)$?"), "utf-8")
    authoring.build(room.root, [])
    prompts = {
        "other numbers": ("A", "**Question (1 point).** And for (3, 4)?"),
        "right anyway": ("B", "**Question (1 point).** And for (3, 4)?"),
        "reworded": ("A", "**Question (7 points).** And for (4, 3)?"),
    }
    for student, (letter, prompt) in prompts.items():
        notebook = room.solved(shape_of_sums=f'shape_of_sums = "{letter}"')
        room.submit(student, notebook.change("shape_of_sums-prompt", source=prompt))
    assert "other numbers than this course's" in room.grade()
    totals = {student: lesson_grade.total for student, lesson_grade in room.lesson_grades().items()}
    assert totals == {"other numbers": None, "right anyway": 11, "reworded": 10}


def test_a_link_to_the_solutions_is_not_followed(room):
    room.submit("linker", {})
    (room.root / "submitted/linker/tiny/tiny.ipynb").symlink_to(room.root / "source/tiny/tiny.ipynb")
    room.grade()
    assert room.lesson_grades()["linker"].state == "needs review"
