"""Replaces a generated notebook, keeping a copy of one that somebody has edited by hand."""

import hashlib
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from hingelab.safe_writing import keep_copy


def fingerprint(notebook: NotebookNode) -> str:
    """Of what a person can edit. Running and saving a notebook does not change it."""
    cells = [(cell.cell_type, cell.source, cell.metadata.get("nbgrader", {}).get("points")) for cell in notebook.cells]
    return hashlib.sha256(
        repr([(kind, text, float(points or 0)) for kind, text, points in cells]).encode()
    ).hexdigest()[:12]


def keep_if_edited(path: Path, folder: Path) -> list[str]:
    """Says where the copy went, if one was needed."""
    if not path.exists():
        return []
    try:
        notebook = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
        if fingerprint(notebook) in notebook.metadata.hingelab.fingerprints:
            return []
    except (ValueError, AttributeError, TypeError, nbformat.ValidationError):
        pass  # unreadable, so certainly not as it was generated
    return [f"{path} was edited by hand; that version is kept as {keep_copy(path, folder)}"]
