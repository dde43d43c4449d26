"""A made-up class, as Canvas would deliver it, for trying a course before it has students."""

import copy
import csv
import io
import json
import random
from collections.abc import Iterator

from hingelab.authoring import source
from hingelab.authoring.checkdata import without_solution_marks
from hingelab.checks.records import Exercise, Item, Question, total_points
from hingelab.course.assignment import Assignment
from hingelab.export import bundle
from hingelab.export.bundle import Files

_FIRST_USER, _FIRST_FILE = 1000, 50000
# What befalls which student, so that the smallest class shows each of them once.
_WRITES, _LATE, _ZIPS, _CUT_SHORT, _ABSENT = range(2, 7)


def download(assignment: Assignment, count: int) -> Files:
    """`submissions.zip` and `gradebook.csv`."""
    uploads, sheet = {}, io.StringIO()
    writer = csv.writer(sheet)
    writer.writerow(["Student", "ID", "SIS User ID", "SIS Login ID", "Section", f"{assignment.name} (1)"])
    writer.writerow(["    Points Possible", "", "", "", "", f"{total_points(assignment.key.items):.2f}"])
    for number, notebook in enumerate(notebooks(assignment, count), start=1):
        writer.writerow([f"Sample, Student {number}", _FIRST_USER + number, "", f"sample{number}", "Trial", ""])
        name = f"{assignment.name}.ipynb"
        if number == _ZIPS:
            name, notebook = "my work.zip", bundle.zipped({f"work/{name}": notebook})
        if number != _ABSENT:
            prefix = f"samplestudent{number}{'_LATE' * (number == _LATE)}_{_FIRST_USER + number}_{_FIRST_FILE + number}"
            uploads[f"{prefix}_{name}"] = notebook[: len(notebook) // 2] if number == _CUT_SHORT else notebook
    return {"submissions.zip": bundle.zipped(uploads), "gradebook.csv": sheet.getvalue().encode()}


def notebooks(assignment: Assignment, count: int) -> Iterator[bytes]:
    """The first has every machine-graded answer right. The others make the lesson's known mistakes, or leave blanks."""
    lesson = source.read(assignment.course.root / "lessons" / f"{assignment.name}.py")
    choices = {item.name: right_and_wrong(item, lesson) for item in assignment.key.automatic}
    for number in range(1, count + 1):
        rng = random.Random(number)
        skill = 1.0 if number == 1 else rng.uniform(0.4, 0.95)
        answers = {
            name: right if rng.random() < skill else rng.choice([*wrong, ""])
            for name, (right, wrong) in choices.items()
        }
        if number == _WRITES:
            answers |= dict.fromkeys(assignment.written, "A sample answer, for you to mark.")
        notebook = copy.deepcopy(assignment.notebook)
        for cell in notebook["cells"]:
            if answer := answers.get(cell["metadata"].get("nbgrader", {}).get("grade_id")):
                cell["source"] = f"# Sample student {number}\n{answer}" if cell["cell_type"] == "code" else answer
        yield json.dumps(notebook, indent=1).encode()


def right_and_wrong(item: Item, lesson: source.Source) -> tuple[str, list[str]]:
    """The right content of an answer's cell, and wrong ones."""
    if isinstance(item, Exercise):
        # A mistake that is written in terms of the solution, or of the author's helpers, cannot stand in a notebook.
        private = {name for name in lesson.namespace if name != "np"}
        functions = [known.function for known in lesson.exercises[item.name].mistakes]
        alone = [function for function in functions if private.isdisjoint(function.__code__.co_names)]
        return without_solution_marks(lesson.answer(item.name).text), [lesson.code_of(f, item.name) for f in alone]
    assert isinstance(item, Question)
    if item.kind == "number":
        right, wrong = item.answer, [option.text for option in item.options]
    else:
        right = ", ".join(item.right_letters)
        wrong = [letter for letter in item.lettered if letter != right]
    return f'{item.name} = "{right}"', [f'{item.name} = "{text}"' for text in wrong]
