"""The class report: how scores are spread, what to teach again, and who needs a look. It keeps counts, not answers."""

import os
import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from hingelab.checks.records import Exercise, Question, Verdict, graded_cells, part_of
from hingelab.course.assignment import Assignment
from hingelab.results import pages
from hingelab.results.grades import LessonGrade, State
from hingelab.safe_writing import write_whole

_BINS = 10
_MOST_FAULTS = 4  # for each task
_MOST_LISTED = 20  # in the terminal; the report lists everyone


@dataclass(frozen=True)
class StudentLine:
    student: str
    name: str
    state: State
    status: str
    cause: str
    total: float | None
    unmarked: int
    late_penalty: float
    seconds_late: float | None
    repairs: list[str]
    feedback: str  # relative to the report


@dataclass(frozen=True)
class CommonMistake:
    count: int
    name: str
    explanation: str  # Markdown


@dataclass(frozen=True)
class CheckSummary:
    """How the class did on one graded cell."""

    label: str
    prompt: str
    states: Counter[str]
    faults: list[CommonMistake]  # commonest first

    @property
    def pass_rate(self) -> float:
        return self.states["right"] / max(self.states.total(), 1)


class Report:
    def __init__(self, assignment: Assignment, regraded: set[str]) -> None:
        self.assignment, self.regraded = assignment, regraded
        self.rows: list[StudentLine] = []
        self.max_points = 0.0
        self._left_out = False  # whether written answers are
        self._states: dict[str, Counter[str]] = defaultdict(Counter)
        self._mistakes: dict[str, Counter[str]] = defaultdict(Counter)

    def add(self, grade: LessonGrade) -> None:
        result = grade.result
        link = os.path.relpath(self.assignment.feedback(grade.student), self.assignment.report.parent)
        self.max_points = sum(grade.max_points.values())
        self._left_out = any(cell not in grade.max_points for cell in self.assignment.written)
        self.rows.append(
            StudentLine(
                grade.student,
                grade.name,
                grade.state,
                grade.status,
                grade.cause,
                grade.total,
                len(grade.unmarked),
                grade.late_penalty,
                grade.seconds_late,
                repairs=result.repairs if result else [],
                feedback=Path(link).as_posix() if grade.entry else "",
            )
        )
        for cell, points in grade.points.items():
            if points is not None:
                self._count(cell, points, grade.max_points[cell], result.verdicts.get(cell) if result else None)

    def _count(self, cell: str, points: float, most: float, verdict: Verdict | None) -> None:
        """The points decide, since a mark given by hand overrides the check's verdict."""
        untried = not points and verdict is not None and verdict.state == "untried"
        state = "right" if points >= most else "untried" if untried else "wrong"
        self._states[cell][state] += 1
        if state == "wrong" and verdict and verdict.state == "wrong" and verdict.mistake:
            self._mistakes[cell][verdict.mistake] += 1

    def write(self) -> None:
        totals = [row.total for row in self.rows if row.total is not None]
        checks = [self._check(item, cell) for item in self.assignment.key.automatic for cell in graded_cells(item)]
        bins = Counter(min(int(total / (self.max_points or 1) * _BINS + 1e-9), _BINS - 1) for total in totals)
        content = pages.page(
            "report.html",
            lesson=self.assignment.key,
            rows=self.rows,
            counts=Counter(row.status for row in self.rows),
            left_out=self._left_out,
            max_points=self.max_points,
            median=statistics.median(totals) if totals else None,
            mean=statistics.fmean(totals) if totals else None,
            bins=[bins[index] for index in range(_BINS)],
            checks=checks,
            hardest=sorted((check for check in checks if check.faults), key=lambda check: -check.states["wrong"]),
        )
        write_whole(self.assignment.report, content)

    def _check(self, item: Exercise | Question, cell: str) -> CheckSummary:
        part = part_of(item.name, cell)
        faults = _faults(item, self._mistakes[cell])
        prompt = item.prompt if isinstance(item, Question) else ""
        return CheckSummary(f"{item.name}, {part}" if part else item.name, prompt, self._states[cell], faults)

    def summary(self) -> str:
        """For the terminal."""
        counts = Counter(row.state for row in self.rows)
        states = ", ".join(f"{counts[state]} {state}" for state in sorted(counts))
        lines = [f"{self.assignment.name}: {states} ({len(self.regraded)} new or changed)"]
        lines += _some(
            [f"  {row.student} needs review: {row.cause}" for row in self.rows if row.state == "needs review"]
        )
        fresh = [row for row in self.rows if row.student in self.regraded]
        lines += _some([f"  {row.student}: {_briefly(row.repairs)}" for row in fresh if row.repairs])
        if unmarked := sum(row.unmarked for row in self.rows):
            lines.append(f"Written answers to grade in Formgrader: {unmarked}.")
        return "\n".join([*lines, f"Class report: {self.assignment.report}"])


def _briefly(repairs: list[str]) -> str:
    """One student's many repairs must not crowd out the class."""
    return " ".join(repairs[:2]) + (f" And {len(repairs) - 2} more." if len(repairs) > 2 else "")


def _some(lines: list[str]) -> list[str]:
    more = len(lines) - _MOST_LISTED
    return lines[:_MOST_LISTED] + ([f"  ... and {more} more in the report"] if more > 0 else [])


def _faults(item: Exercise | Question, mistakes: Counter[str]) -> list[CommonMistake]:
    """Commonest first. Where several options may be chosen, each is counted by itself."""
    counts: Counter[tuple[str, str]] = Counter()
    for mistake, count in mistakes.items():
        counts.update(dict.fromkeys(_explained(item, mistake), count))
    return [CommonMistake(count, *fault) for fault, count in counts.most_common(_MOST_FAULTS)]


def _explained(item: Exercise | Question, mistake: str) -> list[tuple[str, str]]:
    if isinstance(item, Exercise):
        return [(mistake, next((known.message for known in item.mistakes if known.name == mistake), ""))]
    if item.kind == "number":
        known = [(f"answered {float(option.text):.4g}", option.why) for option in item.options if option.why == mistake]
        return known[:1] or [(mistake, "")]
    if not mistake.startswith("chose "):
        return [(mistake, "")]
    chosen = mistake.removeprefix("chose ").split(", ")
    return [
        (f"{'missed' if option.right else 'chose'} {letter}", option.text)
        for letter, option in item.lettered.items()
        if (letter in chosen) != option.right and (item.kind == "choices" or not option.right)
    ]
