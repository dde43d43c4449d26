"""The released versions of hingelab, and a way to run any copy of it beside the installed one."""

import io
import os
import re
import subprocess
import sys
import tarfile
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from hingelab import content
from tests.commands import run

# Add each release here, and never remove one.
RELEASES = {"0.1.0": "0cf75a6e20bd6e95e22fd3bcad3b51f1e88c3ce8"}


@dataclass
class Code:
    """The hingelab in `root/helpers`: a checkout's or a handout's."""

    root: Path

    @property
    def env(self):
        return {"PYTHONPATH": str(self.root / "helpers"), "OPENBLAS_NUM_THREADS": "1"}

    def __call__(self, command, cwd):
        """Runs a `hingelab` or `nbgrader` command."""
        return run(sys.executable, "-m", *command.split(), cwd=cwd, env=self.env)

    def run_all(self, path):
        """Runs a notebook in a real kernel and saves it. Returns the text that it shows."""
        notebook = nbformat.read(path, 4)
        NotebookClient(notebook, resources={"metadata": {"path": path.parent}}).execute(env=os.environ | self.env)
        nbformat.write(notebook, path)
        outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
        return "\n".join(output.get("data", {}).get("text/plain", "") for output in outputs)

    def verdicts(self, path):
        """What each check says when a lesson is run from the top, and the points."""
        shown = self.run_all(path)
        verdicts = re.findall(r"(?m)^([\w, ]+): (right|not yet|not tried|recorded)\.", shown)
        return dict(verdicts) | {"points": re.search(r"Points: ([\d.]+ of [\d.]+)", shown)[1]}


today = Code(content.ROOT)


def unpack(version, folder):
    """A release's code, taken from git."""
    command = ["git", "archive", RELEASES[version]]
    try:
        archive = subprocess.run(command, cwd=content.ROOT, check=True, capture_output=True).stdout
    except (OSError, subprocess.CalledProcessError):
        reason = f"This needs git and the commit {RELEASES[version]}; in a shallow clone, run `git fetch --unshallow`."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extraction_filter = getattr(tarfile, "data_filter", None)  # which Python has from 3.11.4
        tar.extractall(folder)

    # hingelab reads its version from the installed metadata. This copy comes earlier on the path.
    info = folder / "helpers" / f"hingelab-{version}.dist-info"
    info.mkdir()
    installed = metadata.distribution("hingelab").read_text("METADATA")
    (info / "METADATA").write_text(re.sub(r"(?m)^Version: .*", f"Version: {version}", installed), "utf-8")

    released = Code(folder)
    assert released("hingelab --version", folder).split()[-1] == version
    assert str(folder) in run(sys.executable, "-c", "import hingelab; print(hingelab)", cwd=folder, env=released.env)
    return released
