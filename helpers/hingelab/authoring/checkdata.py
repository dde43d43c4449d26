"""Derives a lesson's check data by running its solutions and its known mistakes on its cases."""

import copy
import hashlib
import inspect
import math
import pkgutil
import re
import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
from msgspec.structs import replace

from hingelab.authoring import clues, spec
from hingelab.authoring.cells import Cell, error_at
from hingelab.authoring.replays import Recorder
from hingelab.authoring.source import MODEL_ANSWER, Source
from hingelab.checks import judge, records, runner, standins, values
from hingelab.checks.records import Case, Edition, Exercise, LessonData, Mistake, Option, Question, Task, Written
from hingelab.checks.trials import trials_of
from hingelab.errors import UserError

HIDDEN_DRAWS = 2  # runs of each case generator
FRESH_CASES = 3
FRESH_NUMBERS = 8  # with fewer inputs, a fresh case could by chance be one of a course's hidden ones
ONLY_DATA = (
    f"use numbers, strings and arrays of up to {values.MAX_ELEMENTS:,} entries, alone or in tuples, lists and dicts, "
    "and give a function as input with `Code`."
)


def derive(source: Source, seed: int | None = None) -> LessonData:
    """The self-study edition or, given a course's seed, that course's key."""
    edition: Edition = "study" if seed is None else "key"
    data = LessonData(
        format=records.FORMAT,
        name=source.name,
        edition=edition,
        revision=source.revision,
        title=source.title,
        minutes=source.about.minutes,
        objectives=list(source.about.objectives),
        needs=list(source.about.needs),
        items=[],
    )
    for cell in source.cells:
        with source.blaming(cell):
            if cell.kind == "check":
                data.items.append(_exercise(source, cell, seed))
                _verify(source, cell, data)
                clues.add(source, cell.value, data)
                if seed is not None:
                    _record_replays(source, cell, data)
            elif cell.kind == "question":
                data.items.append(_question(cell, _rng(seed or 0, cell.name, "question")))
            elif cell.kind == "predict":
                data.predictions.append(replace(_question(cell, _rng(0, cell.name, "question")), points=0))
            elif cell.kind == "written":
                prompt, _, model = cell.text.partition(MODEL_ANSWER)
                data.items.append(
                    Written(cell.name, cell.points, prompt.strip(), model.strip() if seed is None else "")
                )
            if data.items and not all(
                0 < points < math.inf for points in records.graded_cells(data.items[-1]).values()
            ):
                raise UserError("points must be a number above 0.")
    return data


def released(key: LessonData) -> LessonData:
    """What a course's students get: no hidden case, no solution, and nothing that tells a question's answer."""

    def public(item: records.Item) -> records.Item:
        if isinstance(item, Question):
            options = [] if item.kind == "number" else [Option(option.text) for option in item.options]
            return replace(item, options=options, answer="", why="")
        return replace(item, hidden=[], private_solution="") if isinstance(item, Exercise) else item

    return replace(key, edition="course", items=list(map(public, key.items)))


def _rng(seed: int, *names: str) -> np.random.Generator:
    """A stream for each use, so that adding an exercise changes no other's numbers.

    NumPy's seeding can be undone from its output, and students see the questions' numbers; a hash cannot.
    """
    return np.random.default_rng(int.from_bytes(hashlib.sha256(repr((seed, *names)).encode()).digest()))


def _exercise(source: Source, cell: Cell, seed: int | None) -> Exercise:
    ex: spec.Exercise = cell.value
    visible = ex.examples + _draw(ex, _rng(0, cell.name, "visible"), 1)
    if not inspect.signature(ex.solution).parameters:
        visible = [{}]
    if not visible:
        raise UserError("give this exercise a case, with `ex.example(...)` or `@ex.cases`.")
    visible.sort(key=lambda inputs: values.size(list(inputs.values())))
    cases = _solve(ex, visible)
    if all(case.expected is None for case in cases):
        raise UserError("the solution returns nothing, and a check judges only what is returned; return the result.")
    if ex.returns and not all(len(values.decode(case.expected)) == len(ex.returns) for case in cases):
        raise UserError(f"the solution must return the {len(ex.returns)} things that `returns` names.")
    code = without_solution_marks(source.answer(cell.name).text)
    task = Task(cell.name, [case.inputs for case in cases], supplied=ex.given)
    return Exercise(
        cell.name,
        ex.points,
        cases,
        hidden=[] if seed is None else _solve(ex, _draw(ex, _rng(seed, cell.name, "hidden"), HIDDEN_DRAWS)),
        fresh=_fresh(ex, cases, _rng(0, cell.name, "fresh")),
        mistakes=[
            Mistake(known.name, _flow(known.message), _results(run_as_answer(source, task, known.function)))
            for known in ex.mistakes
        ],
        hints=list(map(_flow, ex.hints)),
        returns=list(ex.returns),
        library=ex.library,
        given=ex.given,
        shortcuts=list(ex.shortcuts),
        tolerance=ex.tolerance,
        integers=ex.integers,
        goal=source.code_of(ex.judged_by, "goal") if ex.judged_by else "",
        probe=ex.probe,
        solution=code if seed is None else "",
        private_solution="" if seed is None or ex.library else code,
    )


def without_solution_marks(code: str) -> str:
    return re.sub(r"(?m)^.*(BEGIN|END) SOLUTION.*\n?", "", code).rstrip()


def _draw(ex: spec.Exercise, rng: np.random.Generator, times: int) -> list[dict[str, Any]]:
    return [copy.deepcopy(inputs) for _ in range(times) for generator in ex.generators for inputs in generator(rng)]


def _fresh(ex: spec.Exercise, visible: list[Case], rng: np.random.Generator) -> list[Case]:
    """A few middle-sized cases that are not among the visible ones. They come from no course's seed."""

    def size(case: Case) -> int:
        return values.size(values.decode(list(case.inputs.values())))

    drawn = [case for case in _solve(ex, _draw(ex, rng, 1)) if case not in visible and size(case) >= FRESH_NUMBERS]
    drawn.sort(key=size)
    return drawn[max(0, len(drawn) - FRESH_CASES) // 2 :][:FRESH_CASES]


def _solve(ex: spec.Exercise, drawn: Iterable[dict[str, Any]]) -> list[Case]:
    cases = []
    for inputs in drawn:
        ordered = inspect.signature(ex.solution).bind(**inputs)
        ordered.apply_defaults()
        encoded = {name: values.encode(value) for name, value in ordered.arguments.items()}
        with np.errstate(all="ignore"):
            cases.append(Case(encoded, values.encode(ex.solution(*runner.arguments_of(encoded).values()))))
        for what, value in (("an input", list(encoded.values())), ("the solution's result", cases[-1].expected)):
            if flaw := values.flaw(value):
                raise UserError(f"{what} holds {flaw}, which a check cannot compare; {ONLY_DATA}")
    return cases


def run_as_answer(source: Source, task: Task, function: spec.Function) -> records.Observation:
    """What `function` does as the answer to one of the lesson's exercises."""
    solution = source.namespace[task.name]
    source.namespace[task.name] = function
    try:
        return runner.observe(task, source.namespace)
    finally:
        source.namespace[task.name] = solution


def _results(seen: records.Observation) -> list[records.Outcome]:
    """A mistake's outcomes without its lines of code, which are close to the solution's."""
    return [records.Outcome(one.value, one.error.partition(":")[0], changed=one.changed) for one in seen.outcomes]


def _verify(source: Source, cell: Cell, data: LessonData) -> None:
    """Refuses an exercise whose cases fail a right answer or pass a known wrong one."""
    ex, exercise = cell.value, data.items[-1]
    assert isinstance(exercise, Exercise)
    if exercise.library:
        pkgutil.resolve_name(exercise.library)
    task = runner.task_for(data, exercise)
    for function in [ex.solution, *ex.right_answers]:
        verdicts = judge.verdicts(exercise, run_as_answer(source, task, function))
        for verdict in verdicts if function is ex.solution else verdicts[:1]:
            if verdict.state != "right":
                problem = f"this right answer does not pass. {verdict.seen} {verdict.advice}\n{verdict.example}"
                raise _error_in(function, problem.strip())
    for known, mistake in zip(ex.mistakes, exercise.mistakes, strict=True):
        trials = trials_of(exercise, exercise.cases, mistake.outcomes)
        if len(trials) < len(exercise.cases) or all(trial.right or trial.outcome.error for trial in trials):
            problem = f'the mistake "{known.name}" must finish, and return a wrong result on some visible case.'
            raise _error_in(known.function, problem)
    rng = np.random.default_rng(0)
    guesses = [
        [records.Outcome(values.encode(_guess(values.decode(case.expected), scale, rng))) for case in exercise.cases]
        for scale in (0, 1, -1, 1000, -1000)
    ]
    wrong = guesses + [mistake.outcomes for mistake in exercise.mistakes if exercise.goal]
    if all(trial.right_value for outcomes in wrong for trial in trials_of(exercise, exercise.cases, outcomes)):
        if ex.judged_by:
            problem = "any result meets this goal; have it return a sentence that says what a wrong one lacks."
            raise _error_in(ex.judged_by, problem)
        raise UserError("any result of the right shape would pass; add a case, or lower the tolerance.")
    zeros = trials_of(exercise, exercise.cases, guesses[0])
    if not exercise.goal and all(trial.right_value for trial in zeros) and len(zeros) > 1:
        raise UserError("a result of all zeros would pass; add a case with larger results, or lower the tolerance.")


def _error_in(function: spec.Function, message: str) -> UserError:
    return error_at(function.__code__.co_filename, function.__code__.co_firstlineno, message)


def _guess(expected: Any, scale: float, rng: np.random.Generator) -> Any:
    """A result of the expected form, filled with random numbers between 0 and `scale`."""
    if isinstance(expected, dict):
        return {key: _guess(entry, scale, rng) for key, entry in expected.items()}
    if isinstance(expected, list | tuple):
        return [_guess(entry, scale, rng) for entry in expected]
    return scale * rng.random(np.shape(expected))


def _record_replays(source: Source, cell: Cell, data: LessonData) -> None:
    """Runs the right and the known wrong answers on the visible cases, and keeps what earlier solutions give them."""
    ex, exercise = cell.value, data.items[-1]
    assert isinstance(exercise, Exercise)
    task = runner.task_for(data, exercise, "visible")
    recorders: dict[str, Any] = {name: Recorder(source.namespace[name]) for name in task.replays}
    if not recorders:
        return
    stand_ins = standins.with_aliases(recorders, source.namespace)
    for function in [ex.solution, *ex.right_answers, *(known.function for known in ex.mistakes)]:
        with standins.supplying(function, stand_ins, source.namespace) as recorded:
            probe = exercise.probe if function is ex.solution else None
            run_as_answer(source, replace(task, replays={}, probe=probe), recorded)
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        replays = {name: recorder.finish() for name, recorder in recorders.items()}
    exercise.replays = {name: replay for name, replay in replays.items() if replay.results}


def _question(cell: Cell, rng: np.random.Generator) -> Question:
    asked = cell.value(rng) if callable(cell.value) else cell.value
    if not isinstance(asked, spec.Choice | spec.Number):
        raise UserError(f"`{cell.name}(rng)` must return a Choice, Choices or Number.")
    question = Question(
        cell.name, "number", asked.points, inspect.cleandoc(asked.prompt), hints=list(map(_flow, asked.hints))
    )
    if isinstance(asked, spec.Number):
        if math.isnan(asked.answer):
            raise UserError("the answer is NaN.")
        if not 0 <= asked.tolerance < math.inf:
            raise UserError("the tolerance must be a finite number, 0 or more.")
        wrong = [Option(f"{value:.10g}", _flow(why)) for value, why in asked.wrong]
        return replace(
            question, answer=f"{asked.answer:.10g}", why=_flow(asked.why), options=wrong, tolerance=asked.tolerance
        )
    several, right = isinstance(asked, spec.Choices), sum(option.right for option in asked.options)
    if not 2 <= len(asked.options) <= 8 or right == 0 or (right > 1 and not several):
        raise UserError("give 2 to 8 options: one `yes(...)` in a Choice, and at least one in a Choices.")
    options = [Option(_flow(option.text), _flow(option.why), option.right) for option in asked.options]
    return replace(question, kind="choices" if several else "choice", options=options)


def _flow(text: str) -> str:
    """A triple-quoted string as one line."""
    return " ".join(text.split())
