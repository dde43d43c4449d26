"""Describes a wrong result without knowing the exercise: what kind of thing it is, and how it differs."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from textwrap import indent
from typing import Any

import numpy as np

from hingelab.checks import coerce, compare, runner, values
from hingelab.checks.diagnosis import patterns
from hingelab.checks.trials import Trial

Results = list[tuple[Trial, Any, Any]]  # each trial, with what it got and what was expected

# What NumPy's and Python's commonest complaints mean. Each pattern is sought in the error and the learner's line.
ERRORS = {
    r"^UserError": "A function on that line refused its arguments. Are they in the right order, with the right shapes?",
    r"^RecursionError": "Does the function call itself, where it should call another?",
    r"^NameError": "Is the name misspelt, or defined in a cell that has not been run?",
    r"^ModuleNotFoundError": "Use Python and NumPy alone. Ready-made answers from elsewhere earn nothing.",
    r"bitwise_xor|for \^": "In Python a power is written `**`; `^` means something else.",
    r"^TypeError.*\n.*np\.(max|min)\(0": "`np.max` finds an array's largest entry; `np.maximum` compares two arrays.",
    r"truth value of an array": "`if`, `and`, `max` and `min` take single numbers. NumPy has versions for arrays.",
    r"matmul|not aligned": "In a matrix product, the left side's last length must equal the right side's first.",
    r"cannot reshape": "A reshape keeps the number of entries. Take the sizes from the arguments, as they vary.",
    r"same number of dimensions": "Arrays that are joined need equally many axes. `v[:, None]` makes a column.",
    r"converted to (Python scalars|a scalar index)": "A whole array stands where a single number is needed.",
    r"cannot be interpreted as an integer": "A size must be one integer. Is this a float, or a whole shape?",
    r"ndarray' object has no attribute": "The value is a NumPy array, whose methods differ from a list's.",
    r"object too deep": "That function takes one row at a time, not a table.",
    r"broadcast": "Write down each operand's shape. Broadcasting lines shapes up from the right.",
    r"must be of integer|only integers": "An index must be an integer. Did `/` or `np.zeros` make it a float?",
    r"Cannot cast ufunc": "An operator such as `/=` keeps the array's dtype, so integers cannot take the result.",
    r"^AxisError": "Axes count from 0. How many has the array at that point?",
    r"^IndexError": "Compare each index with the length of its axis, and each argument with the shape it should have.",
}


@dataclass
class Symptom:
    kind: str
    seen: str
    advice: str = ""


def describe(trial: Trial, trials: list[Trial]) -> Symptom:
    """What is wrong in `trial`. The other visible trials may show that it is part of a pattern."""
    symptom = _describe(trial, trials)
    if symptom.kind == "wrong value":
        right = sum(other.right_value for other in trials)
        symptom.seen += f" Your function is right on {right} of {len(trial.exercise.cases)} cases."
    return symptom


def _describe(trial: Trial, trials: list[Trial]) -> Symptom:
    if trial.outcome.error:
        return _describe_error(trial)
    if trial.right_value and trial.floats_for_indices:
        seen = "The numbers are right, but they are floats, and an index must be an integer."
        return Symptom("floats for indices", seen, "`np.zeros` and `/` make floats. Which dtype does your result have?")
    if trial.right_value:
        changed = [f"`{name}`" for name in trial.inputs if name in trial.outcome.changed]
        return Symptom(
            "changes its input",
            f"The result is right, but your function changed its argument {' and '.join(changed)}.",
            "Operators such as `-=`, and assignments to `a[...]`, write into the caller's array. Make a new one.",
        )
    if trial.got is None:
        if trial.outcome.printed:
            return Symptom(
                "returns nothing", "Your function prints, but returns nothing.", "Only `return` hands back a result."
            )
        return Symptom(
            "returns nothing", "Your function returns nothing.", "Does every path through it end in `return`?"
        )
    unpacked = trial.exercise.returns and not isinstance(trial.expected, dict)
    well_formed = not unpacked or coerce.parts(trial.got, trial.expected)
    if trial.exercise.goal and well_formed and compare.finite(trial.got):
        return Symptom("goal not met", trial.unmet_goal)
    if isinstance(trial.expected, list | tuple):
        return _wrong_part(trial, trials)
    return _wrong_entry("Your result", "result", trial, [(other, other.got, other.expected) for other in trials])


def example(trial: Trial) -> str:
    """A case as aligned lines of text: its inputs, then the expected and actual result or the error."""
    rows = [(f"{name} =", values.show(value)) for name, value in trial.inputs.items()]
    if trial.outcome.error:
        rows += [("your line", trial.outcome.line), ("result", trial.outcome.error)]
    elif not trial.right_value:
        shown = [("got", trial.got)] if trial.exercise.goal else [("expected", trial.expected), ("got", trial.got)]
        for label, value in shown:
            named = coerce.parts(value, trial.expected) if trial.exercise.returns else None
            for name, part in zip(trial.exercise.returns, named, strict=True) if named else [("", value)]:
                rows.append((f"{label} {name}".strip(), values.show(part)))
    rows = [(label, values.clip(text, 2000)) for label, text in [*rows, ("printed", trial.outcome.printed)] if text]
    width = max((len(label) for label, _ in rows), default=0) + 1
    return "\n".join(label.rjust(width - 1) + indent(text, " " * width)[width - 1 :] for label, text in rows)


def _describe_error(trial: Trial) -> Symptom:
    error = trial.outcome.error
    if error in (runner.ENDLESS, runner.INTERRUPTED):
        how = "was still running after far more steps than it needs" if error == runner.ENDLESS else "was interrupted"
        return Symptom("does not finish", f"Your function {how}.", "Does the condition of each loop ever become false?")
    if not trial.outcome.line and error.startswith("TypeError"):
        signature = f"{trial.exercise.name}({', '.join(trial.inputs)})"
        return Symptom(
            "wrong parameters", f"Your function could not be called as `{signature}`.", "Keep the given parameters."
        )
    error_and_line = f"{error}\n{trial.outcome.line}"
    advice = next((advice for pattern, advice in ERRORS.items() if re.search(pattern, error_and_line)), "")
    return Symptom("exception", "Your function raised an exception.", advice)


def _wrong_part(trial: Trial, trials: list[Trial]) -> Symptom:
    """Describes the first wrong entry of a result that should be a tuple or a list."""
    names, entries = trial.exercise.returns, coerce.parts(trial.got, trial.expected)
    if entries is None:
        if names:
            return Symptom("wrong form", f"Your function should return {len(names)} things, `({', '.join(names)})`.")
        return _wrong_length("Your result", trial.got, trial.expected)
    if names and compare.same(entries[::-1], trial.expected, trial.exercise.tolerance):
        return Symptom("wrong order", f"The values are right, but the order should be `({', '.join(names)})`.")
    right = [compare.same(*pair, trial.exercise.tolerance) for pair in zip(entries, trial.expected, strict=True)]
    at = right.index(False) if False in right else 0
    results = _entries([(other, other.got, other.expected) for other in trials], at)
    subject, path = (f"Your `{names[at]}`", names[at]) if names else (f"Entry {at} of your result", f"result[{at}]")
    return _wrong_entry(subject, path, trial, results)


def _wrong_entry(subject: str, path: str, trial: Trial, results: Results) -> Symptom:
    """Describes the first array that differs inside dicts and uneven lists. `path` is the code that reaches it."""
    value, wanted = next((value, wanted) for other, value, wanted in results if other is trial)
    if coerce.as_array(wanted) is not None:
        return _wrong_array(subject, trial, results)
    if isinstance(wanted, dict):
        if not isinstance(value, dict):
            return Symptom("wrong form", f"{subject} should be a dict, with {_keys(wanted)}.")
        if missing := [key for key in wanted if key not in value]:
            return Symptom("wrong keys", f"{subject} lacks {_keys(missing)}.")
        if extra := [key for key in value if key not in wanted]:
            return Symptom("wrong keys", f"{subject} should not have {_keys(extra)}.")
    elif not isinstance(wanted, list | tuple):
        return Symptom("wrong value", f"{subject} is not the expected one.")
    elif coerce.parts(value, wanted) is None:
        return _wrong_length(subject, value, wanted)
    for key in wanted if isinstance(wanted, dict) else range(len(wanted)):
        if not compare.same(value[key], wanted[key], trial.exercise.tolerance):
            path += f"[{values.show(key)}]"
            return _wrong_entry(f"Your `{path}`", path, trial, _entries(results, key))
    return Symptom("wrong value", f"{subject} is not the expected one.")


def _wrong_length(subject: str, value: Any, wanted: Collection[Any]) -> Symptom:
    is_list = isinstance(value, list | tuple) or np.ndim(value) > 0
    has = f"has length {len(value)}" if is_list else "is not a list"
    return Symptom("wrong form", f"{subject} {has}. For the input below, a list of length {len(wanted)} is expected.")


def _entries(results: Results, key: Any) -> Results:
    """The entry `key` of each result that has one, beside the expected entry."""

    def has(value: Any, wanted: Any) -> bool:
        if isinstance(wanted, dict):
            return isinstance(value, dict) and key in value and key in wanted
        return isinstance(wanted, list | tuple) and key in range(len(coerce.parts(value, wanted) or []))

    return [(trial, value[key], wanted[key]) for trial, value, wanted in results if has(value, wanted)]


def _keys(keys: Collection[Any]) -> str:
    named = ", ".join(f"`{values.clip(values.show(key), 40)}`" for key in list(keys)[:8])
    return f"the key{'s' * (len(keys) > 1)} {named}" if keys else "no keys"


def _wrong_array(subject: str, trial: Trial, results: Results) -> Symptom:
    """Describes a wrong number or array: its type, its shape, a pattern over all cases, or the rows that differ."""
    value, wanted = next((value, wanted) for other, value, wanted in results if other is trial)
    got, expected, tolerance = coerce.as_array(value), coerce.as_array(wanted), trial.exercise.tolerance
    if got is None or expected is None or got.dtype.kind != expected.dtype.kind:
        kind = "strings" if expected is not None and expected.dtype.kind == "U" else "numbers"
        return Symptom("wrong form", f"{subject} should consist of {kind}, in an array or a list.")
    if all(_transposed(value, wanted, tolerance) for _, value, wanted in results) and got.ndim == 2:
        seen = f"{subject} is the transpose of the expected one."
        return Symptom("transposed", seen, "Which axis should the rows run over?")
    if got.shape != expected.shape:
        return _wrong_shape(subject, got, expected)
    if not compare.finite(got) and compare.finite(expected):
        return Symptom(
            "NaN or overflow",
            f"{subject} holds {'NaN' if np.isnan(got).any() else 'an infinity'} where a finite number is expected.",
            "Look for an overflow, a division by 0, or the log or root of a number that is not positive.",
        )
    if pattern := patterns.find_pattern(results, tolerance):
        return Symptom(pattern.kind, f"{subject} {pattern.seen}.", pattern.advice)
    if got.ndim == 0:
        return Symptom("wrong value", f"{subject} is not the expected one.")
    row_is_right = compare.close(got, expected, tolerance).reshape(len(got), -1).all(axis=1)
    rows = np.flatnonzero(~row_is_right)
    one, many = ("row", "rows") if got.ndim > 1 else ("entry", "entries")
    where = f"{one if len(rows) == 1 else many} {', '.join(map(str, rows[:8]))}{', …' if len(rows) > 8 else ''}"
    return Symptom("wrong value", f"{subject} has the right shape, but differs in {where} below.")


def _transposed(value: Any, wanted: Any, tolerance: float) -> bool:
    got = coerce.as_array(value)
    return got is not None and compare.same(got.T, wanted, tolerance)


def _wrong_shape(subject: str, got: np.ndarray, expected: np.ndarray) -> Symptom:
    has = f"has shape {got.shape}" if got.ndim else "is a single number"
    wanted = f"shape {expected.shape}" if expected.ndim else "a single number"
    advice = ""
    if got.ndim > expected.ndim:
        advice = "Is there an axis left to reduce, or one of length 1 to drop?"
    elif got.ndim < expected.ndim:
        advice = "An axis has gone. Print the shape after each step to find where."
    return Symptom("wrong shape", f"{subject} {has}, where {wanted} is expected.", advice)
