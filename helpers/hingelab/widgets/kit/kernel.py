"""Asks the kernel about the running cell: whether a browser is attached, and which widgets the cell made before."""

import threading
from collections import defaultdict
from typing import Any

import comm
from IPython import get_ipython

_made_by: defaultdict[str, list[Any]] = defaultdict(list)
_replaced: list[Any] = []  # what the running cell made last time, and has not taken up again
_busy: set[int] = set()  # the thread that is running a cell, if any


def silent_comm() -> comm.DummyComm | None:
    """A dummy connection if the notebook runs without a browser, as under nbgrader or nbconvert. Otherwise None.

    Those tools save the state of every real connection, and an export with saved state loads scripts from the network.
    """
    unattended = _request().get("content", {}).get("allow_stdin") is False
    return comm.DummyComm(primary=False) if unattended else None


def running_cell() -> str:
    """The id of the running cell, or "" if the front end does not say."""
    return _request().get("metadata", {}).get("cellId", "")


def busy_elsewhere() -> bool:
    """Whether another thread is running a cell. JupyterLab delivers a widget's input on a thread of its own."""
    return bool(_busy - {threading.get_ident()})


def remember(widget: Any) -> None:
    """Keeps `widget` until the running cell is deleted, or runs again without it. ipywidgets would keep it for ever."""
    _made_by[running_cell()].append(widget)
    get_ipython().events.register("pre_run_cell", _before_cell)  # IPython ignores a repeat
    get_ipython().events.register("post_run_cell", _after_cell)


def take_up(recipe: object) -> Any:
    """The open widget that the running cell made from this recipe when it last ran, or None."""
    widget = next((one for one in _replaced if one.recipe == recipe and one.comm), None)
    if widget is not None:
        _replaced.remove(widget)
    return widget


def _before_cell(_: object) -> None:
    _busy.add(threading.get_ident())
    for cell in _request().get("metadata", {}).get("deletedCells", []):
        for widget in _made_by.pop(cell, []):
            widget.close()
    _replaced.extend(_made_by.pop(running_cell(), []))


def _after_cell(result: Any) -> None:
    _busy.clear()
    while _replaced:
        if result is None or not result.success:  # a slip in the cell must not cost the work
            _made_by[running_cell()].append(_replaced.pop(0))
        else:
            _replaced.pop().close()
    for widgets in _made_by.values():
        for widget in widgets:
            widget.follow_edits()


def _request() -> dict[str, Any]:
    """The message that the kernel is answering."""
    kernel = getattr(get_ipython(), "kernel", None)
    return kernel.get_parent() if kernel else {}
