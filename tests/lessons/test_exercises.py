"""The standard that every coding exercise meets."""

import inspect
import pkgutil

import numpy as np
import pytest

from hingelab.authoring import checkdata, notebook
from hingelab.checks import compare, judge, render, runner, values
from hingelab.checks.records import Exercise
from tests.lessons.catalogue import EXERCISES, LESSONS, data, item, read, verdicts
from tests.lessons.mutation import mutants

each = pytest.mark.parametrize(("lesson", "name"), EXERCISES)


@each
def test_stub_is_not_tried_and_solution_is_right(lesson, name):
    stub = next(c for c in notebook.unsolved(notebook.solved(read(lesson), data(lesson))).cells if c.id == name)
    assert {verdict.state for verdict in verdicts(lesson, name, stub.source)} == {"untried"}
    assert {verdict.state for verdict in verdicts(lesson, name, item(lesson, name).solution)} == {"right"}


@each
def test_has_mistakes_other_styles_and_hints(lesson, name):
    ex = read(lesson).exercises[name]
    assert len(ex.mistakes) >= (1 if ex.judged_by else 3)
    assert len(ex.right_answers) >= 2
    assert len(ex.hints) >= 2


@each
def test_each_known_mistake_is_named_without_giving_the_code(lesson, name):
    solution = [line.strip() for line in item(lesson, name).solution.splitlines()[2:] if len(line.strip()) > 25]
    for mistake in read(lesson).exercises[name].mistakes:
        found = verdicts(lesson, name, read(lesson).code_of(mistake.function, name))
        assert (found[0].mistake, sum(verdict.points for verdict in found)) == (mistake.name, 0), render.text(found[0])
        assert not any(line in found[0].seen + found[0].advice for line in solution)


@each
def test_right_answers_in_other_styles_pass(lesson, name):
    for function in read(lesson).exercises[name].right_answers:
        verdict = verdicts(lesson, name, read(lesson).code_of(function, name))[0]
        assert verdict.state == "right", render.text(verdict)


@pytest.mark.slow
@pytest.mark.parametrize("lesson", LESSONS)
def test_right_answers_pass_the_hidden_cases_of_any_course(lesson):
    for seed in range(1, 9):
        key = data(lesson, seed)  # refuses a key that a right answer fails
        for exercise in (one for one in key.items if isinstance(one, Exercise) and one.cases[0].inputs):
            assert [case for case in exercise.hidden if case not in exercise.cases], exercise.name


@each
def test_no_cause_is_named_for_an_answer_that_only_crashes_or_returns_nonsense(lesson, name):
    known = {mistake.name for mistake in item(lesson, name).mistakes}
    for body in ("1 / 0", "return 12345.0", "return 'yes'", "return np.full((11, 13), 0.37)"):
        verdict = verdicts(lesson, name, f"def {name}(*arguments):\n    {body}")[0]
        assert verdict.state == "wrong"
        assert verdict.mistake not in known


@each
def test_memorising_the_visible_cases_fails_in_a_course(lesson, name):
    exercise = item(lesson, name, seed=1)
    if not exercise.cases[0].inputs:
        assert exercise.goal
        return
    answers = iter([case.expected for case in exercise.cases + exercise.cases[-1:] * 1000])
    task = runner.task_for(data(lesson, 1), exercise)
    seen = runner.observe(task, {name: lambda *arguments: values.decode(next(answers))})
    assert judge.verdicts(exercise, seen)[0].mistake == "fails on hidden cases"


@pytest.mark.slow
@each
def test_every_surviving_mutant_is_explained(lesson, name):
    ex = read(lesson).exercises[name]
    if ex.judged_by:  # an answer that meets the goal is right by definition
        assert not ex.equivalents
        return
    made = list(mutants(item(lesson, name).solution))
    survivors = {label for label, code in made if verdicts(lesson, name, code)[0].state == "right"}
    assert made
    assert survivors == set(ex.equivalents), "\n".join(["Add a case, or ex.equivalent(label, reason):", *survivors])
    for label, code in made:
        if label in survivors:
            namespace = dict(read(lesson).namespace)
            exec(code, namespace)
            for seed in range(1, 9):
                key = item(lesson, name, seed)
                seen = runner.observe(runner.task_for(data(lesson, seed), key), namespace)
                assert judge.verdicts(key, seen)[0].state == "right", f"{label} is not equivalent"


@each
def test_the_library_agrees_and_calling_a_ready_made_version_earns_nothing(lesson, name):
    exercise = item(lesson, name, seed=1)
    if exercise.library and not exercise.goal:
        library = pkgutil.resolve_name(exercise.library)
        for case in exercise.cases + exercise.hidden:
            result = values.decode(values.encode(library(*runner.arguments_of(case.inputs).values())))
            assert compare.same(result, values.decode(case.expected), exercise.tolerance), case.inputs
    for path in filter(None, [exercise.library, *exercise.shortcuts]):
        assert inspect.isroutine(named := pkgutil.resolve_name(path)) or isinstance(named, np.ufunc)
    if exercise.library:
        verdict = verdicts(lesson, name, f"def {name}(*arguments):\n    return {exercise.library}(*arguments)")[0]
        assert (verdict.points, verdict.mistake) == (0, "calls a ready-made version")


@each
def test_wrong_earlier_answers_cost_nothing_here(lesson, name):
    earlier = [other for other in read(lesson).exercises if other != name]
    broken = "".join(f"def {other}(*arguments):\n    return 0\n" for other in earlier)
    solution = checkdata.without_solution_marks(read(lesson).answer(name).text)
    assert {verdict.state for verdict in verdicts(lesson, name, broken + solution)} == {"right"}
