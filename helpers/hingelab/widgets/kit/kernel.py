"""Asks the kernel about the running cell: whether a browser is attached, and when the cell runs again."""

from collections import defaultdict
from typing import Any

import comm
from IPython import get_ipython

_made_by: defaultdict[str, list[Any]] = defaultdict(list)


def silent_comm() -> comm.DummyComm | None:
    """A dummy connection if the notebook runs without a browser, as under nbgrader or nbconvert. Otherwise None.

    Those tools save the state of every real connection, and an export with saved state loads scripts from the network.
    """
    unattended = _request().get("content", {}).get("allow_stdin") is False
    return comm.DummyComm(primary=False) if unattended else None


def close_on_rerun(widget: Any) -> None:
    """Close `widget` when the running cell runs again or is deleted. ipywidgets would keep it for ever."""
    if cell := _request().get("metadata", {}).get("cellId"):
        _made_by[cell].append(widget)
        get_ipython().events.register("pre_run_cell", _close_replaced)  # IPython ignores a repeat


def _close_replaced(_: object) -> None:
    metadata = _request().get("metadata", {})
    for cell in [metadata.get("cellId"), *metadata.get("deletedCells", [])]:
        for widget in _made_by.pop(cell, []):
            widget.close()


def _request() -> dict[str, Any]:
    """The message that the kernel is answering."""
    kernel = getattr(get_ipython(), "kernel", None)
    return kernel.get_parent() if kernel else {}
