"""The variables of demonstrations, in a kernel and for the grader."""

import nbformat
from nbclient import NotebookClient

from hingelab.scoring import skipping


def test_a_learner_reads_the_lessons_variables_until_they_take_a_name_for_themselves():
    cells = [
        "from hingelab.checks import demos\ndemos.keep_apart()\nsize = 3",
        "# Demo\nk, W = 1, size\ndef read(): return W",
        "assert (k, W) == (1, 3)\ndemos.keep_apart()",
        "# Demo\nk = 2",
        "assert k == 2\nk = 2\nW = 'mine'",  # k is theirs now, though it is the very same object
        "# Demo\nk, W = 5, W + 1\n1 / 0",
        "assert (k, W, read()) == (2, 'mine', 4)",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    NotebookClient(notebook, timeout=60, allow_errors=True).execute()
    assert [output.ename for cell in notebook.cells for output in cell.outputs] == ["ZeroDivisionError"]


def test_the_grader_runs_the_demonstration_whose_variable_a_needed_one_reads():
    cells = ["# Demo\nX = 1", "X = 2", "# Demo\ntotal = X + 1", "# Demo\nunused = 0", "answer = total"]
    assert skipping.shorten(cells, [1, 4], [("answer", 5)]) == [*cells[:3], "", cells[4]]
