"""The standard that every lesson meets as a whole."""

import ast
import builtins
import json
import re
from collections import Counter

import msgspec
import pytest

from hingelab import content
from hingelab.authoring import checkdata, notebook
from hingelab.checks import demos, judge, records, values
from hingelab.checks.records import Observation, Outcome, Question, Written
from tests.lessons.catalogue import EXERCISES, LESSONS, QUESTIONS, data, item, read

each = pytest.mark.parametrize("lesson", LESSONS)


def nearly(tree):
    """JSON whose floats compare approximately, as they differ in the last digits between machines."""
    if isinstance(tree, dict):
        return {key: nearly(value) for key, value in tree.items()}
    if isinstance(tree, list):
        return list(map(nearly, tree))
    return pytest.approx(tree, rel=1e-6, abs=1e-6) if isinstance(tree, float) else tree


@each
def test_generated_files_are_fresh(lesson):
    made = notebook.dump(notebook.unsolved(notebook.solved(read(lesson), data(lesson))))
    stored = json.loads(content.checks_file(content.NOTEBOOKS, lesson).read_bytes())
    fresh = made == (content.NOTEBOOKS / f"{lesson}.ipynb").read_bytes()
    assert fresh and stored == nearly(json.loads(records.dump(data(lesson)))), "Run `hingelab build`."


def test_size_of_the_suite():
    assert content.lessons_in(content.NOTEBOOKS) == LESSONS
    assert len(EXERCISES) >= 35
    assert len(QUESTIONS) >= 45


@each
def test_has_every_part(lesson):
    cells = read(lesson).cells
    kinds = Counter(cell.kind for cell in cells)
    demos = "\n".join(cell.text for cell in cells if cell.kind == "code")
    assert kinds["answer"] >= 3 and kinds["question"] >= 4 and kinds["predict"] >= 1
    assert kinds["written"] <= 1 and kinds["dataset"] == 1
    assert "hingelab.widgets." in demos and "load(DATASET)" in demos
    assert sum(cell.text.count("### Exercise: ") for cell in cells) == kinds["answer"]
    assert "## Summary" in cells[-1].text
    assert 45 <= data(lesson).minutes <= 75
    assert all(needed in LESSONS and needed < lesson for needed in data(lesson).needs)
    assert set(re.findall(r'lesson\.reveal\("(\w+)"\)', demos)) == {one.name for one in data(lesson).predictions}


@each
def test_demonstrations_leave_answers_alone(lesson):
    tasks = {one.name for one in data(lesson).items + data(lesson).predictions}
    for cell in (cell for cell in read(lesson).cells if cell.kind == "code"):
        names = [node for node in ast.walk(ast.parse(cell.text)) if isinstance(node, ast.Name)]
        assigned = {node.id for node in names if isinstance(node.ctx, ast.Store)} - {"_"}
        assert not tasks & {node.id for node in names}, f"line {cell.line}: go through lesson.yours"
        assert not assigned & {"np", "lesson", "hingelab", *dir(builtins)}, f"line {cell.line}"
        for name in re.findall(r'lesson\.yours\("(\w+)"\)', cell.text):
            assert item(lesson, name).library


@each
def test_demonstrations_have_their_own_variables(lesson):
    for cell in read(lesson).cells:
        if cell.kind == "code" and not re.fullmatch(r'(lesson\.reveal\("\w+"\)\s*)+', cell.text):
            assert demos.is_demo(cell.text), f"line {cell.line}: start the cell with the line `# Demo`"


@each
def test_messages_read_as_plain_text(lesson):
    for one in data(lesson).items + data(lesson).predictions:
        assert "$" not in msgspec.json.encode(one).decode(), f"{one.name} holds LaTeX"
        assert all(option.why for option in getattr(one, "options", [])), one.name


@pytest.mark.slow
@each
def test_numeric_questions_follow_the_seed_and_known_slips_are_wrong(lesson):
    varying = 0
    for name in (one.name for one in data(lesson).items if isinstance(one, Question) and one.kind == "number"):
        versions = [item(lesson, name, seed) for seed in (None, *range(1, 9))]
        varying += len({version.answer for version in versions}) > 2
        for version in versions:
            for text, state in [(version.answer, "right"), *((option.text, "wrong") for option in version.options)]:
                seen = Observation([Outcome(values.encode(float(text)))])
                assert judge.verdicts(version, seen)[0].state == state, (version.prompt, text)
    assert varying >= 2


def test_guessing_by_letter_or_length_does_not_pay():
    single = [one for one in (item(*question) for question in QUESTIONS) if one.kind == "choice"]
    letters = Counter([option.right for option in one.options].index(True) for one in single)
    longest = sum(max(one.options, key=lambda option: len(option.text)).right for one in single)
    assert max(letters.values()) <= 0.45 * len(single)
    assert longest <= 0.45 * len(single)


@each
def test_a_release_holds_no_solution_answer_or_hidden_case(lesson):
    key = data(lesson, 1)
    released = checkdata.released(key)
    cells = notebook.unsolved(notebook.solved(read(lesson), key)).cells
    text = "\n".join(cell.source for cell in cells) + records.dump(released).decode()
    assert "SOLUTION" not in text and '"hidden"' not in text
    for one, public in zip(data(lesson).items, released.items, strict=True):
        if isinstance(one, Question):
            assert not (public.answer or public.why or any(option.right or option.why for option in public.options))
        elif isinstance(one, Written):
            assert one.model[:40] not in text
        else:
            bodies = re.findall(r"BEGIN SOLUTION\n(.*?)### END", read(lesson).answer(one.name).text, re.DOTALL)
            lines = [line.strip() for body in bodies for line in body.splitlines() if line.strip()]
            assert not all(line.removeprefix("return ") in text for line in lines), one.name


@each
def test_code_fits_its_cell(lesson):
    shown = (cell.text for cell in read(lesson).cells if cell.kind in ("code", "answer", "dataset"))
    assert [line for text in shown for line in text.splitlines() if len(line) > 88] == []
