"""Stock nbgrader and `hingelab grade` on the same course."""

import shutil

import pytest

from benchmarks.grading import hand_in
from benchmarks.stock import make_stock
from hingelab import content
from hingelab.authoring import course as authoring
from hingelab.checks import records
from hingelab.scoring.sandbox.client import Sandbox
from hingelab.scoring.sandbox.settings import Kernel, Limits
from hingelab.scoring.score import score
from hingelab.scoring.submissions import Release
from tests.grading.classroom import Classroom, Notebook

pytestmark = pytest.mark.slow

LESSONS = content.lessons_in(content.NOTEBOOKS)


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    root = tmp_path_factory.mktemp("real") / "course"
    authoring.create(root, seed=7)
    return Classroom(root)


@pytest.mark.parametrize("lesson", LESSONS)
def test_each_lesson_solved_earns_everything_and_blank_earns_nothing(real, lesson):
    key = records.load(content.key_file(real.root, lesson))
    source, release = (real.root / step / lesson / f"{lesson}.ipynb" for step in ("source", "release"))
    with Sandbox(Kernel([str(real.root)])) as sandbox:
        for path, state in ((source, "right"), (release, "untried")):
            result = score(path, key, sandbox, Release.read(release))
            assert (result.undecided, result.repairs) == ({}, [])
            assert [verdict for verdict in result.verdicts.values() if verdict.state != state] == []
            assert sum(verdict.max_points for verdict in result.verdicts.values()) == records.total_points(
                key.automatic
            )


@pytest.mark.parametrize("lesson", LESSONS)
def test_plainly_wrong_answers_earn_nothing_and_need_no_review(real, lesson, tmp_path):
    key = records.load(content.key_file(real.root, lesson))
    release = real.root / "release" / lesson / f"{lesson}.ipynb"
    wrong = {}
    for item in key.automatic:
        if isinstance(item, records.Exercise):
            wrong[item.name] = f"def {item.name}(*arguments, **named):\n    return -12345"
        elif item.kind == "number":
            wrong[item.name] = f"{item.name} = -12345"
        else:
            wrong[item.name] = f"{item.name} = {'ABCDEFGH'[[option.right for option in item.options].index(False)]!r}"
    (tmp_path / release.name).write_bytes(bytes(Notebook(release).answer(**wrong)))
    with Sandbox(Kernel()) as sandbox:
        result = score(tmp_path / release.name, key, sandbox, Release.read(release))
    assert (result.undecided, result.repairs) == ({}, [])
    assert sum(map(result.points, result.verdicts)) == 0


def test_an_answer_may_rest_on_the_lessons_demonstrations(real, tmp_path):
    lesson = "04_svm_loss"
    key = records.load(content.key_file(real.root, lesson))
    question = next(item for item in key.items if getattr(item, "kind", "") == "number")
    right = f"loss(np.array([[0.0, 0.0]]), np.array([0])) * float({question.answer!r})"
    notebook = Notebook(real.root / "release" / lesson / f"{lesson}.ipynb")
    notebook.add('loss = lesson.yours("svm_loss")', before=question.name)
    (tmp_path / "a.ipynb").write_bytes(bytes(notebook.answer(**{question.name: f"{question.name} = {right}"})))
    with Sandbox(Kernel()) as sandbox:
        assert (
            score(
                tmp_path / "a.ipynb", key, sandbox, Release.read(real.root / "release" / lesson / f"{lesson}.ipynb")
            ).points(f"{question.name}_check")
            == question.points
        )


def test_a_right_answer_that_is_too_slow_for_the_large_input_loses_that_part_alone(real, tmp_path):
    lesson = "04_svm_loss"
    key = records.load(content.key_file(real.root, lesson))
    exercise = next(item for item in key.items if getattr(item, "probe", None))
    most = max(len(case.inputs["scores"]["data"]) for case in exercise.cases + exercise.hidden)
    notebook = Notebook(real.root / "source" / lesson / f"{lesson}.ipynb")
    head, body = "".join(notebook.cell(exercise.name)["source"]).split("\n", 1)
    slow = f"{head}\n    if scores.size > {most}: sum(range(10**15))\n{body}"
    (tmp_path / "a.ipynb").write_bytes(bytes(notebook.answer(**{exercise.name: slow})))
    with Sandbox(Kernel(), Limits(seconds=1)) as sandbox:
        result = score(
            tmp_path / "a.ipynb", key, sandbox, Release.read(real.root / "release" / lesson / f"{lesson}.ipynb")
        )
    assert [result.points(cell) for cell in records.graded_cells(exercise)] == [exercise.points, 0]


def test_scores_equal_stocks_cell_for_cell(real):
    lesson = "04_svm_loss"
    hand_in(real.root, lesson, students=3)
    stock = Classroom(make_stock(shutil.copytree(real.root, real.root.parent / "stock")))
    stock.nbgrader("autograde", lesson)
    real.grade()
    ours = real.auto_scores(lesson)
    assert ours == stock.auto_scores(lesson)
    assert len({tuple(scores.values()) for scores in ours.values()}) == 3


def test_feedback_returns_through_the_exchange(room):
    room.nbgrader("release_assignment", "tiny")
    (room.root / "tiny").mkdir()
    (room.root / "tiny" / "tiny.ipynb").write_bytes(bytes(room.solved()))
    room.nbgrader("submit", "tiny")
    room.nbgrader("collect", "tiny")
    room.submit("from-a-platform", room.blank())
    room.grade()
    room.nbgrader("release_feedback", "tiny")
    room.nbgrader("fetch_feedback", "tiny")
    (returned,) = room.root.glob("tiny/feedback/*/tiny.html")
    (student,) = room.lesson_grades().keys() - {"from-a-platform"}
    assert returned.read_text(encoding="utf-8") == room.feedback(student)
