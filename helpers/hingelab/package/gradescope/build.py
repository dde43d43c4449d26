"""Makes the zip that Gradescope builds an autograder from."""

import json
from pathlib import Path

from hingelab.checks import records
from hingelab.course.assignment import Assignment
from hingelab.export import bundle
from hingelab.package import runtime
from hingelab.safe_writing import write_whole


def write(assignment: Assignment, target: Path) -> None:
    # Git on Windows may have changed the line endings, which bash does not forgive.
    scripts = {
        name: Path(__file__).with_name(name).read_bytes().replace(b"\r\n", b"\n")
        for name in ("setup.sh", "run_autograder", "run.py")
    }
    # Students' code can read the runtime once it is installed, so the key stays outside it.
    release = {name: file.read_bytes() for name, file in assignment.release.files.items()}
    release[f"{assignment.name}.ipynb"] = json.dumps(assignment.notebook).encode()
    lesson = {"key.json": records.dump(assignment.key)} | bundle.inside("release", release)
    write_whole(target, bundle.zipped(scripts | lesson | bundle.inside("runtime", runtime.project(jupyterlab=False))))
