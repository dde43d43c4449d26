"""`lesson`, the object through which a notebook checks answers and asks for help."""

import functools
import os
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display
from msgspec.structs import replace

from hingelab import content
from hingelab.checks import demos, follow_up, judge, questions, records, render, runner
from hingelab.checks.diagnosis import unparsed
from hingelab.checks.diagnosis.locate import locate
from hingelab.checks.records import Exercise, Item, LessonData, Question, Verdict, Written
from hingelab.checks.scorecard import ScoreCard
from hingelab.checks.watch import inside_a_check
from hingelab.checks.yours import Yours
from hingelab.errors import UserError


class NotPassed(UserError):
    """Says that a check did not pass. It is raised only under nbgrader, which gives full marks unless a cell raises."""


class Lesson:
    """Checks the answers in the notebook that creates it, and gives hints and solutions.

    Parameters
    ----------
    name : str
        The lesson's name, such as "04_svm_loss".
    course : bool, default False
        Whether the notebook was handed out in a course. Its check data is then in the folder `checks` beside it.
    """

    def __init__(self, name: str, course: bool = False) -> None:
        self._name, self._course = name, course
        self._namespace = sys._getframe(1).f_globals
        self._folder = Path.cwd()
        self._nbgrader_step = os.environ.get("NBGRADER_EXECUTION", "")
        self._hints_given: Counter[str] = Counter()
        demos.keep_apart()

    def check(self, name: str, part: str = "") -> None:
        """Show whether an answer is not tried, not yet right, or right.

        For a wrong function it also shows the likely cause, and the smallest input on which the function fails.
        In a notebook it then looks for the faulty line, and adds that to the message.

        Parameters
        ----------
        name : str
            The exercise or question, such as "svm_loss".
        part : str, optional
            "vectorised" or "memory", to check that separately scored part of an exercise that has one.
        """
        item = self._find(name, Exercise | Question)
        seen = self._observe(item)
        verdict = judge.verdicts(item, seen, self._data.edition)[-1 if part else 0]
        passed = verdict.state in ("right", "recorded")
        if self._nbgrader_step and not passed:
            raise NotPassed(render.text(verdict))
        if unread := unparsed.explain(item.name, self._namespace):
            seen_now = f"That is an earlier version. {unread}" if passed else unread
            verdict = replace(verdict, seen=seen_now, advice="", example="")
        if passed or part:
            _show(render.text(verdict), render.html(verdict))
            return
        offer = f'Stuck? `lesson.hint("{name}")` gives a hint.' if item.hints else self._solution_offer(name)
        after_hints = self._solution_offer(name) if item.hints or verdict.mistake else ""
        footer = render.folded_hints(item.hints, after_hints)
        # Only a kernel has a reader who waits for the line. A grader's shell and a build's trial run have none.
        if isinstance(item, Exercise) and verdict.example and hasattr(get_ipython(), "kernel"):
            task = runner.task_for(self._data, item)
            follow_up.show(verdict, offer, footer, lambda: locate(item, task, seen, self._namespace))
        else:
            _show(f"{render.text(verdict)}\n{offer}".strip(), render.html(verdict, footer))

    def hint(self, name: str) -> None:
        """Show the hints for an exercise or a question: one more each time you call it.

        Parameters
        ----------
        name : str
            The exercise or question, such as "svm_loss".
        """
        item = self._find(name, Item)
        name, hints = item.name, getattr(item, "hints", [])
        if not item.points:
            _note(["A prediction has no hints and is never scored. Guess, and the cells below will show what happens."])
            return
        self._hints_given[name] += 1
        given = hints[: self._hints_given[name]]
        lines = [f"Hint {number} of {len(hints)}. {hint}" for number, hint in enumerate(given, 1)]
        more = "Run this again for the next one." if given != hints else self._solution_offer(name)
        _note([*lines, more or "There are no more hints."])

    def solution(self, name: str) -> None:
        """Show an exercise's solution, a question's explained answer, or a model of a written answer.

        A notebook from a course has none of these.

        Parameters
        ----------
        name : str
            The exercise, question or written answer, such as "svm_loss".
        """
        item = self._find(name, Item)
        if self._data.edition != "study":
            _note(["In a course, your instructor decides when solutions are shown. Hints are always available."])
        elif isinstance(item, Exercise):
            _show(item.solution, render.box("recorded", render.preformatted(item.solution)))
        elif isinstance(item, Written):
            _show(item.model, render.box("recorded", render.markdown(item.model)))
        else:
            _note(questions.explanation(item))

    def reveal(self, name: str) -> None:
        """Show whether your prediction came true, and why. Until you have made one, it gives nothing away.

        Parameters
        ----------
        name : str
            The variable that holds the prediction. Predictions are never scored.
        """
        prediction = self._find(name, Question)
        if prediction.points:
            raise UserError(f'{name} is not a prediction; use lesson.check("{name}").')
        verdict = self._verdicts(prediction, "key")[0]
        if verdict.state == "untried":
            _note([f"Make your prediction in `{name}` above, then run this cell to compare."])
        elif verdict.mistake == questions.UNREADABLE:
            _note([verdict.seen])
        else:
            outcome = "That is what happens." if verdict.state == "right" else "It turns out otherwise."
            _note([f"{verdict.seen} {outcome}", *verdict.notes])

    def yours(self, name: str) -> Callable[..., Any]:
        """Return a function that runs your answer as it is at the time of each call.

        In a cell it runs yours if that passes its check, and a correct one until then; a note says which. A widget runs
        yours right or wrong, and shows the right value too. If there is no correct one to lend, as in some courses, a
        cell that calls it is skipped with a note.

        Parameters
        ----------
        name : str
            The exercise, such as "svm_loss".

        Returns
        -------
        callable
            A function with the exercise's parameters.
        """
        return self._yours.function(self._find(name, Exercise))

    def score(self) -> None:
        """Show the points that your saved notebook earns when it is run from the top, and what to do next.

        If the answers in the running kernel get other results, it shows those too, and says why they may differ.
        """
        verdicts = [verdict for item in self._data.automatic for verdict in self._verdicts(item)]
        card = ScoreCard(self._data, verdicts)
        if hasattr(get_ipython(), "kernel") and not self._nbgrader_step:  # a grader is already running the saved one
            from hingelab.workspace.saved_score import score_card

            card = score_card(self._data, verdicts, self._folder, self._namespace)
        _show(*card.text_and_html())

    @functools.cached_property
    def _data(self) -> LessonData:
        """The lesson's check data, read on first use."""
        if self._course and self._nbgrader_step == "autograde":
            # nbgrader runs a submission in <course>/autograded/<student>/<lesson>.
            return records.load(content.key_file(self._folder.parents[2], self._name))
        # A course has its own points and numbers, so the installed lesson cannot stand in for its data.
        for folder in [self._folder] if self._course else [self._folder, content.NOTEBOOKS]:
            if (path := content.checks_file(folder, self._name)).exists():
                data = records.load(path)
                if (data.edition == "course") == self._course:
                    return data
        raise UserError(f"Keep this notebook beside the folder `checks` that came with it, which holds {path.name}.")

    @functools.cached_property
    def _yours(self) -> Yours:
        return Yours(self._data, self._namespace, self._verdicts, _note)

    def _find(self, name: str, kind: Any) -> Any:
        """The item or prediction with this name, which must be an instance of `kind`."""
        # A learner may pass the function itself, or a label from the score card, such as "l1_distances, memory".
        name = str(getattr(name, "__name__", name)).partition(",")[0].strip()
        items = {item.name: item for item in self._data.items + self._data.predictions if isinstance(item, kind)}
        if name not in items:
            raise UserError(f"This lesson has no task {name!r}; give one of these in quotes: {', '.join(items)}.")
        return items[name]

    def _verdicts(self, item: Exercise | Question, edition: records.Edition | None = None) -> list[Verdict]:
        return judge.verdicts(item, self._observe(item), edition or self._data.edition)

    def _observe(self, item: Exercise | Question) -> records.Observation:
        if inside_a_check():
            raise RuntimeError("A check cannot run inside an answer; move this line out of your function.")
        return runner.observe(runner.task_for(self._data, item), self._namespace)

    def _solution_offer(self, name: str) -> str:
        offer = f'To see the solution, run `lesson.solution("{name}")` in a new cell.'
        return offer if self._data.edition == "study" else ""


def _show(plain: str, marked: str) -> None:
    display({"text/plain": plain, "text/html": marked}, raw=True)


def _note(lines: list[str]) -> None:
    _show("\n".join(lines), render.box("recorded", render.paragraphs(list(map(render.inline, lines)))))
