"""Lets a lesson gain or lose graded cells after students have submitted it, which stock nbgrader refuses."""

from pathlib import Path

from nbformat import NotebookNode
from nbgrader.api import Comment, Grade, MissingEntry, Notebook
from nbgrader.preprocessors import SaveCells

from hingelab import content
from hingelab.safe_writing import KEPT, keep_copy


class SaveChangedCells(SaveCells):
    def _create_notebook(self, nb: NotebookNode) -> None:
        try:
            notebook = self.gradebook.find_notebook(self.notebook_id, self.assignment_id)
        except MissingEntry:
            notebook = None
        is_lesson = content.key_file(Path(self.parent.parent.coursedir.root), self.assignment_id).is_file()
        if is_lesson and notebook is not None and notebook.submissions:
            self._remove_old_cells(notebook)
            self._add_new_cells(notebook)
        super()._create_notebook(nb)

    def _remove_old_cells(self, notebook: Notebook) -> None:
        gone = [cell for cell in notebook.grade_cells if cell.name not in self.new_grade_cells]
        gone += [cell for cell in notebook.solution_cells if cell.name not in self.new_solution_cells]
        if gone:
            database = Path(self.gradebook.engine.url.database)
            copy = keep_copy(database, database.parent / KEPT)
            names = ", ".join(sorted({cell.name for cell in gone}))
            self.log.warning("The grades for %s leave the gradebook; the old gradebook is kept as %s", names, copy)
        rows = [row for cell in gone for row in (*cell.grades, *cell.comments, cell)]
        for row in rows + [cell for cell in notebook.source_cells if cell.name not in self.new_source_cells]:
            self.gradebook.db.delete(row)
        self.gradebook.db.commit()

    def _add_new_cells(self, notebook: Notebook) -> None:
        book, place = self.gradebook, (self.notebook_id, self.assignment_id)
        for name, info in self.new_source_cells.items():
            book.update_or_create_source_cell(name, *place, **info)
        for wanted, save, rows, row in (
            (self.new_grade_cells, book.update_or_create_grade_cell, "grades", Grade),
            (self.new_solution_cells, book.update_or_create_solution_cell, "comments", Comment),
        ):
            for name, info in wanted.items():
                cell = save(name, *place, **info)
                if not getattr(cell, rows):
                    book.db.add_all([row(cell_id=cell.id, notebook=submitted) for submitted in notebook.submissions])
        book.db.commit()
