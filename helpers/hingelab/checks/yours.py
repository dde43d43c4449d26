"""`lesson.yours`: gives a demonstration the learner's function as it is now, or a correct one in its place."""

import pkgutil
from collections.abc import Callable
from typing import Any

from IPython.core.getipython import get_ipython

from hingelab.checks import coerce, runner, standins, values
from hingelab.checks.records import Exercise, LessonData, Verdict
from hingelab.checks.waiting import CellSkipper, Waiting
from hingelab.checks.watch import inside_a_check

Function = Callable[..., Any]


class Current:
    """What `lesson.yours` returns. It finds the learner's function each time it is used, so it never goes stale.

    Calling it runs their function if that passes its check, and a correct one if not. A widget runs `answer` instead,
    right or wrong, because it can show the correct result beside theirs.
    """

    def __init__(self, name: str, namespace: dict[str, Any], run: Function) -> None:
        self.__name__, self._namespace, self._run = name, namespace, run
        self._replaced = None
        self._replaced = self.answer  # for `relu = lesson.yours("relu")`, after which the name holds this object

    @property
    def answer(self) -> Any:
        """What the learner has written under the exercise's name, or None."""
        found = self._namespace.get(self.__name__)
        return found._replaced if isinstance(found, Current) else found

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._run(self.answer, args, kwargs)

    def __repr__(self) -> str:
        return f'lesson.yours("{self.__name__}")'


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
        # A cell checks an answer once, however often it calls it, and ends by saying whose functions it used.
        self._chosen: dict[str, tuple[Any, Function]] = {}
        self._used: dict[str, str] = {}
        self._shell = get_ipython()
        if self._shell:
            self._shell.events.register("post_run_cell", self._after_cell)

    def function(self, exercise: Exercise) -> Current:
        name = exercise.name

        def run(answer: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
            if inside_a_check():  # called by an answer, whose check has put stand-ins in place
                function = answer
                if exercise.library and answer is self._namespace.get(name):
                    function = pkgutil.resolve_name(exercise.library)
                return function(*args, **kwargs)
            if name not in self._chosen or self._chosen[name][0] is not answer:
                self._chosen[name] = answer, self._choose(exercise, answer)
            return self._chosen[name][1](*args, **kwargs)

        return Current(name, self._namespace, run)

    def _choose(self, exercise: Exercise, answer: Any) -> Function:
        """The answer if it passes its check, and otherwise its stand-in."""
        name, replaceable = exercise.name, bool(exercise.library or exercise.solution)
        if not self._passes(exercise):
            if replaceable:
                self._say(name, f"Using hingelab's `{name}` until yours passes. Run this cell again when it does.")
            return self._stand_in(exercise)
        self._say(name, f"Using your `{name}`.")
        theirs = self._as_checked(exercise, answer)

        def call(*args: Any, **kwargs: Any) -> Any:
            try:
                return theirs(*args, **kwargs)
            except Exception as error:
                if not replaceable:
                    raise
                result = self._stand_in(exercise)(*args, **kwargs)  # raises too, if the arguments are at fault
                raised = f"{type(error).__name__}: {values.clip(str(error))}"
                self._say(name, f"Using hingelab's `{name}`. Yours passes its check, but here it raised {raised}")
                return result

        return call

    def _as_checked(self, exercise: Exercise, answer: Function) -> Function:
        """The answer as its check runs it: with stand-ins for earlier functions or, if that raises, the learner's."""
        task = runner.task_for(self._data, exercise, "visible")
        earlier = [item for item in self._data.automatic if isinstance(item, Exercise) and item.name in task.replays]
        waiting = {other.name: self._stand_in(other) for other in earlier if not self._passes(other)}
        supplied = standins.with_aliases(waiting | standins.always_right(task, self._namespace), self._namespace)
        model = values.decode(exercise.cases[0].expected)

        def call(*args: Any, **kwargs: Any) -> Any:
            try:
                with standins.supplying(answer, supplied, self._namespace) as independent:
                    return coerce.like(independent(*args, **kwargs), model)
            except Waiting:
                raise
            except Exception:
                return coerce.like(answer(*args, **kwargs), model)

        return call

    def _passes(self, exercise: Exercise) -> bool:
        return all(verdict.state == "right" for verdict in self._verdicts(exercise))

    def _stand_in(self, exercise: Exercise) -> Function:
        """What replaces an answer: the library's function, else the solution, else one that raises `Waiting`."""
        name = exercise.name
        if exercise.library:
            return pkgutil.resolve_name(exercise.library)
        if exercise.solution:
            earlier = standins.always_right(runner.task_for(self._data, exercise), self._namespace)
            return standins.define_solutions({name: exercise.solution}, self._namespace | earlier)[name]
        if self._skipper is None and self._shell:
            self._skipper = CellSkipper(self._shell, lambda reason: self._note([reason]))

        def wait(*args: Any, **kwargs: Any) -> Any:
            raise Waiting(f"This cell needs your `{name}`. Once that passes its check, run the cells from there again.")

        return wait

    def _say(self, name: str, line: str) -> None:
        if self._shell:
            self._used[name] = line
        else:
            self._note([line])

    def _after_cell(self, result: object) -> None:
        if self._used:
            self._note(list(self._used.values()))
        self._chosen, self._used = {}, {}
