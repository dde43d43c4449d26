"""Reads and writes one lesson's rows in nbgrader's gradebook.

`Gradebook`'s own methods commit once for each cell. These statements use its tables, commit only when told to, and
never write a manual score or comment, so they are safe beside an open Formgrader.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta

from nbgrader.api import Comment, Grade, MissingEntry, Student, SubmittedAssignment, SubmittedNotebook, new_uuid
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy import bindparam, select

from hingelab.course.assignment import Assignment
from hingelab.errors import UserError
from hingelab.scoring.score import Result

_students, _submissions, _notebooks, _grades, _comments = (
    model.__table__ for model in (Student, SubmittedAssignment, SubmittedNotebook, Grade, Comment)
)


@dataclass(frozen=True)
class CellScore:
    auto: float | None = None
    manual: float | None = None
    extra: float | None = None
    unresolved: bool = True  # Formgrader's "needs manual grade"

    @property
    def by_hand(self) -> bool:
        return self.manual is not None or bool(self.extra)

    @property
    def points(self) -> float | None:
        base = self.auto if self.manual is None else self.manual
        return None if base is None else base + (self.extra or 0.0)


@dataclass(frozen=True)
class SubmissionRows:
    """A student's submission as the gradebook has it."""

    submission_id: str
    notebook_id: str
    timestamp: datetime | None
    extension: timedelta | None
    late_penalty: float | None
    marks: dict[str, CellScore]  # by graded cell
    comments: dict[str, str | None]  # the instructor's, by answer cell


class LessonGradebook:
    def __init__(self, assignment: Assignment) -> None:
        self.db = assignment.course.gradebook.db
        try:
            notebook = assignment.course.gradebook.find_notebook(assignment.name, assignment.name)
        except MissingEntry:
            raise UserError(f"The gradebook does not know {assignment.name}; run `hingelab build`.") from None
        self._notebook_id, self._assignment_id = notebook.id, notebook.assignment_id
        self._duedate = notebook.assignment.duedate
        graded = {cell.name: cell for cell in notebook.grade_cells + notebook.task_cells}
        if assignment.item_of.keys() - graded.keys():
            raise UserError(f"The gradebook lacks some of {assignment.name}'s cells; run `hingelab build`.")
        self.max_points: dict[str, float] = {name: graded[name].max_score for name in [*assignment.item_of, *graded]}
        self._graded = {cell.id: name for name, cell in graded.items()}
        self._answered = {cell.id: cell.name for cell in notebook.solution_cells + notebook.task_cells}
        self._lateness = AssignLatePenalties(config=assignment.course.config)
        self._lateness.init_plugin()

    def names(self) -> dict[str, str]:
        """Every student of the course, with their name if it is known."""
        rows = self.db.execute(select(_students.c.id, _students.c.first_name, _students.c.last_name))
        return {student: " ".join(filter(None, name)) for student, *name in rows}

    def entry(self, student: str) -> SubmissionRows | None:
        row = self.db.execute(
            select(_submissions, _notebooks.c.id.label("notebook_id"), _notebooks.c.late_submission_penalty)
            .join(_notebooks, _notebooks.c.assignment_id == _submissions.c.id)
            .where(_submissions.c.assignment_id == self._assignment_id, _submissions.c.student_id == student)
            .where(_notebooks.c.notebook_id == self._notebook_id)
        ).first()
        if row is None:
            return None
        # Naming the cells lets the database use its index, which keeps a large class linear.
        grades, comments = (
            self.db.execute(
                select(table).where(table.c.cell_id.in_(cells), table.c.notebook_id == row.notebook_id)
            ).all()
            for table, cells in ((_grades, list(self._graded)), (_comments, list(self._answered)))
        )
        return SubmissionRows(
            row.id,
            row.notebook_id,
            row.timestamp,
            row.extension,
            row.late_submission_penalty,
            marks={
                self._graded[g.cell_id]: CellScore(g.auto_score, g.manual_score, g.extra_credit, g.needs_manual_grade)
                for g in grades
            },
            comments={self._answered[comment.cell_id]: comment.manual_comment for comment in comments},
        )

    def auto_scores(self, result: Result, item_of: dict[str, str]) -> dict[str, float | None]:
        """The gradebook's maximum counts, in case the points were edited there."""
        points = {cell: result.points(cell) if cell in item_of else None for cell in self.max_points}
        return {cell: self.max_points[cell] if earned else earned for cell, earned in points.items()}

    def open(self, student: str) -> SubmissionRows:
        """The student's entry, after adding whichever of its rows are missing."""
        entry = self.entry(student) or self._add_submission(student)
        for table, cells, present in (
            (_grades, self._graded, entry.marks),
            (_comments, self._answered, entry.comments),
        ):
            missing = [cell_id for cell_id, name in cells.items() if name not in present]
            if missing:
                self.db.execute(table.insert(), [{"cell_id": id_, "notebook_id": entry.notebook_id} for id_ in missing])
        return entry

    def _add_submission(self, student: str) -> SubmissionRows:
        if not self.db.execute(select(_students.c.id).where(_students.c.id == student)).first():
            self.db.execute(_students.insert(), {"id": student})
        submission_id, notebook_id = new_uuid(), new_uuid()
        self.db.execute(
            _submissions.insert(), {"id": submission_id, "assignment_id": self._assignment_id, "student_id": student}
        )
        self.db.execute(
            _notebooks.insert(), {"id": notebook_id, "assignment_id": submission_id, "notebook_id": self._notebook_id}
        )
        return SubmissionRows(submission_id, notebook_id, None, None, None, {}, {})

    def set_scores(self, entry: SubmissionRows, scores: dict[str, float | None], reopened: set[str]) -> None:
        """`reopened` cells have a manual score that someone must look at again."""
        unmarked = bindparam("undecided") & _grades.c.manual_score.is_(None)
        self.db.execute(
            _grades.update()
            .where(_grades.c.cell_id == bindparam("cell"), _grades.c.notebook_id == entry.notebook_id)
            .values(auto_score=bindparam("score"), needs_manual_grade=unmarked | bindparam("reopened")),
            [
                {"cell": id_, "score": scores[name], "undecided": scores[name] is None, "reopened": name in reopened}
                for id_, name in self._graded.items()
            ],
        )

    def set_notes(self, entry: SubmissionRows, notes: dict[str, str]) -> None:
        """nbgrader renders these as Markdown with HTML, so they must hold none of a student's text."""
        self.db.execute(
            _comments.update()
            .where(_comments.c.cell_id == bindparam("cell"), _comments.c.notebook_id == entry.notebook_id)
            .values(auto_comment=bindparam("note")),
            [{"cell": cell_id, "note": notes.get(name)} for cell_id, name in self._answered.items()],
        )

    def set_timestamp(self, entry: SubmissionRows, timestamp: datetime | None) -> None:
        self.db.execute(_submissions.update().where(_submissions.c.id == entry.submission_id), {"timestamp": timestamp})

    def set_flag(self, entry: SubmissionRows, flagged: bool) -> None:
        self.db.execute(_notebooks.update().where(_notebooks.c.id == entry.notebook_id), {"flagged": flagged})

    def set_late_penalty(self, entry: SubmissionRows, penalty: float | None) -> None:
        change = _notebooks.update().where(_notebooks.c.id == entry.notebook_id)
        self.db.execute(change, {"late_submission_penalty": penalty})

    def seconds_late(self, entry: SubmissionRows, overdue: timedelta | None = None) -> float:
        """The time past the student's own deadline. `overdue`, the time past the due date, overrides the timestamp."""
        if entry.timestamp is None or self._duedate is None:
            return 0.0
        overdue = entry.timestamp - self._duedate if overdue is None else overdue
        return max(0.0, (overdue - (entry.extension or timedelta())).total_seconds())

    def late_penalty(self, student: str, score: float, seconds_late: float) -> float:
        """What the course's own late plugin takes off the score."""
        plugin = self._lateness.plugin_inst
        penalty = plugin.late_submission_penalty(student, score, seconds_late) if seconds_late else None
        return max(min(penalty or 0.0, score), 0.0)

    def commit(self) -> None:
        self.db.commit()
