"""A check that finds the faulty line, in real JupyterLab."""

from playwright.sync_api import expect

ANSWER = """\
def l2_distances(A, B):
    table = np.zeros((len(A), len(B)))
    for i, query in enumerate(A):
        gaps = B - query  # costs $1 or $2 <i>each</i>
        table[i] = (gaps**2).sum(axis=1)
    return table"""
CELLS = (
    'import numpy as np, hingelab\nlesson = hingelab.Lesson("01_nearest_neighbors")',
    ANSWER,
    'lesson.check("l2_distances")',
)


def test_one_message_quotes_the_lines_and_folds_the_variables(notebook):
    verdict = notebook(*CELLS).page.locator(".hingelab-wrong")
    expect(verdict).to_have_count(1)
    expect(verdict.locator("pre").first).to_have_text("4 | gaps = B - query  # costs $1 or $2 <i>each</i>")
    expect(verdict).not_to_contain_text("Looking for the line")
    expect(verdict.locator("table")).to_be_hidden()
    verdict.get_by_text("Your variables, line by line").click()
    expect(verdict.get_by_role("row").filter(has_text="gaps = B - query").first).to_contain_text("$1 or $2 <i>")
    expect(verdict.get_by_role("row").filter(has_text="returned")).to_contain_text("float64")
