"""Adds up a lesson's verdicts, and says what to do next."""

from dataclasses import dataclass

from hingelab.checks import render
from hingelab.checks.records import LessonData, Verdict, Written, total_points


@dataclass
class ScoreCard:
    lesson: LessonData
    verdicts: list[Verdict]

    @property
    def open(self) -> list[Verdict]:
        """The verdicts that still need work."""
        return [verdict for verdict in self.verdicts if verdict.state in ("untried", "wrong")]

    @property
    def state(self) -> str:
        if all(verdict.state == "untried" for verdict in self.verdicts):
            return "not started"
        return "in progress" if self.open else "done"

    @property
    def points(self) -> str:
        """The total in words, such as "12 of 20"."""
        earned, possible = sum(verdict.points for verdict in self.verdicts), total_points(self.lesson.automatic)
        pending = sum(verdict.max_points for verdict in self.verdicts if verdict.state == "recorded")
        return f"{earned:g} of {possible:g}" + (f", and up to {pending:g} more after grading" if pending else "")

    def text_and_html(self) -> tuple[str, str]:
        """The whole card, as plain text and as HTML."""
        rows = [
            (
                verdict.label,
                f"{render.SIGNS[verdict.state]} {render.WORDS[verdict.state]}",
                f"{'?' if verdict.state == 'recorded' else format(verdict.points, 'g')} / {verdict.max_points:g}",
            )
            for verdict in self.verdicts
        ]
        head = f"{self.lesson.title}. Points: {self.points}."
        notes = [f"Next: `{self.open[0].label}`." if self.open else "Nothing is left to do. Save the notebook."]
        for item in self.lesson.items:
            if isinstance(item, Written) and item.model:
                notes.append(f'Compare your written answer with `lesson.solution("{item.name}")`.')
            elif isinstance(item, Written):
                notes.append(f"Your instructor grades the written answer, for up to {item.points:g} more.")
        plain, marked = render.table(("Task", "State", "Points"), rows)
        body = f"<strong>{render.inline(head)}</strong>{marked}{render.paragraphs(list(map(render.inline, notes)))}"
        return "\n".join([head, plain, *notes]), render.box("untried" if self.open else "right", body)
