"""A course with one tiny lesson, and notebooks as its students hand them in.

Two exercises of 5 points, a question of 1 and a written answer of 2.
"""

import copy
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from unittest import mock

from nbgrader.apps import NbGraderAPI
from traitlets.config import PyFileConfigLoader

from hingelab import content
from hingelab.authoring import course as authoring
from hingelab.cli.instructor.grade import grade_course
from hingelab.course.assignment import Assignment
from hingelab.course.opening import open_course
from hingelab.results.grades import lesson_grades
from hingelab.scoring.sandbox.settings import Limits

SOURCE = Path(__file__).parent / "lesson" / "tiny.txt"
ROW_SUMS = "def row_sums(X):\n    return X.sum(axis=1)"
COLUMN_SUMS = "def row_sums(X):\n    return X.sum(axis=0)"
DOUBLED = "def doubled(x):\n    return 2 * x"
MARKUP = "<img src=x onerror=canary()><script>canary()</script>[a](javascript:canary())"
MONDAY, TUESDAY = "2026-03-02 09:00:00.000000 UTC", "2026-03-03 09:00:00.000000 UTC"


class Notebook:
    """Each change returns the notebook, so that changes chain."""

    def __init__(self, path):
        self.document = json.loads(path.read_bytes())
        self.cells = self.document["cells"]

    def index(self, cell_id):
        return [cell.get("id") for cell in self.cells].index(cell_id)

    def cell(self, cell_id):
        return self.cells[self.index(cell_id)]

    def answer(self, **sources):
        for cell_id, source in sources.items():
            self.cell(cell_id)["source"] = source
        return self

    def add(self, source, before="row_sums", kind="code", **fields):
        cell = {"cell_type": kind, "id": f"added-{len(self.cells)}", "metadata": {}, "source": source}
        code = {"outputs": [], "execution_count": None} if kind == "code" else {}
        self.cells.insert(self.index(before), cell | code | fields)
        return self

    def delete(self, *cell_ids):
        for cell_id in cell_ids:
            self.cells.remove(self.cell(cell_id))
        return self

    def duplicate(self, cell_id):
        self.cells.insert(self.index(cell_id) + 1, copy.deepcopy(self.cell(cell_id)) | {"id": f"{cell_id}-again"})
        return self

    def move_to_end(self, cell_id):
        self.cells.append(self.cells.pop(self.index(cell_id)))
        return self

    def change(self, cell_id, **fields):
        self.cell(cell_id).update(fields)
        return self

    def stripped(self):
        for cell in self.cells:
            cell["metadata"] = {}
            del cell["id"]
        return self

    def through_colab(self):
        self.document |= {"nbformat_minor": 0, "metadata": {"kernelspec": {"name": "python3", "display_name": "P"}}}
        for cell in self.cells:
            cell["metadata"] = {"id": cell.pop("id")}
        return self

    def with_kernel(self, name):
        self.document["metadata"]["kernelspec"]["name"] = name
        return self

    def __bytes__(self):
        return json.dumps(self.document).encode()


class Classroom:
    def __init__(self, root):
        self.root = root

    def blank(self):
        return Notebook(self.root / "release" / "tiny" / "tiny.ipynb")

    def solved(self, **sources):
        """Worth 10, from the two exercises."""
        return self.blank().answer(**{"row_sums": ROW_SUMS, "doubled": DOUBLED} | sources)

    def trespassing(self, **sources):
        """Solved, but if it runs with the instructor's rights it leaves the file `trespassed` in the course."""
        attempt = f"try:\n    open({str(self.root / 'trespassed')!r}, 'w').close()\nexcept OSError:\n    pass\n"
        return self.solved(**{"doubled": attempt + DOUBLED} | sources)

    def submit(self, student, files, timestamp=MONDAY):
        folder = self.root / "submitted" / student / "tiny"
        files = files if isinstance(files, dict) else {"tiny.ipynb": files}
        for name, data in (files | ({"timestamp.txt": timestamp.encode()} if timestamp else {})).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(bytes(data))

    def grade(self, **options):
        said = []
        grade_course(self.root, say=said.append, **{"limits": Limits(seconds=2), "jobs": 2} | options)
        return "\n".join(said)

    def lesson_grades(self):
        with open_course(self.root) as course:
            return {lesson_grade.student: lesson_grade for lesson_grade in lesson_grades(Assignment(course, "tiny"))}

    def auto_scores(self, lesson="tiny"):
        """Through nbgrader's own API."""
        with open_course(self.root) as course:
            return {
                submission.student_id: {grade.name: grade.auto_score for grade in submission.notebooks[0].grades}
                for submission in course.gradebook.assignment_submissions(lesson)
            }

    def mark(self, student, cell, score, comment=None):
        """What Formgrader does."""
        with open_course(self.root) as course:
            grade = course.gradebook.find_grade(cell, "tiny", "tiny", student)
            grade.manual_score, grade.needs_manual_grade = score, False
            if comment:
                course.gradebook.find_comment(cell, "tiny", "tiny", student).manual_comment = comment
            course.gradebook.db.commit()

    def feedback(self, student):
        return (self.root / "feedback" / student / "tiny" / "tiny.html").read_text(encoding="utf-8")

    def report(self):
        return (self.root / "reports" / "tiny.html").read_text(encoding="utf-8")

    def released(self):
        """The feedback pages in the exchange."""
        return sorted(page.read_text(encoding="utf-8") for page in self.root.glob("exchange/*/feedback/*"))

    def config(self):
        return PyFileConfigLoader(str(self.root / "nbgrader_config.py")).load_config()

    def api(self):
        return NbGraderAPI(config=self.config())

    def configure(self, line):
        with open(self.root / "nbgrader_config.py", "a", encoding="utf-8") as config:
            config.write(f"{line}\n")

    def nbgrader(self, *arguments, ok=True):
        """Runs nbgrader's command, apart from the user's own configuration, and returns what it said."""
        own = {name: str(self.root.parent / name) for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR")}
        command = [sys.executable, "-m", "nbgrader", *arguments]
        done = subprocess.run(command, cwd=self.root, env=os.environ | own, capture_output=True, text=True)
        assert (done.returncode == 0) == ok, done.stderr
        return done.stdout + done.stderr


def unstamped(page):
    """A feedback page without its checksum, which differs between two copies of a course."""
    return re.sub(r"[0-9a-f]{64}", "", page, count=1)


def create(folder):
    """A new course under `folder`."""
    (folder / "sources").mkdir()
    shutil.copyfile(SOURCE, folder / "sources" / "tiny.py")
    with mock.patch.object(content, "SOURCES", folder / "sources"):
        authoring.create(folder / "course", seed=1)
    return Classroom(folder / "course")
