"""Turns what an answer did into a verdict for each of its graded cells."""

from msgspec.structs import replace

from hingelab.checks import questions, runner, values
from hingelab.checks.diagnosis import mistakes, symptoms
from hingelab.checks.records import (
    Edition,
    Exercise,
    Growth,
    Observation,
    Outcome,
    Probe,
    Question,
    Verdict,
    graded_cells,
)
from hingelab.checks.trials import Trial, read_value, trials_of


def verdicts(item: Exercise | Question, seen: Observation, edition: Edition = "key") -> list[Verdict]:
    """One verdict for each graded cell of `item`, given what `runner.observe` saw.

    The edition matters only for a question, where it decides how much the verdict gives away.
    """
    grade_ids = list(graded_cells(item))
    verdict = Verdict(grade_ids[0], item.name, "untried", item.points)
    if seen.failure:
        verdict.state, verdict.seen, verdict.mistake = "wrong", values.clip(seen.failure), "could not be run"
    elif not seen.outcomes:
        verdict.seen = f"`{item.name}` is not defined. Has its cell been run?"
    if isinstance(item, Question):
        outcome = seen.outcomes[0] if seen.outcomes and not seen.failure else Outcome()
        questions.fill_verdict(item, read_value(outcome), edition, verdict)
        return [verdict]
    if seen.outcomes and not seen.failure:
        _judge_exercise(item, seen, verdict)
    if item.probe is None:
        return [verdict]
    part = Verdict(grade_ids[1], f"{item.name}, {item.probe.part}", verdict.state, item.probe.points)
    if verdict.state == "right" and seen.growth:
        return [verdict, _judge_growth(item.probe, seen.growth, part)]
    state = "untried" if verdict.state == "untried" else "wrong"
    return [verdict, replace(part, state=state, seen="This part is checked once the results are right.")]


def _judge_exercise(exercise: Exercise, seen: Observation, verdict: Verdict) -> None:
    """Fills in `verdict`, which arrives as "untried", from the outcomes of the visible and hidden cases."""
    if seen.outcomes[0].error == runner.UNWRITTEN:
        verdict.seen = "Replace `raise NotImplementedError()` with your code, run that cell, then this one."
        return
    verdict.state = "wrong"
    visible = trials_of(exercise, exercise.cases, seen.outcomes)
    hidden = trials_of(exercise, exercise.hidden, seen.outcomes[len(exercise.cases) :])
    # `runner.task_for` repeats the visible cases after the hidden ones, if only there it can supply earlier solutions.
    cases = len(exercise.cases + exercise.hidden)
    again = trials_of(exercise, exercise.cases, seen.outcomes[cases:])
    if len(again) == len(exercise.cases) and all(trial.right for trial in again):
        visible = again
    if seen.shortcut:
        # The name comes from the submission's process, which has seen the hidden inputs.
        package = next((name for name in ("scipy", "sklearn") if seen.shortcut.startswith(name)), "hingelab")
        verdict.seen = f"Your function hands the job to a ready-made one from `{package}`."
        verdict.advice = "That is wise in real work, but here the points are for writing it, with Python and NumPy."
        verdict.mistake = "calls a ready-made version"
    elif wrong := [trial for trial in visible if not trial.right]:
        _explain_failure(exercise, visible, wrong, seen, verdict)
    elif len(seen.outcomes) < cases or not all(trial.right for trial in hidden):
        verdict.seen = "It passes the cases in the notebook, but not new ones of the same kind."
        verdict.advice = "Does it rely on particular sizes or values?"
        verdict.mistake = "fails on hidden cases"
    else:
        verdict.state = "right"
        verdict.seen = "It meets the goal." if exercise.goal else f"It passes all {len(visible + hidden)} cases."


def _explain_failure(
    exercise: Exercise, trials: list[Trial], wrong: list[Trial], seen: Observation, verdict: Verdict
) -> None:
    """Fills in what was seen, an example and the likely cause: a known mistake's message, or else general advice."""
    mistake, trial = mistakes.recognise(exercise, trials) or (None, wrong[0])
    symptom = symptoms.describe(trial, trials)
    verdict.seen, verdict.example = symptom.seen, symptoms.example(trial)
    if mistake:
        verdict.advice, verdict.mistake = mistake.message.strip(), mistake.name
        return
    verdict.advice, verdict.mistake = symptom.advice, symptom.kind
    if seen.notebook_data and trial.inputs:
        names = ", ".join(f"`{values.clip(name, 40)}`" for name in seen.notebook_data[:4])
        verdict.advice += (
            f" It reads {names} from the notebook, but each case brings its own data and sizes as arguments."
        )
    if seen.relied_on:
        names = ", ".join(f"`{values.clip(name, 40)}`" for name in seen.relied_on[:4])
        verdict.advice += (
            f" This check had to run your own {names}, so the fault may lie there: get that to pass first."
        )
    verdict.advice = verdict.advice.strip()


def _judge_growth(probe: Probe, growth: Growth, verdict: Verdict) -> Verdict:
    """The verdict on an exercise's "vectorised" or "memory" part, from its run on an enlarged input."""
    if probe.part == "vectorised" and (growth.error == runner.ENDLESS or growth.extra_steps >= growth.extra_rows / 2):
        seen = "The results are right, but Python takes more steps as the input grows."
        advice = (
            "A loop, a comprehension and `np.apply_along_axis` all visit rows one by one. "
            "Which operation on whole arrays does the same?"
        )
        return replace(verdict, state="wrong", seen=seen, advice=advice, mistake="loops over rows")
    if probe.megabytes is not None and (growth.megabytes > probe.megabytes or "MemoryError" in growth.error):
        seen = (
            f"The results are right, but on a larger input it needs far more than the {probe.megabytes:g} MB allowed."
        )
        advice = "Which temporary array dwarfs both the inputs and the result? On real images it would not fit."
        return replace(verdict, state="wrong", seen=seen, advice=advice, mistake="huge intermediate array")
    if growth.error not in ("", runner.ENDLESS):
        seen = "The results are right, but it does not finish on a larger input."
        return replace(verdict, state="wrong", seen=seen, mistake="fails on a larger input")
    loop_free = "Its number of Python steps does not grow with the input."
    return replace(verdict, seen=loop_free if probe.part == "vectorised" else "It stays within the memory allowed.")
