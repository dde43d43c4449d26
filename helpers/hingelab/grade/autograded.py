"""The notebook under autograded/ that Formgrader shows: the lesson as released, with the student's answers put in.

Its metadata holds the record of the grading. One file, written whole, therefore says that a submission is done.
"""

from pathlib import Path
from typing import Any

import msgspec

from hingelab.checks import render
from hingelab.checks.records import Record
from hingelab.course.assignment import Assignment
from hingelab.course.gradebook import LessonGradebook, SubmissionRows
from hingelab.safe_writing import write_whole
from hingelab.scoring import submissions
from hingelab.scoring.score import Result
from hingelab.scoring.submissions import SIDECARS


class GradingRecord(Record):
    submission: str  # the fingerprints of what was graded, and of what it was graded against
    lesson: str
    result: Result
    outdated: dict[str, float] = {}  # manual scores that were given to an earlier version of an answer


class _Metadata(Record):
    hingelab_receipt: GradingRecord | None = None


class _Notebook(Record):
    metadata: _Metadata


def record(assignment: Assignment, student: str) -> GradingRecord | None:
    """None if the submission was never graded, or last by stock nbgrader."""
    try:
        return msgspec.json.decode(
            assignment.autograded(student).read_bytes(), type=_Notebook
        ).metadata.hingelab_receipt
    except (FileNotFoundError, msgspec.DecodeError):
        return None


def why_stale(
    assignment: Assignment, book: LessonGradebook, student: str, entry: SubmissionRows | None, record: GradingRecord
) -> str:
    """Why a record no longer vouches for the gradebook's scores, if it does not."""
    if record.submission != submissions.fingerprint(assignment.submitted(student)):
        return "The submission has changed since it was graded."
    if record.lesson != assignment.fingerprint:
        return "The lesson has changed since this was graded."
    scores = book.auto_scores(record.result, assignment.item_of)
    if entry is None or scores != {cell: mark.auto for cell, mark in entry.marks.items()}:
        return "The gradebook does not have the scores of the last grading."
    return ""


def write(assignment: Assignment, student: str, graded: GradingRecord) -> None:
    cells = [_filled(cell, graded.result, assignment.written) for cell in assignment.notebook["cells"]]
    notes = [f"Needs review: {cause}" for cause in graded.result.causes] + graded.result.repairs
    if notes:
        source = _verbatim("\n".join(notes))
        cells.insert(0, {"cell_type": "markdown", "id": "grading-notes", "metadata": {}, "source": source})
    metadata = assignment.notebook["metadata"] | {"hingelab_receipt": graded}
    path = assignment.autograded(student)
    write_whole(path, msgspec.json.encode(assignment.notebook | {"cells": cells, "metadata": metadata}))


def copy_sidecars(submitted: Path, folder: Path) -> None:
    """nbgrader compares the timestamp to spot a resubmission, and needs the secret to return feedback."""
    for name in SIDECARS:
        source, copy = submitted / name, folder / name
        if source.is_file() and not source.is_symlink():
            content = source.read_bytes()
            if not copy.exists() or copy.read_bytes() != content:
                write_whole(copy, content)  # stock nbgrader leaves its copy read-only


def _filled(cell: dict[str, Any], result: Result, written: list[str]) -> dict[str, Any]:
    name = cell["metadata"].get("nbgrader", {}).get("grade_id")
    if name in result.undecided and name not in written:
        return _with_text(cell, f"Needs review: {result.undecided[name]}")
    if name in result.verdicts:
        return _with_text(cell, render.text(result.verdicts[name]))
    if answer := result.answers.get(name):
        return cell | {"source": answer if cell["cell_type"] == "code" else _verbatim(answer)}
    return cell


def _verbatim(text: str) -> str:
    """Markdown that shows `text` as typed. As one line of HTML, it meets no Markdown or MathJax rule."""
    escaped = "".join(c if c.isalnum() or c in " .," else f"&#{ord(c)};" for c in text)
    return f'<pre style="white-space:pre-wrap;word-break:normal;font-family:inherit;margin:0">{escaped}</pre>'


def _with_text(cell: dict[str, Any], text: str) -> dict[str, Any]:
    return cell | {"outputs": [{"output_type": "stream", "name": "stdout", "text": text}]}
