"""Skips a demonstration that needs an exercise which has not passed, so that Run All goes on.

It is needed where nothing can stand in for the exercise: in a course, for an exercise with no `library`.
"""

from collections.abc import Callable
from typing import Any

from hingelab.checks import demos


class Waiting(NotImplementedError):
    """Says which exercise a cell is waiting for."""


class CellSkipper:
    """Ends a cell with a note in place of an error, if it raises `Waiting` or lacks a skipped cell's variable."""

    def __init__(self, shell: Any, note: Callable[[str], None]) -> None:
        self._note = note
        self._reasons: dict[str, str] = {}  # for each name that a skipped cell would have set
        self._show_error = shell.showtraceback
        shell.set_custom_exc((*shell.custom_exceptions, Waiting, NameError), self._on_error)
        shell.events.register("post_run_cell", self._after_cell)

    def _reason(self, error: BaseException | None) -> str:
        if isinstance(error, NameError):
            return self._reasons.get(error.name or "", "")
        return str(error) if isinstance(error, Waiting) else ""

    def _on_error(self, shell: Any, kind: type, error: BaseException, trace: Any, tb_offset: Any = None) -> None:
        if reason := self._reason(error):
            self._note(reason)
        else:
            self._show_error((kind, error, trace), tb_offset=tb_offset)

    def _after_cell(self, result: Any) -> None:
        if reason := self._reason(getattr(result, "error_in_exec", None)):
            result.error_in_exec = None  # the kernel reads this to decide whether Run All goes on
            self._reasons |= dict.fromkeys(demos.names_set_by(result.info.raw_cell), reason)
