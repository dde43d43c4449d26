"""`lesson.yours`: gives a demonstration the learner's function, or a correct one in its place."""

import functools
import pkgutil
from collections.abc import Callable
from typing import Any

from IPython.core.getipython import get_ipython

from hingelab.checks import coerce, runner, standins, values
from hingelab.checks.records import Exercise, LessonData, Verdict
from hingelab.checks.waiting import CellSkipper, Waiting
from hingelab.checks.watch import inside_a_check


class Yours:
    """`verdicts` checks an exercise in `namespace`, and `note` shows lines under the running cell."""

    def __init__(
        self,
        data: LessonData,
        namespace: dict[str, Any],
        verdicts: Callable[[Exercise], list[Verdict]],
        note: Callable[[list[str]], None],
    ) -> None:
        self._data, self._namespace, self._verdicts, self._note = data, namespace, verdicts, note
        self._skipper: CellSkipper | None = None

    def function(self, exercise: Exercise) -> Callable[..., Any]:
        name = exercise.name
        if inside_a_check():  # called by an answer, whose check has put stand-ins in place
            return pkgutil.resolve_name(exercise.library) if exercise.library else self._namespace[name]
        if not self._passes(exercise):
            if exercise.library or exercise.solution:
                self._note([f"Using hingelab's `{name}` until yours passes. Run this cell again when it does."])
            return self._stand_in(exercise)
        self._note([f"Using your `{name}`."])
        function = self._namespace[name]
        task = runner.task_for(self._data, exercise, "visible")
        earlier = [item for item in self._data.automatic if isinstance(item, Exercise) and item.name in task.replays]
        waiting = {other.name: self._stand_in(other) for other in earlier if not self._passes(other)}
        supplied = standins.with_aliases(waiting | standins.always_right(task, self._namespace), self._namespace)
        model = values.decode(exercise.cases[0].expected)

        @functools.wraps(function)
        def call(*args: Any, **kwargs: Any) -> Any:
            # As in the check: with stand-ins for earlier functions and, if that raises, with the learner's own.
            try:
                with standins.supplying(function, supplied, self._namespace) as independent:
                    return coerce.like(independent(*args, **kwargs), model)
            except Waiting:
                raise
            except Exception:
                return coerce.like(function(*args, **kwargs), model)

        return call

    def _passes(self, exercise: Exercise) -> bool:
        return all(verdict.state == "right" for verdict in self._verdicts(exercise))

    def _stand_in(self, exercise: Exercise) -> Callable[..., Any]:
        """What replaces an answer: the library's function, else the solution, else one that raises `Waiting`."""
        name = exercise.name
        if exercise.library:
            return pkgutil.resolve_name(exercise.library)
        if exercise.solution:
            earlier = standins.always_right(runner.task_for(self._data, exercise), self._namespace)
            return standins.define_solutions({name: exercise.solution}, self._namespace | earlier)[name]
        if self._skipper is None and (shell := get_ipython()):
            self._skipper = CellSkipper(shell, lambda reason: self._note([reason]))

        def wait(*args: Any, **kwargs: Any) -> Any:
            if inside_a_check() and self._namespace.get(name, wait) is not wait:
                return self._namespace[name](*args, **kwargs)
            raise Waiting(f"This cell needs your `{name}`. Once that passes its check, run the cells from there again.")

        return wait
