"""Runs a learner's answer on a task's inputs and reports what it did. It never sees an expected value."""

import dis
import inspect
import io
import tracemalloc
import warnings
from collections.abc import Callable, Container
from contextlib import redirect_stderr, redirect_stdout
from types import CodeType, FunctionType
from typing import Any, Literal

import numpy as np

from hingelab.checks import standins, values
from hingelab.checks.records import (
    Exercise,
    Growth,
    LessonData,
    Observation,
    Outcome,
    Probe,
    Question,
    Replay,
    Task,
    Value,
)
from hingelab.checks.standins import Namespace
from hingelab.checks.watch import Stopped, Watch, learners_line

ENDLESS = "stopped: too many steps"
INTERRUPTED = "stopped: interrupted"
UNWRITTEN = "NotImplementedError"
ENDS_THE_RUN = (ENDLESS, INTERRUPTED, UNWRITTEN)  # after these, no further case is tried

Part = Literal["all", "visible", "hidden", "probe"]


def task_for(lesson: LessonData, item: Exercise | Question, part: Part = "all") -> Task:
    """What to run for an item: all of it, or only its visible cases, its hidden cases or its enlarged input.

    Only "visible" holds nothing secret, so only its texts may be shown to a student. The others may hold hidden cases
    and earlier solutions. The outcomes of "visible" followed by those of "hidden" are judged as those of "all" are.
    """
    if isinstance(item, Question):
        return Task(item.name)
    position = [other.name for other in lesson.items].index(item.name)
    earlier = [other for other in lesson.items[:position] if isinstance(other, Exercise)]
    supplied, solutions, replays = {}, {}, {}
    for other in earlier:
        if other.library:
            supplied[other.name] = other.library
        elif other.solution or (other.private_solution and part != "visible"):
            solutions[other.name] = other.solution or other.private_solution
        else:
            replays[other.name] = item.replays.get(other.name, Replay())
    # Hidden cases come last, so that nothing an answer remembers of them can reach a visible case's message.
    cases = {
        "all": item.cases + item.hidden,
        "visible": item.cases,
        # A visible case that failed for want of an earlier solution has a second chance here.
        "hidden": item.hidden + item.cases if solutions else item.hidden,
        "probe": item.cases[-1:],
    }
    return Task(
        item.name,
        calls=[case.inputs for case in cases[part]],
        supplied=supplied | item.given,
        shortcuts=[*item.shortcuts, item.library, item.name],
        probe=item.probe if part in ("all", "probe") else None,
        probe_call=0 if part == "probe" else len(item.cases) - 1,
        solutions=solutions,
        replays=replays,
    )


def observe(task: Task, namespace: Namespace) -> Observation:
    """Runs the answer that `namespace` holds on each of the task's calls, and records what it did.

    Earlier exercises are replaced by stand-ins while it runs. For a question, it only reads the variable.
    """
    if task.name not in namespace:
        return Observation()
    answer = namespace[task.name]
    if task.calls is None:
        return Observation([Outcome(values.encode(answer))])
    if not callable(answer):
        return Observation(failure=f"`{task.name}` is no longer a function: another cell has reused its name.")
    always_right = standins.always_right(task, namespace)
    relied_on: set[str] = set()
    replayed = {
        name: standins.replay_function(name, one, namespace.get(name), relied_on) for name, one in task.replays.items()
    }
    supplied = standins.with_aliases(replayed | always_right, namespace)
    read = _variables_read(answer, namespace, supplied)
    for name, value in read.items():
        if type(value).__module__.startswith("hingelab.widgets"):
            failure = f"It reads the widget `{name}`, which is not saved with the notebook. Paste the numbers instead."
            return Observation(failure=failure)

    allowed = [inspect.unwrap(function) for function in (*always_right.values(), standins.recall)]
    watch = Watch(namespace, task.shortcuts, {one.__code__ for one in allowed if hasattr(one, "__code__")})
    seen = Observation(notebook_data=[name for name in read if name not in supplied and _is_data(read[name])])
    with standins.supplying(answer, supplied, namespace) as independent:
        seen.outcomes, seen.growth = _run_cases(independent, task, watch)
    # The answer may rely on what the learner's own, equally right, earlier function does: other parameters, a dtype.
    if _any_exception(seen.outcomes) and (independent is not answer or read.keys() & supplied.keys()):
        outcomes, growth = _run_cases(answer, task, watch)
        if not any(outcome.error for outcome in outcomes):
            seen.outcomes, seen.growth = outcomes, growth
    seen.shortcut, seen.relied_on = watch.shortcut, sorted(relied_on)
    return seen


def _run_cases(answer: Callable[..., Any], task: Task, watch: Watch) -> tuple[list[Outcome], Growth | None]:
    """The outcome of each call and, if the task has a probe and no call failed, the growth."""
    assert task.calls is not None
    outcomes = []
    for inputs in task.calls:
        outcomes.append(_call_once(answer, arguments_of(inputs), watch))
        if outcomes[-1].error in ENDS_THE_RUN:
            break
    if task.probe and not any(outcome.error for outcome in outcomes):
        return outcomes, _measure_growth(answer, task.calls[task.probe_call], task.probe, watch)
    return outcomes, None


def _any_exception(outcomes: list[Outcome]) -> bool:
    """Whether a call raised an ordinary exception, in a run that was not ended early."""
    return any(outcome.error for outcome in outcomes) and outcomes[-1].error not in ENDS_THE_RUN


class _Printed(io.StringIO):
    """Keeps only the start of what is printed."""

    def write(self, text: str) -> int:
        if self.tell() < 1000:
            super().write(text[:1000])
        return len(text)


def arguments_of(inputs: dict[str, Value]) -> Namespace:
    """A case's inputs as fresh Python values."""
    return {name: values.decode(value, lambda source: eval(source, {"np": np})) for name, value in inputs.items()}


def _call_once(answer: Callable[..., Any], arguments: Namespace, watch: Watch) -> Outcome:
    """Calls the answer, and records its result or error, what it printed and which arguments it changed."""
    before = {name: values.encode(value) for name, value in arguments.items()}
    outcome, printed = Outcome(), _Printed()
    # Stock nbgrader zeroes a cell that writes anything to stderr, and a warning is not a wrong answer.
    with redirect_stdout(printed), redirect_stderr(printed), warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        try:
            with watch.running():
                result = answer(*arguments.values())  # by position, so parameters may be renamed
            outcome.value = values.encode(result)
        except BaseException as error:
            outcome.error, outcome.line = _error_text(error), values.clip(learners_line(error, watch.namespace))
    outcome.changed = [name for name, value in arguments.items() if values.encode(value) != before[name]]
    outcome.printed = values.clip(printed.getvalue().rstrip())
    return outcome


def _error_text(error: BaseException) -> str:
    for kind, reason in ((Stopped, ENDLESS), (KeyboardInterrupt, INTERRUPTED), (NotImplementedError, UNWRITTEN)):
        if isinstance(error, kind):
            return reason
    return values.clip(f"{type(error).__name__}: {error}")


def _measure_growth(answer: Callable[..., Any], inputs: dict[str, Value], probe: Probe, watch: Watch) -> Growth:
    """Runs the answer on one case and on an enlarged copy, to count the extra steps and the peak of memory."""
    small, large = arguments_of(inputs), arguments_of(inputs)
    large.update({name: np.tile(large[name], repeats) for name, repeats in probe.tile.items()})
    extra_rows = min(len(large[name]) - len(small[name]) or large[name].size for name in probe.tile)
    _call_once(answer, small, watch)
    steps = watch.lines + watch.calls
    tracemalloc.start()
    try:
        # Only the work is measured here. The result was judged on the cases.
        error = _call_once(lambda: answer(*large.values()) is None, {}, watch).error
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    return Growth(watch.lines + watch.calls - steps, extra_rows, peak / 1e6, error)


def _variables_read(function: Any, namespace: Namespace, supplied: Container[str]) -> Namespace:
    """The notebook's variables that a function reads, directly or through its helpers."""
    found: Namespace = {}
    pending = [function.__code__] if isinstance(function, FunctionType) else []
    while pending:
        code = pending.pop()
        pending += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
        names = {step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"}
        for name in sorted(names & namespace.keys() - found.keys()):
            found[name] = value = namespace[name]
            if name not in supplied and isinstance(value, FunctionType) and value.__globals__ is namespace:
                pending.append(value.__code__)
    return found


def _is_data(value: Any) -> bool:
    """Whether a notebook's variable looks like data or a size, which an answer should take from its arguments."""
    if isinstance(value, int):
        return value > 1  # 0 and 1 are a margin, an axis or a flag, and not a size
    return isinstance(value, np.ndarray | list) or type(value).__module__.startswith("hingelab.datasets")
