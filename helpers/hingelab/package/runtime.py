"""A cut-down, installable copy of hingelab that holds no lesson source, solution or key."""

import json
import re
from importlib import metadata

from hingelab import content
from hingelab.export.bundle import Files, inside, read_tree

# The boundary between learners and instructors. import-linter keeps all other code from importing these folders.
INSTRUCTORS_ONLY = (
    "authoring",
    "course",
    "platforms",
    "collect",
    "grade",
    "results",
    "export",
    "package",
    "nbgrader_hooks",
    "cli/instructor",
)
_SERVER_CONFIG = "helpers/jupyter_server_config.d"
_PYPROJECT = """\
[build-system]
requires = ["hatchling>=1.27"]
build-backend = "hatchling.build"

[project]
name = "hingelab"
version = "{version}"
description = "{description}"
license = "MIT"
requires-python = "{python}"
dependencies = {dependencies}

[project.scripts]
hingelab = "hingelab.cli:main"

[tool.hatch.build.targets.wheel]
packages = ["helpers/hingelab"]
force-include = {{ "data" = "hingelab/shipped/data" }}
shared-data = {{ "{server_config}" = "etc/jupyter/jupyter_server_config.d" }}
"""
DESCRIPTION = "What hingelab's lessons need in order to run, without their sources"


def project(jupyterlab: bool = True) -> Files:
    """What a learner installs. Where no page is ever opened, JupyterLab can be left out."""
    closed = tuple(f"{folder}/" for folder in INSTRUCTORS_ONLY)
    package = read_tree(content.PACKAGE, skip=["shipped"])
    kept = {name: data for name, data in package.items() if not name.startswith(closed)}
    needs = [line for line in _learners_dependencies() if jupyterlab or not line.startswith("jupyterlab")]
    installed = metadata.distribution("hingelab")
    pyproject = _PYPROJECT.format(
        version=installed.version,
        description=DESCRIPTION,
        python=installed.metadata["Requires-Python"],
        dependencies=json.dumps(needs, indent=4),
        server_config=_SERVER_CONFIG,
    )
    extensions = {"hingelab.nodelay": True, "hingelab.workspace.validate_button": True}
    return {
        "pyproject.toml": pyproject.encode(),
        "LICENSE": (installed.read_text("licenses/LICENSE") or "").encode(),
        f"{_SERVER_CONFIG}/hingelab.json": json.dumps({"ServerApp": {"jpserver_extensions": extensions}}).encode(),
        **inside("helpers/hingelab", kept),
        **inside("data", {name: data for name, data in read_tree(content.DATA).items() if not name.endswith(".py")}),
    }


def _learners_dependencies() -> list[str]:
    """Those that environment.yml does not mark as the instructor's."""
    marked = re.findall(r"- ([\w-]+).*# instructor", (content.ROOT / "environment.yml").read_text(encoding="utf-8"))
    declared = (line for line in metadata.requires("hingelab") or [] if "extra ==" not in line)
    return [line for line in declared if re.split(r"[^\w-]", line)[0] not in marked]
