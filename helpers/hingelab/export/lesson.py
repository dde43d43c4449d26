"""A lesson's grades as a CSV file of our own, as a platform's sheet, and as feedback to upload."""

import csv
import io
from pathlib import Path

from hingelab.checks.records import part_of
from hingelab.collect import history
from hingelab.course.assignment import Assignment
from hingelab.course.roster import Roster
from hingelab.errors import UserError
from hingelab.export import feedback_zip, fill, sheets
from hingelab.platforms.common import table
from hingelab.results.grades import UNMARKED, lesson_grades
from hingelab.results.publish import write_pages
from hingelab.safe_writing import write_whole


class Export:
    def __init__(self, assignment: Assignment, written: bool = True) -> None:
        self.assignment = assignment
        self.lesson_grades = list(lesson_grades(assignment, written))
        if not self.lesson_grades:
            raise UserError(f"Nobody has handed in {assignment.name}; run `hingelab collect`, then `hingelab grade`.")
        self.cells = self.lesson_grades[0].max_points
        self.out_of = sum(self.cells.values())

    def to_csv(self, target: Path) -> None:
        header = ["student", "name", "status", "total", "out_of", "points_so_far", "late", "late_penalty"]
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow([*header, *(self._title(cell) for cell in self.cells), "note"])
        for one in self.lesson_grades:
            decided = any(points is not None for points in one.points.values())
            writer.writerow(
                [
                    *map(table.as_text, (one.student, one.name, one.status)),
                    *map(_points, (one.final, self.out_of, one.subtotal if decided else None)),
                    "late" if one.late else "",
                    _points(one.late_penalty or None),
                    *(_points(one.points.get(cell)) for cell in self.cells),
                    table.as_text(", ".join(one.unmarked) if one.status == UNMARKED else one.cause),
                ]
            )
        write_whole(target, text.getvalue().encode("utf-8-sig"))  # Excel needs the mark to read accents

    def _title(self, cell: str) -> str:
        """`svm_loss` for the cell `svm_loss_check`, and `svm_loss_vectorised` for its second part."""
        item = self.assignment.item_of.get(cell, cell)
        return f"{item}_{part}" if (part := part_of(item, cell)) else item

    def into_sheet(self, sheet_file: Path, target: Path, wanted: str | None, scale: bool | None) -> fill.Filled:
        if target.exists() and target.samefile(sheet_file):
            raise UserError("--to would overwrite the downloaded sheet; give it another name.")
        whole, sheet = sheets.read(sheet_file)
        column = sheets.grade_column(sheet, wanted, [self.assignment.name, self.assignment.key.title])
        accounts = Roster.load(self.assignment.course.root).accounts
        marks = [
            fill.FinalGrade(one.student, accounts.get(one.student, []), one.final)
            for one in self.lesson_grades
            if one.state != "not submitted"
        ]
        filled = fill.fill(sheet, column, marks, fill.factor(column, self.out_of, scale))
        write_whole(target, whole.to_bytes())
        return filled

    def update_pages(self) -> None:
        """Makes the feedback pages and the class report show the figures that are exported."""
        write_pages(self.assignment, self.lesson_grades, regraded=set())

    def pack_feedback(self, target: Path) -> dict[str, str]:
        """Only for final grades: a page explains the questions, and its student may yet be asked to resubmit."""
        pages = {
            one.student: self.assignment.feedback(one.student) for one in self.lesson_grades if one.final is not None
        }
        return feedback_zip.pack(pages, history.load(self.assignment.course.root, self.assignment.name), target)


def _points(value: float | None) -> str:
    return "" if value is None else table.points(value)
