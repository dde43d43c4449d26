"""Makes the zip that Gradescope builds an autograder from."""

import json
from pathlib import Path

from hingelab.checks import records
from hingelab.grading.assignment import Assignment
from hingelab.grading.platforms import bundle, runtime
from hingelab.keeping import write_whole

_PROGRAMS = ["hingelab.grading.platforms.gradescope.run", "hingelab.scoring.sandbox.warden"]


def write(assignment: Assignment, target: Path) -> None:
    # Git on Windows may have changed the line endings, which bash does not forgive.
    scripts = {
        name: Path(__file__).with_name(name).read_bytes().replace(b"\r\n", b"\n")
        for name in ("setup.sh", "run_autograder")
    }
    # Students' code can read the runtime once it is installed, so the key stays outside it.
    release = {name: file.read_bytes() for name, file in assignment.release.files.items()}
    release[f"{assignment.name}.ipynb"] = json.dumps(assignment.notebook).encode()
    lesson = {"key.json": records.dump(assignment.key)} | bundle.inside("release", release)
    write_whole(target, bundle.zipped(scripts | lesson | bundle.inside("runtime", runtime.project(_PROGRAMS))))
