"""A Jupyter Server extension that lets nbgrader's Validate button take a notebook with a duplicated cell.

nbgrader refuses such a notebook with a traceback. After any error it also leaves variables set in the server, and every
later kernel would take itself for a validation and stop at its first unsolved check.
"""

import os
import sys
from functools import partialmethod
from typing import Any


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    if module := sys.modules.get("nbgrader.validator"):  # only a server that has the button has loaded it
        module.Validator._preprocess = partialmethod(_preprocess, module.Validator._preprocess)


def _preprocess(validator: Any, stock: Any, notebook: Any) -> Any:
    """A copy of a labelled cell counts as the student's own cell, as it does in grading."""
    seen = set()
    for cell in notebook.cells if "hingelab" in notebook.metadata else []:
        if label := cell.metadata.get("nbgrader", {}).get("grade_id"):
            if label in seen:
                del cell.metadata["nbgrader"]
            seen.add(label)
    try:
        return stock(validator, notebook)
    finally:
        for name in ("NBGRADER_EXECUTION", "NBGRADER_VALIDATING"):
            os.environ.pop(name, None)
