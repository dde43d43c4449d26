"""The score card and nbgrader's Validate, in real JupyterLab."""

import nbformat
from playwright.sync_api import expect

from hingelab.workspace import folder
from tests.commands import edit

LESSON = "04_svm_loss"
HELPER = "def total(terms):\n    return terms.sum(axis=1).mean()"
ANSWER = "def svm_loss(scores, y):\n    return total(margins(scores, y))"


def short_lesson(lab, place):
    """Only the setup, a helper, one exercise with its check, and the score."""
    folder.fill(lab.root / place)
    path = lab.root / place / f"{LESSON}.ipynb"
    edit(path, svm_loss=ANSWER)
    notebook = nbformat.read(path, 4)
    notebook.cells = [cell for cell in notebook.cells if cell.id in ("setup", "svm_loss", "svm_loss_check", "score")]
    notebook.cells.insert(1, nbformat.v4.new_code_cell(HELPER))
    nbformat.write(notebook, path)
    return path


def test_the_card_is_the_saved_notebooks_and_says_why_the_kernel_differs(lab, browser):
    path = short_lesson(lab, "card")
    with lab.open(browser, f"card/{path.name}", height=1600) as notebook:
        page, model = notebook.page, f"{notebook.PANEL}.model.sharedModel"
        card = page.locator(".hingelab-check", has_text="Points:")

        def shows(*texts):
            notebook.run_cell(4)
            for text in texts:
                expect(card).to_contain_text(text)

        def type_in(cell, source):
            page.evaluate(f"source => {model}.getCell({cell}).setSource(source)", source)

        notebook.run_all()
        shows("Points: 2 of 20.", "not written")
        expect(card).not_to_contain_text("⚠")

        type_in(2, "def svm_loss(scores, y):\n    return 42.0")
        notebook.run_cell(2)
        shows("2 of 20 as saved. In this kernel: 0 of 20", "does not have the svm_loss that you last ran")
        type_in(2, ANSWER)
        notebook.run_cell(2)

        type_in(1, "")
        notebook.save()
        shows("0 of 20 as saved. In this kernel: 2 of 20", "Is a helper unsaved or deleted")
        type_in(1, HELPER)
        notebook.save()

        notebook.restart()
        notebook.run_cell(0)
        shows("2 of 20 as saved", "Run All Cells")

        notebook.run_all()
        folder.replace(path.parent, LESSON, folder.installed(LESSON))
        shows("0 of 20 as saved", "If you reset the lesson")


def test_validate_takes_a_duplicated_cell_and_leaves_later_kernels_alone(lab, browser):
    path = short_lesson(lab, "validate")
    stored = nbformat.read(path, 4)
    stored.cells.insert(3, nbformat.from_dict(stored.cells[2] | {"id": "copy"}))
    nbformat.write(stored, path)
    with lab.open(browser, f"validate/{path.name}") as notebook:
        for _ in range(2):
            notebook.page.get_by_role("button", name="Validate").click()
            expect(notebook.page.get_by_text("passes all the tests")).to_be_visible()
            notebook.page.get_by_role("button", name="Ok", exact=True).click()
    with lab.open(browser, lab.write("import os")) as later:
        assert later.python("__import__('os').environ.get('NBGRADER_EXECUTION', 'unset')") == "unset"
