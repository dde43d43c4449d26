"""Recognises a known mistake: the learner's function gives the same results as that mistake, case after case."""

from hingelab.checks import compare
from hingelab.checks.records import Exercise, Mistake
from hingelab.checks.trials import Trial, trials_of


def recognise(exercise: Exercise, trials: list[Trial]) -> tuple[Mistake, Trial] | None:
    """The one mistake that explains the results, and the smallest case that shows it."""
    if len(trials) < len(exercise.cases):
        return None
    exact, partial = [], []
    for mistake in exercise.mistakes:
        pairs = list(zip(trials, trials_of(exercise, exercise.cases, mistake.outcomes), strict=True))
        # Two people who make one mistake often crash or overflow on different cases, but their numbers agree.
        if any(_numbers_differ(trial, known) for trial, known in pairs):
            continue
        agreeing = [trial for trial, known in pairs if _behave_alike(trial, known)]
        # Any typo can raise an exception, so only results count as evidence.
        evidence = [trial for trial in agreeing if not trial.right and not trial.outcome.error]
        numeric = [trial for trial in evidence if _has_numbers(trial)]
        if evidence and len(agreeing) == len(pairs):
            exact.append((mistake, evidence[0]))
        elif len(numeric) >= 3:
            partial.append((mistake, numeric[0]))
    found = exact or partial
    return found[0] if len(found) == 1 else None


def _numbers_differ(trial: Trial, known: Trial) -> bool:
    return not _behave_alike(trial, known) and _has_numbers(trial) and _has_numbers(known)


def _has_numbers(trial: Trial) -> bool:
    """Whether the call returned data without NaN or infinity."""
    return not trial.outcome.error and compare.finite(trial.got)


def _behave_alike(trial: Trial, known: Trial) -> bool:
    """Whether the answer and a known mistake both raised an error on a case, or both gave the same result."""
    if trial.outcome.error or known.outcome.error:
        return bool(trial.outcome.error and known.outcome.error)
    if known.outcome.changed and known.outcome.changed != trial.outcome.changed:
        return False
    return trial.outcome.value == known.outcome.value or compare.same(trial.got, known.got, trial.exercise.tolerance)
