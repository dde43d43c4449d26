"""What feedback and the class report show, and what they must not, after either grader."""

import json

import pytest
from bs4 import BeautifulSoup

from hingelab import content
from hingelab.checks import records
from tests.grading.classroom import COLUMN_SUMS, MARKUP

# Shows whatever inputs it can find in its process, through the message of a visible case.
TELLTALE = """import gc
def doubled(x):
    raise ValueError([t.calls[-1] for t in gc.get_objects() if type(t).__name__ == "Task" and t.calls])"""
REMEMBERS = "inputs = []\ndef doubled(x):\n    inputs.append(x.tolist())\n    return 2 * x"


def marked_up(room):
    """Markup in every place that a student controls."""
    shown = {"output_type": "display_data", "metadata": {}, "data": {"text/html": MARKUP, "text/plain": MARKUP}}
    return (
        room.solved(why_rows=f"</pre>\n\n{MARKUP}", row_sums=f"def row_sums(X):\n    raise ValueError({MARKUP!r})")
        .answer(shape_of_sums=f"shape_of_sums = {MARKUP!r}", overview=MARKUP)
        .add(MARKUP, kind="markdown")
        .add(MARKUP, kind="raw", metadata={"raw_mimetype": "text/html"})
        .add(f"from IPython.display import HTML\nHTML({MARKUP!r})", outputs=[shown])
    )


def live_markup(page):
    """The tags in which the canary is code, not text."""
    return [
        tag
        for tag in BeautifulSoup(page, "html.parser").find_all(True)
        if "canary" in str(tag.attrs) or (tag.name == "script" and "canary" in tag.get_text() + str(tag.string))
    ]


def secrets_in(room, page):
    hidden = records.load(content.key_file(room.root, "tiny")).items[1].hidden
    numbers = [f"{abs(number):.8f}"[:6] for case in hidden for number in case.inputs["x"]["data"]]
    text = BeautifulSoup(page, "html.parser").body.get_text()
    return [secret for secret in [*numbers, "einsum", "np.add", "Each row is one example"] if secret in text]


@pytest.fixture(scope="module")
def graded(new_room):
    room = new_room()
    room.submit("right", room.solved(shape_of_sums='shape_of_sums = "B"', why_rows="Because."))
    for student in ("wrong-1", "wrong-2"):
        room.submit(student, room.solved(row_sums=COLUMN_SUMS, shape_of_sums='shape_of_sums = "A"'))
    room.submit("markup", {"tiny.ipynb": marked_up(room), "<img src=x onerror=canary()>.ipynb": b"{"})
    room.submit("telltale", room.solved(doubled=TELLTALE))
    room.submit("coder", room.solved())
    room.grade()
    return room


def test_feedback_teaches(graded):
    page = BeautifulSoup(graded.feedback("wrong-1"), "html.parser")
    assert page.select_one(".score").get_text().split() == ["5", "of", "13", "points"]
    exercise, question = page.select_one("#row_sums"), page.select_one("#shape_of_sums")
    assert COLUMN_SUMS in exercise.get_text()
    assert "sums the columns. You added up the columns" in exercise.get_text()
    for told in ("You chose A", "one number for each column", "one number for each row"):
        assert told in question.get_text()
    assert question.select("math")


def test_the_report_counts_passes_mistakes_and_options(graded):
    page = BeautifulSoup(graded.report(), "html.parser")
    rows = [" ".join(row.get_text(" ").split()) for row in page.select("tr")]
    assert "row_sums 60% 3 2 0" in rows
    assert any(row.startswith("2 sums the columns") for row in rows)
    assert any(row.startswith("2 chose A") for row in rows)
    assert [int(column.contents[0]) for column in page.select(".histogram > div")] == [0, 0, 0, 3, 0, 0, 0, 1, 1, 0]


def test_an_answer_cannot_carry_a_hidden_case_into_its_feedback(graded):
    assert "dtype" in graded.feedback("telltale")
    assert secrets_in(graded, graded.feedback("telltale")) == []


def test_a_students_text_stays_text(graded):
    for page in (graded.feedback("markup"), graded.report()):
        assert "canary" in page
        assert live_markup(page) == []


def test_nbgraders_feedback_after_our_command_is_as_safe(new_room):
    room = new_room()
    room.submit("markup", {"tiny.ipynb": marked_up(room), "<img src=x onerror=canary()>.ipynb": b"{"})
    room.submit("telltale", room.solved(doubled=TELLTALE, row_sums=COLUMN_SUMS))
    room.grade()
    room.nbgrader("generate_feedback", "tiny", "--force")
    assert "You added up the columns" in room.feedback("telltale")
    for student in ("markup", "telltale"):
        assert live_markup(room.feedback(student)) == []
        assert secrets_in(room, room.feedback(student)) == []
    assert "hingelab-feedback" in room.feedback("markup")


def test_nbgraders_feedback_after_its_autograde_is_as_safe(room):
    room.submit("markup", marked_up(room).answer(doubled=REMEMBERS).add("print(inputs)", before="score"))
    room.nbgrader("autograde", "tiny")
    room.nbgrader("generate_feedback", "tiny")
    assert "canary" in room.feedback("markup")
    assert live_markup(room.feedback("markup")) == []
    assert secrets_in(room, room.feedback("markup")) == []
    notebook = json.loads((room.root / "autograded/markup/tiny/tiny.ipynb").read_bytes())
    assert {output["output_type"] for cell in notebook["cells"] for output in cell.get("outputs", [])} == {"stream"}
    assert room.auto_scores()["markup"]["doubled_check"] == 5
