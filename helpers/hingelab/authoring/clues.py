"""Records what the search for a faulty line needs to know of the right answers: milestones and properties."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from hingelab.authoring import spec
from hingelab.authoring.source import Source
from hingelab.checks import runner, values
from hingelab.checks.diagnosis import isolation, listing, milestones, properties
from hingelab.checks.diagnosis.machine import Machine, snapshot
from hingelab.checks.records import Exercise, LessonData, Milestones
from hingelab.checks.standins import Namespace

CASES = 4  # that have milestones
MOST_INPUTS = 80  # numbers in such a case
MOST_NUMBERS = 1200  # in one exercise's milestones, which keeps the check data small


def add(source: Source, ex: spec.Exercise, data: LessonData) -> None:
    """Gives the last exercise of `data` its milestones and properties, unless it is judged by a goal."""
    exercise = data.items[-1]
    assert isinstance(exercise, Exercise)
    if exercise.goal or not exercise.cases[0].inputs:
        return
    arguments = [runner.arguments_of(case.inputs) for case in exercise.cases]

    def solve(inputs: Namespace) -> Any:
        with suppress(Exception):
            return ex.solution(*map(snapshot, inputs.values()))

    with isolation.isolated():
        exercise.milestones = _milestones(source, ex, data, arguments)
        for key in properties.PROPERTIES:
            if properties.outcomes(key, solve, arguments, exercise.tolerance) == {True}:
                exercise.properties.append(key)


def _milestones(source: Source, ex: spec.Exercise, data: LessonData, arguments: list[Namespace]) -> Milestones:
    """The distinct values of the right answers' variables and expressions, on a few cases of different sizes."""
    small = [at for at, inputs in enumerate(arguments) if values.size(inputs) <= MOST_INPUTS]
    cases = sorted({small[len(small) * part // CASES - 1] for part in range(1, CASES + 1)} if small else ())
    if len(cases) < 2:
        return Milestones()
    met = {tuple(milestones.mark(arguments[case][name]) for case in cases) for name in arguments[0]}
    kept, room = [], MOST_NUMBERS
    for function in [ex.solution, *ex.right_answers]:
        found = [_values(source, function, data, arguments[case]) for case in cases]
        for key in found[0]:
            arrays = [_as_array(one.get(key)) for one in found]
            marks, size = tuple(map(milestones.mark, arrays)), sum(array.size for array in arrays)
            usable = all(array.size and np.isfinite(array).all() for array in arrays)
            if usable and marks not in met and len(set(marks)) > 1 and size <= min(room, MOST_NUMBERS // 6):
                met.add(marks)
                kept.append(
                    [(array.round(6) + 0 if array.dtype.kind == "f" else array + 0).tolist() for array in arrays]
                )
                room -= size
    return Milestones(cases, kept)


def _values(source: Source, function: spec.Function, data: LessonData, arguments: Namespace) -> dict[Any, Any]:
    """What each variable and each part of each line of `function` gives in one call."""
    names = [item.name for item in data.items]
    solution, source.namespace[names[-1]] = source.namespace[names[-1]], function
    try:
        lines = listing.read(
            names[-1], source.namespace, names, lambda path: source.texts.get(path, "").splitlines(True)
        )
    finally:
        source.namespace[names[-1]] = solution
    recorder, parts = milestones.Recorder(), defaultdict(list)
    inner = [[compile(part, "<part>", "eval") for part in _parts(line)] for line in lines]

    def tap(at: int, value: Any, variables: Namespace) -> Any:
        for position, code in enumerate(inner[at]):
            with suppress(Exception):  # such as a part that needs a comprehension's variable
                parts[at, position].append(snapshot(eval(code, variables)))
        return recorder(at, value, variables)

    run = Machine(names[-1], dict(source.namespace), lines).run(lines, arguments, tap, record=True)
    returned = {at for at, line in enumerate(lines) if line.place.function == names[-1] and line.head == "return "}
    named = {key: value for key, value in recorder.readings(run, lines) if key[0] not in returned}
    return named | {key: seen[0] if len(seen) == 1 else seen for key, seen in parts.items()}


def _parts(line: listing.Line) -> Iterator[str]:
    """The expressions inside a line's value, as far as they compute something."""
    whole = ast.parse(line.value or "0", mode="eval").body
    for node in ast.walk(whole):
        if node is not whole and isinstance(node, ast.BinOp | ast.Call | ast.Subscript | ast.Compare | ast.ListComp):
            yield ast.unparse(node)


def _as_array(value: Any) -> np.ndarray:
    """A value with its own shape if it has one, and otherwise its numbers in a row."""
    with suppress(ValueError, TypeError):
        if (array := np.asarray(value)).dtype.kind in "biuf":
            return array.astype(float) if array.dtype.kind == "f" else array
    return milestones.numbers(value)
