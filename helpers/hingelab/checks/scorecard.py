"""Adds up a lesson's verdicts, and says what to do next."""

from dataclasses import dataclass, field
from itertools import zip_longest

from hingelab.checks import render
from hingelab.checks.records import LessonData, Verdict, Written, total_points


@dataclass
class ScoreCard:
    lesson: LessonData
    verdicts: list[Verdict]
    written: dict[str, bool] = field(default_factory=dict)  # whether each written answer has text, where that is known
    in_kernel: list[Verdict] = field(default_factory=list)  # if `verdicts` are the saved notebook's and these differ
    warnings: list[str] = field(default_factory=list)

    @property
    def to_do(self) -> list[str]:
        """The tasks that still need work."""
        unsolved = [verdict.label for verdict in self.verdicts if verdict.state in ("untried", "wrong")]
        return unsolved + [name for name, has_text in self.written.items() if not has_text]

    @property
    def state(self) -> str:
        if all(verdict.state == "untried" for verdict in self.verdicts) and not any(self.written.values()):
            return "not started"
        return "in progress" if self.to_do else "done"

    @property
    def points(self) -> str:
        """The total in words, such as "12 of 20"."""
        earned, possible = sum(verdict.points for verdict in self.verdicts), total_points(self.lesson.automatic)
        pending = sum(verdict.max_points for verdict in self.verdicts if verdict.state == "recorded")
        return f"{earned:g} of {possible:g}" + (f", and up to {pending:g} more after grading" if pending else "")

    def text_and_html(self) -> tuple[str, str]:
        """The whole card, as plain text and as HTML."""
        header, rows = ["Task", "State", "Points"], list(map(_row, self.verdicts))
        head = f"{self.lesson.title}. Points: {self.points}."
        notes = [f"Next: `{self.to_do[0]}`." if self.to_do else "Nothing is left to do."]
        for item in (item for item in self.lesson.items if isinstance(item, Written)):
            if item.name in self.written:
                state = "● written" if self.written[item.name] else "○ not written, or not saved"
                rows.append([item.name, state, f"{'?' if self.written[item.name] else 0} / {item.points:g}"])
            if item.model:
                notes.append(f'Compare your written answer with `lesson.solution("{item.name}")`.')
            else:
                notes.append(f"Your instructor grades the written answer, for up to {item.points:g} more.")
        if self.in_kernel:
            head = f"{head[:-1]} as saved. In this kernel: {ScoreCard(self.lesson, self.in_kernel).points}."
            header = ["Task", "As saved", "Points", "In this kernel"]
            rows = [[*row, live] for row, live in zip_longest(rows, map(_state, self.in_kernel), fillvalue="")]
        plain, marked = render.table(header, rows)
        warnings = [f"⚠ {warning}" for warning in self.warnings]
        above, below = (render.paragraphs(list(map(render.inline, lines))) for lines in (warnings, notes))
        body = f"<strong>{render.inline(head)}</strong>{above}{marked}{below}"
        done = not self.to_do and not self.in_kernel
        return "\n".join([head, *warnings, plain, *notes]), render.box("right" if done else "untried", body)


def _state(verdict: Verdict) -> str:
    return f"{render.SIGNS[verdict.state]} {render.WORDS[verdict.state]}"


def _row(verdict: Verdict) -> list[str]:
    earned = "?" if verdict.state == "recorded" else f"{verdict.points:g}"
    return [verdict.label, _state(verdict), f"{earned} / {verdict.max_points:g}"]
